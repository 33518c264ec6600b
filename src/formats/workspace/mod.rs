//! A workspace: `cases/`, `solutions/` and `judge.toml`.

mod authoring;
mod contests;
mod heuristic;
mod lookup;
mod select;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

pub use self::contests::Contests;
pub use self::select::{Request, Selection};
use super::cases::{Found, scan_folder};
use super::settings::{self, Settings};
use crate::formats::sites::Site;
use crate::formats::{archive, packages};
use crate::languages::Languages;
use crate::model::{Expectation, Origin, Problem, Role, Solution, Source, Verdict};
use crate::support::cache::Cache;
use crate::support::files;
use crate::support::text::fold_name;

pub struct Workspace {
    /// Absent outside any workspace, where only files and packages can be named.
    pub root: Option<PathBuf>,
    pub settings: Settings,
    pub languages: Languages,
    /// What `solutions/` holds, by the folded name of its problem.
    solutions: OnceLock<BTreeMap<String, Vec<PathBuf>>>,
}

/// The problem that a file or folder is named after.
pub fn problem_name(path: &Path) -> String {
    if path.is_dir() { files::name(path) } else { files::stem(path) }
}

impl Workspace {
    /// The nearest one from the current folder upward.
    pub fn find() -> Result<Self> {
        Self::find_from(&std::env::current_dir().context("cannot tell the current folder")?)
    }

    pub fn find_from(start: &Path) -> Result<Self> {
        let root = start.ancestors().find(|folder| folder.join("cases").is_dir());
        let mut settings = Settings::read(&files::entries(root.unwrap_or(start)), "judge.toml")?;
        if settings.path.as_os_str().is_empty()
            && let Some(home) = root.and_then(Contests::home_of)
        {
            settings = Settings::read(&files::entries(home), "judge.toml")?;
        }
        let languages = Languages::new(settings.language_changes())
            .map_err(|error| settings.error("languages", error))?;
        Ok(Self { root: root.map(Path::to_owned), settings, languages, solutions: OnceLock::new() })
    }

    pub fn require_root(&self) -> Result<&Path> {
        self.root.as_deref().context(
            "there is no `cases/` folder here or above: run `judge init`, or name a source file or a package",
        )
    }

    /// Results that were written into `cases/` would be read as problems or cases from then on.
    pub fn check_outside_cases(&self, results: &Path) -> Result<()> {
        let Some(root) = &self.root else { return Ok(()) };
        let path = std::path::absolute(results)?;
        let existing = path.ancestors().find_map(|folder| dunce::canonicalize(folder).ok());
        ensure!(
            !existing.is_some_and(|folder| folder.starts_with(root.join("cases"))),
            "{} is among the cases, and would be read as part of them: choose a folder outside `cases/`",
            files::shown(results)
        );
        Ok(())
    }

