//! `judge --watch`.

use anyhow::{Result, bail};

use crate::model::Status;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub struct Args {
    /// Judge again on every save
    #[arg(short, long)]
    watch: bool,
}

impl Args {
    pub fn is_on(&self) -> bool {
        self.watch
    }
}

pub fn run(_: super::test::Args) -> Result<Status> {
    bail!("this command is not built yet")
}
