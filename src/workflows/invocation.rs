//! What every workflow is given.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use super::{generate, verify};
use crate::engine::Judge;
use crate::engine::compile::{Builder, Mode};
use crate::formats::packages;
use crate::formats::workspace::{Request, Selection, Workspace};
use crate::model::{Event, Events, Problem};
use crate::os;

pub struct Invocation {
    pub workspace: Workspace,
    pub request: Request,
    /// One for each core, when unset.
    pub threads: Option<usize>,
    /// Once set, all runs and builds stop.
    pub cancel: Arc<AtomicBool>,
    pub events: Events,
}

impl Invocation {
    /// One in the workspace that the request is about. Nobody hears its events yet.
    pub fn new(request: Request) -> Result<Self> {
        let workspace = Workspace::of(&request)?;
        Ok(Self { workspace, request, threads: None, cancel: Arc::default(), events: Events::unheard() })
    }

    /// The problems that the request is about, each ready to judge.
    pub fn select(&self) -> Result<Selection> {
        let mut selection = self.read(&self.request)?;
        self.prepare_all(&mut selection);
        Ok(selection)
    }

    /// Leaves out the problems that cannot be made ready.
    pub fn prepare_all(&self, selection: &mut Selection) {
        let Selection { problems, errors, .. } = selection;
        problems.retain_mut(|problem| {
            let known = problem.errors.len();
            let prepared = self.complete(problem);
            errors.extend_from_slice(&problem.errors[known..]);
            prepared.map_err(|error| errors.push(format!("{error:#}"))).is_ok()
        });
    }

    /// The problems as their files give them. None is fit to judge before `prepare`.
    pub fn read(&self, request: &Request) -> Result<Selection> {
        let request = &self.with_contests_opened(request);
        let mut selection = self.workspace.select(request)?;
        let listings = selection.problems.iter().filter_map(|problem| problem.generation.listing.as_ref());
        let listings: Vec<_> = listings.collect();
        if listings.is_empty() {
            return Ok(selection);
        }
        let judge = self.unheard_judge()?;
        let failures =
            listings.into_iter().filter_map(|listing| generate::save_listing(&judge, listing).err());
        let failures: Vec<_> = failures.map(|error| format!("{error:#}")).collect();
        selection = self.workspace.select(request)?;
        selection.problems.retain(|problem| problem.generation.listing.is_none());
        selection.errors.extend(failures);
        Ok(selection)
    }

    /// A folder that holds packages stands for each of them.
    fn with_contests_opened(&self, request: &Request) -> Request {
        let opened = |path: &PathBuf| {
            let is_name = path.to_str().is_some_and(|name| self.workspace.path_named(name).is_some());
            let inner = if is_name { Vec::new() } else { packages::of_contest(path) };
            if inner.is_empty() { vec![path.clone()] } else { inner }
        };
        let mut problems: Vec<_> = request.problems.iter().flat_map(opened).collect();
        if problems.is_empty() && request.solution.is_none() && self.workspace.root.is_none() {
            problems = packages::of_contest(Path::new("."));
        }
        Request { problems, ..request.clone() }
    }

    /// Makes a problem's missing inputs and answers, and lets its groups be scored. Any lack is an error.
    pub fn prepare(&self, problem: &mut Problem) -> Result<()> {
        let known = problem.errors.len();
        self.complete(problem)?;
        ensure!(problem.errors.len() == known, "{}", problem.errors[known..].join("\n"));
        Ok(())
    }

    fn complete(&self, problem: &mut Problem) -> Result<()> {
        if !problem.generation.recipes.is_empty() {
            let mut judge = self.unheard_judge()?;
            judge.events = self.events.clone();
            generate::complete(&judge, problem)?;
        }
        if let Some(scoring) = &mut problem.scoring
            && scoring.root.has_scorer()
        {
            scoring.scorers = Some(self.unheard_judge()?.into_scorers());
        }
        Ok(())
    }

    /// For a command that works on one problem. It is prepared, and its time limit is settled.
    pub fn one_problem(&self) -> Result<Problem> {
        let mut problem = self.workspace.select_one(&self.request)?;
        if let Some(listing) = &problem.generation.listing {
            generate::save_listing(&self.unheard_judge()?, listing)?;
            problem = self.workspace.select_one(&self.request)?;
        }
        // A solution that fails to give an answer may be just what the command is to look into.
        let known = problem.errors.len();
        self.complete(&mut problem)?;
        for error in &problem.errors[known..] {
            self.events.warning(error);
        }
        self.settle_time_limit(&mut problem)?;
        Ok(problem)
    }

    /// A judge that builds solutions this way. It warns if the system cannot confine them.
    pub fn judge(&self, mode: Mode) -> Result<Judge> {
        if os::SHOULD_CONFINE && !os::confinement().is_complete() {
            self.events.warning(
                "this kernel cannot confine programs, so run only code that you trust (see `judge doctor`)",
            );
        }
        let mut judge = self.unheard_judge()?;
        judge.mode = mode;
        judge.events = self.events.clone();
        Ok(judge)
    }

    /// Gives a package that has no time limit the one that its solutions imply.
    pub fn settle_time_limit(&self, problem: &mut Problem) -> Result<()> {
        if problem.time_rule.is_none() {
            return Ok(());
        }
        let (mut judge, events) = (self.unheard_judge()?, self.events.clone());
        judge.events = Events::new(move |event| {
            if let Event::Progress { done, total, .. } = event {
                events.tell(Event::Progress { unit: "runs for the time limit", done, total });
            }
        });
        if let Some(explanation) = verify::derive_time_limit(&judge, problem) {
            self.events.warning(explanation);
        }
        Ok(())
    }

    /// One for work that is no part of the command's results.
    pub fn unheard_judge(&self) -> Result<Judge> {
        let builder = Builder::new(self.workspace.languages.clone(), self.workspace.root.clone())?;
        let mut judge = Judge::new(builder, Events::unheard());
        judge.threads = self.threads.unwrap_or(judge.threads);
        judge.cancel = self.cancel.clone();
        Ok(judge)
    }
}
