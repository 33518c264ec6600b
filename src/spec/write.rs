//! Writes an input. The sampler, or the parts of an earlier input, propose each value, and the writer takes the
//! nearest one that the spec allows.

use std::collections::HashSet;

use super::Spec;
use super::column::Checkpoint;
use super::domain::Domain;
use super::edges::edges;
use super::expr::Span;
use super::history::History;
use super::packed::Packed;
use super::parts::Part;
use super::sampler::{Row, Sampler};
use super::syntax::{Field, Node, Order, Place, Repeat, SpecError, Unit};

const RETRIES_OF_A_ROW: u32 = 40;
/// Bounds the work on edited parts, in which a count may have grown.
const MOST_VALUES_IN_A_REPLAY: i128 = 50_000_000;

/// The values chosen so far leave no legal way on.
pub struct DeadEnd {
    pub error: SpecError,
    pub too_large: bool,
}

type Written<T = ()> = Result<T, DeadEnd>;

/// The proposed rows of a repeat.
#[derive(Clone, Copy)]
enum Rows<'p, 's> {
    Parts(&'p [Part<'s>]),
    List(usize, &'p Packed),
}

struct Writer<'s> {
    spec: &'s Spec,
    sampler: Option<Sampler>,
    text: String,
    history: History,
    /// The values proposed for the fields of the edge or point at hand.
    proposed: Vec<Option<i128>>,
    row: Option<Row>,
    /// The product of the counts of all open repeats.
    copies: i128,
    /// For each column, `copies` outside its repeat.
    copies_outside: Vec<i128>,
    in_word: bool,
    /// Whether the next value follows a joining character.
    is_joined: bool,
    dead_ends: usize,
}

/// An input, and the greatest size that was chosen on the way.
pub fn generate(spec: &Spec, sampler: Sampler) -> (Written<String>, i128) {
    let mut writer = Writer::new(spec, Some(sampler));
    let result = writer.block(&spec.body, &[]).map(|()| writer.text);
    (result, writer.sampler.map_or(0, |sampler| sampler.size_reached))
}

/// The input nearest to these parts. It may still break the rules of a graph.
pub fn replay(spec: &Spec, parts: &[Part]) -> Option<String> {
    let mut writer = Writer::new(spec, None);
    writer.block(&spec.body, parts).ok().map(|()| writer.text)
}

impl<'s> Writer<'s> {
    fn new(spec: &'s Spec, sampler: Option<Sampler>) -> Self {
        let fields = spec.fields.len();
        Self {
            spec,
            sampler,
            text: String::new(),
            history: History::new(vec![Span::default(); fields]),
            proposed: vec![None; fields],
            row: None,
            copies: 1,
            copies_outside: vec![1; fields],
            in_word: false,
            is_joined: false,
            dead_ends: 0,
        }
    }

    fn block(&mut self, nodes: &[Node], guide: &[Part]) -> Written {
        for (at, node) in nodes.iter().enumerate() {
            match (node, guide.get(at)) {
                (Node::Value(id), Some(Part::Value { value, .. })) => self.value(*id, Some(*value))?,
                (Node::Value(id), _) => self.value(*id, self.proposed[*id])?,
                (Node::Repeat(repeat), Some(Part::Rows(_, rows))) => {
                    self.repeat(repeat, Rows::Parts(rows))?
                }
                (Node::Repeat(repeat), Some(Part::List(list))) => {
                    self.repeat(repeat, Rows::List(list.field, &list.values))?
                }
                (Node::Repeat(repeat), _) => self.repeat(repeat, Rows::Parts(&[]))?,
                (Node::OneOf(choices), Some(Part::Choice(index, parts))) => {
                    self.block(&choices[*index as usize], parts)?
                }
                (Node::OneOf(choices), _) => {
                    let index = self.sampler.as_mut().map_or(0, |sampler| sampler.choice(choices.len()));
                    self.block(&choices[index], &[])?;
                }
                (Node::Require(condition), _) if condition.holds(&mut self.history.values) => {}
                (Node::Require(condition), _) => return Err(dead_end(condition.place, "this condition")),
                (Node::Join(joiner), _) => {
                    self.text.push_str(joiner);
                    self.is_joined = true;
                }
                (Node::EndLine, _) => self.text.push('\n'),
            }
        }
        Ok(())
    }

    fn value(&mut self, id: usize, proposal: Option<i128>) -> Written {
        let field = &self.spec.fields[id];
        let value = self.choose(id, field, proposal).ok_or_else(|| dead_end(field.place, "these bounds"))?;
        self.history.record(id, field, value);
        if !field.hidden {
            self.separate();
            field.write(value, &mut self.text);
        }
        Ok(())
    }

