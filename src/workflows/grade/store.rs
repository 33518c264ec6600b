//! Results on disk. Each record is a file that is replaced whole, so any number of processes
//! can share a store without a lock, and one that is killed leaves nothing half written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::causes::StoredCause;
use super::changes::Marks;
use super::key::CaseKey;
use crate::model::{CaseResult, Problem, Verdict};
use crate::os::Readers;
use crate::support::files;
use crate::support::fingerprint::Fingerprint;
use crate::support::stored::{StoreFormat, Versioned};

/// Format 1 had other keys, and verdicts that cannot be trusted. Its records are read only for their marks.
const FORMAT: StoreFormat = StoreFormat(2);

const RECORDS: &str = "records";
pub const PROGRAMS: &str = "programs";
pub const UNPACKED: &str = "unpacked";
const MARKS: &str = "last-marks.json";

pub struct Store {
    folder: PathBuf,
    /// Records quote the cases, so only those who can read the cases may read them.
    readers: Readers,
}

/// What is known of one source on one problem.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// The folder of the copy that was judged, as its messages name it. In format 1, the author's file.
    pub source: String,
    /// Why no case could be run.
    pub stop: Option<Stop>,
    /// By each case's own key, so that a change to one case leaves the others standing.
    pub cases: BTreeMap<Fingerprint, Timed>,
    /// For the failures whose cause has been looked for, by the same keys.
    #[serde(default)]
    pub causes: BTreeMap<Fingerprint, Option<StoredCause>>,
}

#[derive(Serialize, Deserialize)]
pub struct Stop {
    pub host: String,
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct Timed {
    pub host: String,
    pub result: CaseResult,
}

impl Record {
    /// The indexes of the cases that are still to be run.
    pub fn lacking(&self, keys: &[CaseKey]) -> Vec<usize> {
        (0..keys.len())
            .filter(|&index| self.stop.is_none() && !self.cases.contains_key(&keys[index].key))
            .collect()
    }

    /// Changes each message that may name the program's files.
    pub fn reword(&mut self, change: impl Fn(&str) -> String) {
        let mut texts = Vec::from_iter(self.stop.as_mut().map(|stop| &mut stop.message));
        for Timed { result, .. } in self.cases.values_mut() {
            texts.push(&mut result.message);
            texts.extend(result.evidence.as_mut().map(|evidence| &mut evidence.stderr));
        }
        for text in texts {
            *text = change(text);
        }
    }
}

impl Store {
    pub fn open(folder: &Path, problems: &[Problem]) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot keep results in {}", files::shown(folder)))?;
        let readers = Readers::of(problems.iter().flat_map(Problem::case_files), folder);
        Ok(Self { folder: dunce::canonicalize(folder)?, readers })
    }

    /// Whether a folder holds the results of some run, with its copies of the programs.
    pub fn is_at(folder: &Path) -> bool {
        [RECORDS, PROGRAMS, UNPACKED].iter().all(|name| folder.join(name).is_dir())
    }

    /// Makes a folder in the store, for those who may read the cases.
    pub fn guarded_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder)
            .and_then(|()| self.readers.confine(&folder))
            .with_context(|| format!("cannot keep results in {}", files::shown(&folder)))?;
        Ok(folder)
    }

    /// Also closes the records that were made while the cases were more open.
    pub fn guard_records(&self) -> Result<()> {
        self.guarded_folder(RECORDS).map(drop)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn load(&self, key: &Fingerprint) -> Result<Record> {
        Ok(FORMAT.read(&self.record_path(key))?.unwrap_or_default())
    }

    pub fn save(&self, key: &Fingerprint, record: &Record) -> Result<()> {
        self.write(&self.record_path(key), record)
    }

    /// The marks that the last run of the whole class gave.
    pub fn marks(&self) -> Result<Option<Marks>> {
        FORMAT.read(&self.folder.join(MARKS))
    }

    pub fn save_marks(&self, marks: &Marks) -> Result<()> {
        self.write(&self.folder.join(MARKS), marks)
    }

    /// The records of format 1, oldest first.
    pub fn first_format_records(&self) -> Vec<Record> {
        let mut dated = Vec::new();
        for (_, path) in files::walk(&self.folder.join(RECORDS)).flatten() {
            let bytes = fs::read(&path).unwrap_or_default();
            if let Ok(Versioned { version: 1, content }) = serde_json::from_slice(&bytes) {
                dated.push((files::stamp(&path).map(|(_, time)| time), content));
            }
        }
        dated.sort_by_key(|(time, _)| *time);
        dated.into_iter().map(|(_, record)| record).collect()
    }

    fn write(&self, path: &Path, content: impl Serialize) -> Result<()> {
        files::replace(path, FORMAT.encode(content)?)?;
        Ok(self.readers.confine(path)?)
    }

    /// A derived time limit varies with the host and its load. The first one derived holds for all.
    pub fn time_limit(
        &self,
        key: &Fingerprint,
        derive: impl FnOnce() -> Result<Duration>,
    ) -> Result<Duration> {
        let path = self.folder.join(format!("limits/{key}.json"));
        if let Some(limit) = FORMAT.read(&path)? {
            return Ok(limit);
        }
        let created = files::create(&path, FORMAT.encode(derive()?)?);
        match FORMAT.read(&path)? {
            Some(limit) => Ok(limit),
            None if path.exists() => bail!("{} is damaged; delete it", files::shown(&path)),
            None => Err(created.err().context("the store was deleted")?),
        }
    }

    fn record_path(&self, key: &Fingerprint) -> PathBuf {
        let name = key.to_string();
        self.folder.join(RECORDS).join(&name[..2]).join(name + ".json")
    }
}
