//! Groups of cases and their points.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Scoring {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub points: f64,
    pub max: Option<f64>,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub max: Option<f64>,
}
