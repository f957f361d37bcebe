//! Replaces `v[i]` on vectors and matrices, where `i` is not constant, by functions that use only constant indices.
//!
//! Writing goes through a copy of the whole vector, so memory that other invocations share is left alone.

use shaderlens_ast::{
    Arm, Ast, Builder, Constness, ExprId, ExprKind, FunctionId, StmtId, StmtKind, VariableId,
};
use shaderlens_base::{Arena, Stage};
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Direction, Precision, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::effects::{direction, for_each_target};
use crate::support::hoist::{Prelude, hoist, temporary_for};
use crate::support::items::Helpers;
use crate::support::stage::called_builtin;

pub(crate) fn remove_dynamic_indexing(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !ast.exprs.ids().any(|expr| is_dynamic(ast, expr)) {
        return false;
    }
    let mut helpers = Helpers::default();
    let writes_dynamically = |ast: &Ast, expr| {
        let mut found = false;
        for_each_target(ast, expr, |target| found |= is_rewritten_target(ast, target));
        found
    };
    let written = hoist(ast, &writes_dynamically, &mut |ast, expr, prelude| {
        remark!(context, ast[expr].span, "now writes through a function");
        rewrite_writer(ast, expr, prelude, &mut helpers);
    });
    let reads = find_reads(ast);
    for &expr in &reads {
        let ExprKind::Index(base, index) = ast[expr].kind else { continue };
        remark!(context, ast[expr].span, "now reads through a function");
        let reader = helper(ast, &mut helpers, base, false);
        ast.replace_expr(expr, |build, _| build.call(reader, &[base, build.convert(Type::INT, index)]));
    }
    helpers.define(ast);
    written || !reads.is_empty()
}

fn is_dynamic(ast: &Ast, expr: ExprId) -> bool {
    let ExprKind::Index(base, index) = ast[expr].kind else { return false };
    ast[index].constness == Constness::Runtime
        && ast[base].ty.scalar().is_some_and(|scalar| scalar.bits() >= 32)
}

/// `place` and the bases inside it, outermost first.
fn bases(ast: &Ast, place: ExprId) -> impl Iterator<Item = ExprId> {
    std::iter::successors(Some(place), |&expr| match ast[expr].kind {
        ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => Some(base),
        _ => None,
    })
}

fn is_rewritten_target(ast: &Ast, target: ExprId) -> bool {
    let is_private = |root: VariableId| match ast[root].qualifiers.storage {
        Storage::Output => ast.language.stage != Stage::TessControl,
        storage => !matches!(storage, Storage::Buffer | Storage::Shared),
    };
    bases(ast, target).any(|expr| is_dynamic(ast, expr)) && ast.root_variable(target).is_some_and(is_private)
}

/// The dynamic indexings that are values. Those in what is still written, or interpolated, must stay places.
fn find_reads(ast: &Ast) -> Vec<ExprId> {
    use Function::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let mut is_place = Arena::filled(false, ast.exprs.len());
    find_exprs(ast, &mut |expr| {
        let mut keep = |place| bases(ast, place).for_each(|part| is_place[part] = true);
        for_each_target(ast, expr, &mut keep);
        let interpolates = matches!(
            called_builtin(ast, expr),
            Some(InterpolateAtCentroid | InterpolateAtOffset | InterpolateAtSample)
        );
        if interpolates || matches!(ast[expr].kind, ExprKind::Length(_)) {
            keep(operands(ast, expr)[0]);
        }
        is_dynamic(ast, expr) && !is_place[expr]
    })
}

