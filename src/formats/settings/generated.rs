//! `[tests]`: the cases that are generated, by folder.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::Settings;
use crate::model::{Case, Data, MOST_CASES, Maker, Problem, Recipe, Role, Source};
use crate::support::files::{self, shown};
use crate::support::text;

impl Settings {
    /// Adds the listed cases to the problem. A case is named after its generator, with a number.
    pub(super) fn add_tests(&self, problem: &mut Problem) -> Result<()> {
        if self.tests.is_empty() {
            return Ok(());
        }
        for (folder, lines) in &self.tests {
            let added = self.add_folder(problem, folder.trim_end_matches('/'), lines.as_slice());
            added.map_err(|error| self.error("tests", error.context(format!("`{folder}` under [tests]"))))?;
        }
        let main = problem.solutions.iter().find(|solution| solution.role == Role::Main);
        problem.generation.solution = main.map(|solution| solution.source.clone());
        if let [only] = &problem.solutions[..]
            && !problem.rules.has_referee()
        {
            problem.warnings.push(format!(
                "the generated answers come from {}, so they cannot show that it is wrong; add a brute.* and run `judge verify`",
                shown(&only.source.path)
            ));
        }
        Ok(())
    }

    fn add_folder(&self, problem: &mut Problem, folder: &str, lines: &[String]) -> Result<()> {
        let is_plain =
            folder.split('/').all(|part| !["", ".", ".."].contains(&part)) && !folder.contains(['\\', ':']);
        ensure!(is_plain, "it must be the name of a sub-folder");
        let mut counts = HashMap::new();
        let stored: Vec<_> = problem.cases.iter().map(|case| case.name.clone()).collect();
        for line in lines {
            let (stem, makers) =
                self.makers(problem, folder, line, counts.get("spec").copied().unwrap_or(0))?;
            for maker in makers {
                let count = counts.entry(stem.clone()).or_insert(0);
                *count += 1;
                let name = format!("{folder}/{stem}-{count}");
                ensure!(!stored.contains(&name), "its case {name} is also among the files: remove one");
                ensure!(problem.cases.len() < MOST_CASES, "it lists more than {MOST_CASES} cases");
                let [input, answer] =
                    ["in", "out"].map(|end| Data::File(problem.folder.join(format!("{name}.{end}"))));
                problem.generation.recipes.push(Recipe::new(problem.cases.len(), maker.into()));
                problem.cases.push(Case::new(name, input, Some(answer)));
            }
        }
        Ok(())
    }

    /// What one line's cases are named after, and their makers. `from_spec` cases of this folder came before.
    fn makers(
        &self,
        problem: &Problem,
        folder: &str,
        line: &str,
        from_spec: usize,
    ) -> Result<(String, Vec<Maker>)> {
        let words = shlex::split(line).with_context(|| format!("a quote in `{line}` is not closed"))?;
        match &words[..] {
            [spec, count] if spec == "spec" => {
                let count = count.parse().ok().filter(|count| (1..=MOST_FROM_SPEC).contains(count));
                let count =
                    count.with_context(|| format!("`spec` needs a count from 1 to {MOST_FROM_SPEC}"))?;
                let (name, text) = spec_of(problem, folder)?;
                let maker = |place| Maker::Spec { name: name.clone(), text: text.clone(), place };
                Ok((spec.clone(), (from_spec..from_spec + count).map(maker).collect()))
            }
            [file, args @ ..] if file != "spec" => {
                let path = self.path.with_file_name(file);
                ensure!(
                    path.exists(),
                    "{} does not exist; the path starts from this file's folder",
                    shown(&path)
                );
                Ok((files::stem(&path), vec![Maker::printing(Source::new(&path), args)]))
            }
            _ => bail!("`{line}` is neither like \"spec 10\" nor like \"gen.py 1000\""),
        }
    }
}

const MOST_FROM_SPEC: usize = 1000;

/// The name and the text of the spec that is nearest to a folder.
fn spec_of(problem: &Problem, folder: &str) -> Result<(String, String)> {
    if let Some(own) = problem.authoring.group_spec(folder) {
        return Ok((shown(&own.path), own.text.clone()));
    }
    let path = problem
        .authoring
        .spec
        .as_ref()
        .context("`spec` needs an input.spec, which `judge spec` can draft before this line is added")?;
    Ok((shown(path), text::as_typed(&files::read_text(path)?)))
}
