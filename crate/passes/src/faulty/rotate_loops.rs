//! Wrong on purpose: moves the test of a `while` loop to its end, and forgets the one before the first pass.

use shaderlens_ast::{Ast, Condition, Loop, LoopKind, StmtKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_stmts_in;

pub(crate) fn rotate_loops(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_while = |kind| {
        matches!(
            kind,
            StmtKind::Loop(Loop { kind: LoopKind::While, condition: Some(Condition::Expr(_)), .. })
        )
    };
    let found = find_stmts_in(ast, &ast.items, &is_while);
    for &stmt in &found {
        remark!(context, ast[stmt].span, "the test now comes after the body");
        if let StmtKind::Loop(header) = &mut ast[stmt].kind {
            header.kind = LoopKind::DoWhile;
        }
    }
    !found.is_empty()
}
