//! `judge verify`.

use serde_json::{Value, json};

use crate::packages::{SMALL_SUM, SUM, each, kattis};
use crate::support::{Ran, SUM_C, Sandbox, c_main};

/// A right solution in C that first uses this much CPU time.
fn slow_sum(milliseconds: u32) -> String {
    let wait = format!("{{ while (clock() < {milliseconds} * (CLOCKS_PER_SEC / 1000));");
    format!("#include <time.h>\n{}", SUM_C.replacen('{', &wait, 1))
}

fn cases_run(json: &Value) -> Vec<usize> {
    json["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["cases"].as_array().unwrap().len())
        .collect()
}

fn workspace() -> Sandbox {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox
        .case("sum/2", "20 2\n", "22\n")
        .case("sum/3", "3 3\n", "6\n")
        .write("solutions/sum/small.py", SMALL_SUM);
    sandbox
}

#[test]
fn each_solution_is_held_to_its_expected_verdict() {
    let sandbox = workspace();
    sandbox.judge("verify").exits(1).says("MISS small.py").says("expected AC, got WA on 2").says(".W-");
    sandbox.write("cases/sum/problem.toml", "[expect]\n\"small.py\" = \"WA\"\n");
    let json = sandbox.judge("verify --json").exits(0).json();
    assert_eq!((each(&json, "as_expected"), cases_run(&json)), (json!([true, true]), vec![3, 2]));
    assert_eq!(cases_run(&sandbox.judge("verify --json --full").exits(0).json()), [3, 3]);
    sandbox.write("solutions/sum/small.py", SUM);
    sandbox
        .judge("verify sum --solution small.py")
        .exits(1)
        .says("expected WA, which no case got")
        .never_says("sum.c");
    sandbox.write("solutions/sum/small.py", "print(");
    assert_eq!(each(&sandbox.judge("verify --json").exits(1).json(), "verdict"), json!(["AC", "CE"]));
}

#[test]
fn every_input_is_validated_again_when_it_or_the_validator_changes() {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("cases/sum/validator.py", "a, b = map(int, input().split())\nassert a < 10\n");
    sandbox.judge("verify").exits(0);
    sandbox.case("sum/1", "11 2\n", "13\n");
    for _ in 0..2 {
        sandbox.judge("verify").exits(2).says("1.in is invalid, says validator.py").says("assert a < 10");
    }
    sandbox.case("sum/1", "1 2\n", "3\n").write("cases/sum/validator.py", "exit(3)\n");
    sandbox.judge("verify").exits(2).says("exit code 3");
    sandbox
        .write("cases/sum/validator.py", "exit(42)\n")
        .write("cases/sum/input.spec", "a = 5..9, b = 1..9\n");
    assert_eq!(
        sandbox.judge("verify --json").exits(2).says("1.in is invalid, says input.spec").verdict(),
        "AC"
    );
}

#[test]
fn a_limit_that_is_too_close_is_pointed_out() {
    let sandbox = Sandbox::sum("sum.c", &slow_sum(250));
    sandbox.write("solutions/sum/near.c", slow_sum(450)).write("solutions/sum/far.c", slow_sum(5000));
    sandbox.write(
        "cases/sum/problem.toml",
        "time-limit = \"400ms\"\n[expect]\n\"near.c\" = \"TLE\"\n\"far.c\" = \"TLE\"\n",
    );
    let ran = sandbox.judge("verify");
    ran.exits(0).says("too close to solutions/sum.c").says("too close to solutions/sum/near.c");
    ran.never_says("too close to solutions/sum/far.c").says("no time limit tells sum.c");
}

#[test]
fn a_time_limit_is_proposed() {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.judge("verify").exits(0).says("proposed time limit: 1 s (2 × the");
    // A whole second would let this one pass.
    sandbox
        .write("solutions/sum/slow.c", slow_sum(200))
        .write("cases/sum/problem.toml", "[expect]\n'slow.c' = 'TLE'");
    sandbox.judge("verify").exits(1).says("proposed time limit: 100 ms");
    sandbox.write("cases/sum/problem.toml", "time-limit = '50ms'");
    sandbox.judge("verify").exits(1).says("let slow.c finish");
    // The limit is the site's.
    sandbox.write("cases/sum/problem.toml", "url = 'https://example.com/sum'");
    sandbox.judge("verify").exits(0).never_says("proposed");
}

/// The slow solution is too slow on secret/2 and secret/3, and wrong on secret/4 if `is_also_wrong`.
fn with_slow_solution(is_also_wrong: bool) -> Sandbox {
    let cases = [("secret/1", 1), ("secret/2", 2), ("secret/3", 3), ("secret/4", 4)];
    let sandbox = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 0.3}", &cases);
    let body = format!(
        "int a, b; scanf(\"%d %d\", &a, &b); while ((a == 2 || a == 3) && clock() < CLOCKS_PER_SEC);\
         printf(\"%d\\n\", a + b + (a == 4 && {}));",
        u8::from(is_also_wrong)
    );
    sandbox.write("sum/submissions/time_limit_exceeded/slow.c", c_main(&body));
    sandbox
}

