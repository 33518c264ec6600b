//! `judge verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::Judging;
use crate::model::Status;
use crate::report::terminal::views::VerifyView;
use crate::workflows::verify::{self, Extent};

const EXAMPLES: &str = "Examples:
  judge verify                     verify every problem
  judge verify word-ladder --full  run every solution on every case
  judge verify --quick             stop each solution at the failure that it is meant to have
  judge verify contest/            verify each package in a folder
  judge verify test/ --library-checker ../library-checker-problems

In the matrix, `.` is a pass, a letter is a failure (W for WA, T for TLE), and `-` was not run.";

/// Validate every input, and hold every solution to its expected verdict
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem's name or a unique prefix of it, a solution file, a folder of cases or a package
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Verify only this solution
    #[arg(short, long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Fill the whole matrix: go on after a solution's verdict is settled
    #[arg(long)]
    full: bool,
    /// Stop each solution once it fails as it is meant to, and say what that leaves out
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    /// Verify a library: the paths hold test files that each name a problem in this clone of Library Checker
    #[arg(long, value_name = "CLONE", conflicts_with = "solution")]
    library_checker: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(args: Args) -> Result<Status> {
    let invocation = args.judging.invocation(args.problems, args.solution)?;
    let extent = match (args.full, args.quick) {
        (true, _) => Extent::Full,
        (_, true) => Extent::Quick,
        _ => Extent::Needed,
    };
    args.judging.run(invocation, VerifyView, |invocation| match &args.library_checker {
        Some(repository) => verify::library::run(invocation, repository, extent),
        None => verify::run(invocation, extent),
    })
}
