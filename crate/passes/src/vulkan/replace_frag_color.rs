//! Turns `gl_FragColor` and `gl_FragData` into ordinary outputs at location 0.

use shaderlens_ast::{ArraySize, Ast, LayoutKey, StmtKind, VariableId};
use shaderlens_base::{Extension, List, Stage};
use shaderlens_builtins::Variable as Builtin;
use shaderlens_types::{Flags, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{elements_used, find_uses};
use crate::support::effects::for_each_target;
use crate::support::items::{globals, insert_first, retain_variables, undeclare};
use crate::support::stage::{append_to_main, mentioned};
use crate::translate::target_keeps;

pub(crate) fn replace_frag_color(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if ast.language.stage != Stage::Fragment || target_keeps(ast, context, Builtin::FragColor) {
        return false;
    }
    let (color, data) = (mentioned(ast, Builtin::FragColor), mentioned(ast, Builtin::FragData));
    // A shader may write only one of the two, but it can mention both.
    let is_data_used = data.is_some_and(|data| color.is_none() || !find_uses(ast, data).is_empty());
    let is_output = color.or(data).is_some() && takes_location_zero(ast, context);
    if let Some(data) = data {
        remark!(context, ast[data].span, "`gl_FragData` is now an ordinary variable");
        shrink(ast, data);
        declare(ast, data, "fragData", is_output && is_data_used);
    }
    if let Some(color) = color {
        remark!(context, ast[color].span, "`gl_FragColor` is now an ordinary variable");
        let is_color_used = is_output && !is_data_used;
        let is_broadcast = is_color_used && ast.language.enables(Extension::DrawBuffers);
        declare(ast, color, "fragColor", is_color_used && !is_broadcast);
        if is_broadcast {
            remark!(
                context,
                ast[color].span,
                "copied the colour to every draw buffer, as GL_EXT_draw_buffers asks"
            );
            broadcast(ast, color);
        }
    }
    color.or(data).is_some()
}

/// Whether the built-in colour is to be the output. A shader may have outputs of its own beside it, but cannot write
/// both kinds, so the kind that it does not write gives way.
fn takes_location_zero(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_own = |id: VariableId| ast[id].qualifiers.storage == Storage::Output && ast[id].builtin.is_none();
    let own: Vec<_> = globals(ast).filter(|&id| is_own(id)).collect();
    if own.is_empty() {
        return true;
    }
    let mut writes_own = false;
    for expr in ast.exprs.ids() {
        for_each_target(ast, expr, |target| writes_own |= ast.root_variable(target).is_some_and(is_own));
    }
    for id in own.into_iter().filter(|_| !writes_own) {
        remark!(context, ast[id].span, "`{}` is never written, and is no output now", ast.variable_name(id));
        declare(ast, id, "unwritten", false);
    }
    !writes_own
}

/// Makes `variable` the output at location 0, or else a global.
fn declare(ast: &mut Ast, variable: VariableId, stem: &str, is_output: bool) {
    undeclare(ast, &|_, declared| declared == variable);
    // Later versions do not allow an invariant fragment output, and it means nothing.
    for item in std::mem::take(&mut ast.items) {
        if let StmtKind::Requalify(flags, variables) = ast[item].kind {
            let variables = retain_variables(ast, variables, &mut |_, other| other != variable);
            ast[item].kind = StmtKind::Requalify(flags, variables);
            if variables.is_empty() {
                continue;
            }
        }
        ast.items.push(item);
    }
    let layout = ast.layout_with(List::EMPTY, LayoutKey::Location, is_output.then_some(0));
    ast[variable].name = Some(ast.fresh_name(stem));
    ast[variable].builtin = None;
    let qualifiers = &mut ast[variable].qualifiers;
    qualifiers.storage = if is_output { Storage::Output } else { Storage::Global };
    qualifiers.flags -= Flags::INVARIANT;
    (qualifiers.layout, qualifiers.precision_is_written) = (layout, qualifiers.precision.is_some());
    let declaration = ast.build(ast[variable].span).declare(variable, None);
    insert_first(ast, &[declaration]);
}

/// Cuts the array down to the elements that are used, if every use has a constant index.
fn shrink(ast: &mut Ast, data: VariableId) {
    if let Some(count) = elements_used(ast, data) {
        let ty = ast.arrays.intern(Type::VEC4, ArraySize::Fixed(count));
        ast[data].ty = ty;
        find_uses(ast, data).into_iter().for_each(|expr| ast[expr].ty = ty);
    }
}

fn broadcast(ast: &mut Ast, color: VariableId) {
    let count = Builtin::MaxDrawBuffers.value()[0] as u32;
    let ty = ast.arrays.intern(Type::VEC4, ArraySize::Fixed(count));
    let data = ast.variables.push(shaderlens_ast::Variable { ty, ..ast[color] });
    declare(ast, data, "fragData", true);
    let build = ast.build(ast[color].span);
    let copy = |index| build.set(build.index(build.variable(data), build.int(index)), build.variable(color));
    let copies: Vec<_> = (0..count).map(copy).collect();
    append_to_main(ast, &copies);
}
