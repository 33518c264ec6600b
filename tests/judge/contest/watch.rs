//! `judge --watch`.

use std::fs;

use super::{Running, SUM_PY};
use crate::support::Sandbox;

fn watching(sandbox: &Sandbox, arguments: &str) -> Running {
    let watch = Running::start(sandbox.command(&format!("--watch {arguments}")));
    watch.until("Watching");
    watch
}

/// Saves as editors do that write a new file and rename it, which is also one event and so one run.
fn save(sandbox: &Sandbox, name: &str, text: &str) {
    let draft = format!("{name}.tmp");
    fs::rename(sandbox.write(&draft, text).path(&draft), sandbox.path(name)).unwrap();
}

#[test]
fn every_kind_of_save_is_judged() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    let watch = watching(&sandbox, "sum");
    sandbox.write("solutions/sum.py", "print('Four')\n");
    watch.run_with("found Four");
    save(&sandbox, "cases/sum/1.out", "four\n");
    watch.run_with("expected four");
    save(&sandbox, "judge.toml", "ignore-case = true\n");
    watch.run_with("AC ");
    save(&sandbox, "cases/sum/problem.toml", "ignore-cse = false\n");
    watch.run_with("unknown key");
    fs::remove_file(sandbox.path("cases/sum/problem.toml")).unwrap();
    watch.run_with("AC ");
    sandbox.case("sum/new/deep/2", "1\n", "five\n");
    watch.run_with("expected five");
}

#[test]
fn it_follows_the_file_just_saved_and_ignores_litter() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    sandbox.case("other/1", "1\n", "1\n").write("solutions/other.py", SUM_PY);
    let watch = watching(&sandbox, "");
    for litter in
        ["solutions/.sum.py.swp", "solutions/sum.py~", "solutions/target/x.rs", "cases/sum/.1.in.swp", "log"]
    {
        sandbox.write(litter, "");
    }
    save(&sandbox, "solutions/other.py", "print(1)\n");
    let run = watch.until("Watching");
    assert!(run.contains("other") && !run.contains("sum"), "{run}");
    save(&sandbox, "cases/sum/1.out", "3\n");
    let run = watch.until("Watching");
    assert!(run.contains("sum") && !run.contains("other"), "{run}");
    fs::rename(sandbox.path("cases/sum"), sandbox.path("../moved-out")).unwrap();
    assert!(!watch.until("Watching").contains("other"));
}

#[test]
fn a_header_outside_the_workspace_is_watched() {
    let main = "#include <stdio.h>\n#include \"../../shared/answer.h\"\nint main(void) { printf(\"%d\\n\", ANSWER); }\n";
    let sandbox = Sandbox::sum("sum.c", main);
    sandbox.write("../shared/answer.h", "#define ANSWER 3\n");
    let watch = watching(&sandbox, "");
    save(&sandbox, "../shared/answer.h", "#define ANSWER\n");
    watch.run_with("CE ");
    save(&sandbox, "../shared/answer.h", "#define ANSWER 4\n");
    watch.run_with("found 4");
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let sandbox = Sandbox::sum(
        "sum.py",
        "import sys, time\nprint('asleep', file=sys.stderr, flush=True)\ntime.sleep(200)\n",
    );
    let watch = Running::start(sandbox.command("sum --watch --case 1 --time-limit 300s"));
    watch.until("asleep");
    save(&sandbox, "solutions/sum.py", SUM_PY);
    let run = watch.until("Watching");
    assert!(run.contains("AC ") && !run.contains("JE") && !run.contains("error"), "{run}");
}

#[test]
fn the_case_that_failed_goes_first() {
    let sandbox = Sandbox::sum("sum.py", "print(3)\n");
    sandbox.case("sum/2", "2 2\n", "4\n");
    let watch = watching(&sandbox, "sum --fail-fast -j 1");
    save(&sandbox, "solutions/sum.py", "print(0)\n");
    let run = watch.until("Watching");
    assert!(run.contains("expected 4, found 0") && !run.contains("expected 3"), "{run}");
}

#[test]
fn a_lone_file_is_watched_with_the_cases_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.judge("--watch").exits(2).says("judge init");
    sandbox.write("a.py", SUM_PY).write("test/1.in", "1 2\n").write("test/1.out", "3\n");
    let watch = watching(&sandbox, "a.py");
    save(&sandbox, "a.py", "print(5)\n");
    watch.run_with("found 5");
    save(&sandbox, "test/1.out", "5\n");
    watch.run_with("AC ");
}

#[test]
fn a_new_case_is_judged_with_the_solution_and_not_the_brute_force_saved_before_it() {
    let sandbox = Sandbox::sum("sum.py", "print(3)");
    sandbox.write("solutions/sum/brute.py", "");
    let watch = watching(&sandbox, "");
    save(&sandbox, "solutions/sum/brute.py", "print(4)");
    watch.run_with("brute.py)");
    save(&sandbox, "cases/sum/1.out", "4\n");
    watch.run_with("expected 4, found 3");
}
