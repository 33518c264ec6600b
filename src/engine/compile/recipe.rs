//! Builds one unit: works out its commands, finds it in the cache, and describes the program that results.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compiler::{COMPILER_OUTPUT, CONFINED, DEPENDENCIES};
use super::crates::Crates;
use super::make::LINKED_WITH_HOLDER;
use super::toolchain::Toolchain;
use super::tools::Tool;
use super::unit::Unit;
use super::{BuildError, Builder, Mode, access, flags, scan};
use crate::languages::{Family, Language, Values, Words, fill};
use crate::model::{Data, SiteBuild, Source};
use crate::os;
use crate::sandbox::{Executor, Program, Renames, Runtime};
use crate::support::cache::{self, CachedFolder};
use crate::support::files;
use crate::support::fingerprint::Fingerprint;

pub struct Recipe<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub site: &'a SiteBuild,
    pub unit: Unit,
    pub library: Vec<PathBuf>,
    pub secrets: &'a [PathBuf],
    pub mode: Mode,
    pub is_tool: bool,
    pub may_be_static: bool,
}

/// What a recipe comes to on this machine.
pub struct Setup {
    pub values: Values,
    /// The user's own headers and libraries.
    pub search_paths: Vec<PathBuf>,
    pub search_variables: Vec<(String, String)>,
    pub crates: Crates,
    pub standards: Vec<String>,
}

pub fn string(path: &Path) -> String {
    path.display().to_string()
}

/// A variable that lists these folders, if there are any.
fn path_variable(name: &str, folders: &[PathBuf]) -> Option<(String, String)> {
    let list = std::env::join_paths(folders).ok().filter(|list| !list.is_empty())?;
    Some((name.to_owned(), list.display().to_string()))
}

/// The variables that every program gets. None of the user's secrets is among them.
pub fn environment(tools: &[(String, Tool)]) -> Vec<(String, String)> {
    // A wrapper that calls a program by its name must find that one first, and not itself.
    let programs = tools.iter().flat_map(|(_, tool)| tool.programs().rev());
    let folders = programs.filter_map(|path| path.parent()).chain(os::SYSTEM_PATH.iter().map(Path::new));
    let path = std::env::join_paths(folders).unwrap_or_default().display().to_string();
    let essential =
        os::ESSENTIAL_VARIABLES.iter().filter_map(|&name| Some((name, std::env::var(name).ok()?)));
    let fixed = [("PATH", path), ("LANG", "C.UTF-8".to_owned())];
    fixed.into_iter().chain(essential).map(|(name, value)| (name.to_owned(), value)).collect()
}

