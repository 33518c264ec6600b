//! Describes a difference by line and word, with a small window of each side.

use anyhow::Result;

use super::compare::{is_blank, is_space};
use crate::model::{Comparison, Excerpt, Layout};
use crate::support::content::Content;
use crate::support::text;

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
/// How much of a line is kept on either side of the difference.
const REACH: usize = 160;
/// How much of a stream is kept on either side of the difference.
const WINDOW: usize = 4096;

/// The message and the excerpt for the first difference, which is at these offsets of the expected and the actual output.
pub fn difference(
    contents: [Content; 2],
    offsets: [u64; 2],
    comparison: Comparison,
) -> Result<(String, Excerpt)> {
    let (expected, actual) = (Place::find(contents[0], offsets[0])?, Place::find(contents[1], offsets[1])?);
    let is_inside =
        expected.is_in_word() && actual.is_in_word() && (expected.has_more_word() || actual.has_more_word());
    let is_by_tokens = comparison.layout == Layout::Tokens;
    // Where the output has ended, the place is that of what it lacks.
    let placed = if actual.after.is_empty() && !is_inside { &expected } else { &actual };
    let (line, word) = (placed.line, placed.words_before + u64::from(!is_inside));
    let place = if word > 1 || expected.has_later_words() {
        format!("line {line}, word {word}")
    } else {
        format!("line {line}")
    };
    let message = match [&expected, &actual].map(|side| side.word(is_inside)) {
        [wanted, _] if offsets[1] == 0 && actual.after.is_empty() => {
            format!("expected {wanted}, but the output is empty")
        }
        [wanted, found] if wanted == found => format!("line {line}: the spacing differs before {wanted}"),
        [wanted, found] => format!("{place}: expected {wanted}, found {found}"),
    };
    // Where other differences are allowed, the neighbouring lines would only show those.
    let is_strict = !comparison.ignore_case && comparison.tolerance.is_none() && !is_by_tokens;
    let (before, after) = if is_strict { (LINES_BEFORE, LINES_AFTER) } else { (0, 0) };
    let trims = !matches!(comparison.layout, Layout::Exact | Layout::ExactLines | Layout::TokensAndSpace);
    // A side that has ended is behind the other by the line breaks that were skipped.
    let first = expected.line.max(actual.line).saturating_sub(before as u64);
    let [(expected_lines, _), (actual_lines, first_line)] = [&expected, &actual]
        .map(|side| side.lines((side.line.saturating_sub(first) as usize).min(before), after, trims));
    Ok((message, Excerpt { first_line, expected: expected_lines, actual: actual_lines }))
}

/// One side's surroundings of the difference.
struct Place {
    line: u64,
    /// How many words of the line begin before the difference.
    words_before: u64,
    before: Vec<u8>,
    after: Vec<u8>,
    is_whole_before: bool,
    is_whole_after: bool,
}

impl Place {
    fn find(content: Content, offset: u64) -> Result<Self> {
        let (mut stream, mut chunk) = (content.open()?, Vec::new());
        let (mut line, mut words_before, mut position, mut before) = (1, 0, 0, Vec::new());
        while position < offset && stream.append_to(&mut chunk)? {
            let passed = &chunk[..chunk.len().min((offset - position) as usize)];
            line += memchr::memchr_iter(b'\n', passed).count() as u64;
            let line_start = memchr::memrchr(b'\n', passed).map_or(0, |newline| newline + 1);
            let mut in_word = line_start == 0 && before.last().is_some_and(|&byte| !is_space(byte));
            words_before *= u64::from(line_start == 0);
            for &byte in &passed[line_start..] {
                words_before += u64::from(!in_word & !is_space(byte));
                in_word = !is_space(byte);
            }
            before.extend(&passed[passed.len().saturating_sub(WINDOW)..]);
            before.drain(..before.len().saturating_sub(WINDOW));
            position += passed.len() as u64;
            chunk.drain(..passed.len());
        }
        while chunk.len() <= WINDOW && stream.append_to(&mut chunk)? {}
        let is_whole_after = chunk.len() <= WINDOW;
        chunk.truncate(WINDOW);
        Ok(Self {
            line,
            words_before,
            before,
            after: chunk,
            is_whole_before: offset <= WINDOW as u64,
            is_whole_after,
        })
    }

    fn is_in_word(&self) -> bool {
        self.before.last().is_some_and(|&byte| !is_space(byte))
    }

    fn has_more_word(&self) -> bool {
        self.after.first().is_some_and(|&byte| !is_space(byte))
    }

    fn has_later_words(&self) -> bool {
        self.after
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
            .trim_ascii_end()
            .iter()
            .any(|&byte| is_space(byte))
    }

    /// The word that the difference is inside or before, or what comes instead.
    fn word(&self, is_inside: bool) -> String {
        let begun = self.before.iter().rev().take_while(|&&byte| is_inside && !is_space(byte)).count();
        let after =
            &self.after[self.after.iter().take_while(|&&byte| !is_inside && is_blank(byte)).count()..];
        let rest = after.split(|&byte| is_space(byte)).next().unwrap_or_default();
        let word = lossy(&[tail(&self.before[self.before.len() - begun..], 30), rest.to_vec()].concat());
        match word.is_empty() {
            false => text::shorten(&word, 50),
            true if self.is_whole_after && after.iter().all(|&byte| is_space(byte)) => {
                "the end of the output".to_owned()
            }
            true => "the end of the line".to_owned(),
        }
    }

    /// The lines around the difference, and the number of the first.
    fn lines(&self, most_before: usize, most_after: usize, trims: bool) -> (String, u64) {
        let clip = |line: &[u8], most: usize| {
            let ends_line = line.ends_with(b"\n") || trims;
            let line = if trims { line.trim_ascii_end() } else { line.strip_suffix(b"\n").unwrap_or(line) };
            lossy(&line[..line.len().min(most)])
                + if line.len() > most {
                    "…\n"
                } else if ends_line {
                    "\n"
                } else {
                    ""
                }
        };
        let line_start = memchr::memrchr(b'\n', &self.before).map_or(0, |newline| newline + 1);
        let earlier: Vec<_> = self.before[..line_start]
            .split_inclusive(|&byte| byte == b'\n')
            .skip(usize::from(!self.is_whole_before))
            .collect();
        let earlier = &earlier[earlier.len().saturating_sub(most_before)..];
        let mut later = self.after.split_inclusive(|&byte| byte == b'\n');
        let start = tail(&self.before[line_start..], REACH);
        let own = [&start, later.next().unwrap_or_default()].concat();
        let later = later.filter(|line| self.is_whole_after || line.ends_with(b"\n")).take(most_after);
        let own = if own.is_empty() { None } else { Some(clip(&own, start.len() + REACH)) };
        let lines = earlier
            .iter()
            .map(|line| clip(line, REACH))
            .chain(own)
            .chain(later.map(|line| clip(line, REACH)));
        (lines.collect(), self.line - earlier.len() as u64)
    }
}

/// About the last `most` bytes, from the start of a character, after an ellipsis if any were cut.
fn tail(bytes: &[u8], most: usize) -> Vec<u8> {
    let cut = bytes.len().saturating_sub(most);
    let cut = cut
        - bytes[..bytes.len().min(cut + 1)]
            .iter()
            .rev()
            .take(cut.min(3))
            .take_while(|&&byte| byte & 0xc0 == 0x80)
            .count();
    [if cut > 0 { "…".as_bytes() } else { b"" }, &bytes[cut..]].concat()
}

/// Bytes that are not UTF-8 stay different from one another.
fn lossy(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
