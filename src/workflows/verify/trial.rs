//! One solution against its expectation: which cases it needs, under what limit, and how it came out.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::Duration;

use super::Extent;
use super::duplicates::Duplicates;
use super::margins::Timing;
use crate::engine::{Job, Judge, Unavailable, verdict};
use crate::model::{
    Assessment, Bound, Case, CaseResult, CutOffs, Limits, Miss, Outcome, Problem, Rules, Scoring, Solution,
    Verdict, same_points,
};
use crate::sandbox::OVERRUN;
use crate::support::files::shown;
use crate::support::{lock, text};

/// What the engine gave for a solution, or why its language cannot be run.
pub type Run = Result<Outcome, Unavailable>;

pub struct Trial<'a> {
    problem: &'a Problem,
    duplicates: &'a Duplicates,
    pub solution: &'a Solution,
    limit: Duration,
    /// What it is run under. To see how far past the limit it is, that may be more.
    allowance: Duration,
    /// Set where it is of no interest how far past the allowance a run would go.
    stop: Option<Duration>,
    extent: Extent,
    /// Which cases are to be run at all.
    wanted: Vec<bool>,
    places: HashMap<&'a str, usize>,
    cut_offs: Option<CutOffs<'a>>,
}

/// Runs trials on all cores, and gives their runs in the same order.
pub fn run(judge: &Judge, trials: &[&Trial]) -> Vec<Run> {
    let mut runs = run_jobs(judge, trials, trials.iter().map(|trial| trial.first_job()).collect());
    let (places, jobs): (Vec<_>, Vec<_>) = (runs.iter().enumerate())
        .filter_map(|(place, run)| Some((place, trials[place].second_job(run.as_ref().ok()?)?)))
        .unzip();
    if places.is_empty() {
        return runs;
    }
    for (place, rest) in places.into_iter().zip(judge.outcomes(&jobs)) {
        if let Ok(first) = &runs[place] {
            runs[place] = rest.map(|rest| trials[place].joined(first, rest));
        }
    }
    if judge.is_cancelled() { Vec::new() } else { runs }
}

/// Gives no runs once the judge is cancelled.
fn run_jobs(judge: &Judge, trials: &[&Trial], jobs: Vec<Job>) -> Vec<Run> {
    // The longest runs start first, so that the cores finish together.
    let mut numbered: Vec<_> = jobs.into_iter().enumerate().collect();
    numbered.sort_by_key(|(index, _)| !trials[*index].is_meant_to_be_slow());
    let (order, jobs): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
    let runs: BTreeMap<_, _> = order.into_iter().zip(judge.outcomes(&jobs)).collect();
    if judge.is_cancelled() { Vec::new() } else { runs.into_values().collect() }
}

impl<'a> Trial<'a> {
    pub fn new(
        problem: &'a Problem,
        duplicates: &'a Duplicates,
        solution: &'a Solution,
        limit: Duration,
        extent: Extent,
    ) -> Self {
        let places =
            problem.cases.iter().enumerate().map(|(index, case)| (case.name.as_str(), index)).collect();
        let wanted = vec![true; problem.cases.len()];
        let cut_offs = problem.scoring.as_ref().map(Scoring::cut_offs);
        let mut trial = Self {
            problem,
            duplicates,
            solution,
            limit,
            allowance: limit,
            stop: None,
            // A score depends on every group.
            extent: if extent == Extent::Quick && cut_offs.is_some() { Extent::Needed } else { extent },
            wanted,
            places,
            cut_offs,
        };
        if trial.is_meant_to_be_slow() {
            // A run is let past its limit by this much, so its time is known that far.
            trial.allowance = limit.max(trial.well_past().div_f64(OVERRUN));
        } else if trial.may_have_extra_time() {
            trial.allowance = trial.well_past();
        }
        trial
    }

