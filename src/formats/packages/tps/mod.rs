//! Tasks of TPS, the IOI's task preparation system.

mod plan;
mod solutions;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::plan::{Test, TestSet};
use super::{Format, OUTPUT_ONLY_TIME, Surroundings, entries, inside, neighbours};
use crate::formats::{mebibytes, seconds};
use crate::languages::Languages;
use crate::model::{
    Aggregate, Case, Check, Comparison, Data, Grader, Group, Harness, InputRecipe, Interface, Limits,
    Listing, MOST_COPIES, Maker, Member, Problem, Protocol, Recipe, Referee, Role, Rules, Scoring, Source,
    Validator,
};
use crate::support::files;
use crate::support::fingerprint::Fingerprint;

pub(super) const FORMAT: Format = Format { name: "TPS", manifest: "problem.json", is_package, read };

/// `problem.json`.
#[derive(Deserialize)]
struct Task {
    name: String,
    r#type: String,
    /// In seconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    has_grader: Option<bool>,
    has_checker: Option<bool>,
    grader_name: Option<String>,
    num_processes: Option<usize>,
}

/// `subtasks.json`. A validator is a file's name and its arguments.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtasks {
    global_validators: Vec<String>,
    subtask_sensitive_validators: Vec<String>,
    subtasks: BTreeMap<String, Subtask>,
}

#[derive(Deserialize)]
struct Subtask {
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

fn is_package(folder: &Path) -> bool {
    super::has_manifest(folder, "problem.json", "\"type\"") && folder.join("subtasks.json").is_file()
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&files::read_text(path)?).with_context(|| files::shown(path))
}

fn read(root: &Path, around: &Surroundings) -> Result<Problem> {
    let manifest = root.join("problem.json");
    let task: Task = json(&manifest)?;
    let mut problem = Problem {
        name: files::name(root),
        folder: root.to_owned(),
        secrets: vec![root.join("tests"), root.join("gen")],
        rules: task.rules(root, around.languages).with_context(|| files::shown(&manifest))?,
        ..Problem::default()
    };
    let (mut list, script) = (root.join("gen/data"), root.join("gen/data.py"));
    let is_printed = script.is_file();
    if is_printed {
        let scripts = entries(&root.join("gen"))?.into_iter().filter(|path| files::extension(path) == "py");
        let scripts = scripts.map(|path| Fingerprint::of_path(&path)).collect::<Result<Vec<_>>>()?;
        list = around.cache.join(format!("{}.list", Fingerprint::of(scripts)?));
        if !list.is_file() {
            problem.generation.listing = Some(Listing { program: Source::new(script), destination: list });
            return Ok(problem);
        }
    }
    let place = || files::shown(if is_printed { &script } else { &list });
    let sets = plan::parse(&files::read_text(&list)?, problem.rules.takes_outputs).with_context(place)?;
    let subtasks: Subtasks = json(&root.join("subtasks.json"))?;
    let mut groups = Vec::new();
    for set in sets.iter().filter(|set| set.is_subtask) {
        groups.push(add_subtask(&mut problem, set, &subtasks, around.languages).with_context(place)?);
    }
    if let Some(name) = subtasks.subtasks.keys().find(|name| !groups.iter().any(|group| group.name == **name))
    {
        bail!("{} lists no tests for the subtask `{name}`", place());
    }
    let listed = root.join("solutions.json");
    problem.solutions =
        solutions::read(root, &json(&listed)?, &groups).with_context(|| files::shown(&listed))?;
    let model = problem.solutions.iter().find(|solution| solution.role == Role::Main);
    problem.generation.solution = model.map(|solution| solution.source.clone());
    problem.scoring = Some(Scoring::sum_of(groups));
    problem.warnings.extend(missing_submodule(root));
    Ok(problem)
}

/// Contests keep one `testlib.h` in a submodule, which a plain clone leaves empty.
fn missing_submodule(root: &Path) -> Option<String> {
    let headers = ["gen", "validator", "checker", "grader"].map(|folder| root.join(folder).join("testlib.h"));
    let link = headers.iter().find(|header| header.is_symlink() && !header.exists())?;
    Some(format!("{} links to a missing file: try `git submodule update --init`", files::shown(link)))
}

