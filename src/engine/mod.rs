//! The one way through: compile, run, check. Every command that judges is a caller of this.

mod case;
mod check;
pub mod compile;
mod evidence;
mod generate;
mod materials;
mod outputs;
mod passes;
mod schedule;
mod scorers;
mod tester;
pub mod verdict;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::thread;

use anyhow::{Result, ensure};

use self::compile::{BuildError, Builder, Mode, Purpose};
pub use self::generate::{Answerer, Made};
pub use self::materials::{extra_files, plain_input};
use self::schedule::PROGRESS_INTERVAL;
pub use self::schedule::{Job, Unavailable};
use crate::model::{Case, Data, Ending, Event, Events, Problem, Rules, Source};
use crate::os;
use crate::sandbox::{Call, Cancel, Execution, Executor, Program, Start};
use crate::spec::Mixes;
use crate::support::content::Content;
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, lock};

/// What all threads of one command share.
pub struct Judge {
    pub builder: Builder,
    pub events: Events,
    /// How solutions are built.
    pub mode: Mode,
    pub threads: usize,
    /// Once set, all runs and builds stop, and give no result.
    pub cancel: Arc<AtomicBool>,
    /// Whether a solution's stderr is told as it comes.
    pub tells_stderr: bool,
    tools: Mutex<HashMap<Source, Arc<OnceLock<BuiltTool>>>>,
    mixes: Mixes,
    tidied: Once,
}

type BuiltTool = Result<Arc<Program>, BuildError>;

/// One thread's means of building, running and judging. Keep it for many runs: that is what makes them warm.
pub struct Worker<'a> {
    judge: &'a Judge,
    executor: Executor,
    /// What the solution printed in its last run on an optimisation problem.
    output: Option<File>,
}

impl Judge {
    /// One that builds plainly, and uses every core.
    pub fn new(builder: Builder, events: Events) -> Self {
        Self {
            builder,
            events,
            mode: Mode::default(),
            threads: thread::available_parallelism().map_or(1, usize::from),
            cancel: Arc::default(),
            tells_stderr: false,
            tools: Mutex::default(),
            mixes: Mixes::default(),
            tidied: Once::new(),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker { judge: self, executor: Executor::new(Cancel::default().or(&self.cancel)), output: None }
    }

    /// Changes whenever the rules, or a program that they name, could give another verdict.
    pub fn fingerprint(&self, rules: &Rules) -> Result<Fingerprint> {
        let mut worker = self.worker();
        let mut referees = Vec::new();
        for referee in rules.referees() {
            referees.push(worker.tool_fingerprint(&referee.source)?);
        }
        Fingerprint::of((rules, referees))
    }

    /// Does `work` for each item on all threads, and returns the results in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&mut Worker, &T) -> R + Sync) -> Vec<R> {
        let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        self.for_each(items.len(), &|worker, index| {
            *lock(&results[index]) = Some(work(worker, &items[index]))
        });
        results.iter().filter_map(|result| lock(result).take()).collect()
    }

    /// Like `map`, and meanwhile tells how many items are done, even while none ends. `unit` is what they are.
    pub fn map_counting<T: Sync, R: Send>(
        &self,
        unit: &'static str,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Vec<R> {
        let mut results = Vec::new();
        self.with_progress(unit, items.len(), &mut |done| {
            results = self.map(items, |worker, item| {
                let result = work(worker, item);
                done.fetch_add(1, Ordering::Relaxed);
                result
            });
        });
        results
    }

    // These three take `dyn`, since a copy of the thread machinery for each caller slows the build.

    fn for_each(&self, count: usize, work: &(dyn Fn(&mut Worker, usize) + Sync)) {
        let next = AtomicUsize::new(0);
        self.on_threads(count, &|worker| {
            worker.expect_runs(count);
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < count
            {
                work(worker, index);
            }
        });
    }

    fn with_progress(&self, unit: &'static str, total: usize, work: &mut dyn FnMut(&AtomicUsize)) {
        let done = &AtomicUsize::new(0);
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    self.events.tell(Event::Progress { unit, done: done.load(Ordering::Relaxed), total });
                }
            });
            let _working = working;
            work(done);
        });
    }

    /// Runs `work` once on each thread, but on no more than `most`.
    pub fn on_threads(&self, most: usize, work: &(dyn Fn(&mut Worker) + Sync)) {
        thread::scope(|scope| {
            for _ in 0..self.threads.min(most) {
                scope.spawn(|| work(&mut self.worker()));
            }
        });
    }

    /// Clears what killed judges left: when a thread is idle, or else at the end.
    fn tidy(&self) {
        self.tidied.call_once(os::clear_abandoned_folders);
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        self.tidy();
    }
}

