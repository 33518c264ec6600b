//! Plumbing that every layer uses: files, text, units, the lexer and the cache.

pub mod cache;
pub mod content;
pub mod files;
pub mod fingerprint;
pub mod lexer;
pub mod stored;
pub mod text;
pub mod units;
pub mod written;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that panicked is reported when it is joined, so the others may go on until then.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Property tests are the same on every run. `PROPTEST_CASES` makes them longer, for fuzzing.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let usual = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    Config { cases: cases.max(usual.cases), ..usual }
}

/// The text with a few stretches replaced by pieces that parsers care about.
#[cfg(test)]
pub fn damaged(text: &'static str) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    let piece = "[-{}\\[\\]*,:&<>/%\"'\n é]{0,3}|-1|1e999|\\.nan|NaN|99999999999999999999|0";
    prop::collection::vec((0..=text.len(), 0..6usize, piece), 0..3).prop_map(move |edits| {
        let mut bytes = text.as_bytes().to_vec();
        for (start, length, piece) in edits {
            bytes.splice(start.min(bytes.len())..(start + length).min(bytes.len()), piece.bytes());
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}
