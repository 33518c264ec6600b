//! A judge for competitive-programming solutions.
//!
//! Data flows one way, in the words of [`model`]:
//!
//! | Stage | Takes | Gives |
//! |---|---|---|
//! | [`discover`], with [`packages`] | folders and settings | `Problem` |
//! | [`build`] | `Source` | `Program` |
//! | [`run`], on [`sys`] | `Program` and input | `Execution` |
//! | [`check`] | `Execution` and expected output | a ruling |
//! | [`report`] and [`export`] | `Outcome` | the terminal, and files |
//!
//! [`pipeline`] joins the stages and spreads them over threads. Each command in [`cli`] is a short caller of it,
//! some through a module of their own: [`verify`], [`stress`] and [`scale`] (with [`spec`]), [`contest`],
//! [`bundle`], [`submit`] and [`grade`]. [`function`] adapts class-style solutions to all of these.

pub mod build;
pub mod bundle;
pub mod check;
pub mod cli;
pub mod content;
pub mod contest;
pub mod discover;
pub mod export;
pub mod files;
pub mod function;
pub mod grade;
pub mod lexer;
pub mod model;
pub mod packages;
pub mod pipeline;
pub mod report;
pub mod run;
pub mod scale;
pub mod spec;
pub mod stress;
pub mod submit;
pub mod sys;
pub mod text;
pub mod units;
pub mod verify;

/// A thread that panicked is reported when it is joined, so the others may go on until then.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Property tests are the same on every run. `PROPTEST_CASES` makes them longer, for fuzzing.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let usual = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    Config { cases: cases.max(usual.cases), ..usual }
}
