//! Wrong on purpose: writes `a - (b + c)` as `a - b + c`, as a printer does that thinks only of precedence.

use shaderlens_ast::{Ast, Constness, ExprKind};
use shaderlens_types::BinaryOp;

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn regroup_differences(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for expr in find_exprs(ast, &mut |expr| ast[expr].constness == Constness::Runtime) {
        if let ExprKind::Binary(BinaryOp::Subtract, first, rest) = ast[expr].kind
            && let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), second, third) = ast[rest].kind
        {
            remark!(context, ast[expr].span, "dropped the parentheses on the right");
            ast.replace_expr(expr, |build, _| {
                build.binary(op, build.binary(BinaryOp::Subtract, first, second), third)
            });
            changed = true;
        }
    }
    changed
}
