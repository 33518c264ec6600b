//! The manual's commands, settings and links, and each command's help.

use std::path::{Path, PathBuf};

use judge::support::files;

use crate::support::{Ran, Sandbox};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = files::entries(&root.join("docs")).into_iter().chain([root.join("README.md")]);
    paths
        .filter(|path| files::extension(path) == "md")
        .map(|path| (path.clone(), files::read_text(&path).unwrap().replace('\r', "")))
        .collect()
}

/// The fenced blocks of one kind, on all pages.
fn blocks(kind: &str) -> Vec<String> {
    let of_page = |text: &str| {
        text.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| Some(block.strip_prefix(kind)?.strip_prefix('\n')?.to_owned()))
            .collect::<Vec<_>>()
    };
    let blocks: Vec<_> = pages().iter().flat_map(|(_, text)| of_page(text)).collect();
    assert!(!blocks.is_empty());
    blocks
}

/// The words of a line that are the same on every run.
#[cfg(unix)]
fn without_figures(line: &str) -> Vec<&str> {
    let line = line.split("; slowest").next().unwrap();
    let words: Vec<_> = line.split_whitespace().collect();
    words[..words.iter().position(|word| *word == "ms").map_or(words.len(), |unit| unit - 1)].to_vec()
}

/// A block's commands run in a copy of this project's problems, and print the lines that it shows.
#[cfg(unix)]
#[test]
fn console_examples_do_what_they_show() {
    for block in
        blocks("console").iter().filter(|block| !block.contains("stress") || crate::support::has("python3"))
    {
        let sandbox = Sandbox::of_project();
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!(
                "judge() {{ \"$0\" \"$@\"; }}; {}",
                command.replace("cargo run --bin judge", "judge")
            );
            let ran = Ran::of(&mut sandbox.shell(&script));
            let printed: Vec<_> = ran.stdout.lines().map(without_figures).collect();
            assert!(
                shown.lines().all(|line| printed
                    .contains(&without_figures(&line.replace("cargo run -q --bin judge --", "judge")))),
                "{command}:\n{}",
                ran.stdout
            );
            ran.exits(shown.contains(" failed").into());
        }
    }
}

/// The project's problems, and the other files that the manual's commands name.
#[cfg(unix)]
fn readers_folder() -> Sandbox {
    const SUM: &str = "print(sum(map(int, input().split())))\n";
    const SUM_CPP: &str =
        "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    let sandbox = Sandbox::of_project();
    // No command names these two, and their brute forces are slow to verify.
    Ran::of(&mut sandbox.shell("rm -r */word-search* */crossword-puzzle*")).exits(0);
    for name in ["a", "sum", "two-towers"] {
        sandbox.case(&format!("{name}/1"), "1 2\n", "3\n");
        sandbox
            .write(&format!("solutions/{name}/main.py"), SUM)
            .write(&format!("solutions/{name}/brute.py"), SUM);
    }
    sandbox.write("input.txt", "2 3\n").write("answer.txt", "5\n").write("gen.py", "print(4, 5)\n");
    sandbox.write("big.txt", "a b 1 b\n").write("more/extra.in", "a b 1 b\n").write("more/extra.out", "2\n");
    sandbox.write("a.py", SUM).write("1.in", "3 4\n").write("1.out", "7\n");
    sandbox.write("mine.cpp", SUM_CPP).write("class/ada/sum.py", SUM);
    sandbox.write(
        "statement.txt",
        "class Solution:\n    def add(self, a: int, b: int) -> int:\n\nExample 1:\nInput: a = 1, b = 2\nOutput: 3\n",
    );
    for package in ["path/to/package", "contest/sum"] {
        sandbox.write(&format!("{package}/problem.yaml"), "name: Sum\n");
        sandbox.write(&format!("{package}/data/secret/1.in"), "1 2\n");
        sandbox.write(&format!("{package}/data/secret/1.ans"), "3\n");
        sandbox.write(&format!("{package}/submissions/accepted/sum.py"), SUM);
    }
    Ran::of(&mut sandbox.shell(
        "python3 -m zipfile -c tests.zip more && cd path/to && python3 -m zipfile -c package.zip package",
    ))
    .exits(0);
    sandbox
}

/// The lines with these words wait for the reader, search for minutes, or need a site, a cluster or a download. Their features have
/// tests of their own.
#[cfg(unix)]
const NOT_RUN: [&str; 10] = [
    "--listen",
    "--watch",
    "judge audit",
    "judge score",
    "paste ",
    "--copy",
    "judge submit",
    "--slurm",
    "/autograder",
    "library-checker",
];

#[cfg(unix)]
#[test]
fn the_manuals_commands_run() {
    if !crate::support::has("python3") || !crate::support::has("g++") {
        return;
    }
    let commands = Sandbox::new().judge("--help").stdout;
    for block in blocks("sh") {
        let lines: Vec<_> =
            block.lines().filter(|line| line.starts_with("judge ") || line.contains("| judge ")).collect();
        if lines.is_empty() {
            continue;
        }
        let sandbox = readers_folder();
        for line in lines {
            if NOT_RUN.iter().any(|words| line.contains(words)) {
                let arguments =
                    line.split_once("judge ").unwrap().1.split(['#', '|', '>', '<', '&']).next().unwrap();
                let first = arguments.split_whitespace().next().unwrap();
                assert!(first.contains(['-', '/']) || commands.contains(&format!("  {first} ")), "{line}");
                sandbox.judge(&format!("{arguments} --help")).exits(0);
                continue;
            }
            let ran = Ran::of(&mut sandbox.shell(&format!("judge() {{ \"$0\" \"$@\"; }}; {line}")));
            // 1 is a verdict, and 2 is a command that could not do its work.
            assert!(ran.code <= 1, "{line}\n{}{}", ran.stdout, ran.stderr);
        }
    }
}

#[test]
fn settings_examples_are_valid() {
    for block in blocks("toml").iter().filter(|block| !block.contains("[dependencies]")) {
        let sandbox = Sandbox::new();
        let workspace =
            judge::formats::workspace::Workspace::find_from(sandbox.write("judge.toml", block).root());
        assert!(workspace.is_ok(), "{block}{:?}", workspace.err());
    }
}

#[test]
fn links_lead_somewhere() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://") && target.contains('.')) {
            assert!(page.with_file_name(target).exists(), "{target} in {}", page.display());
        }
    }
}

#[test]
fn every_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.judge("--help").stdout;
    let listed: Vec<_> = help
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split_once("  "))
        .map(|row| row.0)
        .filter(|name| !name.is_empty())
        .collect();
    assert!(listed.contains(&"test") && listed.contains(&"completions"), "{help}");
    for command in listed {
        sandbox.judge(&format!("{command} --help")).exits(0).says("Example");
    }
}

#[test]
fn shells_complete_problem_names() {
    let sandbox = Sandbox::of_project();
    sandbox.judge("completions zsh").exits(0).says("JUDGE_COMPLETE");
    for line in ["judge wo", "judge stress wo"] {
        Ran::of(sandbox.command(&format!("-- {line}")).env("JUDGE_COMPLETE", "fish"))
            .says("word-ladder\nword-search");
    }
}
