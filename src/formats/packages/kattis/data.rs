//! The `data` folder: its cases, and the settings that each inherits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{Package, Remarks, Version, entries, keys, note_ignored};
use crate::formats::yaml::{self, Words};
use crate::model::{Data, Maker};
use crate::support::files;

const MAX_DEPTH: usize = 16;

pub struct Folder {
    /// The path under `data`.
    pub name: String,
    /// Its file of settings, if it has one.
    pub file: Option<PathBuf>,
    pub settings: Settings,
    pub items: Vec<Item>,
}

pub enum Item {
    Test(Test),
    Folder(Folder),
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub input: Data,
    /// Set if the input is yet to be made.
    pub maker: Option<Maker>,
    pub answer: Option<Data>,
    pub settings: Settings,
    /// What it sets itself, which goes with it into a group that includes it.
    pub own_settings: Option<SettingsText>,
}

#[derive(Clone)]
pub struct SettingsText {
    pub text: String,
    /// The file that messages name.
    pub file: PathBuf,
}

impl SettingsText {
    pub fn read(file: &Path) -> Result<Self> {
        Ok(Self { text: files::read_text(file)?, file: file.to_owned() })
    }
}

/// A group's file of settings, if it has one.
pub fn settings_file(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"].iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// The keys of `testdata.yaml`, `test_group.yaml` and a case's own file.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Words>,

    pub on_reject: Option<String>,
    pub grading: Option<Words>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<Words>,

    pub max_score: Option<String>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Words>,
    /// Where the draft once kept the three keys above.
    scoring: Option<Words>,
}

impl Settings {
    /// Reads a file over these settings. The scoring keys of 2025-09 are not inherited.
    pub fn under(
        &self,
        given: Option<&SettingsText>,
        package: &Package,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let own: Self = match given {
            Some(SettingsText { text, file }) => {
                let text = package.constants.fill_in(text);
                keys::DATA.check(&yaml::parse(&text, file)?, file, remarks);
                yaml::parse(&text, file)?
            }
            None => Self::default(),
        };
        let (outer, drafted) = (self.clone(), own.scoring.unwrap_or_default().map);
        let word = |key: &str| drafted.get(key).map(|value| value.list.join(" "));
        ensure!(
            word("score").is_none() || word("aggregation").is_none_or(|aggregation| aggregation != "sum"),
            "{}: drafts disagree on whether a summed `score` is the group's or each case's; use `max_score`",
            given.map(|given| files::shown(&given.file)).unwrap_or_default()
        );
        Ok(Self {
            args: own.args.or(outer.args),
            input_validator_args: own.input_validator_args.or(outer.input_validator_args),
            output_validator_args: own.output_validator_args.or(outer.output_validator_args),
            on_reject: own.on_reject.or(outer.on_reject),
            grading: own.grading.or(outer.grading),
            grader_flags: own.grader_flags.or(outer.grader_flags),
            accept_score: own.accept_score.or(outer.accept_score),
            reject_score: own.reject_score.or(outer.reject_score),
            range: own.range.or(outer.range),
            max_score: own.max_score.or(word("score")),
            score_aggregation: own.score_aggregation.or(word("aggregation")),
            require_pass: own.require_pass.or(drafted.get("require_pass").cloned()),
            scoring: None,
        })
    }
}

impl Folder {
    /// Reads `data`.
    pub fn read_all(package: &Package, remarks: &mut Remarks) -> Result<Self> {
        Self::read(package, String::new(), &Settings::default(), remarks)
    }

    pub fn count_secret_tests(&self) -> usize {
        self.tests().iter().filter(|test| test.name.starts_with("secret/")).count()
    }

    /// Where answers are handed in, nobody is asked for those that come with the statement.
    pub fn drop_samples(&mut self) {
        for item in &mut self.items {
            if let Item::Folder(folder) = item
                && folder.name == "sample"
            {
                folder.items.clear();
            }
        }
    }

    fn read(package: &Package, name: String, outer: &Settings, remarks: &mut Remarks) -> Result<Self> {
        let path = package.root.join("data").join(&name);
        ensure!(
            name.matches('/').count() < MAX_DEPTH,
            "{} is more than {MAX_DEPTH} folders deep",
            files::shown(&path)
        );
        let file = settings_file(&path);
        let settings =
            outer.under(file.as_deref().map(SettingsText::read).transpose()?.as_ref(), package, remarks)?;
        let inner = |part: &str| if name.is_empty() { part.to_owned() } else { format!("{name}/{part}") };

        note_ignored(&path, remarks)?;
        let mut items = BTreeMap::new();
        for entry in entries(&path)? {
            let (base, extension) = (files::name(&entry), entry.extension().unwrap_or_default());
            if name.is_empty() && base != "sample" && base != "secret" {
                continue;
            }
            if entry.is_dir() && extension != "files" {
                let folder = Self::read(package, inner(&base), &settings, remarks)?;
                items.insert((base, true), Item::Folder(folder));
            } else if extension == "ans"
                && !entry.with_extension("in").is_symlink()
                && !entry.with_extension("in").exists()
            {
                remarks.errors.push(format!("{} has no input file", files::shown(&entry)));
            } else if extension == "in" {
                let stem = files::stem(&entry);
                let answer = Some(entry.with_extension("ans")).filter(|answer| answer.is_file());
                if !entry.is_file() {
                    remarks
                        .errors
                        .push(format!("{} is a link to a file that is missing", files::shown(&entry)));
                } else if answer.is_none() && package.metadata.needs_answers() {
                    remarks.errors.push(format!("{} has no .ans file", files::shown(&entry)));
                } else {
                    let own = entry.with_extension("yaml");
                    let has_own = package.metadata.version != Version::Legacy && own.is_file();
                    let own_settings = if has_own { Some(SettingsText::read(&own)?) } else { None };
                    let test = Test {
                        name: inner(&stem),
                        input: Data::File(entry),
                        maker: None,
                        answer: answer.map(Data::File),
                        settings: settings.under(own_settings.as_ref(), package, remarks)?,
                        own_settings,
                    };
                    items.insert((stem, false), Item::Test(test));
                }
            }
        }
        Ok(Self { name, file, settings, items: items.into_values().collect() })
    }

    /// Every case in it, at any depth.
    pub fn tests(&self) -> Vec<&Test> {
        let tests = self.items.iter().flat_map(|item| match item {
            Item::Test(test) => vec![test],
            Item::Folder(folder) => folder.tests(),
        });
        tests.collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(folder) => Some(folder),
            Item::Test(_) => None,
        })
    }
}

impl Test {
    /// The solution's arguments.
    pub fn args(&self) -> &[String] {
        self.settings.args.as_ref().map_or(&[], |args| &args.list)
    }

    /// The arguments of one input validator: for all of them, by its name, or as legacy `name` and `flags`.
    pub fn validator_args(&self, validator: &Path) -> Vec<String> {
        let names = [files::name(validator), files::stem(validator)];
        let own = self.settings.input_validator_args.as_ref().and_then(|given| match given.map.get("name") {
            _ if given.map.is_empty() => Some(given),
            Some(name) if name.list.iter().any(|name| names.contains(name)) => given.map.get("flags"),
            _ => names.iter().find_map(|name| given.map.get(name)),
        });
        own.iter().flat_map(|own| &own.list).chain(self.args()).cloned().collect()
    }
}
