//! Runs a generator so that it gives fresh inputs, however it seeds itself.
//!
//! Thousands of runs share one second of `time(0)`, and the forks of one holder share its addresses. A generator
//! that is seen to repeat itself for such a reason is started cold, and with a clock that moves with the seed.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, ensure};

use super::tester::{in_words, output_of};
use crate::engine::Worker;
use crate::engine::compile::Purpose;
use crate::model::{Ending, Limits, Source};
use crate::sandbox::{Call, Program, Runtime, Start};
use crate::support::files::shown;

/// The first seeds must give this many different inputs. A clock that ticks over meanwhile gives only two.
const ENOUGH_VARIETY: usize = 3;
const FIRST_SEEDS: u64 = 6;
/// After this many repeats that the seed explains, the generator is taken to have few inputs to give.
const REPEATS_LOOKED_INTO: u32 = 8;

pub struct Generator {
    source: Source,
    /// Set once it is known to need a clock of its own.
    dynamic: OnceLock<Program>,
    repeats: AtomicU32,
}

impl Generator {
    pub fn new(source: Source) -> Self {
        Self { source, dynamic: OnceLock::new(), repeats: AtomicU32::new(0) }
    }

    pub fn name(&self, seed: u64) -> String {
        format!("{} with seed {seed}", shown(&self.source.path))
    }

    pub fn generate(&self, worker: &mut Worker, seed: u64) -> Result<Vec<u8>> {
        if let Some(program) = self.dynamic.get() {
            return self.run(worker, program, seed, Start::ColdWithOwnClock);
        }
        let program = worker.build_tool(&self.source)?;
        self.run(worker, &program, seed, Start::WarmIfWorthIt)
    }

    /// Tries the first seeds of a search, which shows up a generator that goes by the clock.
    pub fn try_out(&self, worker: &mut Worker, first_seed: u64) -> Result<()> {
        let mut inputs = HashSet::new();
        for run in 0..FIRST_SEEDS {
            // The search reports a failure, if it gets as far.
            let Ok(input) = self.generate(worker, first_seed.wrapping_add(run)) else { return Ok(()) };
            inputs.insert(input);
            if inputs.len() == ENOUGH_VARIETY {
                return Ok(());
            }
        }
        self.give_own_clock(worker)
    }

    /// This seed's input was seen before. That is no chance if the seed does not decide the input.
    pub fn look_into_repeat(&self, worker: &mut Worker, seed: u64) -> Result<()> {
        if self.dynamic.get().is_some() || self.repeats.fetch_add(1, Ordering::Relaxed) >= REPEATS_LOOKED_INTO
        {
            return Ok(());
        }
        let program = worker.build_tool(&self.source)?;
        // Python seeds each fork from the system, and a cold start would cost it fifteen times as much.
        if matches!(program.runtime, Runtime::Python { .. }) {
            return Ok(());
        }
        if self.run(worker, &program, seed, Start::Cold)? != self.run(worker, &program, seed, Start::Cold)? {
            self.give_own_clock(worker)?;
        }
        Ok(())
    }

    fn give_own_clock(&self, worker: &mut Worker) -> Result<()> {
        let program = worker.build_for(&self.source, Purpose::DynamicTool)?;
        self.dynamic.get_or_init(|| program);
        Ok(())
    }

    fn run(&self, worker: &mut Worker, program: &Program, seed: u64, start: Start) -> Result<Vec<u8>> {
        let execution = worker.run(&Call { seed: Some(seed), start, ..Call::new(program, Limits::TOOL) })?;
        let ended_well = execution.ending == Ending::Exited(0) && !execution.threw;
        ensure!(ended_well, "{} failed: {}", self.name(seed), in_words(&execution, Limits::TOOL));
        Ok(output_of(&execution)?.unwrap_or_default())
    }
}
