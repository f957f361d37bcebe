//! Clamps each index that is not known to lie within its array, matrix or vector.

use shaderlens_ast::{ArraySize, Ast, Builder, Constness, ExprId, ExprKind, PrecisionSource};
use shaderlens_base::Stage;
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Precision, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::counted::Counters;
use crate::support::edit::find_exprs;
use crate::support::hoist::hoist;
use crate::support::opaque::Path;

/// Where the number of elements comes from.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Fixed(u32),
    /// From `.length()`.
    Measured,
}

pub(crate) fn clamp_indirect_indices(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !ast.exprs.ids().any(|expr| extent(ast, expr).is_some()) {
        return false;
    }
    // `.length()` will name the array a second time, so the indices that lead to it must be simple.
    hoist(ast, &|ast, expr| !complex_indices(ast, expr).is_empty(), &mut |ast, expr, prelude| {
        complex_indices(ast, expr).into_iter().for_each(|index| prelude.simplify(ast, index));
    });
    let counters = Counters::of(ast);
    let found = find_exprs(ast, &mut |expr| extent(ast, expr).is_some() && !is_counted(ast, expr, &counters));
    for &expr in found.iter().rev() {
        if let (ExprKind::Index(base, index), Some(extent)) = (ast[expr].kind, extent(ast, expr)) {
            remark!(context, ast[index].span, "clamped an index into a `{}`", ast.type_name(ast[base].ty));
            let index = if let ExprKind::NonUniform(inner) = ast[index].kind { inner } else { index };
            clamp(ast, base, index, extent);
        }
    }
    !found.is_empty()
}

/// The extent of what `expr` indexes, if the index can and should be clamped.
fn extent(ast: &Ast, expr: ExprId) -> Option<Extent> {
    let ExprKind::Index(base, index) = ast[expr].kind else { return None };
    let (ty, root) = (ast[base].ty, ast.root_variable(base));
    let is_whole = matches!(ast[base].kind, ExprKind::Variable(_));
    // The language wants exactly `gl_InvocationID` here.
    let is_own_vertex = is_whole
        && ast.language.stage == Stage::TessControl
        && root
            .is_some_and(|root| ast.is_per_vertex(root) && ast[root].qualifiers.storage == Storage::Output);
    if ast[expr].constness != Constness::Runtime || is_own_vertex {
        return None;
    }
    let is_dynamic = ast[index].constness != Constness::Constant;
    match ast.dimensions(ty).next() {
        None | Some(ArraySize::Fixed(_)) => ast.element_of(ty)?.1.filter(|_| is_dynamic).map(Extent::Fixed),
        Some(ArraySize::Specialized(..)) => {
            Some(Extent::Measured).filter(|_| is_dynamic && Path::of(ast, base).is_some())
        }
        // Neither an array of descriptors nor one behind a reference can be measured.
        Some(ArraySize::Unsized) => Some(Extent::Measured).filter(|_| !is_whole && root.is_some()),
    }
}

fn complex_indices(ast: &Ast, expr: ExprId) -> Vec<ExprId> {
    let is_simple = |&index: &ExprId| {
        ast[index].constness != Constness::Runtime || matches!(ast[index].kind, ExprKind::Variable(_))
    };
    match ast[expr].kind {
        ExprKind::Index(base, _) if extent(ast, expr) == Some(Extent::Measured) => {
            Path::of(ast, base).iter().flat_map(Path::indices).filter(|index| !is_simple(index)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the index is the counter of a loop that stays within the extent.
fn is_counted(ast: &Ast, expr: ExprId, counters: &Counters) -> bool {
    let (ExprKind::Index(_, index), Some(Extent::Fixed(count))) = (ast[expr].kind, extent(ast, expr)) else {
        return false;
    };
    let ExprKind::Variable(variable) = ast[index].kind else { return false };
    counters.range(variable).is_some_and(|(least, greatest)| least >= 0.0 && greatest < count.into())
}

fn clamp(ast: &mut Ast, base: ExprId, index: ExprId, extent: Extent) {
    let has_integer_clamp = ast.language.version.at_least(300, 130);
    // A `lowp` float ends at 2, and a `lowp` integer at 255.
    if ast[index].precision == Some(Precision::Low) {
        let ty = ast[index].ty;
        let zero = ast.build(ast[index].span).number(ty, 0.0);
        (ast[zero].precision, ast[zero].precision_source) =
            (Some(Precision::Medium), PrecisionSource::Declaration);
        ast.replace_expr(index, |build, old| build.binary(BinaryOp::Add, old, zero));
    }
    ast.replace_expr(index, |build, old| match extent {
        Extent::Fixed(count) if build.ty(old) == Type::UINT => {
            build.builtin(Function::Min, Type::UINT, &[old, build.number(Type::UINT, (count - 1).into())])
        }
        Extent::Fixed(count) => {
            let ty = if has_integer_clamp { Type::INT } else { Type::FLOAT };
            let bounded =
                [build.convert(ty, old), build.number(ty, 0.0), build.number(ty, (count - 1).into())];
            build.convert(Type::INT, build.builtin(Function::Clamp, ty, &bounded))
        }
        Extent::Measured => clamp_to_length(build, base, old),
    });
}

/// `clamp` would be undefined for an empty array.
fn clamp_to_length(build: &Builder<'_>, base: ExprId, index: ExprId) -> ExprId {
    let last = build.binary(BinaryOp::Subtract, build.length(build.copy(base)), build.int(1));
    let below = build.builtin(Function::Min, Type::INT, &[build.convert(Type::INT, index), last]);
    build.builtin(Function::Max, Type::INT, &[below, build.int(0)])
}
