//! `judge listen`.

use anyhow::{Result, bail};

use crate::model::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    bail!("this command is not built yet")
}
