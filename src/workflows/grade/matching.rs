//! Finds the programs among one author's files, and the problem that each answers.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::assemble::{Assembly, Code, without_copy_marks};
use crate::formats::class::HandedFile;
use crate::languages::{Family, Languages};
use crate::model::{Problem, Unmatched};
use crate::support::{files, text};

const MAX_SOURCE_BYTES: u64 = 4 << 20;
/// The limits for one author, and for one author on one problem.
const MAX_SOURCES: usize = 500;
const MAX_PROGRAMS: usize = 20;

/// What people hand in beside their programs.
const DOCUMENTS: &[&str] =
    &["pdf", "md", "rst", "html", "png", "jpg", "jpeg", "gif", "svg", "json", "yml", "yaml", "toml", "xml"];
const DOCUMENT_STEMS: &[&str] = &["readme", "license", "licence", "makefile", "cmakelists", "requirements"];
const ARCHIVES: &[&str] = &["rar", "7z", "gz", "tgz", "tar", "bz2", "xz"];

pub struct Matcher<'a> {
    pub problems: &'a [Problem],
    pub languages: &'a Languages,
    /// The assignment's name, which may be a problem's.
    pub assignment: Option<&'a str>,
}

impl<'a> Matcher<'a> {
    /// Reads the sources and headers among an author's files.
    pub fn read(&self, handed: &'a [HandedFile], unmatched: &mut Vec<Unmatched>) -> Vec<Code<'a>> {
        let mut codes = Vec::new();
        for file in handed.iter().filter(|file| self.is_code(file)) {
            match read_source(&file.path, codes.len()) {
                Ok(bytes) => {
                    let mut code = Code::new(file, self.languages.of_file(&file.path), bytes);
                    if code.language.is_some() {
                        code.problem = self.problem_called(&files::stem(code.name()));
                    }
                    codes.push(code);
                }
                Err(error) => unmatched.push(Unmatched::fault(file.place.clone(), format!("{error:#}"))),
            }
        }
        codes
    }

    /// Each program, with its problem. A file's own name outranks any other sign of what it answers.
    pub fn programs(&self, codes: &'a [Code<'a>]) -> Vec<(usize, Assembly<'a>)> {
        let unnamed = codes.iter().filter(|code| code.problem.is_none() && code.language.is_some());
        let unnamed: Vec<_> =
            unnamed.filter(|code| !is_test(code.name())).map(|code| Assembly::of(code, codes)).collect();
        let mut programs = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let named: Vec<_> = codes.iter().filter(|code| code.problem == Some(index)).collect();
            // The judge's driver is built with one file.
            let is_function = problem.rules.signature().is_some();
            let needs_main = !is_function && problem.rules.harness.is_empty();
            let mut starts = Vec::new();
            for &code in &named {
                // It may be a module, and the program start elsewhere.
                let users =
                    unnamed.iter().filter(|user| needs_main && user.start().may_start() && user.has(code));
                let users: Vec<_> = users
                    .map(Assembly::start)
                    .filter(|user| self.hinted(user.file).is_none_or(|it| it == index))
                    .collect();
                if users.is_empty() || code.may_start() && code.family() != Family::Python || is_script(code)
                {
                    starts.push(code);
                }
                starts.extend(users);
            }
            if named.is_empty() {
                starts = self.unnamed_starts(index, &unnamed, codes, needs_main);
            }
            starts.sort_by_cached_key(|code| text::natural_key(&code.file.name));
            starts.dedup_by_key(|code| &code.file.place);
            // None is judged, so that the teacher hears of it and no better one is passed over.
            if starts.len() > MAX_PROGRAMS {
                continue;
            }
            for start in starts {
                programs.push((
                    index,
                    if is_function { Assembly::alone(start) } else { Assembly::of(start, codes) },
                ));
            }
        }
        programs
    }

    /// The programs that seem to answer a problem that no file is named after.
    fn unnamed_starts(
        &self,
        problem: usize,
        unnamed: &[Assembly<'a>],
        codes: &'a [Code<'a>],
        needs_main: bool,
    ) -> Vec<&'a Code<'a>> {
        let named: Vec<_> = codes
            .iter()
            .filter(|code| code.problem.is_some())
            .map(|code| Assembly::of(code, codes))
            .collect();
        let is_part_of =
            |code: &Code, other: &Assembly| other.has(code) && other.start().file.place != code.file.place;
        let hinted: Vec<_> =
            unnamed.iter().filter(|it| self.hinted(it.start().file) == Some(problem)).collect();
        let mut starts = Vec::new();
        for assembly in &hinted {
            let start = assembly.start();
            let users = unnamed.iter().chain(&named).filter(|user| is_part_of(start, user));
            // Modules that import each other are both tried.
            if users.into_iter().all(|user| assembly.has(user.start()) || start.family() != Family::Python) {
                starts.push(start);
            }
        }
        // With no `main` anywhere, the compiler says what is wrong.
        if needs_main && starts.iter().any(|code| code.may_start()) {
            starts.retain(|code| code.may_start());
        }
        starts
    }

    /// The problem that a file's folder, a part of its name or the assignment points to.
    pub fn hinted(&self, file: &HandedFile) -> Option<usize> {
        if self.problems.len() == 1 {
            return Some(0);
        }
        let name = Path::new(&file.name);
        let folders =
            name.ancestors().skip(1).map(|folder| files::name(folder).trim_end_matches(".zip").to_owned());
        let by_folder = folders.into_iter().find_map(|folder| self.problem_called(&folder));
        by_folder
            .or_else(|| self.problem_within(&files::stem(name)))
            .or_else(|| self.problem_called(self.assignment?))
    }

    fn problem_called(&self, stem: &str) -> Option<usize> {
        let names = || self.problems.iter().map(|problem| problem.name.as_str());
        // One mark is dropped before all are, since `p-1-2` is a copy of `p-1`.
        let once = stem
            .rsplit_once(['-', ' '])
            .map(|(start, _)| start)
            .filter(|start| without_copy_marks(start) == without_copy_marks(stem));
        [Some(stem), once, Some(without_copy_marks(stem))].into_iter().flatten().find_map(|stem| {
            let folded = text::fold_name(stem);
            (names().position(|name| name == stem))
                .or_else(|| names().position(|name| text::fold_name(name) == folded))
                .or_else(|| only(names().map(|name| squeezed(name) == squeezed(stem))))
        })
    }

    /// The one problem whose name is a whole word of the stem, as in `hw1_sum`.
    fn problem_within(&self, stem: &str) -> Option<usize> {
        let dashed = |name: &str| format!("-{}-", name.to_lowercase().replace(['_', ' ', '.'], "-"));
        only(self.problems.iter().map(|problem| dashed(stem).contains(&dashed(&problem.name))))
    }

    fn is_code(&self, file: &HandedFile) -> bool {
        self.languages.of_file(&file.path).is_some() || Code::is_header(&file.path)
    }

    /// The files that no program has. One is a fault if it may be the answer to a problem that has none.
    pub fn leftovers(
        &self,
        handed: &[HandedFile],
        codes: &[Code],
        programs: &[(usize, Assembly)],
        with_outputs: &[usize],
    ) -> Vec<Unmatched> {
        let has_nothing = programs.is_empty() && with_outputs.is_empty();
        let lacking: Vec<_> = (0..self.problems.len())
            .filter(|index| {
                !with_outputs.contains(index) && programs.iter().all(|(problem, _)| problem != index)
            })
            .collect();
        let mut leftovers = Vec::new();
        for code in codes.iter().filter(|code| !programs.iter().any(|(_, assembly)| assembly.has(code))) {
            let is_spare = code.language.is_none() || is_test(code.name());
            let is_fault = !lacking.is_empty() && (has_nothing || !is_spare);
            let reason = if is_fault { self.why_unmatched(code) } else { "is used by no program".to_owned() };
            leftovers.push(Unmatched { place: code.file.place.clone(), reason, is_fault });
        }
        if lacking.is_empty() {
            return leftovers;
        }
        for file in handed.iter().filter(|file| !self.is_code(file)) {
            let (name, extension) = (Path::new(&file.name), files::extension(&file.path));
            let first_stem = files::name(name).split('.').next().unwrap_or_default().to_lowercase();
            let is_archive = ARCHIVES.contains(&extension.as_str());
            let is_meant = self.problem_called(&first_stem).is_some_and(|problem| lacking.contains(&problem));
            let is_renamed_source = self.languages.of_file(Path::new(&files::stem(name))).is_some();
            let remedy = if is_archive {
                "unpack it there, or make it a zip"
            } else if is_renamed_source {
                "drop its last extension"
            } else {
                "rename or remove it, or add a language under [languages] in judge.toml"
            };
            let place = file.place.clone();
            if is_renamed_source || !is_document(name) && (is_meant || is_archive || has_nothing) {
                leftovers.push(Unmatched::fault(
                    place,
                    format!("is in no language that the judge knows: {remedy}"),
                ));
            } else if is_meant || has_nothing {
                leftovers.push(Unmatched { place, reason: "is no program".to_owned(), is_fault: false });
            }
        }
        leftovers
    }

    fn why_unmatched(&self, code: &Code) -> String {
        if code.language.is_none() || is_test(code.name()) {
            return "is a header or a test, and no program uses it".to_owned();
        }
        if code.problem.or(self.hinted(code.file)).is_some() {
            return format!(
                "is not where a program starts, or is one of more than {MAX_PROGRAMS} for its problem"
            );
        }
        let stem = text::fold_name(&files::stem(code.name()));
        let names = || self.problems.iter().map(|problem| problem.name.as_str());
        let is_meant = |name: &str| {
            stem.contains(&text::fold_name(name)) && name.len() > 1
                || strsim::osa_distance(&stem, &text::fold_name(name)) == 1
        };
        match only(names().map(is_meant)) {
            Some(index) => {
                format!("is named after no problem; did you mean `{}`?", self.problems[index].name)
            }
            None => {
                let known = text::shorten(&Vec::from_iter(names()).join(", "), 200);
                format!("is named after no problem that can be judged ({known})")
            }
        }
    }
}

