//! The class's submissions. Each distinct program is copied into the store and judged there, under a name that
//! is nobody's.

use std::collections::BTreeMap;
use std::path::{Component, MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};

use anyhow::{Result, ensure};

use super::assemble::Assembly;
use super::matching::Matcher;
use super::store::{PROGRAMS, Store};
use super::{alike, outputs};
use crate::formats::class::{Delivery, HandIn, HandedFile};
use crate::languages::Languages;
use crate::model::{Author, ByContent, Problem, Source, Unmatched};
use crate::support::files::{self, shown};
use crate::support::fingerprint::Fingerprint;
use crate::support::text::natural_key;

pub struct Submission {
    /// Indexes into the authors and the problems.
    pub author: usize,
    pub problem: usize,
    /// Where the author has the file that the program starts from.
    pub place: PathBuf,
    /// The copy that is judged, and the folder that holds it.
    pub source: Source,
    pub folder: PathBuf,
    /// Where the author has each file of the copy.
    places: Vec<(String, PathBuf)>,
    pub content: Fingerprint,
    pub skeleton: Fingerprint,
    /// If not, it is a folder of outputs.
    pub is_program: bool,
}

#[derive(Default)]
pub struct Class {
    pub authors: Vec<Author>,
    /// By author, and then in natural order of their files.
    pub submissions: Vec<Submission>,
    /// Files that are nobody's.
    pub strays: Vec<PathBuf>,
    /// Hidden files, backups and the like.
    pub litter: Vec<PathBuf>,
}

impl Class {
    pub fn of(
        delivery: Delivery,
        problems: &[Problem],
        languages: &Languages,
        store: &Store,
    ) -> Result<Self> {
        let Delivery { hand_ins, assignment, strays, litter } = delivery;
        let copies = store.guarded_folder(PROGRAMS)?;
        let mut class = Self { strays, litter, ..Self::default() };
        for HandIn { mut author, files, .. } in hand_ins {
            let matcher = Matcher { problems, languages, assignment: assignment.as_deref() };
            let codes = matcher.read(&files, &mut author.unmatched);
            let mut programs = matcher.programs(&codes);
            let mut with_outputs = Vec::new();
            for problem in (0..problems.len()).filter(|&index| problems[index].rules.takes_outputs) {
                let copied = outputs::of_problem(&matcher, problem, &files).and_then(|outputs| {
                    Submission::of_outputs(class.authors.len(), problem, &outputs, &copies)
                });
                match copied {
                    Ok(None) => continue,
                    Ok(Some(submission)) => class.submissions.push(submission),
                    Err(error) => {
                        author.unmatched.push(Unmatched::fault(folder_of(&files), format!("{error:#}")))
                    }
                }
                with_outputs.push(problem);
            }
            author.unmatched.extend(matcher.leftovers(&files, &codes, &programs, &with_outputs));
            programs.sort_by_cached_key(|(_, assembly)| natural_key(&assembly.start().file.name));
            for (problem, assembly) in programs {
                match Submission::copied(class.authors.len(), problem, &problems[problem], &assembly, &copies)
                {
                    Ok(submission) => class.submissions.push(submission),
                    Err(error) => {
                        let place = assembly.start().file.place.clone();
                        author.unmatched.push(Unmatched::fault(
                            place,
                            format!("cannot be copied to be built: {error:#}"),
                        ));
                    }
                }
            }
            class.authors.push(author);
        }
        Ok(class)
    }
}

fn keep_copy(path: &Path, bytes: &[u8]) -> Result<()> {
    if std::fs::read(path).is_ok_and(|copy| copy == bytes) { Ok(()) } else { files::replace(path, bytes) }
}

/// The innermost folder that holds them all.
fn folder_of<'a>(files: impl IntoIterator<Item = &'a HandedFile>) -> PathBuf {
    let places: Vec<_> = files.into_iter().map(|file| &file.place).collect();
    let mut folders = places.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    folders
        .find(|folder| places.iter().all(|place| place.starts_with(folder)))
        .map(Path::to_owned)
        .unwrap_or_default()
}

impl Submission {
    fn copied(
        author: usize,
        index: usize,
        problem: &Problem,
        assembly: &Assembly,
        copies: &Path,
    ) -> Result<Self> {
        let start = assembly.start();
        let has_neighbours = !problem.rules.harness.is_empty();
        let is_single = assembly.parts.len() == 1;
        // Only other files can care what a file is called.
        let nameless = format!("main.{}", files::extension(start.name()));
        let entry = if is_single && !has_neighbours { &nameless } else { &assembly.entry };
        let parts = assembly.parts.iter().map(|(name, part)| (if is_single { entry } else { name }, part));
        let parts: BTreeMap<_, _> = parts.collect();

        let hashes = parts.iter().map(|(name, part)| (name, Fingerprint::from(blake3::hash(&part.bytes))));
        let content = Fingerprint::of((entry, Vec::from_iter(hashes)))?;
        let folder = copies.join(content.as_str());
        for (name, part) in &parts {
            // A name may come from the source's own text.
            let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(stays_inside, "`{name}` is no name for a file");
            keep_copy(&folder.join(name), &part.bytes)?;
        }
        let mut source = Source::new(folder.join(entry));
        if !is_single {
            source = Source {
                language: start.language.map(|language| language.name.clone()),
                ..Source::new(&folder)
            };
            // A program that the problem adds may be where it all starts.
            if !has_neighbours {
                source.entry = Some(entry.clone());
            }
        }
        Ok(Self {
            author,
            problem: index,
            place: start.file.place.clone(),
            source,
            folder,
            places: parts
                .iter()
                .map(|(name, part)| ((*name).clone(), part.code.file.place.clone()))
                .collect(),
            content,
            skeleton: alike::skeleton(assembly)?,
            is_program: true,
        })
    }

    /// There is none without any output.
    fn of_outputs(
        author: usize,
        problem: usize,
        outputs: &[(String, &HandedFile)],
        copies: &Path,
    ) -> Result<Option<Self>> {
        if outputs.is_empty() {
            return Ok(None);
        }
        let contents = outputs.iter().map(|(name, file)| (name, ByContent(&file.path)));
        let content = Fingerprint::of(Vec::from_iter(contents))?;
        let folder = copies.join(content.as_str());
        for (name, file) in outputs {
            keep_copy(&folder.join(name), &files::read(&file.path)?)?;
        }
        Ok(Some(Self {
            author,
            problem,
            place: folder_of(outputs.iter().map(|(_, file)| *file)),
            source: Source::new(&folder),
            folder,
            places: outputs.iter().map(|(name, file)| (name.clone(), file.place.clone())).collect(),
            content,
            // Right outputs are alike, whoever made them.
            skeleton: Fingerprint::of(author)?,
            is_program: false,
        }))
    }

    /// Where the author has a file of the copy.
    pub fn place_of(&self, name: &Path) -> &Path {
        self.places.iter().find(|(own, _)| Path::new(own) == name).map_or(&self.place, |(_, place)| place)
    }

    /// Makes a message about the copy, whose folder it calls `folder`, name the author's own files.
    pub fn in_own_names(&self, message: &str, folder: &str) -> String {
        let mut message = message.to_owned();
        // Backwards, so that `a.c.inc` comes before `a.c`.
        for (name, place) in self.places.iter().rev() {
            let copy = format!("{folder}{MAIN_SEPARATOR}{}", name.replace('/', MAIN_SEPARATOR_STR));
            message = message.replace(&copy, &shown(place));
        }
        message
    }
}
