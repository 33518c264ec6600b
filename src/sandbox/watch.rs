//! Holds one run to its limits, while it runs and again on its final figures.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Call, Cancel, Execution, Stderr};
use crate::model::{Ending, Event, Limits, Usage};
use crate::os::{self, Exit, MAX_THREADS, Monitor, Sample};

/// A run is stopped at this many times its time limit.
pub const OVERRUN: f64 = 1.5;
const MAX_PROCESSES: usize = 128;
const KEPT_STDERR_BYTES: usize = 8 << 10;

/// A call's limits, worked out.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub time: Duration,
    /// A run is let past its limit, to tell one that is near it from one that is far.
    pub stop_time: Duration,
    /// CPU time plus time asleep. Waiting for a core is not counted, so load changes no verdict.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
    pub file: u64,
    pub core: Option<usize>,
}

impl Bounds {
    pub fn of(call: &Call) -> Self {
        let Limits { time, memory, stop, .. } = call.program.limits(call.limits);
        let by_expected = call.expected_size.map_or(256 << 20, |size| (4 << 20) + size * 8);
        let output = call.limits.output.unwrap_or(by_expected);
        Self {
            time,
            stop_time: stop.unwrap_or(time.mul_f64(OVERRUN).max(time + Duration::from_millis(30))),
            wall: time + time.min(Duration::from_secs(3)) + Duration::from_secs(1),
            memory: memory + call.program.extra_memory,
            stack: memory,
            output,
            core: None,
            // Rounded, so that it seldom changes from case to case.
            file: if call.program.is_compiler {
                1 << 30
            } else {
                (output + 1).next_power_of_two().max(64 << 20)
            },
        }
    }

    pub fn without_time_or_output(self) -> Self {
        let forever = Duration::from_secs(u32::MAX.into());
        Self { time: forever, stop_time: forever, wall: forever, file: 1 << 40, ..self }
    }

    /// Whether the differences of a warm start cannot matter. A fork's memory leaves out the files that its holder
    /// has mapped, and the larger of the two figures is at least half of their sum.
    pub fn are_far_from(&self, usage: &Usage) -> bool {
        usage.cpu.max(usage.wall) < self.time / 2 && usage.memory < self.memory / 2
    }

    pub fn overflowed_by(&self, output: &File) -> bool {
        size(output) > self.output
    }
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

pub struct Watch<'a> {
    bounds: Bounds,
    call: &'a Call<'a>,
    cancel: &'a Cancel,
    stdout: Option<&'a File>,
    talk: Option<&'a dyn Fn(bool) -> bool>,
    started: Instant,
    sampled: Instant,
    asleep: Duration,
    seen: Usage,
    stopped: Option<Ending>,
    stderr: Vec<u8>,
    stderr_since_sample: usize,
}

impl<'a> Watch<'a> {
    pub fn new(call: &'a Call, bounds: Bounds, cancel: &'a Cancel) -> Self {
        let now = Instant::now();
        Self {
            bounds,
            call,
            cancel,
            stdout: None,
            talk: None,
            started: now,
            sampled: now,
            asleep: Duration::ZERO,
            seen: Usage::default(),
            stopped: None,
            stderr: Vec::new(),
            stderr_since_sample: 0,
        }
    }

    pub fn measuring(self, stdout: &'a File) -> Self {
        Self { stdout: Some(stdout), ..self }
    }

    /// Time spent waiting for another program to work is not held against this one. At each sample, `talk` is told
    /// whether this one is busy, and says whether another is.
    pub fn talking(self, talk: &'a dyn Fn(bool) -> bool) -> Self {
        Self { talk: Some(talk), ..self }
    }