    fn choose(&mut self, id: usize, field: &Field, proposal: Option<i128>) -> Option<i128> {
        if proposal.is_some_and(|value| field.has_quota_for(value)) {
            return proposal;
        }
        let mut domain = Domain::new(field.spans(&self.history.values))?;
        // An edge or a point that was moved to meet a condition could break the rules of the whole.
        if let (None, Some(required)) = (proposal, field.required) {
            domain = domain.within(required)?;
        }
        if field.has_column() {
            domain = self.after_column(id, field, domain)?;
        }
        let column = &mut self.history.columns[field.taken_column(id)];
        let mut value = match (proposal, &mut self.sampler) {
            (None, Some(sampler)) => {
                // A few fresh draws keep distinct values from piling up behind taken ones.
                let retries = sampler.retries;
                let mut value = sampler.value(id, field, &domain, self.row);
                while column.is_taken(value) && sampler.retries < retries + 6 {
                    sampler.retries += 1;
                    value = sampler.value(id, field, &domain, self.row);
                }
                sampler.retries = retries;
                value
            }
            _ => domain.clamp(proposal.unwrap_or(field.origin())),
        };
        if field.is_even && value % 2 != 0 {
            value =
                [value - 1, value + 1].into_iter().find(|&even| domain.clamp(even) == even).unwrap_or(value);
        }
        if !column.is_taken(value) {
            return Some(value);
        }
        let starts = [value].into_iter().chain(domain.spans().iter().map(|span| span.low));
        starts.map(|start| column.free_from(start)).find(|&free| domain.clamp(free) == free)
    }

