//! Finds the time limit of a package that gives none.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::duplicates::Duplicates;
use super::trial::{self, Run, Trial};
use crate::engine::Judge;
use crate::model::{Bound, CaseResult, Problem, Solution, Verdict};
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, text};

/// A solution that sets the limit is taken to be stuck after this long on one case.
const PATIENCE: Duration = Duration::from_secs(10);
/// But where another needed some time for that case, it may take this many times as long, up to a point.
const SLOWNESS: u32 = 100;
const MOST_PATIENCE: Duration = Duration::from_secs(30);

pub struct Derived {
    pub limit: Duration,
    pub reason: String,
    /// The runs that covered every case and hold under that limit, by solution.
    pub runs: HashMap<PathBuf, Run>,
}

/// Replaces a problem's `time_rule` with a time limit, and says in a sentence where that came from.
/// The limit is measured once, and then remembered until the package changes or is verified.
pub fn derive_time_limit(judge: &Judge, problem: &mut Problem) -> Option<String> {
    problem.time_rule.as_ref()?;
    let (limit, reason) = recall(judge, problem).or_else(|| {
        let duplicates = Duplicates::of(judge, problem);
        let trials = trials(problem, &duplicates);
        let runs = trial::run(judge, &trials.iter().collect::<Vec<_>>());
        derive(judge, problem, &trials, runs).map(|derived| (derived.limit, derived.reason))
    })?;
    problem.rules.limits.time = limit;
    problem.time_rule = None;
    Some(format!("the time limit of {} is {}: {reason}", problem.name, text::duration(limit)))
}

/// The limit that was derived last time, unless the package has changed since.
pub fn remembered(judge: &Judge, problem: &Problem) -> Option<Duration> {
    recall(judge, problem).map(|(limit, _)| limit)
}

/// The runs that the limit depends on. There are none if it is given.
pub fn trials<'a>(problem: &'a Problem, duplicates: &'a Duplicates) -> Vec<Trial<'a>> {
    timed(problem).map(|solution| Trial::for_timing(problem, duplicates, solution, PATIENCE)).collect()
}

/// Works out the limit from the runs of those trials, and remembers it.
pub fn derive(judge: &Judge, problem: &Problem, trials: &[Trial], mut runs: Vec<Run>) -> Option<Derived> {
    let rule = problem.time_rule.as_ref()?;
    give_more_time(judge, trials, &mut runs);
    if judge.is_cancelled() {
        return None;
    }
    let times = trials.iter().zip(&runs).filter_map(|(trial, run)| {
        Some((finished(run).map(|case| case.usage.cpu).max()?, &trial.solution.source.path))
    });
    let (limit, mut reason) = match times.max() {
        Some((time, path)) => (rule.limit_for(time), reason_for(rule.factor, time, path)),
        None => {
            (problem.rules.limits.time, "a guess, since no accepted submission could be timed".to_owned())
        }
    };
    let mut whole = HashMap::new();
    for (trial, run) in trials.iter().zip(runs) {
        let path = &trial.solution.source.path;
        if let Some(case) = unfinished(&run) {
            let waited = text::duration(case.usage.cpu.max(PATIENCE));
            reason += &format!("; {} was given up on after {waited}", files::name(path));
            if limit > case.usage.cpu.max(PATIENCE) {
                continue;
            }
        }
        if trial.is_whole() {
            whole.insert(path.clone(), run);
        }
    }
    if let Ok(key) = key(judge, problem) {
        judge.builder.cache().remember(key.as_str(), &format!("{} {reason}", limit.as_micros()));
    }
    Some(Derived { limit, reason, runs: whole })
}

pub fn reason_for(factor: f64, slowest: Duration, solution: &Path) -> String {
    format!("{factor} × the {} of {}, rounded up", text::duration(slowest), files::name(solution))
}

fn finished(run: &Run) -> impl Iterator<Item = &CaseResult> {
    run.iter().flat_map(|outcome| &outcome.cases).filter(|case| case.verdict != Verdict::Tle)
}

fn unfinished(run: &Run) -> Option<&CaseResult> {
    run.as_ref().ok()?.cases.iter().find(|case| case.verdict == Verdict::Tle)
}

/// Runs once more each solution that may be slow rather than stuck.
fn give_more_time(judge: &Judge, trials: &[Trial], runs: &mut [Run]) {
    let patience_for = |run: &Run| {
        let name = &unfinished(run)?.name;
        let others = runs.iter().flat_map(finished).filter(|case| case.name == *name);
        Some(MOST_PATIENCE.min(others.map(|case| case.usage.cpu).min()? * SLOWNESS))
    };
    let (mut places, mut again) = (Vec::new(), Vec::new());
    for (place, run) in runs.iter().enumerate() {
        if let Some(patience) = patience_for(run)
            && patience > PATIENCE
        {
            places.push(place);
            again.push(trials[place].with_patience(patience));
        }
    }
    if !again.is_empty() {
        for (place, run) in places.into_iter().zip(trial::run(judge, &Vec::from_iter(&again))) {
            runs[place] = run;
        }
    }
}

/// A user's own solution never sets its own limit.
fn timed(problem: &Problem) -> impl Iterator<Item = &Solution> {
    problem.solutions.iter().filter(|solution| {
        problem.time_rule.as_ref().is_some_and(|rule| rule.submissions.contains(&solution.source.path))
            && solution.expectation.bounds(Bound::Lower).next().is_some()
    })
}

/// Inputs count by their sizes and times, since reading them all would cost what remembering saves.
fn key(judge: &Judge, problem: &Problem) -> Result<Fingerprint> {
    let rule = problem.time_rule.as_ref().map(|rule| (rule.factor, rule.resolution));
    let solutions: Vec<_> = timed(problem)
        .map(|Solution { source, expectation, .. }| {
            (source, expectation, judge.builder.identity(source, &problem.rules).ok())
        })
        .collect();
    let cases: Vec<_> =
        problem.cases.iter().map(|case| (&case.name, case.input.path().and_then(files::stamp))).collect();
    Fingerprint::of(("time limit", rule, solutions, cases, &problem.rules))
}

/// The remembered limit, and where it came from.
fn recall(judge: &Judge, problem: &Problem) -> Option<(Duration, String)> {
    let note = judge.builder.cache().recall(key(judge, problem).ok()?.as_str())?;
    let (micros, reason) = note.split_once(' ')?;
    Some((Duration::from_micros(micros.parse().ok()?), reason.to_owned()))
}
