//! Chooses the values of one input, favouring those that break programs.
//!
//! Each field keeps one style through an input. Choosing anew for each value would almost never give
//! an array that is sorted, all equal or all at a bound.

use super::Spec;
use super::domain::Domain;
use super::expr::{Expr, HUGE};
use super::format::Format;
use super::random::Random;
use super::syntax::{Field, Order, Role};

/// What kind of input is wanted.
#[derive(Clone, Copy)]
pub struct Target {
    /// The most that a count should be; with a shape, what it should be.
    pub size: i128,
    pub magnitude: Magnitude,
    pub shape: Option<Shape>,
    pub most_values: i128,
}

/// How far from zero the numbers that are not counts may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Magnitude {
    Small,
    Medium,
    Full,
}

/// One way to fill a large input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Random,
    /// Also stars, and ranges that cover everything.
    Equal,
    /// Also paths.
    Ascending,
    Descending,
    TwoValues,
    ManyTests,
    /// Every count and value as low as it goes. Unlike the others, it makes no large input.
    Least,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Uniform,
    Equal,
    TwoValues,
    /// One value, with a few others strewn in.
    Mostly,
    Ascending,
    Descending,
    Least,
    Greatest,
    Bounds,
    /// As often two digits as nine, and often next to a power of two.
    AnyLength,
    /// Values that the input has had before, in any field.
    Echo,
}

#[derive(Clone, Copy)]
struct Distribution {
    style: Style,
    /// How many values on each side of the field's origin it uses.
    reach: i128,
    favourites: [Option<i128>; 2],
}

/// Which row of how many a value is in.
#[derive(Clone, Copy)]
pub struct Row {
    /// From 0.
    pub number: i128,
    pub count: i128,
}

pub struct Sampler {
    pub random: Random,
    pub target: Target,
    /// Whether a `sum` is shared evenly among the rows.
    pub even: bool,
    /// How often the row at hand has been given up. As it rises, values get more uniform and counts smaller.
    pub retries: u32,
    /// With no count in the spec, a shape's size goes to the numbers that stand alone.
    numbers_are_sizes: bool,
    attempt: u32,
    distributions: Vec<Distribution>,
    favourite_choice: Option<u64>,
    recent: [i128; 8],
    /// The greatest size chosen so far.
    pub size_reached: i128,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Equal => "all equal",
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::TwoValues => "two values",
            Self::ManyTests => "many tests",
            Self::Least => "least",
        }
    }

    fn style(self, field: &Field) -> Style {
        match self {
            Self::Random | Self::ManyTests => Style::Uniform,
            Self::Equal if field.role == Role::Start => Style::Least,
            Self::Equal => Style::Greatest,
            Self::Least => Style::Least,
            Self::Ascending => Style::Ascending,
            Self::Descending => Style::Descending,
            Self::TwoValues => Style::TwoValues,
        }
    }
}

impl Sampler {
    pub fn new(spec: &Spec, target: Target, mut random: Random, attempt: u32) -> Self {
        use Style::*;
        let reaches: &[i128] = match target.magnitude {
            Magnitude::Small => &[1, 2, 3, 5, 9, 9, 20, 40],
            Magnitude::Medium => &[100, 300, 1000],
            Magnitude::Full => &[HUGE],
        };
        // Words match only if they share a small alphabet, so all fields get the same one.
        let letters = random.pick(&[1, 1, 1, 2, 2, 3, HUGE]);
        let shared_reach = random.pick(reaches);
        let plain = random.one_in(4);
        let distribution = |field: &Field| {
            let style = match target.shape {
                Some(shape) => shape.style(field),
                None if plain || random.one_in(2) => Uniform,
                None => random.pick(&[
                    Equal, TwoValues, Mostly, Ascending, Descending, Least, Greatest, Greatest, Bounds,
                    AnyLength, Echo,
                ]),
            };
            let reach = match field.format {
                _ if target.shape.is_some() => HUGE,
                Format::Words(_) => HUGE,
                Format::Character if field.ranges.len() > 1 && random.one_in(4) => HUGE,
                Format::Character => letters,
                Format::Number { decimals } => {
                    let reach = if random.one_in(3) { random.pick(reaches) } else { shared_reach };
                    reach.saturating_mul(10i128.pow(random.pick(&[0, decimals, decimals]))).min(HUGE)
                }
            };
            Distribution { style, reach, favourites: [None; 2] }
        };
        let distributions = spec.fields.iter().map(distribution).collect();
        let even = target.size > 30 || random.one_in(2);
        let has_favourite = target.shape.is_none() && random.one_in(4);
        Self {
            distributions,
            even,
            favourite_choice: if has_favourite { Some(random.bits()) } else { None },
            numbers_are_sizes: target.shape.is_some() && !spec.fields.iter().any(Field::is_size),
            random,
            target,
            retries: 0,
            attempt,
            recent: [0; 8],
            size_reached: 0,
        }
    }

    /// How far from its origin a field's values go in this input.
    pub fn reach(&self, id: usize) -> i128 {
        self.distributions[id].reach
    }

    /// Which line of a `one of` comes next.
    pub fn choice(&mut self, count: usize) -> usize {
        match self.favourite_choice {
            Some(favourite) if self.retries == 0 && !self.random.one_in(5) => {
                (favourite % count as u64) as usize
            }
            _ => self.random.below(count),
        }
    }

