//! One run of a solution that is not judged: on the terminal, under a debugger, or for the answer to a new case.

use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

use super::Invocation;
use crate::engine::compile::{BuildError, Mode};
use crate::engine::plain_input;
use crate::engine::verdict::{self, Ruling};
use crate::formats::cases::{check_case_names, chosen_cases};
use crate::languages::Language;
use crate::model::{Case, Data, Problem, Source};
use crate::os;
use crate::sandbox::Program;
use crate::spec::Spec;
use crate::support::content::Content;
use crate::support::files::shown;

pub enum Ran {
    Well,
    /// The compiler's words.
    NotCompiled(String),
    Failed(Box<Ruling>),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The case whose input it reads, in place of the judge's own stdin.
    pub case: Option<String>,
    pub debug: bool,
    pub local: bool,
}

impl Options {
    fn mode(&self) -> Mode {
        Mode { debug: self.debug, local: self.debug || self.local, ..Mode::default() }
    }
}

/// Builds the solution, calls `on_start`, and runs it on the judge's own stdout.
pub fn attached(invocation: &Invocation, options: &Options, on_start: impl FnOnce()) -> Result<Ran> {
    let problem = invocation.workspace.select_one(&invocation.request)?;
    let case = options.case.as_ref().map(|name| one_case(&problem, name)).transpose()?;
    let judge = invocation.judge(options.mode())?;
    let mut worker = judge.worker();
    let program = match worker.build(&problem, invocation.workspace.only_solution(&problem)?) {
        Ok(program) => program,
        Err(BuildError::Rejected(complaint)) => return Ok(Ran::NotCompiled(complaint)),
        Err(error) => bail!(error),
    };
    on_start();
    let execution = worker.run_attached(&problem.rules, &program, case)?;
    Ok(match verdict::of_ending(&execution, program.limits(problem.rules.limits)) {
        Some(failure) => Ran::Failed(Box::new(failure)),
        None => Ran::Well,
    })
}

/// Starts the solution under its language's debugger, on a case's input. A debugger cannot work confined, so it is not.
pub fn in_debugger(mut invocation: Invocation, options: &Options) -> Result<Ran> {
    invocation.workspace.languages = invocation.workspace.languages.changed(|language| {
        language.debug_info_flags.0.extend_from_slice(&language.debugger_flags.0);
    });
    let problem = invocation.workspace.select_one(&invocation.request)?;
    let case = one_case(&problem, options.case.as_ref().context("a debugger needs a --case")?)?;
    let source = invocation.workspace.only_solution(&problem)?;
    let mut judge = invocation.unheard_judge()?;
    judge.mode = Mode { debug_info: true, ..options.mode() };
    let program = match judge.worker().build(&problem, source) {
        Ok(program) => program,
        Err(BuildError::Rejected(complaint)) => return Ok(Ran::NotCompiled(complaint)),
        Err(error) => bail!(error),
    };

    let folder = tempfile::TempDir::with_prefix("debug-")?;
    let input = problem.rules.named_files().input.as_deref().unwrap_or("input");
    std::fs::write(folder.path().join(input), plain_input(&problem.rules, &case.input, &case.name)?)?;
    let command = debugger_command(judge.builder.language_of(source)?, &program, source, input)?;
    // Ctrl-C is for the debugger.
    os::catch_interrupt();
    Command::new(&command[0])
        .args(&command[1..])
        .envs(program.env.iter().filter(|(name, _)| name != "PATH").cloned())
        .current_dir(&folder)
        .status()
        .with_context(|| format!("cannot start {}", command[0]))?;
    Ok(Ran::Well)
}

fn debugger_command(
    language: &Language,
    program: &Program,
    source: &Source,
    input: &str,
) -> Result<Vec<String>> {
    // A class is called by a driver, which is then the script to start.
    let script = match program.command.last() {
        Some(driver) if program.has_driver => driver.clone(),
        _ => std::path::absolute(&source.path)?.display().to_string(),
    };
    let values = vec![
        ("{input}".to_owned(), vec![input.to_owned()]),
        ("{source}".to_owned(), vec![script]),
        ("{command}".to_owned(), program.command.clone()),
        ("{interpreter}".to_owned(), program.command[..1].to_vec()),
    ];
    let commands: Vec<_> = language.debuggers.iter().map(|words| words.fill(&values)).collect();
    let is_installed =
        |command: &&Vec<String>| command.first().is_some_and(|name| which::which(name).is_ok());
    commands.iter().find(is_installed).cloned().with_context(|| {
        let remedy = match commands.first().and_then(|command| command.first()) {
            Some(name) => format!("install {name}, or set"),
            None => "set".to_owned(),
        };
        let name = &language.name;
        format!(
            "there is no debugger for {name}: {remedy} `debuggers` under [languages.{name}] in judge.toml"
        )
    })
}

fn one_case<'a>(problem: &'a Problem, name: &String) -> Result<&'a Case> {
    ensure!(
        !problem.rules.is_interactive(),
        "{} is interactive, so a case is no input for its solution",
        problem.name
    );
    let names = std::slice::from_ref(name);
    check_case_names(std::slice::from_ref(problem), names)?;
    match chosen_cases(problem, names)[..] {
        [only] => Ok(&problem.cases[only]),
        _ => bail!("`{name}` is several cases: name one"),
    }
}

/// A case whose input is in a temporary file. From a file, a function's input may be literals, as once it is saved.
fn unsaved_case(name: &str, input: &[u8]) -> Result<(Case, NamedTempFile)> {
    let file = NamedTempFile::with_prefix("input-")?;
    std::fs::write(&file, input)?;
    Ok((Case::new(name, Data::File(file.path().into()), None), file))
}

/// What `source` prints for the input.
pub fn answer(invocation: &Invocation, problem: &Problem, source: &Source, input: &[u8]) -> Result<Vec<u8>> {
    let judge = invocation.judge(Mode::default())?;
    let mut worker = judge.worker();
    let name = shown(&source.path);
    let program = worker.build(problem, source).map_err(|error| anyhow!("cannot build {name}: {error}"))?;
    let (case, _file) = unsaved_case("new", input)?;
    let execution = worker.run_case(&problem.rules, &program, &case)?;
    if let Some(failure) = verdict::of_ending(&execution, program.limits(problem.rules.limits)) {
        let said = format!("{}\n{}", failure.message, execution.stderr);
        bail!("no case was added, since {name} failed: {}", said.trim_end());
    }
    Content::Written(&execution.output.with_context(|| format!("{name} wrote no output file"))?).read_all()
}

/// Holds the input of a case that is to be added to the problem's specs. One that is only a guess proves nothing.
pub fn ensure_valid(problem: &Problem, name: Option<&str>, input: &[u8]) -> Result<()> {
    let mut specs = Vec::new();
    if let Some(path) = &problem.authoring.spec {
        specs.push((path, Spec::load(path)?));
    }
    let (case, _file) = unsaved_case(name.unwrap_or("new"), input)?;
    for own in problem.authoring.group_specs.iter().filter(|own| case.is_in(&own.folder)) {
        specs.push((&own.path, Spec::parse(&shown(&own.path), &own.text)?));
    }
    for (path, spec) in specs.iter().filter(|(_, spec)| !spec.is_guessed()) {
        let plain = plain_input(&problem.rules, &case.input, &case.name)?;
        spec.validate(&plain)
            .with_context(|| format!("no case was added, since the input breaks {}", shown(path)))?;
    }
    Ok(())
}
