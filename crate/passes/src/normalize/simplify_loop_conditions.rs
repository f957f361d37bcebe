//! Moves a loop's test and step into its body, when they do more than compare and count.

use shaderlens_ast::{Ast, Condition, Constness, ExprId, ExprKind, StmtKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::rewrite_stmts;
use crate::support::loops::{open, test_of};

pub(crate) fn simplify_loop_conditions(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    rewrite_stmts(ast, &mut |ast, stmt, output| {
        let StmtKind::Loop(header) = ast[stmt].kind else { return false };
        let move_test = matches!(header.condition, Some(Condition::Declare(_)))
            || test_of(ast, &header).is_some_and(|test| is_complex(ast, test, None));
        let move_step = header.step.is_some_and(|step| is_complex(ast, step, Some(step)));
        if move_test || move_step {
            let (span, moved) = (ast[stmt].span, if move_step { "test and step" } else { "test" });
            remark!(context, span, "moved the loop's {moved} into its body");
            output.push(open(ast, header, span, move_step, &mut |_, _, _| false));
        }
        move_test || move_step
    })
}

/// Whether `root` branches, or has a side effect other than that of the node `allowed`.
fn is_complex(ast: &Ast, root: ExprId, allowed: Option<ExprId>) -> bool {
    let mut found = false;
    ast.walk_expr(root, |expr| {
        let is_open = !found && ast[expr].constness == Constness::Runtime;
        found |= is_open
            && match ast[expr].kind {
                ExprKind::Conditional(..) | ExprKind::Sequence(_) | ExprKind::Call(..) => true,
                ExprKind::Binary(op, ..) => op.short_circuits(),
                _ => ast.is_effect(expr) && Some(expr) != allowed,
            };
        is_open
    });
    found
}
