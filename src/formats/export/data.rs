//! The `data` folder of an exported package.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::{Package, Parts, plain_name};
use crate::function::Function;
use crate::model::{Aggregate, Case, Data, Group, Member, Problem, Scoring};
use crate::support::content::Content;

impl Package {
    pub(super) fn add_cases(&mut self, problem: &Problem, parts: &Parts) -> Result<()> {
        let shown = problem.shown_cases();
        let (samples, secrets): (Vec<_>, Vec<_>) =
            problem.cases.iter().partition(|case| shown.contains(&case.name));
        for case in &samples {
            self.add_case("sample", &case.name, case, problem, parts)?;
        }
        if let Some(scoring) = &problem.scoring {
            return self.add_groups(scoring, &secrets, problem, parts);
        }
        // A package must have secret cases.
        let secrets = if secrets.is_empty() { samples } else { secrets };
        let mut folders = BTreeSet::new();
        for case in secrets {
            match case.name.split_once('/') {
                Some((folder, name)) => {
                    folders.insert(folder);
                    self.add_case(&format!("secret/{}", plain_name(folder)), name, case, problem, parts)?;
                }
                None => self.add_case("secret", &case.name, case, problem, parts)?,
            }
        }
        for folder in folders.into_iter().map(plain_name) {
            self.add(
                &format!("data/secret/{folder}/testdata.yaml"),
                format!("input_validator_flags: \"{folder}\"\n"),
            )?;
        }
        Ok(())
    }

    fn add_groups(
        &mut self,
        scoring: &Scoring,
        secrets: &[&Case],
        problem: &Problem,
        parts: &Parts,
    ) -> Result<()> {
        let total = scoring.root.max.unwrap_or_default();
        self.keys.insert("type", "scoring".to_owned());
        self.add(
            "data/testdata.yaml",
            format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ignore_sample\n"),
        )?;
        self.add("data/sample/testdata.yaml", "accept_score: 0\nrange: 0 0\ngrader_flags: first_error\n")?;
        self.add("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n")?;

        let groups: Vec<_> = scoring.root.groups().collect();
        for (number, group) in (1..).zip(&groups) {
            let name = plain_name(&group.name);
            // Groups are judged in the order of their names.
            let folder = format!("secret/{number:02}-{name}");
            let is_average = group.aggregate == Aggregate::Average;
            ensure!(
                !is_average || group.requires.is_empty(),
                "`{name}` gives credit for each case and includes other groups, which cannot be exported"
            );
            let names = cases_of(group, &groups);
            for case in problem.cases.iter().filter(|case| names.contains(case.name.as_str())) {
                self.add_case(&folder, &case.name, case, problem, parts)?;
            }
            let points = group.max.unwrap_or_default();
            let (on_reject, flags) =
                if is_average { ("continue", "avg accept_if_any_accepted") } else { ("break", "min") };
            let mut settings = format!(
                "on_reject: {on_reject}\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: {flags}\n"
            );
            // An included case need not obey this group's own rules.
            if group.requires.is_empty() {
                settings += &format!("input_validator_flags: \"{name}\"\n");
            }
            self.add(&format!("data/{folder}/testdata.yaml"), settings)?;
        }
        let scored: BTreeSet<_> = groups.iter().flat_map(|group| cases_of(group, &groups)).collect();
        for case in secrets.iter().filter(|case| !scored.contains(case.name.as_str())) {
            self.notes.push(format!("the case {} was left out: it is no sample, and in no group", case.name));
        }
        Ok(())
    }

    fn add_case(
        &mut self,
        folder: &str,
        name: &str,
        case: &Case,
        problem: &Problem,
        parts: &Parts,
    ) -> Result<()> {
        ensure!(
            case.expected.is_some() || problem.rules.has_referee(),
            "the case {} has no expected output",
            case.name
        );
        let path = format!("data/{folder}/{}", plain_name(name));
        let read = |data| Content::of_case(data, problem.rules.text).read_all();
        let input = read(&case.input)?;
        let answer = case.expected.as_ref().map(read).transpose()?;
        let strict = match &self.function {
            Some(function) => in_plain_form(function, case, &input, answer, parts),
            None => (parts.strict_input)(case, &input).map(|strict| (strict.unwrap_or(input), answer)),
        };
        let (input, answer) = strict.with_context(|| format!("cannot export the case {}", case.name))?;
        self.add(&format!("{path}.in"), input)?;
        self.add(&format!("{path}.ans"), answer.unwrap_or_default())
    }

    /// In MiB. The format's default is 8, and problemtools wants room for twice the largest answer.
    pub(super) fn output_limit(&self, problem: &Problem) -> Result<u64> {
        let mut limit = 8;
        for answer in problem.cases.iter().filter_map(|case| case.expected.as_ref()) {
            limit = limit.max((4 * Content::Verbatim(answer).size()?).div_ceil(1 << 20));
        }
        Ok(limit)
    }
}

/// A function-style case's input and answer.
fn in_plain_form(
    function: &Function,
    case: &Case,
    input: &[u8],
    answer: Option<Vec<u8>>,
    parts: &Parts,
) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let plain = function.plain_input(input, "its input")?;
    let answer = match (answer, &case.expected) {
        // A generated answer is plain already, even if it looks like a literal.
        (Some(text), Some(Data::File(_))) => {
            Some(function.plain_expected(&plain, &text, "its answer")?.bytes)
        }
        (answer, _) => answer,
    };
    let answer = answer.map(|answer| function.strict_expected(&plain, &answer)).transpose()?;

    let tidy = function.strict_input(&plain.bytes)?;
    // A spec may limit a double's decimals, so there each keeps the spelling that it has.
    let Some(strict) = (parts.strict_input)(case, &plain.bytes)? else { return Ok((tidy, answer)) };
    ensure!(
        function.strict_input(&strict)? == tidy,
        "one of its strings has a blank that its spec does not allow"
    );
    Ok((strict, answer))
}

/// With those of the groups that it includes, which come before it in `all`.
fn cases_of<'a>(group: &'a Group, all: &[&'a Group]) -> BTreeSet<&'a str> {
    let members = group.with_required(all).into_iter().flat_map(|group| &group.members);
    members
        .filter_map(|member| match member {
            Member::Case { name, .. } => Some(name.as_str()),
            Member::Group(_) => None,
        })
        .collect()
}