    /// A trial of the cases on which the solution must not be too slow. A run is given up on after `patience`.
    pub fn for_timing(
        problem: &'a Problem,
        duplicates: &'a Duplicates,
        solution: &'a Solution,
        patience: Duration,
    ) -> Self {
        let is_timed =
            |case: &Case| solution.expectation.bounds(Bound::Lower).any(|rule| rule.covers(&case.name));
        Self {
            wanted: problem.cases.iter().map(is_timed).collect(),
            allowance: patience,
            stop: Some(patience),
            ..Self::new(problem, duplicates, solution, patience, Extent::Needed)
        }
    }

    pub fn with_patience(&self, patience: Duration) -> Self {
        Self::for_timing(self.problem, self.duplicates, self.solution, patience)
    }

    pub fn is_whole(&self) -> bool {
        !self.wanted.contains(&false)
    }

    fn is_meant_to_be_slow(&self) -> bool {
        self.solution.expectation.bounds(Bound::Upper).next().is_some()
    }

    /// The time that a solution which is meant to be too slow should reach.
    fn well_past(&self) -> Duration {
        self.limit.mul_f64(self.solution.expectation.margins.too_slow)
    }

    /// A limit that was derived from other solutions may be too tight for one that is meant to be wrong.
    fn may_have_extra_time(&self) -> bool {
        let rules = &self.solution.expectation.rules;
        self.problem.time_rule.is_some()
            && rules.iter().all(|rule| {
                rule.bound.is_none() && !rule.required.is_empty() && !rule.required.contains(&Verdict::Tle)
            })
    }

    /// Whether a run shows the solution to be far too slow, or waiting for ever.
    fn is_well_past(&self, result: &CaseResult) -> bool {
        let cpu = result.usage.cpu;
        result.verdict == Verdict::Tle && (cpu <= self.allowance || cpu >= self.well_past().mul_f64(0.97))
    }

