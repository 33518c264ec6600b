//! Chooses and builds the programs of a stress test.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Options;
use super::tester::Tester;
use crate::engine::compile::BuildError;
use crate::engine::{Judge, verdict};
use crate::model::{Outcome, Problem, Role, Source};
use crate::support::files::{self, shown};

pub enum Built {
    Tester(Box<Tester>),
    NotCompiled(Box<Outcome>),
}

/// Puts the generator or the spec that the options name in place of the problem's own.
pub fn choose_inputs(problem: &mut Problem, options: &Options) -> Result<()> {
    let authoring = &mut problem.authoring;
    match &options.generator {
        Some(path) if files::extension(path) == "spec" => {
            authoring.spec = Some(source(path)?.path);
            authoring.generator = None;
        }
        Some(path) => authoring.generator = Some(source(path)?),
        None => ensure!(
            authoring.spec.is_some() || authoring.generator.is_some() || options.case.is_some(),
            "{} has no input.spec and no generator: `judge spec` drafts one from the cases, \
             and `judge stress --help` shows a two-line spec",
            shown(&problem.folder)
        ),
    }
    Ok(())
}

pub fn reference(problem: &Problem, solution: &Source, options: &Options) -> Result<Option<Source>> {
    if problem.rules.is_interactive() && problem.rules.final_check().is_none() {
        ensure!(options.reference.is_none(), "the interactor judges this problem, so leave out --reference");
        return Ok(None);
    }
    let is_other =
        |source: &Source| dunce::canonicalize(&source.path).ok() != dunce::canonicalize(&solution.path).ok();
    if let Some(path) = &options.reference {
        let reference = source(path)?;
        ensure!(is_other(&reference), "the reference is the solution itself, so nothing could differ");
        return Ok(Some(reference));
    }
    let brutes = problem.solutions.iter().filter(|solution| solution.role == Role::Reference);
    Ok(brutes.map(|brute| &brute.source).find(|brute| is_other(brute)).cloned())
}

pub fn build(
    judge: &Judge,
    problem: &Problem,
    solution: &Source,
    reference: Option<&Source>,
) -> Result<Built> {
    let sources: Vec<&Source> = [solution].into_iter().chain(reference).collect();
    let mut builds = judge.map(&sources, |worker, source| worker.build(problem, source));
    ensure!(!judge.is_cancelled(), "interrupted before the first run");
    let built_solution = builds.remove(0);
    let built_reference = match reference.zip(builds.pop()) {
        None => None,
        Some((_, Ok(program))) => Some(program),
        Some((source, Err(error))) => {
            bail!("the reference {} could not be built:\n{error}", shown(&source.path))
        }
    };
    match built_solution {
        Ok(program) => Ok(Built::Tester(Box::new(Tester::new(problem, program, built_reference)?))),
        Err(error @ BuildError::Rejected(_)) => {
            Ok(Built::NotCompiled(Box::new(verdict::of_build_error(problem, solution, error)?)))
        }
        Err(error) => bail!(error),
    }
}

fn source(path: &Path) -> Result<Source> {
    ensure!(path.exists(), "there is no file {}", shown(path));
    Ok(Source::new(std::path::absolute(path)?))
}
