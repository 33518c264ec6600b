//! The problem's own solutions: which gives the answers, which vouch for them, and which are suspects.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Auditor, Culprit, Deadline, Suspect};
use crate::engine::{Judge, Worker};
use crate::languages::Family;
use crate::model::{Event, FindingKind, Problem, Role, Rule, Solution, Verdict};
use crate::sandbox::Program;
use crate::support::files::{self, shown};

/// A program is first run on as many of the smallest cases as take this long. The rest wait until it is caught.
const SCREENING_TIME: Duration = Duration::from_millis(300);

/// A solution that has been built.
pub struct Contender<'a> {
    pub solution: &'a Solution,
    pub program: Arc<Program>,
    /// Whether it passes every case, once that is known.
    passes_all: OnceLock<bool>,
    /// The groups in which it is a suspect.
    survived: Vec<usize>,
}

/// The cases that a right program gets through quickly.
pub struct Screen {
    pub cases: Vec<usize>,
    pub slowest: Duration,
}

impl<'a> Contender<'a> {
    fn new(solution: &'a Solution, program: Program) -> Self {
        Self { solution, program: Arc::new(program), passes_all: OnceLock::new(), survived: Vec::new() }
    }

    pub fn name(&self) -> String {
        shown(&self.solution.source.path)
    }

    /// Whether its label says that what it prints is right, though it may be slow.
    pub fn is_trusted(&self) -> bool {
        never_gets(self.solution, Verdict::Wa)
    }

    pub fn is_accepted(&self) -> bool {
        is_accepted(self.solution)
    }

    pub fn passes_all(&self, auditor: &Auditor, worker: &mut Worker) -> bool {
        if let Some(&passes) = self.passes_all.get() {
            return passes;
        }
        let passes = auditor.passes(worker, &self.program, &auditor.cases);
        // A run that was stopped shows nothing.
        if auditor.judge.is_cancelled() { passes } else { *self.passes_all.get_or_init(|| passes) }
    }
}

fn never_gets(solution: &Solution, verdict: Verdict) -> bool {
    let forbids = |rule: &Rule| rule.scope.is_none() && rule.forbidden.contains(&verdict);
    solution.expectation.rules.iter().any(forbids)
}

fn is_accepted(solution: &Solution) -> bool {
    let is_plain = solution.expectation.rules.iter().all(|rule| rule.required.is_empty());
    is_plain && never_gets(solution, Verdict::Wa) && never_gets(solution, Verdict::Tle)
}

/// Such a solution uses up a whole time limit, so it is judged last.
fn is_slow(solution: &Solution) -> bool {
    solution.expectation.rules.iter().any(|rule| rule.required.contains(&Verdict::Tle))
}

/// The first accepted solution that passes every case: the main one, or else one in a quick language.
pub fn reference<'a>(judge: &Judge, problem: &'a Problem) -> Result<Contender<'a>> {
    let is_candidate = |solution: &&Solution| is_accepted(solution) || solution.role == Role::Main;
    let mut accepted: Vec<_> = problem.solutions.iter().filter(is_candidate).collect();
    accepted.sort_by_key(|solution| (solution.role != Role::Main, rank(judge, solution)));
    let mut faults = Vec::new();
    for solution in accepted {
        let name = shown(&solution.source.path);
        judge.events.tell(Event::Status(&format!("judging {name}")));
        let Ok(program) = judge.worker().build(problem, &solution.source) else {
            faults.push(format!("{name} cannot be built"));
            continue;
        };
        let results = judge.map(&problem.cases, |worker, case| worker.judge(&problem.rules, &program, case));
        let Some(failed) = results.iter().find(|result| result.verdict.is_failure()) else {
            return Ok(Contender { passes_all: OnceLock::from(true), ..Contender::new(solution, program) });
        };
        faults.push(format!("{name} gets {} on {}", failed.verdict, failed.name));
        // Where the main solution is wrong, the others are no safer.
        if judge.is_cancelled() || solution.role == Role::Main && problem.solutions_folder.is_none() {
            break;
        }
    }
    faults
        .insert(0, format!("an audit of {} needs an accepted solution that passes every case", problem.name));
    bail!(faults.join("\n  "))
}

/// Those that are quick to build and can be mutated come first.
fn rank(judge: &Judge, solution: &Solution) -> usize {
    match judge.builder.language_of(&solution.source).map(|language| language.family) {
        Ok(Family::C) => 0,
        Ok(Family::Python) => 1,
        _ => 2,
    }
}

