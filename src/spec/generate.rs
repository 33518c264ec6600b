//! Which input each run of a stress test gets, and the largest inputs.

use std::collections::HashSet;

use anyhow::Result;

use super::expr::HUGE;
use super::random::Random;
use super::sampler::{Magnitude, Sampler, Shape, Target};
use super::syntax::Role;
use super::write::{self, DeadEnd};
use super::{Spec, explain};

/// The most that a count may be in each tier but the last, which has the spec's own bounds.
const SIZES: [i128; 5] = [4, 8, 30, 150, 2000];
/// No input is made with more numbers and characters than this.
pub const MOST_VALUES: i128 = 26_000_000;
pub(super) const MOST_VALUES_IN_STRESS: i128 = 2_000_000;
const ATTEMPTS: u32 = 400;
const ATTEMPTS_AT_A_SIZE: u32 = 8;
/// The most that a count is in an example, and how often one is made again for being like an earlier one.
const SIZE_OF_AN_EXAMPLE: i128 = 6;
const ATTEMPTS_AT_A_NEW_EXAMPLE: u32 = 10;

/// Roughly how hard a run's input is for a brute force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier {
    size: usize,
    magnitude: Magnitude,
}

pub struct Generated {
    pub text: String,
    /// The greatest count in it.
    pub size: u128,
    /// Whether it is smaller than was asked because it would have had too many values.
    pub clipped: bool,
}

impl Tier {
    pub const LEAST: Self = Self { size: 0, magnitude: Magnitude::Small };

    /// Runs start tiny. Then nine in ten stay so, and a few reach the bounds.
    pub fn of(run: u64) -> Self {
        if matches!(run, 250 | 1000) || run > 0 && run.is_multiple_of(4000) {
            return Self { size: SIZES.len(), magnitude: Magnitude::Full };
        }
        let mut random = Random::new(0, run);
        let size = match random.below(1000) {
            ..450 => 0,
            450..900 => 1,
            900..975 => 2,
            975..996 => 3,
            _ => 4,
        };
        let magnitude = match random.below(10) {
            _ if run < 4 => Magnitude::Small,
            ..6 => Magnitude::Small,
            6 => Magnitude::Medium,
            _ => Magnitude::Full,
        };
        Self { size: size.min((run / 12).min(4) as usize), magnitude }
    }

    /// Whether neither its counts nor its numbers are smaller than the other's.
    pub fn reaches(self, other: Self) -> bool {
        self.size >= other.size && self.magnitude >= other.magnitude
    }

    pub fn is_tiny(self) -> bool {
        self.size < 2
    }
}

impl Spec {
    /// The input of one run, which depends on nothing but these two numbers.
    pub fn generate(&self, seed: u64, run: u64) -> Result<String> {
        let Tier { size: tier, magnitude } = Tier::of(run);
        let mut random = Random::new(seed, run);
        let Some(&most) = SIZES.get(tier) else {
            let shape = random.pick(&self.shapes());
            return Ok(self.shaped(shape, HUGE, MOST_VALUES_IN_STRESS, &mut random)?.text);
        };
        let least = if tier == 0 { 2 } else { SIZES[tier - 1] + 1 };
        let size = random.between(least, most).min(i128::from(run) + 1);
        Ok(self.unshaped(size, magnitude, &mut random)?.text)
    }

    /// A random input with counts of up to a few thousand, and no special shape.
    pub fn large(&self, seed: u64) -> Result<String> {
        Ok(self.unshaped(SIZES[SIZES.len() - 1], Magnitude::Full, &mut Random::new(seed, 0))?.text)
    }

    /// Inputs that are small enough to read. They differ, as far as the spec lets them.
    pub fn examples(&self, count: usize) -> Result<Vec<String>> {
        let mut random = Random::new(0, 0);
        let mut seen = HashSet::new();
        let mut examples = Vec::new();
        for number in 0..count {
            let magnitude = if number % 2 == 0 { Magnitude::Small } else { Magnitude::Full };
            let mut example = String::new();
            for _ in 0..ATTEMPTS_AT_A_NEW_EXAMPLE {
                example = self.unshaped(SIZE_OF_AN_EXAMPLE, magnitude, &mut random)?.text;
                if seen.insert(example.clone()) {
                    break;
                }
            }
            examples.push(example);
        }
        Ok(examples)
    }

