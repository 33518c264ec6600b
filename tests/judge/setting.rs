//! Subtasks, and what `verify` asks of a problem's own validators and checker.

use crate::support::{Sandbox, c_main, has};

const ECHO: &str = "print(input())\n";

fn scored(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.py", ECHO).case("p/small/1", "5\n", "5\n").case("p/large/1", "500\n", "500\n");
    sandbox.write("cases/p/problem.toml", format!("[points]\nsmall = 30\nlarge = 70\n{settings}"));
    sandbox
}

#[test]
fn a_group_needs_those_that_it_includes_and_a_solution_its_score() {
    if !has("python3") {
        return;
    }
    let sandbox = scored("[includes]\nlarge = ['small']\n[expect]\n'big.py' = 70\n");
    sandbox.write("solutions/p/big.py", "print(max(int(input()), 100))\n");
    let result = &sandbox.judge("p -s solutions/p/big.py --json").json()["results"][0];
    assert_eq!(result["score"], 0.0);
    assert_eq!(result["groups"][0]["name"], "small");
    sandbox.judge("verify").exits(1).says("expected 70 points, got 0");
    sandbox
        .write("cases/p/problem.toml", sandbox.read("cases/p/problem.toml").replace("large = ['small']", ""));
    sandbox.judge("verify").exits(0);

    scored("[includes]\nlarge = 'small'\nsmall = 'large'\n").judge("p").exits(2).says("include each other");
    scored("[includes]\nlarge = 'smal'\n").judge("p").exits(2).says("did you mean `small`?");
}

#[test]
fn a_groups_own_spec_and_validator_hold_for_it_alone() {
    if !has("python3") {
        return;
    }
    let sandbox = scored("");
    sandbox.judge("verify").exits(0).says("the inputs were not checked");
    sandbox.write("cases/p/input.spec", "repeat 1 {\n  n = 1..1000\n}\n");
    sandbox.write("cases/p/small/input.spec", "# The first subtask.\nrequire n <= 100\n");
    sandbox.write("cases/p/small/validator.py", "assert int(input()) < 50\n");
    sandbox.judge("verify").exits(0).never_says("not checked");

    sandbox
        .judge_with_stdin("add p --name small/2 --reference solutions/p.py", "101\n")
        .exits(2)
        .says("n <= 100");
    sandbox.judge_with_stdin("add p --name small/2 --reference solutions/p.py", "60\n").exits(0);
    sandbox.judge("verify").exits(2).says("small/2.in is invalid, says validator.py");
    sandbox.case("p/small/2", "101\n", "101\n").judge("verify").exits(2).says("says input.spec");
}

#[test]
fn a_group_can_be_given_its_first_case() {
    let sandbox = scored("huge = 1\n");
    sandbox.judge("verify").exits(2).says("`huge` has points");
    sandbox.write("1.txt", "7\n").judge("add p 1.txt 1.txt --name huge/1").exits(0);
    assert_eq!(sandbox.read("cases/p/huge/1.out"), "7\n");
}

#[test]
fn a_spec_gives_each_group_its_own_extremes_and_no_repeats() {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.c", c_main("puts(\"ok\");")).write("cases/p/input.spec", "n = 1..10^9\n");
    sandbox.write("cases/p/small/input.spec", "require n <= 9\n");
    sandbox.write("cases/p/problem.toml", "[tests]\nsmall = ['spec 4', 'spec 5']\nlarge = ['spec 2']\n");
    sandbox.judge("generate p -o made").exits(0);
    let input = |name: String| sandbox.read(&format!("made/{name}.in"));
    let mut small: Vec<_> = (1..=9).map(|number| input(format!("small/spec-{number}"))).collect();
    assert_eq!(small[..2], ["9\n", "1\n"]);
    small.sort();
    assert_eq!(small.concat(), "1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    assert_eq!([1, 2].map(|number| input(format!("large/spec-{number}"))), ["1000000000\n", "1\n"]);
}

fn kattis() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", "name: P\n").write("p/submissions/accepted/a.py", ECHO);
    for (case, text) in [("secret/g1/1", "1\n"), ("secret/g2/1", "2\n")] {
        sandbox.write(&format!("p/data/{case}.in"), text).write(&format!("p/data/{case}.ans"), text);
    }
    sandbox.write("p/input_validators/v.py", "raise SystemExit(42 if int(input()) < 10 else 43)\n");
    sandbox
}

#[test]
fn a_kattis_packages_examples_and_answers_are_tried() {
    if !has("python3") {
        return;
    }
    let sandbox = kattis();
    sandbox.write("p/data/invalid_input/big.in", "10\n");
    for (extension, text) in [("in", "1\n"), ("ans", "1\n"), ("out", " 1\n")] {
        sandbox.write(&format!("p/data/valid_output/blank.{extension}"), text);
    }
    sandbox.judge("verify p").exits(0);
    sandbox.write("p/data/invalid_input/big.in", "9\n").write("p/data/valid_output/blank.out", "2\n");
    sandbox.write("p/answer_validators/a.py", "raise SystemExit(42 if input() == '1' else 43)\n");
    let ran = sandbox.judge("verify p");
    ran.exits(2).says("invalid_input/big should be rejected").says("valid_output/blank should be accepted");
    ran.says("rejects the jury's own answer in 1 case, first in secret/g2/1");
}

#[test]
fn a_submissions_tags_are_held_to() {
    if !has("python3") {
        return;
    }
    for (tag, code) in [
        ("@EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT", 0),
        ("@EXPECTED_RESULTS@: CORRECT", 1),
        ("@EXPECTED_GRADES@ AC WA", 0),
        ("@EXPECTED_GRADES@ WA AC", 1),
    ] {
        kattis()
            .write("p/submissions/mixed/one.py", format!("# {tag}\nprint(1)\n"))
            .judge("verify p")
            .exits(code);
    }
}

#[test]
fn a_polygon_packages_own_tests_are_tried() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let patterns =
        "<input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d</answer-path-pattern>";
    sandbox.write("p/t/1", "1\n").write("p/t/1.o", "2\n").write("p/any.py", "pass\n").write("p/a.py", ECHO);
    let program = r#"<source path="any.py" type="python.3"/>"#;
    sandbox.write(
        "p/problem.xml",
        format!(
            r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit>
            <memory-limit>268435456</memory-limit><test-count>1</test-count>{patterns}</testset></judging><assets>
            <checker>{program}<testset>{patterns}<output-path-pattern>t/%d.o</output-path-pattern>
            <tests><test verdict="wrong-answer"/></tests></testset></checker>
            <validators><validator>{program}<testset>{patterns}<tests><test verdict="invalid"/></tests></testset>
            </validator></validators>
            <solutions><solution tag="main"><source path="a.py" type="python.3"/></solution></solutions></assets></problem>"#
        ),
    );
    sandbox
        .judge("verify p")
        .exits(2)
        .says("checker test 1 should be rejected")
        .says("validator test 1 should be rejected");
}
