//! Readers of people's files. Each yields the same `Problem`, and no later layer knows which one did.

mod archive;
pub mod cases;
pub mod class;
pub mod export;
mod glob;
pub mod packages;
pub mod settings;
pub mod sites;
pub mod testers;
#[cfg(test)]
mod tests;
pub mod workspace;
mod yaml;

use std::time::Duration;

use anyhow::{Result, ensure};

/// A time limit as another tool gives it.
fn seconds(amount: f64, key: &str) -> Result<Duration> {
    ensure!(
        (0.001..=86_400.0).contains(&amount),
        "`{key}` must be between 1 ms and a day, and is {amount} s"
    );
    Ok(Duration::from_secs_f64(amount))
}

/// A limit on memory or output as another tool gives it, in bytes.
fn mebibytes(amount: f64, key: &str) -> Result<u64> {
    ensure!(
        amount > 0.0 && amount <= 1_048_576.0,
        "`{key}` must be above 0 and at most 1 TiB, and is {amount} MiB"
    );
    Ok((amount * 1_048_576.0) as u64)
}
