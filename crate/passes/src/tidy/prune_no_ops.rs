//! Removes statements that do nothing or never run: `;`, `{}`, expressions without effects, what follows a jump,
//! and branches and loops that a literal condition rules out.

use shaderlens_ast::{Arm, Ast, LoopKind, StmtId, StmtKind};
use shaderlens_base::List;
use shaderlens_types::Type;

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_stmts_in, rewrite_stmts, set_body, truth, unwrapped};
use crate::support::items::definitions;
use crate::support::loops::test_of;
use crate::support::zero::return_zero;

pub(crate) fn prune_no_ops(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = rewrite_stmts(ast, &mut |ast, stmt, output| {
        let is_replaced = replace(ast, stmt, output);
        if is_replaced {
            remark!(context, ast[stmt].span, "removed what does nothing here");
        }
        is_replaced
    });
    for stmt in
        find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Block(_) | StmtKind::Switch { .. }))
    {
        changed |= drop_unreachable(ast, context, stmt);
    }
    // GLSL demands a `return` somewhere, even one that is never reached.
    for (function, body) in definitions(ast) {
        let (result, span) = (ast[function].result, ast[function].span);
        let is_return = |kind| matches!(kind, StmtKind::Return(_));
        if changed && result != Type::Void && find_stmts_in(ast, &[body], &is_return).is_empty() {
            let stmts = [unwrapped(ast, body), return_zero(ast, context, result, span)].concat();
            set_body(ast, body, &stmts);
        }
    }
    let count = ast.items.len();
    let is_empty = |item| match ast.stmts[item].kind {
        StmtKind::Declare { defines, variables } => defines.is_none() && variables.is_empty(),
        kind => matches!(kind, StmtKind::Empty),
    };
    ast.items.retain(|&item| !is_empty(item));
    changed || ast.items.len() < count
}

fn is_empty(ast: &Ast, stmt: StmtId) -> bool {
    matches!(ast[stmt].kind, StmtKind::Block(body) if body.is_empty())
}

fn replace(ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>) -> bool {
    match ast[stmt].kind {
        StmtKind::Empty => true,
        StmtKind::Expr(expr) => !ast.has_side_effects(expr),
        StmtKind::Declare { defines, variables } => defines.is_none() && variables.is_empty(),
        StmtKind::If { arms, otherwise } => replace_chain(ast, stmt, arms, otherwise, output),
        StmtKind::Loop(header) if header.kind != LoopKind::DoWhile => {
            let never_runs = test_of(ast, &header).and_then(|test| truth(ast, test)) == Some(false);
            output.extend(header.init.filter(|_| never_runs));
            never_runs
        }
        _ => false,
    }
}

fn replace_chain(
    ast: &mut Ast,
    stmt: StmtId,
    all: List<Arm>,
    last: Option<StmtId>,
    output: &mut Vec<StmtId>,
) -> bool {
    let (mut arms, mut otherwise) = (Vec::new(), last);
    for &arm in &ast[all] {
        match truth(ast, arm.condition) {
            None => arms.push(arm),
            Some(false) => {}
            Some(true) => {
                otherwise = Some(arm.body);
                break;
            }
        }
    }
    otherwise = otherwise.filter(|&otherwise| !is_empty(ast, otherwise));
    while otherwise.is_none()
        && arms.pop_if(|arm| is_empty(ast, arm.body) && !ast.has_side_effects(arm.condition)).is_some()
    {}
    if arms.len() == all.len() && otherwise == last {
        return false;
    }
    output.extend(if arms.is_empty() {
        otherwise
    } else {
        Some(ast.build(ast[stmt].span).chain(&arms, otherwise))
    });
    true
}

/// Removes the empty blocks of a block or a `switch`, and what stands between a jump and the next label.
fn drop_unreachable(ast: &mut Ast, context: &mut Context<'_>, stmt: StmtId) -> bool {
    let mut kind = ast[stmt].kind;
    let is_switch = matches!(kind, StmtKind::Switch { .. });
    let (StmtKind::Block(body) | StmtKind::Switch { body, .. }) = &mut kind else { return false };
    let (mut kept, mut is_reached) = (Vec::new(), true);
    for &child in &ast[*body] {
        // Later cases can use what an unreachable part of a `switch` declares.
        let is_needed = match ast[child].kind {
            StmtKind::Label(_) => {
                is_reached = true;
                true
            }
            StmtKind::Declare { .. } | StmtKind::Precision(..) | StmtKind::Requalify(..) => {
                is_reached || is_switch
            }
            _ => is_reached && !is_empty(ast, child),
        };
        if is_needed {
            kept.push(child);
        } else {
            remark!(context, ast[child].span, "removed a statement that is empty or never runs");
        }
        is_reached &= !matches!(ast[child].kind, StmtKind::Break | StmtKind::Continue | StmtKind::Return(_));
    }
    let changed = kept.len() < body.len();
    // A `switch` cannot end in a label.
    if kept.last().is_some_and(|&last| matches!(ast[last].kind, StmtKind::Label(_))) {
        kept.push(ast.build(shaderlens_base::Span::NONE).stmt(StmtKind::Break));
    }
    let changed = changed || kept.len() != body.len();
    *body = ast.stmt_lists.add(kept);
    ast[stmt].kind = kind;
    changed
}
