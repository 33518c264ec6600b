//! `judge audit`: the search for what a problem's cases miss.
//!
//! The suspects are the problem's own `solutions` and the `mutants` of an accepted one, as far as they pass its
//! cases. `hunt` runs them on new `inputs`, and nothing is a finding until `proof` has checked it afresh.

mod clock;
mod commands;
mod coverage;
mod edits;
mod groups;
mod hunt;
mod inputs;
mod mutants;
mod mutate;
mod proof;
mod save;
mod solutions;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::clock::Deadline;
use self::groups::Group;
use self::inputs::Probe;
use self::mutants::Mutant;
use self::proof::Prover;
use self::solutions::Contender;
use super::Invocation;
use crate::engine::compile::Mode;
use crate::engine::{Judge, Worker};
use crate::model::{Audit, Conclusion, Event, Finding, FindingKind, InputRecipe, Problem, Rules};
use crate::sandbox::Program;
use crate::spec::{Bound, Spec};
use crate::support::files::shown;
use crate::support::lock;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// Each step's share of the time that is left when it starts. What the hunt leaves is for the proofs under way.
const BOUNDS_SHARE: f64 = 0.3;
const SOLUTIONS_SHARE: f64 = 0.3;
const MUTANTS_SHARE: f64 = 0.5;
const HUNT_SHARE: f64 = 0.92;

#[derive(Clone, Debug)]
pub struct Options {
    pub time: Option<Duration>,
    pub runs: Option<u64>,
    pub seed: u64,
    pub save: bool,
}

/// What every step of one audit works with.
struct Auditor<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    options: &'a Options,
    end: Deadline,
    /// The commands that make its generated cases.
    commands: Vec<InputRecipe>,
    /// The accepted solution whose outputs are the answers.
    reference: Contender<'a>,
    /// The last is the one with the largest input, which is taken to allow any valid one.
    groups: Vec<Group>,
    /// The indices of all cases, from the smallest.
    cases: Vec<usize>,
    audit: Mutex<Audit>,
}

/// A program that may be wrong, and is not known to fail a case that counts.
struct Suspect<'a> {
    culprit: Culprit<'a>,
    program: Arc<Program>,
    group: usize,
    /// The cases that it must pass to be a hole.
    cases: &'a [usize],
}

enum Culprit<'a> {
    Solution(&'a Contender<'a>),
    Mutant(Mutant<'a>),
}

impl Culprit<'_> {
    fn name(&self) -> String {
        match self {
            Self::Solution(contender) => contender.name(),
            Self::Mutant(mutant) => mutant.name(),
        }
    }
}

/// A finding that an input proves.
struct Hole {
    finding: Finding,
    group: usize,
    /// There is none where the right answer is in doubt.
    probe: Option<Probe>,
    gap: Gap,
}

/// What a case must do to close a hole.
enum Gap {
    /// A bound of the group's own spec, or of the problem's.
    Reach(Arc<Spec>, Bound),
    Fail(Arc<Program>),
}

pub fn run(invocation: &Invocation, options: &Options) -> Result<()> {
    let problem = invocation.one_problem()?;
    ensure!(!problem.cases.is_empty(), "{} has no cases to audit", shown(&problem.folder));
    let judge = invocation.judge(Mode::default())?;
    let commands = commands::of(invocation.workspace.select_one(&invocation.request)?);
    let started = Instant::now();
    let end = Deadline::after(if options.runs.is_none() {
        options.time.or(Some(DEFAULT_TIME))
    } else {
        options.time
    });
    let auditor = end.enforce(&judge.cancel, || Auditor::new(&judge, &problem, options, end, commands))?;
    let (mut holes, others) = end.enforce(&judge.cancel, || auditor.find_holes());
    if judge.is_cancelled() {
        auditor.left_out("the audit was interrupted");
    }
    let prover = Prover { auditor: &auditor, others: &others };
    if options.save && judge.is_cancelled() {
        judge.events.warning("nothing is saved, since the audit was interrupted");
    } else if options.save
        && let Err(error) = save::save(&prover, invocation, &mut holes)
    {
        judge.events.error(error);
    }
    let mut audit = lock(&auditor.audit).clone();
    audit.findings.extend(holes.into_iter().map(|hole| hole.finding));
    audit.findings.sort_by_key(|finding| {
        (finding.kind, finding.change.as_ref().map(|change| (change.file.clone(), change.line)))
    });
    audit.elapsed = started.elapsed();
    judge.events.tell(Event::Concluded(&Conclusion::Audit(Box::new(audit))));
    Ok(())
}

impl<'a> Auditor<'a> {
    fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        options: &'a Options,
        end: Deadline,
        commands: Vec<InputRecipe>,
    ) -> Result<Self> {
        let cases = groups::by_size(problem)?;
        let reference = solutions::reference(judge, problem);
        ensure!(!end.is_past(), "there was no time to judge an accepted solution on the cases: raise --time");
        ensure!(!judge.is_cancelled(), "the audit was interrupted");
        let reference = reference?;
        let groups = groups::of(problem, &cases);
        let audit = Mutex::new(Audit { is_complete: true, ..Audit::default() });
        Ok(Self { judge, problem, options, end, commands, reference, groups, cases, audit })
    }

    /// Also gives the other solutions, which vouch for the answers.
    fn find_holes(&self) -> (Vec<Hole>, Vec<Contender<'a>>) {
        coverage::duplicates(self);
        let mut examiners = Vec::new();
        for group in &self.groups {
            match inputs::Examiner::new(self, group) {
                Ok(examiner) => examiners.push(examiner),
                Err(error) => {
                    let reason = if self.judge.is_cancelled() {
                        "there was no time".to_owned()
                    } else {
                        format!("{error:#}")
                    };
                    self.left_out(format!("no new input was tried, since {reason}"));
                    return (Vec::new(), Vec::new());
                }
            }
        }
        let mut holes = coverage::bounds(self, &examiners, self.end.share(BOUNDS_SHARE));
        let others = solutions::others(self, self.end.share(SOLUTIONS_SHARE));
        let mut suspects = solutions::suspects(self, &others);
        suspects.extend(mutants::suspects(self, &others, self.end.share(MUTANTS_SHARE)));
        let hunted = hunt::hunt(self, &examiners, &others, suspects, &holes, self.end.share(HUNT_SHARE));
        holes.extend(hunted);
        (holes, others)
    }

    fn widest_group(&self) -> usize {
        self.groups.len() - 1
    }

    fn report(&self, kind: FindingKind, message: impl Into<String>) {
        lock(&self.audit).findings.push(Finding::new(kind, message));
    }

    /// Names work that was not done, without which the audit cannot pass.
    fn left_out(&self, message: impl Into<String>) {
        self.report(FindingKind::Unchecked, message);
        lock(&self.audit).is_complete = false;
    }

    fn is_over(&self, deadline: Deadline) -> bool {
        self.judge.is_cancelled() || deadline.is_past()
    }

    /// The first of these cases that a program fails.
    fn first_failed(
        &self,
        worker: &mut Worker,
        rules: &Rules,
        program: &Program,
        cases: &[usize],
    ) -> Option<usize> {
        let fails = |&index: &usize| {
            worker.judge_cold(rules, program, &self.problem.cases[index]).verdict.is_failure()
        };
        cases.iter().copied().find(fails)
    }

    fn passes(&self, worker: &mut Worker, program: &Program, cases: &[usize]) -> bool {
        self.first_failed(worker, &self.problem.rules, program, cases).is_none()
    }
}
