//! Takes the varyings that the fragment shader never reads out of the interface, as OpenGL's linker does.
//!
//! The vertex shader's end becomes an ordinary global, so that it can still be written and read. Blocks stay, and so
//! does whatever has a layout qualifier or is invariant.

use rustc_hash::FxHashSet;
use shaderlens_ast::{Ast, ExprKind, StmtKind, Variable, VariableId};
use shaderlens_base::{Arena, Stage};
use shaderlens_types::{Flags, Storage};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::items::{globals, separate, undeclare};

pub(crate) fn prune_unused_varyings(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let [vertex, fragment] = shaders else { return false };
    if [vertex.language.stage, fragment.language.stage] != [Stage::Vertex, Stage::Fragment] {
        return false;
    }
    let mut is_used = Arena::filled(false, fragment.variables.len());
    find_exprs(fragment, &mut |expr| {
        if let ExprKind::Variable(variable) = fragment[expr].kind {
            is_used[variable] = true;
        }
        false
    });
    let is_idle = |ast: &Ast, input| is_plain(ast, input, Storage::Input) && !is_used[input];
    for input in globals(fragment).filter(|&input| is_idle(fragment, input)) {
        remark!(
            context,
            fragment[input].span,
            "removed `{}`, which is never read",
            fragment.variable_name(input)
        );
    }
    let mut changed = undeclare(fragment, &is_idle).is_some();

    let inputs = globals(fragment).filter(|&input| fragment[input].qualifiers.storage == Storage::Input);
    let read: FxHashSet<_> = inputs.map(|input| fragment.variable_name(input)).collect();
    let is_unread = |ast: &Ast, output| {
        is_plain(ast, output, Storage::Output) && !read.contains(ast.variable_name(output))
    };
    for item in std::mem::take(&mut vertex.items) {
        let StmtKind::Declare { variables, .. } = vertex[item].kind else {
            vertex.items.push(item);
            continue;
        };
        let mut items = Vec::new();
        if vertex[variables].iter().any(|&output| is_unread(vertex, output)) {
            changed = true;
            separate(vertex, item, &mut items, &mut |ast, output, declaration, items| {
                if is_unread(ast, output) {
                    remark!(
                        context,
                        ast[output].span,
                        "`{}` is no output, as nothing reads it",
                        ast.variable_name(output)
                    );
                    (ast[output].qualifiers.storage, ast[output].qualifiers.flags) =
                        (Storage::Global, Flags::empty());
                }
                items.push(declaration);
            });
        }
        vertex.items.extend_from_slice(if items.is_empty() { std::slice::from_ref(&item) } else { &items });
    }
    changed
}

fn is_plain(ast: &Ast, variable: VariableId, storage: Storage) -> bool {
    let Variable { qualifiers, builtin, .. } = ast[variable];
    qualifiers.storage == storage
        && qualifiers.layout.is_empty()
        && !qualifiers.flags.intersects(Flags::INVARIANT | Flags::PRECISE)
        && builtin.is_none()
        && ast.block_of(variable).is_none()
}
