//! How a case is judged: what a run may use, how it talks, and what makes its output right.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Harness, Objective, Signature, Source};

/// With a program and a case, this is all that a verdict depends on.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rules {
    pub limits: Limits,
    pub text: Text,
    pub interface: Interface,
    /// Whether the outputs themselves may be handed in, in place of a program.
    pub takes_outputs: bool,
    /// What a solution is built with, by the name of its language.
    pub harness: BTreeMap<String, Harness>,
    /// Where set, a referee's number is a score, and not a share of what the case is worth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
}

/// How case files are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Text {
    /// As people save them: whatever their encoding and line ends, they become plain LF text.
    #[default]
    Plain,
    /// Byte for byte.
    Verbatim,
}

/// How a solution gets its input and gives its answer, and what decides on that.
#[derive(Clone, Debug, Serialize)]
pub enum Interface {
    Batch {
        files: NamedFiles,
        check: Check,
    },
    /// A class whose methods a driver calls.
    Function {
        signature: Signature,
        check: Check,
    },
    /// A checker, if there is one, reads what the interactor wrote for it.
    Interactive {
        interactor: Referee,
        checker: Option<Referee>,
    },
    /// After each run, a referee of Kattis's protocol may leave the input of another.
    MultiPass {
        referee: Referee,
        /// Whether the referee talks to the solution, or checks its output.
        is_interactive: bool,
        most_passes: u32,
    },
    /// What a testlib interactor writes in the first run is the input of a second.
    RunTwice {
        interactor: Referee,
        is_second_interactive: bool,
        check: Check,
    },
    /// The first run reads the input and writes a file, which is all that the second gets. Their arguments are 0
    /// or 1, and that file's name.
    TwoSteps {
        check: Check,
    },
    /// A manager talks to copies of the solution. What it prints is the score, unless there is a check for that.
    Communication {
        manager: Referee,
        copies: usize,
        check: Option<Check>,
    },
}

/// The most copies of a solution that one manager may talk to, and the most passes.
pub const MOST_COPIES: usize = 64;
pub const MOST_PASSES: u32 = 1000;

/// The files that stand in for stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// What makes an output right.
#[derive(Clone, Debug, Serialize)]
pub enum Check {
    /// A case with no expected output is neither passed nor failed.
    Compare(Comparison),
    Stock(StockChecker),
    Program(Referee),
    /// Any output will do, so only crashes and limits count.
    Nothing,
}

impl Rules {
    /// A solution reads stdin, and what it prints is compared.
    pub fn comparing(comparison: Comparison) -> Self {
        Self { interface: Interface::stdio(Check::Compare(comparison)), ..Self::default() }
    }

    /// The interactor and the checker, where there are any.
    pub fn referees(&self) -> impl Iterator<Item = &Referee> {
        let (leader, check) = match &self.interface {
            Interface::Batch { check, .. }
            | Interface::Function { check, .. }
            | Interface::TwoSteps { check } => (None, check.program()),
            Interface::Interactive { interactor, checker } => (Some(interactor), checker.as_ref()),
            Interface::MultiPass { referee, .. } => (Some(referee), None),
            Interface::RunTwice { interactor, check, .. } => (Some(interactor), check.program()),
            Interface::Communication { manager, check, .. } => {
                (Some(manager), check.as_ref().and_then(Check::program))
            }
        };
        leader.into_iter().chain(check)
    }

    /// Whether a program decides, so that a case needs no expected output.
    pub fn has_referee(&self) -> bool {
        match self.final_check() {
            Some(check) => !matches!(check, Check::Compare(_) | Check::Stock(_)),
            None => self.referees().next().is_some(),
        }
    }

    /// The check of what a solution and its referee leave together, which may need another solution's answer.
    pub fn final_check(&self) -> Option<&Check> {
        match &self.interface {
            Interface::RunTwice { check, .. }
            | Interface::TwoSteps { check }
            | Interface::Communication { check: Some(check), .. } => Some(check),
            _ => None,
        }
    }

    /// Whether a referee gives the solution some of its input, so that one plain run says little.
    pub fn is_interactive(&self) -> bool {
        !matches!(self.interface, Interface::Batch { .. } | Interface::Function { .. })
    }

    pub fn has_tester(&self) -> bool {
        matches!(&self.interface, Interface::Interactive { interactor, .. } if interactor.protocol.is_of_tester())
    }

    /// An interaction has none.
    pub fn check(&self) -> Option<&Check> {
        match &self.interface {
            Interface::Batch { check, .. } | Interface::Function { check, .. } => Some(check),
            _ => None,
        }
    }

    pub fn check_mut(&mut self) -> Option<&mut Check> {
        match &mut self.interface {
            Interface::Batch { check, .. } | Interface::Function { check, .. } => Some(check),
            _ => None,
        }
    }

