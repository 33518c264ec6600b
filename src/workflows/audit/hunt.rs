//! Runs the suspects on new inputs until each is caught, or time is up.
//!
//! The suspect that has had the least time goes next, so a slow one cannot starve the rest. All suspects of a group
//! go through one list of inputs, and whichever gets to its end makes the next. Turns grow longer, since a program
//! starts warm only when it is run many times in a row.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::inputs::{Examiner, Probe, Supply};
use super::proof::{self, Proof, Prover};
use super::solutions::Contender;
use super::{Auditor, Culprit, Deadline, Hole, Suspect};
use crate::engine::Worker;
use crate::model::Event;
use crate::support::{lock, text};

/// A suspect is given up after this many failures that proved nothing.
const MOST_DOUBTS: usize = 5;
/// Once a group's inputs take this much memory, only small ones are kept.
const MOST_BYTES: usize = 256 << 20;
const SMALL: usize = 10 << 10;
/// After this many attempts in a row without a new valid input, there are taken to be no more.
const MOST_MISSES: usize = 3000;
/// A turn is as long as all of the suspect's earlier ones, within these bounds.
const SHORTEST_TURN: Duration = Duration::from_millis(20);
const LONGEST_TURN: Duration = Duration::from_secs(1);

struct Hunt<'a> {
    prover: Prover<'a>,
    examiners: &'a [Examiner<'a>],
    supplies: Vec<Supply<'a>>,
    pools: Vec<Mutex<Pool>>,
    waiting: Mutex<Vec<Pursuit<'a>>>,
    holes: Mutex<Vec<Hole>>,
}

/// The inputs of one group.
#[derive(Default)]
struct Pool {
    probes: Vec<Probe>,
    bytes: usize,
    attempts: u64,
    misses: usize,
    /// How many attempts other threads have yet to finish.
    under_way: usize,
}

struct Pursuit<'a> {
    suspect: Suspect<'a>,
    /// How many inputs it has been run on.
    done: usize,
    spent: Duration,
    doubts: usize,
}

/// `known` are the holes found so far. Their inputs are tried first.
pub fn hunt<'a>(
    auditor: &'a Auditor<'a>,
    examiners: &'a [Examiner<'a>],
    others: &'a [Contender<'a>],
    suspects: Vec<Suspect<'a>>,
    known: &[Hole],
    deadline: Deadline,
) -> Vec<Hole> {
    let pursue = |suspect| Pursuit { suspect, done: 0, spent: Duration::ZERO, doubts: 0 };
    let hunt = Hunt {
        prover: Prover { auditor, others },
        examiners,
        supplies: examiners.iter().map(|examiner| Supply::new(auditor, examiner)).collect(),
        pools: examiners.iter().map(|_| Mutex::default()).collect(),
        waiting: Mutex::new(suspects.into_iter().map(pursue).collect()),
        holes: Mutex::default(),
    };
    for hole in known {
        let probes = &mut lock(&hunt.pools[hole.group]).probes;
        if let Some(probe) = &hole.probe
            && probes.iter().all(|known| known.input != probe.input)
        {
            probes.push(probe.clone());
        }
    }
    auditor.judge.on_threads(usize::MAX, &|worker| {
        while !auditor.is_over(deadline)
            && let Some(mut pursuit) = hunt.next()
        {
            let started = Instant::now();
            let turn =
                Deadline::after(Some(pursuit.spent.clamp(SHORTEST_TURN, LONGEST_TURN).min(deadline.left())));
            worker.expect_runs(usize::MAX);
            let mut goes_on = hunt.step(worker, &mut pursuit);
            while goes_on && !auditor.is_over(turn) {
                goes_on = hunt.step(worker, &mut pursuit);
            }
            if goes_on {
                pursuit.spent += started.elapsed();
                lock(&hunt.waiting).push(pursuit);
            }
        }
    });

    let inputs = hunt.pools.iter().map(|pool| lock(pool).probes.len()).sum();
    lock(&auditor.audit).inputs = inputs;
    let untried = lock(&hunt.waiting).iter().filter(|pursuit| pursuit.done == 0).count();
    if inputs == 0 && auditor.is_over(deadline) {
        auditor.left_out("there was no time to find a new valid input: raise --time");
    } else if inputs == 0 {
        auditor.left_out("no new valid input was found");
    } else if untried > 0 {
        auditor.left_out(format!(
            "there was no time to try {} on new inputs: raise --time",
            text::count(untried, "program")
        ));
    }
    std::mem::take(&mut lock(&hunt.holes))
}

impl<'a> Hunt<'a> {
    fn next(&self) -> Option<Pursuit<'a>> {
        let mut waiting = lock(&self.waiting);
        let least = (0..waiting.len()).min_by_key(|&index| waiting[index].spent)?;
        Some(waiting.swap_remove(least))
    }

    /// Says whether the pursuit goes on.
    fn step(&self, worker: &mut Worker, pursuit: &mut Pursuit) -> bool {
        let auditor = self.prover.auditor;
        let suspect = &pursuit.suspect;
        let next = lock(&self.pools[suspect.group]).probes.get(pursuit.done).cloned();
        let Some(probe) = next else { return self.add_input(worker, suspect.group, pursuit.done) };
        pursuit.done += 1;
        if self.prover.is_needless(suspect, &probe)
            || proof::failure(auditor, worker, &suspect.program, &probe).is_none()
        {
            return true;
        }
        match self.prover.prove(worker, &self.examiners[suspect.group], suspect, &probe) {
            Proof::Hole(hole) => lock(&self.holes).push(*hole),
            Proof::FailsCase => {
                lock(&auditor.audit).mutants.failed +=
                    usize::from(matches!(suspect.culprit, Culprit::Mutant(_)));
            }
            Proof::Unfinished => {
                let name = suspect.culprit.name();
                auditor.left_out(format!(
                    "{name} failed on a new input, but there was no time for the proof: raise --time"
                ));
            }
            Proof::Doubt => {
                pursuit.doubts += 1;
                return pursuit.doubts < MOST_DOUBTS;
            }
        }
        false
    }

    /// Makes one attempt at a new input, unless there are to be no more than the `done` that a suspect has had.
    fn add_input(&self, worker: &mut Worker, group: usize, done: usize) -> bool {
        let auditor = self.prover.auditor;
        let mut pool = lock(&self.pools[group]);
        let attempt = pool.attempts;
        if auditor.options.runs.is_some_and(|runs| attempt >= runs) || pool.misses >= MOST_MISSES {
            let may_get_more = pool.under_way > 0 || pool.probes.len() > done;
            drop(pool);
            std::thread::sleep(Duration::from_millis(1));
            return may_get_more;
        }
        pool.attempts += 1;
        pool.under_way += 1;
        pool.misses += 1;
        drop(pool);
        let probe = self.supplies[group].attempt(worker, attempt);
        let mut pool = lock(&self.pools[group]);
        pool.under_way -= 1;
        let Some(probe) = probe else { return true };
        pool.misses = 0;
        if pool.bytes < MOST_BYTES || probe.input.len() < SMALL {
            pool.bytes += probe.input.len();
            pool.probes.push(probe);
        }
        let holes = text::count(lock(&self.holes).len(), "program");
        let status = format!("{}, {holes} caught", text::count(pool.probes.len(), "new input"));
        auditor.judge.events.tell(Event::Status(&status));
        true
    }
}
