//! Makes specialisation constants plain constants with their default values.

use shaderlens_ast::{Ast, Constness, LayoutKey, StmtKind};
use shaderlens_base::Span;

use super::language::leaves_vulkan;
use super::layout;
use crate::Context;
use crate::context::remark;

const WORKGROUP_IDS: &[LayoutKey] =
    &[LayoutKey::LocalSizeXId, LayoutKey::LocalSizeYId, LayoutKey::LocalSizeZId];

pub(crate) fn freeze_specialization(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !leaves_vulkan(ast, context) {
        return false;
    }
    let mut changed = freeze_workgroup_size(ast, context);
    for variable in ast.variables.ids() {
        if layout::remove(ast, variable, &[LayoutKey::ConstantId]) {
            remark!(
                context,
                ast[variable].span,
                "`{}` now always has its default",
                ast.variable_name(variable)
            );
            changed = true;
        }
    }
    for expr in ast.exprs.ids() {
        if ast[expr].constness == Constness::Specialization {
            ast[expr].constness = Constness::Constant;
        }
    }
    let stmts = &ast.stmts;
    ast.items.retain(|&item| !matches!(stmts[item].kind, StmtKind::Requalify(flags, _) if flags.is_empty()));
    changed
}

fn freeze_workgroup_size(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !layout::remove_from_defaults(ast, WORKGROUP_IDS) {
        return false;
    }
    remark!(context, Span::NONE, "the workgroup now always has its default size");
    ast.input_layout = layout::without(ast, ast.input_layout, WORKGROUP_IDS);
    true
}
