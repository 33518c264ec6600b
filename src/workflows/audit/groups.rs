//! The parts of a problem that a solution can pass by themselves.

use anyhow::Result;

use crate::model::{self, Case, GroupSpec, Member, Part, Problem};
use crate::support::content::Content;

pub struct Group {
    /// Empty where the problem has no groups.
    pub name: String,
    /// With those of the groups that it requires, from the smallest.
    pub cases: Vec<usize>,
    /// Its largest case. A new one gets its folder and its settings.
    pub neighbour: Case,
    /// The nearest spec of a folder that holds it.
    pub spec: Option<GroupSpec>,
    /// Whether anything says which inputs belong in it.
    pub has_own_rules: bool,
}

pub fn by_size(problem: &Problem) -> Result<Vec<usize>> {
    let mut sizes = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        sizes.push((Content::of_case(&case.input, problem.rules.text).size()?, index));
    }
    sizes.sort_unstable();
    Ok(sizes.into_iter().map(|(_, index)| index).collect())
}

/// The groups for which a new input can be known to be valid. There is at least one, and the widest is last.
pub fn of(problem: &Problem, by_size: &[usize]) -> Vec<Group> {
    let scored = problem.scoring.as_ref().map_or(Vec::new(), |scoring| scoring.root.with_inner());
    let holds = |group: &model::Group, index: usize| {
        let own = &problem.cases[index].name;
        group.members.iter().any(|member| matches!(member, Member::Case { name, .. } if name == own))
    };
    let mut groups = Vec::new();
    for group in scored.iter().filter(|group| group.part == Part::Scored && group.max != Some(0.0)) {
        let Some(largest) = by_size.iter().rposition(|&index| holds(group, index)) else { continue };
        let required = group.with_required(&scored);
        let cases = by_size.iter().copied().filter(|&index| required.iter().any(|group| holds(group, index)));
        groups.push((largest, Group::new(problem, &group.name, cases.collect(), by_size[largest])));
    }
    groups.sort_by_key(|(largest, _)| *largest);
    let mut groups: Vec<_> = groups.into_iter().map(|(_, group)| group).collect();
    let widest = groups.pop().unwrap_or_else(|| {
        let is_secret = |index: &&usize| !problem.cases[**index].name.starts_with("sample");
        let largest = by_size.iter().rfind(is_secret).or(by_size.last()).copied().unwrap_or_default();
        Group::new(problem, "", by_size.to_vec(), largest)
    });
    groups.retain(|group| group.has_own_rules);
    groups.push(widest);
    groups
}

/// It is empty for a case that is in no sub-folder.
pub fn folder_of(case: &Case) -> &str {
    case.name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Group {
    fn new(problem: &Problem, name: &str, cases: Vec<usize>, largest: usize) -> Self {
        let neighbour = problem.cases[largest].clone();
        let spec = problem.authoring.group_spec(folder_of(&neighbour)).cloned();
        let is_own = |validator: &model::Validator| {
            let args = |case: &Case| validator.args.get(&case.name);
            let has_own_args =
                args(&neighbour).is_some() && problem.cases.iter().any(|case| args(case) != args(&neighbour));
            has_own_args || validator.folder.is_some() && validator.covers(&neighbour)
        };
        let has_own_rules = spec.is_some() || problem.authoring.validators.iter().any(is_own);
        Self { name: name.to_owned(), cases, neighbour, spec, has_own_rules }
    }

    /// "every case", or "every case of large".
    pub fn every_case(&self) -> String {
        if self.name.is_empty() { "every case".to_owned() } else { format!("every case of {}", self.name) }
    }
}
