//! What judging finds.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Explanation, Limits, Origin, Problem, Score, Source, Status, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// The signal or exception, in words.
    Crashed(String),
    /// A signal that another process sends, as at a shutdown, in words.
    Killed(String),
    OverTime,
    /// It slept, blocked or stopped until the wall limit.
    Stalled,
    OverMemory,
    OverOutput,
    OverProcesses,
    /// The judge no longer wanted the result.
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    /// One line on what went wrong, or the checker's message.
    pub message: String,
    pub credit: Option<Credit>,
    /// On an optimisation problem, the score of a valid output. On a scored one, the case's points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Kept for failures and for `RAN`.
    pub evidence: Option<Box<Evidence>>,
    /// How the solution's run ended. It is not stored.
    #[serde(skip)]
    pub ending: Option<Ending>,
    /// Why the verdict is less sure than it looks, as when another run may go differently.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// Those of the case's `sought_phrases` that the checker said. They are not stored.
    #[serde(skip)]
    pub phrases: Vec<String>,
    /// What was found out after the verdict. It is not stored.
    #[serde(skip)]
    pub explanation: Option<Box<Explanation>>,
}

/// The score that a checker or interactor gave a case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Credit {
    /// A share of the case's worth, from 0 to 1.
    Fraction(f64),
    Points(f64),
}

/// What a person needs to understand a failure. Every text is short, and none is escaped yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input_path: Option<PathBuf>,
    /// The start of the input.
    pub input: String,
    /// The start of the output, when there is no excerpt.
    pub output: String,
    pub excerpt: Option<Excerpt>,
    /// The end of stderr.
    pub stderr: String,
    pub dialogue: Vec<Turn>,
    /// Likely causes, and what to try next.
    pub hints: Vec<String>,
    #[serde(default)]
    pub near_miss: Option<NearMiss>,
}

/// An output that a looser comparison would accept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NearMiss {
    /// All that differs, such as "letter case".
    pub difference: String,
    /// The line of `problem.toml` that allows it, where the problem can have that file.
    pub setting: Option<String>,
}

/// A few lines of each side around the first difference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the first line, from 1.
    pub first_line: u64,
    pub expected: String,
    pub actual: String,
}

/// One line of an interaction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// Its place in the dialogue, from 1. A gap means that lines were left out.
    pub number: u64,
    pub from_solution: bool,
    pub text: String,
}

/// One solution, judged on one problem.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub problem: String,
    pub solution: PathBuf,
    pub verdict: Verdict,
    pub limits: Limits,
    /// The cases that were run, in the problem's order.
    pub cases: Vec<CaseResult>,
    /// Why no case was run: the compiler's words for `CE`, the cause for `JE`.
    pub message: String,
    pub score: Option<Score>,
    pub as_expected: Option<bool>,
    pub author: Option<String>,
    /// The machine that timed it, under `judge grade`.
    pub host: Option<String>,
    /// The user's files that the solution was built from.
    pub inputs: Vec<PathBuf>,
}

impl CaseResult {
    pub fn new(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            usage: Usage::default(),
            message: message.into(),
            credit: None,
            score: None,
            evidence: None,
            ending: None,
            caveat: None,
            phrases: Vec::new(),
            explanation: None,
        }
    }
}

impl Evidence {
    /// The hints, with the near miss among them.
    pub fn all_hints(&self) -> Vec<String> {
        let mut hints = self.hints.clone();
        if let Some(NearMiss { difference, setting }) = &self.near_miss {
            hints.push(match setting {
                Some(setting) => format!(
                    "only {difference} differs; if the site allows that, set `{setting}` in problem.toml"
                ),
                None => format!("only {difference} differs"),
            });
        }
        hints
    }
}

impl Outcome {
    /// The verdict of results on inputs that are none of the problem's cases, and so earn no points.
    pub fn unscored(problem: &Problem, solution: &Source, mut cases: Vec<CaseResult>) -> Self {
        if problem.origin != Origin::Folder {
            let evidence = cases.iter_mut().filter_map(|case| case.evidence.as_mut());
            for near_miss in evidence.filter_map(|evidence| evidence.near_miss.as_mut()) {
                near_miss.setting = None;
            }
        }
        Self {
            problem: problem.name.clone(),
            solution: solution.path.clone(),
            verdict: Self::verdict_of(&cases),
            limits: problem.rules.limits,
            cases,
            message: String::new(),
            score: None,
            as_expected: None,
            author: None,
            host: None,
            inputs: Vec::new(),
        }
    }

    /// The verdict and the score that some of a problem's results come to.
    pub fn new(problem: &Problem, solution: &Source, cases: Vec<CaseResult>) -> Self {
        let mut outcome = Self::unscored(problem, solution, cases);
        if let Some(scoring) = &problem.scoring {
            let (verdict, score) = scoring.judge(&outcome.cases);
            outcome.verdict = verdict;
            outcome.score = Some(score);
            outcome.message = scoring.marks(&outcome.cases).fault.unwrap_or_default();
            scoring.score_cases(&mut outcome.cases);
        } else if let Some(objective) = problem.rules.objective {
            outcome.score = objective.total(&outcome.cases);
        }
        outcome
    }

    /// Of a solution that was run on no case.
    pub fn not_run(problem: &Problem, solution: &Source, verdict: Verdict, message: String) -> Self {
        Self { verdict, message, ..Self::new(problem, solution, Vec::new()) }
    }

    /// The verdict of the first failing case; else `AC` if any case was checked.
    pub fn verdict_of(cases: &[CaseResult]) -> Verdict {
        let mut verdicts = cases.iter().map(|case| case.verdict);
        let failure = verdicts.clone().find(|verdict| verdict.is_failure());
        failure.or_else(|| verdicts.find(|&verdict| verdict == Verdict::Ac)).unwrap_or(Verdict::Ran)
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    /// Gives a part of an explanation to the case that it is about.
    pub fn explain(&mut self, part: &Explanation) {
        if let Some(case) = self.cases.iter_mut().find(|case| case.name == part.case) {
            case.explanation.get_or_insert_with(|| Box::new(Explanation::of(&part.case))).add(part);
        }
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.cases.iter().max_by_key(|case| case.usage.cpu)
    }

    pub fn status(&self) -> Status {
        let broke = self.verdict == Verdict::Je || self.cases.iter().any(|case| case.verdict == Verdict::Je);
        match self.as_expected {
            _ if broke => Status::Unjudged,
            Some(true) => Status::Passed,
            None if !self.verdict.is_failure() => Status::Passed,
            _ => Status::Failed,
        }
    }
}
