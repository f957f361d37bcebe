//! Ends a function with `return` of zero, if it has a result and might run off its end.

use shaderlens_ast::{Ast, StmtId, StmtKind};
use shaderlens_base::Span;

use crate::Context;
use crate::context::remark;
use crate::support::edit::{set_body, unwrapped};
use crate::support::items::definitions;
use crate::support::zero::{has_zero, return_zero};

pub(crate) fn add_default_returns(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for (function, body) in definitions(ast) {
        let result = ast[function].result;
        if has_zero(ast, result) && !always_returns(ast, body) {
            let end = ast[body].span.end;
            let brace = Span::new(end.saturating_sub(1), end);
            remark!(context, brace, "`{}` now returns zero at its end", &ast[ast[function].name]);
            let stmts = [unwrapped(ast, body), return_zero(ast, context, result, brace)].concat();
            set_body(ast, body, &stmts);
            changed = true;
        }
    }
    changed
}

fn always_returns(ast: &Ast, stmt: StmtId) -> bool {
    match ast[stmt].kind {
        StmtKind::Return(_) => true,
        StmtKind::Block(body) => ast[body].iter().rev().any(|&child| always_returns(ast, child)),
        StmtKind::If { arms, otherwise: Some(otherwise) } => {
            always_returns(ast, otherwise) && ast[arms].iter().all(|arm| always_returns(ast, arm.body))
        }
        _ => false,
    }
}
