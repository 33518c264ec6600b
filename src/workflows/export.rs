//! `judge export`: a problem as a package for another judge.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Invocation, verify};
use crate::engine::compile::Mode;
use crate::formats::export::{self, Parts, Target};
use crate::model::{Case, Source, Text};
use crate::os::Readers;
use crate::spec::Spec;
use crate::support::files::shown;
use crate::support::text;
use crate::support::written::Kind;

const PACKAGE: Kind = Kind::formless("package");

pub fn run(invocation: &Invocation, target: Target, destination: Option<PathBuf>) -> Result<()> {
    let mut problem = invocation.workspace.select_one(&invocation.request)?;
    let destination = &destination.unwrap_or_else(|| format!("{}.zip", problem.name).into());
    PACKAGE.check(destination)?;
    export::ensure_exportable(&problem, target)?;
    invocation.prepare(&mut problem)?;
    ensure!(!problem.cases.is_empty(), "{} has no cases", problem.name);
    let judge = invocation.judge(Mode::default())?;
    let errors = [problem.errors.clone(), verify::invalid_inputs(&judge, &problem)].concat();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));

    let mut specs = Vec::new();
    if let Some(path) = &problem.authoring.spec {
        let spec = Spec::load(path)?;
        ensure!(
            !spec.is_guessed(),
            "{} is still a guess: put in the real bounds, and delete its first line",
            shown(path)
        );
        specs.push((String::new(), spec));
    }
    for own in &problem.authoring.group_specs {
        specs.push((own.folder.clone(), Spec::parse(&shown(&own.path), &own.text)?));
    }
    let strict_input = |case: &Case, input: &[u8]| match specs
        .iter()
        .find(|(folder, _)| folder.is_empty() || case.is_in(folder))
    {
        Some((_, spec)) if problem.rules.text == Text::Plain => {
            Ok(Some(spec.strict_form(input)?.into_bytes()))
        }
        _ => Ok(None),
    };
    let files_of = |source: &Source| {
        let mut worker = judge.worker();
        let is_solution = problem.solutions.iter().any(|solution| solution.source == *source);
        let inputs = if is_solution {
            worker
                .build(&problem, source)
                .map(|program| program.inputs.clone())
                .map_err(|error| anyhow!("{error}"))
        } else {
            worker
                .build_tool(source)
                .map(|program| program.inputs.clone())
                .map_err(|error| anyhow!("{error}"))
        };
        inputs.with_context(|| format!("cannot build {}", shown(&source.path)))
    };
    let driver_of = |source: &Source| Some(judge.builder.language_of(source).ok()?.driver()?.to_owned());
    let named: Vec<_> = specs.iter().map(|(folder, spec)| (export::plain_name(folder), spec)).collect();
    let parts = Parts {
        specs_json: serde_json::to_string(&named)?,
        strict_input: &strict_input,
        driver_of: &driver_of,
        files_of: &files_of,
    };
    let exported = export::export(&problem, target, &parts)?;
    let readers =
        Readers::of(problem.case_files(), std::path::absolute(destination)?.parent().unwrap_or(destination));
    PACKAGE.write(destination, &exported.zip, readers)?;

    let events = &invocation.events;
    if specs.is_empty() && problem.authoring.validators.is_empty() {
        let checked = if problem.rules.signature().is_some() { "types" } else { "line ends" };
        events.warning(format_args!(
            "the package checks only its inputs' {checked}: the problem has no input.spec and no validator"
        ));
    }
    for note in exported.notes {
        events.warning(note);
    }
    events.info(format_args!(
        "wrote {}, with {}",
        shown(destination),
        text::count(problem.cases.len(), "case")
    ));
    Ok(())
}
