//! `judge grade`.

use std::path::PathBuf;

use anyhow::Result;

use super::Judging;
use super::cluster::{Cluster, word};
use crate::model::Status;
use crate::report::StudentFiles;
use crate::report::terminal::views::GradeView;
use crate::workflows::grade;

const EXAMPLES: &str = "Examples:
  judge grade class --out results                      judge class/ada/sum.py, class/bo/sum.cpp, …
  judge grade class --out results --report marks.html  the same, and a page with every failure
  judge grade submissions.zip --out results --feedback pages --gradebook marks.csv
                                                       a Canvas or Moodle download, with a page for each student
  judge grade class --out results --shard 2/4          do the second quarter
  judge grade class --out results --slurm 16           do it as 16 tasks on a Slurm cluster";

/// Judge a class's programs, and print the table of marks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder with a folder or repository for each author, or Canvas's or Moodle's download
    #[arg(value_name = "SUBMISSIONS")]
    folder: PathBuf,
    /// The folder that keeps the results; a later run judges only what it lacks
    #[arg(short, long, value_name = "RESULTS")]
    out: PathBuf,
    /// Write a page for each author into this folder. Of a hidden case it gives only the verdict
    #[arg(long, value_name = "DIR", conflicts_with = "shard")]
    feedback: Option<PathBuf>,
    /// Write a row of marks for each student, which Canvas and Moodle import
    #[arg(long, value_name = "FILE.csv", conflicts_with = "shard")]
    gradebook: Option<PathBuf>,
    /// Take SUBMISSIONS as one student's, and write Gradescope's results.json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "slurm"])]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    cluster: Cluster,
    /// Go on even where this system cannot confine programs
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(args: Args) -> Result<Status> {
    // The folder of submissions may be what shows where the workspace is.
    let mut invocation = args.judging.invocation(vec![args.folder.clone()], None)?;
    let options = grade::Options {
        slurm: args.cluster.slurm(&args.judging, || args.words())?,
        feedback: args.feedback.clone(),
        is_one_author: args.gradescope.is_some(),
        submissions: args.folder,
        results: args.out,
        shard: args.cluster.shard,
        unconfined: args.unconfined,
    };
    let student_files =
        StudentFiles { feedback: args.feedback, gradebook: args.gradebook, gradescope: args.gradescope };
    student_files.check(&args.judging.report)?;
    let reporter = args.judging.reporter(GradeView::default()).with_student_files(student_files);
    invocation.events = reporter.events();
    grade::run(&invocation, options)?;
    Ok(reporter.finish())
}

impl Args {
    fn words(&self) -> Result<Vec<String>> {
        let mut words = vec!["grade".to_owned(), word(&self.folder)?, format!("--out={}", word(&self.out)?)];
        if self.unconfined {
            words.push("--unconfined".to_owned());
        }
        Ok(words)
    }
}
