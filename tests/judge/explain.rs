//! What comes after a verdict: the failing test, its line, `judge accept`, and running by hand.

mod bugs;
mod formats;

use crate::support::{Sandbox, has};

const DOUBLES: &str = "for _ in range(int(input())):\n    n = int(input())\n    print(2 * n + (n == 7))\n";

fn with(file: &str, source: &str, input: &str, expected: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("solutions/{file}"), source).case("a/1", input, expected);
    sandbox
}

#[test]
fn a_failing_test_is_shown_only_when_asked_and_can_be_kept() {
    let sandbox = with("a.py", DOUBLES, "3\n1\n7\n2\n", "2\n14\n4\n");
    sandbox.judge("a").exits(1).never_says("test 2 of 3").says("add --explain");
    let ran = sandbox.judge("a --explain");
    ran.exits(1).says("test 2 of 3 fails");
    let (_, add) = ran.stdout.lines().find_map(|line| line.split_once("keep     judge ")).unwrap();
    sandbox.judge(add).exits(0);
    assert_eq!([sandbox.read("cases/a/case-1.in"), sandbox.read("cases/a/case-1.out")], ["1\n7\n", "14\n"]);

    let events = sandbox.judge("a --case 1 --explain --events").events();
    let [.., judged, explained] = &events[..] else { panic!("{events:?}") };
    assert_eq!([&judged["event"], &explained["event"]], ["judged", "explained"]);
    assert_eq!(explained["test"]["printed"], "15\n");
}

#[test]
fn a_file_that_is_one_test_gets_nothing() {
    let running_sum =
        "s = 0\nfor _ in range(int(input())):\n    n = int(input())\n    s += n\n    print(s + (n == 7))\n";
    let ranks =
        "a = [int(input()) for _ in range(int(input()))]\nfor x in a:\n    print(sum(y <= x for y in a))\n";
    for (source, expected) in [(running_sum, "1\n8\n10\n11\n"), (ranks, "1\n4\n3\n1\n")] {
        let json =
            with("a.py", source, "4\n1\n7\n2\n1\n", expected).judge("a --explain --json").exits(1).json();
        assert!(json["results"][0]["cases"][0]["test"].is_null(), "{json}");
    }
}

#[test]
fn a_spec_gives_the_boundaries_that_nothing_else_does() {
    // A test's second line is there only for some, and the solution reads it without using it.
    let source = "import sys\nfor _ in range(int(input())):\n    k = input()\n    if k == 'b': sys.stdin.readline()\n    print(k.upper())\n";
    let sandbox = with("a.py", source, "5\na\nb\n5\na\na\nb\n6\n", "A\nB\nA\nA\nC\n");
    sandbox
        .write("cases/a/input.spec", "t = 1..9\nrepeat t {\none of {\n\"a\"\n{\n\"b\"\nx = 1..9\n}\n}\n}\n");
    let json = sandbox.judge("a --explain --json").exits(1).json();
    assert_eq!(json["results"][0]["cases"][0]["test"]["input"], "1\nb\n6\n", "{json}");
}

#[test]
fn warnings_come_with_a_failure_also_from_the_cache() {
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  if (n = 3) printf(\"%d\\n\", n);\n}\n";
    let sandbox = with("a.c", source, "4\n", "4\n");
    for _ in 0..2 {
        sandbox.judge("a --explain").exits(1).says("a.c:5: this condition assigns").says("if (n = 3)");
    }
}

#[test]
fn accept_writes_the_narrowest_setting_and_keeps_the_rest() {
    let sandbox = with("a.py", "print('Yes' if input() == '1' else '1.0000000355')", "1\n", "YES\n");
    sandbox.case("a/2", "2\n", "1.00000000\n").write("cases/a/problem.toml", "# mine\n[expect]\n");
    sandbox.judge("a").exits(1).says("judge accept a --case 1");
    sandbox.judge("accept a --case 1").exits(0).says("Set `ignore-case = true` in");
    assert_eq!(sandbox.judge("a --json").cases(), "1:AC 2:WA");
    sandbox.judge("accept a").exits(0).says("tolerance = 1e-6");
    sandbox.judge("a").exits(0);
    assert!(sandbox.read("cases/a/problem.toml").contains("# mine"));
}

#[test]
fn another_answer_passes_until_its_case_changes() {
    let sandbox = with("a.py", "print(9, 5000)", "5009\n", "5000 9\n");
    sandbox.judge("bundle a").exits(1).says("judge accept");
    sandbox.judge("accept a").exits(0).says("1.alt1");
    sandbox.judge("a").exits(0).says("on 1, the output is the one that `judge accept` kept");
    sandbox.judge("bundle a").exits(0);
    sandbox.write("solutions/a.py", "print(5000, 9)").judge("a").exits(0);
    sandbox.write("solutions/a.py", "print(9, 500)").judge("a").exits(1);
    sandbox.case("a/1", "5008\n", "5000 8\n").write("solutions/a.py", "print(9, 5000)");
    sandbox.judge("a").exits(1).says("no longer right: cases/a/1.alt1");
}

#[test]
fn accept_writes_a_first_answer_and_refuses_a_crash() {
    let sandbox = with("a.py", "print(6 // int(input()))", "0\n", "0\n");
    sandbox.write("cases/a/2.in", "2\n");
    sandbox.judge("accept a").exits(2).says("1 is not accepted: it gets RE");
    assert_eq!(sandbox.read("cases/a/2.out").trim(), "3");
    assert!(!sandbox.path("cases/a/1.alt1").exists());
}

#[test]
fn run_takes_a_case_and_defines_local_when_asked() {
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\n#ifdef LOCAL\nn++;\n#endif\nprintf(\"%d\", n); }\n";
    let sandbox = with("a.c", source, "4\n", "4\n");
    assert_eq!(sandbox.judge("run a --case 1").exits(0).stdout, "4");
    assert_eq!(sandbox.judge("run a --case 1 --local").exits(0).stdout, "5");
    sandbox.judge("run a --case 9").exits(2).says("there is no case `9`");
}

#[test]
fn a_debugger_stops_at_the_crash_with_the_cases_input() {
    let sandbox = with("a.py", "n = int(input())\nprint(1 // (n - 41))\n", "41\n", "0\n");
    sandbox
        .judge_with_stdin("run a --case 1 --debugger", "c\np n + 1\nq\n")
        .says("ZeroDivisionError")
        .says("42");
    if has("gdb") {
        let source =
            "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); return n / (n - 41); }\n";
        let sandbox = with("a.c", source, "41\n", "0\n");
        sandbox.judge_with_stdin("run a --case 1 --debugger", "p n + 1\n").says("$1 = 42");
    }
}

#[test]
fn undefined_behaviour_is_found_in_a_pass_and_repeated_until_the_solution_changes() {
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  volatile int twice = n + n;\n  puts(\"0\");\n}\n";
    let sandbox = with("a.c", source, "2000000000\n", "0\n");
    sandbox.judge("a --explain").exits(0).says("a.c:5: signed overflow");
    sandbox.judge("bundle a").exits(0).says("undefined behaviour on 1").says("a.c:5: signed overflow");
    sandbox.write("solutions/a.c", source.replace("n + n", "n - n"));
    sandbox.judge("bundle a").exits(0).never_says("undefined");
}
