//! Exported packages, read back by the judge and by problemtools.

use crate::support::{Ran, SUM_C, Sandbox, has};

/// problemtools asks for Java 21, and would not build with an older one.
const ANY_JAVA: &str = "java:\n  compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'\n";

/// Checks every part but the statement, which needs LaTeX. It starts `python3` hundreds of times, so any shim is skipped.
const VERIFYPROBLEM: &str = r#"PATH=$(dirname "$(python3 -c 'import sys; print(sys.executable)')"):$PATH
unzip -q package.zip -d unzipped && verifyproblem unzipped -t 10 -p config validators graders data submissions"#;

/// Exports a problem to `package.zip`, in which problemtools must find no error.
fn export(sandbox: &Sandbox, name: &str) {
    sandbox.judge(&format!("export {name} -o package.zip")).exits(0);
    if has("verifyproblem") && has("unzip") {
        sandbox.write(".config/problemtools/languages.yaml", ANY_JAVA);
        Ran::of(sandbox.shell(VERIFYPROBLEM).env("XDG_CONFIG_HOME", sandbox.path(".config")))
            .says(" 0 errors");
    }
}

/// Exports `sum`, and has both tools verify the package.
fn export_and_verify(sandbox: &Sandbox) -> Ran {
    sandbox.judge("verify sum").exits(0);
    export(sandbox, "sum");
    let ran = sandbox.judge("verify ./package.zip");
    ran.exits(0);
    ran
}

/// Each solution that the package holds is accepted there, on as many cases as the problem has.
fn export_own_problem(name: &str, solutions: usize) {
    if !has("python3") || !has("g++") || !has("javac") {
        return;
    }
    let sandbox = Sandbox::of_project();
    export(&sandbox, name);
    let files = judge::support::files::tree(&sandbox.path(&format!("cases/{name}"))).unwrap();
    let cases = files.iter().filter(|(name, _)| name.ends_with(".in")).count();
    let json = sandbox.judge("verify ./package.zip --time-limit 10s --json").exits(0).json();
    let results = json["results"].as_array().unwrap();
    assert_eq!(results.len(), solutions, "{json}");
    for result in results {
        assert_eq!(result["verdict"], "AC");
        assert_eq!(result["cases"].as_array().unwrap().len(), cases);
    }
}

#[test]
fn constellation_is_exported() {
    export_own_problem("constellation", 2);
}

#[test]
#[ignore = "slow, and so left to CI"]
fn crossword_puzzle_is_exported() {
    export_own_problem("crossword-puzzle", 2);
}

#[test]
#[ignore = "slow, and so left to CI"]
fn word_ladder_is_exported() {
    export_own_problem("word-ladder", 2);
}

#[test]
#[ignore = "slow, and so left to CI"]
fn word_search_is_exported() {
    export_own_problem("word-search", 2);
}

/// Runs the package's validators on each `(text, is_accepted)`, as the one case's output and then as an input.
fn try_validators(settings: &str, case: [&str; 2], outputs: &[(&str, bool)], inputs: &[(&str, bool)]) {
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.toml", settings).case("p/1", case[0], case[1]);
    sandbox.write("solutions/p.c", SUM_C).judge("export p -o p.zip").exits(0);
    Ran::of(&mut sandbox.shell("unzip -q p.zip -d p")).exits(0);
    let check = "p/output_validators/check/run p/data/secret/1.in p/data/secret/1.ans .";
    for (command, texts) in [(check, outputs), ("p/input_validators/signature/run", inputs)] {
        for (text, is_accepted) in texts {
            let ran = Ran::of(&mut sandbox.write("text", text).shell(&format!("{command} <text")));
            assert_eq!(ran.code, if *is_accepted { 42 } else { 43 }, "{text:?} {}", ran.stderr);
        }
    }
}