/// Makes `writer` write to temporaries, runs it, and stores those where they belong.
fn rewrite_writer(ast: &mut Ast, writer: ExprId, prelude: &mut Prelude<'_>, helpers: &mut Helpers) {
    let mut stores = Vec::new();
    for (position, target) in operands(ast, writer).into_iter().enumerate() {
        let direction = direction(ast, writer, position);
        if direction == Direction::In || !is_rewritten_target(ast, target) {
            continue;
        }
        // A call may change the variables that the indices read.
        for part in bases(ast, target).collect::<Vec<_>>() {
            if let ExprKind::Index(_, index) = ast[part].kind
                && ast[index].constness == Constness::Runtime
                && matches!(ast[writer].kind, ExprKind::Call(..) | ExprKind::Builtin { .. })
            {
                prelude.save(ast, index);
            }
        }
        let (place, temporary) = (ast.copy_expr(target), temporary_for(ast, target));
        ast.replace_expr(target, |build, old| {
            prelude.emit(build.declare(temporary, (direction == Direction::InOut).then_some(old)));
            build.variable(temporary)
        });
        stores.push((place, temporary));
    }
    let is_assignment = matches!(ast[writer].kind, ExprKind::Assign(..));
    prelude.run(ast, writer, stores.first().filter(|_| is_assignment).map(|&(_, temporary)| temporary));
    for (place, temporary) in stores {
        store(ast, place, temporary, prelude, helpers);
    }
}

/// Emits `place = value`, with a call for each dynamic index in `place`.
fn store(
    ast: &mut Ast,
    place: ExprId,
    mut value: VariableId,
    prelude: &mut Prelude<'_>,
    helpers: &mut Helpers,
) {
    let span = ast[place].span;
    let Some(part) = bases(ast, place).filter(|&part| is_dynamic(ast, part)).last() else {
        let build = ast.build(span);
        return prelude.emit(build.set(place, build.variable(value)));
    };
    let ExprKind::Index(base, index) = ast[part].kind else { return };
    let (base, index) = (ast.copy_expr(base), ast.copy_expr(index));
    if part != place {
        let column = prelude.save(ast, part);
        store(ast, place, value, prelude, helpers);
        value = column;
    }
    let writer = helper(ast, helpers, base, true);
    let build = ast.build(span);
    prelude.emit(
        build.evaluate(build.call(writer, &[base, build.convert(Type::INT, index), build.variable(value)])),
    );
}

fn helper(ast: &mut Ast, helpers: &mut Helpers, base: ExprId, writes: bool) -> FunctionId {
    let (ty, precision) = (ast[base].ty, ast[base].precision);
    let (element, count) =
        ast.element_of(ty).map_or((ty, 1), |(element, count)| (element, count.unwrap_or(1)));
    let name = if writes { "setAt" } else { "getAt" };
    let index_precision = ast.language.version.is_es().then_some(Precision::Medium);
    helpers.get(ast, (name, ty, precision), &|build| {
        let parameter = |name, direction, ty, precision| {
            build.named_variable(name, Storage::Parameter(direction), ty, precision)
        };
        let whole = parameter("whole", if writes { Direction::InOut } else { Direction::In }, ty, precision);
        let index = parameter("index", Direction::In, Type::INT, index_precision);
        let at = |position| build.index(build.variable(whole), build.int(position));
        if writes {
            let value = parameter("value", Direction::In, element, precision);
            let body =
                choose(build, index, count, &|position| build.set(at(position), build.variable(value)));
            build.function(name, Type::Void, None, &[whole, index, value], &[body])
        } else {
            let body =
                choose(build, index, count, &|position| build.stmt(StmtKind::Return(Some(at(position)))));
            build.function(name, element, precision, &[whole, index], &[body])
        }
    })
}

/// An `if` chain that runs the case for `index`, or for the nearest position that there is.
fn choose(build: &Builder<'_>, index: VariableId, count: u32, case: &dyn Fn(u32) -> StmtId) -> StmtId {
    let arm = |position| Arm {
        condition: build.binary(BinaryOp::LessEqual, build.variable(index), build.int(position)),
        body: case(position),
        hint: None,
    };
    build.chain(&(0..count - 1).map(arm).collect::<Vec<_>>(), Some(case(count - 1)))
}
