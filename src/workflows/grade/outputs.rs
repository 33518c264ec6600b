//! Finds the outputs that an author hands in for an output-only problem.

use anyhow::{Result, bail};

use super::matching::Matcher;
use crate::formats::class::HandedFile;
use crate::model::{Case, is_output_file};

/// Each file that answers a case of this problem, under the name that it is judged by.
pub fn of_problem<'a>(
    matcher: &Matcher,
    problem: usize,
    handed: &'a [HandedFile],
) -> Result<Vec<(String, &'a HandedFile)>> {
    let is_the_only_one = matcher.problems.iter().filter(|it| it.rules.takes_outputs).count() == 1;
    let is_for_it = |file: &HandedFile| matcher.hinted(file).map_or(is_the_only_one, |it| it == problem);
    let files: Vec<_> = handed.iter().filter(|file| is_output_file(&file.path) && is_for_it(file)).collect();
    let cases = &matcher.problems[problem].cases;
    let mut outputs = Vec::new();
    for case in cases {
        // `b/01.out` does not stand in for `a/01.out`.
        let is_anothers = |file: &HandedFile| {
            let is_nested = |other: &&Case| other.name != case.name && other.name.contains('/');
            cases.iter().filter(is_nested).any(|other| is_called(file, &other.name))
        };
        for stem in case.output_stems() {
            let named = files.iter().filter(|file| is_called(file, &stem) && !is_anothers(file));
            match named.collect::<Vec<_>>()[..] {
                [] => continue,
                [&only] => outputs.push((format!("{}.out", case.name), only)),
                [first, second, ..] => {
                    bail!("both {} and {} are outputs for {}: remove one", first.name, second.name, case.name)
                }
            }
            break;
        }
    }
    Ok(outputs)
}

/// It may lie in any folder or zip.
fn is_called(file: &HandedFile, stem: &str) -> bool {
    let folders = file.name.rsplit_once('.').and_then(|(own, _)| own.strip_suffix(stem));
    folders.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}
