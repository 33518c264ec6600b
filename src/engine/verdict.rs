//! The one place that decides a verdict from how a build or a run went. `check` rules on an output itself.

use std::time::Duration;

use super::Unavailable;
use super::compile::BuildError;
use crate::model::{
    Case, CaseResult, Credit, Ending, Excerpt, Limits, NearMiss, Outcome, Problem, Protocol, Referee, Source,
    Verdict,
};
use crate::sandbox::{Communication, Execution, Interaction};
use crate::support::{files, text};

/// A solution that is this far ahead of its interactor is flooding it.
const FLOOD_BYTES: u64 = 4096;

/// A decision on one run.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Option<Credit>,
    pub excerpt: Option<Excerpt>,
    pub near_miss: Option<NearMiss>,
    pub hints: Vec<String>,
    /// Those of the case's `sought_phrases` that the referee said.
    pub phrases: Vec<String>,
    pub caveat: Option<String>,
}

impl Ruling {
    pub(super) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            credit: None,
            excerpt: None,
            near_miss: None,
            hints: Vec::new(),
            phrases: Vec::new(),
            caveat: None,
        }
    }
}

/// The outcome of a solution that could not be built.
pub fn of_build_error(problem: &Problem, source: &Source, error: BuildError) -> Result<Outcome, Unavailable> {
    match error {
        BuildError::Rejected(complaint) => Ok(Outcome::not_run(problem, source, Verdict::Ce, complaint)),
        BuildError::Broken(cause) => Ok(of_unjudged(problem, source, cause)),
        BuildError::Unavailable(cause) => Err(Unavailable(cause)),
    }
}

/// The outcome of a solution that a fault on the judge's side kept from running.
pub fn of_unjudged(problem: &Problem, source: &Source, cause: String) -> Outcome {
    Outcome::not_run(problem, source, Verdict::Je, cause)
}

pub(super) fn of_fault(case: &Case, error: &anyhow::Error) -> CaseResult {
    CaseResult::new(&case.name, Verdict::Je, format!("{error:#}"))
}

/// The ruling on a solution that did not end well, whatever it printed.
pub fn of_ending(execution: &Execution, limits: Limits) -> Option<Ruling> {
    let verdict = match execution.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(_) | Ending::Crashed(_) | Ending::Killed(_) | Ending::OverProcesses => Verdict::Re,
        Ending::OverTime | Ending::Stalled => Verdict::Tle,
        Ending::OverMemory => Verdict::Mle,
        Ending::OverOutput => Verdict::Ole,
        Ending::Cancelled => Verdict::Je,
    };
    Some(Ruling::new(verdict, execution.describe(limits)))
}

pub(super) fn of_missing_output(file: &str) -> Ruling {
    Ruling::new(Verdict::Wa, format!("it wrote no {file}, which is this problem's output file"))
}

pub(super) fn of_output_not_handed_in(case: &str) -> Ruling {
    let name = case.rsplit('/').next().unwrap_or(case);
    Ruling::new(Verdict::Wa, format!("there is no {name}.out among the outputs"))
}

pub(super) fn of_unchecked_output() -> Ruling {
    Ruling::new(Verdict::Ac, "")
}

/// Whichever side failed first is to blame. `decision` is the interactor's.
pub(super) fn of_interaction(talk: &Interaction, decision: Ruling, limits: Limits) -> Ruling {
    const UNREAD: &str = "it keeps sending, and does not read the interactor's replies";
    let is_flooding = talk.unread_by_solution > 0 && talk.unread_by_interactor >= FLOOD_BYTES;
    if is_flooding && matches!(talk.interactor.ending, Ending::OverTime | Ending::Stalled) {
        return Ruling::new(Verdict::Tle, UNREAD);
    }
    let rejected_first = talk.interactor_was_first && decision.verdict != Verdict::Ac;
    let mut ruling = match of_ending(&talk.solution, limits) {
        Some(failure) if !rejected_first => Ruling { phrases: decision.phrases, ..failure },
        _ => decision,
    };
    if talk.solution.ending == Ending::Stalled {
        let unflushed =
            "each side was waiting for the other: flush stdout after every line that the solution prints";
        ruling.hints.push(if is_flooding { UNREAD } else { unflushed }.to_owned());
    }
    ruling
}

/// A manager's rejection stands if no copy had failed by then, since a copy may well fail once the manager has gone.
pub(super) fn of_communication(run: &Communication, decision: Ruling, limits: Limits) -> Ruling {
    let earns_nothing = !matches!(decision.credit, Some(Credit::Fraction(n) | Credit::Points(n)) if n > 0.0);
    let rejected_first = run.manager_was_first && decision.verdict != Verdict::Ac && earns_nothing;
    match of_ending(&run.solution, limits) {
        Some(failure) if !rejected_first => failure,
        _ => decision,
    }
}

