//! Writes WGSL, MSL and HLSL through the translator.

use shaderlens_base::{Listing, Mapping, Span};
use shaderlens_foreign::{Language, Range, WriteRequest};
use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Module, Section};

use crate::compile::Driver;
use crate::translator::translator;

impl Driver<'_> {
    pub(crate) fn write_foreign(&mut self, index: usize, language: Language) {
        let (Some(translator), Some(module)) = (translator(), &self.shaders[index].module) else { return };
        let request = WriteRequest { words: module.to_words(), language };
        let written = translator.write(&request);
        let places = Places::new(module, &request.words);
        match written {
            Ok(written) => {
                let piece = |&(range, word): &(Range, u32)| Mapping {
                    start: range.start,
                    end: range.end,
                    source: places.at(word),
                };
                let map = written.map.iter().map(piece).filter(|piece| !piece.source.is_none()).collect();
                self.shaders[index].text = Some(Listing { text: written.text, map });
            }
            Err(problem) => {
                let place = problem.word.map_or(Span::NONE, |word| places.at(word));
                let error = self.diagnostics.error(place, problem.message);
                for note in problem.notes {
                    error.note(note);
                }
            }
        }
    }
}

/// The first word and the source range of each global and each instruction in a function.
struct Places(Vec<(u32, Span)>);

impl Places {
    const HEADER_WORDS: u32 = 5;

    fn new(module: &Module, words: &[u32]) -> Self {
        let next = |&start: &u32| Some(start + (words.get(start as usize)? >> 16));
        let is_instruction = |&start: &u32| {
            words.get(start as usize).is_some_and(|word| word & 0xffff != Op::FunctionEnd as u32)
        };
        let starts: Vec<_> =
            std::iter::successors(Some(Self::HEADER_WORDS), next).filter(is_instruction).collect();
        let sections = [Section::Globals, Section::Functions];
        let ids = sections.iter().flat_map(|section| module.descendants(section.id()));
        let spans: Vec<_> = ids.map(|id| module[id].span).collect();
        // These two sections are the last in the binary.
        Self(starts[starts.len().saturating_sub(spans.len())..].iter().copied().zip(spans).collect())
    }

    fn at(&self, word: u32) -> Span {
        let passed = self.0.partition_point(|&(start, _)| start <= word);
        passed.checked_sub(1).map_or(Span::NONE, |index| self.0[index].1)
    }
}