    /// The shapes that `of_shape` can tell apart for this spec.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes =
            vec![Shape::Random, Shape::Equal, Shape::Ascending, Shape::Descending, Shape::TwoValues];
        if self.has_tests() {
            shapes.push(Shape::ManyTests);
        }
        shapes
    }

    /// An input in which each count is `size`, or as near as the rules allow.
    pub fn of_shape(&self, shape: Shape, size: u128) -> Result<Generated> {
        let size = size.min(HUGE as u128) as i128;
        let mut input = self.shaped(shape, size, MOST_VALUES, &mut Random::new(0, shape as u64))?;
        input.clipped |= self.has_tests() && self.fields.iter().all(|field| field.sum.is_none());
        Ok(input)
    }

    /// The input with the lowest counts and values, or a short one where the rules forbid that.
    pub(super) fn least(&self) -> Result<String> {
        let random = &mut Random::new(0, 0);
        let target = Target {
            size: 1,
            magnitude: Magnitude::Full,
            shape: Some(Shape::Least),
            most_values: MOST_VALUES,
        };
        match (0..ATTEMPTS_AT_A_SIZE).find_map(|attempt| self.attempt(target, random, attempt).ok()) {
            Some(least) => Ok(least.text),
            None => Ok(self.unshaped(1, Magnitude::Small, random)?.text),
        }
    }

    fn has_tests(&self) -> bool {
        self.fields.iter().any(|field| field.role == Role::Tests)
    }

    /// Lowers the size until the rules can be met, as `n*m <= 10^6` demands, then closes in on the greatest.
    pub(super) fn shaped(
        &self,
        shape: Shape,
        mut size: i128,
        most_values: i128,
        random: &mut Random,
    ) -> Result<Generated> {
        let mut write = |size| {
            let target = Target { size, magnitude: Magnitude::Full, shape: Some(shape), most_values };
            let mut result = self.attempt(target, random, 0);
            for attempt in 1..ATTEMPTS_AT_A_SIZE {
                if result.is_err() {
                    result = self.attempt(target, random, attempt);
                }
            }
            result
        };
        let mut too_much = size;
        let mut clipped = false;
        while size > 0 {
            match write(size) {
                Ok(mut best) => {
                    while !clipped && too_much - size > 1 + size / 100 {
                        let middle = size.midpoint(too_much);
                        match write(middle) {
                            Ok(larger) => {
                                best = larger;
                                size = middle;
                            }
                            Err(_) => too_much = middle,
                        }
                    }
                    return Ok(Generated { clipped, ..best });
                }
                Err((dead_end, reached)) => {
                    too_much = size.min(reached);
                    clipped = dead_end.too_large;
                    size = too_much * 3 / 4;
                }
            }
        }
        self.unshaped(1, Magnitude::Full, random)
    }

    /// Writes inputs until one meets every rule, straying further from the size and magnitude each time.
    pub(super) fn unshaped(
        &self,
        size: i128,
        magnitude: Magnitude,
        random: &mut Random,
    ) -> Result<Generated> {
        let mut target = Target { size, magnitude, shape: None, most_values: 10 * size + 1000 };
        let mut attempt = 0;
        loop {
            let (dead_end, reached) = match self.attempt(target, random, attempt) {
                Ok(generated) => return Ok(generated),
                Err(failure) => failure,
            };
            attempt += 1;
            if attempt == ATTEMPTS {
                return Err(explain(&self.name, &self.source, &dead_end.error));
            } else if dead_end.too_large && target.size <= 1 {
                // Even the least input is large, so the counts were not to blame.
                target.size = size;
                target.most_values = MOST_VALUES.min(target.most_values * 16);
            } else if dead_end.too_large {
                target.size = (target.size.min(reached) * 3 / 4).max(1);
            } else if attempt >= 10 {
                target.magnitude = random.pick(&[Magnitude::Small, Magnitude::Medium, Magnitude::Full]);
                target.size = 1 << random.between(1, (attempt / 10).min(16).into());
                target.most_values = target.most_values.max(10 * target.size);
            }
        }
    }

    /// A dead end comes with the greatest size that was chosen on the way to it.
    fn attempt(
        &self,
        target: Target,
        random: &mut Random,
        attempt: u32,
    ) -> Result<Generated, (DeadEnd, i128)> {
        let sampler = Sampler::new(self, target, Random::new(random.bits(), 0), attempt);
        match write::generate(self, sampler) {
            (Ok(text), size) => Ok(Generated { text, size: size as u128, clipped: false }),
            (Err(dead_end), size) => Err((dead_end, size)),
        }
    }
}
