//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// The largest source, setting or other file that is read whole.
const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Reads a file of at most 64 MiB.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(bytes.len() as u64 <= MAX_TEXT_BYTES, "{} is larger than the limit of 64 MiB", shown(path));
    Ok(bytes)
}

/// Reads a text file, honouring a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(crate::text::decode(&read(path)?))
}

/// Writes a whole file or none of it, and fails if it exists.
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    stage(path, content.as_ref())
        .and_then(|staged| Ok(staged.persist_noclobber(path).map(drop)?))
        .with_context(|| format!("cannot create {}", shown(path)))
}

/// Writes a file so that an interruption leaves the old content or the new.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    stage(path, content.as_ref())
        .and_then(|staged| Ok(staged.persist(path).map(drop)?))
        .with_context(|| format!("cannot write {}", shown(path)))
}

fn stage(path: &Path, content: &[u8]) -> std::io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, which `tempfile` would narrow.
    let mut staged = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    staged.write_all(content)?;
    Ok(staged)
}

/// The path from the current folder, when that is short.
pub fn relative(path: &Path) -> PathBuf {
    static CURRENT: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    let mut climb = PathBuf::new();
    for base in CURRENT.ancestors().take(3).filter(|base| base.parent().is_some()) {
        if let Ok(rest) = path.strip_prefix(base) {
            climb.extend(rest);
            return if climb.as_os_str().is_empty() { ".".into() } else { climb };
        }
        climb.push("..");
    }
    path.to_owned()
}

/// A path as messages give it.
pub fn shown(path: &Path) -> String {
    relative(path).display().to_string()
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
