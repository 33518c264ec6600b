//! Keeps an audit to its time. Each step stops by itself at its deadline, and an alarm ends whatever still runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// When something must end, if ever.
#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub fn is_past(self) -> bool {
        self.left().is_zero()
    }

    pub fn left(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// The deadline of a step that may take this share of what is left.
    pub fn share(self, share: f64) -> Self {
        Self(self.0.map(|_| Instant::now() + self.left().mul_f64(share)))
    }

    /// Does the work, with `cancel` set from the deadline until it returns.
    pub fn enforce<T>(self, cancel: &AtomicBool, work: impl FnOnce() -> T) -> T {
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let is_late = ended.recv_timeout(self.left()) == Err(RecvTimeoutError::Timeout);
                // An interrupt sets the same flag, and must stay.
                if is_late && !cancel.swap(true, Ordering::SeqCst) {
                    let _ = ended.recv();
                    cancel.store(false, Ordering::SeqCst);
                }
            });
            let _working = working;
            work()
        })
    }
}
