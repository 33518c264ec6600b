//! Makes a failing input smaller while it stays valid and goes on failing.
//!
//! Each step edits the input's parts, writes the nearest legal input and reads that back. It is tried
//! only if it is simpler: it has fewer values, or the first that differs is nearer its origin.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;

use super::cut::Cut;
use super::expr::HUGE;
use super::tree::{Format, Part, each_value};
use super::{Spec, read, write};

/// With more values than this, single ones are not worth a run each.
const FEW_VALUES: usize = 300;

/// Tries inputs for a shrinker.
pub trait Oracle {
    /// Whether the input still fails. The last input for which this is true is the smallest.
    fn fails(&mut self, input: &str) -> bool;
    fn is_out_of_time(&self) -> bool;
}

/// Whether a step was kept, or `None` once time is up.
type Step = Option<bool>;

struct Shrinker<'a> {
    spec: &'a Spec,
    oracle: &'a mut dyn Oracle,
    parts: Vec<Part<'a>>,
    /// The field and the value of each part, in the input's order.
    values: Vec<(usize, i128)>,
    tried: HashSet<blake3::Hash>,
    steps: usize,
}

impl Spec {
    /// Says whether a simpler failing input was found. An invalid input is left as it is.
    pub fn shrink(&self, input: &str, oracle: &mut dyn Oracle) -> bool {
        let Ok(mut parts) = read::read(self, input, true) else { return false };
        let values = values_of(&mut parts);
        let mut shrinker = Shrinker { spec: self, oracle, parts, values, tried: HashSet::new(), steps: 0 };
        while shrinker.round() == Some(true) {}
        shrinker.steps > 0
    }
}

impl<'a> Shrinker<'a> {
    fn round(&mut self) -> Step {
        let before = self.steps;
        self.each_index(Self::cut_down)?;
        self.simplify_fields()?;
        if self.values.len() <= FEW_VALUES {
            self.lower_equal_values()?;
            self.each_index(|shrinker, at| shrinker.lower(&[at]))?;
            self.each_index(Self::sort_pair)?;
        }
        if self.steps == before {
            self.each_index(Self::trade_length_for_magnitude)?;
        }
        Some(self.steps > before)
    }

    fn each_index(&mut self, mut step: impl FnMut(&mut Self, usize) -> Step) -> Option<()> {
        let mut at = 0;
        while at < self.values.len() {
            step(self, at)?;
            at += 1;
        }
        Some(())
    }

    /// The value at an index, if it is a count that can be lowered.
    fn count_at(&self, at: usize) -> Option<i128> {
        let &(id, value) = self.values.get(at)?;
        let field = &self.spec.fields[id];
        (field.is_size() && value > field.span.low.max(0)).then_some(value)
    }

    /// Keeps the shortest failing prefix of a count's items, then drops ever smaller runs of them.
    fn cut_down(&mut self, at: usize) -> Step {
        let Some(count) = self.count_at(at) else { return Some(false) };
        // Short prefixes go first: they are quick to run, even for a brute force.
        let mut passing = -1;
        for keep in [0].into_iter().chain((0..126).map(|bits| 1 << bits)).take_while(|&keep| keep < count) {
            if self.cut(at, keep, count - keep)? {
                break;
            }
            passing = keep;
        }
        while let Some(count) = self.count_at(at).filter(|&count| count - passing > 1) {
            let keep = passing.midpoint(count);
            if !self.cut(at, keep, count - keep)? {
                passing = keep;
            }
        }
        let mut length = count;
        while let Some(count) = self.count_at(at).filter(|_| length > 1) {
            length = (length.min(count) + 1) / 2;
            if count / length > if self.values.len() <= FEW_VALUES { 100 } else { 8 } {
                break;
            }
            let mut start = 0;
            while let Some(count) = self.count_at(at).filter(|&count| start < count) {
                if !self.cut(at, start, length.min(count - start))? {
                    start += length;
                }
            }
        }
        Some(true)
    }

    fn cut(&mut self, at: usize, start: i128, length: i128) -> Step {
        let before = self.values[at];
        for mend in [true, false] {
            let mut parts = self.parts.clone();
            Cut { start, length, mend }.apply(self.spec, &mut parts, &mut { at });
            // A step that left the count as it was is kept, but must not be taken again and again.
            if self.attempt(&parts)? {
                return Some(self.values.get(at) != Some(&before));
            }
        }
        Some(false)
    }

