//! Warm starts: a program is held before its first line, and forked once for each run.
//!
//! The rule is that a wrong program passes no more often than it does cold, and a right one fails no more often.
//! Forks of one process share its hash seed and its addresses, so where those can show, a program's runs are spread
//! over many holders.

mod strategy;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use anyhow::Result;

pub use self::strategy::{JVM_HOLDER, Strategy};
use super::program::ProgramId;
use super::watch::Bounds;
use super::{Call, Execution, Program, Start, new_runner, view_for};
use crate::os::{self, Runner};

/// How many holders take turns at one program, over all workers. A program that is right in every other process
/// then passes one time in a million.
const HOLDERS: usize = 20;
/// However many workers there are, the cases that one of them takes in a row still meet this many holders.
const LEAST_HOLDERS_EACH: usize = 4;
/// With fewer runs than this, starting the holders costs more than it saves.
const RUNS_WORTH_HOLDING: usize = 3 * HOLDERS;
/// The same, for a program that one holder serves. Samples are fewer, and so start as they do on a site.
const RUNS_WORTH_ONE_HOLDER: usize = 10;
/// How many programs one worker keeps warm: enough for those of a stress test.
const MOST_PROGRAMS: usize = 4;

#[derive(PartialEq)]
enum Policy {
    Never,
    IfWorthIt,
    /// From the first run, and from one holder. Tests use it to tell a fork from a fresh process.
    Always,
}

static POLICY: LazyLock<Policy> = LazyLock::new(|| match std::env::var("JUDGE_WARM").as_deref() {
    _ if !os::confinement().warm_starts => Policy::Never,
    Ok("never") => Policy::Never,
    Ok("always") => Policy::Always,
    _ => Policy::IfWorthIt,
});

/// One worker's held programs.
#[derive(Default)]
pub struct Holders {
    expected_runs: usize,
    workers: usize,
    experience: HashMap<ProgramId, Experience>,
    /// The most recently used is last.
    pools: Vec<Pool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Experience {
    NextMayBeWarm,
    /// Its last run was heavy, or failed.
    NextIsCold,
    /// A warm start has failed it.
    MustStartCold,
}

/// The holders of one program.
struct Pool {
    program: ProgramId,
    runners: Vec<Runner>,
    /// How many of them have had their turn in this round.
    used: usize,
}

impl Holders {
    pub fn expect_runs(&mut self, runs: usize, workers: usize) {
        self.expected_runs = runs;
        self.workers = workers;
    }

    /// How to start this call warm, if it is to be, with this many holders.
    pub fn strategy_for(&self, call: &Call, holders: usize) -> Result<Option<Strategy>> {
        let experience = self.experience.get(&call.program.id).copied();
        let is_wanted = match *POLICY {
            Policy::Never => false,
            Policy::Always => experience != Some(Experience::MustStartCold),
            Policy::IfWorthIt => {
                let enough = if holders == 1 { RUNS_WORTH_ONE_HOLDER } else { RUNS_WORTH_HOLDING };
                experience == Some(Experience::NextMayBeWarm) && self.expected_runs >= enough
            }
        };
        if !is_wanted || call.start != Start::WarmIfWorthIt || call.stdin.size()? > os::MAX_MEMORY_FILE {
            return Ok(None);
        }
        Ok(Strategy::of(call))
    }

    pub fn learn_from(&mut self, call: &Call, execution: &Execution) {
        let is_short = execution.usage.cpu < Strategy::longest_run_to_gain(&call.program.runtime);
        let is_light = is_short && Bounds::of(call).are_far_from(&execution.usage);
        self.note(call.program, if is_light { Experience::NextMayBeWarm } else { Experience::NextIsCold });
    }

    pub fn start_next_cold(&mut self, program: &Program) {
        self.note(program, Experience::NextIsCold);
    }

    fn note(&mut self, program: &Program, experience: Experience) {
        if self.experience.get(&program.id) != Some(&Experience::MustStartCold) {
            self.experience.insert(program.id, experience);
        }
    }

    pub fn never_start_warm(&mut self, program: &Program) {
        self.experience.insert(program.id, Experience::MustStartCold);
    }

    /// How many of this worker's holders a solution's runs are spread over.
    pub fn spread(&self, program: &Program) -> usize {
        if *POLICY == Policy::Always || !program.runtime.varies_by_process() {
            return 1;
        }
        HOLDERS.div_ceil(self.workers.max(1)).max(LEAST_HOLDERS_EACH)
    }

    /// The runner whose turn it is to start this program, among `size`.
    pub fn next_runner(&mut self, program: &Program, size: usize) -> Result<&mut Runner> {
        let pool = match self.pools.iter().position(|pool| pool.program == program.id) {
            Some(index) => self.pools.remove(index),
            // Its runners let go of the program that they hold when they are given another.
            None if self.pools.len() == MOST_PROGRAMS => Pool { program: program.id, ..self.pools.remove(0) },
            None => Pool { program: program.id, runners: Vec::new(), used: 0 },
        };
        self.pools.push(pool);
        let last = self.pools.len() - 1;
        self.pools[last].next_runner(program, size)
    }
}

impl Pool {
    fn next_runner(&mut self, program: &Program, size: usize) -> Result<&mut Runner> {
        let view = view_for(program);
        if self.runners.first().is_some_and(|runner| *runner.view() != view) {
            self.runners.clear();
            self.used = 0;
        }
        self.runners.truncate(size);
        if self.used >= size {
            // In a fixed order, every tenth case would meet the same holder.
            let shuffler = RandomState::new();
            self.runners.sort_by_cached_key(|runner| shuffler.hash_one(runner.folder()));
            self.used = 0;
        }
        if self.used == self.runners.len() {
            self.runners.push(new_runner(view)?);
        }
        self.used += 1;
        Ok(&mut self.runners[self.used - 1])
    }
}
