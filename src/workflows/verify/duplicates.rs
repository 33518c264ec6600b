//! Finds the cases that are the same, so that the same work is not done twice.

use std::collections::HashMap;

use crate::engine::Judge;
use crate::model::{Data, Origin, Problem};
use crate::support::fingerprint::Fingerprint;

/// Packages repeat a case in every group that it fits, and allow one run for all.
pub struct Duplicates {
    /// For each case, the first one like it.
    pub first: Vec<usize>,
    /// For each case, its input's fingerprint, unless that cannot be read or there is no use for it.
    pub inputs: Vec<Option<Fingerprint>>,
}

impl Duplicates {
    pub fn of(judge: &Judge, problem: &Problem) -> Self {
        let cases = &problem.cases;
        // Outputs that are handed in go by the name of the case.
        let may_share_runs = problem.origin == Origin::Package && !problem.rules.takes_outputs;
        let mut duplicates = Self { first: (0..cases.len()).collect(), inputs: vec![None; cases.len()] };
        if may_share_runs || !problem.authoring.validators.is_empty() {
            duplicates.inputs = fingerprints(judge, cases.iter().map(|case| Some(&case.input)));
        }
        if !may_share_runs {
            return duplicates;
        }
        let mut counts = HashMap::new();
        for input in duplicates.inputs.iter().flatten() {
            *counts.entry(input).or_insert(0) += 1;
        }
        // An answer is read only when its input is a repeat.
        let answers = cases.iter().zip(&duplicates.inputs).map(|(case, input)| match input {
            Some(input) if counts[input] > 1 => case.expected.as_ref(),
            _ => None,
        });
        let mut firsts = HashMap::new();
        for (index, answer) in fingerprints(judge, answers).into_iter().enumerate() {
            if let Some(answer) = answer
                && let Ok(options) = Fingerprint::of(&cases[index].options)
            {
                duplicates.first[index] =
                    *firsts.entry((&duplicates.inputs[index], answer, options)).or_insert(index);
            }
        }
        duplicates
    }
}

/// Reads each file once, however many links lead to it.
fn fingerprints<'a>(judge: &Judge, data: impl Iterator<Item = Option<&'a Data>>) -> Vec<Option<Fingerprint>> {
    let paths: Vec<_> = data.map(|data| dunce::canonicalize(data?.path()?).ok()).collect();
    let mut distinct: Vec<_> = paths.iter().flatten().collect();
    distinct.sort();
    distinct.dedup();
    let found = judge.map(&distinct, |_, path| Fingerprint::of_path(path).ok());
    paths.iter().map(|path| found[distinct.binary_search(&path.as_ref()?).ok()?].clone()).collect()
}
