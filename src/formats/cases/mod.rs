//! Pairs input files with expected outputs, by every naming habit in common use.

pub mod answers;
mod chosen;
mod habits;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

pub use self::chosen::{check_case_names, chosen_cases};
use self::habits::{CaseFile, EXPECTED_WORDS, HABITS, INPUT_WORDS, Part, Reading};
use crate::model::{Case, Data};
use crate::support::content::Content;
use crate::support::files::{self, shown};
use crate::support::text;

#[derive(Default)]
pub struct Found {
    /// In natural order.
    pub cases: Vec<Case>,
    pub errors: Vec<String>,
    /// The files that are no part of a case.
    pub others: Vec<PathBuf>,
    /// Those of them that look like data.
    pub strays: Vec<PathBuf>,
    /// Other right answers whose cases have changed since they were accepted.
    pub stale_answers: Vec<PathBuf>,
}

pub fn scan_folder(folder: &Path) -> Found {
    let mut unreadable = Vec::new();
    let listed = files::walk(folder)
        .filter_map(|file| file.map_err(|error| unreadable.push(format!("{error:#}"))).ok());
    let found = pair(listed.map(|(relative, path)| CaseFile { relative, path }).collect());
    unreadable.sort();
    Found { errors: [unreadable, found.errors].concat(), ..found }
}

/// Like `scan_folder`, for some chosen files under `folder`.
pub fn pair_files(folder: &Path, paths: Vec<PathBuf>) -> Found {
    pair(case_files(folder, paths))
}

/// Those of the files that are expected outputs with no input.
pub fn lone_answers(folder: &Path, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let (_, left) = pair_by_habits(case_files(folder, paths));
    left.into_iter().filter(|file| file.part_alone() == Some(Part::Expected)).map(|file| file.path).collect()
}

fn case_files(folder: &Path, paths: Vec<PathBuf>) -> Vec<CaseFile> {
    let relative = |path: &Path| {
        path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    paths.into_iter().map(|path| CaseFile { relative: relative(&path), path }).collect()
}

fn pair(files: Vec<CaseFile>) -> Found {
    let (mut found, left) = pair_by_habits(files);
    add_unpaired(&left, &mut found);
    give_distinct_names(&mut found.cases);
    found.cases.sort_by_cached_key(|case| text::natural_key(&case.name));
    found.others.sort();
    found.strays.sort();
    found
}

type Group = Vec<(Reading, CaseFile)>;

/// Each habit in turn takes the files that it can pair. The rest are given back.
fn pair_by_habits(mut left: Vec<CaseFile>) -> (Found, Vec<CaseFile>) {
    left.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
    let mut found = Found::default();
    let answers = left.extract_if(.., |file| answers::is_answer(&file.path)).collect();
    for habit in HABITS {
        let mut read = Vec::new();
        for file in std::mem::take(&mut left) {
            match habit(&file) {
                Some(reading) => read.push((reading, file)),
                None => left.push(file),
            }
        }
        for group in grouped(read, str::to_lowercase) {
            // `a.in` and `A.in` are two cases where the file system tells them apart.
            let is_several = with(&group, Part::Input).count() > 1;
            for group in if is_several { grouped(group, str::to_owned) } else { vec![group] } {
                match case_of(&group) {
                    Ok(Some(case)) => found.cases.push(case),
                    Ok(None) => left.extend(group.into_iter().map(|(_, file)| file)),
                    Err(error) => found.errors.push(error),
                }
            }
        }
    }
    answers::attach(answers, &mut found);
    (found, left)
}

fn grouped(files: Group, fold: fn(&str) -> String) -> Vec<Group> {
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for file in files {
        groups.entry(fold(&file.0.key)).or_default().push(file);
    }
    groups.into_values().collect()
}

fn with(group: &Group, part: Part) -> impl Iterator<Item = &CaseFile> {
    group.iter().filter(move |(reading, _)| reading.part == part).map(|(_, file)| file)
}

/// Gives nothing unless the group has both halves.
fn case_of(group: &Group) -> Result<Option<Case>, String> {
    let Some((input, expected)) = with(group, Part::Input).next().zip(with(group, Part::Expected).next())
    else {
        return Ok(None);
    };
    for (part, first, what) in [(Part::Input, input, "input"), (Part::Expected, expected, "expected output")]
    {
        for other in with(group, part).skip(1) {
            if digest(first)? != digest(other)? {
                return Err(format!(
                    "{} and {} differ, and both are the {what} of one case: remove one",
                    shown(&first.path),
                    shown(&other.path)
                ));
            }
        }
    }
    Ok(Some(Case::new(
        input.case_name(),
        Data::File(input.path.clone()),
        Some(Data::File(expected.path.clone())),
    )))
}

fn digest(file: &CaseFile) -> Result<blake3::Hash, String> {
    let (mut hasher, data) = (blake3::Hasher::new(), Data::File(file.path.clone()));
    Content::Text(&data)
        .open()
        .and_then(|stream| stream.copy_to(&mut hasher))
        .map_err(|error| format!("{error:#}"))?;
    Ok(hasher.finalize())
}

/// An input alone is a case with no expected output. An expected output alone is an error.
fn add_unpaired(left: &[CaseFile], found: &mut Found) {
    let mut unknown: HashMap<_, Vec<_>> = HashMap::new();
    for file in left.iter().filter(|file| file.part_alone().is_none()) {
        unknown.entry(file.case_name()).or_default().push(&file.path);
        found.others.push(file.path.clone());
        if file.looks_like_data() {
            found.strays.push(file.path.clone());
        }
    }
    for (file, part) in left.iter().filter_map(|file| Some((file, file.part_alone()?))) {
        let words = if part == Part::Input { EXPECTED_WORDS } else { INPUT_WORDS };
        let is_close = |path: &&&PathBuf| {
            words.iter().any(|word| strsim::osa_distance(word, &files::extension(path)) == 1)
        };
        let misspelt =
            unknown.get(file.case_name()).into_iter().flatten().find(is_close).map(|path| shown(path));
        let path = shown(&file.path);
        match (part, misspelt) {
            (Part::Input, None) => {
                found.cases.push(Case::new(file.case_name(), Data::File(file.path.clone()), None))
            }
            (Part::Input, Some(other)) => {
                found.errors.push(format!("{path} has no expected output: should {other} end in .out?"))
            }
            (Part::Expected, None) => {
                found.errors.push(format!("{path} has no input file: add its input beside it, or remove it"))
            }
            (Part::Expected, Some(other)) => {
                found.errors.push(format!("{path} has no input file: should {other} end in .in?"))
            }
        }
    }
    found.errors.sort();
}

/// Inputs that differ only in their extensions keep those in their names.
fn give_distinct_names(cases: &mut [Case]) {
    cases.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    for case in cases.chunk_by_mut(|a, b| a.name == b.name).filter(|namesakes| namesakes.len() > 1).flatten()
    {
        let folders = case.name.rfind('/').map_or(0, |slash| slash + 1);
        case.name.replace_range(folders.., &case.input.path().map(files::name).unwrap_or_default());
    }
}
