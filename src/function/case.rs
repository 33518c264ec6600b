//! One case: its two files in either form, and a program's result held against them.

use anyhow::{Context, Result, anyhow, ensure};

use super::plain::{self, Spacing};
use super::value::{Call, Misread, Type, Value};
use super::{Function, compare, literal, references};
use crate::support::text;

/// The largest case file or result. Its values are held in memory, at many times its size.
const MAX_BYTES: usize = 64 << 20;

/// An input or an expected result in the plain form.
#[derive(Clone, Debug)]
pub struct Plain {
    pub bytes: Vec<u8>,
    /// Whether its file held literals.
    pub was_literal: bool,
}

/// A wrong result. The two texts are short, and in the form that the expected one was written in.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub message: String,
    pub expected: String,
    pub actual: String,
}

impl Function {
    /// Reads a case's input in either form. A tidy plain one is passed on unchanged.
    pub fn plain_input(&self, text: &[u8], file: &str) -> Result<Plain> {
        let mut literals = literal::Reader::new(text);
        let (calls, plain) = either_form(
            text,
            file,
            || literals.calls(self).and_then(|calls| literals.finish().map(|()| calls)),
            |spacing| plain::Reader::new(text, spacing).calls(self),
            |calls| plain::write_calls(self, calls),
        )?;
        references::check(self, &calls).with_context(|| file.to_owned())?;
        Ok(plain)
    }

    /// Reads the expected result for `input`, in either form.
    pub fn plain_expected(&self, input: &Plain, text: &[u8], file: &str) -> Result<Plain> {
        let types = self.result_types(&self.series(input));
        let mut literals = literal::Reader::new(text);
        let (_, plain) = either_form(
            text,
            file,
            || literals.results(self, &types).and_then(|results| literals.finish().map(|()| results)),
            |spacing| plain::Reader::new(text, spacing).results(&types),
            |results| plain::write_results(&types, results),
        )?;
        Ok(plain)
    }

    /// Holds what a program printed against the expected result.
    pub fn compare(&self, input: &Plain, expected: &Plain, actual: &[u8]) -> Option<Mismatch> {
        let calls = self.series(input);
        let types = self.result_types(&calls);
        let wanted = read_results(&expected.bytes, &types, Spacing::LinesOrLess);
        let found = read_results(actual, &types, Spacing::Lines);
        let message = match (&wanted, &found) {
            (Err(fault), _) => format!("the expected output is not a result in the plain form: {fault}"),
            (_, Err(_)) if actual.is_empty() => "it printed no result".into(),
            (_, Err(fault)) => format!("the output is not a result in the plain form: {fault}"),
            (Ok(wanted), Ok(found)) => self.first_difference(&calls, wanted, found)?,
        };
        let shown = |results: Result<Vec<Value>, String>, bytes: &[u8]| match results {
            Ok(results) if expected.was_literal => literal::write_results(self, &results),
            _ => String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_BYTES)]).into_owned(),
        };
        let (expected, actual) = compare::excerpts(&shown(wanted, &expected.bytes), &shown(found, actual));
        Some(Mismatch { message, expected, actual })
    }

    fn first_difference(&self, calls: &[Call], wanted: &[Value], found: &[Value]) -> Option<String> {
        for (index, ty) in self.result_types(calls).into_iter().enumerate() {
            if let Some(difference) = compare::difference(self, ty, &wanted[index], &found[index]) {
                let call = calls.get(index).map(|call| (index, call));
                return Some(self.place(call, &difference.path) + &difference.message);
            }
        }
        None
    }

    /// How a message starts: "result[2]: " or "call 4, get(2): ".
    fn place(&self, call: Option<(usize, &Call)>, path: &str) -> String {
        let method = &self.case_methods[call.map_or(0, |(_, call)| call.method)];
        match (call, self.changed) {
            (Some((index, call)), _) => {
                let arguments = method.list(|at, _| literal::write(self.convention, &call.arguments[at]));
                let arguments = text::printable(&text::shorten(&arguments, 40));
                format!("call {}, {}({arguments}){path}: ", index + 1, method.name)
            }
            (_, Some(changed)) => format!("{}{path}: ", method.parameters[changed].name),
            _ if path.is_empty() => String::new(),
            _ => format!("result{path}: "),
        }
    }

    /// A design problem's calls. For another problem there are none, and the input is not read.
    pub(super) fn series(&self, input: &Plain) -> Vec<Call> {
        if !self.is_design() {
            return Vec::new();
        }
        let read = |spacing| plain::Reader::new(&input.bytes, spacing).calls(self);
        read(Spacing::LinesOrLess).or_else(|_| read(Spacing::Words)).unwrap_or_default()
    }
}

/// Reads a case file as literals if all of it is that, and otherwise as the plain form.
fn either_form<T>(
    text: &[u8],
    file: &str,
    read_literals: impl FnOnce() -> Result<T, Misread>,
    read_plain: impl Fn(Spacing) -> Result<T, Misread>,
    write: impl FnOnce(&T) -> Vec<u8>,
) -> Result<(T, Plain)> {
    ensure!(text.len() <= MAX_BYTES, "{file} is larger than a function-style case's limit of 64 MiB");
    let literal_fault = match read_literals() {
        Ok(values) => {
            let bytes = write(&values);
            // A lone number is the same in both forms.
            let was_literal = bytes.trim_ascii() != text.trim_ascii();
            return Ok((values, Plain { bytes, was_literal }));
        }
        Err(fault) => fault,
    };
    let error = |fault: Misread| anyhow!("{file}, {}", fault.describe(text));
    // The looser layouts would take many a broken literal for strings.
    let spacing = if literal::starts(text) { Spacing::Lines } else { Spacing::LinesOrLess };
    let plain_fault = match read_plain(spacing) {
        Ok(values) => return Ok((values, Plain { bytes: text.to_vec(), was_literal: false })),
        Err(fault) => fault,
    };
    if text.split(|&byte| byte == b'\n').any(literal::starts) {
        return Err(error(literal_fault));
    }
    let values = read_plain(Spacing::Words).map_err(|_| error(plain_fault))?;
    let bytes = write(&values);
    Ok((values, Plain { bytes, was_literal: false }))
}

/// Reads printed results. Layout counts only where there are strings, since it tells them apart.
fn read_results(text: &[u8], types: &[&Type], spacing: Spacing) -> Result<Vec<Value>, String> {
    if text.len() > MAX_BYTES {
        return Err("it is larger than the limit of 64 MiB".into());
    }
    let has_text = types.iter().any(|ty| matches!(ty.leaf(), Type::String | Type::Char));
    plain::Reader::new(text, if has_text { spacing } else { Spacing::Words })
        .results(types)
        .map_err(|fault| fault.describe(text))
}
