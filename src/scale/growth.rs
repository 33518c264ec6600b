//! What `judge scale` finds.

use serde::Serialize;

use crate::model::Verdict;

/// The growth on one shape of input. `--json` prints that of the worst shape.
#[derive(Clone, Debug, Serialize)]
pub struct Growth {
    pub shape: &'static str,
    /// That of the last point.
    pub verdict: Verdict,
    /// Time grows as size to this power. There is none when the times are too small to fit.
    pub exponent: Option<f64>,
    /// The runs that ended within the limits, by rising size.
    pub points: Vec<Point>,
    /// The size of the largest input.
    pub largest: u128,
    /// The time at `largest`, where it had to be extrapolated.
    pub extrapolated_ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub size: u128,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}
