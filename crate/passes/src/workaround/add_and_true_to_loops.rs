//! Appends `&& true` to the comparison that a `for` or `while` loop tests.

use shaderlens_ast::{Ast, Condition, Constness, ExprKind, Loop, LoopKind, StmtKind};
use shaderlens_types::BinaryOp;

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_stmts_in;

pub(crate) fn add_and_true_to_loops(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // WebGL 1 allows nothing but a bare comparison there.
    if ast.language.version.number == 100 {
        return false;
    }
    let mut changed = false;
    for stmt in find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Loop(_))) {
        if let StmtKind::Loop(Loop {
            kind: LoopKind::For | LoopKind::While,
            condition: Some(Condition::Expr(test)),
            ..
        }) = ast[stmt].kind
            && matches!(ast[test].kind, ExprKind::Binary(op, ..) if (BinaryOp::Less..=BinaryOp::NotEqual).contains(&op))
            && ast[test].constness == Constness::Runtime
        {
            remark!(context, ast[test].span, "appended `&& true`");
            ast.replace_expr(test, |build, old| build.binary(BinaryOp::And, old, build.bool(true)));
            changed = true;
        }
    }
    changed
}
