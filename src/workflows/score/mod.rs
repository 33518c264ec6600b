//! `judge score`: a solution of an optimisation problem on many seeds, and whether it beats another version.
//!
//! `inputs` makes the cases and `entrant` builds the versions. `runs` does what the `store` lacks, `tally`
//! adds up all that it has, and `conclude` tells that.

mod conclude;
mod entrant;
mod inputs;
mod runs;
mod store;
mod tally;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::entrant::{Build, Entrant};
use self::store::{Store, Version};
use super::Invocation;
use super::cluster::{Shard, Slurm};
use crate::engine::compile::{BuildError, Mode};
use crate::engine::{Judge, verdict};
use crate::model::{Case, Contest, Environment, Event, Objective, Problem, Seeding, Source, Subject};
use crate::support::files::shown;
use crate::support::fingerprint::Fingerprint;
use crate::support::text;

pub struct Options {
    pub seeds: Option<Range<u64>>,
    /// A file, or a stored version such as `v3`.
    pub against: Option<PathBuf>,
    /// What each run is given. More than one make a sweep.
    pub environments: Vec<Environment>,
    pub store: Option<PathBuf>,
    /// Whether to run seeds again that have a stored result.
    pub reruns: bool,
    pub shard: Option<Shard>,
    pub slurm: Option<Slurm>,
}

/// What all runs of one command share.
struct Session<'a> {
    judge: &'a Judge,
    store: &'a Store,
    problem: &'a Problem,
    objective: Objective,
    cases: Vec<Case>,
    /// For each case.
    keys: Vec<Fingerprint>,
    inputs: PathBuf,
}

pub fn run(invocation: &Invocation, options: Options) -> Result<()> {
    if let Some(folder) = &options.store {
        invocation.workspace.check_outside_cases(folder)?;
    }
    let contest = contest(invocation)?;
    let problem = &contest.problem;
    let objective = objective(problem)?;
    let source = invocation.workspace.only_solution(problem)?;
    let judge = judge_with_a_core_each(invocation)?;
    let events = &judge.events;

    let subject = Subject { problem, source };
    events.tell(Event::BuildStarted(subject));
    events.tell(Event::Status("building"));
    let builds =
        options.environments.iter().map(|environment| Build::of(&judge, problem, source, environment));
    let builds = builds.collect::<Result<Vec<_>, _>>();
    events.tell(Event::Built { subject, succeeded: builds.is_ok() });
    let builds = match builds {
        Ok(builds) => builds,
        Err(error) => {
            events.tell(Event::Judged(subject, &verdict::of_build_error(problem, source, error)?));
            return Ok(());
        }
    };

    events.tell(Event::Status("building the problem's tools"));
    let rules = judge.fingerprint(&problem.rules)?;
    let store = Store::open(&options.store.unwrap_or_else(|| usual_store(invocation, &contest)), rules)?;
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let inputs::Inputs { folder, cases } = inputs::prepare(&judge, &store, &contest, options.seeds, shard)?;
    ensure!(!cases.is_empty(), "shard {shard} has no seed: use fewer shards");
    let keys = cases.iter().map(Fingerprint::of).collect::<Result<_>>()?;
    let session = Session { judge: &judge, store: &store, problem, objective, cases, keys, inputs: folder };

    // The other version is the older one as a rule, and so is numbered first.
    let other = match &options.against {
        Some(word) => Some(session.other(word, source, &options.environments[0])?),
        None => None,
    };
    let mut entrants = builds.into_iter().map(|build| build.enter(&store)).collect::<Result<Vec<_>>>()?;
    let scored = entrants.len();
    let against = other.as_ref().map(|(number, _)| *number);
    if let Some((number, Some(other))) = other
        && entrants.iter().all(|entrant| entrant.version.number != number)
    {
        entrants.push(other);
    }
    let (results, new) = match options.slurm {
        Some(slurm) => session.run_on_slurm(&entrants, slurm)?,
        None => session.run_here(&entrants, options.reruns)?,
    };
    session.conclude(&entrants, &results, scored, against)?;
    session.remark(&results, new)
}

fn contest(invocation: &Invocation) -> Result<Contest> {
    let contest = match invocation.workspace.contest(&invocation.request)? {
        Some(contest) => contest,
        None => Contest { problem: invocation.one_problem()?, seeding: Seeding::Authored },
    };
    ensure!(contest.problem.errors.is_empty(), "{}", contest.problem.errors.join("\n"));
    Ok(contest)
}

fn objective(problem: &Problem) -> Result<Objective> {
    let settings = shown(&problem.folder.join("problem.toml"));
    ensure!(
        problem.rules.has_referee(),
        "nothing gives {} a score: put the contest's `tools` folder or tester.jar beside the solution, \
         or name a `checker` in {settings}",
        problem.name
    );
    problem.rules.objective.with_context(|| {
        format!(
            "is a higher score better, or a lower one? Write objective = \"max\" or \"min\" in {settings}"
        )
    })
}

/// These solutions run to the clock, so two on one core would each get half of their search.
fn judge_with_a_core_each(invocation: &Invocation) -> Result<Judge> {
    let mut judge = invocation.judge(Mode::default())?;
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    if judge.threads > cores {
        judge.events.warning(format_args!("running only {cores} at once, so that each has a core to itself"));
        judge.threads = cores;
    }
    Ok(judge)
}

fn usual_store(invocation: &Invocation, Contest { problem, seeding }: &Contest) -> PathBuf {
    match (&invocation.workspace.root, seeding) {
        (Some(root), _) if problem.folder.starts_with(root.join("cases")) => {
            root.join("scores").join(&problem.name)
        }
        (_, Seeding::Authored) => Path::new("scores").join(&problem.name),
        (_, Seeding::Listed(_) | Seeding::ByTester) => problem.folder.join("scores"),
    }
}

impl Session<'_> {
    /// The number of the version that `--against` names, and its program if that can still be built.
    fn other(
        &self,
        word: &Path,
        own: &Source,
        environment: &Environment,
    ) -> Result<(usize, Option<Entrant>)> {
        let build = |path: &Path, environment| {
            let source =
                Source { path: std::path::absolute(path).map_err(anyhow::Error::from)?, ..own.clone() };
            Build::of(self.judge, self.problem, &source, environment)
        };
        if let Some(path) = self.file_named(word) {
            let entrant = match build(&path, environment) {
                Err(BuildError::Rejected(complaint)) => {
                    bail!("{} does not compile:\n{complaint}", shown(&path))
                }
                built => built?.enter(self.store)?,
            };
            return Ok((entrant.version.number, Some(entrant)));
        }
        let versions = self.store.versions()?;
        let Some(version) = versions.iter().find(|version| word.to_string_lossy() == version.name()) else {
            let names: Vec<_> = versions.iter().map(Version::name).collect();
            let typed = word.to_string_lossy();
            bail!(
                "{typed} is neither a file nor a stored version{}",
                text::suggestion_or_list(&typed, &names)
            );
        };
        match build(&self.store.source(version), &version.environment) {
            Ok(build) if build.key == version.key => Ok((version.number, Some(build.enter(self.store)?))),
            _ => {
                self.judge.events.warning(format_args!(
                    "v{} no longer builds as it did, so only its stored runs are compared",
                    version.number
                ));
                Ok((version.number, None))
            }
        }
    }

    /// A path, or the name of one of the problem's solutions.
    fn file_named(&self, word: &Path) -> Option<PathBuf> {
        if word.is_file() {
            return Some(word.to_owned());
        }
        let mut known = self.problem.solutions.iter().map(|solution| &solution.source.path);
        known.find(|path| path.ends_with(word)).cloned()
    }
}
