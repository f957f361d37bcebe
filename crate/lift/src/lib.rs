//! Turns the IR back into a checked tree.

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Span};
use shaderlens_ir::Module;

/// The tree that does what `module` does, or `None` after an error about what GLSL cannot express.
///
/// `origin` is the tree that `module` was lowered from. The result is then in its version and has its interface.
/// Without one, `module` must have exactly one entry point, and the result is Vulkan GLSL.
pub fn lift(_module: &Module, _origin: Option<&Ast>, diagnostics: &mut Diagnostics) -> Option<Ast> {
    diagnostics.error(Span::NONE, "SPIR-V cannot be turned into GLSL yet");
    None
}
