//! `judge add`.

use super::{SUM_PY, listing};
use crate::support::Sandbox;

#[test]
fn files_and_pipes_become_plain_cases_under_free_names() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    let utf16: Vec<_> = "\u{feff}4\u{a0}5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("in.txt", utf16).write("out.txt", "\u{feff}9");
    sandbox.judge("add su in.txt out.txt").exits(0);
    assert_eq!([sandbox.read("cases/sum/case-1.in"), sandbox.read("cases/sum/case-1.out")], ["4 5\n", "9\n"]);
    sandbox.judge_with_stdin("add sum in.txt - --name big/one", "9\n").exits(0);
    sandbox.judge("sum").exits(0);

    // A new input must not pair up with a stray answer.
    sandbox.write("cases/sum/Case_2.ans", "1\n");
    sandbox.judge_with_stdin("add sum", b"caf\xe9\xc2\xa0").exits(0).says("not checked");
    assert_eq!(std::fs::read(sandbox.path("cases/sum/case-3.in")).unwrap(), b"caf\xe9\xc2\xa0\n");
}

#[test]
fn exact_cases_are_kept_byte_for_byte() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    sandbox.write("cases/sum/problem.toml", "compare = \"exact\"\n");
    sandbox.judge_with_stdin("add sum", "1\u{a0}2\r\n").exits(0);
    assert_eq!(sandbox.read("cases/sum/case-1.in"), "1\u{a0}2\r\n");
}

#[test]
fn a_reference_gives_the_expected_output() {
    let sandbox = Sandbox::sum("sum.py", "print(0)\n");
    sandbox.judge_with_stdin("add sum --reference", "5 6\n").exits(2).says("brute");
    sandbox.write("solutions/sum/brute.py", SUM_PY).write("solutions/sum/other.py", "print('other')\n");
    sandbox.judge_with_stdin("add sum --reference", "5 6\n").exits(0);
    sandbox.judge_with_stdin("add sum --reference other.py", "5 6\n").exits(0);
    assert_eq!(
        [sandbox.read("cases/sum/case-1.out"), sandbox.read("cases/sum/case-2.out")],
        ["11\n", "other\n"]
    );
}

#[test]
fn a_mistake_adds_nothing() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    sandbox.judge_with_stdin("add sum --reference sum.py", "x\n").exits(2).says("ValueError");
    sandbox.judge_with_stdin("add sum --name 1", "5 6\n").exits(2).says("already has `1`");
    sandbox.judge_with_stdin("add sum --name ../up", "5 6\n").exits(2);
    sandbox.judge_with_stdin("add sum - missing.txt", "5 6\n").exits(2).says("missing.txt");
    sandbox.judge_with_stdin("add sum - -", "5 6\n").exits(2);
    sandbox.judge_with_stdin("add smu", "5 6\n").exits(2).says("sum");
    sandbox.judge("add sum").exits(2).says("empty");
    assert_eq!(
        (listing(&sandbox, "cases"), listing(&sandbox, "cases/sum")),
        ("sum".into(), "1.in 1.out".into())
    );
}

#[test]
fn a_whole_leetcode_example_gives_both_files() {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    sandbox.write("cases/sum/problem.toml", "signature = 'int add(int a, int b)'");
    sandbox.judge_with_stdin("add sum", "Input: a = 4, b = 5\nOutput: 9\nExplanation: 4 + 5\n").exits(0);
    assert_eq!(
        [sandbox.read("cases/sum/case-1.in"), sandbox.read("cases/sum/case-1.out")],
        ["a = 4, b = 5\n", "9\n"]
    );
}
