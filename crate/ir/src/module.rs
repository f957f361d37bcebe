//! The module, and making and reading its instructions.

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use shaderlens_base::{Arena, Id as _, List, Pool, Span};
use spirv::{Capability, Op};

use crate::annotation::{AnnotationId, Entry, LateDecorations};
use crate::foreign::Foreign;
use crate::{Id, Instruction, Operand, Text};

/// A version of SPIR-V 1, by its minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8);

/// The parts of a module, in the order that SPIR-V lays them out. Names and decorations have no section: the
/// writers put them after `Debug`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// `OpCapability`
    Capabilities,
    /// `OpExtension`
    Extensions,
    /// `OpExtInstImport`
    Imports,
    /// `OpMemoryModel`
    MemoryModel,
    /// `OpEntryPoint`
    EntryPoints,
    /// `OpExecutionMode` and `OpExecutionModeId`
    ExecutionModes,
    /// `OpString`, `OpSource` and their like. The writers put `OpModuleProcessed` after the names.
    Debug,
    /// Types, constants and global variables, each after those that it uses.
    Globals,
    /// `OpFunction`
    Functions,
}

impl Section {
    /// Every section, in order.
    pub const ALL: [Self; 9] = [
        Self::Capabilities,
        Self::Extensions,
        Self::Imports,
        Self::MemoryModel,
        Self::EntryPoints,
        Self::ExecutionModes,
        Self::Debug,
        Self::Globals,
        Self::Functions,
    ];

    /// The placeholder instruction that is the parent of this section's instructions.
    #[inline]
    pub fn id(self) -> Id {
        Id::from_index(self as usize)
    }
}

/// A SPIR-V module.
#[derive(Clone, Debug)]
pub struct Module {
    /// The version of SPIR-V that it is written in.
    pub version: Version,
    pub(crate) instructions: Arena<Id, Instruction>,
    pub(crate) operands: Pool<Operand>,
    pub(crate) annotations: Arena<AnnotationId, Entry>,
    pub(crate) late_decorations: LateDecorations,
    pub(crate) interned: HashTable<Id>,
    pub(crate) foreign: Foreign,
    characters: String,
    texts: Arena<Text, (u32, u32)>,
}

impl Module {
    /// An empty module, with room for about `instructions` instructions.
    pub fn new(version: Version, instructions: usize) -> Self {
        let mut module = Self {
            version,
            instructions: Arena::default(),
            operands: Pool::default(),
            annotations: Arena::default(),
            late_decorations: LateDecorations::default(),
            interned: HashTable::with_capacity((instructions / 4).min(224)),
            foreign: Foreign::default(),
            characters: String::with_capacity(instructions * 2),
            texts: Arena::default(),
        };
        module.instructions.reserve(instructions);
        module.operands.reserve(instructions * 5 / 2);
        module.annotations.reserve(instructions / 4);
        module.texts.reserve(instructions / 4);
        for _ in Section::ALL {
            module.reserve();
        }
        module
    }

    /// The length of a table that any of today's ids can index.
    pub fn bound(&self) -> usize {
        self.instructions.len()
    }

    /// Makes an instruction that is not yet anywhere in the module.
    #[inline]
    pub fn create(&mut self, op: Op, ty: Option<Id>, operands: &[Operand], span: Span) -> Id {
        let operands = self.operands.add(operands.iter().copied());
        self.instructions.push(Instruction::new(op, ty, operands, span))
    }

    /// Makes an id that can be referred to before [`define`](Self::define) says what it is.
    #[inline]
    pub fn reserve(&mut self) -> Id {
        self.instructions.push(Instruction::new(Op::Nop, None, List::EMPTY, Span::NONE))
    }

    /// Changes what `id` does. It keeps its place, source, name and decorations.
    #[inline]
    pub fn define(&mut self, id: Id, op: Op, ty: Option<Id>, operands: &[Operand]) {
        self.set_operands(id, operands);
        let instruction = &mut self[id];
        (instruction.op, instruction.ty) = (op, ty);
    }

    /// Makes an instruction at the end of `section`.
    pub fn add(&mut self, section: Section, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        self.push(section.id(), op, ty, operands, Span::NONE)
    }

    /// The operands of `id`, without its result type and result.
    #[inline]
    pub fn operands(&self, id: Id) -> &[Operand] {
        &self.operands[self[id].operands]
    }

    /// The operands of `id`, for editing. Those of an interned instruction must be left alone.
    #[inline]
    pub fn operands_mut(&mut self, id: Id) -> &mut [Operand] {
        &mut self.operands[self.instructions[id].operands]
    }

    /// Replaces the operands of `id`.
    #[inline]
    pub fn set_operands(&mut self, id: Id, operands: &[Operand]) {
        let old = self[id].operands;
        self[id].operands = if operands.len() <= old.len() {
            let kept = old.slice(0, operands.len());
            self.operands[kept].copy_from_slice(operands);
            kept
        } else {
            self.operands.add(operands.iter().copied())
        };
    }

    /// The ids among the operands of `id`.
    #[inline]
    pub fn operand_ids(&self, id: Id) -> impl Iterator<Item = Id> {
        self.operands(id).iter().filter_map(|operand| operand.id())
    }

    /// Stores a string.
    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.characters.len() as u32;
        self.characters.push_str(text);
        self.texts.push((start, self.characters.len() as u32))
    }

    /// Whether the module declares `capability`.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.section(Section::Capabilities).any(|id| self.operands(id) == [capability.into()])
    }

    /// Declares `capability`, unless the module already does.
    pub fn add_capability(&mut self, capability: Capability) {
        if !self.has_capability(capability) {
            self.add(Section::Capabilities, Op::Capability, None, &[capability.into()]);
        }
    }

    /// Declares the extension `name`, unless the module already does.
    pub fn add_extension(&mut self, name: &str) {
        self.find_or_add(Section::Extensions, Op::Extension, name);
    }

    /// The import of the extended instruction set `name`, which is added if it is new.
    pub fn import(&mut self, name: &str) -> Id {
        self.find_or_add(Section::Imports, Op::ExtInstImport, name)
    }

    fn find_or_add(&mut self, section: Section, op: Op, name: &str) -> Id {
        let is_it = |&id: &Id| matches!(*self.operands(id), [Operand::Text(text)] if self[text] == *name);
        let found = self.section(section).find(is_it);
        found.unwrap_or_else(|| {
            let text = self.add_text(name);
            self.add(section, op, None, &[Operand::Text(text)])
        })
    }
}

impl Index<Id> for Module {
    type Output = Instruction;

    #[inline]
    fn index(&self, id: Id) -> &Instruction {
        &self.instructions[id]
    }
}

impl IndexMut<Id> for Module {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Instruction {
        &mut self.instructions[id]
    }
}

impl Index<Text> for Module {
    type Output = str;

    #[inline]
    fn index(&self, text: Text) -> &str {
        let (start, end) = self.texts[text];
        &self.characters[start as usize..end as usize]
    }
}
