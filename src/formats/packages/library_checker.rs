//! The problems of Library Checker, as `info.toml` describes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Format, MOST_CASES, Surroundings, inside, neighbours};
use crate::formats::seconds;
use crate::model::{
    Authoring, Bound, Case, Check, Data, Expectation, FAILURES, Generation, Grader, Harness, InputRecipe,
    Interface, Limits, Maker, Problem, Protocol, Recipe, Referee, Role, Rule, Rules, Solution, Source, Text,
    Validator, Verdict,
};
use crate::support::files;
use crate::support::fingerprint::Fingerprint;

pub(super) const FORMAT: Format = Format { name: "Library Checker", manifest: "info.toml", is_package, read };

const MEMORY_LIMIT: u64 = 1 << 30;
const MAIN: &str = "correct.cpp";

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Listed>,
    #[serde(default)]
    params: toml::Table,
    checker: Option<String>,
    verifier: Option<String>,
}

/// The cases of one generator, or of files that are named alike.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    name: String,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is built with the grader.
    function: bool,
}

struct Package<'a> {
    root: &'a Path,
    include_folders: Vec<PathBuf>,
}

fn is_package(folder: &Path) -> bool {
    super::has_manifest(folder, "info.toml", "timelimit")
}

fn read(root: &Path, around: &Surroundings) -> Result<Problem> {
    let path = root.join("info.toml");
    let info = toml::from_str(&files::read_text(&path)?).map_err(anyhow::Error::from);
    info.and_then(|info| problem(root, &info, around.cache)).with_context(|| files::shown(&path))
}

