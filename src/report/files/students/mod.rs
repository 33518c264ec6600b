//! The files that `judge grade` writes for students and for a course system.
//!
//! What a student may see is decided here alone: the pages and Gradescope's file are made from a `Sheet`.

mod feedback;
mod gradebook;
mod gradescope;

use std::collections::HashMap;
use std::path::{PathBuf, absolute};

use anyhow::{Result, ensure};

use super::Destination;
use crate::model::{
    Author, CaseResult, Course, Findings, GroupScore, Outcome, Status, Verdict, rounded_points,
};
use crate::os::Readers;
use crate::report::diff;
use crate::support::files;
use crate::support::text::printable;
use crate::support::written::Kind;

const FEEDBACK: Kind = Kind { name: "feedback page", has_form: feedback::is_sealed };
const GRADESCOPE: Kind = Kind { name: "Gradescope result", has_form: gradescope::is_result };
/// Teachers type over its marks, which no form would show.
const GRADEBOOK: Kind = Kind::formless("gradebook");

#[derive(Clone, Debug, Default)]
pub struct StudentFiles {
    /// A folder, for a page for each author.
    pub feedback: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub gradescope: Option<PathBuf>,
}

/// All that one author may be told.
struct Sheet<'a> {
    author: &'a Author,
    problems: Vec<ProblemSheet<'a>>,
    /// There is none while any of their work could not be judged, or if they have no program at all.
    total: Option<f64>,
    most: f64,
}

struct ProblemSheet<'a> {
    name: &'a str,
    /// There are none without a judged program.
    points: Option<f64>,
    /// What it can add to the total.
    most: f64,
    /// Their best program.
    program: Option<ProgramSheet<'a>>,
}

struct ProgramSheet<'a> {
    file: String,
    verdict: Verdict,
    mark: String,
    groups: &'a [GroupScore],
    compile_error: String,
    cases: Vec<CaseSheet<'a>>,
}

struct CaseSheet<'a> {
    name: &'a str,
    verdict: Verdict,
    is_shown: bool,
    /// Titles and texts. A hidden case has none, since a program can print what it read.
    details: Vec<(&'static str, String)>,
}

impl StudentFiles {
    pub fn is_empty(&self) -> bool {
        self.feedback.is_none() && self.gradebook.is_none() && self.gradescope.is_none()
    }

    /// Fails if someone's own file is in the way, or one of the reports would be.
    pub fn check(&self, reports: &[Destination]) -> Result<()> {
        for path in self.gradebook.iter().chain(&self.gradescope) {
            for report in reports {
                ensure!(
                    absolute(report.path())? != absolute(path)?,
                    "{} cannot be the report too: give --report another name",
                    files::shown(path)
                );
            }
        }
        self.gradebook.iter().try_for_each(|path| GRADEBOOK.check(path))?;
        self.gradescope.iter().try_for_each(|path| GRADESCOPE.check(path))
    }

    /// Writes all that it can, and returns the errors.
    pub fn write(&self, findings: &Findings) -> Vec<anyhow::Error> {
        let Some(course) = findings.course() else { return Vec::new() };
        if self.is_empty() {
            return Vec::new();
        }
        let sheets = sheets(findings, course);
        let write =
            |kind: Kind, path: &PathBuf, text: String| kind.write(path, text.as_bytes(), Readers::Everyone);
        let mut written = Vec::new();
        if let Some(folder) = &self.feedback {
            for (sheet, name) in sheets.iter().zip(feedback::file_names(&course.authors)) {
                written.push(write(FEEDBACK, &folder.join(name), feedback::render(sheet)));
            }
        }
        if let Some(path) = &self.gradebook {
            written.push(gradebook::render(course, &sheets).and_then(|text| write(GRADEBOOK, path, text)));
        }
        if let (Some(path), [sheet]) = (&self.gradescope, &sheets[..]) {
            written.push(write(GRADESCOPE, path, gradescope::render(sheet)));
        }
        written.into_iter().filter_map(Result::err).collect()
    }
}

