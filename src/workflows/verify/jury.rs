//! Tests the problem's own answers, checker and validators against each other.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::engine::{Judge, Worker};
use crate::model::{Assessment, Case, Check, Example, Origin, Problem, Role, Verdict, Verification};
use crate::support::files::{self, shown};
use crate::support::text;
use crate::workflows::validate;

pub fn check(judge: &Judge, problem: &Problem, found: &mut Verification) {
    let authoring = &problem.authoring;
    if authoring.spec.is_none() && authoring.group_specs.is_empty() && authoring.validators.is_empty() {
        let lack = match problem.origin {
            Origin::Package => "no input validator that can be run",
            _ => "no input.spec and no validator",
        };
        found.notes.push(format!("the inputs were not checked: {} has {lack}", problem.name));
    }
    let faults = judge.map(&authoring.examples, |worker, example| {
        let name = &example.case.name;
        match objection(worker, problem, example) {
            Ok(Some(reason)) if example.is_valid => {
                Some(format!("{name} should be accepted, but is not: {reason}"))
            }
            Ok(None) if !example.is_valid => Some(format!("{name} should be rejected, but is accepted")),
            Ok(_) => None,
            Err(error) => Some(format!("{name} could not be tried: {error:#}")),
        }
    });
    found.errors.extend(faults.into_iter().flatten().map(|fault| format!("{}: {fault}", problem.name)));

    let answered: Vec<_> = problem.cases.iter().filter(|case| case.expected.is_some()).collect();
    for validator in &authoring.answer_validators {
        let reasons = judge.map_counting("answers", &answered, |worker, case| {
            let objection = validate::objection_to_answer(worker, &problem.rules, case, validator);
            objection.unwrap_or_else(|error| Some(format!("{error:#}")))
        });
        found.errors.extend(summary(&shown(&validator.source.path), &answered, reasons));
    }
    if let Some(Check::Program(checker)) = problem.rules.check() {
        let reasons = judge.map_counting("answers", &answered, |worker, case| {
            let ruling = worker.check_text(&problem.rules, case, case.expected.as_ref()?).ok()?;
            if ruling.verdict == Verdict::Ac {
                None
            } else {
                Some(format!("{} {}", ruling.verdict, ruling.message))
            }
        });
        // Some answer files hold only what the checker needs, such as the optimum.
        let note = summary(&files::name(&checker.source.path), &answered, reasons);
        found.notes.extend(
            note.map(|note| format!("{note}; that is a fault, unless answers are only hints for it")),
        );
    }
}

/// Says so if the brute force passes every case of a problem that gives points.
pub fn weakness(problem: &Problem, assessments: &[(PathBuf, Assessment)]) -> Option<String> {
    let brute = &problem.solutions.iter().find(|solution| solution.role == Role::Reference)?.source.path;
    let (_, Assessment::Judged(outcome, None)) = assessments.iter().find(|(path, _)| path == brute)? else {
        return None;
    };
    if outcome.verdict != Verdict::Ac || problem.scoring.is_none() || !super::is_being_set(problem) {
        return None;
    }
    Some(format!(
        "{} earns every point, so the cases may be weak: `judge audit {}` looks for what they miss",
        files::name(brute),
        problem.name
    ))
}

/// Why the validators reject the example's input, or the check its output.
fn objection(worker: &mut Worker, problem: &Problem, example: &Example) -> Result<Option<String>> {
    if let Some(output) = &example.output {
        let ruling = worker.check_text(&problem.rules, &example.case, output)?;
        return match ruling.verdict {
            Verdict::Ac => Ok(None),
            Verdict::Je => bail!(ruling.message),
            _ => Ok(Some(ruling.message)),
        };
    }
    for validator in &problem.authoring.validators {
        if let Some(reason) = validate::objection(worker, &problem.rules, &example.case, validator)? {
            return Ok(Some(reason));
        }
    }
    Ok(None)
}

fn summary(program: &str, cases: &[&Case], reasons: Vec<Option<String>>) -> Option<String> {
    let rejected: Vec<_> =
        cases.iter().zip(reasons).filter_map(|(case, reason)| Some((&case.name, reason?))).collect();
    let (name, reason) = rejected.first()?;
    let count = text::count(rejected.len(), "case");
    Some(format!("{program} rejects the jury's own answer in {count}, first in {name}: {}", reason.trim()))
}
