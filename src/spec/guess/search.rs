//! Looks for the likeliest layout of some samples.
//!
//! Each item has a cost, which is low for what statements often have. Layouts grow an item at a time, cheapest
//! first, along the start of every sample. One that reads all the samples to their ends is a candidate.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Count, Item, Layout, Occurrence, Reading, Repetition, Rest, Scanner};
use super::{Line, integer, is_tree};
use crate::spec::expr::Span;

type Cost = i32;

const MOST_ITEMS: usize = 16;
const MOST_COLUMNS: usize = 12;
/// So many values can come before a list or word on its line.
const MOST_COLUMNS_BEFORE_A_LIST: usize = 2;
const MOST_QUERY_KINDS: usize = 8;
/// Of the layouts that end at the same place, only so many of the cheapest grow further.
const BEAM_WIDTH: usize = 40;
/// The search ends after about so many lines were looked at, and so many more for each line of the samples.
const MOST_STEPS: usize = 3_000_000;
const STEPS_FOR_A_LINE: usize = 100;
/// What a line holds is judged by so many of its first tokens.
const TOKENS_LOOKED_AT: usize = 16;
/// `cost_of_reading` takes at most about this off, so the search goes so far past the best layout.
const MOST_BONUS: Cost = 25;
/// `times` and `plus` of each form of a count, and its cost.
const COUNT_FORMS: [(i128, i128, Cost); 4] = [(1, 0, 0), (1, -1, 14), (1, 1, 22), (2, 0, 22)];

/// A layout that fits the start of every sample.
#[derive(Clone)]
struct Prefix<'a> {
    layout: Layout,
    /// Where it ends in each sample. Once the block has begun, that is within its first repetition.
    scanners: Vec<Scanner<'a>>,
    cost: Cost,
}

/// The layouts that fit all the samples, likeliest first. The last is lines of any text.
pub fn layouts(samples: &[Vec<Line>]) -> Vec<Layout> {
    let scanners = samples.iter().map(|sample| Scanner::new(sample)).collect();
    let start = Prefix { layout: Layout::default(), scanners, cost: 0 };
    // The second part of a key breaks ties in the order of arrival.
    let mut queue = BTreeMap::from([((0, 0), start)]);
    let mut arrivals = 0;
    let mut found: Vec<(Cost, Layout)> = Vec::new();
    let mut best = Cost::MAX;
    let mut visits = HashMap::new();
    let mut budget = MOST_STEPS + STEPS_FOR_A_LINE * samples.iter().map(Vec::len).sum::<usize>();
    while budget > 0
        && let Some((_, prefix)) = queue.pop_first()
        && prefix.cost - MOST_BONUS < best
    {
        let visits = visits.entry(prefix.place()).or_insert(0);
        *visits += 1;
        if *visits > BEAM_WIDTH {
            continue;
        }
        if let Some(reading) = prefix.layout.read(samples, &mut budget)
            && let Some(cost) = cost_of_reading(&prefix.layout, &reading)
        {
            best = best.min(prefix.cost + cost);
            found.push((prefix.cost + cost, prefix.layout.clone()));
        }
        let mut longer = prefix.with_repetitions();
        longer.extend(prefix.next_items().into_iter().filter_map(|item| prefix.with_item(item, &mut budget)));
        for prefix in longer {
            arrivals += 1;
            queue.insert((prefix.cost, arrivals), prefix);
        }
    }
    found.sort_by_key(|(cost, _)| *cost);
    let text = Item { rows: None, columns: 0, rest: Rest::Text };
    let any_text = Layout { head: Vec::new(), repetition: Some(Repetition::ToTheEnd), block: vec![text] };
    found.into_iter().map(|(_, layout)| layout).chain([any_text]).collect()
}