#[test]
fn once_a_solution_is_proved_too_slow_its_runs_are_stopped_at_the_limit() {
    let ran = with_slow_solution(false).judge("verify sum --json");
    assert_eq!(ran.exits(0).cases(), "secret/1:AC secret/2:TLE secret/3:TLE secret/4:AC");
    let cpu = |case: usize| ran.json()["results"][0]["cases"][case]["cpu_ms"].as_f64().unwrap();
    assert!(cpu(1) >= 450.0 && (300.0..450.0).contains(&cpu(2)), "{}", ran.stdout);
}

#[test]
fn a_quick_run_stops_at_the_expected_failure_and_says_what_it_left_out() {
    let sandbox = with_slow_solution(true);
    sandbox.judge("verify sum").exits(1).says("expected TLE, got WA on secret/4").never_says("--quick");
    sandbox.judge("verify sum --quick").exits(0).says(".T--").says("on the 2 cases after secret/2");
    // A failure that is only permitted is not the one that it is meant to have.
    let rules = "time_limit_exceeded: {permitted: [AC, TLE, WA, RTE], required: [RTE]}";
    sandbox.write("sum/submissions/submissions.yaml", rules);
    sandbox.judge("verify sum --quick").exits(1).says("expected RE, which no case got");
}

#[test]
fn a_setter_hears_of_untidy_inputs_and_of_a_brute_force_with_every_point() {
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("cases/sum/input.spec", "a = 1..9, b = 1..9\n").write("solutions/sum/brute.c", SUM_C);
    sandbox.judge("verify").exits(0).never_says("mending").never_says("weak");
    sandbox.case("sum/all/2", "2 2\r\n", "4\n").write("cases/sum/problem.toml", "[points]\nall = 9");
    sandbox.judge("verify").exits(0).says("would too: cases/sum/all/2.in").says("brute.c earns every point");
}

#[test]
fn a_miss_on_a_repeated_case_names_its_own_file() {
    let sandbox = kattis("problem_format_version: 2025-09", &[("sample/1", 20), ("secret/1", 20)]);
    sandbox
        .write("sum/submissions/rejected/small.py", SMALL_SUM)
        .write("sum/submissions/submissions.yaml", "rejected/small.py: {secret: {permitted: [AC]}}");
    sandbox.judge("verify sum").exits(1).says("sum/data/secret/1.in").never_says("sample/1.in");
}

#[test]
fn a_time_limit_is_derived_from_the_packages_own_accepted_solutions() {
    let sandbox = kattis("limits: {time_multiplier: 2, time_resolution: 0.3}", &[("secret/1", 1)]);
    sandbox
        .write("sum/submissions/accepted/sum.c", slow_sum(50))
        .write("sum/submissions/time_limit_exceeded/near.c", slow_sum(350))
        .write("sum/submissions/wrong_answer/late.c", slow_sum(350).replace("a + b", "a - b"))
        .write("mine.c", slow_sum(350));
    let ran = sandbox.judge("verify sum");
    ran.exits(0).says("300 ms (2 × the").says("too close to sum/submissions/time_limit_exceeded/near.c");
    ran.says("late.c gets its WA only with extra time");
    for command in ["verify", "test"] {
        assert_eq!(sandbox.verdict(&format!("{command} sum --solution mine.c")), "TLE");
    }
    sandbox.judge("verify sum --time-limit 1s").exits(1).says("expected TLE, which no case got");
}

