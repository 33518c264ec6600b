//! Readers of other tools' formats. Each yields the same [`Problem`] as a workspace does.

mod foreign;
mod kattis;
mod library;
mod library_checker;
mod polygon;
#[cfg(test)]
mod tests;
mod tps;

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use self::library::{LibraryTests, library_tests};
use super::archive;
use crate::languages::Languages;
use crate::model::{MOST_CASES, Origin, Problem};
use crate::support::files;

/// A format of package.
struct Format {
    name: &'static str,
    /// The file by which people know it.
    manifest: &'static str,
    is_package: fn(&Path) -> bool,
    read: fn(&Path, &Surroundings) -> Result<Problem>,
}

/// What a reader may need from outside the package.
struct Surroundings<'a> {
    languages: &'a Languages,
    /// The folder for what is unpacked or derived, since a package is never changed.
    cache: &'a Path,
}

const FORMATS: &[Format] = &[kattis::FORMAT, polygon::FORMAT, library_checker::FORMAT, tps::FORMAT];

/// An output-only task has no time limit, but a program that makes its outputs must end some time.
const OUTPUT_ONLY_TIME: Duration = Duration::from_secs(600);

/// Whether this looks like a package, as a folder or a zip. One in a format that is not read counts too.
pub fn is_package(path: &Path) -> bool {
    is_zip(path) || is_package_folder(path)
}

fn is_package_folder(folder: &Path) -> bool {
    format_of(folder).is_some() || foreign::format_of(folder).is_some()
}

fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.is_package)(folder))
}

/// The packages in a contest's folder, or in its folders of problems. There are none in any other folder.
pub fn of_contest(folder: &Path) -> Vec<PathBuf> {
    let is_workspace =
        folder.ends_with("cases") || folder.join("cases").is_dir() || folder.join("problem.toml").is_file();
    if is_workspace || is_package(folder) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for path in files::entries(folder).into_iter().filter(|path| path.is_dir()) {
        if is_package_folder(&path) {
            found.push(path);
        } else {
            found.extend(
                files::entries(&path).into_iter().filter(|inner| inner.is_dir() && is_package_folder(inner)),
            );
        }
    }
    found
}

/// Reads a package. A zip is unpacked into a folder directly under `cache`.
pub fn read(path: &Path, languages: &Languages, cache: &Path) -> Result<Problem> {
    let around = Surroundings { languages, cache };
    let path = dunce::canonicalize(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
    if !is_zip(&path) {
        return read_folder(&path, &around);
    }
    let mut problem = read_zip(&path, &around).with_context(|| files::shown(&path))?;
    // A package that gives no name of its own goes by its file's, and not by the unpacked folder's.
    if problem.name == files::name(&problem.folder) {
        problem.name = files::stem(&path);
    }
    problem.secrets.push(path);
    Ok(problem)
}

fn read_zip(zip: &Path, around: &Surroundings) -> Result<Problem> {
    let folder = archive::unpack(zip, around.cache)?;
    if is_package_folder(&folder) {
        return read_folder(&folder, around);
    }
    // People zip the package's folder as often as its content.
    let mut roots = entries(&folder)?;
    roots.retain(|root| is_package_folder(root));
    ensure!(roots.len() < 2, "it holds {} packages; unzip it, and name the ones to judge", roots.len());
    read_folder(roots.first().unwrap_or(&folder), around)
}

fn read_folder(folder: &Path, around: &Surroundings) -> Result<Problem> {
    let Some(format) = format_of(folder) else { bail!(refusal(folder)) };
    let mut problem = (format.read)(folder, around)?;
    problem.origin = Origin::Package;
    problem.set_full_points();
    Ok(problem)
}

/// Why no reader takes this folder.
fn refusal(folder: &Path) -> String {
    let Some(foreign) = foreign::format_of(folder) else {
        let manifests: Vec<_> = FORMATS.iter().map(|format| format.manifest).collect();
        return format!("this is not a problem package: it has none of {}", manifests.join(", "));
    };
    let names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    format!(
        "{} is in the format of {} (it has {}), which is not supported. These are: {}. \
         To judge its cases anyway, give its limits and its checker in a problem.toml there",
        files::shown(folder),
        foreign.name,
        foreign.sign,
        names.join(", ")
    )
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

/// Whether a file with a common name is a format's own. A `problem.toml` says that the folder is to be read as it is.
fn has_manifest(folder: &Path, name: &str, key: &str) -> bool {
    let path = folder.join(name);
    path.is_file()
        && !folder.join("problem.toml").is_file()
        && files::read_text(&path).is_ok_and(|text| text.contains(key))
}

/// A path that a package gives, which may not lead out of `root`.
fn inside(root: &Path, path: &str) -> Result<PathBuf> {
    let plain =
        Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(plain, "`{path}` points outside the package");
    Ok(root.join(path))
}

/// The other files in a file's folder.
fn neighbours(file: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(file.parent().unwrap_or(file))?;
    paths.retain(|path| path != file && path.is_file());
    Ok(paths)
}

/// Writes a derived file, unless it is there already: a file that changes during a build spoils that.
fn keep(path: &Path, text: &str) -> Result<()> {
    if files::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
        Ok(())
    } else {
        files::replace(path, text)
    }
}
