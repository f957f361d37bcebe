//! Gives arrays of arrays of samplers, images and blocks one dimension, with the last index varying fastest.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ArraySize, Ast, ExprId, VariableId};
use shaderlens_types::{BinaryOp, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::items::globals;
use crate::support::opaque::{Path, is_non_uniform, take_uses};

pub(crate) fn flatten_opaque_arrays(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !ast.arrays.iter().any(|(_, array)| matches!(array.element, Type::Array(_))) {
        return false;
    }
    let nested: Vec<_> = globals(ast).filter(|&variable| is_nested_resource(ast, variable)).collect();
    let sizes: FxHashMap<_, Vec<_>> =
        nested.iter().map(|&variable| (variable, ast.dimensions(ast[variable].ty).collect())).collect();
    if sizes.is_empty() {
        return false;
    }
    let uses = take_uses(ast, context, &|variable| sizes.contains_key(&variable));
    for variable in nested {
        let count =
            sizes[&variable].iter().try_fold(1u32, |count, size| Some(count.saturating_mul(size.count()?)));
        let element = ast.innermost(ast[variable].ty);
        ast[variable].ty = ast.arrays.intern(element, count.map_or(ArraySize::Unsized, ArraySize::Fixed));
        let (name, ty) = (ast.variable_name(variable), ast[variable].ty);
        remark!(context, ast[variable].span, "`{name}` is now a `{}`", ast.type_name(ty));
    }
    for (expr, path) in uses {
        let index = flat_index(ast, expr, &path, &sizes[&path.root]);
        ast.replace_expr(expr, |build, _| build.index(build.variable(path.root), index));
    }
    true
}

fn is_nested_resource(ast: &Ast, variable: VariableId) -> bool {
    let ty = ast[variable].ty;
    let element = ast.innermost(ty);
    // Counters become members of a block, where any array is at home.
    let is_descriptor =
        element.is_opaque() && element != Type::AtomicCounter || ast.block_of(variable).is_some();
    matches!(ast[variable].qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && ast.dimensions(ty).count() > 1
        && is_descriptor
}

/// The one index that stands for those of `path`. It is a literal if they are all constant.
fn flat_index(ast: &mut Ast, expr: ExprId, path: &Path, sizes: &[ArraySize]) -> ExprId {
    let is_non_uniform = path.is_non_uniform || path.indices().any(|index| is_non_uniform(ast, index));
    let (mut offset, mut terms) = (0u32, Vec::new());
    for (depth, index) in path.indices().enumerate() {
        let stride = sizes[depth + 1..].iter().filter_map(|size| size.count()).fold(1, u32::saturating_mul);
        match ast.constant_integer(index) {
            Some(value) => offset = offset.saturating_add(stride.saturating_mul(value as u32)),
            None => terms.push((index, stride)),
        }
    }
    let build = ast.build(ast[expr].span);
    let scaled = terms.iter().map(|&(index, stride)| match build.convert(Type::INT, index) {
        index if stride == 1 => index,
        index => build.binary(BinaryOp::Multiply, index, build.int(stride)),
    });
    let sum = scaled
        .chain((offset > 0).then(|| build.int(offset)))
        .reduce(|sum, term| build.binary(BinaryOp::Add, sum, term));
    let sum = sum.unwrap_or_else(|| build.int(0));
    if is_non_uniform { build.non_uniform(sum) } else { sum }
}
