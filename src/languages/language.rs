//! All that the judge knows of one language.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Explaining, Words};
use crate::support::lexer::Syntax;
use crate::support::units::Size;

/// What is serialised is what could change a verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub extensions: Vec<String>,
    /// The built-in language that this is a variant of, and takes its other keys from.
    pub like: Option<String>,
    /// The language to build a source as when this one is not installed.
    pub falls_back_to: Option<String>,
    /// The language to build a source as when its `#!` line has this word.
    pub shebangs: BTreeMap<String, String>,
    pub family: Family,
    /// The driver that calls a bare class in it.
    pub driver: Option<String>,

    pub compile: Words,
    /// The built executable, when empty.
    pub run: Words,
    pub prepare: Vec<Preparation>,
    /// Files that every build is given, by name.
    pub files: BTreeMap<String, String>,
    /// Tried in order until one compiles.
    pub standards: Vec<String>,
    /// How a compiler says that it does not know a standard.
    pub unknown_standard: Vec<String>,
    /// For a compiler that knows none of `standards`, the newest first.
    pub older_standards: Vec<String>,

    pub flags: Words,
    /// More flags for a checker or another tool whose source has this text.
    pub tool_flags: BTreeMap<String, Words>,
    /// Each of these three is added to `flags` in the mode of its name.
    pub debug_flags: Option<Words>,
    pub debug_info_flags: Words,
    pub local_flags: Words,
    /// Flags that would defeat a debug build, and so are left out of one.
    pub debug_drops: Words,
    /// Added to a debug build that cannot be linked, since the compiler came without the sanitizers' libraries.
    pub no_sanitizer_flags: Words,
    pub run_flags: Words,
    pub debug_run_flags: Words,
    pub local_run_flags: Words,
    pub env: BTreeMap<String, String>,
    pub debug_env: BTreeMap<String, String>,

    /// Other programs that its commands start.
    pub helpers: Vec<String>,
    /// Other names that a tool may have.
    pub stand_ins: BTreeMap<String, Vec<String>>,
    /// A tool with this word in its version is another compiler under its name, and gives way to the newest `NAME-N`.
    pub impostor: Option<String>,
    /// Prints where a tool really is, past a version manager's shim.
    pub locate: Words,
    /// What its version managers choose by: `$VARIABLE`, `~/file`, or a file in the current folder or above.
    pub chosen_by: Vec<String>,
    pub version: Words,
    /// Whether it tells its version so quickly that a wrapper can be asked on every start.
    pub quick_version: bool,
    /// More placeholders, each for the files that a pattern matches from the first tool's real folder.
    pub finds: BTreeMap<String, String>,
    pub survey: Option<Survey>,
    /// The variable that lists the user's own folders of modules.
    pub module_path: Option<String>,
    pub readable: Vec<String>,
    /// The extensions of the files that a source may include from any folder.
    pub includes: Vec<String>,

    pub extra_memory: Option<Size>,
    /// What its runtime says on stderr when memory runs out.
    pub out_of_memory: Vec<String>,
    /// What its runtime says on stderr of an exception that nothing caught.
    pub uncaught: Vec<String>,
    /// Code that opens a file or a socket, without its blanks and with `"` for a string.
    pub reaches_outside: Vec<String>,
    #[serde(skip_serializing)]
    pub explain: Explaining,
    /// Added to `flags` for a debugger, which loses its way in optimised code.
    #[serde(skip_serializing)]
    pub debugger_flags: Words,
    /// The first that is installed is used. `{input}` is the case's file, `{source}` the solution,
    /// `{command}` its command, and `{interpreter}` the first word of that.
    #[serde(skip_serializing)]
    pub debuggers: Vec<Words>,

    /// Its codes in Kattis's packages, where its extensions do not tell.
    pub kattis: Vec<String>,
    /// What Kattis calls it when a file is submitted.
    #[serde(skip_serializing)]
    pub kattis_name: Option<String>,
    /// The first that fits a bundle is the one that it is submitted to.
    #[serde(skip_serializing)]
    pub codeforces: Vec<CodeforcesCompiler>,
    #[serde(skip_serializing)]
    pub install: String,
    /// What a new solution starts as.
    #[serde(skip_serializing)]
    pub template: String,
    #[serde(skip_serializing)]
    pub starters: Option<Starters>,
}

/// What `judge new --checker`, `--interactor` and `--generator` write.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Starters {
    pub checker: String,
    pub interactor: String,
    pub generator: String,
}

/// A compiler as Codeforces numbers it, which is also how the cph-submit extension names one for CSES.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodeforcesCompiler {
    pub id: u32,
    pub name: String,
    /// The only standard that it is for, if there is one.
    pub standard: Option<String>,
    /// Whether the extension knows it for CSES. It would send any other there as C++.
    #[serde(default)]
    pub cses: bool,
}

/// Asks an interpreter what is installed for it. Each line of the answer is a folder, or `VARIABLE=value`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    /// It is asked only if its name begins with one of these.
    pub tools: Vec<String>,
    pub arguments: Vec<String>,
    /// The variables that its answer depends on.
    #[serde(default)]
    pub variables: Vec<String>,
}

impl Language {
    /// The name of the built-in language that it is, or is a variant of.
    pub fn kind(&self) -> &str {
        self.like.as_deref().unwrap_or(&self.name)
    }

    /// The name of the driver for function-style problems, if there is one.
    pub fn driver(&self) -> Option<&str> {
        self.driver.as_deref()
    }

    /// The installed programs that its commands begin with, the compiler first.
    pub fn tools(&self) -> Vec<&str> {
        let mut names: Vec<_> = [&self.compile, &self.run].into_iter().filter_map(Words::program).collect();
        names.retain(|name| !name.contains('{') && !name.starts_with("./"));
        names.dedup();
        names
    }

    /// The "language" of a folder that has its own `build` or `run` script, as packages may.
    pub fn of_scripts(folder: &Path) -> Option<Self> {
        let has_build = folder.join("build").is_file();
        if !has_build && !folder.join("run").is_file() {
            return None;
        }
        let compile = if has_build { Words(vec!["./build".to_owned()]) } else { Words::default() };
        let run = Words(vec!["{folder}/run".to_owned()]);
        Some(Self { name: "scripts".to_owned(), compile, run, ..Self::default() })
    }
}

/// The few things that data cannot say about a language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    #[default]
    Plain,
    /// It may use the workspace's crates.
    Rust,
    /// Its headers are searched for.
    C,
    /// Its file is named after its class.
    Java,
    /// Its modules are copied along, and it can be held for warm starts.
    Python,
}

impl Family {
    pub fn syntax(self) -> Syntax {
        match self {
            Self::Rust => Syntax::Rust,
            Self::C => Syntax::C,
            Self::Java | Self::Plain => Syntax::Java,
            Self::Python => Syntax::Python,
        }
    }
}

/// Something tried once that speeds up every later build, such as a precompiled header. Builds do without one that fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Preparation {
    pub file: String,
    pub text: String,
    /// It precompiles `text` for the sources that start so, or a source's own preamble in its place. No build waits for it.
    #[serde(default)]
    pub is_header: bool,
    /// Its command is also given `hold.o`, which lets a static program start warm.
    #[serde(default)]
    pub links_holder: bool,
    pub command: Words,
    /// What `{prepared}` then stands for.
    pub gives: Words,
}
