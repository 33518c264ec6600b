//! Builds the mutants of accepted solutions, and keeps those that pass the quick cases.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::mutate::{self, Mutation, SWITCH};
use super::solutions::{self, Contender};
use super::{Auditor, Culprit, Deadline, Suspect};
use crate::engine::Worker;
use crate::engine::compile::BuildError;
use crate::languages::Family;
use crate::model::{Change, Event, Rules, Source};
use crate::sandbox::Program;
use crate::support::cache;
use crate::support::lexer::Syntax;
use crate::support::{files, lock, text};

/// A mutant that takes this many times as long as its solution, and a little more, is taken to be in a loop.
const SLOWDOWN: u32 = 5;
const SLACK: Duration = Duration::from_millis(100);
/// How often a program of many mutants is built again without the lines that the compiler named.
const ATTEMPTS_AT_SWITCHES: usize = 3;
/// No contest takes a larger source.
const MOST_SOURCE_BYTES: usize = 256 << 10;

/// An accepted solution that is being mutated.
struct Original<'a> {
    contender: &'a Contender<'a>,
    text: String,
    mutations: Vec<Mutation>,
    /// The source that holds many mutants, and their indices.
    switched: Option<(String, BTreeSet<usize>)>,
    /// The quick cases. The one that last stopped a mutant is first.
    screen: Mutex<Vec<usize>>,
    screen_rules: Rules,
}

pub struct Mutant<'a> {
    original: Arc<Original<'a>>,
    index: usize,
}

impl<'a> Mutant<'a> {
    pub fn solution(&self) -> &'a Contender<'a> {
        self.original.contender
    }

    /// "a.cpp:10 with a missing modulo".
    pub fn name(&self) -> String {
        let Change { file, line, .. } = self.change();
        format!("{file}:{line} with {}", self.original.mutations[self.index].mistake)
    }

    pub fn change(&self) -> Change {
        self.original.mutations[self.index].change(&self.solution().name(), &self.original.text)
    }

    /// Builds it by itself, as a contestant would have sent it.
    pub fn build_alone(&self, auditor: &Auditor, worker: &mut Worker) -> Result<Program, BuildError> {
        let text = self.original.mutations[self.index].apply(&self.original.text);
        build(auditor, worker, self.solution(), &text)
    }

    fn switched_source(&self) -> Option<&str> {
        let (text, held) = self.original.switched.as_ref()?;
        if held.contains(&self.index) { Some(text) } else { None }
    }

    fn build(&self, auditor: &Auditor, worker: &mut Worker) -> Result<Program, BuildError> {
        let Some(text) = self.switched_source() else { return self.build_alone(auditor, worker) };
        let mut program = build(auditor, worker, self.solution(), text)?;
        program.env.push((SWITCH.to_owned(), self.index.to_string()));
        Ok(program)
    }
}

/// One accepted solution in each language must be mutated. The others follow for as long as there is time, since each
/// is written differently, and so can go wrong in other ways.
pub fn suspects<'a>(
    auditor: &'a Auditor<'a>,
    others: &'a [Contender<'a>],
    deadline: Deadline,
) -> Vec<Suspect<'a>> {
    let mut firsts: Vec<(&Contender, Syntax)> = Vec::new();
    let mut further = Vec::new();
    for contender in solutions::accepted(auditor, others) {
        let Some(syntax) = syntax_of(auditor, contender) else { continue };
        let is_first = firsts.iter().all(|&(_, known)| known != syntax);
        if is_first { firsts.push((contender, syntax)) } else { further.push((contender, syntax)) }
    }
    if firsts.is_empty() {
        auditor
            .left_out("no mutant was made: that takes an accepted solution in one file of C, C++ or Python");
    }
    let mut originals = Vec::new();
    for (contender, syntax) in firsts {
        match Original::new(auditor, contender, syntax) {
            Ok(original) => originals.push(original),
            Err(_) if auditor.judge.is_cancelled() => {
                auditor.left_out(format!("there was no time to mutate {}: raise --time", contender.name()));
            }
            Err(error) => auditor.left_out(format!("{} was not mutated: {error:#}", contender.name())),
        }
    }
    let mutants = in_turns(originals);
    let all = text::count(mutants.len(), "mutant");
    let (mut suspects, late) = survivors(auditor, mutants, deadline);
    if late > 0 {
        auditor.left_out(format!("there was no time for {late} of {all}: raise --time"));
    }
    for (contender, syntax) in further {
        if !auditor.is_over(deadline)
            && let Ok(original) = Original::new(auditor, contender, syntax)
        {
            suspects.extend(survivors(auditor, in_turns(vec![original]), deadline).0);
        }
    }
    suspects
}

/// Also says how many there was no time for.
fn survivors<'a>(
    auditor: &'a Auditor<'a>,
    mutants: Vec<Mutant<'a>>,
    deadline: Deadline,
) -> (Vec<Suspect<'a>>, usize) {
    let late = Mutex::new(mutants.len());
    let total = lock(&auditor.audit).mutants.tried + mutants.len();
    let survivors = auditor.judge.map(&mutants, |worker, mutant| {
        if auditor.is_over(deadline) {
            return None;
        }
        let program = mutant.build(auditor, worker).ok();
        let passes =
            program.as_ref().is_some_and(|program| mutant.original.passes_screen(auditor, worker, program));
        if auditor.judge.is_cancelled() {
            return None;
        }
        *lock(&late) -= 1;
        let program = program?;
        let counts = &mut lock(&auditor.audit).mutants;
        counts.tried += 1;
        counts.failed += usize::from(!passes);
        auditor.judge.events.tell(Event::Progress { unit: "mutants", done: counts.tried, total });
        if passes { Some(Arc::new(program)) } else { None }
    });
    let suspect = |(mutant, program): (_, Option<_>)| {
        let group = auditor.widest_group();
        Some(Suspect { culprit: Culprit::Mutant(mutant), program: program?, group, cases: &auditor.cases })
    };
    let late = *lock(&late);
    (mutants.into_iter().zip(survivors).filter_map(suspect).collect(), late)
}

