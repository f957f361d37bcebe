//! Which operands an expression writes to.

use shaderlens_ast::{Ast, ExprId, ExprKind};
use shaderlens_types::{Direction, Storage};

/// Whether `expr` reads its operand at `position`, writes it, or does both.
pub(crate) fn direction(ast: &Ast, expr: ExprId, position: usize) -> Direction {
    match ast[expr].kind {
        ExprKind::Assign(None, ..) if position == 0 => Direction::Out,
        ExprKind::Assign(..) if position == 0 => Direction::InOut,
        ExprKind::Unary(op, _) if op.writes() => Direction::InOut,
        ExprKind::Builtin { writes, .. } if position < 16 && writes >> position & 1 != 0 => Direction::InOut,
        ExprKind::Call(function, _) => {
            match ast[ast[ast[function].parameters][position]].qualifiers.storage {
                Storage::Parameter(direction) => direction,
                _ => Direction::In,
            }
        }
        _ => Direction::In,
    }
}

/// Calls `visit` with each operand that `expr` writes to.
pub(crate) fn for_each_target(ast: &Ast, expr: ExprId, mut visit: impl FnMut(ExprId)) {
    if ast.is_effect(expr) {
        let mut positions = 0..;
        ast.for_each_operand(expr, |operand| {
            if positions.next().is_some_and(|position| direction(ast, expr, position) != Direction::In) {
                visit(operand);
            }
        });
    }
}
