//! `judge stress`.

mod trust;

use std::fs;
use std::path::Path;

use judge::spec::Spec;
use serde_json::Value;

use crate::support::Sandbox;

const ARRAY: &str = "n = 1..1000\na[n] = -10^9..10^9";
const GRAPH: &str = "n = 1..1000, m = 0..1000\nrepeat m { u v = graph 1..n simple }";
const TESTS: &str = "t = 1..100\nrepeat t {\nn = 1..1000 sum <= 1000\na[n] = 1..1000\n}";
const LADDER: &str = include_str!("../../cases/word-ladder/input.spec");

/// What the Python programs below start with. `a` is the second line, where that is numbers.
const PRELUDE: &str = "import sys
rows = [line.split() for line in sys.stdin]
ints = [[int(x) for x in row if x.lstrip('-').isdigit()] for row in rows]
n = (ints[0] + [0])[0]
a = (ints + [[]])[1]
";

const LADDER_PY: &str = "start, end, words = rows[0][0], rows[1][0], {row[0] for row in rows[3:]}
if BUG and EMPTY and not words and start != end: print(0); sys.exit()
layer, left, depth = {start}, (words | {end}) - {start}, 1
while end not in layer:
    layer = {w for w in left if any(sum(x != y for x, y in zip(w, v)) == 1 for v in layer)}
    if not layer: print(depth if BUG and not EMPTY else 0); sys.exit()
    left -= layer; depth += 1
print(depth)";

/// Fails from 100 up.
const SUM: &str = "print(min(sum(a), 99) if BUG else sum(a))";
const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(20, 40)
print(n)
print(*[random.randint(1, 60) for _ in range(n)])";

/// A problem `p` whose solution is `code` with `BUG` true, and whose reference is the same with it false.
fn problem(spec: &str, code: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.py", format!("BUG = True\n{PRELUDE}{code}\n"));
    sandbox.write("solutions/p/brute.py", format!("BUG = False\n{PRELUDE}{code}\n"));
    sandbox.write(if spec.contains("import") { "cases/p/gen.py" } else { "cases/p/input.spec" }, spec);
    sandbox
}

#[track_caller]
fn failure(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.judge(&format!("stress p --json --shrink-time 60s {flags}")).exits(1).json()["failure"].clone()
}

fn input(failure: &Value) -> &str {
    failure["input"].as_str().unwrap()
}

/// Each bug must be found, and shrunk to a valid input of no more numbers and letters than the smallest.
fn finds(bugs: &[(&str, &str, &str)]) {
    let weight = |text: &str| -> usize {
        text.split_whitespace().map(|token| if token.parse::<f64>().is_ok() { 1 } else { token.len() }).sum()
    };
    for (spec, code, smallest) in bugs {
        let failure = failure(&problem(spec, code), "--seed 1 --runs 3000 -j 1");
        Spec::parse("", spec).unwrap().validate(input(&failure).as_bytes()).unwrap();
        assert_eq!(weight(input(&failure)), weight(smallest), "{code}\n{failure}");
        assert!(input(&failure).len() <= smallest.len() + 3, "{code}\n{failure}");
    }
}

#[test]
#[ignore = "slow, and so left to CI"]
fn finds_bugs_in_arrays() {
    finds(&[
        // The last element is left out.
        (ARRAY, "print(max(a[:-1] or a) if BUG else max(a))", "2\n0 1"),
        // The best starts at zero.
        (ARRAY, "print(max(a + [0] * BUG))", "1\n-1"),
        // There is no second element when n is 1.
        (ARRAY, "print(sorted(a)[1 if BUG else min(1, n - 1)])", "1\n0"),
        // Repeated values.
        (ARRAY, "print(sum(sorted(a).index(x) for x in a) if not BUG else n * (n - 1) // 2)", "2\n0 0"),
        // An infinity that is too small.
        (ARRAY, "print(min(a + [999999999] * BUG))", "1\n1000000000"),
        // Division that rounds towards zero.
        (ARRAY, "print(int(sum(a) / n) if BUG else sum(a) // n)", "2\n0 -1"),
        // Numbers sorted as text.
        ("n = 1..1000\na[n] = 0..10^9", "print(*sorted(a, key=str if BUG else int))", "2\n2 10"),
        // A range that leaves out its right end.
        (
            "n q = 1..1000\na[n] = 0..1000\nrepeat q { l = 1..n, r = l..n }",
            "for l, r in ints[2:]: print(max(a[l - 1:max(l, r - BUG)]))",
            "2 1\n0 1\n1 2",
        ),
        // A permutation taken for its inverse.
        (
            "n = 1..1000\np[n] = permutation",
            "print(*(a if BUG else sorted(range(1, n + 1), key=lambda i: a[i - 1])))",
            "3\n2 3 1",
        ),
    ]);
}

