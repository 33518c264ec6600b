//! Lays the state out: the problems on top, the cases beside or above the pane, and the keys at the bottom.

use super::detail;
use super::frame::{Frame, Rect};
use super::keys::KEYS;
use super::sheet::Sheet;
use super::state::{Pane, Prompt, State};
use super::styled::{Line, line, wrapped};
use crate::model::Verdict;
use crate::report::terminal::{BOLD, DIM, YELLOW, paint, safe, verdict};
use crate::support::{files, text};

/// On a narrower screen, the cases go above the pane.
const WIDE: u16 = 72;
const CASE_COLUMNS: u16 = 23;
const MOST_MESSAGE_ROWS: usize = 4;
/// The room that a problem's tab needs for a letter of its name and its verdict.
const LEAST_TAB_COLUMNS: usize = 7;

pub fn draw(state: &mut State, frame: &mut Frame) {
    let mut rest = frame.area;
    let columns = rest.width;
    let rule = || line(&paint(DIM, "─".repeat(columns.into())));
    let top = [line(&tabs(state, columns.into())), line(&heading(state, columns.into())), rule()];
    frame.put(rest.take_top(3), &top);

    let mut bottom = vec![rule()];
    bottom.extend(bottom_lines(state, rest));
    let rows = (bottom.len() as u16).min(rest.height);
    rest.height -= rows;
    frame.put(Rect { y: rest.bottom(), height: rows, ..rest }, &bottom);

    let is_typing = matches!(state.prompt, Some(Prompt::NewCase(_)));
    if let Some(sheet) = state.sheet()
        && !sheet.problem.cases.is_empty()
        && state.pane == Pane::Case
        && !is_typing
    {
        if columns >= WIDE {
            let area = rest.take_left(CASE_COLUMNS);
            frame.put(area, &cases(sheet, area));
            frame.put(rest.take_left(1), &vec![line(&paint(DIM, "│")); area.height.into()]);
        } else {
            let rows = sheet.problem.cases.len().min(usize::from(rest.height / 3).max(1));
            let area = rest.take_top(rows as u16);
            frame.put(area, &cases(sheet, area));
            frame.put(rest.take_top(1), &[rule()]);
        }
    }
    pane(state, frame, rest, is_typing);
}

fn pane(state: &mut State, frame: &mut Frame, area: Rect, shows_end: bool) {
    let lines = wrapped(&detail::text(state), area.width);
    state.pane_rows = area.height.into();
    let last_scroll = lines.len().saturating_sub(state.pane_rows);
    state.scroll = state.scroll.min(last_scroll);
    let scroll = if shows_end { last_scroll } else { state.scroll };
    frame.put(area, &lines[scroll..]);
    if scroll < last_scroll {
        // It goes on the rule under the pane.
        let more = line(&format!(" PgDn: {} ", text::count(last_scroll - scroll, "more line")));
        let width = (more.width() as u16).min(area.width);
        frame.put(Rect { x: area.right() - width, y: area.bottom(), width, height: 1 }, &[more]);
    }
}

/// As many problems as fit, around the current one.
fn tabs(state: &State, columns: usize) -> String {
    if state.listed.is_empty() {
        return paint(BOLD, " judge");
    }
    let place = state.listed.iter().position(|name| *name == state.current).unwrap_or(0);
    let mut name_columns = 30;
    let mut shown = window(place, state.listed.len(), (columns / LEAST_TAB_COLUMNS).max(1));
    loop {
        let tabs: String =
            state.listed[shown.clone()].iter().map(|name| tab(state, name, name_columns)).collect();
        let before = if shown.start > 0 { "‹" } else { "" };
        let after = if shown.end < state.listed.len() { "›" } else { "" };
        let tabs = format!("{before}{tabs}{after}");
        if line(&tabs).width() <= columns || shown.len() == 1 && name_columns == 1 {
            return tabs;
        } else if name_columns > 1 {
            name_columns -= 1;
        } else {
            shown = window(place, state.listed.len(), shown.len() - 1);
        }
    }
}

fn tab(state: &State, name: &str, name_columns: usize) -> String {
    let mut label = safe(name.chars().take(name_columns).collect::<String>().trim_end_matches('-'));
    let outcome = state.sheets.get(name).and_then(|sheet| sheet.outcome.as_ref());
    if let Some(outcome) = outcome {
        // A brute force's verdict must not pass for the solution's.
        let stem = files::stem(&outcome.solution);
        if text::fold_name(&stem) != text::fold_name(name) {
            label += &format!("/{}", safe(text::shorten(&stem, 8)));
        }
    }
    let mark = mark(outcome.map(|outcome| outcome.verdict));
    if name == state.current {
        format!("{} {mark}", paint(BOLD.invert(), format_args!("[{label}]")))
    } else {
        format!(" {label} {mark} ")
    }
}

