//! How the cases that are not stored are made.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Source;

/// The most cases that a problem may list.
pub const MOST_CASES: usize = 100_000;

/// Until its recipe has been followed, a case names the files that it would have if it were stored.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    pub recipes: Vec<Recipe>,
    /// The solution whose outputs are the answers.
    pub solution: Option<Source>,
    /// Set while the cases are not even known.
    pub listing: Option<Listing>,
    /// They keep the files that were made from being evicted.
    pub leases: Vec<Arc<dyn Debug + Send + Sync>>,
}

/// What one case lacks, and how to make it.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// An index into the problem's cases.
    pub case: usize,
    /// There is none if the input is stored.
    pub input: Option<InputRecipe>,
    pub lacks_answer: bool,
    /// The SHA-256 that the answer must have, in hex.
    pub answer_digest: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct InputRecipe {
    pub maker: Maker,
    /// Put before and after what the maker gives.
    pub header: String,
    pub footer: String,
    /// The SHA-256 that the input must have, in hex.
    pub digest: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Maker {
    Generator {
        source: Source,
        args: Vec<String>,
        /// The input is the first of these files that it writes, or else what it prints.
        files: Vec<String>,
        /// If it writes this file, that is the answer.
        answer_file: Option<String>,
    },
    /// A file that somebody wrote.
    Copy(#[serde(serialize_with = "super::case::as_file")] PathBuf),
    /// The input at this place, from 0, in the mix that the text of a spec gives. Messages call the spec `name`.
    Spec { name: String, text: String, place: usize },
}

/// A program that prints the list of cases. Once that is saved, the problem must be read again.
#[derive(Clone, Debug)]
pub struct Listing {
    pub program: Source,
    pub destination: PathBuf,
}

impl Recipe {
    /// For a case that has neither of its files.
    pub fn new(case: usize, input: InputRecipe) -> Self {
        Self { case, input: Some(input), lacks_answer: true, answer_digest: None }
    }
}

impl Maker {
    /// A generator that prints the input.
    pub fn printing(source: Source, args: &[String]) -> Self {
        Self::Generator { source, args: args.to_vec(), files: Vec::new(), answer_file: None }
    }
}

impl From<Maker> for InputRecipe {
    fn from(maker: Maker) -> Self {
        Self { maker, header: String::new(), footer: String::new(), digest: None }
    }
}
