//! Turns the IR back into a checked tree, which reads as if it were written by hand.
//!
//! `analysis` first studies the whole module. `global` then makes or finds the declarations, and `body` walks each
//! function's blocks once, in structured order, while `expr` gives each instruction its expression.

mod analysis;
mod body;
mod expr;
mod function;
mod global;
mod lifter;
mod names;

use shaderlens_ast::Ast;
use shaderlens_base::Diagnostics;
use shaderlens_ir::Module;

use crate::analysis::Analysis;
use crate::lifter::Lifter;

/// The tree that does what `module` does, or `None` after an error about what GLSL cannot express.
///
/// `origin` is the tree that `module` was lowered from. The result is then in its version and has its interface,
/// except that it may copy whole arrays, which ES 1.00 leaves to the pass `copy-arrays`. Without an origin, `module`
/// must have exactly one entry point, and the result is Vulkan's GLSL.
pub fn lift(module: &Module, origin: Option<&Ast>, diagnostics: &mut Diagnostics) -> Option<Ast> {
    let ast = match origin {
        Some(origin) => origin.clone(),
        None => global::empty_shader(module, diagnostics)?,
    };
    let analysis = Analysis::new(module, lifter::is_es100(&ast));
    let mut lifter = Lifter::new(&analysis, ast, origin.is_some());
    if lifter.shader().is_some() {
        return Some(lifter.ast);
    }
    let malformed = || format!("GLSL cannot express `{}` with these operands", module.op_name(lifter.at));
    diagnostics.error(lifter.span, lifter.refusal.unwrap_or_else(malformed));
    None
}