    fn solutions_folder(&self) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join("solutions"))
    }

    /// The folders and packages in `cases/`.
    pub fn problem_paths(&self) -> Vec<PathBuf> {
        let listed = self.root.iter().flat_map(|root| files::entries(&root.join("cases")));
        listed.filter(|path| !path.is_file() || packages::is_package(path)).collect()
    }

    /// Those of `problem_paths` that came with the current contest.
    pub fn round_paths(&self) -> Vec<PathBuf> {
        let contests = self.root.as_deref().map(Contests::of).unwrap_or_default();
        let Some(contest) = contests.current().filter(|it| it.folder.as_os_str().is_empty()) else {
            return Vec::new();
        };
        let mut paths = self.problem_paths();
        paths.retain(|path| contest.problems.contains(&problem_name(path)));
        paths
    }

    /// The files and folders in `solutions/`, by the folded name of their problem.
    pub(super) fn solution_paths(&self) -> &BTreeMap<String, Vec<PathBuf>> {
        self.solutions.get_or_init(|| {
            let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for path in self.root.iter().flat_map(|root| files::entries(&root.join("solutions"))) {
                by_name.entry(fold_name(&problem_name(&path))).or_default().push(path);
            }
            by_name
        })
    }

    pub(super) fn is_source(&self, path: &Path) -> bool {
        self.languages.of_file(path).is_some() && path.is_file()
    }

    /// Reads a folder of cases or a package, with the workspace's solutions of the same name.
    pub fn read_problem(&self, path: &Path) -> Result<Problem> {
        let name = problem_name(path);
        let own = self.solutions_of(&name);
        let mut problem = if let Some(folder) = unpacked_cases(path)? {
            Problem {
                origin: Origin::Package,
                secrets: vec![folder.clone()],
                ..self.read_folder(name, &folder, own)?
            }
        } else if packages::is_package(path) {
            let mut package = packages::read(path, &self.languages, Cache::open()?.root())?;
            // The user's own solution takes over from the package's.
            for solution in &mut package.solutions {
                if solution.role == Role::Main && !own.is_empty() {
                    solution.role = Role::Other;
                }
            }
            // Where `cases/` has another problem of this name, only its settings say what the rest should get.
            let is_namesake = self.path_named(&name).is_some_and(|other| !packages::is_package(&other));
            let own = own.into_iter().filter(|solution| !is_namesake || solution.role != Role::Other);
            package.solutions.splice(0..0, own);
            Site::of(&self.settings.sites, &package, self.settings.chosen_site.as_deref())?
                .apply_build(&mut package);
            Problem { name, ..package }
        } else {
            self.read_folder(name, path, own)?
        };
        problem.secrets.push(path.to_owned());
        Ok(problem)
    }

    fn read_folder(&self, name: String, folder: &Path, solutions: Vec<Solution>) -> Result<Problem> {
        let Found { cases, errors, others, strays, stale_answers } = scan_folder(folder);
        let authoring = self.authoring(folder, &others)?;
        let others: Vec<_> = others.into_iter().filter(|path| path.parent() == Some(folder)).collect();
        let settings = Settings::read(&others, "problem.toml")?.for_one_problem()?;
        let mut problem = Problem {
            name,
            origin: Origin::Folder,
            folder: folder.to_owned(),
            cases,
            solutions,
            authoring,
            errors,
            ..Problem::default()
        };
        if !strays.is_empty() {
            problem
                .warnings
                .push(format!("not named like a case, and so not judged: {}", files::some_of(&strays)));
        }
        if !stale_answers.is_empty() {
            let names = files::some_of(&stale_answers);
            problem
                .warnings
                .push(format!("accepted before its case changed, and so no longer right: {names}"));
        }
        settings::apply(&[&self.settings, &settings], &mut problem)?;
        settings.apply_language(&self.languages, &mut problem)?;
        self.settings.add_graders(&self.languages, &mut problem)?;
        settings.add_graders(&self.languages, &mut problem)?;
        self.settings.apply_expectations(&mut problem, false);
        settings.apply_expectations(&mut problem, true);
        Ok(problem)
    }

    pub(super) fn solutions_of(&self, name: &str) -> Vec<Solution> {
        let paths = self.solution_paths().get(&fold_name(name)).map_or(&[][..], Vec::as_slice);
        let mains: Vec<_> = paths
            .iter()
            .filter(|path| self.is_source(path))
            .map(|path| solution(path.clone(), Role::Main))
            .collect();
        let others =
            paths.iter().flat_map(|folder| files::entries(folder)).filter(|path| self.is_source(path));
        let others = others.map(|path| match fold_name(&files::stem(&path)).as_str() {
            "brute" => solution(path, Role::Reference),
            "main" | "solution" if mains.is_empty() => solution(path, Role::Main),
            _ => solution(path, Role::Other),
        });
        mains.iter().cloned().chain(others).collect()
    }
}

/// The folder of cases that a zip holds, if it is a zip of that and not of a package.
pub fn unpacked_cases(path: &Path) -> Result<Option<PathBuf>> {
    if files::extension(path) != "zip" || !path.is_file() {
        return Ok(None);
    }
    let mut folder = archive::unpack(path, Cache::open()?.root()).with_context(|| files::shown(path))?;
    loop {
        let entries = files::entries(&folder);
        if packages::is_package(&folder) || entries.iter().any(|entry| packages::is_package(entry)) {
            return Ok(None);
        }
        match &entries[..] {
            [only] if only.is_dir() && !only.is_symlink() => folder.clone_from(only),
            _ if scan_folder(&folder).cases.is_empty() => return Ok(None),
            _ => return Ok(Some(folder)),
        }
    }
}

pub(super) fn solution(path: PathBuf, role: Role) -> Solution {
    let verdicts: &[_] = if role == Role::Reference { &[Verdict::Ac, Verdict::Tle] } else { &[Verdict::Ac] };
    Solution { source: Source::new(path), role, expectation: Expectation::one_of(verdicts) }
}
