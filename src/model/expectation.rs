//! What `judge verify` holds a solution to.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::{CaseResult, Scoring, Verdict, same_points};

/// A solution must meet every rule. With no rule, it has no label and is not run.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Expectation {
    pub rules: Vec<Rule>,
    pub margins: Margins,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Rule {
    /// The cases and groups that the rule is about, when it is not about all.
    pub scope: Option<Vec<String>>,
    /// The verdicts that no case may get.
    pub forbidden: Vec<Verdict>,
    /// Some case must get one of these, if there are any.
    pub required: Vec<Verdict>,
    /// Once a case gets one of these, later cases do not matter.
    pub decisive: Vec<Verdict>,
    pub score: Option<ScoreRule>,
    /// Text that the checker must say on some case.
    pub message: Option<String>,
    pub bound: Option<Bound>,
}

#[derive(Clone, Debug, Serialize)]
pub enum ScoreRule {
    Within(RangeInclusive<f64>),
    /// Accepted as a whole, but short of the best score.
    Partial,
}

/// How a solution's time bears on the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Bound {
    /// It should be well within the limit.
    Lower,
    /// It should be well past the limit.
    Upper,
}

/// The factors that should separate the time limit from the solutions on either side of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Margins {
    pub accepted: f64,
    pub too_slow: f64,
}

/// How a package's time limit follows from the times of its solutions.
#[derive(Clone, Debug)]
pub struct TimeRule {
    pub factor: f64,
    pub resolution: Duration,
    /// The package's own solutions. No other may set the limit.
    pub submissions: Vec<PathBuf>,
}

/// The verdicts by which a solution fails a case.
pub const FAILURES: [Verdict; 6] =
    [Verdict::Wa, Verdict::Pe, Verdict::Tle, Verdict::Re, Verdict::Mle, Verdict::Ole];

impl Default for Margins {
    fn default() -> Self {
        Self { accepted: 2.0, too_slow: 1.5 }
    }
}

impl TimeRule {
    /// The least multiple of the resolution that leaves the slowest run its factor.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.factor / self.resolution.as_secs_f64()).ceil();
        self.resolution.saturating_mul((steps as u32).max(1))
    }
}

impl Expectation {
    /// The solution's verdict must be one of these.
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        Self { rules: vec![Rule::one_of(verdicts)], margins: Margins::default() }
    }

    pub fn allows_compile_error(&self) -> bool {
        self.rules.iter().any(|rule| rule.decisive.contains(&Verdict::Ce))
    }

    pub fn bounds(&self, bound: Bound) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.bound == Some(bound))
    }

    /// Whether no case after this one can change how the expectation comes out.
    pub fn is_settled_by(&self, result: &CaseResult) -> bool {
        let breaks = |rule: &Rule| rule.covers(&result.name) && rule.forbidden.contains(&result.verdict);
        let decides = |rule: &Rule| rule.covers(&result.name) && rule.decisive.contains(&result.verdict);
        result.verdict == Verdict::Je || self.rules.iter().any(breaks) || self.rules.iter().all(decides)
    }

    /// Whether this result is all that the rules require. A later case may still get a verdict that they forbid.
    pub fn is_shown_by(&self, result: &CaseResult) -> bool {
        let meets = |rule: &Rule| rule.covers(&result.name) && rule.required.contains(&result.verdict);
        self.rules.iter().all(|rule| rule.message.is_none() && (rule.required.is_empty() || meets(rule)))
    }

    /// The first way in which the results fall short.
    pub fn miss(&self, results: &[CaseResult], scoring: Option<&Scoring>) -> Option<Miss> {
        let counted = scoring.map(|scoring| scoring.counted(results));
        let cases = counted.as_deref().unwrap_or(results);
        // A forbidden verdict comes first, since it ends the run before the other rules can be met.
        (self.rules.iter().find_map(|rule| rule.forbidden_case(cases)))
            .or_else(|| self.rules.iter().find_map(|rule| rule.lack(cases)))
            .or_else(|| self.rules.iter().find_map(|rule| rule.wrong_score(results, scoring?)))
    }
}

/// How a solution missed its expectation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    pub reason: String,
    /// The case that shows it.
    pub case: Option<String>,
}

