//! Turns comma expressions into statements.

use shaderlens_ast::{Ast, ExprKind};

use crate::Context;
use crate::support::hoist::take_apart;

pub(crate) fn split_sequences(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let wants = |ast: &Ast, expr| matches!(ast.exprs[expr].kind, ExprKind::Sequence(_));
    take_apart(ast, context, &wants, "made statements of a comma expression")
}
