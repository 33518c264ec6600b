//! `judge stress`: the search for a small input on which a solution fails.

mod summary;

pub use summary::{Failure, Summary, Unchecked};
