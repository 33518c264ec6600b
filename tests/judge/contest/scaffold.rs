//! `judge init` and `judge new`.

use std::process::{Command, Stdio};

use super::{Running, click, listing, problem};
use crate::support::{Ran, Sandbox, has};

fn cargo(sandbox: &Sandbox, folder: &str, arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).arg("--offline").current_dir(sandbox.path(folder));
    Ran::of(command.env("CARGO_TARGET_DIR", &sandbox.temporary).stdin(Stdio::null()))
}

#[test]
fn only_a_rust_workspace_is_a_cargo_project() {
    let sandbox = Sandbox::new();
    sandbox.judge("init round/one --lang c++").exits(0).says("cd round");
    assert_eq!(listing(&sandbox, "round/one"), "cases judge.toml solutions");
    Ran::of(sandbox.command("new a").current_dir(sandbox.path("round/one/cases"))).exits(0);
    assert_eq!(listing(&sandbox, "round/one/solutions"), "a.cpp");

    sandbox.judge("init two --lang rst").exits(2).says("no language `rst`");
    assert_eq!(listing(&sandbox, ""), "round");
    sandbox.judge("new a").exits(2).says("judge init");
}

#[test]
fn cargo_runs_a_new_solution_at_once() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0);
    let manifest = sandbox.read("solutions/Cargo.toml") + "# mine\n";
    sandbox.write("solutions/Cargo.toml", manifest.replace('\n', "\r\n"));
    sandbox.judge("new gone").exits(0);
    std::fs::remove_file(sandbox.path("solutions/gone.rs")).unwrap();
    sandbox.write("solutions/util.rs", "pub fn helper() {}\n");
    sandbox.write("solutions/dropped-in.rs", "fn main() { println!(\"here\") }\n");
    sandbox.judge("new 1027-d").exits(0);

    cargo(&sandbox, "", "check").exits(0).never_says("warning");
    cargo(&sandbox, "", "run --bin dropped-in").exits(0).says("here");
    let manifest = sandbox.read("solutions/Cargo.toml");
    assert!(manifest.contains("# mine\r\n") && manifest.contains("name = \"1027-d\"\r\n"), "{manifest}");
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let sandbox = Sandbox::new();
    let own = [
        ("Cargo.toml", "[workspace]\nmembers = []\n"),
        (".gitignore", "mine\n"),
        ("judge.toml", "time-limit = \"1s\"\n"),
        ("solutions/Two_Sum.rs", "fn main() {}\n"),
        ("cases/two-sum/1.in", "1\n"),
    ];
    for (name, text) in own {
        sandbox.write(name, text);
    }
    sandbox.judge("init").exits(0);
    sandbox.judge("init").exits(0).says("already");
    sandbox.judge("new two_sum").exits(2).says("Two_Sum.rs exists already");
    own.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), *text));
    cargo(&sandbox, "solutions", "tree").exits(0);

    sandbox.judge("new two_sum.py").exits(0);
    assert_eq!(listing(&sandbox, "cases"), "two-sum");
    assert!(sandbox.path("solutions/two-sum.py").exists());
}

#[test]
fn a_name_that_would_break_something_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.judge("init").exits(0);
    for name in ["build", "Judge", "lib", "../up", "'two words'", "nul", "''", &"x".repeat(300)] {
        sandbox.judge(&format!("new {name}")).exits(2);
    }
    assert_eq!(
        (listing(&sandbox, "cases"), listing(&sandbox, "solutions")),
        ("".into(), "Cargo.toml".into())
    );
}

#[test]
fn the_users_template_is_used_for_its_language() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/.keep", "").write("mine/start.py", "\u{feff}# {{name}}\n# {{url}}\npass\n");
    sandbox.write("judge.toml", "template = \"mine/start.py\"\n");
    sandbox.judge("new a").exits(0);
    assert_eq!(sandbox.read("solutions/a.py"), "# a\npass\n");
    sandbox.judge("new b --lang c").exits(0);
    assert!(sandbox.read("solutions/b.c").contains("int main"));

    sandbox.write("judge.toml", "language = \"c\"\ntemplate = { c = \"missing.c\" }\n");
    sandbox.judge("new c").exits(2).says("judge.toml:2").says("missing.c");
    assert_eq!(listing(&sandbox, "cases"), "a b");
}

#[test]
fn every_built_in_template_runs_on_stdin_and_on_named_files() {
    let tools =
        [("rs", "rustc"), ("c", "gcc"), ("cpp", "g++"), ("py", "python3"), ("java", "javac"), ("js", "node")];
    for (extension, _) in tools.into_iter().filter(|(_, tool)| has(tool)) {
        let sandbox = Sandbox::new();
        sandbox.judge(&format!("init --lang {extension}")).exits(0);
        let listener = Running::start(sandbox.command("listen --port 0"));
        let port = listener.port();
        click(port, &problem("Echo", "https://site.test/1", &[("7\n", "7\n")]));
        let mut with_files = problem("Cows", "https://site.test/2", &[("8\n", "8\n")]);
        with_files["input"] = serde_json::json!({"type": "file", "fileName": "cow.in"});
        with_files["output"] = serde_json::json!({"type": "file", "fileName": "cow.out"});
        click(port, &with_files);
        assert!(sandbox.read(&format!("solutions/cows.{extension}")).contains("cow.out"));
        sandbox.judge("cows echo").exits(0);
    }
}

#[test]
fn a_pasted_statement_gives_a_signature_examples_and_a_class() {
    let statement = "Example 1:\n\nInput: a = 1, b = 2\nOutput: 3\n\nclass Solution {\n    public int add(int a, int b) {\n\n    }\n}\n";
    let sandbox = Sandbox::new();
    sandbox.write("statement.txt", statement).judge("init --lang py").exits(0);
    sandbox.judge("new from-file --from statement.txt").exits(0);
    sandbox.judge_with_stdin("new from-pipe", statement).exits(0);
    for name in ["from-file", "from-pipe"] {
        assert!(sandbox.read(&format!("solutions/{name}.py")).contains("def add(self"));
        sandbox.write(
            &format!("solutions/{name}.py"),
            "class Solution:\n    def add(self, a, b): return a + b\n",
        );
        assert_eq!(sandbox.verdict(name), "AC");
    }
    sandbox.judge_with_stdin("new nonsense", "no statement\n").exits(2);
    assert_eq!(listing(&sandbox, "cases"), "from-file from-pipe");
}

#[test]
fn a_silent_pipe_does_not_hang_new() {
    let sandbox = Sandbox::new();
    sandbox.judge("init --lang py").exits(0);
    let (reader, _still_open) = std::io::pipe().unwrap();
    Ran::of(sandbox.command("new a").stdin(reader)).exits(0).says("a.py");
}
