//! Chooses a precompiled header for a source: that of its own preamble, or else the language's usual one.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::BuildError;
use super::prepare::{OwnFiles, Part, Step};
use super::recipe::{Recipe, Setup};
use super::scan::{self, Preamble};
use crate::languages::{Preparation, Values};
use crate::support::files;

#[derive(Default)]
pub struct Precompiled {
    pub header: Option<Part>,
    /// What to compile in place of the source, if the header is its preamble.
    pub rest: Option<Vec<u8>>,
    /// The headers that would have served better, but are yet to be made.
    pub wanted: Vec<Step>,
}

impl Recipe<'_> {
    /// `named` are the files that the source includes.
    pub(super) fn precompiled(
        &self,
        setup: &Setup,
        usual: &Preparation,
        values: &Values,
        named: &[PathBuf],
    ) -> Result<Precompiled, BuildError> {
        let mut choices = Vec::new();
        if let Some((header, rest)) = self.split_source(named)?
            && header.trim_start() != usual.text
        {
            let own_files = self.own_files(&header, named);
            let own = Preparation { text: header, ..usual.clone() };
            choices.push((self.step(setup, own, values, own_files)?, Some(rest)));
        }
        if scan::starts_with(&self.unit.text, &usual.text) && self.unit.sources(self.language).len() == 1 {
            choices.push((self.step(setup, usual.clone(), values, OwnFiles::default())?, None));
        }
        let mut wanted = Vec::new();
        for (step, rest) in choices {
            let Some(done) = step.find(&self.builder.cache) else {
                // The usual one is made first, since it serves more sources.
                wanted.insert(0, step);
                continue;
            };
            if let Some(part) = step.part(done) {
                return Ok(Precompiled { header: Some(part), rest, wanted });
            }
        }
        Ok(Precompiled { wanted, ..Precompiled::default() })
    }

    /// The preamble, and the rest under the source's own name and line numbers. Only a solution that is compiled
    /// where it lies is split, since only such a one is edited again and again.
    fn split_source(&self, named: &[PathBuf]) -> Result<Option<(String, Vec<u8>)>, BuildError> {
        let has_pragma =
            |path: &PathBuf| files::read_text(path).is_ok_and(|text| scan::has_lasting_pragma(&text));
        if self.is_tool || !self.unit.copies.is_empty() || named.iter().any(has_pragma) {
            return Ok(None);
        }
        // Its strings must keep their bytes, in whatever encoding.
        let bytes = files::read(&self.source.path)?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let preamble = Preamble::of(text.trim_start_matches('\u{feff}'));
        let (Some(Preamble { header, lines, pragmas }), false) = (preamble, text.contains('\r')) else {
            return Ok(None);
        };
        let mut start = pragmas;
        let name = self.unit.entry.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        let _ = writeln!(start, "#line {} \"{name}\"", lines + 1);
        let rest = bytes.splitn(lines + 1, |&byte| byte == b'\n').last().unwrap_or_default();
        Ok(Some((header, [start.as_bytes(), rest].concat())))
    }

    /// A preamble that names none of the user's files is compiled without their folders, and so serves in any.
    fn own_files(&self, header: &str, named: &[PathBuf]) -> OwnFiles {
        let folders = self.header_folders();
        let is_there = |name: &&str| {
            Path::new(name).is_absolute() || folders.iter().any(|folder| folder.join(name).is_file())
        };
        if !scan::header_names(header).iter().any(is_there) {
            return OwnFiles::default();
        }
        OwnFiles { readable: self.users_files(&folders, named), folders }
    }

    /// Where the headers of a source are looked for, beginning with its own folder.
    pub(super) fn header_folders(&self) -> Vec<PathBuf> {
        let (own, library) = self.library.split_at(self.library.len().min(1));
        [own, &self.source.include_folders, library].concat()
    }
}
