//! Arithmetic that writes instructions, so that an expansion reads as its formula: `x - y * (x / y).floor()`.
//!
//! An operator goes by the type of its left operand. A scalar or a number beside a vector is widened to it.

use std::cell::RefCell;
use std::ops;

use shaderlens_ir::{Id, Marks, Module, Operand, Value};
use shaderlens_opt::{Editor, Inspect, Kind, Operands, Query};
use spirv::{GlslStd450Op as Glsl, Op};

/// Writes before one instruction, with its source.
pub struct Writer<'a> {
    module: RefCell<&'a mut Module>,
    place: Id,
}

/// A value of the module.
#[derive(Clone, Copy)]
pub struct Term<'a, 'b> {
    writer: &'a Writer<'b>,
    pub id: Id,
}

/// Replaces the instruction `id` by the value that `formula` makes of its arguments.
pub fn replace_with(
    editor: &mut Editor<'_>,
    id: Id,
    formula: impl for<'a, 'b> FnOnce(&[Term<'a, 'b>]) -> Term<'a, 'b>,
) {
    let arguments = Operands::from_slice(editor.operation(id).1);
    let writer = Writer { module: RefCell::new(editor), place: id };
    let terms = arguments.iter().filter_map(|argument| Some(Term { writer: &writer, id: argument.id()? }));
    let result = formula(&terms.collect::<smallvec::SmallVec<[_; 4]>>()).id;
    editor.replace(id, result);
}

/// What can stand beside a [`Term`].
pub trait Beside<'a, 'b>: Copy {
    fn beside(self, other: Term<'a, 'b>) -> Term<'a, 'b>;
}

impl<'a, 'b> Beside<'a, 'b> for Term<'a, 'b> {
    fn beside(self, other: Self) -> Self {
        self.widened(other.size())
    }
}

impl<'a, 'b> Beside<'a, 'b> for f64 {
    fn beside(self, other: Term<'a, 'b>) -> Term<'a, 'b> {
        other.constant(Value::Float(self))
    }
}

impl<'a, 'b> Beside<'a, 'b> for u32 {
    fn beside(self, other: Term<'a, 'b>) -> Term<'a, 'b> {
        other.constant(Value::Uint(self.into()))
    }
}

impl<'a, 'b> Term<'a, 'b> {
    fn with<T>(self, work: impl FnOnce(&mut Module) -> T) -> T {
        work(&mut self.writer.module.borrow_mut())
    }

    /// Another value of the module.
    pub fn other(self, id: Id) -> Self {
        Self { id, ..self }
    }

    pub fn ty(self) -> Id {
        self.with(|module| module[self.id].ty.unwrap_or(self.id))
    }

    /// The type of the instruction that is being replaced.
    pub fn result_type(self) -> Id {
        self.other(self.writer.place).ty()
    }

    /// The number of its parts; 1 for a scalar.
    pub fn size(self) -> u32 {
        let ty = self.ty();
        self.with(|module| module.part_count(ty).unwrap_or(1))
    }

    fn scalar_type(self) -> Id {
        let ty = self.ty();
        self.with(|module| module.part_type(ty, 0).unwrap_or(ty))
    }

    fn is_float(self) -> bool {
        let scalar = self.scalar_type();
        self.with(|module| module[scalar].op == Op::TypeFloat)
    }

    fn vector_type(self, scalar: Id, size: u32) -> Id {
        self.with(|module| module.vector_type(scalar, size))
    }

    /// The type with as many components, of `kind`.
    fn type_of_kind(self, kind: Kind) -> Id {
        let size = self.size();
        self.with(|module| module.number_type(kind, size))
    }

    /// Writes any instruction. It is computed at full precision, whatever the one that it stands for allows.
    pub fn write(self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Self {
        let place = self.writer.place;
        self.other(self.with(|module| {
            let id = module.create(op, ty, operands, module[place].span);
            if matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Dot) {
                module[id].marks = module[place].marks & Marks::NO_CONTRACTION;
            }
            module.insert(module.parent(place).unwrap_or(place), module.previous(place), id);
            id
        }))
    }

    /// The constant of this one's type that has `number` in every component.
    fn constant(self, number: Value) -> Self {
        self.constants(&[number; 4][..self.size().min(4) as usize])
    }

    /// The scalar or vector constant of `numbers`, whose type is that of this one's components.
    pub fn constants(self, numbers: &[Value]) -> Self {
        let (scalar, ty) = (self.scalar_type(), self.vector_type(self.scalar_type(), numbers.len() as u32));
        self.other(self.with(|module| {
            let parts: Operands =
                numbers.iter().map(|&number| module.constant(scalar, number).into()).collect();
            match parts[..] {
                [Operand::Id(only)] => only,
                _ => module.intern(Op::ConstantComposite, Some(ty), &parts),
            }
        }))
    }

    /// The composite of type `ty` that has `parts`.
    pub fn composite(ty: Id, parts: &[Self]) -> Self {
        parts[0].write(
            Op::CompositeConstruct,
            Some(ty),
            &parts.iter().map(|part| part.id.into()).collect::<Operands>(),
        )
    }

