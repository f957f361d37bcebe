//! Wrong on purpose: writes `!(a < b)` as `a > b`, which differs only where the two are equal.

use shaderlens_ast::{Ast, Constness, ExprKind};
use shaderlens_types::{BinaryOp, UnaryOp};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn invert_comparisons(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for expr in find_exprs(ast, &mut |expr| ast[expr].constness == Constness::Runtime) {
        if let ExprKind::Unary(UnaryOp::Not, comparison) = ast[expr].kind
            && let ExprKind::Binary(op, left, right) = ast[comparison].kind
            && let Some(mirrored) = mirrored(op)
        {
            remark!(context, ast[expr].span, "`!` and `{op}` are now `{mirrored}`");
            ast[expr].kind = ExprKind::Binary(mirrored, left, right);
            changed = true;
        }
    }
    changed
}

fn mirrored(op: BinaryOp) -> Option<BinaryOp> {
    Some(match op {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::LessEqual => BinaryOp::GreaterEqual,
        BinaryOp::GreaterEqual => BinaryOp::LessEqual,
        _ => return None,
    })
}
