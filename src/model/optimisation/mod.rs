//! Problems that have no right answer, only a score.

mod difference;
mod scorecard;

use serde::{Deserialize, Serialize};

pub use self::difference::{Difference, Trend};
pub use self::scorecard::*;
use super::{CaseResult, Problem, Score, Source};

/// Which way a score is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// An optimisation problem, and how a seed becomes one of its inputs.
pub struct Contest {
    pub problem: Problem,
    pub seeding: Seeding,
}

pub enum Seeding {
    /// By the problem's generator or spec. With neither, it has only its cases.
    Authored,
    /// By a program that is given a file of seeds, and writes `in/0000.txt` for the first and so on.
    Listed(Source),
    /// By the tester, so that the seed is all of a case's input.
    ByTester,
}

impl Objective {
    /// 1 where more is better, and else -1.
    pub fn sign(self) -> f64 {
        match self {
            Self::Max => 1.0,
            Self::Min => -1.0,
        }
    }

    pub fn best(self, scores: impl IntoIterator<Item = f64>) -> Option<f64> {
        scores.into_iter().max_by(|a, b| (a * self.sign()).total_cmp(&(b * self.sign())))
    }

    /// What a failure counts as, which is worse than all of these scores. A plain 0 would reward it when minimising.
    pub fn failure_score(self, scores: impl IntoIterator<Item = f64>) -> Option<f64> {
        let worst = scores.into_iter().min_by(|a, b| (a * self.sign()).total_cmp(&(b * self.sign())));
        match (self, worst) {
            (Self::Max, None) => Some(0.0),
            (Self::Max, Some(worst)) => Some((2.0 * worst).min(0.0)),
            (Self::Min, None) => None,
            (Self::Min, Some(worst)) => Some((2.0 * worst).max(1.0)),
        }
    }

    /// A score as a percentage of the best one. A failure gets 0.
    pub fn relative(score: Option<f64>, best: Option<f64>) -> f64 {
        let (Some(score), Some(best)) = (score, best) else { return 0.0 };
        if score == best {
            return 100.0;
        }
        if score * best <= 0.0 {
            return 0.0;
        }
        100.0 * (score / best).min(best / score)
    }

    /// The sum over some results, unless none has a score.
    pub fn total(self, results: &[CaseResult]) -> Option<Score> {
        let scores: Vec<_> = results.iter().filter_map(|result| result.score).collect();
        if scores.is_empty() {
            return None;
        }
        let failures = results.iter().filter(|result| result.verdict.is_failure()).count();
        let penalty = self.failure_score(scores.iter().copied())? * failures as f64;
        Some(self.score(scores.iter().sum::<f64>() + penalty))
    }

    pub fn score(self, total: f64) -> Score {
        Score { points: total, objective: Some(self), ..Score::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::Objective::{self, Max, Min};

    #[test]
    fn a_failure_is_worse_than_any_score() {
        assert_eq!(Max.failure_score([5.0, 9.0]), Some(0.0));
        assert_eq!(Max.failure_score([-5.0, 9.0]), Some(-10.0));
        assert_eq!(Min.failure_score([5.0, 9.0]), Some(18.0));
        assert_eq!(Min.failure_score([-5.0, 0.0]), Some(1.0));
    }

    #[test]
    fn a_relative_score_is_at_most_100_either_way() {
        assert_eq!(Objective::relative(Some(50.0), Some(200.0)), 25.0);
        assert_eq!(Objective::relative(Some(200.0), Some(50.0)), 25.0);
        assert_eq!(Objective::relative(Some(-200.0), Some(-50.0)), 25.0);
        assert_eq!(Objective::relative(Some(0.0), Some(0.0)), 100.0);
        assert_eq!(Objective::relative(Some(3.0), Some(0.0)), 0.0);
        assert_eq!(Objective::relative(None, Some(1.0)), 0.0);
    }
}
