//! Splits `v.x = w = value` in two.

use shaderlens_ast::{Ast, ExprId, ExprKind};

use crate::Context;
use crate::support::hoist::take_apart;

pub(crate) fn split_swizzle_assignments(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let wants = |ast: &Ast, expr: ExprId| {
        let ExprKind::Assign(_, target, value) = ast[expr].kind else { return false };
        matches!((ast[target].kind, ast[value].kind), (ExprKind::Swizzle(..), ExprKind::Assign(..)))
    };
    take_apart(ast, context, &wants, "the inner assignment is now a statement of its own")
}
