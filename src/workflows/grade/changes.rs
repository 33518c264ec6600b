//! Says which marks differ from those that the results folder last gave.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;

use super::Grading;
use super::store::Record;
use crate::model::{Merit, Outcome, Source};
use crate::support::text::count;

/// The mark that counts, by author and then by problem.
pub type Marks = BTreeMap<String, BTreeMap<String, String>>;

/// Keeps the best mark of each author on each problem.
#[derive(Default)]
pub struct Best(HashMap<(String, String), (Merit, String)>);

impl Best {
    pub fn add(&mut self, author: &str, outcome: &Outcome) {
        let key = (author.to_owned(), outcome.problem.clone());
        if self.0.get(&key).is_none_or(|(merit, _)| *merit < outcome.merit()) {
            self.0.insert(key, (outcome.merit(), outcome.mark()));
        }
    }

    pub fn marks(self) -> Marks {
        let mut marks = Marks::new();
        for ((author, problem), (_, mark)) in self.0 {
            marks.entry(author).or_default().insert(problem, mark);
        }
        marks
    }
}

impl Grading<'_> {
    /// Tells how the whole class's marks differ from the last ones, and then stores them.
    pub fn tell_changes(&self, marks: &Marks) -> Result<()> {
        let events = &self.judge.events;
        let (earlier, is_migration) = match self.store.marks()? {
            Some(earlier) => (earlier, false),
            None => {
                let records = self.store.first_format_records();
                (self.marks_from(&records), !records.is_empty())
            }
        };
        if is_migration {
            events.warning(
                "an earlier version of the judge made these results, and some of its verdicts could be wrong, \
                 so everything was judged again; its records are kept",
            );
        }
        let changes = changes(&earlier, marks);
        if !changes.is_empty() {
            events.warning(format_args!("{} changed:\n{}", count(changes.len(), "mark"), changes.join("\n")));
        } else if is_migration {
            events.warning("no mark changed");
        }
        if earlier == *marks && !is_migration {
            return Ok(());
        }
        self.store.save_marks(marks)
    }

    /// The marks that records of the first format give. Their keys cannot be made again, but each names its file.
    fn marks_from(&self, records: &[Record]) -> Marks {
        let by_file: HashMap<_, _> =
            records.iter().map(|record| (author_and_file(Path::new(&record.source)), record)).collect();
        let own = |index: usize| by_file.get(&author_and_file(&self.class.submissions[index].place)).copied();
        // Identical files had one record, which named the first of them.
        let mut by_task = HashMap::new();
        for (index, task) in self.task_of.iter().enumerate() {
            if let Some(record) = own(index) {
                by_task.entry(task).or_insert(record);
            }
        }
        let mut best = Best::default();
        for (index, submission) in self.class.submissions.iter().enumerate() {
            let Some(record) = own(index).or(by_task.get(&self.task_of[index]).copied()) else { continue };
            let problem = &self.problems[submission.problem];
            let source = Source::new(&submission.place);
            let outcome = match &record.stop {
                Some(stop) => Outcome::not_run(problem, &source, stop.verdict, String::new()),
                None => {
                    let by_name: HashMap<_, _> =
                        record.cases.values().map(|timed| (&timed.result.name, &timed.result)).collect();
                    let results = problem.cases.iter().filter_map(|case| by_name.get(&case.name).copied());
                    Outcome::new(problem, &source, results.cloned().collect())
                }
            };
            best.add(&self.class.authors[submission.author].name, &outcome);
        }
        best.marks()
    }
}

fn author_and_file(path: &Path) -> Vec<&std::ffi::OsStr> {
    path.iter().rev().take(2).collect()
}

/// A line for each earlier mark that is different now. A first mark is no change.
fn changes(earlier: &Marks, now: &Marks) -> Vec<String> {
    let mut lines = Vec::new();
    for (author, marks) in earlier {
        for (problem, old) in marks {
            let new = now.get(author).and_then(|marks| marks.get(problem)).map_or("no mark", String::as_str);
            if new != old {
                lines.push(format!("  {author}, {problem}: {old} → {new}"));
            }
        }
    }
    lines
}
