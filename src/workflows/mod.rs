//! What each command does with the engine. A workflow never prints: it tells events.

pub mod accept;
pub mod audit;
pub mod bundle;
pub mod cluster;
pub mod contest;
pub mod draft;
pub mod explain;
pub mod export;
pub mod generate;
pub mod grade;
mod invocation;
pub mod round;
pub mod run;
pub mod scale;
pub mod score;
pub mod stress;
pub mod submit;
pub mod test;
mod validate;
pub mod verify;

pub use invocation::Invocation;

pub use crate::engine::compile::{PREPARE_ARGUMENT, take_listed_steps};
