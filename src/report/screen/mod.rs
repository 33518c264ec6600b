//! The full screen of a round. It shows the events that it hears, and turns keys into commands.
//!
//! `state` is all that it knows, `keys` changes that, `draw` lays it out in a `frame`, and `display` puts it on the terminal.
//! No work is done on its thread, so a key is answered whatever is running.

mod detail;
mod display;
mod draw;
mod frame;
mod keys;
mod sheet;
mod state;
mod styled;

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{self, Event};

use self::display::Display;
use self::frame::Frame;
use self::keys::Action;
use self::state::State;
use crate::model::{Command, Events, RoundEvent, Task};
use crate::os;
use crate::support::lock;

/// The longest that news waits to be drawn. A key does not wait.
const FRAME: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Screen {
    state: Arc<Mutex<State>>,
    has_news: Arc<AtomicBool>,
}

impl Screen {
    /// `port` is the one that problems are received on.
    pub fn new(is_debug: bool, port: Option<u16>) -> Self {
        let screen = Self::default();
        screen.change(|state| {
            state.is_debug = is_debug;
            state.port = port;
        });
        screen
    }

    pub fn is_possible() -> bool {
        let is_dumb = std::env::var("TERM").as_deref() == Ok("dumb");
        std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !is_dumb
    }

    pub fn hear(&self, event: RoundEvent) {
        self.change(|state| state.hear_round(event));
    }

    /// For what belongs to no task.
    pub fn events(&self) -> Events {
        let screen = self.clone();
        Events::new(move |event| screen.change(|state| state.hear_aside(event)))
    }

    /// For the task that starts now.
    pub fn begin(&self, task: &Task) -> Events {
        self.change(|state| state.begin(task));
        let screen = self.clone();
        Events::new(move |event| screen.change(|state| state.hear_task(event)))
    }

    pub fn end(&self) {
        self.change(State::end);
    }

    /// Takes over the terminal until the player quits, a signal comes or the round is over.
    pub fn run(&self, send: impl Fn(Command), is_over: impl Fn() -> bool) -> Result<()> {
        let is_interrupted = os::catch_interrupt();
        let mut display = Display::open()?;
        while !is_over() && !is_interrupted.load(Ordering::Relaxed) {
            // A paste may come as thousands of keys, which need only one frame.
            if !event::poll(Duration::ZERO)? && self.has_news.swap(false, Ordering::Relaxed) {
                let mut frame = Frame::empty(Display::area()?);
                draw::draw(&mut lock(&self.state), &mut frame);
                display.show(frame)?;
            }
            if !event::poll(FRAME)? {
                continue;
            }
            let input = event::read()?;
            if matches!(input, Event::Resize(..)) {
                display.forget();
            }
            for action in self.change(|state| keys::respond(state, input)) {
                match action {
                    Action::Send(Command::Quit) => return Ok(()),
                    Action::Send(command) => send(command),
                    Action::Edit(path) => {
                        if let Err(error) = display.lend(|| os::edit(&path))? {
                            self.events().error(format_args!("cannot open an editor ({error}); set EDITOR"));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn change<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let result = change(&mut lock(&self.state));
        self.has_news.store(true, Ordering::Relaxed);
        result
    }
}
