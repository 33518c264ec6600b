//! `judge grade`.

mod arrival;
mod regrade;
#[cfg(target_os = "linux")]
mod slurm;
mod students;

pub use regrade::released_course;

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Ran, SUM_C, Sandbox, wait_until};

/// Only Linux can confine programs, and elsewhere the tests trust their own.
pub const GRADE: &str = if cfg!(target_os = "linux") { "grade class" } else { "grade class --unconfined" };

/// The problem `sum` with three cases, and no submission yet.
pub fn course() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("sum/1", "1 2\n", "3\n").case("sum/2", "2 2\n", "4\n").case("sum/3", "5 0\n", "5\n");
    sandbox
}

/// Distinct programs that take `pause` milliseconds on each case. Every third is wrong on one case.
fn enrol(sandbox: &Sandbox, authors: usize, pause: usize) {
    for author in 1..=authors {
        let slip = if author % 3 == 0 { " + (b == 0)" } else { "" };
        let source = format!(
            "// {author}\n#include <stdio.h>\n#include <unistd.h>\n\
             int main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); usleep({pause}000); printf(\"%d\\n\", a + b{slip}); }}\n"
        );
        sandbox.write(&format!("class/s{author}/sum.c"), source);
    }
}

/// The table that `enrol` earns.
fn earned(authors: usize) -> Vec<String> {
    let line = |author| format!("s{author} {}", if author % 3 == 0 { "WA 2/3 0" } else { "AC 3/3 1" });
    ["author sum solved".to_owned()].into_iter().chain((1..=authors).map(line)).collect()
}

pub fn grade(sandbox: &Sandbox, options: &str) -> Ran {
    sandbox.judge(&format!("{GRADE} --out results {options}"))
}

pub fn table(ran: &Ran) -> Vec<String> {
    ran.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

fn records(sandbox: &Sandbox) -> Vec<PathBuf> {
    judge::support::files::walk(&sandbox.path("results/records")).flatten().map(|(_, path)| path).collect()
}

fn results(ran: &Ran) -> Vec<Value> {
    ran.json()["results"].as_array().unwrap().clone()
}

#[test]
fn failures_are_results_and_the_table_shows_them() {
    let sandbox = course();
    sandbox.case("Echo-It/1", "x\n", "x\n").write("cases/Echo-It/problem.toml", "time-limit = \"200ms\"");
    sandbox.write("class/ada/sum.c", SUM_C).write("class/ada/echo_it.c", "int main(void) { for (;;); }");
    sandbox.write("class/bo 2/SUM.c", SUM_C.replace("a + b", "a * b")).write("class/bo 10/sum.c", "not C");
    fs::create_dir(sandbox.path("class/cy")).unwrap();
    let lines =
        ["author Echo-It sum solved", "ada TLE 0/1 AC 3/3 1", "bo 2 - WA 1/3 0", "bo 10 - CE 0", "cy - - 0"];
    assert_eq!(table(grade(&sandbox, "").exits(0)), lines);

    let wrong = &results(grade(&sandbox, "--json").exits(0).says("nothing new to judge"))[2];
    assert_eq!([&wrong["author"], &wrong["problem"], &wrong["verdict"]], ["bo 2", "sum", "WA"]);
    assert_eq!(wrong["host"], judge::os::host_name());
}

#[test]
fn scores_are_summed_and_new_points_need_no_new_runs() {
    let sandbox = Sandbox::new();
    sandbox.case("sum/small/1", "2 2\n", "4\n").case("sum/big/1", "5 7\n", "12\n");
    sandbox.write("class/ada/sum.c", SUM_C).write("class/bo/sum.c", SUM_C.replace("a + b", "a * b"));
    sandbox.write("cases/sum/problem.toml", "[points]\nsmall = 30\nbig = 70\n");
    assert_eq!(table(&grade(&sandbox, "")), ["author sum solved score", "ada AC 100 1 100", "bo WA 30 0 30"]);
    sandbox.write("cases/sum/problem.toml", "[points]\nsmall = 12.5\nbig = 70\n");
    assert_eq!(results(grade(&sandbox, "--json").says("nothing new"))[1]["score"], 12.5);
}

#[test]
fn the_best_of_an_authors_files_counts_and_all_are_reported() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", "not C").write("class/ada/sum.cc", SUM_C);
    assert_eq!(table(&grade(&sandbox, ""))[1], "ada AC 3/3 1");
    assert_eq!(results(&grade(&sandbox, "--json")).len(), 2);
}

#[test]
fn wide_letters_keep_the_columns_straight() {
    let sandbox = course();
    sandbox.write("class/李小龙/sum.c", SUM_C);
    assert_eq!(grade(&sandbox, "").stdout, "author  sum     solved\n李小龙  AC 3/3  1\n");
}

