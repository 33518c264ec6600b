//! No damaged file makes a reader panic. Each folder here reads well as it is, and has one file damaged at a time.

use std::path::Path;

use anyhow::{Result, ensure};
use proptest::prelude::*;

use super::workspace::{Request, Workspace};
use crate::support::{damaged, files};

type Files = &'static [(&'static str, &'static str)];

const SETTINGS: Files = &[
    (
        "cases/p/problem.toml",
        "site = 'kattis'\ngrader = ['grader.c']\nshown = ['{a,b}/*']\n[points]\na = { points = 30, per-case = true }\n\
         b = 70\n[includes]\nb = ['a']\n[tests]\nb = ['spec 2', 'gen.py 5 \"x y\"']\n[expect]\n'brute.c' = 30\n",
    ),
    (
        "judge.toml",
        "[sites.school]\nhosts = ['a.b']\nstack = { java = '64MiB' }\nruns-as = { python = 'pypy' }\n",
    ),
    (
        "cases/.contests.json",
        r#"{"version":1,"current":"a","by_title":{"a":{"folder":"","problems":["p"]}}}"#,
    ),
    ("cases/p/a/1.alt1", "judge-answer 1 0123456789abcdef\n3\n"),
    ("cases/p/a/1.in", ""),
    ("cases/p/grader.c", ""),
    ("cases/p/gen.py", ""),
    ("cases/p/input.spec", ""),
    ("solutions/p/brute.c", ""),
];

const LIBRARY_CHECKER: Files = &[
    (
        "cases/p/info.toml",
        "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.cpp'\nnumber = 2\n\
         [[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nA = 70\nB = 0.5\nC = 'x'\n",
    ),
    ("cases/p/hash.json", r#"{"big_00.in": "0a", "big_00.out": "1b"}"#),
    ("cases/p/gen/example_00.in", ""),
    ("cases/p/gen/big.cpp", ""),
    ("cases/p/checker.cpp", ""),
    ("cases/p/verifier.cpp", ""),
    ("cases/p/sol/correct.cpp", ""),
    ("cases/p/sol/wa.cpp", ""),
    ("common/testlib.h", ""),
];

const TPS: Files = &[
    (
        "cases/p/problem.json",
        r#"{"name": "p", "type": "Batch", "time_limit": 2.0, "memory_limit": 256, "num_processes": 1,
            "has_grader": false, "has_checker": false}"#,
    ),
    (
        "cases/p/subtasks.json",
        r#"{"subtask_sensitive_validators": ["v.py {subtask}"], "subtasks": {"a": {"score": 30}, "b": {"score": 70}}}"#,
    ),
    (
        "cases/p/solutions.json",
        r#"{"a.py": {"verdict": "model_solution"}, "b.py": {"verdict": "incorrect", "except": {"a": "correct"}}}"#,
    ),
    (
        "cases/p/gen/data",
        "@testset t\ng 1 '2 3' # c\n@subtask a\n@include t\n@subtask b\n@include a\nmanual m.in\n",
    ),
    ("cases/p/gen/g.py", ""),
    ("cases/p/gen/manual/m.in", ""),
    ("cases/p/validator/v.py", ""),
    ("cases/p/solution/a.py", ""),
    ("cases/p/solution/b.py", ""),
];

const GENERATORS: Files = &[
    (
        "cases/p/generators/generators.yaml",
        "data:\n  sample:\n    data:\n      - '': {in: 1 2}\n  secret:\n    include: [sample]\n    data:\n      \
         - a: {generate: 'g.py {seed:1} {count}', count: 2}\n      - b: g.py {name}\n      - c: {data: {d: {copy: m}}}\n",
    ),
    ("cases/p/submissions/accepted/a.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n"),
    ("cases/p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}"),
    ("cases/p/generators/g.py", ""),
    ("cases/p/generators/m.in", ""),
];

const FOLDERS: [Files; 4] = [SETTINGS, LIBRARY_CHECKER, TPS, GENERATORS];

fn read(folder: Files, changed: Option<(&str, &str)>) -> Result<()> {
    let root = tempfile::tempdir()?;
    for (name, text) in folder.iter().copied().chain(changed) {
        files::replace(&root.path().join(name), text)?;
    }
    let request = Request { problems: vec![Path::new("p").into()], ..Request::default() };
    let selection = Workspace::find_from(root.path())?.select(&request)?;
    ensure!(selection.errors.is_empty(), "{:?}", selection.errors);
    Ok(())
}

/// A folder, one of its files that has text, and that text damaged.
fn damage() -> impl Strategy<Value = (Files, &'static str, String)> {
    let texts =
        |folder: Files| folder.iter().filter(|file| !file.1.is_empty()).map(move |file| (folder, file));
    prop::sample::select(Vec::from_iter(FOLDERS.into_iter().flat_map(texts)))
        .prop_flat_map(|(folder, &(name, text))| (Just(folder), Just(name), damaged(text)))
}

#[test]
fn the_folders_read_as_they_are() {
    for folder in FOLDERS {
        read(folder, None).unwrap();
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(256))]

    #[test]
    fn a_damaged_file_never_panics((folder, name, text) in damage()) {
        let _ = read(folder, Some((name, &text)));
    }
}
