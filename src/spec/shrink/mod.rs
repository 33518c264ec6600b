//! Makes a failing input smaller while it stays valid and goes on failing.
//!
//! Each step edits the input's parts, writes the nearest legal input and reads that back. It is tried
//! only if it is simpler: it has fewer values, or the first that differs is nearer its origin.

mod cut;
mod flat;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::discriminant;

use super::expr::HUGE;
use super::format::Format;
use super::parts::{Part, each_value};
use super::{Spec, read, write};
use cut::Cut;
use flat::Flat;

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
    values: Flat,
    tried: HashSet<blake3::Hash>,
    steps: usize,
}

impl Spec {
    /// Says whether a simpler failing input was found. An invalid input is left as it is.
    pub fn shrink(&self, input: &str, oracle: &mut dyn Oracle) -> bool {
        let Ok(mut parts) = read::read(self, input, true) else { return false };
        let values = Flat::of(&mut parts);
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
            self.each_index(Self::lower_with_equals)?;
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
        let (id, value) = self.values.get(at)?;
        let field = &self.spec.fields[id];
        if field.is_size() && value > field.span.low.max(0) { Some(value) } else { None }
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
        while let Some(count) = self.count_at(at)
            && count - passing > 1
        {
            let keep = passing.midpoint(count);
            if !self.cut(at, keep, count - keep)? {
                passing = keep;
            }
        }
        let mut length = count;
        while length > 1
            && let Some(count) = self.count_at(at)
        {
            length = (length.min(count) + 1) / 2;
            let most_runs = if self.values.len() <= FEW_VALUES { 100 } else { 8 };
            if count / length > most_runs {
                break;
            }
            let mut start = 0;
            while let Some(count) = self.count_at(at)
                && start < count
            {
                if !self.cut(at, start, length.min(count - start))? {
                    start += length;
                }
            }
        }
        Some(true)
    }

    fn cut(&mut self, at: usize, start: i128, length: i128) -> Step {
        let before = self.values.get(at);
        for keep_links in [true, false] {
            let mut parts = self.parts.clone();
            Cut { start, length, keep_links }.apply(self.spec, &mut parts, &mut { at });
            // A step that left the count as it was is kept, but must not be taken again and again.
            if self.attempt(parts)? {
                return Some(self.values.get(at) != before);
            }
        }
        Some(false)
    }

