//! Makes inputs and answers, and keeps each in the cache under all that it depends on.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::compile::{BuildError, Mode, Purpose};
use super::{Judge, Worker};
use crate::model::{Case, Ending, InputRecipe, Limits, Maker, Problem, Rules, Source};
use crate::sandbox::{Call, Execution, Program, Start};
use crate::support::cache::{self, CachedFolder};
use crate::support::content::Content;
use crate::support::fingerprint::Fingerprint;
use crate::support::{files, text};

const GENERATOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), output: Some(1 << 30), ..Limits::TOOL };
/// The solution that gives the answers is not on trial, so it gets this many times the limit, and at least so long.
const SLACK: u32 = 5;
const LEAST_TIME: Duration = Duration::from_secs(10);
/// The file in a cached folder, and the answer that a generator wrote with it.
const FILE: &str = "data";
const OWN_ANSWER: &str = "answer";

/// A file in the cache.
#[derive(Clone)]
pub struct Made {
    pub path: PathBuf,
    pub key: Fingerprint,
    pub lease: Arc<CachedFolder>,
    /// Whether it had to be made now.
    pub is_new: bool,
}

impl Made {
    /// The answer that this input's generator wrote, if it wrote one.
    pub fn own_answer(&self) -> Option<Self> {
        let path = self.path.with_file_name(OWN_ANSWER);
        if path.is_file() { Some(Self { path, ..self.clone() }) } else { None }
    }
}

/// The solution that gives a problem's answers. It is built when it is first needed.
pub struct Answerer<'a> {
    problem: &'a Problem,
    source: &'a Source,
    rules: Rules,
    built: OnceLock<Result<(Program, Fingerprint), BuildError>>,
}

impl<'a> Answerer<'a> {
    pub fn new(problem: &'a Problem, source: &'a Source) -> Self {
        let Limits { time, memory, .. } = problem.rules.limits;
        let limits = Limits {
            time: LEAST_TIME.max(time * SLACK),
            memory: memory.max(Limits::TOOL.memory),
            ..GENERATOR_LIMITS
        };
        Self { problem, source, rules: Rules { limits, ..problem.rules.unchecked() }, built: OnceLock::new() }
    }

    /// The program, and the fingerprint of all that its answers depend on besides the case.
    fn built(&self, worker: &mut Worker) -> Result<&(Program, Fingerprint)> {
        let build = || {
            let Problem { rules, secrets, .. } = self.problem;
            let purpose = Purpose::Solution { rules, secrets, mode: Mode::default() };
            let program = worker.build_for(self.source, purpose)?;
            let own = worker.program_fingerprint(self.source, &program, rules)?;
            // A limit decides whether there is an answer, and not what it is.
            let rules = worker.judge.fingerprint(&Rules { limits: Limits::TOOL, ..self.rules.clone() })?;
            Ok((program, Fingerprint::of((own, rules))?))
        };
        match self.built.get_or_init(build) {
            Ok(built) => Ok(built),
            Err(BuildError::Rejected(complaint)) => bail!("it does not compile:\n{complaint}"),
            Err(error) => Err(error.clone().into()),
        }
    }
}

impl Judge {
    /// Whether this input is known to be in the cache, with no need to build its generator.
    pub fn has_input(&self, recipe: &InputRecipe) -> bool {
        let is_cached = |key: Fingerprint| self.builder.cache().has(&cache_key(&key));
        recipe.digest.is_some() && Fingerprint::of(input_key(recipe, None)).is_ok_and(is_cached)
    }
}

fn input_key(recipe: &InputRecipe, generator: Option<Fingerprint>) -> impl Serialize {
    ("input", recipe, generator)
}

fn cache_key(key: &Fingerprint) -> String {
    cache::key(&[key.as_str().as_bytes()])
}

