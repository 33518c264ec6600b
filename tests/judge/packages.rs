//! Kattis and Polygon packages, other testers' cases, and scores.

mod generated;
mod kinds;

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{SUM_C, Sandbox};

pub const SUM: &str = "print(sum(map(int, input().split())))\n";
/// Right only while the first number is below 10.
pub const SMALL_SUM: &str = "a, b = map(int, input().split())\nprint(a % 10 + b)\n";

/// A Kattis package in `sum/`. Each case is its name and the first of two numbers; the other is 1.
pub fn kattis(yaml: &str, cases: &[(&str, u32)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sum/problem.yaml", yaml);
    for (name, number) in cases {
        sandbox.write(&format!("sum/data/{name}.in"), format!("{number} 1\n"));
        sandbox.write(&format!("sum/data/{name}.ans"), format!("{}\n", number + 1));
    }
    sandbox
}

/// One field of every result.
pub fn each(json: &Value, field: &str) -> Value {
    json["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

#[test]
fn the_default_validator_follows_its_flags() {
    let rows = [
        ("", "Yes  no\n", "\n yES\x0bNO", "AC"),
        ("", "1 2\n", "1 2 3\n", "fail"),
        ("", "1.0\n", "1\n", "fail"),
        ("", "é\n", "É\n", "fail"),
        ("case_sensitive", "Yes\n", "yes\n", "fail"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "fail"),
        ("float_tolerance 1e-6", "1000000007\n", "1.000000008e9\n", "AC"),
        ("float_absolute_tolerance 0.5", "100\n", "101\n", "fail"),
        ("float_relative_tolerance 0.5", "0.1\n", "0.2\n", "fail"),
        ("float_tolerance 0.5", "1\n", "nan\n", "fail"),
    ];
    let sandbox = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 2}", &[]);
    for (number, (flags, answer, output, _)) in rows.iter().enumerate() {
        let name = format!("sum/data/secret/{number:02}");
        sandbox.write(&format!("{name}.in"), output).write(&format!("{name}.ans"), answer);
        sandbox
            .write(&format!("{name}.yaml"), format!("output_validator_args: [{}]", flags.replace(' ', ", ")));
    }
    sandbox.write(
        "echo.c",
        "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }",
    );
    let json = sandbox.judge("sum --solution echo.c --json").exits(1).json();
    for (number, row) in rows.iter().enumerate() {
        assert_eq!(json["results"][0]["cases"][number]["verdict"] == "AC", row.3 == "AC", "{row:?}");
    }
}

#[test]
fn a_package_has_its_own_validator_arguments_files_and_included_code() {
    let sandbox = kattis(
        "problem_format_version: 2025-09\nconstants: {bonus: 100}\nlimits: {time_limit: 2}",
        &[("secret/1", 5)],
    );
    let validator =
        "import sys\nfrom rule import is_right\nsys.exit(42 if is_right(input(), sys.argv[4:]) else 43)\n";
    let driver = "#include <stdio.h>\n#include <stdlib.h>\nint add(int, int);\nint main(int n, char **args) { int a, b;\n\
        fscanf(fopen(\"extra.txt\", \"r\"), \"%d\", &a); b = atoi(args[1]); printf(\"%d\\n\", add(a, b) + {{bonus}}); }";
    sandbox
        .write("sum/output_validator/__main__.py", validator)
        .write("sum/output_validator/rule.py", "def is_right(got, flags):\n    return [got] == flags\n")
        .write("sum/data/secret/1.yaml", "args: ['20']\noutput_validator_args: ['123']")
        .write("sum/data/secret/1.files/extra.txt", "3")
        .write("sum/include/c/driver.c", driver)
        .write("sum/submissions/accepted/add.c", "int add(int a, int b) { return a + b; }")
        .write(
            "sum/submissions/wrong_answer/two/add.c",
            "#include \"op.h\"\nint add(int a, int b) { return a OP b; }",
        )
        .write("sum/submissions/wrong_answer/two/op.h", "#define OP *");
    assert_eq!(each(&sandbox.judge("verify sum --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));
}

#[test]
fn a_users_own_solution_gets_the_included_driver() {
    let sandbox = kattis("", &[("secret/1", 5)]);
    sandbox.write(
        "sum/include/python3/main.py",
        "from add import add\nprint(add(*map(int, input().split())))\n",
    );
    sandbox.write("add.py", "def add(a, b):\n    return a + b\n");
    assert_eq!(sandbox.verdict("sum --solution add.py"), "AC");
}

#[test]
fn a_testlib_checkers_points_pass_a_case_only_when_they_are_full() {
    let sandbox = Sandbox::new();
    sandbox.case("sum/a/1", "10 20\n", "").case("sum/b/1", "10 20\n", "").write("solutions/sum.c", SUM_C);
    let checker = "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)\n";
    let settings = "checker = { file = 'check.py', protocol = 'testlib' }\n[points]\na = 30\nb = 70\n";
    sandbox.write("cases/sum/check.py", checker).write("cases/sum/problem.toml", settings);
    let result = &sandbox.judge("--json").exits(1).json()["results"][0];
    assert_eq!([&result["cases"][0]["verdict"], &result["cases"][1]["verdict"]], ["AC", "WA"]);
    assert_eq!(result["score"], 60.0);
}

#[test]
fn a_zip_under_cases_is_judged_with_the_users_solution() {
    let sandbox = Sandbox::new();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("problem.yaml", ""), ("data/secret/1.in", "15 1\n"), ("data/secret/1.ans", "16\n")]
    {
        zip.start_file(format!("sum/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    sandbox.write("cases/sum.zip", zip.finish().unwrap().into_inner()).write("solutions/sum.c", SUM_C);
    assert_eq!(sandbox.verdict(""), "AC");
    sandbox.write("small.py", SMALL_SUM);
    assert_eq!(sandbox.verdict("cases/sum.zip --solution small.py"), "WA");
    assert_eq!(std::fs::read_dir(sandbox.path("cases")).unwrap().count(), 1);
}

#[test]
fn a_package_that_is_not_whole_never_passes() {
    let sandbox = kattis("", &[("secret/1", 1)]);
    sandbox.write("sum/submissions/accepted/sum.c", SUM_C).write("sum/data/secret/2.ans", "1\n");
    let ran = sandbox.judge("sum --json");
    assert_eq!(ran.exits(2).says("2.ans has no input file").verdict(), "AC");
    sandbox.write("sum/problem.yaml", "problem_format_version: 2025-09\ntype: [submit-answer, interactive]");
    assert_eq!(sandbox.judge("sum --json").exits(2).says("submit-answer").json()["results"], json!([]));
}

#[test]
fn a_polygon_package_is_verified_with_its_stock_checker_and_validator() {
    let xml = r#"<?xml version="1.0" encoding="utf-8"?><problem short-name="sum"><judging input-file="" output-file="">
      <testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test group="a" points="40"/><test group="b" points="60"/></tests></testset></judging>
      <assets><checker name="std::rcmp4.cpp"/>
      <validators><validator><source path="files/v.py" type="python.3"/></validator></validators>
      <solutions><solution tag="main"><source path="sum.c"/></solution>
      <solution tag="wrong-answer"><source path="small.py" type="python.3"/></solution>
      <solution tag="do-not-run"><source path="gone.py"/></solution></solutions></assets></problem>"#;
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.xml", xml).write("p/sum.c", SUM_C).write("p/small.py", SMALL_SUM);
    sandbox.write("p/tests/01", "1 2\r\n").write("p/tests/01.a", "3.00001\r\n");
    sandbox.write("p/tests/02", "11 2\r\n").write("p/tests/02.a", "13\r\n");
    sandbox.write("p/files/v.py", "import sys\nassert sys.argv[-1] == 'b' or input() == '1 2'\n");
    let json = sandbox.judge("verify p --json").exits(0).json();
    assert_eq!((each(&json, "verdict"), each(&json, "score")), (json!(["AC", "WA"]), json!([100.0, 40.0])));
}

#[test]
fn sub_folders_earn_the_points_in_problem_toml() {
    let sandbox = Sandbox::sum("sum.py", SMALL_SUM);
    sandbox.case("sum/small/1", "2 2\n", "4\n").case("sum/big/1", "3 30\n", "33\n").case(
        "sum/big/2",
        "30 3\n",
        "33\n",
    );
    sandbox.write("cases/sum/problem.toml", "[points]\nsmall = 30\nbig = 70\n");
    sandbox.judge("").exits(1).says("score 30/100").says("big    0/70").says("small  30/30");
}

#[test]
fn other_testers_cases_are_found_beside_the_source() {
    let prob = r#"{"name":"A","url":"/x/a.py","timeLimit":3000,"memoryLimit":256,"srcPath":"/moved/a.py",
        "tests":[{"id":7,"input":"1 2\r\n","output":"3"},{"id":8,"input":"11 2","output":"13"}]}"#;
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-3\n\
        cases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3.0001\n\
        extend:\n  - type: Text\n    path: ./a\n    in: /in/*.txt\n    out: /out/*.txt\n";
    let layouts: [(&str, &[(&str, &str)]); 4] = [
        (
            "a.py",
            &[("test/s-1.in", "1 2"), ("test/s-1.out", "3"), ("test/s-2.in", "11 2"), ("test/s-2.out", "13")],
        ),
        (
            "a.py",
            &[
                ("a_input0.txt", "1 2"),
                ("a_output0.txt", "3"),
                ("a_input1.txt", "11 2"),
                ("a_output1.txt", "13"),
                ("ab_output0.txt", "another problem's"),
            ],
        ),
        ("a.py", &[(".cph/.a.py_0123456789abcdef0123456789abcdef.prob", prob), ("test/1.in", "not a.py's")]),
        (
            "src/bin/a.py",
            &[("testcases/a.yml", suite), ("testcases/a/in/x.txt", "11 2"), ("testcases/a/out/x.txt", "13")],
        ),
    ];
    for (source, files) in layouts {
        let sandbox = Sandbox::new();
        files
            .iter()
            .fold(sandbox.write(source, SMALL_SUM), |sandbox, (name, text)| sandbox.write(name, text));
        let json = sandbox.judge(&format!("{source} --json")).exits(1).json();
        let verdicts: Vec<_> =
            json["results"][0]["cases"].as_array().unwrap().iter().map(|case| &case["verdict"]).collect();
        assert_eq!(verdicts, ["AC", "WA"], "{files:?}");
    }
}

#[test]
fn a_format_that_is_not_read_is_refused_by_name() {
    for (name, file, text) in [
        ("CMS", "task.yaml", "name: sum\ntime_limit: 5\n"),
        ("Sinol", "config.yml", "sinol_task_id: sum\n"),
        ("DMOJ", "init.yml", "test_cases: []\n"),
    ] {
        let sandbox = Sandbox::sum("sum.py", SUM);
        sandbox.write(&format!("cases/sum/{file}"), text);
        sandbox.judge("sum").exits(2).says(&format!("the format of {name}")).never_says("AC");
        sandbox.write("cases/sum/problem.toml", "time-limit = '5s'").judge("sum").exits(0);
    }
    Sandbox::sum("sum.py", SUM).write("cases/sum/config.yml", "theme: dark\n").judge("sum").exits(0);
}

#[test]
fn included_files_and_a_validators_own_are_in_the_working_folder() {
    let sandbox = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 2}", &[("secret/1", 5)]);
    let validator = "import sys\nsys.exit(42 if input() == open('right.txt').read() else 43)\n";
    sandbox
        .write("sum/include/default/table.txt", "77")
        .write("sum/output_validator/check.py", validator)
        .write("sum/output_validator/right.txt", "77")
        .write("sum/submissions/accepted/a.py", "print(open('table.txt').read())\n")
        .write("sum/submissions/wrong_answer/b.py", SUM);
    assert_eq!(each(&sandbox.judge("verify sum --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));
}

#[test]
fn a_message_rule_sees_all_of_the_judges_message_as_it_is() {
    let sandbox = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 2}", &[("secret/1", 5)]);
    let validator = "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('x' * 9000 + 'too  big')\nsys.exit(43)\n";
    sandbox.write("sum/output_validator/check.py", validator).write("sum/submissions/wrong_answer/a.py", SUM);
    for (message, code) in [("too  big", 0), ("too big", 1)] {
        sandbox
            .write("sum/submissions/submissions.yaml", format!("wrong_answer/a.py: {{message: {message}}}"));
        sandbox.judge("verify sum").exits(code);
    }
}

#[test]
fn a_score_is_a_judge_error_unless_the_package_allows_one() {
    let validator = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('7')\nsys.exit(42)\n";
    for (yaml, verdict) in [
        ("type: scoring\nvalidation: custom score", "AC"),
        ("type: scoring\nvalidation: custom", "JE"),
        ("problem_format_version: 2025-09", "JE"),
    ] {
        let sandbox = kattis(yaml, &[("secret/1", 5)]);
        sandbox.write("sum/output_validators/check.py", validator).write("a.py", SUM);
        assert_eq!(sandbox.verdict("sum --solution a.py"), verdict, "{yaml}");
    }
}