    /// A sum that overflows may do so with one item fewer, if the others are greater.
    fn trade_length_for_magnitude(&mut self, at: usize) -> Step {
        if at >= FEW_VALUES {
            return Some(false);
        }
        let Some(count) = self.count_at(at) else { return Some(false) };
        let edits = self.plain_fields().into_iter().flat_map(|id| [(id, HUGE), (id, -HUGE)]);
        for (id, extreme) in edits {
            let mut parts = self.parts.clone();
            Cut { start: count - 1, length: 1, keep_links: true }.apply(self.spec, &mut parts, &mut { at });
            each_value(&mut parts, &mut |field, value| {
                if field == id {
                    *value = extreme;
                }
            });
            if self.attempt(parts)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Steps that change all the values of a field at once.
    fn simplify_fields(&mut self) -> Option<()> {
        let ids = self.plain_fields();
        let spec = self.spec;
        let same_format = |id: usize| -> BTreeSet<usize> {
            ids.iter().copied().filter(|&other| spec.fields[other].format == spec.fields[id].format).collect()
        };
        let groups: BTreeSet<BTreeSet<usize>> =
            ids.iter().flat_map(|&id| [same_format(id), [id].into()]).collect();
        for group in groups.iter().rev() {
            self.simplify_group(group)?;
        }
        Some(())
    }

    /// Changes all the values of these fields, which have one format, in the same way.
    fn simplify_group(&mut self, group: &BTreeSet<usize>) -> Option<()> {
        let Some(field) = group.first().map(|&id| &self.spec.fields[id]) else { return Some(()) };
        let origin = field.origin().clamp(field.span.low, field.span.high);
        if self.set_fields(group, |_| origin)? {
            return Some(());
        }
        // Ranks keep which values are equal, and which are greater.
        let ranks: HashMap<i128, i128> = self.values_in(group).into_iter().zip(origin..).collect();
        self.set_fields(group, |value| ranks.get(&value).copied().unwrap_or(value))?;
        if field.format == Format::Character {
            return Some(());
        }
        while self.set_fields(group, |value| value / 10)? || self.set_fields(group, |value| value / 2)? {}
        let mut shift = self.values_in(group).first().map_or(0, |least| least - origin);
        while shift > 0 {
            if !self.set_fields(group, |value| value - shift)? {
                shift /= 2;
            }
        }
        Some(())
    }

    fn values_in(&self, group: &BTreeSet<usize>) -> BTreeSet<i128> {
        // `collect` would first hold every value, repeats and all.
        let mut values = BTreeSet::new();
        values.extend(self.values.iter().filter(|(id, _)| group.contains(id)).map(|(_, value)| value));
        values
    }

    /// Values that must stay equal can only be lowered together.
    fn lower_with_equals(&mut self, at: usize) -> Step {
        let kind = |(id, value): (usize, i128)| {
            let field = &self.spec.fields[id];
            (discriminant(&field.format), field.is_size(), value)
        };
        let own = self.values.get(at).map(kind);
        let equal: Vec<usize> =
            (0..self.values.len()).filter(|&other| self.values.get(other).map(kind) == own).collect();
        if equal.len() > 1 && equal[0] == at { self.lower(&equal) } else { Some(false) }
    }

    /// Brings some equal values as near their origin as they go: the nearest few in turn, then by halves.
    fn lower(&mut self, places: &[usize]) -> Step {
        let Some((id, value)) = self.values.get(places[0]) else { return Some(false) };
        let field = &self.spec.fields[id];
        let origin = field.origin().clamp(field.span.low, field.span.high);
        if value < origin && self.set(places, |_| 2 * origin - value)? {
            return Some(true);
        }
        let sign = (value - origin).signum();
        let mut passing = -1;
        let mut failing = (value - origin).abs();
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
        let Some((id, first)) = self.values.get(at) else { return Some(false) };
        let same_field = (at + 1..self.values.len())
            .find(|&next| self.values.get(next).is_some_and(|(field, _)| field == id));
        for next in [at + 1].into_iter().chain(same_field) {
            if let Some((_, second)) = self.values.get(next)
                && self.set(&[at, next], |value| first + second - value)?
            {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The fields in the input that are not counts.
    fn plain_fields(&self) -> BTreeSet<usize> {
        let mut ids = BTreeSet::new();
        ids.extend(self.values.iter().map(|(id, _)| id).filter(|&id| !self.spec.fields[id].is_size()));
        ids
    }

    /// Tries a change of the values at some indices, which must be in rising order.
    fn set(&mut self, places: &[usize], change: impl Fn(i128) -> i128) -> Step {
        let mut parts = self.parts.clone();
        let mut places = places.iter().peekable();
        let mut at = 0;
        each_value(&mut parts, &mut |_, value| {
            if places.next_if_eq(&&at).is_some() {
                *value = change(*value);
            }
            at += 1;
        });
        self.attempt(parts)
    }

    /// Tries a change of every value of some fields.
    fn set_fields(&mut self, fields: &BTreeSet<usize>, change: impl Fn(i128) -> i128) -> Step {
        let mut parts = self.parts.clone();
        each_value(&mut parts, &mut |field, value| {
            if fields.contains(&field) {
                *value = change(*value);
            }
        });
        self.attempt(parts)
    }

    fn attempt(&mut self, edited: Vec<Part>) -> Step {
        if self.oracle.is_out_of_time() {
            return None;
        }
        let Some(input) = write::replay(self.spec, &edited) else { return Some(false) };
        // Reading makes another copy of the parts.
        drop(edited);
        if !self.tried.insert(blake3::hash(input.as_bytes())) {
            return Some(false);
        }
        let Ok(mut parts) = read::read(self.spec, &input, true) else { return Some(false) };
        let values = Flat::of(&mut parts);
        if !values.is_simpler_than(&self.values, self.spec) || !self.oracle.fails(&input) {
            return Some(false);
        }
        self.parts = parts;
        self.values = values;
        self.steps += 1;
        Some(true)
    }
}