/// Builds all solutions but the reference, and finds the groups that each survives.
pub fn others<'a>(auditor: &Auditor<'a>, deadline: Deadline) -> Vec<Contender<'a>> {
    let Auditor { judge, problem, .. } = *auditor;
    let is_other = |solution: &&Solution| solution.source != auditor.reference.solution.source;
    let mut solutions: Vec<_> = problem.solutions.iter().filter(is_other).collect();
    solutions.sort_by_key(|solution| (is_slow(solution), rank(judge, solution), !is_accepted(solution)));
    let tried = judge.map(&solutions, |worker, solution| {
        if auditor.is_over(deadline) {
            return None;
        }
        judge.events.tell(Event::Status(&format!("judging {}", shown(&solution.source.path))));
        let tried = worker.build(problem, &solution.source).map(|program| {
            let mut contender = Contender::new(solution, program);
            contender.survived = survived(auditor, worker, &contender);
            contender
        });
        if judge.is_cancelled() { None } else { Some(tried) }
    });
    let mut contenders = Vec::new();
    let mut unbuilt = Vec::new();
    let mut late = Vec::new();
    for (solution, tried) in solutions.iter().zip(tried) {
        match tried {
            Some(Ok(contender)) => contenders.push(contender),
            Some(Err(_)) => unbuilt.push(solution.source.path.clone()),
            None => late.push(solution.source.path.clone()),
        }
    }
    if !unbuilt.is_empty() {
        auditor.report(FindingKind::Unchecked, format!("{} cannot be built", files::some_of(&unbuilt)));
    }
    if !late.is_empty() {
        auditor.left_out(format!("there was no time for {}: raise --time", files::some_of(&late)));
    }
    contenders
}

fn survived(auditor: &Auditor, worker: &mut Worker, contender: &Contender) -> Vec<usize> {
    let widest = auditor.widest_group();
    if contender.is_accepted() {
        let passes = screen(auditor, worker, &contender.program).is_some();
        return if passes { vec![widest] } else { Vec::new() };
    }
    let mut survived = Vec::new();
    for group in 0..auditor.groups.len() {
        // The largest case is the likeliest to stop it.
        let cases: Vec<_> = cases_that_count(auditor, group).iter().rev().copied().collect();
        if auditor.passes(worker, &contender.program, &cases) {
            survived.push(group);
        }
    }
    survived
}

/// Where nothing says what a group allows, passing it may be just what a solution is meant to do.
fn cases_that_count<'a>(auditor: &'a Auditor, group: usize) -> &'a [usize] {
    let group = &auditor.groups[group];
    if group.has_own_rules { &group.cases } else { &auditor.cases }
}

/// Gives nothing if the program fails one of the quick cases.
pub fn screen(auditor: &Auditor, worker: &mut Worker, program: &Program) -> Option<Screen> {
    let mut screen = Screen { cases: Vec::new(), slowest: Duration::ZERO };
    let mut total = Duration::ZERO;
    for &index in &auditor.cases {
        let result = worker.judge_cold(&auditor.problem.rules, program, &auditor.problem.cases[index]);
        if result.verdict.is_failure() {
            return None;
        }
        screen.cases.push(index);
        screen.slowest = screen.slowest.max(result.usage.cpu);
        total += result.usage.cpu;
        if total > SCREENING_TIME {
            break;
        }
    }
    Some(screen)
}

pub fn suspects<'a>(auditor: &'a Auditor<'a>, others: &'a [Contender<'a>]) -> Vec<Suspect<'a>> {
    let suspect = |contender: &'a Contender<'a>, group| Suspect {
        culprit: Culprit::Solution(contender),
        program: contender.program.clone(),
        group,
        cases: cases_that_count(auditor, group),
    };
    let mut suspects = vec![suspect(&auditor.reference, auditor.widest_group())];
    for contender in others {
        suspects.extend(contender.survived.iter().map(|&group| suspect(contender, group)));
    }
    suspects
}

/// The accepted solutions that are not known to fail a case, the reference first.
pub fn accepted<'a>(auditor: &'a Auditor<'a>, others: &'a [Contender<'a>]) -> Vec<&'a Contender<'a>> {
    let others = others.iter().filter(|other| other.is_accepted() && !other.survived.is_empty());
    [&auditor.reference].into_iter().chain(others).collect()
}
