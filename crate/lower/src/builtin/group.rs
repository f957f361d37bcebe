//! Subgroup operations. OpenGL's older vote and ballot functions become these too, as Vulkan 1.1 has them in its core.

use shaderlens_ast::Constness;
use shaderlens_builtins::{Function, Reduction, Scan};
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Scalar, Type};
use spirv::{Capability, GroupOperation, Op, Scope};

use super::Call;
use crate::lowerer::Operands;
use crate::{Lowerer, Target};

impl Lowerer<'_> {
    pub(super) fn group_call(&mut self, call: Call) -> Option<Id> {
        let (mut capability, mut op) = instruction(call)?;
        // Before SPIR-V 1.5, a broadcast needs a constant source.
        if call.arguments.get(1).is_some_and(|&source| self.ast[source].constness == Constness::Runtime) {
            match op {
                Op::GroupNonUniformBroadcast => {
                    (capability, op) = (Capability::GroupNonUniformShuffle, Op::GroupNonUniformShuffle);
                }
                Op::GroupNonUniformQuadBroadcast => self.require_target(Target::Vulkan12),
                _ => {}
            }
        }
        self.require(Capability::GroupNonUniform);
        self.require(capability);

        let mut operands = Operands::new();
        operands.push(self.uint(Scope::Subgroup as u32).into());
        operands.extend(group_operation(call.function).map(Operand::from));
        operands.extend(self.values(call.arguments).into_iter().map(Operand::Id));
        operands.extend(swap_direction(call.function).map(|direction| self.uint(direction).into()));
        if call.function != Function::BallotARB {
            let ty = self.ty(call.result);
            return Some(self.emit(op, ty, &operands));
        }
        let mask_type = Type::Vector(Scalar::Uint, 4);
        let ty = self.ty(mask_type);
        let mask = self.emit(op, ty, &operands);
        let low_half = self.shuffle(mask, mask_type, &[0, 1]);
        Some(self.op(Op::Bitcast, call.result, &[low_half]))
    }
}

fn instruction(call: Call) -> Option<(Capability, Op)> {
    use Capability::{
        GroupNonUniformBallot as Ballot, GroupNonUniformQuad as Quad, GroupNonUniformShuffle as Shuffle,
        GroupNonUniformShuffleRelative as Relative, GroupNonUniformVote as Vote,
    };
    use Function::*;
    Some(match call.function {
        SubgroupElect => (Capability::GroupNonUniform, Op::GroupNonUniformElect),
        SubgroupAll | AllInvocations => (Vote, Op::GroupNonUniformAll),
        SubgroupAny | AnyInvocation => (Vote, Op::GroupNonUniformAny),
        SubgroupAllEqual | AllInvocationsEqual => (Vote, Op::GroupNonUniformAllEqual),
        SubgroupBroadcast | ReadInvocationARB => (Ballot, Op::GroupNonUniformBroadcast),
        SubgroupBroadcastFirst | ReadFirstInvocationARB => (Ballot, Op::GroupNonUniformBroadcastFirst),
        SubgroupBallot | BallotARB => (Ballot, Op::GroupNonUniformBallot),
        SubgroupInverseBallot => (Ballot, Op::GroupNonUniformInverseBallot),
        SubgroupBallotBitExtract => (Ballot, Op::GroupNonUniformBallotBitExtract),
        SubgroupBallotBitCount | SubgroupBallotInclusiveBitCount | SubgroupBallotExclusiveBitCount => {
            (Ballot, Op::GroupNonUniformBallotBitCount)
        }
        SubgroupBallotFindLSB => (Ballot, Op::GroupNonUniformBallotFindLSB),
        SubgroupBallotFindMSB => (Ballot, Op::GroupNonUniformBallotFindMSB),
        SubgroupShuffle => (Shuffle, Op::GroupNonUniformShuffle),
        SubgroupShuffleXor => (Shuffle, Op::GroupNonUniformShuffleXor),
        SubgroupShuffleUp => (Relative, Op::GroupNonUniformShuffleUp),
        SubgroupShuffleDown => (Relative, Op::GroupNonUniformShuffleDown),
        SubgroupQuadBroadcast => (Quad, Op::GroupNonUniformQuadBroadcast),
        function if swap_direction(function).is_some() => (Quad, Op::GroupNonUniformQuadSwap),
        function => match function.subgroup_arithmetic()? {
            (reduction, Scan::Clustered) => {
                (Capability::GroupNonUniformClustered, arithmetic(call, reduction))
            }
            (reduction, _) => (Capability::GroupNonUniformArithmetic, arithmetic(call, reduction)),
        },
    })
}

fn arithmetic(call: Call, reduction: Reduction) -> Op {
    let is_logical = call.first.scalar() == Some(Scalar::Bool);
    match reduction {
        Reduction::Add => call.choose(&[Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd]),
        Reduction::Mul => call.choose(&[Op::GroupNonUniformFMul, Op::GroupNonUniformIMul]),
        Reduction::Min => {
            call.choose(&[Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin])
        }
        Reduction::Max => {
            call.choose(&[Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax])
        }
        Reduction::And if is_logical => Op::GroupNonUniformLogicalAnd,
        Reduction::Or if is_logical => Op::GroupNonUniformLogicalOr,
        Reduction::Xor if is_logical => Op::GroupNonUniformLogicalXor,
        Reduction::And => Op::GroupNonUniformBitwiseAnd,
        Reduction::Or => Op::GroupNonUniformBitwiseOr,
        Reduction::Xor => Op::GroupNonUniformBitwiseXor,
    }
}

fn group_operation(function: Function) -> Option<GroupOperation> {
    let scan = match function {
        Function::SubgroupBallotBitCount => Scan::Whole,
        Function::SubgroupBallotInclusiveBitCount => Scan::Inclusive,
        Function::SubgroupBallotExclusiveBitCount => Scan::Exclusive,
        _ => function.subgroup_arithmetic()?.1,
    };
    Some(match scan {
        Scan::Whole => GroupOperation::Reduce,
        Scan::Inclusive => GroupOperation::InclusiveScan,
        Scan::Exclusive => GroupOperation::ExclusiveScan,
        Scan::Clustered => GroupOperation::ClusteredReduce,
    })
}

fn swap_direction(function: Function) -> Option<u32> {
    match function {
        Function::SubgroupQuadSwapHorizontal => Some(0),
        Function::SubgroupQuadSwapVertical => Some(1),
        Function::SubgroupQuadSwapDiagonal => Some(2),
        _ => None,
    }
}