#[test]
fn a_remembered_time_limit_decides_nothing_in_verify() {
    let sandbox = kattis("limits: {time_multiplier: 2, time_resolution: 0.3}", &[("secret/1", 1)]);
    sandbox
        .write("sum/submissions/accepted/sum.c", SUM_C)
        .write("sum/submissions/time_limit_exceeded/slow.c", slow_sum(700));
    let verify = |flags| {
        Ran::of(sandbox.command(&format!("verify sum {flags}")).env("JUDGE_CACHE", sandbox.path("cache")))
    };
    verify("").exits(0).says("300 ms (2 × the");
    verify("").exits(0).says("300 ms (2 × the");
    // As if the last limit had been 1 ms.
    let notes = judge::support::files::entries(&sandbox.path("cache/builds")).into_iter();
    let mut notes = notes.filter(|path| std::fs::read(path).is_ok_and(|note| note.starts_with(b"300000 ")));
    std::fs::write(notes.next().unwrap(), "1000 a guess").unwrap();
    let json = verify("--json").exits(0).json();
    assert!(json["results"][1]["cases"][0]["cpu_ms"].as_f64().unwrap() > 300.0, "{json}");
}

#[test]
fn a_scored_solution_leaves_a_group_at_its_first_failure_and_goes_on() {
    let cases =
        [("secret/a/1", 1), ("secret/b/1", 1), ("secret/b/2", 20), ("secret/b/3", 3), ("secret/c/1", 3)];
    let sandbox = kattis("type: scoring", &cases);
    sandbox
        .write(
            "sum/data/testdata.yaml",
            "on_reject: continue\nrange: 0 90\ngrader_flags: accept_if_any_accepted",
        )
        .write("sum/submissions/accepted/sum.c", SUM_C)
        .write("sum/submissions/partially_accepted/small.py", SMALL_SUM);
    for group in ["a", "b", "c"] {
        sandbox.write(
            &format!("sum/data/secret/{group}/testdata.yaml"),
            "on_reject: break\naccept_score: 30\ngrader_flags: min",
        );
    }
    let json = sandbox.judge("verify sum --json").exits(0).json();
    assert_eq!((each(&json, "score"), cases_run(&json)), (json!([90.0, 60.0]), vec![5, 4]));
    sandbox.write("sum/submissions/partially_accepted/small.py", SUM);
    sandbox.judge("verify sum").exits(1).says("expected a partial score, got the full 90");
}

#[test]
fn what_cannot_be_run_is_named_and_the_rest_is_verified() {
    let sandbox = kattis("", &[("secret/1", 1)]);
    sandbox
        .write("sum/submissions/accepted/sum.c", SUM_C)
        .write("sum/submissions/drafts/sum.c", SUM_C)
        .write("sum/input_validators/sum.ctd", "INT(1,9) SPACE INT(1,9) NEWLINE");
    sandbox.judge("verify sum").exits(0).says("sum.ctd was not run").says("names no verdict");
    sandbox.write("sum/submissions/accepted/sum.sno", "END");
    assert_eq!(sandbox.judge("verify sum --json").exits(2).says("sum.sno").verdict(), "AC");
}

#[test]
fn a_broken_validator_meets_no_expectation() {
    let sandbox = kattis("validation: custom", &[("secret/1", 1)]);
    sandbox
        .write("sum/output_validators/zero.c", "int main(void) {}")
        .write("sum/submissions/rejected/sum.c", SUM_C);
    let json = sandbox.judge("verify sum --json").exits(2).json();
    assert_eq!((each(&json, "verdict"), each(&json, "as_expected")), (json!(["JE"]), json!([false])));
}

#[test]
fn a_contests_folder_stands_for_its_packages() {
    let sandbox = Sandbox::new();
    for name in ["contest/a", "contest/day2/b"] {
        sandbox.write(&format!("{name}/problem.yaml"), "").write(&format!("{name}/.timelimit"), "2");
        sandbox
            .write(&format!("{name}/data/secret/1.in"), "1 2\n")
            .write(&format!("{name}/data/secret/1.ans"), "3\n");
        sandbox.write(&format!("{name}/submissions/accepted/sum.py"), SUM);
    }
    assert_eq!(each(&sandbox.judge("verify contest --json").exits(0).json(), "problem"), json!(["a", "b"]));
}

#[test]
#[ignore = "slow, and so left to CI"]
fn an_accepted_solution_that_loops_is_given_up_on() {
    let sandbox = kattis("", &[("secret/1", 1)]);
    // With more patience it would end, and be accepted.
    sandbox
        .write("sum/submissions/accepted/a.c", SUM_C)
        .write("sum/submissions/accepted/b.c", slow_sum(12_000));
    let ran = sandbox.judge("verify sum");
    ran.exits(1).says("b.c was given up on after 10").says("MISS accepted/b.c").says(" cases after ");
}
