//! Compiles a unit that the cache lacks.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::compiler::run_compiler;
use super::precompiled::Precompiled;
use super::prepare::{self, OwnFiles, Part};
use super::recipe::{Recipe, Setup, string};
use super::standards::Standards;
use super::{BuildError, access, scan, unread};
use crate::languages::{Family, Preparation, Values, Words};
use crate::os;
use crate::sandbox::{Executor, Program};
use crate::support::cache::CachedFolder;
use crate::support::content::Content;
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, text};

/// The stem of the file that has a source without its precompiled preamble.
const AFTER_PREAMBLE: &str = "judge-after-preamble";
/// Marks a static program that can start warm.
pub const LINKED_WITH_HOLDER: &str = "holder";

/// One way to compile a unit.
struct Way {
    standard: Option<String>,
    with_crates: bool,
    may_be_static: bool,
    has_sanitizers: bool,
    may_precompile: bool,
}

/// `values`, with these in place of those of the same names.
pub fn with_values<const N: usize>(values: &Values, others: [(String, Vec<String>); N]) -> Values {
    let kept = values.iter().filter(|(name, _)| others.iter().all(|(other, _)| other != name));
    kept.cloned().chain(others.clone()).collect()
}

impl Recipe<'_> {
    /// Fills `folder` by the first way that works, and returns the files that were read.
    pub fn make(
        &self,
        executor: &mut Executor,
        setup: &Setup,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, BuildError> {
        if self.language.compile.0.is_empty() {
            for (name, bytes) in &self.unit.copies {
                files::create(&folder.join(name), bytes)?;
                os::make_private(&folder.join(name)).context("cannot write to the build cache")?;
            }
            return Ok(Vec::new());
        }
        let mut standards = Standards::new(self.language, &setup.standards);
        while self.is_remembered_unknown(standards.current()) && standards.skip_unknown() {}
        let mut way = Way {
            standard: standards.current().cloned(),
            with_crates: setup.crates.are_named_in(&self.unit.text),
            may_be_static: self.may_be_static,
            has_sanitizers: self.mode.debug,
            may_precompile: true,
        };
        let mut first_complaint = None;
        loop {
            let complaint = match self.attempt(executor, setup, &way, folder) {
                Err(BuildError::Rejected(complaint)) => complaint,
                other => return other,
            };
            let says = |signs: &[&str]| signs.iter().any(|sign| complaint.contains(sign));
            let is_linking = says(&["ld returned", "linker command failed"]);
            let has_another_way = if standards.is_unknown(&complaint) {
                self.builder.cache.remember(self.unknown_key(standards.current())?.as_str(), "");
                standards.skip_unknown()
            } else if !way.with_crates && !setup.crates.is_empty() && says(&["E0432", "E0433", "E0463"]) {
                way.with_crates = true;
                true
            } else if way.may_precompile
                && says(&["PCH file", "precompiled header", "option mismatch", "internal compiler"])
            {
                // Clang stops at a precompiled header that does not fit. The other two may be its fault as well.
                way.may_precompile = false;
                true
            } else if way.may_be_static && is_linking {
                // A global named like one of libc's own is an error only in a static program.
                way.may_be_static = false;
                true
            } else if way.has_sanitizers && is_linking && says(&["asan", "ubsan"]) {
                way.has_sanitizers = false;
                true
            } else {
                first_complaint.get_or_insert(complaint.clone());
                standards.skip_rejected()
            };
            if !has_another_way {
                return Err(BuildError::Rejected(first_complaint.unwrap_or(complaint)));
            }
            way.standard = standards.current().cloned();
        }
    }

    /// Spares each build the start of a compiler that would only refuse the standard again.
    fn is_remembered_unknown(&self, standard: Option<&String>) -> bool {
        standard.is_some()
            && self.unknown_key(standard).is_ok_and(|key| self.builder.cache.recall(key.as_str()).is_some())
    }

    fn unknown_key(&self, standard: Option<&String>) -> anyhow::Result<Fingerprint> {
        Fingerprint::of(("unknown standard", standard, &self.language.compile, self.toolchain.stamps()))
    }

    fn attempt(
        &self,
        executor: &mut Executor,
        setup: &Setup,
        way: &Way,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, BuildError> {
        let mut values = setup.values.clone();
        for (name, flags) in &mut values {
            if name == "{flags}" && self.mode.debug && !way.has_sanitizers {
                flags.extend_from_slice(&self.language.no_sanitizer_flags.0);
            }
        }
        values.push(("{standard}".to_owned(), Vec::from_iter(way.standard.clone())));
        let folders = [&self.source.include_folders[..], &self.library, &setup.search_paths].concat();
        let mut inputs = Vec::new();
        if !self.mode.sealed {
            let Self { source, unit, language, .. } = self;
            inputs.extend(scan::included_files(&source.path, &unit.text, &folders, &language.includes));
        }
        let mut prepared = Vec::new();
        let mut precompiled = Precompiled::default();
        let mut has_holder = false;
        for preparation in self.preparations(way) {
            if preparation.is_header {
                precompiled = self.precompiled(setup, preparation, &values, &inputs)?;
                prepared.extend(precompiled.header.take());
                continue;
            }
            let step = self.step(setup, preparation.clone(), &values, OwnFiles::default())?;
            let part = step.part(step.take(&self.builder.cache, executor)?);
            has_holder |= preparation.links_holder && part.is_some();
            prepared.extend(part);
        }
        let mut given = self.given_files();
        if let Some(rest) = &precompiled.rest {
            let name = format!("{AFTER_PREAMBLE}.{}", self.language.extensions[0]);
            given.push((name.clone(), Content::Bytes(rest)));
            let include = self.header_folders().iter().map(|folder| string(folder)).collect();
            values = with_values(
                &values,
                [("{sources}".to_owned(), vec![name]), ("{include}".to_owned(), include)],
            );
        }
        let mut crates = Vec::new();
        if way.with_crates
            && let Some(rustc) = self.toolchain.main_tool()
        {
            crates.push(setup.crates.build(rustc, &self.builder.cache)?);
        }
        let arguments = |parts: &[Part]| parts.iter().flat_map(|(_, arguments)| arguments.clone()).collect();
        values.push(("{prepared}".to_owned(), arguments(&prepared)));
        values.push(("{crates}".to_owned(), arguments(&crates)));
        let parts = || prepared.iter().chain(&crates).map(|(entry, _)| entry);

        let mut readable: Vec<_> = parts().map(|entry| entry.folder.clone()).collect();
        if !self.mode.sealed {
            readable.extend(self.users_files(&folders, &inputs));
            if self.unit.copies.is_empty() {
                inputs.push(self.source.path.clone());
            }
        }
        let compiler = self.compiler(setup, &self.language.compile, &values, readable)?;
        let read = run_compiler(executor, &compiler, given, folder);
        if read.is_err() {
            parts().try_for_each(CachedFolder::ensure_intact)?;
        }
        let read = read?;
        prepare::start_in_background(&precompiled.wanted, &self.builder.cache);
        // A solution may read its own build, and must find no grader's source there unless that is what runs.
        if let Some(grader) = &self.unit.grader
            && !self.language.run.mention("{source")
        {
            std::fs::remove_file(folder.join(grader)).context("cannot write to the build cache")?;
        }
        if has_holder {
            files::replace(&folder.join(LINKED_WITH_HOLDER), "")?;
        }
        if self.language.family == Family::C {
            let copies = self.unit.copies.values().chain(&precompiled.rest);
            let copies: Vec<_> = copies.map(|bytes| text::decode(bytes)).collect();
            inputs.extend(unread::named_headers(&read, &copies, &folders));
            inputs.extend(unread::system_shadows(&read, &setup.search_paths));
            inputs.extend(unread::libraries(&compiler.command, &setup.search_paths));
        }
        inputs.extend(read);
        inputs.extend(parts().flat_map(|entry| entry.inputs.clone()));
        inputs.retain(|path| !path.starts_with(self.builder.cache.root()) && path.to_str().is_some());
        Ok(inputs)
    }

    /// What the compiler finds in its working folder.
    fn given_files(&self) -> Vec<(String, Content<'_>)> {
        let of_language = self.language.files.iter().map(|(name, text)| (name, text.as_bytes()));
        let copies = self.unit.copies.iter().map(|(name, bytes)| (name, bytes.as_slice()));
        of_language.chain(copies).map(|(name, bytes)| (name.clone(), Content::Bytes(bytes))).collect()
    }

    /// What the compiler may read of the user's: the folders that it searches, and the files that the source names.
    pub(super) fn users_files(&self, folders: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        let named =
            named.iter().chain([&self.source.path]).filter(|path| path.is_file() && path.to_str().is_some());
        let modules =
            named.clone().filter(|path| files::extension(path) == "rs").filter_map(|path| path.parent());
        let in_workspace = |name| self.builder.root.as_ref().map(|root| root.join(name));
        let open =
            folders.iter().cloned().chain(modules.map(Path::to_owned)).chain(in_workspace("solutions"));
        // A checker has no secrets kept from it, and lies among the cases.
        let mut hidden = self.secrets.to_vec();
        if !hidden.is_empty() {
            hidden.extend(in_workspace("cases"));
        }
        access::all_but(open.collect(), &hidden).into_iter().chain(named.cloned()).collect()
    }

    /// The language's preparations that this way of building can use.
    fn preparations(&self, way: &Way) -> impl Iterator<Item = &Preparation> {
        let compile = &self.language.compile;
        self.language.prepare.iter().filter(move |step| {
            compile.mention("{prepared}")
                && step.command.0.first() == compile.0.first()
                && (!step.links_holder || way.may_be_static && os::HOLDER_OBJECT.is_some())
                && (!step.is_header || way.may_precompile)
        })
    }

    pub(super) fn compiler(
        &self,
        setup: &Setup,
        words: &Words,
        values: &Values,
        readable: Vec<PathBuf>,
    ) -> Result<Program, BuildError> {
        let mut compiler = Program { is_compiler: true, ..self.command(words, values, readable) };
        compiler.env.extend(
            setup.search_variables.iter().cloned().chain([("CCACHE_DISABLE".to_owned(), "1".to_owned())]),
        );
        if words.mention("{kept}") || self.language.env.values().any(|value| value.contains("{kept}")) {
            compiler.writable.push(self.builder.cache.kept_folder(&self.language.name)?);
        }
        Ok(compiler)
    }
}
