//! A parsed spec.
//!
//! Every value is an integer in some ranges: a character is its code, a word its place among the
//! choices, a real a count of its last decimal. Arrays, words and grids are all repeats.

use super::expr::{Expr, Span, Values};
use super::format::Format;
use super::graph::Graph;
use super::pattern::Pattern;
use super::points::Points;

/// A line and a column of the spec, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Something wrong with a spec, or something in it that could not be met.
#[derive(Clone, Debug)]
pub struct SpecError {
    pub place: Place,
    pub message: String,
}

#[derive(Debug, serde::Serialize)]
pub enum Node {
    /// One value of the field with this index.
    Value(usize),
    Repeat(Box<Repeat>),
    OneOf(Vec<Vec<Node>>),
    Require(Condition),
    /// Text that stands between two values in place of a blank.
    Join(String),
    EndLine,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Field {
    /// Empty for the number of a row.
    pub name: String,
    pub place: Place,
    /// The allowed values, as the spec writes them.
    pub text: String,
    pub ranges: Vec<[Expr; 2]>,
    /// Holds every value that it can ever have.
    pub span: Span,
    /// The part of `span` that the conditions in its block leave, if they rule out an end of it.
    #[serde(skip)]
    pub required: Option<Span>,
    pub format: Format,
    /// The number of digits, where zeros pad a number to it.
    pub width: Option<usize>,
    pub hidden: bool,
    pub distinct: bool,
    /// An earlier `distinct` field whose values this one must not repeat either.
    pub distinct_from: Option<usize>,
    pub order: Option<Order>,
    /// A bound on the sum of its values.
    pub sum: Option<Expr>,
    pub pattern: Option<Pattern>,
    /// Whether a later expression looks at its items, as `a[i]` does.
    pub is_indexed: bool,
    /// Whether it is the length of a word of balanced brackets.
    pub is_even: bool,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Role {
    #[default]
    Plain,
    /// A later field starts from it, as `r = l..n` does from `l`.
    Start,
    /// It decides how large the input is.
    Size,
    /// The number of tests that cannot all be large at once.
    Tests,
    /// The number of digits of a number up to a power of ten. Only the bound itself has the most.
    Digits,
}

#[derive(Debug, serde::Serialize)]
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
    pub points: Option<Points>,
    /// The field whose pattern covers exactly this word or grid.
    pub pattern: Option<usize>,
    pub body: Vec<Node>,
}

/// What the rows of a repeat are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Unit {
    Lines,
    Tokens,
    /// A word; or, when a blank is among its characters, the rest of the line.
    Characters {
        blanks: bool,
    },
}

#[derive(Debug, serde::Serialize)]
pub struct Condition {
    pub place: Place,
    pub text: String,
    /// The left side less the right.
    pub difference: Expr,
    /// Where the difference must lie; `None` means anywhere but zero.
    pub wanted: Option<Span>,
}

impl Place {
    pub fn error(self, message: impl Into<String>) -> SpecError {
        SpecError { place: self, message: message.into() }
    }
}

impl Field {
    /// Whether a value depends on the field's earlier ones.
    pub fn has_column(&self) -> bool {
        self.distinct || self.order.is_some() || self.sum.is_some()
    }

    /// The field whose column records the values that this one, with index `id`, may not repeat.
    pub fn taken_column(&self, id: usize) -> usize {
        self.distinct_from.unwrap_or(id)
    }

    pub fn write(&self, value: i128, text: &mut String) {
        match self.width {
            Some(width) => text.push_str(&format!("{value:0width$}")),
            None => self.format.write(value, text),
        }
    }

    pub fn read(&self, token: &str) -> Option<i128> {
        match self.width {
            Some(width) if token.len() == width && token.bytes().all(|byte| byte.is_ascii_digit()) => {
                token.parse().ok()
            }
            Some(_) => None,
            None => self.format.read(token),
        }
    }

    /// Whether `with` names this value, which the field's ranges then need not hold.
    pub fn has_quota_for(&self, value: i128) -> bool {
        match &self.pattern {
            Some(Pattern::Quotas(quotas)) => quotas.iter().any(|quota| i128::from(quota.value) == value),
            _ => false,
        }
    }

    /// What each of its ranges allows, given what the other fields can be.
    pub fn spans(&self, values: &Values) -> impl Iterator<Item = Span> {
        let span = |[low, high]: &[Expr; 2]| Span::new(low.span(values).low, high.span(values).high);
        self.ranges.iter().map(span).filter(|span| span.len() > 0)
    }

    pub fn holds_blanks(&self) -> bool {
        self.format == Format::Character && self.ranges.iter().any(|[low, _]| matches!(low, Expr::Number(32)))
    }

    pub fn is_size(&self) -> bool {
        matches!(self.role, Role::Size | Role::Tests | Role::Digits)
    }

    /// The value that small inputs gather around: zero, or the first character of the set.
    pub fn origin(&self) -> i128 {
        match (&self.format, self.ranges.first()) {
            (Format::Character, Some([Expr::Number(first), _])) => *first,
            _ => 0,
        }
    }

    pub fn names_in_lower_bounds(&self) -> Vec<usize> {
        self.ranges.iter().flat_map(|[low, _]| low.names()).collect()
    }

    pub fn names_in_upper_bounds(&self) -> Vec<usize> {
        self.ranges.iter().flat_map(|[_, high]| high.names()).collect()
    }

    pub fn names_in_bounds(&self) -> Vec<usize> {
        self.ranges.iter().flatten().flat_map(Expr::names).collect()
    }
}

impl Repeat {
    /// The field, if each row is one value and nothing else.
    pub fn only_field(&self) -> Option<usize> {
        match self.body[..] {
            [Node::Value(id)] => Some(id),
            _ => None,
        }
    }

    /// The two fields of an edge or a point, which are made and checked for all rows at once.
    pub fn pair(&self) -> Option<[usize; 2]> {
        match (&self.graph, &self.points) {
            (Some(graph), _) => Some(graph.ends),
            (_, Some(points)) => Some(points.coordinates),
            _ => None,
        }
    }
}

impl Condition {
    pub fn holds(&self, values: &mut Values) -> bool {
        match self.wanted {
            Some(wanted) => self.difference.narrow(wanted, values),
            None => self.difference.span(values) != Span::only(0),
        }
    }
}
