//! Turns a `Source` into a `Program`, through a cache.

mod access;
mod compiler;
mod crates;
mod flags;
mod harness;
mod jar;
mod jvm;
mod make;
mod modules;
mod precompiled;
mod prepare;
mod recipe;
pub mod scan;
mod standards;
mod toolchain;
mod tools;
mod unit;
mod unread;
mod wrappers;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use anyhow::Result;
pub use prepare::{PREPARE_ARGUMENT, take_listed_steps};
use recipe::Recipe;
use toolchain::Toolchain;
use unit::{Surroundings, Unit};

use crate::languages::{Family, Language, Languages};
use crate::model::{Harness, Rules, Source};
use crate::os;
use crate::sandbox::{Executor, Program, Runtime};
use crate::support::cache::Cache;
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, lock};

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The compiler's words: the source is at fault.
    Rejected(String),
    /// Its language is unknown or not installed.
    Unavailable(String),
    /// The judge's side failed.
    Broken(String),
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Rejected(message) | Self::Unavailable(message) | Self::Broken(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for BuildError {}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(format!("{error:#}"))
    }
}

/// How solutions are built. Checkers and other tools are always built plainly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// With the language's checks, such as sanitizers, and with debug information.
    pub debug: bool,
    /// With debug information, for a debugger or a profiler.
    pub debug_info: bool,
    /// `LOCAL` is defined. Solutions may then open their author's files, or print more than the answer.
    pub local: bool,
    /// The compiler sees only the source, as on a site: no library, and no other file of the user's.
    pub sealed: bool,
}

/// What a program is built for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Neither it nor its compiler may read the `secrets`.
    Solution { rules: &'a Rules, secrets: &'a [PathBuf], mode: Mode },
    /// A checker, interactor, validator or generator.
    Tool,
    /// A tool that a library can be preloaded into.
    DynamicTool,
}

pub struct Builder {
    languages: Languages,
    /// The workspace's folder, if there is one.
    root: Option<PathBuf>,
    cache: Cache,
    /// By the name of their language.
    toolchains: Mutex<HashMap<String, Arc<OnceLock<FoundToolchain>>>>,
    /// It is built when it is first needed, if it can be.
    jvm_holder: OnceLock<Option<Program>>,
}

type FoundToolchain = Result<Arc<Toolchain>, BuildError>;

static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(access::system);

