//! All that the screen knows, and how events change it. Its texts are painted, and safe on a terminal.

use std::collections::{HashMap, HashSet};

use super::sheet::Sheet;
use crate::model::{Event, Level, RoundEvent, Task};
use crate::report::terminal::views::{ScaleView, StressView, SubmitView, View};
use crate::report::terminal::{DIM, RED, YELLOW, arrival, paint, safe, verdict};
use crate::support::text;

/// How much of the end of a log is kept.
const MOST_LOG_BYTES: usize = 32 << 10;

#[derive(Default)]
pub struct State {
    pub port: Option<u16>,
    pub is_debug: bool,
    pub listed: Vec<String>,
    pub current: String,
    pub sheets: HashMap<String, Sheet>,
    /// The problems that the next task is about.
    in_focus: Vec<String>,
    running: Option<Running>,
    /// The last problem to be sent to its site.
    pub submitted: String,
    /// What the running task is doing.
    pub activity: String,
    /// The last test's warnings and errors.
    pub notes: String,
    /// What the last other task said, and then the site.
    pub log: String,
    /// The warnings among the log's lines.
    log_warnings: String,
    /// The latest news, until the next key.
    pub message: String,
    pub pane: Pane,
    /// How many lines of the pane are above the screen.
    pub scroll: usize,
    /// How many it showed when it was last drawn.
    pub pane_rows: usize,
    pub prompt: Option<Prompt>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pane {
    #[default]
    Case,
    Log,
    Help,
}

/// What takes the keys for now.
pub enum Prompt {
    Question(String),
    NewCase(NewCase),
}

#[derive(Default)]
pub struct NewCase {
    /// It stays the same, whatever is saved meanwhile.
    pub problem: String,
    /// Set once the input is complete, and the expected output is being typed.
    pub input: Option<String>,
    pub typed: String,
}

struct Running {
    task: Task,
    /// For a task that writes the log.
    view: Option<Box<dyn View>>,
}

impl State {
    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheets.get(&self.current)
    }

    pub fn show(&mut self, pane: Pane) {
        self.pane = pane;
        self.scroll = 0;
    }

    pub fn hear_round(&mut self, event: RoundEvent) {
        match event {
            RoundEvent::Listed(names) => {
                self.listed = names.to_vec();
                let listed: HashSet<_> = names.iter().collect();
                self.sheets.retain(|name, _| listed.contains(name));
                if !names.contains(&self.current) {
                    self.current = names.first().cloned().unwrap_or_default();
                }
            }
            RoundEvent::Read(problems) => {
                self.in_focus = problems.iter().map(|problem| problem.name.clone()).collect();
                for problem in problems {
                    self.sheets.entry(problem.name.clone()).or_default().read(problem);
                }
                if problems.is_empty() {
                    self.clear_results();
                }
            }
            RoundEvent::TurnedTo(name) => {
                if self.current != name {
                    name.clone_into(&mut self.current);
                    self.notes.clear();
                    self.message.clear();
                    self.show(Pane::Case);
                }
            }
            RoundEvent::Saved(_) => self.withdraw_question(),
            RoundEvent::Received(received) => self.message = arrival(received),
            RoundEvent::Asked(question) => {
                if self.prompt.is_none() {
                    self.prompt = Some(Prompt::Question(safe(question)));
                }
            }
            RoundEvent::Failed(error) => self.fail(error),
            RoundEvent::Idle => {}
        }
    }

    pub fn begin(&mut self, task: &Task) {
        self.withdraw_question();
        let (activity, view): (_, Option<Box<dyn View>>) = match task {
            Task::Test | Task::Case(_) => ("judging", None),
            Task::Inspect(_) => {
                // The player did not ask for it, so it shows nothing unless it finds something.
                self.running = Some(Running { task: task.clone(), view: None });
                return;
            }
            Task::Add { .. } | Task::Accept { .. } => ("writing", None),
            Task::Stress => ("stress test", Some(Box::new(StressView::default()))),
            Task::Scale => ("measuring", Some(Box::new(ScaleView::default()))),
            Task::Copy | Task::Submit => ("bundling", Some(Box::new(SubmitView))),
        };
        activity.clone_into(&mut self.activity);
        self.notes.clear();
        if view.is_some() {
            self.log.clear();
            self.show(Pane::Log);
        } else if matches!(task, Task::Case(_)) {
            self.log = paint(DIM, "stderr\n");
        } else if *task == Task::Test {
            self.clear_results();
            if self.pane == Pane::Log {
                // They say how far the case that a stress test has just saved can be trusted.
                self.message = std::mem::take(&mut self.log_warnings);
                self.show(Pane::Case);
            }
        }
        self.log_warnings.clear();
        self.running = Some(Running { task: task.clone(), view });
    }

