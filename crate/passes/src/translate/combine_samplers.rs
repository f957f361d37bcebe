//! Turns Vulkan's separate textures into combined samplers, and removes its separate samplers.
//!
//! A texture that is used with a second sampler gets a second uniform.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Array, Ast, ExprId, ExprKind, LayoutKey, StmtKind, Variable, VariableId};
use shaderlens_base::Arena;
use shaderlens_types::{Image, ImageKind, Storage, Type};

use super::language::leaves_vulkan;
use super::layout;
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::items::{insert_first, retain_variables, undeclare};

/// A texture and a sampler that are used together. Either may be a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    texture: VariableId,
    /// The variable, and the index if it is an array.
    sampler: (VariableId, Option<i128>),
    is_shadow: bool,
}

pub(crate) fn combine_samplers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_separate = |variable: &Variable| is_sampler(ast, variable.ty) || is_texture(ast, variable.ty);
    if !leaves_vulkan(ast, context) || !ast.variables.as_slice().iter().any(is_separate) {
        return false;
    }
    let is_pairing = &mut |expr: ExprId| {
        matches!((ast[expr].kind, ast[expr].ty), (ExprKind::Construct(_), Type::Image(_)))
    };
    let pairings = find_exprs(ast, is_pairing);
    let mut chosen = Arena::filled(None, ast.variables.len());
    for (pair, place) in pairs_through_calls(ast, &pairings) {
        let first = *chosen[pair.texture].get_or_insert(pair);
        let is_global = |variable: VariableId| ast[variable].qualifiers.storage == Storage::Uniform;
        if !is_global(pair.sampler.0) || !is_global(pair.texture) {
            continue;
        }
        if is_global(first.sampler.0) && first != pair {
            let name = ast.variable_name(pair.texture);
            let message =
                format!("OpenGL gives a texture one sampler, and `{name}` is passed along with a second");
            context.diagnostics.error(ast[place].span, message);
        }
        chosen[pair.texture] = Some(pair);
    }
    let mut twins = FxHashMap::default();
    for &pairing in &pairings {
        unpair(ast, context, pairing, &mut chosen, &mut twins);
    }
    retype_textures(ast, context, &chosen);
    remove_samplers(ast);
    true
}

fn is_sampler(ast: &Ast, ty: Type) -> bool {
    matches!(ast.innermost(ty), Type::Sampler { .. })
}

fn is_texture(ast: &Ast, ty: Type) -> bool {
    matches!(ast.innermost(ty), Type::Image(Image { kind: ImageKind::Texture, .. }))
}

/// `None` for a sampler that is chosen at run time.
fn sampler_of(ast: &Ast, expr: ExprId) -> Option<(VariableId, Option<i128>)> {
    let index = match ast[expr].kind {
        ExprKind::Index(_, index) => Some(ast.constant_integer(index)?),
        _ => None,
    };
    Some((ast.root_variable(expr)?, index))
}

fn pair_of(ast: &Ast, pairing: ExprId) -> Option<(Pair, ExprId)> {
    let (ExprKind::Construct(arguments), Type::Image(image)) = (ast[pairing].kind, ast[pairing].ty) else {
        return None;
    };
    let &[texture, sampler] = &ast[arguments] else { return None };
    let pair = Pair {
        texture: ast.root_variable(texture)?,
        sampler: sampler_of(ast, sampler)?,
        is_shadow: image.shadow,
    };
    Some((pair, texture))
}

/// The pairs that involve a parameter, and those that they come to at each call, with where each arises.
fn pairs_through_calls(ast: &Ast, pairings: &[ExprId]) -> Vec<(Pair, ExprId)> {
    let mut calls_passing = Arena::<VariableId, Vec<ExprId>>::filled(Vec::new(), ast.variables.len());
    for call in find_exprs(ast, &mut |expr| matches!(ast[expr].kind, ExprKind::Call(..))) {
        let ExprKind::Call(function, _) = ast[call].kind else { continue };
        ast[ast[function].parameters].iter().for_each(|&parameter| calls_passing[parameter].push(call));
    }
    let calls = |pair: &Pair| calls_passing[pair.texture].iter().chain(&calls_passing[pair.sampler.0]);
    let direct = pairings.iter().filter_map(|&pairing| Some((pair_of(ast, pairing)?.0, pairing)));
    let mut found: Vec<_> = direct.filter(|(pair, _)| calls(pair).next().is_some()).collect();
    let mut seen = FxHashMap::default();
    let mut next = 0;
    while let Some(&(pair, _)) = found.get(next) {
        next += 1;
        for &call in calls(&pair) {
            let ExprKind::Call(function, arguments) = ast[call].kind else { continue };
            let mut outer = pair;
            for (&parameter, &argument) in ast[ast[function].parameters].iter().zip(&ast[arguments]) {
                if parameter == pair.texture {
                    outer.texture = ast.root_variable(argument).unwrap_or(parameter);
                } else if parameter == pair.sampler.0 {
                    let (sampler, index) = sampler_of(ast, argument).unwrap_or(pair.sampler);
                    outer.sampler = (sampler, index.or(pair.sampler.1));
                }
            }
            found.extend(seen.insert(outer, pair.texture).is_none().then_some((outer, call)));
        }
    }
    found
}

