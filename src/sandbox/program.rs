//! A built program.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use crate::model::{Data, Limits};
use crate::support::cache::CachedFolder;
use crate::support::files;

/// What a user must know when a solution was refused something.
pub const CONFINED: &str = "Solutions run confined, in an empty folder, with no other files and no network; \
    for a problem with named files, set `input-file` and `output-file` in problem.toml";

/// How many times the limits a debug build gets.
const DEBUG_SLACK: u32 = 5;

#[derive(Debug, Default)]
pub struct Program {
    pub id: ProgramId,
    /// `{memory_mib}` and `{stack_mib}` (or `_kib`, `_bytes`) in it and in `env` are filled in from each run's limits.
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub runtime: Runtime,
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Files and folders of which it may not even learn the names or sizes, where the system can hide them.
    pub hidden: Vec<PathBuf>,
    /// Put into its working folder for every run.
    pub files: Vec<(String, Data)>,
    pub is_compiler: bool,
    /// A class that the judge supplied a `main` for.
    pub has_driver: bool,
    /// Built with `--debug`, and so run under looser limits.
    pub is_debug: bool,
    /// What its runtime may use on top of the memory limit, in bytes.
    pub extra_memory: u64,
    /// What its runtime says on stderr when memory runs out.
    pub out_of_memory: Vec<String>,
    /// What its runtime says on stderr of an exception that nothing caught.
    pub uncaught: Vec<String>,
    pub renames: Renames,
    /// A likely cause of failure that its source shows.
    pub warning: Option<String>,
    /// The user's files that it was built from.
    pub inputs: Vec<PathBuf>,
    /// What its compiler printed, such as warnings, with the user's paths. A cached build keeps it.
    pub compiler_output: String,
    /// Its files in the cache.
    pub build: Option<CachedFolder>,
}

/// Tells programs apart: no two calls of `default` give the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId(u64);

/// What runs a program, as far as that decides whether and how it can start warm.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Runtime {
    /// An executable that is linked dynamically, or with the holder.
    Native,
    /// The command's last word is a Python script.
    Python { may_show_hashes: bool },
    /// The command ends in `-cp PATH CLASS` or `-jar FILE`. The folder has the class that holds it.
    Jvm { holder: PathBuf },
    #[default]
    Other,
}

/// File names that a program's messages use, and the user's paths that they stand for.
#[derive(Clone, Debug, Default)]
pub struct Renames(pub Vec<(String, String)>);

impl Default for ProgramId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Runtime {
    /// Whether a program may act on what its process drew at its start, and all forks of that process share.
    pub(super) fn varies_by_process(&self) -> bool {
        match self {
            Self::Native | Self::Other => true,
            Self::Python { may_show_hashes } => *may_show_hashes,
            // Its holder refuses such a program.
            Self::Jvm { .. } => false,
        }
    }
}

impl Program {
    /// Whether this is the report of its own uncaught exception. One that it only quotes names none of its files.
    pub(super) fn threw(&self, stderr: &str) -> bool {
        let is_named = |path: &PathBuf| {
            stderr.contains(&files::name(path)) || stderr.contains(&format!("class {}", files::stem(path)))
        };
        self.uncaught.iter().any(|sign| stderr.contains(sign)) && self.inputs.iter().any(is_named)
    }

    /// Fails if its build has been damaged or deleted, since what it did is then no fault of its source.
    pub fn ensure_intact(&self) -> Result<()> {
        self.build.as_ref().map_or(Ok(()), CachedFolder::ensure_intact)
    }

    /// The limits that it runs under, given the problem's.
    pub fn limits(&self, limits: Limits) -> Limits {
        if !self.is_debug {
            return limits;
        }
        Limits { time: limits.time * DEBUG_SLACK, memory: limits.memory * u64::from(DEBUG_SLACK), ..limits }
    }
}

impl Renames {
    /// Puts the user's own paths into a compiler's message or a stack trace.
    pub fn apply(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for (name, path) in &self.0 {
            if !message.contains(name) {
                continue;
            }
            let mut pieces = message.split(name.as_str());
            let mut renamed = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let ends_longer_name =
                    renamed.ends_with(|c: char| c.is_alphanumeric() || "_-./\\".contains(c));
                renamed.push_str(if ends_longer_name { name } else { path });
                renamed.push_str(piece);
            }
            message = renamed;
        }
        message
    }
}
