//! What the cases show by themselves: those that repeat, and the bounds that none reaches.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::groups::folder_of;
use super::inputs::Examiner;
use super::{Auditor, Deadline, Gap, Hole};
use crate::engine;
use crate::model::{Event, Finding, FindingKind};
use crate::spec::{Bound, Spec};
use crate::support::fingerprint::Fingerprint;

/// How many of a spec's small inputs are looked through for one that reaches a bound.
const SMALL_INPUTS: u64 = 240;

/// A case may well be in several groups, or be a sample too, so only repeats within a folder count.
pub fn duplicates(auditor: &Auditor) {
    let problem = auditor.problem;
    let mut firsts = HashMap::new();
    for case in &problem.cases {
        let Ok(input) = engine::plain_input(&problem.rules, &case.input, &case.name) else { continue };
        let (folder, name) = case.name.rsplit_once('/').unwrap_or(("", &case.name));
        // An interactor may take its secret from the answer.
        let secret = if problem.rules.is_interactive() { case.expected.as_ref() } else { None };
        let settings = Fingerprint::of((&case.options, secret)).ok();
        let key = (folder, name.starts_with("sample"), blake3::hash(input.trim_ascii_end()), settings);
        let first = *firsts.entry(key).or_insert(&case.name);
        if *first != case.name {
            auditor.report(FindingKind::Duplicate, format!("{} has the same input as {first}", case.name));
        }
    }
}

pub fn bounds(auditor: &Auditor, examiners: &[Examiner], deadline: Deadline) -> Vec<Hole> {
    auditor.judge.events.tell(Event::Status("looking for bounds that no case reaches"));
    let mut holes = Vec::new();
    for (index, examiner) in examiners.iter().enumerate() {
        if let Some(spec) = &examiner.own_spec {
            let place = format!(" of {}", folder_of(&examiner.group.neighbour));
            holes.extend(unreached(auditor, examiner, index, spec, &examiner.group.cases, &place, deadline));
        } else if index == auditor.widest_group() {
            match &examiner.spec {
                Some(spec) => {
                    holes.extend(unreached(auditor, examiner, index, spec, &auditor.cases, "", deadline))
                }
                None => auditor
                    .report(FindingKind::Unchecked, "bounds are checked only against a finished input.spec"),
            }
        }
    }
    holes
}

/// A bound is a hole only if some valid input does reach it.
fn unreached(
    auditor: &Auditor,
    examiner: &Examiner,
    group: usize,
    spec: &Arc<Spec>,
    cases: &[usize],
    place: &str,
    deadline: Deadline,
) -> Vec<Hole> {
    let problem = auditor.problem;
    let late = |holes| {
        auditor.left_out(format!("there was no time to check all bounds{place}: raise --time"));
        holes
    };
    let mut missing: BTreeSet<Bound> = spec.bounds();
    for case in cases.iter().map(|&index| &problem.cases[index]) {
        if missing.is_empty() {
            break;
        } else if auditor.is_over(deadline) {
            return late(Vec::new());
        } else if let Ok(input) = engine::plain_input(&problem.rules, &case.input, &case.name) {
            missing = &missing - &spec.bounds_reached(&input);
        }
    }
    let small = (0..SMALL_INPUTS).filter_map(|run| spec.generate(auditor.options.seed, run).ok());
    let largest =
        spec.shapes().into_iter().filter_map(|shape| Some(spec.of_shape(shape, u128::MAX).ok()?.text));
    let mut inputs = small.chain(largest);
    let worker = &mut auditor.judge.worker();
    let mut holes = Vec::new();
    while !missing.is_empty()
        && let Some(input) = inputs.next()
    {
        if auditor.is_over(deadline) {
            return late(holes);
        }
        let reached = &missing & &spec.bounds_reached(input.as_bytes());
        if reached.is_empty() {
            continue;
        }
        let Some(probe) = examiner.probe(worker, input.as_bytes().into()) else { continue };
        missing = &missing - &reached;
        for bound in reached {
            let message = format!("no case{place} reaches {}", spec.describe_bound(bound));
            let finding = Finding { input: Some(input.clone()), ..Finding::new(FindingKind::Bound, message) };
            let probe = if probe.is_answered { Some(probe.clone()) } else { None };
            holes.push(Hole { finding, group, probe, gap: Gap::Reach(spec.clone(), bound) });
        }
    }
    holes
}
