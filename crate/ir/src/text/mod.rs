//! The writer of SPIR-V's text form, which `spirv-as` reads.

mod names;
mod number;

use std::fmt::{Display, Write};

use shaderlens_base::{Arena, Listing, Span};
use spirv::Op;

use self::names::Names;
use crate::foreign::Lines;
use crate::spelling::Spelt;
use crate::{Id, Module, Operand, Section};

/// The column at which opcodes start, unless a long result name is in the way.
const OPCODE_COLUMN: usize = 15;

impl Module {
    /// The module as assembly text, with each line mapped to its source. An id is shown under the same name
    /// before and after a pass.
    pub fn to_listing(&self) -> Listing {
        self.write_text().listing
    }

    /// Where that text has each instruction, and what it calls it.
    pub fn outline(&self) -> Outline {
        let Writer { names, listing, starts, .. } = self.write_text();
        let breaks = listing.text.match_indices('\n').map(|(at, _)| at as u32).collect();
        Outline { names, starts, breaks }
    }

    fn write_text(&self) -> Writer<'_> {
        let (names, starts) = (Names::new(self), Arena::filled(0, self.bound()));
        let mut writer =
            Writer { module: self, names, listing: Listing::default(), starts, lines: Lines::default() };
        writer.listing.text.reserve(self.bound() * 64);
        let _ = writeln!(
            writer.listing.text,
            "; SPIR-V\n; Version: 1.{}\n; Generator: shaderlens",
            self.version.0
        );
        let is_process = |&id: &Id| self[id].op == Op::ModuleProcessed;
        for section in Section::ALL {
            if section == Section::Globals {
                writer.annotations(true);
                self.section(Section::Debug).filter(is_process).for_each(|id| writer.outer(id));
                writer.annotations(false);
            }
            for outer in self.written(section).filter(|id| !is_process(id)) {
                writer.outer(outer);
            }
        }
        writer
    }
}

/// The lines and names of a module's instructions in its text.
pub struct Outline {
    names: Names,
    starts: Arena<Id, u32>,
    /// The offset of each line break.
    breaks: Vec<u32>,
}

impl Outline {
    /// The line of an instruction that is in the module, from 0.
    pub fn line(&self, id: Id) -> u32 {
        self.breaks.partition_point(|&at| at < self.starts[id]) as u32
    }

    /// The name of its result, without the `%`.
    pub fn name(&self, id: Id) -> &str {
        self.names.get(id)
    }
}

struct Writer<'a> {
    module: &'a Module,
    names: Names,
    listing: Listing,
    /// The offset of each instruction in the text.
    starts: Arena<Id, u32>,
    lines: Lines,
}

