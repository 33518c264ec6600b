//! Judges many authors' files into a store of results, and reads the table back from it.
//!
//! Nothing but the store joins one run to the next, or one shard to another: each process works
//! out the same list of tasks, does those of its share that the store lacks, and reports from the store.

mod alike;
mod assemble;
mod causes;
mod changes;
mod judging;
mod key;
mod matching;
mod outputs;
mod receive;
mod remarks;
mod results;
mod store;
mod submissions;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::key::CaseKey;
use self::store::{Record, Store};
use self::submissions::{Class, Submission};
use super::Invocation;
use super::cluster::{JobArray, Shard, Slurm};
use crate::engine::Judge;
use crate::engine::compile::Mode;
use crate::formats::workspace::{Request, Selection};
use crate::model::{ByContent, Conclusion, Course, Event, Events, Problem};
use crate::os;
use crate::support::files::{self, shown};
use crate::support::fingerprint::Fingerprint;
use crate::support::text::count;

pub struct Options {
    /// A folder or a zip.
    pub submissions: PathBuf,
    /// Whether all of that is to be one author's.
    pub is_one_author: bool,
    /// A folder of the judge's own, which may lie among the submissions.
    pub feedback: Option<PathBuf>,
    pub results: PathBuf,
    pub shard: Option<Shard>,
    pub slurm: Option<Slurm>,
    /// Whether to go on where programs cannot be confined.
    pub unconfined: bool,
}

pub fn run(invocation: &Invocation, options: Options) -> Result<()> {
    let may_run_here = options.unconfined || os::confinement().is_complete();
    ensure!(
        may_run_here || options.slurm.is_some(),
        "this system cannot confine programs, so a submission could read the answers or change your files \
         (see `judge doctor`); add --unconfined if you trust them all"
    );
    ensure!(
        options.submissions.is_dir()
            || options.submissions.is_file() && files::extension(&options.submissions) == "zip",
        "{} is not a folder or a zip: name the one that has a folder for each author",
        shown(&options.submissions)
    );
    for folder in options.feedback.iter().chain([&options.results]) {
        invocation.workspace.check_outside_cases(folder)?;
    }
    let every_problem = Request { problems: Vec::new(), ..invocation.request.clone() };
    let Selection { problems, mut errors, .. } = invocation.read(&every_problem)?;
    ensure!(!problems.is_empty(), "{}", errors.join("\n"));
    let events = &invocation.events;
    let mut judge = invocation.judge(Mode { sealed: true, ..Mode::default() })?;
    judge.events = counting_no_cases(events.clone());
    let store = Store::open(&options.results, &problems)?;
    let grading = Grading::plan(invocation, &judge, &store, &options, problems)?;
    store.guard_records()?;
    if grading.class.submissions.is_empty() {
        let folder = shown(&options.submissions);
        errors.push(format!("there is nothing to judge: put each file at {folder}/AUTHOR/PROBLEM.EXT"));
    }

    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let missing = grading.missing(shard)?;
    let programs = count(missing.len(), "distinct program");
    let work = if missing.is_empty() {
        "nothing new to judge".to_owned()
    } else if let Some(slurm) = options.slurm {
        let array =
            JobArray { slurm, logs: store.guarded_folder("slurm")?, unit: "programs on Slurm", events };
        errors.extend(array.run(&missing, |task| grading.is_tried(task))?);
        format!("gave Slurm {programs}")
    } else {
        if os::confinement().is_complete() && !os::can_hide_files() {
            events.warning(
                "without root or user namespaces, a submission can learn the names and sizes of the cases",
            );
        }
        format!("judged {programs} in {}", count(grading.judge(&missing)?, "run"))
    };

    if may_run_here && (options.feedback.is_some() || options.is_one_author) {
        grading.find_causes(invocation)?;
    }
    let (submissions, marks) = grading.tell_results(shard, &mut errors)?;
    let mut course = Course::default();
    if shard == Shard::WHOLE {
        course = grading.course();
    }
    events.tell(Event::Concluded(&Conclusion::Grade(course.clone())));
    if shard == Shard::WHOLE {
        grading.tell_changes(&marks)?;
    }
    remarks::tell(events, &grading.class, &course);
    for error in errors {
        events.error(error);
    }
    let share = options.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    events.warning(format_args!("{}{share}; {work}", count(submissions, "submission")));
    Ok(())
}

/// The engine counts the cases of one batch, which says little about the whole class.
fn counting_no_cases(events: Events) -> Events {
    Events::new(move |event| {
        if !matches!(event, Event::Progress { unit: "cases", .. }) {
            events.tell(event);
        }
    })
}

struct Grading<'a> {
    judge: &'a Judge,
    store: &'a Store,
    problems: Vec<Problem>,
    /// For each problem. They are absent where it has no submission or cannot be judged.
    case_keys: Vec<Vec<CaseKey>>,
    class: Class,
    /// In an order that depends only on the submissions.
    tasks: Vec<Task>,
    /// For each submission.
    task_of: Vec<usize>,
}

/// One source on one problem, however many authors handed it in.
struct Task {
    /// The first submission that has it.
    submission: usize,
    /// The key of its record, or why it cannot be judged here.
    key: Result<Fingerprint, String>,
}

