//! Finding and pairing cases, and never being falsely green.

use crate::support::{CAT_RS, Sandbox};

/// A workspace whose problem `echo` is solved by copying the input.
pub fn echo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/echo.rs", CAT_RS);
    sandbox
}

/// Asserts the verdict of each (printed, expected) pair under some settings.
#[track_caller]
fn assert_verdicts(settings: &str, table: &[(&[u8], &[u8], &str)]) {
    let sandbox = echo();
    sandbox.write("cases/echo/problem.toml", settings);
    for (index, (printed, expected, _)) in table.iter().enumerate() {
        sandbox.case(&format!("echo/{index}"), printed, expected);
    }
    let wanted: Vec<_> = table.iter().enumerate().map(|(index, row)| format!("{index}:{}", row.2)).collect();
    assert_eq!(sandbox.judge("--json").cases(), wanted.join(" "));
}

#[test]
fn the_projects_own_problems_are_accepted() {
    Sandbox::of_project().judge("").exits(0).says("4 accepted");
}

#[test]
fn a_prefix_or_an_empty_output_is_wrong() {
    let table: &[(&[u8], &[u8], _)] = &[
        (b"1\n", b"1\n2\n", "WA"),
        (b"1\n2\n", b"1\n", "WA"),
        (b"12\n", b"123\n", "WA"),
        (b"", b"1\n", "WA"),
        (b"1\n", b"", "WA"),
        (b"", b"", "AC"),
    ];
    for compare in ["lines", "tokens", "exact", "unordered-lines"] {
        assert_verdicts(&format!("compare = '{compare}'"), table);
    }
}

#[test]
fn files_as_people_save_them_change_no_verdict() {
    assert_verdicts(
        "",
        &[
            (b"a b\nc\n", b"a b\r\nc\r\n", "AC"),
            (b"a\n", b"\xef\xbb\xbfa\n", "AC"),
            (b"a\nb\n", b"\xff\xfea\0\r\0\n\0b\0", "AC"),
            (b"a\nb\n", b"a \t\nb\n\n\n", "AC"),
            (b"a\n", b"a", "AC"),
            (b"\xff\xfea\0\r\0\n\0", b"a\n", "AC"),
            (b"\xe9\0\n", b"\xe9\0\n", "AC"),
            (b"\xe9\n", b"\xe8\n", "WA"),
            (b"a  b\n", b"a b\n", "PE"),
            (b"\na\n", b"a\n", "PE"),
            (b"2\n", b"2.0\n", "WA"),
        ],
    );
}

#[test]
fn lines_that_end_in_a_lone_return_are_named() {
    let sandbox = echo();
    sandbox
        .case("echo/1", "a\nb\n", "a\rb\r")
        .judge("")
        .exits(1)
        .says("the expected output seems to end its lines with CR");
    sandbox
        .case("echo/1", "a\rb\r", "a\nb\n")
        .judge("")
        .exits(1)
        .says("the input seems to end its lines with CR");
    sandbox.case("echo/1", "a\r\nb\r\n", "a\r\nc\r\n").judge("").exits(1).never_says("CR alone");
}

#[test]
fn the_solution_is_given_plain_text_except_under_exact() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "solutions/size.rs",
        "fn main() { println!(\"{}\", std::io::Read::bytes(std::io::stdin().lock()).count()); }",
    );
    sandbox.case("size/1", "\u{feff}a\r\nb", "4\n").judge("").exits(0);
    sandbox
        .write("cases/size/problem.toml", "compare = 'exact'")
        .write("cases/size/1.out", "7\n")
        .judge("")
        .exits(0);
    assert_eq!(sandbox.write("cases/size/1.out", "7").verdict(""), "PE");
}

#[test]
fn a_tolerance_admits_only_close_numbers() {
    assert_verdicts(
        "tolerance = 1e-6",
        &[
            (b"nan", b"1.0", "WA"),
            (b"inf", b"1e308", "WA"),
            (b"1.0abc", b"1.0", "WA"),
            (b"1000000008", b"1000000007", "WA"),
            (b"2", b"2.0", "AC"),
            (b"-0.00 x", b"0 x", "AC"),
            (b"0.3333333", b"0.333333333", "AC"),
        ],
    );
}

