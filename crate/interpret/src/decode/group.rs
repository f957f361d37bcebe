//! Subgroup operations. A subgroup is the 64 lanes of a register.

use shaderlens_ir::{Meaning, Operand, Operation};
use shaderlens_types::{Scalar, Type, Value};
use spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, Op};

use super::{Call, Decoder, Slot, Slots, TRUE, ZERO};
use crate::code::Action;
use crate::evaluation::{Evaluation, Formula};
use crate::lanes::LANES;
use crate::{kernel, word};

impl Decoder<'_> {
    pub(super) fn group(&mut self, call: Call, op: Op) -> Option<Slots> {
        if !(Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32).contains(&(op as u32)) {
            return None;
        }
        let lane = self.builtin(BuiltIn::SubgroupLocalInvocationId, Type::UINT)[0];
        if let Operand::GroupOperation(operation) = call.at(1) {
            return self.scan(call, op, operation, lane);
        }
        let (value, other) = (self.value(call.at(1)), self.word(call.at(2)));
        let source = match op {
            Op::GroupNonUniformBroadcastFirst => self.first_lane(),
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle => other,
            Op::GroupNonUniformShuffleXor => self.apply(kernel::XOR, &[lane, other]),
            Op::GroupNonUniformShuffleUp => self.apply(kernel::INTEGER_SUBTRACT, &[lane, other]),
            Op::GroupNonUniformShuffleDown => self.apply(kernel::INTEGER_ADD, &[lane, other]),
            Op::GroupNonUniformQuadBroadcast => self.apply(kernel::SELECT, &[Slot::Constant(3), other, lane]),
            Op::GroupNonUniformQuadSwap => {
                self.apply(kernel::XOR, &[lane, Slot::Constant(other.known()?.wrapping_add(1))])
            }
            _ => return self.vote(call, op, &value, lane),
        };
        Some(self.read_lane(&value, source))
    }

    fn read_lane(&mut self, value: &[Slot], source: Slot) -> Slots {
        value.iter().map(|&word| self.step(Action::Shuffle, 1, &[word, source])[0]).collect()
    }

    fn first_lane(&mut self) -> Slot {
        let running = self.step(Action::Ballot, 2, &[TRUE]);
        self.apply(kernel::BALLOT_LOWEST, &running)
    }

    fn any(&mut self, condition: Slot) -> Slot {
        let ballot = self.step(Action::Ballot, 2, &[condition]);
        let either = self.apply(kernel::OR, &ballot);
        self.apply(kernel::INTEGER_NOT_EQUAL, &[either, ZERO])
    }

    fn vote(&mut self, call: Call, op: Op, value: &[Slot], lane: Slot) -> Option<Slots> {
        Some(vec![match (op, value) {
            (Op::GroupNonUniformElect, _) => {
                let first = self.first_lane();
                self.apply(kernel::INTEGER_EQUAL, &[lane, first])
            }
            (Op::GroupNonUniformAny, &[condition]) => self.any(condition),
            (Op::GroupNonUniformAll | Op::GroupNonUniformAllEqual, _) => {
                let is_float = word::scalar(self.numeric(self.type_of(call.at(1)))) == Scalar::Float;
                let source = self.first_lane();
                let expected =
                    if op == Op::GroupNonUniformAll { vec![TRUE] } else { self.read_lane(value, source) };
                let test = if is_float { kernel::NOT_EQUAL } else { kernel::INTEGER_NOT_EQUAL };
                let differences = self.apply_each(test, &[value, &expected]);
                let differs = self.reduce(kernel::OR, &differences);
                let any_differs = self.any(differs);
                self.apply(kernel::NOT, &[any_differs])
            }
            (Op::GroupNonUniformBallot, _) => {
                return Some([self.step(Action::Ballot, 2, value), vec![ZERO; 2]].concat());
            }
            (Op::GroupNonUniformInverseBallot, &[low, high, ..]) => {
                self.apply(kernel::BALLOT_BIT, &[low, high, lane])
            }
            (Op::GroupNonUniformBallotBitExtract, &[low, high, ..]) => {
                let index = self.word(call.at(2));
                self.apply(kernel::BALLOT_BIT, &[low, high, index])
            }
            (Op::GroupNonUniformBallotFindLSB, &[low, high, ..]) => {
                self.apply(kernel::BALLOT_LOWEST, &[low, high])
            }
            (Op::GroupNonUniformBallotFindMSB, &[low, high, ..]) => {
                self.apply(kernel::BALLOT_HIGHEST, &[low, high])
            }
            _ => return None,
        }])
    }

    fn scan(&mut self, call: Call, op: Op, operation: GroupOperation, lane: Slot) -> Option<Slots> {
        let (value, all) = (self.value(call.at(2)), Slot::Constant(LANES as u32));
        if let (Op::GroupNonUniformBallotBitCount, &[low, high, ..]) = (op, &*value) {
            let end = match operation {
                GroupOperation::InclusiveScan => self.apply(kernel::INTEGER_ADD, &[lane, Slot::Constant(1)]),
                GroupOperation::ExclusiveScan => lane,
                _ => all,
            };
            return Some(vec![self.apply(kernel::BALLOT_COUNT_BELOW, &[low, high, end])]);
        }
        let (ty, (combine, identity)) = (self.numeric(call.ty), reduction(op)?);
        let identity = word::encode(identity, word::scalar(ty))
            .map(Slot::Constant)
            .collect::<Slots>()
            .repeat(ty.components());
        let cluster = if operation == GroupOperation::ClusteredReduce { self.word(call.at(3)) } else { all };
        let formula = Formula::Meaning(Meaning::of(combine)?);
        self.program.evaluations.push(Evaluation { formula, arguments: vec![ty; 2], result: ty });
        let action = Action::Scan(self.program.evaluations.len() as u32 - 1, operation);
        Some(self.step(action, value.len() as u32, &[value, identity, vec![cluster]].concat()))
    }
}

/// What combines two values, and what changes none. An infinity becomes an integer type's limit.
fn reduction(op: Op) -> Option<(Operation, Value)> {
    use Operation::{Core, Glsl as Function};
    let (most, least) = (Value::Float(f64::INFINITY), Value::Float(f64::NEG_INFINITY));
    Some(match op {
        Op::GroupNonUniformIAdd => (Core(Op::IAdd), Value::Int(0)),
        Op::GroupNonUniformFAdd => (Core(Op::FAdd), Value::Int(0)),
        Op::GroupNonUniformIMul => (Core(Op::IMul), Value::Int(1)),
        Op::GroupNonUniformFMul => (Core(Op::FMul), Value::Int(1)),
        Op::GroupNonUniformSMin => (Function(Glsl::SMin), most),
        Op::GroupNonUniformUMin => (Function(Glsl::UMin), most),
        Op::GroupNonUniformFMin => (Function(Glsl::FMin), most),
        Op::GroupNonUniformSMax => (Function(Glsl::SMax), least),
        Op::GroupNonUniformUMax => (Function(Glsl::UMax), least),
        Op::GroupNonUniformFMax => (Function(Glsl::FMax), least),
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => {
            (Core(Op::BitwiseAnd), Value::Int(-1))
        }
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => (Core(Op::BitwiseOr), Value::Int(0)),
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => {
            (Core(Op::BitwiseXor), Value::Int(0))
        }
        _ => return None,
    })
}
