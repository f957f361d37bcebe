//! From the spans of naga's SPIR-V reader to words of the module.
//!
//! Its spans count bytes, but it forgets to count the lists at the end of three instructions.

use naga::Span;
use spirv::Op;

const HEADER_WORDS: usize = 5;

pub struct Offsets {
    /// Each word, as naga counts, from which on it is behind, and by how many words in all.
    lags: Vec<(u32, u32)>,
}

impl Offsets {
    pub fn new(words: &[u32]) -> Self {
        let (mut lags, mut lag, mut start) = (Vec::new(), 0, HEADER_WORDS);
        while let Some(&first) = words.get(start) {
            let length = (first as usize >> 16).max(1);
            let instruction = words.get(start..start + length).unwrap_or_default();
            let counted = match Op::from_u32(first & 0xffff) {
                Some(Op::Function) => break,
                Some(Op::ExecutionMode | Op::TypeFunction) => 3,
                // The name ends with the first word whose last byte is zero.
                Some(Op::EntryPoint) => {
                    4 + instruction.iter().skip(3).take_while(|&word| word >> 24 != 0).count()
                }
                _ => length,
            };
            start += length;
            if counted < length {
                lag += (length - counted) as u32;
                lags.push((start as u32 - lag, lag));
            }
        }
        Self { lags }
    }

    /// A word of the instruction at which `span` starts.
    pub fn word(&self, span: Span) -> Option<u32> {
        let word = span.to_range()?.start as u32 / 4;
        let before = &self.lags[..self.lags.partition_point(|&(from, _)| from <= word)];
        Some(word + before.last().map_or(0, |&(_, lag)| lag))
    }
}