impl Prefix<'_> {
    fn variables(&self) -> usize {
        self.scanners[0].variables.len()
    }

    /// The lines that are left, and where the block began if it has.
    fn place(&self) -> (usize, Option<usize>) {
        let left = self.scanners.iter().map(|scanner| scanner.lines.len()).sum();
        (left, self.layout.repetition.map(|_| self.layout.head.len()))
    }

    /// The ways to begin the block here.
    fn with_repetitions(&self) -> Vec<Self> {
        if self.layout.repetition.is_some() || self.scanners.iter().any(|scanner| scanner.lines.is_empty()) {
            return Vec::new();
        }
        let after_head = if self.layout.head.is_empty() { 0 } else { 25 };
        let mut choices = vec![(Repetition::ToTheEnd, 40 + after_head)];
        if self.has_sentinel() {
            choices.push((Repetition::ToSentinel, 8 + after_head));
        }
        for count in counts(0..self.variables()).filter(|count| count.is_plain()) {
            let fits = |scanner: &Scanner| {
                count.value(&scanner.variables).is_some_and(|n| (1..=scanner.lines.len()).contains(&n))
            };
            if self.scanners.iter().all(fits) {
                // Most often the number of tests stands alone on the first line.
                let cost = if self.variables() == 1 && self.layout.head.len() == 1 { 3 } else { 22 };
                choices.push((Repetition::Counted(count), cost + self.cost_of_count(count)));
            }
        }
        let begin = |(repetition, cost): (Repetition, Cost)| {
            let mut prefix = self.clone();
            prefix.layout.repetition = Some(repetition);
            prefix.cost += cost;
            prefix
        };
        choices.into_iter().map(begin).collect()
    }

    fn has_sentinel(&self) -> bool {
        let Some(last) = self.scanners[0].lines.last() else { return false };
        let is_mark =
            |token: &&str| matches!(token.to_lowercase().as_str(), "0" | "-1" | "#" | "*" | "." | "end");
        last.iter().all(is_mark) && self.scanners.iter().all(|scanner| scanner.lines.last() == Some(last))
    }

    /// Items that may fit next. `with_item` says which do.
    fn next_items(&self) -> Vec<Item> {
        let Some(line) = self.scanners.iter().find_map(|scanner| scanner.lines.first()) else {
            return Vec::new();
        };
        if self.layout.items().count() == MOST_ITEMS {
            return Vec::new();
        } else if line.is_empty() {
            return vec![Item::EMPTY_LINE];
        }
        let mut lines = vec![(0, Rest::UncountedList), (0, Rest::Text), (0, Rest::Query)];
        if line.len() <= MOST_COLUMNS {
            lines.push((line.len(), Rest::Nothing));
        }
        for columns in 0..=MOST_COLUMNS_BEFORE_A_LIST.min(line.len()) {
            // After values of its own line, a list is counted by one of those.
            let first = if columns == 0 { 0 } else { self.variables() };
            for count in counts(first..self.variables() + columns) {
                lines.extend([(columns, Rest::List(count)), (columns, Rest::Word(count))]);
            }
        }
        let mut items = Vec::new();
        for (columns, rest) in lines {
            let item = Item { rows: None, columns, rest };
            let mut scanners = self.scanners.iter().filter(|scanner| !scanner.lines.is_empty());
            if scanners.any(|scanner| scanner.clone().take(item).is_some()) {
                if rest != Rest::Query {
                    items.push(item);
                }
                items.extend(counts(0..self.variables()).map(|count| Item { rows: Some(count), ..item }));
            }
        }
        items
    }

    fn with_item(&self, item: Item, budget: &mut usize) -> Option<Self> {
        if let Some(Repetition::Counted(tests)) = self.layout.repetition
            && [item.rows, item.length()].iter().flatten().any(|count| count.variable == tests.variable)
        {
            return None;
        }
        let mut scanners = Vec::new();
        let mut lines = Vec::new();
        for mut scanner in self.scanners.iter().cloned() {
            *budget = budget.saturating_sub(10);
            lines.extend(scanner.take(item)?);
            scanners.push(scanner);
        }
        *budget = budget.saturating_sub(lines.len());
        let mut cost = self.cost + cost_of_line(item, lines.first()?);
        cost += item.length().map_or(0, |count| self.cost_of_count(count));
        cost += item.rows.map_or(0, |count| 2 + self.cost_of_count(count));
        if let (Some(rows), Some(length)) = (item.rows, item.length()) {
            cost += self.cost_of_grid(rows, length, lines[0]);
        }
        let mut layout = self.layout.clone();
        if layout.repetition.is_some() {
            layout.block.push(item);
        } else {
            layout.head.push(item);
        }
        Some(Self { layout, scanners, cost })
    }

    /// A few columns often match some count by chance.
    fn cost_of_grid(&self, rows: Count, length: Count, line: &Line) -> Cost {
        let counts_other_rows = self.layout.items().any(|item| item.rows == Some(length));
        if !length.is_plain() {
            45
        } else if counts_other_rows && (2..=4).contains(&line.len()) {
            15
        } else if rows == length && self.unused_before(rows) > 0 {
            20
        } else if rows == length {
            4
        } else {
            0
        }
    }

    /// How many variables before this count's are not counts themselves.
    fn unused_before(&self, count: Count) -> usize {
        let counts = self.layout.counts();
        (0..count.variable).filter(|&variable| counts.iter().all(|used| used.variable != variable)).count()
    }

    /// Counts tend to be used once each, in the order in which they come.
    fn cost_of_count(&self, count: Count) -> Cost {
        let is_used = self.layout.counts().iter().any(|used| used.variable == count.variable);
        let form = COUNT_FORMS.iter().find(|(times, plus, _)| (*times, *plus) == (count.times, count.plus));
        let order = if is_used {
            3
        } else {
            self.unused_before(count).min(3) as Cost - if count.is_plain() { 4 } else { 3 }
        };
        form.map_or(0, |(_, _, cost)| *cost) + order
    }
}

