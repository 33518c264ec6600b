//! Reads the submissions as a class's, or as one student's.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Options;
use super::store::{Store, UNPACKED};
use crate::formats::class::{Delivery, HandIn, Reader};
use crate::languages::Languages;
use crate::model::{Events, Problem};
use crate::support::files::{self, shown};
use crate::support::text::{count, fold_name};

pub fn receive(
    path: &Path,
    store: &Store,
    options: &Options,
    problems: &[Problem],
    languages: &Languages,
    events: &Events,
) -> Result<Delivery> {
    let mut ignored = vec![store.folder().to_owned()];
    ignored.extend(options.feedback.iter().filter_map(|folder| dunce::canonicalize(folder).ok()));
    if !options.is_one_author {
        for folder in files::entries(path) {
            if folder != store.folder() && Store::is_at(&folder) {
                events.warning(format_args!("left out {}, which holds earlier results", shown(&folder)));
                ignored.push(folder);
            }
        }
    }
    let reader = Reader { unpacked: &store.guarded_folder(UNPACKED)?, ignored: &ignored };
    let class = reader.read_class(path)?;
    if !options.is_one_author {
        return Ok(class);
    }
    // One student's files lie loose, or in folders for the problems or for a build.
    let is_own_folder = |name: &str| {
        ["src", "include", "lib", "test", "tests"].contains(&name)
            || problems.iter().any(|problem| fold_name(&problem.name) == fold_name(name))
    };
    let has_source =
        |hand_in: &&HandIn| hand_in.files.iter().any(|file| languages.of_file(&file.path).is_some());
    let authors: Vec<_> =
        class.hand_ins.iter().filter(has_source).map(|hand_in| &hand_in.author.name).collect();
    let is_class = class.strays.is_empty() && authors.len() == class.hand_ins.len() && !authors.is_empty();
    if !is_class || authors.iter().any(|name| is_own_folder(name)) {
        return Ok(reader.read_one(path));
    }
    ensure!(
        authors.len() == 1,
        "--gradescope writes one student's result, and {} has {}: name one's own folder",
        shown(path),
        count(authors.len(), "author")
    );
    Ok(class)
}
