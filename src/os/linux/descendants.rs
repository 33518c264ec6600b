//! Finds and measures all descendants of a launcher, through `/proc`.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use crate::os::Sample;

/// `/proc` counts time in hundredths of a second on every architecture.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// A process has its id a moment before it is listed, so no listing serves more samples than this.
const MOST_USES_OF_LISTING: u32 = 8;

struct Process {
    id: i32,
    parent: i32,
    running: bool,
    ticks: u64,
    /// The time of the children that it has waited for.
    waited_ticks: u64,
    threads: usize,
    resident_pages: u64,
}

impl Process {
    fn read(id: i32, path: &str) -> Option<Self> {
        let mut bytes = [0; 1024];
        let length = File::open(path).ok()?.read(&mut bytes).ok()?;
        // The name before the last `)` may hold anything.
        let after_name = &bytes[memchr::memrchr(b')', &bytes[..length])? + 1..length];
        let fields: Vec<_> = str::from_utf8(after_name).ok()?.split_ascii_whitespace().take(22).collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Self {
            id,
            parent: number(1)? as i32,
            running: *fields.first()? == "R",
            ticks: number(11)? + number(12)?,
            waited_ticks: number(13)? + number(14)?,
            threads: number(17)? as usize,
            resident_pages: number(21)?,
        })
    }

    /// A main thread that sleeps or has ended says nothing of the others.
    fn include_threads(&mut self) {
        for id in numbered(&format!("/proc/{}/task", self.id)) {
            if let Some(thread) = Self::read(id, &format!("/proc/{}/task/{id}/stat", self.id)) {
                self.running |= thread.running;
                self.resident_pages = self.resident_pages.max(thread.resident_pages);
            }
        }
    }

    fn resident(&self) -> u64 {
        self.resident_pages * rustix::param::page_size() as u64
    }

    /// Resident memory, with each shared page divided among those who share it.
    fn proportional(&self) -> u64 {
        let totals = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id)).unwrap_or_default();
        let kib = totals
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.trim_end_matches("kB").trim().parse().ok());
        kib.map_or(self.resident(), |kib: u64| kib << 10)
    }
}

fn numbered(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The machine's processes. ProcessList them costs more than all the rest of a sample.
#[derive(Default)]
struct ProcessList {
    ids: HashSet<i32>,
    /// The id that the kernel had last given out.
    last_id: Option<String>,
    uses: u32,
}

impl ProcessList {
    /// Lists them again, unless none can have started.
    fn refresh(&mut self) {
        let last_id = fs::read_to_string("/proc/sys/kernel/ns_last_pid").ok();
        if last_id.is_none() || last_id != self.last_id || self.uses == MOST_USES_OF_LISTING {
            *self = Self { ids: numbered("/proc").collect(), last_id, uses: 0 };
        }
        self.uses += 1;
    }
}

pub struct Descendants {
    root: i32,
    listing: ProcessList,
    /// Processes known to be no descendants, so that each is read only once.
    strangers: HashSet<i32>,
    pub history: History,
}

/// What earlier samples of the same run saw.
#[derive(Default)]
pub struct History {
    /// The kernel forgets the time of a child that nobody waits for.
    ticks_by_process: HashMap<i32, u64>,
    ticks: u64,
    shared_memory: u64,
}

impl Descendants {
    pub fn of(root: i32) -> Self {
        Self { root, listing: ProcessList::default(), strangers: HashSet::new(), history: History::default() }
    }

    fn members(&mut self) -> Vec<Process> {
        self.listing.refresh();
        let alive = &self.listing.ids;
        self.strangers.retain(|id| alive.contains(id));
        let mut children: HashMap<i32, Vec<Process>> = HashMap::new();
        for &id in alive.difference(&self.strangers).filter(|&&id| id != self.root) {
            if let Some(process) = Process::read(id, &format!("/proc/{id}/stat")) {
                children.entry(process.parent).or_default().push(process);
            }
        }
        let mut descend = |mut parents: Vec<i32>| {
            let mut found = Vec::new();
            while let Some(parent) = parents.pop() {
                let batch = children.remove(&parent).unwrap_or_default();
                parents.extend(batch.iter().map(|process| process.id));
                found.extend(batch);
            }
            found
        };
        let members = descend(vec![self.root]);
        // One whose parent has just ended is neither, and is read again next time.
        let others = descend(self.strangers.iter().copied().chain([0]).collect());
        self.strangers.extend(others.iter().map(|process| process.id));
        members
    }

    /// The most threads that one child of the root has, with its own descendants.
    pub fn largest_family(&mut self) -> usize {
        let mut founders = HashMap::new();
        let mut threads: HashMap<i32, usize> = HashMap::new();
        // Each member comes after its parent.
        for process in self.members() {
            let founder = founders.get(&process.parent).copied().unwrap_or(process.id);
            founders.insert(process.id, founder);
            *threads.entry(founder).or_default() += process.threads;
        }
        threads.into_values().max().unwrap_or(0)
    }

    /// With `held`, the root's child is a held program, whose time belongs to earlier runs.
    pub fn sample(&mut self, held: bool, unremarkable_memory: u64) -> Sample {
        let members = self.members();
        let (processes, threads) = (members.len(), members.iter().map(|process| process.threads).sum());
        let (holders, mut members): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|process| held && process.parent == self.root);
        self.history.ticks_by_process.extend(members.iter().map(|process| (process.id, process.ticks)));
        let living: u64 = members.iter().map(|process| process.ticks + process.waited_ticks).sum();
        let ticks = living.max(self.history.ticks_by_process.values().sum());
        let advanced = ticks > std::mem::replace(&mut self.history.ticks, ticks);
        for process in &mut members {
            if process.threads > 1 && (process.resident_pages == 0 || !(advanced || process.running)) {
                process.include_threads();
            }
        }
        // Dividing the shared pages walks all of a process's page tables, and holds the process up.
        let mut shared = 0;
        if members.len() > 1 && members.iter().map(Process::resident).sum::<u64>() > unremarkable_memory {
            shared = members.iter().map(Process::proportional).sum();
        }
        // The sum must last two samples, since a child that is about to `exec` doubles it for a moment.
        let shared = shared.min(std::mem::replace(&mut self.history.shared_memory, shared));
        Sample {
            cpu: CLOCK_TICK * ticks as u32,
            memory: members.iter().chain(&holders).map(Process::resident).fold(shared, u64::max),
            busy: advanced || members.iter().any(|process| process.running),
            processes,
            threads,
        }
    }
}
