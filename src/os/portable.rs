//! The runner for macOS and Windows: limits, figures and clean-up, with no confinement or warm starts.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use super::processes::Keeper;
use super::scratch::Scratch;
use super::{Confinement, Exit, Hold, Launch, Monitor, Streams, TICK, View, pipe};

pub const HOLDER_OBJECT: Option<&[u8]> = None;

pub fn confinement() -> Confinement {
    Confinement::default()
}

pub fn can_hide_files() -> bool {
    false
}

/// These systems cannot tell who else holds a pipe, so its reader waits for the writer to end.
pub fn let_go_if_last_writer(_writer: &File, _reader: &File) {}

pub fn is_crowded() -> bool {
    false
}

pub fn cores() -> Vec<usize> {
    Vec::new()
}

pub fn anonymous_file(_folder: &Path, _size: u64) -> io::Result<File> {
    tempfile::tempfile()
}

/// Runs one program at a time in a private folder.
pub struct Runner {
    keeper: Keeper,
    scratch: Scratch,
    view: View,
}

enum Notice {
    Wrote(Vec<u8>),
    Ended,
}

impl Runner {
    pub fn new(view: View) -> io::Result<Self> {
        Ok(Self { keeper: Keeper::new()?, scratch: Scratch::new()?, view })
    }

    /// What it was asked for, which these systems cannot give.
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
        let (mut stderr, their_stderr) = pipe()?;
        let mut command = Command::new(&launch.command[0]);
        command
            .args(&launch.words()[1..])
            .env_clear()
            .envs(launch.env.iter().cloned())
            .current_dir(self.folder());
        command.stdin(streams.stdin.try_clone()?).stdout(streams.stdout.try_clone()?);
        command.stderr(streams.stderr.map_or(Ok(their_stderr), File::try_clone)?);
        let mut group = self.keeper.start(command, launch)?;

        let (sender, events) = mpsc::sync_channel(4);
        let (wait, ended) = (group.waiter()?, sender.clone());
        thread::spawn(move || {
            wait();
            ended.send(Notice::Ended)
        });
        thread::spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(length @ 1..) = stderr.read(&mut chunk)
                && sender.send(Notice::Wrote(chunk[..length].to_vec())).is_ok()
            {}
        });
        let mut next_sample = Instant::now() + TICK;
        loop {
            match events.recv_timeout(next_sample.saturating_duration_since(Instant::now())) {
                Ok(Notice::Wrote(bytes)) => monitor.stderr(&bytes),
                Ok(Notice::Ended) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if Instant::now() >= next_sample {
                if !monitor.sample(&group.sample()) {
                    break;
                }
                next_sample = Instant::now() + TICK;
            }
        }
        let exit = self.keeper.finish(group);
        // A process that left the group may hold the pipe open.
        let deadline = Instant::now() + 20 * TICK;
        while let Some(Ok(event)) =
            deadline.checked_duration_since(Instant::now()).map(|left| events.recv_timeout(left))
        {
            if let Notice::Wrote(bytes) = event {
                monitor.stderr(&bytes);
            }
        }
        exit
    }

    pub fn run_warm(
        &mut self,
        _: Launch,
        _: Hold,
        _: u32,
        _: &Streams,
        _: &mut dyn Monitor,
    ) -> io::Result<Option<Exit>> {
        Ok(None)
    }
}
