//! `judge audit`.

use anyhow::Result;

use super::{Judging, Target};
use crate::model::Status;
use crate::os;
use crate::report::terminal::views::AuditView;
use crate::support::units::Time;
use crate::workflows::audit;

const EXAMPLES: &str = "Examples:
  judge audit word-ladder             look for holes in its cases for 30 seconds
  judge audit packages/hello -t 5m    a package, for longer
  judge audit word-ladder --save      also add the cases that close the holes

A finding is proved by an input that input.spec and the validators accept.";

/// Look for wrong solutions that a problem's cases would accept
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Stop after this long [default: 30s, unless --runs is given]
    #[arg(short, long, value_name = "TIME")]
    time: Option<Time>,
    /// Stop after this many attempts at a new input
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Add the fewest cases that close the holes
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(args: Args) -> Result<Status> {
    let mut invocation = args.target.invocation(&args.judging)?;
    invocation.cancel = os::catch_interrupt();
    let time = args.time.map(|time| time.0);
    let options = audit::Options { time, runs: args.runs, seed: args.seed, save: args.save };
    args.judging.run(invocation, AuditView, |invocation| audit::run(invocation, &options))
}
