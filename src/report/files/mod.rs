//! Findings as documents to keep, share or feed to other programs. Each format is one file.

mod csv;
mod form;
mod html;
pub(super) mod json;
mod junit;
mod score;
mod students;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};

pub use self::json::json;
pub use self::students::StudentFiles;
use crate::model::{CaseResult, Cause, Evidence, Findings};
use crate::os::Readers;
use crate::support::files;
use crate::support::written::Kind;

type HasForm = fn(&str) -> bool;

#[derive(Debug)]
struct Format {
    extension: &'static str,
    /// How every such report starts.
    opening: &'static str,
    render: fn(&Findings) -> Result<String>,
}

/// Each format, and how to tell a report that nobody has added to.
const FORMATS: &[(Format, HasForm)] = &[
    (json::FORMAT, form::is_json_report),
    (junit::FORMAT, form::is_junit_report),
    (html::FORMAT, form::is_html_report),
    (csv::FORMAT, form::is_csv_report),
];

/// The file that `--report` names.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: &'static Format,
    kind: Kind,
}

impl FromStr for Destination {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let path = PathBuf::from(name);
        let extension = files::extension(&path);
        let (format, has_form) = FORMATS
            .iter()
            .find(|(format, _)| format.extension == extension)
            .context("the name must end in .json, .xml (JUnit), .html or .csv")?;
        let kind = Kind { name: "report", has_form: *has_form };
        kind.check(&path)?;
        Ok(Self { path, format, kind })
    }
}

impl Destination {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, findings: &Findings) -> Result<()> {
        let quoted = findings.quoted_files.iter().map(PathBuf::as_path);
        let readers = Readers::of(quoted, std::path::absolute(&self.path)?.parent().unwrap_or(&self.path));
        self.kind.write(&self.path, (self.format.render)(findings)?.as_bytes(), readers)
    }
}

/// An interaction, with a line for each turn.
fn dialogue(evidence: &Evidence) -> String {
    let turns = evidence.dialogue.iter().map(|turn| {
        let speaker = if turn.from_solution { "solution" } else { "judge" };
        format!("{:>4} {speaker:>8}: {}\n", turn.number, turn.text.trim_end())
    });
    turns.collect()
}

/// The line that a failure comes from and what goes wrong there, or nothing.
fn cause(case: &CaseResult) -> String {
    match case.explanation.as_ref().and_then(|explanation| explanation.cause.as_ref()) {
        Some(Cause { file, line, code, message }) => {
            format!("{}:{line}: {message}\n    {}", files::name(file), code.trim())
        }
        None => String::new(),
    }
}
