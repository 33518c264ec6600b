//! Submit.
