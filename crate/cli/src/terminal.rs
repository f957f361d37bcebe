//! Standard error, and making users' text safe to show on a terminal.

use std::env;
use std::io::{self, IsTerminal, Write};

/// Whether messages are coloured: only on a terminal that can show it, and never under `NO_COLOR`.
pub fn has_colour() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// One line of `text`, with a visible character for each that moves the cursor, starts an escape sequence or turns
/// the direction of writing. Tabs stay.
pub fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |character: char| match character {
        '\t' => character,
        '\0'..='\x1f' => {
            char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}
