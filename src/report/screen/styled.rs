//! Text that `terminal::paint` styled, as lines of a given width. So the screen and the plain views share their words.

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthChar;

/// A label and the gap after it end within this many columns.
const LABEL_COLUMNS: usize = 12;

type Letter = (char, Style);

/// Text with no control character in it.
#[derive(Clone, PartialEq)]
pub struct Line {
    pub letters: Vec<Letter>,
}

impl Line {
    pub fn width(&self) -> usize {
        self.letters.iter().filter_map(|(c, _)| c.width()).sum()
    }

    pub fn cut_to(&self, columns: usize) -> Self {
        Self { letters: self.letters[..fitting(&self.letters, columns)].to_vec() }
    }
}

/// The first line, however wide it is.
pub fn line(painted: &str) -> Line {
    indented(0, &letters(painted.lines().next().unwrap_or_default(), &mut Style::new()))
}

/// Breaks long lines, between words where it can.
pub fn wrapped(painted: &str, columns: u16) -> Vec<Line> {
    let columns = usize::from(columns).max(2);
    let mut lines = Vec::new();
    let mut style = Style::new();
    for painted_line in painted.lines() {
        let letters = letters(painted_line, &mut style);
        let hanging = hanging_indent(&letters).min(columns / 3);
        let mut rest = &letters[..];
        let mut indent = 0;
        loop {
            let (head, tail) = rest.split_at(break_point(rest, columns - indent));
            lines.push(indented(indent, head));
            if tail.is_empty() {
                break;
            }
            rest = tail;
            indent = hanging;
        }
    }
    lines
}

fn letters(painted: &str, style: &mut Style) -> Vec<Letter> {
    let mut letters = Vec::new();
    let mut chars = painted.chars();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' => {
                let code: String = chars.by_ref().skip(1).take_while(|&c| c != 'm').collect();
                *style = restyled(*style, &code);
            }
            '\t' => letters.extend([(' ', *style); 4]),
            c if c.is_control() => {}
            c => letters.push((c, *style)),
        }
    }
    letters
}

fn restyled(style: Style, code: &str) -> Style {
    match code.parse::<u8>() {
        Ok(1) => style.bold(),
        Ok(2) => style.dimmed(),
        Ok(4) => style.underline(),
        Ok(7) => style.invert(),
        Ok(colour @ 30..=37) => style.fg_color(Some(Ansi256Color(colour - 30).into())),
        _ => Style::new(),
    }
}

/// The rest of a line goes under its text, and not under its label.
fn hanging_indent(letters: &[Letter]) -> usize {
    let start = &letters[..letters.len().min(LABEL_COLUMNS)];
    start.windows(2).rposition(|pair| pair[0].0 == ' ' && pair[1].0 == ' ').map_or(0, |gap| gap + 2)
}

/// How many letters go on this line.
fn break_point(letters: &[Letter], columns: usize) -> usize {
    let most = fitting(letters, columns);
    if most == letters.len() {
        return most;
    }
    match letters[..most].iter().rposition(|(c, _)| *c == ' ') {
        Some(space) if space > most / 2 => space + 1,
        _ => most.max(1),
    }
}

/// How many letters fit in these columns.
fn fitting(letters: &[Letter], columns: usize) -> usize {
    let mut used = 0;
    for (index, (c, _)) in letters.iter().enumerate() {
        used += c.width().unwrap_or(0);
        if used > columns {
            return index;
        }
    }
    letters.len()
}

fn indented(indent: usize, letters: &[Letter]) -> Line {
    Line { letters: [&vec![(' ', Style::new()); indent], letters].concat() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::terminal::{RED, paint};

    fn text_of(line: &Line) -> String {
        line.letters.iter().map(|(c, _)| c).collect()
    }

    #[test]
    fn a_long_line_goes_on_under_its_text_and_keeps_its_style() {
        let lines = wrapped(&format!("hint  {}", paint(RED.bold(), "one two three four five")), 20);
        assert_eq!(Vec::from_iter(lines.iter().map(text_of)), ["hint  one two three ", "      four five"]);
        assert_eq!(lines[1].letters.last().unwrap().1, Ansi256Color(1).on_default().bold());
    }

    proptest! {
        #![proptest_config(crate::support::seeded(256))]
        #[test]
        fn wrapping_fits_and_loses_nothing(text in "[a 字é]{0,80}", columns in 3..30u16) {
            let lines = wrapped(&text, columns);
            prop_assert!(lines.iter().all(|line| line.width() <= columns.into()));
            let shown: String = lines.iter().map(text_of).collect();
            prop_assert_eq!(shown.replace(' ', ""), text.replace(' ', ""));
        }
    }
}