impl Rule {
    /// The first failure must be one of these, and there must be one unless `AC` is among them.
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        let decisive: Vec<_> = verdicts.iter().copied().filter(|verdict| verdict.is_failure()).collect();
        Self {
            forbidden: FAILURES.into_iter().filter(|verdict| !verdicts.contains(verdict)).collect(),
            required: if verdicts.contains(&Verdict::Ac) { Vec::new() } else { decisive.clone() },
            decisive,
            bound: match verdicts {
                [Verdict::Ac] => Some(Bound::Lower),
                [Verdict::Tle] => Some(Bound::Upper),
                _ => None,
            },
            ..Self::default()
        }
    }

    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.iter().any(|name| super::is_at_or_in(case, name)))
    }

    fn forbidden_case(&self, results: &[CaseResult]) -> Option<Miss> {
        let covered = results.iter().filter(|result| self.covers(&result.name));
        let mut open = covered.take_while(|result| !self.decisive.contains(&result.verdict));
        let CaseResult { name, verdict, .. } =
            open.find(|result| self.forbidden.contains(&result.verdict))?;
        let permitted = FAILURES.into_iter().filter(|verdict| !self.forbidden.contains(verdict));
        let wanted = match self.required.as_slice() {
            [] => either(&[Verdict::Ac].into_iter().chain(permitted).collect::<Vec<_>>()),
            required => either(required),
        };
        Some(Miss { reason: format!("expected {wanted}, got {verdict} on {name}"), case: Some(name.clone()) })
    }

    fn lack(&self, results: &[CaseResult]) -> Option<Miss> {
        let covered = || results.iter().filter(|result| self.covers(&result.name));
        let place = self.scope.as_ref().map(|scope| format!(" in {}", scope.join(", "))).unwrap_or_default();
        let reason = if !self.required.is_empty()
            && !covered().any(|result| self.required.contains(&result.verdict))
        {
            format!("expected {}, which no case{place} got", either(&self.required))
        } else {
            let message = self
                .message
                .as_ref()
                .filter(|text| !covered().any(|result| result.phrases.contains(text)))?;
            format!("expected the checker to say \"{message}\", which it did on no case{place}")
        };
        Some(Miss { reason, case: None })
    }

    fn wrong_score(&self, results: &[CaseResult], scoring: &Scoring) -> Option<Miss> {
        let (rule, marks) = (self.score.as_ref()?, scoring.marks(results));
        let reason = match rule {
            ScoreRule::Partial if !marks.total.is_accepted() && marks.total.points == 0.0 => {
                "expected a partial score, but the solution is rejected".to_owned()
            }
            ScoreRule::Partial => {
                let best = scoring.best.filter(|&best| same_points(best, marks.total.points))?;
                format!("expected a partial score, got the full {best}")
            }
            ScoreRule::Within(range) => {
                let of_group = |name: &String| {
                    (format!(" in {name}"), marks.groups.get(name).map_or(0.0, |mark| mark.points))
                };
                let scores = match &self.scope {
                    Some(scope) => scope.iter().map(of_group).collect(),
                    None => vec![(String::new(), marks.total.points)],
                };
                let (low, high) = (*range.start(), *range.end());
                let outside = |points: f64| !same_points(points, points.max(low).min(high));
                let (place, points) = scores.into_iter().find(|(_, points)| outside(*points))?;
                let wanted = if low == high { low.to_string() } else { format!("{low} to {high}") };
                format!("expected {wanted} points{place}, got {points}")
            }
        };
        Some(Miss { reason, case: None })
    }
}

/// "WA or TLE". The rarer kinds that packages count as WA or RE go unsaid beside those.
fn either(verdicts: &[Verdict]) -> String {
    let implied = |verdict: Verdict| match verdict {
        Verdict::Pe => verdicts.contains(&Verdict::Wa),
        Verdict::Mle => verdicts.contains(&Verdict::Re),
        Verdict::Ole => verdicts.contains(&Verdict::Wa) || verdicts.contains(&Verdict::Re),
        _ => false,
    };
    let codes: Vec<_> =
        verdicts.iter().filter(|&&verdict| !implied(verdict)).map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Outcome;
    use Verdict::{Ac, Re, Tle, Wa};

    fn results(verdicts: &[Verdict]) -> Vec<CaseResult> {
        verdicts.iter().zip(1..).map(|(&verdict, n)| CaseResult::new(&n.to_string(), verdict, "")).collect()
    }

    #[test]
    fn a_miss_says_what_was_expected() {
        let reason = |wanted, got| Expectation::one_of(wanted).miss(&results(got), None).unwrap().reason;
        assert_eq!(reason(&[Ac, Tle], &[Ac, Wa, Tle]), "expected AC or TLE, got WA on 2");
        assert_eq!(reason(&[Tle], &[Ac, Ac]), "expected TLE, which no case got");
    }

    #[test]
    fn a_scope_covers_whole_names_only() {
        let rule = Rule { scope: Some(vec!["secret/g1".into()]), ..Rule::default() };
        assert!(rule.covers("secret/g1") && rule.covers("secret/g1/x") && !rule.covers("secret/g10/x"));
    }

    #[test]
    fn a_derived_limit_is_rounded_up() {
        let rule = TimeRule { factor: 5.0, resolution: Duration::from_secs(1), submissions: Vec::new() };
        let limits = [0, 200, 201].map(|ms| rule.limit_for(Duration::from_millis(ms)).as_secs());
        assert_eq!(limits, [1, 1, 2]);
    }

    proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn one_of_goes_by_the_first_failure_and_may_stop_there(
            wanted in prop::sample::subsequence(vec![Ac, Wa, Tle, Re], 1..4),
            got in prop::collection::vec(prop::sample::select(vec![Ac, Ac, Wa, Tle, Re]), 1..6),
        ) {
            let (expectation, results) = (Expectation::one_of(&wanted), results(&got));
            let met = wanted.contains(&Outcome::verdict_of(&results));
            prop_assert_eq!(expectation.miss(&results, None).is_none(), met);
            let end = results.iter().position(|result| expectation.is_settled_by(result));
            prop_assert_eq!(end, got.iter().position(|verdict| verdict.is_failure()));
        }
    }
}