    fn first_job(&self) -> Job<'_> {
        self.job(0, Limits { time: self.allowance, stop: self.stop, ..self.problem.rules.limits })
    }

    /// The cases after the one that proved the solution too slow. Of those it matters only how a run ends within the
    /// limit, so each is stopped there.
    fn second_job(&self, run: &Outcome) -> Option<Job<'_>> {
        let last = run.cases.last()?;
        if !self.is_proved_slow_by(last) || self.extent != Extent::Full && self.is_settled_by(last) {
            return None;
        }
        let limits = Limits { time: self.limit, stop: Some(self.limit), ..self.problem.rules.limits };
        let job = self.job(self.places[last.name.as_str()] + 1, limits);
        if job.cases.is_empty() { None } else { Some(job) }
    }

    fn joined(&self, first: &Outcome, rest: Outcome) -> Outcome {
        if rest.cases.is_empty() {
            return rest;
        }
        let cases = first.cases.iter().cloned().chain(rest.cases).collect();
        Outcome {
            limits: first.limits,
            inputs: rest.inputs,
            ..Outcome::new(self.problem, &self.solution.source, cases)
        }
    }

    /// Runs the wanted cases from `start` on, and only the first of those that are the same.
    fn job(&self, start: usize, limits: Limits) -> Job<'_> {
        let mut copies = vec![Vec::new(); self.wanted.len()];
        for (index, &first) in
            self.duplicates.first.iter().enumerate().filter(|(index, _)| self.wanted[*index])
        {
            copies[first].push(index);
        }
        let cases: Vec<_> = (start..copies.len()).filter(|&index| !copies[index].is_empty()).collect();
        let job = Job {
            cases: cases.clone(),
            rules: Rules { limits, ..self.problem.rules.clone() },
            ..Job::new(self.problem, &self.solution.source)
        };
        let needless = Mutex::new(vec![false; copies.len()]);
        let rules_out = move |failure: &CaseResult| {
            if start == 0 && self.is_proved_slow_by(failure) {
                return (0..cases.len()).collect();
            }
            if self.extent == Extent::Full || self.extent == Extent::Needed && self.is_near_miss(failure) {
                return Vec::new();
            }
            let (mut needless, mut marked) = (lock(&needless), Vec::new());
            for &index in &copies[self.places[failure.name.as_str()]] {
                marked.extend(self.rule_out(index, &self.renamed(failure, index), &mut needless));
            }
            let runs = marked.into_iter().map(|index| self.duplicates.first[index]);
            let runs = runs.filter(|&first| copies[first].iter().all(|&copy| needless[copy]));
            runs.filter_map(|first| cases.binary_search(&first).ok()).collect()
        };
        Job { rules_out: Some(Box::new(rules_out)), ..job }
    }

    /// A run that is only a little too slow ends nothing: a later case may be the one that is far too slow.
    fn is_near_miss(&self, failure: &CaseResult) -> bool {
        self.is_meant_to_be_slow() && failure.usage.cpu > self.limit && !self.is_well_past(failure)
    }

    /// Whether after this result no rule and no score depends on how slow a run is.
    fn is_proved_slow_by(&self, result: &CaseResult) -> bool {
        let expectation = &self.solution.expectation;
        let later = &self.problem.cases[self.places[result.name.as_str()] + 1..];
        let mut against = expectation.rules.iter().filter(|rule| rule.forbidden.contains(&Verdict::Tle));
        result.verdict == Verdict::Tle
            && self.cut_offs.is_none()
            && !self.is_near_miss(result)
            && expectation.is_shown_by(result)
            && !against.any(|rule| later.iter().any(|case| rule.covers(&case.name)))
    }

    fn is_settled_by(&self, failure: &CaseResult) -> bool {
        let expectation = &self.solution.expectation;
        expectation.is_settled_by(failure) || self.extent == Extent::Quick && expectation.is_shown_by(failure)
    }

    /// Marks the cases that this result of the case at `index` makes needless, and gives those that were not yet.
    fn rule_out(&self, index: usize, result: &CaseResult, needless: &mut [bool]) -> Vec<usize> {
        let mut cases = match &self.cut_offs {
            _ if !result.verdict.is_failure() => Vec::new(),
            Some(cut_offs) => cut_offs.after(result).iter().map(|name| self.places[name]).collect(),
            None if self.is_settled_by(result) => (index + 1..needless.len()).collect(),
            None => Vec::new(),
        };
        cases.retain(|&case| !std::mem::replace(&mut needless[case], true));
        cases
    }

    fn renamed(&self, result: &CaseResult, index: usize) -> CaseResult {
        let case = &self.problem.cases[index];
        let mut result = CaseResult { name: case.name.clone(), ..result.clone() };
        if let Some(evidence) = &mut result.evidence
            && evidence.input_path.is_some()
        {
            evidence.input_path = case.input.path().map(Into::into);
        }
        result
    }

    /// A result for each case whose first duplicate was run, as it would have been under `limit`.
    fn under(&self, limit: Duration, run: &Outcome) -> Vec<CaseResult> {
        let by_place: HashMap<_, _> =
            run.cases.iter().map(|result| (self.places[result.name.as_str()], result)).collect();
        let results = self.duplicates.first.iter().enumerate().filter_map(|(index, first)| {
            Some(verdict::under_time_limit(self.renamed(by_place.get(first)?, index), limit))
        });
        results.collect()
    }

    /// The results that a judge who stops early would have. Only these decide, so `--full` changes no outcome.
    fn needed(&self, results: &[CaseResult]) -> Vec<CaseResult> {
        let mut needless = vec![false; self.wanted.len()];
        let mut needed = results.to_vec();
        needed.retain(|result| {
            let index = self.places[result.name.as_str()];
            let is_needed = !needless[index];
            if is_needed {
                self.rule_out(index, result, &mut needless);
            }
            is_needed
        });
        needed
    }

    fn judged(&self, limit: Duration, run: &Outcome) -> (Outcome, Option<Miss>) {
        let all = self.under(limit, run);
        let needed = self.needed(&all);
        let miss = self.solution.expectation.miss(&needed, self.problem.scoring.as_ref());
        let shown = if self.extent == Extent::Full { all } else { needed };
        let outcome = Outcome::new(self.problem, &self.solution.source, shown);
        (
            Outcome { limits: Limits { time: limit, ..run.limits }, inputs: run.inputs.clone(), ..outcome },
            miss,
        )
    }

    pub fn assess(&self, run: Outcome, notes: &mut Vec<String>) -> Assessment {
        let (mut outcome, mut miss) = self.judged(self.limit, &run);
        if run.cases.is_empty() {
            let is_expected = run.verdict == Verdict::Ce && self.solution.expectation.allows_compile_error();
            miss = if is_expected {
                None
            } else {
                Some(Miss { reason: run.verdict.in_words().to_owned(), case: None })
            };
            outcome = Outcome { limits: outcome.limits, ..run };
        } else if let Some(broken) = run.cases.iter().find(|case| case.verdict == Verdict::Je) {
            miss = Some(Miss { reason: Verdict::Je.in_words().to_owned(), case: Some(broken.name.clone()) });
            outcome = Outcome { limits: outcome.limits, ..run };
        } else if outcome.verdict == Verdict::Je {
            miss = Some(Miss { reason: Verdict::Je.in_words().to_owned(), case: None });
        } else if miss.is_none() {
            notes.extend(self.timings(&run).iter().find_map(|timing| timing.closeness(self.limit)));
            notes.extend(self.shortfall(&outcome).into_iter().chain(self.omission(&outcome)));
        } else if self.may_have_extra_time()
            && let (lenient, None) = self.judged(self.allowance, &run)
        {
            let path = shown(&self.solution.source.path);
            notes.push(format!("{path} gets its {} only with extra time", lenient.verdict));
            outcome = lenient;
            miss = None;
        }
        outcome.as_expected = Some(miss.is_none());
        Assessment::Judged(Box::new(outcome), miss)
    }

    /// Says so if a solution passes every case and yet falls short of the best score, as a heuristic may.
    fn shortfall(&self, outcome: &Outcome) -> Option<String> {
        let (best, points) = (self.problem.scoring.as_ref()?.best?, outcome.score.as_ref()?.points);
        let is_foreseen = self.solution.expectation.rules.iter().any(|rule| rule.score.is_some());
        if outcome.verdict != Verdict::Ac || is_foreseen || same_points(points, best) {
            return None;
        }
        Some(format!(
            "{} is accepted, but scores {points} where the best is {best}",
            shown(&self.solution.source.path)
        ))
    }

    /// Says what a quick run left out that a usual one would not.
    fn omission(&self, outcome: &Outcome) -> Option<String> {
        let (last, left) = (outcome.cases.last()?, self.wanted.len() - outcome.cases.len());
        let were_needless = self.solution.expectation.is_settled_by(last) && !self.is_near_miss(last);
        if self.extent != Extent::Quick || left == 0 || were_needless {
            return None;
        }
        Some(format!(
            "--quick did not run {} on the {} after {}, where it may fail in another way",
            shown(&self.solution.source.path),
            text::count(left, "case"),
            last.name
        ))
    }

    /// Its slowest run under each rule that bears on the time limit.
    pub fn timings(&self, run: &Outcome) -> Vec<Timing<'a>> {
        let results = self.under(self.allowance.max(self.limit), run);
        let is_cut_short = self.extent == Extent::Quick && results.len() < self.wanted.len();
        let timings = self.solution.expectation.rules.iter().filter_map(|rule| {
            let mut covered = results.iter().filter(|result| rule.covers(&result.name));
            let slowest = covered.clone().max_by_key(|result| result.usage.cpu)?;
            let was_stopped = match rule.bound? {
                Bound::Lower => covered.any(|result| result.verdict == Verdict::Tle),
                Bound::Upper if is_cut_short => return None,
                Bound::Upper => covered.any(|result| self.is_well_past(result)),
            };
            Some(Timing {
                solution: self.solution,
                bound: rule.bound?,
                case: slowest.name.clone(),
                cpu: slowest.usage.cpu,
                was_stopped,
            })
        });
        timings.collect()
    }
}
