//! Holds every input to `input.spec` and to the problem's validators.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::duplicates::Duplicates;
use crate::engine::{self, Judge};
use crate::model::{Case, GroupSpec, Problem, Validator, Verification};
use crate::spec::Spec;
use crate::support::content::Content;
use crate::support::files::{self, shown};
use crate::support::fingerprint::Fingerprint;
use crate::support::text;
use crate::workflows::validate;

/// How many of the inputs that one validator rejects are named.
const MOST_NAMED: usize = 10;
const VALID: &str = "valid";

/// A sentence for each input that is not valid.
pub fn invalid_inputs(judge: &Judge, problem: &Problem) -> Vec<String> {
    let mut found = Verification::default();
    validate(judge, problem, &Duplicates::of(judge, problem), &mut found);
    found.errors
}

pub fn validate(judge: &Judge, problem: &Problem, duplicates: &Duplicates, found: &mut Verification) {
    if let Some(path) = &problem.authoring.spec {
        found.errors.extend(hold_to_spec(judge, problem, path, Spec::load(path), |_| true));
    }
    for GroupSpec { folder, path, text } in &problem.authoring.group_specs {
        let spec = Spec::parse(&shown(path), text);
        found.errors.extend(hold_to_spec(judge, problem, path, spec, |case| case.is_in(folder)));
    }
    found.notes.extend(problem.unchecked.iter().cloned());
    let validators = &problem.authoring.validators;
    let builds = judge.map(validators, |worker, validator| worker.build_tool(&validator.source));
    for (validator, built) in validators.iter().zip(builds) {
        match built {
            Ok(_) => found.errors.extend(run_on_all(judge, problem, duplicates, validator)),
            Err(error) if !found.errors.contains(&error.to_string()) => found.errors.push(error.to_string()),
            Err(_) => {}
        }
    }
}

/// Names the inputs that are valid only as the judge reads them. Another judge would give out their very bytes.
pub fn untidiness(judge: &Judge, problem: &Problem) -> Option<String> {
    let authoring = &problem.authoring;
    if !super::is_being_set(problem) || authoring.spec.is_none() && authoring.validators.is_empty() {
        return None;
    }
    let untidy = judge.map(&problem.cases, |_, case| {
        let as_stored = Content::of_case(&case.input, problem.rules.text).as_stored().ok()?;
        if as_stored.is_none() { case.input.path().map(Path::to_owned) } else { None }
    });
    let untidy: Vec<_> =
        untidy.into_iter().flatten().filter(|path| path.starts_with(&problem.folder)).collect();
    if untidy.is_empty() {
        return None;
    }
    Some(format!(
        "validated only after mending the line ends or the encoding, as `judge export` would too: {}",
        files::some_of(&untidy)
    ))
}

fn hold_to_spec(
    judge: &Judge,
    problem: &Problem,
    path: &Path,
    spec: Result<Spec>,
    is_covered: impl Fn(&Case) -> bool,
) -> Vec<String> {
    let spec = match spec {
        Ok(spec) => spec,
        Err(error) => return vec![format!("{error:#}")],
    };
    let cases: Vec<_> = problem.cases.iter().filter(|case| is_covered(case)).collect();
    let objections = judge.map(&cases, |_, case| {
        let input = engine::plain_input(&problem.rules, &case.input, &case.name)?;
        Ok(spec.validate(&input).err().map(|error| format!("{error:#}")))
    });
    rejections(problem, path, cases.into_iter().zip(objections))
}

/// Returns the errors. That there were none is remembered until the validator or an input changes.
fn run_on_all(
    judge: &Judge,
    problem: &Problem,
    duplicates: &Duplicates,
    validator: &Validator,
) -> Vec<String> {
    let mut calls = Vec::new();
    let mut distinct = Vec::new();
    let mut seen = HashSet::new();
    for (case, input) in problem.cases.iter().zip(&duplicates.inputs) {
        if !validator.covers(case) {
            continue;
        }
        let call = call_fingerprint(case, input.as_ref(), validator).ok();
        if call.is_none() || seen.insert(call.clone()) {
            distinct.push(case);
            calls.push(call);
        }
    }
    let key = all_valid_key(judge, problem, validator, calls).ok();
    let cache = judge.builder.cache();
    if key.as_ref().is_some_and(|key| cache.recall(key.as_str()).as_deref() == Some(VALID)) {
        return Vec::new();
    }
    let objections = judge.map_counting("inputs", &distinct, |worker, case| {
        validate::objection(worker, &problem.rules, case, validator)
    });
    let errors = rejections(problem, &validator.source.path, distinct.into_iter().zip(objections));
    if let Some(key) = key
        && errors.is_empty()
    {
        cache.remember(key.as_str(), VALID);
    }
    errors
}

/// Of all that a validator is given for one case.
fn call_fingerprint(case: &Case, input: Option<&Fingerprint>, validator: &Validator) -> Result<Fingerprint> {
    let input = input.context("the input cannot be read")?;
    Fingerprint::of((input, validator.args.get(&case.name), engine::extra_files(case)?))
}

fn all_valid_key(
    judge: &Judge,
    problem: &Problem,
    validator: &Validator,
    calls: Vec<Option<Fingerprint>>,
) -> Result<Fingerprint> {
    let calls: Vec<_> = calls.into_iter().collect::<Option<_>>().context("an input cannot be read")?;
    let program = judge.worker().tool_fingerprint(&validator.source)?;
    Fingerprint::of((
        VALID,
        program,
        &validator.accepts,
        calls,
        problem.rules.text,
        problem.rules.signature(),
    ))
}

fn rejections<'a>(
    problem: &Problem,
    by: &Path,
    objections: impl Iterator<Item = (&'a Case, Result<Option<String>>)>,
) -> Vec<String> {
    let mut errors = Vec::new();
    for (case, objection) in objections {
        // A generated input lies in the cache, under a name that says nothing.
        let input = || match case.input.path() {
            Some(path) if path.starts_with(&problem.folder) => shown(path),
            _ => format!("the input of {} in {}", case.name, problem.name),
        };
        match objection {
            Ok(None) => {}
            Ok(Some(reason)) => {
                errors.push(format!("{} is invalid, says {}: {reason}", input(), files::name(by)))
            }
            Err(error) => {
                errors.push(format!("{} could not validate {}: {error:#}", files::name(by), input()))
            }
        }
    }
    if errors.len() > MOST_NAMED {
        let rest = text::count(errors.len() - MOST_NAMED, "more input");
        errors.truncate(MOST_NAMED);
        errors.push(format!("{} does not accept {rest}", shown(by)));
    }
    errors
}
