//! Source files, and ranges in them.
//!
//! All files of a compile lie end to end in one space of byte offsets, so a [`Span`] needs no file id. Offset 0
//! is in no file, which leaves [`Span::NONE`] free for what the user did not write.

use std::ops::{Index, Range};
use std::sync::Arc;

use crate::{Arena, Id, id};

/// A half-open range of byte offsets in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The range of something that has no place in the source.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// The range from `start` up to `end`.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The empty range at `offset`, where a fix inserts text.
    pub const fn at(offset: u32) -> Self {
        Self::new(offset, offset)
    }

    /// Whether this is [`Span::NONE`].
    #[inline]
    pub fn is_none(self) -> bool {
        self.end == 0
    }

    /// The smallest range that covers both.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        match (self.is_none(), other.is_none()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.start.min(other.start), self.end.max(other.end)),
        }
    }

    /// Whether `other` lies within this range.
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A comment outside directives and skipped regions, with the tokens that it stands between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comment {
    /// The comment, with its `//` or `/* */`.
    pub span: Span,
    /// The end of the token before it, when that token is on the line where the comment starts.
    pub after: Option<u32>,
    /// The start of the next token, or the end of the shader.
    pub before: u32,
}

id! {
    /// A file in [`Sources`].
    pub struct FileId;
}

/// One file's text and its place among the offsets.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The name that messages show and that `#include` resolves against.
    pub name: String,
    /// The text as given.
    pub text: Arc<str>,
    /// The offset of the text's first byte.
    pub start: u32,
}

impl SourceFile {
    /// The range of the whole text.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }
}

/// Every file of one compile.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Arena<FileId, SourceFile>,
}

impl Sources {
    /// Adds a file. The preprocessor refuses files past [`limits::SOURCE_BYTES`](crate::limits::SOURCE_BYTES).
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        let start = self.files.as_slice().last().map_or(0, |file| file.span().end) + 1;
        self.files.push(SourceFile { name: name.into(), text: text.into(), start })
    }

    /// The files in the order that they were added.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter()
    }

    /// The file in which `span` starts, and its byte range there, cut off at the file's end.
    pub fn locate(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        let files = self.files.as_slice();
        let index = files.partition_point(|file| file.start <= span.start).checked_sub(1)?;
        let file = &files[index];
        let offset = |at: u32| (at.saturating_sub(file.start) as usize).min(file.text.len());
        Some((FileId::from_index(index), offset(span.start)..offset(span.end.max(span.start))))
    }

    /// The text under `span`.
    pub fn text(&self, span: Span) -> &str {
        self.locate(span).and_then(|(file, range)| self[file].text.get(range)).unwrap_or("")
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }
}