#[test]
#[ignore = "slow, and so left to CI"]
fn finds_bugs_in_reasoning() {
    finds(&[
        // State left over between tests.
        (
            TESTS,
            "seen = set()\nfor a in ints[2::2]:\n seen = (seen if BUG else set()) | set(a); print(len(seen))",
            "2\n1\n1\n1\n2",
        ),
        // Greedy change.
        (
            "n = 1..10, x = 1..100\nc[n] = 2..100 distinct",
            "x = ints[0][1]; best = list(range(x + 1))
for v in range(x + 1):
    fits = [c for c in a if c <= v]
    if fits: best[v] = 1 + min(best[v - c] for c in ([max(fits)] if BUG else fits))
print(best[x])",
            "2 6\n3 4",
        ),
        // Intervals taken by their start.
        (
            "n = 1..1000\nrepeat n { l = 1..10^9, r = l..10^9 }",
            "end = count = 0\nfor l, r in sorted(ints[1:], key=lambda i: i[not BUG]):\n if l > end: end = r; count += 1\nprint(count)",
            "3\n1 2\n1 1\n2 2",
        ),
        // A square root in floating point.
        ("n = 1..10^18", "import math\nprint(int(n ** 0.5) if BUG else math.isqrt(n))", "999999999999999999"),
        // Brackets that are only counted.
        (
            "s[1..1000] = \"()\"",
            "s = rows[0][0]; d = [s[:i].count('(') * 2 - i for i in range(len(s) + 1)]\nprint(d[-1] == 0 and (BUG or min(d) == 0))",
            ")(",
        ),
        // Matches that overlap.
        (
            "s[1..1000] = \"a-z\"\nt[1..10] = \"a-z\"",
            "s, t = rows[0][0], rows[1][0]\nprint(s.count(t) if BUG else sum(s.startswith(t, i) for i in range(len(s))))",
            "aaa\naa",
        ),
        (LADDER, &format!("EMPTY = True\n{LADDER_PY}"), "a\nb\n0"),
        (LADDER, &format!("EMPTY = False\n{LADDER_PY}"), "aa\nbb\n0"),
    ]);
}

#[test]
fn finds_bugs_in_graphs_and_grids() {
    let reach = "def reach(s, edges):
    seen = {s}
    while True:
        more = {v for u, v in edges if u in seen} - seen
        if not more: return seen
        seen |= more
edges = [tuple(e) for e in ints[1:]]; both = edges + [e[::-1] for e in edges]\n";
    finds(&[
        // A graph that is not connected.
        (
            GRAPH,
            &format!("{reach}print(len(edges) == n - 1 and (BUG or len(reach(1, both)) == n))"),
            "4 3\n1 2\n1 3\n2 3",
        ),
        // Edges added one way only.
        (GRAPH, &format!("{reach}print(len(reach(1, edges if BUG else both)))"), "2 1\n2 1"),
        // A second edge that overwrites a shorter one.
        (
            "n = 2..1000, m = 1..1000\nrepeat m { u v = graph 1..n loopless directed, w = 1..10^9 }",
            "d = {}\nfor u, v, w in ints[1:]: d[u, v] = w if BUG else min(w, d.get((u, v), w))\nprint(sum(d.values()))",
            "2 2\n1 2 1\n1 2 2",
        ),
        // A root taken for no leaf.
        (
            "n = 2..1000\nrepeat n-1 { u v = tree 1..n }",
            "ends = sum(ints[1:], [])\nprint(sum(ends.count(v) == 1 for v in range(1 + BUG, n + 1)))",
            "2\n1 2",
        ),
        // An index of -1 that wraps round.
        (
            "n m = 1..100\ng[n][m] = \".#\"",
            "g = [r[0] for r in rows[1:]]\nprint(sum(r[j] == '.' and r[j - 1] == '#' for r in g for j in range(not BUG, len(r))))",
            "1 2\n.#",
        ),
    ]);
}

