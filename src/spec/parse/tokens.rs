//! The tokens of a spec, and a cursor over them.

use crate::spec::expr::HUGE;
use crate::spec::syntax::{Place, SpecError};

/// Bounds the depth of an expression.
const MOST_TOKENS_ON_A_LINE: usize = 1000;
pub const MOST_DECIMALS: u32 = 18;
const SYMBOLS: [&str; 22] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}",
    ",", "|",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// `1.50` is 150 units with 2 decimals.
    Number {
        units: i128,
        decimals: u32,
    },
    Quoted,
    Symbol,
    EndOfLine,
    EndOfFile,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub place: Place,
    offset: usize,
}

pub struct Tokens<'a> {
    source: &'a str,
    all: Vec<Token<'a>>,
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Result<Self, SpecError> {
        let mut all = Vec::new();
        let mut offset = 0;
        let mut on_line = 0;
        let mut place = Place { line: 1, column: 1 };
        while let Some(first) = source[offset..].chars().next() {
            let rest = &source[offset..];
            let (kind, length) = match first {
                '\n' => (Some(Kind::EndOfLine), 1),
                '#' => (None, rest.find('\n').unwrap_or(rest.len())),
                _ if first.is_whitespace() => (None, first.len_utf8()),
                _ => {
                    let (kind, length) = scan(first, rest).map_err(|message| place.error(message))?;
                    (Some(kind), length)
                }
            };
            let text = &rest[..length];
            if let Some(kind) = kind {
                all.push(Token { kind, text, place, offset });
                on_line += 1;
            }
            offset += length;
            place.column += text.chars().count();
            if first == '\n' {
                place = Place { line: place.line + 1, column: 1 };
                on_line = 0;
            } else if on_line > MOST_TOKENS_ON_A_LINE {
                return Err(place.error(format!("a line may have at most {MOST_TOKENS_ON_A_LINE} parts")));
            }
        }
        all.push(Token { kind: Kind::EndOfFile, text: "", place, offset });
        Ok(Self { source, all, at: 0 })
    }

    pub fn ahead(&self, steps: usize) -> Token<'a> {
        self.all[(self.at + steps).min(self.all.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.all.len() - 1);
        token
    }

    /// Takes the next token if it is this symbol or word.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        if found {
            self.at += 1;
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), SpecError> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> SpecError {
        let token = self.peek();
        token.place.error(match token.kind {
            Kind::EndOfLine | Kind::EndOfFile => format!("expected {what} before the end of the line"),
            _ if token.text.starts_with(['<', '≤']) => {
                format!("expected {what}, found `{}`; write bounds like `n = 1..100`", token.text)
            }
            _ => format!("expected {what}, found `{}`", token.text),
        })
    }

    /// The source from `first` to the last token taken.
    pub fn text_since(&self, first: Token) -> String {
        let last = self.all[self.at.saturating_sub(1)];
        self.source.get(first.offset..last.offset + last.text.len()).unwrap_or_default().to_owned()
    }
}

impl Token<'_> {
    /// The text between the quotes.
    pub fn word(self) -> String {
        self.unquoted().into_iter().map(|(character, _)| character).collect()
    }

    /// The characters between the quotes, each with whether a backslash came before it.
    pub fn unquoted(self) -> Vec<(char, bool)> {
        let mut inside = self.text[1..self.text.len() - 1].chars();
        let next = || match inside.next()? {
            '\\' => Some((inside.next()?, true)),
            plain => Some((plain, false)),
        };
        std::iter::from_fn(next).collect()
    }
}

fn scan(first: char, rest: &str) -> Result<(Kind, usize), String> {
    if first.is_ascii_digit() {
        number(rest).ok_or_else(|| "a number may have at most 36 digits, 18 of them decimals".to_owned())
    } else if first.is_alphabetic() || first == '_' {
        Ok((Kind::Name, rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())))
    } else if first == '"' {
        let mut escaped = false;
        let line = rest[1..].lines().next().unwrap_or_default();
        let end = line.find(|c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        });
        end.map(|end| (Kind::Quoted, end + 2)).ok_or_else(|| "this `\"` is never closed".to_owned())
    } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        Ok((Kind::Symbol, symbol.len()))
    } else {
        let advice = match first {
            '\'' | '‘' | '’' | '“' | '”' => "; write `\"`",
            '−' | '–' => "; write `-`",
            '×' | '·' | '⋅' => "; write `*`",
            ':' => "; put a character that joins two values in quotes",
            '≤' | '…' | '.' => "; a range is written `1..n`",
            _ => "",
        };
        Err(format!("`{first}` has no meaning in a spec{advice}"))
    }
}

/// Reads `12`, `200_000`, `0.50`, `2e5` or `1e-6`.
fn number(text: &str) -> Option<(Kind, usize)> {
    let digits_after = |at: usize, mark: &str| {
        let rest =
            text[at..].strip_prefix(mark).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
        let length = rest.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(rest.len());
        Some((rest[..length].replace('_', ""), at + mark.len() + length))
    };
    let (whole, end) = digits_after(0, "")?;
    let (fraction, end) = digits_after(end, ".").unwrap_or((String::new(), end));
    let (exponent, end) = (digits_after(end, "e"))
        .or_else(|| digits_after(end, "e-").map(|(digits, end)| (format!("-{digits}"), end)))
        .unwrap_or(("0".to_owned(), end));
    let shift = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64;
    let units: i128 = (whole + &fraction).parse().ok()?;
    let units = units.checked_mul(10i128.checked_pow(shift.max(0) as u32)?)?;
    let decimals = (-shift).max(0) as u32;
    if units < HUGE && decimals <= MOST_DECIMALS {
        Some((Kind::Number { units, decimals }, end))
    } else {
        None
    }
}
