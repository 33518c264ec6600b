//! Polygon packages, as `problem.xml` describes them.

mod examples;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Format, MOST_CASES, Surroundings, inside};
use crate::formats::{mebibytes, seconds};
use crate::languages::Languages;
use crate::model::{
    Aggregate, Authoring, Case, Check, Comparison, Data, Expectation, FAILURES, Generation, Grader, Group,
    Harness, Interface, Layout, Limits, Maker, Member, NamedFiles, Objective, Problem, Protocol, Recipe,
    Referee, Role, Rules, Scoring, Solution, Source, StockChecker, Validator, Verdict,
};
use crate::support::files;

pub(super) const FORMAT: Format = Format {
    name: "Polygon",
    manifest: "problem.xml",
    is_package: |folder| folder.join("problem.xml").is_file(),
    read,
};

fn read(root: &Path, around: &Surroundings) -> Result<Problem> {
    let path = root.join("problem.xml");
    let text = files::read_text(&path)?;
    let parsed = quick_xml::de::from_str(&text).map_err(anyhow::Error::from);
    parsed.and_then(|parsed| problem(root, parsed, around.languages)).with_context(|| files::shown(&path))
}

fn problem(root: &Path, problem: xml::Problem, languages: &Languages) -> Result<Problem> {
    let xml::Problem { short_name, url, judging, files: listed, assets } = problem;
    let testset = match judging.testset.as_slice() {
        [only] => only,
        all => {
            all.iter().find(|testset| testset.name == "tests").context("it has no testset named `tests`")?
        }
    };
    let (cases, recipes) = cases(root, testset, &listed.executables.executable)?;
    let limits = Limits {
        time: seconds(testset.time_limit / 1e3, "time-limit")?,
        memory: mebibytes(testset.memory_limit / 1_048_576.0, "memory-limit")?,
        ..Limits::default()
    };
    let validators = (assets.validators.validator.iter().chain(&assets.validator))
        .map(|program| validator(root, program, testset, &cases))
        .collect::<Result<_>>()?;
    let mut secrets: Vec<_> =
        cases.iter().filter_map(|case| case.expected.as_ref()?.path()).map(Path::to_owned).collect();
    if secrets.iter().all(|answer| answer.starts_with(root.join("tests"))) {
        secrets = vec![root.join("tests")];
    }
    let to_run = assets.solutions.solution.iter().filter(|program| program.tag != "do-not-run");
    let solutions = to_run.map(|program| solution(root, program)).collect::<Result<Vec<_>>>()?;
    let main = solutions.iter().find(|solution| solution.role == Role::Main).map(|main| main.source.clone());
    let interface = interface(root, &judging, &assets)?;
    let harness = graders(root, &listed.resources.file, languages)?;
    let mut problem = Problem {
        name: short_name.unwrap_or_else(|| files::name(root)),
        site: Some("codeforces".to_owned()),
        folder: root.to_owned(),
        secrets,
        solutions,
        rules: Rules { limits, interface, harness, ..Rules::default() },
        generation: Generation { recipes, solution: main, ..Generation::default() },
        url,
        scoring: scoring(testset, &cases)?,
        authoring: Authoring { validators, ..Authoring::default() },
        cases,
        ..Problem::default()
    };
    examples::add(root, &assets, &mut problem)?;
    // Tests that have points, all of them 0, leave the points to the checker.
    let has_points = testset.tests.test.iter().any(|test| test.points.is_some());
    if has_points && problem.scoring.is_none() && problem.rules.has_referee() {
        problem.rules.objective = Some(Objective::Max);
        for case in &mut problem.cases {
            // Such checkers also reject by giving no points.
            Arc::make_mut(&mut case.options).full_points = Some(f64::MIN_POSITIVE);
        }
    }
    Ok(problem)
}

fn interface(root: &Path, judging: &xml::Judging, assets: &xml::Assets) -> Result<Interface> {
    let referee = |program: &xml::Program| -> Result<Referee> {
        Ok(Referee::new(source(root, program)?, Protocol::Testlib))
    };
    let check = || -> Result<Check> {
        let Some(checker) = &assets.checker else {
            return Ok(Check::Compare(Comparison { layout: Layout::Tokens, ..Comparison::default() }));
        };
        Ok(match stock_checker(&checker.name) {
            Some(stock) => Check::Stock(stock),
            None => Check::Program(referee(checker)?),
        })
    };
    Ok(match (judging.run_count.unwrap_or(1), &assets.interactor) {
        (..2, None) => {
            let files = NamedFiles {
                input: named_file(&judging.input_file)?,
                output: named_file(&judging.output_file)?,
            };
            Interface::Batch { files, check: check()? }
        }
        (..2, Some(interactor)) => {
            let checker = assets.checker.as_ref().map(referee).transpose()?;
            Interface::Interactive { interactor: referee(interactor)?, checker }
        }
        (2, Some(interactor)) => Interface::RunTwice {
            interactor: referee(interactor)?,
            is_second_interactive: interactor.runs.run.contains(&2),
            check: check()?,
        },
        (2, None) => bail!("run-twice problems without an interactor are not supported"),
        (count, _) => bail!("a `run-count` of {count} is not supported"),
    })
}

