//! naga's errors in the form of our messages.

use std::error::Error;

use naga::Span;
use shaderlens_foreign::{Label, Problem, Range};

/// The bytes of `span`.
pub fn range(span: Span) -> Range {
    span.to_range()
        .map_or_else(Range::default, |bytes| Range { start: bytes.start as u32, end: bytes.end as u32 })
}

/// A problem at one place in the text.
pub fn at(span: Span, message: String) -> Problem {
    let label = span.is_defined().then(|| Label { range: range(span), message: String::new() });
    Problem { labels: label.into_iter().collect(), ..Problem::new(message) }
}

/// The cause at the end of `error`'s chain. The links before it only say which function or expression is invalid.
pub fn cause(error: &dyn Error) -> String {
    let innermost = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    sentence(&innermost.to_string())
}

/// `text` from a lower-case letter on, without a full stop, and without the handles that mean something only to naga.
pub fn sentence(text: &str) -> String {
    let is_handle = |word: &&str| {
        let digits = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        digits.is_some_and(|digits| digits.parse::<u32>().is_ok())
    };
    let words: Vec<_> = text.trim_end_matches('.').split(' ').filter(|word| !is_handle(word)).collect();
    let mut sentence = words.join(" ");
    if sentence.as_bytes().get(1).is_some_and(|second| !second.is_ascii_uppercase())
        && let Some(first) = sentence.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    sentence
}
