//! Turns the built-in variables that only OpenGL has into ordinary inputs, outputs and uniforms.
//!
//! They keep their `gl_` names, which is how reflection tells the application what to put in them. A fragment
//! shader's `gl_Color` takes the name of the output that feeds it, `gl_FrontColor`.

use rustc_hash::FxHashMap;
use shaderlens_ast::{
    ArraySize, Ast, ExprId, ExprKind, Field, LayoutKey, Qualifiers, StmtId, StmtKind, Variable, VariableId,
};
use shaderlens_base::{Span, Stage};
use shaderlens_builtins::{Function, Variable as Builtin};
use shaderlens_types::{BinaryOp, StructId, Type};

use crate::context::remark;
use crate::support::edit::{find_exprs, find_uses};
use crate::support::items::{define_struct, insert_first, undeclare};
use crate::support::stage::{called_builtin, mention, mentioned};
use crate::translate::target_keeps;
use crate::{Context, Targets};

pub(crate) fn replace_legacy_builtins(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let coordinates = shaders.iter().filter_map(texture_coordinates).max();
    let mut changed = false;
    for ast in shaders {
        if ast.language.has_compatibility() {
            changed |= replace_ftransform(ast, context) | split_per_vertex(ast, context, coordinates);
        }
        changed |= replace_variables(ast, context, coordinates) | replace_pixel_center(ast, context);
    }
    changed
}

/// `gl_FragColor` and `gl_FragData` have a pass of their own.
fn is_replaced(builtin: Option<Builtin>) -> bool {
    builtin.is_some_and(|builtin| {
        builtin.is_legacy() && !matches!(builtin, Builtin::FragColor | Builtin::FragData)
    })
}

/// The length of `gl_TexCoord` in a shader. GL lets it differ between stages, and Vulkan does not.
fn texture_coordinates(ast: &Ast) -> Option<u32> {
    if !ast.language.has_compatibility() {
        return None;
    }
    let fields = ast.structs.ids().flat_map(|id| ast.fields_of(id)).map(|field| (field.builtin, field.ty));
    let variables = ast.variables.as_slice().iter().map(|variable| (variable.builtin, variable.ty));
    let arrays = fields.chain(variables).filter(|&(builtin, _)| builtin == Some(Builtin::TexCoord));
    arrays.map(|(_, ty)| ast.dimensions(ty).find_map(ArraySize::count).unwrap_or(1)).max()
}

fn agreed_type(ast: &mut Ast, builtin: Option<Builtin>, ty: Type, coordinates: Option<u32>) -> Type {
    match coordinates.filter(|_| builtin == Some(Builtin::TexCoord)) {
        Some(count) => ast.arrays.intern(Type::VEC4, ArraySize::Fixed(count)),
        None => ty,
    }
}

fn replace_ftransform(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let calls = find_exprs(ast, &mut |expr| called_builtin(ast, expr) == Some(Function::Ftransform));
    for &call in &calls {
        let span = ast[call].span;
        let matrix = mention(ast, Builtin::ModelViewProjectionMatrix, span);
        if let Some((matrix, vertex)) = matrix.zip(mention(ast, Builtin::Vertex, span)) {
            remark!(context, span, "`ftransform()` is now `gl_ModelViewProjectionMatrix * gl_Vertex`");
            ast.replace_expr(call, |build, _| {
                build.binary(BinaryOp::Multiply, build.variable(matrix), build.variable(vertex))
            });
        }
    }
    !calls.is_empty()
}

fn replace_variables(ast: &mut Ast, context: &mut Context<'_>, coordinates: Option<u32>) -> bool {
    let legacy: Vec<_> = ast
        .variables
        .iter()
        .filter(|(_, variable)| is_replaced(variable.builtin))
        .filter(|(_, variable)| !variable.builtin.is_some_and(|builtin| target_keeps(ast, context, builtin)))
        .map(|(id, _)| id)
        .collect();
    if legacy.is_empty() {
        return false;
    }
    undeclare(ast, &|_, variable| legacy.contains(&variable));
    let (mut defined, mut declarations) = (Vec::new(), Vec::new());
    for variable in legacy {
        let Variable { builtin, ty, span, .. } = ast[variable];
        remark!(context, span, "`{}` is now an ordinary variable", ast.variable_name(variable));
        let name = match builtin.filter(|_| ast.language.stage == Stage::Fragment) {
            Some(Builtin::Color) => Some(Builtin::FrontColor),
            Some(Builtin::SecondaryColor) => Some(Builtin::FrontSecondaryColor),
            _ => builtin,
        };
        ast[variable].name = name.map(|name| ast.names.intern(name.name()));
        ast[variable].builtin = None;
        let agreed = agreed_type(ast, builtin, ty, coordinates);
        if agreed != ty {
            ast[variable].ty = agreed;
            find_uses(ast, variable).into_iter().for_each(|expr| ast[expr].ty = agreed);
        }
        if let Type::Struct(id) = ast.innermost(ty)
            && !defined.contains(&id)
        {
            defined.push(id);
            ast[id].span = span;
            declarations.push(define_struct(ast, id, span));
        }
        declarations.push(ast.build(span).declare(variable, None));
    }
    insert_first(ast, &declarations);
    true
}

