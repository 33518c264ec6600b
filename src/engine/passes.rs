//! Runs a solution several times on one case. Only what the rules pass on gets from one run to the next.

use std::path::Path;

use anyhow::Result;

use super::Worker;
use super::case::{Attempt, Run};
use super::check::referee;
use super::materials::Materials;
use super::verdict;
use crate::model::{Check, Referee, Verdict};
use crate::sandbox::{Call, Program};
use crate::support::content::Content;
use crate::support::files;

/// The file that a two-step solution leaves for itself.
const BETWEEN_STEPS: &str = "intermediate.data";

impl Worker<'_> {
    /// Goes on for as long as the referee accepts and leaves an input for another pass.
    pub(super) fn run_passes(
        &mut self,
        materials: &mut Materials,
        program: &Program,
        referee: &Referee,
        is_interactive: bool,
        most_passes: u32,
        attempt: Attempt,
    ) -> Result<Run> {
        let check = Check::Program(referee.clone());
        let mut earlier = None;
        let mut pass = 1;
        loop {
            let call = self.solution_call(materials, program, attempt)?;
            let run = if is_interactive {
                self.interact(materials, call, referee, attempt)?
            } else {
                self.run_and_check(materials, &call, &check)?
            };
            let mut run = run.after(earlier, pass);
            let Some(folder) = run.referee_folder.clone() else { return Ok(run) };
            let next_input = folder.join(referee::NEXT_INPUT);
            if !next_input.exists() || !matches!(run.ruling.verdict, Verdict::Ac | Verdict::Wa) {
                return Ok(run);
            }
            if run.ruling.verdict == Verdict::Wa || pass == most_passes {
                run.ruling = verdict::of_needless_pass(referee, &run.ruling, most_passes);
                return Ok(run);
            }
            materials.passed_on = Some(files::read(&next_input)?);
            materials.feedback = feedback_in(&folder)?;
            earlier = Some(run);
            pass += 1;
        }
    }

    /// What the interactor writes in the first run is the input of the second. The checker gets the case's own.
    pub(super) fn run_twice(
        &mut self,
        materials: &mut Materials,
        program: &Program,
        interactor: &Referee,
        is_second_interactive: bool,
        check: &Check,
        attempt: Attempt,
    ) -> Result<Run> {
        let call = self.solution_call(materials, program, attempt)?;
        let first = self.interact(materials, call, interactor, attempt)?.after(None, 1);
        let (Verdict::Ac, Some(written)) = (first.ruling.verdict, &first.for_checker) else {
            return Ok(first);
        };
        let second_input = Content::Written(written).read_all()?;
        let mut call = self.solution_call(materials, program, attempt)?;
        let second = if is_second_interactive {
            let mut second_materials = Materials::new(materials.rules, materials.case)?;
            second_materials.passed_on = Some(second_input);
            let run = self.interact(&second_materials, call, interactor, attempt)?;
            self.check_afterwards(materials, program, run, check)?
        } else {
            call.stdin = Content::Bytes(&second_input);
            self.run_and_check(materials, &call, check)?
        };
        Ok(second.after(Some(first), 2))
    }

    pub(super) fn run_two_steps(
        &mut self,
        materials: &Materials,
        program: &Program,
        check: &Check,
        attempt: Attempt,
    ) -> Result<Run> {
        let args = |step: &str| vec![step.to_owned(), BETWEEN_STEPS.to_owned()];
        let call = self.solution_call(materials, program, attempt)?;
        let first_call = Call { args: args("0"), output_file: Some(BETWEEN_STEPS), ..call.clone() };
        let first = self.run_and_check(materials, &first_call, &Check::Nothing)?.after(None, 1);
        let (Verdict::Ac, Some(written)) = (first.ruling.verdict, &first.execution.output) else {
            return Ok(first);
        };
        let passed_on = Content::Written(written).read_all()?;
        let files = vec![(BETWEEN_STEPS.to_owned(), Content::Bytes(&passed_on))];
        let second_call = Call { args: args("1"), stdin: Content::Bytes(&[]), files, ..call };
        Ok(self.run_and_check(materials, &second_call, check)?.after(Some(first), 2))
    }
}

impl Run {
    /// Takes in the passes before it. Each has the limits to itself, so the greatest usage counts.
    fn after(mut self, earlier: Option<Self>, pass: u32) -> Self {
        if self.ruling.verdict.is_failure() {
            let separator = if self.ruling.message.is_empty() { "" } else { ": " };
            self.ruling.message.insert_str(0, &format!("pass {pass}{separator}"));
        }
        if let Some(Self { execution, .. }) = earlier {
            let usage = &mut self.execution.usage;
            usage.cpu = usage.cpu.max(execution.usage.cpu);
            usage.wall = usage.wall.max(execution.usage.wall);
            usage.memory = usage.memory.max(execution.usage.memory);
            self.execution.was_warm |= execution.was_warm;
        }
        self
    }
}

/// The files that a referee is to find again in its next pass.
fn feedback_in(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut kept = Vec::new();
    for entry in walkdir::WalkDir::new(folder.join(referee::FEEDBACK)) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file() && name != referee::NEXT_INPUT {
            kept.push((name, files::read(entry.path())?));
        }
    }
    Ok(kept)
}