/// Adds a folder of cases, and their validators. A test that is in several subtasks is a case in each.
fn add_subtask(problem: &mut Problem, set: &TestSet, all: &Subtasks, languages: &Languages) -> Result<Group> {
    let (root, name) = (problem.folder.clone(), &set.name);
    let subtask = all.subtasks.get(name).with_context(|| format!("subtasks.json has no subtask `{name}`"))?;
    ensure!(subtask.score >= 0.0, "the score of `{name}` must be 0 or more");
    let max = Some(subtask.score);
    let mut group = Group {
        name: name.clone(),
        max,
        aggregate: Aggregate::Min,
        stops_at_failure: true,
        ..Group::default()
    };
    let first = problem.cases.len();
    let lacks_answer = !matches!(problem.rules.interface, Interface::Communication { check: None, .. });
    let mut seen = HashSet::new();
    for test in set.tests.iter().filter(|test| seen.insert(&test.name)) {
        let case = format!("{name}/{}", test.name);
        let stored = inside(&root.join("tests"), &case)?;
        let recipe = Recipe::new(problem.cases.len(), input_recipe(&root, test, languages)?);
        problem.generation.recipes.push(Recipe { lacks_answer, ..recipe });
        group.members.push(Member::Case { name: case.clone(), worth: max });
        problem.cases.push(Case::new(case, Data::File(stored), None));
    }
    let commands =
        all.global_validators.iter().chain(&all.subtask_sensitive_validators).chain(&subtask.validators);
    for command in commands {
        let command = command.replace("{subtask}", name);
        let words = shlex::split(&command).unwrap_or_default();
        let (file, args) = words.split_first().with_context(|| format!("`{command}` is no validator"))?;
        let args = problem.cases[first..].iter().map(|case| (case.name.clone(), args.to_vec())).collect();
        let validator = Validator::new(Source::new(inside(&root.join("validator"), file)?), &[0]);
        problem.authoring.validators.push(Validator { args, folder: Some(name.clone()), ..validator });
    }
    Ok(group)
}

fn input_recipe(root: &Path, test: &Test, languages: &Languages) -> Result<InputRecipe> {
    let folder = root.join("gen");
    let maker = match &test.command[..] {
        [manual, file] if manual == "manual" => Maker::Copy(inside(&folder.join("manual"), file)?),
        [name, args @ ..] => Maker::printing(program(&folder, name, languages)?, args),
        [] => bail!("{} has no command", test.name),
    };
    let [header, footer] = ["input.header", "input.footer"].map(|name| {
        let path = folder.join(name);
        if path.is_file() { files::read_text(&path) } else { Ok(String::new()) }
    });
    Ok(InputRecipe { header: header?, footer: footer?, ..maker.into() })
}

/// The source in `folder` that has this name and any language's extension.
fn program(folder: &Path, name: &str, languages: &Languages) -> Result<Source> {
    let is_it = |path: &PathBuf| files::stem(path) == name && languages.of_file(path).is_some();
    let path = entries(folder)?.into_iter().find(is_it);
    path.map(Source::new).with_context(|| format!("{} has no program `{name}`", files::shown(folder)))
}

impl Task {
    fn rules(&self, root: &Path, languages: &Languages) -> Result<Rules> {
        let referee = |folder: &str, name: &str| -> Result<Referee> {
            Ok(Referee::new(program(&root.join(folder), name, languages)?, Protocol::Cms))
        };
        let has_checker = self.has_checker.unwrap_or(self.r#type != "Communication");
        let check = if has_checker { Some(Check::Program(referee("checker", "checker")?)) } else { None };
        let comparison = Check::Compare(Comparison::default());
        let interface = match self.r#type.as_str() {
            "Batch" | "OutputOnly" => Interface::stdio(check.unwrap_or(comparison)),
            "TwoSteps" => Interface::TwoSteps { check: check.unwrap_or(comparison) },
            "Communication" => {
                let copies = self.num_processes.unwrap_or(1);
                ensure!(
                    (1..=MOST_COPIES).contains(&copies),
                    "`num_processes` must be from 1 to {MOST_COPIES}"
                );
                Interface::Communication { manager: referee("grader", "manager")?, copies, check }
            }
            other => {
                bail!("`{other}` is no type of task; Batch, Communication, OutputOnly and TwoSteps are")
            }
        };
        let takes_outputs = self.r#type == "OutputOnly";
        let mut limits = Limits { time: OUTPUT_ONLY_TIME, ..Limits::TOOL };
        if !takes_outputs {
            limits.time = seconds(self.time_limit.context("`time_limit` is missing")?, "time_limit")?;
            limits.memory =
                mebibytes(self.memory_limit.context("`memory_limit` is missing")?, "memory_limit")?;
        }
        let has_grader = self.has_grader.unwrap_or(!takes_outputs);
        let harness = if has_grader { self.graders(root, languages)? } else { BTreeMap::new() };
        Ok(Rules { limits, interface, takes_outputs, harness, ..Rules::default() })
    }

    /// `grader` has a folder for each language.
    fn graders(&self, root: &Path, languages: &Languages) -> Result<BTreeMap<String, Harness>> {
        let name = self.grader_name.as_deref().unwrap_or("grader");
        let mut harnesses = BTreeMap::new();
        for folder in entries(&root.join("grader"))? {
            let Ok(Source { path: main, .. }) = program(&folder, name, languages) else { continue };
            let Some(language) = languages.of_file(&main) else { continue };
            ensure!(
                self.r#type != "Communication" || !files::read_text(&main)?.contains("fopen(argv["),
                "{} opens FIFOs itself, which is not supported: it must use stdin and stdout",
                files::shown(&main)
            );
            let grader = Grader { headers: neighbours(&main)?, main, solution_name: self.name.clone() };
            harnesses.insert(language.name.clone(), Harness { grader: Some(grader), ..Harness::default() });
        }
        ensure!(
            !harnesses.is_empty(),
            "no folder in `grader` has a `{name}` in a language that the judge knows"
        );
        Ok(harnesses)
    }
}
