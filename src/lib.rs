//! A judge for competitive-programming solutions.

pub mod bundle;
pub mod contest;
pub mod export;
pub mod files;
pub mod function;
pub mod grade;
pub mod model;
pub mod packages;
pub mod scale;
pub mod spec;
pub mod stress;
pub mod submit;
pub mod text;
pub mod verify;
