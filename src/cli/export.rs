//! `judge export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Judging, Target};
use crate::formats::export;
use crate::model::Status;
use crate::report::terminal::views::VerifyView;
use crate::support::files;
use crate::workflows;

/// Write a problem as a package for Kattis or DOMjudge
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge export sum
  judge export sum -o contest/a.zip --format domjudge")]
pub struct Args {
    /// A problem's name or a unique prefix of it
    problem: PathBuf,
    /// The zip to write [default: the problem's name, with .zip]
    #[arg(short, long, value_name = "FILE.zip")]
    output: Option<PathBuf>,
    /// The judge that it is for
    #[arg(long, value_enum, default_value = "kattis")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Kattis,
    Domjudge,
}

pub fn run(args: Args) -> Result<Status> {
    let is_zip = args.output.as_ref().is_none_or(|path| files::extension(path) == "zip");
    ensure!(is_zip, "the name after --output must end in .zip");
    let judging = Judging::default();
    let mut invocation = Target { problem: Some(args.problem), solution: None }.invocation(&judging)?;
    invocation.events = judging.reporter(VerifyView).events();
    let target = match args.format {
        Format::Kattis => export::Target::Kattis,
        Format::Domjudge => export::Target::Domjudge,
    };
    workflows::export::run(&invocation, target, args.output)?;
    Ok(Status::Passed)
}
