//! Removing instructions from a binary as it is, for one that cannot be read or whose ids matter.

use std::ops::Range;

use shaderlens_ir::spirv::MAGIC_NUMBER;

use crate::strategy::Edits;
use crate::study::Study;

const HEADER_BYTES: usize = 20;

/// The bytes of each instruction, the last first. Where a length makes no sense, each word counts as one.
fn instructions(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
    let (mut all, mut start) = (Vec::new(), HEADER_BYTES);
    while let Some(&word) = bytes.get(start..).and_then(<[u8]>::first_chunk) {
        let word = if is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) };
        let length =
            Some(4 * (word >> 16) as usize).filter(|&length| 0 < length && start + length <= bytes.len());
        all.push(start..start + length.unwrap_or(4));
        start += length.unwrap_or(4);
    }
    all.reverse();
    all
}

pub(crate) fn edits(study: &Study) -> Edits {
    let mut edits = Vec::new();
    for (index, file) in study.candidate.request.files.iter().enumerate() {
        edits.extend(file.binary.iter().flat_map(|bytes| instructions(bytes)).map(|range| (index, range)));
    }
    Edits::new(edits, |study, chunk| {
        let mut files = study.candidate.request.files.clone();
        // The instructions of one file in a chunk are neighbours.
        for own in chunk.chunk_by(|first, second| first.0 == second.0) {
            let bytes = files[own[0].0].binary.as_mut()?;
            *bytes = [&bytes[..own[own.len() - 1].1.start], &bytes[own[0].1.end..]].concat().into();
        }
        Some(study.candidate.with_files(files))
    })
}

/// What looks like a string in the binaries of a program that cannot be read.
pub(crate) fn private_words(study: &Study) -> Vec<String> {
    /// Shorter runs of letters are as likely to be numbers.
    const SHORTEST: usize = 3;
    let binaries = study.candidate.request.files.iter().filter_map(|file| file.binary.as_deref());
    let runs = binaries.flat_map(|bytes| bytes.split(|byte| !matches!(byte, b' '..=b'~')));
    let is_private = |run: &&[u8]| run.len() >= SHORTEST && !matches!(*run, b"main" | b"GLSL.std.450");
    runs.filter(is_private).map(|run| String::from_utf8_lossy(run).into_owned()).collect()
}
