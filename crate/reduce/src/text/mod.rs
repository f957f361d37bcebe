//! Edits of the text as it was written, for a program that cannot be parsed or whose spelling matters.

pub mod directive;
pub mod names;
pub mod structure;
mod token;
mod vocabulary;

use std::ops::Range;

use shaderlens_driver::File;

use crate::strategy::Edits;
use crate::study::Study;
pub(crate) use names::private_words;
pub use token::weight;
use token::{LINE_ENDS, Lexed};

/// Gives the edits that it sees in one file, in the order of the search.
pub type List = fn(&Source<'_>) -> Vec<Edit>;

/// The splices that go together.
pub type Edit = Vec<Splice>;

/// Other text for a range of one file.
pub struct Splice {
    file: usize,
    range: Range<usize>,
    text: String,
}

/// One file of the best program.
pub struct Source<'a> {
    study: &'a Study,
    /// Every file's tokens.
    all: &'a [Lexed<'a>],
    file: usize,
    lexed: &'a Lexed<'a>,
    text: &'a str,
}

impl Source<'_> {
    fn replacement(&self, range: Range<usize>, text: &str) -> Splice {
        Splice { file: self.file, range, text: text.into() }
    }

    /// Removes `range`, with its lines if nothing else is on them, and with a space that would be left over.
    fn removal(&self, range: Range<usize>) -> Splice {
        let is_blank = |character| matches!(character, ' ' | '\t');
        let before = self.text[..range.start].trim_end_matches(is_blank);
        let after = self.text[range.end..].trim_start_matches(is_blank);
        let (start, end) = (before.len(), self.text.len() - after.len());
        let starts_line = before.is_empty() || before.ends_with(LINE_ENDS);
        let range = match (starts_line, after.chars().next()) {
            (true, _) if after.starts_with("\r\n") => start..end + 2,
            (true, Some('\r' | '\n')) => start..end + 1,
            (true, _) => range.start..end,
            (false, None | Some('\r' | '\n' | ';' | ',')) => start..range.end,
            (false, _) if start < range.start => range.start..end,
            (false, _) => range,
        };
        self.replacement(range, "")
    }
}

fn lex(study: &Study) -> Vec<Lexed<'_>> {
    study.candidate.request.files.iter().map(|file| Lexed::new(&file.text)).collect()
}

pub(crate) fn edits(study: &Study, list: List) -> Edits {
    let all = lex(study);
    let source = |(file, lexed)| Source { study, all: &all, file, lexed, text: Lexed::text(lexed) };
    to_edits(all.iter().enumerate().map(source).flat_map(|source| list(&source)).collect())
}

fn to_edits(edits: Vec<Edit>) -> Edits {
    Edits::new(edits, |study, chunk| {
        let mut splices: Vec<_> = chunk.iter().flatten().collect();
        splices.sort_by_key(|splice| (splice.file, splice.range.start, usize::MAX - splice.range.end));
        let mut files = study.candidate.request.files.clone();
        for own in splices.chunk_by(|first, second| first.file == second.file) {
            apply(&mut files[own[0].file], own);
        }
        Some(study.candidate.with_files(directive::without_orphans(files)))
    })
}

/// `splices` are sorted. One that starts within an earlier one loses its text.
fn apply(file: &mut File, splices: &[&Splice]) {
    let (mut text, mut done) = (String::with_capacity(file.text.len()), 0);
    for Splice { range, text: new, .. } in splices {
        if range.start >= done {
            text.push_str(&file.text[done..range.start]);
            text.push_str(new);
        }
        done = done.max(range.end);
    }
    text.push_str(&file.text[done..]);
    file.text = text.into();
}