impl Recipe<'_> {
    pub fn build(&self, executor: &mut Executor) -> Result<Program, BuildError> {
        let setup = self.set_up()?;
        let Setup { values, standards, search_variables, crates, .. } = &setup;
        let settings = Fingerprint::of((
            (self.language, self.may_be_static, self.mode.sealed, self.toolchain.stamps()),
            (values, standards, search_variables, crates.listing()),
        ))?;
        let mut parts = vec![
            settings.as_str().as_bytes(),
            os::HOLDER_OBJECT.unwrap_or_default(),
            self.unit.text.as_bytes(),
        ];
        parts.extend(self.unit.copies.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        let entry =
            self.builder.cache.get_or_make(&cache::key(&parts), |folder| self.make(executor, &setup, folder));
        Ok(self.program(&setup, entry.map_err(|error| self.explain(error))?))
    }

    fn set_up(&self) -> Result<Setup, BuildError> {
        let Self { builder, language, mode, .. } = self;
        let crates = if language.family == Family::Rust {
            builder.crates(self.source, mode.sealed)?
        } else {
            Crates::default()
        };
        let mut flags = flags::to_compile(language, *mode, &self.site.undefined);
        for (text, more) in &language.tool_flags {
            if self.is_tool && self.unit.text.contains(text) {
                flags.extend_from_slice(&more.0);
            }
        }
        let mut search_paths =
            access::anchor_flags(&mut flags, builder.root.as_deref().unwrap_or(Path::new(".")));
        let mut search_variables = Vec::new();
        if !mode.sealed {
            for name in access::SEARCH_VARIABLES {
                let folders = access::search_path(name);
                search_variables.extend(path_variable(name, &folders));
                search_paths.extend(folders);
            }
        }
        let standards = self.standards(crates.edition.as_ref());
        Ok(Setup { values: self.values(flags), search_paths, search_variables, crates, standards })
    }

    /// Those to try, in order. The one that the source was written for comes first, if it is on offer.
    fn standards(&self, edition: Option<&String>) -> Vec<String> {
        if let Some(standard) = &self.source.standard {
            return vec![standard.clone()];
        }
        let mut standards = self.site.standards.clone();
        if standards.is_empty() {
            standards.clone_from(&self.language.standards);
            standards.extend(edition.filter(|edition| !self.language.standards.contains(edition)).cloned());
        }
        let own = edition.or(self.language.standards.first());
        standards.sort_by_key(|standard| Some(standard) != own);
        standards
    }

    fn values(&self, flags: Vec<String>) -> Values {
        let Self { builder, language, unit, .. } = self;
        let mut includes: Vec<_> = self.source.include_folders.iter().map(|folder| string(folder)).collect();
        if unit.copies.is_empty() {
            // A file that is compiled where it lies finds its neighbours by itself.
            includes.extend(self.library.iter().skip(1).map(|folder| string(folder)));
        } else {
            includes.insert(0, ".".to_owned());
            includes.extend(self.library.iter().map(|folder| string(folder)));
        }
        let stack_flag = self.toolchain.main_tool().and_then(|tool| os::stack_flag(&tool.path));
        let values = [
            ("{flags}", flags),
            ("{run_flags}", flags::to_run(language, self.mode, &self.site.undefined)),
            ("{include}", includes),
            ("{stack_flag}", Vec::from_iter(stack_flag.map(str::to_owned))),
            ("{dependencies}", vec![DEPENDENCIES.to_owned()]),
            ("{class}", vec![unit.class.clone()]),
            ("{home}", std::env::home_dir().iter().map(|home| string(home)).collect()),
            ("{kept}", vec![string(&builder.cache.root().join(format!("kept-{}", language.name)))]),
            ("{source}", vec![unit.entry.clone()]),
            ("{stem}", vec![string(&Path::new(&unit.entry).with_extension(""))]),
            ("{separator}", vec![os::PATH_SEPARATOR.to_owned()]),
            ("{sources}", unit.sources(language)),
            ("{executable}", vec![format!("main{}", std::env::consts::EXE_SUFFIX)]),
            ("{folder}", vec![".".to_owned()]),
        ];
        let values = values.into_iter().map(|(name, choices)| (name.to_owned(), choices));
        values.chain(self.toolchain.found.iter().cloned()).collect()
    }

    /// A program with what compilers and solutions share: its command, tools and environment.
    pub fn command(&self, words: &Words, values: &Values, readable: Vec<PathBuf>) -> Program {
        let Self { language, toolchain, .. } = self;
        let mut command = words.fill(values);
        if let Some((_, tool)) = toolchain.tools.iter().find(|(name, _)| command.first() == Some(name)) {
            command[0] = string(&tool.path);
        }
        let mut own = BTreeMap::from_iter(toolchain.packages.env.iter().cloned());
        own.extend(language.env.clone());
        if self.mode.debug {
            own.extend(language.debug_env.clone());
        }
        let mut env: Vec<_> =
            own.into_iter().filter_map(|(name, value)| Some((name, fill(&value, values).pop()?))).collect();
        env.extend(environment(&toolchain.tools));
        let mut granted = toolchain.readable();
        granted.extend(language.readable.iter().flat_map(|path| fill(path, values)).map(PathBuf::from));
        if let Some(variable) = &language.module_path
            && !self.mode.sealed
            && !language.env.contains_key(variable)
        {
            let mut folders = access::search_path(variable);
            folders.retain(|folder| !self.builder.is_working_folder(folder, self.source));
            env.extend(path_variable(variable, &folders));
            granted.extend(folders);
        }
        let readable = [self.builder.readable(granted, self.secrets), readable].concat();
        Program { command, env, readable, hidden: self.hidden(), ..Program::default() }
    }

    /// A sealed build is of somebody else's program, which may learn nothing of the secrets.
    fn hidden(&self) -> Vec<PathBuf> {
        if !self.mode.sealed {
            return Vec::new();
        }
        let temporary = dunce::canonicalize(std::env::temp_dir()).unwrap_or_default();
        let mut hidden: Vec<_> =
            self.secrets.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
        // It must still reach its working folder and its own build.
        hidden.retain(|path| !temporary.starts_with(path) && !self.builder.cache.root().starts_with(path));
        hidden.sort();
        hidden.dedup_by(|inner, outer| inner.starts_with(outer));
        hidden
    }

    fn program(&self, setup: &Setup, entry: CachedFolder) -> Program {
        let inside = |names: &[String]| names.iter().map(|name| string(&entry.folder.join(name))).collect();
        let mut values = setup.values.clone();
        for (name, choices) in &mut values {
            match name.as_str() {
                "{source}" | "{sources}" | "{executable}" => *choices = inside(choices),
                "{folder}" => *choices = vec![string(&entry.folder)],
                _ => {}
            }
        }
        if let Some(bytes) = self.site.stack {
            values.push(("{stack_mib}".to_owned(), vec![(bytes >> 20).max(1).to_string()]));
            values.push(("{stack_kib}".to_owned(), vec![(bytes >> 10).max(1).to_string()]));
        }
        let default = Words(vec!["{executable}".to_owned()]);
        let run = if self.language.run.0.is_empty() { &default } else { &self.language.run };
        let program = self.command(run, &values, vec![entry.folder.clone()]);
        let script = string(&entry.folder.join(&self.unit.entry));
        let is_surveyed = !self.toolchain.packages.folders.is_empty();
        let runtime = match program.command.as_slice() {
            _ if self.mode.debug => Runtime::Other,
            // Only Python itself answers the survey, and only it can be held.
            [.., last] if self.language.family == Family::Python && is_surveyed && *last == script => {
                Runtime::Python { may_show_hashes: scan::may_show_hashes(&self.unit.text) }
            }
            [only]
                if entry.folder.join(LINKED_WITH_HOLDER).exists()
                    || os::is_dynamically_linked(Path::new(only)) =>
            {
                Runtime::Native
            }
            _ => Runtime::Other,
        };
        let mut working_files = Vec::new();
        if self.unit.needs_own_files {
            let copies = self.unit.copies.iter().filter(|(name, _)| self.unit.grader.as_ref() != Some(name));
            working_files.extend(copies.map(|(name, content)| (name.clone(), Data::bytes(content))));
        }
        let mut renames = self.renames();
        renames
            .0
            .insert(0, (format!("{}{}", entry.folder.display(), std::path::MAIN_SEPARATOR), String::new()));
        let compiler_output = files::read_text(&entry.folder.join(COMPILER_OUTPUT)).unwrap_or_default();
        let own_files = entry.inputs.iter().filter(|path| !cache::is_installed(path) && path.is_file());
        Program {
            runtime,
            files: working_files,
            has_driver: self.unit.has_driver,
            is_debug: self.mode.debug,
            extra_memory: self.language.extra_memory.map_or(0, |size| size.0),
            out_of_memory: self.language.out_of_memory.clone(),
            uncaught: self.language.uncaught.clone(),
            compiler_output: renames.apply(&compiler_output),
            renames,
            warning: scan::reaches_outside(&self.unit.text, self.language),
            inputs: own_files
                .cloned()
                .chain(self.unit.origins.values().cloned())
                .chain([self.source.path.clone()])
                .collect(),
            build: Some(entry),
            ..program
        }
    }

    fn renames(&self) -> Renames {
        let mut renames = Vec::new();
        for (name, path) in &self.unit.origins {
            let path = files::shown(path);
            // What compilers and runtimes put after a file's name, when a line follows.
            for after in [":", "\"", "(", " line", " on line"] {
                renames.push((format!("./{name}{after}"), format!("{path}{after}")));
                renames.push((format!("{name}{after}"), format!("{path}{after}")));
            }
        }
        for header in self.language.prepare.iter().filter(|preparation| preparation.is_header) {
            renames.push((format!("{}:", header.file), format!("{}:", files::shown(&self.source.path))));
        }
        if let Ok(current) = std::env::current_dir()
            && current.parent().is_some()
        {
            renames.push((format!("{}{}", current.display(), std::path::MAIN_SEPARATOR), String::new()));
        }
        Renames(renames)
    }

    /// Puts the user's paths into a compiler's complaint, and adds causes that it leaves obscure.
    fn explain(&self, error: BuildError) -> BuildError {
        let BuildError::Rejected(complaint) = error else { return error };
        let mut complaint = self.renames().apply(complaint.trim_end());
        let own = files::read_text(&self.source.path).unwrap_or_default();
        if let Some(line) = scan::no_break_space(&own, self.language.family.syntax()) {
            complaint += &format!(
                "\n\nLine {line} has no-break spaces (U+00A0), as text pasted from a web page does. Replace them with plain spaces."
            );
        }
        if complaint.contains("Permission denied") {
            complaint += &format!("\n\n{CONFINED}");
        }
        if let [standard] = &self.site.standards[..]
            && self.source.standard.is_none()
            && self.language.standards.len() > 1
        {
            let site = &self.site.name;
            complaint += &format!("\n\nIt was compiled as {site} has it ({standard}).");
        }
        if self.language.family == Family::Rust && complaint.contains("unlinked crate") {
            complaint += "\n\nTo use a crate, add it under [dependencies] in solutions/Cargo.toml.";
        }
        BuildError::Rejected(complaint)
    }
}
