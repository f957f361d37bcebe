//! Places: what an expression names, held back until something loads or stores it.
//!
//! Holding it back lets `a.b[i].x` become one access chain, and lets a swizzle, which has no pointer in SPIR-V,
//! be written to.

mod access;
mod aggregate;

use shaderlens_ast::{ExprId, ExprKind, LayoutKey, Swizzle};
use shaderlens_interface::Rules;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{BinaryOp, Flags, Scalar, StructId, Type, Value};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use crate::Lowerer;
use crate::lowerer::is_relaxed;
use crate::types::Form;

/// What a `buffer_reference` block is aligned to unless it says otherwise.
const DEFAULT_REFERENCE_ALIGN: u32 = 16;

/// A part of a variable or of a value. Its indices are already evaluated.
#[derive(Clone)]
pub(crate) struct Place {
    /// A pointer, or else a value.
    base: Id,
    is_pointer: bool,
    /// Where the pointer points.
    pub class: StorageClass,
    /// Literals and ids. A value has only literals.
    indices: SmallVec<[Operand; 3]>,
    /// The type that the indices lead to, before the swizzle.
    ty: Type,
    pub form: Form,
    /// Two or more components, other than all in their order.
    swizzle: Option<Swizzle>,
    /// The qualifiers of the variable and of the members on the way.
    flags: Flags,
    relaxed: bool,
    /// Behind a reference: all alignments, offsets and strides on the way, or-ed together.
    offsets: u32,
}

impl Place {
    /// A whole value.
    pub fn value(base: Id, ty: Type) -> Self {
        Self { is_pointer: false, ..Self::memory(base, StorageClass::Function, ty, Form::Plain) }
    }

    /// All that `base` points to.
    pub fn memory(base: Id, class: StorageClass, ty: Type, form: Form) -> Self {
        let (indices, flags) = (SmallVec::new(), Flags::empty());
        Self {
            base,
            is_pointer: true,
            class,
            indices,
            ty,
            form,
            swizzle: None,
            flags,
            relaxed: false,
            offsets: 0,
        }
    }

    pub fn qualified(self, qualifiers: &shaderlens_ast::Qualifiers) -> Self {
        Self { flags: qualifiers.flags, relaxed: is_relaxed(qualifiers.precision), ..self }
    }

    pub fn relaxed(self, relaxed: bool) -> Self {
        Self { relaxed, ..self }
    }

