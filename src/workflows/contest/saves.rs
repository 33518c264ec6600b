//! Which saves matter to `--watch`, and what to judge after each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::formats::workspace::{Request, Workspace, problem_name};
use crate::languages::Languages;
use crate::model::{Findings, Problem};
use crate::support::files::{self, shown};
use crate::support::text::{self, fold_name};

/// Besides sources, what a build or a problem may read.
const OTHER_EXTENSIONS: [&str; 6] = ["toml", "h", "hh", "hpp", "hxx", "inc"];

pub struct Saves {
    /// Watches folders, never files: an editor that saves by renaming replaces the file.
    watcher: RecommendedWatcher,
    root: Option<PathBuf>,
    languages: Languages,
    /// What the command line asked for.
    request: Request,
    /// The names of the problems that the command line asked for, or with none, of those being judged.
    names: Vec<String>,
    /// The problems that have been judged alone, which are listed whatever contest they are from.
    visited: BTreeSet<String>,
    /// Folders in which every file counts.
    case_folders: BTreeSet<PathBuf>,
    /// For each file that a run needed, the solutions that it was needed for.
    readers: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// The PROBLEM words to judge next.
    pub focus: Vec<PathBuf>,
}

impl Saves {
    /// `on_change` is called on another thread, with every path that changes near the problems.
    pub fn start(request: Request, on_change: impl Fn(PathBuf) + Send + 'static) -> Result<Self> {
        let workspace = Workspace::of(&request)?;
        let handler = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            // Some systems report a folder as written whenever anything in it is.
            let is_write = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, notify::event::ModifyKind::Name(_)));
            event.paths.into_iter().filter(|path| !(is_write && path.is_dir())).for_each(&on_change);
        };
        let watcher =
            RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE));
        let selection = workspace.select(&request)?;
        ensure!(workspace.root.is_some() || !selection.problems.is_empty(), selection.errors.join("\n"));
        Ok(Self {
            watcher: watcher.context("cannot watch for saves")?,
            case_folders: workspace.root.iter().map(|root| root.join("cases")).collect(),
            root: workspace.root,
            languages: workspace.languages,
            focus: request.problems.clone(),
            request,
            names: Vec::new(),
            visited: BTreeSet::new(),
            readers: HashMap::new(),
        })
    }

    /// Watches all that the next run is known to need, and returns its problems.
    /// What cannot be read is for that run to report.
    pub fn prepare(&mut self) -> Result<Vec<Problem>> {
        let request = Request { problems: self.focus.clone(), ..self.request.clone() };
        let mut problems = Vec::new();
        if let Ok(workspace) = Workspace::of(&request) {
            problems = workspace.select(&request).unwrap_or_default().problems;
            if self.follows() || self.focus == self.request.problems {
                self.names = problems.iter().map(|problem| problem.name.clone()).collect();
            }
            self.languages = workspace.languages;
        }
        if let [only] = &problems[..] {
            self.visited.insert(only.name.clone());
        }
        for problem in &problems {
            self.note_files(problem);
        }
        self.watch_folders()?;
        Ok(problems)
    }

    fn note_files(&mut self, problem: &Problem) {
        let referees = problem.rules.referees().map(|it| &it.source);
        let sources = problem.solutions.iter().map(|solution| &solution.source).chain(referees);
        let mut paths: Vec<_> = sources.map(|source| source.path.as_path()).collect();
        // Cases that lie beside their solution share a folder with anything at all.
        if problem.solutions.iter().any(|it| it.source.path.parent() == Some(&problem.folder)) {
            let data = problem.cases.iter().flat_map(|case| [Some(&case.input), case.expected.as_ref()]);
            paths.extend(data.flatten().filter_map(|data| data.path()));
        } else {
            self.case_folders.insert(resolved(&problem.folder));
        }
        for path in paths {
            self.readers.entry(resolved(path)).or_default();
        }
    }

    /// The names of the problems that the player can turn to.
    pub fn listed(&self) -> Vec<String> {
        if !self.follows() {
            return self.names.clone();
        }
        let mut listed: Vec<_> = self.round().iter().map(|path| problem_name(path)).collect();
        listed.extend(self.visited.iter().cloned());
        listed.sort_by_cached_key(|name| text::natural_key(name));
        listed.dedup();
        listed
    }

    /// The current contest's problems, or else all. While `judge.toml` has a slip, there are none.
    fn round(&self) -> Vec<PathBuf> {
        let Some(Ok(workspace)) = self.root.as_deref().map(Workspace::find_from) else { return Vec::new() };
        let round = workspace.round_paths();
        if round.is_empty() { workspace.problem_paths() } else { round }
    }

    /// Leaves out the problems of earlier contests, unless the command line has named what to judge.
    pub fn turn_to_round(&mut self) {
        if self.follows()
            && let Ok(workspace) = Workspace::of(&self.request)
        {
            self.focus = workspace.round_paths();
        }
    }

    /// Whether a contest with a folder of its own has come since these saves were first watched.
    pub fn is_outdated(&self) -> bool {
        self.follows() && Workspace::of(&self.request).is_ok_and(|workspace| workspace.root != self.root)
    }

    /// Makes the problem of this name the only one to judge.
    pub fn turn_to(&mut self, name: &str) {
        let workspace =
            self.root.as_deref().map_or_else(|| Workspace::of(&self.request), Workspace::find_from);
        let Ok(workspace) = workspace else { return };
        if !self.follows() {
            let is_it = |word: &&PathBuf| workspace.problem(word).is_ok_and(|problem| problem.name == name);
            if let Some(word) = self.request.problems.iter().find(is_it) {
                self.focus = vec![word.clone()];
            }
        } else if let Some(path) = workspace.path_named(name) {
            self.focus = self.words_for(&path);
        } else if self.names != [name] {
            self.focus = vec![name.into()];
        }
    }

    /// Like `turn_to`, unless the command line has named the problems. Returns whether it turned.
    pub fn turn_to_new(&mut self, name: &str) -> bool {
        if self.follows() {
            self.visited.clear();
            self.turn_to(name);
        }
        self.follows()
    }

    /// Also watches the files that a run's builds read.
    pub fn learn(&mut self, findings: &Findings) -> Result<()> {
        for outcome in &findings.results {
            for input in outcome.inputs.iter().filter(|input| **input != outcome.solution) {
                self.readers.entry(resolved(input)).or_default().insert(outcome.solution.clone());
            }
        }
        self.watch_folders()
    }

    fn watch_folders(&mut self) -> Result<()> {
        let shallow = self.readers.keys().filter_map(|path| path.parent()).chain(self.root.as_deref());
        let deep =
            self.case_folders.iter().cloned().chain(self.root.iter().map(|root| root.join("solutions")));
        let mut wanted: BTreeMap<_, _> =
            shallow.map(|path| (path.to_owned(), RecursiveMode::NonRecursive)).collect();
        wanted.extend(deep.map(|path| (path, RecursiveMode::Recursive)));
        let mut watched: Vec<_> =
            self.watcher.watched_paths()?.into_iter().map(|it| (it.path, it.recursive_mode)).collect();
        for (folder, mode) in wanted {
            let covers = |(known, known_mode): &(PathBuf, RecursiveMode)| match known_mode {
                RecursiveMode::Recursive => folder.starts_with(known),
                RecursiveMode::NonRecursive => folder == *known && mode == *known_mode,
            };
            if folder.is_dir() && !watched.iter().any(covers) {
                self.watcher
                    .watch(&folder, mode)
                    .with_context(|| format!("cannot watch {}", shown(&folder)))?;
                watched.push((folder, mode));
            }
        }
        Ok(())
    }

    /// Whether a change to `path` could change a verdict that the user is waiting for.
    pub fn matters(&self, path: &Path) -> bool {
        if self.readers.get(path).is_some_and(|readers| !readers.is_empty()) {
            return true;
        }
        let inside =
            self.root.iter().chain(&self.case_folders).find_map(|folder| path.strip_prefix(folder).ok());
        let parts = inside.or(path.file_name().map(Path::new)).into_iter().flatten();
        if parts.map(|part| part.to_string_lossy()).any(|part| files::is_litter(&part) || part == "target") {
            return false;
        }
        let is_for_another = |name: String| {
            name != "lib" && name != "cargo" && !self.names.iter().any(|known| fold_name(known) == name)
        };
        if !self.follows() && !self.names.is_empty() && self.owner(path).is_some_and(is_for_another) {
            return self.readers.contains_key(path);
        }
        self.readers.contains_key(path)
            || self.case_folders.iter().any(|folder| path.starts_with(folder))
            || self.root.as_ref().is_some_and(|root| path == root.join("solutions"))
            || self.entry(path).is_some_and(|entry| entry == path && path.is_dir())
            || self.languages.of_file(path).is_some()
            || OTHER_EXTENSIONS.contains(&files::extension(path).as_str())
    }

    /// With no problem named, turns to the ones that these saves belong to.
    /// Returns false if what was being judged is gone, so that there is nothing to judge.
    pub fn follow(&mut self, saved: &BTreeSet<PathBuf>) -> bool {
        if !self.follows() {
            self.focus.clone_from(&self.request.problems);
            return true;
        }
        let words: BTreeSet<_> = saved.iter().flat_map(|path| self.words_for(path)).collect();
        if !words.is_empty() {
            // A problem's folder stands for its solutions too, which must not be judged twice.
            let folders: Vec<_> =
                words.iter().filter(|word| word.is_dir()).map(|it| self.owner(it)).collect();
            self.focus =
                words.into_iter().filter(|it| it.is_dir() || !folders.contains(&self.owner(it))).collect();
        }
        let had_focus = !self.focus.is_empty();
        self.focus.retain(|word| word.exists());
        !(had_focus && self.focus.is_empty())
    }

    fn follows(&self) -> bool {
        self.request.problems.is_empty() && self.request.solution.is_none()
    }

    /// Nothing, if the file is no reason to turn from the current problem.
    fn words_for(&self, path: &Path) -> Vec<PathBuf> {
        if let Some(readers) = self.readers.get(path).filter(|readers| !readers.is_empty()) {
            let is_current = |reader: &PathBuf| {
                let is_whole = |word: &PathBuf| word.is_dir() && self.owner(word) == self.owner(reader);
                self.focus.is_empty() || self.focus.iter().any(|word| word == reader || is_whole(word))
            };
            return if readers.iter().any(is_current) {
                Vec::new()
            } else {
                readers.iter().cloned().collect()
            };
        }
        if self.owner(path).as_deref() == Some("lib") {
            return Vec::new();
        }
        let Some(entry) = self.entry(path) else { return Vec::new() };
        if entry.parent().is_some_and(|parent| parent.ends_with("cases")) {
            // A brute force that was saved last must not stand in for the solution.
            let is_main = |word: &&PathBuf| {
                self.owner(word) == self.owner(path) && self.entry(word).as_ref() == Some(word)
            };
            let chosen = self.focus.iter().filter(is_main);
            return chosen.chain([&entry]).take(1).cloned().collect();
        }
        // A file in a new folder may be written before that folder is watched.
        let saved = if path.is_dir() { files::entries(path) } else { vec![path.to_owned()] };
        saved.into_iter().filter(|path| self.languages.of_file(path).is_some() && path.exists()).collect()
    }

    /// The entry of `cases/` or `solutions/` that is or holds `path`.
    fn entry(&self, path: &Path) -> Option<PathBuf> {
        let folders = ["cases", "solutions"].map(|name| Some(self.root.as_ref()?.join(name)));
        folders
            .iter()
            .flatten()
            .find_map(|folder| Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?)))
    }

    /// The folded name of the problem that `path` is filed under.
    fn owner(&self, path: &Path) -> Option<String> {
        let entry = self.entry(path)?;
        Some(fold_name(&problem_name(&entry)))
    }
}

/// The path that a change is reported under.
fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
