//! Whole arrays and structs: comparing them, and copying them between forms.
//!
//! Small ones are taken apart into their parts. Large arrays, and those whose size can be specialised, take a loop.

use shaderlens_ast::ArraySize;
use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand, Role};
use shaderlens_types::{ArrayId, BinaryOp, Scalar, Type};
use spirv::{LoopControl, Op};

use super::Place;
use crate::lowerer::Operands;
use crate::types::Form;
use crate::{Lowerer, Target};

/// The most scalars in an array that is taken apart.
const UNROLLED_SCALARS: u64 = 128;

impl Lowerer<'_> {
    /// Whether `ty` may hold an array that takes a loop.
    #[inline]
    pub(super) fn is_bulky(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(_) | Type::Struct(_)) && {
            let facts = self.ast.facts(ty);
            facts.has_open_size || facts.has_array && facts.scalars > UNROLLED_SCALARS
        }
    }

    /// The indices of the parts of `ty`, or none once too many parts were spelt out.
    fn parts(&mut self, ty: Type) -> std::ops::Range<u32> {
        let count = self.part_count(ty);
        let Some(left) = self.parts_left.checked_sub(count as usize) else {
            self.parts_left = 0;
            let message = format!(
                "copying or comparing structs this large takes more than {} steps, which is the limit",
                limits::EXPANDED_PARTS
            );
            self.unsupported(self.site.span, message);
            return 0..0;
        };
        self.parts_left = left;
        0..count
    }

    /// Turns `value`, of a type that is not bulky, from one form into another.
    pub(super) fn change_form(&mut self, value: Id, ty: Type, from: Form, to: Form) -> Id {
        match ty {
            Type::Array(_) | Type::Struct(_) => self.rebuild(value, ty, from, to),
            _ if ty.scalar() != Some(Scalar::Bool) => value,
            _ if to == Form::Plain => self.convert(value, ty.with_scalar(Scalar::Uint), Scalar::Bool),
            _ => self.convert(value, ty, Scalar::Uint),
        }
    }

    fn rebuild(&mut self, value: Id, ty: Type, from: Form, to: Form) -> Id {
        let ast = self.ast;
        let result_type = self.stored_type(ty, to);
        if self.target >= Target::Vulkan12 && !ast.facts(ty).has_scalar(|scalar| scalar == Scalar::Bool) {
            return self.append(Op::CopyLogical, Some(result_type), &[value.into()]);
        }
        let mut parts = Operands::new();
        for index in self.parts(ty) {
            let [from, to] = [from, to].map(|form| match ty {
                Type::Struct(id) => form.of_member(ast, id, &ast.fields_of(id)[index as usize]),
                _ => form,
            });
            let part_type = self.part_type(ty, index);
            let stored_type = self.stored_type(part_type, from);
            let part = self.extract_as(stored_type, value, &[Operand::Literal(index)]);
            parts.push(self.change_form(part, part_type, from, to).into());
        }
        self.construct_as(result_type, &parts)
    }

    pub(super) fn load_bulky(&mut self, place: &Place) -> Id {
        let plain = self.temporary(place.ty, place.relaxed);
        self.copy(&plain, place);
        self.load(&plain)
    }

    /// Copies between two places of one type but of different forms.
    pub(super) fn copy(&mut self, to: &Place, from: &Place) {
        if self.is_bulky(to.ty) {
            self.for_each_pair(to, from, &mut Self::copy);
        } else {
            let value = self.load(from);
            self.store(to, value);
        }
    }

    /// `left == right` or `left != right`, for values of any type.
    pub(crate) fn compare_whole(&mut self, op: BinaryOp, left: &Place, right: &Place) -> Id {
        let ty = left.value_type();
        if !matches!(ty, Type::Matrix(..) | Type::Array(_) | Type::Struct(_)) {
            let (left, right) = (self.load(left), self.load(right));
            return self.compare(op, ty, left, right);
        }
        let join = if op == BinaryOp::Equal { Op::LogicalAnd } else { Op::LogicalOr };
        let neutral = self.filled(Type::BOOL, (op == BinaryOp::Equal).into());
        if let (Type::Array(_), true) = (ty, self.is_bulky(ty)) {
            let so_far = self.temporary(Type::BOOL, false);
            self.store(&so_far, neutral);
            self.for_each_pair(left, right, &mut |this, left, right| {
                let operands = [this.compare_whole(op, left, right), this.load(&so_far)];
                let joined = this.op(join, Type::BOOL, &operands);
                this.store(&so_far, joined);
            });
            return self.load(&so_far);
        }
        let mut so_far = None;
        self.for_each_pair(left, right, &mut |this, left, right| {
            let part = this.compare_whole(op, left, right);
            so_far = Some(so_far.map_or(part, |so_far| this.op(join, Type::BOOL, &[so_far, part])));
        });
        so_far.unwrap_or(neutral)
    }

    /// Has `visit` emit the work for each pair of parts of two places of one type.
    fn for_each_pair(
        &mut self,
        left: &Place,
        right: &Place,
        visit: &mut dyn FnMut(&mut Self, &Place, &Place),
    ) {
        let mut visit_at = |this: &mut Self, left: &Place, right: &Place, index: Operand| {
            let (left, right) = (this.part(left, index), this.part(right, index));
            visit(this, &left, &right);
        };
        if let (Type::Array(array), true) = (left.ty, self.is_bulky(left.ty)) {
            let (mut left, mut right) = (left.clone(), right.clone());
            self.spill(&mut left);
            self.spill(&mut right);
            return self
                .for_each_index(array, &mut |this, index| visit_at(this, &left, &right, index.into()));
        }
        for index in self.parts(left.ty) {
            visit_at(self, left, right, Operand::Literal(index));
        }
    }

    /// Emits a loop over the indices of `array`, with the body that `body` emits.
    fn for_each_index(&mut self, array: ArrayId, body: &mut dyn FnMut(&mut Self, Id)) {
        let length = match self.ast[array].size {
            ArraySize::Fixed(count) => self.int(count as i32),
            ArraySize::Specialized(expr, _) => self.value(expr),
            ArraySize::Unsized => {
                self.unsupported(self.site.span, "an array without a size cannot be used whole")
            }
        };
        let [header, first, step, end] =
            [Role::Loop, Role::LoopBody, Role::LoopContinue, Role::LoopEnd].map(|role| self.label(role));
        let (int, zero, one) = (self.ty(Type::INT), self.int(0), self.int(1));
        let (before, next) = (self.frame.block, self.module.reserve());
        self.continue_at(header);
        let index = self.append(Op::Phi, Some(int), &[zero, before, next, step].map(Operand::Id));
        let more = self.op(Op::SLessThan, Type::BOOL, &[index, length]);
        self.effect(Op::LoopMerge, &[end.into(), step.into(), LoopControl::NONE.into()]);
        self.branch_if(more, first, end);
        self.start(first);
        body(self, index);
        self.continue_at(step);
        self.module.define(next, Op::IAdd, Some(int), &[index.into(), one.into()]);
        self.module[next].span = self.site.span;
        self.module.append(step, next);
        self.branch(header);
        self.start(end);
    }
}
