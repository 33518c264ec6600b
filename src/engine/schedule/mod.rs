//! Spreads builds and cases over threads, and hands back each job's outcome in order.

mod queue;

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use self::queue::{Finished, Queue, Task};
use super::compile::BuildError;
use super::{Judge, Worker, verdict};
use crate::model::{CaseResult, Event, Outcome, Problem, Rules, Source, Subject};
use crate::sandbox::{Cancel, Program};

pub(super) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Given a failure, gives the places among the job's cases of those that are no longer needed. Only later ones go.
type RulesOut<'a> = Box<dyn Fn(&CaseResult) -> Vec<usize> + Sync + 'a>;

/// One solution to judge on one problem.
pub struct Job<'a> {
    pub subject: Subject<'a>,
    /// The problem's own, as a rule.
    pub rules: Rules,
    /// Indexes into the problem's cases, in the order to run them.
    pub cases: Vec<usize>,
    pub rules_out: Option<RulesOut<'a>>,
}

/// A job needs a language that is unknown or not installed. This says which.
#[derive(Clone, Debug)]
pub struct Unavailable(pub String);

/// A job's index, and how it ended.
type Ended = (usize, Result<Outcome, Unavailable>);

impl<'a> Job<'a> {
    /// Every case, whatever fails.
    pub fn new(problem: &'a Problem, source: &'a Source) -> Self {
        Self {
            subject: Subject { problem, source },
            rules: problem.rules.clone(),
            cases: (0..problem.cases.len()).collect(),
            rules_out: None,
        }
    }

    pub fn until_failure(self) -> Self {
        let count = self.cases.len();
        Self { rules_out: Some(Box::new(move |_| (0..count).collect())), ..self }
    }
}

impl Judge {
    /// Judges all jobs, and gives `ended` each one's index and outcome in order. When that breaks, or the judge is
    /// cancelled, the rest are dropped. The caller tells `Event::Judged`, since it may have more to add.
    pub fn judge_all(
        &self,
        jobs: &[Job],
        mut ended: impl FnMut(usize, Result<Outcome, Unavailable>) -> ControlFlow<()>,
    ) {
        let planned: Vec<_> = jobs.iter().map(|job| (job.subject, job.cases.len())).collect();
        self.events.tell(Event::Planned(&planned));
        let total = jobs.iter().map(|job| job.cases.len()).sum();
        let stop = Arc::new(AtomicBool::new(false));
        let cancel = Cancel::default().or(&self.cancel).or(&stop);
        let schedule = &Schedule { jobs, queue: Queue::new(jobs, cancel.clone()), cancel };
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for _ in 0..self.threads.min(total + jobs.len()) {
                let sender = sender.clone();
                scope.spawn(move || schedule.work(&mut self.worker(), &sender));
            }
            drop(sender);
            // This thread has nothing else to do yet.
            self.tidy();
            let mut early = HashMap::new();
            let mut next = 0;
            'receiving: loop {
                match receiver.recv_timeout(PROGRESS_INTERVAL) {
                    Ok((index, outcome)) => drop(early.insert(index, outcome)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                while let Some(outcome) = early.remove(&next) {
                    if ended(next, outcome).is_break() {
                        break 'receiving;
                    }
                    next += 1;
                }
                self.events.tell(Event::Progress { unit: "cases", done: schedule.queue.cases_done(), total });
            }
            stop.store(true, Ordering::Relaxed);
        });
    }

    /// Like `judge_all`, for a caller that needs the outcomes only at the end. Cancelling leaves some out.
    pub fn outcomes(&self, jobs: &[Job]) -> Vec<Result<Outcome, Unavailable>> {
        let mut outcomes = Vec::new();
        self.judge_all(jobs, |_, outcome| {
            outcomes.push(outcome);
            ControlFlow::Continue(())
        });
        outcomes
    }
}

struct Schedule<'a> {
    jobs: &'a [Job<'a>],
    queue: Queue<'a>,
    cancel: Cancel,
}

impl Schedule<'_> {
    fn work(&self, worker: &mut Worker, sender: &Sender<Ended>) {
        worker.executor.cancel = self.cancel.clone();
        worker.executor.get_ready();
        let mut last_job = None;
        while let Some(task) = self.queue.take(last_job) {
            let ended = match task {
                Task::BuildReferees(job) => {
                    // The job's own build reports a failure.
                    let _ = build_referees(worker, &self.jobs[job].rules);
                    None
                }
                Task::Build(job) => {
                    last_job = Some(job);
                    self.build(worker, job)
                }
                Task::Case { job, place, program, stop } => {
                    last_job = Some(job);
                    self.judge_case(worker, job, place, &program, &stop)
                }
            };
            // What was cut short is no result.
            if let Some(ended) = ended
                && !self.cancel.is_set()
            {
                let _ = sender.send(ended);
            }
        }
    }

    /// Returns the job's end, if it has no cases to run after all.
    fn build(&self, worker: &mut Worker, index: usize) -> Option<Ended> {
        let Job { subject, rules, cases, .. } = &self.jobs[index];
        let Subject { problem, source } = *subject;
        worker.judge.events.tell(Event::BuildStarted(*subject));
        let built = worker.build(problem, source).and_then(|program| {
            build_referees(worker, rules)?;
            Ok(program)
        });
        worker.judge.events.tell(Event::Built { subject: *subject, succeeded: built.is_ok() });
        let outcome = match built {
            Ok(program) if !cases.is_empty() => {
                self.queue.activate(index, program);
                return None;
            }
            Ok(_) => Ok(Outcome::new(problem, source, Vec::new())),
            Err(error) => verdict::of_build_error(problem, source, error),
        };
        self.queue.abandon(index);
        Some((index, outcome))
    }

    /// Returns the job's end, if this was its last case.
    fn judge_case(
        &self,
        worker: &mut Worker,
        index: usize,
        place: usize,
        program: &Program,
        stop: &Arc<AtomicBool>,
    ) -> Option<Ended> {
        let Job { subject, rules, cases, .. } = &self.jobs[index];
        let case = &subject.problem.cases[cases[place]];
        worker.judge.events.tell(Event::CaseStarted(*subject, case));
        worker.expect_runs(cases.len());
        worker.executor.cancel = self.cancel.or(stop);
        let result = worker.judge(rules, program, case);
        if !worker.executor.cancel.is_set() {
            worker.judge.events.tell(Event::CaseJudged(*subject, &result));
        }
        worker.executor.cancel = self.cancel.clone();
        let finished = self.queue.record(index, place, result)?;
        Some((index, Ok(conclude(worker, &self.jobs[index], finished))))
    }
}

fn conclude(worker: &mut Worker, job: &Job, Finished { program, mut results }: Finished) -> Outcome {
    let Subject { problem, source } = job.subject;
    results.sort_by_key(|(place, _)| job.cases[*place]);
    if let Some((place, result)) = results.iter_mut().find(|(_, result)| result.verdict.is_failure()) {
        worker.add_dialogue(&job.rules, &program, &problem.cases[job.cases[*place]], result);
    }
    let mut outcome = Outcome::new(problem, source, results.into_iter().map(|(_, result)| result).collect());
    outcome.limits = program.limits(job.rules.limits);
    outcome.inputs.clone_from(&program.inputs);
    outcome
}

fn build_referees(worker: &mut Worker, rules: &Rules) -> Result<(), BuildError> {
    for referee in rules.referees() {
        worker.build_tool(&referee.source)?;
    }
    Ok(())
}

impl fmt::Display for Unavailable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}
