//! Hints to the compiler, which promise nothing.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand, Version};
use shaderlens_opt::Operands;
use spirv::{FunctionControl, LoopControl, Op, SelectionControl};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

/// From this version on, a loop can ask for some of its iterations to be unrolled.
const UNROLLS_IN_PART: Version = Version(4);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LoopHint {
    None,
    Unroll,
    DontUnroll,
    PeelCount(u8),
    PartialCount(u8),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetLoopControl {
    /// The `OpLoopMerge`.
    merge: Ref,
    hint: LoopHint,
}

impl Mutate for SetLoopControl {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let merge = variant.find_op(self.merge, Op::LoopMerge)?;
        let (control, count) = match self.hint {
            LoopHint::None => (LoopControl::NONE, None),
            LoopHint::Unroll => (LoopControl::UNROLL, None),
            LoopHint::DontUnroll => (LoopControl::DONT_UNROLL, None),
            LoopHint::PeelCount(count) => (LoopControl::PEEL_COUNT, Some(count)),
            LoopHint::PartialCount(count) => (LoopControl::PARTIAL_COUNT, Some(count)),
        };
        require(count.is_none() || variant.version >= UNROLLS_IN_PART)?;
        let mut operands = Operands::from(variant.operands(merge).get(..2)?);
        operands.push(control.into());
        operands.extend(count.map(|count| Operand::Literal(count.into())));
        set_operands(variant, merge, operands)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        use LoopHint::{DontUnroll, PartialCount, PeelCount, Unroll};
        let (merge, count) = (proposer.any(Op::LoopMerge)?, proposer.random.between(1, 4) as u8);
        let hint = proposer.random.pick(&[
            LoopHint::None,
            Unroll,
            DontUnroll,
            PeelCount(count),
            PartialCount(count),
        ]);
        proposer.attempt(Self { merge: proposer.refer(merge), hint })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum FunctionHint {
    None,
    Inline,
    DontInline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetFunctionControl {
    function: Ref,
    hint: FunctionHint,
}

impl Mutate for SetFunctionControl {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let function = variant.find_op(self.function, Op::Function)?;
        let control = match self.hint {
            FunctionHint::None => FunctionControl::NONE,
            FunctionHint::Inline => FunctionControl::INLINE,
            FunctionHint::DontInline => FunctionControl::DONT_INLINE,
        };
        set_operands(
            variant,
            function,
            Operands::from_slice(&[control.into(), *variant.operands(function).get(1)?]),
        )
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let function = proposer.any(Op::Function)?;
        let hint =
            proposer.random.pick(&[FunctionHint::None, FunctionHint::Inline, FunctionHint::DontInline]);
        proposer.attempt(Self { function: proposer.refer(function), hint })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SelectionHint {
    None,
    Flatten,
    DontFlatten,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetSelectionControl {
    /// The `OpSelectionMerge`.
    merge: Ref,
    hint: SelectionHint,
}

impl Mutate for SetSelectionControl {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let merge = variant.find_op(self.merge, Op::SelectionMerge)?;
        let control = match self.hint {
            SelectionHint::None => SelectionControl::NONE,
            SelectionHint::Flatten => SelectionControl::FLATTEN,
            SelectionHint::DontFlatten => SelectionControl::DONT_FLATTEN,
        };
        set_operands(
            variant,
            merge,
            Operands::from_slice(&[*variant.operands(merge).first()?, control.into()]),
        )
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let merge = proposer.any(Op::SelectionMerge)?;
        let hint =
            proposer.random.pick(&[SelectionHint::None, SelectionHint::Flatten, SelectionHint::DontFlatten]);
        proposer.attempt(Self { merge: proposer.refer(merge), hint })
    }
}

/// The effect of giving `id` these operands, if it has others.
fn set_operands(variant: &Variant, id: Id, operands: Operands) -> Option<Effect<'static>> {
    require(*variant.operands(id) != *operands)?;
    effect(move |variant| {
        variant.set_operands(id, &operands);
        id
    })
}
