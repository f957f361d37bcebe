//! Finds where one token ends. This is all that the crate knows of how tokens are spelt.

use memchr::{memchr_iter, memchr2};

use crate::Punct;

/// What a run of bytes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An identifier or a keyword.
    Name,
    /// A number, with any letters that are stuck to it.
    Number,
    /// A string with its quotes.
    String,
    /// An operator or a separator.
    Punct(Punct),
    /// A comment of either kind.
    Comment,
    /// A `/*` comment that runs to the end of the text.
    UnclosedComment,
    /// A byte that starts no token.
    Other,
}

/// The shape and the end of the token that starts with `first`, which is `bytes[start]`.
#[inline(always)]
pub(crate) fn scan(bytes: &[u8], start: usize, first: u8) -> (Shape, usize) {
    match FIRST_BYTES[first as usize] {
        Shape::Name => (Shape::Name, word_end(bytes, start + 1)),
        Shape::Punct(punct) => (Shape::Punct(punct), start + 1),
        Shape::Number => (Shape::Number, number_end(bytes, start)),
        _ => scan_operator(bytes, start),
    }
}

/// The shape of a token, where its first byte is enough to tell.
static FIRST_BYTES: [Shape; 256] = {
    let mut table = [Shape::Other; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Shape::Name,
            b'0'..=b'9' => Shape::Number,
            b'(' => Shape::Punct(Punct::LeftParen),
            b')' => Shape::Punct(Punct::RightParen),
            b'[' => Shape::Punct(Punct::LeftBracket),
            b']' => Shape::Punct(Punct::RightBracket),
            b'{' => Shape::Punct(Punct::LeftBrace),
            b'}' => Shape::Punct(Punct::RightBrace),
            b',' => Shape::Punct(Punct::Comma),
            b';' => Shape::Punct(Punct::Semicolon),
            _ => Shape::Other,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn scan_operator(bytes: &[u8], start: usize) -> (Shape, usize) {
    use Punct::*;
    let ahead = |distance| bytes.get(start + distance).copied().unwrap_or(0);
    let (punct, length) = match [ahead(0), ahead(1), ahead(2)] {
        [b'.', b'0'..=b'9', ..] => return (Shape::Number, number_end(bytes, start)),
        [b'.', ..] => (Dot, 1),
        [b'/', b'/', ..] => return (Shape::Comment, line_end(bytes, start)),
        [b'/', b'*', ..] => return block_comment(bytes, start),
        [b'"', ..] => return string(bytes, start),
        [b'<', b'<', b'='] => (ShiftLeftEqual, 3),
        [b'>', b'>', b'='] => (ShiftRightEqual, 3),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'^', b'^', ..] => (CaretCaret, 2),
        [b'|', b'|', ..] => (BarBar, 2),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'=', b'=', ..] => (EqualEqual, 2),
        [b'!', b'=', ..] => (BangEqual, 2),
        [b'+', b'=', ..] => (PlusEqual, 2),
        [b'-', b'=', ..] => (MinusEqual, 2),
        [b'*', b'=', ..] => (StarEqual, 2),
        [b'/', b'=', ..] => (SlashEqual, 2),
        [b'%', b'=', ..] => (PercentEqual, 2),
        [b'&', b'=', ..] => (AmpEqual, 2),
        [b'^', b'=', ..] => (CaretEqual, 2),
        [b'|', b'=', ..] => (BarEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'=', ..] => (Equal, 1),
        [b'!', ..] => (Bang, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        [b'%', ..] => (Percent, 1),
        [b'&', ..] => (Amp, 1),
        [b'^', ..] => (Caret, 1),
        [b'|', ..] => (Bar, 1),
        [b'#', ..] => (Hash, 1),
        [b'~', ..] => (Tilde, 1),
        [b'?', ..] => (Question, 1),
        [b':', ..] => (Colon, 1),
        _ => return (Shape::Other, start + 1),
    };
    (Shape::Punct(punct), start + length)
}

/// The end of the letters, digits and underscores from `at` on.
#[inline(always)]
pub(crate) fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| matches!(FIRST_BYTES[byte as usize], Shape::Name | Shape::Number))
    {
        at += 1;
    }
    at
}

/// Unlike in C, `0xe+1` is a sum and `1.0.xx` is a swizzle: a number takes only the sign and point it can use.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let digits_end = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut at = digits_end(start);
    if bytes.get(at) == Some(&b'.') {
        at = digits_end(at + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[at..] {
        at += 2;
    }
    word_end(bytes, at)
}

/// Where the line that holds `at` ends, before its line break.
pub(crate) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

/// The length of the line break at `at`, which is 0 if there is none.
pub(crate) fn line_break_length(bytes: &[u8], at: usize) -> usize {
    match bytes[at..] {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The comment whose `/*` is at `start`.
pub(crate) fn block_comment(bytes: &[u8], start: usize) -> (Shape, usize) {
    let inside = &bytes[start + 2..];
    match memchr_iter(b'/', inside).find(|&slash| slash > 0 && inside[slash - 1] == b'*') {
        Some(slash) => (Shape::Comment, start + slash + 3),
        None => (Shape::UnclosedComment, bytes.len()),
    }
}

fn string(bytes: &[u8], start: usize) -> (Shape, usize) {
    let mut at = start + 1;
    loop {
        match bytes[at..] {
            [b'"', ..] => return (Shape::String, at + 1),
            [] | [b'\n' | b'\r', ..] => return (Shape::Other, at),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// The shape and length of the first token of `text`.
pub fn first_token(text: &str) -> (Shape, usize) {
    text.bytes().next().map_or((Shape::Other, 0), |first| scan(text.as_bytes(), 0, first))
}
