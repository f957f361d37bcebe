//! Turns fragment outputs into `gl_FragColor` or `gl_FragData`, which are all that ES 1.00 has.

use shaderlens_ast::{ArraySize, Ast, ExprKind, Layout, LayoutKey, Variable, VariableId};
use shaderlens_base::{Extension, Stage};
use shaderlens_builtins::Variable as Builtin;
use shaderlens_interface::variable_locations;
use shaderlens_types::{Scalar, Storage, Type};

use super::language::{enable, es100_target};
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::items::{globals, undeclare};
use crate::support::stage::{append_to_main, mentioned};

pub(crate) fn use_frag_color(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = es100_target(ast, context).filter(|to| to.stage == Stage::Fragment) else { return false };
    let outputs: Vec<_> = globals(ast).filter(|&variable| is_colour(ast, variable)).collect();
    let end = |&output: &VariableId| location(ast, output).saturating_add(variable_locations(ast, output));
    let count = outputs.iter().map(end).max().unwrap_or(0);
    let needs_extension = count > 1 || writes_further_buffers(ast);
    if needs_extension {
        enable(ast, Extension::DrawBuffers, to.version);
    }
    match outputs[..] {
        [] => return needs_extension,
        _ if count > Builtin::MaxDrawBuffers.value()[0] as u32 => return true,
        [only] if count == 1 && ast[only].ty == Type::VEC4 => {
            remark!(context, ast[only].span, "`{}` is now `gl_FragColor`", ast.variable_name(only));
            undeclare(ast, &|_, variable| variable == only);
            ast[only] = builtin_like(ast, only, Builtin::FragColor, Type::VEC4);
        }
        _ => copy_to_frag_data(ast, context, &outputs, count),
    }
    true
}

/// Whether `variable` is an output that a draw buffer of ES 1.00 can take.
fn is_colour(ast: &Ast, variable: VariableId) -> bool {
    let Variable { ty, qualifiers, builtin, .. } = ast[variable];
    qualifiers.storage == Storage::Output
        && builtin.is_none()
        && ast.innermost(ty).scalar() == Some(Scalar::Float)
        && ast[qualifiers.layout].iter().all(|entry| entry.key == LayoutKey::Location || entry.value == 0)
}

fn location(ast: &Ast, output: VariableId) -> u32 {
    ast.layout_value(ast[output].qualifiers.layout, LayoutKey::Location).unwrap_or(0)
}

/// Whether a desktop shader uses more of `gl_FragData` than its first element.
fn writes_further_buffers(ast: &Ast) -> bool {
    let is_further = |data, expr| {
        matches!(ast.exprs[expr].kind, ExprKind::Index(base, index)
            if ast[base].kind == ExprKind::Variable(data) && ast.constant_integer(index) != Some(0))
    };
    mentioned(ast, Builtin::FragData)
        .is_some_and(|data| !find_exprs(ast, &mut |expr| is_further(data, expr)).is_empty())
}

fn builtin_like(ast: &mut Ast, output: VariableId, builtin: Builtin, ty: Type) -> Variable {
    let mut variable =
        Variable { name: Some(ast.names.intern(builtin.name())), ty, builtin: Some(builtin), ..ast[output] };
    variable.qualifiers.layout = Layout::EMPTY;
    variable
}

/// Makes the outputs globals, and copies them out when the shader ends.
fn copy_to_frag_data(ast: &mut Ast, context: &mut Context<'_>, outputs: &[VariableId], count: u32) {
    let ty = ast.arrays.intern(Type::VEC4, ArraySize::Fixed(count));
    let data = builtin_like(ast, outputs[0], Builtin::FragData, ty);
    let data = ast.variables.push(data);
    let mut copies = Vec::new();
    for &output in outputs {
        let Variable { ty, span, .. } = ast[output];
        remark!(context, span, "`{}` is now copied to `gl_FragData`", ast.variable_name(output));
        let (first, elements) = (location(ast, output), variable_locations(ast, output));
        let lanes = &[0, 1, 2, 3][..ast.innermost(ty).components().min(4)];
        let qualifiers = &mut ast[output].qualifiers;
        (qualifiers.storage, qualifiers.layout) = (Storage::Global, Layout::EMPTY);
        let build = ast.build(span);
        for element in 0..elements {
            let (mut target, mut value) =
                (build.index(build.variable(data), build.int(first + element)), build.variable(output));
            if lanes.len() < 4 {
                target = build.swizzle(target, lanes);
            }
            if let Type::Array(_) = ty {
                value = build.index(value, build.int(element));
            }
            copies.push(build.set(target, value));
        }
    }
    append_to_main(ast, &copies);
}
