//! Runs a compiler confined, and keeps what it wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::{BuildError, scan};
use crate::model::{Ending, Limits};
use crate::os;
use crate::sandbox::{Call, Executor, Program, Stderr};
use crate::support::content::Content;
use crate::support::{files, text};

const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 2 << 30, output: Some(64 << 20), stop: None };
pub const CONFINED: &str = "Compilers are confined: they can read their own installation, source files and the paths \
    in your flags, but no cases or other files. To open up another folder, list it under `readable` for the language in judge.toml.";
/// Where a compiler lists the files that it read.
pub const DEPENDENCIES: &str = "dependencies.d";
/// Where the warnings of a compiler that succeeded are kept.
pub const COMPILER_OUTPUT: &str = "compiler-output.txt";

/// Runs a compiler on `copies`, moves all that it leaves into `target`, and returns the files that it says it read.
pub fn run_compiler(
    executor: &mut Executor,
    compiler: &Program,
    copies: Vec<(String, Content)>,
    target: &Path,
) -> Result<Vec<PathBuf>, BuildError> {
    let execution =
        executor.execute(&Call { files: copies, stderr: Stderr::Merged, ..Call::new(compiler, LIMITS) })?;
    let output = execution.output_head(64 << 10)?;
    let words = String::from_utf8_lossy(&output).replace(&format!("{}/", execution.folder.display()), "");
    let over = |limit: String| {
        Err(BuildError::Rejected(
            format!("{words}\nthe compiler was stopped at its limit of {limit}").trim_start().to_owned(),
        ))
    };
    match &execution.ending {
        Ending::Exited(0) => {}
        Ending::Exited(_)
            if words.contains("No space left on device") && os::disk_is_full(&execution.folder) =>
        {
            return Err(anyhow!("the disk is full:\n{words}").into());
        }
        // A shell's codes for a program that it could not start.
        Ending::Exited(126 | 127) => {
            return Err(anyhow!("the compiler could not start:\n{words}\n{CONFINED}").into());
        }
        Ending::Exited(code) if words.trim().is_empty() => {
            return Err(BuildError::Rejected(format!("the compiler failed with exit code {code}")));
        }
        Ending::Exited(_) | Ending::OverOutput => return Err(BuildError::Rejected(words)),
        Ending::Crashed(how) => {
            return Err(BuildError::Rejected(format!("{words}\nthe compiler crashed: {how}")));
        }
        Ending::OverTime | Ending::Stalled => return over(text::duration(LIMITS.time)),
        Ending::OverMemory => return over(text::size(LIMITS.memory)),
        Ending::OverProcesses => return over("processes".to_owned()),
        Ending::Killed(_) | Ending::Cancelled => return Err(anyhow!("the build was interrupted").into()),
    }
    let listed = files::read_text(&execution.folder.join(DEPENDENCIES)).unwrap_or_default();
    for (name, path) in files::tree(&execution.folder)? {
        let kept = target.join(name);
        fs::create_dir_all(kept.parent().unwrap_or(target))
            .and_then(|()| os::make_private(&path))
            .and_then(|()| fs::rename(&path, &kept).or_else(|_| fs::copy(&path, &kept).map(drop)))
            .with_context(|| format!("cannot write to the build cache {}", target.display()))?;
    }
    if !words.trim().is_empty() {
        files::replace(&target.join(COMPILER_OUTPUT), words)?;
    }
    Ok(scan::dependencies(&listed).into_iter().filter(|path| path.is_absolute()).collect())
}
