//! The difference between two listings, as a listing that still maps to the source.

use std::fmt::Write;

use shaderlens_base::{Listing, Mapping};
use similar::algorithms::{Capture, Replace, myers};
use similar::{DiffOp, DiffTag, group_diff_ops};

/// Unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 3;

/// A unified diff without file headers: each line starts with `@`, a space, `-` or `+`. It is empty when the texts
/// are equal. The search is bounded by a count of steps and not by a clock, so the result is the same everywhere.
pub(crate) fn diff(before: &Listing, after: &Listing) -> Listing {
    let (mut old, mut new) = (Side::new(before), Side::new(after));
    let mut changes = Replace::new(Capture::new());
    let Ok(()) =
        myers::diff(&mut changes, &old.lines[..], 0..old.lines.len(), &new.lines[..], 0..new.lines.len());
    let mut diff = Listing::default();
    for hunk in group_diff_ops(changes.into_inner().into_ops(), CONTEXT) {
        write_header(&hunk, &mut diff.text);
        for change in hunk {
            let (tag, old_lines, new_lines) = change.as_tag_tuple();
            if tag == DiffTag::Equal {
                new_lines.for_each(|line| new.show(line, ' ', &mut diff));
            } else {
                old_lines.for_each(|line| old.show(line, '-', &mut diff));
                new_lines.for_each(|line| new.show(line, '+', &mut diff));
            }
        }
    }
    old.carry_map(&mut diff);
    new.carry_map(&mut diff);
    diff
}

fn write_header(hunk: &[DiffOp], text: &mut String) {
    let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { return };
    // An empty run is named by the line before it.
    let run = |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
    let old = run(first.old_range().start, last.old_range().end);
    let new = run(first.new_range().start, last.new_range().end);
    let _ = writeln!(text, "@@ -{old} +{new} @@");
}

/// One of the two listings, with where each of its lines starts, and where the diff shows it.
struct Side<'a> {
    map: &'a [Mapping],
    lines: Vec<&'a str>,
    starts: Vec<u32>,
    shown_at: Vec<Option<u32>>,
}

impl<'a> Side<'a> {
    fn new(listing: &'a Listing) -> Self {
        let lines: Vec<_> = listing.text.split_terminator('\n').collect();
        let next =
            |start: &mut u32, line: &&str| Some(std::mem::replace(start, *start + line.len() as u32 + 1));
        let starts = lines.iter().scan(0, next).collect();
        Self { map: &listing.map, shown_at: vec![None; lines.len()], lines, starts }
    }

    fn show(&mut self, line: usize, sign: char, diff: &mut Listing) {
        diff.text.push(sign);
        self.shown_at[line] = Some(diff.offset());
        diff.text.push_str(self.lines[line]);
        diff.text.push('\n');
    }

    /// Maps each piece that starts on a shown line. One that goes on past that line is cut off at its end.
    fn carry_map(&self, diff: &mut Listing) {
        diff.map.extend(self.map.iter().filter_map(|piece| {
            let line = self.starts.partition_point(|&start| start <= piece.start).checked_sub(1)?;
            let shown_at = self.shown_at[line]?;
            let place =
                |offset: u32| shown_at + (offset - self.starts[line]).min(self.lines[line].len() as u32);
            Some(Mapping { start: place(piece.start), end: place(piece.end), source: piece.source })
        }));
    }
}

#[cfg(test)]
mod tests {
    use shaderlens_base::Span;

    use super::*;

    /// A line for each word, which stands for a source range as long as the word.
    fn listing(words: &str) -> Listing {
        let mut listing = Listing::default();
        for word in words.split_whitespace() {
            let start = listing.offset();
            listing.text.push_str(word);
            listing.mark(start, Span::new(1, 1 + word.len() as u32));
            listing.text.push('\n');
        }
        listing
    }

    #[test]
    fn shows_changes_with_context_and_keeps_the_map() {
        let diff =
            diff(&listing("a b c d old e f g h i j k l"), &listing("a b c d newer e f g h i j k l end"));
        let first = "@@ -2,7 +2,7 @@\n b\n c\n d\n-old\n+newer\n e\n f\n g\n";
        assert_eq!(diff.text, format!("{first}@@ -11,3 +11,4 @@\n j\n k\n l\n+end\n"));
        assert_eq!(diff.map.len(), 12);
        for piece in &diff.map {
            let text = &diff.text[piece.start as usize..piece.end as usize];
            assert_eq!(text.trim().len() as u32, piece.source.end - piece.source.start, "{text:?}");
        }
    }

    #[test]
    fn handles_equal_and_empty_texts() {
        assert_eq!(diff(&listing("a b"), &listing("a b")).text, "");
        assert_eq!(diff(&listing(""), &listing("a")).text, "@@ -0,0 +1,1 @@\n+a\n");
    }
}
