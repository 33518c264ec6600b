//! Adds as few cases as close all the holes.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::groups::folder_of;
use super::inputs::Probe;
use super::proof::{self, Prover};
use super::{Auditor, Gap, Hole};
use crate::engine::Worker;
use crate::model::{Case, Data, Origin};
use crate::support::content::Content;
use crate::support::files::{self, shown};
use crate::workflows::Invocation;
use crate::workflows::stress::save::{answer_extension, write_numbered};

/// Takes the input that closes the most open holes, for as long as there is one.
pub fn save(prover: &Prover, invocation: &Invocation, holes: &mut [Hole]) -> Result<()> {
    let auditor = prover.auditor;
    let mut candidates: Vec<(usize, Probe)> = Vec::new();
    for hole in holes.iter() {
        if let Some(probe) = &hole.probe
            && candidates.iter().all(|(group, known)| *group != hole.group || known.input != probe.input)
        {
            candidates.push((hole.group, probe.clone()));
        }
    }
    let closed = auditor.judge.map(&candidates, |worker, (group, probe)| {
        if prover.dissenter(worker, probe).is_some() {
            return Vec::new();
        }
        let closes =
            |&index: &usize| holes[index].group == *group && closes(auditor, worker, probe, &holes[index]);
        (0..holes.len()).filter(closes).collect()
    });
    loop {
        let open =
            |at: usize| closed[at].iter().filter(|&&index| holes[index].finding.case.is_none()).count();
        let best = (0..candidates.len()).max_by_key(|&at| (open(at), Reverse(candidates[at].1.input.len())));
        let Some(best) = best.filter(|&at| open(at) > 0) else { return Ok(()) };
        let path = write(auditor, invocation, &candidates[best].1, candidates[best].0)?;
        for &index in &closed[best] {
            holes[index].finding.case.get_or_insert_with(|| files::relative(&path));
        }
    }
}

fn closes(auditor: &Auditor, worker: &mut Worker, probe: &Probe, hole: &Hole) -> bool {
    match &hole.gap {
        _ if hole.probe.as_ref().is_some_and(|own| own.input == probe.input) => true,
        Gap::Reach(spec, bound) => spec.bounds_reached(&probe.input).contains(bound),
        Gap::Fail(program) => proof::failure(auditor, worker, program, probe).is_some(),
    }
}

/// Writes `audit-N.in` and its answer beside the group's largest case.
fn write(auditor: &Auditor, invocation: &Invocation, probe: &Probe, group: usize) -> Result<PathBuf> {
    let problem = auditor.problem;
    let neighbour = &auditor.groups[group].neighbour;
    let folder = match problem.origin {
        Origin::Folder => problem.folder.join(folder_of(neighbour)),
        _ => neighbour.input.path().and_then(Path::parent).context("the cases are not files")?.to_owned(),
    };
    let is_cached = folder.starts_with(auditor.judge.builder.cache().root());
    ensure!(!is_cached, "no case can be added to a zip or among generated ones; --json gives the inputs");
    let answer = match &probe.case.expected {
        Some(answer) => Some(Content::Verbatim(answer).read_all()?),
        // An interaction has no answer, but a package needs the file.
        None => neighbour.expected.as_ref().and_then(Data::path).map(|_| Vec::new()),
    };
    let mut contents = vec![("in", &probe.input[..])];
    if let Some(answer) = &answer {
        contents.push((answer_extension(Some(neighbour)), answer));
    }
    let stem = write_numbered(&folder, "audit", &contents)?;
    let path = stem.with_extension("in");
    let again = invocation.workspace.select_one(&invocation.request).map_or(Vec::new(), |again| again.cases);
    let passes = |case: &Case| {
        let program = &auditor.reference.program;
        !auditor.judge.worker().judge_cold(&problem.rules, program, case).verdict.is_failure()
    };
    let fault = match again.iter().find(|case| case.input.path() == Some(&path)) {
        Some(case) if passes(case) => return Ok(path),
        // A function's answer may read as a literal, for one.
        Some(_) => format!("{} fails a new case once that is read from its files", auditor.reference.name()),
        None => format!("a file in {} does not become a case by itself", shown(&folder)),
    };
    for (extension, _) in contents {
        std::fs::remove_file(stem.with_extension(extension))?;
    }
    bail!("{fault}, so it is not saved; --json gives the inputs")
}
