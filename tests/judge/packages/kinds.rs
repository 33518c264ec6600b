//! The kinds of task in which a solution is not one plain run: graders, passes, managers, and scoring programs.

use serde_json::json;

use super::{SMALL_SUM, SUM, each, kattis};
use crate::support::Sandbox;

/// It is to send a number to its second run in words.
const ENCODER: &str =
    "mode, text = input().split()\nprint('x' * int(text) if mode == 'encode' else len(text))\n";

#[test]
fn a_grader_is_built_with_each_solution_of_its_language() {
    let sandbox =
        Sandbox::sum("sum.c", "#include \"sum.h\"\nnumber add(number a, number b) { return a + b; }");
    let grader = "#include <stdio.h>\n#include \"sum.h\"\n\
        int main(void) { number a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }";
    sandbox
        .write("cases/sum/problem.toml", "grader = ['grader.c', 'grader.py']")
        .write("cases/sum/sum.h", "typedef long number;\nnumber add(number, number);\n")
        .write("cases/sum/grader.c", grader)
        .write("cases/sum/grader.py", "import sum as own\nprint(own.add(*map(int, input().split())))\n")
        .write("class/ann/sum.c", sandbox.read("solutions/sum.c"))
        .write("class/bob/sum.py", "def add(a, b):\n    return a - b\n");
    assert_eq!(sandbox.verdict("sum"), "AC");
    let graded = sandbox.judge("grade class --out marks --unconfined --json").json();
    assert_eq!(each(&graded, "verdict"), json!(["AC", "WA"]));
    sandbox.judge("bundle sum").exits(0).says("number add").never_says("scanf");
}

fn two_passes(solution: &str) -> Sandbox {
    let checker = "import os, sys
mode, number = open(sys.argv[1]).read().split()
said, kept = input(), sys.argv[3] + 'kept'
if mode == 'encode':
    open(kept, 'w').write(number)
    open(sys.argv[3] + 'nextpass.in', 'w').write('decode ' + said)
    sys.exit(42)
if said == 'again':
    open(sys.argv[3] + 'nextpass.in', 'w').write('decode x')
sys.exit(42 if said in ('again', open(kept).read()) else 43)";
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.toml", "passes = 2\nchecker = { file = 'check.py', protocol = 'kattis' }")
        .write("cases/p/check.py", checker)
        .write("cases/p/1.in", "encode 3\n")
        .write("solutions/p.py", solution);
    sandbox
}

#[test]
fn only_what_the_checker_passes_on_reaches_the_next_pass() {
    assert_eq!(two_passes(ENCODER).verdict("p"), "AC");
    let smuggler = "import os\nmode, text = input().split()\nif mode == 'encode':\n    open('note', 'w').write(text)\n\
        print(*[open(name).read() for name in ('note', 'feedback/kept') if os.path.exists(name)] or [0])";
    assert_eq!(two_passes(smuggler).judge("p --json").says("pass 2").verdict(), "WA");
    assert_eq!(two_passes("print(1 // (input()[0] == 'e'))").verdict("p"), "RE");
    assert_eq!(two_passes("print('again')").judge("p --json").says("another pass after 2").verdict(), "JE");
}

#[test]
fn a_multi_pass_problem_is_stress_tested_through_every_pass() {
    let sandbox = two_passes(&ENCODER.replace("len(text)", "len(text) % 5"));
    sandbox.write("cases/p/gen.py", "import sys\nprint('encode', int(sys.argv[1]) % 9 + 1)");
    sandbox.judge("stress p").exits(1).says("pass 2");
}

