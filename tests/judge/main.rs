//! Tests that drive the real binary on real programs, one file to a topic.

mod bundle;
mod contest;
mod function;
mod grade;
mod packages;
mod reports;
mod scale;
mod solutions;
mod stress;
mod submit;
#[allow(dead_code)]
mod support;
mod verify;
