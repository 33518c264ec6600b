//! Judges one case: runs the solution, and has its output checked.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::check::{self, referee};
use super::materials::Materials;
use super::verdict::{self, Ruling};
use super::{Worker, evidence};
use crate::model::{Case, CaseResult, Check, Ending, Interface, Protocol, Referee, Rules, Turn, Verdict};
use crate::sandbox::{Call, Execution, Program, Start, Stderr};
use crate::support::content::Content;

/// A failure on a warm start is dropped only after this many cold runs in a row have passed,
/// or fewer if they take longer than `PATIENCE`.
const COLD_PASSES: usize = 100;
const PATIENCE: Duration = Duration::from_secs(3);
/// A solution that talks until its limit must not run its referee into its own, which is this many times as long.
pub(super) const REFEREE_SLACK: u32 = 8;

#[derive(Clone, Copy)]
pub(super) enum Attempt {
    First(Start),
    /// A failed interaction, once more and on the record. It used this much CPU time before.
    Replay(Duration),
}

/// One run of a solution, and what was made of it.
pub(super) struct Run {
    pub ruling: Ruling,
    pub execution: Execution,
    pub dialogue: Vec<Turn>,
    /// What an interactor or a manager wrote for a checker to read.
    pub for_checker: Option<File>,
    /// Where the referee ran, if one did. The worker's next run may empty it.
    pub referee_folder: Option<PathBuf>,
}

impl Run {
    pub fn new(ruling: Ruling, execution: Execution) -> Self {
        Self { ruling, execution, dialogue: Vec::new(), for_checker: None, referee_folder: None }
    }
}

impl<'a> Worker<'a> {
    /// Runs a solution on a case and checks what it did. A fault on the judge's side gives `JE`.
    pub fn judge(&mut self, rules: &Rules, program: &Program, case: &Case) -> CaseResult {
        let (mut result, was_warm) = self.attempt(rules, program, case, Attempt::First(Start::WarmIfWorthIt));
        if was_warm && result.verdict.is_failure() {
            result = self.confirm(rules, program, case, &result);
        }
        // One failure often follows another, and a warm one would have to be run twice.
        if result.verdict.is_failure() {
            self.executor.start_next_cold(program);
        }
        result
    }

    pub fn judge_cold(&mut self, rules: &Rules, program: &Program, case: &Case) -> CaseResult {
        self.attempt(rules, program, case, Attempt::First(Start::Cold)).0
    }

    /// Runs a solution on a case as `judge` would, and leaves its output unchecked.
    pub fn run_case(&mut self, rules: &Rules, program: &Program, case: &Case) -> Result<Execution> {
        if rules.final_check().is_none() {
            return self.run(&Materials::new(rules, case)?.call(program)?);
        }
        let rules = rules.unchecked();
        let run =
            self.run_by_interface(&mut Materials::new(&rules, case)?, program, Attempt::First(Start::Cold))?;
        let output =
            if run.ruling.verdict == Verdict::Ac { run.for_checker.or(run.execution.output) } else { None };
        Ok(Execution { output, ..run.execution })
    }

    /// What a check would be given of a run that ends well. Some interactions leave nothing.
    pub(super) fn output_for_checker(
        &mut self,
        rules: &Rules,
        program: &Program,
        case: &Case,
    ) -> Result<Option<File>> {
        let run =
            self.run_by_interface(&mut Materials::new(rules, case)?, program, Attempt::First(Start::Cold))?;
        ensure!(run.ruling.verdict == Verdict::Ac, "it gets {}: {}", run.ruling.verdict, run.ruling.message);
        ensure!(!run.execution.threw, "it throws an exception");
        Ok(run.for_checker.or(run.execution.output))
    }

    /// Adds the dialogue to a failed interaction, by running it again. Judging does not record one,
    /// since that would slow every exchange.
    pub fn add_dialogue(&mut self, rules: &Rules, program: &Program, case: &Case, result: &mut CaseResult) {
        let has_dialogue = matches!(
            rules.interface,
            Interface::Interactive { .. }
                | Interface::RunTwice { .. }
                | Interface::MultiPass { is_interactive: true, .. }
        );
        if !has_dialogue || rules.has_tester() || result.verdict == Verdict::Je {
            return;
        }
        let Some(evidence) = &mut result.evidence else { return };
        let (again, _) = self.attempt(rules, program, case, Attempt::Replay(result.usage.cpu));
        evidence.dialogue = again.evidence.map(|evidence| evidence.dialogue).unwrap_or_default();
        if again.verdict != result.verdict || again.verdict == Verdict::Wa && again.message != result.message
        {
            evidence.hints.push("the dialogue is from a second run, which went differently".to_owned());
        }
    }

