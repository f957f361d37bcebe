//! Debug information: the source's text, and a line for each instruction.

use shaderlens_base::{Arena, FileId, Sources, Span};
use spirv::{Op, SourceLanguage};

use crate::{Id, Module, Operand, Section};

/// As much text as fits into one instruction beside the other operands of `OpSource`.
const PIECE_BYTES: usize = (u16::MAX as usize - 5) * 4;

/// A file that some instruction comes from.
#[derive(Clone)]
struct File {
    name: Id,
    line_starts: Vec<usize>,
}

struct Lines<'a> {
    sources: &'a Sources,
    /// The language and version, as `OpSource` takes them.
    language: [Operand; 2],
    files: Arena<FileId, Option<File>>,
}

impl Module {
    /// Adds what `-g` asks for: `OpSource` with the text of each file that code comes from, and `OpLine` wherever
    /// the line changes. Source ranges carry this through the passes, so it is the last step before writing.
    pub fn add_debug_info(&mut self, sources: &Sources) {
        let declared = self.section(Section::Debug).find(|&id| self[id].op == Op::Source);
        let language = declared.and_then(|id| self.operands(id).first_chunk().copied());
        let language = language.unwrap_or([SourceLanguage::Unknown.into(), Operand::Literal(0)]);
        let mut lines = Lines { sources, language, files: Arena::filled(None, sources.files().count()) };
        let code: Vec<Id> = self.descendants(Section::Functions.id()).collect();
        let mut current = None;
        for id in code {
            let after_merge = self
                .previous(id)
                .is_some_and(|previous| matches!(self[previous].op, Op::SelectionMerge | Op::LoopMerge));
            if matches!(self[id].op, Op::Label | Op::FunctionParameter | Op::Phi) || after_merge {
                current = None;
            } else if let (Some(place), Some(block)) = (lines.locate(self, self[id].span), self.parent(id))
                && current.replace(place) != Some(place)
            {
                let operands = [place.0.into(), Operand::Literal(place.1), Operand::Literal(0)];
                let line = self.create(Op::Line, None, &operands, self[id].span);
                self.insert(block, self.previous(id), line);
            }
        }
        if let Some(declared) = declared.filter(|&id| self.next(id).is_some()) {
            self.remove(declared);
        }
    }
}

impl Lines<'_> {
    /// The `OpString` that names the file of `span`, and its line there.
    fn locate(&mut self, module: &mut Module, span: Span) -> Option<(Id, u32)> {
        let (id, range) = self.sources.locate(span)?;
        let source = &self.sources[id];
        let file = self.files[id].get_or_insert_with(|| File {
            name: embed(module, self.language, &source.name, &source.text),
            line_starts: source.text.match_indices('\n').map(|(offset, _)| offset + 1).collect(),
        });
        Some((file.name, file.line_starts.partition_point(|&start| start <= range.start) as u32 + 1))
    }
}

/// Adds a file's name and text, and returns the `OpString` of the name.
fn embed(module: &mut Module, [language, version]: [Operand; 2], name: &str, text: &str) -> Id {
    let name = Operand::Text(module.add_text(name));
    let name = module.add(Section::Debug, Op::String, None, &[name]);
    // A zero byte, which a comment may hold, would end the string.
    let text = text.replace('\0', " ");
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let is_first = rest.len() == text.len();
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        let piece = Operand::Text(module.add_text(piece));
        if is_first {
            module.add(Section::Debug, Op::Source, None, &[language, version, name.into(), piece]);
        } else {
            module.add(Section::Debug, Op::SourceContinued, None, &[piece]);
        }
    }
    name
}
