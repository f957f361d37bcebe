//! Replaces the `offset` and `align` of block members by members that fill the gaps.

use shaderlens_ast::{ArraySize, Ast, ExprKind, Field, LayoutKey, VariableId};
use shaderlens_base::{Arena, Span};
use shaderlens_interface::{Layouts, Placement};
use shaderlens_types::{Storage, StructId, Type};

use super::language::{is_es100, target_of};
use super::layout::{self, block_id};
use crate::Context;
use crate::context::remark;
use crate::support::items::globals;

const FLOAT_BYTES: u64 = 4;
const VEC4_BYTES: u64 = 16;

pub(crate) fn pad_blocks(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // ES 1.00 has no blocks at all.
    if target_of(ast, context).is_none_or(|to| to.version.at_least(0, 440) || is_es100(&to)) {
        return false;
    }
    let mut positions = Arena::<StructId, Vec<u32>>::filled(Vec::new(), ast.structs.len());
    let mut changed = false;
    for variable in globals(ast).collect::<Vec<_>>() {
        let is_in_memory = matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer);
        let Some(id) = block_id(ast, variable).filter(|_| is_in_memory) else { continue };
        let placements = Layouts::default().block_members(ast, id).to_vec();
        if placements.windows(2).all(|pair| can_fill(pair[0].end(), &pair[1]))
            && placements.first().is_some_and(|first| can_fill(0, first))
            && layout::remove(ast, variable, &[LayoutKey::Offset, LayoutKey::Align])
        {
            remark!(context, ast[id].span, "padding now keeps these members at their offsets");
            positions[id] = pad(ast, variable, id, &placements);
            changed = true;
        }
    }
    for expr in ast.exprs.ids() {
        if let ExprKind::Member(base, position) = ast[expr].kind
            && let Type::Struct(id) | Type::Reference(id) = ast[base].ty
            && let Some(&moved) = positions[id].get(position as usize)
        {
            ast[expr].kind = ExprKind::Member(base, moved);
        }
    }
    changed
}

/// Whether floats can fill the room from `end` up to the member.
fn can_fill(end: u64, member: &Placement) -> bool {
    let is_natural = end.checked_next_multiple_of(member.extent.align) == Some(member.offset);
    is_natural || end < member.offset && member.offset.is_multiple_of(FLOAT_BYTES) && member.offset < 1 << 28
}

/// Adds the padding, and returns the new position of each member.
fn pad(ast: &mut Ast, variable: VariableId, id: StructId, placements: &[Placement]) -> Vec<u32> {
    let (mut fields, mut positions, mut end) = (Vec::new(), Vec::new(), 0u64);
    for (index, member) in placements.iter().enumerate() {
        while end.next_multiple_of(member.extent.align) < member.offset {
            end = end.next_multiple_of(FLOAT_BYTES);
            let vectors = if end.is_multiple_of(VEC4_BYTES) { (member.offset - end) / VEC4_BYTES } else { 0 };
            let ty = match vectors {
                0 => Type::FLOAT,
                _ => ast.arrays.intern(Type::VEC4, ArraySize::Fixed(vectors as u32)),
            };
            // Named by place, so that every stage gives it the same name.
            let name = format!("{}_padding{end}", ast.type_name(Type::Struct(id)).trim_end_matches('_'));
            let mut qualifiers = ast.qualifiers_for(ast[variable].qualifiers.storage, ty, None);
            qualifiers.precision_is_written = false;
            let name = ast.fresh_name(&name);
            fields.push(Field { name, ty, qualifiers, row_major: false, builtin: None, span: Span::NONE });
            end += FLOAT_BYTES.max(vectors * VEC4_BYTES);
        }
        positions.push(fields.len() as u32);
        fields.push(ast.fields_of(id)[index]);
        end = member.end();
    }
    ast.set_fields(id, &fields);
    positions
}