#[test]
fn what_the_interactor_writes_is_the_input_of_a_second_run() {
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nsaid = input()\n\
        open(sys.argv[2], 'w').write(said if said.isdigit() else 'decode ' + said)";
    for runs in ["", "<runs><run>1</run><run>2</run></runs>"] {
        let xml = format!(
            r#"<problem><judging run-count="2"><testset name="tests"><time-limit>2000</time-limit>
            <memory-limit>268435456</memory-limit><test-count>1</test-count><input-path-pattern>%d</input-path-pattern>
            <answer-path-pattern>%d.a</answer-path-pattern></testset></judging><assets><checker name="std::ncmp.cpp"/>
            <interactor><source path="talk.py"/>{runs}</interactor><solutions>
            <solution tag="main"><source path="a.py"/></solution>
            <solution tag="wrong-answer"><source path="b.py"/></solution></solutions></assets></problem>"#
        );
        let sandbox = Sandbox::new();
        sandbox.write("p/problem.xml", xml).write("p/talk.py", interactor).write("p/1", "encode 3\n");
        sandbox.write("p/a.py", ENCODER).write("p/b.py", ENCODER.replace("'x'", "'xx'"));
        assert_eq!(each(&sandbox.judge("verify p --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));
        sandbox.write("gen.py", "import sys\nprint('encode', int(sys.argv[1]) % 9 + 1)");
        sandbox
            .judge("stress p -s p/b.py --reference p/a.py --generator gen.py --shrink-time 100ms")
            .exits(1)
            .says("pass 2");
    }
}

#[cfg(unix)]
#[test]
fn a_manager_talks_to_copies_of_the_solution() {
    let manager = "import sys
def ask(copy, question):
    with open(sys.argv[2 * copy + 2], 'w') as to, open(sys.argv[2 * copy + 1]) as back:
        print(question, file=to, flush=True)
        return back.readline().strip()
number = input()
code = ask(0, 'encode ' + number)
print(0 if not code or ask(1, 'decode ' + code) != number else 1 if len(code) <= int(number) else 0.5)";
    let sandbox = Sandbox::new();
    let settings = "copies = 2\ninteractor = { file = 'manager.py', protocol = 'cms' }\n[points]\na = 10";
    sandbox
        .write("cases/p/problem.toml", settings)
        .write("cases/p/manager.py", manager)
        .write("cases/p/a/1.in", "3");
    for (solution, verdict, score) in [
        (&*format!("import sys\n{ENCODER}assert sys.argv[1] == '01'[mode == 'decode']"), "AC", 10.0),
        (&ENCODER.replace("'x'", "'xx'").replace("len(text)", "len(text) // 2"), "WA", 5.0),
        (&ENCODER.replace("len(text)", "4"), "WA", 0.0),
        ("raise SystemExit(3)", "RE", 0.0),
        ("import time\ntime.sleep(20)", "TLE", 0.0),
    ] {
        let json = sandbox.write("solutions/p.py", solution).judge("p --json --time-limit 500ms").json();
        assert_eq!(
            [each(&json, "verdict"), each(&json, "score")],
            [json!([verdict]), json!([score])],
            "{solution}"
        );
    }
    sandbox.write("cases/p/manager.py", "raise SystemExit(1)").write("solutions/p.py", "input()");
    assert_eq!(sandbox.verdict("p"), "JE");
}

#[test]
fn a_custom_grader_scores_its_group() {
    let sandbox = kattis("type: scoring", &[("secret/1", 1), ("secret/2", 2), ("secret/3", 15)]);
    let grader = "import sys\nmarks = [line.split() for line in sys.stdin]\n\
        print('AC', int(sys.argv[1]) * sum(float(points) for code, points in marks if code == 'AC') ** 2)";
    sandbox
        .write("sum/.timelimit", "2")
        .write("sum/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 10\non_reject: continue")
        .write("sum/graders/square.py", grader)
        .write("sum/submissions/accepted/a.py", SUM)
        .write("sum/submissions/partially_accepted/b.py", SMALL_SUM)
        .write("cases/.keep", "");
    assert_eq!(each(&sandbox.judge("verify ./sum --json").exits(0).json(), "score"), json!([90.0, 40.0]));
    assert_eq!(sandbox.write("sum/graders/square.py", "print('WA 0')").verdict("./sum"), "WA");
    sandbox
        .write("sum/graders/square.py", "print(7)")
        .judge("./sum")
        .exits(2)
        .says("not a verdict and a score");
}

#[test]
fn an_output_only_task_takes_a_folder_of_outputs() {
    let sandbox = Sandbox::new();
    let subtasks = json!({"subtasks": {"a": {"score": 20}, "b": {"score": 30}, "c": {"score": 50}}});
    sandbox
        .write("task/problem.json", r#"{"name": "sum", "type": "OutputOnly", "has_checker": false}"#)
        .write("task/subtasks.json", subtasks.to_string())
        .write("task/solutions.json", r#"{"sum.py": {"verdict": "model_solution"}}"#)
        .write("task/solution/sum.py", SUM)
        .write("task/gen/manual/one", "1 2\n")
        .write("task/gen/data", "@subtask a\nmanual one\n@subtask b\nmanual one\n@subtask c\nmanual one\n")
        .write("mine/01.out", "4")
        .write("mine/output_02.txt", "3\r\n");
    let ran = sandbox.judge("task -s mine --json");
    assert_eq!(ran.says("no 03.out").cases(), "a/01:WA b/02:AC c/03:WA");
    assert_eq!(each(&ran.json(), "score"), json!([30.0]));
    sandbox.judge("verify task").exits(0);
    sandbox.judge_with_stdin("run task -s mine", "").exits(2).says("cannot be run");
}

#[test]
fn a_submit_answer_problem_is_verified_and_graded_on_answers() {
    let cases = [("sample/1", 7), ("secret/a/1", 1), ("secret/b/1", 2)];
    let sandbox = kattis("problem_format_version: 2025-09\ntype: submit-answer", &cases);
    sandbox
        .write("sum/submissions/accepted/all/secret/a/1.ans", "2")
        .write("sum/submissions/accepted/all/secret/b/1.ans", "3")
        .write("sum/submissions/wrong_answer/1.ans", "2");
    assert_eq!(each(&sandbox.judge("verify sum --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));

    std::fs::create_dir(sandbox.path("cases")).unwrap();
    std::fs::rename(sandbox.path("sum"), sandbox.path("cases/sum")).unwrap();
    for author in ["ann", "bob"] {
        sandbox.write(&format!("class/{author}/mine/secret/a/1.out"), "2");
        sandbox.write(&format!("class/{author}/mine/secret/b/1.txt"), "3");
    }
    sandbox.write("class/cyd/secret/a/1.out", "3").write("class/dee/sum.py", SUM);
    let ran = sandbox.judge("grade class --out marks --feedback notes --unconfined --json");
    assert_eq!(each(&ran.exits(0).json(), "verdict"), json!(["AC", "AC", "WA", "AC"]));
    assert_eq!(each(&ran.json(), "cases")[2][1]["verdict"], "WA", "a/1.out is no output for b/1");
    sandbox.judge("grade class --out marks --unconfined").says("nothing new").never_says("alike");
    sandbox.write("class/cyd/secret/a/1.txt", "2");
    sandbox.judge("grade class --out marks --unconfined").says("are outputs for secret/a/1: remove one");
}

#[test]
fn a_two_step_solution_gets_only_its_own_file_in_the_second_step() {
    let sandbox = Sandbox::new();
    let grader = "import sys, unary as own\nif sys.argv[1] == '0':\n    open(sys.argv[2], 'w').write(own.encode(input()))\n\
        else:\n    print(own.decode(open(sys.argv[2]).read()))";
    let smuggler = "import os, sys\ndef encode(n):\n    open('note', 'w').write(n)\n    return ''\n\
        def decode(_):\n    return open('note').read() if os.path.exists('note') else sys.stdin.read()";
    let labels = json!({"a.py": {"verdict": "model_solution"}, "b.py": {"verdict": "incorrect"}});
    let task = json!({"name": "unary", "type": "TwoSteps", "has_checker": false, "time_limit": 2, "memory_limit": 256});
    sandbox
        .write("task/problem.json", task.to_string())
        .write("task/subtasks.json", r#"{"subtasks": {"a": {"score": 100}}}"#)
        .write("task/solutions.json", labels.to_string())
        .write("task/grader/py/grader.py", grader)
        .write("task/solution/a.py", "encode, decode = lambda n: 'x' * int(n), len")
        .write("task/solution/b.py", smuggler)
        .write("task/gen/manual/one", "3\n")
        .write("task/gen/data", "@subtask a\nmanual one\n")
        .write("gen.py", "print(4)");
    assert_eq!(each(&sandbox.judge("verify task --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));
    let stress = "stress task -s task/solution/b.py --reference task/solution/a.py --generator gen.py";
    sandbox.judge(stress).exits(1).says("pass 2");
}

#[test]
fn a_polygon_packages_resources_are_its_graders() {
    let resource = |file: &str, types: &str| {
        format!(
            r#"<file path="files/{file}" for-types="{types}"><stages><stage name="compile"/></stages>
            <assets><asset name="solution"/></assets></file>"#
        )
    };
    let resources = [("grader.cpp", "cpp.*"), ("sum.h", "cpp.*"), ("grader.py", "python.*")];
    let xml = format!(
        r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>1</test-count><input-path-pattern>%d</input-path-pattern>
        <answer-path-pattern>%d.a</answer-path-pattern></testset></judging>
        <files><resources><file path="files/olymp.sty"/>{}</resources></files><assets><solutions>
        <solution tag="main"><source path="a.cpp" type="cpp.g++17"/></solution>
        <solution tag="wrong-answer"><source path="b.py" type="python.3"/></solution></solutions></assets></problem>"#,
        resources.map(|(file, types)| resource(file, types)).concat()
    );
    let grader = "#include <stdio.h>\n#include \"sum.h\"\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let sandbox = Sandbox::new();
    sandbox
        .write("p/problem.xml", xml)
        .write("p/1", "1 2\n")
        .write("p/files/grader.cpp", grader)
        .write("p/files/sum.h", "int add(int, int);")
        .write("p/files/grader.py", "import solution\nprint(solution.add(*map(int, input().split())))")
        .write("p/a.cpp", "#include \"sum.h\"\nint add(int a, int b) { return a + b; }")
        .write("p/b.py", "def add(a, b):\n    return a - b");
    assert_eq!(each(&sandbox.judge("verify p --json").exits(0).json(), "verdict"), json!(["AC", "WA"]));
}
