//! A run's streams, and the wait for its end.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec};

use super::channel;
use super::descendants::{Descendants, History};
use crate::os::{Monitor, Streams, TICK, pipe};

/// One run's three streams.
pub struct Wiring<'a> {
    streams: &'a Streams<'a>,
    stderr_reader: File,
    /// It stays open here too, so that the program's closing it wakes nobody.
    stderr_writer: File,
}

impl<'a> Wiring<'a> {
    pub fn new(streams: &'a Streams) -> io::Result<Self> {
        let (stderr_reader, stderr_writer) = pipe()?;
        Ok(Self { streams, stderr_reader, stderr_writer })
    }

    pub fn descriptors(&self) -> [BorrowedFd<'_>; 3] {
        let Streams { stdin, stdout, stderr } = self.streams;
        [stdin, stdout, stderr.unwrap_or(&self.stderr_writer)].map(File::as_fd)
    }

    /// Feeds the monitor until `channel` has a report (true) or the monitor stops the run (false).
    pub fn follow(
        &self,
        channel: &UnixStream,
        descendants: &mut Descendants,
        held: bool,
        monitor: &mut dyn Monitor,
    ) -> bool {
        descendants.history = History::default();
        let mut next_sample = Instant::now() + TICK;
        loop {
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [reported, wrote] = channel::poll([channel.as_fd(), self.stderr_reader.as_fd()], timeout);
            if reported {
                return true;
            }
            if wrote {
                self.drain(monitor);
            }
            if Instant::now() >= next_sample {
                if !monitor.sample(&descendants.sample(held, monitor.unremarkable_memory())) {
                    return false;
                }
                next_sample = Instant::now() + TICK;
            }
        }
    }

    /// Passes on what is in the pipe now. It never blocks, even if the program reads the pipe too.
    pub fn drain(&self, monitor: &mut dyn Monitor) {
        let Ok(waiting @ 1..) = rustix::io::ioctl_fionread(&self.stderr_reader) else { return };
        let _ = rustix::io::ioctl_fionbio(&self.stderr_reader, true);
        let mut bytes = vec![0; waiting as usize];
        let length = (&self.stderr_reader).read(&mut bytes).unwrap_or(0);
        monitor.stderr(&bytes[..length]);
    }
}

/// Closes the judge's own copy of a pipe's writing end if no program has one any more, so that its reader meets the
/// end. The descriptor stays valid, and then leads nowhere.
pub fn let_go_if_last_writer(writer: &File, reader: &File) {
    let replace = |path: &str| {
        if let Ok(other) = File::options().write(true).open(path) {
            // SAFETY: both descriptors are open, and `writer` stays so.
            unsafe { libc::dup3(other.as_raw_fd(), writer.as_raw_fd(), libc::O_CLOEXEC) };
        }
    };
    // Only letting go shows whether there is another writer.
    replace("/dev/null");
    let mut polled = [PollFd::new(reader, PollFlags::empty())];
    let _ = rustix::event::poll(&mut polled, Some(&Timespec::default()));
    if !polled[0].revents().contains(PollFlags::HUP) {
        replace(&format!("/proc/self/fd/{}", reader.as_raw_fd()));
    }
}
