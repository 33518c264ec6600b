//! Times `judge` and other testers on the same work, and prints a Markdown table.
//!
//! Run `cargo bench --bench peers`, or `cargo bench --bench peers -- WORD` for the rows that have that word.
//! It needs Linux, g++, a JDK, kotlinc, PyPy, Python 3 with `venv`, and GNU time.
//! The first run installs the peers under `target/`.

mod floors;
mod heuristic;
mod measure;
mod packages;
mod rows;
mod runtimes;
mod setting;
mod workloads;

use std::path::{Path, PathBuf};
use std::process::Command;

const CRATES: &[(&str, &str)] = &[
    ("toster", "1.2.2"),
    ("stressed", "1.1.2"),
    ("cpast", "0.10.9"),
    ("quicktest", "1.0.10"),
    ("pahcer", "0.4.0"),
    ("cargo-compete", "0.10.7"),
];
/// oj needs `setuptools`. The rows in Python run under this environment's interpreter too.
const FROM_PYPI: [&str; 3] = ["online-judge-tools==11.5.1", "setuptools", "numpy"];

fn succeed(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}

/// Installs what is missing, and returns the folders that hold the peers.
fn install_peers(home: &Path) -> [PathBuf; 2] {
    for (name, version) in CRATES.iter().filter(|(name, _)| !home.join("bin").join(name).exists()) {
        succeed(
            Command::new("cargo")
                .args(["install", "--locked", name, "--version", version, "--root"])
                .arg(home),
        );
    }
    if !home.join("venv/bin/oj").exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(home.join("venv")));
        succeed(Command::new(home.join("venv/bin/pip")).args(["install", "--quiet"]).args(FROM_PYPI));
    }
    [home.join("bin"), home.join("venv/bin")]
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [floor, rest @ ..] = &arguments[..]
        && floors::run(floor, rest)
    {
        return;
    }
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let judge = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap().to_owned();
    let usual: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let path = std::env::join_paths([&[judge][..], &install_peers(&home), &usual].concat()).unwrap();

    let rows = [rows::all(), runtimes::rows(), packages::rows(), setting::rows()];
    println!("| Work | judge | Others | Ratio | Goal |\n|---|---|---|---|---|");
    for row in rows.iter().flatten().filter(|row| arguments.iter().all(|word| row.work.contains(word))) {
        // Outside the project, whose own Cargo workspace and cases would be found otherwise.
        let folder = tempfile::tempdir().unwrap();
        let place = measure::Place { folder: folder.path(), path: &path, cache: &home.join("cache") };
        (row.prepare)(&place);
        println!("{}", measure::compare(row, &place));
    }
}
