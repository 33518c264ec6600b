//! What `judge verify` holds a solution to.

use super::Verdict;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub verdicts: Vec<Verdict>,
}

impl Expectation {
    /// The solution's verdict must be one of these.
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        Self { verdicts: verdicts.to_vec() }
    }
}

/// How a package's time limit follows from the times of its solutions.
#[derive(Clone, Debug)]
pub struct TimeRule {}
