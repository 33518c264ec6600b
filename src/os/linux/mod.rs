//! Linux: programs start from a launcher, confined by Landlock and seccomp, cold or warm.

mod bpf;
mod channel;
mod descendants;
mod landlock;
mod memory;
mod plan;
mod seccomp;
mod view;
mod wiring;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use channel::Report;
use descendants::Descendants;
use landlock::Ruleset;
pub use memory::anonymous_file;
use memory::embedded;
use plan::Plan;
use rustix::process::Resource;
use rustix::thread::CpuSet;
pub use view::can_hide_files;
use wiring::Wiring;
pub use wiring::let_go_if_last_writer;

use crate::model::Ending;

use super::scratch::Scratch;
use super::unix::{decode_status, user_id};
use super::{Confinement, Exit, Hold, Launch, MAX_THREADS, Monitor, Streams, View};

/// A program that takes longer than this to be held is not held.
const HOLDER_PATIENCE: Duration = Duration::from_secs(2);

/// How many threads and processes all runs may have together, since the kernel counts them by user.
static THREAD_ALLOWANCE: LazyLock<usize> = LazyLock::new(|| {
    let most = rustix::process::getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX);
    most.min(2 * MAX_THREADS as u64) as usize
});

pub fn confinement() -> Confinement {
    let system_calls = seccomp::is_supported();
    // Holders would use up a small allowance.
    let warm_starts = landlock::scopes_signals() && *THREAD_ALLOWANCE >= MAX_THREADS;
    Confinement { files: *landlock::VERSION > 0, system_calls, warm_starts }
}

/// Whether a run has taken so many threads that one beside it may have been refused its own.
pub fn is_crowded() -> bool {
    // Under root each run is a user of its own.
    user_id() != 0 && Descendants::of(std::process::id() as i32).largest_family() > *THREAD_ALLOWANCE / 4
}

/// The cores that this process may use, starting from the one that this thread is on.
pub fn cores() -> Vec<usize> {
    let Ok(allowed) = rustix::thread::sched_getaffinity(None) else { return Vec::new() };
    let current = rustix::thread::sched_getcpu().min(CpuSet::MAX_CPU);
    (current..CpuSet::MAX_CPU).chain(0..current).filter(|&core| allowed.is_set(core)).collect()
}

/// Linked into a static program, this does for it what preloading does for a dynamic one.
pub const HOLDER_OBJECT: Option<&[u8]> = Some(include_bytes!(concat!(env!("OUT_DIR"), "/hold.o")));

static LAUNCHER: OnceLock<File> = OnceLock::new();
static HOLDER: OnceLock<File> = OnceLock::new();
static JVM_HOLDER: OnceLock<File> = OnceLock::new();
static CLOCK: OnceLock<File> = OnceLock::new();
static SIGNAL_SCOPE: LazyLock<Option<Ruleset>> =
    LazyLock::new(|| if landlock::scopes_signals() { landlock::signal_scope() } else { None });

