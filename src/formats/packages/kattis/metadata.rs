//! `problem.yaml`, and the files in which DOMjudge keeps a time limit.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::formats::packages::OUTPUT_ONLY_TIME;
use crate::formats::yaml::{self, Words};
use crate::formats::{mebibytes, seconds};
use crate::model::{Limits, MOST_PASSES, Margins};
use crate::support::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// Packages of the draft years mix the older conventions with the newer.
    Draft,
    V2025,
}

pub struct Metadata {
    pub version: Version,
    pub scored: bool,
    pub minimises: bool,
    pub interactive: bool,
    pub most_passes: u32,
    /// Whether a submission is the answers themselves.
    pub takes_outputs: bool,
    pub custom_validation: bool,
    /// Whether the output validator must score every accepted case.
    pub custom_score: bool,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    pub validation_limits: Limits,
    /// Set when no time limit is given.
    pub time_resolution: Option<Duration>,
    pub margins: Margins,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    problem_format_version: Option<String>,
    r#type: Words,
    validation: Words,
    validator: Option<IgnoredAny>,
    validator_flags: Words,
    #[serde(alias = "scoring")]
    grading: Words,
    limits: Option<GivenLimits>,
}

#[derive(Default, Deserialize)]
struct GivenLimits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Option<f64>,
    output: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_passes: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

impl Metadata {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join("problem.yaml");
        let static_validator = root.join("static_validator");
        ensure!(
            !static_validator.exists(),
            "{}: static validators are not supported",
            files::shown(&static_validator)
        );
        Self::new(yaml::read(&path)?, domjudge_time_limit(root)?).with_context(|| files::shown(&path))
    }

    /// A validator that leads the solution can do without them.
    pub fn needs_answers(&self) -> bool {
        !self.interactive && self.most_passes == 1
    }

    /// Whether the output validator may give a score.
    pub fn allows_score(&self) -> bool {
        if self.version == Version::Legacy { self.custom_score } else { self.scored }
    }

    fn new(file: File, domjudge_time: Option<Duration>) -> Result<Self> {
        let version = match file.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07-draft" | "2023-07" | "draft") => Version::Draft,
            Some("2025-09" | "2025-09-draft") => Version::V2025,
            Some(other) => {
                bail!("format version `{other}` is not supported; legacy, 2023-07-draft and 2025-09 are")
            }
        };
        ensure!(
            file.validator.is_none(),
            "`validator` is not supported: use `validation` and `validator_flags`"
        );
        let switched_on =
            file.validation.map.iter().filter(|(_, value)| value.list == ["true"]).map(|(key, _)| key);
        let traits: Vec<_> =
            file.r#type.list.iter().chain(&file.validation.list).chain(switched_on).collect();
        for name in &traits {
            match name.as_str() {
                "pass-fail" | "scoring" | "interactive" | "default" | "custom" | "score" => {}
                "multi-pass" | "multipass" | "submit-answer" => {}
                _ => bail!("`{name}` is not a problem type or a kind of validation"),
            }
        }
        let has = |name: &str| traits.iter().any(|known| *known == name);

        let given = file.limits.unwrap_or_default();
        let mut most_passes = 1;
        if has("multi-pass") || has("multipass") {
            most_passes = given.validation_passes.unwrap_or(2);
            ensure!(
                (2..=MOST_PASSES).contains(&most_passes),
                "`validation_passes` must be from 2 to {MOST_PASSES}"
            );
        }
        let takes_outputs = has("submit-answer");
        ensure!(
            !takes_outputs || most_passes == 1 && !has("interactive"),
            "a submit-answer problem cannot be interactive or multi-pass"
        );
        let margins = given.margins(version)?;
        let mut time =
            given.time_limit.map(|time| seconds(time, "time_limit")).transpose()?.or(domjudge_time);
        if takes_outputs {
            time.get_or_insert(OUTPUT_ONLY_TIME);
        }
        let resolution = seconds(given.time_resolution.unwrap_or(1.0), "time_resolution")?;
        Ok(Self {
            version,
            scored: has("scoring"),
            minimises: file.grading.map.get("objective").is_some_and(|objective| objective.list == ["min"]),
            interactive: has("interactive"),
            most_passes,
            takes_outputs,
            custom_validation: has("custom"),
            custom_score: has("score"),
            validator_flags: file.validator_flags.list,
            limits: Limits {
                time: time.unwrap_or(Limits::default().time),
                memory: mebibytes(given.memory.unwrap_or(2048.0), "memory")?,
                output: Some(mebibytes(given.output.unwrap_or(8.0), "output")?),
                ..Limits::default()
            },
            validation_limits: Limits {
                time: seconds(given.validation_time.unwrap_or(60.0), "validation_time")?,
                memory: mebibytes(given.validation_memory.unwrap_or(2048.0), "validation_memory")?,
                ..Limits::TOOL
            },
            time_resolution: if time.is_none() { Some(resolution) } else { None },
            margins,
        })
    }
}

impl GivenLimits {
    fn margins(&self, version: Version) -> Result<Margins> {
        let usual = if version == Version::Legacy {
            Margins { accepted: 5.0, too_slow: 2.0 }
        } else {
            Margins::default()
        };
        let newer = self.time_multipliers.unwrap_or_default();
        let accepted = newer.ac_to_time_limit.or(self.time_multiplier).unwrap_or(usual.accepted);
        let too_slow = newer.time_limit_to_tle.or(self.time_safety_margin).unwrap_or(usual.too_slow);
        for factor in [accepted, too_slow] {
            ensure!(
                (1.0..=1e4).contains(&factor),
                "a time multiplier must be between 1 and 10000, and is {factor}"
            );
        }
        Ok(Margins { accepted, too_slow })
    }
}

/// The limit that a contest used, from `.timelimit` or `domjudge-problem.ini`.
fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        let text = if path.is_file() { files::read_text(&path)? } else { continue };
        if let Some(value) =
            text.lines().filter_map(|line| line.trim().strip_prefix(key)).find(|rest| !rest.is_empty())
        {
            let value = value.trim_matches(|c: char| c.is_whitespace() || "=:'\"".contains(c));
            let time = value.parse().with_context(|| format!("`{value}` is not a number of seconds"));
            return time
                .and_then(|time| seconds(time, "timelimit"))
                .map(Some)
                .with_context(|| files::shown(&path));
        }
    }
    Ok(None)
}
