//! Holds the time limit against the solutions on either side of it, and proposes one.

use std::time::Duration;

use super::timing::reason_for;
use crate::model::{Bound, Problem, Solution, TimeRule};
use crate::support::files::{self, shown};
use crate::support::text;

/// A proposal is a multiple of the first of these that leaves every solution its margin.
const RESOLUTIONS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(100)];

/// A solution's slowest run.
pub struct Timing<'a> {
    pub solution: &'a Solution,
    pub bound: Bound,
    pub case: String,
    pub cpu: Duration,
    /// If so, it may need any time longer.
    pub was_stopped: bool,
}

impl Timing<'_> {
    fn factor(&self) -> f64 {
        let margins = self.solution.expectation.margins;
        match self.bound {
            Bound::Lower => margins.accepted,
            Bound::Upper => margins.too_slow,
        }
    }

    /// The least or the greatest limit that leaves it its margin.
    fn nearest_limit(&self) -> Duration {
        match self.bound {
            Bound::Lower => self.cpu.mul_f64(self.factor()),
            Bound::Upper => self.cpu.div_f64(self.factor()),
        }
    }

    /// Says so if the limit is too close to it.
    pub fn closeness(&self, limit: Duration) -> Option<String> {
        let side = match self.bound {
            Bound::Lower if self.nearest_limit() > limit => "under",
            Bound::Upper if !self.was_stopped => "over",
            _ => return None,
        };
        Some(format!(
            "the time limit of {} is too close to {}, which takes {} on {}; it should be {}× {side} the limit",
            text::duration(limit),
            shown(&self.solution.source.path),
            text::duration(self.cpu),
            self.case,
            self.factor()
        ))
    }

    fn in_words(&self) -> String {
        format!("{} ({})", files::name(&self.solution.source.path), text::duration(self.cpu))
    }
}

/// A problem that is being set here always gets a proposal, and any other only if its limit does not fit.
pub fn proposal(problem: &Problem, timings: &[Timing]) -> Option<String> {
    let on_side = |bound| timings.iter().filter(move |timing| timing.bound == bound);
    let slowest = on_side(Bound::Lower).max_by_key(|timing| (timing.was_stopped, timing.nearest_limit()))?;
    let too_near = on_side(Bound::Upper).filter(|timing| !timing.was_stopped);
    let too_near = too_near.min_by_key(|timing| timing.nearest_limit());
    let fits = too_near.is_none() && slowest.nearest_limit() <= problem.rules.limits.time;
    if problem.time_rule.is_some() || problem.rules.takes_outputs || fits && !super::is_being_set(problem) {
        return None;
    }
    let path = &slowest.solution.source.path;
    if slowest.was_stopped {
        let name = files::name(path);
        return Some(format!("to have a time limit proposed, let {name} finish, with a longer --time-limit"));
    }
    let [round, fine] = RESOLUTIONS.map(|resolution| {
        TimeRule { factor: slowest.factor(), resolution, submissions: Vec::new() }.limit_for(slowest.cpu)
    });
    let limit = match too_near {
        Some(other) if other.nearest_limit() < fine => {
            let (quick, slow) = (slowest.in_words(), other.in_words());
            return Some(format!("no time limit tells {quick} from {slow} safely: add a harder case"));
        }
        Some(other) if other.nearest_limit() < round => fine,
        _ => round,
    };
    let reason = reason_for(slowest.factor(), slowest.cpu, path);
    Some(format!("proposed time limit: {} ({reason})", text::duration(limit)))
}
