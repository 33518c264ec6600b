//! Cases that are generated: by a workspace's `[tests]`, and in packages.

use serde_json::json;

use super::{SMALL_SUM, SUM, each};
use crate::support::{Ran, SUM_C, Sandbox};

const ECHO_ARGS: &str = "import sys\nprint(*sys.argv[1:])\n";

/// The judge with a cache of this test's own, so that what is new can be counted.
fn judge_afresh(sandbox: &Sandbox, arguments: &str) -> Ran {
    Ran::of(sandbox.command(arguments).env("JUDGE_CACHE", sandbox.root().with_file_name("cache")))
}

fn listing(tests: &str) -> Sandbox {
    let sandbox = Sandbox::sum("sum.py", SUM);
    sandbox
        .write("cases/sum/pair.py", ECHO_ARGS)
        .write("cases/sum/problem.toml", format!("[tests]\n{tests}"));
    sandbox
}

#[test]
fn only_the_cases_of_a_changed_generator_are_made_again() {
    let sandbox = listing("small = ['pair.py 1 2', 'pair.py 3 4']\nlarge = 'big.py'");
    sandbox.write("cases/sum/big.py", "print(70, 7)");
    judge_afresh(&sandbox, "generate sum").exits(0).says("3 cases, 3 new and 0 cached");
    judge_afresh(&sandbox, "generate sum").says("0 new and 3 cached");
    sandbox.write("cases/sum/big.py", "print(80, 8)");
    judge_afresh(&sandbox, "generate sum -o out").exits(0).says("1 new and 2 cached");
    assert_eq!([sandbox.read("out/large/big-1.in"), sandbox.read("out/large/big-1.out")], ["80 8\n", "88\n"]);
    judge_afresh(&sandbox, "generate sum -o out").exits(2).says("is not empty");
    sandbox.write("solutions/sum.py", "print(0)");
    judge_afresh(&sandbox, "generate sum").says("3 new");
    assert!(!sandbox.path("cases/sum/small").exists());
}

#[test]
fn every_command_judges_generated_cases_against_the_main_solution() {
    let sandbox = listing("small = ['spec 4']\nlarge = ['pair.py 70 7']\n[points]\nsmall = 30\nlarge = 70");
    sandbox
        .write("cases/sum/input.spec", "a = 1..100, b = 1..100\n")
        .write("cases/sum/small/input.spec", "require a < 10\n");
    sandbox.write("class/ann/sum.py", SMALL_SUM);
    let ran = sandbox.judge("sum -s class/ann/sum.py --json");
    let cases = "1:AC large/pair-1:WA small/spec-1:AC small/spec-2:AC small/spec-3:AC small/spec-4:AC";
    assert_eq!(ran.exits(1).cases(), cases);
    assert_eq!(
        each(&sandbox.judge("grade class --out marks --unconfined --json").json(), "score"),
        json!([30.0])
    );
    sandbox.judge("sum -s class/ann/sum.py").says("WA  large/pair-1");
    sandbox.judge("verify sum").exits(0).says("cannot show that it is wrong");
    sandbox.judge("stress sum -s class/ann/sum.py --reference solutions/sum.py --case pair-1").exits(1);
}

#[test]
fn a_generator_that_fails_is_named_and_nothing_is_judged() {
    for (generator, cause) in [
        ("raise ValueError('no')", "ValueError: no"),
        ("import time\nprint(int(time.time()) % 97, 1)", "other bytes on a second run"),
        ("print(500, 1)", "the input of a/bad-1 in sum is invalid"),
    ] {
        let sandbox = listing("a = ['bad.py']");
        sandbox
            .write("cases/sum/bad.py", generator)
            .write("cases/sum/input.spec", "a = 0..100, b = 1..100\n");
        let ran = sandbox.judge("sum --json");
        assert_eq!(ran.exits(2).says(cause).says("a/bad-1").json()["results"], json!([]));
    }
}

#[test]
fn a_main_solution_that_gives_no_answer_is_still_judged() {
    let ran = listing("a = ['pair.py x y']").judge("sum --json");
    assert_eq!(ran.exits(2).says("cannot make the answer of a/pair-1").cases(), "1:AC a/pair-1:RE");
}

