//! Gives Vulkan's resources OpenGL's bindings, and makes push constants a uniform block.
//!
//! OpenGL has no sets, a range of bindings for each kind of resource, and a binding for each element of an array.
//! A resource keeps its number unless an earlier one of its kind has taken it.

use shaderlens_ast::{Ast, LayoutKey, Packing, VariableId};
use shaderlens_base::sort_by_key;
use shaderlens_interface::Layouts;
use shaderlens_types::{Image, ImageKind, Storage, StructId, Type};

use super::language::leaves_vulkan;
use super::layout::{self, block_id};
use crate::Context;
use crate::context::remark;
use crate::support::items::globals;

/// A resource's kind, set and binding, in the order in which numbers are handed out.
type Place = (u8, u32, u32);

/// The set of push constants, which puts them after all other uniform blocks.
const LAST_SET: u32 = 1 << 16;

pub(crate) fn flatten_descriptor_sets(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let mut resources = Vec::new();
    let mut changed = false;
    for (shader, ast) in shaders.iter_mut().enumerate() {
        if !leaves_vulkan(ast, context) {
            continue;
        }
        for variable in globals(ast).collect::<Vec<_>>() {
            resources.extend(place_of(ast, variable).map(|place| (place, shader, variable)));
            changed |=
                state_packing(ast, context, variable) | layout::remove(ast, variable, &[LayoutKey::Set]);
        }
    }
    sort_by_key(&mut resources, |&((kind, set, binding), ..)| {
        u64::from(kind) << 60 | u64::from(set) << 32 | u64::from(binding)
    });
    let mut next = [0u32; 4];
    for same in resources.chunk_by(|a, b| a.0 == b.0) {
        let (kind, set, written) = same[0].0;
        let binding = written.max(next[kind as usize]);
        for &(_, shader, variable) in same {
            let ast = &mut shaders[shader];
            let counts = ast.dimensions(ast[variable].ty).filter_map(|size| size.count());
            let end = binding.saturating_add(counts.fold(1, u32::saturating_mul));
            next[kind as usize] = end.max(next[kind as usize]);
            layout::set(ast, variable, LayoutKey::Binding, Some(binding));
            if (set, written) != (0, binding) {
                let (span, name) = (ast[variable].span, ast.variable_name(variable));
                remark!(context, span, "`{name}` now has binding {binding}");
                changed = true;
            }
        }
    }
    changed
}

fn place_of(ast: &Ast, variable: VariableId) -> Option<Place> {
    let qualifiers = ast[variable].qualifiers;
    let value = |key| ast.layout_value(qualifiers.layout, key);
    let kind = match (ast.innermost(ast[variable].ty), qualifiers.storage) {
        (Type::Image(Image { kind: ImageKind::Storage, .. }), _) => 0,
        (Type::Image(_), _) => 1,
        (Type::Struct(_), Storage::Buffer) => 2,
        (Type::Struct(_), Storage::Uniform) => 3,
        _ => return None,
    };
    match value(LayoutKey::PushConstant) {
        Some(_) => Some((kind, LAST_SET, 0)),
        None => Some((kind, value(LayoutKey::Set).unwrap_or(0), value(LayoutKey::Binding)?)),
    }
}

/// Writes out the packing of a block, because OpenGL's default leaves it to the driver.
fn state_packing(ast: &mut Ast, context: &mut Context<'_>, variable: VariableId) -> bool {
    let is_in_memory = matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer);
    let Some(id) = block_id(ast, variable).filter(|_| is_in_memory) else { return false };
    let was_pushed = ast.layout_has(ast[variable].qualifiers.layout, LayoutKey::PushConstant);
    if was_pushed {
        make_uniform_block(ast, context, variable, id);
    }
    let key = match ast[id].block.map(|block| block.packing) {
        Some(Packing::Std430) => LayoutKey::Std430,
        Some(Packing::Scalar) => LayoutKey::Scalar,
        _ => LayoutKey::Std140,
    };
    let is_missing = !ast.layout_has(ast[variable].qualifiers.layout, key);
    if is_missing {
        remark!(context, ast[id].span, "`{}` now says `{key}`", ast.type_name(Type::Struct(id)));
        layout::set(ast, variable, key, Some(0));
    }
    is_missing || was_pushed
}

fn make_uniform_block(ast: &mut Ast, context: &mut Context<'_>, variable: VariableId, id: StructId) {
    let extents = |ast: &Ast| -> Vec<_> {
        Layouts::default().block_members(ast, id).iter().map(|member| (member.offset, member.end())).collect()
    };
    let before = extents(ast);
    layout::remove(ast, variable, &[LayoutKey::PushConstant, LayoutKey::Std430, LayoutKey::Scalar]);
    ast[id].block.iter_mut().for_each(|block| block.packing = Packing::Std140);
    if extents(ast) != before {
        let message = "these push constants become a `std140` uniform block, in which they lie differently";
        context.diagnostics.warning(ast[id].span, message);
    }
}
