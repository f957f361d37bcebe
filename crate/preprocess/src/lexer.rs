//! Reads one file's tokens, and finds the directives in skipped text.
//!
//! Line continuations are cut out of a copy of the text first, so nothing else needs to know of them.

use std::sync::Arc;

use memchr::{memchr_iter, memchr2};
use shaderlens_base::{Interner, SourceFile, Span, Symbol};

use crate::define::{MacroId, Macros};
use crate::scan::{Shape, block_comment, line_break_length, line_end, scan, word_end};
use crate::stray::is_odd_space;
use crate::{Punct, Token, TokenKind};

/// A token before macro expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lexeme {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name(Symbol),
    Number(Symbol),
    String(Symbol),
    Punct(Punct),
    /// A character that starts no token. It is an error only if it reaches the parser.
    Stray(char),
    Comment,
    /// The end of the file, or of a directive's line.
    End,
    /// The name of a macro, met inside that macro's own expansion. It is never expanded.
    Spent(Symbol),
    /// In a macro's body, the parameter with this index.
    Parameter(u8),
    /// Follows the tokens of an expansion, to say that the macro can be used again.
    EndOfMacro(MacroId),
}

impl Lexeme {
    pub fn is(self, punct: Punct) -> bool {
        self.kind == Kind::Punct(punct)
    }
}

/// A line continuation that was cut out.
#[derive(Clone, Copy)]
struct Splice {
    /// Its place in the text without continuations.
    at: u32,
    /// The bytes that were cut out up to and including it.
    removed: u32,
}

pub(crate) struct Lexer {
    text: Arc<str>,
    at: usize,
    /// The offset of the text's first byte among all sources.
    base: u32,
    splices: Vec<Splice>,
    /// The end of the last comment or byte order mark that had nothing but white space before it on its line.
    blank_until: usize,
    /// The backslash of the first line continuation that is not in a block comment, where it changes nothing.
    pub first_continuation: Option<Span>,
    /// The `/*` of a comment that runs to the end of the file.
    pub unclosed_comment: Option<Span>,
    /// The characters that were read as spaces although GLSL does not allow them, in order.
    pub odd_spaces: Vec<Span>,
}

impl Lexer {
    pub fn new(file: &SourceFile) -> Self {
        let at = if file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let (text, splices) = splice(&file.text);
        let first_continuation =
            splices.first().map(|first| Span::new(file.start + first.at, file.start + first.at + 1));
        Self {
            text,
            at,
            base: file.start,
            splices,
            blank_until: at,
            first_continuation,
            unclosed_comment: None,
            odd_spaces: Vec::new(),
        }
    }

    /// The hot loop: adds tokens straight to the output, and stops before the first that needs more than that.
    #[inline(never)]
    pub fn copy_plain_tokens(&mut self, names: &mut Interner, macros: &mut Macros, tokens: &mut Vec<Token>) {
        // Up to the next line continuation, positions and offsets differ by a constant.
        let next_splice = self.splices.partition_point(|splice| (splice.at as usize) <= self.at);
        let limit = self.splices.get(next_splice).map_or(usize::MAX, |splice| splice.at as usize);
        let base = self.offset() - self.at as u32;
        let (text, mut at) = (&*self.text, self.at);
        while let Some(&first) = text.as_bytes().get(at) {
            if matches!(first, b' ' | b'\t'..=b'\r') {
                at += 1;
                continue;
            }
            let (shape, end) = scan(text.as_bytes(), at, first);
            let kind = match shape {
                _ if end > limit => break,
                Shape::Name => match names.intern(&text[at..end]) {
                    name if macros.is_plain(name, names) => TokenKind::Name(name),
                    _ => break,
                },
                Shape::Number => TokenKind::Number(names.intern(&text[at..end])),
                Shape::Punct(punct) if first != b'#' => TokenKind::Punct(punct),
                _ => break,
            };
            tokens.push(Token { kind, span: Span::new(base + at as u32, base + end as u32) });
            at = end;
        }
        self.at = at;
    }