    /// A sum that overflows may do so with one item fewer, if the others are greater.
    fn trade_length_for_magnitude(&mut self, at: usize) -> Step {
        let Some(count) = self.count_at(at).filter(|_| at < FEW_VALUES) else { return Some(false) };
        let edits = self.plain_fields().into_iter().flat_map(|id| [(id, HUGE), (id, -HUGE)]);
        for (id, extreme) in edits {
            let mut parts = self.parts.clone();
            Cut { start: count - 1, length: 1, mend: true }.apply(self.spec, &mut parts, &mut { at });
            each_value(&mut parts, &mut |field, value| *value = if field == id { extreme } else { *value });
            if self.attempt(&parts)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Steps that change all the values of a field at once.
    fn simplify_fields(&mut self) -> Option<()> {
        let ids = self.plain_fields();
        let spec = self.spec;
        let kin = |id: usize| -> BTreeSet<usize> {
            ids.iter().copied().filter(|&other| spec.fields[other].format == spec.fields[id].format).collect()
        };
        let groups: BTreeSet<BTreeSet<usize>> = ids.iter().flat_map(|&id| [kin(id), [id].into()]).collect();
        for group in groups.iter().rev() {
            let members = |shrinker: &Self| -> Vec<usize> {
                (0..shrinker.values.len()).filter(|&at| group.contains(&shrinker.values[at].0)).collect()
            };
            let Some(field) = group.first().map(|&id| &spec.fields[id]) else { continue };
            let origin = field.origin().clamp(field.span.low, field.span.high);
            if self.set(&members(self), |_| origin)? {
                continue;
            }
            // Ranks keep which values are equal, and which are greater.
            let sorted: BTreeSet<i128> = members(self).into_iter().map(|at| self.values[at].1).collect();
            let ranks: BTreeMap<i128, i128> = sorted.into_iter().zip(origin..).collect();
            self.set(&members(self), |value| ranks.get(&value).copied().unwrap_or(value))?;
            if field.format != Format::Character {
                while self.set(&members(self), |value| value / 10)?
                    || self.set(&members(self), |value| value / 2)?
                {}
                let mut shift =
                    members(self).into_iter().map(|at| self.values[at].1 - origin).min().unwrap_or(0);
                while shift > 0 {
                    if !self.set(&members(self), |value| value - shift)? {
                        shift /= 2;
                    }
                }
            }
        }
        Some(())
    }

    /// Values that must stay equal can only be lowered together.
    fn lower_equal_values(&mut self) -> Option<()> {
        self.each_index(|shrinker, at| {
            let kind = |(id, value): (usize, i128)| {
                let field = &shrinker.spec.fields[id];
                (discriminant(&field.format), field.is_size(), value)
            };
            let same = |&other: &usize| kind(shrinker.values[other]) == kind(shrinker.values[at]);
            let equal: Vec<usize> = (0..shrinker.values.len()).filter(same).collect();
            if equal.len() > 1 && equal[0] == at { shrinker.lower(&equal) } else { Some(false) }
        })
    }

    /// Brings some equal values as near their origin as they go: the nearest few in turn, then by halves.
    fn lower(&mut self, places: &[usize]) -> Step {
        let (id, value) = self.values[places[0]];
        let field = &self.spec.fields[id];
        let origin = field.origin().clamp(field.span.low, field.span.high);
        if value < origin && self.set(places, |_| 2 * origin - value)? {
            return Some(true);
        }
        let (sign, mut passing, mut failing) = ((value - origin).signum(), -1, (value - origin).abs());
        while failing - passing > 1 {
            let distance = if passing < 5 { passing + 1 } else { passing.midpoint(failing) };
            if self.set(places, |_| origin + sign * distance)? {
                failing = distance;
            } else {
                passing = distance;
            }
        }
        Some(true)
    }

    /// Swaps a value with the next one, as the ends of an edge may be, or with the next of its field.
    fn sort_pair(&mut self, at: usize) -> Step {
        let (id, first) = self.values[at];
        let same_field = (at + 1..self.values.len()).find(|&next| self.values[next].0 == id);
        for next in [at + 1].into_iter().chain(same_field) {
            if let Some(&(_, second)) = self.values.get(next)
                && self.set(&[at, next], |value| first + second - value)?
            {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The fields in the input that are not counts.
    fn plain_fields(&self) -> BTreeSet<usize> {
        self.values.iter().map(|&(id, _)| id).filter(|&id| !self.spec.fields[id].is_size()).collect()
    }

    /// Tries a change of the values at some indices, which must be in rising order.
    fn set(&mut self, places: &[usize], change: impl Fn(i128) -> i128) -> Step {
        let (mut parts, mut places, mut at) = (self.parts.clone(), places.iter().peekable(), 0);
        each_value(&mut parts, &mut |_, value| {
            if places.next_if_eq(&&at).is_some() {
                *value = change(*value);
            }
            at += 1;
        });
        self.attempt(&parts)
    }

    fn attempt(&mut self, parts: &[Part]) -> Step {
        if self.oracle.is_out_of_time() {
            return None;
        }
        let input =
            write::replay(self.spec, parts).filter(|input| self.tried.insert(blake3::hash(input.as_bytes())));
        let Some(input) = input else { return Some(false) };
        let Ok(mut parts) = read::read(self.spec, &input, true) else { return Some(false) };
        let values = values_of(&mut parts);
        let distance = |&(id, value): &(usize, i128)| {
            let offset = value - self.spec.fields[id].origin();
            (offset.abs(), offset < 0)
        };
        let by_distance = || values.iter().map(distance).cmp(self.values.iter().map(distance));
        let kept =
            values.len().cmp(&self.values.len()).then_with(by_distance).is_lt() && self.oracle.fails(&input);
        if kept {
            (self.parts, self.values) = (parts, values);
            self.steps += 1;
        }
        Some(kept)
    }
}

fn values_of(parts: &mut [Part]) -> Vec<(usize, i128)> {
    let mut values = Vec::new();
    each_value(parts, &mut |field, value| values.push((field, *value)));
    values
}
