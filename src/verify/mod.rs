//! Checks a whole problem: its inputs, each solution against its label, and the time limit against both.

mod digest;
mod inputs;
pub mod matrix;
mod timing;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

pub use timing::derive_time_limit;

use self::digest::Twins;
use self::trial::Trial;
use crate::files::shown;
use crate::model::{Miss, Outcome, Problem, Solution};
use crate::pipeline::Judge;

/// Is told how many of how many cases are done.
pub type OnProgress<'a> = &'a mut dyn FnMut(usize, usize);

/// What verifying one problem found.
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
    Unavailable(String),
    Unlabelled,
}

/// Validates the inputs and judges `solutions`. With `full`, each runs on every case.
pub fn verify(
    judge: &Judge,
    problem: &Problem,
    solutions: &[&Solution],
    full: bool,
    progress: OnProgress,
) -> Verification {
    let mut found = Verification {
        rows: Vec::new(),
        time_limit: problem.limits.time,
        derivation: None,
        notes: Vec::new(),
        errors: Vec::new(),
    };
    let twins = Twins::of(judge, problem);
    inputs::validate(judge, problem, &twins, &mut found);

    let mut measured = Vec::new();
    if problem.time_rule.is_some() {
        let derived = timing::measure(judge, problem, &twins, full, progress);
        (found.time_limit, found.derivation, measured) = (derived.limit, Some(derived.reason), derived.runs);
    }
    let is_run = |solution: &&Solution| full || !solution.expectation.rules.is_empty();
    let trials = solutions.iter().copied().filter(is_run);
    let trials: Vec<_> =
        trials.map(|solution| Trial::new(problem, &twins, solution, found.time_limit, full)).collect();
    // What was run whole to find the limit need not run again.
    let mut reused = |trial: &Trial| {
        let place = measured.iter().position(|(path, _)| *path == trial.solution.source.path)?;
        Some(measured.swap_remove(place).1)
    };
    let earlier: Vec<_> = trials.iter().map(&mut reused).collect();
    let waiting: Vec<_> =
        trials.iter().zip(&earlier).filter(|(_, run)| run.is_none()).map(|(trial, _)| trial).collect();
    let mut fresh = trial::run(judge, &waiting, progress).into_iter();

    let mut runs =
        trials.iter().zip(earlier).filter_map(|(trial, run)| Some((trial, run.or_else(|| fresh.next())?)));
    for solution in solutions {
        let fate = match is_run(solution).then(|| runs.next()).flatten() {
            Some((trial, Ok(run))) => trial.assess(run, &mut found.notes),
            Some((_, Err(cause))) => Fate::Unavailable(cause),
            None => Fate::Unlabelled,
        };
        found.rows.push(Row { solution: solution.source.path.clone(), fate });
    }
    found.errors.extend(found.rows.iter().filter_map(|row| match &row.fate {
        Fate::Unavailable(cause) if cause.contains(&shown(&row.solution)) => Some(cause.clone()),
        Fate::Unavailable(cause) => Some(format!("{}: {cause}", shown(&row.solution))),
        _ => None,
    }));
    found
}
