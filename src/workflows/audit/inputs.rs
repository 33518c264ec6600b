//! Where new inputs come from, and who says that they are valid and what their answers are.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};

use super::groups::{Group, folder_of};
use super::{Auditor, commands, edits};
use crate::engine::Worker;
use crate::model::{Case, Data, InputRecipe};
use crate::sandbox::Program;
use crate::spec::{Random, Spec};
use crate::support::files::shown;
use crate::support::lock;
use crate::workflows::stress::tester::{Answer, Tester};

/// No problem has this for an input, so a validator that accepts it checks nothing.
const NONSENSE: &[u8] = b"\x01 ?! \x02\n\n\n-\x7f";
/// Cases are edited up to this size, and up to this much in all.
const MOST_PARENT_BYTES: usize = 3 << 20;
const MOST_BYTES_OF_PARENTS: usize = 32 << 20;
/// An input up to this size is small. Most edits are of small ones, which are quick to run and easy to read.
const SMALL: usize = 400;
const LEAST_SMALL_PARENTS: usize = 4;
/// Of the first attempts, every so many is one of the largest inputs of a spec.
const LARGEST_EVERY: u64 = 12;

/// Decides on inputs for one group.
pub struct Examiner<'a> {
    pub group: &'a Group,
    /// The problem's spec, unless that is a guess.
    pub spec: Option<Arc<Spec>>,
    /// The group's own spec, with the problem's in it if it only narrows that.
    pub own_spec: Option<Arc<Spec>>,
    tester: Tester,
}

/// A valid input, as a case of its group.
#[derive(Clone)]
pub struct Probe {
    pub input: Arc<[u8]>,
    pub case: Case,
    /// False if the reference crashed or was too slow.
    pub is_answered: bool,
}

impl<'a> Examiner<'a> {
    /// Fails if nothing could show a new input to be valid.
    pub fn new(auditor: &Auditor, group: &'a Group) -> Result<Self> {
        let Auditor { problem, .. } = auditor;
        let worker = &mut auditor.judge.worker();
        let loaded = problem.authoring.spec.as_deref().map(Spec::load).transpose()?;
        let is_guessed = loaded.as_ref().is_some_and(Spec::is_guessed);
        let spec = loaded.filter(|spec| !spec.is_guessed());
        let own_spec = own_spec(group)?.map(Arc::new);
        let solution = worker.build(problem, &auditor.reference.solution.source)?;
        let spec = spec.map(Arc::new);
        let tester = tester(auditor, worker, own_spec.as_ref().or(spec.as_ref()), solution)?;
        let examiner = Self { group, spec, own_spec, tester };

        if !examiner.tester.can_validate() {
            let lack = if is_guessed { "input.spec is still a guess" } else { "there is no input.spec" };
            ensure!(examiner.tester.generator.is_some(), "{lack}, and there is no validator or generator");
            return Ok(examiner);
        }
        let mut cases = group.cases.iter().map(|&index| &problem.cases[index]);
        let known =
            cases.find(|case| folder_of(case) == folder_of(&group.neighbour)).unwrap_or(&group.neighbour);
        let input = examiner.tester.plain(&known.input, &known.name)?;
        let fault =
            examiner.tester.fault_in(worker, &input, &known.name).context("a validator cannot be run")?;
        if let Some(fault) = fault {
            bail!("even the case {} is not valid: {fault}", known.name);
        }
        ensure!(!examiner.is_valid(worker, NONSENSE), "the validator accepts nonsense");
        Ok(examiner)
    }

    pub fn narrowest_spec(&self) -> Option<&Arc<Spec>> {
        self.own_spec.as_ref().or(self.spec.as_ref())
    }

    /// One for shrinking an input on which this program fails.
    pub fn tester_of(&self, auditor: &Auditor, worker: &mut Worker, program: Program) -> Result<Tester> {
        tester(auditor, worker, self.narrowest_spec(), program)
    }