fn counts(variables: std::ops::Range<usize>) -> impl Iterator<Item = Count> {
    variables.flat_map(|variable| COUNT_FORMS.map(|(times, plus, _)| Count { variable, times, plus }))
}

fn cost_of_line(item: Item, line: &Line) -> Cost {
    let columns = item.columns as Cost;
    // Several words in a row are more likely prose.
    let words = line.iter().take(TOKENS_LOOKED_AT).filter(|token| !is_number(token)).count() as Cost;
    match item.rest {
        Rest::Nothing => 10 + 5 * columns + 3 * (columns - 5).max(0) + 8 * (words - 2).max(0),
        Rest::List(_) | Rest::Word(_) if columns == 0 => 14,
        Rest::List(_) | Rest::Word(_) => 22 + 8 * columns,
        Rest::Query => 38,
        Rest::UncountedList => 60,
        Rest::Text if words > 1 => 40,
        Rest::Text => 80,
    }
}

/// What only the whole of the samples shows. `None` rules the layout out.
fn cost_of_reading(layout: &Layout, reading: &Reading) -> Option<Cost> {
    let mut cost = 0;
    for (item, occurrences) in layout.items().zip(&reading.occurrences) {
        cost += cost_of_occurrences(item, occurrences)?;
    }
    let always_as_often = reading.repetitions.iter().all(|&count| count == reading.repetitions[0]);
    match layout.repetition {
        Some(Repetition::ToTheEnd | Repetition::ToSentinel)
            if reading.repetitions.iter().all(|&count| count < 2) =>
        {
            None
        }
        // A few plain lines are more often a fixed format than a list that nothing counts.
        Some(Repetition::ToTheEnd)
            if always_as_often && reading.repetitions[0] <= 4 && layout.counts().is_empty() =>
        {
            let is_plain = layout.block.iter().all(|item| item.rest == Rest::Nothing);
            Some(if is_plain { cost + 70 } else { cost })
        }
        // A block of one plain line is a run of rows.
        Some(Repetition::Counted(_)) if layout.block.len() == 1 && layout.block[0].rows.is_none() => None,
        _ => Some(cost),
    }
}

