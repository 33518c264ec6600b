//! What judging finds.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Limits, Problem, Score, Source, Status, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    /// One line on what went wrong, or the checker's message.
    pub message: String,
    pub credit: Option<Credit>,
    /// Kept for failures and for `RAN`.
    pub evidence: Option<Box<Evidence>>,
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

/// All that one command found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub results: Vec<Outcome>,
    /// What could not be judged, and why.
    pub errors: Vec<String>,
    /// Under `judge grade`, everyone who has a folder, even with nothing in it to judge.
    pub authors: Vec<String>,
}

impl CaseResult {
    pub fn new(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        let (name, message) = (name.to_owned(), message.into());
        Self { name, verdict, usage: Usage::default(), message, credit: None, evidence: None }
    }
}

impl Outcome {
    /// The verdict and the score that some of a problem's results come to.
    pub fn new(problem: &Problem, solution: &Source, cases: Vec<CaseResult>) -> Self {
        let scored =
            problem.scoring.as_ref().map(|scoring| (scoring.judge(&cases), scoring.marks(&cases).fault));
        let (verdict, score, fault) = match scored {
            Some(((verdict, score), fault)) => (verdict, Some(score), fault),
            None => (Self::verdict_of(&cases), None, None),
        };
        Self {
            problem: problem.name.clone(),
            solution: solution.path.clone(),
            verdict,
            limits: problem.limits,
            cases,
            message: fault.unwrap_or_default(),
            score,
            as_expected: None,
            author: None,
            host: None,
            inputs: Vec::new(),
        }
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

impl Findings {
    pub fn new(results: Vec<Outcome>, errors: Vec<String>) -> Self {
        Self { results, errors, authors: Vec::new() }
    }

    pub fn status(&self) -> Status {
        let checked = self.results.iter().any(|outcome| outcome.verdict != Verdict::Ran);
        if checked && self.errors.is_empty() {
            self.results.iter().map(Outcome::status).max().unwrap_or(Status::Passed)
        } else {
            Status::Unjudged
        }
    }
}