fn named_file(name: &str) -> Result<Option<String>> {
    ensure!(!name.contains(['/', '\\']), "`{name}` is not a plain file name");
    Ok(if ["", "stdin", "stdout"].contains(&name) { None } else { Some(name.to_owned()) })
}

/// The resources that are built into solutions: for each language, one source and any headers.
fn graders(
    root: &Path,
    resources: &[xml::Resource],
    languages: &Languages,
) -> Result<BTreeMap<String, Harness>> {
    let mut by_types: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in resources.iter().filter(|file| file.assets.asset.iter().any(|asset| asset.name == "solution"))
    {
        by_types.entry(&file.for_types).or_default().push(inside(root, &file.path)?);
    }
    let mut harnesses = BTreeMap::new();
    for (types, mut headers) in by_types {
        let sources =
            headers.iter().enumerate().filter_map(|(place, path)| Some((place, languages.of_file(path)?)));
        let (place, language) = match sources.collect::<Vec<_>>()[..] {
            [only] => only,
            // No solution in this language can be built anyway.
            [] if !headers.iter().any(|path| files::extension(path).starts_with('h')) => continue,
            _ => {
                bail!("graders are supported only with one source file to a language, and `{types}` has not")
            }
        };
        let grader = Grader { main: headers.remove(place), headers, solution_name: "solution".to_owned() };
        harnesses.insert(language.name.clone(), Harness { grader: Some(grader), ..Harness::default() });
    }
    Ok(harnesses)
}

/// A standard package lacks all of its answers, and the inputs that are generated.
fn cases(
    root: &Path,
    testset: &xml::Testset,
    executables: &[xml::Program],
) -> Result<(Vec<Case>, Vec<Recipe>)> {
    let count = testset.test_count.unwrap_or(testset.tests.test.len());
    ensure!(count <= MOST_CASES, "it lists more than {MOST_CASES} tests");
    let (mut cases, mut recipes) = (Vec::new(), Vec::new());
    for index in 0..count {
        let number = index + 1;
        let input = inside(root, &numbered(&testset.input_path_pattern, number)?)?;
        let answer = inside(root, &numbered(&testset.answer_path_pattern, number)?)?;
        if !input.is_file() {
            let maker = generator(root, testset.tests.test.get(index), number, executables);
            recipes.push(Recipe::new(
                index,
                maker.with_context(|| format!("{} is missing", files::shown(&input)))?.into(),
            ));
        } else if !answer.is_file() {
            recipes.push(Recipe { case: index, input: None, lacks_answer: true, answer_digest: None });
        }
        cases.push(Case::new(format!("{number:02}"), Data::File(input), Some(Data::File(answer))));
    }
    Ok((cases, recipes))
}

fn generator(
    root: &Path,
    test: Option<&xml::Test>,
    number: usize,
    executables: &[xml::Program],
) -> Result<Maker> {
    let words = test.and_then(|test| shlex::split(test.command.as_ref()?)).unwrap_or_default();
    let (name, args) = words.split_first().context("no command generates it")?;
    let is_named = |program: &&xml::Program| {
        let path = Path::new(program.source.as_ref().map_or("", |source| &source.path));
        [files::stem(path), files::name(path)].contains(name)
    };
    let program =
        executables.iter().find(is_named).with_context(|| format!("there is no generator `{name}`"))?;
    // A generator of several tests names its files by number, with or without zeros.
    let mut files = vec![number.to_string(), format!("0{number}"), format!("00{number}")];
    if let Some(file) = test.and_then(|test| test.from_file.as_deref()) {
        files.splice(0..0, named_file(file)?);
    }
    Ok(Maker::Generator { source: source(root, program)?, args: args.to_vec(), files, answer_file: None })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before, if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) }, after))
    });
    let (before, width, after) = parts.with_context(|| format!("the pattern `{pattern}` has no `%02d`"))?;
    Ok(format!("{before}{number:0width$}{after}"))
}