impl Worker<'_> {
    /// With `across_seconds`, a generator's second run waits for the clock to tick, which shows up `srand(time(0))`.
    pub fn make_input(&mut self, recipe: &InputRecipe, across_seconds: bool) -> Result<Made> {
        // Where a digest vouches for the file, there is no need to build the generator in order to find it.
        let generator = match &recipe.maker {
            Maker::Generator { source, .. } if recipe.digest.is_none() => {
                Some(self.tool_fingerprint(source)?)
            }
            _ => None,
        };
        self.cached(input_key(recipe, generator), |worker, path| {
            let digest = worker.write_input(recipe, Some(path))?;
            if let Some(wanted) = &recipe.digest {
                return ensure_digest(&digest, wanted);
            }
            if let Maker::Generator { .. } = recipe.maker {
                if across_seconds {
                    let into_second = SystemTime::UNIX_EPOCH.elapsed()?.subsec_millis();
                    // The clock that `time` reads lags by a few milliseconds.
                    std::thread::sleep(Duration::from_millis((1020 - into_second).into()));
                }
                ensure!(
                    worker.write_input(recipe, None)? == digest,
                    "it gives other bytes on a second run; seed it from its arguments, or with a constant"
                );
            }
            Ok(())
        })
    }

    /// `input` stands for the case's input, which may be large.
    pub fn make_answer(
        &mut self,
        answerer: &Answerer,
        case: &Case,
        input: &Fingerprint,
        digest: Option<&str>,
    ) -> Result<Made> {
        let solution = if digest.is_none() { Some(&answerer.built(self)?.1) } else { None };
        let args = (&case.options.solution_args, &case.options.referee_args, super::extra_files(case)?);
        self.cached(("answer", answerer.source, solution, input, args, digest), |worker, path| {
            let (program, _) = answerer.built(worker)?;
            let output = worker.output_for_checker(&answerer.rules, program, case)?;
            let content = output.as_ref().map_or(Content::Bytes(&[]), Content::Written);
            let got = write_all(&[content], File::create(path)?)?;
            digest.map_or(Ok(()), |wanted| ensure_digest(&got, wanted))
        })
    }

    pub(super) fn is_generated(&self, path: &Path) -> bool {
        path.ends_with(FILE) && path.starts_with(self.judge.builder.cache().root())
    }

    /// Runs a program as a generator is run. It must end well.
    pub fn run_generator(&mut self, source: &Source, args: &[String]) -> Result<Execution> {
        let program = self.build_tool(source)?;
        // Forks of one holder share a hash seed and their addresses, which would hide a dependence on those.
        let call = Call { args: args.to_vec(), start: Start::Cold, ..Call::new(&program, GENERATOR_LIMITS) };
        let execution = self.run(&call)?;
        if execution.ending != Ending::Exited(0) || execution.threw {
            let last_line = execution.stderr.trim_end().lines().last().unwrap_or_default();
            let words = if last_line.is_empty() { String::new() } else { format!(": {last_line}") };
            bail!("it failed ({}){}", execution.describe(GENERATOR_LIMITS), text::shorten(&words, 300));
        }
        Ok(execution)
    }

    /// Returns the digest of the input, which it writes if there is a path.
    pub fn write_input(&mut self, recipe: &InputRecipe, path: Option<&Path>) -> Result<String> {
        let target: Box<dyn Write> = match path {
            Some(path) => Box::new(File::create(path)?),
            None => Box::new(std::io::sink()),
        };
        let [header, footer] = [&recipe.header, &recipe.footer].map(|text| Content::Bytes(text.as_bytes()));
        let body = match &recipe.maker {
            Maker::Generator { source, args, files, answer_file } => {
                let execution = self.run_generator(source, args)?;
                if let (Some(path), Some(name)) = (path, answer_file)
                    && let Some(answer) = written_file(&execution, name)
                {
                    Content::Written(&answer)
                        .open()?
                        .copy_to(File::create(path.with_file_name(OWN_ANSWER))?)?;
                }
                generated_input(execution, files)?
            }
            Maker::Copy(path) => {
                File::open(path).with_context(|| format!("cannot read {}", files::shown(path)))?
            }
            Maker::Spec { name, text, place } => {
                let input = self.judge.mixes.input(name, text, *place)?;
                return write_all(&[header, Content::Bytes(input.as_bytes()), footer], target);
            }
        };
        write_all(&[header, Content::Written(&body), footer], target)
    }

    fn cached(
        &mut self,
        key: impl Serialize,
        make: impl FnOnce(&mut Self, &Path) -> Result<()>,
    ) -> Result<Made> {
        let key = Fingerprint::of(key)?;
        let cache = self.judge.builder.cache();
        let mut is_new = false;
        let entry = cache.get_or_make(&cache_key(&key), |folder| {
            is_new = true;
            make(self, &folder.join(FILE)).map(|()| Vec::new())
        })?;
        Ok(Made { path: entry.folder.join(FILE), key, lease: Arc::new(entry), is_new })
    }
}

/// Never through a link.
fn written_file(execution: &Execution, name: &str) -> Option<File> {
    let path = execution.folder.join(name);
    if path.symlink_metadata().ok()?.is_file() { File::open(path).ok() } else { None }
}

/// The first of `files` that a generator wrote, or else what it printed.
fn generated_input(execution: Execution, files: &[String]) -> Result<File> {
    if let Some(file) = files.iter().find_map(|name| written_file(&execution, name)) {
        return Ok(file);
    }
    let stdout = execution.output.context("its output was lost")?;
    if let Some(name) = files.first() {
        ensure!(stdout.metadata()?.len() > 0, "it printed nothing, and wrote no file named {name}");
    }
    Ok(stdout)
}

/// Returns the SHA-256 of all the parts together, in hex.
fn write_all(parts: &[Content], mut target: impl Write) -> Result<String> {
    let mut hasher = Sha256::new();
    let mut chunk = Vec::new();
    for part in parts {
        let mut stream = part.open()?;
        while stream.append_to(&mut chunk)? {
            hasher.update(&chunk);
            target.write_all(&chunk).context("cannot write to the build cache")?;
            chunk.clear();
        }
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

fn ensure_digest(got: &str, wanted: &str) -> Result<()> {
    ensure!(
        got.eq_ignore_ascii_case(wanted),
        "the file's SHA-256 is {got}, where the package records {wanted}"
    );
    Ok(())
}
