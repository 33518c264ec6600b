//! Holds a result against the expected one, as values.

use std::cmp::Ordering;

use super::value::{Type, Value};
use super::{Function, Order, literal};
use crate::support::text;

/// The most unordered items that are each tried against all the others.
const MAX_PAIRED: usize = 2000;

/// Where two values differ, as indexes such as `[2][0]`, and how.
pub struct Difference {
    pub path: String,
    pub message: String,
}

pub fn difference(function: &Function, ty: &Type, expected: &Value, actual: &Value) -> Option<Difference> {
    let mut expected = expected.clone();
    let mut actual = actual.clone();
    sort(ty, function.order, &mut expected);
    sort(ty, function.order, &mut actual);
    Comparer(function).difference(ty, function.order, &expected, &actual)
}

impl Order {
    pub(super) fn ignores_order_of(self, ty: &Type) -> bool {
        matches!(ty, Type::Many(container, _) if container.is_set() || self != Self::Exact)
    }

    pub(super) fn of_items(self) -> Self {
        if self == Self::AnyDeep { self } else { Self::Exact }
    }
}

/// Sorts each collection whose order does not count.
fn sort(ty: &Type, order: Order, value: &mut Value) {
    if let (Type::Many(_, item), Value::Many(items)) = (ty, value) {
        items.iter_mut().for_each(|value| sort(item, order.of_items(), value));
        if order.ignores_order_of(ty) {
            items.sort_unstable_by(rank);
        }
    }
}

fn rank(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Double(a), Value::Double(b)) => a.total_cmp(b),
        (Value::Boolean(a), Value::Boolean(b)) => a.cmp(b),
        (Value::Char(a), Value::Char(b)) => a.cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Many(a), Value::Many(b)) => a
            .iter()
            .zip(b)
            .map(|(a, b)| rank(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        // Only a tree mixes kinds: gaps and integers.
        _ => (*a != Value::Null).cmp(&(*b != Value::Null)),
    }
}

struct Comparer<'a>(&'a Function);

impl Comparer<'_> {
    fn difference(&self, ty: &Type, order: Order, expected: &Value, actual: &Value) -> Option<Difference> {
        if self.same(ty, order, expected, actual) {
            return None;
        }
        let here = |message| Some(Difference { path: String::new(), message });
        let Some(item) = ty.item() else {
            return here(format!("expected {}, found {}", self.shown(expected), self.shown(actual)));
        };
        let wanted = expected.items();
        let found = actual.items();
        let index =
            wanted.iter().zip(found).take_while(|(a, b)| self.same(item, order.of_items(), a, b)).count();
        let a = wanted.get(index);
        let b = found.get(index);
        if order.ignores_order_of(ty) {
            // Both are sorted, so the lesser item is the one that the other side lacks.
            return match (a, b) {
                (Some(a), b) if b.is_none_or(|b| rank(a, b).is_lt()) => {
                    here(format!("{} is missing", self.shown(a)))
                }
                (_, b) => here(format!("found an extra {}", self.shown(b.unwrap_or(actual)))),
            };
        }
        let inner = a.zip(b).and_then(|(a, b)| self.difference(item, order.of_items(), a, b));
        match inner {
            Some(inner) => Some(Difference { path: format!("[{index}]{}", inner.path), ..inner }),
            None => here(format!("expected {}, found {}", text::count(wanted.len(), "item"), found.len())),
        }
    }

    fn same(&self, ty: &Type, order: Order, expected: &Value, actual: &Value) -> bool {
        match (expected, actual, ty.item()) {
            (Value::Double(a), Value::Double(b), _) => {
                let tolerance = self.0.tolerance;
                let is_near =
                    a.is_finite() && (a - b).abs() <= tolerance.absolute.max(tolerance.relative * a.abs());
                is_near || a == b || a.is_nan() && b.is_nan()
            }
            (Value::Many(a), Value::Many(b), Some(item)) if a.len() == b.len() => {
                let same = |a: &Value, b: &Value| self.same(item, order.of_items(), a, b);
                // Rows that start with nearly equal doubles may have been sorted differently on the two sides.
                let may_be_shuffled =
                    order.ignores_order_of(ty) && *item != Type::Double && *item.leaf() == Type::Double;
                if may_be_shuffled && a.len() <= MAX_PAIRED {
                    return can_be_paired(a, b, same);
                }
                a.iter().zip(b).all(|(a, b)| same(a, b))
            }
            _ => expected == actual,
        }
    }

    fn shown(&self, value: &Value) -> String {
        text::printable(&text::shorten(&literal::write(self.0.convention, value), 60))
    }
}

/// Whether each item on the left finds one of its own on the right.
fn can_be_paired(left: &[Value], right: &[Value], same: impl Fn(&Value, &Value) -> bool) -> bool {
    let mut free: Vec<_> = right.iter().collect();
    for item in left {
        let Some(index) = free.iter().position(|other| same(item, other)) else { return false };
        free.remove(index);
    }
    true
}

/// Cuts two texts down to the part around their first difference.
pub fn excerpts(expected: &str, actual: &str) -> (String, String) {
    const BEFORE: usize = 200;
    const LENGTH: usize = 600;
    let common = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let start = expected.floor_char_boundary(common.saturating_sub(BEFORE));
    let cut = |whole: &str| {
        format!("{}{}", if start > 0 { "…" } else { "" }, text::shorten(&whole[start..], LENGTH))
    };
    (cut(expected), cut(actual))
}
