//! The stage that makes a problem's missing inputs and answers, and `judge generate`.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use super::{Invocation, verify};
use crate::engine::compile::Mode;
use crate::engine::{Answerer, Judge, Made, Worker};
use crate::formats::workspace::Selection;
use crate::model::{Data, InputRecipe, Listing, Maker, Problem, Recipe, Source};
use crate::support::content::Content;
use crate::support::files::{self, shown};
use crate::support::fingerprint::Fingerprint;
use crate::support::{lock, text};

/// With `destination`, the cases are also written there, as a folder of cases.
pub fn run(invocation: &Invocation, destination: Option<&Path>) -> Result<()> {
    let Selection { mut problems, mut errors, .. } = invocation.read(&invocation.request)?;
    ensure!(destination.is_none() || problems.len() < 2, "--output is for one problem: name it");
    let judge = invocation.judge(Mode::default())?;
    let events = &invocation.events;
    if problems.iter().all(|problem| problem.generation.recipes.is_empty())
        && destination.is_none()
        && errors.is_empty()
    {
        events.info("there is nothing to generate: list tests under [tests] in problem.toml");
    }
    for problem in &mut problems {
        let (total, known_errors) = (problem.generation.recipes.len(), problem.errors.len());
        match complete(&judge, problem) {
            Err(error) => errors.push(format!("{error:#}")),
            Ok(_) if problem.errors.len() > known_errors => {
                errors.extend(problem.errors.drain(known_errors..))
            }
            Ok(new) => {
                if total > 0 {
                    let cases = text::count(total, "case");
                    events.info(format_args!(
                        "{}: {cases}, {new} new and {} cached",
                        problem.name,
                        total - new
                    ));
                }
                if let Some(folder) = destination {
                    write_cases(problem, folder)?;
                    let cases = text::count(problem.cases.len(), "case");
                    events.info(format_args!("wrote {cases} to {}", shown(folder)));
                }
            }
        }
    }
    for error in errors {
        events.error(error);
    }
    Ok(())
}

/// Follows the problem's recipes, and returns how many of its cases were not in the cache.
///
/// A solution that gives no answer leaves the rest fit to judge, and so only adds to the problem's errors.
pub(super) fn complete(judge: &Judge, problem: &mut Problem) -> Result<usize> {
    let new = follow_recipes(judge, problem);
    if new.is_err() {
        // The problem goes no further, and these may say why.
        for warning in &problem.warnings {
            judge.events.warning(warning);
        }
    }
    new
}

fn follow_recipes(judge: &Judge, problem: &mut Problem) -> Result<usize> {
    let recipes = std::mem::take(&mut problem.generation.recipes);
    build_ahead(judge, problem, &recipes);
    let inputs = make_inputs(judge, problem, &recipes)?;
    for (recipe, made) in recipes.iter().zip(&inputs) {
        if let Some(made) = made {
            problem.cases[recipe.case].input = Data::File(made.path.clone());
        }
        if recipe.lacks_answer {
            problem.cases[recipe.case].expected = None;
        }
    }
    if lacks_digests(&recipes) {
        let objections = verify::invalid_inputs(judge, problem);
        ensure!(objections.is_empty(), "{}", objections.join("\n"));
    }
    let (answers, failure) = make_answers(judge, problem, &recipes, &inputs);
    problem.errors.extend(failure);
    let mut new = 0;
    for ((recipe, input), answer) in recipes.iter().zip(inputs).zip(answers) {
        if let Some(made) = &answer {
            let file = Data::File(made.path.clone());
            // What a function's driver printed is plain already, and a file would be read as literals.
            let is_function = problem.rules.signature().is_some();
            let expected = if is_function { Data::bytes(Content::Verbatim(&file).read_all()?) } else { file };
            problem.cases[recipe.case].expected = Some(expected);
        }
        new += usize::from(input.iter().chain(&answer).any(|made| made.is_new));
        for made in input.into_iter().chain(answer) {
            problem.generation.leases.push(made.lease);
        }
    }
    Ok(new)
}

/// Runs the program that lists a problem's cases, and saves the list.
pub(super) fn save_listing(judge: &Judge, Listing { program, destination }: &Listing) -> Result<()> {
    let execution = judge.worker().run_generator(program, &[]).with_context(|| shown(&program.path))?;
    files::replace(destination, execution.output_head(usize::MAX)?)
}

/// Builds all the programs that the recipes need side by side. Whoever then uses one reports its failure.
fn build_ahead(judge: &Judge, problem: &Problem, recipes: &[Recipe]) {
    let inputs = || recipes.iter().flat_map(|recipe| &recipe.input);
    let missing: Vec<_> = inputs().filter(|input| !judge.has_input(input)).collect();
    if missing.is_empty() {
        return;
    }
    let mut tools = Vec::new();
    if lacks_digests(recipes) {
        tools.extend(problem.authoring.validators.iter().map(|validator| &validator.source));
    }
    tools.extend(missing.into_iter().filter_map(generator_of));
    let mut seen = HashSet::new();
    tools.retain(|&source| seen.insert(source));
    let mut programs = Vec::new();
    if recipes.iter().any(|recipe| recipe.lacks_answer) {
        programs.extend(problem.generation.solution.iter().map(Needed::Solution));
    }
    programs.extend(tools.into_iter().map(Needed::Tool));
    judge.map_counting("programs", &programs, |worker, program| match *program {
        Needed::Solution(source) => drop(worker.build(problem, source)),
        Needed::Tool(source) => drop(worker.build_tool(source)),
    });
}

