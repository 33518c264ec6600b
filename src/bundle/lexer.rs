//! Splits C, C++ or Java finely enough to tell code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a number.
    Word,
    Quoted,
    Mark,
    /// Blanks, a comment, or a backslash that joins two lines.
    Space,
    Newline,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    C,
    Java,
}

/// Every byte of the text is in exactly one token.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let (kind, length) = next(&text[start..], first, syntax);
        tokens.push(Token { kind, text: &text[start..start + length], start });
        start += length;
    }
    tokens
}

fn next(rest: &str, first: char, syntax: Syntax) -> (Kind, usize) {
    let past = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    match first {
        '\n' => (Kind::Newline, 1),
        '\\' if rest.starts_with("\\\n") => (Kind::Space, 2),
        '/' if rest.starts_with("/*") => (Kind::Space, past(2, "*/")),
        '/' if rest.starts_with("//") => {
            let mut ends = rest.match_indices('\n').map(|(at, _)| at);
            let end = ends.find(|&at| syntax == Syntax::Java || !rest[..at].ends_with('\\'));
            (Kind::Space, end.unwrap_or(rest.len()))
        }
        '"' if syntax == Syntax::Java && rest.starts_with("\"\"\"") => (Kind::Quoted, quoted(rest, 3)),
        '"' | '\'' => (Kind::Quoted, quoted(rest, 1)),
        _ if first.is_whitespace() => (Kind::Space, first.len_utf8()),
        _ if is_word(first) => {
            // A quote inside a number separates its digits.
            let goes_on = |c: char| is_word(c) || c == '\'' && first.is_ascii_digit();
            let (word, after) = rest.split_at(rest.find(|c| !goes_on(c)).unwrap_or(rest.len()));
            let raw = syntax == Syntax::C && ["R", "LR", "uR", "UR", "u8R"].contains(&word);
            match after.bytes().take(18).position(|byte| byte == b'(') {
                Some(open) if raw && after.starts_with('"') => {
                    (Kind::Quoted, past(word.len() + open, &format!("){}\"", &after[1..open])))
                }
                _ => (Kind::Word, word.len()),
            }
        }
        _ => (Kind::Mark, first.len_utf8()),
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The length of a literal that opens with this many quotes. One lone quote reaches no further than its line.
fn quoted(rest: &str, quotes: usize) -> usize {
    let mut characters = rest.char_indices().skip(quotes);
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            '\n' if quotes == 1 => return at,
            _ if rest[at..].starts_with(&rest[..quotes]) => return at + quotes,
            _ => {}
        }
    }
    rest.len()
}
