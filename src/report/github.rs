//! Workflow commands, which GitHub Actions shows as annotations on a commit.

use std::path::Path;

use super::explanation;
use crate::model::{Findings, Outcome, Status, Verdict};
use crate::support::{files, text};

/// One line for each failed solution and each error.
pub fn annotations(findings: &Findings) -> String {
    // GitHub finds a file from the root of the checkout, wherever the step runs.
    let checkout = std::env::var_os("GITHUB_WORKSPACE").unwrap_or_default();
    let mut lines = String::new();
    for outcome in findings.results.iter().filter(|outcome| outcome.status() != Status::Passed) {
        let file = match outcome.solution.strip_prefix(Path::new(&checkout)) {
            Ok(inside) if !checkout.is_empty() => inside.display().to_string(),
            _ => files::shown(&outcome.solution),
        };
        let file = property(&file.replace(std::path::MAIN_SEPARATOR, "/"));
        let title = property(&format!("{}: {}", outcome.problem, outcome.verdict.in_words()));
        lines +=
            &format!("::error file={file},title={title}::{}\n", data(&public_explanation(findings, outcome)));
    }
    // A checker's last words may be among the errors.
    let hides_cases = findings.problems.values().any(|facts| facts.has_shown_setting);
    if hides_cases && !findings.errors.is_empty() {
        return lines
            + &format!("::error title=Not judged::{}\n", text::count(findings.errors.len(), "error"));
    }
    for error in &findings.errors {
        lines += &format!("::error title=Not judged::{}\n", data(error));
    }
    lines
}

/// For a student's work, and wherever `shown` is set, a case that is not shown gives its verdict only.
fn public_explanation(findings: &Findings, outcome: &Outcome) -> String {
    let hides_cases = outcome.author.is_some()
        || findings.problems.get(&outcome.problem).is_some_and(|facts| facts.has_shown_setting);
    match outcome.first_failure() {
        Some(case) if hides_cases && !findings.shows(&outcome.problem, &case.name) => {
            format!("{} on {}", case.verdict, case.name)
        }
        None if hides_cases && outcome.verdict == Verdict::Je => outcome.verdict.to_string(),
        _ => explanation(outcome),
    }
}

fn data(text: &str) -> String {
    text::printable(text.trim_end()).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
