//! Values and their uses: where a value can be used, what can take its place, and where it can be computed.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Marks, Meaning, Operand, Operation};
use shaderlens_opt::branches::end_of_code;
use shaderlens_opt::{Inspect, root};
use spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::{Fact, Variant};
use crate::recipe::Ref;

/// How a record names one operand of an instruction. Operands count from 0, after the result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub instruction: Ref,
    pub operand: u32,
}

/// An operand that any other value of the same type could fill, as far as validity goes.
#[derive(Clone, Copy)]
pub struct Slot {
    pub user: Id,
    pub position: usize,
    /// What fills it now.
    pub value: Id,
    pub ty: Id,
    /// The instruction in front of which its value must be at hand.
    pub before: Id,
}

fn is_within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

/// Whether `operation` has no effect, and has a defined result whenever its operands are defined.
pub fn is_total(operation: Operation) -> bool {
    use GlslStd450Op::*;
    use Op::*;
    match operation {
        Operation::Core(op) => {
            matches!(op, ConvertSToF | ConvertUToF | Bitcast | BitReverse | BitCount)
                || is_within(op, VectorShuffle, Transpose)
                || is_within(op, SNegate, FMul)
                || is_within(op, VectorTimesScalar, Dot)
                || is_within(op, Any, FUnordGreaterThanEqual)
                || is_within(op, BitwiseOr, Not)
        }
        Operation::Glsl(function) => {
            matches!(
                function,
                Trunc | RoundEven | FAbs | SAbs | FSign | SSign | Floor | Ceil | Fract | Sin | Cos
            ) || matches!(function, FMin | UMin | SMin | FMax | UMax | SMax | FMix | Step | Length)
                || matches!(function, FindILsb | FindSMsb | FindUMsb)
        }
    }
}

impl Variant {
    /// The type of `id`, if it is a value of a plain type that reads the same at each use and needs no decoration.
    pub fn plain_type_of(&self, id: Id) -> Option<Id> {
        let is_ordinary =
            !matches!(self[id].op, Op::Function | Op::Undef) && !self[id].marks.contains(Marks::NON_UNIFORM);
        self[id].ty.filter(|&ty| is_ordinary && self.is_plain(ty))
    }

    /// Whether `id` is a constant of a plain type that cannot be specialised.
    pub fn is_plain_constant(&self, id: Id) -> bool {
        // A built-in has rules of its own about where it may be used.
        if self.decoration(id, None, spirv::Decoration::BuiltIn).is_some() {
            return false;
        }
        self.is_known(id) && self.plain_type_of(id).is_some()
    }

    /// The plain value that a record names, with its type, if it can be used in front of `place`.
    pub fn find_value(&self, name: Ref, place: Id) -> Option<(Id, Id)> {
        let value = self.find(name)?;
        Some((value, self.plain_type_of(value).filter(|_| self.is_available(value, place))?))
    }

    /// Whether the definition of `value` dominates `place`, an instruction of a block.
    pub fn is_available(&self, value: Id, place: Id) -> bool {
        let (home, label) = (self.home(value), self.home(place));
        match self[home].op {
            Op::Label if home == label => {
                std::iter::successors(self.previous(place), |&id| self.previous(id)).any(|id| id == value)
            }
            Op::Label => self.home(home) == self.home(label) && self.dominates(home, label),
            Op::Function => home == self.home(label),
            _ => true,
        }
    }

    pub fn find_slot(&self, at: Use) -> Option<Slot> {
        self.slot(self.find(at.instruction)?, at.operand as usize)
    }

    pub fn slot(&self, user: Id, position: usize) -> Option<Slot> {
        let value = self.argument(user, position)?;
        let ty = self.plain_type_of(value).filter(|_| self.takes_any_value(user, position))?;
        let before = match self[user].op {
            Op::Phi => end_of_code(self, self.argument(user, position + 1)?),
            _ if self[user].is_terminator() => end_of_code(self, self.home(user)),
            _ => user,
        };
        self.is_place(before).then_some(Slot { user, position, value, ty, before })
    }

