//! The build cache: folders that never change, found by a key and by what they were built from.
//!
//! `KEY.json` names the folder `KEY-xxxxxx` and lists the files that the build read and left. It appears by
//! an atomic rename once the folder is whole. Whoever uses a folder holds a shared lock on its lease.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::os;
use crate::support::files::{self, Stamp};
use crate::support::fingerprint::Fingerprint;
use crate::support::units::Size;

const LEASE: &str = ".lease";
/// What has no lease, such as an unpacked zip, is taken to be in use for this long.
const GRACE: Duration = Duration::from_secs(6 * 3600);

/// Larger files are read only once a run has failed, since reading them would slow every start.
const MOST_READ_ON_USE: u64 = 128 << 10;
const DAMAGED: &str = "the build cache was damaged or deleted while it was in use: run the command again";

pub struct Cache {
    root: PathBuf,
    limit: u64,
}

#[derive(Debug)]
pub struct CachedFolder {
    pub folder: PathBuf,
    pub inputs: Vec<PathBuf>,
    outputs: Vec<Output>,
    manifest: PathBuf,
    was_read_whole: AtomicBool,
    /// Keeps the folder from being evicted.
    _lease: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: String,
    inputs: Vec<(PathBuf, Version)>,
    outputs: Vec<Output>,
}

/// Changes whenever a file does, or comes to exist.
#[derive(PartialEq, Serialize, Deserialize)]
enum Version {
    Stamp(Stamp),
    Content(Fingerprint),
}

/// A file that a build left.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Output {
    name: String,
    stamp: Stamp,
    is_executable: bool,
    content: Fingerprint,
}

