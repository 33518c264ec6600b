//! A parsed spec, and an input as the spec sees it.
//!
//! Every value is an integer in some ranges: a character is its code, a word its place among the
//! choices, a real a count of its last decimal. Arrays, words and grids are all repeats.

use super::expr::{Expr, Span};
use super::graph::Graph;

/// A line and a column of the spec, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Something wrong with a spec, or something in it that could not be met.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub place: Place,
    pub message: String,
}

#[derive(Debug)]
pub enum Node {
    /// One value of the field with this index.
    Value(usize),
    Repeat(Box<Repeat>),
    OneOf(Vec<Vec<Node>>),
    Require(Condition),
    EndLine,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// Empty for the number of a row.
    pub name: String,
    pub place: Place,
    /// The allowed values, as the spec writes them.
    pub text: String,
    pub ranges: Vec<[Expr; 2]>,
    /// Holds every value that it can ever have.
    pub span: Span,
    pub format: Format,
    pub hidden: bool,
    pub distinct: bool,
    pub order: Option<Order>,
    /// A bound on the sum of its values.
    pub sum: Option<Expr>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Number { decimals: u32 },
    Character,
    Words(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// A later field starts from it, as `r = l..n` does from `l`.
    Start,
    /// It decides how large the input is.
    Size,
    /// The number of tests that cannot all be large at once.
    Tests,
}

#[derive(Debug)]
pub struct Repeat {
    pub name: String,
    pub place: Place,
    pub count: Expr,
    /// The count, as the spec writes it.
    pub text: String,
    pub unit: Unit,
    /// The field that holds the row's number, from 1.
    pub index: Option<usize>,
    /// Whether no two rows may be the same.
    pub distinct: bool,
    /// The fields whose `distinct`, order, `sum` or graph runs over this repeat.
    pub columns: Vec<usize>,
    pub graph: Option<Graph>,
    pub body: Vec<Node>,
}

/// What the rows of a repeat are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Lines,
    Tokens,
    /// A word; or, when a blank is among its characters, the rest of the line.
    Characters {
        blanks: bool,
    },
}

#[derive(Debug)]
pub struct Condition {
    pub place: Place,
    pub text: String,
    /// The left side less the right.
    pub difference: Expr,
    /// Where the difference must lie; `None` means anywhere but zero.
    pub wanted: Option<Span>,
}

/// What one node stands for in one input.
#[derive(Clone, Debug)]
pub enum Part<'a> {
    Value {
        field: usize,
        value: i128,
    },
    /// The parts of all rows, one row after another.
    Rows(&'a Repeat, Vec<Part<'a>>),
    Choice(usize, Vec<Part<'a>>),
    Nothing,
}

impl Place {
    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { place: self, message: message.into() }
    }
}

impl Default for Format {
    fn default() -> Self {
        Self::Number { decimals: 0 }
    }
}

impl Format {
    pub fn write(&self, value: i128, text: &mut String) {
        use std::fmt::Write;
        match self {
            Self::Number { decimals: 0 } => _ = write!(text, "{value}"),
            Self::Number { decimals } => {
                let (unit, width) = (10i128.pow(*decimals), *decimals as usize);
                let sign = if value < 0 { "-" } else { "" };
                _ = write!(text, "{sign}{}.{:0width$}", value.abs() / unit, value.abs() % unit);
            }
            Self::Character => text.extend(char::from_u32(value as u32)),
            Self::Words(words) => text.push_str(&words[value as usize]),
        }
    }

    pub fn show(&self, value: i128) -> String {
        let mut text = String::new();
        self.write(value, &mut text);
        text
    }

    /// Numbers must be written the usual way: no `+`, no leading zero, no exponent.
    pub fn read(&self, token: &str) -> Option<i128> {
        match self {
            Self::Number { decimals } => {
                let digits = token.strip_prefix('-').unwrap_or(token);
                let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
                let padding = decimals.checked_sub(fraction.len().try_into().ok()?)?;
                let odd = whole.is_empty() || whole.len() > 1 && whole.starts_with('0');
                if odd || digits.ends_with('.') || token == "-0" {
                    return None;
                }
                let value = whole.chars().chain(fraction.chars()).try_fold(0i128, |value, digit| {
                    Some(value.saturating_mul(10).saturating_add(digit.to_digit(10)?.into()))
                })?;
                let value = value.saturating_mul(10i128.pow(padding)).min(super::expr::HUGE);
                Some(if digits.len() < token.len() { -value } else { value })
            }
            Self::Character => token.parse::<char>().ok().map(|c| c as i128),
            Self::Words(words) => words.iter().position(|word| word == token).map(|at| at as i128),
        }
    }
}

impl Field {
    /// Whether a value depends on the field's earlier ones.
    pub fn has_column(&self) -> bool {
        self.distinct || self.order.is_some() || self.sum.is_some()
    }

    /// What each of its ranges allows, given what the other fields can be.
    pub fn spans(&self, values: &[Span]) -> impl Iterator<Item = Span> {
        let span = |[low, high]: &[Expr; 2]| Span::new(low.span(values).low, high.span(values).high);
        self.ranges.iter().map(span).filter(|span| span.len() > 0)
    }

    pub fn holds_blanks(&self) -> bool {
        self.format == Format::Character && self.ranges.iter().any(|[low, _]| matches!(low, Expr::Number(32)))
    }

    pub fn is_size(&self) -> bool {
        matches!(self.role, Role::Size | Role::Tests)
    }

    /// The value that small inputs gather around: zero, or the first character of the set.
    pub fn origin(&self) -> i128 {
        match (&self.format, self.ranges.first()) {
            (Format::Character, Some([Expr::Number(first), _])) => *first,
            _ => 0,
        }
    }

    /// The fields that its lower (0) or upper (1) bounds mention.
    pub fn names(&self, side: usize) -> Vec<usize> {
        self.ranges.iter().flat_map(|range| range[side].names()).collect()
    }
}

impl Condition {
    pub fn holds(&self, values: &mut [Span]) -> bool {
        match self.wanted {
            Some(wanted) => self.difference.narrow(wanted, values),
            None => self.difference.span(values) != Span::only(0),
        }
    }
}

/// Calls `visit` with the field and the value of each of these parts, in the input's order.
pub fn each_value(parts: &mut [Part], visit: &mut impl FnMut(usize, &mut i128)) {
    for part in parts {
        match part {
            Part::Value { field, value } => visit(*field, value),
            Part::Rows(_, parts) | Part::Choice(_, parts) => each_value(parts, visit),
            Part::Nothing => {}
        }
    }
}