    pub fn is_valid(&self, worker: &mut Worker, input: &[u8]) -> bool {
        let breaks = |spec: &Arc<Spec>| spec.validate(input).is_err();
        let breaks_wider_spec = self.own_spec.is_some() && self.spec.as_ref().is_some_and(breaks);
        !breaks_wider_spec
            && matches!(self.tester.fault_in(worker, input, &self.group.neighbour.name), Ok(None))
    }

    /// Gives nothing for an input that is not valid.
    pub fn probe(&self, worker: &mut Worker, input: Arc<[u8]>) -> Option<Probe> {
        if !self.is_valid(worker, &input) {
            return None;
        }
        let answer = self.tester.ask_reference(worker, &input, 1).ok()?;
        let is_answered = match answer {
            Answer::Given(_) | Answer::Unasked => true,
            Answer::Slow | Answer::Crashed(_) => false,
            Answer::Silent => return None,
        };
        let expected = answer.given().map(Data::Bytes);
        let case = Case { input: Data::Bytes(input.clone()), expected, ..self.group.neighbour.clone() };
        Some(Probe { input, case, is_answered })
    }
}

fn own_spec(group: &Group) -> Result<Option<Spec>> {
    let Some(own) = &group.spec else { return Ok(None) };
    let name = shown(&own.path);
    let spec = Spec::parse(&name, &own.text)?;
    ensure!(!spec.is_guessed(), "{name} is still a guess");
    Ok(Some(spec))
}

fn tester(
    auditor: &Auditor,
    worker: &mut Worker,
    spec: Option<&Arc<Spec>>,
    solution: Program,
) -> Result<Tester> {
    let problem = auditor.problem;
    let mut reference = None;
    if !problem.rules.is_interactive() {
        reference = Some(worker.build(problem, &auditor.reference.solution.source)?);
    }
    let mut tester = Tester::new(problem, solution, reference)?;
    tester.spec = spec.map(|spec| Spec::parse("input.spec", spec.source())).transpose()?;
    Ok(tester)
}

#[derive(Clone, Copy)]
enum Origin {
    Spec,
    Generator,
    /// A command that makes one of the cases.
    Command,
    /// A spec that is guessed from the cases.
    Draft,
    Edit,
}

/// Makes new inputs for one group. An origin is drawn on as often as its inputs turn out new and valid.
pub struct Supply<'a> {
    examiner: &'a Examiner<'a>,
    seed: u64,
    origins: Vec<Origin>,
    draft: Option<Spec>,
    commands: &'a [InputRecipe],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// For each origin, how many inputs it has made, and how many of those were of use.
    counts: [(u64, u64); 5],
    seen: HashSet<blake3::Hash>,
    /// The cases, from the smallest.
    parents: Vec<Arc<str>>,
    /// The small cases, and the small inputs that have been found valid.
    small_parents: Vec<Arc<str>>,
}

impl<'a> Supply<'a> {
    pub fn new(auditor: &'a Auditor, examiner: &'a Examiner<'a>) -> Self {
        let tester = &examiner.tester;
        let mut state = State::default();
        let mut total = 0;
        for case in examiner.group.cases.iter().map(|&index| &auditor.problem.cases[index]) {
            let Ok(input) = tester.plain(&case.input, &case.name) else { continue };
            total += input.len();
            if input.len() > MOST_PARENT_BYTES || total > MOST_BYTES_OF_PARENTS {
                break;
            }
            state.is_new(&input);
            let parent: Arc<str> = String::from_utf8_lossy(&input).into();
            if input.len() <= SMALL || state.small_parents.len() < LEAST_SMALL_PARENTS {
                state.small_parents.push(parent.clone());
            }
            state.parents.push(parent);
        }
        let can_edit = tester.can_validate() && !state.parents.is_empty();
        let mut origins = Vec::new();
        let mut draft = None;
        if tester.spec.is_some() {
            origins.extend([Origin::Spec; 3]);
        } else if can_edit {
            let small: Vec<&str> = state.small_parents.iter().map(AsRef::as_ref).collect();
            draft = Spec::draft("the guessed spec", &small).ok();
            origins.push(Origin::Draft);
        }
        if tester.generator.is_some() {
            origins.extend([Origin::Generator; 2]);
        }
        let commands = &auditor.commands;
        if tester.can_validate() && !commands.is_empty() {
            origins.extend([Origin::Command; 2]);
        }
        if can_edit {
            origins.push(Origin::Edit);
        }
        Self { examiner, seed: auditor.options.seed, origins, draft, commands, state: Mutex::new(state) }
    }