    pub fn comparison(&self) -> Option<Comparison> {
        match self.check() {
            Some(Check::Compare(comparison)) => Some(*comparison),
            _ => None,
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        match &self.interface {
            Interface::Function { signature, .. } => Some(signature),
            _ => None,
        }
    }

    pub fn named_files(&self) -> &NamedFiles {
        match &self.interface {
            Interface::Batch { files, .. } => files,
            _ => &NamedFiles { input: None, output: None },
        }
    }

    /// The same rules for an input that has no answer to check against. An interactor needs none.
    pub fn unchecked(&self) -> Self {
        let mut rules = self.clone();
        match &mut rules.interface {
            Interface::Batch { check, .. }
            | Interface::Function { check, .. }
            | Interface::RunTwice { check, .. }
            | Interface::TwoSteps { check }
            | Interface::Communication { check: Some(check), .. } => *check = Check::Nothing,
            Interface::MultiPass { .. } | Interface::Communication { check: None, .. } => {}
            Interface::Interactive { checker, .. } => *checker = None,
        }
        rules
    }

    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { limits: Limits { time, ..self.limits }, ..self.clone() }
    }
}

impl Check {
    fn program(&self) -> Option<&Referee> {
        if let Self::Program(checker) = self { Some(checker) } else { None }
    }
}

impl Interface {
    pub fn stdio(check: Check) -> Self {
        Self::Batch { files: NamedFiles::default(), check }
    }
}

impl Default for Interface {
    fn default() -> Self {
        Self::stdio(Check::Compare(Comparison::default()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// CPU time over all threads and descendants.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    /// Bytes of output. When unset, the cap follows the size of the expected output.
    pub output: Option<u64>,
    /// The CPU time at which a run is stopped. When unset, it is let some way past its limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Duration>,
}

impl Limits {
    /// For checkers, interactors, validators and generators.
    pub const TOOL: Self = Self { time: Duration::from_secs(10), memory: 2 << 30, output: None, stop: None };
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 << 20, output: None, stop: None }
    }
}

/// How an output is held against the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Every byte counts, and the input is passed on untouched.
    Exact,
    /// Blanks at the end of a line and empty lines at the end do not count.
    #[default]
    Lines,
    Tokens,
    UnorderedLines,
    /// Like `Lines`, and blanks at the start of a line or of the output do not count either.
    #[serde(skip_deserializing)]
    TrimmedLines,
    /// Like `Lines`, but blanks at the end of a line count.
    #[serde(skip_deserializing)]
    ExactLines,
    /// Words, and exactly the same space between them (Kattis's `space_change_sensitive`).
    #[serde(skip_deserializing)]
    TokensAndSpace,
}

/// A checker that comes with testlib, and is built in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum StockChecker {
    Words,
    WordsByLine,
    Lines,
    Integers,
    BigInteger,
    /// Within this absolute or relative error.
    Reals(f64),
    YesOrNo,
    YesOrNos,
}

impl StockChecker {
    /// It decides nothing, but serves to describe a difference.
    pub fn nearest_comparison(self) -> Comparison {
        let tokens = Comparison { layout: Layout::Tokens, ..Comparison::default() };
        match self {
            Self::Words | Self::Integers | Self::BigInteger => tokens,
            Self::WordsByLine => Comparison::default(),
            Self::Lines => Comparison { layout: Layout::ExactLines, ..tokens },
            Self::YesOrNo | Self::YesOrNos => Comparison { ignore_case: true, ..tokens },
            Self::Reals(error) => {
                let tolerance = Tolerance { covers_integers: true, ..Tolerance::either(error) };
                Comparison { tolerance: Some(tolerance), ..tokens }
            }
        }
    }
}

/// A number passes when it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
pub struct Referee {
    pub source: Source,
    pub protocol: Protocol,
    pub limits: Limits,
}

impl Referee {
    pub fn new(source: Source, protocol: Protocol) -> Self {
        Self { source, protocol, limits: Limits::TOOL }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Oj,
    /// A `testing_tool.py`: an interactor that has its tests in it, and is given no files.
    Codejam,
    /// The `vis` or the `tester` of a Heuristic Contest.
    Atcoder,
    /// A tester of the first of those contests, which is given the input's path.
    #[serde(skip_deserializing)]
    EarlyAtcoder,
    /// The `tester.jar` of a TopCoder Marathon, for which a case's input is a seed.
    #[serde(skip_deserializing)]
    Marathon,
}

impl Protocol {
    /// Whether an interactor of this protocol expects to start the solution itself.
    pub fn is_of_tester(self) -> bool {
        matches!(self, Self::Atcoder | Self::EarlyAtcoder | Self::Marathon)
    }
}
