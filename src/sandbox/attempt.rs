//! One start of a program: its streams, and what it left.

use std::fs::File;
use std::io::{ErrorKind, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::warm::Strategy;
use super::watch::{Bounds, Watch};
use super::{Call, Cancel, Execution, Stderr};
use crate::model::Ending;
use crate::os::{self, Launch, Runner, Streams};
use crate::support::files;

/// A program that wrote this much has filled the disk by itself.
const DISK_FILLING_BYTES: u64 = 1 << 30;
const MOST_BUSY_TRIES: u64 = 50;

pub fn cold(runner: &mut Runner, call: &Call, bounds: Bounds, cancel: &Cancel) -> Result<Execution> {
    call.prepare_folder(runner)?;
    let mut launch = call.launch(&call.program.command, &bounds, runner.folder());
    let stdin = match input_in_place(call)? {
        Some(path) => {
            launch.readable.push(path.to_owned());
            File::open(path)?
        }
        None => input_file(call, runner.folder())?,
    };
    let stdout = stdout_file(runner, call)?;
    let streams = streams(call, &stdin, &stdout);
    let execution =
        start_cold(runner, &launch, &streams, Watch::new(call, bounds, cancel).measuring(&stdout))?;
    with_output(execution, runner, call, bounds, stdout)
}

/// Gives nothing when the program cannot be held, or leaves descendants: only a cold start can judge those.
pub fn warm(
    runner: &mut Runner,
    call: &Call,
    bounds: Bounds,
    strategy: &Strategy,
    cancel: &Cancel,
) -> Result<Option<Execution>> {
    call.prepare_folder(runner)?;
    let launch = call.launch(&strategy.command, &bounds, runner.folder());
    let stdin = input_file(call, runner.folder())?;
    let stdout = stdout_file(runner, call)?;
    let streams = streams(call, &stdin, &stdout);
    let mut watch = Watch::new(call, bounds, cancel).measuring(&stdout);
    let exit = runner.run_warm(launch, strategy.hold, strategy.most_forks, &streams, &mut watch)?;
    let Some(exit) = exit else { return Ok(None) };
    let execution = Execution { was_warm: true, ..watch.finish(exit, runner.folder()) };
    with_output(execution, runner, call, bounds, stdout).map(Some)
}

/// Copying a large input would cost more than most programs take to read it. But the file's path would name the case.
fn input_in_place<'a>(call: &Call<'a>) -> Result<Option<&'a Path>> {
    if call.stdin.size()? <= os::MAX_MEMORY_FILE || !call.program.hidden.is_empty() {
        return Ok(None);
    }
    call.stdin.as_stored()
}

/// A private copy of the input, which the program can also open as `/dev/stdin`.
pub fn input_file(call: &Call, folder: &Path) -> Result<File> {
    let input = call.stdin.open()?;
    let mut file = os::anonymous_file(folder, input.size).context("cannot make a file for the input")?;
    input.copy_to(&file).context("cannot copy the input")?;
    file.rewind()?;
    Ok(file)
}

fn stdout_file(runner: &Runner, call: &Call) -> Result<File> {
    os::anonymous_file(runner.folder(), call.expected_size.unwrap_or(0))
        .context("cannot make a file for the output")
}

fn streams<'a>(call: &Call, stdin: &'a File, stdout: &'a File) -> Streams<'a> {
    let stderr = if matches!(call.stderr, Stderr::Merged) { Some(stdout) } else { None };
    Streams { stdin, stdout, stderr }
}

fn with_output(
    mut execution: Execution,
    runner: &Runner,
    call: &Call,
    bounds: Bounds,
    stdout: File,
) -> Result<Execution> {
    match call.output_file {
        None => execution.output = Some(stdout),
        Some(name) => {
            execution.output = written_file(runner, name);
            if execution.output.as_ref().is_some_and(|file| bounds.overflowed_by(file)) {
                execution.ending = Ending::OverOutput;
            }
        }
    }
    let used_disk = call.output_file.is_some() || call.expected_size > Some(os::MAX_MEMORY_FILE);
    if used_disk || execution.ending != Ending::Exited(0) {
        ensure!(!is_out_of_space(runner), "the disk that holds {} is full", std::env::temp_dir().display());
    }
    Ok(execution)
}

/// Never through a link, which could point at the expected output.
pub fn written_file(runner: &Runner, name: &str) -> Option<File> {
    let path = runner.folder().join(name);
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    File::open(path).ok()
}

/// Whether the disk is full, and not just of what the program itself wrote.
fn is_out_of_space(runner: &Runner) -> bool {
    if !os::disk_is_full(runner.folder()) {
        return false;
    }
    let files = walkdir::WalkDir::new(runner.folder()).max_depth(8).into_iter().flatten();
    files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>() < DISK_FILLING_BYTES
}

pub fn start_cold(
    runner: &mut Runner,
    launch: &Launch,
    streams: &Streams,
    mut watch: Watch,
) -> Result<Execution> {
    let mut tries = 0;
    loop {
        match runner.run(launch, streams, &mut watch) {
            Ok(exit) => return Ok(watch.finish(exit, runner.folder())),
            // A file just built is busy while a process that is being started still has it open.
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy && tries < MOST_BUSY_TRIES => {
                tries += 1
            }
            Err(error) => {
                let program = files::shown(Path::new(&launch.command[0]));
                return Err(error).with_context(|| format!("cannot start {program}"));
            }
        }
        std::thread::sleep(Duration::from_millis(tries));
    }
}