    /// No verdict rests on a warm failure. But a single retry would give a flaky solution a second chance that it
    /// has nowhere else, so the case is run cold until it fails again, or has passed too often for luck.
    fn confirm(&mut self, rules: &Rules, program: &Program, case: &Case, warm: &CaseResult) -> CaseResult {
        let started = Instant::now();
        let mut passes = 0;
        loop {
            let mut cold = self.judge_cold(rules, program, case);
            if cold.verdict.is_failure() {
                if passes > 0 {
                    let runs = passes + 2;
                    cold.caveat = Some(format!("it is not deterministic: it passed {passes} of {runs} runs"));
                }
                return cold;
            }
            passes += 1;
            if passes == COLD_PASSES || started.elapsed() > PATIENCE {
                self.executor.never_start_warm(program);
                cold.caveat = Some(format!(
                    "it may not be deterministic: it got {} once, on a warm start, and then passed {passes} cold runs",
                    warm.verdict
                ));
                return cold;
            }
        }
    }

    /// Also says whether the solution started warm.
    fn attempt(
        &mut self,
        rules: &Rules,
        program: &Program,
        case: &Case,
        attempt: Attempt,
    ) -> (CaseResult, bool) {
        match self.try_attempt(rules, program, case, attempt) {
            Ok(judged) => judged,
            Err(error) => (verdict::of_fault(case, &error), false),
        }
    }

    fn try_attempt(
        &mut self,
        rules: &Rules,
        program: &Program,
        case: &Case,
        attempt: Attempt,
    ) -> Result<(CaseResult, bool)> {
        let mut materials = Materials::new(rules, case)?;
        let run = self.run_by_interface(&mut materials, program, attempt)?;
        // A failure may come from a damaged build, which is no fault of the solution.
        if run.ruling.verdict != Verdict::Ac {
            program.ensure_intact()?;
            for referee in rules.referees() {
                self.build_tool(&referee.source)?.ensure_intact()?;
            }
        }
        let mut result = CaseResult::new(&case.name, run.ruling.verdict, &run.ruling.message);
        result.usage = run.execution.usage;
        result.credit = run.ruling.credit;
        result.phrases.clone_from(&run.ruling.phrases);
        result.caveat.clone_from(&run.ruling.caveat);
        result.ending = Some(run.execution.ending.clone());
        if result.verdict != Verdict::Ac || matches!(attempt, Attempt::Replay(_)) {
            let mut evidence = evidence::gather(&materials, program, &run)?;
            // The case's name says more than such a path.
            evidence.input_path.take_if(|path| self.is_generated(path));
            result.evidence = Some(Box::new(evidence));
        }
        if rules.objective.is_some() {
            verdict::add_score(&mut result);
            self.output = run.execution.output;
        }
        Ok((result, run.execution.was_warm))
    }

    fn run_by_interface(
        &mut self,
        materials: &mut Materials,
        program: &Program,
        attempt: Attempt,
    ) -> Result<Run> {
        match &materials.rules.interface {
            Interface::Batch { check, .. } if program.command.is_empty() => {
                self.check_handed_in(materials, program, check)
            }
            Interface::Batch { check, .. } | Interface::Function { check, .. } => {
                let call = self.solution_call(materials, program, attempt)?;
                self.run_and_check(materials, &call, check)
            }
            Interface::Interactive { interactor, .. } if interactor.protocol.is_of_tester() => {
                let call = self.solution_call(materials, program, attempt)?;
                self.run_under_tester(materials, &call, interactor)
            }
            Interface::Interactive { interactor, checker } => {
                let call = self.solution_call(materials, program, attempt)?;
                let run = self.interact(materials, call, interactor, attempt)?;
                match checker {
                    Some(checker) => {
                        self.check_afterwards(materials, program, run, &Check::Program(checker.clone()))
                    }
                    None => Ok(run),
                }
            }
            Interface::MultiPass { referee, is_interactive, most_passes } => {
                self.run_passes(materials, program, referee, *is_interactive, *most_passes, attempt)
            }
            Interface::RunTwice { interactor, is_second_interactive, check } => {
                self.run_twice(materials, program, interactor, *is_second_interactive, check, attempt)
            }
            Interface::TwoSteps { check } => self.run_two_steps(materials, program, check, attempt),
            Interface::Communication { manager, copies, check } => {
                let call = self.solution_call(materials, program, attempt)?;
                self.communicate(materials, &call, manager, *copies, check.as_ref())
            }
        }
    }

