//! Puts tokens on lines, with the white space that keeps them apart and, unless compact, readable.

use shaderlens_base::{Listing, Span};

const INDENT: &str = "    ";

pub struct Writer {
    listing: Listing,
    pub compact: bool,
    /// The levels by which the next line is indented.
    pub indent: usize,
    line_start: usize,
    /// Whether nothing has been put in the innermost braces yet, so that a blank line would separate nothing.
    at_opening: bool,
    /// The offset after the last `{`.
    last_brace: u32,
    wants_blank: bool,
}

impl Writer {
    pub fn new(compact: bool, nodes: usize) -> Self {
        let listing =
            Listing { text: String::with_capacity(nodes * 8 + 256), map: Vec::with_capacity(nodes + 16) };
        Self {
            listing,
            compact,
            indent: 0,
            line_start: 0,
            at_opening: false,
            last_brace: 0,
            wants_blank: false,
        }
    }

    pub fn finish(mut self) -> Listing {
        self.end_line();
        self.listing
    }

    pub fn offset(&self) -> u32 {
        self.listing.offset()
    }

    pub fn mark(&mut self, start: u32, source: Span) {
        // A space that only keeps two tokens apart belongs to neither.
        let separator = self.listing.text.as_bytes().get(start as usize) == Some(&b' ');
        self.listing.mark(start + u32::from(separator), source);
    }

    pub fn column(&self) -> usize {
        self.listing.text.len() - self.line_start
    }

    fn last(&self) -> u8 {
        self.listing.text.as_bytes().last().copied().unwrap_or(b'\n')
    }

    /// Text that cannot join with what is before it.
    pub fn text(&mut self, text: &str) {
        self.listing.text.push_str(text);
    }

    /// The text so far, with a space after it if a name, keyword or number that follows needs one.
    pub fn before_word(&mut self) -> &mut String {
        if self.last().is_ascii_alphanumeric() || self.last() == b'_' {
            self.text(" ");
        }
        &mut self.listing.text
    }

    pub fn word(&mut self, word: &str) {
        self.before_word().push_str(word);
    }

    /// A word, and a space after it.
    pub fn keyword(&mut self, word: &str) {
        self.word(word);
        self.space();
    }

    /// An operator, kept from joining a sign before it as in `- -x`.
    pub fn operator(&mut self, operator: &str) {
        if matches!(self.last(), last @ (b'+' | b'-') if operator.as_bytes().first() == Some(&last)) {
            self.text(" ");
        }
        self.text(operator);
    }

    /// An operator with a space on each side.
    pub fn infix(&mut self, operator: &str) {
        self.space();
        self.operator(operator);
        self.space();
    }

    pub fn comma(&mut self) {
        self.text(",");
        self.space();
    }

    /// A space that only helps the reader.
    pub fn space(&mut self) {
        if !self.compact {
            self.text(" ");
        }
    }

    /// Asks for a blank line before the next line.
    pub fn blank_line(&mut self) {
        self.wants_blank = !self.at_opening;
    }

    /// Starts a line that only helps the reader.
    pub fn line(&mut self) {
        self.at_opening = false;
        if !self.compact {
            self.end_line();
            if std::mem::take(&mut self.wants_blank) {
                self.text("\n");
            }
            self.line_start = self.listing.text.len();
            (0..self.indent).for_each(|_| self.text(INDENT));
        }
    }

    /// Ends the line even when compact, as a directive needs.
    pub fn end_line(&mut self) {
        if self.last() != b'\n' {
            self.text("\n");
        }
    }

    pub fn open_brace(&mut self) {
        self.text("{");
        self.last_brace = self.offset();
        self.indent += 1;
        self.at_opening = true;
    }

    pub fn close_brace(&mut self) {
        self.indent -= 1;
        self.wants_blank = false;
        if !std::mem::take(&mut self.at_opening) || self.last_brace != self.offset() {
            self.line();
        }
        self.text("}");
    }
}
