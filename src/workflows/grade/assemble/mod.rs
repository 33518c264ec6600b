//! Works out which of an author's files make up one program. A file that it does not need is left out, so that a
//! draft or another problem's answer cannot break its build.

mod c;
mod java;
mod python;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::class::HandedFile;
use crate::languages::{Family, Language};
use crate::support::{files, text};

/// A source or a header of one author's.
pub struct Code<'a> {
    pub file: &'a HandedFile,
    /// A header has none.
    pub language: Option<&'a Language>,
    pub bytes: Vec<u8>,
    pub text: String,
    /// The problem that it is named after, if any.
    pub problem: Option<usize>,
}

/// A program's files, by the names that they are built under.
pub struct Assembly<'a> {
    pub entry: String,
    pub parts: BTreeMap<String, Part<'a>>,
}

pub struct Part<'a> {
    pub code: &'a Code<'a>,
    pub bytes: Vec<u8>,
}

impl<'a> Code<'a> {
    pub fn new(file: &'a HandedFile, language: Option<&'a Language>, bytes: Vec<u8>) -> Self {
        Self { file, language, text: text::decode(&bytes), bytes, problem: None }
    }

    pub fn is_header(path: &Path) -> bool {
        ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "tpp"].contains(&files::extension(path).as_str())
    }

    pub fn family(&self) -> Family {
        self.language.map_or(Family::C, |language| language.family)
    }

    pub fn is_in_language_of(&self, other: &Self) -> bool {
        self.language.map(|language| &language.name) == other.language.map(|language| &language.name)
    }

    pub fn name(&self) -> &Path {
        Path::new(&self.file.name)
    }

    /// Its name before a browser or a course system numbered it, as in `sum (1).py` and `sum-2.py`.
    pub fn plain_name(&self) -> PathBuf {
        let extension = self.name().extension().unwrap_or_default().to_string_lossy();
        self.name().with_file_name(format!("{}.{extension}", without_copy_marks(&files::stem(self.name()))))
    }

    /// Whether it has a `main`, in a language where a program needs one.
    pub fn may_start(&self) -> bool {
        match self.family() {
            _ if self.language.is_none() => false,
            Family::C => c::has_main(&self.text),
            Family::Java => java::has_main(&self.text),
            _ => true,
        }
    }

    /// How many folders at the start of their names two files share.
    fn nearness(&self, other: &Self) -> usize {
        let [own, others] = [self, other].map(|code| code.name().parent().unwrap_or(Path::new("")));
        own.iter().zip(others).take_while(|(a, b)| a == b).count()
    }

    /// Ranks files that could stand for the same one: the nearest to `user` is best, and then an original.
    fn fitness_for(&self, user: &Self) -> (usize, bool) {
        (self.nearness(user), self.name() == self.plain_name())
    }
}

impl<'a> Assembly<'a> {
    pub fn alone(code: &'a Code<'a>) -> Self {
        let entry = files::name(&code.plain_name());
        let mut assembly = Self { entry: entry.clone(), parts: BTreeMap::new() };
        assembly.add(entry, code);
        assembly
    }

    /// `entry`, and those of `all` that it needs.
    pub fn of(entry: &'a Code<'a>, all: &'a [Code<'a>]) -> Self {
        let mut assembly = Self::alone(entry);
        if all.len() > 1 {
            match entry.family() {
                Family::C => c::complete(&mut assembly, all),
                Family::Java => java::complete(&mut assembly, all),
                Family::Python => python::complete(&mut assembly, all),
                Family::Plain | Family::Rust => {}
            }
        }
        assembly
    }

    pub fn start(&self) -> &'a Code<'a> {
        self.parts[&self.entry].code
    }

    pub fn has(&self, code: &Code) -> bool {
        self.parts.values().any(|part| part.code.file.place == code.file.place)
    }

    /// Returns whether the name was free.
    fn add(&mut self, name: String, code: &'a Code<'a>) -> bool {
        if self.parts.contains_key(&name) {
            return false;
        }
        self.parts.insert(name, Part { code, bytes: code.bytes.clone() });
        true
    }
}

pub fn without_copy_marks(stem: &str) -> &str {
    let numberless = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let shorter = if let Some((start, number)) = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
    {
        if number.parse::<u32>().is_ok() { start } else { stem }
    } else if numberless.len() < stem.len() {
        numberless.strip_suffix(['-', ' ']).unwrap_or(stem)
    } else {
        stem.strip_suffix(" - Copy").or(stem.strip_suffix(" copy")).unwrap_or(stem)
    };
    let shorter = shorter.trim_end();
    if shorter.is_empty() || shorter == stem { stem } else { without_copy_marks(shorter) }
}

/// A relative path with `/`.
fn slashed(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

#[cfg(test)]
mod tests {
    use super::super::alike;
    use super::*;
    use crate::languages::built_in_language;

    #[test]
    fn copy_marks_are_dropped_and_nothing_else() {
        for stem in ["sum (1)", "sum(12)", "sum-2", "sum 2", "sum - Copy (2)", "sum copy 2", "sum (1)-1"] {
            assert_eq!(without_copy_marks(stem), "sum");
        }
        for stem in ["sum2", "sum_2", "(1)", "-1", "7", "sum (a)"] {
            assert_eq!(without_copy_marks(stem), stem);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn no_students_files_panic(
            extension in proptest::sample::select(&["c", "java", "py"]),
            texts in proptest::array::uniform3(r#"(#include "|import |from |package |class |void main|int |def |[ab]|[."(){};\n\t ]|\PC){0,20}"#),
        ) {
            let files = ["a", "b", "b/a (1)"]
                .map(|stem| HandedFile { name: format!("{stem}.{extension}"), path: stem.into(), place: stem.into() });
            let language = Some(built_in_language(extension));
            let all = Vec::from_iter(files.iter().zip(texts).map(|(file, text)| Code::new(file, language, text.into())));
            all[0].may_start();
            alike::skeleton(&Assembly::of(&all[0], &all)).unwrap();
        }
    }
}