fn problem(root: &Path, info: &Info, cache: &Path) -> Result<Problem> {
    let common =
        root.ancestors().map(|folder| folder.join("common")).find(|it| it.join("testlib.h").is_file());
    let common =
        common.context("a Library Checker problem needs the `common` folder of its repository above it")?;
    let mut include_folders = params_folders(root, &info.params, cache)?;
    include_folders.push(common);
    let package = Package { root, include_folders };

    let main = package.solution(&Listed { name: MAIN.to_owned(), ..Listed::default() })?;
    let mut solutions = vec![Solution { role: Role::Main, ..main }];
    for listed in info.solutions.iter().filter(|listed| listed.name != MAIN) {
        solutions.push(package.solution(listed)?);
    }
    let (cases, recipes) = package.cases(&info.tests)?;
    let checker = package.source(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    let checker = Referee::new(checker, Protocol::Testlib);
    let verifier = package.source(info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    let name = files::name(root);
    Ok(Problem {
        url: Some(format!("https://judge.yosupo.jp/problem/{name}")),
        name,
        folder: root.to_owned(),
        secrets: vec![root.join("in"), root.join("out")],
        rules: Rules {
            limits: Limits {
                time: seconds(info.timelimit, "timelimit")?,
                memory: MEMORY_LIMIT,
                ..Limits::default()
            },
            text: Text::Verbatim,
            interface: Interface::stdio(Check::Program(checker)),
            ..Rules::default()
        },
        cases,
        generation: Generation {
            recipes,
            solution: Some(solutions[0].source.clone()),
            ..Generation::default()
        },
        solutions,
        authoring: Authoring { validators: vec![Validator::new(verifier, &[0])], ..Authoring::default() },
        ..Problem::default()
    })
}

/// Writes `params.h` into the cache. Programs name it with and without `../`, so two folders are searched for it.
fn params_folders(root: &Path, params: &toml::Table, cache: &Path) -> Result<Vec<PathBuf>> {
    let mut lines = Vec::new();
    for (name, value) in params {
        lines.push(match value {
            toml::Value::Integer(number) => format!("#define {name} (long long){number}"),
            toml::Value::Float(number) => format!("#define {name} {number:?}"),
            toml::Value::String(text) => format!("#define {name} \"{text}\""),
            _ => bail!("the parameter `{name}` must be a number or a string"),
        });
    }
    let left_over = root.join("params.h");
    if left_over.is_file() {
        // A compiler finds this one first. Python spells some floats in another way.
        let text = files::read_text(&left_over)?;
        let is_there =
            |(line, value): (&String, &toml::Value)| value.is_float() || text.lines().any(|it| it == line);
        ensure!(
            lines.iter().zip(params.values()).all(is_there),
            "{} is out of date: delete it",
            files::shown(&left_over)
        );
    }
    let text = lines.join("\n") + "\n";
    let folder = cache.join(format!("params-{}", Fingerprint::of(&text)?));
    super::keep(&folder.join("params.h"), &text)?;
    std::fs::create_dir_all(folder.join("inner"))?;
    Ok(vec![folder.join("inner"), folder])
}

impl Package<'_> {
    fn source(&self, path: &str) -> Result<Source> {
        let path = inside(self.root, path)?;
        let standard = if files::extension(&path) == "cpp" { Some("c++17".to_owned()) } else { None };
        Ok(Source { standard, include_folders: self.include_folders.clone(), ..Source::new(path) })
    }

    fn cases(&self, all_tests: &[Tests]) -> Result<(Vec<Case>, Vec<Recipe>)> {
        let hashes = self.root.join("hash.json");
        let mut digests: BTreeMap<String, String> = BTreeMap::new();
        if hashes.is_file() {
            digests =
                serde_json::from_str(&files::read_text(&hashes)?).with_context(|| files::shown(&hashes))?;
        }
        let (mut cases, mut recipes) = (Vec::new(), Vec::new());
        for Tests { name, number } in all_tests {
            ensure!(
                cases.len().saturating_add(*number) <= MOST_CASES,
                "it lists more than {MOST_CASES} cases"
            );
            let source = self.source(&format!("gen/{name}"))?;
            for index in 0..*number {
                let case = format!("{}_{index:02}", files::stem(&source.path));
                let (input, answer) = (format!("{case}.in"), format!("{case}.out"));
                let maker = if name.ends_with(".in") {
                    Maker::Copy(source.path.with_file_name(&input))
                } else {
                    Maker::printing(source.clone(), &[index.to_string()])
                };
                let recipe = InputRecipe { digest: digests.get(&input).cloned(), ..maker.into() };
                recipes.push(Recipe {
                    answer_digest: digests.get(&answer).cloned(),
                    ..Recipe::new(cases.len(), recipe)
                });
                let (input, answer) = (self.root.join("in").join(input), self.root.join("out").join(answer));
                cases.push(Case::new(case, Data::File(input), Some(Data::File(answer))));
            }
        }
        Ok((cases, recipes))
    }

    fn solution(&self, listed: &Listed) -> Result<Solution> {
        let mut source = self.source(&format!("sol/{}", listed.name))?;
        if listed.function {
            let main = self.root.join("grader/grader.cpp");
            let grader = Grader { headers: neighbours(&main)?, main, solution_name: "solution".to_owned() };
            source.harness = Some(Harness { grader: Some(grader), ..Harness::default() });
        }
        Ok(Solution { source, role: Role::Other, expectation: expectation(listed)? })
    }
}

/// The format knows four verdicts, and sets no limit on memory or output.
fn verdicts(code: &str) -> Result<&'static [Verdict]> {
    Ok(match code {
        "" | "AC" => &[],
        "WA" => &[Verdict::Wa, Verdict::Pe],
        "RE" => &[Verdict::Re, Verdict::Mle],
        // A slow solution may fill the memory before its time is up.
        "TLE" => &[Verdict::Tle, Verdict::Mle],
        _ => bail!("`expect` must be WA, RE or TLE, and is `{code}`"),
    })
}

fn expectation(listed: &Listed) -> Result<Expectation> {
    let required = verdicts(&listed.expect)?.to_vec();
    let mut allowed = required.clone();
    for (code, is_allowed) in [("WA", listed.allow_wa), ("RE", listed.allow_re), ("TLE", listed.allow_tle)] {
        if is_allowed {
            allowed.extend(verdicts(code)?);
        }
    }
    let rule = Rule {
        forbidden: FAILURES.into_iter().filter(|verdict| !allowed.contains(verdict)).collect(),
        decisive: required.clone(),
        required,
        bound: if allowed.is_empty() { Some(Bound::Lower) } else { None },
        ..Rule::default()
    };
    Ok(Expectation { rules: vec![rule], ..Expectation::default() })
}
