//! Readers of other tools' formats. Each yields the same [`Problem`] as a workspace does.

mod archive;
mod beside;
mod cargo_compete;
mod cph;
mod glob;
mod kattis;
mod polygon;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::model::{Problem, Source};

pub use beside::cases_beside;

/// Whether this looks like a Kattis or Polygon package, as a folder or a zip.
pub fn is_package(path: &Path) -> bool {
    is_zip(path) || kattis::is_package(path) || polygon::is_package(path)
}

/// Reads a package. A zip is unpacked into a folder directly under `unpack_root`.
pub fn read(path: &Path, unpack_root: &Path) -> Result<Problem> {
    let path = dunce::canonicalize(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
    if !is_zip(&path) {
        return read_folder(&path, unpack_root);
    }
    let mut problem = archive::unpack(&path, unpack_root)
        .and_then(|folder| read_folder(&folder, unpack_root))
        .with_context(|| files::shown(&path))?;
    // Polygon names its zips like `name-7$linux.zip`, and gives the plain name inside.
    if !polygon::is_package(&problem.folder) {
        problem.name = files::stem(&path);
    }
    problem.secrets.push(path);
    Ok(problem)
}

/// Someone's own solution, made ready as the package's home judge would. For any other problem it is unchanged.
pub fn as_submitted(problem: &Problem, source: &Source, unpack_root: &Path) -> Result<Source> {
    let is_bare = *source == Source::new(&source.path);
    let adapted = (is_bare && !problem.has_settings && kattis::is_package(&problem.folder))
        .then(|| kattis::as_submitted(&problem.folder, source, unpack_root));
    Ok(adapted.transpose()?.flatten().unwrap_or_else(|| source.clone()))
}

fn read_folder(folder: &Path, unpack_root: &Path) -> Result<Problem> {
    if kattis::is_package(folder) {
        kattis::read(folder, unpack_root)
    } else if polygon::is_package(folder) {
        polygon::read(folder)
    } else {
        bail!("this is not a problem package: it has neither problem.yaml nor problem.xml")
    }
}

fn is_zip(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "zip" | "kpp") && path.is_file()
}

/// Like `files::entries`, but in the format's order, and a folder that cannot be read is an error.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = files::list(folder)?;
    paths.retain(|path| !files::is_litter(&files::name(path)) && !files::name(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

/// A time limit as another tool gives it.
fn seconds(amount: f64, key: &str) -> Result<Duration> {
    ensure!(
        (0.001..=86_400.0).contains(&amount),
        "`{key}` must be between 1 ms and a day, and is {amount} s"
    );
    Ok(Duration::from_secs_f64(amount))
}

/// A limit on memory or output as another tool gives it, in bytes.
fn mebibytes(amount: f64, key: &str) -> Result<u64> {
    ensure!(
        amount > 0.0 && amount <= 1_048_576.0,
        "`{key}` must be above 0 and at most 1 TiB, and is {amount} MiB"
    );
    Ok((amount * 1_048_576.0) as u64)
}