    pub fn end(&mut self) {
        self.running = None;
        self.activity.clear();
    }

    pub fn hear_task(&mut self, event: Event) {
        let Some(running) = &mut self.running else { return };
        let is_quiet = matches!(running.task, Task::Inspect(_));
        match (event, &mut running.view) {
            (Event::Explained(subject, part), None) => {
                if let Some(sheet) = self.sheets.get_mut(&subject.problem.name) {
                    sheet.explain(subject, part);
                }
            }
            _ if is_quiet => {}
            (Event::Status(status), _) => self.activity = safe(status),
            (Event::Progress { unit, done, total }, _) => self.activity = format!("{done}/{total} {unit}"),
            (Event::Note(level, message), Some(_)) => {
                let line = note(level, message);
                self.add_to_log(&line);
                if level == Level::Warning {
                    self.log_warnings += &(line + "\n");
                }
            }
            (Event::Note(Level::Info, message), None) => self.message = note(Level::Info, message),
            (Event::Note(level, message), None) => self.notes += &(note(level, message) + "\n"),
            (_, Some(view)) => {
                if let Some(lines) = view.show(event) {
                    self.add_to_log(&lines);
                }
            }
            (_, None) => {
                let is_whole = running.task == Task::Test;
                self.record(event, is_whole);
            }
        }
    }

    /// News from the listener, or from a site.
    pub fn hear_aside(&mut self, event: Event) {
        let news = match event {
            Event::Note(level, message) => Some(note(level, message)),
            _ => SubmitView.show(event).map(|verdict| format!("{}: {verdict}", safe(&self.submitted))),
        };
        if let Some(news) = news {
            self.add_to_log(&news);
            self.message = news;
        }
    }

    fn record(&mut self, event: Event, is_whole: bool) {
        match event {
            Event::BuildStarted(_) => self.activity = "compiling".into(),
            Event::Built { .. } => self.activity = "running".into(),
            Event::Stderr(written) => {
                self.log += &text::printable(written);
                self.trim_log();
                self.pane = Pane::Log;
            }
            Event::CaseJudged(subject, result) => {
                if let Some(sheet) = self.sheets.get_mut(&subject.problem.name) {
                    sheet.record_case(subject, result);
                }
            }
            Event::Judged(subject, outcome) => {
                let Some(sheet) = self.sheets.get_mut(&subject.problem.name) else { return };
                if is_whole || outcome.cases.is_empty() {
                    // A replay has cases that the problem's folder does not.
                    sheet.read(subject.problem);
                    sheet.record(outcome);
                } else {
                    for result in &outcome.cases {
                        sheet.record_case(subject, result);
                        // The pane may be full of the case's stderr.
                        self.message = format!("{} {}", verdict(result.verdict), safe(&result.name));
                    }
                }
            }
            _ => {}
        }
    }

    fn fail(&mut self, error: &str) {
        let error = note(Level::Error, error);
        if self.pane == Pane::Log {
            self.add_to_log(&error);
        }
        self.notes = error + "\n";
    }

    /// A problem that can no longer be read is not in focus, but is still the current one.
    fn clear_results(&mut self) {
        let unreadable = if self.in_focus.is_empty() { Some(&self.current) } else { None };
        for name in self.in_focus.iter().chain(unreadable) {
            if let Some(sheet) = self.sheets.get_mut(name) {
                sheet.clear();
            }
        }
    }

    fn withdraw_question(&mut self) {
        if matches!(self.prompt, Some(Prompt::Question(_))) {
            self.prompt = None;
            self.message = "Nothing was submitted, since a file has changed.".into();
        }
    }

    fn add_to_log(&mut self, lines: &str) {
        self.log += lines;
        self.log.push('\n');
        self.trim_log();
    }

    fn trim_log(&mut self) {
        if self.log.len() > 2 * MOST_LOG_BYTES {
            let start = self.log.floor_char_boundary(self.log.len() - MOST_LOG_BYTES);
            self.log.replace_range(..start, "…");
        }
    }
}

fn note(level: Level, message: &str) -> String {
    let message = text::printable(message);
    match level {
        Level::Aside => paint(DIM, message),
        Level::Info => message,
        Level::Warning => format!("{} {message}", paint(YELLOW.bold(), "note:")),
        Level::Error => format!("{} {message}", paint(RED.bold(), "error:")),
    }
}
