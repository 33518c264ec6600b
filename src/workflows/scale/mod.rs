//! `judge scale`: how time and memory grow with the input.

mod fit;

use anyhow::{Context, Result, ensure};

use super::Invocation;
use crate::engine::compile::Mode;
use crate::engine::{Worker, verdict};
use crate::model::{
    Case, CaseResult, Conclusion, Data, Event, Events, Growth, Outcome, Point, Rules, Subject, Verdict,
};
use crate::sandbox::Program;
use crate::spec::{Shape, Spec};
use crate::support::files::shown;
use crate::support::text;

/// A short run is repeated, and the least time kept, since noise only ever adds.
const REPEATS: usize = 3;
const SHORT_MS: f64 = 150.0;

pub fn run(invocation: &Invocation) -> Result<()> {
    let problem = invocation.one_problem()?;
    let path = problem.authoring.spec.as_ref().with_context(|| {
        let path = shown(&problem.folder.join("input.spec"));
        format!(
            "the largest inputs come from {path}: write one, such as `n = 1..2*10^5` and `a[n] = 1..10^9`"
        )
    })?;
    let spec = Spec::load(path)?;
    if spec.is_guessed() {
        invocation.events.warning(format_args!(
            "the bounds in {} are a guess, so the real inputs may be far larger: put in the statement's",
            shown(path)
        ));
    }
    let source = invocation.workspace.only_solution(&problem)?;
    let judge = invocation.judge(Mode::default())?;
    let events = &invocation.events;
    // Runs take turns, since two at once would slow each other.
    let mut worker = judge.worker();
    let mut shapes = Vec::new();
    let outcome = match worker.build(&problem, source) {
        Ok(program) => {
            let rules = problem.rules.unchecked();
            shapes = Meter { worker, rules, program, spec, events }.measure_all()?;
            let runs = Growth::worst(&shapes).into_iter().flat_map(|worst| &worst.runs);
            Outcome::unscored(&problem, source, runs.map(|(_, run)| run.clone()).collect())
        }
        Err(error) => verdict::of_build_error(&problem, source, error)?,
    };
    ensure!(outcome.verdict != Verdict::Je, "{}", outcome.message);
    events.tell(Event::Judged(Subject { problem: &problem, source }, &outcome));
    let is_clipped = shapes.iter().any(|growth| growth.clipped);
    events.tell(Event::Concluded(&Conclusion::Scale(shapes)));
    if is_clipped {
        events.warning("the bounds allow inputs of over 26 million values, and those were not tried; is a `sum` missing?");
    }
    Ok(())
}

struct Meter<'a> {
    worker: Worker<'a>,
    rules: Rules,
    program: Program,
    spec: Spec,
    events: &'a Events,
}

impl Meter<'_> {
    /// Measures each shape, up to the first that fails.
    fn measure_all(&mut self) -> Result<Vec<Growth>> {
        let mut shapes = Vec::new();
        for shape in self.spec.shapes() {
            let growth = self.measure(shape)?;
            self.events.tell(Event::Measured(&growth));
            let has_failed = growth.verdict.is_failure();
            shapes.push(growth);
            if has_failed {
                break;
            }
        }
        Ok(shapes)
    }

    /// Runs inputs of one shape and of doubling size, until one fails or the largest is done.
    fn measure(&mut self, shape: Shape) -> Result<Growth> {
        let largest = self.spec.of_shape(shape, u128::MAX)?;
        let mut growth = Growth {
            largest: largest.size,
            clipped: largest.clipped,
            size_name: self.spec.size_name().to_owned(),
            limits: self.rules.limits,
            ..Growth::new(shape.name(), Verdict::Ran)
        };
        for halvings in (1..=largest.size.max(1).ilog2()).rev() {
            let input = self.spec.of_shape(shape, largest.size >> halvings)?;
            let is_new = growth.points.last().is_none_or(|last| input.size > last.size);
            if !is_new || input.size >= largest.size {
                continue;
            }
            let result = self.add_run(&mut growth, input.size, input.text.as_ref())?;
            // Past a quarter of the limit, further points would cost much and add little.
            if result.verdict.is_failure() || result.usage.cpu > self.rules.limits.time / 4 {
                break;
            }
        }
        if !growth.verdict.is_failure() {
            self.add_run(&mut growth, largest.size, largest.text.as_ref())?;
        }
        extrapolate(&mut growth);
        Ok(growth)
    }

    fn add_run(&mut self, growth: &mut Growth, size: u128, input: &[u8]) -> Result<CaseResult> {
        let status = format!("{}: {} = {}", growth.shape, growth.size_name, text::grouped(size));
        self.events.tell(Event::Status(&status));
        let result =
            self.time(&Case::new(format!("size {size}"), Data::bytes(input), None), &growth.points)?;
        if !result.verdict.is_failure() {
            let cpu_ms = result.usage.cpu.as_micros() as f64 / 1e3;
            growth.points.push(Point { size, cpu_ms, memory_kib: result.usage.memory >> 10 });
        }
        growth.verdict = result.verdict;
        growth.runs.push((size, result.clone()));
        Ok(result)
    }

    fn time(&mut self, case: &Case, before: &[Point]) -> Result<CaseResult> {
        // A warm start would hide the start-up cost in some runs and not in others.
        let mut best = self.worker.judge_cold(&self.rules, &self.program, case);
        for _ in 1..REPEATS {
            let time = best.usage.cpu.as_secs_f64() * 1e3;
            let matters = before.is_empty() || fit::is_telling(time, before);
            if best.verdict.is_failure() || time > SHORT_MS || !matters {
                break;
            }
            let again = self.worker.judge_cold(&self.rules, &self.program, case);
            if again.verdict.is_failure() || again.usage.cpu < best.usage.cpu {
                best = again;
            }
        }
        ensure!(
            best.verdict != Verdict::Je,
            "the input of {} could not be judged: {}",
            case.name,
            best.message
        );
        Ok(best)
    }
}

fn extrapolate(growth: &mut Growth) {
    let Some(curve) = fit::fit(&growth.points) else { return };
    growth.exponent = Some((curve.exponent * 100.0).round() / 100.0);
    let stopped_at = growth.runs.last().map_or(0.0, |(_, result)| result.usage.cpu.as_secs_f64() * 1e3);
    let predicted = curve.at(growth.largest).round();
    // A curve that stays under the limit does not explain a run that broke it.
    if growth.verdict == Verdict::Tle && predicted.is_finite() && predicted > stopped_at {
        growth.extrapolated_ms = Some(predicted);
    }
}