impl Worker<'_> {
    /// Says how many runs of each program are coming, on all workers together. Only many are worth starting warm.
    pub fn expect_runs(&mut self, runs: usize) {
        self.executor.expect_runs(runs, self.judge.threads);
    }

    /// The output that `judge` has just scored.
    pub fn take_output(&mut self) -> Option<File> {
        self.output.take()
    }

    /// Builds a solution, with what the problem's rules add to it.
    pub fn build(&mut self, problem: &Problem, source: &Source) -> Result<Program, BuildError> {
        if problem.rules.takes_outputs
            && let Some(outputs) = self.handed_in_outputs(source)?
        {
            return Ok(outputs);
        }
        let purpose =
            Purpose::Solution { rules: &problem.rules, secrets: &problem.secrets, mode: self.judge.mode };
        self.build_for(source, purpose)
    }

    pub fn build_for(&mut self, source: &Source, purpose: Purpose) -> Result<Program, BuildError> {
        self.judge.builder.build(&mut self.executor, source, purpose)
    }

    /// Builds a checker, interactor, validator or generator, once for all threads. Its failure is never `Rejected`.
    pub fn build_tool(&mut self, source: &Source) -> BuiltTool {
        let cell = lock(&self.judge.tools).entry(source.clone()).or_default().clone();
        let build = || {
            // Others wait for this build, so the end of this worker's case must not stop it.
            let own = std::mem::replace(&mut self.executor.cancel, Cancel::default().or(&self.judge.cancel));
            let built = self.build_for(source, Purpose::Tool);
            self.executor.cancel = own;
            match built {
                Ok(program) => Ok(Arc::new(program)),
                Err(BuildError::Rejected(complaint)) => {
                    let path = files::shown(&source.path);
                    Err(BuildError::Broken(format!("{path} does not compile:\n{complaint}")))
                }
                Err(other) => Err(other),
            }
        };
        cell.get_or_init(build).clone()
    }

    /// Changes with a tool's own files, its headers and modules, and its compiler.
    pub fn tool_fingerprint(&mut self, source: &Source) -> Result<Fingerprint> {
        // Only a build tells which headers and modules a program has.
        let program = self.build_tool(source)?;
        self.program_fingerprint(source, &program, &Rules::default())
    }

    fn program_fingerprint(&self, source: &Source, program: &Program, rules: &Rules) -> Result<Fingerprint> {
        let builder = &self.judge.builder;
        // A build does not list the headers that a reader derived, which lie in the cache.
        let derived =
            source.include_folders.iter().filter(|folder| folder.starts_with(builder.cache().root()));
        let paths = program.inputs.iter().chain(derived);
        let mut inputs = paths.map(|path| Fingerprint::of_path(path)).collect::<Result<Vec<_>>>()?;
        inputs.sort();
        inputs.dedup();
        // A ready-made executable has no compiler.
        Fingerprint::of((source, inputs, builder.identity(source, rules).ok()))
    }

    /// Runs a tool, or a solution whose output is taken on trust. An error is a fault on the judge's side.
    pub fn run(&mut self, call: &Call) -> Result<Execution> {
        let execution = self.executor.execute_tool(call)?;
        // Kattis's tools accept with 42. No other ending may rest on a damaged build or a warm start.
        if matches!(execution.ending, Ending::Exited(0 | 42)) {
            return Ok(execution);
        }
        call.program.ensure_intact()?;
        if execution.was_warm {
            return self.executor.execute(&Call { start: Start::Cold, ..call.clone() });
        }
        Ok(execution)
    }

    /// Runs a solution on the judge's own stdout and stderr, with no time limit. It reads the case, or else stdin.
    /// Named input and output files are filled from and emptied to those, and a function's literals are made plain.
    pub fn run_attached(
        &mut self,
        rules: &Rules,
        program: &Program,
        case: Option<&Case>,
    ) -> Result<Execution> {
        ensure_runnable(program)?;
        let named = rules.named_files();
        let is_function = rules.signature().is_some();
        let mut input = Vec::new();
        if let Some(case) = case {
            input = plain_input(rules, &case.input, &case.name)?;
        } else if named.input.is_some() || is_function {
            std::io::stdin().read_to_end(&mut input)?;
            if is_function {
                input = plain_input(rules, &Data::bytes(&input), "stdin")?;
            }
        }
        let mut call = Call::new(program, rules.limits);
        call.stdin = Content::Bytes(&input);
        if let Some(name) = &named.input {
            call.files.push((name.clone(), Content::Bytes(&input)));
        }
        call.output_file = named.output.as_deref();
        let execution = self.executor.execute_attached(&call, !is_function && case.is_none())?;
        if let Some(output) = &execution.output {
            Content::Written(output).open()?.copy_to(std::io::stdout())?;
        }
        Ok(execution)
    }
}

fn ensure_runnable(program: &Program) -> Result<()> {
    ensure!(!program.command.is_empty(), "outputs that were handed in cannot be run on an input");
    Ok(())
}