#[test]
fn a_standard_polygon_package_has_its_tests_generated() {
    let xml = r#"<problem short-name="sum"><judging><testset name="tests">
      <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test cmd="pair 5 6"/><test cmd="many" from-file="3"/></tests></testset></judging>
      <files><executables><executable><source path="files/pair.py"/></executable>
      <executable><source path="files/many.py"/></executable></executables></files>
      <assets><checker name="std::ncmp.cpp"/><solutions><solution tag="main"><source path="sum.py"/></solution>
      </solutions></assets></problem>"#;
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.xml", xml).write("p/sum.py", SUM).write("p/tests/01", "1 2\r\n");
    sandbox.write("p/files/pair.py", ECHO_ARGS).write("p/files/many.py", "open('3', 'w').write('20 1')");
    assert_eq!(
        sandbox.write("small.py", SMALL_SUM).judge("p -s small.py --json").cases(),
        "01:AC 02:AC 03:WA"
    );
    assert_eq!(std::fs::read_dir(sandbox.path("p/tests")).unwrap().count(), 1);
}

/// A clone of Library Checker's repository in `clone/`, with one problem whose cases are `1 2` and `70 0`.
pub fn library_checker() -> Sandbox {
    let info = "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.c'\nnumber = 1\n\
        [[solutions]]\nname = 'correct.cpp'\n[[solutions]]\nname = 'small.py'\nexpect = 'WA'\n[params]\nA_MAX = 70\n";
    let generator = "#include <stdio.h>\n#include \"testlib.h\"\n#include \"../params.h\"\n\
        int main(int n, char **args) { printf(\"%lld %s\\n\", A_MAX, args[1]); }";
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    let sandbox = Sandbox::new();
    sandbox.write("clone/common/testlib.h", "");
    for (name, text) in [
        ("info.toml", &*format!("checker = 'check.py'\nverifier = 'verify.py'\n{info}")),
        ("gen/example_00.in", "1 2\n"),
        ("gen/big.c", generator),
        ("check.py", checker),
        ("verify.py", ""),
        ("sol/correct.cpp", SUM_C),
        ("sol/small.py", SMALL_SUM),
    ] {
        sandbox.write(&format!("clone/sample/sum/{name}"), text);
    }
    sandbox
}

#[test]
fn a_library_checker_problem_is_generated_and_held_to_its_hashes() {
    let sandbox = library_checker();
    let verdicts = || each(&sandbox.judge("verify clone --json").json(), "verdict");
    assert_eq!(verdicts(), json!(["AC", "WA"]));
    let info = sandbox.read("clone/sample/sum/info.toml");
    sandbox.write("clone/sample/sum/info.toml", info.replace("= 70", "= 7"));
    assert_eq!(verdicts(), json!(["AC", "AC"]), "a new parameter gives a new input");

    let three = "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2";
    sandbox.write("clone/sample/sum/hash.json", json!({"example_00.out": three}).to_string());
    sandbox.judge("generate clone/sample/sum").exits(0);
    sandbox.write("clone/sample/sum/hash.json", json!({"big_00.in": three}).to_string());
    sandbox.judge("generate clone/sample/sum").exits(2).says("big_00").says("where the package records");
}

