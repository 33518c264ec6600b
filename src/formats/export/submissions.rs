//! The submissions of an exported package.

use anyhow::Result;

use super::{Package, Parts, plain_name};
use crate::model::{FAILURES, Problem, ScoreRule, Solution, Source, Verdict};
use crate::support::files::{self, shown};

impl Package {
    pub(super) fn add_submissions(&mut self, problem: &Problem, parts: &Parts) -> Result<()> {
        for solution in &problem.solutions {
            let source = &solution.source;
            let reason = match label(problem, solution) {
                None if problem.scoring.is_some() => "give it a score above 0 under [expect]".to_owned(),
                None => "give it one verdict under [expect]".to_owned(),
                Some(_) if !parts.other_files(source)?.is_empty() => {
                    "it needs other files, so bundle it first".to_owned()
                }
                Some(label) => match self.with_driver(source, parts) {
                    Ok(program) => {
                        self.add_submission(label, source, program)?;
                        continue;
                    }
                    Err(error) => format!("{error:#}"),
                },
            };
            self.notes.push(format!("{} was left out: {reason}", shown(&source.path)));
        }
        Ok(())
    }

    /// The files of the program that calls a bare class. A driver is fitted to its class, so `include/` cannot hold it.
    fn with_driver(&self, source: &Source, parts: &Parts) -> Result<Option<Vec<(String, String)>>> {
        let (Some(function), Some(kind)) = (&self.function, (parts.driver_of)(source)) else {
            return Ok(None);
        };
        function.whole_program(&kind, &files::read_text(&source.path)?)
    }

    fn add_submission(
        &mut self,
        label: &str,
        source: &Source,
        program: Option<Vec<(String, String)>>,
    ) -> Result<()> {
        let path = format!("submissions/{label}/{}", plain_name(&files::name(&source.path)));
        match program.as_deref() {
            None => self.add(&path, files::read(&source.path)?),
            Some([(_, text)]) => self.add(&path, text),
            Some(several) => {
                let folder = path.replace('.', "-");
                several.iter().try_for_each(|(name, text)| self.add(&format!("{folder}/{name}"), text))
            }
        }
    }
}

/// The folder whose meaning is what is expected of the solution.
fn label(problem: &Problem, solution: &Solution) -> Option<&'static str> {
    let rule = solution.expectation.rules.first()?;
    if let Some(ScoreRule::Within(score)) = &rule.score {
        let is_full = Some(*score.start()) == problem.scoring.as_ref()?.best;
        return match *score.start() {
            _ if is_full => Some("accepted"),
            0.0 => None,
            _ => Some("partially_accepted"),
        };
    }
    match rule.required[..] {
        _ if rule.forbidden == FAILURES => Some("accepted"),
        // There, a solution that passes any group counts as accepted.
        _ if problem.scoring.is_some() => None,
        [Verdict::Wa | Verdict::Pe] | [Verdict::Wa, Verdict::Pe] => Some("wrong_answer"),
        [Verdict::Tle] => Some("time_limit_exceeded"),
        [Verdict::Re | Verdict::Mle] => Some("run_time_error"),
        _ => None,
    }
}
