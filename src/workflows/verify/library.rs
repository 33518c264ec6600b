//! Verifies a library: each of its test files is to be accepted on the problem that it names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Extent, Scope, Task, verify_all};
use crate::engine::compile::Mode;
use crate::formats::packages::{self, LibraryTests};
use crate::formats::workspace::Request;
use crate::model::{Expectation, Role, Solution, Source, Verdict};
use crate::support::{files, text};
use crate::workflows::Invocation;

/// The request's paths hold the test files, and `repository` their problems.
pub fn run(invocation: &Invocation, repository: &Path, extent: Extent) -> Result<()> {
    let here = std::env::current_dir()?;
    let paths = &invocation.request.problems;
    let paths = if paths.is_empty() { std::slice::from_ref(&here) } else { paths };
    let LibraryTests { by_problem, elsewhere, mut errors } =
        packages::library_tests(paths, repository, &invocation.workspace.languages)?;
    if by_problem.is_empty() && errors.is_empty() {
        errors.push("no file here names one of those problems, as `#define PROBLEM \"URL\"` does".to_owned());
    }
    let judge = invocation.judge(Mode::default())?;
    let solution = |path: PathBuf| {
        let source = Source { include_folders: vec![here.clone()], ..Source::new(path) };
        Solution { source, role: Role::Other, expectation: Expectation::one_of(&[Verdict::Ac]) }
    };
    // One at a time, since the cases of all may not fit in the cache.
    for (folder, tests) in by_problem {
        let mut selection =
            invocation.read(&Request { problems: vec![folder], ..invocation.request.clone() })?;
        invocation.prepare_all(&mut selection);
        errors.append(&mut selection.errors);
        let Some(mut problem) = selection.problems.pop() else { continue };
        problem.solutions = tests.into_iter().map(solution).collect();
        problem.solutions_folder = Some(here.clone());
        let task =
            Task { problem: &problem, solutions: problem.solutions.iter().collect(), scope: Scope::Library };
        verify_all(&judge, &[task], extent, &mut errors);
    }
    if !elsewhere.is_empty() {
        let count = text::count(elsewhere.len(), "file");
        invocation.events.warning(format_args!(
            "not judged, for naming another site: {count}: {}",
            files::some_of(&elsewhere)
        ));
    }
    for error in errors {
        invocation.events.error(error);
    }
    Ok(())
}
