//! Buffer references as numbers.

use shaderlens_ir::Id;
use shaderlens_types::{BinaryOp, Scalar, Type, Value};
use spirv::Op;

use super::Typed;
use crate::Lowerer;

const ADDRESS: Type = Type::Scalar(Scalar::Uint64);
const DISTANCE: Type = Type::Scalar(Scalar::Int64);

impl Lowerer<'_> {
    /// A constructor to or from a reference, or of an acceleration structure from its address.
    pub(super) fn convert_reference(&mut self, (value, from): Typed, to: Type) -> Id {
        let op = match (from, to) {
            (_, Type::AccelerationStructure) => Op::ConvertUToAccelerationStructureKHR,
            (Type::Scalar(_), _) => {
                let address = self.convert(value, from, Scalar::Uint64);
                return self.op(Op::ConvertUToPtr, to, &[address]);
            }
            (_, Type::Scalar(scalar)) => {
                let address = self.op(Op::ConvertPtrToU, ADDRESS, &[value]);
                return self.convert(address, ADDRESS, scalar);
            }
            _ => Op::Bitcast,
        };
        self.op(op, to, &[value])
    }

    /// Moves a reference by a number of blocks, or counts the blocks between two references.
    pub(crate) fn reference_operation(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Id {
        let (reference, other) = if let Type::Reference(_) = left.1 { (left, right) } else { (right, left) };
        let Type::Reference(block) = reference.1 else {
            return self.unsupported(self.site.span, format!("SPIR-V has no `{op}` for these operands"));
        };
        let stride = self.types.layouts.reference_stride(self.ast, block);
        let address = self.convert_reference(reference, ADDRESS);
        if let Type::Reference(_) = other.1 {
            let other = self.convert_reference(other, ADDRESS);
            let bytes = self.op(Op::ISub, DISTANCE, &[address, other]);
            let stride = self.constant(DISTANCE, &[Value::Int(stride as i64)]);
            return self.op(Op::SDiv, DISTANCE, &[bytes, stride]);
        }
        let count = self.convert(other.0, other.1, Scalar::Uint64);
        let stride = self.constant(ADDRESS, &[Value::Uint(stride)]);
        let bytes = self.op(Op::IMul, ADDRESS, &[count, stride]);
        let moved =
            self.op(if op == BinaryOp::Add { Op::IAdd } else { Op::ISub }, ADDRESS, &[address, bytes]);
        self.convert_reference((moved, ADDRESS), reference.1)
    }
}