    /// What the earlier rows leave of the domain, with room kept for the later ones.
    fn after_column(&self, id: usize, field: &Field, mut domain: Domain) -> Option<Domain> {
        let column = &self.history.columns[id];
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
            let room = sum.span(&self.history.values).high - column.total;
            domain = domain.within(Span::up_to(room))?;
            prefer.push(Span::up_to(room.saturating_sub(later.saturating_mul(field.span.low))));
            if self
                .sampler
                .as_ref()
                .is_some_and(|sampler| sampler.even || field.distinct || field.order.is_some())
            {
                prefer.push(Span::up_to(room / (later + 1)));
            }
        }
        for span in prefer {
            if let Some(narrower) = domain.within(span) {
                domain = narrower;
            }
        }
        Some(domain)
    }

    fn repeat(&mut self, repeat: &Repeat, rows: Rows) -> Written {
        let count = repeat.count.span(&self.history.values).low.max(0);
        let copies = self.copies.saturating_mul(count);
        if copies
            > self.sampler.as_ref().map_or(MOST_VALUES_IN_A_REPLAY, |sampler| sampler.target.most_values)
        {
            let message = "even the least input is too large to make; the limit is 26 million values";
            return Err(DeadEnd { error: repeat.place.error(message), too_large: true });
        }
        for &id in &repeat.columns {
            self.copies_outside[id] = self.copies;
        }
        self.history.begin(repeat);
        let start = self.text.len();
        let outer_row = self.row;
        let outer_copies = std::mem::replace(&mut self.copies, copies);
        let is_word = matches!(repeat.unit, Unit::Characters { .. });
        if is_word && count > 0 {
            self.separate();
            self.in_word = true;
        }
        let result = self.rows(repeat, count, rows);
        self.row = outer_row;
        self.copies = outer_copies;
        self.in_word = false;
        result?;
        match repeat.pattern {
            Some(id) => self.repair(id, start),
            None => Ok(()),
        }
    }

    fn rows(&mut self, repeat: &Repeat, count: i128, rows: Rows) -> Written {
        let pairs = self.pairs(repeat, count as usize)?;
        let mut seen = HashSet::new();
        for at in 0..count as usize {
            self.row = Some(Row { number: at as i128, count });
            if let Some(index) = repeat.index {
                self.history.values[index] = Span::only(at as i128 + 1);
            }
            let item;
            let guide = match rows {
                Rows::Parts(parts) => parts.chunks(repeat.body.len()).nth(at).unwrap_or_default(),
                Rows::List(field, values) => {
                    item = values.get(at).map(|value| Part::Value { field, value });
                    item.as_slice()
                }
            };
            self.row(repeat, guide, pairs.get(at).copied(), &mut seen)?;
        }
        Ok(())
    }

    /// New edges or points for all rows of a repeat, if it has any.
    fn pairs(&mut self, repeat: &Repeat, count: usize) -> Written<Vec<[i128; 2]>> {
        let (Some([first, _]), Some(sampler)) = (repeat.pair(), &mut self.sampler) else {
            return Ok(Vec::new());
        };
        let range = self.spec.fields[first].spans(&self.history.values).next().unwrap_or(Span::new(1, 0));
        match (&repeat.graph, &repeat.points) {
            (Some(graph), _) => edges(graph, range, count, sampler)
                .ok_or_else(|| dead_end(repeat.place, "the graph's rules with this count")),
            (_, Some(points)) if count > 0 => (points.position)
                .generate(range, sampler.reach(first), count, &mut sampler.random)
                .ok_or_else(|| dead_end(repeat.place, "the points' rule with this count")),
            _ => Ok(Vec::new()),
        }
    }

    /// Makes the word or grid that was written from `start` on obey its field's pattern.
    fn repair(&mut self, id: usize, start: usize) -> Written {
        let field = &self.spec.fields[id];
        let Some(pattern) = &field.pattern else { return Ok(()) };
        let mut repaired = self.history.cells.clone();
        let random = self.sampler.as_mut().map(|sampler| &mut sampler.random);
        if !pattern.repair(&mut repaired, &self.history.values, random) {
            return Err(dead_end(field.place, "this rule with this length"));
        }
        let written = self.text.split_off(start);
        let mut rest = written.as_str();
        let mut old_text = String::new();
        for (&old, new) in self.history.cells.iter().zip(repaired) {
            let blanks = rest.len() - rest.trim_ascii_start().len();
            self.text.push_str(&rest[..blanks]);
            field.write(new.into(), &mut self.text);
            old_text.clear();
            field.write(old.into(), &mut old_text);
            rest = &rest[blanks + old_text.len()..];
        }
        self.text.push_str(rest);
        Ok(())
    }

    /// Writes one row, and if it comes to a dead end, again with other values.
    fn row(
        &mut self,
        repeat: &Repeat,
        guide: &[Part],
        pair: Option<[i128; 2]>,
        seen: &mut HashSet<String>,
    ) -> Written {
        if repeat.unit != Unit::Lines && !repeat.distinct {
            return self.block(&repeat.body, guide);
        }
        let start = self.text.len();
        let checkpoints: Vec<Checkpoint> =
            repeat.columns.iter().map(|&id| self.history.columns[id].checkpoint()).collect();
        let outer_retries = self.sampler.as_ref().map_or(0, |sampler| sampler.retries);
        let mut retries = 0;
        loop {
            if let (Some(fields), Some(mut pair)) = (repeat.pair(), pair) {
                // Turning an edge round meets a `require u < v`.
                if repeat.graph.is_some_and(|graph| !graph.directed) && retries % 2 == 1 {
                    pair.reverse();
                }
                self.proposed[fields[0]] = Some(pair[0]);
                self.proposed[fields[1]] = Some(pair[1]);
            }
            let result = self.try_row(repeat, guide, seen);
            let Some(sampler) = &mut self.sampler else { return result };
            let may_retry = retries < RETRIES_OF_A_ROW && self.dead_ends < 2000 + 4 * start;
            let retry_could_help = result.as_ref().is_err_and(|dead_end| !dead_end.too_large);
            if !may_retry || !retry_could_help {
                sampler.retries = outer_retries;
                return result;
            }
            retries += 1;
            sampler.retries = outer_retries + retries;
            self.dead_ends += 1 + (self.text.len() - start) / 16;
            self.text.truncate(start);
            for (&id, &checkpoint) in repeat.columns.iter().zip(&checkpoints) {
                self.history.columns[id].roll_back(checkpoint);
            }
        }
    }

    fn try_row(&mut self, repeat: &Repeat, guide: &[Part], seen: &mut HashSet<String>) -> Written {
        let start = self.text.len();
        self.block(&repeat.body, guide)?;
        let row = &self.text[start..];
        let row = if repeat.unit == Unit::Lines { row } else { row.trim_start() };
        if repeat.distinct && !seen.insert(row.to_owned()) {
            return Err(dead_end(repeat.place, "the need for so many distinct rows"));
        }
        Ok(())
    }

    /// Writes the blank that goes before a value, if one does.
    fn separate(&mut self) {
        let starts_line = self.text.is_empty() || self.text.ends_with('\n');
        if !self.in_word && !self.is_joined && !starts_line {
            self.text.push(' ');
        }
        self.is_joined = false;
    }
}

fn dead_end(place: Place, what: &str) -> DeadEnd {
    let message = format!("no input was found that meets {what}; narrow the bounds that come before");
    DeadEnd { error: place.error(message), too_large: false }
}
