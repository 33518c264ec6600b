//! What a stress test finds.

use std::path::PathBuf;

use serde::Serialize;

use crate::model::Verdict;

/// What `--json` prints, less the version.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The runs up to and including the one that failed.
    pub runs: u64,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub verdict: Verdict,
    /// With this `--seed` the failure is found again. An existing case has none.
    pub seed: Option<u64>,
    pub input: String,
    pub expected: Option<String>,
    pub actual: String,
    pub message: String,
    /// Where the input is saved.
    pub case: PathBuf,
    pub unchecked: Option<Unchecked>,
}

/// A smaller failing input that nothing could check, and that is therefore no case.
#[derive(Clone, Debug, Serialize)]
pub struct Unchecked {
    pub input: String,
    pub path: PathBuf,
}
