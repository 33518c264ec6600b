//! `judge test`: the main solution of each problem, on its cases.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};

use super::contest::replay;
use super::{Invocation, explain};
use crate::engine::compile::Mode;
use crate::engine::{Job, Judge, Unavailable};
use crate::formats::cases::{check_case_names, chosen_cases};
use crate::formats::workspace::Selection;
use crate::model::{Event, Outcome, Problem, Role, Subject, Verdict};
use crate::support::files::shown;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What `--case` names. None means all.
    pub cases: Vec<String>,
    pub fail_fast: bool,
    pub debug: bool,
    pub local: bool,
    /// How many failing solutions to explain, once all verdicts are told.
    pub explained: usize,
    /// Whether to look for undefined behaviour in the solutions that pass.
    pub checks_passes: bool,
    /// The cases to run before the others, by problem and name.
    pub first: HashSet<(String, String)>,
}

pub fn run(invocation: &Invocation, options: &Options) -> Result<()> {
    let mut selection = select(invocation)?;
    // A solution that has no cases yet is an error only when it is named.
    if invocation.request.problems.is_empty() && invocation.request.solution.is_none() {
        set_aside_untested(&mut selection);
    }
    let Selection { mut problems, untested, mut errors } = selection;
    check_case_names(&problems, &options.cases)?;
    for problem in &mut problems {
        invocation.settle_time_limit(problem)?;
    }
    let mut jobs = Vec::new();
    for problem in &problems {
        match plan(invocation, problem, options, &mut errors) {
            Ok(planned) => jobs.extend(planned),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }

    let mut judge =
        invocation.judge(Mode { debug: options.debug, local: options.local, ..Mode::default() })?;
    judge.tells_stderr = !options.cases.is_empty() && matches!(&jobs[..], [only] if only.cases.len() == 1);
    let unexplained = judge_jobs(&judge, &jobs, options, &mut errors);
    for (subject, outcome) in &unexplained {
        if outcome.verdict == Verdict::Ac {
            explain::undefined_behaviour(invocation, *subject);
        } else {
            explain::first_failure(invocation, *subject, outcome);
        }
    }
    for problem in problems.iter().filter(|problem| replay::lacks_interactor(problem)) {
        for source in invocation.workspace.main_solutions(problem).unwrap_or_default() {
            if let Err(error) = replay::run(&judge, problem, source) {
                errors.push(format!("{error:#}"));
            }
        }
    }
    if judge.is_cancelled() {
        return Ok(());
    }

    let events = &invocation.events;
    for path in &untested {
        events.aside(format_args!("--   {} is untested: it has no cases", shown(path)));
    }
    for warning in problems.iter().flat_map(|problem| &problem.warnings) {
        events.warning(warning);
    }
    if jobs.is_empty() && errors.is_empty() {
        events.error("there are no cases yet: put 1.in and 1.out into cases/NAME/, or run `judge add NAME`");
    }
    for error in errors {
        events.error(error);
    }
    Ok(())
}

/// A folder with a contest's tools has seeds in place of cases, and another command for them.
fn select(invocation: &Invocation) -> Result<Selection> {
    let selection = invocation.select();
    let has_cases =
        selection.as_ref().is_ok_and(|it| it.problems.iter().any(|problem| !problem.cases.is_empty()));
    if !has_cases && let Ok(Some(_)) = invocation.workspace.contest(&invocation.request) {
        bail!("there are no cases, but there are the tools of an optimisation contest: run `judge score`");
    }
    selection
}

fn set_aside_untested(selection: &mut Selection) {
    let is_untested = |problem: &mut Problem| {
        problem.cases.is_empty() && problem.warnings.is_empty() && !problem.solutions.is_empty()
    };
    for problem in selection.problems.extract_if(.., is_untested) {
        let mains = problem.solutions.into_iter().filter(|solution| solution.role == Role::Main);
        selection.untested.extend(mains.map(|solution| solution.source.path));
    }
}

/// A job for each of the problem's main solutions.
fn plan<'a>(
    invocation: &Invocation,
    problem: &'a Problem,
    options: &Options,
    errors: &mut Vec<String>,
) -> Result<Vec<Job<'a>>> {
    let name = &problem.name;
    let folder = shown(&problem.folder);
    ensure!(
        !replay::lacks_interactor(problem),
        "{name} is interactive: write an interactor to judge it, which `judge new {name} --interactor` starts"
    );
    if problem.cases.is_empty() {
        ensure!(
            problem.rules.objective.is_none(),
            "{name} has no cases: run `judge score` to score it on seeds, or put 1.in into {folder}"
        );
        let place = if folder == "." { "this folder" } else { &folder };
        let remedy = invocation.workspace.how_to_add_case(problem);
        bail!("{name} has no cases: put 1.in and 1.out into {place}, or {remedy}");
    }
    let mut cases = chosen_cases(problem, &options.cases);
    let Some(&example) = cases.first() else { return Ok(Vec::new()) };
    if !problem.checks_any(cases.iter().map(|&index| &problem.cases[index])) {
        let case = &problem.cases[example];
        let file =
            if case.input.path().is_some() { format!(", such as {}.out", case.name) } else { String::new() };
        errors.push(format!(
            "nothing was checked in {folder}: no case that was run has an expected output{file}"
        ));
    }
    if !options.first.is_empty() {
        cases.sort_by_cached_key(|&index| {
            !options.first.contains(&(name.clone(), problem.cases[index].name.clone()))
        });
    }
    let mut jobs = Vec::new();
    for source in invocation.workspace.main_solutions(problem)? {
        let job = Job { cases: cases.clone(), ..Job::new(problem, source) };
        jobs.push(if options.fail_fast { job.until_failure() } else { job });
    }
    Ok(jobs)
}

/// Returns the outcomes that are to be explained.
fn judge_jobs<'a>(
    judge: &Judge,
    jobs: &[Job<'a>],
    options: &Options,
    errors: &mut Vec<String>,
) -> Vec<(Subject<'a>, Outcome)> {
    let mut unexplained = Vec::new();
    judge.judge_all(jobs, |index, outcome| {
        match outcome {
            Ok(outcome) => {
                judge.events.tell(Event::Judged(jobs[index].subject, &outcome));
                let has_failed = outcome.verdict.is_failure();
                let is_wanted = outcome.first_failure().is_some()
                    || options.checks_passes && outcome.verdict == Verdict::Ac;
                if is_wanted && unexplained.len() < options.explained {
                    unexplained.push((jobs[index].subject, outcome));
                }
                if options.fail_fast && has_failed {
                    return ControlFlow::Break(());
                }
            }
            Err(Unavailable(cause)) if !errors.contains(&cause) => errors.push(cause),
            Err(_) => {}
        }
        ControlFlow::Continue(())
    });
    unexplained
}
