//! Tells what the runs come to.

use anyhow::Result;

use super::entrant::Entrant;
use super::runs::{self, Results};
use super::tally::Tally;
use super::{Session, inputs};
use crate::model::{Against, Conclusion, Event, Outcome, Scorecard, SeedScore, Standing};
use crate::support::files::shown;
use crate::support::text::count;

impl Session<'_> {
    /// Tells each outcome and then the scorecard. The first `scored` entrants are those that were asked for.
    pub(super) fn conclude(
        &self,
        entrants: &[Entrant],
        results: &[Results],
        scored: usize,
        against: Option<usize>,
    ) -> Result<()> {
        let mut summaries = Vec::new();
        for (index, (entrant, results)) in entrants.iter().zip(results).enumerate() {
            summaries
                .push((entrant.version.number, self.summarise(&entrant.version, results, index < scored)?));
        }
        let tally = Tally::of(self, summaries)?;
        let history = tally.history();
        let standing = |number: usize| history.iter().find(|standing| standing.number == number);

        let mut ranking = Vec::new();
        for (index, entrant) in entrants[..scored].iter().enumerate() {
            let cases = results[index].iter().flatten().cloned().collect();
            let mut outcome = Outcome::unscored(self.problem, &entrant.source, cases);
            if let Some(standing) = standing(entrant.version.number) {
                outcome.score = standing.total.map(|total| self.objective.score(total));
                ranking.push((index, standing));
            }
            self.judge.events.tell(Event::Judged(self.subject(entrant), &outcome));
        }
        ranking.sort_by(|(_, a), (_, b)| a.rank(b, self.objective));
        let Some((&(best, own), rest)) = ranking.split_first() else { return Ok(()) };

        // The best of a sweep is picked from all pairs of its versions.
        let pairs = scored * (scored - 1) / 2;
        let behind = |&(_, other): &(usize, &Standing)| {
            (other.clone(), tally.difference(other.number, own.number, pairs))
        };
        let other = match rest.first() {
            Some((_, second)) => Some(second.number),
            None => against.or_else(|| tally.previous(own)),
        };
        let differences = other.map(|other| tally.differences(own.number, other)).unwrap_or_default();
        let against = other.and_then(standing).and_then(|other| {
            Some(Against {
                other: other.clone(),
                difference: tally.difference(own.number, other.number, pairs.max(1))?,
            })
        });
        let scorecard = Scorecard {
            objective: self.objective,
            own: own.clone(),
            seeds: self.seed_scores(&results[best], &tally, &differences)?,
            failure_score: tally.failure_score,
            against,
            sweep: rest.iter().map(behind).collect(),
            history: history.clone(),
            inputs: self.inputs.clone(),
            outputs: self.store.outputs(&entrants[best].version),
        };
        self.judge.events.tell(Event::Concluded(&Conclusion::Score(Box::new(scorecard))));
        Ok(())
    }

    fn seed_scores(
        &self,
        results: &Results,
        tally: &Tally,
        differences: &[Option<f64>],
    ) -> Result<Vec<SeedScore>> {
        let mut seeds = Vec::new();
        for (index, result) in results.iter().enumerate() {
            let Some(result) = result else { continue };
            seeds.push(SeedScore {
                result: result.clone(),
                best: tally.best[index],
                difference: differences.get(index).copied().flatten(),
                first_numbers: inputs::first_numbers(&self.cases[index])?,
            });
        }
        Ok(seeds)
    }

    /// Says what bears on how far the figures can be trusted. `new` of the runs were made just now.
    pub(super) fn remark(&self, results: &[Results], new: usize) -> Result<()> {
        let events = &self.judge.events;
        let runs: Vec<_> = results.iter().flatten().flatten().collect();
        if new < runs.len() {
            events.aside(format_args!(
                "{} of {} came from the store",
                runs.len() - new,
                count(runs.len(), "run")
            ));
        }
        // An interactor's time is part of the solution's wall time, and so would look like a wait.
        let held_up = runs.iter().filter(|result| runs::was_held_up(result)).count();
        if held_up > 0 && (!self.problem.rules.is_interactive() || self.problem.rules.has_tester()) {
            events.warning(format_args!(
                "the machine was busy, or the solution sleeps: {held_up} of {} had under 90% of a core. \
                 One that runs to the clock then scores less; `--rerun` measures it again",
                count(runs.len(), "run")
            ));
        }
        let distinct = inputs::count_distinct(&self.cases)?;
        if distinct * 2 <= self.cases.len() {
            events.warning(format_args!(
                "{} give only {}, so they tell less than they seem to: see {}",
                count(self.cases.len(), "seed"),
                count(distinct, "different input"),
                shown(&self.inputs)
            ));
        }
        Ok(())
    }
}