pub fn is_document(path: &Path) -> bool {
    DOCUMENTS.contains(&files::extension(path).as_str())
        || DOCUMENT_STEMS.contains(&files::stem(path).to_lowercase().as_str())
}

fn read_source(path: &Path, read_before: usize) -> Result<Vec<u8>> {
    ensure!(read_before < MAX_SOURCES, "is past the limit of {MAX_SOURCES} sources for one author");
    let size = path.metadata().context("cannot be read")?.len();
    ensure!(size <= MAX_SOURCE_BYTES, "is larger than the limit of {}", text::size(MAX_SOURCE_BYTES));
    std::fs::read(path).context("cannot be read")
}

/// Whether a Python file reads or prints anything, and so may be a program as well as a module.
fn is_script(code: &Code) -> bool {
    code.family() == Family::Python
        && ["input(", "stdin", "open(", "print(", "stdout"].iter().any(|sign| code.text.contains(sign))
}

/// Whether it is named as unit tests and build scripts are.
fn is_test(name: &Path) -> bool {
    let stem = files::stem(name);
    let is_in_tests =
        name.parent().is_some_and(|folder| folder.iter().any(|part| part == "test" || part == "tests"));
    is_in_tests
        || stem.starts_with("test_")
        || ["_test", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
        || ["setup", "conftest", "__init__"].contains(&stem.as_str())
}

/// `WordLadder` and `word-ladder` come to the same.
fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

/// The place of the one that is true, if just one is.
fn only(answers: impl Iterator<Item = bool>) -> Option<usize> {
    let places: Vec<_> = answers.enumerate().filter(|(_, answer)| *answer).collect();
    if let [(place, _)] = places[..] { Some(place) } else { None }
}
