//! The user's own files, and the places in them that a stack trace or a warning names.

use std::collections::HashMap;
use std::path::PathBuf;

use super::rerun::Rerun;
use crate::languages::Language;
use crate::model::Cause;
use crate::support::files;
use crate::support::lexer::{self, Kind};

/// A frame that a stack has this many times belongs to a recursion.
const LEAST_REPEATS: usize = 3;

pub struct Code {
    pub language: Language,
    files: Vec<File>,
}

struct File {
    path: PathBuf,
    /// How a message may name it, with what comes before the line's number.
    names: [String; 2],
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: usize,
    /// From 1.
    pub line: usize,
}

/// A frame in the user's code.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub place: Place,
    /// Its line of the trace, which names its function in most languages.
    pub text: &'a str,
}

impl Code {
    pub fn of(rerun: &Rerun) -> Self {
        let before_line = rerun.language.explain.before_line.as_deref().unwrap_or(":");
        let mut paths = rerun.program.inputs.clone();
        paths.sort();
        paths.dedup();
        let read = |path: PathBuf| {
            let names = [files::shown(&path), path.display().to_string()].map(|name| name + before_line);
            Some(File { text: files::read_text(&path).ok()?, path, names })
        };
        Self { language: rerun.language.clone(), files: paths.into_iter().filter_map(read).collect() }
    }

    pub fn text(&self, file: usize) -> &str {
        &self.files[file].text
    }

    pub fn line(&self, place: Place) -> &str {
        self.text(place.file).lines().nth(place.line - 1).unwrap_or_default().trim()
    }

    pub fn cause(&self, place: Place, message: impl Into<String>) -> Cause {
        let file = self.files[place.file].path.clone();
        Cause { file, line: place.line, code: self.line(place).to_owned(), message: message.into() }
    }

    /// The place in the user's code that one line of a message names.
    pub fn place_in(&self, line: &str) -> Option<Place> {
        for (file, File { names, .. }) in self.files.iter().enumerate() {
            for (at, name) in names.iter().flat_map(|name| line.match_indices(name.as_str())) {
                let before = line[..at].trim_end_matches("./");
                let digits = line[at + name.len()..].split(|c: char| !c.is_ascii_digit()).next();
                if (before.is_empty() || before.ends_with([' ', '\t', '(', '"']))
                    && let Some(Ok(line @ 1..)) = digits.map(str::parse)
                {
                    return Some(Place { file, line });
                }
            }
        }
        None
    }

    pub fn frames<'a>(&self, lines: impl IntoIterator<Item = &'a str>) -> Vec<Frame<'a>> {
        lines.into_iter().filter_map(|text| Some(Frame { place: self.place_in(text)?, text })).collect()
    }

    /// The call that these frames repeat most, and the words for the function that it calls.
    pub fn recursion(&self, frames: &[Frame]) -> Option<(Place, String)> {
        let repeated = repeated(frames);
        // An optimiser may give some calls the line that opens their function.
        let call = repeated.iter().find(|place| !self.line(**place).ends_with('{'));
        let place = *call.or(repeated.first())?;
        let mut functions = Vec::new();
        for frame in frames.iter().filter(|frame| repeated.contains(&frame.place)) {
            let mut text = frame.text.to_owned();
            for name in &self.files[frame.place.file].names {
                text = text.replace(name, " ");
            }
            functions.push(text);
        }
        let is_in_frames = |name: &str| {
            functions
                .iter()
                .any(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
        };
        let tokens: Vec<_> = lexer::code(self.line(place), self.language.family.syntax()).collect();
        let calls = tokens.windows(2).filter(|pair| pair[0].kind == Kind::Word && pair[1].text == "(");
        let function = calls.map(|pair| pair[0].text).find(|name| is_in_frames(name));
        Some((place, function.map_or("this function".to_owned(), |name| format!("`{name}`"))))
    }
}

/// The places that a stack has several times, the commonest first.
pub fn repeated(frames: &[Frame]) -> Vec<Place> {
    let mut counts: HashMap<Place, usize> = HashMap::new();
    for frame in frames {
        *counts.entry(frame.place).or_default() += 1;
    }
    counts.retain(|_, count| *count >= LEAST_REPEATS);
    let mut places: Vec<_> = counts.keys().copied().collect();
    places.sort_by_key(|place| (std::cmp::Reverse(counts[place]), *place));
    places
}

#[cfg(test)]
mod tests {
    use super::super::report::Report;
    use super::super::warnings;
    use super::*;
    use crate::languages::built_in_language;

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn no_report_or_warning_panics(
            extension in proptest::sample::select(&["cpp", "py", "java", "rs"]),
            said in r"(a:|[0-9]|\n| |#|runtime error: |Traceback \(most recent call last\):|Exception in thread |panicked at |Caused by: |stack-overflow|RecursionError|warning: |declaration of |shadows a global declaration|[‘’'`]|\PC){0,20}",
            text in r"(int |def |f|[(){}\n]|\PC){0,20}",
        ) {
            let file = File { path: "a".into(), names: ["a:".into(), "a:".into()], text };
            let code = Code { language: built_in_language(extension).clone(), files: vec![file] };
            Report::find(&said, &code);
            warnings::find(&said, &code);
        }
    }
}