impl Builder {
    pub fn new(languages: Languages, root: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            languages,
            root,
            cache: Cache::open()?,
            toolchains: Mutex::default(),
            jvm_holder: OnceLock::new(),
        })
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    pub fn build(
        &self,
        executor: &mut Executor,
        source: &Source,
        purpose: Purpose,
    ) -> Result<Program, BuildError> {
        let mut program = self.build_alone(executor, source, purpose)?;
        self.add_jvm_holder(executor, &mut program);
        Ok(program)
    }

    fn build_alone(
        &self,
        executor: &mut Executor,
        source: &Source,
        purpose: Purpose,
    ) -> Result<Program, BuildError> {
        let path = std::path::absolute(&source.path).map_err(anyhow::Error::from)?;
        let source = &Source { path, ..source.clone() };
        let no_rules = Rules::default();
        let (rules, secrets, mode) = match purpose {
            Purpose::Solution { rules, secrets, mode } => (rules, secrets, mode),
            Purpose::Tool | Purpose::DynamicTool => (&no_rules, &[][..], Mode::default()),
        };
        if matches!(purpose, Purpose::Tool) && files::extension(&source.path) == "jar" {
            return self.jar(&source.path);
        }
        let scripts = Language::of_scripts(&source.path);
        let (language, harness) = match &scripts {
            Some(scripts) => (scripts, source.harness.clone().unwrap_or_default()),
            None => match self.harnessed(source, rules) {
                Err(_) if !mode.sealed && source.language.is_none() && os::is_executable(&source.path) => {
                    return Ok(self.ready_made(&source.path, secrets));
                }
                found => found?,
            },
        };
        let library = if mode.sealed { Vec::new() } else { self.library(source, language) };
        let unit = if source.path.is_dir() {
            let mut unit = Unit::of_folder(source, &harness)?;
            if scripts.is_none() {
                unit.choose_entry(source.entry.as_deref(), language)?;
            }
            unit
        } else {
            let signature = rules.signature();
            let around =
                Surroundings { harness: &harness, signature, library: &library, sealed: mode.sealed };
            Unit::of_file(source, language, &around)?
        };
        let toolchain = self.toolchain(language)?;
        let recipe = Recipe {
            builder: self,
            source,
            language,
            toolchain: &toolchain,
            site: &harness.site,
            unit,
            library,
            secrets,
            mode,
            is_tool: !matches!(purpose, Purpose::Solution { .. }),
            may_be_static: !mode.debug && !matches!(purpose, Purpose::DynamicTool),
        };
        recipe.build(executor)
    }

    /// The language that a source is built as here under these rules, and what is added to it.
    fn harnessed(&self, source: &Source, rules: &Rules) -> Result<(&Language, Harness), BuildError> {
        let (language, harness) = self.meant_build(source, rules)?;
        if let Some(fallback) = language.falls_back_to.as_ref().and_then(|name| self.languages.named(name))
            && self.toolchain(language).is_err()
            && self.toolchain(fallback).is_ok()
        {
            return Ok((fallback, harness));
        }
        Ok((language, harness))
    }

    /// The language that these rules want a source built as, whether or not it is installed.
    pub fn meant_language(&self, source: &Source, rules: &Rules) -> Result<&Language, BuildError> {
        Ok(self.meant_build(source, rules)?.0)
    }

    fn meant_build(&self, source: &Source, rules: &Rules) -> Result<(&Language, Harness), BuildError> {
        let own = self.language_of(source)?;
        let mut harness =
            source.harness.as_ref().or(rules.harness.get(&own.name)).cloned().unwrap_or_default();
        if let Some(of_kind) = rules.harness.get(own.kind()) {
            harness.site = of_kind.site.clone();
            if source.harness.is_none() && harness.grader.is_none() {
                harness.grader.clone_from(&of_kind.grader);
            }
        }
        // What the user has chosen outranks what the site is known to offer.
        if self.languages.is_changed(&own.name, "standards") {
            harness.site.standards.clear();
        }
        if own.like.is_some() || self.languages.is_changed(&own.name, "run") {
            harness.site.language = None;
        }
        let named = |name: &Option<String>| self.languages.named(name.as_ref()?);
        let language = named(&harness.language).or(named(&harness.site.language)).unwrap_or(own);
        Ok((language, harness))
    }

    /// The language that a source is in: a folder's is the one that most of its files are in.
    pub fn language_of(&self, source: &Source) -> Result<&Language, BuildError> {
        let shown = files::shown(&source.path);
        if !source.path.exists() {
            return Err(BuildError::Broken(format!("{shown} does not exist")));
        }
        let language = match &source.language {
            Some(name) => self.languages.named(name),
            None if source.path.is_dir() => {
                let found: Vec<_> = files::tree(&source.path)?
                    .iter()
                    .filter_map(|(_, path)| self.languages.of_file(path))
                    .collect();
                found
                    .iter()
                    .copied()
                    .max_by_key(|language| found.iter().filter(|other| other.name == language.name).count())
            }
            None => {
                self.languages.of_file(&source.path).map(|language| self.by_shebang(&source.path, language))
            }
        };
        let name = source.language.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        language.ok_or_else(|| BuildError::Unavailable(format!("{shown} is in no language that the judge knows{name}: add one under [languages] in judge.toml")))
    }

    fn by_shebang<'a>(&'a self, path: &Path, language: &'a Language) -> &'a Language {
        if language.shebangs.is_empty() {
            return language;
        }
        let text = files::read_text(path).unwrap_or_default();
        let line = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        let chosen = language.shebangs.iter().find(|(word, _)| line.contains(*word));
        chosen.and_then(|(_, name)| self.languages.named(name)).unwrap_or(language)
    }

    /// The version of the language's compiler or interpreter, and its path.
    pub fn version(&self, language: &Language) -> Result<(String, PathBuf), BuildError> {
        let toolchain = self.toolchain(language)?;
        Ok(toolchain
            .main_tool()
            .map(|tool| (tool.version(&self.cache), tool.path.clone()))
            .unwrap_or_default())
    }

    /// All that decides how this source is built and run, apart from its text: its language, tools and installed
    /// packages. It is the same on hosts that are set up alike.
    pub fn identity(&self, source: &Source, rules: &Rules) -> Result<Fingerprint, BuildError> {
        let (language, harness) = self.harnessed(source, rules)?;
        let toolchain = self.toolchain(language)?;
        let mut crates = crates::Crates::default();
        let mut imported = Vec::new();
        match language.family {
            Family::Rust => crates = self.crates(source, true)?,
            Family::Python => {
                let text = files::read_text(&source.path).unwrap_or_default();
                imported = modules::unversioned(&text, &toolchain.packages.folders);
            }
            Family::Plain | Family::C | Family::Java => {}
        }
        let installed = (toolchain.identity(&self.cache)?, imported, &crates.edition, crates.listing());
        Ok(Fingerprint::of((language, harness, installed))?)
    }

    /// Where a C or C++ source finds the user's headers, apart from its own folder.
    pub fn header_folders(&self, source: &Source) -> Result<Vec<PathBuf>, BuildError> {
        let mut flags = self.language_of(source)?.flags.0.clone();
        let by_flags = access::anchor_flags(&mut flags, self.root.as_deref().unwrap_or(Path::new(".")));
        let library = self.root.iter().map(|root| root.join("solutions").join("lib"));
        let by_variables = access::SEARCH_VARIABLES.iter().flat_map(|name| access::search_path(name));
        Ok(library.chain(by_flags).chain(by_variables).filter(|path| path.is_dir()).collect())
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// The folders that a source's own modules and headers may be in.
    fn library(&self, source: &Source, language: &Language) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        if source.path.is_file() {
            folders.extend(source.path.parent().map(Path::to_owned));
        }
        folders.extend(self.root.iter().map(|root| root.join("solutions").join("lib")));
        let listed = language.module_path.iter().flat_map(|variable| access::search_path(variable));
        folders.extend(listed.filter(|folder| self.is_working_folder(folder, source)));
        folders
    }

    /// Whether a folder is among the user's solutions and cases. Modules are copied from such a one, and it stays closed.
    fn is_working_folder(&self, folder: &Path, source: &Source) -> bool {
        let Ok(folder) = dunce::canonicalize(folder) else { return false };
        let is_in_workspace = self.root.as_ref().is_some_and(|root| folder.starts_with(root));
        is_in_workspace || source.path.starts_with(&folder) || access::is_too_wide(&folder)
    }

    fn crates(&self, source: &Source, sealed: bool) -> Result<crates::Crates> {
        match source.package.clone().or_else(|| Some(self.root.as_ref()?.join("solutions"))) {
            Some(package) => crates::Crates::of(&package, sealed),
            None => Ok(crates::Crates::default()),
        }
    }

    fn toolchain(&self, language: &Language) -> FoundToolchain {
        let cell = lock(&self.toolchains).entry(language.name.clone()).or_default().clone();
        cell.get_or_init(|| Toolchain::of(language, &self.cache).map(Arc::new)).clone()
    }

    /// The system's files and `more`, without the workspace, the cache or any answer that lies among them.
    fn readable(&self, more: Vec<PathBuf>, secrets: &[PathBuf]) -> Vec<PathBuf> {
        let hidden = [secrets, self.root.as_slice(), &[self.cache.root().to_owned()]].concat();
        access::all_but([&SYSTEM[..], &more].concat(), &hidden)
    }

    /// An executable that is run as it is.
    fn ready_made(&self, path: &Path, secrets: &[PathBuf]) -> Program {
        Program {
            command: vec![path.display().to_string()],
            env: recipe::environment(&[]),
            runtime: if os::is_dynamically_linked(path) { Runtime::Native } else { Runtime::Other },
            readable: [self.readable(Vec::new(), secrets), vec![path.to_owned()]].concat(),
            out_of_memory: self
                .languages
                .all()
                .iter()
                .flat_map(|language| language.out_of_memory.clone())
                .collect(),
            inputs: vec![path.to_owned()],
            ..Program::default()
        }
    }
}
