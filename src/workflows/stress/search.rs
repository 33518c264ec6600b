//! Tries inputs on all threads until one fails.
//!
//! The result is what one thread would have found: runs are handed out in order, those under way are
//! finished, and the failure with the least number wins.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::tally::Tally;
use super::tester::{Answer, Found, Provenance, Tester, needs_answer};
use crate::engine::{Judge, Worker};
use crate::model::{Event, Verdict};
use crate::spec::Tier;
use crate::support::{lock, text};

/// A generator's first inputs are validated even if they pass. Later ones, only if they do not.
const RUNS_ALWAYS_VALIDATED: u64 = 16;
/// On all but the least inputs, the reference gets the time limit divided by this.
const REFERENCE_SHARE: u32 = 4;
const STATUS_INTERVAL: Duration = Duration::from_millis(50);

pub struct Goal {
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

#[derive(Default)]
struct State {
    next_run: u64,
    tally: Tally,
    /// How long the search had gone on when its status was last told.
    told_at: Duration,
    /// The runs on which the reference broke a limit.
    slow: Vec<(u64, Tier)>,
    /// The runs that end the search: failures, and faults on the judge's side.
    stops: BTreeMap<u64, Result<Found>>,
}

struct Search<'a> {
    judge: &'a Judge,
    tester: &'a Tester,
    goal: &'a Goal,
    started: Instant,
    state: Mutex<State>,
}

pub fn search(judge: &Judge, tester: &Tester, goal: &Goal) -> (Tally, Result<Option<Found>>) {
    if let Some(generator) = &tester.generator
        && let Err(error) = generator.try_out(&mut judge.worker(), goal.seed)
    {
        return (Tally::default(), Err(error));
    }
    let search = Search { judge, tester, goal, started: Instant::now(), state: Mutex::default() };
    judge.on_threads(usize::MAX, &|worker| search.work(worker));
    let mut state = search.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    // A failure that one thread would have missed is still a failure, if there is no other.
    let run = state.first_stop(tester).or(state.stops.keys().next().copied());
    let stop = run.and_then(|run| state.stops.remove(&run));
    (state.tally, stop.transpose())
}

impl State {
    /// Once the reference is too slow for a tier, it is spared that tier and all above it.
    /// Otherwise an exponential brute force would take nearly all of the time.
    fn spares_reference(&self, run: u64, tier: Option<Tier>) -> bool {
        let is_above =
            |tier: Tier| self.slow.iter().any(|&(earlier, slow)| earlier < run && tier.reaches(slow));
        tier.is_some_and(|tier| tier != Tier::LEAST && is_above(tier))
    }

    /// The first run that one thread alone would have stopped at.
    fn first_stop(&self, tester: &Tester) -> Option<u64> {
        let is_by_luck = |run: u64, stop: &Result<Found>| match stop {
            Ok(found) => needs_answer(found.result.verdict) && self.spares_reference(run, tester.tier(run)),
            Err(_) => false,
        };
        self.stops.iter().find(|(run, stop)| !is_by_luck(**run, stop)).map(|(run, _)| *run)
    }
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn work(&self, worker: &mut Worker) {
        worker.expect_runs(self.goal.runs.map_or(usize::MAX, |runs| runs as usize));
        while let Some(run) = self.next_run() {
            let stop = self.try_run(worker, run).transpose();
            if self.judge.is_cancelled() {
                return;
            }
            let mut state = self.state();
            if let Some(stop) = stop {
                state.stops.insert(run, stop);
            }
            state.tally.runs += 1;
            state.tally.elapsed = self.started.elapsed();
            if state.tally.elapsed > state.told_at + STATUS_INTERVAL {
                state.told_at = state.tally.elapsed;
                self.judge.events.tell(Event::Status(&state.tally.pace()));
            }
        }
    }

    fn next_run(&self) -> Option<u64> {
        let mut state = self.state();
        let run = state.next_run;
        let has_enough = self.goal.runs.is_some_and(|runs| run >= runs);
        let is_late = self.goal.time.is_some_and(|time| self.started.elapsed() > time);
        if has_enough || is_late || state.first_stop(self.tester).is_some() {
            return None;
        }
        state.next_run += 1;
        Some(run)
    }

    fn try_run(&self, worker: &mut Worker, run: u64) -> Result<Option<Found>> {
        let tester = self.tester;
        let seed = self.goal.seed;
        let input = tester.generate(worker, seed, run)?;
        let is_new = self.state().tally.note_input(run, &input);
        if !is_new && let Some(generator) = &tester.generator {
            generator.look_into_repeat(worker, seed.wrapping_add(run))?;
        }

        let tier = tester.tier(run);
        let is_spared = self.state().spares_reference(run, tier);
        let share = if tier.is_none_or(|tier| tier == Tier::LEAST) { 1 } else { REFERENCE_SHARE };
        let answer = if is_spared { Answer::Slow } else { tester.ask_reference(worker, &input, share)? };
        if let (Answer::Slow, Some(tier), false) = (&answer, tier, is_spared) {
            self.state().slow.push((run, tier));
        }
        let result = tester.judge(worker, &input, &answer, None);

        let reference_crashed = matches!(answer, Answer::Crashed(_));
        let is_early = tier.is_none() && run < RUNS_ALWAYS_VALIDATED;
        if (result.verdict.is_failure() || reference_crashed || is_early)
            && let Some(fault) = tester.fault_in(worker, &input, "")?
        {
            if tier.is_none() {
                bail!("the generator's input for seed {} is not valid: {fault}", seed.wrapping_add(run));
            }
            self.state().tally.rejected += 1;
            return Ok(None);
        }
        let quoted = || text::shorten(String::from_utf8_lossy(&input).trim_end(), 300);
        if result.verdict == Verdict::Je {
            bail!("run {} could not be judged: {}\nIts input:\n{}", run + 1, result.message, quoted());
        }
        if matches!(answer, Answer::Silent) && needs_answer(result.verdict) {
            bail!(
                "the reference printed nothing on run {}, and the solution did. Mend the reference or, if no output \
                 is the right answer, add a case that says so. The input:\n{}",
                run + 1,
                quoted()
            );
        }

        let tally = &mut self.state().tally;
        match &answer {
            Answer::Given(_) | Answer::Unasked if result.verdict == Verdict::Ac => tally.note_pass(&result),
            Answer::Given(_) | Answer::Unasked => {}
            Answer::Silent => tally.silent += 1,
            Answer::Slow => tally.too_hard += 1,
            Answer::Crashed(how) => {
                tally.crashes += 1;
                tally.first_crash.get_or_insert_with(|| (input.clone(), how.clone()));
            }
        }
        // When both programs crash on an input that nothing can check, the input is the likely cause.
        if !result.verdict.is_failure() || reference_crashed && !tester.can_validate() {
            return Ok(None);
        }
        Ok(Some(Found { input, expected: answer.given(), result, provenance: Provenance::Run { seed, run } }))
    }
}
