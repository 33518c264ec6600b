//! A case's other right answers. `1.alt1` lies beside `1.out`, and its first line ties it to that case's text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Found;
use super::habits::CaseFile;
use crate::model::{Case, Data};
use crate::support::content::Content;
use crate::support::files::{self, shown};

const HEADER: &str = "judge-answer 1";

pub(super) fn is_answer(path: &Path) -> bool {
    files::extension(path).strip_prefix("alt").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Keeps an output as another right answer of a case, and returns its file.
pub fn add(case: &Case, output: &[u8]) -> Result<PathBuf> {
    let input = case.input.path().context("its input is no file of its own")?;
    let mut number = 1;
    while input.with_extension(format!("alt{number}")).exists() {
        number += 1;
    }
    let path = input.with_extension(format!("alt{number}"));
    files::create(&path, [header(case)?.as_bytes(), b"\n", output].concat())?;
    Ok(path)
}

/// An answer to an input that has changed since is no answer.
pub(super) fn attach(answers: Vec<CaseFile>, found: &mut Found) {
    for CaseFile { path, .. } in answers {
        let stem = path.with_extension("");
        let is_its =
            |case: &&mut Case| case.input.path().is_some_and(|input| input.with_extension("") == stem);
        let Some(case) = found.cases.iter_mut().find(is_its) else {
            found.strays.push(path);
            continue;
        };
        match read(&path, case) {
            Ok(Some(answer)) => Arc::make_mut(&mut case.options).other_answers.push(answer),
            Ok(None) => found.stale_answers.push(path),
            Err(error) => found.errors.push(format!("{}: {error:#}", shown(&path))),
        }
    }
}

fn read(path: &Path, case: &Case) -> Result<Option<Data>> {
    let bytes = files::read(path)?;
    let Some(end) = memchr::memchr(b'\n', &bytes) else { return Ok(None) };
    if String::from_utf8_lossy(&bytes[..end]).trim_start_matches('\u{feff}').trim() != header(case)? {
        return Ok(None);
    }
    Ok(Some(Data::bytes(&bytes[end + 1..])))
}

/// It does not change with the files' line ends or encoding.
fn header(case: &Case) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for data in case.expected.iter().chain([&case.input]) {
        Content::Text(data).open()?.copy_to(&mut hasher)?;
        hasher.update(b"\0");
    }
    Ok(format!("{HEADER} {}", &hasher.finalize().to_hex()[..16]))
}
