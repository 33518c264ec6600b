//! Contest.
