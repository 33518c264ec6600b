//! What is timed, against whom, and with what goal. A goal is held against the second contender.

use crate::measure::Goal::{self, Faster, Within};
use crate::measure::{Contender, Place, Row};
use crate::workloads as make;
use crate::{floors, heuristic};

pub fn contender(name: &'static str, command: impl Into<String>, says: &'static str) -> Contender {
    Contender { name, command: command.into(), says }
}

pub fn row<const N: usize>(
    work: &'static str,
    goal: Goal,
    prepare: fn(&Place),
    contenders: [Contender; N],
) -> Row {
    Row { work, goal, prepare, edited: &[], contenders: contenders.into() }
}

pub fn judge() -> Contender {
    contender("judge", "judge", "1 accepted")
}

pub fn toster(program: &str, says: &'static str) -> Contender {
    contender("toster", format!("toster --io cases/a {program}"), says)
}

pub fn stress(reference: &str, runs: u32) -> Contender {
    let command = format!("judge stress a --seed 1 --runs {runs} --reference {reference} --json");
    contender("judge", command, "\"failure\":null")
}

pub fn stressed(reference: &str, solution: &str, runs: u32) -> Contender {
    let command = format!("stressed --no-progress -n {runs} -s ./generator -c {reference} {solution}");
    contender("stressed", command, "passed")
}

fn same_line(number: u64) -> [String; 2] {
    [(); 2].map(|()| format!("{number:09}\n"))
}

