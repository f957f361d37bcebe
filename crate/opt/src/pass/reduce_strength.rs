//! Strength reduction: a costly operation with a special constant becomes a cheap one. [`rule`] explains the notation.

use crate::editor::Editor;
use crate::support::rule::{self, Rule, rules};

/// Turns multiplications, divisions and powers into shifts, masks and multiplications.
pub fn reduce_strength(editor: &mut Editor<'_>) {
    rule::apply(editor, RULES);
}

pub(crate) const RULES: &[Rule] = rules! {
    (IMul x p) = (ShiftLeftLogical x (glsl FindILsb p)),
    (UDiv x p) = (ShiftRightLogical x (glsl FindILsb p)),
    (UMod x p) = (BitwiseAnd x (ISub p 1)),
    (SMod x p) = (BitwiseAnd x (ISub p 1)),
    // Vulkan would allow any divisor, but then `floor(x / 7.0)` could be one too small at multiples of 7.
    (FDiv x p) = (FMul x (FDiv 1 p)),
    (FDiv 1 (glsl Sqrt x)) ~ (glsl InverseSqrt x),
    (glsl Pow x 2) ~ (FMul x x),
    (glsl Pow x 0.5) ~ (glsl Sqrt x),
    (glsl Pow 2 x) ~ (glsl Exp2 x),
};
