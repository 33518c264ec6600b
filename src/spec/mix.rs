//! The inputs that `spec N` gives: the first N of one endless list, in which the most telling come first.
//!
//! It opens with the largest input, the least, and the one with the greatest values. Then come inputs for the bounds
//! that those miss, the other shapes, and random inputs of every size. None repeats while a new one can be found.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::expr::HUGE;
use super::generate::MOST_VALUES_IN_STRESS;
use super::sampler::Magnitude;
use super::{Bound, Random, Shape, Spec};
use crate::support::lock;

/// Random inputs take turns at these sizes, of which the last is the spec's own.
const SIZES: [i128; 6] = [8, 2000, 4, 150, 30, HUGE];
/// How many small inputs are looked through for the one that reaches the most bounds.
const TRIES_AT_BOUNDS: u64 = 300;
/// There are taken to be no more inputs after so many repeats in a row, or repeats of so many bytes.
const MOST_REPEATS: usize = 30_000;
const MOST_REPEATED_BYTES: usize = 32 << 20;

/// The list of each spec so far, by its text. An input depends on those before it, which are thus made only once.
#[derive(Default)]
pub struct Mixes(Mutex<HashMap<String, Arc<Mutex<Mix>>>>);

/// How to make one input again, since large ones are too many to keep.
#[derive(Clone, Copy)]
enum Pick {
    Least,
    Largest { shape: Shape, seed: u64 },
    Random { size: i128, seed: u64 },
}

struct Mix {
    spec: Arc<Spec>,
    picks: Vec<Pick>,
    seen: HashSet<blake3::Hash>,
    unreached: BTreeSet<Bound>,
    /// What is yet to be tried before the search for bounds, and after it.
    opening: VecDeque<Pick>,
    other_shapes: VecDeque<Pick>,
    draws: u64,
    is_exhausted: bool,
}

impl Mixes {
    /// The input at `place`, from 0, which depends on nothing else but `source`. Messages call the spec `name`.
    pub fn input(&self, name: &str, source: &str, place: usize) -> Result<String> {
        let spec = Spec::parse(name, source)?;
        let shared = lock(&self.0)
            .entry(source.to_owned())
            .or_insert_with(|| Arc::new(Mutex::new(Mix::new(spec))))
            .clone();
        let mut mix = lock(&shared);
        while mix.picks.len() <= place
            && let Some(input) = mix.next_input()?
        {
            if mix.picks.len() > place {
                return Ok(input);
            }
        }
        let pick = mix.picks[place % mix.picks.len()];
        let spec = mix.spec.clone();
        drop(mix);
        pick.input(&spec)
    }
}

impl Pick {
    fn input(self, spec: &Spec) -> Result<String> {
        let generated = match self {
            Self::Least => return spec.least(),
            Self::Largest { shape, seed } => {
                spec.shaped(shape, HUGE, MOST_VALUES_IN_STRESS, &mut Random::new(seed, 0))
            }
            Self::Random { size, seed } => {
                let random = &mut Random::new(seed, 1);
                let magnitude = random.pick(&[Magnitude::Small, Magnitude::Full, Magnitude::Full]);
                spec.unshaped(size, magnitude, random)
            }
        };
        Ok(generated?.text)
    }
}

impl Mix {
    fn new(spec: Spec) -> Self {
        let largest = |shape| Pick::Largest { shape, seed: 0 };
        let others = spec.shapes().into_iter().filter(|shape| ![Shape::Random, Shape::Equal].contains(shape));
        Self {
            picks: Vec::new(),
            seen: HashSet::new(),
            unreached: spec.bounds(),
            opening: [largest(Shape::Random), Pick::Least, largest(Shape::Equal)].into(),
            other_shapes: others.map(largest).collect(),
            draws: 0,
            is_exhausted: false,
            spec: Arc::new(spec),
        }
    }

    /// Adds a new input to the list, if there is one.
    fn next_input(&mut self) -> Result<Option<String>> {
        let mut repeats = 0;
        let mut repeated_bytes = 0;
        while !self.is_exhausted {
            let pick = self.next_pick();
            let input = pick.input(&self.spec)?;
            if self.seen.insert(blake3::hash(input.as_bytes())) {
                if !self.unreached.is_empty() {
                    self.unreached = &self.unreached - &self.spec.bounds_reached(input.as_bytes());
                }
                self.picks.push(pick);
                return Ok(Some(input));
            }
            repeats += 1;
            repeated_bytes += input.len();
            self.is_exhausted = repeats >= MOST_REPEATS || repeated_bytes >= MOST_REPEATED_BYTES;
        }
        Ok(None)
    }

    fn next_pick(&mut self) -> Pick {
        if let Some(pick) = self.opening.pop_front() {
            return pick;
        }
        if let Some(pick) = self.pick_for_bounds() {
            return pick;
        }
        // No input that is at hand reaches what is left.
        self.unreached.clear();
        if let Some(pick) = self.other_shapes.pop_front() {
            return pick;
        }
        let size = SIZES[self.draws as usize % SIZES.len()];
        self.draws += 1;
        let seed = TRIES_AT_BOUNDS + self.draws;
        if size == HUGE { Pick::Largest { shape: Shape::Random, seed } } else { Pick::Random { size, seed } }
    }