    /// A value of the domain. `row` is `None` for a value that stands alone.
    pub fn value(&mut self, id: usize, field: &Field, domain: &Domain, row: Option<Row>) -> i128 {
        let is_number = matches!(field.format, Format::Number { .. });
        if field.is_size() || self.numbers_are_sizes && is_number && row.is_none() {
            let size = domain.nth(self.size(field, domain));
            self.size_reached = self.size_reached.max(size);
            return size;
        }
        let Distribution { mut style, mut reach, .. } = self.distributions[id];
        if self.retries > 0 || self.attempt > 0 && row.is_none() {
            style = Style::Uniform;
            reach = reach.saturating_mul(1 << (self.retries / 3).min(60)).min(HUGE);
        }
        // An index into a small input may be any of its values, and distinct values need room.
        let top = domain.top();
        if top < 4 || top <= self.target.size && !matches!(field.ranges[0][1], Expr::Number(_)) {
            reach = top;
        } else if field.distinct {
            reach = reach.max(row.map_or(0, |row| row.count));
        }
        let origin = domain.rank(field.origin());
        let (low, high) = ((origin - reach).max(0), (origin + reach).min(top));
        let rank = match (row, field.order) {
            (None, _) if self.target.shape.is_some() && self.attempt == 0 => match style {
                Style::Uniform => top / 2,
                Style::Least | Style::TwoValues => 0,
                _ => top,
            },
            // Each step takes its share of what is left, or the first few would use up the range.
            (Some(row), Some(order)) if !matches!(style, Style::Least | Style::Greatest | Style::Bounds) => {
                let (low, high) = if row.number == 0 { (low, high) } else { (0, top) };
                let room = (high - low).min(reach);
                let step = self.random.between(0, room.min(2 * room / (row.count - row.number + 1) + 1));
                if order == Order::Ascending { low + step } else { high - step }
            }
            _ => self.styled(id, style, domain, [low, origin, high], row),
        };
        let value = domain.nth(rank);
        self.recent[self.random.below(8)] = value;
        value
    }

    /// The rank of a count.
    fn size(&mut self, field: &Field, domain: &Domain) -> i128 {
        let size = (self.target.size >> (self.retries / 2).min(100)).max(1);
        // The rank of the greatest value up to the size, which is -1 if there is none.
        let mut capped = domain.rank(size + 1);
        if domain.nth(capped) > size {
            capped -= 1;
        }
        if field.role == Role::Digits && self.target.shape.is_some_and(|shape| shape != Shape::Equal) {
            capped = capped.min(domain.top() - 1);
        }
        match self.target.shape {
            Some(Shape::Least) => {
                self.random.between(0, i128::from(self.attempt + self.retries).min(domain.top()))
            }
            Some(shape) if (shape == Shape::ManyTests) != (field.role == Role::Tests) => domain.rank(1),
            Some(_) if self.attempt == 0 && self.retries.is_multiple_of(2) => capped.max(0),
            Some(_) => (capped - self.random.between(0, 1)).max(0),
            None => {
                let most = if domain.nth(0) <= 1 { capped } else { size - 1 }.clamp(0, domain.top());
                match self.random.below(8) {
                    0..2 => most,
                    2 if field.role == Role::Tests => 0,
                    _ => self.random.between(0, most),
                }
            }
        }
    }

    fn styled(
        &mut self,
        id: usize,
        style: Style,
        domain: &Domain,
        window: [i128; 3],
        row: Option<Row>,
    ) -> i128 {
        let [low, origin, high] = window;
        let random = &mut self.random;
        let uniform = random.between(low, high);
        let mut favourite = |which: usize| {
            domain.rank(*self.distributions[id].favourites[which].get_or_insert_with(|| domain.nth(uniform)))
        };
        let nudge = if self.target.shape.is_none() && random.one_in(4) { random.between(1, 2) } else { 0 };
        let rank = match (style, row) {
            (Style::Equal, _) => favourite(0),
            (Style::Mostly, _) if !random.one_in(5) => favourite(0),
            (Style::TwoValues, _) => favourite(random.below(2)),
            (Style::Ascending | Style::Descending, Some(Row { number, count })) => {
                let (whole, part) = ((high - low + 1) / count, (high - low + 1) % count);
                let step = whole * number + part * number / count + random.between(0, whole - 1);
                if style == Style::Ascending { low + step } else { high - step }
            }
            (Style::Least, _) => low + nudge,
            (Style::Greatest, _) => high - nudge,
            (Style::Bounds, _) => random.pick(&[low + nudge, high - nudge, origin, origin + 1, origin - 1]),
            (Style::AnyLength, _) => {
                let power = 1 << random.between(0, (high - low + 1).ilog2().into());
                let distance =
                    if random.one_in(2) { power - random.between(0, 1) } else { random.between(0, power) };
                let value =
                    if origin > low && (origin == high || random.one_in(2)) { -distance } else { distance };
                if domain.nth(origin).abs() <= 1 { domain.rank(value) } else { origin + value }
            }
            (Style::Echo, _) if !random.one_in(3) => domain.rank(random.pick(&self.recent)),
            _ => uniform,
        };
        rank.clamp(low, high)
    }
}
