//! Edits layout qualifiers, wherever they stand.

use shaderlens_ast::{Ast, Layout, LayoutKey, StmtKind, VariableId};
use shaderlens_types::{StructId, Type};

/// The block that `variable` is an instance of.
pub(super) fn block_id(ast: &Ast, variable: VariableId) -> Option<StructId> {
    match ast.innermost(ast[variable].ty) {
        Type::Struct(id) if ast[id].block.is_some() => Some(id),
        _ => None,
    }
}

/// `layout` less `keys`.
pub(super) fn without(ast: &mut Ast, mut layout: Layout, keys: &[LayoutKey]) -> Layout {
    for &key in keys {
        if ast.layout_has(layout, key) {
            layout = ast.layout_with(layout, key, None);
        }
    }
    layout
}

/// Sets or removes one qualifier of `variable`.
pub(super) fn set(ast: &mut Ast, variable: VariableId, key: LayoutKey, value: Option<u32>) {
    ast[variable].qualifiers.layout = ast.layout_with(ast[variable].qualifiers.layout, key, value);
}

/// Removes `keys` from `variable`, and from its block and that block's members. Returns whether it had any.
pub(super) fn remove(ast: &mut Ast, variable: VariableId, keys: &[LayoutKey]) -> bool {
    let mut changed = false;
    let mut strip = |ast: &mut Ast, layout: Layout| {
        let rest = without(ast, layout, keys);
        changed |= rest.len() < layout.len();
        rest
    };
    ast[variable].qualifiers.layout = strip(ast, ast[variable].qualifiers.layout);
    if let Some(id) = block_id(ast, variable) {
        let (fields, qualifiers) = (ast[id].fields, ast[variable].qualifiers);
        for index in 0..fields.len() {
            ast[fields][index].qualifiers.layout = strip(ast, ast[fields][index].qualifiers.layout);
        }
        ast[id].block.iter_mut().for_each(|block| block.qualifiers = qualifiers);
    }
    changed
}

/// Removes `keys` from declarations such as `layout(shared) uniform;`, and those that are left with nothing to
/// say. Returns whether there was one.
pub(super) fn remove_from_defaults(ast: &mut Ast, keys: &[LayoutKey]) -> bool {
    let mut changed = false;
    for item in std::mem::take(&mut ast.items) {
        if let StmtKind::Defaults(storage, layout) = ast[item].kind {
            let rest = without(ast, layout, keys);
            changed |= rest.len() < layout.len();
            ast[item].kind = StmtKind::Defaults(storage, rest);
            if rest.is_empty() {
                continue;
            }
        }
        ast.items.push(item);
    }
    changed
}
