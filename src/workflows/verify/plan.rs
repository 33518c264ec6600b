//! The runs that one problem needs, in one round or, where its time limit must be found first, in two.

use std::time::Duration;

use super::duplicates::Duplicates;
use super::trial::{Run, Trial};
use super::{Extent, Scope, Task, inputs, margins, timing};
use crate::engine::Judge;
use crate::engine::Unavailable;
use crate::model::{Assessment, Verification};
use crate::support::files::shown;

pub struct Plan<'a> {
    pub task: &'a Task<'a>,
    duplicates: &'a Duplicates,
    extent: Extent,
    /// The runs that the limit follows from, until they are done.
    timed: Vec<Trial<'a>>,
    /// Until then it is the one that was found last time, if any. That lets the other solutions run meanwhile.
    time_limit: Option<Duration>,
    derivation: Option<String>,
    /// For each solution, its trial under that limit and its run. There is none for one that is not to be judged.
    trials: Vec<Option<(Trial<'a>, Option<Run>)>>,
}

impl<'a> Plan<'a> {
    pub fn new(judge: &Judge, task: &'a Task, duplicates: &'a Duplicates, extent: Extent) -> Self {
        let timed = timing::trials(task.problem, duplicates);
        let mut plan =
            Self { task, duplicates, extent, timed, time_limit: None, derivation: None, trials: Vec::new() };
        if plan.timed.is_empty() {
            plan.settle_limit(judge, Vec::new());
        } else if let Some(limit) = timing::remembered(judge, task.problem) {
            plan.set_limit(limit);
        }
        plan
    }

    /// What the next round is to run.
    pub fn waiting(&self) -> impl Iterator<Item = &Trial<'a>> {
        let others = self.trials.iter().flatten().filter(|entry| awaits_run(entry, &self.timed));
        others.map(|(trial, _)| trial).chain(&self.timed)
    }

    /// Takes the runs of the trials that were waiting.
    pub fn advance(&mut self, judge: &Judge, runs: &mut impl Iterator<Item = Run>) {
        for (_, run) in self.trials.iter_mut().flatten().filter(|entry| awaits_run(entry, &self.timed)) {
            *run = runs.next();
        }
        if !self.timed.is_empty() {
            self.settle_limit(judge, runs.take(self.timed.len()).collect());
        }
    }

    fn settle_limit(&mut self, judge: &Judge, runs: Vec<Run>) {
        let problem = self.task.problem;
        let Some(mut derived) = timing::derive(judge, problem, &std::mem::take(&mut self.timed), runs) else {
            return self.set_limit(problem.rules.limits.time);
        };
        self.set_limit(derived.limit);
        self.derivation = Some(derived.reason);
        if self.extent == Extent::Full {
            // A timed run ends at its first failure.
            derived.runs.retain(|_, run| run.as_ref().is_ok_and(|outcome| !outcome.verdict.is_failure()));
        }
        for (trial, run) in self.trials.iter_mut().flatten().filter(|(_, run)| run.is_none()) {
            *run = derived.runs.remove(&trial.solution.source.path);
        }
    }

    /// Runs under another limit are thrown away.
    fn set_limit(&mut self, limit: Duration) {
        if self.time_limit.replace(limit) != Some(limit) {
            let trials = self.task.solutions.iter().map(|solution| {
                let is_judged = self.extent == Extent::Full || !solution.expectation.rules.is_empty();
                if !is_judged {
                    return None;
                }
                Some((Trial::new(self.task.problem, self.duplicates, solution, limit, self.extent), None))
            });
            self.trials = trials.collect();
        }
    }

    pub fn conclude(self, judge: &Judge) -> Verification {
        let Self { task, duplicates, time_limit, derivation, trials, .. } = self;
        let mut found = Verification {
            time_limit: time_limit.unwrap_or_default(),
            derivation,
            ..Verification::default()
        };
        if task.scope != Scope::Library {
            inputs::validate(judge, task.problem, duplicates, &mut found);
            found.notes.extend(inputs::untidiness(judge, task.problem));
            super::jury::check(judge, task.problem, &mut found);
        }
        let mut timings = Vec::new();
        for (solution, trial) in task.solutions.iter().zip(trials) {
            let path = &solution.source.path;
            let assessment = match trial {
                Some((trial, Some(Ok(run)))) => {
                    timings.extend(trial.timings(&run));
                    trial.assess(run, &mut found.notes)
                }
                Some((_, Some(Err(Unavailable(cause))))) => {
                    let is_named = cause.contains(&shown(path));
                    found.errors.push(if is_named { cause } else { format!("{}: {cause}", shown(path)) });
                    Assessment::Unavailable
                }
                _ => Assessment::Unlabelled,
            };
            found.solutions.push((path.clone(), assessment));
        }
        if task.scope == Scope::Whole {
            found.notes.extend(margins::proposal(task.problem, &timings));
            found.notes.extend(super::jury::weakness(task.problem, &found.solutions));
        }
        found
    }
}

/// A timed trial that covers every case serves as its solution's run too.
fn awaits_run((trial, run): &(Trial, Option<Run>), timed: &[Trial]) -> bool {
    let serves = |other: &Trial| other.is_whole() && other.solution.source == trial.solution.source;
    run.is_none() && !timed.iter().any(serves)
}
