//! Checks a whole problem: its inputs, each solution against its label, and the time limit against both.

mod duplicates;
mod inputs;
mod jury;
pub mod library;
mod margins;
mod plan;
mod timing;
mod trial;

use std::cell::OnceCell;
use std::collections::VecDeque;

use anyhow::Result;

use self::duplicates::Duplicates;
pub(super) use self::inputs::invalid_inputs;
use self::plan::Plan;
pub use self::timing::derive_time_limit;
use super::Invocation;
use crate::engine::Judge;
use crate::engine::compile::Mode;
use crate::formats::workspace::Selection;
use crate::model::{Assessment, Event, Origin, Problem, Role, Solution, Subject};
use crate::support::files::shown;

/// Cores idle at the end of each batch, and a problem is reported only then.
const PROBLEMS_AT_ONCE: usize = 6;

/// A problem, and those of its solutions that are to be verified.
struct Task<'a> {
    problem: &'a Problem,
    solutions: Vec<&'a Solution>,
    scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// The problem and all of its own solutions.
    Whole,
    /// The problem and one solution.
    OneSolution,
    /// Only the solutions, which are a library's tests.
    Library,
}

/// On how many of the cases a solution is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Until it fails as it is meant to.
    Quick,
    /// Until no case can change how its expectation comes out.
    Needed,
    Full,
}

pub fn run(invocation: &Invocation, extent: Extent) -> Result<()> {
    let Selection { problems, mut untested, mut errors } = invocation.select()?;
    let judge = invocation.judge(Mode::default())?;
    let mut tasks = Vec::new();
    for problem in &problems {
        if !problem.cases.is_empty() {
            tasks.push(task(invocation, problem, &mut errors));
        } else if let Some(solution) = problem.solutions.first()
            && invocation.request.problems.is_empty()
        {
            untested.push(solution.source.path.clone());
        } else {
            errors.push(format!("{} has no cases", shown(&problem.folder)));
        }
    }
    let judged = verify_all(&judge, &tasks, extent, &mut errors);

    let events = &invocation.events;
    for path in &untested {
        events.warning(format_args!("{} is untested: it has no cases", shown(path)));
    }
    for warning in problems.iter().flat_map(|problem| &problem.warnings) {
        events.warning(warning);
    }
    if judged == 0 && errors.is_empty() {
        events.error("there is no solution with cases and an expected verdict");
    }
    for error in errors {
        events.error(error);
    }
    Ok(())
}

fn task<'a>(invocation: &Invocation, problem: &'a Problem, errors: &mut Vec<String>) -> Task<'a> {
    let mut solutions: Vec<_> = problem.solutions.iter().collect();
    if invocation.request.solution.is_some() {
        solutions.retain(|solution| solution.role == Role::Main);
    }
    if solutions.is_empty()
        && let Err(error) = invocation.workspace.main_solutions(problem)
    {
        errors.push(error.to_string());
    }
    if !problem.checks_any(problem.cases.iter()) {
        errors.push(format!("no case in {} has an expected output", shown(&problem.folder)));
    }
    let scope = if invocation.request.solution.is_some() { Scope::OneSolution } else { Scope::Whole };
    Task { problem, solutions, scope }
}

/// Whether its cases and its limits are the user's to choose, and not a site's or another setter's.
fn is_being_set(problem: &Problem) -> bool {
    problem.origin == Origin::Folder && problem.url.is_none()
}

/// Returns how many solutions were judged.
fn verify_all(judge: &Judge, tasks: &[Task], extent: Extent, errors: &mut Vec<String>) -> usize {
    let duplicates: Vec<OnceCell<Duplicates>> = tasks.iter().map(|_| OnceCell::new()).collect();
    let mut coming = tasks.iter().zip(&duplicates).map(|(task, duplicates)| {
        Plan::new(judge, task, duplicates.get_or_init(|| Duplicates::of(judge, task.problem)), extent)
    });
    let mut plans = VecDeque::new();
    let mut judged = 0;
    loop {
        // Too-slow solutions keep few cores busy, so those that waited for a limit go with the next problems.
        plans.extend(coming.by_ref().take(PROBLEMS_AT_ONCE));
        if plans.is_empty() || judge.is_cancelled() {
            return judged;
        }
        let trials: Vec<_> = plans.iter().flat_map(Plan::waiting).collect();
        let mut runs = trial::run(judge, &trials).into_iter();
        for plan in &mut plans {
            plan.advance(judge, &mut runs);
        }
        let settled = plans.iter().take_while(|plan| plan.waiting().next().is_none()).count();
        for plan in plans.drain(..settled) {
            let Task { problem, solutions, .. } = plan.task;
            let verification = plan.conclude(judge);
            for (solution, (_, assessment)) in solutions.iter().zip(&verification.solutions) {
                if let Assessment::Judged(outcome, _) = assessment {
                    judge.events.tell(Event::Judged(Subject { problem, source: &solution.source }, outcome));
                    judged += 1;
                }
            }
            judge.events.tell(Event::Verified(problem, &verification));
            errors.extend(verification.errors);
        }
    }
}
