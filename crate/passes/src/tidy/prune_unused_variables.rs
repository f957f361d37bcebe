//! Removes the variables and structs that nothing uses.
//!
//! Inputs, outputs, uniforms, blocks and specialisation constants stay, so that reflection lists what the source
//! declares, and so that locations and offsets do not move when a line is commented out.

use shaderlens_ast::Ast;

use crate::Context;
use crate::support::items::is_interface;
use crate::support::unused::remove_unused;

pub(crate) fn prune_unused_variables(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // A shader without `main` is a library, all of which may be used.
    ast.main.is_some() && remove_unused(ast, context, |ast, variable| !is_interface(ast, variable))
}