/// The solution on the left, and how it is doing on the right.
fn heading(state: &State, columns: usize) -> String {
    let mut facts = Vec::new();
    if state.is_debug {
        facts.push(paint(YELLOW, "debug"));
    }
    let outcome = state.sheet().and_then(|sheet| sheet.outcome.as_ref());
    if !state.activity.is_empty() {
        facts.push(format!("{}…", state.activity));
    } else if let Some(outcome) = outcome
        && let Some(slowest) = outcome.slowest()
    {
        let passed = outcome.cases.iter().filter(|case| case.verdict == Verdict::Ac).count();
        facts.push(format!("{passed}/{} passed", outcome.cases.len()));
        if columns >= WIDE.into() {
            let time = text::duration(slowest.usage.cpu);
            facts.push(paint(DIM, format_args!("{time} of {}", text::duration(outcome.limits.time))));
        }
    }
    let facts = facts.join("  ");
    let room = columns.saturating_sub(line(&facts).width() + 1);
    let subject = match (state.sheet().and_then(|sheet| sheet.solution.as_ref()), state.port) {
        (Some(path), _) if files::shown(path).chars().count() < room => safe(files::shown(path)),
        (Some(path), _) => safe(text::shorten(&files::name(path), room.saturating_sub(2))),
        (None, Some(port)) if state.listed.is_empty() => format!("Listening on port {port}."),
        (None, _) => String::new(),
    };
    let subject = format!(" {subject}");
    format!("{subject}{}{facts}", " ".repeat(room.saturating_sub(line(&subject).width())))
}

fn cases(sheet: &Sheet, area: Rect) -> Vec<Line> {
    let name_columns = usize::from(area.width).saturating_sub(13).max(2);
    let mut lines = Vec::new();
    for index in window(sheet.chosen, sheet.problem.cases.len(), area.height.into()) {
        let name = &sheet.problem.cases[index].name;
        let result = sheet.results.get(name);
        let time = result.map(|result| text::duration(result.usage.cpu)).unwrap_or_default();
        let mut name = format!("{:name_columns$}", name_end(&safe(name), name_columns));
        let mut pointer = ' ';
        if index == sheet.chosen {
            name = paint(BOLD.invert(), name);
            pointer = '>';
        }
        let mark = mark(result.map(|result| result.verdict));
        lines.push(line(&format!("{pointer}{mark} {name}{}", paint(DIM, format_args!("{time:>7}")))));
    }
    lines
}

/// Cases' names differ at their ends.
fn name_end(name: &str, columns: usize) -> String {
    let length = name.chars().count();
    if length <= columns {
        return name.to_owned();
    }
    format!("…{}", name.chars().skip(length + 1 - columns).collect::<String>())
}

fn mark(judged: Option<Verdict>) -> String {
    judged.map_or(paint(DIM, "·  "), verdict)
}

/// A question is shown whole, and in place of the keys.
fn bottom_lines(state: &State, room: Rect) -> Vec<Line> {
    let mut lines = wrapped(&state.message, room.width);
    lines.truncate(MOST_MESSAGE_ROWS);
    match &state.prompt {
        Some(Prompt::Question(question)) => {
            return wrapped(&paint(BOLD, format_args!("{question} [y/N]")), room.width);
        }
        Some(Prompt::NewCase(case)) => {
            let what = if case.input.is_none() { "the input" } else { "the expected output (or nothing)" };
            let request = format!("Paste or type {what}, then press Ctrl-D. Esc gives up.");
            lines.extend(wrapped(&paint(BOLD, request), room.width));
        }
        None => {
            let mut keys = key_lines(&KEYS, room.width);
            if keys.len() > usize::from(room.height / 4) {
                keys = key_lines(&KEYS[KEYS.len() - 2..], room.width);
            }
            lines.extend(keys);
        }
    }
    lines
}

fn key_lines(keys: &[(&str, &str, &str)], columns: u16) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (key, word, _) in keys.iter().filter(|(_, word, _)| !word.is_empty()) {
        let entry = line(&format!(" {} {} ", paint(BOLD, key), paint(DIM, word)));
        match lines.last_mut() {
            Some(last) if last.width() + entry.width() <= columns.into() => {
                last.letters.extend(entry.letters)
            }
            _ => lines.push(entry),
        }
    }
    lines
}

/// At most `size` of `count` places, with `place` near their middle.
fn window(place: usize, count: usize, size: usize) -> std::ops::Range<usize> {
    let start = place.saturating_sub(size / 2).min(count.saturating_sub(size));
    start..count.min(start + size)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Case, Data, Problem, RoundEvent};

    proptest! {
        #![proptest_config(crate::support::seeded(128))]
        #[test]
        fn any_text_stays_text_at_any_size(text in "(?s)(.|\x1b\\[2J){1,40}", width in 1..100u16, height in 1..30u16) {
            let cases = vec![Case::new(&text, Data::bytes(&text), None); 3];
            let mut state = State::default();
            state.hear_round(RoundEvent::Listed(&vec![text.clone(); 20]));
            state.hear_round(RoundEvent::Read(&[Problem { name: text.clone(), cases, ..Problem::default() }]));
            state.hear_round(RoundEvent::Failed(&text));
            let mut frame = Frame::empty(Rect::of_size(width, height));
            draw(&mut state, &mut frame);
            for (column, line) in frame.rows.iter().flatten() {
                prop_assert!(!line.letters.iter().any(|(letter, _)| letter.is_control()));
                prop_assert!(usize::from(*column) + line.width() <= width.into());
            }
        }
    }
}
