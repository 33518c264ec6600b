//! A problem, whatever format it was read from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Case, Data, Expectation, Generation, Protocol, Rules, Scoring, Source, TimeRule};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub url: Option<String>,
    /// The name of the site that it is judged for.
    pub site: Option<String>,
    pub origin: Origin,
    /// The folder of cases, or the package's root.
    pub folder: PathBuf,
    /// Files and folders that hold answers. No solution or its compiler may read them.
    pub secrets: Vec<PathBuf>,
    pub rules: Rules,
    /// Set when no time limit is given, so that it must be derived from the solutions.
    pub time_rule: Option<TimeRule>,
    pub cases: Vec<Case>,
    pub generation: Generation,
    pub scoring: Option<Scoring>,
    /// The names of the cases that feedback may quote, where a setting lists them.
    pub shown: Option<Vec<String>>,
    pub solutions: Vec<Solution>,
    /// Where set, a solution goes by its path from this folder, since that says what is expected of it.
    pub solutions_folder: Option<PathBuf>,
    pub authoring: Authoring,
    /// What it asks to have checked and the judge cannot, a sentence for each.
    pub unchecked: Vec<String>,
    /// What is worth saying about its files, and fails nothing.
    pub warnings: Vec<String>,
    /// Faults in its files that leave the rest fit to judge.
    pub errors: Vec<String>,
}

/// Whose files a problem is made of, and so whether the judge may add to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A folder of cases, which a `problem.toml` can change.
    Folder,
    /// A setter's package.
    Package,
    /// The cases that lie beside a source file.
    #[default]
    BesideSource,
}

/// What makes and checks a problem's inputs.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// The path of `input.spec`.
    pub spec: Option<PathBuf>,
    /// They hold on top of the problem's spec.
    pub group_specs: Vec<GroupSpec>,
    pub generator: Option<Source>,
    pub validators: Vec<Validator>,
    /// Each reads an answer, and is given the path of its input.
    pub answer_validators: Vec<Validator>,
    pub examples: Vec<Example>,
}

impl Authoring {
    /// The spec of the innermost folder that has one, from this folder outwards.
    pub fn group_spec(&self, folder: &str) -> Option<&GroupSpec> {
        let holding = self.group_specs.iter().filter(|spec| super::is_at_or_in(folder, &spec.folder));
        holding.max_by_key(|spec| spec.folder.len())
    }
}

/// The spec for one folder of cases.
#[derive(Clone, Debug)]
pub struct GroupSpec {
    pub folder: String,
    pub path: PathBuf,
    /// A whole spec, also where the file only narrows the problem's.
    pub text: String,
}

/// An input or an output that the setter wrote to test the validators or the checker.
#[derive(Clone, Debug)]
pub struct Example {
    pub case: Case,
    /// With none, it is the case's input that is on trial.
    pub output: Option<Data>,
    pub is_valid: bool,
}

/// A program that reads an input and says whether it is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub source: Source,
    /// The exit codes that mean "valid".
    pub accepts: Vec<i32>,
    /// Its arguments for the cases that have any, by case name.
    pub args: BTreeMap<String, Vec<String>>,
    /// The folder of cases that it is for, if it is not for all.
    pub folder: Option<String>,
}

impl Validator {
    pub fn new(source: Source, accepts: &[i32]) -> Self {
        Self { source, accepts: accepts.to_vec(), args: BTreeMap::new(), folder: None }
    }

    pub fn covers(&self, case: &Case) -> bool {
        self.folder.as_ref().is_none_or(|folder| case.is_in(folder))
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub source: Source,
    pub role: Role,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What `judge test` judges.
    Main,
    /// `brute.*`, the reference for stress tests.
    Reference,
    Other,
}

impl Problem {
    /// Whether any of these cases can be passed or failed by what a solution prints.
    pub fn checks_any<'a>(&self, mut cases: impl Iterator<Item = &'a Case>) -> bool {
        self.rules.has_referee() || cases.any(|case| case.expected.is_some())
    }

    /// Tells each case what it is worth, where a referee gives points in place of a verdict.
    pub fn set_full_points(&mut self) {
        let Some(scoring) = &self.scoring else { return };
        if !self.rules.referees().any(|referee| referee.protocol == Protocol::Testlib) {
            return;
        }
        let worths = scoring.worths();
        for case in &mut self.cases {
            Arc::make_mut(&mut case.options).full_points = worths.get(case.name.as_str()).copied();
        }
    }
}
