//! Operators on values.

use shaderlens_ir::Id;
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp};
use smallvec::SmallVec;
use spirv::Op;

use super::Typed;
use crate::{Lowerer, Place};

/// The instruction that applies `op` to each component.
pub(crate) fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    use Op::*;
    let [float, signed, unsigned] = match op {
        BinaryOp::Equal if scalar == Scalar::Bool => return LogicalEqual,
        BinaryOp::NotEqual | BinaryOp::Xor if scalar == Scalar::Bool => return LogicalNotEqual,
        BinaryOp::And => return LogicalAnd,
        BinaryOp::Or => return LogicalOr,
        BinaryOp::BitAnd => return BitwiseAnd,
        BinaryOp::BitXor | BinaryOp::Xor => return BitwiseXor,
        BinaryOp::BitOr => return BitwiseOr,
        BinaryOp::ShiftLeft => return ShiftLeftLogical,
        BinaryOp::ShiftRight if scalar.is_signed() => return ShiftRightArithmetic,
        BinaryOp::ShiftRight => return ShiftRightLogical,
        BinaryOp::Multiply => [FMul, IMul, IMul],
        BinaryOp::Divide => [FDiv, SDiv, UDiv],
        BinaryOp::Modulo => [FMod, SMod, UMod],
        BinaryOp::Add => [FAdd, IAdd, IAdd],
        BinaryOp::Subtract => [FSub, ISub, ISub],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan],
        BinaryOp::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual],
        BinaryOp::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual],
        BinaryOp::NotEqual => [FUnordNotEqual, INotEqual, INotEqual],
    };
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, (operand, ty): Typed) -> Id {
        let opcode = match op {
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
            UnaryOp::Negate if ty.scalar().is_some_and(Scalar::is_float) => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            _ => return operand,
        };
        self.by_columns(opcode, ty, &[(operand, ty)])
    }

    /// Applies an operator whose result has the type `ty`.
    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: Typed, right: Typed) -> Id {
        if let BinaryOp::Equal | BinaryOp::NotEqual = op {
            return self.compare_whole(op, &Place::value(left.0, left.1), &Place::value(right.0, right.1));
        }
        let (Some(scalar), Some(_)) = (left.1.scalar(), right.1.scalar()) else {
            return self.reference_operation(op, left, right);
        };
        if op == BinaryOp::Multiply
            && scalar.is_float()
            && let Some(product) = self.product(ty, left, right)
        {
            return product;
        }
        if left.1 == right.1 && !matches!(ty, Type::Matrix(..)) {
            return self.op(opcode(op, scalar), ty, &[left.0, right.0]);
        }
        self.by_columns(opcode(op, scalar), ty, &[left, right])
    }

    /// The floating-point products that have instructions of their own.
    fn product(&mut self, ty: Type, left: Typed, right: Typed) -> Option<Id> {
        use Type::{Matrix, Scalar, Vector};
        let (op, operands) = match (left.1, right.1) {
            (Vector(..), Scalar(_)) => (Op::VectorTimesScalar, [left.0, right.0]),
            (Scalar(_), Vector(..)) => (Op::VectorTimesScalar, [right.0, left.0]),
            (Matrix(..), Scalar(_)) => (Op::MatrixTimesScalar, [left.0, right.0]),
            (Scalar(_), Matrix(..)) => (Op::MatrixTimesScalar, [right.0, left.0]),
            (Vector(..), Matrix(..)) => (Op::VectorTimesMatrix, [left.0, right.0]),
            (Matrix(..), Vector(..)) => (Op::MatrixTimesVector, [left.0, right.0]),
            (Matrix(..), Matrix(..)) => (Op::MatrixTimesMatrix, [left.0, right.0]),
            _ => return None,
        };
        Some(self.op(op, ty, &operands))
    }

    /// Applies `op` to each component. A scalar operand counts for all, and a matrix goes column by column.
    pub(crate) fn by_columns(&mut self, op: Op, ty: Type, operands: &[Typed]) -> Id {
        let column = if let Type::Matrix(scalar, _, rows) = ty { Type::Vector(scalar, rows) } else { ty };
        let mut widened = SmallVec::<[Id; 2]>::new();
        for &(operand, from) in operands {
            widened.push(match from {
                Type::Scalar(scalar) => self.splat(operand, column.with_scalar(scalar)),
                _ => operand,
            });
        }
        if column == ty {
            return self.op(op, ty, &widened);
        }
        let mut columns = SmallVec::<[Id; 4]>::new();
        for index in 0..self.part_count(ty) {
            let mut parts = widened.clone();
            for (part, &(_, from)) in parts.iter_mut().zip(operands) {
                if let Type::Matrix(scalar, _, rows) = from {
                    *part = self.extract(Type::Vector(scalar, rows), *part, &[index]);
                }
            }
            columns.push(self.op(op, column, &parts));
        }
        self.construct(ty, &columns)
    }

    /// `==` or `!=` on scalars, vectors or references.
    pub(crate) fn compare(&mut self, op: BinaryOp, ty: Type, left: Id, right: Id) -> Id {
        let Some(scalar) = ty.scalar() else {
            let address = Type::Vector(Scalar::Uint, 2);
            let [left, right] = [left, right].map(|reference| self.op(Op::Bitcast, address, &[reference]));
            return self.compare(op, address, left, right);
        };
        let each = self.op(opcode(op, scalar), ty.with_scalar(Scalar::Bool), &[left, right]);
        let Type::Vector(_, size) = ty else { return each };
        let (all, join) =
            if op == BinaryOp::Equal { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        if !self.site.specializing {
            return self.op(all, Type::BOOL, &[each]);
        }
        let first = self.extract(Type::BOOL, each, &[0]);
        (1..size.into()).fold(first, |so_far, lane| {
            let component = self.extract(Type::BOOL, each, &[lane]);
            self.op(join, Type::BOOL, &[so_far, component])
        })
    }
}