/// Takes the legacy members out of `gl_PerVertex`: `gl_in[i].gl_FrontColor` becomes `gl_FrontColor[i]`.
fn split_per_vertex(ast: &mut Ast, context: &mut Context<'_>, coordinates: Option<u32>) -> bool {
    let has_legacy = |id: &StructId| ast.fields_of(*id).iter().any(|field| is_replaced(field.builtin));
    let blocks: Vec<_> = ast.structs.ids().filter(has_legacy).collect();
    if blocks.is_empty() {
        return false;
    }
    let (mut arrays, mut declarations) = (FxHashMap::default(), Vec::new());
    let is_member = &mut |expr: ExprId| matches!(ast[expr].kind, ExprKind::Member(base, _) if blocks.iter().any(|&id| ast[base].ty == Type::Struct(id)));
    for expr in find_exprs(ast, is_member) {
        let ExprKind::Member(base, position) = ast[expr].kind else { continue };
        let Type::Struct(id) = ast[base].ty else { continue };
        let (earlier, field) =
            (&ast.fields_of(id)[..position as usize], ast.fields_of(id)[position as usize]);
        let kept_before = earlier.iter().filter(|field| !is_replaced(field.builtin)).count();
        match (ast[base].kind, ast.root_variable(base)) {
            (ExprKind::Index(_, vertex), Some(root)) if is_replaced(field.builtin) => {
                let ty = agreed_type(ast, field.builtin, field.ty, coordinates);
                let new = || per_vertex_array(ast, root, Field { ty, ..field }, &mut declarations);
                let array = *arrays.entry((root, position)).or_insert_with(new);
                ast.replace_expr(expr, |build, _| build.index(build.variable(array), vertex));
            }
            _ => ast[expr].kind = ExprKind::Member(base, kept_before as u32),
        }
    }
    for id in blocks {
        remark!(context, ast[id].span, "took the fixed-function members out of `gl_PerVertex`");
        let kept: Vec<_> =
            ast.fields_of(id).iter().copied().filter(|field| !is_replaced(field.builtin)).collect();
        ast.set_fields(id, &kept);
    }
    let is_emptied = |item: &StmtId| matches!(ast[*item].kind, StmtKind::Declare { defines: Some(id), .. } if ast[id].fields.is_empty());
    ast.items = ast.items.iter().copied().filter(|item| !is_emptied(item)).collect();
    // After the stage's layout, which sizes the arrays.
    let first_function = ast.items.iter().position(|&item| matches!(ast[item].kind, StmtKind::Function(_)));
    let position = first_function.unwrap_or(ast.items.len());
    ast.items.splice(position..position, declarations);
    true
}

fn per_vertex_array(
    ast: &mut Ast,
    block: VariableId,
    field: Field,
    declarations: &mut Vec<StmtId>,
) -> VariableId {
    let Variable { ty, qualifiers: Qualifiers { storage, .. }, span, .. } = ast[block];
    let size = ast.dimensions(ty).next().unwrap_or(ArraySize::Unsized);
    let (ty, qualifiers) = (ast.arrays.intern(field.ty, size), Qualifiers { storage, ..field.qualifiers });
    let array = ast.variables.push(Variable {
        name: Some(field.name),
        ty,
        qualifiers,
        init: None,
        builtin: None,
        span,
    });
    declarations.push(ast.build(Span::NONE).declare(array, None));
    array
}

/// Vulkan's pixel centres are always at halves.
fn replace_pixel_center(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let key = LayoutKey::PixelCenterInteger;
    let can_ask = ast.language.stage == Stage::Fragment
        && !ast.language.version.is_es()
        && !Targets::DESKTOP_GLSL.includes(context.target);
    let coordinate = can_ask.then(|| mentioned(ast, Builtin::FragCoord)).flatten();
    let Some(coordinate) =
        coordinate.filter(|&variable| ast.layout_has(ast[variable].qualifiers.layout, key))
    else {
        return false;
    };
    remark!(context, ast[coordinate].span, "half a pixel is now subtracted from `gl_FragCoord`");
    ast[coordinate].qualifiers.layout = ast.layout_with(ast[coordinate].qualifiers.layout, key, None);
    for expr in find_uses(ast, coordinate) {
        ast.replace_expr(expr, |build, old| {
            let half = build.construct(Type::VEC4, &[0.5, 0.5, 0.0, 0.0].map(|part| build.float(part)));
            build.binary(BinaryOp::Subtract, old, half)
        });
    }
    true
}
