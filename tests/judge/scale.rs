//! `judge scale`. Nothing here depends on how long a run takes: the fit has its own tests.

use crate::support::Sandbox;

fn problem(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let includes = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>";
    let read = "int n, first, second = 0; scanf(\"%d %d %d\", &n, &first, &second);";
    sandbox.write("solutions/p.c", format!("{includes}\nint main(void) {{ {read} {body} }}"));
    sandbox.write("cases/p/input.spec", "n = 1..1000\na[n] = 1..10^9");
    sandbox
}

#[test]
fn sizes_double_up_to_the_bound_in_every_shape() {
    let sandbox = problem("");
    let ran = sandbox.judge("scale p --json --report growth.html");
    let json = ran.exits(0).says("at n = 1,000; the limits are 2 s and 256 MiB").json();
    assert_eq!((&json["version"], &json["verdict"]), (&1.into(), &"AC".into()));
    let points = json["points"].as_array().unwrap();
    let sizes: Vec<_> = points.iter().map(|point| point["size"].as_u64().unwrap()).collect();
    assert_eq!(sizes, [1, 3, 7, 15, 31, 62, 125, 250, 500, 1000]);
    assert!(points.iter().all(|point| point["cpu_ms"].is_number() && point["memory_kib"].is_u64()));
    assert_eq!(json["shapes"].as_array().unwrap().len(), 5);
    assert!(sandbox.read("growth.html").contains("size 1000"));
}

#[test]
fn a_limit_that_only_one_shape_breaks_is_found() {
    let sandbox = problem("for (volatile int spin = n == 1000 && first == second; spin;);");
    let ran = sandbox.judge("scale p --json --time-limit 200ms");
    let json = ran.exits(1).says("over the limit of 200 ms at n = 1,000").json();
    assert_eq!([&json["verdict"], &json["shape"]], ["TLE", "all equal"]);
}

#[test]
fn memory_and_crashes_at_large_sizes_fail() {
    let hungry = problem("char *volatile p = malloc(n * 100000); memset(p, 1, n * 100000); return !p[0];");
    hungry
        .judge("scale p --memory-limit 64MiB")
        .exits(1)
        .says("MLE")
        .says("over the limit of 64 MiB at n = 1,000");
    problem("if (n > 400) abort();").judge("scale p").exits(1).says("runtime error at n = 500");
}

#[test]
fn it_needs_a_spec() {
    Sandbox::sum("sum.py", "").judge("scale sum").exits(2).says("input.spec");
}

#[test]
fn a_pass_within_guessed_bounds_says_that_they_are_a_guess() {
    let sandbox = problem("");
    sandbox.write("cases/p/input.spec", "# Guessed from the samples\nn = 1..2\na[n] = 1..9");
    sandbox.judge("scale p").exits(0).says("are a guess");
}