#[test]
fn a_tps_task_is_scored_by_subtask() {
    let sandbox = Sandbox::new();
    let data = "print('@testset tiny\\npair 1 2\\n@subtask small\\n@include tiny\\n@subtask full\\n@include small\\nmanual big.in')";
    let subtasks = json!({"subtask_sensitive_validators": ["check.py {subtask}"],
        "subtasks": {"small": {"score": 30}, "full": {"score": 70}}});
    let solutions = json!({"right.py": {"verdict": "model_solution"},
        "small.py": {"verdict": "incorrect", "except": {"small": "correct"}}});
    let checker = "import sys\nprint(int(open(sys.argv[2]).read() == open(sys.argv[3]).read()))";
    for (name, text) in [
        ("problem.json", r#"{"name": "sum", "type": "Batch", "time_limit": 2.0, "memory_limit": 256}"#),
        ("subtasks.json", &subtasks.to_string()),
        ("solutions.json", &solutions.to_string()),
        ("gen/data.py", data),
        ("gen/pair.py", ECHO_ARGS),
        ("gen/input.header", "secret\n"),
        ("gen/manual/big.in", "70 7\n"),
        ("validator/check.py", "import sys\ninput()\nassert sys.argv[1] == 'full' or len(input()) == 3"),
        ("checker/checker.py", checker),
        (
            "grader/py/grader.py",
            "from sum import add\nassert input() == 'secret'\nprint(add(*map(int, input().split())))",
        ),
        ("solution/right.py", "def add(a, b):\n    return a + b\n"),
        ("solution/small.py", "def add(a, b):\n    return a % 10 + b\n"),
    ] {
        sandbox.write(&format!("task/{name}"), text);
    }
    let ran = sandbox.judge("verify task --json");
    assert_eq!(ran.exits(0).cases(), "small/tiny-01:AC full/tiny-01:AC full/1-01:AC");
    assert_eq!(each(&ran.json(), "score"), json!([100.0, 30.0]));
    sandbox.write("task/gen/data.py", data.replace("pair 1", "pair 11"));
    sandbox.judge("verify task").exits(2).says("small/tiny-01 in task is invalid").never_says("full/tiny-01");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../../tps/testlib.h", sandbox.path("task/gen/testlib.h")).unwrap();
        sandbox.judge("verify task").says("task/gen/testlib.h links to a missing file");
    }
}

#[test]
fn the_cases_in_generators_yaml_are_made_where_data_lacks_them() {
    let sandbox = super::kattis("problem_format_version: 2025-09\nlimits: {time_limit: 2}", &[]);
    let list = "data:
  sample:
    data:
      - '': {in: 1 2}
  secret:
    include: [sample]
    data:
      - seeded: {generate: 'pair.py {seed} {count}', count: 2}
      - own: both.py {name}
      - loose:
          test_group.yaml: {output_validator_args: [float_tolerance, 0.5]}
          data: {copied: {copy: manual/one}}";
    let both = "import sys\nfor end, text in ('.in', '2 2'), ('.ans', '5'):\n    open(sys.argv[1] + end, 'w').write(text)";
    sandbox
        .write("sum/generators/generators.yaml", list)
        .write("sum/generators/pair.py", ECHO_ARGS)
        .write("sum/generators/both.py", both)
        .write("sum/generators/manual/one.in", "3 4\n")
        .write("sum/generators/manual/one.ans", "7.1\n")
        .write("sum/submissions/accepted/a.py", SUM);
    let cases = "sample/1:AC secret/1:AC secret/1-loose/copied:AC secret/2-seeded-1:AC secret/3-seeded-2:AC secret/4-own:WA";
    assert_eq!(sandbox.judge("sum --json").cases(), cases);
    sandbox.judge("generate sum -o out").exits(0);
    assert_eq!(sandbox.read("out/secret/3-seeded-2.in"), "1272073065 2\n");
}

#[test]
fn a_librarys_test_files_are_judged_on_the_problems_that_they_name() {
    let sandbox = library_checker();
    let url = "https://judge.yosupo.jp/problem/sum";
    sandbox
        .write("lib/sum.h", SUM_C)
        .write("test/a.test.c", format!("#define PROBLEM \\\n  \"{url}\"\n#include \"lib/sum.h\"\n"))
        .write("test/b.test.py", format!("# verification-helper: PROBLEM {url}\n{SMALL_SUM}"))
        .write("test/c.test.c", "#define PROBLEM \"https://example.com/a\"\n")
        .write("test/d.test.c", format!("#define PROBLEM \"{url}\"\n#define IGNORE\n"));
    let ran = sandbox.judge("verify test --library-checker clone --json");
    assert_eq!(each(&ran.exits(1).says("c.test.c").json(), "verdict"), json!(["AC", "WA"]));
    sandbox.judge("verify test --library-checker clone").never_says("validator");
    sandbox.write("test/b.test.py", format!("# competitive-verifier: PROBLEM {url}m\n"));
    sandbox.judge("verify test --library-checker clone").exits(2).says("did you mean `sum`?");
}
