//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::programs::{self, Program};
use super::{Package, Remarks, Version, entries, note_ignored, tags};
use crate::formats::glob::Glob;
use crate::formats::yaml::{self, Words};
use crate::model::{
    Bound, Case, Expectation, FAILURES, Role, Rule, ScoreRule, Solution, Verdict, is_output_file,
};
use crate::support::files;

/// A folder's name, the verdicts that 2025-09 permits, those that the legacy format does, and those required.
const FOLDERS: [(&str, &str, &str, &str); 6] = [
    ("accepted", "AC", "AC", ""),
    ("wrong_answer", "AC WA", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "AC WA TLE", "TLE"),
    ("run_time_error", "AC RTE", "AC WA TLE RTE", "RTE"),
    ("rejected", "AC WA TLE RTE", "AC WA TLE RTE", "WA TLE RTE"),
    ("brute_force", "AC TLE RTE", "AC TLE RTE", "TLE RTE"),
];

/// The keys that say something of a submission itself. Any key in neither list is a pattern of cases.
const DESCRIPTIVE_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];

type Keys = BTreeMap<String, Words>;

pub fn read(package: &Package, cases: &[Case], remarks: &mut Remarks) -> Result<Vec<Solution>> {
    let top = package.root.join("submissions");
    let file = top.join("submissions.yaml");
    let patterns = yaml::read::<Words>(&file)?.map;
    let mut folders = entries(&top)?;
    folders.sort_by_key(|folder| match files::name(folder).as_str() {
        "accepted" => 0,
        "partially_accepted" => 1,
        _ => 2,
    });

    let (mut solutions, mut candidates) = (Vec::new(), Vec::new());
    for folder in folders {
        let label = files::name(&folder);
        note_ignored(&folder, remarks)?;
        for program in submitted_in(&folder, package)? {
            let (mut solution, preference) = submission(package, program, &label, &patterns, cases)
                .with_context(|| files::shown(&file))?;
            if let Err(error) = apply_tags(&mut solution, cases) {
                remarks.warnings.push(format!("{error:#}, so that tag is not checked"));
            }
            if label == "accepted" {
                candidates.push((preference, solutions.len()));
            }
            solutions.push(solution);
        }
    }
    if let Some(&(_, main)) = candidates.iter().min() {
        solutions[main].role = Role::Main;
    }
    Ok(solutions)
}

/// The programs in a folder, and its sets of answers where those may be handed in.
fn submitted_in(folder: &Path, package: &Package) -> Result<Vec<Program>> {
    let mut found = Vec::new();
    for path in entries(folder)? {
        let are_answers = package.metadata.takes_outputs && (path.is_dir() || is_output_file(&path));
        match Program::at(&path)? {
            None if are_answers => found.push(Program { path, language: String::new() }),
            program => found.extend(program),
        }
    }
    Ok(found)
}

/// A list of results takes the place of what the folder's name means.
fn apply_tags(solution: &mut Solution, cases: &[Case]) -> Result<()> {
    let rules = &mut solution.expectation.rules;
    if let Some(rule) = tags::expected_results(&solution.source.path)? {
        *rules = vec![rule];
    }
    rules.extend(tags::expected_grades(&solution.source.path, cases)?);
    Ok(())
}

/// Also returns its claim to be the main solution, where less is better.
fn submission(
    package: &Package,
    mut program: Program,
    label: &str,
    patterns: &Keys,
    cases: &[Case],
) -> Result<(Solution, usize)> {
    let path = format!("{label}/{}", files::name(&program.path));
    let own = patterns.get(label).map(|own| own.map.clone()).unwrap_or_default();
    let mut rules = Vec::from_iter(folder_rule(label, own, package.metadata.version)?);
    let mut facts = Keys::new();
    for (pattern, Words { map: keys, .. }) in patterns {
        if Glob::new(pattern)?.find(&path).is_some() {
            facts.extend(keys.clone());
            if pattern != label && RULE_KEYS.iter().any(|key| keys.contains_key(*key)) {
                rules.push(rule(keys).with_context(|| format!("`{pattern}`"))?);
            }
            rules.extend(scoped_rules(keys, cases).with_context(|| format!("`{pattern}`"))?);
        }
    }

    let fact = |key: &str| facts.get(key).map(|value| value.list.join(" "));
    program.language = fact("language").unwrap_or(program.language);
    let mut source = package.submitted(&program);
    source.language = source.language.or(fact("language"));
    source.entry = fact("entrypoint");

    let is_model = fact("model_solution").is_some_and(|value| value == "true");
    let preference = if is_model { 0 } else { programs::rank(&program.language).saturating_add(1) };
    let expectation = Expectation { rules, margins: package.metadata.margins };
    Ok((Solution { source, role: Role::Other, expectation }, preference))
}

