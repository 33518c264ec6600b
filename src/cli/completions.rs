//! `judge completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::model::Status;

/// Print the script that makes a shell complete commands, flags and problem names
#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Status> {
    clap_complete::generate(args.shell, &mut super::Cli::command(), "judge", &mut std::io::stdout());
    Ok(Status::Passed)
}
