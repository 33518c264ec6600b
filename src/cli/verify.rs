//! `judge verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::Judging;
use crate::discover::Workspace;
use crate::files::shown;
use crate::model::{Findings, Problem, Role, Status};
use crate::pipeline::{Judge, Options};
use crate::report::{self, Progress};
use crate::verify::{self, Fate, matrix};

const EXAMPLES: &str = "Examples:
  judge verify                     verify every problem
  judge verify word-ladder --full  run every solution on every case
  judge verify contest/*/          verify Kattis or Polygon packages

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
    #[command(flatten)]
    judging: Judging,
}

pub fn run(args: Args) -> Result<Status> {
    let request = args.judging.request(args.problems.clone(), args.solution.clone());
    let workspace = Workspace::of(&request)?;
    let selection = workspace.select(&request)?;
    let judge = args.judging.judge(&workspace, Options::default())?;
    let mut findings = Findings { results: Vec::new(), errors: selection.errors };
    let mut untested = selection.untested;
    for problem in &selection.problems {
        if !problem.cases.is_empty() {
            verify_one(&judge, &workspace, problem, &args, &mut findings);
        } else if args.problems.is_empty() && !problem.solutions.is_empty() {
            untested.extend(problem.solutions.first().map(|solution| solution.source.path.clone()));
        } else {
            findings.errors.push(format!("{} has no cases", shown(&problem.folder)));
        }
    }
    untested
        .iter()
        .for_each(|path| report::note(format_args!("{} is untested: it has no cases", shown(path))));
    if findings.results.is_empty() && findings.errors.is_empty() {
        findings.errors.push("there is no solution with cases and an expected verdict".to_owned());
    }
    findings.errors.iter().for_each(report::error);
    if !findings.results.is_empty() && !args.judging.json {
        report::say(matrix::summary(&findings));
    }
    Ok(args.judging.publish(&findings))
}

fn verify_one(judge: &Judge, workspace: &Workspace, problem: &Problem, args: &Args, findings: &mut Findings) {
    let solutions =
        problem.solutions.iter().filter(|solution| args.solution.is_none() || solution.role == Role::Main);
    let solutions: Vec<_> = solutions.collect();
    if solutions.is_empty() {
        findings.errors.extend(workspace.main_solutions(problem).err().map(|error| error.to_string()));
    }
    let has_referee = problem.checker.is_some() || problem.interactor.is_some();
    if !has_referee && problem.cases.iter().all(|case| case.expected.is_none()) {
        findings.errors.push(format!("no case in {} has an expected output", shown(&problem.folder)));
    }

    let mut progress = Progress::new("cases");
    let found =
        verify::verify(judge, problem, &solutions, args.full, &mut |done, total| progress.set(done, total));
    drop(progress);
    if !args.judging.json {
        report::say(matrix::draw(problem, &found));
    }
    found.notes.iter().for_each(report::note);
    if !args.judging.json {
        report::say("");
    }
    findings.errors.extend(found.errors);
    for row in found.rows {
        if let Fate::Judged(outcome, _) = row.fate {
            findings.results.push(*outcome);
        }
    }
}
