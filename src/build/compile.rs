//! Builds one unit: finds it in the cache, or runs its compiler confined and keeps what that wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::cache::{self, Entry};
use super::crates::Crates;
use super::language::{Family, Language, Values, Words, fill};
use super::tools::Tool;
use super::unit::Unit;
use super::{BuildError, Builder, Mode, access, scan};
use crate::content::Content;
use crate::model::{Ending, Limits, Program, Source, WarmStart};
use crate::run::{Call, Executor, Stderr};
use crate::{files, sys, text};

const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2 << 30, output: Some(64 << 20) };
const DEPENDENCIES: &str = "dependencies.d";
/// Marks a preparation that this compiler cannot do.
const REFUSED: &str = "refused";

pub struct Recipe<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: &'a Language,
    pub unit: Unit,
    pub library: Vec<PathBuf>,
    pub secrets: &'a [PathBuf],
    pub mode: Mode,
}

/// What a recipe comes to on this machine.
struct Setup<'a> {
    tools: Vec<(&'a str, Tool)>,
    values: Values,
    /// The user's own headers and libraries.
    search_paths: Vec<PathBuf>,
    search_variables: Vec<(String, String)>,
    crates: Crates,
    standards: Vec<String>,
}

fn string(path: &Path) -> String {
    path.display().to_string()
}

/// The variables that every program gets. None of the user's secrets is among them.
pub fn environment(tools: &[(&str, Tool)]) -> Vec<(String, String)> {
    let folders =
        tools.iter().filter_map(|(_, tool)| tool.path.parent()).chain(sys::SYSTEM_PATH.iter().map(Path::new));
    let path = std::env::join_paths(folders).unwrap_or_default().display().to_string();
    let essential =
        sys::ESSENTIAL_VARIABLES.iter().filter_map(|&name| Some((name, std::env::var(name).ok()?)));
    let fixed = [("PATH", path), ("LANG", "C.UTF-8".to_owned())];
    fixed.into_iter().chain(essential).map(|(name, value)| (name.to_owned(), value)).collect()
}