pub fn key(parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in [env!("CARGO_PKG_VERSION").as_bytes()].iter().chain(parts) {
        hasher.update(&part.len().to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// Whether only an installer changes this file, so that its size and time tell its content.
pub fn is_installed(path: &Path) -> bool {
    path.starts_with("/usr/include") || path.starts_with("/usr/lib")
}

impl Version {
    fn of(path: &Path) -> Self {
        if is_installed(path) || !path.is_file() {
            return Self::Stamp(files::stamp(path));
        }
        // What could not be read must never match.
        Fingerprint::of_path(path).map_or_else(|_| Self::Stamp(Some((0, SystemTime::now()))), Self::Content)
    }
}

impl Output {
    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let describe = |(name, path): (String, PathBuf)| {
            let content = Fingerprint::of_path(&path)?;
            Ok(Self { name, stamp: files::stamp(&path), is_executable: os::is_executable(&path), content })
        };
        files::tree(folder)?.into_iter().map(describe).collect()
    }

    /// A file of more than `most_read` bytes is taken on trust while it has its size and time.
    fn is_intact(&self, folder: &Path, most_read: u64) -> bool {
        let path = folder.join(&self.name);
        let stamp = files::stamp(&path);
        let is_trusted = stamp == self.stamp && stamp.is_some_and(|(size, _)| size > most_read);
        os::is_executable(&path) == self.is_executable
            && (is_trusted || Fingerprint::of_path(&path).is_ok_and(|content| content == self.content))
    }
}

impl CachedFolder {
    fn new(folder: PathBuf, content: Manifest, manifest: PathBuf, lease: File) -> Self {
        let inputs = content.inputs.into_iter().map(|(path, _)| path).collect();
        let was_read_whole = AtomicBool::new(false);
        Self { folder, inputs, outputs: content.outputs, manifest, was_read_whole, _lease: lease }
    }

    /// The first call reads every file. A folder that fails is made anew when it is next asked for.
    pub fn ensure_intact(&self) -> Result<()> {
        let most_read = if self.was_read_whole.load(Ordering::Relaxed) { 0 } else { u64::MAX };
        if self.outputs.iter().all(|output| output.is_intact(&self.folder, most_read)) {
            self.was_read_whole.store(true, Ordering::Relaxed);
            return Ok(());
        }
        let _ = fs::remove_file(&self.manifest);
        bail!(DAMAGED)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    Some(files::stamp(path)?.1)
}

/// The cache's own folder under `home`. Eviction must never see a user's files, wherever JUDGE_CACHE points.
fn claim(home: &Path) -> Result<PathBuf> {
    let root = home.join("builds");
    if !root.is_dir() {
        let made = fs::create_dir_all(&root).and_then(|()| os::make_private(&root));
        made.and_then(|()| fs::write(root.join(".gitignore"), "*\n")).with_context(|| {
            format!("cannot make the build cache {}: set JUDGE_CACHE to another folder", root.display())
        })?;
    }
    fs::read_dir(&root).and_then(|_| dunce::canonicalize(&root)).with_context(|| {
        format!("cannot use the build cache {}: set JUDGE_CACHE to another folder", root.display())
    })
}

/// A folder in the temporary one that only this user can have filled.
fn spare_home() -> Result<PathBuf> {
    let home = std::env::temp_dir().join(format!("judge-cache-{}", os::user_id()));
    let _ = fs::create_dir(&home);
    let found = home.symlink_metadata()?;
    anyhow::ensure!(found.is_dir() && os::is_own(&found), "it is another user's");
    Ok(os::make_private(&home).map(|()| home)?)
}

impl Cache {
    pub fn open() -> Result<Self> {
        let root = match std::env::var_os("JUDGE_CACHE").filter(|path| !path.is_empty()) {
            Some(chosen) => claim(Path::new(&chosen)),
            // Service accounts and containers often have no home that they can write to.
            None => os::cache_home()
                .context("there is no home folder")
                .and_then(|home| claim(&home.join("judge")))
                .or_else(|error| spare_home().and_then(|home| claim(&home)).map_err(|_| error)),
        }?;
        let limit = std::env::var("JUDGE_CACHE_LIMIT").map_or(Ok(Size(2 << 30)), |limit| limit.parse());
        let Size(limit) = limit.map_err(anyhow::Error::msg).context("JUDGE_CACHE_LIMIT")?;
        Ok(Self { root, limit })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder that a tool keeps for itself from build to build.
    pub fn kept_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(format!("kept-{name}"));
        fs::create_dir_all(&folder)?;
        // Making and dropping a file marks the folder as recently used.
        tempfile::NamedTempFile::new_in(&folder)?;
        Ok(folder)
    }

    /// The text that was remembered under `key`, unless it has been evicted.
    pub fn recall(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.root.join(format!("{key}.txt"))).ok()
    }

    /// A text that cannot be stored is worked out again next time.
    pub fn remember(&self, key: &str, text: &str) {
        let _ = files::replace(&self.root.join(format!("{key}.txt")), text);
    }

    /// The answer stored for `question` if it is still `valid`, or else a new one.
    pub fn note<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Serialize,
        valid: impl Fn(&T) -> bool,
        ask: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let key = Fingerprint::of(question).ok()?;
        let stored = self.recall(key.as_str()).and_then(|text| serde_json::from_str(&text).ok());
        if let Some(stored) = stored.filter(&valid) {
            return Some(stored);
        }
        let answer = ask().filter(&valid)?;
        self.remember(key.as_str(), &serde_json::to_string(&answer).ok()?);
        Some(answer)
    }

    /// `make` fills a new folder, and returns the files that it read.
    pub fn get_or_make<E: From<anyhow::Error>>(
        &self,
        key: &str,
        make: impl FnOnce(&Path) -> Result<Vec<PathBuf>, E>,
    ) -> Result<CachedFolder, E> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let cannot = || format!("cannot write to the build cache {}", self.root.display());
        // It may have been deleted since it was opened.
        claim(self.root.parent().unwrap_or(&self.root))?;
        // Only saves work: a second builder of the same key waits, and then finds the result.
        let turn = File::create(self.root.join(format!("{key}.lock"))).with_context(cannot)?;
        let _ = turn.lock();
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let folder = tempfile::Builder::new()
            .prefix(&format!("{key}-"))
            .tempdir_in(&self.root)
            .with_context(cannot)?;
        let lease = File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(folder.path().join(LEASE))
            .with_context(cannot)?;
        let _ = lease.lock_shared();
        let started = modified(&folder.path().join(LEASE));
        let made = make(folder.path());
        // A compiler fails when its files are taken from under it, and the source is not to blame.
        if !folder.path().join(LEASE).exists() {
            return Err(anyhow!(DAMAGED).into());
        }
        let mut inputs = made?;
        inputs.sort();
        inputs.dedup();
        let manifest = Manifest {
            folder: files::name(folder.path()),
            inputs: inputs.iter().map(|path| (path.clone(), Version::of(path))).collect(),
            outputs: Output::all_in(folder.path())?,
        };
        // Nobody knows which version the compiler read of a file that was saved meanwhile.
        let now = Some(SystemTime::now());
        if !inputs.iter().map(|path| modified(path)).any(|time| started < time && time <= now) {
            files::replace(&self.manifest(key), serde_json::to_vec(&manifest).with_context(cannot)?)?;
        }
        self.trim(size_of_tree(folder.path()));
        Ok(CachedFolder::new(folder.keep(), manifest, self.manifest(key), lease))
    }

    /// A guess that costs little: what was made may since have gone out of date.
    pub fn has(&self, key: &str) -> bool {
        self.manifest(key).exists()
    }

    fn manifest(&self, key: &str) -> PathBuf {
        self.root.join(format!("{key}.json"))
    }

    pub fn get(&self, key: &str) -> Option<CachedFolder> {
        let manifest: Manifest = serde_json::from_slice(&fs::read(self.manifest(key)).ok()?).ok()?;
        let folder = self.root.join(&manifest.folder);
        let lease = File::options().read(true).write(true).open(folder.join(LEASE)).ok()?;
        let _ = lease.lock_shared();
        let _ = lease.set_modified(SystemTime::now());
        // Eviction removes the lease first, while it holds the lock.
        let is_usable = folder.join(LEASE).exists()
            && manifest.inputs.iter().all(|(path, version)| Version::of(path) == *version)
            && manifest.outputs.iter().all(|output| output.is_intact(&folder, MOST_READ_ON_USE));
        if is_usable { Some(CachedFolder::new(folder, manifest, self.manifest(key), lease)) } else { None }
    }

    /// Evicts what has gone unused longest. The cache is measured only after a tenth of its limit is added.
    fn trim(&self, added: u64) {
        static ADDED: AtomicU64 = AtomicU64::new(0);
        let tally = self.root.join(".added");
        let stored = fs::read_to_string(&tally).ok().and_then(|text| text.parse::<u64>().ok()).unwrap_or(0);
        let total = ADDED.fetch_max(stored, Ordering::Relaxed).max(stored) + added;
        let total = if total < self.limit / 10 { total } else { 0 };
        ADDED.store(total, Ordering::Relaxed);
        let _ = fs::write(&tally, total.to_string());
        if total > 0 {
            return;
        }
        let listed = fs::read_dir(&self.root).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut items: Vec<_> = listed
            .filter(|path| !files::name(path).starts_with('.'))
            .map(|path| (modified(&path.join(LEASE)).or_else(|| modified(&path)), size_of_tree(&path), path))
            .collect();
        items.sort();
        let mut size: u64 = items.iter().map(|item| item.1).sum();
        for (used, item_size, path) in items {
            if size > self.limit / 10 * 9 && self.evict(&path, used) {
                size -= item_size;
            }
        }
    }

    fn evict(&self, path: &Path, used: Option<SystemTime>) -> bool {
        let Ok(lease) = File::options().write(true).open(path.join(LEASE)) else {
            let is_old = used.is_some_and(|time| time.elapsed().is_ok_and(|age| age > GRACE));
            // A manifest goes with its folder.
            return is_old
                && files::extension(path) != "json"
                && (fs::remove_dir_all(path).is_ok() || fs::remove_file(path).is_ok());
        };
        if lease.try_lock().is_err() || fs::remove_file(path.join(LEASE)).is_err() {
            return false;
        }
        let name = files::name(path);
        let manifest = self.root.join(name.split('-').next().unwrap_or(&name)).with_extension("json");
        if fs::read_to_string(&manifest).is_ok_and(|text| text.contains(&name)) {
            let _ = (fs::remove_file(&manifest), fs::remove_file(manifest.with_extension("lock")));
        }
        fs::remove_dir_all(path).is_ok()
    }
}

fn size_of_tree(path: &Path) -> u64 {
    let size = |metadata: u64| metadata.max(4096);
    if path.is_file() {
        return size(path.metadata().map_or(0, |file| file.len()));
    }
    WalkDir::new(path)
        .into_iter()
        .flatten()
        .map(|entry| size(entry.metadata().map_or(0, |file| file.len())))
        .sum()
}
