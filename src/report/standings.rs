//! The table of authors and problems.

use std::collections::BTreeMap;

use crate::model::{Merit, Outcome, Verdict, rounded_points};
use crate::support::text::natural_key;

type Key = (Vec<u8>, String);

/// Holds a few numbers for each submission, so it stays small however many cases there are.
#[derive(Default)]
pub struct Standings {
    /// Each problem's place in a line's marks, which is the order in which they were first seen.
    places: BTreeMap<Key, usize>,
    lines: BTreeMap<Key, Vec<Option<Mark>>>,
    added: usize,
}

/// How one submission did.
#[derive(Clone, Debug)]
pub struct Mark {
    /// How many outcomes were added before it.
    pub index: usize,
    pub verdict: Verdict,
    pub text: String,
    pub merit: Merit,
    points: Option<f64>,
}

pub struct Line<'a> {
    pub author: &'a str,
    /// One for each of `Standings::problems`.
    pub marks: Vec<Option<&'a Mark>>,
}

impl Standings {
    /// Of an author's several files for one problem, the best counts.
    pub fn add(&mut self, outcome: &Outcome) {
        let mark = Mark {
            index: self.added,
            verdict: outcome.verdict,
            text: outcome.mark(),
            merit: outcome.merit(),
            points: outcome.points(),
        };
        self.added += 1;
        let place = self.add_problem(&outcome.problem);
        let marks = self.lines.entry(natural_key(outcome.author.as_deref().unwrap_or_default())).or_default();
        marks.resize(marks.len().max(place + 1), None);
        if marks[place].as_ref().is_none_or(|other| other.merit < mark.merit) {
            marks[place] = Some(mark);
        }
    }

    /// Gives a problem a column even if nobody answered it, and returns its place.
    pub fn add_problem(&mut self, problem: &str) -> usize {
        let next = self.places.len();
        *self.places.entry(natural_key(problem)).or_insert(next)
    }

    /// Gives an author a line even if no file of theirs could be judged.
    pub fn add_author(&mut self, author: &str) {
        self.lines.entry(natural_key(author)).or_default();
    }

    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(|(_, name)| name.as_str())
    }

    /// In the order of the authors' names.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.iter().map(|((_, author), marks)| Line {
            author,
            marks: self.places.values().map(|&place| marks.get(place)?.as_ref()).collect(),
        })
    }

    pub fn is_scored(&self) -> bool {
        self.lines.values().flatten().flatten().any(|mark| mark.points.is_some())
    }
}

impl Line<'_> {
    pub fn solved(&self) -> usize {
        self.marks.iter().flatten().filter(|mark| mark.verdict == Verdict::Ac).count()
    }

    pub fn points(&self) -> f64 {
        rounded_points(self.marks.iter().flatten().filter_map(|mark| mark.points).sum())
    }
}