    pub fn finish(self, exit: Exit, folder: &Path) -> Execution {
        let usage = Usage {
            cpu: exit.cpu.max(self.seen.cpu),
            wall: self.started.elapsed(),
            memory: exit.peak_memory.max(self.seen.memory),
        };
        let program = self.call.program;
        let stderr =
            self.with_user_paths(&self.stderr[self.stderr.len().saturating_sub(KEPT_STDERR_BYTES)..]);
        let was_refused_memory = exit.ending != Ending::Exited(0)
            && program.out_of_memory.iter().any(|sign| stderr.contains(sign));
        let written = self.stdout.map_or(0, size);
        let over_time = usage.cpu > self.bounds.time;
        // A slow printer runs out of time before it reaches the cap.
        let endless = over_time && self.call.limits.output.is_none() && written > self.bounds.output / 4;
        let ending = match self.stopped {
            Some(ending @ (Ending::Cancelled | Ending::OverProcesses)) => ending,
            _ if usage.memory > self.bounds.memory || was_refused_memory => Ending::OverMemory,
            _ if written > self.bounds.output || endless => Ending::OverOutput,
            _ if over_time => Ending::OverTime,
            Some(ending) => ending,
            None => exit.ending,
        };
        let threw = program.threw(&stderr);
        Execution { ending, usage, output: None, stderr, threw, folder: folder.to_owned(), was_warm: false }
    }

    fn with_user_paths(&self, stderr: &[u8]) -> String {
        self.call.program.renames.apply(&os::without_scratch(&String::from_utf8_lossy(stderr)))
    }

    fn broken_bound(&self, sample: &Sample) -> Option<Ending> {
        let bounds = &self.bounds;
        // A compiler may start a process for each core.
        let processes = if self.call.program.is_compiler { MAX_THREADS } else { MAX_PROCESSES };
        if self.cancel.is_set() {
            Some(Ending::Cancelled)
        } else if sample.processes > processes || sample.threads > MAX_THREADS {
            Some(Ending::OverProcesses)
        } else if sample.memory > bounds.memory {
            Some(Ending::OverMemory)
        } else if self.stdout.is_some_and(|stdout| bounds.overflowed_by(stdout)) {
            Some(Ending::OverOutput)
        } else if self.seen.cpu > bounds.stop_time {
            Some(Ending::OverTime)
        } else if self.asleep + self.seen.cpu.min(bounds.time) > bounds.wall {
            Some(Ending::Stalled)
        } else {
            None
        }
    }
}

impl Monitor for Watch<'_> {
    fn stderr(&mut self, bytes: &[u8]) {
        if let Stderr::Told(events) = self.call.stderr {
            events.tell(Event::Stderr(&self.with_user_paths(bytes)));
        }
        self.stderr_since_sample += bytes.len();
        self.stderr.extend_from_slice(&bytes[bytes.len().saturating_sub(KEPT_STDERR_BYTES)..]);
        if self.stderr.len() > 2 * KEPT_STDERR_BYTES {
            self.stderr = self.stderr.split_off(self.stderr.len() - KEPT_STDERR_BYTES);
        }
    }

    fn sample(&mut self, sample: &Sample) -> bool {
        // A longer gap means that the judge itself was held up.
        let elapsed = self.sampled.elapsed().min(Duration::from_millis(100));
        self.sampled = Instant::now();
        // One that floods stderr is only waiting for the judge to read it.
        let mut busy = sample.busy | (std::mem::take(&mut self.stderr_since_sample) >= 32 << 10);
        if let Some(talk) = self.talk {
            let other_is_busy = talk(busy);
            busy |= other_is_busy;
        }
        // A busy tick counts a little, so that a program that hides its CPU time still ends.
        self.asleep += if busy { elapsed / 100 } else { elapsed };
        self.seen.cpu = self.seen.cpu.max(sample.cpu);
        self.seen.memory = self.seen.memory.max(sample.memory);
        self.stopped = self.broken_bound(sample);
        self.stopped.is_none()
    }

    fn unremarkable_memory(&self) -> u64 {
        // Nobody is shown a compiler's peak.
        if self.call.program.is_compiler { self.bounds.memory } else { self.seen.memory }
    }
}
