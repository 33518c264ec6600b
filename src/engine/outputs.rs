//! Output-only problems, where what is handed in may be the outputs themselves.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Worker;
use super::case::Run;
use super::materials::Materials;
use super::verdict::{self, Ruling};
use crate::model::{Case, Check, Data, Ending, Rules, Source, Usage, is_output_file};
use crate::sandbox::{Execution, Program};
use crate::support::content::Content;
use crate::support::files;

impl Worker<'_> {
    /// The files of a folder or a text file that is no program, as a program that has no command.
    pub(super) fn handed_in_outputs(&self, source: &Source) -> Result<Option<Program>> {
        let mut outputs = if source.path.is_dir() {
            files::tree(&source.path)?
        } else {
            vec![(files::name(&source.path), source.path.clone())]
        };
        outputs.retain(|(_, path)| is_output_file(path));
        if outputs.is_empty() {
            return Ok(None);
        }
        let inputs = outputs.iter().map(|(_, path)| path.clone()).collect();
        let files = outputs.into_iter().map(|(name, path)| (name, Data::File(path))).collect();
        Ok(Some(Program { files, inputs, ..Program::default() }))
    }

    pub(super) fn check_handed_in(
        &mut self,
        materials: &Materials,
        outputs: &Program,
        check: &Check,
    ) -> Result<Run> {
        let case = &materials.case.name;
        let output = output_for(outputs, materials.case)?.map(File::open).transpose()?;
        let ruling = match &output {
            Some(output) => self.check(materials, outputs, output, check)?.0,
            None => verdict::of_output_not_handed_in(case),
        };
        let execution = Execution {
            ending: Ending::Exited(0),
            usage: Usage::default(),
            output,
            stderr: String::new(),
            folder: PathBuf::new(),
            threw: false,
            was_warm: false,
        };
        Ok(Run::new(ruling, execution))
    }

    /// Rules on some text as if a solution had printed it.
    pub fn check_text(&mut self, rules: &Rules, case: &Case, text: &Data) -> Result<Ruling> {
        let check = rules.check().context("an interaction has no output to check")?;
        let mut output = tempfile::tempfile()?;
        Content::of_case(text, rules.text).open()?.copy_to(&mut output)?;
        Ok(self.check(&Materials::new(rules, case)?, &Program::default(), &output, check)?.0)
    }
}

fn output_for<'a>(outputs: &'a Program, case: &Case) -> Result<Option<&'a Path>> {
    for stem in case.output_stems() {
        let is_named = |name: &str| name.rsplit_once('.').is_some_and(|(own, _)| own == stem);
        match outputs.files.iter().filter(|(name, _)| is_named(name)).collect::<Vec<_>>()[..] {
            [] => {}
            [(_, data)] => return Ok(data.path()),
            [(first, _), (second, _), ..] => {
                bail!("both {first} and {second} are outputs for {}: remove one", case.name)
            }
        }
    }
    Ok(None)
}