enum Needed<'a> {
    Solution(&'a Source),
    Tool(&'a Source),
}

/// A digest says that an input is the one that its authors validated.
fn lacks_digests(recipes: &[Recipe]) -> bool {
    recipes.iter().flat_map(|recipe| &recipe.input).any(|input| input.digest.is_none())
}

fn generator_of(input: &InputRecipe) -> Option<&Source> {
    if let Maker::Generator { source, .. } = &input.maker { Some(source) } else { None }
}

fn make_inputs(judge: &Judge, problem: &Problem, recipes: &[Recipe]) -> Result<Vec<Option<Made>>> {
    // Each generator's first case goes before any second, since those wait for the clock, and can do so side by side.
    let mut uses = HashMap::new();
    let mut order = Vec::new();
    for (place, recipe) in recipes.iter().enumerate() {
        let Some(input) = &recipe.input else { continue };
        let earlier_uses: &mut usize = uses.entry(generator_of(input)).or_default();
        order.push((*earlier_uses, place, input));
        *earlier_uses += 1;
    }
    order.sort_by_key(|&(earlier_uses, place, _)| (earlier_uses, place));
    let (made, failure) = until_failure(judge, "inputs", &order, |worker, &(earlier_uses, place, input)| {
        let case = &problem.cases[recipes[place].case].name;
        let context =
            || format!("{}: cannot make the input of {case} from {}", problem.name, in_words(input));
        worker.make_input(input, earlier_uses == 0).with_context(context)
    });
    if let Some(failure) = failure {
        bail!(failure);
    }
    let mut inputs = vec![None; recipes.len()];
    for ((_, place, _), made) in order.into_iter().zip(made) {
        inputs[place] = made;
    }
    Ok(inputs)
}

fn make_answers(
    judge: &Judge,
    problem: &Problem,
    recipes: &[Recipe],
    inputs: &[Option<Made>],
) -> (Vec<Option<Made>>, Option<String>) {
    let mut answers = vec![None; recipes.len()];
    let mut places = Vec::new();
    for (place, recipe) in recipes.iter().enumerate() {
        answers[place] = inputs[place].as_ref().and_then(Made::own_answer);
        if recipe.lacks_answer && answers[place].is_none() {
            places.push(place);
        }
    }
    if places.is_empty() {
        return (answers, None);
    }
    let Some(solution) = &problem.generation.solution else {
        return (
            answers,
            Some(format!("{} has no main solution to give its cases their answers", problem.name)),
        );
    };
    let answerer = Answerer::new(problem, solution);
    let (made, failure) = until_failure(judge, "answers", &places, |worker, &place| {
        let Recipe { case, answer_digest, .. } = &recipes[place];
        let case = &problem.cases[*case];
        let input = match &inputs[place] {
            Some(made) => made.key.clone(),
            None => Fingerprint::of(&case.input)?,
        };
        worker.make_answer(&answerer, case, &input, answer_digest.as_deref()).with_context(|| {
            format!(
                "{}: cannot make the answer of {} from {}",
                problem.name,
                case.name,
                shown(&solution.path)
            )
        })
    });
    for (place, made) in places.into_iter().zip(made) {
        answers[place] = made;
    }
    (answers, failure)
}

/// Makes each item on all threads, and starts no more once one has failed.
fn until_failure<T: Sync>(
    judge: &Judge,
    unit: &'static str,
    items: &[T],
    make: impl Fn(&mut Worker, &T) -> Result<Made> + Sync,
) -> (Vec<Option<Made>>, Option<String>) {
    let failure = Mutex::new(None);
    let made = judge.map_counting(unit, items, |worker, item| {
        if lock(&failure).is_some() {
            return None;
        }
        let made = make(worker, item);
        if let Err(error) = &made {
            lock(&failure).get_or_insert(format!("{error:#}"));
        }
        made.ok()
    });
    (made, lock(&failure).take())
}

fn in_words(input: &InputRecipe) -> String {
    match &input.maker {
        Maker::Generator { source, args, .. } => {
            let command = format!("{} {}", shown(&source.path), args.join(" "));
            format!("`{}`", text::shorten(command.trim_end(), 200))
        }
        Maker::Copy(path) => shown(path),
        Maker::Spec { name, .. } => name.clone(),
    }
}

fn write_cases(problem: &Problem, folder: &Path) -> Result<()> {
    let is_empty = !folder.exists() || files::list(folder)?.is_empty();
    ensure!(is_empty, "{} is not empty: name a new folder", shown(folder));
    for case in &problem.cases {
        for (extension, data) in [("in", Some(&case.input)), ("out", case.expected.as_ref())] {
            let Some(data) = data else { continue };
            let path = folder.join(format!("{}.{extension}", case.name));
            let write = || {
                std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
                Content::Verbatim(data).open()?.copy_to(File::create_new(&path)?)
            };
            write().with_context(|| format!("cannot write {}", shown(&path)))?;
        }
    }
    Ok(())
}