/// What a folder's name means. `keys` are those that `submissions.yaml` replaces.
fn folder_rule(label: &str, mut keys: Keys, version: Version) -> Result<Option<Rule>> {
    let replaced = RULE_KEYS.iter().any(|key| keys.contains_key(*key));
    let older = version != Version::V2025 && !replaced;
    match FOLDERS.iter().find(|(name, ..)| *name == label) {
        Some(&(_, permitted, once_permitted, required)) => {
            for (key, codes) in
                [("permitted", if older { once_permitted } else { permitted }), ("required", required)]
            {
                let list = codes.split_whitespace().map(String::from).collect();
                keys.entry(key.into()).or_insert(Words { list, ..Words::default() });
            }
        }
        None if label == "partially_accepted" && !replaced => {
            return Ok(Some(Rule { score: Some(ScoreRule::Partial), ..Rule::default() }));
        }
        None if older => return Ok(None),
        None => {}
    }
    let mut rule = rule(&keys).with_context(|| format!("`{label}`"))?;
    if older {
        // The older judges stop at the verdict that they look for, and time only what is accepted.
        rule.decisive = rule.required.clone();
        rule.bound = rule.bound.filter(|&bound| bound == Bound::Upper || label == "accepted");
    }
    Ok(Some(rule))
}

fn scoped_rules(keys: &Keys, cases: &[Case]) -> Result<Vec<Rule>> {
    let is_pattern = |key: &str| !RULE_KEYS.contains(&key) && !DESCRIPTIVE_KEYS.contains(&key);
    let mut rules = Vec::new();
    for (pattern, inner) in keys.iter().filter(|(key, _)| is_pattern(key)) {
        let glob = Glob::new(pattern)?;
        let mut scope: Vec<_> =
            cases.iter().filter_map(|case| glob.find(&case.name)).map(String::from).collect();
        scope.dedup();
        ensure!(
            !scope.is_empty() || pattern == "sample",
            "`{pattern}` is not a known key, and matches no case"
        );
        if let Some(unknown) = inner.map.keys().find(|key| !RULE_KEYS.contains(&key.as_str())) {
            bail!("`{unknown}` under `{pattern}` is not one of {}", RULE_KEYS.join(", "));
        }
        rules.push(Rule { scope: Some(scope), ..rule(&inner.map)? });
    }
    Ok(rules)
}

fn rule(keys: &Keys) -> Result<Rule> {
    let list = |key: &str| keys.get(key).map(|value| value.list.as_slice());
    let mut rule = Rule { required: verdicts(list("required").unwrap_or_default())?, ..Rule::default() };
    if let Some(permitted) = list("permitted").map(verdicts).transpose()? {
        rule.forbidden = FAILURES
            .into_iter()
            .chain([Verdict::Ac])
            .filter(|verdict| !permitted.contains(verdict))
            .collect();
    }
    rule.message = keys.get("message").map(|message| message.text.clone()).filter(|text| !text.is_empty());
    if let Some(words) = list("score") {
        let bounds = words.iter().map(|word| word.parse::<f64>()).collect::<Vec<_>>();
        let ([Ok(low), Ok(high)] | [Ok(low @ high)]) = bounds[..] else {
            bail!("`score` must be one number or two")
        };
        rule.score = Some(ScoreRule::Within(low..=high));
    }
    let choice = list("use_for_time_limit").map(|words| words.join(" "));
    match choice.as_deref() {
        Some("lower") => rule.forbidden.push(Verdict::Tle),
        Some("upper") => rule.required = vec![Verdict::Tle],
        None | Some("true" | "false") => {}
        Some(other) => bail!("`use_for_time_limit` must be false, `lower` or `upper`, and is `{other}`"),
    }
    rule.bound = match choice.as_deref() {
        Some("false") => None,
        _ if rule.forbidden.contains(&Verdict::Tle) => Some(Bound::Lower),
        _ if rule.required == [Verdict::Tle] => Some(Bound::Upper),
        _ => None,
    };
    if rule.forbidden.is_empty() && rule.message.is_none() {
        rule.decisive = rule.required.clone();
    }
    Ok(rule)
}

/// The format knows four verdicts. A broken output limit may stand for a wrong answer or a crash.
fn verdicts(codes: &[String]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes {
        verdicts.extend_from_slice(match code.as_str() {
            "AC" => &[Verdict::Ac],
            "WA" => &[Verdict::Wa, Verdict::Pe, Verdict::Ole],
            "TLE" => &[Verdict::Tle],
            "RTE" => &[Verdict::Re, Verdict::Mle, Verdict::Ole],
            _ => bail!("`{code}` is not one of AC, WA, TLE, RTE"),
        });
    }
    Ok(verdicts)
}
