//! A temporary workspace, and the real binary run in it.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Adds the two numbers of its input.
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

/// Whether a program is installed. If not, the test says that it is skipped, or fails under `JUDGE_REQUIRE_ALL`.
pub fn has(program: &str) -> bool {
    is_met(which::which(program).is_ok(), program)
}

/// Like `has`, for any need.
pub fn is_met(met: bool, need: &str) -> bool {
    assert!(met || std::env::var_os("JUDGE_REQUIRE_ALL").is_none(), "this test needs {need}");
    if !met {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // `eprintln!` would be captured, and so never seen for a test that passes.
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: it needs {need}");
    }
    met
}

/// An empty folder to judge in, with a temporary folder of its own. All tests share one build cache.
pub struct Sandbox {
    root: PathBuf,
    pub temporary: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("judge-test-").tempdir().unwrap();
        let [root, temporary] =
            ["workspace", "tmp"].map(|name| dunce::canonicalize(folder.path()).unwrap().join(name));
        fs::create_dir(&root).and_then(|()| fs::create_dir(&temporary)).unwrap();
        Self { root, temporary, _folder: folder }
    }

    /// A workspace with the problem `sum`: the case `1` (1 2 gives 3), and this solution.
    pub fn sum(file: &str, source: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(&format!("solutions/{file}"), source).case("sum/1", "1 2\n", "3\n");
        sandbox
    }

    /// A copy of the project's own problems.
    pub fn of_project() -> Self {
        let sandbox = Self::new();
        for folder in ["cases", "solutions"] {
            for (name, path) in
                judge::support::files::tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap()
            {
                sandbox.write(&format!("{folder}/{name}"), fs::read(path).unwrap());
            }
        }
        sandbox
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Writes a file, and the folders that it needs.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes `cases/NAME.in` and `cases/NAME.out`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("cases/{name}.in"), input).write(&format!("cases/{name}.out"), expected)
    }

    /// The judge with these arguments, split as a shell would, ready to run here.
    pub fn command(&self, arguments: &str) -> Command {
        self.prepared(JUDGE, shlex::split(arguments).unwrap())
    }

    /// A shell script to run here, in which `$0` is the judge.
    pub fn shell(&self, script: &str) -> Command {
        self.prepared("sh", ["-c", script, JUDGE].map(str::to_owned).into())
    }

    fn prepared(&self, program: &str, arguments: Vec<String>) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root).stdin(Stdio::null());
        command
            .env("JUDGE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("TMPDIR", &self.temporary)
            .env("CARGO_NET_RETRY", "0");
        for name in [
            "CARGO_PKG_NAME",
            "GITHUB_ACTIONS",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "RUST_BACKTRACE",
            "LD_LIBRARY_PATH",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn judge_with_stdin(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        Ran::of(self.command(arguments).stdin(stdin))
    }

    /// The verdict of the first solution that `judge ARGUMENTS --json` judges.
    #[track_caller]
    pub fn verdict(&self, arguments: &str) -> String {
        self.judge(&format!("{arguments} --json")).verdict()
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr has this text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}{}", self.stdout, self.stderr))
    }

    /// What it printed under `--events`.
    #[track_caller]
    pub fn events(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{line}")))
            .collect()
    }

    /// The verdict of the first result in its JSON.
    #[track_caller]
    pub fn verdict(&self) -> String {
        let json = self.json();
        json["results"][0]["verdict"].as_str().unwrap_or_else(|| panic!("no result in {json}")).to_owned()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

/// A C program with this body in `main`, after the usual headers.
pub fn c_main(body: &str) -> String {
    let headers = "errno fcntl pthread signal stdio stdlib string time unistd netinet/in sys/mman sys/socket sys/stat sys/wait";
    let includes: String = headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    let (globals, body) = body.rsplit_once("MAIN").unwrap_or(("", body));
    format!("#define _GNU_SOURCE\n{includes}{globals}\nint main(int argc, char **argv) {{ {body} }}\n")
}

/// Copies its input to its output.
pub const CAT_RS: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }\n";

/// Waits up to 30 seconds for something that another process is to bring about.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let is_reached = (0..6000).any(|_| {
        is_so() || {
            std::thread::sleep(std::time::Duration::from_millis(5));
            false
        }
    });
    assert!(is_reached, "gave up waiting until {what}");
}

impl Sandbox {
    /// The processes whose working folder is in this sandbox's temporary one.
    pub fn processes(&self) -> Vec<u32> {
        let is_ours = |id: &u32| {
            fs::read_link(format!("/proc/{id}/cwd")).is_ok_and(|folder| folder.starts_with(&self.temporary))
        };
        let listed = fs::read_dir("/proc").into_iter().flatten().flatten();
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_ours).collect()
    }

    pub fn is_clean(&self) -> bool {
        self.processes().is_empty() && fs::read_dir(&self.temporary).unwrap().next().is_none()
    }
}

impl Ran {
    /// The cases of the first result in its JSON, as `name:verdict`.
    #[track_caller]
    pub fn cases(&self) -> String {
        let json = self.json();
        let cases =
            json["results"][0]["cases"].as_array().unwrap_or_else(|| panic!("no result in {json}")).iter();
        cases
            .map(|case| format!("{}:{}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