#[test]
fn no_file_is_dropped_in_silence() {
    let sandbox = course();
    sandbox.case("other/1", "1 1\n", "2\n");
    sandbox.write("class/ada/sum.c", SUM_C).write("class/bo/summ.c", SUM_C).write("class/bo/sum.docx", "");
    sandbox.write("class/sum.c", SUM_C).write("class/cy/src/sum.rar", SUM_C).write("class/cy/.DS_Store", "");
    sandbox.write("class/di/sum.c", " ".repeat(5 << 20));
    let ran = grade(&sandbox, "");
    ran.exits(2)
        .says("summ.c is named after no problem; did you mean `sum`?")
        .says("sum.docx is in no language");
    ran.says("sum.c has no author").says("unpack it there").says(".DS_Store").says("larger than the limit");
    assert_eq!(table(&ran)[1..3], ["ada AC 3/3 1", "bo - 0"]);
}

#[test]
fn nothing_to_judge_is_no_success() {
    let sandbox = course();
    grade(&sandbox, "").exits(2).says("class is not a folder");
    fs::create_dir(sandbox.path("class")).unwrap();
    grade(&sandbox, "").exits(2).says("there is nothing to judge");
    sandbox.write("cases/open/1.in", "1 2\n").write("class/ada/open.c", SUM_C);
    grade(&sandbox, "").exits(2).says("has no case with an expected output");
    grade(&sandbox, "--shard 0/2").exits(2).says("K from 1 to N");
}

#[test]
fn identical_files_are_judged_once_and_each_keeps_its_own_name() {
    let sandbox = course();
    for (author, source) in [("ada", SUM_C), ("bo", SUM_C), ("cy", "not C"), ("di", "not C")] {
        sandbox.write(&format!("class/{author}/sum.c"), source);
    }
    let results =
        results(grade(&sandbox, "--json").says("4 submissions; judged 2 distinct programs in 3 runs"));
    let complaint = results[3]["message"].as_str().unwrap().replace('\\', "/");
    assert!(complaint.contains("class/di/sum.c:1") && !complaint.contains("class/cy"), "{complaint}");
}

#[test]
fn only_what_a_change_touches_is_judged_again() {
    let sandbox = course();
    enrol(&sandbox, 3, 0);
    sandbox.case("other/1", "1 1\n", "2\n").write("class/s1/other.c", SUM_C);
    grade(&sandbox, "").says("judged 4 distinct programs in 10 runs");
    sandbox.case("sum/3", "5 1\n", "6\n");
    assert_eq!(table(grade(&sandbox, "").says("judged 3 distinct programs in 3 runs"))[3], "s3 - AC 3/3 1");
    sandbox.write("class/s2/sum.c", SUM_C);
    grade(&sandbox, "").says("judged 1 distinct program in 3 runs");
    sandbox.write("cases/other/problem.toml", "compare = \"exact\"");
    grade(&sandbox, "").says("judged 1 distinct program in 1 run");
    grade(&sandbox, "--time-limit 3s").says("in 10 runs");
    sandbox.write("judge.toml", "[languages.c]\nflags = \"-O1\"");
    grade(&sandbox, "").says("in 10 runs");

    let moved = Sandbox::new();
    for name in ["cases", "class", "results", "judge.toml"] {
        fs::rename(sandbox.path(name), moved.path(name)).unwrap();
    }
    grade(&moved, "").exits(0).says("nothing new to judge");
}

#[test]
fn a_checker_and_its_headers_are_part_of_the_key_and_its_errors_are_tried_again() {
    let sandbox = course();
    sandbox
        .write("class/ada/sum.c", SUM_C)
        .write("cases/sum/check.c", "#include \"code.h\"\nint main(void) { return CODE; }");
    sandbox.write("cases/sum/problem.toml", "checker = { file = \"check.c\", protocol = \"kattis\" }");
    for (code, line, exit) in
        [(42, "ada AC 3/3 1", 0), (43, "ada WA 0/3 0", 0), (7, "ada JE 0/3 0", 2), (7, "ada JE 0/3 0", 2)]
    {
        sandbox.write("cases/sum/code.h", format!("#define CODE {code}\n"));
        assert_eq!(table(grade(&sandbox, "").exits(exit).says("in 3 runs"))[1], line);
    }
}

#[test]
fn a_missing_compiler_leaves_the_rest_judged() {
    let sandbox = course();
    sandbox.write("judge.toml", "[languages.cobol]\nextensions = [\"cob\"]\nrun = \"no-such-tool {source}\"");
    sandbox.write("class/ada/sum.c", SUM_C).write("class/bo/sum.cob", "1").write("class/cy/sum.cob", "2");
    let ran = grade(&sandbox, "");
    ran.exits(2).says("and 1 other file could not be judged").says("no-such-tool");
    assert_eq!(table(&ran)[1..], ["ada AC 3/3 1", "bo JE 0", "cy JE 0"]);
}

