//! Writes an input. Each value is wished for, by the dice or by the parts of an earlier input,
//! and then moved to the nearest that the spec allows.

use std::collections::HashSet;

use super::Spec;
use super::column::Column;
use super::dice::{Dice, Row};
use super::domain::Domain;
use super::edges::edges;
use super::expr::Span;
use super::graph::Edge;
use super::tree::{Field, Mistake, Node, Order, Part, Place, Repeat, Unit};

const RETRIES_OF_A_ROW: u32 = 40;
/// Bounds the work on edited parts, in which a count may have grown.
const MOST_VALUES_IN_A_REPLAY: i128 = 50_000_000;

/// A dead end: the values chosen so far leave no legal way on.
pub struct Stuck {
    pub mistake: Mistake,
    pub too_large: bool,
}

type Written<T = ()> = Result<T, Stuck>;

struct Writer<'s> {
    spec: &'s Spec,
    dice: Option<Dice>,
    text: String,
    values: Vec<Span>,
    columns: Vec<Column>,
    /// What the edge at hand wishes for its two ends.
    ends: Vec<Option<i128>>,
    row: Option<Row>,
    /// The product of the counts of all open repeats.
    copies: i128,
    /// For each column, `copies` outside its repeat.
    copies_outside: Vec<i128>,
    in_word: bool,
    dead_ends: usize,
}

/// An input, and the greatest size that was chosen on the way.
pub fn generate(spec: &Spec, dice: Dice) -> (Written<String>, i128) {
    let mut writer = Writer::new(spec, Some(dice));
    let result = writer.block(&spec.body, &[]).map(|()| writer.text);
    (result, writer.dice.map_or(0, |dice| dice.size_reached))
}

/// The input nearest to these parts. It may still break the rules of a graph.
pub fn replay(spec: &Spec, parts: &[Part]) -> Option<String> {
    let mut writer = Writer::new(spec, None);
    writer.block(&spec.body, parts).ok().map(|()| writer.text)
}

impl<'s> Writer<'s> {
    fn new(spec: &'s Spec, dice: Option<Dice>) -> Self {
        let fields = spec.fields.len();
        Self {
            spec,
            dice,
            text: String::new(),
            values: vec![Span::default(); fields],
            columns: vec![Column::default(); fields],
            ends: vec![None; fields],
            row: None,
            copies: 1,
            copies_outside: vec![1; fields],
            in_word: false,
            dead_ends: 0,
        }
    }

    fn block(&mut self, nodes: &[Node], guide: &[Part]) -> Written {
        for (at, node) in nodes.iter().enumerate() {
            match (node, guide.get(at)) {
                (Node::Value(id), Some(Part::Value { value, .. })) => self.value(*id, Some(*value))?,
                (Node::Value(id), _) => self.value(*id, self.ends[*id])?,
                (Node::Repeat(repeat), Some(Part::Rows(_, rows))) => self.repeat(repeat, rows)?,
                (Node::Repeat(repeat), _) => self.repeat(repeat, &[])?,
                (Node::OneOf(choices), Some(Part::Choice(index, parts))) => {
                    self.block(&choices[*index], parts)?
                }
                (Node::OneOf(choices), _) => {
                    let index = self.dice.as_mut().map_or(0, |dice| dice.choice(choices.len()));
                    self.block(&choices[index], &[])?;
                }
                (Node::Require(condition), _) if condition.holds(&mut self.values) => {}
                (Node::Require(condition), _) => return Err(stuck(condition.place, "this condition")),
                (Node::EndLine, _) => self.text.push('\n'),
            }
        }
        Ok(())
    }

    fn value(&mut self, id: usize, wish: Option<i128>) -> Written {
        let field = &self.spec.fields[id];
        let value = self.choose(id, field, wish).ok_or_else(|| stuck(field.place, "these bounds"))?;
        if field.has_column() {
            self.columns[id].push(value, field.distinct);
        }
        self.values[id] = Span::only(value);
        if !field.hidden {
            self.separate();
            field.format.write(value, &mut self.text);
        }
        Ok(())
    }

    fn choose(&mut self, id: usize, field: &Field, wish: Option<i128>) -> Option<i128> {
        let mut domain = Domain::new(field.spans(&self.values))?;
        if field.has_column() {
            domain = self.after_column(id, field, domain)?;
        }
        let column = &mut self.columns[id];
        let value = match (wish, &mut self.dice) {
            (None, Some(dice)) => {
                // A few fresh draws keep distinct values from piling up behind taken ones.
                let retries = dice.retries;
                let mut value = dice.value(id, field, &domain, self.row);
                while column.has(value) && dice.retries < retries + 6 {
                    dice.retries += 1;
                    value = dice.value(id, field, &domain, self.row);
                }
                dice.retries = retries;
                value
            }
            _ => domain.nth(domain.rank(wish.unwrap_or(field.origin()))),
        };
        if !column.has(value) {
            return Some(value);
        }
        let starts = [value].into_iter().chain(domain.spans().iter().map(|span| span.low));
        starts.map(|start| column.free_from(start)).find(|&free| domain.nth(domain.rank(free)) == free)
    }