/// A tester that rejects an output may cut the solution off before it ends itself, so its words are kept either way.
pub(super) fn of_tester(run: &Communication, decision: Ruling, limits: Limits) -> Ruling {
    // Whatever became of a solution whose tester broke says nothing about it.
    if decision.verdict == Verdict::Je && run.manager_was_first {
        return decision;
    }
    let mut ruling = of_communication(run, decision.clone(), limits);
    if ruling.verdict == Verdict::Re && decision.verdict == Verdict::Wa {
        ruling.hints.push(format!("the tester said: {}", decision.message));
    }
    if run.solution.ending == Ending::Stalled {
        ruling
            .hints
            .push("if it waits for the tester, flush stdout after every line that it prints".to_owned());
    }
    ruling
}

/// The ruling on a manager that did not end well, where a checker was to read what it printed.
pub(super) fn of_failed_manager(manager: &Referee, execution: &Execution) -> Ruling {
    let path = files::shown(&manager.source.path);
    Ruling::new(Verdict::Je, format!("{path} failed ({})", execution.describe(manager.limits)))
}

/// The referee asked for a pass that cannot be.
pub(super) fn of_needless_pass(referee: &Referee, decision: &Ruling, most_passes: u32) -> Ruling {
    let when = match decision.verdict {
        Verdict::Ac => format!("after {most_passes}, which is the most that this problem allows"),
        _ => "without accepting this one".to_owned(),
    };
    Ruling::new(Verdict::Je, format!("{} asked for another pass {when}", files::shown(&referee.source.path)))
}

/// testlib gives points in place of a verdict, and all of a case's points mean that the output is right.
pub(super) fn with_full_points(mut ruling: Ruling, full_points: Option<f64>) -> Ruling {
    if let (Verdict::Wa, Some(Credit::Points(points)), Some(full)) =
        (ruling.verdict, ruling.credit, full_points)
        && points >= full
    {
        ruling.verdict = Verdict::Ac;
    }
    ruling
}

/// A run on the replies of a sample dialogue, in which the solution `wrote` this. A right solution may ask other
/// questions, and the replies then fit nothing. So a replay passes nothing, and fails only a run that kept to it.
pub fn of_replay(mut result: CaseResult, wrote: &str) -> CaseResult {
    let printed = result.evidence.as_ref().map_or("", |evidence| &evidence.output);
    let mut sample = wrote.split_whitespace();
    let has_kept_to_it = printed.split_whitespace().all(|word| sample.next() == Some(word));
    result.message = match result.verdict {
        Verdict::Je => return result,
        Verdict::Ac => "it writes what the sample does, which proves little".to_owned(),
        Verdict::Wa | Verdict::Pe => format!("it leaves the sample, which may be right: {}", result.message),
        _ if has_kept_to_it && sample.next().is_some() => return result,
        _ => format!("it leaves the sample, so the replies may not fit: {}", result.message),
    };
    result.verdict = Verdict::Ran;
    result
}

/// Where there is no right answer, what a referee calls partly right is valid.
pub(super) fn with_objective(mut ruling: Ruling, protocol: Protocol) -> Ruling {
    match (protocol, ruling.credit) {
        (Protocol::Testlib, Some(_)) => ruling.verdict = Verdict::Ac,
        (Protocol::Cms, Some(Credit::Fraction(share))) if share > 0.0 => ruling.verdict = Verdict::Ac,
        _ => {}
    }
    ruling
}

/// Only a valid output has a score, whatever number its referee gave.
pub(super) fn add_score(result: &mut CaseResult) {
    if let (Verdict::Ac, Some(Credit::Points(score) | Credit::Fraction(score))) =
        (result.verdict, result.credit)
    {
        result.score = Some(score);
        if result.message.is_empty() {
            result.message = format!("score {score}");
        }
    }
}

/// A result as it would have been under a time limit below the one that it was run under.
pub fn under_time_limit(mut result: CaseResult, limit: Duration) -> CaseResult {
    if result.usage.cpu > limit && result.verdict != Verdict::Je {
        let used = text::duration(result.usage.cpu);
        let more = if result.verdict == Verdict::Tle { " or more" } else { "" };
        result.message = format!("used {used} of CPU time{more}; the limit is {}", text::duration(limit));
        result.verdict = Verdict::Tle;
        result.credit = None;
        result.score = None;
    }
    result
}
