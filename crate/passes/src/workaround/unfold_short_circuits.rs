//! Turns `&&` and `||` into `if`, where it would matter if the right side were evaluated needlessly.

use shaderlens_ast::{Ast, ExprKind};

use super::is_risky;
use crate::Context;
use crate::support::hoist::take_apart;

pub(crate) fn unfold_short_circuits(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let wants = |ast: &Ast, expr| matches!(ast.exprs[expr].kind, ExprKind::Binary(op, _, right) if op.short_circuits() && is_risky(ast, right));
    take_apart(ast, context, &wants, "the right side now runs under an `if`")
}