    /// The next token or comment, on this line or a later one.
    pub fn next(&mut self, names: &mut Interner) -> Lexeme {
        self.lex(names, true)
    }

    /// Adds the remaining tokens of this line to `line`.
    pub fn read_line(&mut self, names: &mut Interner, line: &mut Vec<Lexeme>) {
        loop {
            let lexeme = self.lex(names, false);
            match lexeme.kind {
                Kind::End => return,
                Kind::Comment => {}
                _ => line.push(lexeme),
            }
        }
    }

    fn lex(&mut self, names: &mut Interner, across_lines: bool) -> Lexeme {
        loop {
            let bytes = self.text.as_bytes();
            let mut start = self.at;
            let first = loop {
                match bytes.get(start) {
                    Some(&byte) if byte > b' ' => break byte,
                    Some(b' ' | b'\t' | 0xb | 0xc) => start += 1,
                    Some(b'\n' | b'\r') if across_lines => start += 1,
                    Some(b'\n' | b'\r') | None => {
                        self.at = start;
                        return Lexeme { kind: Kind::End, span: Span::at(self.offset()) };
                    }
                    Some(&byte) => break byte,
                }
            };
            let (shape, end) = scan(bytes, start, first);
            self.at = end;
            let kind = match shape {
                Shape::Name => Kind::Name(names.intern(&self.text[start..end])),
                Shape::Number => Kind::Number(names.intern(&self.text[start..end])),
                Shape::Punct(punct) => Kind::Punct(punct),
                _ => match self.rare(names, shape, start) {
                    Some(kind) => kind,
                    None => continue,
                },
            };
            return Lexeme { kind, span: self.span(start, self.at) };
        }
    }

    /// Finishes what is no name, number or operator. There is no token for an odd space.
    fn rare(&mut self, names: &mut Interner, shape: Shape, start: usize) -> Option<Kind> {
        match shape {
            Shape::String => return Some(Kind::String(names.intern(&self.text[start + 1..self.at - 1]))),
            Shape::Comment | Shape::UnclosedComment => {
                self.passed_comment(shape, start);
                return Some(Kind::Comment);
            }
            _ => {}
        }
        let character = self.text[start..].chars().next()?;
        if character.is_alphabetic() {
            let rest = self.text[start..].trim_start_matches(char::is_alphanumeric);
            self.at = self.text.len() - rest.len();
        }
        self.at = self.at.max(start + character.len_utf8());
        if is_odd_space(character) {
            self.odd_spaces.push(self.span(start, self.at));
            return None;
        }
        Some(Kind::Stray(character))
    }

    fn passed_comment(&mut self, shape: Shape, start: usize) {
        if shape == Shape::UnclosedComment {
            self.unclosed_comment = Some(self.span(start, start + 2));
        }
        if self.first_continuation.is_some_and(|first| self.span(start, self.at).contains(first))
            && self.text[start..].starts_with("/*")
        {
            let next = self.splices.partition_point(|splice| (splice.at as usize) < self.at);
            let removed = self.splices[..next].last().map_or(0, |splice| splice.removed);
            let backslash = self.splices.get(next).map(|splice| self.base + splice.at + removed);
            self.first_continuation = backslash.map(|at| Span::new(at, at + 1));
        }
        if self.starts_line(start) {
            self.blank_until = self.at;
        }
    }

    /// Whether only white space and comments stand before `at` on its line.
    fn starts_line(&self, at: usize) -> bool {
        let before = self.text[self.blank_until.min(at)..at].trim_end_matches(is_blank);
        matches!(before.as_bytes().last(), None | Some(b'\n' | b'\r'))
    }

    /// Whether the `#` that was just read starts a directive.
    pub fn hash_starts_line(&self) -> bool {
        self.starts_line(self.at - 1)
    }

    /// Whether the comment that was just read has no token before it on its line.
    pub fn comment_starts_line(&self) -> bool {
        self.blank_until == self.at
    }

