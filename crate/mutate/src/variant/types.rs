//! The types that mutations work with, and finding or declaring types and constants.

use rustc_hash::FxHashMap;
use shaderlens_ir::{Id, Marks, Module, Operand, Section};
use shaderlens_opt::{Inspect, Operands, Table};
use spirv::{Decoration, Op, StorageClass};

use super::Variant;
use crate::recipe::Ref;

/// The most scalars in a plain type.
const MOST_SCALARS: u32 = 256;

/// The most levels of composites in one.
const MOST_LEVELS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Size {
    /// Zero for what is not a plain type.
    scalars: u32,
    levels: u32,
}

/// The module's own interning knows only what its compile asked for, and a recipe must not depend on that.
#[derive(Default)]
pub struct Declarations {
    by_form: FxHashMap<(Op, Option<Id>, Operands), Id>,
    sizes: Table<Size>,
}

impl Declarations {
    pub fn add(&mut self, module: &Module, id: Id) {
        let (op, ty) = (module[id].op, module[id].ty);
        let mut decorations = module.annotations(id).filter(|each| !each.is_name()).peekable();
        if decorations.peek().is_none() && module[id].marks.is_empty() && op != Op::Variable {
            self.by_form.entry((op, ty, module.operands(id).into())).or_insert(id);
        }
        if decorations.all(|each| each.operands.last() == Some(&Decoration::RelaxedPrecision.into())) {
            let size = self.measure(module, op, module.operands(id));
            self.sizes.set(id, size.unwrap_or_default());
        }
    }

    fn measure(&self, module: &Module, op: Op, operands: &[Operand]) -> Option<Size> {
        use Operand::Literal;
        let count = match (op, operands) {
            (Op::TypeBool, [])
            | (Op::TypeInt, [Literal(32 | 64), _])
            | (Op::TypeFloat, [Literal(32 | 64)]) => {
                return Some(Size { scalars: 1, levels: 0 });
            }
            (Op::TypeVector | Op::TypeMatrix, &[_, Literal(count @ 2..=4)]) => count,
            (Op::TypeArray, &[_, Operand::Id(length)]) => module.constant_index(length)?,
            (Op::TypeStruct, _) => 1,
            _ => return None,
        };
        let parts = if op == Op::TypeStruct { operands } else { &operands[..1] };
        self.sum(parts.iter().filter_map(|part| part.id()), count)
    }

    /// The size of a composite that has `parts`, `count` times over, if it is plain.
    fn sum(&self, mut parts: impl Iterator<Item = Id>, count: u32) -> Option<Size> {
        let size = parts.try_fold(Size::default(), |sum, part| {
            let part = Some(self.sizes.get(part)).filter(|part| part.scalars > 0)?;
            let scalars = part.scalars.checked_mul(count)?.checked_add(sum.scalars)?;
            Some(Size { scalars, levels: sum.levels.max(part.levels + 1) })
        })?;
        (size.scalars > 0 && size.scalars <= MOST_SCALARS && size.levels <= MOST_LEVELS).then_some(size)
    }
}

impl Variant {
    /// Whether `ty` is a boolean, a number of 32 or 64 bits, or a small composite of those without a layout.
    /// Any module may copy such values, keep them in variables and pass them to functions.
    pub fn is_plain(&self, ty: Id) -> bool {
        self.declarations.sizes.get(ty).scalars > 0
    }

    /// Whether a composite that has `parts`, `count` times over, would be plain.
    pub fn would_be_plain(&self, parts: &[Id], count: u32) -> bool {
        self.declarations.sum(parts.iter().copied(), count).is_some()
    }

    pub fn find_plain_type(&self, name: Ref) -> Option<Id> {
        self.find(name).filter(|&ty| self.is_plain(ty))
    }

    /// The type of the components of the vector type `ty`, or else `ty`.
    pub fn scalar_of(&self, ty: Id) -> Id {
        self.part_type(ty, 0).filter(|_| self[ty].op == Op::TypeVector).unwrap_or(ty)
    }

    /// The type of part `index` of `ty`, if it is sure to have that part.
    pub fn fixed_part(&self, ty: Id, index: u32) -> Option<Id> {
        self.part_type(ty, index).filter(|_| self.part_count(ty) > Some(index))
    }

    /// Whether the parts of the plain type `ty` keep any value as it is, having no precision of their own.
    pub fn has_exact_parts(&self, ty: Id) -> bool {
        self.annotations(ty).all(|each| each.is_name()) && !self[ty].marks.contains(Marks::RELAXED)
    }

    /// The undecorated type or constant of this form, if the module has it.
    pub fn declared(&self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Option<Id> {
        self.declarations.by_form.get(&(op, ty, operands.into())).copied()
    }

    /// The same, added if need be. It takes a fresh id either way, so that the record's later ids do not depend on
    /// which records came before it.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let Some(id) = self.declared(op, ty, operands) else {
            return self.emit_last(Section::Globals.id(), op, ty, operands);
        };
        self.numbering.name_fresh(id);
        id
    }

    pub fn declare_bool(&mut self) -> Id {
        self.declare(Op::TypeBool, None, &[])
    }

    /// The type of the result of comparing values of the scalar or vector type `ty`.
    pub fn declare_bool_like(&mut self, ty: Id) -> Id {
        let boolean = self.declare_bool();
        match *self.operands(ty) {
            [Operand::Id(_), size] => self.declare(Op::TypeVector, None, &[boolean.into(), size]),
            _ => boolean,
        }
    }

    pub fn declare_pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, &[class.into(), pointee.into()])
    }

    pub fn declare_truth(&mut self, value: bool) -> Id {
        let ty = self.declare_bool();
        self.declare_scalar(ty, value.into())
    }

    pub fn declare_uint(&mut self, value: u32) -> Id {
        let ty = self.declare(Op::TypeInt, None, &[Operand::Literal(32), Operand::Literal(0)]);
        self.declare_scalar(ty, value.into())
    }

    /// The opcode and operands of the constant with these bits, of the plain scalar type `ty`.
    pub fn scalar_form(&self, ty: Id, bits: u64) -> (Op, Operands) {
        let words = [Operand::Literal(bits as u32), Operand::High((bits >> 32) as u32)];
        match self.width(ty) {
            0 => (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Operands::new()),
            width => (Op::Constant, words[..if width == 64 { 2 } else { 1 }].into()),
        }
    }

    pub fn declare_scalar(&mut self, ty: Id, bits: u64) -> Id {
        let (op, operands) = self.scalar_form(ty, bits);
        self.declare(op, Some(ty), &operands)
    }

    /// The constant of the plain scalar or vector type `ty` that has these bits in each component.
    pub fn declare_splat(&mut self, ty: Id, bits: u64) -> Id {
        let scalar = self.declare_scalar(self.scalar_of(ty), bits);
        let Some(count) = self.part_count(ty) else { return scalar };
        self.declare(Op::ConstantComposite, Some(ty), &Operands::from_elem(scalar.into(), count as usize))
    }

    pub fn declare_zero(&mut self, ty: Id) -> Id {
        match self.part_count(ty) {
            Some(_) => self.declare(Op::ConstantNull, Some(ty), &[]),
            None => self.declare_scalar(ty, 0),
        }
    }
}
