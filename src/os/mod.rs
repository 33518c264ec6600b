//! The one seam to the operating system: all `unsafe` and per-OS code is here.
//!
//! Each system gives the same `Runner`, which starts a process, reports on it while it runs,
//! and leaves nothing of it behind.

#![allow(unsafe_code)]

mod desktop;
mod readers;
mod scratch;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::model::Ending;
pub use desktop::{copy_to_clipboard, edit, link_folder, open_in_browser, tls_config};
#[cfg(target_os = "linux")]
pub use linux::{
    HOLDER_OBJECT, Runner, anonymous_file, can_hide_files, confinement, cores, is_crowded,
    let_go_if_last_writer,
};
#[cfg(target_os = "macos")]
use macos as processes;
#[cfg(not(target_os = "linux"))]
pub use portable::{
    HOLDER_OBJECT, Runner, anonymous_file, can_hide_files, confinement, cores, is_crowded,
    let_go_if_last_writer,
};
pub use readers::Readers;
pub use scratch::{clear_abandoned_folders, without_scratch};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
use windows::job as processes;
#[cfg(windows)]
pub use windows::*;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether users of this system can expect confinement, and so should hear when there is none.
pub const SHOULD_CONFINE: bool = cfg!(target_os = "linux");

/// A library to preload, which samples a program's stack. `linux/c/sampler.c` says how to drive it.
#[cfg(target_os = "linux")]
pub const SAMPLER: Option<&[u8]> = Some(include_bytes!(concat!(env!("OUT_DIR"), "/sampler.so")));
#[cfg(not(target_os = "linux"))]
pub const SAMPLER: Option<&[u8]> = None;

/// How often a running program is sampled.
const TICK: Duration = Duration::from_millis(10);

/// The most threads that a run may have, over all of its processes.
pub const MAX_THREADS: usize = 512;

/// A run's input or output is kept on disk when it is larger than this.
pub const MAX_MEMORY_FILE: u64 = 1 << 20;

/// A process to start in the runner's folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// The executable's full path, then its arguments.
    pub command: Vec<String>,
    /// The last argument, if there is one.
    pub seed: Option<u64>,
    pub env: Vec<(String, String)>,
    pub stack_bytes: u64,
    pub file_bytes: u64,
    /// All that it may read or execute, besides its folder and the harmless devices.
    pub readable: Vec<PathBuf>,
    /// All that it may change, besides its folder.
    pub writable: Vec<PathBuf>,
    pub is_compiler: bool,
    /// The one core to keep it on, where the system can.
    pub core: Option<usize>,
    /// Whether its clock is to be ahead by its seed, where the system can do that.
    pub has_own_clock: bool,
}

impl Launch {
    fn words(&self) -> Vec<String> {
        self.command.iter().cloned().chain(self.seed.map(|seed| seed.to_string())).collect()
    }
}

/// How the files look to a runner's programs, where the system can change that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// Nothing is found at these paths.
    pub hidden: Vec<PathBuf>,
    /// Whether named semaphores and shared memory go to the working folder, and so can be made at all.
    pub has_own_shared_memory: bool,
}

pub struct Streams<'a> {
    pub stdin: &'a File,
    pub stdout: &'a File,
    /// When absent, the monitor is given what is written there.
    pub stderr: Option<&'a File>,
}

/// How a program comes to load the library that holds it for warm starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// The system's loader does it, or it is linked in.
    Preload,
    /// Its command does it, from `/proc/self/fd/5`.
    Itself,
    /// Its command names `/proc/self/fd/5` as an agent of the JVM.
    JvmAgent,
}

pub trait Monitor {
    fn stderr(&mut self, bytes: &[u8]);
    /// Returns whether the run may go on.
    fn sample(&mut self, sample: &Sample) -> bool;
    /// Up to this much memory, a sample's figure makes no difference, and so need not be exact.
    fn unremarkable_memory(&self) -> u64;
}

/// A running program and all of its descendants, at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// Whether any thread is running or waiting for a core.
    pub busy: bool,
    pub processes: usize,
    pub threads: usize,
}

#[derive(Clone, Debug)]
pub struct Exit {
    /// It exited, crashed or was killed.
    pub ending: Ending,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// What this system can stop a program from doing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Confinement {
    pub files: bool,
    /// The network, signals to other processes, and changes to files' modes and times.
    pub system_calls: bool,
    pub warm_starts: bool,
}

impl Confinement {
    pub fn is_complete(self) -> bool {
        self.files && self.system_calls
    }
}
