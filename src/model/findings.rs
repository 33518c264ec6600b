//! All that one command found, gathered from its events.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{
    Assessment, Author, Conclusion, Course, Event, Expectation, Level, Miss, Outcome, Problem, Score, Status,
    Verdict, Verification,
};

/// The failures that one report explains. Every solution gets an equal share, and at least one.
const MOST_EXPLAINED: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub results: Vec<Outcome>,
    /// What could not be judged, and why.
    pub errors: Vec<String>,
    pub conclusion: Option<Conclusion>,
    /// Each problem that has results, by name.
    pub problems: BTreeMap<String, ProblemFacts>,
    /// The files of those problems' cases.
    pub quoted_files: Vec<PathBuf>,
}

/// What reports need to know of a problem.
#[derive(Clone, Debug, Default)]
pub struct ProblemFacts {
    /// The names of its cases, in order.
    pub cases: Vec<String>,
    /// Those that feedback may quote, and whether a setting said so.
    pub shown: BTreeSet<String>,
    pub has_shown_setting: bool,
    /// What `judge verify` remarks, as on the time limit.
    pub notes: Vec<String>,
    /// What it expected of each solution that it judged, and how that fell short.
    pub expectations: BTreeMap<PathBuf, (Expectation, Option<Miss>)>,
}

impl Findings {
    /// How many failures of each of this many solutions keep their evidence.
    pub fn explained_each(solutions: usize) -> usize {
        (MOST_EXPLAINED / solutions.max(1)).max(1)
    }

    pub fn record(&mut self, event: Event) {
        match event {
            Event::Judged(subject, outcome) => {
                self.meet(subject.problem);
                self.results.push(outcome.clone());
            }
            Event::Verified(problem, verification) => self.meet(problem).add(problem, verification),
            Event::Explained(subject, part) => {
                let is_its = |outcome: &&mut Outcome| {
                    outcome.problem == subject.problem.name && outcome.solution == subject.source.path
                };
                if let Some(outcome) = self.results.iter_mut().rfind(is_its) {
                    outcome.explain(part);
                }
            }
            Event::Note(Level::Error, message) => self.errors.push(message.to_owned()),
            Event::Concluded(conclusion) => self.conclusion = Some(conclusion.clone()),
            _ => {}
        }
    }

    /// Keeps what reports need of a problem.
    pub fn meet(&mut self, problem: &Problem) -> &mut ProblemFacts {
        self.problems.entry(problem.name.clone()).or_insert_with(|| {
            self.quoted_files.extend(problem.case_files().map(PathBuf::from));
            ProblemFacts {
                cases: problem.cases.iter().map(|case| case.name.clone()).collect(),
                shown: problem.shown_cases(),
                has_shown_setting: problem.shown.is_some(),
                ..ProblemFacts::default()
            }
        })
    }

    /// Whether feedback may quote a case.
    pub fn shows(&self, problem: &str, case: &str) -> bool {
        self.problems.get(problem).is_some_and(|facts| facts.shown.contains(case))
    }

    pub fn course(&self) -> Option<&Course> {
        match &self.conclusion {
            Some(Conclusion::Grade(course)) => Some(course),
            _ => None,
        }
    }

    /// Under `judge grade`, everyone in the class.
    pub fn authors(&self) -> &[Author] {
        self.course().map_or(&[], |course| &course.authors)
    }

    pub fn status(&self) -> Status {
        match &self.conclusion {
            // With --force, a file is sent in spite of errors, and the site has the last word.
            Some(Conclusion::Submit { status, .. }) => *status,
            _ if !self.errors.is_empty() => Status::Unjudged,
            Some(Conclusion::Audit(audit)) => audit.status(),
            // A student's failure is no failure of the grading.
            Some(Conclusion::Grade(_)) => Status::Passed,
            _ if self.results.iter().all(|outcome| outcome.verdict == Verdict::Ran) => Status::Unjudged,
            _ => self.results.iter().map(Outcome::status).max().unwrap_or(Status::Passed),
        }
    }
}

impl ProblemFacts {
    fn add(&mut self, problem: &Problem, verification: &Verification) {
        self.notes
            .extend(verification.derivation.iter().map(|how| format!("the time limit is derived: {how}")));
        self.notes.extend_from_slice(&verification.notes);
        for (path, assessment) in &verification.solutions {
            let name = path.file_name().unwrap_or_default().display();
            match assessment {
                Assessment::Judged(outcome, miss) => {
                    let solution = problem.solutions.iter().find(|solution| solution.source.path == *path);
                    let expectation =
                        solution.map(|solution| solution.expectation.clone()).unwrap_or_default();
                    self.expectations.insert(outcome.solution.clone(), (expectation, miss.clone()));
                }
                Assessment::Unavailable => {
                    self.notes.push(format!("{name} was not run: its language is not available"))
                }
                Assessment::Unlabelled => {
                    self.notes.push(format!("{name} was not run: no verdict is expected of it"))
                }
            }
        }
    }
}

impl Problem {
    /// The names of the cases that feedback may quote: those that are set, or else the samples.
    pub fn shown_cases(&self) -> BTreeSet<String> {
        if let Some(shown) = &self.shown {
            return shown.iter().cloned().collect();
        }
        // `sample-1` and `samples/a` are samples, and `sampled` and `secret/sample` are not.
        let is_sample = |name: &&String| {
            let first_word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            ["sample", "samples"].contains(&first_word.to_lowercase().as_str())
        };
        self.cases.iter().map(|case| &case.name).filter(is_sample).cloned().collect()
    }

    /// The inputs and expected outputs that are files.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        let data = self.cases.iter().flat_map(|case| case.expected.iter().chain([&case.input]));
        data.filter_map(|data| data.path())
    }
}

/// Ranks one problem's outcomes: by points, then acceptance, then the cases passed, and then an objective's total.
pub type Merit = (f64, bool, usize, f64);

impl Outcome {
    pub fn cases_passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Ac).count()
    }

    pub fn cases_checked(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict != Verdict::Ran).count()
    }

    /// What it adds to a mark on a scored problem. An objective's total has no scale, and so adds nothing.
    pub fn points(&self) -> Option<f64> {
        match &self.score {
            Some(Score { points, objective: None, .. }) => Some(*points),
            _ => None,
        }
    }

    pub fn merit(&self) -> Merit {
        let total = match &self.score {
            Some(Score { points, objective: Some(objective), .. }) => points * objective.sign(),
            _ => 0.0,
        };
        (self.points().unwrap_or(0.0), self.verdict == Verdict::Ac, self.cases_passed(), total)
    }

    /// "WA 30" on a scored problem, and elsewhere "WA 17/20" for the cases passed.
    pub fn mark(&self) -> String {
        match (&self.score, self.cases_checked()) {
            (Some(score), _) => format!("{} {}", self.verdict, rounded_points(score.points)),
            (None, 0) => self.verdict.to_string(),
            (None, checked) => format!("{} {}/{checked}", self.verdict, self.cases_passed()),
        }
    }
}

/// To two decimals. Adding zero turns -0 into 0.
pub fn rounded_points(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}
