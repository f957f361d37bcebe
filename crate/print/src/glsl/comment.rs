//! Carries the user's comments, blank lines and line breaks over to the printed text.
//!
//! A comment is anchored to a token: the one before it if it ends that token's line, and otherwise the one after
//! it. It is printed with the statement or member that holds the token, so it moves and goes with that.

use std::ops::RangeInclusive;

use shaderlens_ast::Ast;
use shaderlens_base::{Sources, Span, sort_by_key};
use smallvec::SmallVec;

use super::Printer;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The column past which a line is broken between operands.
const WIDTH: usize = 100;
/// The further columns allowed for each level of operands, so that lines break at the outer levels.
const WIDTH_PER_LEVEL: usize = 20;
/// How far past an operand a line break is looked for. Passes can join operands from distant places.
const LONGEST_GAP: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Leading,
    Trailing,
}

struct Anchored {
    anchor: u32,
    side: Side,
    span: Span,
    is_printed: bool,
}

#[derive(Default)]
pub struct Comments {
    /// In the order of their anchors.
    all: Vec<Anchored>,
    /// How many of the first are about the whole file, such as its licence.
    heading: usize,
}

impl Comments {
    pub fn new(ast: &Ast, sources: &Sources) -> Self {
        let anchored = |comment: &shaderlens_base::Comment| {
            let ends_line = || {
                comment.before >= ast.span.end
                    || sources.text(Span::new(comment.span.end, comment.before)).contains(LINE_ENDS)
            };
            let (anchor, side) = match comment.after {
                Some(after) if ends_line() => (after, Side::Trailing),
                _ => (comment.before, Side::Leading),
            };
            Anchored { anchor, side, span: comment.span, is_printed: false }
        };
        let mut all: Vec<_> = ast.comments.iter().map(anchored).collect();
        sort_by_key(&mut all, |comment| comment.anchor.into());
        Self { heading: heading_length(&all, ast.span, sources), all }
    }

    fn first_from(&self, anchor: u32) -> usize {
        self.all.partition_point(|comment| comment.anchor < anchor)
    }

    /// The comments anchored in `range` that are not yet printed, on one side or on both.
    fn take(&mut self, range: RangeInclusive<u32>, side: Option<Side>) -> SmallVec<[Span; 4]> {
        let first = self.first_from(*range.start());
        self.all[first..]
            .iter_mut()
            .take_while(|comment| comment.anchor <= *range.end())
            .filter(|comment| side.is_none_or(|side| side == comment.side))
            .filter_map(|comment| (!std::mem::replace(&mut comment.is_printed, true)).then_some(comment.span))
            .collect()
    }
}

/// The number of comments in the paragraph that opens the file, if a blank line or a directive ends it.
fn heading_length(comments: &[Anchored], file: Span, sources: &Sources) -> usize {
    let Some(first) = comments.first().filter(|first| file.contains(first.span)) else { return 0 };
    let mut lines_before = sources.text(Span::new(file.start, first.span.start)).lines().map(str::trim);
    if !lines_before.all(|line| line.is_empty() || line.starts_with('#')) {
        return 0;
    }
    let ends_paragraph = |comment: &Anchored| {
        let rest = sources.text(Span::new(comment.span.end, file.end));
        let code = rest.trim_start();
        code.starts_with('#') || has_blank_line(&rest[..rest.len() - code.len()])
    };
    let mut paragraph = comments.iter().take_while(|comment| comment.anchor == first.anchor);
    paragraph.position(ends_paragraph).map_or(0, |last| last + 1)
}

fn has_blank_line(white_space: &str) -> bool {
    white_space.bytes().filter(|&byte| byte == b'\n').nth(1).is_some()
}

impl<'a> Printer<'a> {
    /// Prints the comments about the whole file, which stay even when the first declaration goes.
    pub(super) fn heading_comments(&mut self) {
        for index in 0..std::mem::take(&mut self.comments.heading) {
            let comment = &mut self.comments.all[index];
            let span = comment.span;
            if !std::mem::replace(&mut comment.is_printed, true) {
                self.comment_line(span);
            }
        }
    }

    /// Prints the comments that stand before the tokens in `range`, each on a line of its own.
    pub(super) fn leading_comments(&mut self, range: RangeInclusive<u32>) {
        if !self.comments.all.is_empty() {
            self.comments
                .take(range, Some(Side::Leading))
                .into_iter()
                .for_each(|span| self.comment_line(span));
        }
    }

    /// Ends the line with the comments that end the lines of the tokens in `range`.
    pub(super) fn trailing_comments(&mut self, range: RangeInclusive<u32>) {
        self.end_with_comments(range, Some(Side::Trailing));
    }

    /// Ends the line with all the comments in `range` that found no better place.
    pub(super) fn remaining_comments(&mut self, range: RangeInclusive<u32>) {
        self.end_with_comments(range, None);
    }

