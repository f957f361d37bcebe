//! Subgroup operations.

use shaderlens_ast::ExprId;
use shaderlens_base::Extension;
use shaderlens_builtins::{Function, Reduction, Scan};
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Scalar, Type};
use spirv::{GroupOperation, Op, Scope};

use super::convert::with_sign;
use super::{Exprs, Operands};
use crate::body::Effects;
use crate::lifter::Lifter;

/// How `op` combines values, and whether it reads them as signed if that matters.
fn reduction(op: Op) -> Option<(Reduction, Option<bool>)> {
    use Op::*;
    Some(match op {
        GroupNonUniformIAdd | GroupNonUniformFAdd => (Reduction::Add, None),
        GroupNonUniformIMul | GroupNonUniformFMul => (Reduction::Mul, None),
        GroupNonUniformSMin | GroupNonUniformFMin => (Reduction::Min, Some(true)),
        GroupNonUniformUMin => (Reduction::Min, Some(false)),
        GroupNonUniformSMax | GroupNonUniformFMax => (Reduction::Max, Some(true)),
        GroupNonUniformUMax => (Reduction::Max, Some(false)),
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => (Reduction::And, None),
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => (Reduction::Or, None),
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => (Reduction::Xor, None),
        _ => return None,
    })
}

/// The function of OpenGL's older extensions that does what `function` does.
fn older(function: Function) -> Option<Function> {
    use Function::*;
    Some(match function {
        SubgroupAll => AllInvocations,
        SubgroupAny => AnyInvocation,
        SubgroupAllEqual => AllInvocationsEqual,
        SubgroupBroadcast | SubgroupShuffle => ReadInvocationARB,
        SubgroupBroadcastFirst => ReadFirstInvocationARB,
        SubgroupBallot => BallotARB,
        _ => return None,
    })
}

impl Lifter<'_> {
    pub(super) fn group_operation(&mut self, it: Operands, op: Op) -> Option<ExprId> {
        use Function::*;
        if self.fixed_operand(it.id(0)?)? != Scope::Subgroup as u32 {
            return self.refuse("an operation on a group other than the subgroup");
        }
        let scan = match it.operands.get(1) {
            Some(Operand::GroupOperation(GroupOperation::InclusiveScan)) => Scan::Inclusive,
            Some(Operand::GroupOperation(GroupOperation::ExclusiveScan)) => Scan::Exclusive,
            Some(Operand::GroupOperation(GroupOperation::ClusteredReduce)) => Scan::Clustered,
            Some(Operand::GroupOperation(GroupOperation::Reduce) | Operand::Id(_)) | None => Scan::Whole,
            _ => return self.refuse("an operation on the partitions of a subgroup"),
        };
        let (mut ids, mut sign): (Vec<Id>, _) = (it.ids().skip(1).collect(), None);
        let function = match op {
            Op::GroupNonUniformElect => SubgroupElect,
            Op::GroupNonUniformAll => SubgroupAll,
            Op::GroupNonUniformAny => SubgroupAny,
            Op::GroupNonUniformAllEqual => SubgroupAllEqual,
            Op::GroupNonUniformBroadcast => SubgroupBroadcast,
            Op::GroupNonUniformBroadcastFirst => SubgroupBroadcastFirst,
            Op::GroupNonUniformBallot => SubgroupBallot,
            Op::GroupNonUniformInverseBallot => SubgroupInverseBallot,
            Op::GroupNonUniformBallotBitExtract => SubgroupBallotBitExtract,
            Op::GroupNonUniformBallotBitCount if scan == Scan::Inclusive => SubgroupBallotInclusiveBitCount,
            Op::GroupNonUniformBallotBitCount if scan == Scan::Exclusive => SubgroupBallotExclusiveBitCount,
            Op::GroupNonUniformBallotBitCount => SubgroupBallotBitCount,
            Op::GroupNonUniformBallotFindLSB => SubgroupBallotFindLSB,
            Op::GroupNonUniformBallotFindMSB => SubgroupBallotFindMSB,
            Op::GroupNonUniformShuffle => SubgroupShuffle,
            Op::GroupNonUniformShuffleXor => SubgroupShuffleXor,
            Op::GroupNonUniformShuffleUp => SubgroupShuffleUp,
            Op::GroupNonUniformShuffleDown => SubgroupShuffleDown,
            Op::GroupNonUniformQuadBroadcast => SubgroupQuadBroadcast,
            Op::GroupNonUniformQuadSwap => {
                let swaps = [SubgroupQuadSwapHorizontal, SubgroupQuadSwapVertical, SubgroupQuadSwapDiagonal];
                *swaps.get(self.fixed_operand(ids.pop()?)? as usize)?
            }
            _ => {
                let (reduction, is_signed) = reduction(op)?;
                sign = is_signed;
                Function::from_name(&[scan.name(), reduction.name()].concat())?
            }
        };
        self.group_call(function, &ids, sign)
    }

    /// The instructions of `SPV_KHR_shader_ballot` and `SPV_KHR_subgroup_vote`.
    pub(super) fn older_group_operation(&mut self, it: Operands, op: Op) -> Option<ExprId> {
        let function = match op {
            Op::SubgroupBallotKHR => Function::SubgroupBallot,
            Op::SubgroupFirstInvocationKHR => Function::SubgroupBroadcastFirst,
            Op::SubgroupReadInvocationKHR => Function::SubgroupShuffle,
            Op::SubgroupAllKHR => Function::SubgroupAll,
            Op::SubgroupAnyKHR => Function::SubgroupAny,
            _ => Function::SubgroupAllEqual,
        };
        self.group_call(function, &it.ids().collect::<Vec<_>>(), None)
    }

    /// Calls `function` with a value, which is read with `sign` if that is given, and perhaps an index.
    fn group_call(&mut self, function: Function, ids: &[Id], sign: Option<bool>) -> Option<ExprId> {
        let mut arguments = Exprs::new();
        for &id in ids {
            let own = if arguments.is_empty() { self.type_of(id)? } else { Type::UINT };
            arguments.push(self.value_as(
                id,
                sign.filter(|_| arguments.is_empty()).map_or(own, |sign| with_sign(own, sign)),
            )?);
        }
        match arguments.first().and_then(|&value| self.ty_of(value).scalar()) {
            Some(Scalar::Int8 | Scalar::Uint8) => self.require(Extension::SubgroupInt8),
            Some(Scalar::Int16 | Scalar::Uint16) => self.require(Extension::SubgroupInt16),
            Some(Scalar::Int64 | Scalar::Uint64) => self.require(Extension::SubgroupInt64),
            Some(Scalar::Half) => self.require(Extension::SubgroupFloat16),
            _ => {}
        }
        self.note(Effects::reading(Effects::CONTROL));
        let is_missing = self.origin.is_some() && self.overload(function, &arguments).is_none();
        match older(function).filter(|&older| is_missing && self.overload(older, &arguments).is_some()) {
            Some(Function::BallotARB) => {
                let mask = self.call(Function::BallotARB, &arguments)?;
                self.wide_mask(mask)
            }
            older => self.call(older.unwrap_or(function), &arguments),
        }
    }

    /// A mask of 64 invocations as one of 128.
    pub(crate) fn wide_mask(&mut self, mask: ExprId) -> Option<ExprId> {
        let halves =
            [self.call(Function::UnpackUint2x32, &[mask])?, self.zero(Type::Vector(Scalar::Uint, 2))?];
        self.vector(Scalar::Uint, &halves)
    }
}
