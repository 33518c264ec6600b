//! The command line: one small file to a command.

mod accept;
mod add;
mod audit;
mod bundle;
mod cluster;
mod completions;
mod doctor;
mod export;
mod generate;
mod grade;
mod help;
mod init;
mod listen;
mod new;
mod run;
mod scale;
mod score;
mod shared;
mod spec;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::shared::{Judging, Target};
use crate::model::Status;
use crate::report::{self, Stdout, terminal};
use crate::workflows::{PREPARE_ARGUMENT, take_listed_steps};

/// Builds solutions, runs them on their cases under a site's limits, and explains each failure.
#[derive(Parser)]
#[command(name = "judge", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    test: test::Args,
}

#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Run(run::Args),
    Verify(verify::Args),
    Generate(generate::Args),
    Audit(audit::Args),
    Export(export::Args),
    Spec(spec::Args),
    Stress(stress::Args),
    Scale(scale::Args),
    Score(score::Args),
    Init(init::Args),
    New(new::Args),
    Add(add::Args),
    Accept(accept::Args),
    Listen(listen::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
    Grade(grade::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Self::Test(args) => test::run(args),
            Self::Run(args) => run::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Export(args) => export::run(args),
            Self::Audit(args) => audit::run(args),
            Self::Spec(args) => spec::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Scale(args) => scale::run(args),
            Self::Score(args) => score::run(args),
            Self::Init(args) => init::run(args),
            Self::New(args) => new::run(args),
            Self::Add(args) => add::run(args),
            Self::Accept(args) => accept::run(args),
            Self::Listen(args) => listen::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Submit(args) => submit::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// The command that a word is one slip away from.
fn command_like(word: &str) -> Option<String> {
    if word.len() < 3 {
        return None;
    }
    let cli = Cli::command();
    cli.get_subcommands()
        .map(clap::Command::get_name)
        .find(|name| strsim::osa_distance(name, word) == 1)
        .map(str::to_owned)
}

pub fn main() -> ExitCode {
    completions::answer_if_asked();
    if std::env::args_os().nth(1).is_some_and(|argument| argument == PREPARE_ARGUMENT) {
        let is_done = take_listed_steps(std::io::stdin().lock()).is_ok();
        return if is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let stdout = stdout_by_flags();
    let matches = help::grouped(Cli::command()).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|error| {
        if error.use_stderr() {
            let message = error.to_string();
            report::fatal(stdout, message.trim_start_matches("error: ").lines().next().unwrap_or_default());
        }
        error.exit()
    });
    if stdout != Stdout::People {
        terminal::keep_stdout_clear();
    }
    let status = cli.command.unwrap_or(Command::Test(cli.test)).run().unwrap_or_else(|error| {
        terminal::error(&error);
        report::fatal(stdout, &format!("{error:#}"));
        Status::Unjudged
    });
    ExitCode::from(status as u8)
}

/// A script gets JSON even for a command line that does not parse, so this looks at the bare words.
fn stdout_by_flags() -> Stdout {
    let has = |flag: &str| std::env::args_os().any(|argument| argument == flag);
    if has("--json") {
        Stdout::Document
    } else if has("--events") {
        Stdout::Events
    } else {
        Stdout::People
    }
}