fn stock_checker(name: &str) -> Option<StockChecker> {
    Some(match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" => StockChecker::Words,
        "ncmp" => StockChecker::Integers,
        "hcmp" => StockChecker::BigInteger,
        "yesno" => StockChecker::YesOrNo,
        "nyesno" => StockChecker::YesOrNos,
        "lcmp" => StockChecker::WordsByLine,
        "fcmp" => StockChecker::Lines,
        "rcmp4" => StockChecker::Reals(1e-4),
        "rcmp6" => StockChecker::Reals(1e-6),
        "rcmp9" => StockChecker::Reals(1e-9),
        _ => return None,
    })
}

fn source(root: &Path, program: &xml::Program) -> Result<Source> {
    let xml::Source { path, kind } = program.source.as_ref().context("a program has no <source>")?;
    let language = match kind.strip_prefix("python.") {
        Some(python) if python.ends_with('2') => Some("python2"),
        Some(python) if python.starts_with("pypy") => Some("pypy"),
        _ => None,
    };
    let include_folders = Vec::from_iter(Some(root.join("files")).filter(|folder| folder.is_dir()));
    Ok(Source { language: language.map(String::from), include_folders, ..Source::new(inside(root, path)?) })
}

fn solution(root: &Path, program: &xml::Program) -> Result<Solution> {
    use Verdict::{Ac, Mle, Pe, Re, Tle, Wa};
    let expectation = match program.tag.as_str() {
        "main" | "accepted" => Expectation::one_of(&[Ac]),
        "rejected" | "failed" => Expectation::one_of(&FAILURES),
        // Codeforces shows both as a wrong answer, so setters do not tell them apart.
        "wrong-answer" | "presentation-error" => Expectation::one_of(&[Wa, Pe]),
        "time-limit-exceeded" => Expectation::one_of(&[Tle]),
        "memory-limit-exceeded" => Expectation::one_of(&[Mle]),
        "runtime-error" => Expectation::one_of(&[Re]),
        "time-limit-exceeded-or-accepted" => Expectation::one_of(&[Ac, Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Expectation::one_of(&[Tle, Mle]),
        _ => Expectation::default(),
    };
    let role = if program.tag == "main" { Role::Main } else { Role::Other };
    Ok(Solution { source: source(root, program)?, role, expectation })
}

fn validator(
    root: &Path,
    program: &xml::Program,
    testset: &xml::Testset,
    cases: &[Case],
) -> Result<Validator> {
    let args = cases.iter().zip(&testset.tests.test).map(|(case, test)| {
        let group = test.group.iter().flat_map(|group| ["--group", group]);
        (case.name.clone(), ["--testset", &testset.name].into_iter().chain(group).map(String::from).collect())
    });
    Ok(Validator { args: args.collect(), ..Validator::new(source(root, program)?, &[0]) })
}

fn scoring(testset: &xml::Testset, cases: &[Case]) -> Result<Option<Scoring>> {
    let declared = &testset.groups.group;
    let points =
        testset.tests.test.iter().map(|test| test.points).chain(declared.iter().map(|group| group.points));
    ensure!(
        points.clone().flatten().all(|points| points.is_finite() && points >= 0.0),
        "points must be 0 or more"
    );
    if points.flatten().all(|points| points == 0.0) {
        return Ok(None);
    }
    let mut groups: Vec<Group> = Vec::new();
    for (case, test) in cases.iter().zip(&testset.tests.test) {
        let name = test.group.as_deref().unwrap_or("tests");
        let place = groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            groups.push(Group { name: name.to_owned(), ..Group::default() });
            groups.len() - 1
        });
        let (group, worth) = (&mut groups[place], test.points.unwrap_or(0.0));
        *group.max.get_or_insert(0.0) += worth;
        group.members.push(Member::Case { name: case.name.clone(), worth: Some(worth) });
    }
    for rules in declared {
        let Some(place) = groups.iter().position(|group| group.name == rules.name) else { continue };
        let requires: Vec<_> =
            rules.dependencies.dependency.iter().map(|needed| needed.group.clone()).collect();
        if let Some(later) =
            requires.iter().find(|name| !groups[..place].iter().any(|group| group.name == **name))
        {
            bail!("group `{}` depends on `{later}`, whose tests do not come before its own", rules.name);
        }
        let group = &mut groups[place];
        group.requires = requires;
        if rules.points_policy == "complete-group" {
            let own_points = rules.points.filter(|&points| Some(points) != group.max);
            group.aggregate = if own_points.is_some() { Aggregate::PassFail } else { Aggregate::CompleteSum };
            group.max = own_points.or(group.max);
            group.stops_at_failure = true;
        }
    }
    Ok(Some(Scoring::sum_of(groups)))
}