/// Replaces `sampler2D(texture, sampler)` by the texture, or by its twin if it already has another sampler.
fn unpair(
    ast: &mut Ast,
    context: &mut Context<'_>,
    pairing: ExprId,
    chosen: &mut Arena<VariableId, Option<Pair>>,
    twins: &mut FxHashMap<Pair, VariableId>,
) {
    let Some((pair, texture)) = pair_of(ast, pairing) else {
        context.diagnostics.error(ast[pairing].span, "OpenGL cannot choose a texture's sampler at run time");
        return;
    };
    let is_direct =
        [pair.texture, pair.sampler.0].iter().all(|&id| ast[id].qualifiers.storage == Storage::Uniform);
    if *chosen[pair.texture].get_or_insert(pair) != pair && is_direct {
        let twin = *twins.entry(pair).or_insert_with(|| {
            chosen.push(Some(pair));
            add_twin(ast, context, pair)
        });
        let mut root = texture;
        while let ExprKind::Index(base, _) | ExprKind::NonUniform(base) = ast[root].kind {
            root = base;
        }
        ast[root].kind = ExprKind::Variable(twin);
    }
    ast[pairing] = ast[texture];
}

fn add_twin(ast: &mut Ast, context: &mut Context<'_>, pair: Pair) -> VariableId {
    let [texture, sampler] =
        [pair.texture, pair.sampler.0].map(|variable| ast.variable_name(variable).to_owned());
    let name =
        ast.fresh_name(&format!("{}_{}", texture.trim_end_matches('_'), sampler.trim_start_matches('_')));
    let twin = ast.variables.push(Variable { name: Some(name), ..ast[pair.texture] });
    layout::remove(ast, twin, &[LayoutKey::Set, LayoutKey::Binding]);
    let message =
        format!("`{texture}` has a second sampler, `{sampler}`; bind that pair to the new `{}`", &ast[name]);
    context.diagnostics.warning(ast[twin].span, message);
    let declaration = ast.build(ast[twin].span).declare(twin, None);
    insert_first(ast, &[declaration]);
    twin
}

fn retype_textures(ast: &mut Ast, context: &mut Context<'_>, chosen: &Arena<VariableId, Option<Pair>>) {
    let is_shadow = |variable: VariableId| chosen[variable].is_some_and(|pair| pair.is_shadow);
    for expr in ast.exprs.ids() {
        if is_texture(ast, ast[expr].ty) {
            ast[expr].ty = combined(ast, ast[expr].ty, ast.root_variable(expr).is_some_and(is_shadow));
        }
    }
    for variable in ast.variables.ids() {
        if is_texture(ast, ast[variable].ty) {
            ast[variable].ty = combined(ast, ast[variable].ty, is_shadow(variable));
            let Variable { ty, span, .. } = ast[variable];
            remark!(context, span, "`{}` is now a `{}`", ast.variable_name(variable), ast.type_name(ty));
        }
    }
}

fn combined(ast: &mut Ast, ty: Type, shadow: bool) -> Type {
    match ty {
        Type::Image(image) => Type::Image(Image { kind: ImageKind::Combined, shadow, ..image }),
        Type::Array(id) => {
            let Array { element, size } = ast[id];
            let element = combined(ast, element, shadow);
            ast.arrays.intern(element, size)
        }
        other => other,
    }
}

fn remove_samplers(ast: &mut Ast) {
    undeclare(ast, &|ast, variable| is_sampler(ast, ast[variable].ty));
    for function in ast.functions.ids() {
        let keep = &mut |ast: &Ast, parameter: VariableId| !is_sampler(ast, ast[parameter].ty);
        ast[function].parameters = retain_variables(ast, ast[function].parameters, keep);
    }
    for call in ast.exprs.ids() {
        if let ExprKind::Call(function, arguments) = ast[call].kind
            && arguments.len() > ast[function].parameters.len()
        {
            let kept: Vec<_> =
                ast[arguments].iter().copied().filter(|&id| !is_sampler(ast, ast[id].ty)).collect();
            ast[call].kind = ExprKind::Call(function, ast.expr_lists.add(kept));
        }
    }
    let stmts = &ast.stmts;
    ast.items.retain(|&item| !matches!(stmts[item].kind, StmtKind::Precision(_, Type::Sampler { .. })));
}