#[test]
fn an_overflow_becomes_a_case_that_fails_until_it_is_mended() {
    let code = |total| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n, x; {total} sum = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), sum += x; printf(\"%lld\\n\", (long long)(({total})sum)); }}"
        )
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/input.spec", "n = 1..1000\na[n] = 1..10^9")
        .write("solutions/p/brute.c", code("long long"));
    sandbox.write("solutions/p.c", code("unsigned"));
    let first = failure(&sandbox, "--seed 5 --runs 3000 -j 1");
    assert!(input(&first).starts_with("5\n"), "{first}");
    assert_eq!([&first["verdict"], &first["expected"], &first["actual"]], ["WA", "4294967296\n", "0\n"]);
    assert_eq!(Path::new(first["case"].as_str().unwrap()), Path::new("cases/p/stress-1.in"));
    assert_eq!(first["seed"], 5);
    assert_eq!(failure(&sandbox, "--seed 5 --runs 3000 -j 4"), first, "and it is not saved twice");

    sandbox.judge("p").exits(1).says("stress-1");
    sandbox.write("solutions/p.c", code("long"));
    sandbox.judge("p").exits(0);
    let json = sandbox.judge("stress p --runs 100 --json").exits(0).json();
    assert_eq!((&json["version"], &json["runs"], &json["failure"]), (&1.into(), &100.into(), &Value::Null));
}

#[test]
fn a_reference_that_fails_is_not_held_against_the_solution() {
    let crashing = problem(ARRAY, "assert BUG or n < 3\nprint(n)");
    crashing
        .judge("stress p --runs 60 --seed 1")
        .exits(0)
        .says("the reference failed on")
        .says("AssertionError");
    let slow = problem(ARRAY, "while not BUG and n > 4: pass\nprint(n)");
    slow.judge("stress p --runs 100 --seed 1 --time-limit 400ms")
        .exits(0)
        .says("the reference is too slow for");
    problem(ARRAY, "assert BUG").judge("stress p --runs 5").exits(2).says("no output was checked");
}

#[test]
fn with_no_reference_it_looks_for_crashes_and_limits() {
    let sandbox = problem(ARRAY, "print(1 // (n - 3))");
    fs::remove_file(sandbox.path("solutions/p/brute.py")).unwrap();
    sandbox.judge("stress p --runs 2").exits(0).says("only crashes and limits were checked");
    let crash = failure(&sandbox, "--seed 1 --runs 500");
    assert_eq!(
        (&crash["verdict"], input(&crash), &crash["expected"]),
        (&"RE".into(), "3\n0 0 0\n", &Value::Null)
    );
    sandbox.judge("p").says("RE");

    let endless = failure(
        &problem("n = 1..2", "while BUG and n == 2: pass\nprint(n)"),
        "--runs 500 --time-limit 200ms",
    );
    assert_eq!([&endless["verdict"], &endless["input"], &endless["expected"]], ["TLE", "2\n", "2\n"]);
}

#[test]
fn a_checker_or_an_interactor_can_stand_in_for_the_reference() {
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/input.spec", "n = 2..1000")
        .write("solutions/p.py", "n = int(input())\nprint(n // 2, n // 2)");
    sandbox.write("cases/p/problem.toml", "checker = { file = \"check.py\", protocol = \"kattis\" }");
    let verdict = "sys.exit(42 if sum(map(int, input().split())) == n else 43)";
    let opening = "import sys\nn = int(open(sys.argv[1]).read())";
    sandbox.write("cases/p/check.py", format!("{opening}\n{verdict}"));
    assert_eq!(input(&failure(&sandbox, "--seed 1 --runs 100")), "3\n");
    sandbox.judge("p").exits(1);

    sandbox.write("cases/p/problem.toml", "interactor = { file = \"check.py\", protocol = \"kattis\" }");
    sandbox.write("cases/p/check.py", format!("{opening}\nprint(n, flush=True)\n{verdict}"));
    sandbox.judge("stress p --seed 1 --runs 100").exits(1).says("interactor> 3");
}