    /// Starts the line of something that began at `start`, after its comments and the blank line that it had.
    pub(super) fn start_line(&mut self, start: u32) {
        self.leading_comments(start..=start);
        self.keep_blank_line(start);
        self.out.line();
    }

    /// The first and last token of the member declaration around `name`, as far as comments are anchored to them.
    pub(super) fn member_extent(&self, name: Span) -> Span {
        let Some((file, range)) = self.sources.locate(name).filter(|_| !name.is_none()) else { return name };
        let within = |start, end| {
            let text = self.sources.text(Span::new(start, end));
            !text.is_empty() && !text.strip_suffix(';').unwrap_or(text).contains([';', '{', '}'])
        };
        let next = self.comments.first_from(name.start + 1);
        let before = self.comments.all[..next].last().filter(|comment| comment.side == Side::Leading);
        let start = before.map(|comment| comment.anchor).filter(|&anchor| within(anchor, name.end));
        let end =
            self.comments.all.get(next).map(|comment| comment.anchor).filter(|&end| within(name.start, end));
        // Without a comment, the declaration is taken to begin its line, so that a blank line before it is found.
        let line = self.sources[file].text.as_bytes()[..range.start].iter().rev().take(LONGEST_GAP);
        let back = line.take_while(|&&byte| !b"\n;{}".contains(&byte)).count() as u32;
        Span::new(start.unwrap_or(name.start - back), end.unwrap_or(name.end))
    }

    /// Breaks the line between two operands if the source does, or if it has grown long. The lines that follow
    /// are indented one level more than `indent`.
    pub(super) fn break_between(&mut self, end: u32, next: Span, indent: usize, may_wrap: bool) -> bool {
        if self.out.compact {
            return false;
        }
        let gap = Span::new(end, next.start);
        let was_broken = self.ast.is_as_written
            && end != 0
            && gap.end > gap.start
            && self.sources.text(gap).bytes().take(LONGEST_GAP).any(|byte| byte == b'\n');
        let is_long =
            may_wrap && self.out.column() > WIDTH + WIDTH_PER_LEVEL * self.nesting.saturating_sub(1);
        if !was_broken && !is_long {
            return false;
        }
        self.out.indent = indent + 1;
        if was_broken {
            self.trailing_comments(gap.start..=gap.end);
            self.leading_comments(gap.start..=gap.end);
        }
        self.out.line();
        true
    }

    /// The text of the file before `offset`.
    fn text_before(&self, offset: u32) -> &'a str {
        let sources = self.sources;
        let located = sources.locate(Span::at(offset));
        located.and_then(|(file, range)| sources[file].text.get(..range.start)).unwrap_or("")
    }

    fn keep_blank_line(&mut self, start: u32) {
        // What a pass made from one statement shares its range, and only the first of it follows the blank line.
        let is_in_rearranged_code = !self.ast.is_as_written && self.out.indent > 0;
        if start == 0
            || self.out.compact
            || is_in_rearranged_code
            || std::mem::replace(&mut self.last_start, start) >= start
        {
            return;
        }
        let before = self.text_before(start);
        if has_blank_line(&before[before.trim_ascii_end().len()..]) {
            self.out.blank_line();
        }
    }

    fn comment_line(&mut self, span: Span) {
        self.keep_blank_line(span.start);
        self.out.line();
        self.comment(span, false);
    }

    fn end_with_comments(&mut self, range: RangeInclusive<u32>, side: Option<Side>) {
        if self.comments.all.is_empty() {
            return;
        }
        let spans = self.comments.take(range, side);
        for &span in &spans {
            self.out.space();
            self.comment(span, spans.len() > 1);
        }
    }

    /// Writes one comment so that it means the same with and without line continuation.
    fn comment(&mut self, span: Span, on_one_line: bool) {
        let (start, text) = (self.out.offset(), self.sources.text(span));
        let is_block = text.starts_with("/*");
        if !is_block && !text.starts_with("//") {
            return self.out.text("/**/");
        }
        let margin = if text.contains('\n') { self.margin_at(span.start) } else { "" };
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            let line = line.trim_end_matches(['\\', ' ', '\t']);
            match index {
                0 => self.out.text(line),
                _ if on_one_line || !is_block => {
                    self.out.text(if line.is_empty() { "" } else { " " });
                    self.out.text(line.trim_start());
                }
                _ if line.is_empty() => self.out.blank_line(),
                _ => {
                    self.out.line();
                    self.out.text(line.strip_prefix(margin).unwrap_or(line.trim_start()));
                }
            }
        }
        if is_block && !text[2..].ends_with("*/") {
            self.out.text(" */");
        }
        self.out.mark(start, span);
    }

    /// The white space that begins the line of `offset`.
    fn margin_at(&self, offset: u32) -> &'a str {
        let line = self.text_before(offset).rsplit('\n').next().unwrap_or("");
        &line[..line.len() - line.trim_ascii_start().len()]
    }
}