    pub(super) fn solution_call<'b>(
        &self,
        materials: &'b Materials,
        program: &'b Program,
        attempt: Attempt,
    ) -> Result<Call<'b>>
    where
        'a: 'b,
    {
        let mut call = materials.call(program)?;
        if let Attempt::First(start) = attempt {
            call.start = start;
            if self.judge.tells_stderr {
                call.stderr = Stderr::Told(&self.judge.events);
            }
        }
        Ok(call)
    }

    pub(super) fn run_and_check(&mut self, materials: &Materials, call: &Call, check: &Check) -> Result<Run> {
        let execution = self.executor.execute(call)?;
        if let Some(failure) = verdict::of_ending(&execution, call.program.limits(call.limits)) {
            return Ok(Run::new(failure, execution));
        }
        let Some(output) = &execution.output else {
            return Ok(Run::new(verdict::of_missing_output(call.output_file.unwrap_or_default()), execution));
        };
        let (ruling, referee_folder) = self.check(materials, call.program, output, check)?;
        Ok(Run { referee_folder, ..Run::new(ruling, execution) })
    }

    /// Once an interactor has accepted, checks what it wrote.
    pub(super) fn check_afterwards(
        &mut self,
        materials: &Materials,
        program: &Program,
        mut run: Run,
        check: &Check,
    ) -> Result<Run> {
        if run.ruling.verdict == Verdict::Ac {
            let written = run.for_checker.as_ref().context("the interactor left nothing for the checker")?;
            run.ruling = self.check(materials, program, written, check)?.0;
        }
        Ok(run)
    }

    /// Also gives the folder that a checker ran in.
    pub(super) fn check(
        &mut self,
        materials: &Materials,
        program: &Program,
        output: &File,
        check: &Check,
    ) -> Result<(Ruling, Option<PathBuf>)> {
        let ruling = match check {
            Check::Compare(comparison) => materials.compare(program, output, *comparison)?,
            Check::Stock(checker) => {
                check::by_stock_checker(materials.expected(), Content::Written(output), *checker)?
            }
            Check::Nothing => verdict::of_unchecked_output(),
            Check::Program(checker) => {
                let execution = self.run_checker(materials, checker, Content::Written(output))?;
                return Ok((materials.referee_ruling(checker, &execution)?, Some(execution.folder)));
            }
        };
        Ok((ruling, None))
    }

    fn run_checker(
        &mut self,
        materials: &Materials,
        checker: &Referee,
        output: Content,
    ) -> Result<Execution> {
        let program = self.build_tool(&checker.source)?;
        let mut execution = self.run(&materials.referee_call(checker, &program, Some(output)))?;
        // It may only have quoted an exception that the solution printed. Without those words it cannot.
        if execution.threw && checker.protocol != Protocol::Kattis {
            let printed = String::from_utf8_lossy(&output.read_all()?).into_owned();
            let masked =
                program.uncaught.iter().fold(printed.clone(), |text, sign| text.replace(sign, " ? "));
            if masked != printed {
                let masked = Some(Content::Bytes(masked.as_bytes()));
                execution.threw = self.run(&materials.referee_call(checker, &program, masked))?.threw;
            }
        }
        Ok(execution)
    }

    pub(super) fn interact(
        &mut self,
        materials: &Materials,
        mut call: Call,
        interactor: &Referee,
        attempt: Attempt,
    ) -> Result<Run> {
        let program = self.build_tool(&interactor.source)?;
        let mut other = materials.referee_call(interactor, &program, None);
        other.limits.time = other.limits.time.max(call.limits.time * REFEREE_SLACK);
        if let Attempt::Replay(cpu) = attempt {
            call.limits.time = call.limits.time.min(cpu * 4 + Duration::from_millis(100));
        }
        let accepting = referee::accepting_code(interactor.protocol);
        let talk = self.executor.interact(&call, &other, accepting, matches!(attempt, Attempt::Replay(_)))?;
        let decision = materials.referee_ruling(interactor, &talk.interactor)?;
        Ok(Run {
            ruling: verdict::of_interaction(&talk, decision, call.program.limits(call.limits)),
            execution: talk.solution,
            dialogue: talk.dialogue,
            for_checker: File::open(talk.interactor.folder.join(referee::INTERACTOR_OUTPUT)).ok(),
            referee_folder: Some(talk.interactor.folder),
        })
    }

    fn communicate(
        &mut self,
        materials: &Materials,
        call: &Call,
        manager: &Referee,
        copies: usize,
        check: Option<&Check>,
    ) -> Result<Run> {
        let program = self.build_tool(&manager.source)?;
        let mut other = Call { stdin: materials.input(), ..Call::new(&program, manager.limits) };
        other.limits.time = other.limits.time.max(call.limits.time * REFEREE_SLACK);
        let run = self.executor.communicate(call, &other, copies)?;
        let decision = match (check, &run.manager.output) {
            (None, _) => materials.referee_ruling(manager, &run.manager)?,
            (Some(check), Some(printed)) if run.manager.ending == Ending::Exited(0) => {
                self.check(materials, call.program, printed, check)?.0
            }
            (Some(_), _) => verdict::of_failed_manager(manager, &run.manager),
        };
        let ruling = verdict::of_communication(&run, decision, call.program.limits(call.limits));
        Ok(Run { for_checker: run.manager.output, ..Run::new(ruling, run.solution) })
    }
}