#[test]
fn a_packages_derived_time_limit_is_kept_with_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/sum/problem.yaml", "name: Sum\n").write("cases/sum/submissions/accepted/a.c", SUM_C);
    sandbox.write("cases/sum/data/secret/1.in", "1 2\n").write("cases/sum/data/secret/1.ans", "3\n");
    sandbox.write("class/ada/sum.c", SUM_C);
    assert_eq!(table(grade(&sandbox, "").exits(0).says("the time limit of sum is 1 s"))[1], "ada AC 1/1 1");
    grade(&sandbox, "").says("nothing new").never_says("the time limit");
}

#[test]
fn the_files_that_a_package_adds_to_each_submission_are_part_of_the_key() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/sum/problem.yaml", "name: Sum\n").write(
        "class/ada/sum.c",
        SUM_C.replace("a + b", "add(a, b)").replace("int main", "#include \"add.h\"\nint main"),
    );
    sandbox.write("cases/sum/data/secret/1.in", "1 2\n").write("cases/sum/data/secret/1.ans", "3\n");
    for (sign, line) in [('+', "ada AC 1/1 1"), ('-', "ada WA 0/1 0")] {
        sandbox.write("cases/sum/include/c/add.h", format!("#define add(a, b) a {sign} b\n"));
        assert_eq!(table(&grade(&sandbox, "--time-limit 2s"))[1], line);
    }
}

#[test]
fn shards_at_once_cover_everything_once() {
    let sandbox = course();
    enrol(&sandbox, 8, 0);
    std::thread::scope(|scope| {
        for shard in 1..=4 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                grade(sandbox, &format!("--shard {shard}/4")).exits(0).says("judged 2 distinct programs");
            });
        }
    });
    assert_eq!(table(grade(&sandbox, "").exits(0).says("nothing new")), earned(8));
}

#[test]
fn a_killed_run_goes_on_where_it_was() {
    let sandbox = course();
    enrol(&sandbox, 8, 100);
    let mut first =
        sandbox.command(&format!("{GRADE} --out results -j 1")).stdout(Stdio::null()).spawn().unwrap();
    wait_until("two are stored", || records(&sandbox).len() >= 2);
    first.kill().and_then(|()| first.wait()).unwrap();
    let left = 8 - records(&sandbox).len();
    assert_eq!(table(grade(&sandbox, "-j 4").exits(0).says(&format!("judged {left} distinct"))), earned(8));
}

#[test]
fn a_file_that_changes_during_the_run_leaves_no_result_under_its_old_key() {
    let sandbox = course();
    enrol(&sandbox, 4, 200);
    let mut command = sandbox.command(&format!("{GRADE} --out results -j 1"));
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("one is stored", || !records(&sandbox).is_empty());
    sandbox.write("cases/sum/3.out", "66\n");
    Ran::from(run.wait_with_output().unwrap()).exits(2).says("changes during the run");
    sandbox.write("cases/sum/3.out", "5\n");
    assert_eq!(table(&grade(&sandbox, "")), earned(4));
}

#[test]
fn a_torn_record_is_made_again_and_a_newer_format_is_refused() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", SUM_C);
    grade(&sandbox, "").exits(0);
    let record = &records(&sandbox)[0];
    let whole = fs::read_to_string(record).unwrap();
    for length in [0, whole.len() / 2] {
        fs::write(record, &whole[..length]).unwrap();
        grade(&sandbox, "").exits(0).says("in 3 runs");
    }
    fs::write(record, whole.replace("\"version\":2", "\"version\":3")).unwrap();
    grade(&sandbox, "").exits(2).says("has format 3");
}

#[cfg(target_os = "linux")]
#[test]
fn a_submission_reaches_neither_anothers_work_nor_the_answers() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", SUM_C).write("results/note", "secret");
    let [ada, answer, note] =
        ["class/ada/sum.c", "cases/sum/1.out", "results/note"].map(|name| sandbox.path(name));
    sandbox.write("class/bo/sum.c", format!("#include {ada:?}\n"));
    let peek = format!(
        "if (fopen({ada:?}, \"r\") || fopen({answer:?}, \"r\") || fopen({note:?}, \"a\")) return 1; long"
    );
    sandbox.write("class/cy/sum.c", SUM_C.replace("long", &peek));
    fs::create_dir(sandbox.path("class/di")).unwrap();
    std::os::unix::fs::symlink(ada, sandbox.path("class/di/sum.c")).unwrap();
    let ran = grade(&sandbox, "");
    assert_eq!(
        table(ran.says("di/sum.c is a link"))[1..],
        ["ada AC 3/3 1", "bo CE 0", "cy AC 3/3 1", "di - 0"]
    );
}

#[test]
fn reports_list_an_author_who_has_nothing_to_judge() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", SUM_C).write("class/forgetful/.keep", "");
    grade(&sandbox, "--report marks.csv --report marks.html").exits(0);
    assert!(
        sandbox.read("marks.csv").contains("forgetful")
            && sandbox.read("marks.html").contains(r#""author":"forgetful""#)
    );
}
