//! Reads the decorations of a variable or of a struct's members, in GLSL's terms.

use std::borrow::Cow;

use shaderlens_ast::{LayoutEntry, LayoutKey};
use shaderlens_ir::{Id, Marks, Module, Operand};
use shaderlens_types::Flags;
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration, Op};

#[derive(Clone, Default)]
pub(crate) struct Decorations<'a> {
    pub name: Option<&'a str>,
    pub flags: Flags,
    pub layout: SmallVec<[LayoutEntry; 3]>,
    pub builtin: Option<BuiltIn>,
    pub offset: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub is_row_major: bool,
    pub is_relaxed: bool,
}

impl<'a> Decorations<'a> {
    pub fn of(module: &'a Module, id: Id) -> Self {
        let name = module.name(id).filter(|name| !name.is_empty());
        let mut all = Self { name, is_relaxed: module[id].marks.contains(Marks::RELAXED), ..Self::default() };
        module.annotations(id).for_each(|annotation| all.add(module, annotation.operands));
        all
    }

    /// Those of each member of the struct type `id`.
    pub fn of_members(module: &'a Module, id: Id) -> Vec<Self> {
        let mut members = vec![Self::default(); module.operands(id).len()];
        for annotation in module.annotations(id).filter(|annotation| annotation.op != Op::Decorate) {
            if let [Operand::Literal(member), rest @ ..] = annotation.operands
                && let Some(member) = members.get_mut(*member as usize)
            {
                member.add(module, rest);
            }
        }
        members
    }

    fn add(&mut self, module: &'a Module, operands: &[Operand]) {
        match *operands {
            [Operand::Text(name)] => self.name = Some(&module[name]).filter(|name| !name.is_empty()),
            [Operand::Decoration(Decoration::RelaxedPrecision)] => self.is_relaxed = true,
            [Operand::Decoration(Decoration::RowMajor)] => self.is_row_major = true,
            [Operand::Decoration(decoration)] => self.flags |= flag(decoration),
            [Operand::Decoration(_), Operand::BuiltIn(builtin)] => self.builtin = Some(builtin),
            [Operand::Decoration(Decoration::Offset), Operand::Literal(bytes)] => self.offset = Some(bytes),
            [Operand::Decoration(Decoration::MatrixStride), Operand::Literal(bytes)] => {
                self.matrix_stride = Some(bytes)
            }
            [Operand::Decoration(decoration), Operand::Literal(value)] => {
                self.layout.extend(key(decoration).map(|key| LayoutEntry { key, value }));
            }
            _ => {}
        }
    }

    pub fn value(&self, key: LayoutKey) -> Option<u32> {
        self.layout.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// What to call the variable if its name will not do: `stem`, and without any name also the value of `key`.
    pub fn fallback(&self, stem: &'static str, key: LayoutKey) -> Cow<'static, str> {
        match self.value(key).filter(|_| self.name.is_none()) {
            Some(number) => format!("{stem}{number}").into(),
            None => stem.into(),
        }
    }

    /// The layout qualifiers of an input or an output, for which an offset is one of transform feedback.
    pub fn varying_layout(&self) -> impl Iterator<Item = LayoutEntry> {
        let offset = self.offset.map(|value| LayoutEntry { key: LayoutKey::XfbOffset, value });
        self.layout.iter().copied().chain(offset)
    }
}

fn flag(decoration: Decoration) -> Flags {
    match decoration {
        Decoration::Invariant => Flags::INVARIANT,
        Decoration::Flat => Flags::FLAT,
        Decoration::NoPerspective => Flags::NOPERSPECTIVE,
        Decoration::PerVertexKHR => Flags::PER_VERTEX,
        Decoration::Centroid => Flags::CENTROID,
        Decoration::Sample => Flags::SAMPLE,
        Decoration::Patch => Flags::PATCH,
        Decoration::Coherent => Flags::COHERENT,
        Decoration::Volatile => Flags::VOLATILE,
        Decoration::Restrict => Flags::RESTRICT,
        Decoration::NonWritable => Flags::READONLY,
        Decoration::NonReadable => Flags::WRITEONLY,
        _ => Flags::empty(),
    }
}

fn key(decoration: Decoration) -> Option<LayoutKey> {
    Some(match decoration {
        Decoration::Location => LayoutKey::Location,
        Decoration::Component => LayoutKey::Component,
        Decoration::Index => LayoutKey::Index,
        Decoration::DescriptorSet => LayoutKey::Set,
        Decoration::Binding => LayoutKey::Binding,
        Decoration::InputAttachmentIndex => LayoutKey::InputAttachmentIndex,
        Decoration::SpecId => LayoutKey::ConstantId,
        Decoration::XfbBuffer => LayoutKey::XfbBuffer,
        Decoration::XfbStride => LayoutKey::XfbStride,
        Decoration::Stream => LayoutKey::Stream,
        _ => return None,
    })
}