impl Writer<'_> {
    fn outer(&mut self, id: Id) {
        let module = self.module;
        let is_function = module[id].op == Op::Function;
        if is_function {
            self.listing.text.push('\n');
        }
        for id in std::iter::once(id).chain(module.descendants(id)) {
            self.lines.before(module, id).into_iter().chain([id]).for_each(|id| self.instruction(id));
            self.lines.after(module, id);
        }
        if is_function {
            let start = self.begin(None, &"OpFunctionEnd");
            self.end(start, Span::NONE);
        }
    }

    /// Writes all names, or all decorations.
    fn annotations(&mut self, names: bool) {
        let module = self.module;
        for id in Section::ALL.into_iter().flat_map(|section| module.descendants(section.id())) {
            module.for_each_annotation(id, |annotation| {
                if annotation.is_name() == names {
                    let start = self.begin(None, &format_args!("Op{}", Op::NAMES.of(annotation.op as u32)));
                    self.operands(&[id.into()], None);
                    self.operands(annotation.operands, None);
                    self.end(start, module[id].span);
                }
            });
        }
    }

    fn instruction(&mut self, id: Id) {
        let module = self.module;
        let instruction = &module[id];
        let result = instruction.has_result().then_some(id);
        // An opcode without a name is spelt as the instruction's first word, and the others follow in their order.
        let (start, inner_result) = match *module.operands(id) {
            [Operand::Opcode(opcode, None), ref rest @ ..] => {
                let length = 1 + instruction.ty.iter().chain(&result).count() + rest.len();
                (self.begin(None, &format_args!("!{}", (length as u32) << 16 | u32::from(opcode))), result)
            }
            _ => (self.begin(result, &module.op_name(id)), None),
        };
        self.starts[id] = start;
        let literal_type = match instruction.op {
            Op::Constant | Op::SpecConstant => instruction.ty,
            Op::Switch => module.operand_ids(id).next().and_then(|selector| module[selector].ty),
            _ => None,
        };
        instruction.ty.into_iter().chain(inner_result).for_each(|id| self.operands(&[id.into()], None));
        self.operands(module.operands(id), literal_type);
        self.end(start, instruction.span);
    }

    /// Starts a line, and returns where its text starts.
    fn begin(&mut self, result: Option<Id>, opcode: &dyn Display) -> u32 {
        let name = result.map(|id| self.names.get(id));
        let used = name.map_or(0, |name| name.len() + "% = ".len());
        self.listing.text.extend(std::iter::repeat_n(' ', OPCODE_COLUMN.saturating_sub(used)));
        let start = self.listing.offset();
        if let Some(name) = name {
            self.listing.text.extend(["%", name, " = "]);
        }
        let _ = write!(self.listing.text, "{opcode}");
        start
    }

    fn end(&mut self, start: u32, span: Span) {
        self.listing.mark(start, span);
        self.listing.text.push('\n');
    }

    /// Literals are numbers of `literal_type` if there is one, and plain words otherwise.
    fn operands(&mut self, operands: &[Operand], literal_type: Option<Id>) {
        let text = &mut self.listing.text;
        // After a raw word, an assembler no longer knows what kind of name to expect.
        let mut is_raw = false;
        for (position, &operand) in operands.iter().enumerate() {
            if let Operand::High(_) | Operand::Opcode(..) = operand {
                continue;
            }
            is_raw |= matches!(operand, Operand::Raw(_));
            text.push(' ');
            match (operand, literal_type) {
                (Operand::Id(id), _) => text.extend(["%", self.names.get(id)]),
                (Operand::Text(string), _) => quote(text, &self.module[string]),
                _ if is_raw => _ = write!(text, "!{}", operand.word().unwrap_or(0)),
                (Operand::Named(_, name), _) => text.push_str(self.module.spelling(name)),
                (Operand::Literal(_), Some(ty)) => {
                    number::write(text, self.module, ty, &operands[position..])
                }
                _ => write_word(text, operand),
            }
        }
    }
}

fn quote(text: &mut String, string: &str) {
    text.push('"');
    for character in string.chars() {
        if matches!(character, '"' | '\\') {
            text.push('\\');
        }
        text.push(character);
    }
    text.push('"');
}

/// Writes a literal, an enumerant or a mask.
fn write_word(text: &mut String, operand: Operand) {
    let start = text.len();
    if let Operand::Literal(word) = operand {
        let _ = write!(text, "{word}");
    } else if let Some(enumerant) = operand.enumerant() {
        text.push_str(enumerant);
    } else if operand.word() == Some(0) {
        text.push_str("None");
    } else {
        operand.for_each_bit(&mut |name| {
            if text.len() > start {
                text.push('|');
            }
            name.split('_').for_each(|word| push_capitalised(text, word));
        });
    }
}

/// Turns a word of a Rust constant's name back into SPIR-V's spelling, in which vendor tags stay in capitals.
fn push_capitalised(text: &mut String, word: &str) {
    let is_vendor = matches!(word, "KHR" | "EXT" | "INTEL" | "ALTERA");
    let letters = word.chars().enumerate();
    text.extend(
        letters.map(|(at, letter)| if at == 0 || is_vendor { letter } else { letter.to_ascii_lowercase() }),
    );
}
