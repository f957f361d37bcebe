//! Turns interface blocks into plain variables, where the target has none of their kind.
//!
//! Uniforms keep the names that the API knows: `member`, or `Block.member` if the block has an instance name.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, ExprKind, Layout, Qualifiers, StmtId, StmtKind, Variable, VariableId};
use shaderlens_types::{Storage, StructId, Type};

use super::language::{is_es100, target_of};
use super::layout::block_id;
use crate::Context;
use crate::context::remark;

pub(crate) fn dissolve_blocks(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context).filter(|to| !to.version.at_least(310, 330)) else { return false };
    let mut members_of = FxHashMap::default();
    let mut changed = false;
    for item in std::mem::take(&mut ast.items) {
        let instance = match ast[item].kind {
            StmtKind::Defaults(Storage::Uniform, _) if is_es100(&to) => {
                changed = true;
                continue;
            }
            StmtKind::Declare { variables, .. } => ast[variables].first().copied(),
            _ => None,
        };
        let Some((instance, id)) = instance.and_then(|instance| Some((instance, block_id(ast, instance)?)))
        else {
            ast.items.push(item);
            continue;
        };
        let Variable { name, ty, qualifiers, .. } = ast[instance];
        let block = ast.type_name(Type::Struct(id));
        let prefix = format!("{}_", block.trim_end_matches('_'));
        match qualifiers.storage {
            Storage::Uniform if is_es100(&to) && name.is_some() => make_struct(ast, item, instance, id),
            Storage::Uniform if is_es100(&to) => {
                _ = members_of.insert(instance, split(ast, instance, id, ""))
            }
            // Stages agree on the block's name, but not on whether it has an instance name.
            Storage::Input | Storage::Output if ty == Type::Struct(id) => {
                members_of.insert(instance, split(ast, instance, id, &prefix));
            }
            _ => {
                ast.items.push(item);
                continue;
            }
        }
        remark!(context, ast[id].span, "`{block}` is no longer a block");
        changed = true;
    }
    for expr in ast.exprs.ids() {
        if let ExprKind::Member(base, position) = ast[expr].kind
            && let ExprKind::Variable(instance) = ast[base].kind
            && let Some(members) = members_of.get(&instance)
        {
            ast[expr].kind = ExprKind::Variable(members[position as usize]);
        }
    }
    changed
}

/// Makes the block a struct, and its instance a uniform with the block's name.
fn make_struct(ast: &mut Ast, declaration: StmtId, instance: VariableId, id: StructId) {
    let mut fields = ast.fields_of(id).to_vec();
    for field in &mut fields {
        field.qualifiers = Qualifiers { storage: Storage::Local, layout: Layout::EMPTY, ..field.qualifiers };
        field.row_major = false;
    }
    ast.set_fields(id, &fields);
    let name = ast.fresh_name(&format!("{}Members", ast.type_name(Type::Struct(id))));
    ast[instance].name = ast[id].name.replace(name);
    ast[instance].qualifiers.layout = Layout::EMPTY;
    ast[id].block = None;
    ast.items.push(declaration);
}

/// Declares a variable for each member, and returns them.
fn split(ast: &mut Ast, instance: VariableId, id: StructId, prefix: &str) -> Vec<VariableId> {
    let mut members = Vec::new();
    for field in ast.fields_of(id).to_vec() {
        let flags = field.qualifiers.flags | ast[instance].qualifiers.flags;
        let name = match prefix {
            "" => field.name,
            _ => ast.names.intern(&format!("{prefix}{}", ast.names[field.name].trim_start_matches('_'))),
        };
        let qualifiers = Qualifiers { flags, layout: Layout::EMPTY, ..field.qualifiers };
        let member =
            Variable { name: Some(name), ty: field.ty, qualifiers, span: field.span, ..ast[instance] };
        let member = ast.variables.push(member);
        let declaration = ast.build(field.span).declare(member, None);
        ast.items.push(declaration);
        members.push(member);
    }
    members
}
