//! Pairs input files with expected outputs, by every naming habit in common use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::content::Content;
use crate::files::{self, shown};
use crate::model::{Case, Data};
use crate::text;

const INPUT_WORDS: &[&str] = &["in", "input", "inputs"];
const EXPECTED_WORDS: &[&str] = &["out", "output", "outputs", "ans", "answer", "answers", "exp", "expected"];
/// Words that mark a file's part anywhere in its name. The first that is found decides.
const NAME_WORDS: &[(&str, Part)] = &[
    ("expected_output", Part::Expected),
    ("expected", Part::Expected),
    ("output", Part::Expected),
    ("answer", Part::Expected),
    ("input", Part::Input),
    ("out", Part::Expected),
    ("ans", Part::Expected),
    ("in", Part::Input),
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Input,
    Expected,
    /// The input only if there is an expected output, such as `X.a`.
    Bare,
    Unknown,
}

struct CaseFile {
    part: Part,
    /// What the files of one case have in common, in the letter case that it was written in.
    key: String,
    name: String,
    path: PathBuf,
}

fn part_of(word: &str) -> Option<Part> {
    let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    is_among(INPUT_WORDS).then_some(Part::Input).or(is_among(EXPECTED_WORDS).then_some(Part::Expected))
}

/// Splits `a_input0` into its part and `a_0`.
fn split_at_word(stem: &str) -> Option<(Part, String)> {
    let lower = stem.to_ascii_lowercase();
    let mut found = NAME_WORDS.iter().flat_map(|&(word, part)| {
        lower.rmatch_indices(word).map(move |(at, _)| (part, &stem[..at], &stem[at + word.len()..]))
    });
    let (part, before, after) = found.find(|(_, before, after)| {
        !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic)
    })?;
    Some((part, format!("{before}{after}")))
}

fn classify(relative: &str, path: PathBuf) -> CaseFile {
    let mut name = relative;
    while let Some((rest, _)) =
        name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("txt"))
    {
        name = rest;
    }
    let (folders, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let by_folder = folders.split('/').rev().find_map(part_of);
    let folder_key: String = folders
        .split_inclusive('/')
        .filter(|folder| part_of(folder.trim_end_matches('/')).is_none())
        .collect();
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let by_extension = part_of(extension).or(extension.eq_ignore_ascii_case("a").then_some(Part::Expected));
    let is_plain = name.len() < relative.len() || extension.bytes().all(|byte| byte.is_ascii_digit());
    let by_word = (is_plain && by_extension.is_none()).then(|| split_at_word(file)).flatten();
    let (part, stem, key) = match (by_extension, by_word, by_folder) {
        (Some(part), ..) => (part, stem, stem.to_owned()),
        (None, Some((part, rest)), _) => (by_folder.unwrap_or(part), file, format!("{rest}/")),
        (None, None, part) if is_plain => (part.unwrap_or(Part::Bare), file, file.to_owned()),
        (None, None, part) => (part.unwrap_or(Part::Unknown), stem, stem.to_owned()),
    };
    CaseFile { part, key: folder_key + &key, name: format!("{folders}{stem}"), path }
}

/// The cases under a folder, in natural order, and what is wrong with its files.
pub fn find_cases(folder: &Path) -> (Vec<Case>, Vec<String>) {
    let mut unreadable = Vec::new();
    let found = files::walk(folder)
        .filter_map(|file| file.map_err(|error| unreadable.push(format!("{error:#}"))).ok());
    let (cases, errors) = pair(found.map(|(name, path)| classify(&name, path)).collect());
    unreadable.sort();
    (cases, [unreadable, errors].concat())
}

/// Like `find_cases`, for some chosen files under `folder`.
pub fn pair_cases(folder: &Path, paths: Vec<PathBuf>) -> (Vec<Case>, Vec<String>) {
    let relative = |path: &Path| {
        path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    pair(paths.into_iter().map(|path| classify(&relative(&path), path)).collect())
}

fn pair(files: Vec<CaseFile>) -> (Vec<Case>, Vec<String>) {
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    for group in grouped(files, str::to_lowercase) {
        // `a.in` and `A.in` are two cases where the file system tells them apart.
        let is_several = group.iter().filter(|file| file.part == Part::Input).count() > 1;
        for mut group in if is_several { grouped(group, str::to_owned) } else { vec![group] } {
            group.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
            match pair_group(&group) {
                Ok(case) => cases.extend(case),
                Err(error) => errors.push(error),
            }
        }
    }
    cases.sort_by_cached_key(|case| text::natural_key(&case.name));
    (cases, errors)
}

fn grouped(files: Vec<CaseFile>, fold: fn(&str) -> String) -> Vec<Vec<CaseFile>> {
    let mut groups: BTreeMap<String, Vec<CaseFile>> = BTreeMap::new();
    for file in files {
        groups.entry(fold(&file.key)).or_default().push(file);
    }
    groups.into_values().collect()
}

fn pair_group(group: &[CaseFile]) -> Result<Option<Case>, String> {
    let with = |part| group.iter().filter(move |file| file.part == part);
    let expected = the_one(with(Part::Expected), "expected output")?;
    let bare = with(Part::Bare).next().filter(|_| expected.is_some());
    let misspelt = |words: &[&str]| {
        let is_close = |file: &&CaseFile| {
            words.iter().any(|word| strsim::osa_distance(word, &files::extension(&file.path)) == 1)
        };
        with(Part::Unknown).find(is_close).map(|file| shown(&file.path))
    };
    match (the_one(with(Part::Input), "input")?.or(bare), expected, misspelt(EXPECTED_WORDS)) {
        (None, None, _) => Ok(None),
        (None, Some(expected), _) => {
            let remedy = misspelt(INPUT_WORDS)
                .map_or("add its input beside it, or remove it".to_owned(), |path| {
                    format!("should {path} end in .in?")
                });
            Err(format!("{} has no input file: {remedy}", shown(&expected.path)))
        }
        (Some(input), None, Some(other)) => {
            Err(format!("{} has no expected output: should {other} end in .out?", shown(&input.path)))
        }
        (Some(input), expected, _) => Ok(Some(Case::new(
            &input.name,
            Data::File(input.path.clone()),
            expected.map(|file| Data::File(file.path.clone())),
        ))),
    }
}

/// The first of some files, provided that the others say the same.
fn the_one<'a>(
    mut files: impl Iterator<Item = &'a CaseFile>,
    what: &str,
) -> Result<Option<&'a CaseFile>, String> {
    let Some(first) = files.next() else { return Ok(None) };
    let digest = |file: &CaseFile| -> Result<_, String> {
        let mut hasher = blake3::Hasher::new();
        let data = Data::File(file.path.clone());
        Content::Text(&data)
            .open()
            .and_then(|stream| stream.copy_to(&mut hasher))
            .map_err(|error| format!("{error:#}"))?;
        Ok(hasher.finalize())
    };
    for rival in files {
        if digest(first)? != digest(rival)? {
            return Err(format!(
                "{} and {} differ, and both are the {what} of one case: remove one",
                shown(&first.path),
                shown(&rival.path)
            ));
        }
    }
    Ok(Some(first))
}
