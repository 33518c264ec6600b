//! Turns a suspect's failure into a finding, or finds that it proves nothing.
//!
//! A hole needs a program that passes the cases, an input that is valid, and a failure that comes again. A mutant is
//! blamed only where no right solution disputes the answer.

use std::sync::Arc;
use std::time::Duration;

use super::inputs::{Examiner, Probe};
use super::solutions::Contender;
use super::{Auditor, Culprit, Gap, Hole, Suspect};
use crate::engine::Worker;
use crate::model::{CaseResult, Ending, Finding, FindingKind, Verdict};
use crate::sandbox::Program;
use crate::support::text;
use crate::workflows::stress::shrink::{self, TIME_MARGIN};
use crate::workflows::stress::tester::{Found, Provenance};

const SHRINK_TIME: Duration = Duration::from_secs(2);

pub enum Proof {
    Hole(Box<Hole>),
    /// The cases catch the suspect after all.
    FailsCase,
    /// This input shows nothing for certain, though another may.
    Doubt,
    /// The audit was stopped meanwhile, and a run that was stopped shows nothing.
    Unfinished,
}

pub struct Prover<'a> {
    pub auditor: &'a Auditor<'a>,
    pub others: &'a [Contender<'a>],
}

/// How a program fails on an input, if it is to blame. Time counts only well past the limit.
pub fn failure(
    auditor: &Auditor,
    worker: &mut Worker,
    program: &Program,
    probe: &Probe,
) -> Option<CaseResult> {
    let rules = &auditor.problem.rules;
    let mut rules = rules.with_time_limit(rules.limits.time.mul_f64(TIME_MARGIN));
    if !probe.is_answered {
        rules = rules.unchecked();
    }
    let result = worker.judge(&rules, program, &probe.case);
    // A busy machine can stall any program.
    let is_excused = result.verdict == Verdict::Je || result.ending == Some(Ending::Stalled);
    if result.verdict.is_failure() && !is_excused && !auditor.judge.is_cancelled() {
        Some(result)
    } else {
        None
    }
}

