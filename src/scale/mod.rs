//! `judge scale`: how time and memory grow with the input.

mod growth;

pub use growth::{Growth, Point};
