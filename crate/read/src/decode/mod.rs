//! Words to a module. This checks what it takes to hold them: the grammar, the order of the sections, and that each
//! id is defined once.

mod annotation;
mod layout;
mod operands;
mod scan;
mod wrap;

use shaderlens_base::{Arena, Id as _};
use shaderlens_ir::{Id, Module, Operand, Origin, Text, Version};
use spirv::Op;

use self::layout::Layout;
use self::scan::Numbers;
pub use self::wrap::Spellings;
use crate::Error;
use crate::assemble::Assembly;
use crate::grammar::Set;

/// The words before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// The newest version that there is.
pub const NEWEST: Version = Version(6);

/// A module that is not yet validated.
pub struct Decoded {
    pub module: Module,
    /// The word at which each instruction starts.
    pub starts: Arena<Id, u32>,
    /// The word of each annotation that mentions a member or an id, with its target and that operand.
    pub mentions: Vec<(usize, Id, Operand)>,
    /// Each `OpLine`.
    pub lines: Vec<Id>,
    pub spellings: Spellings,
    /// The number of words.
    pub length: usize,
}

struct Decoder<'a> {
    words: &'a [u32],
    assembly: Option<&'a Assembly<'a>>,
    out: Decoded,
    numbers: Numbers,
    layout: Layout,
    /// Whether the module has a capability that is newer than our grammar, and so may have more that is.
    is_newer: bool,
    /// What is left of the limit on decoration groups.
    group_budget: usize,
    current: Current,
    /// The import that was last used, and its set.
    last_set: Option<(Id, Set)>,
}

/// The instruction that is being read.
#[derive(Default)]
struct Current {
    start: usize,
    next: usize,
    end: usize,
    ty: Option<Id>,
    result: u32,
    operands: Vec<Operand>,
}

/// Decodes a module, header and all. `assembly` is the text that the words were made from.
pub fn decode(words: &[u32], assembly: Option<&Assembly<'_>>) -> Result<Decoded, Error> {
    let module = Module::new(version(words)?, words.len() / 3);
    let (mut starts, spellings) = (Arena::default(), Spellings::default());
    starts.reserve(module.bound() + words.len() / 3);
    (0..module.bound()).for_each(|_| _ = starts.push(0));
    let mut decoder = Decoder {
        words,
        assembly,
        out: Decoded {
            module,
            starts,
            mentions: Vec::new(),
            lines: Vec::new(),
            spellings,
            length: words.len(),
        },
        numbers: Numbers::new(words, assembly.is_some())?,
        layout: Layout::default(),
        is_newer: false,
        group_budget: shaderlens_base::limits::GROUP_OPERANDS,
        current: Current { operands: Vec::with_capacity(16), ..Current::default() },
        last_set: None,
    };
    let (mut start, mut next) = (HEADER_WORDS, decoder.out.starts.next_id());
    decoder.scan()?;
    while start < words.len() {
        let has_id = decoder.out.starts.get(next) == Some(&(start as u32));
        decoder.instruction(start, has_id.then_some(next))?;
        (start, next) = (decoder.current.end, Id::from_index(next.index() + usize::from(has_id)));
    }
    Ok(decoder.out)
}

fn version(words: &[u32]) -> Result<Version, Error> {
    if words.len() < HEADER_WORDS {
        return Err(Error::at_word(words.len(), "the module is cut off in its header"));
    }
    match words[1].to_be_bytes() {
        [0, 1, minor, 0] if minor <= NEWEST.0 => Ok(Version(minor)),
        [_, major, minor, _] => Err(Error::at_word(
            1,
            format!(
                "the module says that it is SPIR-V {major}.{minor}, but only 1.0 to 1.{} can be read",
                NEWEST.0
            ),
        )),
    }
}

impl Decoder<'_> {
    #[inline]
    fn instruction(&mut self, start: usize, id: Option<Id>) -> Result<(), Error> {
        let (length, opcode) = (self.words[start] as usize >> 16, self.words[start] & 0xffff);
        let current = &mut self.current;
        (current.start, current.next, current.end) = (start, start + 1, start + length);
        (current.ty, current.result) = (None, 0);
        current.operands.clear();
        self.read_operands(opcode, id)?;
        let op = self.modelled_op(opcode)?;
        self.enter_part(op)?;
        let Some(id) = id else {
            return if op == Op::FunctionEnd { self.end_function() } else { self.annotate(op) };
        };
        self.out.module.define(id, op, self.current.ty, &self.current.operands);
        let label = self.assembly.and_then(|assembly| self.take_from_text(assembly, id));
        self.place(id, op, Origin { number: self.current.result, label, ..Origin::default() })
    }

    /// Gives `id` its range in the text, and its name there if it has no other. Returns that name.
    fn take_from_text(&mut self, assembly: &Assembly<'_>, id: Id) -> Option<Text> {
        let module = &mut self.out.module;
        module[id].span = assembly.span(self.current.start);
        let label = module.add_text(assembly.label(self.current.result)?);
        if module.name(id).is_none()
            && matches!(module[id].op, Op::Variable | Op::Function | Op::FunctionParameter)
        {
            module.set_stored_name(id, label);
            module[id].is_name_written = false;
        }
        Some(label)
    }

    /// A fault in the instruction at hand. `message` goes on from its name.
    #[cold]
    fn fault(&self, word: usize, message: impl std::fmt::Display) -> Error {
        let opcode = self.words[self.current.start] & 0xffff;
        Error::at_word(word, format!("{} {message}", describe(opcode)))
    }

    /// How messages call the id `number`.
    fn show(&self, number: u32) -> String {
        match self.assembly.and_then(|assembly| assembly.label(number)) {
            Some(label) => format!("`%{label}`"),
            None => format!("`%{number}`"),
        }
    }
}

/// How messages call an instruction.
fn describe(opcode: u32) -> String {
    match crate::grammar::instruction(opcode) {
        Some(syntax) => format!("`Op{}`", syntax.name),
        None => format!("the instruction with opcode {opcode}"),
    }
}
