//! Writes a problem as a package in Kattis's legacy format, which DOMjudge and problemtools read.

mod data;
mod submissions;
mod validators;

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use zip::write::SimpleFileOptions;

use crate::function::Function;
use crate::model::{Case, Interface, NamedFiles, Origin, Problem, Source};
use crate::support::files::{self, shown};
use crate::support::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    Domjudge,
}

/// What only the layers above can tell.
pub struct Parts<'a> {
    /// Each spec as a tree, with its group. The problem's own has an empty name there.
    pub specs_json: String,
    /// Rewrites a case's input with no blank or line more than its spec describes, if it has a spec.
    pub strict_input: &'a StrictInput<'a>,
    /// The kind of function driver that a solution's language has.
    pub driver_of: &'a dyn Fn(&Source) -> Option<String>,
    /// The files that each program is built from.
    pub files_of: &'a dyn Fn(&Source) -> Result<Vec<PathBuf>>,
}

type StrictInput<'a> = dyn Fn(&Case, &[u8]) -> Result<Option<Vec<u8>>> + 'a;

impl Parts<'_> {
    /// The files that a program needs besides its own.
    fn other_files(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let mut paths = (self.files_of)(source)?;
        paths.retain(|path| files::name(path) != files::name(&source.path) && path.is_file());
        Ok(paths)
    }
}

pub struct Exported {
    pub zip: Vec<u8>,
    /// What was left out, and changes no verdict.
    pub notes: Vec<String>,
}

struct Package {
    zip: zip::ZipWriter<Cursor<Vec<u8>>>,
    names: HashSet<String>,
    /// The lines of `problem.yaml`.
    keys: BTreeMap<&'static str, String>,
    notes: Vec<String>,
    /// A function-style problem becomes one of stdin and stdout, in the plain form.
    function: Option<Function>,
}

/// Names the first thing about a problem that a package cannot hold.
pub fn ensure_exportable(problem: &Problem, target: Target) -> Result<()> {
    let rules = &problem.rules;
    ensure!(problem.origin == Origin::Folder, "only a folder of cases can be exported");
    let lacked = match &rules.interface {
        Interface::MultiPass { .. } | Interface::RunTwice { .. } | Interface::TwoSteps { .. } => "`passes`",
        Interface::Communication { .. } => "a manager",
        _ if *rules.named_files() != NamedFiles::default() => "an `input-file` or `output-file`",
        _ if rules.objective.is_some() => "an `objective`",
        _ if rules.takes_outputs => "`output-only`",
        _ if rules.harness.values().any(|harness| harness.grader.is_some()) => "a `grader`",
        _ if problem.cases.iter().any(|case| !case.options.other_answers.is_empty()) => {
            "several answers to a case"
        }
        _ if problem.scoring.is_some() && target == Target::Domjudge => {
            "[points], which DOMjudge's format lacks,"
        }
        _ => return Ok(()),
    };
    bail!("a problem with {lacked} cannot be exported")
}

pub fn export(problem: &Problem, target: Target, parts: &Parts) -> Result<Exported> {
    let zip = zip::ZipWriter::new(Cursor::default());
    let function = problem.rules.signature().map(Function::new).transpose()?;
    let mut package =
        Package { zip, names: HashSet::new(), keys: BTreeMap::new(), notes: Vec::new(), function };
    package.add_cases(problem, parts)?;
    package.add_input_validators(problem, parts)?;
    package.add_output_validator(problem, parts)?;
    package.add_submissions(problem, parts)?;
    package.add_statement(problem, target)?;

    let limits = problem.rules.limits;
    let seconds = limits.time.as_secs_f64();
    package.add(".timelimit", format!("{seconds}\n"))?;
    if target == Target::Domjudge {
        package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"))?;
    }
    package.keys.insert("name", serde_json::to_string(&problem.name)?);
    let output = package.output_limit(problem)?;
    package
        .keys
        .insert("limits", format!("{{memory: {}, output: {output}}}", limits.memory.div_ceil(1 << 20)));
    let lines: Vec<_> = package.keys.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
    package.add("problem.yaml", lines.concat())?;
    Ok(Exported { zip: package.zip.finish()?.into_inner(), notes: package.notes })
}

impl Package {
    fn add(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        ensure!(self.names.insert(name.to_lowercase()), "two files would both be {name}: rename one");
        let content = content.as_ref();
        let mode = if content.starts_with(b"#!/bin/sh") { 0o755 } else { 0o644 };
        self.zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(self.zip.write_all(content)?)
    }

    /// The format demands a statement, so one with only the title stands in for a missing one.
    fn add_statement(&mut self, problem: &Problem, target: Target) -> Result<()> {
        let mut statement = format!("\\problemname{{{}}}\n", plain_name(&problem.name).replace('_', " "));
        for path in files::entries(&problem.folder)
            .iter()
            .filter(|path| text::fold_name(&files::stem(path)) == "statement")
        {
            match files::extension(path).as_str() {
                "tex" => {
                    let text = files::read_text(path)?.replace("\r\n", "\n");
                    statement = if text.contains("\\problemname") { text } else { statement + &text };
                }
                "pdf" if target == Target::Domjudge => self.add("problem.pdf", files::read(path)?)?,
                _ => self
                    .notes
                    .push(format!("{} was left out: the format takes a statement in LaTeX", shown(path))),
            }
        }
        self.add("problem_statement/problem.en.tex", statement)
    }
}

/// A name that the format allows.
pub fn plain_name(name: &str) -> String {
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), "-");
    let plain = plain.trim_matches(['-', '_', '.']);
    if plain.is_empty() && !name.is_empty() { "x".to_owned() } else { plain.to_owned() }
}
