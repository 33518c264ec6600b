//! The terminal, taken over and given back.

use std::io::{self, Write, stdout};

use anstream::{AutoStream, ColorChoice};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};

use super::frame::{Frame, Rect};
use super::styled::Line;
use crate::model::Status;

pub struct Display {
    /// What the terminal holds, unless that is unknown.
    shown: Option<Frame>,
    has_colour: bool,
}

impl Display {
    pub fn open() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            std::process::exit(Status::Unjudged as i32);
        }));
        let display = Self { shown: None, has_colour: AutoStream::choice(&stdout()) != ColorChoice::Never };
        take_over()?;
        Ok(display)
    }

    pub fn area() -> io::Result<Rect> {
        Ok(match terminal::size()? {
            // A terminal that was never told its size.
            (0, _) | (_, 0) => Rect::of_size(80, 24),
            (columns, rows) => Rect::of_size(columns, rows),
        })
    }

    /// Writes the rows that differ from the last frame's.
    pub fn show(&mut self, frame: Frame) -> io::Result<()> {
        let mut bytes = Vec::new();
        let before = match self.shown.take() {
            Some(shown) if shown.area == frame.area => shown,
            _ => {
                queue!(bytes, Clear(ClearType::All))?;
                Frame::empty(frame.area)
            }
        };
        for (y, (old, row)) in (0..).zip(before.rows.iter().zip(&frame.rows)) {
            if old == row {
                continue;
            }
            queue!(bytes, cursor::MoveTo(0, y), Clear(ClearType::CurrentLine))?;
            for (x, line) in row {
                queue!(bytes, cursor::MoveTo(*x, y))?;
                self.write_line(&mut bytes, line)?;
            }
        }
        self.shown = Some(frame);
        stdout().write_all(&bytes)?;
        stdout().flush()
    }

    /// Makes the next frame be written whole.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Lets another program have the terminal for a while.
    pub fn lend<R>(&mut self, program: impl FnOnce() -> R) -> io::Result<R> {
        give_back();
        let result = program();
        self.forget();
        take_over()?;
        Ok(result)
    }

    fn write_line(&self, bytes: &mut Vec<u8>, line: &Line) -> io::Result<()> {
        for run in line.letters.chunk_by(|left, right| left.1 == right.1) {
            let style = if self.has_colour { run[0].1 } else { run[0].1.fg_color(None) };
            let text: String = run.iter().map(|(c, _)| c).collect();
            write!(bytes, "{style}{text}{style:#}")?;
        }
        Ok(())
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        give_back();
    }
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    // Terminals disagree on the width of some characters, so a row may be longer than it was measured.
    execute!(stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
    // Where this is lacking, a paste comes as keys.
    let _ = execute!(stdout(), EnableBracketedPaste);
    Ok(())
}

/// Each step is tried even if another fails.
fn give_back() {
    let _ = execute!(stdout(), DisableBracketedPaste);
    let _ = execute!(stdout(), EnableLineWrap, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