fn cost_of_occurrences(item: Item, occurrences: &[Occurrence]) -> Option<Cost> {
    let lines = || occurrences.iter().flat_map(|occurrence| occurrence.lines);
    let mut cost = 0;
    for column in 0..item.columns {
        if lines().any(|line| is_number(line[column])) && lines().any(|line| !is_number(line[column])) {
            cost += 25;
        }
    }
    let numbers_in =
        |tokens: &[&str]| tokens.iter().take(TOKENS_LOOKED_AT).filter(|token| is_number(token)).count();
    let is_numeric = |tokens: &[&str]| numbers_in(tokens) == tokens.len().min(TOKENS_LOOKED_AT);
    let mixes_kinds =
        |line: &Line| numbers_in(&line[item.columns..]) > 0 && !is_numeric(&line[item.columns..]);
    let longest_list = lines().map(|line| line.len() - item.columns).max().unwrap_or(0);
    match item.rest {
        Rest::List(_) if lines().any(mixes_kinds) => cost += 30,
        // These fit almost anything, so each line of numbers that they swallow is a structure missed.
        Rest::UncountedList | Rest::Text => {
            cost += 15 * lines().filter(|line| is_numeric(line)).take(20).count() as Cost
        }
        // A list that never has several values could as well be a single value, or two.
        Rest::List(_) if longest_list <= 1 => cost += 15,
        Rest::List(count) if longest_list == 2 && (item.rows.is_some() || !count.is_plain()) => cost += 11,
        Rest::Word(_) if lines().all(|line| could_be_a_number(line[item.columns])) => return None,
        Rest::Query if !are_queries(lines()) => return None,
        _ => {}
    }
    if let Some(count) = item.rows {
        if occurrences.iter().all(|occurrence| occurrence.lines.len() <= 1) {
            cost += if count.is_plain() { 3 } else { 15 };
        } else if item.columns >= 2 && !has_own_count(occurrences) && tree_base(count, occurrences).is_some()
        {
            cost -= 20;
        }
    }
    Some(cost)
}

/// Whether some variable is always just the number of these rows.
fn has_own_count(occurrences: &[Occurrence]) -> bool {
    let counts = |variable: usize| {
        occurrences.iter().all(|rows| rows.variables[variable] == Some(rows.lines.len() as i128))
    };
    (0..occurrences[0].variables.len()).any(counts)
}

fn is_number(token: &str) -> bool {
    !token.contains(char::is_alphabetic) && token.parse::<f64>().is_ok()
}

/// A few digits are a number, however well their length fits a count.
fn could_be_a_number(token: &str) -> bool {
    let is_binary = token.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    integer(token).is_some() && token.len() < if is_binary { 3 } else { 5 }
}

/// Whether there are few kinds of line, and the first token decides each one's length.
fn are_queries<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> bool {
    let mut lengths = HashMap::new();
    for line in lines {
        let is_label = integer(line[0]).is_none_or(|number| (0..=MOST_QUERY_KINDS as i128).contains(&number));
        let is_prose = line[1..].iter().filter(|token| integer(token).is_none()).count() > 1;
        let length = *lengths.entry(line[0]).or_insert(line.len());
        if !is_label || is_prose || length != line.len() || length > MOST_COLUMNS {
            return false;
        }
    }
    (2..=MOST_QUERY_KINDS).contains(&lengths.len())
}

/// The first vertex, if these rows are always the n - 1 edges of a tree.
pub fn tree_base(count: Count, occurrences: &[Occurrence]) -> Option<i128> {
    if (count.times, count.plus) != (1, -1) {
        return None;
    }
    [1, 0].into_iter().find(|&base| {
        occurrences.iter().all(|occurrence| {
            is_tree(occurrence.lines, Span::new(base, base + occurrence.lines.len() as i128))
        })
    })
}
