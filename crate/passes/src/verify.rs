//! Checks that a tree keeps its invariants.

use shaderlens_ast::Ast;
use shaderlens_base::{Arena, Span};

/// An invariant that a tree breaks, which is a fault in whatever made or last edited it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The source of the node at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

/// Checks a tree that was made without errors, and returns the first invariant that it breaks.
pub fn verify(ast: &Ast) -> Result<(), Violation> {
    let mut seen = Arena::filled(false, ast.exprs.len());
    let mut result = Ok(());
    for &item in &ast.items {
        ast.walk_exprs_in(item, |expr| {
            if std::mem::replace(&mut seen[expr], true) {
                result = Err(Violation { span: ast[expr].span, message: "a node has two parents".into() });
            }
            result.is_ok()
        });
    }
    result
}
