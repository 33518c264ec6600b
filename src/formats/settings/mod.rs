//! `judge.toml` and `problem.toml`.

mod flags;
mod generated;
mod graders;
mod points;
mod rules;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

pub use self::flags::{Flags, sensible_tolerance};
pub use self::rules::apply;
use crate::formats::sites::SiteSettings;
use crate::languages::{Language, Languages};
use crate::model::{Expectation, Layout, Objective, Order, Problem, Protocol, Rule, ScoreRule, Verdict};
use crate::support::files::{self, shown};
use crate::support::text;
use crate::support::units::{Size, Time};

/// The keys of both files. Paths in it start from the file's own folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    time_limit: Option<Time>,
    memory_limit: Option<Size>,
    compare: Option<Layout>,
    ignore_case: Option<bool>,
    #[serde(deserialize_with = "tolerance")]
    tolerance: Option<f64>,
    checker: Option<RefereeSetting>,
    interactor: Option<RefereeSetting>,
    objective: Option<Objective>,
    #[serde(deserialize_with = "file_name")]
    input_file: Option<String>,
    #[serde(deserialize_with = "file_name")]
    output_file: Option<String>,
    url: Option<String>,
    site: Option<String>,
    class: Option<String>,
    signature: Option<Strings>,
    result_order: Order,
    result_argument: Option<String>,
    expect: BTreeMap<String, Expected>,
    points: BTreeMap<String, Spanned<points::Points>>,
    includes: BTreeMap<String, Strings>,
    shown: Option<Strings>,
    tests: BTreeMap<String, Strings>,
    grader: Option<Strings>,
    passes: Option<u32>,
    copies: Option<usize>,
    output_only: Option<bool>,

    /// For a workspace, the language that `judge new` uses. For a problem, the one that its solutions are built as.
    pub language: Option<String>,
    pub template: Option<Template>,
    /// Patterns for where a problem from the browser goes.
    pub contest_folder: Option<String>,
    pub problem_name: Option<String>,
    pub sites: BTreeMap<String, SiteSettings>,
    /// Only read for its errors, which then have a line. `language_changes` is what counts.
    languages: HashMap<String, Language>,

    /// For a workspace, what `--site` names. It outranks every `site` and `url`.
    #[serde(skip)]
    pub chosen_site: Option<String>,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a path, or a table of paths by extension")]
pub enum Template {
    One(PathBuf),
    ByExtension(BTreeMap<String, PathBuf>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { file = \"check.cpp\", protocol = \"testlib\" }")]
struct RefereeSetting {
    file: PathBuf,
    protocol: Protocol,
    /// For a testing tool, which has no case to say what to test.
    #[serde(default)]
    args: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Strings {
    One(String),
    More(Vec<String>),
}

impl Strings {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

/// Verdicts, or a score.
#[derive(Clone, Debug)]
struct Expected(Expectation);

impl<'de> Deserialize<'de> for Expected {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Given {
            Score(f64),
            Verdicts(Strings),
        }
        let given = Given::deserialize(deserializer).map_err(|_| {
            de::Error::custom(
                "expected a verdict or a score; a file name needs quotes, as in \"slow.py\" = \"TLE\"",
            )
        })?;
        match given {
            Given::Score(score) if score.is_finite() => {
                let rule = Rule { score: Some(ScoreRule::Within(score..=score)), ..Rule::default() };
                Ok(Self(Expectation { rules: vec![rule], ..Expectation::default() }))
            }
            Given::Score(_) => Err(de::Error::custom("a score must be a finite number")),
            Given::Verdicts(words) => {
                let verdict = |word: &String| {
                    Verdict::deserialize(de::value::StrDeserializer::new(&word.to_uppercase()))
                };
                let verdicts = words.as_slice().iter().map(verdict).collect::<Result<Vec<_>, D::Error>>()?;
                Ok(Self(Expectation::one_of(&verdicts)))
            }
        }
    }
}

fn tolerance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    sensible_tolerance(f64::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

fn file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let is_plain =
        files::name(Path::new(&name)) == name && !name.is_empty() && !name.contains(['\\', '\0', ':']);
    if is_plain {
        Ok(Some(name))
    } else {
        Err(de::Error::custom("expected a file's name with no folder, such as \"cow.in\""))
    }
}

impl Settings {
    /// Those of its keys that a command line can set too.
    fn flags(&self) -> Flags {
        let Self { time_limit, memory_limit, compare, ignore_case, tolerance, .. } = *self;
        Flags { time_limit, memory_limit, compare, ignore_case, tolerance, site: None }
    }

