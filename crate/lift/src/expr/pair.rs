//! The operations with two results, which GLSL gives through `out` arguments.

use shaderlens_ast::{ExprId, VariableId};
use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Operation};
use shaderlens_types::{Scalar, Type};
use spirv::{GlslStd450Op as Glsl, Op};

use super::convert::with_sign;
use super::{Exprs, Operands, lookup};
use crate::body::{Effects, Node};
use crate::lifter::{Binding, Lifter};

pub(super) fn gives_pair(operation: Operation) -> bool {
    match operation {
        Operation::Core(op) => {
            (Op::IAddCarry..=Op::SMulExtended).contains(&op)
                || lookup::is_sparse(op)
                || op == Op::ImageSparseRead
        }
        Operation::Glsl(function) => matches!(function, Glsl::ModfStruct | Glsl::FrexpStruct),
    }
}

impl Lifter<'_> {
    /// The type of `id`. For a pair it is that of the second member, so that no struct is declared in vain.
    pub(super) fn type_unless_pair(&mut self, id: Id) -> Option<Type> {
        let ty = self.module[id].ty?;
        self.ty(if gives_pair(self.module.operation(id).0) { self.module.part_type(ty, 1)? } else { ty })
    }

    pub(super) fn pair(&mut self, id: Id, it: Operands) -> Option<()> {
        let is_signed =
            !matches!(it.operation, Operation::Core(Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended));
        let ty = match it.operation {
            Operation::Core(op) if lookup::is_sparse(op) || op == Op::ImageSparseRead => it.ty,
            _ => with_sign(it.ty, is_signed),
        };
        let second = self.local(ty, self.is_relaxed(id), None);
        let out = self.build().variable(second);
        let function = match it.operation {
            Operation::Glsl(Glsl::ModfStruct) => Function::Modf,
            Operation::Glsl(_) => Function::Frexp,
            Operation::Core(Op::IAddCarry) => Function::UaddCarry,
            Operation::Core(Op::ISubBorrow) => Function::UsubBorrow,
            Operation::Core(Op::UMulExtended) => Function::UmulExtended,
            Operation::Core(Op::SMulExtended) => Function::ImulExtended,
            Operation::Core(op) => {
                let is_read = op == Op::ImageSparseRead;
                let code = if is_read {
                    self.image_operation(it, op, Some(out))?
                } else {
                    self.lookup(it, op, Some(out))?
                };
                return self.define_pair(id, code, second);
            }
        };
        let mut arguments: Exprs =
            it.ids().map(|id| self.signed_value(id, is_signed)).collect::<Option<_>>()?;
        arguments.push(out);
        if !matches!(function, Function::UmulExtended | Function::ImulExtended) {
            let first = self.call(function, &arguments)?;
            return self.define_pair(id, first, second);
        }
        let low = self.local(ty, self.is_relaxed(id), None);
        arguments.push(self.build().variable(low));
        let call = self.call(function, &arguments)?;
        self.end(call, Effects::NONE);
        self.push(Node::Evaluate(call));
        self.bind_pair(id, low, second)
    }

    fn define_pair(&mut self, id: Id, call: ExprId, second: VariableId) -> Option<()> {
        let first = self.local(self.ty_of(call), self.is_relaxed(id), None);
        self.set(first, call)?;
        self.bind_pair(id, first, second)
    }

    fn bind_pair(&mut self, id: Id, first: VariableId, second: VariableId) -> Option<()> {
        if self.analysis.facts[id].class.is_none() {
            self.bindings[id] = Binding::Pair(first, second);
            return Some(());
        }
        let (ty, members) = (self.type_of(id)?, [self.read(first), self.read(second)]);
        let whole = self.aggregate(ty, &members)?;
        self.define(id, whole)
    }

    /// `modf` or `frexp` that writes through a pointer.
    pub(super) fn split_float(&mut self, it: Operands, is_modf: bool) -> Option<ExprId> {
        self.body.barred = Effects::writing(!0);
        let (whole, place) = (self.value_as(it.id(0)?, it.ty)?, self.place(it.id(1)?)?);
        if !is_modf && self.ty_of(place).scalar() == Some(Scalar::Uint) {
            return self.refuse("`frexp` that writes an unsigned exponent");
        }
        let bit = self.bit_of(place);
        self.note(Effects::writing(bit));
        self.call(if is_modf { Function::Modf } else { Function::Frexp }, &[whole, place])
    }
}