fn launcher_command() -> io::Result<Command> {
    let launcher = embedded(&LAUNCHER, include_bytes!(concat!(env!("OUT_DIR"), "/launcher")))?;
    let mut command = Command::new(format!("/proc/self/fd/{}", launcher.as_raw_fd()));
    command.arg0("launcher").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

/// Runs one program at a time in a private folder.
pub struct Runner {
    launcher: Child,
    channel: UnixStream,
    descendants: Descendants,
    /// What the launcher starts when it is asked for the same again.
    last_plan: Option<(Launch, Plan)>,
    held: Option<Held>,
    scratch: Scratch,
    view: View,
}

struct Held {
    launch: Launch,
    channel: UnixStream,
    start_up: Report,
    runs: u32,
}

impl Runner {
    /// Its programs get the view only if `can_hide_files`.
    pub fn new(view: View) -> io::Result<Self> {
        let scratch = Scratch::new()?;
        let (mut channel, theirs) = UnixStream::pair()?;
        channel.write_all(&plan::preamble())?;
        let mut command = launcher_command()?;
        command.arg(scratch.root()).current_dir(scratch.work()).stdin(OwnedFd::from(theirs));
        view::ask_for(&view, &mut command);
        let launcher = command.spawn()?;
        let descendants = Descendants::of(launcher.id() as i32);
        Ok(Self { launcher, channel, descendants, last_plan: None, held: None, scratch, view })
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn folder(&self) -> &Path {
        self.scratch.work()
    }

    pub fn empty_folder(&self) -> io::Result<()> {
        self.scratch.empty_work()
    }

    pub fn run(&mut self, launch: &Launch, streams: &Streams, monitor: &mut dyn Monitor) -> io::Result<Exit> {
        self.release()?;
        let wiring = Wiring::new(streams)?;
        if launch.has_own_clock {
            let library = embedded(&CLOCK, include_bytes!(concat!(env!("OUT_DIR"), "/clock.so")))?;
            let mut launch = launch.clone();
            launch.env.push(("LD_PRELOAD".into(), "/proc/self/fd/3".into()));
            self.start(&launch, &[&wiring.descriptors()[..], &[library]].concat())?;
        } else {
            self.start(launch, &wiring.descriptors())?;
        }
        if !wiring.follow(&self.channel, &mut self.descendants, false, monitor) {
            channel::send(&self.channel, channel::STOP, &[])?;
        }
        let report = Report::read(&self.channel)?;
        wiring.drain(monitor);
        match report.errno {
            0 => Ok(exit(report)),
            errno => Err(io::Error::from_raw_os_error(errno)),
        }
    }

    /// Runs a fork of the held program. It gives nothing when the program cannot be held, or leaves descendants.
    pub fn run_warm(
        &mut self,
        launch: Launch,
        hold: Hold,
        most_forks: u32,
        streams: &Streams,
        monitor: &mut dyn Monitor,
    ) -> io::Result<Option<Exit>> {
        // The held program has room for the longest seed, and each fork writes its own there.
        let seed = launch.seed;
        let launch = Launch { seed: seed.map(|_| u64::MAX), ..launch };
        if self.held.as_ref().is_none_or(|held| held.runs >= most_forks || held.launch != launch) {
            self.release()?;
            self.hold(&launch, hold)?;
        }
        let Some(held) = &mut self.held else { return Ok(None) };
        held.runs += 1;
        let wiring = Wiring::new(streams)?;
        if channel::send(&held.channel, seed.unwrap_or(0), &wiring.descriptors()).is_err() {
            self.release()?;
            return Ok(None);
        }
        if !wiring.follow(&held.channel, &mut self.descendants, true, monitor) {
            self.release()?;
            // The monitor knows why it stopped the run, and has the figures.
            return Ok(Some(Exit { ending: Ending::Cancelled, cpu: Duration::ZERO, peak_memory: 0 }));
        }
        let Ok(mut report) = Report::read(&held.channel) else {
            self.release()?;
            return Ok(None);
        };
        wiring.drain(monitor);
        report.cpu += held.start_up.cpu;
        report.peak_kib = report.peak_kib.max(held.start_up.peak_kib);
        Ok(Some(exit(report)))
    }

    fn start(&mut self, launch: &Launch, descriptors: &[BorrowedFd]) -> io::Result<()> {
        if self.last_plan.as_ref().is_some_and(|(last, _)| last == launch) {
            return channel::send(&self.channel, channel::AGAIN, descriptors);
        }
        let plan = Plan::new(launch, self.folder())?;
        let mut descriptors = descriptors.to_vec();
        descriptors.extend(plan.ruleset.iter().map(|ruleset| ruleset.descriptor.as_fd()));
        channel::send(&self.channel, plan.bytes.len() as u64, &descriptors)?;
        self.channel.write_all(&plan.bytes)?;
        self.last_plan = Some((launch.clone(), plan));
        Ok(())
    }

    fn hold(&mut self, launch: &Launch, hold: Hold) -> io::Result<()> {
        let Some(signal_scope) = &*SIGNAL_SCOPE else { return Ok(()) };
        let library = match hold {
            Hold::Preload | Hold::Itself => {
                embedded(&HOLDER, include_bytes!(concat!(env!("OUT_DIR"), "/hold.so")))
            }
            Hold::JvmAgent => embedded(&JVM_HOLDER, include_bytes!(concat!(env!("OUT_DIR"), "/hold_jvm.so"))),
        }?;
        let mut holding = launch.clone();
        if hold == Hold::Preload {
            holding.env.push(("LD_PRELOAD".into(), "/proc/self/fd/5".into()));
        }
        let (channel, theirs) = UnixStream::pair()?;
        // An interpreter looks at its streams as it starts, so they are of the kinds that runs will have.
        let stdin = anonymous_file(self.folder(), 0)?;
        let stdout = anonymous_file(self.folder(), 0)?;
        let streams = Streams { stdin: &stdin, stdout: &stdout, stderr: None };
        let wiring = Wiring::new(&streams)?;
        // Its descriptors 3, 4 and 5: see `c/serve.h`.
        let kit = [theirs.as_fd(), signal_scope.descriptor.as_fd(), library];
        self.start(&holding, &[wiring.descriptors(), kit].concat())?;
        drop(theirs);
        let [answered] = channel::poll([channel.as_fd()], HOLDER_PATIENCE);
        if answered && let Ok(start_up) = Report::read(&channel) {
            self.held = Some(Held { launch: launch.clone(), channel, start_up, runs: 0 });
            return Ok(());
        }
        self.stop()
    }

    /// Ends the held program, if there is one.
    fn release(&mut self) -> io::Result<()> {
        if self.held.take().is_some() { self.stop() } else { Ok(()) }
    }

    fn stop(&mut self) -> io::Result<()> {
        channel::send(&self.channel, channel::STOP, &[])?;
        Report::read(&self.channel).map(drop)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.channel.shutdown(std::net::Shutdown::Write);
        let _ = self.launcher.wait();
    }
}

fn exit(report: Report) -> Exit {
    Exit {
        ending: decode_status(report.status),
        cpu: report.cpu,
        peak_memory: report.peak_kib.saturating_mul(1024),
    }
}
