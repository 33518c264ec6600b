//! A problem, whatever format it was read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Comparison, Expectation, Limits, Referee, Scoring, TimeRule};
use crate::function::Function;

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    /// The folder of cases, or the package's root.
    pub folder: PathBuf,
    /// Files and folders that hold answers. No program or compiler may read them.
    pub secrets: Vec<PathBuf>,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
    pub limits: Limits,
    /// Set when a package gives no time limit, so that it must be derived from its solutions.
    pub time_rule: Option<TimeRule>,
    pub comparison: Comparison,
    /// Whether a `problem.toml` could change it, which is not so for a package.
    pub has_settings: bool,
    /// Whether case files are used byte for byte, as packages' are, and not made plain LF text.
    pub verbatim: bool,
    pub checker: Option<Referee>,
    pub interactor: Option<Referee>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub url: Option<String>,
    /// Set when the problem has a `signature`.
    pub function: Option<Arc<Function>>,
    pub scoring: Option<Scoring>,
    pub validators: Vec<Validator>,
    pub generator: Option<Source>,
    /// The path of `input.spec`.
    pub spec: Option<PathBuf>,
    /// Files among its cases that may have been meant as cases.
    pub strays: Vec<PathBuf>,
    /// Faults in its files that leave the rest fit to judge.
    pub errors: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// The path under the problem's folder, with `/` and without the extension.
    pub name: String,
    pub input: Data,
    pub expected: Option<Data>,
    pub options: Option<Arc<CaseOptions>>,
}

/// What a package sets for one case or group.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Added to the call of the checker or interactor.
    pub referee_args: Vec<String>,
    pub solution_args: Vec<String>,
    /// A folder whose content is copied into the solution's working folder.
    pub files: Option<PathBuf>,
}

/// An input or an expected output.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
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

/// A program before it is built.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// A source file, an executable, or a folder of sources (or of `build` and `run` scripts).
    pub path: PathBuf,
    /// The language's name, where the extension should not decide.
    pub language: Option<String>,
    /// The edition or standard to build it in, where the language's own should not decide.
    pub standard: Option<String>,
    /// The file or class that a program of several files starts from.
    pub entry: Option<String>,
    /// Folders whose files are added to the program's own, replacing those of the same name.
    pub overlays: Vec<PathBuf>,
    /// Folders searched for headers, such as the one that holds `testlib.h`.
    pub include_folders: Vec<PathBuf>,
}

/// A program that reads an input and says whether it is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub source: Source,
    /// The exit codes that mean "valid".
    pub accepts: Vec<i32>,
    /// Its arguments for the cases that have any, by case name.
    pub args: std::collections::BTreeMap<String, Vec<String>>,
}

impl Problem {
    /// Whether a checker or an interactor decides, so that a case needs no expected output.
    pub fn has_referee(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, expected: Option<Data>) -> Self {
        Self { name: name.into(), input, expected, options: None }
    }
}

impl Data {
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(bytes.as_ref().into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}
