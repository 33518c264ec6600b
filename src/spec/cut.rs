//! Takes items out of an input: lowers a count, drops the same rows from every list that it governs,
//! and renumbers what pointed past them.

use std::collections::HashSet;

use super::Spec;
use super::expr::Expr;
use super::graph::{Edge, Graph, Groups};
use super::tree::{Format, Part, Repeat, Role, each_value};

#[derive(Clone, Copy)]
pub struct Cut {
    /// The first item to go, from 0.
    pub start: i128,
    pub length: i128,
    /// Whether what pointed at the items is kept: indices follow their items, and edges are contracted.
    /// Otherwise numbers stay as they are, and the edges go.
    pub mend: bool,
}

struct Cutter<'s> {
    spec: &'s Spec,
    cut: Cut,
    /// The count before the cut.
    count: i128,
    /// The fields that are the count, or follow from it.
    tied: Vec<bool>,
    /// The fields whose upper bound is tied to the count.
    indices: Vec<bool>,
    /// New values for the fields that count edges.
    recounts: Vec<(usize, i128)>,
}

impl Cut {
    /// Cuts at the count that comes after `skip` values, and says whether it was among these parts.
    pub fn apply(self, spec: &Spec, parts: &mut [Part], skip: &mut usize) -> bool {
        for at in 0..parts.len() {
            let found = match &mut parts[at] {
                Part::Value { field, value } if *skip == 0 => {
                    let mut cutter = Cutter::new(spec, self, *field, *value);
                    *value -= self.length;
                    cutter.block(&mut parts[at + 1..]);
                    cutter.recount(parts);
                    true
                }
                Part::Value { .. } => {
                    *skip -= 1;
                    false
                }
                Part::Rows(repeat, rows) => {
                    rows.chunks_mut(repeat.body.len()).any(|row| self.apply(spec, row, skip))
                }
                Part::Choice(_, parts) => self.apply(spec, parts, skip),
                Part::Nothing => false,
            };
            if found {
                return true;
            }
        }
        false
    }
}

impl<'s> Cutter<'s> {
    fn new(spec: &'s Spec, cut: Cut, counter: usize, count: i128) -> Self {
        let (mut tied, mut indices) = (Vec::new(), Vec::new());
        for (id, field) in spec.fields.iter().enumerate() {
            let bounded = field.names(1).into_iter().any(|name| tied[name]);
            let follows = field.name.is_empty() || field.ranges.iter().all(|[low, high]| low == high);
            tied.push(id == counter || bounded && follows);
            indices.push(
                bounded && !field.is_size() && field.span.low >= 0 && field.format == Format::default(),
            );
        }
        Self { spec, cut, count, tied, indices, recounts: Vec::new() }
    }

    fn block(&mut self, parts: &mut [Part]) {
        for part in parts {
            match part {
                Part::Value { field, value } if self.cut.mend && self.indices[*field] => {
                    self.renumber(*field, value)
                }
                Part::Rows(repeat, rows) => self.list(repeat, rows),
                Part::Choice(_, parts) => self.block(parts),
                _ => {}
            }
        }
    }

    fn list(&mut self, repeat: &Repeat, rows: &mut Vec<Part>) {
        let width = repeat.body.len();
        if let Some(graph) = repeat.graph.filter(|graph| self.indices[graph.ends[0]]) {
            self.drop_vertices(&graph, rows, width);
            if let Expr::Name(field) = repeat.count {
                self.recounts.push((field, (rows.len() / width) as i128));
            }
        } else if repeat.count.names().into_iter().any(|name| self.tied[name]) {
            // A list of `2*n` rows has two for each item, and one of `n-1` has none for the first.
            let have = (rows.len() / width) as i128;
            let each = (have / self.count.max(1)).max(1);
            let length = (self.cut.length * each).min(have);
            let start = (self.cut.start * each - (self.count - have).max(0)).clamp(0, have - length);
            let gone: Vec<Part> =
                rows.drain(start as usize * width..(start + length) as usize * width).collect();
            if let Some(&Part::Value { field, .. }) = gone.first()
                && width == 1
                && self.indices[field]
                && self.spec.fields[field].distinct
            {
                return close_gaps(rows, gone);
            }
        }
        self.block(rows);
    }

    fn renumber(&self, id: usize, value: &mut i128) {
        let field = &self.spec.fields[id];
        let first = field.span.low.min(1) + self.cut.start;
        if *value >= first {
            // A range that ended among the items now ends before them.
            *value = (*value - self.cut.length).max(first - i128::from(field.role != Role::Start));
        }
    }

    fn drop_vertices(&self, graph: &Graph, rows: &mut Vec<Part>, width: usize) {
        let first = self.spec.fields[graph.ends[0]].span.low.min(1) + self.cut.start;
        let doomed = |vertex: i128| (first..first + self.cut.length).contains(&vertex);
        let (mut groups, mut seen) = (Groups::default(), HashSet::new());
        let mut contract = |row: &mut [Part]| {
            let [from, to] = ends(graph, row, |end| groups.leader(end));
            self.cut.mend && (doomed(from) && groups.merge(from, to) || doomed(to) && groups.merge(to, from))
        };
        let contracted: Vec<bool> = rows.chunks_mut(width).map(&mut contract).collect();
        let mut kept = Vec::new();
        for (row, _) in rows.chunks_mut(width).zip(contracted).filter(|(_, contracted)| !contracted) {
            let [from, to] = ends(graph, row, |end| groups.leader(end));
            let barred = graph.loopless && from == to || graph.simple && !seen.insert(graph.key([from, to]));
            if !(doomed(from) || doomed(to) || barred) {
                // With `mend`, all indices are renumbered afterwards.
                ends(
                    graph,
                    row,
                    |end| if end < first || self.cut.mend { end } else { end - self.cut.length },
                );
                kept.extend_from_slice(row);
            }
        }
        *rows = kept;
    }

    fn recount(&self, parts: &mut [Part]) {
        for part in parts {
            if let Part::Value { field, value } = part
                && let Some((_, count)) = self.recounts.iter().find(|(id, _)| id == field && !self.tied[*id])
            {
                *value = *count;
            }
        }
    }
}

/// Changes the two ends of the edge in a row, and gives them.
fn ends(graph: &Graph, row: &mut [Part], mut change: impl FnMut(i128) -> i128) -> Edge {
    let mut edge = Edge::default();
    each_value(row, &mut |field, value| {
        if let Some(end) = graph.ends.iter().position(|&end| end == field) {
            *value = change(*value);
            edge[end] = *value;
        }
    });
    edge
}

/// Keeps a permutation one, in the same order, after some of its values have gone.
fn close_gaps(rows: &mut [Part], mut gone: Vec<Part>) {
    let mut values = Vec::new();
    each_value(&mut gone, &mut |_, value| values.push(*value));
    values.sort_unstable();
    each_value(rows, &mut |_, value| *value -= values.partition_point(|gone| gone < value) as i128);
}