impl<'a> Grading<'a> {
    fn plan(
        invocation: &Invocation,
        judge: &'a Judge,
        store: &'a Store,
        options: &Options,
        mut problems: Vec<Problem>,
    ) -> Result<Self> {
        let folder = &options.submissions;
        let folder = dunce::canonicalize(folder).with_context(|| format!("cannot read {}", shown(folder)))?;
        ensure!(folder != store.folder(), "--out must not be the folder of submissions");
        let languages = judge.builder.languages();
        let delivery = receive::receive(&folder, store, options, &problems, languages, &judge.events)?;
        let class = Class::of(delivery, &problems, languages, store)?;

        // A submission for one problem may not see another's answers either.
        let mut secrets = vec![folder, store.folder().to_owned()];
        for problem in &problems {
            secrets.extend(problem.secrets.iter().cloned());
            secrets.extend(linked_files(problem));
        }
        let mut settings = Vec::new();
        let mut case_keys = Vec::new();
        for (index, problem) in problems.iter_mut().enumerate() {
            let mut keys = Vec::new();
            if class.submissions.iter().any(|submission| submission.problem == index) {
                let prepared = prepare(invocation, judge, store, problem, &mut keys);
                settings.push(Some(prepared.map_err(|error| format!("{error:#}"))));
            } else {
                settings.push(None);
            }
            case_keys.push(keys);
            problem.secrets.clone_from(&secrets);
        }

        let likeness = |&index: &usize| {
            let Submission { problem, content, .. } = &class.submissions[index];
            (*problem, content)
        };
        let mut order: Vec<_> = (0..class.submissions.len()).collect();
        order.sort_by_key(likeness);
        let mut tasks = Vec::new();
        let mut task_of = vec![0; order.len()];
        for copies in order.chunk_by(|a, b| likeness(a) == likeness(b)) {
            let (problem, content) = likeness(&copies[0]);
            let Submission { source, is_program, .. } = &class.submissions[copies[0]];
            let build = if *is_program {
                judge.builder.identity(source, &problems[problem].rules).map(Some)
            } else {
                Ok(None)
            };
            let key = match (&settings[problem], build) {
                (Some(Err(cause)), _) => Err(cause.clone()),
                (_, Err(error)) => Err(format!("{error:#}")),
                (settings, Ok(build)) => {
                    Fingerprint::of((settings, build, content)).map_err(|error| format!("{error:#}"))
                }
            };
            copies.iter().for_each(|&copy| task_of[copy] = tasks.len());
            tasks.push(Task { submission: copies[0], key });
        }
        Ok(Self { judge, store, problems, case_keys, class, tasks, task_of })
    }

    fn course(&self) -> Course {
        let most = |problem: &Problem| Some(problem.scoring.as_ref()?.root.max.unwrap_or(f64::INFINITY));
        Course {
            authors: self.class.authors.clone(),
            problems: self.problems.iter().map(|problem| (problem.name.clone(), most(problem))).collect(),
            alike: self.class.alike(&self.problems),
        }
    }

    /// The tasks of a share that the store lacks results for, in order.
    fn missing(&self, shard: Shard) -> Result<Vec<usize>> {
        let mut missing = Vec::new();
        for task in (0..self.tasks.len()).filter(|&task| shard.holds(task)) {
            if self.tasks[task].key.is_ok()
                && !self.sound_record(task)?.lacking(self.keys_of(task)).is_empty()
            {
                missing.push(task);
            }
        }
        Ok(missing)
    }

    /// Whether every case of a task has been tried, even if that ended in a judge error.
    fn is_tried(&self, task: usize) -> bool {
        self.record(task).is_ok_and(|record| record.lacking(self.keys_of(task)).is_empty())
    }

    fn record(&self, task: usize) -> Result<Record> {
        self.tasks[task].key.as_ref().map_or(Ok(Record::default()), |key| self.store.load(key))
    }

    fn submission_of(&self, task: usize) -> &Submission {
        &self.class.submissions[self.tasks[task].submission]
    }

    fn keys_of(&self, task: usize) -> &[CaseKey] {
        &self.case_keys[self.submission_of(task).problem]
    }
}

/// The files that a problem's cases are links to, where those lie outside its folder.
fn linked_files(problem: &Problem) -> Vec<PathBuf> {
    let folder = dunce::canonicalize(&problem.folder).unwrap_or_default();
    let real = problem.case_files().filter_map(|path| dunce::canonicalize(path).ok());
    real.filter(|path| !path.starts_with(&folder)).collect()
}

/// Settles a problem's limits, fills in the keys of its cases, and returns the key of its rules.
fn prepare(
    invocation: &Invocation,
    judge: &Judge,
    store: &Store,
    problem: &mut Problem,
    keys: &mut Vec<CaseKey>,
) -> Result<Fingerprint> {
    invocation.prepare(problem)?;
    ensure!(
        !problem.cases.is_empty() && problem.checks_any(problem.cases.iter()),
        "{} has no case with an expected output: put 1.in and 1.out there",
        shown(&problem.folder)
    );
    *keys = problem.cases.iter().map(CaseKey::of).collect::<Result<_>>()?;
    if let Some(rule) = &problem.time_rule {
        let timed: Vec<_> = rule.submissions.iter().map(|path| ByContent(path)).collect();
        let cases: Vec<_> = keys.iter().map(|case| &case.key).collect();
        let key = Fingerprint::of((&problem.name, rule.factor, rule.resolution, timed, cases))?;
        problem.rules.limits.time = store.time_limit(&key, || {
            invocation.settle_time_limit(problem)?;
            Ok(problem.rules.limits.time)
        })?;
    }
    Fingerprint::of((&problem.name, judge.fingerprint(&problem.rules)?))
}
