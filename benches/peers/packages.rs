//! Verifying a package beside BAPCtools, and generating tests beside Library Checker's own script.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::Goal::Faster;
use crate::measure::{Contender, Place, Row};
use crate::succeed;

/// `generate.py` needs the second.
const FROM_PYPI: [&str; 2] = ["bapctools==2026.10.0", "toml==0.10.2"];
/// Names a clone of Library Checker's problems.
const CLONE: &str = "LIBRARY_CHECKER";
const PROBLEMS: &str = "data_structure/unionfind graph/scc number_theory/sqrt_mod string/zalgorithm";
/// `generate.py` leaves this to its user.
const DEEP_STACK: &str = "ulimit -s unlimited";

const SETTINGS: &str = "problem_format_version: 2025-09
name: Distinct
uuid: 5f0c1c0e-6f0b-4a55-9d3e-0d5a3b1c7e21
limits:
  time_limit: 1.0
";

/// Each counts the distinct numbers in `a`.
const SUBMISSIONS: [(&str, &str); 4] = [
    ("accepted/sort", "sort(a.begin(), a.end()); count = unique(a.begin(), a.end()) - a.begin();"),
    ("accepted/set", "count = set<int>(a.begin(), a.end()).size();"),
    ("wrong_answer/unsorted", "count = unique(a.begin(), a.end()) - a.begin();"),
    (
        "time_limit_exceeded/quadratic",
        "for (auto it = a.begin(); it != a.end(); ++it) count += find(a.begin(), it, *it) == it;",
    ),
];

const PROGRAM: &str = r#"#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;
int main() {
    int n, count = 0;
    if (scanf("%d", &n) != 1) return 1;
    vector<int> a(n);
    for (int &x : a) if (scanf("%d", &x) != 1) return 1;
    BODY
    printf("%d\n", count);
}"#;

pub fn rows() -> Vec<Row> {
    let mut rows = vec![
        verifying("Package: verify 4 solutions on all 40 cases, one too slow on 20", "", "-aa"),
        verifying("Package: verify them up to each first failure", "--quick", ""),
    ];
    if clone().is_some() {
        rows.extend([generating_from_cold(), generating_again()]);
    } else {
        eprintln!(
            "The rows on generating are skipped: set {CLONE} to a clone of Library Checker's problems."
        );
    }
    rows
}

fn verifying(work: &'static str, own_flags: &str, peers_flags: &str) -> Row {
    let verify = format!("judge verify distinct {own_flags}");
    let bt = format!("{}/bt run --problem distinct --no-generate --no-bar -j2 {peers_flags}", peers_folder());
    let contenders = vec![
        script("judge", &verify),
        script("BAPCtools", &bt),
        // BAPCtools keeps one core free, so on two it runs one program at a time.
        script("judge -j1", &format!("{verify} -j1")),
    ];
    Row { work, prepare: package, edited: &[], contenders, goal: Faster(2.0) }
}

fn generating_from_cold() -> Row {
    let without = |files: &str| format!("rm -rf {files} && {DEEP_STACK} && {}", generate_py());
    Row {
        work: "Package: generate 4 problems of Library Checker, from cold",
        prepare: copy_problems,
        edited: &[],
        contenders: vec![
            script("judge", &format!("rm -rf cold && JUDGE_CACHE=cold judge generate {PROBLEMS}")),
            script("generate.py", &without("*/*/in */*/out */*/checker")),
            script("generate.py with its checkers built", &without("*/*/in */*/out")),
        ],
        goal: Faster(2.0),
    }
}

fn generating_again() -> Row {
    Row {
        work: "Package: generate them with nothing changed",
        prepare: |place| {
            copy_problems(place);
            place.shell(&format!(
                "(judge generate {PROBLEMS} && {DEEP_STACK} && {}) > first.log 2>&1",
                generate_py()
            ));
        },
        edited: &[],
        contenders: vec![
            Contender { name: "judge", command: format!("judge generate {PROBLEMS}"), says: "cases, 0 new" },
            Contender { name: "generate.py", command: generate_py(), says: "cases are already generated" },
        ],
        goal: Faster(10.0),
    }
}

/// One that is right if this shell script succeeds.
fn script(name: &'static str, script: &str) -> Contender {
    let command = format!("sh -c {}", shlex::try_quote(&format!("{script} && echo succeeded")).unwrap());
    Contender { name, command, says: "succeeded" }
}

fn venv() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers/packages-venv")
}

/// Quoted for a shell.
fn peers_folder() -> String {
    shlex::try_quote(venv().join("bin").to_str().unwrap()).unwrap().into_owned()
}

fn install_peers() {
    if !venv().join("bin/bt").exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(venv()));
        succeed(Command::new(venv().join("bin/pip")).args(["install", "--quiet"]).args(FROM_PYPI));
    }
}

fn package(place: &Place) {
    install_peers();
    place.write("distinct/problem.yaml", SETTINGS);
    place
        .write("distinct/statement/problem.en.tex", "\\problemname{Distinct}\nCount the distinct numbers.\n");
    for (name, body) in SUBMISSIONS {
        place.write(&format!("distinct/submissions/{name}.cpp"), PROGRAM.replace("BODY", body));
    }
    for case in 1..=40_u64 {
        let (count, distinct) = if case <= 20 { (case * 50, case * 20) } else { (200_000, 200_000 - case) };
        // A prime that is greater than `distinct` only shuffles the remainders.
        let numbers: Vec<_> = (0..count).map(|place| (place * 1_000_003 % distinct).to_string()).collect();
        let name = format!("distinct/data/{}/{case:02}", if case <= 2 { "sample" } else { "secret" });
        place.write(&format!("{name}.in"), format!("{count}\n{}\n", numbers.join(" ")));
        place.write(&format!("{name}.ans"), format!("{distinct}\n"));
    }
}

fn clone() -> Option<PathBuf> {
    let named = std::env::var_os(CLONE)?;
    Some(std::fs::canonicalize(named).unwrap_or_else(|error| panic!("{CLONE}: {error}")))
}

/// `generate.py` writes into the problems' folders, so it works on copies.
fn copy_problems(place: &Place) {
    install_peers();
    let mut copy = Command::new("cp");
    copy.current_dir(clone().unwrap()).args(["-r", "--parents", "generate.py", "common"]);
    succeed(copy.args(PROBLEMS.split(' ')).arg(place.folder));
}

fn generate_py() -> String {
    let manifests: Vec<_> = PROBLEMS.split(' ').map(|problem| format!("{problem}/info.toml")).collect();
    format!("{}/python generate.py {}", peers_folder(), manifests.join(" "))
}