fn sheets<'a>(findings: &'a Findings, course: &'a Course) -> Vec<Sheet<'a>> {
    let mut outcomes = HashMap::<_, Vec<&Outcome>>::new();
    for outcome in &findings.results {
        outcomes.entry((outcome.author.as_deref(), outcome.problem.as_str())).or_default().push(outcome);
    }
    let is_scored = course.problems.iter().any(|(_, most)| most.is_some());
    let mut sheets = Vec::new();
    for author in &course.authors {
        let mut problems = Vec::new();
        let mut is_complete = !author.has_unjudged_work();
        let mut total = 0.0;
        for (name, most) in &course.problems {
            let own = outcomes.get(&(Some(&author.name), name)).map_or(&[][..], Vec::as_slice);
            let best = own
                .iter()
                .copied()
                .reduce(|best, next| if next.merit() > best.merit() { next } else { best });
            let is_broken = own.iter().any(|outcome| outcome.status() == Status::Unjudged);
            let points = if is_broken { None } else { best.map(points) };
            is_complete &= !is_broken;
            // As in the table, a problem with no points adds to the total only where no problem has any.
            let counts = most.is_some() || !is_scored;
            if counts {
                total += points.unwrap_or(0.0);
            }
            let most = most.unwrap_or(if counts { 1.0 } else { 0.0 });
            problems.push(ProblemSheet {
                name,
                points,
                most,
                program: best.map(|best| program(findings, best)),
            });
        }
        let has_program = problems.iter().any(|problem| problem.program.is_some());
        let total = if is_complete && has_program { Some(rounded_points(total)) } else { None };
        let most = rounded_points(problems.iter().map(|problem| problem.most).sum());
        sheets.push(Sheet { author, problems, total, most });
    }
    sheets
}

fn points(outcome: &Outcome) -> f64 {
    match outcome.points() {
        Some(points) => rounded_points(points),
        None if outcome.verdict == Verdict::Ac => 1.0,
        None => 0.0,
    }
}

fn program<'a>(findings: &Findings, outcome: &'a Outcome) -> ProgramSheet<'a> {
    let case = |case: &'a CaseResult| {
        let is_shown = findings.shows(&outcome.problem, &case.name);
        // A checker that broke may have said anything.
        let is_explained = is_shown && case.verdict.is_failure() && case.verdict != Verdict::Je;
        let details = if is_explained { details(case) } else { Vec::new() };
        CaseSheet { name: &case.name, verdict: case.verdict, is_shown, details }
    };
    ProgramSheet {
        file: printable(&files::name(&outcome.solution)),
        verdict: outcome.verdict,
        mark: outcome.mark(),
        groups: outcome.score.as_ref().map_or(&[], |score| &score.groups),
        compile_error: if outcome.verdict == Verdict::Ce {
            printable(&outcome.message)
        } else {
            String::new()
        },
        cases: outcome.cases.iter().map(case).collect(),
    }
}

const DIFF_TITLE: &str = "Expected (-) and printed (+)";

fn details(case: &CaseResult) -> Vec<(&'static str, String)> {
    let mut details = vec![("What went wrong", case.message.clone()), ("Cause", super::cause(case))];
    if let Some(evidence) = &case.evidence {
        let rows = evidence.excerpt.iter().flat_map(diff::rows);
        let near_miss = evidence.near_miss.iter().map(|miss| format!("only {} differs", miss.difference));
        details.extend([
            ("Input", evidence.input.clone()),
            (DIFF_TITLE, rows.map(|row| format!("{row}\n")).collect()),
            ("Output", evidence.output.clone()),
            ("Dialogue", super::dialogue(evidence)),
            ("Standard error", evidence.stderr.clone()),
            ("Hints", Vec::from_iter(evidence.hints.iter().cloned().chain(near_miss)).join("\n")),
        ]);
    }
    details.retain(|(_, text)| !text.trim().is_empty());
    details.into_iter().map(|(title, text)| (title, printable(text.trim_end()))).collect()
}

impl Sheet<'_> {
    /// What the author should know beyond their marks.
    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if self.author.is_late {
            notices.push("This work was handed in late. The marks take no account of that.".to_owned());
        }
        for file in &self.author.unmatched {
            notices.push(printable(&format!(
                "{} was not judged: it {}.",
                files::name(&file.place),
                file.reason
            )));
        }
        if self.problems.iter().any(|problem| problem.program.is_some() && problem.points.is_none()) {
            notices.push(
                "The judge failed on some of this work, through no fault of yours. Tell your teacher."
                    .to_owned(),
            );
        }
        notices
    }
}
