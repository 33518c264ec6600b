//! Groups of cases and their points. Every format's scheme is one tree of [`Group`]s.

mod cut_offs;
mod marks;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

pub use cut_offs::CutOffs;
pub use marks::{Mark, Marks};
use serde::{Deserialize, Serialize};

use super::{CaseResult, Credit, Objective, Outcome, Source, Verdict};

#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    pub style: Style,
    /// The best total there is, which is the lowest when the aim is to minimise.
    pub best: Option<f64>,
    /// Must be set before a group that has a scorer is marked.
    pub scorers: Option<Scorers>,
}

/// A program that gives a group its mark from those of its members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupScorer {
    pub source: Source,
    pub args: Vec<String>,
}

/// The means of running those. An error says how one failed.
#[derive(Clone)]
pub struct Scorers(pub Arc<AskScorer>);

type AskScorer = dyn Fn(&GroupScorer, &[Mark]) -> Result<Mark, String> + Send + Sync;

impl fmt::Debug for Scorers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Scorers")
    }
}

/// The points on which formats disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Points past a group's maximum are cut off.
    Plain,
    /// They are a judge error, and a rejected solution scores nothing.
    AcceptedOnly,
    /// They are a judge error, as are points past a case's worth or for a rejected case.
    Strict,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub max: Option<f64>,
    pub aggregate: Aggregate,
    pub acceptance: Acceptance,
    /// Takes the place of `aggregate` and `acceptance`.
    pub scorer: Option<GroupScorer>,
    pub part: Part,
    /// What a failed case earns.
    pub reject_score: f64,
    /// Whether the members after a rejected one are left out.
    pub stops_at_failure: bool,
    /// Earlier groups that must be accepted for this one to score.
    pub requires: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// A case with no worth of its own must get its points from the checker.
    Case {
        name: String,
        worth: Option<f64>,
    },
    Group(Group),
}

/// How a group's points follow from its members'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's maximum if it is accepted, else nothing.
    PassFail,
    /// The sum if the group is accepted, else nothing.
    CompleteSum,
}

/// Which members must be accepted for a group to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Always,
}

/// The part that a group plays in its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Scored,
    /// It earns nothing, but its failures count against the solution.
    Unscored,
    /// It earns nothing, and its failures do not count.
    Ignored,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub points: f64,
    pub max: Option<f64>,
    pub groups: Vec<GroupScore>,
    /// Set where the points are an optimisation problem's total, and so are no mark.
    #[serde(skip)]
    pub objective: Option<Objective>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub max: Option<f64>,
}

impl Scoring {
    /// The plain sum of some groups.
    pub fn sum_of(groups: Vec<Group>) -> Self {
        let max = groups.iter().map(|group| group.max).sum::<Option<f64>>().map(tidy);
        let members = groups.into_iter().map(Member::Group).collect();
        Self {
            root: Group { members, max, ..Group::default() },
            style: Style::Plain,
            best: max,
            scorers: None,
        }
    }

    /// The verdict of the first failing case that counts, and the score. A case that was not run earns nothing.
    pub fn judge(&self, results: &[CaseResult]) -> (Verdict, Score) {
        let marks = self.marks(results);
        let verdict =
            if marks.fault.is_some() { Verdict::Je } else { Outcome::verdict_of(&self.counted(results)) };
        let mut groups = Vec::new();
        self.root.list_scores(&marks, &mut groups);
        (verdict, Score { points: marks.total.points, max: self.root.max, groups, objective: None })
    }

    /// The results without those of ignored groups, unless nothing else was run. A scorer's own rejection is added.
    pub fn counted(&self, results: &[CaseResult]) -> Vec<CaseResult> {
        let ignored = self.root.groups().filter(|group| group.part == Part::Ignored);
        let ignored: Vec<_> = ignored.flat_map(|group| &group.members).flat_map(Member::cases).collect();
        let counts =
            |result: &&CaseResult| result.verdict == Verdict::Je || !ignored.contains(&&*result.name);
        let mut counted: Vec<_> = results.iter().filter(counts).cloned().collect();
        if counted.is_empty() {
            return results.to_vec();
        }
        if self.root.has_scorer() {
            counted.extend(self.marks(results).rejection);
        }
        counted
    }

    /// Gives each result the points that it earns before its group's rule is applied.
    pub fn score_cases(&self, results: &mut [CaseResult]) {
        let worths = self.worths();
        for result in results {
            let worth = worths.get(result.name.as_str()).copied();
            result.score = Some(match result.credit {
                Some(Credit::Points(points)) => points,
                Some(Credit::Fraction(share)) => tidy(worth.unwrap_or(0.0) * share),
                None if result.verdict == Verdict::Ac => worth.unwrap_or(0.0),
                None => 0.0,
            });
        }
    }

    /// What each case is worth, where that is anything.
    pub fn worths(&self) -> HashMap<&str, f64> {
        let mut worths = HashMap::new();
        for member in self.root.groups().flat_map(|group| &group.members) {
            if let Member::Case { name, worth: Some(worth) } = member
                && *worth > 0.0
            {
                worths.insert(name.as_str(), *worth);
            }
        }
        worths
    }
}

impl Group {
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case { .. } => None,
        })
    }

    /// Itself, and the groups in it at any depth.
    pub fn with_inner(&self) -> Vec<&Group> {
        std::iter::once(self).chain(self.groups().flat_map(Self::with_inner)).collect()
    }

    /// Itself, and the groups that it requires directly or not. Those come before it in `all`.
    pub fn with_required<'a>(&'a self, all: &[&'a Group]) -> Vec<&'a Group> {
        let mut required = vec![self];
        for other in all.iter().rev() {
            if required.iter().any(|known| known.requires.contains(&other.name)) {
                required.extend(other.with_inner());
            }
        }
        required
    }

    /// Whether it or any group in it has one.
    pub fn has_scorer(&self) -> bool {
        self.scorer.is_some() || self.groups().any(Self::has_scorer)
    }

    /// Lists the groups that hold cases and can score.
    fn list_scores(&self, marks: &Marks, list: &mut Vec<GroupScore>) {
        for group in self.groups().filter(|group| group.part == Part::Scored) {
            if group.groups().count() < group.members.len() && group.max != Some(0.0) {
                let points = marks.groups.get(&group.name).map_or(0.0, |mark| mark.points);
                list.push(GroupScore { name: group.name.clone(), points, max: group.max });
            }
            group.list_scores(marks, list);
        }
    }
}

impl Member {
    fn cases(&self) -> Vec<&str> {
        match self {
            Self::Case { name, .. } => vec![name],
            Self::Group(group) => group.members.iter().flat_map(Self::cases).collect(),
        }
    }
}

/// Rounds away the noise of adding up fractions, so that seven sevenths of 100 are 100.
fn tidy(points: f64) -> f64 {
    if points.abs() < 1e6 { (points * 1e9).round() / 1e9 + 0.0 } else { points }
}

/// Whether two scores agree to the six decimals that graders print.
pub fn same_points(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6
}