pub fn all() -> Vec<Row> {
    let oj = |flags: &str| {
        contender("oj", format!("oj test -j 2 -d cases/a --no-print-input {flags}"), "test success")
    };
    let manifest = shlex::try_quote(env!("CARGO_MANIFEST_PATH")).unwrap();
    let compete = || contender("cargo-compete", "cargo compete test a", "Accepted");
    let starts =
        |arguments: &str| contender("bare starts", floors::command(&format!("--starts {arguments}")), "");
    let cmp = || {
        contender("`cat` and `cmp`", "sh -c 'for f in cases/a/*.in; do cat $f | cmp - ${f%in}out; done'", "")
    };
    let cpast = |reference: &str, runs: u32| {
        contender(
            "cpast",
            format!("cpast test -c {reference} -t solutions/a.cpp -g 'N[0,999999] N[0,999999]' -i {runs}"),
            "No testcases have failed",
        )
    };
    // A new variable makes a new version, so no stored run is used.
    let score = || contender("judge", "sh -c 'exec judge score --seeds 0..1000 --env RUN=$$'", "1000/1000");
    let pahcer = |flags: &str| contender("pahcer", format!("pahcer run {flags}"), "1000 / 1000");
    vec![
        row(
            "1,000 tiny cases, C++",
            Faster(3.3),
            make::with_bare_forks,
            [
                judge(),
                toster("./a.static", "1000 correct"),
                oj("-c ./a.static"),
                starts("./a.static 1000"),
                contender("bare forks", "./a.forking 1000", ""),
            ],
        ),
        row(
            "1,000 tiny cases, Rust",
            Faster(2.0),
            |place| make::rust_sums(place, 1000),
            [judge(), compete()],
        ),
        row(
            "1,000 tiny cases, Python",
            Faster(2.0),
            |place| make::python_sums(place, 1000),
            [judge(), toster("./a.script", "1000 correct")],
        ),
        row(
            "1,000 tiny cases, cold starts only",
            Within(1.15),
            |place| make::cpp_sums(place, 1000),
            [contender("judge", "env JUDGE_WARM=never judge", "1 accepted"), starts("./a.static 1000")],
        ),
        row(
            "3 samples, source unchanged",
            Faster(10.0),
            |place| make::rust_sums(place, 3),
            [
                judge(),
                compete(),
                contender(
                    "toster, given the executable",
                    "toster --io cases/a target/release/a",
                    "3 correct",
                ),
            ],
        ),
        row(
            "10 cases of 20 MB output",
            Faster(16.0),
            |place| make::copied(place, 10, 2_000_000, same_line),
            [judge(), oj("-c ./a.static"), toster("./a.static", "10 correct"), cmp()],
        ),
        row(
            "10 cases of a million floats, 1e-6",
            Faster(30.0),
            |place| {
                make::copied(place, 10, 1_000_000, |number| {
                    [format!("{:.7}\n", number as f64 / 997.0), format!("{:.9}\n", number as f64 / 997.0)]
                });
                place.write("judge.toml", "tolerance = 1e-6");
            },
            [judge(), oj("-c ./a.static -e 1e-6")],
        ),
        row(
            "A million lines, all wrong",
            Faster(10.0),
            |place| {
                make::copied(place, 1, 1_000_000, |number| {
                    [format!("{number}\n"), format!("{}\n", number + 1)]
                })
            },
            [contender("judge", "judge", "1 failed"), toster("./a.static", "1 wrong answer")],
        ),
        row(
            "Stress, C++ against C++, 5,000 runs",
            Faster(5.0),
            make::stress,
            [
                stress("reference.cpp", 5000),
                stressed("./a.static", "./a.static", 5000),
                cpast("reference.cpp", 5000),
                contender(
                    "quicktest",
                    "env HOME=. quicktest cmp -t solutions/a.cpp -c reference.cpp -g generator.cpp --test-cases 5000",
                    "5,000/5,000       AC",
                ),
            ],
        ),
        row(
            "Stress, C++ against Python, 1,000 runs",
            Faster(12.0),
            make::stress,
            [
                stress("reference.py", 1000),
                stressed("./a.script", "./a.static", 1000),
                cpast("reference.py", 1000),
            ],
        ),
        Row {
            edited: &["solutions/a.cpp"],
            ..row(
                "Edit to verdict, C++ with `bits/stdc++.h`",
                Faster(5.0),
                make::with_precompiled_header,
                [
                    judge(),
                    toster("solutions/a.cpp", "3 correct"),
                    contender("`g++ -O2`", "g++ -O2 solutions/a.cpp", ""),
                    contender(
                        "g++ with the header precompiled",
                        "g++ -std=gnu++2b -O2 -include all.h -static -fuse-ld=gold -s -Wl,--build-id=none solutions/a.cpp",
                        "",
                    ),
                ],
            )
        },
        Row {
            edited: &["solutions/a.cpp"],
            ..row(
                "Edit to verdict, C++ with pragmas and `pb_ds`",
                Faster(3.0),
                make::with_template,
                [judge(), contender("`g++ -O2`", "g++ -std=gnu++2b -O2 solutions/a.cpp", "")],
            )
        },
        Row {
            edited: &["solutions/a.rs"],
            ..row(
                "Edit to verdict, Rust",
                Within(1.1),
                |place| make::rust_sums(place, 3),
                [judge(), contender("`rustc -O`", "rustc -O solutions/a.rs", ""), compete()],
            )
        },
        Row {
            edited: &["solutions/Main.java"],
            ..row(
                "Edit to verdict, Java",
                Goal::None,
                make::java_sums,
                [
                    judge(),
                    contender(
                        "`javac` and `java`",
                        "sh -c 'javac -d . solutions/Main.java && for f in cases/main/*.in; do java Main < $f; done'",
                        "",
                    ),
                ],
            )
        },
        Row {
            edited: &["solutions/a.cpp"],
            ..row(
                "Edit to the failing test and line, C++",
                Goal::None,
                make::cpp_overflow,
                [
                    contender("judge", "judge --explain", "solutions/a.cpp:7: signed overflow"),
                    contender(
                        "`g++` with sanitizers",
                        "sh -c 'g++ -g -fsanitize=address,undefined solutions/a.cpp -o a && ./a < cases/a/1.in'",
                        "signed integer overflow",
                    ),
                ],
            )
        },
        row(
            "100,000 exchanges with an interactor",
            Within(1.3),
            make::interactive,
            [judge(), contender("two pipes", floors::command("--pipes ./talk ./a.dynamic"), "")],
        ),
        row(
            "A checker on each of 1,000 cases",
            Faster(2.0),
            make::with_checker,
            [judge(), oj("-c ./a.static --judge-command ./check")],
        ),
        row(
            "10,000 tiny cases",
            Faster(2.0),
            |place| make::cpp_sums(place, 10_000),
            [judge(), toster("./a.static", "10000 correct")],
        ),
        row(
            "1,000 problems of 3 cases",
            Goal::None,
            |place| make::many_problems(place, 1000),
            [contender("judge", "judge", "1000 accepted")],
        ),
        row(
            "One case of 200 MB",
            Goal::None,
            |place| make::copied(place, 1, 20_000_000, same_line),
            [judge(), cmp()],
        ),
        row(
            "One line of 100 MB",
            Goal::None,
            |place| make::copied(place, 1, 10_000_000, |number| [(); 2].map(|()| format!("{number:09} "))),
            [judge(), cmp()],
        ),
        row(
            "10 cases of 20 MB, saved with CRLF",
            Faster(8.0),
            |place| make::copied(place, 10, 2_000_000, |number| [(); 2].map(|()| format!("{number:08}\r\n"))),
            [judge(), oj("-c ./a.static")],
        ),
        row(
            "Grade 200 Python files on 20 cases",
            Goal::None,
            make::class,
            [contender("judge", "sh -c 'rm -rf results; judge grade class --out results'", "author-199")],
        ),
        row(
            "10,000 wrong cases, with all four reports",
            Goal::None,
            make::all_wrong,
            [
                contender(
                    "judge",
                    "judge --report r.json --report r.xml --report r.html --report r.csv",
                    "1 failed",
                ),
                toster("./a.static", "10000 wrong"),
            ],
        ),
        row(
            "Verify 2 solutions on a scored package of 10,000 cases",
            Goal::None,
            make::scored_package,
            [contender("judge", "judge verify a", "2 solutions as expected")],
        ),
        row(
            "Scale a sort up to a million numbers, in 5 shapes",
            Goal::None,
            make::sorting,
            [contender("judge", "judge scale a", "at n = 1,000,000")],
        ),
        row("Score 1,000 seeds, pahcer as it comes", Faster(3.0), heuristic::contest, [score(), pahcer("")]),
        row(
            "Score 1,000 seeds, pahcer given the built programs",
            Faster(1.0),
            heuristic::contest,
            [score(), pahcer("--setting-file built.toml --no-compile")],
        ),
        Row {
            edited: &["solutions/a.rs"],
            ..row(
                "Edit to a judged bundle, from 300 Rust modules",
                Goal::None,
                make::library,
                [
                    contender("judge", "judge bundle a", "mod m7"),
                    contender("`rustc -O` on them all", "rustc -O solutions/a.rs", ""),
                ],
            )
        },
        row(
            "The first build of the tool",
            Faster(2.0),
            |_| {},
            [
                contender(
                    "judge",
                    format!(
                        "sh -c 'cargo run --locked --manifest-path \"$0\" --target-dir $(mktemp -d -p .) --bin judge -- -V' {manifest}"
                    ),
                    "Running",
                ),
                contender(
                    "cargo-compete",
                    "sh -c 'cargo install --locked cargo-compete@0.10.7 --root $(mktemp -d -p .)'",
                    "Installed",
                ),
            ],
        ),
    ]
}