#[test]
fn with_a_generator_only_a_validated_input_becomes_the_case() {
    let sandbox = problem(GENERATOR, SUM);
    let unchecked = failure(&sandbox, "--seed 1 --runs 10");
    assert!(input(&unchecked).starts_with("20\n"), "the shortest of the seeds: {unchecked}");
    assert_eq!(sandbox.read("cases/p/stress-1.in"), input(&unchecked));
    assert!(sandbox.read("cases/p/stress-1.unchecked").starts_with("3\n"), "{unchecked}");
    assert_eq!(sandbox.judge("p --json").json()["results"][0]["cases"].as_array().unwrap().len(), 1);

    sandbox.write("cases/p/validator.py", format!("{PRELUDE}assert len(a) == n >= 4 and min(a) >= 1"));
    let checked = failure(&sandbox, "--case stress-1");
    assert!(input(&checked).starts_with("4\n") && checked["expected"] == "100\n", "{checked}");
    assert_eq!(sandbox.read("cases/p/stress-2.in"), input(&checked));

    sandbox.write("cases/p/validator.py", format!("{PRELUDE}assert n < 5, 'too long'"));
    sandbox.judge("stress p --seed 7").exits(2).says("seed 7 is not valid").says("too long");
    sandbox.write("cases/p/gen.py", "raise SystemExit('no luck')");
    sandbox.judge("stress p --seed 7").exits(2).says("with seed 7 failed").says("no luck");
}

#[test]
fn a_large_case_is_shrunk_and_left_as_it_was() {
    let sandbox = problem("n = 1..10^5\na[n] = 0..999", "print(len(a) - BUG * (777 in a and 555 in a))");
    let values: Vec<String> = (0..5000)
        .map(|at| if at % 1900 == 1800 { 555 + at / 3000 * 222 } else { at % 500 }.to_string())
        .collect();
    let large = format!("\u{feff}5000\r\n{}", values.join(" "));
    sandbox.case("p/big/07", &large, "5000").case("p/fine", "1\n1\n", "1\n");
    assert_eq!(input(&failure(&sandbox, "--case big/07")), "2\n555 777\n");
    assert_eq!(sandbox.read("cases/p/big/07.in"), large);
    sandbox.judge("stress p --case fine").exits(2).says("does not fail on fine");
}

#[test]
fn a_class_and_a_program_can_be_each_other_s_reference() {
    let sandbox = problem("n = 1..100\na[n] = 1..99", "print(sum(a))");
    sandbox.write("cases/p/problem.toml", "class = \"Solution\"\nsignature = \"int total(int[] a)\"");
    sandbox.write("class.py", "class Solution:\n    def total(self, a):\n        return sum(set(a))\n");
    for flags in ["--solution class.py", "--reference class.py"] {
        assert_eq!(input(&failure(&sandbox, &format!("--seed 1 --runs 500 {flags}"))), "2\n1 1\n");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_shrinking_keeps_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let sandbox =
        problem("n = 10^17..10^18", "import time\ntime.sleep(0.3 * BUG)\nprint(BUG and n > 10**17 + 10**9)");
    sandbox.write("cases/p/gen.py", "print(10**18)");
    let mut child =
        sandbox.command("stress p -j 1 --shrink-time 60s").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.contains("fails")).unwrap();
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert!(lines.collect::<String>().contains("stopped early"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    sandbox.judge("p").exits(1).says("stress-1");
}

#[test]
fn what_cannot_be_tested_is_explained() {
    let sandbox = problem("n = 1..5\na[m] = 1..9", SUM);
    sandbox.judge("stress p").exits(2).says("input.spec:2:3: `m` is not defined");
    sandbox
        .write("cases/p/input.spec", "n\u{a0}= 1..5\ra[m] = 1..9\r")
        .judge("stress p")
        .says("input.spec:2:3: `m`");
    sandbox.write("cases/p/input.spec", ARRAY);
    sandbox.judge("stress p --reference solutions/p.py").exits(2).says("the solution itself");
    sandbox
        .write("bad.c", "int main( {")
        .judge("stress p --reference bad.c")
        .exits(2)
        .says("the reference bad.c");
    assert_eq!(failure(&sandbox, "--solution bad.c")["verdict"], "CE");
    fs::remove_file(sandbox.path("cases/p/input.spec")).unwrap();
    sandbox.judge("stress p").exits(2).says("no input.spec and no generator");
}

#[test]
fn the_project_s_solutions_agree_with_their_brute_forces() {
    let sandbox = Sandbox::of_project();
    for problem in ["constellation", "crossword-puzzle", "word-ladder", "word-search"] {
        sandbox
            .judge(&format!("stress {problem} --runs 60 --seed 1"))
            .exits(0)
            .never_says("the reference failed");
    }
}
