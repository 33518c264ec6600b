//! The tools of optimisation contests, which print `Score = N` and have no verdicts.

use anyhow::Result;

use crate::engine::verdict::Ruling;
use crate::model::{Credit, Protocol, Verdict};
use crate::sandbox::Execution;
use crate::support::text;

/// How much of a tool's stdout is searched for its score.
const MOST_BYTES: usize = 1 << 20;

pub fn said(execution: &Execution) -> Result<String> {
    Ok(format!("{}\n{}", text::decode(&execution.output_head(MOST_BYTES)?), execution.stderr))
}

/// What a tool decided, given its exit code and all that it said.
pub fn ruling(protocol: Protocol, code: i32, said: &str) -> Result<Ruling, String> {
    let scores: Vec<_> = said.lines().filter_map(score_in).collect();
    let is_invalid = |score: f64| if protocol == Protocol::Marathon { score < 0.0 } else { score == 0.0 };
    match scores.last() {
        // A tester may reject an output, and go on to score what came before the fault.
        Some(&score) if code == 0 && !scores.iter().any(|&score| is_invalid(score)) => {
            Ok(Ruling { credit: Some(Credit::Points(score)), ..Ruling::new(Verdict::Ac, "") })
        }
        None if code == 0 => Err("it printed no `Score = N`".to_owned()),
        None if protocol == Protocol::Marathon => Err(format!("exit code {code}")),
        // AtCoder's tools also reject by giving up, with no score.
        _ => Ok(Ruling::new(Verdict::Wa, said)),
    }
}

/// The number in "Score = 12", or in "Seed = 1, Score = 12.5, RunTime = 3 ms".
fn score_in(line: &str) -> Option<f64> {
    let mut fields = line.split(", ").filter_map(|field| field.split_once('='));
    let (_, number) = fields.find(|(name, _)| name.trim() == "Score")?;
    number.trim().parse().ok().filter(|score: &f64| score.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(protocol: Protocol, said: &str) -> Option<Credit> {
        ruling(protocol, 0, said).unwrap().credit
    }

    #[test]
    fn each_site_has_its_own_score_for_an_invalid_output() {
        assert_eq!(score(Protocol::Atcoder, "Score = 12\nBest Score = 99\n"), Some(Credit::Points(12.0)));
        assert_eq!(score(Protocol::Atcoder, "Score = 0\nScore = 12\n"), None);
        assert_eq!(
            score(Protocol::Marathon, "Seed = 1, Score = 0.0, RunTime = 3 ms"),
            Some(Credit::Points(0.0))
        );
        assert_eq!(score(Protocol::Marathon, "Score = -1.0"), None);
        assert!(ruling(Protocol::Atcoder, 0, "Score = NaN").is_err());
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn any_score_that_is_read_is_finite(said in r"(Score = |, |inf|NaN|1e999|-|7|\n|\PC){0,8}") {
            if let Ok(Ruling { credit: Some(Credit::Points(score)), .. }) = ruling(Protocol::Atcoder, 0, &said) {
                assert!(score.is_finite());
            }
        }
    }
}
