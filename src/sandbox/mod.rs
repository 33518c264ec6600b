//! Runs built programs under limits. Every solution, compiler and checker starts here.

mod attempt;
mod call;
mod communicate;
mod conversation;
mod dialogue;
mod execution;
mod interact;
mod own_core;
mod program;
mod warm;
mod watch;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context, Result};

pub use self::call::{Call, Start, Stderr};
pub use self::communicate::Communication;
pub use self::execution::Execution;
pub use self::interact::Interaction;
use self::own_core::OwnCore;
pub use self::program::{CONFINED, Program, Renames, Runtime};
pub use self::warm::JVM_HOLDER;
use self::warm::{Holders, Strategy};
pub use self::watch::OVERRUN;
use self::watch::{Bounds, Watch};
use crate::model::Ending;
use crate::os::{self, Runner, Streams, View};

/// Every run shares this, except one that is timed again alone.
static MACHINE: RwLock<()> = RwLock::new(());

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
    core: Option<OwnCore>,
    /// The runners for cold starts that are not in use. The most recently used is last.
    idle: Vec<Runner>,
    holders: Holders,
}

impl Executor {
    pub fn new(cancel: Cancel) -> Self {
        Self { cancel, ..Self::default() }
    }

    /// Says how many runs of each program are coming, and how many workers share them.
    pub fn expect_runs(&mut self, runs: usize, workers: usize) {
        self.holders.expect_runs(runs, workers);
    }

    /// Runs the call to its end. An error is a fault on the judge's side.
    pub fn execute(&mut self, call: &Call) -> Result<Execution> {
        self.execute_with(call, self.holders.spread(call.program))
    }

    /// Like `execute`, for a program that is not being judged. One holder serves it.
    pub fn execute_tool(&mut self, call: &Call) -> Result<Execution> {
        self.execute_with(call, 1)
    }

    fn execute_with(&mut self, call: &Call, holders: usize) -> Result<Execution> {
        let warm = match self.holders.strategy_for(call, holders)? {
            Some(strategy) => self.execute_warm(call, &strategy, holders)?,
            None => None,
        };
        let execution = match warm {
            Some(execution) => execution,
            None => self.execute_cold(call)?,
        };
        self.holders.learn_from(call, &execution);
        Ok(execution)
    }

    /// Runs the program for as long as it likes on the judge's own stdout and stderr, and maybe its stdin too.
    pub fn execute_attached(&mut self, call: &Call, with_stdin: bool) -> Result<Execution> {
        let [own_stdin, stdout, stderr] = os::own_streams()?;
        let stdin = if with_stdin { own_stdin } else { attempt::input_file(call, &std::env::temp_dir())? };
        let streams = Streams { stdin: &stdin, stdout: &stdout, stderr: Some(&stderr) };
        let bounds = Bounds::of(call).without_time_or_output();
        let mut runner = self.take_runner(call.program)?;
        call.prepare_folder(&runner)?;
        let launch = call.launch(&call.program.command, &bounds, runner.folder());
        let mut execution =
            attempt::start_cold(&mut runner, &launch, &streams, Watch::new(call, bounds, &self.cancel))?;
        execution.output = call.output_file.and_then(|name| attempt::written_file(&runner, name));
        self.idle.push(runner);
        Ok(execution)
    }

    /// Starts now what the first run will need, which then gets ready meanwhile. That run reports any failure.
    pub fn get_ready(&mut self) {
        self.idle.extend(new_runner(View::default()));
    }

    pub fn never_start_warm(&mut self, program: &Program) {
        self.holders.never_start_warm(program);
    }

    pub fn start_next_cold(&mut self, program: &Program) {
        self.holders.start_next_cold(program);
    }

    fn execute_cold(&mut self, call: &Call) -> Result<Execution> {
        let mut runner = self.take_runner(call.program)?;
        let attempt = |bounds| attempt::cold(&mut runner, call, bounds, &self.cancel);
        // A runner that has failed may be in any state, and so is not kept.
        let execution = timed_fairly(call, attempt, |execution| execution)?;
        self.idle.push(runner);
        Ok(execution)
    }

    /// Gives nothing when the run must be done again cold.
    fn execute_warm(
        &mut self,
        call: &Call,
        strategy: &Strategy,
        holders: usize,
    ) -> Result<Option<Execution>> {
        let bounds = Bounds { core: self.core(), ..Bounds::of(call) };
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        // Holders need many descriptors and processes, and a machine that lacks those can still start cold.
        let execution = match self.holders.next_runner(call.program, holders) {
            Ok(runner) => attempt::warm(runner, call, bounds, strategy, &self.cancel)?,
            Err(_) => None,
        };
        let Some(execution) = execution else {
            self.holders.never_start_warm(call.program);
            return Ok(None);
        };
        // A failure is passed on, so that the caller knows of it. Only a pass near a limit is in doubt.
        let is_in_doubt =
            matches!(execution.ending, Ending::Exited(_)) && !bounds.are_far_from(&execution.usage);
        Ok(if is_in_doubt { None } else { Some(execution) })
    }

    fn core(&mut self) -> Option<usize> {
        self.core.get_or_insert_with(OwnCore::take).0
    }

    /// A runner with the view that this program needs. It goes back to `idle` after use.
    fn take_runner(&mut self, program: &Program) -> Result<Runner> {
        let view = view_for(program);
        if let Some(index) = self.idle.iter().rposition(|runner| *runner.view() == view) {
            return Ok(self.idle.remove(index));
        }
        match new_runner(view.clone()) {
            Err(error) if is_lack_of_processes(&error) => {
                let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
                new_runner(view)
            }
            runner => runner,
        }
    }
}

fn view_for(program: &Program) -> View {
    // Python's `multiprocessing` needs shared memory. A view would double the cost of starting a few native runs.
    let has_own_shared_memory = program.runtime != Runtime::Native && !program.is_compiler;
    View { hidden: program.hidden.clone(), has_own_shared_memory }
}

fn new_runner(view: View) -> Result<Runner> {
    os::allow_many_files()?;
    Runner::new(view)
        .with_context(|| format!("cannot set up a working folder in {}", std::env::temp_dir().display()))
}

/// Other runs can slow a program down, or use up the threads that it may start. So one that ends a little over its
/// time limit, fails beside a crowd or finds no room to start, is run again with no other.
/// That run counts.
fn timed_fairly<T>(
    call: &Call,
    mut attempt: impl FnMut(Bounds) -> Result<T>,
    timed: fn(&T) -> &Execution,
) -> Result<T> {
    let bounds = Bounds::of(call);
    let first = {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        attempt(bounds)
    };
    let again = match first.as_ref().map(timed) {
        Ok(execution) => bounds_to_run_again(execution, bounds),
        Err(error) if is_lack_of_processes(error) => Some(bounds),
        Err(_) => None,
    };
    let Some(again) = again else { return first };
    let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    attempt(again)
}

fn bounds_to_run_again(execution: &Execution, bounds: Bounds) -> Option<Bounds> {
    match execution.ending {
        Ending::OverTime if execution.usage.cpu < bounds.stop_time => {
            Some(Bounds { stop_time: bounds.time, ..bounds })
        }
        Ending::Exited(0) if !execution.threw => None,
        Ending::Exited(_) | Ending::Crashed(_) if os::is_crowded() => Some(bounds),
        _ => None,
    }
}

fn is_lack_of_processes(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::WouldBlock)
}
