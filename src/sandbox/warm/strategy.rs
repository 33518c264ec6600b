//! How each runtime is held.

use std::path::Path;
use std::time::Duration;

use crate::os::{self, Hold};
use crate::sandbox::{Call, Runtime};

/// The name and the source of the class that holds a JVM.
pub const JVM_HOLDER: (&str, &str) = ("JudgeHold", include_str!("JudgeHold.java"));

/// A held JVM loads classes ahead. That saves a run up to a few tenths of a second, which must decide no verdict.
const LEAST_JVM_TIME_LIMIT: Duration = Duration::from_millis(500);

pub struct Strategy {
    /// Starts the holder, in place of the program's own command.
    pub command: Vec<String>,
    pub hold: Hold,
    /// The holder is then replaced, and with it all that its forks share.
    pub most_forks: u32,
}

impl Strategy {
    /// A longer run gains little from a warm start.
    pub fn longest_run_to_gain(runtime: &Runtime) -> Duration {
        Duration::from_millis(if *runtime == Runtime::Native { 100 } else { 500 })
    }

    /// There is none for a runtime that cannot be held.
    pub fn of(call: &Call) -> Option<Self> {
        let own = &call.program.command;
        let (command, hold) = match &call.program.runtime {
            Runtime::Native => (own.clone(), Hold::Preload),
            Runtime::Python { .. } => {
                let (script, interpreter) = own.split_last()?;
                let holder = ["-c".to_owned(), include_str!("hold.py").to_owned(), script.clone()];
                ([interpreter, &holder].concat(), Hold::Itself)
            }
            Runtime::Jvm { holder } if call.limits.time >= LEAST_JVM_TIME_LIMIT => {
                (held_jvm(own, holder)?, Hold::JvmAgent)
            }
            Runtime::Jvm { .. } | Runtime::Other => return None,
        };
        let most_forks = if call.program.runtime.varies_by_process() { 200 } else { 2000 };
        Some(Self { command, hold, most_forks })
    }
}

fn held_jvm(command: &[String], holder: &Path) -> Option<Vec<String>> {
    let (start, class_path, main) = match command {
        [start @ .., flag, jar] if flag == "-jar" => (start, jar, jar),
        [start @ .., _, class_path, class] => (start, class_path, class),
        _ => return None,
    };
    let class_path = format!("{class_path}{}{}", os::PATH_SEPARATOR, holder.display());
    // All threads then draw their objects' hash codes from one sequence, which each fork moves on.
    let hashing = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0"];
    let holding = ["-agentpath:/proc/self/fd/5", "-cp", &class_path, JVM_HOLDER.0, main];
    Some(start.iter().map(String::as_str).chain(hashing).chain(holding).map(str::to_owned).collect())
}
