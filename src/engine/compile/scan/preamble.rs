//! The preamble of a C++ source: its first lines, up to the last `#include` among them, which can be precompiled.

use std::fmt::Write;

use crate::support::lexer::{self, Kind, Syntax};

/// The pragmas that may be in a preamble, each of which does no more for being given twice.
const PRAGMAS: &[&[&str]] = &[
    &["GCC", "optimize"],
    &["GCC", "target"],
    &["GCC", "diagnostic", "ignored"],
    &["comment"],
    &["warning"],
    &["region"],
    &["endregion"],
];
/// No pragma changes these, unlike `__AVX2__` or `__FAST_MATH__`.
const STEADY_MACROS: &str = "__FILE__ __LINE__ __FUNCTION__ __PRETTY_FUNCTION__ __VA_ARGS__ __VA_OPT__";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preamble {
    /// It has no lines of comment, so that sources from one template share it. Each line keeps its number.
    pub header: String,
    /// How many of the source's lines it stands for.
    pub lines: usize,
    /// Gives again the pragmas that were in force, since a precompiled header loses some of their effect.
    pub pragmas: String,
}

/// A line as the preprocessor sees it, which may be several in the file.
struct Line<'a> {
    text: &'a str,
    words: Vec<&'a str>,
}

impl Preamble {
    pub fn of(source: &str) -> Option<Self> {
        let mut longest = None;
        let mut so_far = Self::default();
        let (mut depth, mut has_new_include, mut length) = (0, false, 0);
        for line in lines(source) {
            let mut is_pragma = false;
            match line.words.as_slice() {
                words if words.iter().any(|word| is_telling(word)) => break,
                [] | ["#", "define" | "undef" | "else" | "elif", ..] | ["using" | "typedef", .., ";"] => {}
                ["#", "if" | "ifdef" | "ifndef", ..] => depth += 1,
                ["#", "endif", ..] if depth > 0 => depth -= 1,
                ["#", "include", name, ..] if name.starts_with(['<', '"']) => has_new_include = true,
                ["#", "pragma", rest @ ..] if PRAGMAS.iter().any(|known| rest.starts_with(known)) => {
                    is_pragma = true
                }
                _ => break,
            }
            so_far.push(&line, is_pragma);
            length += line.text.len();
            if depth == 0 && std::mem::take(&mut has_new_include) {
                longest = Some((so_far.clone(), length));
            }
        }
        let (preamble, length) = longest?;
        if !preamble.pragmas.is_empty() && may_test_pragmas(&source[length..]) {
            None
        } else {
            Some(preamble)
        }
    }

    fn push(&mut self, line: &Line, is_pragma: bool) {
        let count = line.text.matches('\n').count();
        self.lines += count;
        if line.words.is_empty() {
            self.header += &"\n".repeat(count);
        } else {
            self.header += line.text;
        }
        if is_pragma {
            // It may be under an `#if`.
            let mark = format!("JUDGE_PRAGMA_{}", self.lines);
            let _ = writeln!(self.header, "#define {mark}");
            let _ = write!(self.pragmas, "#ifdef {mark}\n{}#endif\n", line.text);
        }
        // After each line, since those in a branch that is not taken count too.
        if !self.pragmas.is_empty() {
            let _ = writeln!(self.header, "#line {}", self.lines + 1);
        }
    }
}

/// Whether a header changes how the code after it is compiled, in a way that precompiling may lose.
pub fn has_lasting_pragma(header: &str) -> bool {
    let words: Vec<_> = lexer::code(header, Syntax::C).map(|token| token.text).collect();
    words.windows(3).any(|words| {
        matches!(words, ["pragma", "GCC", "optimize" | "target"] | ["pragma", "pack", _] | ["_Pragma", ..])
    })
}

/// Only those that end, since a header must.
fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    let mut tokens = lexer::tokens(source, Syntax::C);
    let mut start = 0;
    std::iter::from_fn(move || {
        let mut words = Vec::new();
        loop {
            let token = tokens.next()?;
            if token.kind == Kind::Newline {
                let text = &source[start..=token.start];
                start = token.start + 1;
                return Some(Line { text, words });
            }
            if token.is_code() {
                words.push(token.text);
            }
        }
    })
}

/// Whether a word would mean something else in a header, or was in another encoding.
fn is_telling(word: &str) -> bool {
    ["__INCLUDE_LEVEL__", "__BASE_FILE__", "_Pragma"].contains(&word) || !word.is_ascii()
}

/// GCC defines the macros of `#pragma GCC target` and `optimize` after a precompiled header, and not otherwise.
fn may_test_pragmas(rest: &str) -> bool {
    let is_builtin = |word: &str| {
        word.starts_with("__") && word.ends_with("__") && !word.contains(|c: char| c.is_ascii_lowercase())
    };
    lexer::code(rest, Syntax::C)
        .any(|token| token.text == "include" || is_builtin(token.text) && !STEADY_MACROS.contains(token.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(source: &str) -> Option<usize> {
        Preamble::of(source).map(|preamble| preamble.lines)
    }

    #[test]
    fn it_ends_after_the_last_include_that_no_code_comes_before() {
        assert_eq!(
            lines_of("/* a\nb */\n#include <set>\nusing namespace std;\n#include \"b.h\"\n#define A\n"),
            Some(5)
        );
        assert_eq!(
            lines_of("#define A \\\n 1\n#ifdef LOCAL\n#include <map>\n#endif\nint a;\n#include <set>\n"),
            Some(5)
        );
        assert_eq!(lines_of("#include <set>\n#if A\n#include <map>\nint a;\n#endif\n"), Some(1));
        assert_eq!(lines_of("#pragma pack(1)\n#include <set>\n"), None);
        assert_eq!(lines_of("#if !__INCLUDE_LEVEL__\n#include <set>\n#endif\n"), None);
        assert_eq!(lines_of("#include __FILE__\n"), None);
    }

    #[test]
    fn sources_that_differ_in_comments_and_code_share_it() {
        assert_eq!(
            Preamble::of("// a\n#include <set>\nint a;\n"),
            Preamble::of("// b\n#include <set>\nint b;\n")
        );
    }

    #[test]
    fn there_is_none_where_the_code_could_tell_how_a_pragma_was_given() {
        let start = "#pragma GCC target(\"avx2\")\n#include <set>\n";
        assert_eq!(lines_of(&format!("{start}int a = __LINE__;\n")), Some(2));
        assert_eq!(lines_of(&format!("{start}#ifdef __AVX2__\n#endif\n")), None);
    }
}
