//! `input.spec`: the format of a problem's input, from which inputs are checked, made and shrunk.
//!
//! `parse` turns a spec into the nodes and fields of `syntax`. `read` checks an input against them and splits it into
//! `parts`. `write` makes a valid input, from random values (see `generate`) or from edited parts (see `shrink`).
//! Where a problem has no spec, `guess` proposes one.

mod bounds;
mod column;
mod domain;
mod edges;
#[cfg(test)]
mod exported;
mod expr;
mod format;
mod generate;
mod graph;
mod guess;
mod history;
mod mix;
mod packed;
mod parse;
mod parts;
mod pattern;
mod points;
mod random;
mod read;
mod required;
mod sampler;
mod shrink;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use crate::support::{files, text};
pub use bounds::Bound;
pub use generate::{Generated, Tier};
pub use mix::Mixes;
pub use random::Random;
pub use sampler::Shape;
pub use shrink::Oracle;
use syntax::{Field, Node, SpecError};

const MOST_SOURCE_BYTES: usize = 64 << 10;

/// Its serialised form is what an exported package's validator reads.
#[derive(Debug, serde::Serialize)]
pub struct Spec {
    /// What messages call it.
    #[serde(skip)]
    name: String,
    source: String,
    body: Vec<Node>,
    fields: Vec<Field>,
}

impl Spec {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&files::shown(path), &text::as_typed(&files::read_text(path)?))
    }

    /// A mistake is reported at its line and column of the file called `name`.
    pub fn parse(name: &str, source: &str) -> Result<Self> {
        ensure!(source.len() <= MOST_SOURCE_BYTES, "{name} is larger than the limit of 64 KiB for a spec");
        let (body, mut fields) = parse::parse(source).map_err(|error| explain(name, source, &error))?;
        required::narrow(&body, &mut fields);
        Ok(Self { name: name.to_owned(), source: source.to_owned(), body, fields })
    }

    /// The text of the spec.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The name of the count with the greatest bound, such as `n`.
    pub fn size_name(&self) -> &str {
        let sizes = self.fields.iter().rev().filter(|field| field.is_size() || self.fields.len() == 1);
        match sizes.max_by_key(|field| field.span.high) {
            // Row numbers have no name, and unwritten lengths have a phrase for one.
            Some(field) if !field.name.is_empty() && !field.name.contains(' ') => &field.name,
            _ => "n",
        }
    }

    /// The line, from 0, at which each row of the outermost blocks starts, in an input that is valid.
    pub fn outer_rows(&self, input: &str) -> Option<Vec<usize>> {
        Some(read::outline(self, input).ok()?.outer_rows)
    }

    /// A valid input with no blank and no line more than the spec describes.
    pub fn strict_form(&self, input: &[u8]) -> Result<String> {
        let input = str::from_utf8(input)?;
        let outline = read::outline(self, input)
            .map_err(|violation| anyhow!("line {}: {}", violation.line, violation.message))?;
        let mut strict = String::new();
        for (number, line) in input.lines().chain(std::iter::repeat("")).take(outline.lines).enumerate() {
            match outline.free_text.get(&number) {
                Some(&length) => {
                    let (values, text) = line.split_at(line.len() - length);
                    values.split_ascii_whitespace().for_each(|value| strict.extend([value, " "]));
                    strict.push_str(text);
                }
                None => strict.push_str(&line.split_ascii_whitespace().collect::<Vec<_>>().join(" ")),
            }
            strict.push('\n');
        }
        Ok(strict)
    }

    /// The error names the line of the input and the bound that it breaks.
    pub fn validate(&self, input: &[u8]) -> Result<()> {
        match read::read(self, &String::from_utf8_lossy(input), false) {
            Ok(_) => Ok(()),
            Err(violation) => Err(anyhow!("line {}: {}", violation.line, violation.message)),
        }
    }
}

/// The message, then the spec's line with a mark under the place.
fn explain(name: &str, source: &str, SpecError { place, message }: &SpecError) -> anyhow::Error {
    let line = source.lines().nth(place.line - 1).unwrap_or_default().replace(char::is_whitespace, " ");
    let before = text::printable(&line.chars().take(place.column - 1).collect::<String>());
    let (line, indent) = (text::printable(line.trim_end()), " ".repeat(before.chars().count()));
    anyhow!("{name}:{}:{}: {}\n    {line}\n    {indent}^", place.line, place.column, text::printable(message))
}