    /// Reads the file among `nearby` that is called `name`. With none, it gives the defaults.
    pub fn read(nearby: &[PathBuf], name: &str) -> Result<Self> {
        let distance = |path: &PathBuf| {
            strsim::osa_distance(files::name(path).to_lowercase().trim_end_matches(".txt"), name)
        };
        let path = match nearby.iter().map(|path| (distance(path), path)).min() {
            Some((0, path)) => path.clone(),
            Some((1, path)) => bail!("{} is not read: should it be called {name}?", shown(path)),
            _ => return Ok(Self::default()),
        };
        let text = text::as_typed(&files::read_text(&path)?);
        match toml::from_str(&text) {
            Ok(settings) => Ok(Self { path, text, ..settings }),
            Err(error) => bail!(explain(&path, &text, &error)),
        }
    }

    pub fn language_changes(&self) -> toml::Table {
        if self.languages.is_empty() {
            return toml::Table::new();
        }
        let whole: toml::Table = self.text.parse().unwrap_or_default();
        whole.get("languages").and_then(toml::Value::as_table).cloned().unwrap_or_default()
    }

    /// Refuses the keys that only `judge.toml` can have.
    pub fn for_one_problem(self) -> Result<Self> {
        let keys = [
            ("template", self.template.is_some()),
            ("contest-folder", self.contest_folder.is_some()),
            ("problem-name", self.problem_name.is_some()),
            ("sites", !self.sites.is_empty()),
            ("languages", !self.languages.is_empty()),
        ];
        match keys.into_iter().find(|(_, is_set)| *is_set) {
            Some((key, _)) => {
                Err(self.error(key, format!("`{key}` is for the whole workspace: move it to judge.toml")))
            }
            None => Ok(self),
        }
    }

    /// Has a problem's solutions built as its `language`, such as PyPy, where that is a variant of their own.
    pub fn apply_language(&self, languages: &Languages, problem: &mut Problem) -> Result<()> {
        let Some(name) = &self.language else { return Ok(()) };
        let Some(language) = languages.named(name).or(languages.with_extension(name)) else {
            let suggestion = text::suggestion(name, languages.all().iter().map(|language| &language.name));
            return Err(self.error("language", format!("there is no language `{name}`{suggestion}")));
        };
        problem.rules.harness.entry(language.kind().to_owned()).or_default().language =
            Some(language.name.clone());
        Ok(())
    }

    /// An error at the line that has `key`.
    pub fn error(&self, key: &str, message: impl std::fmt::Display) -> anyhow::Error {
        let line = self
            .text
            .lines()
            .position(|line| line.trim_start_matches([' ', '\t', '[', '"', '\'']).starts_with(key));
        anyhow!("{}:{}: {message:#}", shown(&self.path), line.unwrap_or(0) + 1)
    }

    /// With `must_exist`, a name that is no solution of the problem is an error.
    pub fn apply_expectations(&self, problem: &mut Problem, must_exist: bool) {
        for (name, Expected(expectation)) in &self.expect {
            let names: Vec<_> =
                problem.solutions.iter().map(|solution| files::name(&solution.source.path)).collect();
            match names.iter().position(|known| text::fold_name(known) == text::fold_name(name)) {
                Some(_) if problem.scoring.is_none() && expectation.rules[0].score.is_some() => {
                    let message = format!("`{name}` is to get a score, but {} has no [points]", problem.name);
                    problem.errors.push(self.error(name, message).to_string());
                }
                Some(index) => problem.solutions[index].expectation = expectation.clone(),
                None if must_exist => problem.errors.push(
                    self.error(
                        name,
                        format!("{} has no solution `{name}`{}", problem.name, text::suggestion(name, names)),
                    )
                    .to_string(),
                ),
                None => {}
            }
        }
    }
}

fn explain(path: &Path, text: &str, error: &toml::de::Error) -> String {
    let index = text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count();
    let line = text.lines().nth(index).unwrap_or_default().trim();
    let message = error.message().trim();
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let message = match quoted.split_first() {
        _ if line.contains(['“', '”', '‘', '’']) => "curly quotes are not quotes in TOML: use straight ones (\")".to_owned(),
        Some((typed, known)) if message.starts_with("unknown ") => {
            let what = if message.starts_with("unknown field") { "key" } else { "value" };
            format!("unknown {what} `{typed}`{}", text::suggestion_or_list(typed, known))
        }
        Some((&"protocol", _)) => "`protocol` is missing: add \"testlib\", \"kattis\", \"cms\" or \"oj\", since their arguments differ".to_owned(),
        _ if line.contains('=') && !line.contains(['"', '\'']) && text.parse::<toml::Table>().is_err() && !message.contains("duplicate") => {
            format!("{message}; text needs quotes, as in time-limit = \"2s\"")
        }
        _ => message.to_owned(),
    };
    format!("{}:{}: {message}\n    {}", shown(path), index + 1, text::shorten(line, 100))
}