    /// What the earlier rows leave of the domain, with room kept for the later ones.
    fn after_column(&self, id: usize, field: &Field, mut domain: Domain) -> Option<Domain> {
        let column = &self.columns[id];
        let later = (self.copies / self.copies_outside[id] - column.values.len() as i128 - 1).max(0);
        let gap = i128::from(field.distinct);
        let mut prefer = Vec::new();
        if let Some(order) = field.order {
            let ascending = order == Order::Ascending;
            if let Some(last) = column.values.last() {
                domain = domain.within(if ascending {
                    Span::from(last + gap)
                } else {
                    Span::up_to(last - gap)
                })?;
            }
            let (low, high) = (domain.nth(gap * later), domain.nth(domain.top() - gap * later));
            prefer.push(if ascending { Span::up_to(high) } else { Span::from(low) });
        }
        if let Some(sum) = &field.sum {
            let room = sum.span(&self.values).high - column.total;
            domain = domain.within(Span::up_to(room))?;
            prefer.push(Span::up_to(room.saturating_sub(later.saturating_mul(field.span.low))));
            if self.dice.as_ref().is_some_and(|dice| dice.even || field.distinct || field.order.is_some()) {
                prefer.push(Span::up_to(room / (later + 1)));
            }
        }
        Some(prefer.into_iter().fold(domain, |domain, span| domain.within(span).unwrap_or(domain)))
    }

    fn repeat(&mut self, repeat: &Repeat, guide: &[Part]) -> Written {
        let count = repeat.count.span(&self.values).low.max(0);
        let copies = self.copies.saturating_mul(count);
        if copies > self.dice.as_ref().map_or(MOST_VALUES_IN_A_REPLAY, |dice| dice.aim.most_values) {
            let message = "even the least input is too large to make; the limit is 26 million values";
            return Err(Stuck { mistake: repeat.place.mistake(message), too_large: true });
        }
        for &id in &repeat.columns {
            self.columns[id] = Column::default();
            self.copies_outside[id] = self.copies;
        }
        let edges = self.edges(repeat, count as usize)?;
        let outside = (self.row, self.copies, self.in_word);
        if matches!(repeat.unit, Unit::Characters { .. }) && count > 0 {
            self.separate();
            self.in_word = true;
        }
        self.copies = copies;
        let (mut guides, mut seen) = (guide.chunks(repeat.body.len()), HashSet::new());
        let result = (0..count).try_for_each(|number| {
            self.row = Some(Row { number, count });
            repeat.index.into_iter().for_each(|index| self.values[index] = Span::only(number + 1));
            self.row(
                repeat,
                guides.next().unwrap_or_default(),
                edges.get(number as usize).copied(),
                &mut seen,
            )
        });
        (self.row, self.copies, self.in_word) = outside;
        result
    }

    fn edges(&mut self, repeat: &Repeat, count: usize) -> Written<Vec<Edge>> {
        let (Some(graph), Some(dice)) = (&repeat.graph, &mut self.dice) else { return Ok(Vec::new()) };
        let field = &self.spec.fields[graph.ends[0]];
        let vertices = field.spans(&self.values).next().unwrap_or(Span::new(1, 0));
        edges(graph, vertices, count, dice)
            .ok_or_else(|| stuck(repeat.place, "the graph's rules with this count"))
    }

    /// Writes one row, and if it comes to a dead end, again with other values.
    fn row(
        &mut self,
        repeat: &Repeat,
        guide: &[Part],
        edge: Option<Edge>,
        seen: &mut HashSet<String>,
    ) -> Written {
        if repeat.unit != Unit::Lines && !repeat.distinct {
            return self.block(&repeat.body, guide);
        }
        let start = self.text.len();
        let lengths: Vec<usize> = repeat.columns.iter().map(|&id| self.columns[id].values.len()).collect();
        let outer_retries = self.dice.as_ref().map_or(0, |dice| dice.retries);
        let mut retries = 0;
        loop {
            if let (Some(graph), Some(edge)) = (&repeat.graph, edge) {
                // Turning the edge round meets a `require u < v`.
                let turn = usize::from(!graph.directed && retries % 2 == 1);
                (self.ends[graph.ends[0]], self.ends[graph.ends[1]]) =
                    (Some(edge[turn]), Some(edge[1 - turn]));
            }
            let result = self.block(&repeat.body, guide).and_then(|()| {
                let row = &self.text[start..];
                let row = if repeat.unit == Unit::Lines { row } else { row.trim_start() };
                let fresh = !repeat.distinct || seen.insert(row.to_owned());
                if fresh { Ok(()) } else { Err(stuck(repeat.place, "the need for so many distinct rows")) }
            });
            let Some(dice) = &mut self.dice else { return result };
            let patient = retries < RETRIES_OF_A_ROW && self.dead_ends < 2000 + 4 * start;
            if !(patient && result.as_ref().is_err_and(|stuck| !stuck.too_large)) {
                dice.retries = outer_retries;
                return result;
            }
            retries += 1;
            dice.retries = outer_retries + retries;
            self.dead_ends += 1 + (self.text.len() - start) / 16;
            self.text.truncate(start);
            repeat.columns.iter().zip(&lengths).for_each(|(&id, &length)| self.columns[id].truncate(length));
        }
    }

    fn separate(&mut self) {
        if !self.in_word && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
    }
}

fn stuck(place: Place, what: &str) -> Stuck {
    let message = format!("no input was found that meets {what}; narrow the bounds that come before");
    Stuck { mistake: place.mistake(message), too_large: false }
}