/// Those that share a build come first. The kinds of mistake take turns, so that a short audit tries some of each.
fn in_turns(originals: Vec<Original>) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for original in originals.into_iter().map(Arc::new) {
        let mut turns = HashMap::new();
        for (index, mutation) in original.mutations.iter().enumerate() {
            let turn = turns.entry(mutation.mistake).or_insert(0);
            *turn += 1;
            mutants.push((*turn, Mutant { original: original.clone(), index }));
        }
    }
    mutants.sort_by_key(|(turn, mutant)| (mutant.switched_source().is_none(), *turn));
    mutants.into_iter().map(|(_, mutant)| mutant).collect()
}

fn syntax_of(auditor: &Auditor, contender: &Contender) -> Option<Syntax> {
    let source = &contender.solution.source;
    match auditor.judge.builder.language_of(source).ok()?.family {
        _ if !source.path.is_file() => None,
        Family::C => Some(Syntax::C),
        Family::Python => Some(Syntax::Python),
        Family::Plain | Family::Rust | Family::Java => None,
    }
}

impl<'a> Original<'a> {
    fn new(auditor: &Auditor, contender: &'a Contender<'a>, syntax: Syntax) -> Result<Self> {
        auditor.judge.events.tell(Event::Status(&format!("mutating {}", contender.name())));
        let worker = &mut auditor.judge.worker();
        let text = files::read_text(&contender.solution.source.path)?.replace("\r\n", "\n") + "\n";
        ensure!(text.len() <= MOST_SOURCE_BYTES, "it is over the limit of 256 KiB");
        let mutations = mutate::mutations(&text, syntax);
        // Were an unchanged copy to fail, so would every mutant, and the cases would seem strong.
        let screen_of = |worker: &mut Worker, text: &str| {
            let program = build(auditor, worker, contender, text).ok()?;
            solutions::screen(auditor, worker, &program)
        };
        let mut switched = switched(auditor, worker, contender, &text, &mutations);
        let mut screen = switched.as_ref().and_then(|(source, _)| screen_of(worker, source));
        if screen.is_none() {
            switched = None;
            screen = screen_of(worker, &text);
        }
        let screen = screen.context("a copy of it in another folder does not pass the cases")?;
        let rules = &auditor.problem.rules;
        let screen_rules = rules.with_time_limit(rules.limits.time.min(screen.slowest * SLOWDOWN + SLACK));
        Ok(Self { contender, text, mutations, switched, screen: Mutex::new(screen.cases), screen_rules })
    }

    fn passes_screen(&self, auditor: &Auditor, worker: &mut Worker, program: &Program) -> bool {
        let cases = lock(&self.screen).clone();
        let Some(failed) = auditor.first_failed(worker, &self.screen_rules, program, &cases) else {
            return true;
        };
        lock(&self.screen).sort_by_key(|&index| index != failed);
        false
    }
}

/// A source that compiles, and holds as many of the mutants as it can.
fn switched(
    auditor: &Auditor,
    worker: &mut Worker,
    contender: &Contender,
    text: &str,
    mutations: &[Mutation],
) -> Option<(String, BTreeSet<usize>)> {
    let mut held: BTreeSet<_> = (0..mutations.len()).filter(|&index| mutations[index].can_switch()).collect();
    for _ in 0..ATTEMPTS_AT_SWITCHES {
        if held.is_empty() {
            break;
        }
        let source = mutate::with_switches(text, held.iter().map(|&index| (index, &mutations[index])));
        let Err(error) = build(auditor, worker, contender, &source) else { return Some((source, held)) };
        let complaint =
            error.to_string().lines().filter(|line| !line.contains("warning")).collect::<String>();
        let name = files::name(&contender.solution.source.path);
        let before = held.len();
        held.retain(|&index| !complaint.contains(&format!("{name}:{}:", mutations[index].line_number(text))));
        if held.len() == before {
            break;
        }
    }
    None
}

/// Builds a text in the place of a solution's own.
fn build(
    auditor: &Auditor,
    worker: &mut Worker,
    like: &Contender,
    text: &str,
) -> Result<Program, BuildError> {
    let original = &like.solution.source;
    let name = files::name(&original.path);
    // A build is found again by its source's path, so the same text must get the same one.
    let key = cache::key(&[b"mutant 1", name.as_bytes(), text.as_bytes()]);
    let write = |folder: &Path| -> Result<Vec<PathBuf>> {
        files::create(&folder.join(&name), text)?;
        Ok(Vec::new())
    };
    let cached = auditor.judge.builder.cache().get_or_make(&key, write)?;
    let mut source = Source { path: cached.folder.join(&name), ..original.clone() };
    source.include_folders.extend(original.path.parent().map(PathBuf::from));
    worker.build(auditor.problem, &source)
}
