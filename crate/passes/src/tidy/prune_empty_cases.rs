//! Removes the cases at the end of a `switch` that do nothing, and a `switch` that has no others.

use shaderlens_ast::{Ast, StmtId, StmtKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::rewrite_stmts;

pub(crate) fn prune_empty_cases(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    rewrite_stmts(ast, &mut |ast, stmt, output| {
        let StmtKind::Switch { selector, body, hint } = ast[stmt].kind else { return false };
        let stmts = &ast[body];
        let idle_from = stmts.iter().rposition(|&child| !is_idle(ast, child)).map_or(0, |last| last + 1);
        let is_label = |&child: &StmtId| matches!(ast[child].kind, StmtKind::Label(_));
        let kept = idle_from + stmts[idle_from..].iter().take_while(|child| !is_label(child)).count();
        // With a `default` before them, empty cases keep their values away from it.
        let has_default = stmts[..kept].iter().any(|&child| matches!(ast[child].kind, StmtKind::Label(None)));
        if has_default || kept == stmts.len() && kept > 0 {
            return false;
        }
        remark!(
            context,
            ast[stmts.get(kept).copied().unwrap_or(stmt)].span,
            "removed the empty cases from here on"
        );
        let has_effects = ast.has_side_effects(selector);
        let build = ast.build(ast[stmt].span);
        if kept > 0 {
            output.push(build.stmt(StmtKind::Switch { selector, body: body.slice(0, kept), hint }));
        } else if has_effects {
            output.push(build.evaluate(selector));
        }
        true
    })
}

fn is_idle(ast: &Ast, stmt: StmtId) -> bool {
    match ast[stmt].kind {
        StmtKind::Block(body) => ast[body].iter().all(|&child| is_idle(ast, child)),
        kind => matches!(kind, StmtKind::Label(_) | StmtKind::Break | StmtKind::Empty),
    }
}
