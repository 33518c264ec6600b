//! Runs built programs under limits. Every solution, compiler and checker starts here.

mod core;
mod dialogue;
mod interact;
mod watch;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Seek};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Duration;

use self::core::OwnCore;
use anyhow::{Context, Result, ensure};
pub use interact::Interaction;
pub use watch::OVERRUN;
use watch::{Bounds, Watch};

use crate::content::Content;
use crate::files;
use crate::model::{Ending, Execution, Limits, Program, ProgramId, WarmStart};
use crate::sys::{self, Hold, Launch, Runner, Streams};

/// Runs this short gain from a warm start.
const SHORT_RUN: Duration = Duration::from_millis(100);
/// How many programs one executor keeps warm: enough for a stress test's cast.
const WARM_PROGRAMS: usize = 4;

/// How many short runs of a program come before its first warm start: as a rule, and when many are expected.
static COLD_RUNS: LazyLock<[u32; 2]> = LazyLock::new(|| match std::env::var("JUDGE_WARM").as_deref() {
    _ if !sys::confinement().warm_starts => [u32::MAX; 2],
    Ok("never") => [u32::MAX; 2],
    Ok("always") => [0; 2],
    _ => [3, 1],
});

/// Every run shares this, except one that is timed again alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// One run of a program.
#[derive(Clone)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub args: Vec<String>,
    /// One more argument. Unlike the others, it can change from one warm start to the next.
    pub seed: Option<u64>,
    pub limits: Limits,
    pub stdin: Content<'a>,
    /// Put into the working folder. A name that ends in `/` is a folder.
    pub files: Vec<(String, Content<'a>)>,
    /// The file that is taken as the output, in place of stdout.
    pub output_file: Option<&'a str>,
    /// The size of the right output, where that is known. The cap on output follows it.
    pub expected_size: Option<u64>,
    pub stderr: Stderr,
    /// Forbids a warm start.
    pub cold: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stderr {
    /// Its end is kept.
    Kept,
    /// It is also shown as it comes.
    Live,
    /// It goes with stdout.
    Merged,
}

impl<'a> Call<'a> {
    pub fn new(program: &'a Program, limits: Limits) -> Self {
        let (args, files, stdin) = (Vec::new(), Vec::new(), Content::Bytes(&[]));
        Self {
            program,
            args,
            seed: None,
            limits,
            stdin,
            files,
            output_file: None,
            expected_size: None,
            stderr: Stderr::Kept,
            cold: false,
        }
    }

    fn launch(&self, command: &[String], bounds: &Bounds, folder: &Path) -> Launch {
        let memory_mib = bounds.stack.div_ceil(1 << 20);
        let fill = |word: &String| match word.contains("_mib}") || word.contains("_kib}") {
            false => word.clone(),
            true => word
                .replace("{memory_mib}", &memory_mib.to_string())
                .replace("{stack_mib}", &memory_mib.min(1024).to_string())
                .replace("{stack_kib}", &(memory_mib.min(1024) << 10).to_string()),
        };
        let private =
            ["HOME", "TMPDIR", "TMP", "TEMP"].map(|name| (name.to_owned(), folder.display().to_string()));
        Launch {
            command: command.iter().map(fill).chain(self.args.iter().cloned()).collect(),
            env: self.program.env.iter().cloned().chain(private).collect(),
            seed: self.seed,
            core: bounds.core,
            stack_bytes: if self.program.is_compiler { 64 << 20 } else { bounds.stack },
            file_bytes: bounds.file,
            readable: self.program.readable.clone(),
            writable: self.program.writable.clone(),
            is_compiler: self.program.is_compiler,
        }
    }

    /// Gives the call a fresh working folder.
    fn furnish(&self, runner: &Runner) -> Result<()> {
        runner.empty_folder().context("cannot empty a working folder")?;
        for (name, content) in &self.files {
            let path = runner.folder().join(name);
            if let Some((folders, _)) = name.rsplit_once('/') {
                fs::create_dir_all(runner.folder().join(folders))?;
            }
            if !name.ends_with('/') {
                content
                    .open()?
                    .copy_to(File::create(&path)?)
                    .with_context(|| format!("cannot write {name}"))?;
            }
            if self.program.is_compiler {
                sys::make_private(&path)?;
            }
        }
        Ok(())
    }
}

/// Says when runs are no longer wanted: once any of its flags is set.
#[derive(Clone, Default)]
pub struct Cancel(Vec<Arc<AtomicBool>>);

impl Cancel {
    pub fn or(&self, flag: &Arc<AtomicBool>) -> Self {
        Self(self.0.iter().chain([flag]).cloned().collect())
    }

    pub fn is_set(&self) -> bool {
        self.0.iter().any(|flag| flag.load(Ordering::Relaxed))
    }
}

/// One thread's means of running programs.
#[derive(Default)]
pub struct Executor {
    pub cancel: Cancel,
    /// Whether many runs of the same programs are coming, so that one short run is enough to go warm.
    pub expects_many: bool,
    core: Option<OwnCore>,
    cold: Vec<Runner>,
    /// The most recently used is last.
    warm: Vec<(ProgramId, Runner)>,
    /// Each program's short runs in a row, or `None` once a warm start has failed it.
    streaks: HashMap<ProgramId, Option<u32>>,
}

impl Executor {
    /// Runs the call to its end. An error is a fault on the judge's side.
    pub fn execute(&mut self, call: &Call) -> Result<Execution> {
        let streak = *self.streaks.entry(call.program.id).or_insert(Some(0));
        let warm = !call.cold
            && call.stdin.size()? <= sys::MAX_MEMORY_FILE
            && call.program.warm_start.is_some()
            && streak.is_some_and(|runs| runs >= COLD_RUNS[usize::from(self.expects_many)]);
        let execution = match warm.then(|| self.execute_warm(call)).transpose()?.flatten() {
            Some(execution) => execution,
            None => {
                let cancel = self.cancel.clone();
                let runner = &mut self.cold_runners(1)?[0];
                let attempt =
                    |bounds| run(runner, call, bounds, None, &cancel)?.context("a cold start gave no result");
                let execution = timed_fairly(call, attempt, |execution| execution);
                // A runner that has failed may be in any state.
                execution.inspect_err(|_| self.cold.clear())?
            }
        };
        if let Some(Some(runs)) = self.streaks.get_mut(&call.program.id) {
            *runs = if execution.usage.cpu < SHORT_RUN { *runs + 1 } else { 0 };
        }
        Ok(execution)
    }

    /// Runs the program for as long as it likes on the judge's own stdout and stderr, and maybe its stdin too.
    pub fn execute_attached(&mut self, call: &Call, with_stdin: bool) -> Result<Execution> {
        let [own_stdin, stdout, stderr] = sys::own_streams()?;
        let stdin = if with_stdin { own_stdin } else { input_file(call, &std::env::temp_dir())? };
        let streams = Streams { stdin: &stdin, stdout: &stdout, stderr: Some(&stderr) };
        let (bounds, cancel) = (Bounds::of(call).without_time_or_output(), self.cancel.clone());
        let runner = &mut self.cold_runners(1)?[0];
        call.furnish(runner)?;
        let launch = call.launch(&call.program.command, &bounds, runner.folder());
        let execution = start_cold(runner, &launch, &streams, Watch::new(call, bounds, &cancel))?;
        Ok(Execution { output: call.output_file.and_then(|name| written_file(runner, name)), ..execution })
    }

    pub fn never_start_warm(&mut self, program: &Program) {
        self.streaks.insert(program.id, None);
    }

    /// Gives nothing when the run must be done again cold.
    fn execute_warm(&mut self, call: &Call) -> Result<Option<Execution>> {
        let id = call.program.id;
        let mut runner = match self.warm.iter().position(|(held, _)| *held == id) {
            Some(index) => self.warm.remove(index).1,
            None if self.warm.len() >= WARM_PROGRAMS => self.warm.remove(0).1,
            None => new_runner()?,
        };
        let bounds = Bounds { core: self.core(), ..Bounds::of(call) };
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        let execution = run(&mut runner, call, bounds, call.program.warm_start.as_ref(), &self.cancel)?;
        self.warm.push((id, runner));
        if execution.is_none() && !self.cancel.is_set() {
            self.never_start_warm(call.program);
        }
        Ok(execution.filter(|execution| bounds.are_far_from(&execution.usage)))
    }

    fn core(&mut self) -> Option<usize> {
        self.core.get_or_insert_with(OwnCore::take).0
    }

    fn cold_runners(&mut self, count: usize) -> Result<&mut [Runner]> {
        while self.cold.len() < count {
            self.cold.push(new_runner()?);
        }
        Ok(&mut self.cold)
    }
}

fn new_runner() -> Result<Runner> {
    sys::allow_many_files()?;
    Runner::new()
        .with_context(|| format!("cannot set up a working folder in {}", std::env::temp_dir().display()))
}

/// Other runs can slow a program down. So one that ends a little over its time limit
/// is run again with no other, and that run counts.
fn timed_fairly<T>(
    call: &Call,
    mut attempt: impl FnMut(Bounds) -> Result<T>,
    timed: fn(&T) -> &Execution,
) -> Result<T> {
    let bounds = Bounds::of(call);
    let first = {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        attempt(bounds)?
    };
    if timed(&first).ending != Ending::OverTime || timed(&first).usage.cpu >= bounds.stop_time {
        return Ok(first);
    }
    let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    attempt(Bounds { stop_time: bounds.time, ..bounds })
}

/// One attempt at a call, from and to files. Only a warm one can give nothing.
fn run(
    runner: &mut Runner,
    call: &Call,
    bounds: Bounds,
    warm: Option<&WarmStart>,
    cancel: &Cancel,
) -> Result<Option<Execution>> {
    call.furnish(runner)?;
    // Copying a large input would cost more than most programs take to read it.
    let stored = if call.stdin.size()? > sys::MAX_MEMORY_FILE { call.stdin.as_stored()? } else { None };
    let stdin = stored.map_or_else(|| input_file(call, runner.folder()), |path| Ok(File::open(path)?))?;
    let launch = |command, folder: &Path| {
        let mut launch = call.launch(command, &bounds, folder);
        launch.readable.extend(stored.map(Path::to_owned));
        launch
    };
    let stdout = sys::anonymous_file(runner.folder(), call.expected_size.unwrap_or(0))
        .context("cannot make a file for the output")?;
    let streams = Streams {
        stdin: &stdin,
        stdout: &stdout,
        stderr: (call.stderr == Stderr::Merged).then_some(&stdout),
    };
    let mut watch = Watch::new(call, bounds, cancel).measuring(&stdout);
    let mut execution = match warm {
        None => start_cold(runner, &launch(&call.program.command, runner.folder()), &streams, watch)?,
        Some(warm) => {
            let (command, hold) = match warm {
                WarmStart::Native => (&call.program.command, Hold::Preload),
                WarmStart::Interpreter(command) => (command, Hold::Itself),
            };
            let launch = launch(command, runner.folder());
            let Some(exit) = runner.run_warm(launch, hold, &streams, &mut watch)? else { return Ok(None) };
            Execution { was_warm: true, ..watch.finish(exit, runner.folder()) }
        }
    };
    execution.output = call.output_file.map_or(Some(stdout), |name| written_file(runner, name));
    if call.output_file.is_some() && execution.output.as_ref().is_some_and(|file| bounds.overflowed_by(file))
    {
        execution.ending = Ending::OverOutput;
    }
    let used_disk = call.output_file.is_some() || call.expected_size > Some(sys::MAX_MEMORY_FILE);
    let may_have_lost_data = used_disk || execution.ending != Ending::Exited(0);
    ensure!(
        !(may_have_lost_data && is_out_of_space(runner)?),
        "the disk that holds {} is full",
        std::env::temp_dir().display()
    );
    Ok(Some(execution))
}

/// A private copy of the input, which the program can also open as `/dev/stdin`.
fn input_file(call: &Call, folder: &Path) -> Result<File> {
    let input = call.stdin.open()?;
    let mut file = sys::anonymous_file(folder, input.size).context("cannot make a file for the input")?;
    input.copy_to(&file).context("cannot copy the input")?;
    Ok(file.rewind().map(|()| file)?)
}

/// Never through a link, which could point at the expected output.
fn written_file(runner: &Runner, name: &str) -> Option<File> {
    let path = runner.folder().join(name);
    path.symlink_metadata().is_ok_and(|file| file.is_file()).then(|| File::open(path).ok())?
}

/// Whether the disk is full, and not just of what the program itself wrote.
fn is_out_of_space(runner: &Runner) -> Result<bool> {
    if !sys::disk_is_full(runner.folder()) {
        return Ok(false);
    }
    let files = walkdir::WalkDir::new(runner.folder()).max_depth(8).into_iter().flatten();
    Ok(files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>() < 1 << 30)
}

fn start_cold(
    runner: &mut Runner,
    launch: &Launch,
    streams: &Streams,
    mut watch: Watch,
) -> Result<Execution> {
    let mut tries = 0;
    loop {
        match runner.run(launch, streams, &mut watch) {
            // A file just built is busy while a process that is being started still has it open.
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy && tries < 50 => tries += 1,
            exit => {
                let exit = exit.with_context(|| {
                    format!("cannot start {}", files::shown(Path::new(&launch.command[0])))
                })?;
                return Ok(watch.finish(exit, runner.folder()));
            }
        }
        std::thread::sleep(Duration::from_millis(tries));
    }
}
