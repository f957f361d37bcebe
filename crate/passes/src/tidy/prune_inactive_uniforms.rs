//! Removes the loose uniforms and samplers that the shader never reads, which GL would report as inactive anyway.
//!
//! Blocks stay, since a std140 block is active even when unused, and so does whatever has a layout qualifier or an
//! initialiser that another stage may rely on.

use shaderlens_ast::{Ast, VariableId};
use shaderlens_types::Storage;

use crate::Context;
use crate::support::items::is_interface;
use crate::support::unused::remove_unused;

pub(crate) fn prune_inactive_uniforms(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // Unused variables go in the same walk, since one of them may be a uniform's only reader.
    ast.main.is_some()
        && remove_unused(ast, context, |ast, variable| {
            is_plain_uniform(ast, variable) || !is_interface(ast, variable)
        })
}

fn is_plain_uniform(ast: &Ast, variable: VariableId) -> bool {
    let shaderlens_ast::Variable { qualifiers, init, builtin, .. } = ast[variable];
    qualifiers.storage == Storage::Uniform
        && qualifiers.layout.is_empty()
        && init.is_none()
        && builtin.is_none()
        && ast.block_of(variable).is_none()
}
