//! Wrong on purpose: ends each case with `break`, as a target without fall-through needs, and copies nothing.

use shaderlens_ast::{Ast, StmtId, StmtKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_stmts_in;

pub(crate) fn close_cases(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for stmt in find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Switch { .. })) {
        let StmtKind::Switch { selector, body, hint } = ast[stmt].kind else { continue };
        let mut closed = Vec::new();
        for next in Vec::from(&ast[body]) {
            let is_open = |&last: &StmtId| !matches!(ast[last].kind, StmtKind::Label(_) | StmtKind::Break);
            if matches!(ast[next].kind, StmtKind::Label(_)) && closed.last().is_some_and(is_open) {
                remark!(context, ast[next].span, "there is now a `break` before this label");
                closed.push(ast.build(ast[next].span).stmt(StmtKind::Break));
                changed = true;
            }
            closed.push(next);
        }
        ast[stmt].kind = StmtKind::Switch { selector, body: ast.stmt_lists.add(closed), hint };
    }
    changed
}
