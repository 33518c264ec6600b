//! A case's files, as a solution and a referee are to see them.

use std::fs::File;

use anyhow::Result;

use super::check::{self, referee};
use super::verdict::{self, Ruling};
use crate::function::{Function, Plain};
use crate::model::{Case, Check, Comparison, Data, Interface, NamedFiles, Protocol, Referee, Rules};
use crate::sandbox::{Call, Execution, Program};
use crate::support::content::Content;
use crate::support::files;

pub struct Materials<'a> {
    pub rules: &'a Rules,
    pub case: &'a Case,
    /// What a referee left as the input of this pass.
    pub passed_on: Option<Vec<u8>>,
    /// The files that it wrote in earlier passes, which only it sees again.
    pub feedback: Vec<(String, Vec<u8>)>,
    function: Option<FunctionCase>,
    extra_files: Vec<(String, Data)>,
}

/// A function-style case, in the plain form.
struct FunctionCase {
    function: Function,
    input: Plain,
    expected: Option<Plain>,
}

/// The files that a case puts into the working folder, by name.
pub fn extra_files(case: &Case) -> Result<Vec<(String, Data)>> {
    let mut extra = Vec::new();
    for folder in &case.options.files {
        extra.extend(files::tree(folder)?.into_iter().map(|(name, path)| (name, Data::File(path))));
    }
    Ok(extra)
}

/// An input as a stdin/stdout solution gets it, and as specs describe it. Errors call it `name`.
pub fn plain_input(rules: &Rules, input: &Data, name: &str) -> Result<Vec<u8>> {
    let bytes = Content::of_case(input, rules.text).read_all()?;
    match rules.signature() {
        Some(signature) => Ok(Function::new(signature)?.plain_input(&bytes, name)?.bytes),
        None => Ok(bytes),
    }
}

impl FunctionCase {
    fn read(function: Function, case: &Case) -> Result<Self> {
        let input = match &case.input {
            Data::Bytes(bytes) => function.plain_input(bytes, "the generated input")?,
            data @ Data::File(path) => {
                function.plain_input(&Content::Text(data).read_all()?, &files::shown(path))?
            }
        };
        let expected = match &case.expected {
            None => None,
            // What a reference solution printed is plain already, even if it looks like a literal.
            Some(Data::Bytes(bytes)) => Some(Plain { bytes: bytes.to_vec(), was_literal: false }),
            Some(data @ Data::File(path)) => Some(function.plain_expected(
                &input,
                &Content::Text(data).read_all()?,
                &files::shown(path),
            )?),
        };
        Ok(Self { function, input, expected })
    }
}

impl<'a> Materials<'a> {
    pub fn new(rules: &'a Rules, case: &'a Case) -> Result<Self> {
        let function = match rules.signature() {
            Some(signature) => Some(FunctionCase::read(Function::new(signature)?, case)?),
            None => None,
        };
        Ok(Self {
            rules,
            case,
            passed_on: None,
            feedback: Vec::new(),
            function,
            extra_files: extra_files(case)?,
        })
    }

    pub fn input(&self) -> Content<'_> {
        if let Some(bytes) = &self.passed_on {
            return Content::Bytes(bytes);
        }
        match &self.function {
            Some(plain) => Content::Bytes(&plain.input.bytes),
            None => Content::of_case(&self.case.input, self.rules.text),
        }
    }

    pub fn expected(&self) -> Option<Content<'_>> {
        match &self.function {
            Some(plain) => Some(Content::Bytes(&plain.expected.as_ref()?.bytes)),
            None => Some(Content::of_case(self.case.expected.as_ref()?, self.rules.text)),
        }
    }

    pub fn call<'b>(&'b self, program: &'b Program) -> Result<Call<'b>> {
        super::ensure_runnable(program)?;
        let mut call = Call::new(program, self.rules.limits);
        call.args = self.case.options.solution_args.clone();
        call.files =
            self.extra_files.iter().map(|(name, data)| (name.clone(), Content::Verbatim(data))).collect();
        match &self.rules.interface {
            Interface::Batch { files: NamedFiles { input: Some(name), .. }, .. } => {
                call.files.push((name.clone(), self.input()));
            }
            Interface::Batch { .. }
            | Interface::Function { .. }
            | Interface::TwoSteps { .. }
            | Interface::MultiPass { is_interactive: false, .. } => call.stdin = self.input(),
            // The input is the referee's secret.
            Interface::Interactive { .. }
            | Interface::MultiPass { .. }
            | Interface::RunTwice { .. }
            | Interface::Communication { .. } => {}
        }
        call.output_file = self.rules.named_files().output.as_deref();
        // What a checker accepts may be far longer than the expected file.
        if let Some(Check::Compare(_) | Check::Stock(_)) = self.rules.check()
            && let Some(expected) = self.expected()
        {
            call.expected_size = Some(expected.size()?);
        }
        Ok(call)
    }

    /// The call of a checker on `output`, or with `None` of an interactor.
    pub fn referee_call<'b>(
        &'b self,
        referee: &Referee,
        program: &'b Program,
        output: Option<Content<'b>>,
    ) -> Call<'b> {
        let args = &self.case.options.referee_args;
        let mut call = referee::call(referee, program, self.input(), self.expected(), output, args);
        call.files.extend(self.feedback.iter().map(|(name, bytes)| (name.clone(), Content::Bytes(bytes))));
        call
    }

    pub fn referee_ruling(&self, referee: &Referee, execution: &Execution) -> Result<Ruling> {
        let ruling = referee::ruling(referee, execution, &self.case.options)?;
        let is_multi_pass = matches!(self.rules.interface, Interface::MultiPass { .. });
        if referee.protocol == Protocol::Kattis
            && !is_multi_pass
            && execution.folder.join(referee::NEXT_INPUT).exists()
        {
            return Ok(verdict::of_needless_pass(referee, &ruling, 1));
        }
        let full_points = self.case.options.full_points;
        if self.rules.objective.is_some() && full_points.is_none() {
            return Ok(verdict::with_objective(ruling, referee.protocol));
        }
        Ok(verdict::with_full_points(ruling, full_points))
    }

    /// Holds an output against the expected one, as values or as text. The case may have a comparison of its own.
    pub fn compare(&self, program: &Program, output: &File, usual: Comparison) -> Result<Ruling> {
        let comparison = self.case.options.comparison.unwrap_or(usual);
        let output = Content::Written(output);
        for answer in &self.case.options.other_answers {
            let answer = Content::of_case(answer, self.rules.text);
            let ruling = check::against_text(Some(answer), output, comparison)?;
            if !ruling.verdict.is_failure() {
                let caveat = "the output is the one that `judge accept` kept in the case's .alt file";
                return Ok(Ruling { caveat: Some(caveat.to_owned()), ..ruling });
            }
        }
        match &self.function {
            Some(FunctionCase { function, input, expected: Some(expected) }) => {
                let case = check::Values { function, input, expected };
                check::against_values(&case, output, comparison, program.has_driver)
            }
            _ if crate::os::PRINTS_CRLF => check::against_crlf_text(self.expected(), output, comparison),
            _ => check::against_text(self.expected(), output, comparison),
        }
    }
}
