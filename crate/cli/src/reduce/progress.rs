//! Shows how far a reduction is.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use shaderlens_reduce::{Candidate, Reducer};

use crate::terminal;

/// How often progress is shown on a terminal, and how often in a log.
const REDRAW: Duration = Duration::from_millis(100);
const LOG: Duration = Duration::from_secs(10);

/// A line on standard error that says how far the reduction is.
pub struct Progress {
    pub start: Instant,
    shown: Instant,
    is_terminal: bool,
    /// Whether the test has held for any program, and for a smaller one than the original.
    pub has_held: bool,
    pub has_improved: bool,
}

impl Progress {
    pub fn new() -> Self {
        let (start, is_terminal) = (Instant::now(), io::stderr().is_terminal());
        Self { start, shown: start, is_terminal, has_held: false, has_improved: false }
    }

    pub fn show(&mut self, reducer: &Reducer) {
        if self.shown.elapsed() >= if self.is_terminal { REDRAW } else { LOG } {
            self.clear();
            self.shown = Instant::now();
            let (size, end) = (size(reducer.best()), if self.is_terminal { "" } else { "\n" });
            terminal::say(&format!("{size} after {} tests: {}{end}", reducer.tests(), reducer.activity()));
        }
    }

    pub fn clear(&self) {
        if self.is_terminal && self.shown != self.start {
            terminal::say("\r\x1b[K");
        }
    }
}

pub fn size(program: &Candidate) -> String {
    match program.lines() {
        0 => format!("{} bytes", program.bytes()),
        1 => format!("1 line ({} bytes)", program.bytes()),
        lines => format!("{lines} lines ({} bytes)", program.bytes()),
    }
}
