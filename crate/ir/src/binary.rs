//! The writer of SPIR-V's binary form.

use shaderlens_base::Arena;
use spirv::Op;

use crate::{Id, Module, Operand, Section};

const HEADER_WORDS: usize = 5;
const BOUND_WORD: usize = 3;

impl Module {
    /// The module as SPIR-V words, with its ids numbered from 1 without gaps.
    pub fn to_words(&self) -> Vec<u32> {
        let mut writer = Writer { module: self, numbers: Arena::filled(0, self.bound()), count: 0 };
        let mut words = Vec::with_capacity(HEADER_WORDS + self.bound() * 8);
        let mut names = Vec::with_capacity(self.bound() * 2);
        let mut decorations = Vec::with_capacity(self.bound() * 2);
        let mut annotations_at = 0;
        words.extend([spirv::MAGIC_NUMBER, 1 << 16 | u32::from(self.version.0) << 8, 0, 0, 0]);
        for section in Section::ALL {
            if section == Section::Globals {
                annotations_at = words.len();
            }
            for outer in self.section(section) {
                for id in std::iter::once(outer).chain(self.descendants(outer)) {
                    let instruction = &self[id];
                    let result = instruction.has_result().then_some(id);
                    writer.write(&mut words, instruction.op, [instruction.ty, result], self.operands(id));
                    self.for_each_annotation(id, |annotation| {
                        let words = if annotation.is_name() { &mut names } else { &mut decorations };
                        writer.write(words, annotation.op, [None, Some(id)], annotation.operands);
                    });
                }
                if self[outer].op == Op::Function {
                    words.push(1 << 16 | Op::FunctionEnd as u32);
                }
            }
        }
        names.append(&mut decorations);
        words.splice(annotations_at..annotations_at, names);
        words[BOUND_WORD] = writer.count + 1;
        words
    }

    /// The module as the bytes of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_words().into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
    }
}

struct Writer<'a> {
    module: &'a Module,
    /// The number of each id, given when it is first mentioned; 0 until then.
    numbers: Arena<Id, u32>,
    count: u32,
}

impl Writer<'_> {
    #[inline]
    fn number(&mut self, id: Id) -> u32 {
        let number = &mut self.numbers[id];
        if *number == 0 {
            self.count += 1;
            *number = self.count;
        }
        *number
    }

    fn write(&mut self, words: &mut Vec<u32>, op: Op, leading: [Option<Id>; 2], operands: &[Operand]) {
        let start = words.len();
        words.push(0);
        for id in leading.into_iter().flatten() {
            words.push(self.number(id));
        }
        for &operand in operands {
            match operand {
                Operand::Id(id) => words.push(self.number(id)),
                Operand::Text(text) => push_string(words, &self.module[text]),
                other => words.push(other.word().unwrap_or(0)),
            }
        }
        words[start] = ((words.len() - start) as u32) << 16 | op as u32;
    }
}

/// The last word holds the closing zero byte, even when it holds nothing else.
fn push_string(words: &mut Vec<u32>, text: &str) {
    let (whole, rest) = text.as_bytes().as_chunks();
    words.extend(whole.iter().copied().map(u32::from_le_bytes));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}
