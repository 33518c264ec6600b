//! What a run may use, and what makes its output right.

use std::time::Duration;

use serde::Deserialize;

use super::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time over all threads and descendants.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    /// Bytes of output. When unset, the cap follows the size of the expected output.
    pub output: Option<u64>,
}

impl Limits {
    /// For checkers, interactors, validators and generators.
    pub const TOOL: Self = Self { time: Duration::from_secs(10), memory: 2 << 30, output: None };
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 << 20, output: None }
    }
}

/// How an output is held against the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Every byte counts, and the input is passed on untouched.
    Exact,
    /// Blanks at the end of a line and empty lines at the end do not count.
    #[default]
    Lines,
    Tokens,
    UnorderedLines,
    /// Like `Lines`, but blanks at the end of a line count (testlib's `fcmp`).
    #[serde(skip)]
    ExactLines,
    /// The words of each line, however they are spaced (testlib's `lcmp`).
    #[serde(skip)]
    TokensByLine,
    /// Words, and exactly the same space between them (Kattis's `space_change_sensitive`).
    #[serde(skip)]
    TokensAndSpace,
}

/// A number passes when it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// Whether two integers get the tolerance too, as in packages.
    pub covers_integers: bool,
}

impl Tolerance {
    /// What the `tolerance` setting means.
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, covers_integers: false }
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Referee {
    pub source: Source,
    pub protocol: Protocol,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Oj,
}
