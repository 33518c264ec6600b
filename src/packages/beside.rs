//! Finding the cases that another tester keeps for a source file.

use std::path::Path;

use anyhow::Result;

use super::{cargo_compete, cph};
use crate::files;
use crate::model::Problem;

/// The problem of a source file outside any workspace. Cases kept for this very file come before
/// those kept for its folder.
pub fn cases_beside(source: &Path) -> Result<Option<Problem>> {
    let source = std::path::absolute(source)?;
    let folder = source.parent().unwrap_or(&source).to_owned();
    for read in [cph::read, cargo_compete::read] {
        if let Some(problem) = read(&source)? {
            return Ok(Some(Problem { name: files::stem(&source), folder, ..problem }));
        }
    }
    Ok(None)
}