impl Prover<'_> {
    /// The reference is a suspect only where it gave no answer, and the others only where it gave one.
    pub fn is_needless(&self, suspect: &Suspect, probe: &Probe) -> bool {
        if self.is_reference(suspect) { probe.case.expected.is_some() } else { !probe.is_answered }
    }

    fn is_reference(&self, suspect: &Suspect) -> bool {
        Arc::ptr_eq(&suspect.program, &self.auditor.reference.program)
    }

    pub fn prove(&self, worker: &mut Worker, examiner: &Examiner, suspect: &Suspect, probe: &Probe) -> Proof {
        let proof = self.try_to_prove(worker, examiner, suspect, probe);
        if self.auditor.judge.is_cancelled() { Proof::Unfinished } else { proof }
    }

    fn try_to_prove(
        &self,
        worker: &mut Worker,
        examiner: &Examiner,
        suspect: &Suspect,
        probe: &Probe,
    ) -> Proof {
        let auditor = self.auditor;
        if !self.is_reference(suspect) && !auditor.passes(worker, &suspect.program, suspect.cases) {
            return Proof::FailsCase;
        }
        let Some(program) = self.build(worker, suspect).map(Arc::new) else { return Proof::Doubt };
        let Some(result) = failure(auditor, worker, &program, probe) else { return Proof::Doubt };
        // Built by itself, a mutant may go wrong in other ways.
        if let Culprit::Mutant(mutant) = &suspect.culprit {
            if !mutant.solution().passes_all(auditor, worker) {
                return Proof::FailsCase;
            }
            if program.command != suspect.program.command && !auditor.passes(worker, &program, suspect.cases)
            {
                return Proof::FailsCase;
            }
        }
        let smaller = self.shrunk(worker, examiner, suspect, probe, result);
        let hole =
            smaller.iter().chain([probe]).find_map(|probe| self.hole(worker, suspect, &program, probe));
        hole.map_or(Proof::Doubt, |hole| Proof::Hole(Box::new(hole)))
    }

    fn build(&self, worker: &mut Worker, suspect: &Suspect) -> Option<Program> {
        match &suspect.culprit {
            Culprit::Solution(contender) => {
                worker.build(self.auditor.problem, &contender.solution.source).ok()
            }
            Culprit::Mutant(mutant) => mutant.build_alone(self.auditor, worker).ok(),
        }
    }

    fn shrunk(
        &self,
        worker: &mut Worker,
        examiner: &Examiner,
        suspect: &Suspect,
        probe: &Probe,
        result: CaseResult,
    ) -> Option<Probe> {
        // An input that only just breaks a limit makes a poor case.
        if is_slow(&result) {
            return None;
        }
        let program = self.build(worker, suspect)?;
        let tester = examiner.tester_of(self.auditor, worker, program).ok()?;
        let provenance = Provenance::Case(probe.case.name.clone());
        let found = Found { input: probe.input.clone(), expected: None, result, provenance };
        let time = SHRINK_TIME.min(self.auditor.end.left() / 8);
        let shrunk = shrink::shrink(self.auditor.judge, worker, &tester, found, time);
        examiner.probe(worker, shrunk.valid.input)
    }

    fn hole(
        &self,
        worker: &mut Worker,
        suspect: &Suspect,
        program: &Arc<Program>,
        probe: &Probe,
    ) -> Option<Hole> {
        let auditor = self.auditor;
        let result = failure(auditor, worker, program, probe)?;
        let is_reference = self.is_reference(suspect);
        if !is_reference && !self.reference_passes(worker, probe) {
            return None;
        }
        let dissenter = if is_reference { None } else { self.dissenter(worker, probe) };
        let how = if is_slow(&result) || result.message.is_empty() {
            result.verdict.to_string()
        } else {
            format!("{} ({})", result.verdict, text::shorten(&text::one_line(&result.message), 100))
        };
        let mut finding = match &suspect.culprit {
            Culprit::Mutant(mutant) => {
                let rules = &auditor.problem.rules;
                // A mutant is not to blame for time that its solution nearly takes too.
                let time = if is_slow(&result) { rules.limits.time / 2 } else { rules.limits.time };
                let original =
                    worker.judge_cold(&rules.with_time_limit(time), &mutant.solution().program, &probe.case);
                if dissenter.is_some() || original.verdict != Verdict::Ac {
                    return None;
                }
                let message = format!("{} passes every case, but gets {how}", mutant.name());
                Finding { change: Some(mutant.change()), ..Finding::new(FindingKind::Mutant, message) }
            }
            Culprit::Solution(contender) => {
                if dissenter.is_some() && !contender.is_trusted() {
                    return None;
                }
                let cases = auditor.groups[suspect.group].every_case();
                let mut message = format!("{} passes {cases}, but gets {how}", contender.name());
                if let Some(dissenter) = dissenter {
                    let reference = auditor.reference.name();
                    message += &format!(
                        "; {reference} or {} is wrong here, unless the input breaks a rule that nothing checks",
                        dissenter.name()
                    );
                }
                let kind = if is_slow(&result) { FindingKind::SlowPasses } else { FindingKind::WrongPasses };
                Finding::new(kind, message)
            }
        };
        finding.input = Some(String::from_utf8_lossy(&probe.input).into_owned());
        let is_certain = !is_reference && dissenter.is_none();
        let probe = if is_certain { Some(probe.clone()) } else { None };
        Some(Hole { finding, group: suspect.group, probe, gap: Gap::Fail(program.clone()) })
    }

    fn reference_passes(&self, worker: &mut Worker, probe: &Probe) -> bool {
        let Auditor { problem, reference, .. } = self.auditor;
        probe.is_answered
            && worker.judge_cold(&problem.rules, &reference.program, &probe.case).verdict == Verdict::Ac
    }

    /// A solution that is meant to be right and gets no case wrong, but gives another answer here.
    pub fn dissenter(&self, worker: &mut Worker, probe: &Probe) -> Option<&Contender<'_>> {
        let auditor = self.auditor;
        self.others.iter().filter(|other| other.is_trusted()).find(|other| {
            // A brute force is not waited for.
            let rules = &auditor.problem.rules;
            let rules = rules.with_time_limit(if other.is_accepted() {
                rules.limits.time
            } else {
                rules.limits.time / 4
            });
            let verdict = worker.judge_cold(&rules, &other.program, &probe.case).verdict;
            matches!(verdict, Verdict::Wa | Verdict::Pe)
                && (!other.is_accepted() || other.passes_all(auditor, worker))
        })
    }
}

fn is_slow(result: &CaseResult) -> bool {
    matches!(result.verdict, Verdict::Tle | Verdict::Mle)
}
