//! Runs the contenders of one row in turn, and checks that each gives the verdict it should.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use judge::support::text;

const MOST_ROUNDS: usize = 15;
/// A contender sits out further rounds once it has had this long, and at least one.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Row {
    pub work: &'static str,
    pub prepare: fn(&Place),
    /// Sources that get a new comment before every run.
    pub edited: &'static [&'static str],
    /// The judge comes first.
    pub contenders: Vec<Contender>,
    pub goal: Goal,
}

pub struct Contender {
    pub name: &'static str,
    pub command: String,
    /// What its output has when its verdict is the right one.
    pub says: &'static str,
}

#[derive(Clone, Copy)]
pub enum Goal {
    /// At least this many times as fast as the second contender.
    Faster(f64),
    /// At most this many times as slow as the second contender, which is a floor.
    Within(f64),
    None,
}

pub struct Place<'a> {
    pub folder: &'a Path,
    pub path: &'a OsStr,
    pub cache: &'a Path,
}

impl Place<'_> {
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }

    fn command(&self, words: &[String]) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.folder).stdin(Stdio::null());
        command
            .env("PATH", self.path)
            .env("JUDGE_CACHE", self.cache)
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn shell(&self, script: &str) {
        crate::succeed(&mut self.command(&["sh", "-c", script].map(str::to_owned)));
    }

    /// Has the judge see a few edits, and waits each time for the headers that it then precompiles.
    pub fn let_precompile(&self, flags: &str) {
        let edit = "echo \"// $(date +%N)\" >> solutions/a.cpp";
        let wait = "flock \"$JUDGE_CACHE/builds/.preparing\" true";
        self.shell(&format!("for _ in 1 2 3 4; do {edit}; judge {flags} > /dev/null; {wait}; done"));
    }

    fn run(&self, row: &Row, contender: &Contender, wrapper: &str) -> Duration {
        for name in row.edited {
            let mut source = fs::File::options().append(true).open(self.folder.join(name)).unwrap();
            writeln!(source, "// {:?}", SystemTime::now()).unwrap();
        }
        let mut command = self.command(&shlex::split(&format!("{wrapper} {}", contender.command)).unwrap());
        let start = Instant::now();
        let output = command.output().unwrap();
        let took = start.elapsed();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            said.contains(contender.says),
            "{} did not say {:?}:\n{}",
            contender.command,
            contender.says,
            text::shorten(&said, 3000)
        );
        took
    }
}

/// The row's line of the table.
pub fn compare(row: &Row, place: &Place) -> String {
    let (mut times, mut peaks) = (Vec::new(), Vec::new());
    for contender in &row.contenders {
        // The first run warms caches, and the second gives the peak memory of the largest process.
        let run = || place.run(row, contender, "/usr/bin/time -q -f %M -o peak.txt");
        let first = run();
        let took = if first < PATIENCE || contender.name == "judge" { run() } else { first };
        // A run this long is as good as any other.
        times.push(Vec::from_iter((took >= PATIENCE).then_some(took)));
        peaks.push(
            fs::read_to_string(place.folder.join("peak.txt")).unwrap().trim().parse::<u64>().unwrap() << 10,
        );
    }
    for _ in 0..MOST_ROUNDS {
        for (contender, times) in row
            .contenders
            .iter()
            .zip(&mut times)
            .filter(|(_, times)| times.iter().sum::<Duration>() < PATIENCE)
        {
            times.push(place.run(row, contender, ""));
        }
    }
    times.iter_mut().for_each(|times| times.sort());
    let medians: Vec<_> = times.iter().map(|times| times[times.len() / 2]).collect();
    let cell = |index: usize| format!("{} in {}", text::duration(medians[index]), text::size(peaks[index]));
    let others: Vec<_> =
        (1..medians.len()).map(|index| format!("{} {}", row.contenders[index].name, cell(index))).collect();
    let ratio = medians.get(1).map_or(0.0, |other| other.div_duration_f64(medians[0]));
    let mark = |is_met: bool| if is_met { "met" } else { "**missed**" };
    let (ratio, goal) = match row.goal {
        Goal::Faster(goal) => (format!("{ratio:.1}× faster"), format!("{goal}×, {}", mark(ratio >= goal))),
        Goal::Within(goal) => {
            (format!("{:.2}× the floor", 1.0 / ratio), format!("{goal}×, {}", mark(1.0 / ratio <= goal)))
        }
        Goal::None if ratio > 0.0 => (format!("{ratio:.1}× as fast"), String::new()),
        Goal::None => Default::default(),
    };
    format!("| {} | {} | {} | {ratio} | {goal} |", row.work, cell(0), others.join("; "))
}
