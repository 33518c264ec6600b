//! Just enough reading of Rust, C++, Java and Python to find classes and declarations.
//! Whatever this misses, the compiler reports.

use std::ops::Range;

/// Source text as words, strings and punctuation, without its comments.
pub struct Code<'a> {
    pub text: &'a str,
    pub tokens: Vec<&'a str>,
    /// For each token, its byte offset and how many braces are open around it.
    places: Vec<(usize, usize)>,
}

/// A function's header, in tokens.
pub struct Declaration<'a> {
    pub name: &'a str,
    /// Without `self`.
    pub parameters: Vec<&'a [&'a str]>,
    /// The result's type, with any modifiers. Empty if none is written.
    pub result: &'a [&'a str],
    pub takes_self: bool,
    /// Whether it stands outside every class.
    pub is_bare: bool,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, python: bool) -> Self {
        let mut code = Self { text, tokens: Vec::new(), places: Vec::new() };
        let (mut at, mut depth) = (0, 0usize);
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let comment = comment_length(rest, python);
            let token = &rest[..comment.unwrap_or_else(|| token_length(rest, first, python))];
            if comment.is_none() && !first.is_whitespace() {
                depth = depth.saturating_sub(usize::from(token == "}"));
                code.tokens.push(token);
                code.places.push((at, depth));
                depth += usize::from(token == "{");
            }
            at += token.len();
        }
        code
    }

    /// The indexes at which the tokens of `pattern`, which has spaces between them, occur in a row.
    pub fn find_all(&self, pattern: &str) -> impl Iterator<Item = usize> {
        let pattern: Vec<_> = pattern.split(' ').collect();
        (0..self.tokens.len()).filter(move |&index| self.tokens[index..].starts_with(&pattern))
    }

    pub fn has(&self, pattern: &str) -> bool {
        self.find_all(pattern).next().is_some()
    }

    /// The token at an index, or nothing past either end.
    pub fn token(&self, index: usize) -> &'a str {
        self.tokens.get(index).copied().unwrap_or_default()
    }

    /// The bytes from one token to another, both included.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.places[first].0..self.places[last].0 + self.tokens[last].len()
    }

    pub fn is_outermost(&self, index: usize) -> bool {
        self.places[index].1 == 0
    }

    /// Whether a type of this name is defined or implemented, other than inside another.
    pub fn defines(&self, name: &str) -> bool {
        self.find_all(name).any(|index| {
            self.is_outermost(index)
                && matches!(self.token(index.wrapping_sub(1)), "class" | "struct" | "record" | "impl")
                && !matches!(self.token(index + 1), "*" | ";")
        })
    }

    /// The functions that are defined, in order.
    pub fn definitions(&'a self) -> Vec<Declaration<'a>> {
        let mut found = Vec::new();
        let mut opened = Vec::new();
        for (close, &token) in self.tokens.iter().enumerate() {
            match token {
                "(" => opened.push(close),
                ")" => {
                    let Some(open) = opened.pop().filter(|_| opened.is_empty()) else { continue };
                    let is_definition = match self.token(open.wrapping_sub(2)) {
                        "def" | "fn" => true,
                        "new" | "." | "," | "if" | "elif" | "while" | "in" | "match" | "and" | "or"
                        | "not" => false,
                        _ => matches!(
                            self.token(close + 1),
                            "{" | ":" | "const" | "noexcept" | "throws" | "->"
                        ),
                    };
                    found.extend(is_definition.then(|| self.declaration(open, close)).flatten());
                }
                _ => {}
            }
        }
        found
    }

    /// Reads the header whose parameters lie between the parentheses at `open` and `close`.
    pub fn declaration(&'a self, open: usize, close: usize) -> Option<Declaration<'a>> {
        let (&name, mut before) = self.tokens[..open].split_last()?;
        if !is_name(name) || matches!(name, "if" | "for" | "while" | "switch" | "catch") {
            return None;
        }
        if let [rest @ .., _class, "." | "::"] = before {
            before = rest;
        }
        let ends_header = |token: &&str| matches!(*token, ";" | "{" | "}" | ":" | "(" | ")" | "where");
        let result = match &self.tokens[close + 1..] {
            ["->", after @ ..] => after.split(ends_header).next()?,
            _ if matches!(before, [.., "def" | "fn"]) => &[],
            _ => before.rsplit(ends_header).next()?,
        };
        let mut depth = 0;
        let mut parameters: Vec<_> = self.tokens[open + 1..close]
            .split(|&token| {
                depth +=
                    i32::from(matches!(token, "<" | "[" | "(")) - i32::from(matches!(token, ">" | "]" | ")"));
                token == "," && depth == 0
            })
            .filter(|tokens| !tokens.is_empty())
            .collect();
        let takes_self = parameters.first().is_some_and(|first| first.contains(&"self"));
        parameters.drain(..usize::from(takes_self));
        let is_bare = match before {
            [.., "def"] => {
                matches!(self.text[..self.places[before.len() - 1].0].chars().next_back(), None | Some('\n'))
            }
            _ => self.is_outermost(open),
        };
        Some(Declaration { name, parameters, result, takes_self, is_bare })
    }
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && token.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn comment_length(rest: &str, python: bool) -> Option<usize> {
    if rest.starts_with(if python { "#" } else { "//" }) {
        Some(rest.find(['\n', '\r']).unwrap_or(rest.len()))
    } else {
        let inside = rest.strip_prefix("/*").filter(|_| !python)?;
        Some(inside.find("*/").map_or(rest.len(), |end| end + 4))
    }
}

fn token_length(rest: &str, first: char, python: bool) -> usize {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    // Outside Python a lone `'` is a lifetime or a digit separator.
    let is_char = || rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'');
    if is_word(first) {
        rest.find(|c| !is_word(c)).unwrap_or(rest.len())
    } else if first == '"' || first == '\'' && (python || is_char()) {
        let bytes = rest.as_bytes();
        let quote = &bytes[..if bytes.starts_with(&[bytes[0]; 3]) { 3 } else { 1 }];
        let mut at = quote.len();
        while at < bytes.len() && !bytes[at..].starts_with(quote) {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        rest.len().min(at + quote.len())
    } else if rest.starts_with("::") || rest.starts_with("->") {
        2
    } else {
        first.len_utf8()
    }
}
