//! Checks a whole problem: its inputs, each solution against its label, and the time limit against both.

mod digest;
mod inputs;
pub mod matrix;
mod timing;
mod trial;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

pub use inputs::run_validator;
pub use timing::derive_time_limit;

use self::digest::Twins;
use self::timing::Derived;
use self::trial::{Run, Trial};
use crate::files::shown;
use crate::model::{Miss, Outcome, Problem, Solution};
use crate::pipeline::Judge;

/// Cores idle at the end of each batch, and a problem is reported only then.
const PROBLEMS_AT_ONCE: usize = 6;

/// A problem, and those of its solutions that are to be verified.
pub struct Task<'a> {
    pub problem: &'a Problem,
    pub solutions: Vec<&'a Solution>,
}

pub enum Update<'a> {
    /// It counts cases.
    Progress {
        done: usize,
        total: usize,
    },
    Verified(&'a Problem, Verification),
}

/// What verifying one problem found.
#[derive(Default)]
pub struct Verification {
    pub rows: Vec<Row>,
    pub time_limit: Duration,
    /// Where the time limit came from, if it was derived.
    pub derivation: Option<String>,
    /// What is worth a look, and fails nothing.
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

/// One solution.
pub struct Row {
    pub solution: PathBuf,
    pub fate: Fate,
}

pub enum Fate {
    Judged(Box<Outcome>, Option<Miss>),
    /// Its language is unknown or not installed.
    Unavailable,
    Unlabelled,
}

/// Validates the inputs and judges the solutions of each problem in turn. With `full`, each runs on every case.
pub fn verify(judge: &Judge, tasks: &[Task], full: bool, mut report: impl FnMut(Update)) {
    let twins: Vec<OnceCell<Twins>> = tasks.iter().map(|_| OnceCell::new()).collect();
    let (tasks, mut plans): (Vec<_>, Vec<Plan>) = (tasks.iter().zip(&twins).collect(), Vec::new());
    // Too-slow solutions keep few cores busy, so the runs that find the next problems' limits go with them.
    for batch in tasks.chunks(PROBLEMS_AT_ONCE).chain([&[][..]]) {
        let batch: Vec<_> = batch
            .iter()
            .map(|&(task, twins)| (task, twins.get_or_init(|| Twins::of(judge, task.problem))))
            .collect();
        let yardsticks: Vec<_> =
            batch.iter().map(|(task, twins)| timing::trials(task.problem, twins, full)).collect();
        let trials: Vec<_> =
            plans.iter().flat_map(Plan::waiting).chain(yardsticks.iter().flatten()).collect();
        let mut runs =
            trial::run(judge, &trials, &mut |done, total| report(Update::Progress { done, total }))
                .into_iter();
        for plan in plans {
            let fresh = runs.by_ref().take(plan.waiting().count()).collect();
            report(Update::Verified(plan.task.problem, plan.conclude(judge, fresh)));
        }
        let planned = batch.into_iter().zip(&yardsticks).map(|((task, twins), yardsticks)| {
            let timed = runs.by_ref().take(yardsticks.len()).collect();
            Plan::new(task, twins, timing::derive(judge, task.problem, yardsticks, timed), full)
        });
        plans = planned.collect();
    }
}

/// A problem whose time limit is known.
struct Plan<'a> {
    task: &'a Task<'a>,
    twins: &'a Twins,
    time_limit: Duration,
    derivation: Option<String>,
    /// For each solution that is to be judged, its run if finding the limit gave one.
    trials: Vec<Option<(Trial<'a>, Option<Run>)>>,
}

impl<'a> Plan<'a> {
    fn new(task: &'a Task, twins: &'a Twins, derived: Option<Derived>, full: bool) -> Self {
        let (time_limit, derivation, mut runs) = match derived {
            Some(Derived { limit, reason, runs }) => (limit, Some(reason), runs),
            None => (task.problem.limits.time, None, HashMap::new()),
        };
        let trials = task.solutions.iter().map(|solution| {
            let trial = Trial::new(task.problem, twins, solution, time_limit, full);
            (full || !solution.expectation.rules.is_empty())
                .then(|| (trial, runs.remove(&solution.source.path)))
        });
        Self { task, twins, time_limit, derivation, trials: trials.collect() }
    }

    fn waiting(&self) -> impl Iterator<Item = &Trial<'a>> {
        self.trials.iter().flatten().filter(|(_, run)| run.is_none()).map(|(trial, _)| trial)
    }

    /// `fresh` are the runs of the trials that were waiting.
    fn conclude(self, judge: &Judge, fresh: Vec<Run>) -> Verification {
        let Self { task, twins, time_limit, derivation, trials } = self;
        let mut found = Verification { time_limit, derivation, ..Verification::default() };
        inputs::validate(judge, task.problem, twins, &mut found);
        let mut fresh = fresh.into_iter();
        for (solution, trial) in task.solutions.iter().zip(trials) {
            let path = &solution.source.path;
            let fate = match trial.and_then(|(trial, run)| Some((trial, run.or_else(|| fresh.next())?))) {
                Some((trial, Ok(run))) => trial.assess(run, &mut found.notes),
                Some((_, Err(cause))) => {
                    let is_named = cause.contains(&shown(path));
                    found.errors.push(if is_named { cause } else { format!("{}: {cause}", shown(path)) });
                    Fate::Unavailable
                }
                None => Fate::Unlabelled,
            };
            found.rows.push(Row { solution: path.clone(), fate });
        }
        found
    }
}