#[test]
fn a_functions_results_are_compared_as_values_and_its_inputs_are_strict() {
    if !has("python3") || !has("unzip") {
        return;
    }
    try_validators(
        "signature = 'double[][] f(int[] a, TreeNode t)'\nresult-order = 'any'",
        ["a = [1,2], t = [1,null,2]", "[[1.0,2.0],[1.000001,0.5]]"],
        &[
            ("2 2 1 0.5 2 1.000002 2e0", true),
            ("2 2 0.5 1 2 1 2", false),
            ("2 2 1 .5 2 1 nan", false),
            ("", false),
        ],
        &[
            ("0\n\n3\n1 null 2\n", true),
            ("1\n1 \n0\n\n", false),
            ("1\n2147483648\n0\n\n", false),
            ("0\n\n0\n\n\n", false),
        ],
    );
    try_validators(
        "signature = ['Box(NestedInteger n)', 'Set<String> words(char c)']",
        [r#"["Box","words"] [[[1,[]]],["a"]]"#, r#"[null,["a\nb","c "]]"#],
        &[("null\n2\nc \na␛nb\n", true), ("null\n2\nc\na␛nb\n", false), ("null\n2\nc \na␛nb\nd\n", false)],
        &[("2\nBox\n[1,[]]\nwords\né\n", true), ("1\nBox\n[1,]\n", false), ("1\nwords\na\n", false)],
    );
}

#[test]
fn a_blank_is_never_dropped_from_a_functions_string() {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("cases/sum/problem.toml", "signature = 'int f(String s)'").case("sum/1", "\"ab \"", "3");
    sandbox.write("cases/sum/input.spec", "s[1..5] = \"a-z\"\n");
    sandbox.judge("export sum -o sum.zip").exits(2).says("a blank that its spec does not allow");
}

#[test]
fn a_scored_problem_judges_the_same_as_a_package() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("solutions/sum.c", SUM_C)
        .write("solutions/sum/short.c", SUM_C.replace("a + b", "(a + b) % 1000"));
    sandbox.case("sum/sample-1", "\u{feff}1  2 \r\n\r\n", "3\r\n").case(
        "sum/large/big",
        "5000 5000",
        "10000",
    );
    sandbox.write("cases/sum/input.spec", "a b = 1..10^9\n");
    sandbox.write("cases/sum/small/input.spec", "a b = 1..100\n");
    sandbox.write(
        "cases/sum/problem.toml",
        "[points]\nsmall = 30\nlarge = 70\n[includes]\nlarge = ['small']\n\
         [tests]\nsmall = ['spec 3']\nlarge = ['spec 3']\n[expect]\n'short.c' = 30\n",
    );
    export_and_verify(&sandbox).says("partially_accepted/short.c");
    assert_eq!(
        sandbox.judge("./package.zip -s solutions/sum/short.c --json").json()["results"][0]["score"],
        30.0
    );
    // A workspace compares lines, where Kattis's own validator would take this.
    sandbox.write("indented.c", SUM_C.replace("\"%ld\\n", "\" %ld\\n"));
    assert_eq!(sandbox.verdict("./package.zip -s indented.c"), "WA");
}

#[test]
fn a_testlib_interactor_is_carried_over() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("solutions/sum.c", SUM_C).write("solutions/sum/minus.c", SUM_C.replace("a + b", "a - b"));
    sandbox.write("cases/sum/1.in", "1 2\n").write("cases/sum/input.spec", "a b = 1..9\n");
    sandbox.write(
        "cases/sum/ask.py",
        "import sys\na, b = map(int, open(sys.argv[1]).read().split())\nprint(a, b, flush=True)\n\
         sys.exit(0 if sys.stdin.readline().strip() == str(a + b) else 1)\n",
    );
    sandbox.write(
        "cases/sum/problem.toml",
        "interactor = { file = 'ask.py', protocol = 'testlib' }\n[expect]\n'minus.c' = 'WA'\n",
    );
    export_and_verify(&sandbox).says("wrong_answer/minus.c");
    // Under the problem's own name, the zip must not be given the workspace's wrong solution as a right one.
    sandbox.judge("export sum").exits(0);
    sandbox.judge("verify sum.zip").exits(0);
}

#[test]
fn a_checker_a_validator_and_their_headers_are_carried_over() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("solutions/sum/minus.c", SUM_C.replace("a + b", "a - b"));
    sandbox.write("cases/sum/validator.py", "a, b = map(int, input().split())\n");
    sandbox.write(
        "cases/sum/number.h",
        "#include <stdio.h>\nstatic long number(char *path) { long n = 0; fscanf(fopen(path, \"r\"), \"%ld\", &n); return n; }\n",
    );
    sandbox.write(
        "cases/sum/check.c",
        "#include \"number.h\"\nint main(int count, char **paths) { return number(paths[2]) != number(paths[3]); }\n",
    );
    sandbox.write(
        "cases/sum/problem.toml",
        "checker = { file = 'check.c', protocol = 'testlib' }\n[expect]\n'minus.c' = 'WA'\n",
    );
    export_and_verify(&sandbox).says("wrong_answer/minus.c");
}

#[test]
fn what_a_package_cannot_hold_is_refused_and_no_file_is_lost() {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("mine.zip", "mine").judge("export sum -o mine.zip").exits(2).says("not an earlier package");
    assert_eq!(sandbox.read("mine.zip"), "mine");
    sandbox
        .write("cases/sum/input.spec", "a b = 5..9\n")
        .judge("export sum -o sum.zip")
        .exits(2)
        .says("is invalid");
    sandbox.write("cases/sum/problem.toml", "input-file = 'sum.in'\n");
    sandbox.judge("export sum -o sum.zip").exits(2).says("`input-file`");
    assert!(!sandbox.path("sum.zip").exists());
}
