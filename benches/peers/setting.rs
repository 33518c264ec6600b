//! A setter's commands, and the kinds of task in which several programs meet. No peer does the same work.

use crate::measure::{Goal, Place, Row};
use crate::rows::{contender, row};
use crate::workloads;

const PAIRS_SPEC: &str = "n = 1..2*10^5, k = 1..2*10^9\na[n] = 1..10^9\n";

/// Counts the pairs whose sum is at most k.
const PAIRS_CPP: &str = r#"#include <algorithm>
#include <cstdio>
#include <vector>
int main() {
    long long n, k, count = 0;
    if (scanf("%lld %lld", &n, &k) != 2) return 1;
    std::vector<long long> a(n);
    for (auto &x : a) if (scanf("%lld", &x) != 1) return 1;
    std::sort(a.begin(), a.end());
    for (int i = 0, j = n - 1; i < j;) {
        if (a[i] + a[j] <= k) count += j - i++;
        else j--;
    }
    printf("%lld\n", count);
}"#;

const DOUBLE_C: &str = r#"#include <stdio.h>
int main(void) { long a; if (scanf("%ld", &a) == 1) printf("%ld\n", 2 * a); }"#;

/// Asks for a second pass on what the first printed.
const PASSES_CHECKER_C: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long given, printed;
    char path[4096];
    if (fscanf(fopen(argv[1], "r"), "%ld", &given) != 1 || scanf("%ld", &printed) != 1 || printed != 2 * given) return 43;
    snprintf(path, sizeof path, "%s/nextpass.in", argv[3]);
    if (given % 2) fprintf(fopen(path, "w"), "%ld\n", printed);
    return 42;
}"#;

/// Has each of two copies double the number.
const MANAGER_C: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long given, number;
    if (scanf("%ld", &given) != 1) return 1;
    number = given;
    for (int copy = 0; copy < 2; copy++) {
        FILE *to = fopen(argv[2 * copy + 2], "w"), *from = fopen(argv[2 * copy + 1], "r");
        fprintf(to, "%ld\n", number);
        fflush(to);
        if (fscanf(from, "%ld", &number) != 1) break;
    }
    printf("%d\n", number == 4 * given);
}"#;

fn pairs(place: &Place, cases: usize) {
    place.write("solutions/a.cpp", PAIRS_CPP);
    place.write("cases/a/input.spec", PAIRS_SPEC);
    place.write("cases/a/problem.toml", format!("[tests]\nall = ['spec {cases}']"));
}

fn doubling(place: &Place, settings: &str, referee: &str) {
    place.write("solutions/a.c", DOUBLE_C);
    place.write("cases/a/problem.toml", settings);
    place.write("cases/a/referee.c", referee);
    for number in 0..1000 {
        place.write(&format!("cases/a/{number}.in"), format!("{}\n", 2 * number + 1));
    }
}

fn alone(work: &'static str, prepare: fn(&Place), command: &str, says: &'static str) -> Row {
    row(work, Goal::None, prepare, [contender("judge", command, says)])
}

pub fn rows() -> Vec<Row> {
    let from_cold = "sh -c 'rm -rf cold && JUDGE_CACHE=cold judge generate a'";
    let export = "judge export a";
    vec![
        alone("Set: generate 20 cases from a spec, from cold", |place| pairs(place, 20), from_cold, "20 new"),
        alone(
            "Set: generate 200 cases from a spec, from cold",
            |place| pairs(place, 200),
            from_cold,
            "200 new",
        ),
        alone("Set: export those 20 cases", |place| pairs(place, 20), export, "a.zip"),
        alone("Set: export those 200 cases", |place| pairs(place, 200), export, "a.zip"),
        alone(
            "Set: audit those 20 cases, with 1,000 new inputs",
            |place| pairs(place, 20),
            "judge audit a --runs 1000 --json",
            "\"complete\":true",
        ),
        alone(
            "Set: draft a spec from 1,000 cases",
            |place| workloads::cpp_sums(place, 1000),
            "sh -c 'rm -f cases/a/input.spec && judge spec a'",
            "input.spec",
        ),
        alone(
            "Task: 1,000 cases of two passes",
            |place| {
                let settings = "passes = 2\nchecker = { file = 'referee.c', protocol = 'kattis' }";
                doubling(place, settings, PASSES_CHECKER_C);
            },
            "judge",
            "1 accepted",
        ),
        alone(
            "Task: 1,000 cases with a manager and two copies",
            |place| {
                doubling(
                    place,
                    "copies = 2\ninteractor = { file = 'referee.c', protocol = 'cms' }",
                    MANAGER_C,
                );
            },
            "judge",
            "1 accepted",
        ),
    ]
}
