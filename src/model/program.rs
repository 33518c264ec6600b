//! A built program, and what one run of it gives.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Limits, Usage};

/// What a user must know when a solution was refused something.
pub const CONFINED: &str = "Solutions run confined, in an empty folder, with no other files and no network; \
    for a problem with named files, set `input-file` and `output-file` in problem.toml";

#[derive(Debug, Default)]
pub struct Program {
    pub id: ProgramId,
    /// `{memory_mib}`, `{stack_mib}` and `{stack_kib}` in it are filled in from each run's limits.
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub warm_start: Option<WarmStart>,
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub is_compiler: bool,
    /// A class that the judge supplied a `main` for.
    pub has_driver: bool,
    /// Built with `--debug`, and so run under looser limits.
    pub is_debug: bool,
    /// What its runtime may use on top of the memory limit, in bytes.
    pub extra_memory: u64,
    /// What its runtime says on stderr when memory runs out.
    pub out_of_memory: Vec<String>,
    /// File names that its messages use, and the user's paths that they stand for.
    pub renames: Vec<(String, String)>,
    /// A likely cause of failure that its source shows.
    pub warning: Option<String>,
    /// The user's files that it was built from.
    pub inputs: Vec<PathBuf>,
    /// Keeps its files in the cache.
    pub lease: Option<File>,
}

/// Each default value is a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId(u64);

impl Default for ProgramId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
pub enum WarmStart {
    /// An executable that is linked dynamically, or with the holder.
    Native,
    /// This command holds the program, in place of the usual one.
    Interpreter(Vec<String>),
}

#[derive(Debug)]
pub struct Execution {
    pub ending: Ending,
    pub usage: Usage,
    /// Its stdout or its output file. Absent when it wrote no such file, or talked to an interactor.
    pub output: Option<File>,
    /// The end of its stderr.
    pub stderr: String,
    /// Its working folder, which the same worker's next run may empty.
    pub folder: PathBuf,
    pub was_warm: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// The signal or exception, in words.
    Crashed(String),
    OverTime,
    /// It slept, blocked or stopped until the wall limit.
    Stalled,
    OverMemory,
    OverOutput,
    OverProcesses,
    /// The judge no longer wanted the result.
    Cancelled,
}

impl Program {
    /// The limits that it runs under, given the problem's.
    pub fn limits(&self, limits: Limits) -> Limits {
        let slack = if self.is_debug { 5 } else { 1 };
        Limits { time: limits.time * slack, memory: limits.memory * u64::from(slack), ..limits }
    }

    /// Puts the user's own paths into a compiler's message or a stack trace.
    pub fn retell(&self, message: &str) -> String {
        self.renames.iter().fold(message.to_owned(), |message, (name, path)| {
            let mut retold = String::new();
            let mut pieces = message.split(name.as_str());
            retold.extend(pieces.next());
            for piece in pieces {
                // Not the end of a longer name or path.
                let starts_here = !retold.ends_with(|c: char| c.is_alphanumeric() || "_-./\\".contains(c));
                retold.extend([if starts_here { path } else { name }, piece]);
            }
            retold
        })
    }
}