    /// The same place, where SPIR-V has `ty` instead of what the indices lead to in GLSL.
    pub fn retyped(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// The type of what a load gives.
    pub fn value_type(&self) -> Type {
        match (self.swizzle, self.ty.scalar()) {
            (Some(swizzle), Some(scalar)) => Type::Vector(scalar, swizzle.lanes().len() as u8),
            _ => self.ty,
        }
    }
}

impl Lowerer<'_> {
    /// Evaluates `expr` as far as knowing what it names.
    pub(crate) fn place(&mut self, expr: ExprId) -> Place {
        let ast = self.ast;
        match ast[expr].kind {
            ExprKind::Variable(variable) => self.variable_place(expr, variable),
            ExprKind::Member(base, member) => {
                if let Some(place) = self.per_vertex_place(base, member) {
                    return place;
                }
                let mut place = match ast[base].ty {
                    Type::Reference(block) => self.referenced_place(base, block),
                    _ => self.place(base),
                };
                self.step(&mut place, Operand::Literal(member));
                place
            }
            ExprKind::Index(base, index) if matches!(ast[base].ty, Type::Reference(_)) => {
                let (reference, count) = (self.value(base), self.value(index));
                let (left, right) = (ast[base].ty, ast[index].ty);
                Place::value(self.reference_operation(BinaryOp::Add, (reference, left), (count, right)), left)
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base);
                self.index(&mut place, index);
                place
            }
            ExprKind::Swizzle(base, swizzle) => {
                let mut place = self.place(base);
                self.pick(&mut place, swizzle.lanes());
                place
            }
            ExprKind::NonUniform(operand) if ast.root_variable(operand).is_some() => {
                let mut place = self.place(operand);
                place.flags |= Flags::NONUNIFORM;
                place
            }
            _ => Place::value(self.value(expr), ast[expr].ty).relaxed(is_relaxed(ast[expr].precision)),
        }
    }

    /// The block that the expression `reference` points to.
    fn referenced_place(&mut self, reference: ExprId, block: StructId) -> Place {
        let ast = self.ast;
        let layout = ast[block].block.map(|block| block.qualifiers.layout).unwrap_or_default();
        let form = Form::Laid(Rules::of_block(ast, block));
        Place {
            offsets: ast
                .layout_value(layout, LayoutKey::BufferReferenceAlign)
                .unwrap_or(DEFAULT_REFERENCE_ALIGN),
            ..Place::memory(
                self.value(reference),
                StorageClass::PhysicalStorageBuffer,
                Type::Struct(block),
                form,
            )
        }
    }

    /// Narrows `place` to the element, column or component that the expression `index` picks.
    pub(crate) fn index(&mut self, place: &mut Place, index: ExprId) {
        let count = match place.value_type() {
            Type::Array(id) => self.ast[id].size.count().unwrap_or(i32::MAX as u32),
            other => self.part_count(other),
        };
        let in_range = |known: Option<u32>| known.filter(|&known| known < count);
        if let Some(known) =
            in_range(self.ast.constant_integer(index).and_then(|known| known.try_into().ok()))
        {
            return self.index_by_literal(place, known);
        }
        let mut id = self.value(index);
        if let Some(known) = in_range(self.module.constant_index(id)) {
            return self.index_by_literal(place, known);
        }
        let ty = self.ast[index].ty;
        if self.module.number(id).is_some() {
            // An index out of range is undefined when it runs, but as a constant it would make the module invalid.
            let ty = self.ty(ty);
            id = self.append(Op::CopyObject, Some(ty), &[id.into()]);
        }
        // Access chains take every index as signed.
        if let Type::Scalar(Scalar::Uint8 | Scalar::Uint16) = ty {
            id = self.convert(id, ty, Scalar::Uint);
        }
        self.index_by_value(place, id);
    }

    fn index_by_literal(&mut self, place: &mut Place, index: u32) {
        match place.swizzle {
            Some(_) => self.pick(place, &[index as u8]),
            None => self.step(place, Operand::Literal(index)),
        }
    }

    fn index_by_value(&mut self, place: &mut Place, mut index: Id) {
        if let Some(swizzle) = place.swizzle.take() {
            if let Type::Scalar(_) = place.ty {
                return;
            }
            let lanes: SmallVec<[Value; 4]> =
                swizzle.lanes().iter().map(|&lane| Value::Int(lane.into())).collect();
            let lanes = self.constant(Type::Vector(Scalar::Int, lanes.len() as u8), &lanes);
            let int = self.ty(Type::INT);
            index = self.append(Op::VectorExtractDynamic, Some(int), &[lanes.into(), index.into()]);
        }
        if let (Type::Vector(scalar, _), false) = (place.ty, place.is_pointer) {
            let vector = self.load(place);
            let component = self.op(Op::VectorExtractDynamic, Type::Scalar(scalar), &[vector, index]);
            *place = Place::value(component, Type::Scalar(scalar));
            return;
        }
        self.spill(place);
        if place.indices.is_empty() && matches!(place.ty, Type::Array(_)) {
            self.note_descriptor_index(place.base, place.ty, place.class);
        }
        self.step(place, index.into());
    }

    /// Narrows `place` to some of its components.
    fn pick(&mut self, place: &mut Place, lanes: &[u8]) {
        let outer = place.swizzle.take();
        let through = |&lane: &u8| outer.map_or(lane, |outer| outer.lanes()[usize::from(lane)]);
        let lanes: SmallVec<[u8; 4]> = lanes.iter().map(through).collect();
        match *lanes {
            _ if lanes.iter().copied().eq(0..place.ty.components() as u8) => {}
            [lane] => self.step(place, Operand::Literal(lane.into())),
            _ => place.swizzle = Some(Swizzle::new(&lanes)),
        }
    }

    /// Narrows `place`, which has no swizzle, by one index.
    fn step(&mut self, place: &mut Place, index: Operand) {
        let ast = self.ast;
        if let (StorageClass::PhysicalStorageBuffer, Form::Laid(rules)) = (place.class, place.form) {
            place.offsets |= self.offset_of(place.ty, rules, index.word()) as u32;
        }
        place.indices.push(index);
        place.ty = match (place.ty, index) {
            (Type::Struct(id), Operand::Literal(member)) => {
                let field = &ast.fields_of(id)[member as usize];
                place.form = place.form.of_member(ast, id, field);
                place.flags |= field.qualifiers.flags;
                place.relaxed = is_relaxed(field.qualifiers.precision);
                field.ty
            }
            (ty, _) => self.part_type(ty, 0),
        };
    }

    /// A number that the offset of part `index` of `ty` is a multiple of; of any part if the index is unknown.
    fn offset_of(&mut self, ty: Type, rules: Rules, index: Option<u32>) -> u64 {
        let layouts = &mut self.types.layouts;
        let stride = match (ty, index) {
            (Type::Struct(id), Some(member)) => {
                return layouts.members(self.ast, id, rules)[member as usize].offset;
            }
            (Type::Array(id), _) => layouts.array_stride(self.ast, id, rules),
            // The components of a column lie apart when a matrix is stored by rows.
            _ => return ty.scalar().map_or(0, |scalar| scalar.bits() / 8).into(),
        };
        stride.wrapping_mul(index.unwrap_or(1).into())
    }

    /// One part of `place`.
    fn part(&mut self, place: &Place, index: Operand) -> Place {
        let mut part = place.clone();
        self.step(&mut part, index);
        part
    }
}