#[test]
fn case_and_order_can_be_ignored() {
    assert_verdicts("ignore-case = true", &[(b"yes", b"YES", "AC"), (b"no", b"YES", "WA")]);
    assert_verdicts(
        "compare = 'unordered-lines'\ntolerance = 1e-3",
        &[
            (b"b\na \n", b"a\nb\n", "AC"),
            (b"a\na\nb\n", b"a\nb\nb\n", "WA"),
            (b"1.0001 x\n1.0 y\n", b"1.0 x\n1.0001 y\n", "AC"),
        ],
    );
}

#[test]
fn every_naming_habit_pairs_up_in_natural_order() {
    let pairs = [
        ("2.in", "2.out", "2"),
        ("10.IN", "10.Ans", "10"),
        ("a_input0.txt", "a_output0.txt", "a_input0"),
        ("b.in.txt", "b.exp.txt", "b"),
        ("big/07.in", "big/07.expected", "big/07"),
        ("c", "c.a", "c"),
        ("d/input.txt", "d/expected.txt", "d/input"),
        ("in/x", "out/x", "in/x"),
        ("in/y.txt", "out/y.txt", "in/y"),
        ("input.txt", "output.txt", "input"),
        ("input/input00.txt", "output/output00.txt", "input/input00"),
        ("input3.txt", "Output3.txt", "input3"),
        ("with space é.in", "with space é.out", "with space é"),
    ];
    assert_pairs(
        &pairs,
        &[".DS_Store", "2.in~", ".2.in.swp", "#2.out#", "2.out.bak", "._2.out", "notes.md", "__MACOSX/9.out"],
    );
}

/// Asserts that each (input, expected, name) is a case, in this order, and that `others` are none.
#[track_caller]
fn assert_pairs(pairs: &[(&str, &str, &str)], others: &[&str]) {
    let sandbox = echo();
    for (input, expected, name) in pairs {
        sandbox.write(&format!("cases/echo/{input}"), name).write(&format!("cases/echo/{expected}"), name);
    }
    for other in others {
        sandbox.write(&format!("cases/echo/{other}"), "other");
    }
    let wanted: Vec<_> = pairs.iter().map(|pair| format!("{}:AC", pair.2)).collect();
    assert_eq!(sandbox.judge("--json").exits(0).cases(), wanted.join(" "));
}

#[test]
fn what_cannot_be_judged_is_exit_2_and_the_rest_is_still_judged() {
    let with = |name: &str, content: &str| {
        let sandbox = echo();
        sandbox.case("echo/1", "a", "a").write(name, content).judge("")
    };
    with("cases/echo/7.out", "x").exits(2).says("cases/echo/7.out has no input file").says("AC   echo");
    with("cases/echo/1.ans", "b").exits(2).says("1.ans and cases/echo/1.out differ");
    with("cases/echo/1.ans", "a\r\n").exits(0);
    with("cases/other/1.in", "a").exits(2).says("cases/other has no solution");
    with("cases/echo/q2.txt", "a").exits(0).says("not judged: cases/echo/q2.txt");
    with("cases/1.in", "a").exits(2).says("belongs to no problem");
    with("solutions/spare.rs", "half written").exits(0).says("solutions/spare.rs is untested");
    echo()
        .write("cases/echo/1.in", "a")
        .write("cases/echo/1.otu", "a")
        .judge("")
        .exits(2)
        .says("should cases/echo/1.otu end in .out?");
    echo()
        .write("cases/echo/1.in", "shown")
        .judge("")
        .exits(2)
        .says("RAN")
        .says("output   shown")
        .says("nothing was checked");
    echo().write("cases/.keep", "").judge("").exits(2).says("there are no cases");
    echo().judge("").exits(2).says("judge init");
}

