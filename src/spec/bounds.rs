//! Which bounds of a spec an input reaches.

use std::collections::BTreeSet;

use super::expr::{Span, Values};
use super::format::Format;
use super::parts::each_value;
use super::{Spec, read};

/// One end of one range of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    field: usize,
    range: usize,
    /// 0 for the lower end, and 1 for the upper.
    end: usize,
}

impl Spec {
    /// The bounds that some value of the input is equal to. An invalid input reaches none.
    pub fn bounds_reached(&self, input: &[u8]) -> BTreeSet<Bound> {
        let mut reached = BTreeSet::new();
        let Ok(mut parts) = read::read(self, &String::from_utf8_lossy(input), true) else { return reached };
        let bounds: Vec<Vec<Bound>> = (0..self.fields.len()).map(|field| self.bounds_of(field)).collect();
        let mut values = Values::new(self.fields.iter().map(|field| field.span).collect());
        each_value(&mut parts, &mut |field, &mut value| {
            for bound in &bounds[field] {
                let written = self.fields[field].ranges[bound.range][bound.end].span(&values);
                let end = match self.fields[field].required {
                    Some(required) => written.known().map(|end| end.clamp(required.low, required.high)),
                    None => written.known(),
                };
                if end == Some(value) {
                    reached.insert(*bound);
                }
            }
            values[field] = Span::only(value);
        });
        reached
    }

    pub fn bounds(&self) -> BTreeSet<Bound> {
        (0..self.fields.len()).flat_map(|field| self.bounds_of(field)).collect()
    }

    /// "the upper bound of n (1..2*10^5)".
    pub fn describe_bound(&self, bound: Bound) -> String {
        let field = &self.fields[bound.field];
        let end = ["lower", "upper"][bound.end];
        let range = field.text.split('|').nth(bound.range).unwrap_or(&field.text);
        let mut range = range.trim().to_owned();
        if let Some(required) = field.required {
            let [low, high] = [required.low, required.high].map(|end| field.format.show(end));
            range += &format!(", here within {low}..{high}");
        }
        format!("the {end} bound of {} ({range})", field.name)
    }

    /// Leaves out those that rest on a number which the input does not show.
    fn bounds_of(&self, id: usize) -> Vec<Bound> {
        let field = &self.fields[id];
        let is_shown = !field.hidden || field.is_size() && !field.name.is_empty();
        let mut bounds = Vec::new();
        if !is_shown || !matches!(field.format, Format::Number { .. }) {
            return bounds;
        }
        for (range, ends) in field.ranges.iter().enumerate() {
            let is_one_value = ends[0] == ends[1];
            for (end, expr) in ends.iter().enumerate().skip(usize::from(is_one_value)) {
                let is_known = |name: &usize| !self.fields[*name].hidden && !self.fields[*name].is_indexed;
                if expr.names().iter().all(is_known) {
                    bounds.push(Bound { field: id, range, end });
                }
            }
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached(spec: &str, input: &str) -> Vec<String> {
        let spec = Spec::parse("spec", spec).unwrap();
        spec.bounds_reached(input.as_bytes()).into_iter().map(|bound| spec.describe_bound(bound)).collect()
    }

    #[test]
    fn a_bound_may_rest_on_an_earlier_number() {
        let spec = "n = 1..9\nrepeat 2 { k = 1..n }";
        assert_eq!(reached(spec, "4\n2\n4\n"), ["the upper bound of k (1..n)"]);
        assert_eq!(reached(spec, "9\n2\n4\n"), ["the upper bound of n (1..9)"]);
        assert!(reached(spec, "9\n10\n1\n").is_empty());
    }

    #[test]
    fn a_word_has_bounds_on_its_length_alone() {
        assert_eq!(reached("s[1..3] = \"a-z\"", "abz\n"), ["the upper bound of the length of s (1..3)"]);
    }
}
