//! Turns `?:` into `if`, where it would matter if both arms were evaluated, and where it chooses an array or a struct.

use shaderlens_ast::{Ast, ExprId, ExprKind};
use shaderlens_types::Type;

use super::is_risky;
use crate::Context;
use crate::support::hoist::take_apart;

pub(crate) fn unfold_conditionals(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let wants = |ast: &Ast, expr: ExprId| {
        let ExprKind::Conditional(_, then, otherwise) = ast[expr].kind else { return false };
        matches!(ast[expr].ty, Type::Array(_) | Type::Struct(_))
            || is_risky(ast, then)
            || is_risky(ast, otherwise)
    };
    take_apart(ast, context, &wants, "made an `if` of a `?:`")
}
