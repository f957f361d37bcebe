//! What every printer returns: text, and where in the source each piece of it came from.

use crate::Span;

/// A piece of a [`Listing`] and its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// The piece's first byte in the listing.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
    /// The source that it stands for.
    pub source: Span,
}

/// Printed text with its map back to the source.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The text.
    pub text: String,
    /// Pieces may nest. An inner piece comes before the one around it.
    pub map: Vec<Mapping>,
}

impl Listing {
    /// The offset at which the next text will go.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.text.len() as u32
    }

    /// Records that the text written since `start` stands for `source`.
    #[inline]
    pub fn mark(&mut self, start: u32, source: Span) {
        if !source.is_none() {
            self.map.push(Mapping { start, end: self.offset(), source });
        }
    }
}
