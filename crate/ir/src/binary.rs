//! The writer of SPIR-V's binary form.

use shaderlens_base::Arena;
use spirv::Op;

use crate::foreign::Lines;
use crate::{Annotation, Id, Module, Operand, Section};

impl Module {
    /// The module as SPIR-V words, with its ids numbered from 1 without gaps unless it is opaque.
    pub fn to_words(&self) -> Vec<u32> {
        let mut writer = Writer {
            encoder: Encoder::new(self),
            lines: Lines::default(),
            words: Vec::with_capacity(self.bound() * 5),
            names: Vec::with_capacity(self.bound() * 2),
            processes: Vec::new(),
            decorations: Vec::with_capacity(self.bound() * 2),
        };
        let mut annotations_at = 0;
        for section in Section::ALL {
            if section == Section::Globals {
                annotations_at = writer.words.len();
            }
            self.written(section).for_each(|id| writer.instruction(id));
        }
        let header =
            [spirv::MAGIC_NUMBER, 1 << 16 | u32::from(self.version.0) << 8, 0, writer.encoder.count + 1, 0];
        let (before, after) = writer.words.split_at(annotations_at);
        [&header, before, &writer.names, &writer.processes, &writer.decorations, after].concat()
    }

    /// The module as the bytes of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_words().into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()
    }
}

/// Names and decorations stand before what they describe, so they are collected apart, in the same walk.
struct Writer<'a> {
    encoder: Encoder<'a>,
    lines: Lines,
    words: Vec<u32>,
    names: Vec<u32>,
    processes: Vec<u32>,
    decorations: Vec<u32>,
}

impl Writer<'_> {
    /// Writes `id` with all that it holds.
    #[inline(always)]
    fn instruction(&mut self, id: Id) {
        let module = self.encoder.module;
        let instruction = &module[id];
        if let Some(line) = self.lines.before(module, id) {
            self.line(line);
        }
        self.lines.after(module, id);
        let result = instruction.has_result().then_some(id);
        let words = if instruction.op == Op::ModuleProcessed { &mut self.processes } else { &mut self.words };
        self.encoder.write(words, instruction.op, instruction.ty, result, module.operands(id));
        if instruction.name.is_some()
            || instruction.last_annotation.is_some()
            || !instruction.marks.is_empty()
        {
            module.for_each_annotation(id, |annotation| self.annotation(id, annotation));
        }
        if instruction.first.is_some() {
            self.children(id);
        }
        if instruction.op == Op::Function {
            self.words.push(1 << 16 | Op::FunctionEnd as u32);
        }
    }

    fn children(&mut self, parent: Id) {
        self.encoder.module.children(parent).for_each(|id| self.instruction(id));
    }

    #[cold]
    fn line(&mut self, id: Id) {
        let module = self.encoder.module;
        self.encoder.write(&mut self.words, module[id].op, None, None, module.operands(id));
    }

    fn annotation(&mut self, id: Id, annotation: Annotation<'_>) {
        let words = if annotation.is_name() { &mut self.names } else { &mut self.decorations };
        self.encoder.write(words, annotation.op, None, Some(id), annotation.operands);
    }
}

struct Encoder<'a> {
    module: &'a Module,
    /// The number of each id, given when it is first mentioned; 0 until then.
    numbers: Arena<Id, u32>,
    count: u32,
}

impl<'a> Encoder<'a> {
    fn new(module: &'a Module) -> Self {
        let mut encoder = Self { module, numbers: Arena::filled(0, module.bound()), count: 0 };
        for id in module.instructions.ids().take_while(|_| module.is_opaque()) {
            encoder.numbers[id] = module.shown_number(id);
            encoder.count = encoder.count.max(encoder.numbers[id]);
        }
        encoder
    }

    #[inline]
    fn number(&mut self, id: Id) -> u32 {
        let number = &mut self.numbers[id];
        if *number == 0 {
            self.count += 1;
            *number = self.count;
        }
        *number
    }

    #[inline(always)]
    fn write(
        &mut self,
        words: &mut Vec<u32>,
        op: Op,
        ty: Option<Id>,
        result: Option<Id>,
        operands: &[Operand],
    ) {
        let (opcode, operands) = match operands {
            [Operand::Opcode(opcode, _), rest @ ..] => (u32::from(*opcode), rest),
            _ => (op as u32, operands),
        };
        let start = words.len();
        match (ty, result) {
            (Some(ty), Some(result)) => words.extend([0, self.number(ty), self.number(result)]),
            (None, Some(result)) => words.extend([0, self.number(result)]),
            (_, None) => words.push(0),
        }
        for &operand in operands {
            if let Operand::Id(id) = operand {
                words.push(self.number(id));
            } else if let Operand::Text(text) = operand {
                push_string(words, &self.module[text]);
            } else {
                words.push(operand.word().unwrap_or(0));
            }
        }
        words[start] = ((words.len() - start) as u32) << 16 | opcode;
    }
}

/// The last word holds the closing zero byte, even when it holds nothing else.
fn push_string(words: &mut Vec<u32>, text: &str) {
    let (whole, rest) = text.as_bytes().as_chunks();
    words.extend(whole.iter().copied().map(u32::from_le_bytes));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}