    /// The vector of these scalars and vectors.
    pub fn vector(parts: &[Self]) -> Self {
        Self::composite(
            parts[0].vector_type(parts[0].scalar_type(), parts.iter().map(|part| part.size()).sum()),
            parts,
        )
    }

    pub fn widened(self, size: u32) -> Self {
        if self.size() == 1 && size > 1 { Self::vector(&[self; 4][..size.min(4) as usize]) } else { self }
    }

    /// A component of a vector, or a column of a matrix.
    pub fn part(self, index: u32) -> Self {
        self.write(Op::CompositeExtract, Some(self.scalar_type()), &[self.id.into(), Operand::Literal(index)])
    }

    pub fn parts(self) -> smallvec::SmallVec<[Self; 4]> {
        (0..self.size()).map(|index| self.part(index)).collect()
    }

    pub fn swizzle(self, components: &[u32]) -> Self {
        let mut operands = Operands::from_slice(&[self.id.into(); 2]);
        operands.extend(components.iter().copied().map(Operand::Literal));
        self.write(
            Op::VectorShuffle,
            Some(self.vector_type(self.scalar_type(), components.len() as u32)),
            &operands,
        )
    }

    /// An operation on this alone, with a result of the same type.
    pub fn unary(self, op: Op) -> Self {
        self.write(op, Some(self.ty()), &[self.id.into()])
    }

    /// A conversion, or a cast of the bits.
    pub fn convert(self, op: Op, kind: Kind) -> Self {
        self.convert_to(op, self.type_of_kind(kind))
    }

    pub fn convert_to(self, op: Op, ty: Id) -> Self {
        if op == Op::Bitcast && ty == self.ty() { self } else { self.write(op, Some(ty), &[self.id.into()]) }
    }

    pub fn binary(self, op: Op, right: impl Beside<'a, 'b>) -> Self {
        let right = right.beside(self);
        let left = self.beside(right);
        self.write(op, Some(left.ty()), &[left.id.into(), right.id.into()])
    }

    pub fn compare(self, op: Op, right: impl Beside<'a, 'b>) -> Self {
        self.write(op, Some(self.type_of_kind(Kind::Bool)), &[self.id.into(), right.beside(self).id.into()])
    }

    /// `yes` where this is true, and else `no`.
    pub fn select(self, yes: Self, no: impl Beside<'a, 'b>) -> Self {
        self.write(
            Op::Select,
            Some(yes.ty()),
            &[self.beside(yes).id.into(), yes.id.into(), no.beside(yes).id.into()],
        )
    }

    /// A function of `GLSL.std.450` on this and `others`, with a result of the same type.
    pub fn call(self, function: Glsl, others: &[Self]) -> Self {
        let set = self.with(|module| module.import("GLSL.std.450"));
        let mut operands = Operands::from_slice(&[set.into(), function.into(), self.id.into()]);
        operands.extend(others.iter().map(|other| Operand::Id(other.id)));
        self.write(Op::ExtInst, Some(self.ty()), &operands)
    }

    pub fn apply(self, function: Glsl) -> Self {
        self.call(function, &[])
    }

    pub fn apply_with(self, function: Glsl, other: impl Beside<'a, 'b>) -> Self {
        self.call(function, &[other.beside(self)])
    }

    /// For floats.
    pub fn clamp(self, low: impl Beside<'a, 'b>, high: impl Beside<'a, 'b>) -> Self {
        self.apply_with(Glsl::FMax, low).apply_with(Glsl::FMin, high)
    }

    pub fn dot(self, other: Self) -> Self {
        if self.size() == 1 {
            self * other
        } else {
            self.write(Op::Dot, Some(self.scalar_type()), &[self.id.into(), other.id.into()])
        }
    }

    pub fn cross(self, other: Self) -> Self {
        let (next, last) = (&[1, 2, 0], &[2, 0, 1]);
        self.swizzle(next) * other.swizzle(last) - self.swizzle(last) * other.swizzle(next)
    }

    /// `number`, in this one's type.
    pub fn like(self, number: impl Beside<'a, 'b>) -> Self {
        number.beside(self)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $float:ident $integer:ident;)*) => {$(
        impl<'a, 'b, Right: Beside<'a, 'b>> ops::$trait<Right> for Term<'a, 'b> {
            type Output = Self;

            fn $method(self, right: Right) -> Self {
                self.binary(if self.is_float() { Op::$float } else { Op::$integer }, right)
            }
        }
    )*};
}

operators! {
    Add add FAdd IAdd;
    Sub sub FSub ISub;
    Mul mul FMul IMul;
    Div div FDiv UDiv;
    BitAnd bitand BitwiseAnd BitwiseAnd;
    BitOr bitor BitwiseOr BitwiseOr;
    Shl shl ShiftLeftLogical ShiftLeftLogical;
    Shr shr ShiftRightLogical ShiftRightLogical;
}

impl ops::Neg for Term<'_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(if self.is_float() { Op::FNegate } else { Op::SNegate })
    }
}
