//! Checkers, by each protocol.

use crate::cases::echo;
use crate::support::{Ran, has};

/// Judges a solution that prints its input, with a Python checker. Every case's answer is `answer`.
fn check(protocol: &str, checker: &str, inputs: &[&str]) -> Ran {
    let sandbox = echo();
    sandbox.write(
        "cases/echo/problem.toml",
        format!("checker = {{ file = 'check.py', protocol = '{protocol}' }}"),
    );
    sandbox.write(
        "cases/echo/check.py",
        format!("import sys\ndef read(index): return open(sys.argv[index]).read().strip()\n{checker}"),
    );
    for (index, input) in inputs.iter().enumerate() {
        sandbox.case(&format!("echo/{index}"), input, "answer\r\n");
    }
    sandbox.judge("--json")
}

#[test]
fn testlib() {
    if !has("python3") {
        return;
    }
    let checker = "assert read(1) == read(2) and read(3) == 'answer'
code, message = read(2).split(' ', 1)
print(message, file=sys.stderr)
sys.exit(int(code))";
    let inputs = [
        "0 ok fine",
        "1 wrong answer too big",
        "2 wrong output format",
        "3 FAIL",
        "7 points 2.5",
        "0 partially correct (0)",
        "42 odd",
        "raises",
    ];
    let ran = check("testlib", checker, &inputs);
    assert_eq!(ran.exits(2).cases(), "0:AC 1:WA 2:PE 3:JE 4:WA 5:WA 6:JE 7:JE");
    ran.says("wrong answer too big").says("points 2.5").says("ValueError");
}

#[test]
fn kattis() {
    if !has("python3") {
        return;
    }
    let checker = "assert read(1) == sys.stdin.read().strip() and read(2) == 'answer'
open(sys.argv[3] + 'judgemessage.txt', 'x').write('saw ' + read(1))
sys.exit(int(read(1)))";
    let ran = check("kattis", checker, &["42", "43", "0", "1", "42", "42"]);
    assert_eq!(ran.says("saw 43").cases(), "0:AC 1:WA 2:JE 3:JE 4:AC 5:AC");
}

#[test]
fn cms() {
    if has("python3") {
        let checker =
            "assert read(2) == 'answer'\nprint(read(3))\nprint('translate:partial', file=sys.stderr)";
        let ran = check("cms", checker, &["1.0", "0", "0.5", "nan", "50"]);
        assert_eq!(ran.says("partially correct (score 0.5)").cases(), "0:AC 1:WA 2:WA 3:JE 4:JE");
    }
}

#[test]
fn oj() {
    if has("python3") {
        let checker = "assert read(3) == 'answer'\nif read(2) == 'kill':\n    import os\n    os.abort()\nsys.exit(int(read(2)))";
        assert_eq!(check("oj", checker, &["0", "1", "9", "kill"]).cases(), "0:AC 1:WA 2:WA 3:JE");
    }
}

#[test]
fn a_checker_needs_no_expected_file_and_one_that_does_not_compile_blames_nobody() {
    let sandbox = echo();
    sandbox
        .write("cases/echo/1.in", "a")
        .write("cases/echo/problem.toml", "checker = { file = 'check.rs', protocol = 'oj' }");
    sandbox
        .write("cases/echo/check.rs", "fn main() { assert_eq!(std::env::args().count(), 3); }")
        .judge("")
        .exits(0);
    sandbox
        .write("cases/echo/check.rs", "oops")
        .judge("")
        .exits(2)
        .says("JE ")
        .says("cases/echo/check.rs does not compile");
}

#[test]
#[ignore = "slow, and so left to CI"]
fn a_checker_that_hangs_is_a_judge_error() {
    if has("python3") {
        let ran = check("testlib", "import time\ntime.sleep(60)", &["1"]);
        assert_eq!(ran.exits(2).says("wall limit").verdict(), "JE");
    }
}

#[test]
fn a_checker_that_quotes_a_traceback_has_not_crashed() {
    if has("python3") {
        let checker = "print('wrong answer', read(2), file=sys.stderr)\nsys.exit(1 // len(read(2)[4:]) + 1)";
        let quoted = "Traceback (most recent call last):\n  File \"main.py\", line 1\nValueError";
        assert_eq!(check("testlib", checker, &[quoted, "ab"]).cases(), "0:WA 1:JE");
    }
}

#[test]
fn a_checker_beside_a_kattis_interactor_is_refused() {
    let sandbox = echo();
    let settings =
        "interactor = { file = 'a.py', protocol = 'kattis' }\nchecker = { file = 'a.py', protocol = 'oj' }";
    sandbox.case("echo/1", "a", "a").write("cases/echo/a.py", "").write("cases/echo/problem.toml", settings);
    sandbox.judge("").exits(2).says("problem.toml:2").says("this checker would never run");
}
