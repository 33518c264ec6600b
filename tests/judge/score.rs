//! Optimisation problems, and `judge score`.

use serde_json::{Value, json};

use crate::grade::{grade, table};
use crate::support::{Sandbox, c_main};

/// The input is the seed, and the score is what the solution prints, unless that is negative.
const GENERATOR: &str = "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s 7\\n\", v[1]); }";
const CHECKER: &str = r#"#include <stdio.h>
int main(int n, char **v) {
    long score = -1;
    fscanf(fopen(v[2], "r"), "%ld", &score);
    fprintf(stderr, score < 0 ? "wrong answer %ld" : "points %ld", score);
    return score < 0 ? 1 : 7;
}"#;

fn solution(score: &str) -> String {
    c_main(&format!("long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", (long) ({score}));"))
}

fn problem(objective: &str, score: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings =
        format!("objective = '{objective}'\nchecker = {{ file = 'check.c', protocol = 'testlib' }}");
    sandbox.write("cases/a/problem.toml", settings).write("cases/a/check.c", CHECKER);
    sandbox.write("cases/a/gen.c", GENERATOR).write("solutions/a.c", solution(score));
    sandbox
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_valid_output_is_accepted_with_its_score_in_every_report() {
    let sandbox = problem("max", "n * 7000");
    sandbox.write("cases/a/1.in", "1").write("cases/a/2.in", "2");
    sandbox.judge("a --report r.csv --report r.xml --report r.html").exits(0).says("score 21000");
    assert_eq!(
        column(&sandbox.judge("a --json").json()["results"][0]["cases"], "score"),
        json!([7000.0, 14000.0])
    );
    assert!(sandbox.read("r.csv").contains(",14000.0,"));
    assert!(sandbox.read("r.xml").contains("score 14000"));
    assert!(sandbox.read("r.html").contains("points 14000"));
}

#[test]
fn a_failure_counts_against_the_total_whichever_way_is_better() {
    for (objective, total) in [("max", 40.0), ("min", 100.0)] {
        let ran = problem(objective, "n == 2 ? -1 : n * 10").judge("score a --seeds 1..4 --json");
        let found = ran.exits(1).json();
        assert_eq!(column(&found["cases"], "verdict"), json!(["AC", "WA", "AC"]));
        assert_eq!(column(&found["cases"], "score"), json!([10.0, null, 30.0]));
        assert_eq!(found["total"], total);
    }
}

#[test]
fn a_students_best_total_follows_the_objective_and_is_no_mark() {
    for (objective, best) in [("max", "ada AC 60 1"), ("min", "ada AC 30 1")] {
        let sandbox = problem(objective, "n");
        sandbox.write("cases/a/1.in", "1").write("cases/a/2.in", "2");
        for (name, score) in [("a", "n * 10"), ("a (1)", "n * 20"), ("a (2)", "n == 2 ? -1 : 1")] {
            sandbox.write(&format!("class/ada/{name}.c"), solution(score));
        }
        let ran = grade(&sandbox, "--gradebook marks.csv");
        assert_eq!(table(&ran), ["author a solved", best]);
        assert!(sandbox.read("marks.csv").contains("ada,ada,,1,1"));
    }
}

#[test]
fn a_problem_with_seeds_and_no_cases_points_to_judge_score() {
    problem("min", "n").judge("a").exits(2).says("run `judge score`");
    let sandbox = Sandbox::new();
    sandbox.write("tester.jar", "").write("main.c", solution("n"));
    for command in ["", "main.c"] {
        sandbox.judge(command).exits(2).says("run `judge score`");
    }
}

#[test]
fn a_clear_difference_on_a_few_seeds_says_why_it_is_not_enough() {
    let sandbox = problem("max", "n + 100");
    let ran = sandbox.write("old.c", solution("n + 1")).judge("score a --seeds 0..3 --against old.c");
    ran.says("cannot tell yet").says("+99 a seed (+99 to +99) on 3 seeds, but too few of them differ");
}

#[test]
fn a_change_is_held_against_the_previous_version_whose_source_is_kept() {
    let sandbox = problem("min", "100 + n");
    sandbox.judge("score a --seeds 0..10").exits(0).says("total 1,045, mean 104.5").never_says("change");
    assert_eq!(sandbox.read("scores/a/v1/out/0003.txt"), "103\n");

    sandbox.write("solutions/a.c", solution("200 + 2 * n"));
    let ran = sandbox.judge("score a --seeds 0..10");
    ran.says("worse than v1: +104.5 a seed (+102.3 to +106.7) on 10 seeds").says("50.00% of the best known");
    assert_eq!(sandbox.read("scores/a/v1/source/a.c"), solution("100 + n"));

    // The stored source is run on the seeds that it lacks.
    let ran = sandbox.judge("score a --seeds 0..12 --against v1 --json");
    let found = ran.says("20 of 24 runs came from the store").json();
    assert_eq!((&found["against"]["seeds"], &found["cases"][11]["best"]), (&json!(12), &json!(111.0)));

    sandbox.write("mixed.c", solution("200 + 2 * n + (n % 2 ? 5 : -5)"));
    sandbox.judge("score a --seeds 0..10 --against mixed.c").exits(0).says("cannot tell yet, against v3");
    sandbox.judge("score a --against v9").exits(2).says("v9 is neither a file nor a stored version");
}

#[test]
fn a_sweep_gives_each_value_to_the_solution_and_ranks_them() {
    let sandbox = problem("max", "n + 100 - abs(atoi(getenv(\"HEAT\")) - 3)");
    let found = sandbox.judge("score a --seeds 0..6 --sweep HEAT=1,3,9 --json").exits(0).json();
    assert_eq!(column(&found["sweep"], "env"), json!([{"HEAT": "3"}, {"HEAT": "1"}, {"HEAT": "9"}]));
    assert_eq!(column(&found["sweep"], "mean"), json!([102.5, 100.5, 96.5]));
    sandbox
        .judge("score a --seeds 0..6 --env HEAT=9")
        .says("mean 96.5")
        .says("6 of 6 runs came from the store");
}

#[test]
fn shards_fill_one_store_which_has_a_format() {
    let sandbox = problem("max", "n");
    let second = sandbox.judge("score a --seeds 0..6 --shard 2/3 --json").exits(0).json();
    assert_eq!(column(&second["cases"], "name"), json!(["0001", "0004"]));
    sandbox.judge("score a --seeds 0..6 --shard 3/3").exits(0);
    sandbox.judge("score a --seeds 0..6").exits(0).says("total 15,").says("4 of 6 runs came from the store");
    sandbox.judge("score a --seeds 0..6 --rerun").exits(0).never_says("from the store");

    sandbox.write("cases/a/check.c", CHECKER.replace("%ld\", score);", "%ld\", 2 * score);"));
    sandbox.judge("score a --seeds 0..6").says("total 30,");
    sandbox.write("scores/a/v1/version.json", r#"{"version": 2}"#);
    sandbox.judge("score a").exits(2).says("has format 2");
}

#[test]
fn a_killed_run_keeps_the_seeds_that_it_finished() {
    let sandbox = problem("max", "n == 3 ? sleep(2) + 3 : n");
    let mut first = sandbox.command("score a --seeds 0..5 -j 1").spawn().unwrap();
    let runs = sandbox.path("scores/a/v1/runs");
    let is_record = |path: &std::path::PathBuf| path.extension().is_some_and(|it| it == "json");
    crate::support::wait_until("three results", || {
        let files = judge::support::files::walk(&runs).flatten();
        files.map(|(_, path)| path).filter(is_record).count() >= 3
    });
    first.kill().unwrap();
    first.wait().unwrap();
    let ran = sandbox.judge("score a --seeds 0..5 -j 200");
    ran.exits(0).says("total 10,").says("of 5 runs came from the store");
    ran.says("a core to itself").says("the machine was busy, or the solution sleeps");
}

#[test]
fn inputs_may_come_from_the_spec() {
    let sandbox = problem("max", "n");
    std::fs::remove_file(sandbox.path("cases/a/gen.c")).unwrap();
    sandbox.judge("score a").exits(2).says("no generator and no input.spec");
    sandbox.write("cases/a/input.spec", "n = 1000..9999\n");
    let scores = column(&sandbox.judge("score a --seeds 0..8 --json").exits(0).json()["cases"], "score");
    let scores: Vec<f64> = serde_json::from_value(scores).unwrap();
    assert!(scores.iter().all(|score| (1000.0..=9999.0).contains(score)));
    assert!(scores.iter().any(|&score| score != scores[0]));
}

#[test]
fn the_page_plots_versions_and_differences_and_keeps_text_as_text() {
    let sandbox = problem("max", "n");
    sandbox.judge("score a --seeds 0..5 --env 'X=<script>'").exits(0);
    sandbox.write("solutions/a.c", solution("2 * n")).judge("score a --seeds 0..5 --report r.html").exits(0);
    let page = sandbox.read("r.html");
    // The input's second number is always 7, and so gets no plot.
    assert_eq!((page.matches("<svg").count(), page.matches("<circle").count()), (2, 2 + 5));
    assert!(page.contains("Difference by number 1 of the input") && page.contains("X=&lt;script&gt;"));
    sandbox.write("moved.html", &page).judge("score a --seeds 0..5 --report moved.html").exits(0);
    sandbox.write("noted.html", page.replace("Seeds", "Mine")).judge("score a --report noted.html").exits(2);
}

/// A package that is laid out as AtCoder's are.
fn atcoder_tools(program: &str, source: &str) -> Sandbox {
    const LISTED_GENERATOR: &str = r#"fn main() {
        let seeds = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        for (index, seed) in seeds.lines().enumerate() {
            std::fs::write(format!("in/{index:04}.txt"), format!("{seed}\n")).unwrap();
        }
    }"#;
    let sandbox = Sandbox::new();
    sandbox.write("tools/Cargo.toml", "[package]\nname = 'tools'\nversion = '1.0.0'\nedition = '2021'\n");
    sandbox
        .write("tools/src/bin/gen.rs", LISTED_GENERATOR)
        .write(&format!("tools/src/bin/{program}.rs"), source);
    sandbox
}

#[test]
fn atcoders_visualiser_scores_with_one_line_of_settings() {
    let visualiser = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        println!("Score = {}", output.trim().parse::<u64>().unwrap());
    }"#;
    let sandbox = atcoder_tools("vis", visualiser);
    sandbox
        .write("main.c", solution("n - 31"))
        .judge("score")
        .exits(2)
        .says("objective = \"max\" or \"min\"");
    let ran = sandbox.write("problem.toml", "objective = 'max'").judge("score --seeds 30..34 --json");
    let found = ran.exits(1).json();
    assert_eq!(column(&found["cases"], "verdict"), json!(["WA", "WA", "AC", "AC"]));
    assert_eq!(found["total"], 3.0);
}

#[cfg(unix)]
#[test]
fn a_solution_that_a_tester_starts_is_limited_on_its_own() {
    let tester = r#"use std::io::*;
    use std::process::*;
    fn main() {
        let words: Vec<_> = std::env::args().collect();
        let mut command = Command::new(&words[1]);
        let mut child = command.args(&words[2..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ballast = std::hint::black_box(vec![1u8; 80 << 20]);
        write!(child.stdin.as_ref().unwrap(), "{}", read_to_string(stdin()).unwrap()).unwrap();
        let mut reply = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut reply).unwrap();
        print!("{reply}");
        eprintln!("Score = {}", reply.trim().parse().unwrap_or(0) * u32::from(ballast[0]));
    }"#;
    let body = r#"int n; scanf("%d", &n); alarm(20);
        if (n == 1) { puts("Score = 999"); fputs("Score = 999\n", stderr); return 0; }
        puts("5"); fflush(stdout);
        if (n == 2) for (;;) {}
        if (n == 3) { volatile char *p = malloc(99 << 20); for (int i = 0; i < 99 << 20; i += 999) p[i] = 1; }
        if (n == 4) return 3;
        if (n == 5) { usleep(300000); puts("too late"); }"#;
    let sandbox = atcoder_tools("tester", tester);
    sandbox.write("main.c", c_main(body)).write("judge.toml", "objective = 'max'");
    let found =
        sandbox.judge("score --seeds 0..6 --time-limit 300ms --memory-limit 64MiB --json").exits(1).json();
    assert_eq!(column(&found["cases"], "verdict"), json!(["AC", "WA", "TLE", "MLE", "RE", "AC"]));
    assert_eq!((&found["total"], sandbox.read("scores/v1/out/0000.txt").as_str()), (&json!(10.0), "5\n"));
}

#[cfg(unix)]
#[test]
fn a_marathons_tester_is_given_the_seed() {
    if !crate::support::has("javac") || !crate::support::has("jar") {
        return;
    }
    let tester = r#"public class Tester {
        public static void main(String[] words) throws Exception {
            var options = java.util.List.of(words);
            var child = Runtime.getRuntime().exec(words[options.indexOf("-exec") + 1]);
            child.getOutputStream().write((words[options.indexOf("-seed") + 1] + "\n").getBytes());
            child.getOutputStream().flush();
            System.out.println("Score = " + new java.util.Scanner(child.getInputStream()).nextDouble());
            child.destroy();
        }
    }"#;
    let sandbox = Sandbox::new();
    sandbox
        .write("Tester.java", tester)
        .write("main.c", solution("n - 2"))
        .write("judge.toml", "objective = 'min'");
    crate::support::Ran::of(
        &mut sandbox.shell("javac Tester.java && jar cfe tester.jar Tester Tester.class"),
    )
    .exits(0);
    let found = sandbox.judge("score --seeds 1..4 --json").exits(1).json();
    assert_eq!(column(&found["cases"], "score"), json!([null, 0.0, 1.0]));
}

#[test]
fn a_polygon_checker_may_award_all_the_points() {
    let package = r#"<problem short-name="p"><judging><testset name="tests"><time-limit>1000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" points="0.0"/></tests></testset></judging>
        <assets><checker type="testlib"><source path="check.c" type="c.gcc"/></checker></assets></problem>"#;
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.xml", package).write("p/check.c", CHECKER);
    sandbox.write("p/tests/01", "1\n").write("p/tests/01.a", "1\n");
    sandbox.write("a.c", solution("10")).judge("p -s a.c").exits(0).says("score 10");
    sandbox.write("a.c", solution("0")).judge("p -s a.c").exits(1);
}