#[test]
fn names_match_loosely_and_misspellings_get_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/Word_Echo.rs", CAT_RS).case("word-echo/sample-1", "a", "a").case(
        "word-echo/big/1",
        "a",
        "b",
    );
    sandbox.write("solutions/word-spare.rs", CAT_RS).write("elsewhere.rs", CAT_RS);
    assert_eq!(sandbox.judge("WORD_e --case sample_1 --json").exits(0).cases(), "sample-1:AC");
    assert_eq!(sandbox.judge("solutions/Word_Echo.rs --case big --json").exits(1).cases(), "big/1:WA");
    assert_eq!(
        sandbox.judge("test cases/word-echo --solution elsewhere.rs --json").json()["results"][0]["solution"],
        "elsewhere.rs"
    );
    sandbox.judge("stres word-echo").exits(2).says("did you mean `judge stress`?");
    sandbox.judge("wrod-echo").exits(2).says("did you mean `word-echo`?");
    sandbox.judge("word-echo --case smaple-1").exits(2).says("did you mean `sample-1`?");
    sandbox.judge("word-spare").exits(2).says("word-spare has no cases");
    crate::support::Ran::of(
        sandbox.command("--case sample-1").current_dir(sandbox.path("cases/word-echo/big")),
    )
    .exits(0);
}

#[test]
fn fail_fast_stops_at_the_first_failure_in_order() {
    let sandbox = echo();
    for number in 1..=30 {
        sandbox.case(&format!("echo/{number}"), "a", if number % 3 == 0 { "b" } else { "a" });
    }
    sandbox.write("solutions/later.rs", CAT_RS).case("later/1", "a", "a");
    let ran = sandbox.judge("--fail-fast -j 4 --json");
    assert_eq!(ran.exits(1).cases(), "1:AC 2:AC 3:WA");
    assert_eq!(ran.json()["results"].as_array().unwrap().len(), 1);
}

#[test]
fn megabytes_flow_both_ways_and_input_may_go_unread() {
    let big = "1234567 abcdefg\n".repeat(500_000);
    let sandbox = echo();
    sandbox
        .case("echo/1", &big, &big)
        .write("solutions/deaf.rs", "fn main() { println!(\"ok\"); }")
        .case("deaf/1", &big, "ok");
    sandbox.judge("").exits(0);
}

#[test]
fn a_case_past_the_size_limit_is_refused() {
    let sandbox = echo();
    sandbox.case("echo/1", "", "");
    std::fs::File::create(sandbox.path("cases/echo/1.in")).unwrap().set_len((1 << 30) + 1).unwrap();
    sandbox.judge("").exits(2).says("cases/echo/1.in is larger than the limit of 1 GiB");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_loop_is_named() {
    let sandbox = echo();
    sandbox.write("shared/1.in", "a").write("shared/1.out", "a").case("echo/2", "b", "b");
    std::os::unix::fs::symlink("../../shared", sandbox.path("cases/echo/linked")).unwrap();
    assert_eq!(sandbox.judge("--json").exits(0).cases(), "2:AC linked/1:AC");
    std::os::unix::fs::symlink(".", sandbox.path("cases/echo/again")).unwrap();
    sandbox.judge("").exits(2).says("cases/echo/again: it is a link that makes a loop").says("AC   echo");
}

#[test]
fn a_signature_leaves_a_programs_plain_cases_as_lenient_as_ever() {
    let sandbox = echo();
    sandbox.write("cases/echo/problem.toml", "signature = 'String echo(String word)'");
    sandbox.case("echo/1", "HAT", "HAT \r\n\r\n").case("echo/2", "\"HAT\"", "\"HAT \"");
    assert_eq!(sandbox.judge("--json").cases(), "1:AC 2:WA");
}

#[test]
fn names_that_could_mislead_pair_up_too() {
    let pairs = [
        ("#2.in", "#2.out", "#2"),
        ("answer/input2.txt", "answer/output2.txt", "answer/input2"),
        ("big.v2", "big.v2.a", "big"),
        ("exp/1.in", "exp/1.out", "exp/1"),
        ("in/1.in", "out/1.in", "in/1"),
        ("in/2.in", "out/2.out", "in/2"),
        ("in/a.large", "out/a.large", "in/a.large"),
        ("in/a.small", "out/a.small", "in/a.small"),
        ("input2.dat", "output2.dat", "input2"),
        ("no-answer", "no-answer.a", "no-answer"),
        ("no_answer_input0.txt", "no_answer_output0.txt", "no_answer_input0"),
        ("sampleInput2.txt", "sampleOutput2.txt", "sampleInput2"),
    ];
    assert_pairs(&pairs, &["input.md", "opt-out.txt", "gen_output.py"]);
}
