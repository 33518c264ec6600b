//! Arithmetic in bounds and counts.
//!
//! It works on spans, not on numbers: a hidden name has no one value while an input is being read,
//! and no name has one while the spec is being parsed.

use std::ops::{Index, IndexMut};

use super::packed::Packed;

/// Results stop growing here, so that no later sum can overflow.
pub const HUGE: i128 = 10i128.pow(37);

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

/// What each field can be at one point of a spec or an input.
#[derive(Default)]
pub struct Values {
    pub spans: Vec<Span>,
    /// The items so far of each list that an expression indexes.
    pub lists: Vec<Packed>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Expr {
    Number(i128),
    /// The latest value of the field with this index.
    Name(usize),
    /// `list[position]`, counted from 1. Where there is no such item, it can be `any` value of the list.
    Item {
        list: usize,
        position: Box<Expr>,
        any: Span,
    },
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Span {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn only(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn from(low: i128) -> Self {
        Self::new(low, HUGE)
    }

    pub fn up_to(high: i128) -> Self {
        Self::new(-HUGE, high)
    }

    pub fn known(self) -> Option<i128> {
        if self.low == self.high { Some(self.low) } else { None }
    }

    pub fn len(self) -> i128 {
        (self.high - self.low + 1).max(0)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn common(self, other: Self) -> Option<Self> {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.len() > 0 { Some(common) } else { None }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }
}

impl Values {
    pub fn new(spans: Vec<Span>) -> Self {
        Self { lists: vec![Packed::default(); spans.len()], spans }
    }

    fn item(&self, list: usize, position: Span) -> Option<i128> {
        let index = usize::try_from(position.known()? - 1).ok()?;
        self.lists.get(list)?.get(index)
    }
}

impl Index<usize> for Values {
    type Output = Span;

    fn index(&self, field: usize) -> &Span {
        &self.spans[field]
    }
}

impl IndexMut<usize> for Values {
    fn index_mut(&mut self, field: usize) -> &mut Span {
        &mut self.spans[field]
    }
}

impl Operator {
    fn on_numbers(self, a: i128, b: i128) -> i128 {
        // A zero divisor counts as one, so that `m = 0..10^6/n` has a meaning when n is 0.
        let divisor = if b == 0 { 1 } else { b };
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a.saturating_mul(b),
            Self::Divide => a.div_euclid(divisor),
            Self::Remainder => a.rem_euclid(divisor),
            // The cap on the exponent keeps its parity, and so the sign of the result.
            Self::Power => a.saturating_pow(b.clamp(0, 200 + (b & 1)) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        };
        result.clamp(-HUGE, HUGE)
    }

    /// A span that holds every possible result.
    fn on_spans(self, a: Span, b: Span) -> Span {
        if let (Some(a), Some(b)) = (a.known(), b.known()) {
            return Span::only(self.on_numbers(a, b));
        }
        let either_sign = |most: i128| Span::new(-most, most);
        match self {
            Self::Remainder => Span::new(0, b.magnitude()),
            Self::Divide if b.low < 0 && b.high >= 0 => either_sign(a.magnitude()),
            Self::Power if a.low < 0 => either_sign(self.on_numbers(a.magnitude(), b.high)),
            _ => {
                let [p, q, r, s] = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                    .map(|(a, b)| self.on_numbers(a, b));
                Span::new(p.min(q).min(r).min(s), p.max(q).max(r).max(s))
            }
        }
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        match (left, right) {
            (Self::Number(a), Self::Number(b)) => Self::Number(operator.on_numbers(a, b)),
            (left, right) => Self::Binary(operator, Box::new([left, right])),
        }
    }

    /// What it can come to, given what each field can be.
    pub fn span(&self, values: &Values) -> Span {
        match self {
            Self::Number(number) => Span::only(*number),
            Self::Name(field) => values[*field],
            Self::Item { list, position, any } => {
                values.item(*list, position.span(values)).map_or(*any, Span::only)
            }
            Self::Binary(operator, sides) => operator.on_spans(sides[0].span(values), sides[1].span(values)),
        }
    }

    /// The fields whose values it is made of. Those that only pick an item of a list are left out.
    pub fn names(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(field) | Self::Item { list: field, .. } => vec![*field],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
        }
    }

    /// Whether it can lie in `wanted`. If so, hidden fields are narrowed to the values that allow it.
    pub fn narrow(&self, wanted: Span, values: &mut Values) -> bool {
        let span = self.span(values);
        let Some(common) = span.common(wanted) else { return false };
        if common == span {
            return true;
        }
        self.names().into_iter().all(|field| {
            let Span { low, high } = values[field];
            let mut allows = |span| {
                values[field] = span;
                self.span(values).common(wanted).is_some()
            };
            let low = low + least(high - low, |step| allows(Span::new(low, low + step)));
            let high = high - least(high - low, |step| allows(Span::new(high - step, high)));
            allows(Span::new(low, high))
        })
    }
}

/// A binary search for the first of `0..most` for which the test holds. It gives `most` if there is none.
fn least(most: i128, mut holds: impl FnMut(i128) -> bool) -> i128 {
    let (mut low, mut high) = (0, most);
    while low < high {
        // The answer is nearly always zero, so that is tried first.
        let middle = if low == 0 { 0 } else { low.midpoint(high) };
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    low
}