impl Recipe<'_> {
    pub fn build(&self, executor: &mut Executor) -> Result<Program, BuildError> {
        let setup = self.set_up()?;
        let stamps: Vec<_> = setup.tools.iter().map(|(_, tool)| &tool.stamp).collect();
        let Language { compile, env, .. } = self.language;
        let settings = format!(
            "{compile:?} {env:?} {stamps:?} {:?} {:?} {:?} {}",
            setup.values,
            setup.standards,
            setup.search_variables,
            setup.crates.listing()
        );
        let copies = self.unit.copies.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        let parts: Vec<_> =
            [settings.as_bytes(), self.unit.text.as_bytes()].into_iter().chain(copies).collect();
        let entry =
            self.builder.cache.get_or_make(&cache::key(&parts), |folder| self.make(executor, &setup, folder));
        self.program(&setup, entry.map_err(|error| self.explain(error))?)
    }

    fn set_up(&self) -> Result<Setup<'_>, BuildError> {
        let Self { builder, language, unit, mode, .. } = self;
        let mut tools = builder.tools_of(language)?;
        let mut crates = Crates::default();
        if language.family == Family::Rust {
            tools.extend(builder.tool("cc", language).map(|linker| ("cc", linker)));
            crates = builder.crates(mode.sealed)?;
        }
        let pick = |usual: &Words, debug: &Option<Words>| {
            debug.as_ref().filter(|_| mode.debug).unwrap_or(usual).0.clone()
        };
        let mut flags = pick(&language.flags, &language.debug_flags);
        let mut search_paths =
            access::anchor_flags(&mut flags, builder.root.as_deref().unwrap_or(Path::new(".")));
        let mut search_variables = Vec::new();
        for &name in access::SEARCH_VARIABLES.iter().filter(|_| !mode.sealed) {
            let folders = access::search_path(name);
            search_variables.extend(
                std::env::join_paths(&folders)
                    .ok()
                    .filter(|list| !list.is_empty())
                    .map(|list| (name.to_owned(), list.display().to_string())),
            );
            search_paths.extend(folders);
        }
        // A file that is compiled where it lies finds its neighbours by itself.
        let library = &self.library[usize::from(unit.copies.is_empty()).min(self.library.len())..];
        let includes = self.source.include_folders.iter().chain(library).map(|folder| string(folder));
        let others = language.standards.iter().filter(|standard| crates.edition.as_ref() != Some(standard));
        let mut standards: Vec<_> = crates.edition.iter().chain(others).cloned().collect();
        standards = self.source.standard.clone().map_or(standards, |standard| vec![standard]);
        let values = vec![
            ("{flags}", flags),
            ("{run_flags}", pick(&language.run_flags, &language.debug_run_flags)),
            (
                "{include}",
                (!unit.copies.is_empty()).then(|| ".".to_owned()).into_iter().chain(includes).collect(),
            ),
            (
                "{stack_flag}",
                tools
                    .iter()
                    .take(1)
                    .filter_map(|(_, tool)| sys::stack_flag(&tool.path))
                    .map(str::to_owned)
                    .collect(),
            ),
            ("{dependencies}", vec![DEPENDENCIES.to_owned()]),
            ("{class}", vec![unit.class.clone()]),
            ("{home}", std::env::home_dir().iter().map(|home| string(home)).collect()),
            ("{kept}", vec![string(&builder.cache.root().join(format!("kept-{}", language.name)))]),
            ("{source}", vec![unit.entry.clone()]),
            ("{sources}", unit.sources(language)),
            ("{executable}", vec![format!("main{}", std::env::consts::EXE_SUFFIX)]),
            ("{folder}", vec![".".to_owned()]),
        ];
        Ok(Setup { tools, values, search_paths, search_variables, crates, standards })
    }

    /// Compiles in each standard until one works, and returns the files that were read.
    fn make(
        &self,
        executor: &mut Executor,
        setup: &Setup,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, BuildError> {
        if self.language.compile.0.is_empty() {
            for (name, bytes) in &self.unit.copies {
                files::create(&folder.join(name), bytes)?;
                sys::make_private(&folder.join(name)).context("cannot write to the build cache")?;
            }
            return Ok(Vec::new());
        }
        let mut first_complaint = None;
        let mut with_crates = setup.crates.are_named_in(&self.unit.text);
        let choices = setup
            .standards
            .iter()
            .map(std::slice::from_ref)
            .chain(setup.standards.is_empty().then_some(&[][..]));
        for (index, standard) in choices.enumerate() {
            let mut result = self.attempt(executor, setup, standard, with_crates, folder);
            let misses_a_crate =
                |complaint: &str| ["E0432", "E0433", "E0463"].iter().any(|code| complaint.contains(code));
            if index == 0
                && !with_crates
                && !setup.crates.is_empty()
                && matches!(&result, Err(BuildError::Rejected(complaint)) if misses_a_crate(complaint))
            {
                with_crates = true;
                result = self.attempt(executor, setup, standard, with_crates, folder);
            }
            match result {
                Err(BuildError::Rejected(complaint)) => first_complaint = first_complaint.or(Some(complaint)),
                other => return other,
            }
        }
        Err(BuildError::Rejected(first_complaint.unwrap_or_default()))
    }

    fn attempt(
        &self,
        executor: &mut Executor,
        setup: &Setup,
        standard: &[String],
        with_crates: bool,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, BuildError> {
        let mut values = [setup.values.clone(), vec![("{standard}", standard.to_vec())]].concat();
        let prepared = self.prepare(executor, setup, &values)?;
        let crates =
            with_crates.then(|| setup.crates.build(&setup.tools[0].1, &self.builder.cache)).transpose()?;
        let arguments = |part: &Option<(Entry, Vec<String>)>| {
            part.iter().flat_map(|(_, arguments)| arguments.clone()).collect()
        };
        values.extend([("{prepared}", arguments(&prepared)), ("{crates}", arguments(&crates))]);
        let parts = || prepared.iter().chain(&crates).map(|(entry, _)| entry);

        let mut readable: Vec<_> = parts().map(|entry| entry.folder.clone()).collect();
        let mut inputs: Vec<_> = parts().flat_map(|entry| entry.inputs.clone()).collect();
        if !self.mode.sealed {
            let folders = [&self.source.include_folders[..], &self.library, &setup.search_paths].concat();
            let named = scan::included_files(&self.source.path, &self.unit.text, &folders);
            let modules = named
                .iter()
                .filter(|path| files::extension(path) == "rs")
                .filter_map(|path| path.parent().map(Path::to_owned));
            let solutions = self.builder.root.iter().map(|root| root.join("solutions"));
            let cases =
                self.builder.root.iter().filter(|_| !self.secrets.is_empty()).map(|root| root.join("cases"));
            let hidden: Vec<_> = self.secrets.iter().cloned().chain(cases).collect();
            readable.extend(access::all_but(
                folders.iter().cloned().chain(modules).chain(solutions).collect(),
                &hidden,
            ));
            inputs.extend(
                named.iter().cloned().chain(self.unit.copies.is_empty().then(|| self.source.path.clone())),
            );
            readable.extend(
                named
                    .into_iter()
                    .chain([self.source.path.clone()])
                    .filter(|path| path.is_file() && path.to_str().is_some()),
            );
        }
        let copies =
            self.unit.copies.iter().map(|(name, bytes)| (name.clone(), Content::Bytes(bytes))).collect();
        let compiler = self.compiler(setup, &self.language.compile, &values, readable)?;
        inputs.extend(run_compiler(executor, &compiler, copies, folder)?);
        inputs.retain(|path| !path.starts_with(self.builder.cache.root()) && path.to_str().is_some());
        Ok(inputs)
    }

    /// The language's preparation, where it applies and works, and the arguments that use it.
    fn prepare(
        &self,
        executor: &mut Executor,
        setup: &Setup,
        values: &Values,
    ) -> Result<Option<(Entry, Vec<String>)>, BuildError> {
        let Some(step) = &self.language.prepare else { return Ok(None) };
        let applies =
            || scan::starts_with(&self.unit.text, &step.text) && self.unit.sources(self.language).len() == 1;
        let is_same_tool = step.command.0.first() == self.language.compile.0.first();
        if !self.language.compile.mention("{prepared}")
            || !is_same_tool
            || step.only_if_source_starts_so && !applies()
        {
            return Ok(None);
        }
        let readable = if self.mode.sealed {
            Vec::new()
        } else {
            access::all_but(setup.search_paths.clone(), self.secrets)
        };
        let compiler = self.compiler(setup, &step.command, values, readable)?;
        let key = format!(
            "{:?} {} {} {:?}",
            compiler.command, step.text, setup.tools[0].1.stamp, setup.search_variables
        );
        let entry = self.builder.cache.get_or_make(&cache::key(&[key.as_bytes()]), |folder| {
            match run_compiler(
                executor,
                &compiler,
                vec![(step.file.clone(), Content::Bytes(step.text.as_bytes()))],
                folder,
            ) {
                Err(BuildError::Rejected(_)) => {
                    Ok(files::create(&folder.join(REFUSED), "").map(|()| Vec::new())?)
                }
                other => other,
            }
        })?;
        let arguments = step.gives.fill(&vec![("{folder}", vec![string(&entry.folder)])]);
        Ok((!entry.folder.join(REFUSED).exists()).then_some((entry, arguments)))
    }

    /// A program with what compilers and solutions share: its command, tools and environment.
    fn command(&self, setup: &Setup, words: &Words, values: &Values, readable: Vec<PathBuf>) -> Program {
        let mut command = words.fill(values);
        if let Some((_, tool)) =
            setup.tools.iter().find(|(name, _)| command.first().is_some_and(|first| first == name))
        {
            command[0] = string(&tool.path);
        }
        let own = self.language.env.iter().chain(self.language.debug_env.iter().filter(|_| self.mode.debug));
        let own = own.filter_map(|(name, value)| Some((name.clone(), fill(value, values).pop()?)));
        let homes = setup.tools.iter().flat_map(|(_, tool)| tool.homes());
        let granted = self.language.readable.iter().flat_map(|path| fill(path, values)).map(PathBuf::from);
        Program {
            command,
            env: own.chain(environment(&setup.tools)).collect(),
            readable: [self.builder.readable(homes.chain(granted).collect(), self.secrets), readable]
                .concat(),
            ..Program::default()
        }
    }

    fn compiler(
        &self,
        setup: &Setup,
        words: &Words,
        values: &Values,
        readable: Vec<PathBuf>,
    ) -> Result<Program, BuildError> {
        let mut compiler = Program { is_compiler: true, ..self.command(setup, words, values, readable) };
        compiler.env.extend(
            setup.search_variables.iter().cloned().chain([("CCACHE_DISABLE".to_owned(), "1".to_owned())]),
        );
        if self.language.env.values().any(|value| value.contains("{kept}")) {
            compiler.writable.push(self.builder.cache.kept_folder(&self.language.name)?);
        }
        Ok(compiler)
    }

    fn program(&self, setup: &Setup, entry: Entry) -> Result<Program, BuildError> {
        let inside = |names: &[String]| names.iter().map(|name| string(&entry.folder.join(name))).collect();
        let mut values = setup.values.clone();
        for (name, choices) in &mut values {
            match *name {
                "{source}" | "{sources}" | "{executable}" => *choices = inside(choices),
                "{folder}" => *choices = vec![string(&entry.folder)],
                _ => {}
            }
        }
        let default = Words(vec!["{executable}".to_owned()]);
        let run = if self.language.run.0.is_empty() { &default } else { &self.language.run };
        let program = self.command(setup, run, &values, vec![entry.folder.clone()]);
        let script = string(&entry.folder.join(&self.unit.entry));
        let warm_start = match program.command.split_last() {
            _ if self.mode.debug => None,
            Some((last, before)) if self.language.family == Family::Python && *last == script => {
                Some(WarmStart::Interpreter(
                    [before, &["-c".to_owned(), include_str!("hold.py").to_owned(), script]].concat(),
                ))
            }
            Some((only, [])) => sys::is_dynamically_linked(Path::new(only)).then_some(WarmStart::Native),
            _ => None,
        };
        let own_files = entry.inputs.into_iter().filter(|path| !cache::is_installed(path));
        Ok(Program {
            warm_start,
            has_driver: self.unit.has_driver,
            is_debug: self.mode.debug,
            extra_memory: self.language.extra_memory.map_or(0, |size| size.0),
            out_of_memory: self.language.out_of_memory.clone(),
            renames: [
                vec![(format!("{}{}", entry.folder.display(), std::path::MAIN_SEPARATOR), String::new())],
                self.renames(),
            ]
            .concat(),
            warning: scan::reaches_outside(&self.unit.text),
            inputs: own_files
                .chain(self.unit.origins.values().cloned())
                .chain([self.source.path.clone()])
                .collect(),
            lease: Some(entry.lease),
            ..program
        })
    }

    fn renames(&self) -> Vec<(String, String)> {
        // Compilers put a colon after a file's name, and Python a quote.
        let copies = self.unit.origins.iter().flat_map(|(name, path)| {
            let path = files::shown(path);
            [":", "\""].map(|after| {
                [
                    (format!("./{name}{after}"), format!("{path}{after}")),
                    (format!("{name}{after}"), format!("{path}{after}")),
                ]
            })
        });
        let current = std::env::current_dir().ok().filter(|current| current.parent().is_some());
        let current = current
            .map(|current| (format!("{}{}", current.display(), std::path::MAIN_SEPARATOR), String::new()));
        copies.flatten().chain(current).collect()
    }

    /// Puts the user's paths into a compiler's complaint, and adds causes that it leaves obscure.
    fn explain(&self, error: BuildError) -> BuildError {
        let BuildError::Rejected(complaint) = error else { return error };
        let mut complaint =
            Program { renames: self.renames(), ..Program::default() }.retell(complaint.trim_end());
        let own = files::read_text(&self.source.path).unwrap_or_default();
        if let Some(index) = scan::code_only(&own).lines().position(|line| line.contains('\u{a0}')) {
            complaint += &format!(
                "\n\nLine {} has no-break spaces (U+00A0), as text pasted from a web page does. Replace them with plain spaces.",
                index + 1
            );
        }
        if complaint.contains("Permission denied") {
            complaint += "\n\nCompilers are confined: they can read source files and the paths in your flags, but no cases or other files.";
        }
        BuildError::Rejected(complaint)
    }
}

/// Runs a compiler on `copies`, moves all that it leaves into `target`, and returns the files that it says it read.
fn run_compiler(
    executor: &mut Executor,
    compiler: &Program,
    copies: Vec<(String, Content)>,
    target: &Path,
) -> Result<Vec<PathBuf>, BuildError> {
    let execution =
        executor.execute(&Call { files: copies, stderr: Stderr::Merged, ..Call::new(compiler, LIMITS) })?;
    let output =
        execution.output.as_ref().map_or(Ok(Vec::new()), |file| Content::Written(file).head(64 << 10))?;
    let words = String::from_utf8_lossy(&output).replace(&format!("{}/", execution.folder.display()), "");
    let over = |limit: String| {
        Err(BuildError::Rejected(
            format!("{words}\nthe compiler was stopped at its limit of {limit}").trim_start().to_owned(),
        ))
    };
    match &execution.ending {
        Ending::Exited(0) => {}
        Ending::Exited(_)
            if words.contains("No space left on device") && sys::disk_is_full(&execution.folder) =>
        {
            return Err(anyhow!("the disk is full:\n{words}").into());
        }
        Ending::Exited(code) if words.trim().is_empty() => {
            return Err(BuildError::Rejected(format!("the compiler failed with exit code {code}")));
        }
        Ending::Exited(_) | Ending::OverOutput => return Err(BuildError::Rejected(words)),
        Ending::Crashed(how) if !how.contains("SIGKILL") && !how.contains("SIGTERM") => {
            return Err(BuildError::Rejected(format!("{words}\nthe compiler crashed: {how}")));
        }
        Ending::OverTime | Ending::Stalled => return over(text::duration(LIMITS.time)),
        Ending::OverMemory => return over(text::size(LIMITS.memory)),
        Ending::OverProcesses => return over("processes".to_owned()),
        Ending::Crashed(_) | Ending::Cancelled => return Err(anyhow!("the build was interrupted").into()),
    }
    let listed = files::read_text(&execution.folder.join(DEPENDENCIES)).unwrap_or_default();
    for (name, path) in files::tree(&execution.folder)? {
        let kept = target.join(name);
        fs::create_dir_all(kept.parent().unwrap_or(target))
            .and_then(|()| sys::make_private(&path))
            .and_then(|()| fs::rename(&path, &kept).or_else(|_| fs::copy(&path, &kept).map(drop)))
            .with_context(|| format!("cannot write to the build cache {}", target.display()))?;
    }
    Ok(scan::dependencies(&listed).into_iter().filter(|path| path.is_absolute()).collect())
}
