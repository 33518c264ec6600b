//! `judge audit`.

mod planted;

use crate::support::{Ran, Sandbox, c_main, has};

/// Says whether a number is at most 5.
const SMALL_C: &str = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  puts(n <= 5 ? \"yes\" : \"no\");\n}\n";

/// The problem `p`, whose cases are these numbers, each as `NAME:NUMBER`.
fn small(cases: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.c", SMALL_C).write("cases/p/input.spec", "n = 1..9\n");
    for (name, n) in cases.split(' ').filter_map(|case| case.split_once(':')) {
        sandbox.case(&format!("p/{name}"), format!("{n}\n"), if n <= "5" { "yes\n" } else { "no\n" });
    }
    sandbox
}

fn audit(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.judge(&format!("audit p --runs 100 {flags}"))
}

/// Each finding as `KIND` or `KIND:INPUT`.
fn findings(ran: &Ran) -> String {
    let json = ran.json();
    let findings = json["findings"].as_array().unwrap().iter().map(|finding| {
        let input = finding["input"].as_str().map(|input| format!(":{}", input.trim()));
        format!("{}{}", finding["kind"].as_str().unwrap(), input.unwrap_or_default())
    });
    findings.collect::<Vec<_>>().join(" ")
}

#[test]
fn strong_cases_pass() {
    audit(&small("a:1 b:5 c:6 d:9"), "").exits(0).says("no hole found").says("1 mutant of which 1 failed");
}

#[test]
fn holes_are_shown_and_closed_only_by_save() {
    let sandbox = small("a:1 b:6 c:6");
    assert_eq!(findings(audit(&sandbox, "--json").exits(1)), "bound:9 duplicate mutant:5");
    assert!(!sandbox.path("cases/p/audit-1.in").exists());
    audit(&sandbox, "--save").exits(1).says("p.c:5").says("+ puts(n < 5 ?").says("audit-2.in");
    assert_eq!(findings(&audit(&sandbox, "--json")), "duplicate");
    sandbox.judge("verify p").exits(0);
}

#[test]
fn one_case_is_saved_for_all_the_holes_that_it_closes() {
    let sandbox = small("a:1");
    sandbox.write("cases/p/input.spec", "n = 1..5\n");
    assert_eq!(findings(&audit(&sandbox, "--json --save")), "bound:5 mutant:5");
    assert_eq!(sandbox.read("cases/p/audit-1.out"), "yes\n");
    assert!(!sandbox.path("cases/p/audit-2.in").exists());
}

#[test]
fn an_input_that_the_validator_rejects_proves_nothing() {
    let sandbox = small("a:1 b:6");
    let validator =
        "#include <stdio.h>\nint main(void) { int n = 5; scanf(\"%d\", &n); return n == 5 || n == 9; }\n";
    sandbox.write("cases/p/validator.c", validator);
    assert_eq!(findings(audit(&sandbox, "--json").exits(0)), "");
}

#[test]
fn with_nothing_to_vouch_for_an_input_the_audit_cannot_pass() {
    let sandbox = small("a:1 b:6");
    sandbox.write("cases/p/input.spec", "# Guessed from the samples\nn = 1..9\n");
    assert_eq!(findings(audit(&sandbox, "--json").exits(2).says("still a guess")), "unchecked");
    sandbox.write("cases/p/validator.c", "int main(void) { return 0; }\n");
    audit(&sandbox, "").exits(2).says("the validator accepts nonsense");
    sandbox.case("p/c", "1\n", "no\n");
    audit(&sandbox, "").exits(2).says("p.c gets WA on c");
}

#[test]
fn a_disputed_answer_is_reported_and_never_saved() {
    let sandbox = small("a:1 b:6 c:9");
    sandbox.write("solutions/p/brute.c", SMALL_C.replace("<= 5", "<= 4"));
    let ran = audit(&sandbox, "--json --save");
    assert_eq!(findings(ran.exits(1).says("is wrong here")), "wrong-passes:5");
    assert!(!sandbox.path("cases/p/audit-1.in").exists());
}

#[test]
fn a_solution_is_caught_within_the_rules_of_the_group_that_it_survives() {
    let sandbox = small("low/a:1 low/b:4 high/a:5 high/b:6 high/c:9");
    // The group with the largest file is the widest.
    sandbox.write("cases/p/high/c.in", "9\n\n");
    sandbox.write("solutions/p/odd.c", SMALL_C.replace("n <= 5", "n != 3 && n < 8"));
    sandbox.write("cases/p/problem.toml", "[points]\nlow = 30\nhigh = 70\n[expect]\n\"odd.c\" = \"WA\"\n");
    // Nothing says yet that 3 belongs in `low`.
    assert_eq!(findings(audit(&sandbox, "--json").exits(0)), "");
    sandbox.write("cases/p/low/input.spec", "n = 1..4\n");
    assert_eq!(findings(audit(&sandbox, "--json --save").says("every case of low")), "wrong-passes:3");
    assert_eq!(sandbox.read("cases/p/low/audit-1.in"), "3\n");
}

#[test]
fn generated_cases_count() {
    let sandbox = small("a:1 b:5");
    sandbox.write("cases/p/problem.toml", "[tests]\nmade = [\"spec 9\"]\n");
    assert!(!findings(&audit(&sandbox, "--json")).contains("bound"));
}

#[test]
fn a_second_accepted_solution_is_mutated_too() {
    let sandbox = small("a:1 b:5 c:6 d:9");
    sandbox.write("solutions/p/other.c", SMALL_C.replace("n <= 5", "n < 3 || (n >= 3 && n < 6)"));
    audit(&sandbox, "").exits(1).says("other.c:5 with `>` for `>=`");
}

#[test]
fn a_packages_generator_gives_inputs_and_save_adds_a_case() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/problem.yaml", "name: P\n")
        .write("p/submissions/accepted/a.c", SMALL_C.replace("%d", "%*s %d"));
    // No edit of a case gives a valid input, since the word depends on the number.
    let word =
        "char word[99]; int n = 0; unsigned long hash(void) { return n * 2654435761ul % 1000003; }\nMAIN";
    let validator = "char want[99]; scanf(\"%98s %d\", word, &n); sprintf(want, \"x%lu\", hash()); \
                     return n > 0 && n < 10 && !strcmp(word, want) ? 42 : 43;";
    sandbox.write("p/input_validators/v.c", c_main(&format!("{word}{validator}")));
    let generator = "n = atoi(argv[1]); printf(\"x%lu %d\\n\", hash(), n);";
    sandbox.write("p/generators/gen.c", c_main(&format!("{word}{generator}")));
    let cases = "data:\n  secret:\n    data:\n      one: gen.c 1\n      nine: gen.c 9\n";
    sandbox.write("p/generators/generators.yaml", format!("solution: /submissions/accepted/a.c\n{cases}"));
    let ran = audit(&sandbox, "--json --save");
    assert_eq!(findings(ran.says("among generated ones")), "mutant:x138989 5 unchecked");

    std::fs::remove_dir_all(sandbox.path("p/generators")).unwrap();
    sandbox.write(
        "p/input_validators/v.c",
        c_main("int n = 0; scanf(\"%*s %d\", &n); return n > 0 && n < 10 ? 42 : 43;"),
    );
    sandbox.write("p/data/secret/a.in", "x 1\n").write("p/data/secret/a.ans", "yes\n");
    audit(&sandbox, "--save").exits(1).says("p/data/secret/audit-1.in");
    assert_eq!(sandbox.read("p/data/secret/audit-1.ans"), "yes\n");
    audit(&sandbox, "").exits(0);
    sandbox.judge("verify p").exits(0);
}