    /// Gives nothing if this attempt's input is not new, or not valid.
    pub fn attempt(&self, worker: &mut Worker, attempt: u64) -> Option<Probe> {
        if let Some(input) = self.largest(attempt) {
            return self.examine(worker, input.into_bytes().into());
        }
        let random = &mut Random::new(self.seed, attempt);
        let (origin, run) = self.choose(random)?;
        let probe = self.examine_made(worker, origin, run, random)?;
        let mut state = lock(&self.state);
        state.counts[origin as usize].1 += 1;
        if probe.input.len() <= SMALL {
            state.small_parents.push(String::from_utf8_lossy(&probe.input).into());
        }
        Some(probe)
    }

    fn examine_made(
        &self,
        worker: &mut Worker,
        origin: Origin,
        run: u64,
        random: &mut Random,
    ) -> Option<Probe> {
        let tester = &self.examiner.tester;
        let text = match origin {
            Origin::Generator => {
                let input = tester.generate(worker, self.seed, run).ok()?;
                return self.examine(worker, input);
            }
            Origin::Command => {
                let command = &self.commands[random.below(self.commands.len())];
                let made = Data::Bytes(commands::varied_input(worker, command, random)?);
                return self.examine(worker, tester.plain(&made, "the input").ok()?);
            }
            Origin::Spec => tester.spec.as_ref()?.generate(self.seed, run).ok()?,
            Origin::Draft => self.draft.as_ref()?.generate(self.seed, run).ok()?,
            Origin::Edit => {
                let [parent, other] = [self.parent(random, 12), self.parent(random, 3)];
                let cut = other.char_indices().nth(100 * SMALL).map_or(other.len(), |(at, _)| at);
                edits::edited(&parent, &other[..cut], random)
            }
        };
        self.examine(worker, text.into_bytes().into())
    }

    fn examine(&self, worker: &mut Worker, input: Arc<[u8]>) -> Option<Probe> {
        let is_new = lock(&self.state).is_new(&input);
        if is_new { self.examiner.probe(worker, input) } else { None }
    }

    fn largest(&self, attempt: u64) -> Option<String> {
        let spec = self.examiner.narrowest_spec()?;
        if attempt % LARGEST_EVERY != LARGEST_EVERY - 1 {
            return None;
        }
        let shape = *spec.shapes().get((attempt / LARGEST_EVERY) as usize)?;
        Some(spec.of_shape(shape, u128::MAX).ok()?.text)
    }

    /// An origin, and how many inputs it has made before.
    fn choose(&self, random: &mut Random) -> Option<(Origin, u64)> {
        let counts = &mut lock(&self.state).counts;
        let weight = |origin: Origin| {
            let (made, used) = counts[origin as usize];
            1 + 20 * (used + 2) as usize / (made + 2) as usize
        };
        let tickets: Vec<_> = self.origins.iter().flat_map(|&origin| vec![origin; weight(origin)]).collect();
        let origin = *tickets.get(random.below(tickets.len()))?;
        counts[origin as usize].0 += 1;
        Some((origin, counts[origin as usize].0 - 1))
    }

    /// One time in `rarity` it is any case, and otherwise a small input.
    fn parent(&self, random: &mut Random, rarity: usize) -> Arc<str> {
        let state = lock(&self.state);
        let parents = if random.one_in(rarity) { &state.parents } else { &state.small_parents };
        parents[random.below(parents.len())].clone()
    }
}

impl State {
    fn is_new(&mut self, input: &[u8]) -> bool {
        self.seen.insert(blake3::hash(input))
    }
}
