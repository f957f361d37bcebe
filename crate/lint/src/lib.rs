//! Warnings about valid code whose result differs between GPUs: reading what was never written, leaving a function
//! without its result, and constant arguments outside a built-in's domain.
//!
//! One walk finds them all. Where it cannot tell whether a path is ever taken, it mostly keeps quiet.

mod expr;
mod flow;
mod written;

use shaderlens_ast::{Ast, StmtKind};
use shaderlens_base::Diagnostics;

use flow::Flow;
use written::Written;

/// Warns about `ast`, which must have no errors.
pub fn lint(ast: &Ast, diagnostics: &mut Diagnostics) {
    let mut linter = Linter { ast, diagnostics, flow: Flow::default(), written: Written::new(ast) };
    for &item in &ast.items {
        match ast[item].kind {
            StmtKind::Function(function) if Some(function) == ast.main => {}
            StmtKind::Function(function) => linter.function(function),
            _ => linter.statement(item),
        }
    }
    // It comes last, so that whatever another function may have written is known by then.
    if let Some(main) = ast.main {
        linter.function(main);
    }
    linter.report_suspects();
}

struct Linter<'a> {
    ast: &'a Ast,
    diagnostics: &'a mut Diagnostics,
    flow: Flow,
    written: Written,
}