#[test]
fn an_interactive_problem_is_audited() {
    let sandbox = small("");
    let interactor = "int n; char said[9] = {0}; fscanf(fopen(argv[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n); \
                      fflush(stdout); scanf(\"%8s\", said); return strcmp(said, n <= 5 ? \"yes\" : \"no\") != 0;";
    sandbox
        .write("cases/p/ask.c", c_main(interactor))
        .write("cases/p/a.in", "1\n")
        .write("cases/p/b.in", "9\n");
    sandbox.write("cases/p/problem.toml", "interactor = { file = 'ask.c', protocol = 'testlib' }\n");
    assert_eq!(findings(audit(&sandbox, "--json --save").exits(1)), "mutant:5");
    assert_eq!(sandbox.read("cases/p/audit-1.in"), "5\n");
    audit(&sandbox, "").exits(0);
}

#[test]
fn a_class_is_audited_on_the_plain_form() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.py", "class Solution:\n    def f(self, a):\n        return a[0] <= 2\n");
    sandbox
        .write("cases/p/problem.toml", "signature = 'boolean f(int[] a)'")
        .write("cases/p/input.spec", "1\na[1] = 1..4\n");
    sandbox.case("p/a", "a = [1]", "true").case("p/b", "[4]", "false");
    assert_eq!(findings(audit(&sandbox, "--json --save").exits(1)), "mutant:1\n2");
    assert_eq!(sandbox.read("cases/p/audit-1.out"), "true\n");
    audit(&sandbox, "").exits(0);
}

#[test]
fn the_time_bounds_even_a_run_that_is_under_way() {
    let sandbox = small("a:1");
    sandbox.write("solutions/p.c", c_main("sleep(50); puts(\"yes\");"));
    let started = std::time::Instant::now();
    sandbox
        .judge("audit p --time 500ms --time-limit 60s")
        .exits(2)
        .says("no time to judge an accepted solution");
    assert!(started.elapsed().as_secs() < 30);
}

#[test]
fn python_is_mutated_and_a_generator_gives_inputs() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("solutions/p.py", "print(int(input()) % 7)\n").case("p/1", "3\n", "3\n");
    sandbox.write("cases/p/gen.py", "import sys\nprint(int(sys.argv[1]) % 8)\n");
    assert_eq!(findings(sandbox.judge("audit p --runs 10 --json").exits(1)), "mutant:7 unchecked");
}
