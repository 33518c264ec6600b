//! One input, and what goes with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Comparison;

#[derive(Clone, Debug, Serialize)]
pub struct Case {
    /// The path under the problem's folder, with `/` and without the extension.
    pub name: String,
    pub input: Data,
    pub expected: Option<Data>,
    pub options: Arc<CaseOptions>,
}

/// What is set for one case, and not for the whole problem.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Outputs that are as right as the expected one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_answers: Vec<Data>,
    /// Added to the call of the checker or interactor.
    pub referee_args: Vec<String>,
    pub solution_args: Vec<String>,
    /// Folders whose content is copied into the solution's working folder.
    #[serde(serialize_with = "as_files")]
    pub files: Vec<PathBuf>,
    /// A referee that gives this many points accepts the output.
    pub full_points: Option<f64>,
    /// Whether a score from the referee is a judge error.
    pub forbids_score: bool,
    /// Texts that some solution is expected to make the referee say.
    pub sought_phrases: Vec<String>,
}

/// An input or an expected output.
#[derive(Clone, Debug, Serialize)]
pub enum Data {
    File(#[serde(serialize_with = "as_file")] PathBuf),
    Bytes(Arc<[u8]>),
}

/// Whether a file that was handed in may be a case's output.
pub fn is_output_file(path: &Path) -> bool {
    let [name, extension] =
        [path.file_name(), path.extension()].map(|part| part.unwrap_or_default().to_ascii_lowercase());
    ["out", "ans", "txt"].iter().any(|known| extension == *known)
        && !name.to_string_lossy().starts_with("input")
}

impl Case {
    /// What its output may be called when it is handed in, without the extension. The surest name comes first.
    pub fn output_stems(&self) -> [String; 3] {
        let last_part = self.name.rsplit('/').next().unwrap_or(&self.name);
        [self.name.clone(), last_part.to_owned(), format!("output_{last_part}")]
    }

    pub fn new(name: impl Into<String>, input: Data, expected: Option<Data>) -> Self {
        Self { name: name.into(), input, expected, options: Arc::default() }
    }

    pub fn is_in(&self, folder: &str) -> bool {
        self.name != folder && is_at_or_in(&self.name, folder)
    }
}

/// Whether the name of a case or a folder is `folder`, or that of something in it.
pub fn is_at_or_in(name: &str, folder: &str) -> bool {
    name.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Data {
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(bytes.as_ref().into())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }
}

/// The key that marks a serialised path, so that a fingerprint can take the file's content in its place.
pub const FILE_MARK: &str = "$file";

/// A path that counts by the content of its file or folder.
pub struct ByContent<'a>(pub &'a Path);

impl Serialize for ByContent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(FILE_MARK, self.0.as_os_str())])
    }
}

pub(super) fn as_file<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    ByContent(path).serialize(serializer)
}

pub(super) fn as_files<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| ByContent(path)))
}
