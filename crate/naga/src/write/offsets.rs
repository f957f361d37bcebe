//! Which words naga's SPIR-V reader is given, and where its spans lie among them all.
//!
//! It refuses extensions and decorations that it does not know, even if nothing needs them, so those are left out. Its
//! spans count bytes, but it forgets to count the lists at the end of three instructions.

use naga::Span;
use spirv::Op;

const HEADER_WORDS: usize = 5;

pub struct Offsets {
    /// The words that it is not given.
    skipped: Vec<std::ops::Range<u32>>,
    /// Each word, as naga counts, from which on it is behind, and by how many words in all.
    lags: Vec<(u32, u32)>,
}

impl Offsets {
    pub fn new(words: &[u32]) -> Self {
        let (mut skipped, mut lags, mut lag, mut start) = (Vec::new(), Vec::new(), 0, HEADER_WORDS);
        while let Some(&first) = words.get(start) {
            let end = start + (first as usize >> 16).max(1);
            let instruction = words.get(start..end).unwrap_or_default();
            let counted = match Op::from_u32(first & 0xffff) {
                Some(Op::Function) => break,
                Some(Op::Extension | Op::DecorateId | Op::DecorateString | Op::MemberDecorateString) => {
                    skipped.push(start as u32..end as u32);
                    0
                }
                Some(Op::ExecutionMode | Op::TypeFunction) => 3,
                // The name ends with the first word whose last byte is zero.
                Some(Op::EntryPoint) => {
                    4 + instruction.iter().skip(3).take_while(|&word| word >> 24 != 0).count()
                }
                _ => end - start,
            };
            if start + counted < end {
                lag += (end - start - counted) as u32;
                lags.push((end as u32 - lag, lag));
            }
            start = end;
        }
        Self { skipped, lags }
    }

    /// The indices of the words that naga is given, out of `count`.
    pub fn given(&self, count: u32) -> impl Iterator<Item = u32> {
        let starts = [0].into_iter().chain(self.skipped.iter().map(|range| range.end));
        let ends = self.skipped.iter().map(|range| range.start).chain([count]);
        starts.zip(ends).flat_map(|(start, end)| start..end)
    }

    /// A word of the instruction at which `span` starts.
    pub fn word(&self, span: Span) -> Option<u32> {
        let word = span.to_range()?.start as u32 / 4;
        let before = &self.lags[..self.lags.partition_point(|&(from, _)| from <= word)];
        Some(word + before.last().map_or(0, |&(_, lag)| lag))
    }
}
