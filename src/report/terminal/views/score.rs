//! `judge score`: the totals, the worst seeds, and whether the change helped.

use super::View;
use crate::model::{Against, Conclusion, Event, Findings, Outcome, Scorecard, Standing, Trend};
use crate::report::scores::{self, number, number_or_dash};
use crate::report::terminal::failure::{failure, field};
use crate::report::terminal::outcome::outcome;
use crate::report::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, safe, verdict};
use crate::support::files::shown;
use crate::support::text;

const WORST_SEEDS: usize = 5;

pub struct ScoreView {
    shows_history: bool,
}

impl ScoreView {
    pub fn new(shows_history: bool) -> Self {
        Self { shows_history }
    }

    fn scorecard(&self, card: &Scorecard) -> String {
        let mut lines = vec![heading(card), field("score", [scores::totals(card)])];
        if card.own.failures > 0 {
            let worth = card.failure_score.map(|score| format!("; each counts as {}", number(score)));
            let failed = format!("{}{}", text::count(card.own.failures, "seed"), worth.unwrap_or_default());
            lines.push(field("failed", [paint(RED, failed)]));
        }
        lines.push(field("worst", worst_seeds(card)));
        if !card.sweep.is_empty() {
            lines.push(field("sweep", sweep(card)));
        } else if let Some(against) = &card.against {
            lines.push(field("change", [change(against)]));
        }
        let best = card.best_version();
        if best.number != card.own.number {
            let mean = number_or_dash(best.mean());
            lines.push(field(
                "best",
                [safe(format!("{}, mean {mean}: {}", best.label(), shown(&best.source)))],
            ));
        }
        if self.shows_history {
            let row = |version: &Standing| {
                let seeds = text::count(version.seeds, "seed");
                [figures(version), vec![seeds, safe(shown(&version.source))]].concat()
            };
            lines.push(field("history", table(card.history.iter().map(row).collect())));
        }
        let kept = format!("inputs in {}, outputs in {}", shown(&card.inputs), shown(&card.outputs));
        lines.push(field("files", [paint(DIM, safe(kept))]));
        let first_failure = card.seeds.iter().find(|seed| seed.result.verdict.is_failure());
        if let Some(seed) = first_failure {
            lines.push(format!("\n{}", failure(&seed.result)));
        }
        lines.join("\n")
    }
}

impl View for ScoreView {
    fn show(&mut self, event: Event) -> Option<String> {
        match event {
            Event::Concluded(Conclusion::Score(card)) => Some(self.scorecard(card)),
            _ => None,
        }
    }

    /// There is no scorecard when the solution did not build, or no seed could be judged.
    fn summary(&self, findings: &Findings) -> Option<String> {
        if findings.conclusion.is_some() {
            return None;
        }
        findings.results.first().map(|judged| outcome(judged, &shown(&judged.solution), 0))
    }

    fn is_replaced_by_json(&self) -> bool {
        true
    }
}

fn heading(card: &Scorecard) -> String {
    let results: Vec<_> = card.seeds.iter().map(|seed| seed.result.clone()).collect();
    let slowest = results.iter().map(|result| result.usage.cpu).max().unwrap_or_default();
    let memory = results.iter().map(|result| result.usage.memory).max().unwrap_or(0);
    format!(
        "{}  {}  {}/{}  {}",
        verdict(Outcome::verdict_of(&results)),
        paint(BOLD, safe(card.own.label())),
        card.own.seeds - card.own.failures,
        results.len(),
        paint(DIM, format_args!("{}  {}", text::duration(slowest), text::size(memory)))
    )
}

/// Those furthest from the best known, and among equals those with the worst score.
fn worst_seeds(card: &Scorecard) -> Vec<String> {
    let mut seeds: Vec<_> = card.seeds.iter().collect();
    let merit = |score: Option<f64>| score.map_or(f64::NEG_INFINITY, |score| score * card.objective.sign());
    seeds.sort_by(|a, b| {
        a.relative().total_cmp(&b.relative()).then(merit(a.result.score).total_cmp(&merit(b.result.score)))
    });
    let rows = seeds.iter().take(WORST_SEEDS).map(|seed| {
        let score = seed.result.score.map_or(seed.result.verdict.to_string(), number);
        let mut row = vec![safe(&seed.result.name), score];
        // A first version is the best on every seed.
        if card.history.len() > 1 {
            row.push(format!("{:.2}% of {}", seed.relative(), number_or_dash(seed.best)));
        }
        row
    });
    table(rows.collect())
}

fn change(against: &Against) -> String {
    let trend = against.difference.trend;
    let (style, link) = match trend {
        Trend::Better => (GREEN, " than"),
        Trend::Worse => (RED, " than"),
        Trend::Unclear => (YELLOW, ", against"),
    };
    let other = safe(against.other.label());
    format!("{}{link} {other}: {}", paint(style.bold(), trend.in_words()), scores::comparison(against))
}

fn sweep(card: &Scorecard) -> Vec<String> {
    let mut rows = vec![[figures(&card.own), vec!["the best mean".to_owned()]].concat()];
    for (version, difference) in &card.sweep {
        let behind = difference.map(|it| format!("{}: {}", it.trend.in_words(), scores::difference(&it)));
        rows.push([figures(version), vec![behind.unwrap_or_default()]].concat());
    }
    table(rows)
}

fn figures(version: &Standing) -> Vec<String> {
    vec![
        safe(version.label()),
        format!("mean {}", number_or_dash(version.mean())),
        format!("{:.2}%", version.relative),
        format!("{} failed", version.failures),
    ]
}

/// Lines whose cells are aligned.
fn table(rows: Vec<Vec<String>>) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