    /// Other operands must be constants, or may have to be with the capabilities that the module has.
    fn takes_any_value(&self, user: Id, position: usize) -> bool {
        use Op::*;
        match self.operation(user).0 {
            Operation::Core(Phi | FunctionCall | ReturnValue | BranchConditional | Switch) => true,
            Operation::Core(Store | ImageFetch) => position == 1,
            Operation::Core(AccessChain | InBoundsAccessChain) => self.is_free_index(user, position),
            Operation::Core(op) if is_within(op, ImageSampleImplicitLod, ImageSampleProjDrefExplicitLod) => {
                position == 1
            }
            Operation::Core(op) => {
                is_within(op, VectorExtractDynamic, Transpose) || is_within(op, ConvertFToU, FwidthCoarse)
            }
            operation => Meaning::of(operation).is_some(),
        }
    }

    pub fn fill(&mut self, slot: Slot, value: Id) -> Id {
        self.operands_mut(slot.user)[slot.position] = value.into();
        slot.user
    }

    /// Whether no result depends on what fills `slot`.
    pub fn is_irrelevant(&self, slot: Slot) -> bool {
        let target = self.argument(slot.user, 0);
        self.facts.has(slot.value, Fact::IRRELEVANT)
            || target.is_some_and(|target| match self[slot.user].op {
                Op::Store => self.facts.has(root(self, target), Fact::IRRELEVANT_POINTEE),
                Op::FunctionCall => (self.parameters(target).nth(slot.position.wrapping_sub(1)))
                    .is_some_and(|parameter| self.facts.has(parameter, Fact::IRRELEVANT)),
                _ => false,
            })
    }

    /// The constant that `value` is known to equal.
    pub fn known_constant(&self, value: Id) -> Option<Id> {
        let origin = self.facts.origin(value);
        (origin.part.is_none() && self.is_known(origin.value)).then_some(origin.value)
    }

    /// Whether `value` is sure to be defined, now and after any later mutation, so that it may decide a branch.
    pub fn is_defined(&self, value: Id) -> bool {
        let mut pending = vec![value];
        for _ in 0..32 {
            let Some(id) = pending.pop() else { return true };
            let (operation, operands) = self.operation(id);
            if self.facts.has(id, Fact::IRRELEVANT) {
                return false;
            } else if self.known_constant(id).is_some() || self.loads_a_given_value(id) {
                continue;
            } else if !is_total(operation) || operands.contains(&Operand::Literal(u32::MAX)) {
                return false;
            }
            pending.extend(operands.iter().filter_map(|operand| operand.id()));
        }
        false
    }

    /// Whether `id` loads what the application or the device provides. What an earlier stage provides may be undefined.
    fn loads_a_given_value(&self, id: Id) -> bool {
        use BuiltIn::*;
        let pointer = self.argument(id, 0).filter(|_| self[id].op == Op::Load);
        pointer.and_then(|pointer| self.access(pointer)).is_some_and(|access| {
            let builtin = self.decoration(access.root, None, Decoration::BuiltIn);
            matches!(access.class, StorageClass::Uniform | StorageClass::PushConstant)
                || matches!(
                    builtin,
                    Some([Operand::BuiltIn(
                        FragCoord
                            | VertexIndex
                            | GlobalInvocationId
                            | LocalInvocationId
                            | LocalInvocationIndex
                    )])
                )
        })
    }

    /// Whether `id` depends on its operands alone, and can run with any operands.
    pub fn is_pure(&self, id: Id) -> bool {
        match self.operation(id).0 {
            Operation::Core(Op::AccessChain | Op::InBoundsAccessChain) => self.has_fixed_indices(id),
            operation @ Operation::Glsl(_) => Meaning::of(operation).is_some(),
            operation => is_total(operation) || self[id].op == Op::FDiv,
        }
    }

    /// Whether `id` can run where the shader does not run it. Its result may then be undefined.
    pub fn can_speculate(&self, id: Id) -> bool {
        match (self[id].op, self.operands(id)) {
            (Op::Load, &[Operand::Id(pointer)]) => {
                self.access(pointer).is_some_and(|access| access.is_readable())
            }
            _ => self.is_pure(id),
        }
    }
}
