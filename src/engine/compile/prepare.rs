//! Steps that are done once and speed up later builds. A slow one is left to a process of its own.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::compiler::run_compiler;
use super::recipe::{Recipe, Setup, string};
use super::{BuildError, access, unread};
use crate::languages::{Preparation, Values};
use crate::os;
use crate::sandbox::{Executor, Program};
use crate::support::cache::{self, Cache, CachedFolder};
use crate::support::content::Content;
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, lock};

/// With this argument, the judge does the steps that its stdin lists.
pub const PREPARE_ARGUMENT: &str = "--prepare-later-builds";
/// Marks a step that this compiler cannot do.
const REFUSED: &str = "refused";
/// A command that builds many sources would otherwise fill the cache with the headers of them all.
const PAUSE_BETWEEN_STARTS: Duration = Duration::from_secs(20);

/// Something built beforehand, and the arguments that give it to the compiler.
pub type Part = (CachedFolder, Vec<String>);

/// A preparation as it is done on this machine.
#[derive(Serialize, Deserialize)]
pub struct Step {
    key: String,
    preparation: Preparation,
    command: Vec<String>,
    env: Vec<(String, String)>,
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    search_paths: Vec<PathBuf>,
    /// The user's folders that it takes headers from.
    folders: Vec<PathBuf>,
}

/// The user's files that a step reads.
#[derive(Default)]
pub struct OwnFiles {
    pub folders: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
}

impl Recipe<'_> {
    pub(super) fn step(
        &self,
        setup: &Setup,
        preparation: Preparation,
        values: &Values,
        own: OwnFiles,
    ) -> Result<Step, BuildError> {
        let OwnFiles { folders, mut readable } = own;
        if !self.mode.sealed {
            readable.extend(access::all_but(setup.search_paths.clone(), self.secrets));
        }
        let include = ("{include}".to_owned(), folders.iter().map(|folder| string(folder)).collect());
        let values = super::make::with_values(values, [include]);
        let Program { command, env, readable, writable, .. } =
            self.compiler(setup, &preparation.command, &values, readable)?;
        let settings = (&command, &preparation.text, self.toolchain.stamps(), &setup.search_variables);
        let holder = holder_for(&preparation).unwrap_or_default();
        let key = cache::key(&[Fingerprint::of(settings)?.as_str().as_bytes(), holder]);
        let search_paths = setup.search_paths.clone();
        Ok(Step { key, preparation, command, env, readable, writable, search_paths, folders })
    }
}

fn holder_for(preparation: &Preparation) -> Option<&'static [u8]> {
    if preparation.links_holder { os::HOLDER_OBJECT } else { None }
}

impl Step {
    /// Does it, unless it has been done.
    pub fn take(&self, cache: &Cache, executor: &mut Executor) -> Result<CachedFolder, BuildError> {
        let Preparation { file, text, .. } = &self.preparation;
        let compiler = Program {
            command: self.command.clone(),
            env: self.env.clone(),
            readable: self.readable.clone(),
            writable: self.writable.clone(),
            is_compiler: true,
            ..Program::default()
        };
        cache.get_or_make(&self.key, |folder| {
            let mut given = vec![(file.clone(), Content::Bytes(text.as_bytes()))];
            given.extend(
                holder_for(&self.preparation).map(|object| ("hold.o".to_owned(), Content::Bytes(object))),
            );
            match run_compiler(executor, &compiler, given, folder) {
                Ok(mut read) => {
                    let folders = [&self.folders[..], &self.search_paths].concat();
                    let named = unread::named_headers(&read, std::slice::from_ref(text), &folders);
                    read.extend(unread::system_shadows(&read, &self.search_paths));
                    read.extend(named);
                    Ok(read)
                }
                Err(BuildError::Rejected(_)) => {
                    Ok(files::create(&folder.join(REFUSED), "").map(|()| Vec::new())?)
                }
                Err(other) => Err(other),
            }
        })
    }

    pub fn find(&self, cache: &Cache) -> Option<CachedFolder> {
        cache.get(&self.key)
    }

    /// What it gives to a build, unless the compiler could not do it.
    pub fn part(&self, done: CachedFolder) -> Option<Part> {
        if done.folder.join(REFUSED).exists() {
            return None;
        }
        let arguments =
            self.preparation.gives.fill(&vec![("{folder}".to_owned(), vec![string(&done.folder)])]);
        Some((done, arguments))
    }
}

/// Leaves the steps to a process that may outlive this one. A later build asks again if that comes to nothing.
pub fn start_in_background(steps: &[Step], cache: &Cache) {
    static LAST_START: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last_start = lock(&LAST_START);
    let is_too_soon = last_start.is_some_and(|start| start.elapsed() < PAUSE_BETWEEN_STARTS);
    if !steps.is_empty() && !is_too_soon && spawn(steps, cache).is_ok() {
        *last_start = Some(Instant::now());
    }
}

fn spawn(steps: &[Step], cache: &Cache) -> Result<()> {
    // Only one such process works at a time. It inherits this lock as its stdout.
    let turn = File::create(cache.root().join(".preparing"))?;
    turn.try_lock()?;
    let mut list = tempfile::tempfile()?;
    list.write_all(&serde_json::to_vec(steps)?)?;
    list.rewind()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(PREPARE_ARGUMENT).stdin(list).stdout(turn).stderr(Stdio::null());
    // It keeps to the cache, so that the user's folders are free once the command has ended.
    command.current_dir(cache.root()).env("TMPDIR", cache.kept_folder("preparing")?);
    command.env("JUDGE_CACHE", cache.root().parent().context("the cache has no parent")?);
    os::detach(&mut command);
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// The work of the process that `start_in_background` starts.
pub fn take_listed_steps(list: impl Read) -> Result<()> {
    let steps: Vec<Step> = serde_json::from_str(&std::io::read_to_string(list)?)?;
    let cache = Cache::open()?;
    let mut executor = Executor::default();
    for step in steps {
        step.take(&cache, &mut executor)?;
    }
    Ok(())
}