    /// Where the next token starts, without reading it.
    fn next_start(&self, across_lines: bool) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        loop {
            at = match bytes[at..] {
                [b' ' | b'\t' | 0xb | 0xc, ..] => at + 1,
                [b'\n' | b'\r', ..] if across_lines => at + 1,
                [b'/', b'/', ..] => line_end(bytes, at),
                [b'/', b'*', ..] => match block_comment(bytes, at) {
                    (Shape::Comment, end) => end,
                    _ => return at,
                },
                _ => return at,
            };
        }
    }

    /// The first byte of the next token, on this line or a later one.
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.next_start(true)).copied()
    }

    /// Reads the word after a directive's `#`, which is empty if something else follows.
    pub fn directive_name(&mut self) -> (&str, Span) {
        let start = self.next_start(false);
        self.at = word_end(self.text.as_bytes(), start);
        (&self.text[start..self.at], self.span(start, self.at))
    }

    /// Moves past the `#` of the next directive and returns its position, or moves to the end of the file.
    pub fn skip_to_directive(&mut self) -> Option<usize> {
        while let Some(distance) = memchr2(b'#', b'/', &self.text.as_bytes()[self.at..]) {
            let bytes = self.text.as_bytes();
            let start = self.at + distance;
            self.at = start + 1;
            match bytes[start..] {
                [b'#', ..] if self.starts_line(start) => return Some(start),
                [b'/', b'/', ..] => self.at = line_end(bytes, start),
                [b'/', b'*', ..] => {
                    let shape;
                    (shape, self.at) = block_comment(bytes, start);
                    self.passed_comment(shape, start);
                }
                _ => {}
            }
        }
        self.at = self.text.len();
        None
    }

    /// Goes back to a position that [`Self::skip_to_directive`] returned.
    pub fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    /// The offset of the next byte among all sources.
    pub fn offset(&self) -> u32 {
        self.span(self.at, self.at).start
    }

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span {
        if self.splices.is_empty() {
            Span::new(self.base + start as u32, self.base + end as u32)
        } else {
            self.spliced_span(start as u32, end as u32)
        }
    }

    fn spliced_span(&self, start: u32, end: u32) -> Span {
        let removed_before = |at: u32| {
            let count = self.splices.partition_point(|splice| splice.at < at);
            self.splices[..count].last().map_or(0, |splice| splice.removed)
        };
        let start = self.base + start + removed_before(start + 1);
        Span::new(start, start.max(self.base + end + removed_before(end)))
    }
}

/// Whether `gap`, the text between two tokens, holds anything but line continuations.
pub(crate) fn separates(gap: &str) -> bool {
    !gap.bytes().all(|byte| matches!(byte, b'\\' | b'\n' | b'\r'))
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{b}' | '\u{c}') || is_odd_space(character)
}

/// Whether a backslash after `before` is half of a character. In Shift-JIS, GBK and Big5 many end in that byte, and
/// a comment that ended in one would swallow the next line. Such text, read as UTF-8, has U+FFFD in it.
fn ends_foreign_character(before: &str) -> bool {
    before.ends_with(|last: char| !last.is_ascii())
        && before
            .chars()
            .rev()
            .take_while(|it| !matches!(it, '\n' | '\r'))
            .any(|it| it == char::REPLACEMENT_CHARACTER)
}

/// The text without its line continuations, and where they were.
fn splice(text: &Arc<str>) -> (Arc<str>, Vec<Splice>) {
    let (mut joined, mut splices, mut copied) = (String::new(), Vec::new(), 0);
    for backslash in memchr_iter(b'\\', text.as_bytes()) {
        let line_break = line_break_length(text.as_bytes(), backslash + 1);
        if line_break > 0 && !ends_foreign_character(&text[copied..backslash]) {
            joined.push_str(&text[copied..backslash]);
            copied = backslash + 1 + line_break;
            splices.push(Splice { at: joined.len() as u32, removed: (copied - joined.len()) as u32 });
        }
    }
    if splices.is_empty() {
        return (text.clone(), splices);
    }
    joined.push_str(&text[copied..]);
    (joined.into(), splices)
}
