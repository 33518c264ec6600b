//! Which input each run of a stress test gets, and the largest inputs.

use anyhow::Result;

use super::dice::{Aim, Dice, Magnitude, Shape};
use super::expr::HUGE;
use super::random::Random;
use super::tree::Role;
use super::write::{self, Stuck};
use super::{Spec, explain};

/// The most that a count may be in each tier but the last, which has the spec's own bounds.
const SIZES: [i128; 5] = [4, 8, 30, 150, 2000];
/// No input is made with more numbers and characters than this.
pub const MOST_VALUES: i128 = 26_000_000;
const MOST_VALUES_IN_STRESS: i128 = 2_000_000;
const ATTEMPTS: u32 = 400;
const ATTEMPTS_AT_A_SIZE: u32 = 8;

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
        let (Tier { size: tier, magnitude }, mut random) = (Tier::of(run), Random::new(seed, run));
        let Some(&most) = SIZES.get(tier) else {
            let shape = random.pick(&self.shapes());
            return Ok(self.shaped(shape, HUGE, MOST_VALUES_IN_STRESS, &mut random)?.text);
        };
        let least = tier.checked_sub(1).map_or(2, |below| SIZES[below] + 1);
        let size = random.between(least, most).min(i128::from(run) + 1);
        Ok(self.unshaped(size, magnitude, &mut random)?.text)
    }

    /// The shapes that `of_shape` can tell apart for this spec.
    pub fn shapes(&self) -> Vec<Shape> {
        let many_tests = self.has_tests().then_some(Shape::ManyTests);
        let shapes = [Shape::Random, Shape::Equal, Shape::Ascending, Shape::Descending, Shape::TwoValues];
        shapes.into_iter().chain(many_tests).collect()
    }

    /// An input in which each count is `size`, or as near as the rules allow.
    pub fn of_shape(&self, shape: Shape, size: u128) -> Result<Generated> {
        let size = size.min(HUGE as u128) as i128;
        let mut input = self.shaped(shape, size, MOST_VALUES, &mut Random::new(0, shape as u64))?;
        input.clipped |= self.has_tests() && self.fields.iter().all(|field| field.sum.is_none());
        Ok(input)
    }

    fn has_tests(&self) -> bool {
        self.fields.iter().any(|field| field.role == Role::Tests)
    }

    /// Lowers the size until the rules can be met, as `n*m <= 10^6` demands, then closes in on the greatest.
    fn shaped(
        &self,
        shape: Shape,
        mut size: i128,
        most_values: i128,
        random: &mut Random,
    ) -> Result<Generated> {
        let mut write = |size| {
            let aim = Aim { size, magnitude: Magnitude::Full, shape: Some(shape), most_values };
            let first = self.attempt(aim, random, 0);
            (1..ATTEMPTS_AT_A_SIZE)
                .fold(first, |last, attempt| last.or_else(|_| self.attempt(aim, random, attempt)))
        };
        let (mut too_much, mut clipped) = (size, false);
        while size > 0 {
            match write(size) {
                Ok(mut best) => {
                    while !clipped && too_much - size > 1 + size / 100 {
                        let middle = size.midpoint(too_much);
                        match write(middle) {
                            Ok(larger) => (best, size) = (larger, middle),
                            Err(_) => too_much = middle,
                        }
                    }
                    return Ok(Generated { clipped, ..best });
                }
                Err((stuck, reached)) => {
                    (too_much, clipped) = (size.min(reached), stuck.too_large);
                    size = too_much * 3 / 4;
                }
            }
        }
        self.unshaped(1, Magnitude::Full, random)
    }

    /// Writes inputs until one meets every rule, straying further from the size and magnitude each time.
    fn unshaped(&self, size: i128, magnitude: Magnitude, random: &mut Random) -> Result<Generated> {
        let (mut aim, mut attempt) = (Aim { size, magnitude, shape: None, most_values: 10 * size + 1000 }, 0);
        loop {
            let (stuck, reached) = match self.attempt(aim, random, attempt) {
                Ok(generated) => return Ok(generated),
                Err(failure) => failure,
            };
            attempt += 1;
            if attempt == ATTEMPTS {
                return Err(explain(&self.name, &self.source, &stuck.mistake));
            } else if stuck.too_large && aim.size <= 1 {
                // Even the least input is large, so the counts were not to blame.
                (aim.size, aim.most_values) = (size, MOST_VALUES.min(aim.most_values * 16));
            } else if stuck.too_large {
                aim.size = (aim.size.min(reached) * 3 / 4).max(1);
            } else if attempt >= 10 {
                aim.magnitude = random.pick(&[Magnitude::Small, Magnitude::Medium, Magnitude::Full]);
                aim.size = 1 << random.between(1, (attempt / 10).min(16).into());
                aim.most_values = aim.most_values.max(10 * aim.size);
            }
        }
    }

    /// A dead end comes with the greatest size that was chosen on the way to it.
    fn attempt(&self, aim: Aim, random: &mut Random, attempt: u32) -> Result<Generated, (Stuck, i128)> {
        let (text, size) =
            write::generate(self, Dice::new(self, aim, Random::new(random.next(), 0), attempt));
        text.map(|text| Generated { text, size: size as u128, clipped: false }).map_err(|stuck| (stuck, size))
    }
}