    /// The small input that reaches the most bounds that are left, or else a large one that reaches any.
    fn pick_for_bounds(&self) -> Option<Pick> {
        if self.unreached.is_empty() {
            return None;
        }
        let gain = |pick: Pick| {
            let input = pick.input(&self.spec).unwrap_or_default();
            self.spec.bounds_reached(input.as_bytes()).intersection(&self.unreached).count()
        };
        let mut best = (0, None);
        for pick in (0..TRIES_AT_BOUNDS).map(|seed| Pick::Random { size: SIZES[0], seed }) {
            let gain = gain(pick);
            if gain > best.0 {
                best = (gain, Some(pick));
            }
            if gain == self.unreached.len() {
                break;
            }
        }
        // The last shape is the one with many tests, where there is such a one.
        best.1.or_else(|| self.other_shapes.iter().rev().copied().find(|&pick| gain(pick) > 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::{all_specs, spec};

    fn mix(source: &str, count: usize) -> Vec<String> {
        let mixes = Mixes::default();
        (0..count).map(|place| mixes.input("spec", &source.replace(';', "\n"), place).unwrap()).collect()
    }

    fn unreached(spec: &Spec, inputs: &[String]) -> Vec<String> {
        let reached: BTreeSet<_> =
            inputs.iter().flat_map(|input| spec.bounds_reached(input.as_bytes())).collect();
        spec.bounds().difference(&reached).map(|&bound| spec.describe_bound(bound)).collect()
    }

    #[test]
    fn no_input_repeats_until_all_have_come() {
        for (source, count) in
            [("n = 1..9", 9), ("n = 0..200", 201), ("s[1..3] = \"ab\"", 14), ("a b = 1..4", 16)]
        {
            let inputs = mix(source, count + 1);
            assert_eq!(HashSet::<&String>::from_iter(&inputs[..count]).len(), count, "{source}");
            assert_eq!(inputs[count], inputs[0]);
        }
    }

    #[test]
    fn the_largest_and_the_least_come_first_and_then_the_shapes() {
        let inputs = mix("n = 2..4; a[n] = -9..9", 6);
        assert!(inputs[0].starts_with("4\n"));
        assert_eq!(inputs[1..3], ["2\n-9 -9\n", "4\n9 9 9 9\n"]);
        let numbers = |input: &str| -> Vec<i32> {
            input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
        };
        assert!(numbers(&inputs[3]).is_sorted() && numbers(&inputs[4]).iter().rev().is_sorted());
    }

    #[test]
    fn a_condition_narrows_only_what_it_names() {
        let source = "n q = 1..5000, x = 1..10^9; require n <= 100; require x < 8; a[n] = 1..9; b[q] = 0..1";
        let inputs = mix(source, 3);
        assert!(inputs[1].starts_with("1 1 1\n") && inputs[2].starts_with("100 5000 7\n"));
        assert_eq!(unreached(&spec(source), &inputs), [""; 0]);
        assert!(unreached(&spec(source), &inputs[1..2])[0].ends_with("n (1..5000, here within 1..100)"));
    }

    #[test]
    fn a_condition_never_bends_a_graph_or_a_polygon() {
        for source in [
            "n = 2..6; repeat n-1 { u v = tree 1..n, require u <= 4 }",
            "n = 3..4; repeat n { x y = points -9..9 convex, require x >= -7 }",
        ] {
            for input in mix(source, 40) {
                spec(source).validate(input.as_bytes()).unwrap();
            }
        }
    }

    #[test]
    fn each_bound_is_reached() {
        for source in [
            "t = 1..50; repeat t {; n = 1..200 sum <= 200; a[n] = -5..-1 | 7..10^9; }",
            "n = 2..300, m = 1..500; repeat m { u v = graph 1..n simple, w = 0..10^18 }",
            "n q = 1..200; repeat q {; one of {; 1, i = 1..n, x = 1..10^9; 2, l = 1..n, r = l..n; }; }",
        ] {
            assert_eq!(unreached(&spec(source), &mix(source, 7)), [""; 0], "{source}");
        }
    }

    #[test]
    fn the_least_input_of_any_spec_is_valid() {
        for source in all_specs() {
            spec(source).validate(spec(source).least().unwrap().as_bytes()).unwrap();
        }
    }

    /// Setters keep only the recipe, so a change to these inputs changes their tests.
    #[test]
    fn an_input_is_the_same_everywhere_and_in_any_order() {
        let source = "n = 1..3\na[n] = 1..99";
        let inputs = mix(source, 9);
        assert_eq!(inputs[6..], ["2\n45 90\n", "3\n1 4 4\n", "2\n65 14\n"]);
        let mixes = Mixes::default();
        for place in (0..9).rev() {
            assert_eq!(mixes.input("spec", source, place).unwrap(), inputs[place]);
        }
    }
}
