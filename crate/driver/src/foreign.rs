//! Writes WGSL, MSL and HLSL through the translator.

use shaderlens_base::{Id as _, Listing, Mapping, Span, Stage};
use shaderlens_foreign::{Binding, Language, Range, WriteRequest};
use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Module, Section};
use shaderlens_opt::{Editor, Inspect};

use crate::compile::Driver;
use crate::translator::translator;

impl Driver<'_> {
    pub(crate) fn write_foreign(&mut self, index: usize, language: Language) {
        self.match_next_stage(index);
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
                let shader = &mut self.shaders[index];
                shader.text = Some(Listing { text: written.text, map });
                (shader.written_entry, shader.bindings) = (Some(written.entry_point), Some(written.bindings));
                if language != Language::Msl {
                    self.check_bindings(index);
                }
            }
            Err(problem) => {
                let place = problem.word.map(|word| places.at(word)).filter(|place| !place.is_none());
                let main = module.entry_functions().next().map(|main| module[main].span);
                let place = place.or(main).unwrap_or_default();
                let error = self.diagnostics.error(place, problem.message);
                for note in problem.notes {
                    error.note(note);
                }
            }
        }
    }

    fn match_next_stage(&mut self, index: usize) {
        if let [vertex, fragment] = &mut self.shaders[..]
            && (index, vertex.language.stage, fragment.language.stage) == (0, Stage::Vertex, Stage::Fragment)
            && let (Some(vertex), Some(fragment)) = (&mut vertex.module, &fragment.module)
        {
            shaderlens_legalise::match_stages(
                &mut Editor::new(vertex, &[], &mut self.diagnostics, None),
                fragment,
            );
        }
    }

    /// Each stage finds new bindings alone, and may so take one that the stage before it has.
    fn check_bindings(&mut self, index: usize) {
        let of = |index: usize| self.shaders[index].bindings.iter().flatten();
        let is_new = |binding: &Binding| binding.name.contains(['[', '.']);
        let clash = |(earlier, own): &(&Binding, &Binding)| {
            (earlier.group, earlier.binding) == (own.group, own.binding)
                && earlier.name != own.name
                && (is_new(earlier) != is_new(own) || is_new(own) && earlier.resource != own.resource)
        };
        let mut pairs = (0..index).flat_map(of).flat_map(|earlier| of(index).map(move |own| (earlier, own)));
        if let Some((earlier, own)) = pairs.find(clash) {
            let message =
                format!("`{}` and `{}` would both have the binding {}", earlier.name, own.name, own.binding);
            self.diagnostics.error(Span::NONE, message).note("give one of them another binding or set");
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
        let ids: Vec<_> = ids.collect();
        // A type or a constant has no source of its own, and takes that of the first thing that uses it.
        let mut borrowed = vec![Span::NONE; module.bound()];
        for &id in ids.iter().rev() {
            let own = if module[id].span.is_none() { borrowed[id.index()] } else { module[id].span };
            borrowed[id.index()] = own;
            for used in module.operand_ids(id).chain(module[id].ty).filter(|_| !own.is_none()) {
                borrowed[used.index()] = own;
            }
        }
        let spans: Vec<_> = ids.iter().map(|id| borrowed[id.index()]).collect();
        // These two sections are the last in the binary.
        Self(starts[starts.len().saturating_sub(spans.len())..].iter().copied().zip(spans).collect())
    }

    fn at(&self, word: u32) -> Span {
        let passed = self.0.partition_point(|&(start, _)| start <= word);
        passed.checked_sub(1).map_or(Span::NONE, |index| self.0[index].1)
    }
}
