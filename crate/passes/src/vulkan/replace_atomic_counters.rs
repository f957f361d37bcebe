//! Makes the atomic counters of each GL binding the members of one storage block, at the offsets they had.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Builder, ExprId, ExprKind, Field, LayoutKey, Qualifiers, StmtKind, VariableId};
use shaderlens_base::List;
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Flags, Precision, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::items::{globals, new_block, undeclare};
use crate::support::opaque::take_uses;
use crate::support::stage::called_builtin;

pub(crate) fn replace_atomic_counters(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let barrier = Function::MemoryBarrierAtomicCounter;
    let mut counters: Vec<_> = globals(ast).filter(|&variable| is_counter(ast, variable)).collect();
    if counters.is_empty() && ast.names.get(barrier.name()).is_none() {
        return false;
    }
    let calls = find_exprs(ast, &mut |expr| match ast[expr].kind {
        ExprKind::Builtin { function, arguments, .. } => {
            function == barrier
                || ast[arguments].first().is_some_and(|&first| ast[first].ty == Type::AtomicCounter)
        }
        _ => false,
    });
    let value =
        |variable: VariableId, key| ast.layout_value(ast[variable].qualifiers.layout, key).unwrap_or(0);
    shaderlens_base::sort_by_key(&mut counters, |&counter| {
        u64::from(value(counter, LayoutKey::Binding)) << 32 | u64::from(value(counter, LayoutKey::Offset))
    });
    counters.dedup();
    let counters: Vec<_> =
        counters.into_iter().map(|counter| (value(counter, LayoutKey::Binding), counter)).collect();

    let members = gather(ast, context, &counters);
    for (expr, path) in take_uses(ast, context, &|variable| members.contains_key(&variable)) {
        let (block, position) = members[&path.root];
        ast.replace_expr(expr, |build, _| {
            path.index_into(build, build.member(build.variable(block), position))
        });
    }
    for &call in &calls {
        remark!(context, ast[call].span, "now works on a storage block");
        replace_call(ast, call);
    }
    !counters.is_empty() || !calls.is_empty()
}

fn is_counter(ast: &Ast, variable: VariableId) -> bool {
    ast.innermost(ast[variable].ty) == Type::AtomicCounter
}

/// Declares the blocks, and returns the block and the position of each counter. `counters` are sorted by binding.
fn gather(
    ast: &mut Ast,
    context: &mut Context<'_>,
    counters: &[(u32, VariableId)],
) -> FxHashMap<VariableId, (VariableId, u32)> {
    let mut members = FxHashMap::default();
    let mut blocks = Vec::new();
    for group in counters.chunk_by(|a, b| a.0 == b.0) {
        let (binding, first) = group[0];
        let name = format!("gl_AtomicCounters{binding}");
        let fields: Vec<_> = group.iter().filter_map(|&(_, counter)| field_for(ast, counter)).collect();
        let (block, declaration) = new_block(ast, &name, Storage::Buffer, &fields, ast[first].span);
        ast[block].qualifiers.flags |= Flags::COHERENT;
        blocks.push(declaration);
        for (position, &(_, counter)) in (0..).zip(group) {
            members.insert(counter, (block, position));
            remark!(
                context,
                ast[counter].span,
                "`{}` is now a member of `{name}`",
                ast.variable_name(counter)
            );
        }
    }
    if let Some(position) = undeclare(ast, &is_counter) {
        ast.items.splice(position..position, blocks);
    }
    let is_default = |item| matches!(ast.stmts[item].kind, StmtKind::Precision(_, Type::AtomicCounter));
    ast.items.retain(|&item| !is_default(item));
    members
}

fn field_for(ast: &mut Ast, counter: VariableId) -> Option<Field> {
    let variable = ast[counter];
    let sizes: Vec<_> = ast.dimensions(variable.ty).collect();
    let ty = sizes.into_iter().rfold(Type::UINT, |element, size| ast.arrays.intern(element, size));
    let offset = ast.layout_value(variable.qualifiers.layout, LayoutKey::Offset);
    let layout = ast.layout_with(List::EMPTY, LayoutKey::Offset, offset);
    let precision = ast.language.version.is_es().then_some(Precision::High);
    let qualifiers = Qualifiers { layout, ..ast.qualifiers_for(Storage::Buffer, ty, precision) };
    Some(Field { name: variable.name?, ty, qualifiers, row_major: false, builtin: None, span: variable.span })
}

fn replace_call(ast: &mut Ast, call: ExprId) {
    use Function as F;
    let Some(function) = called_builtin(ast, call) else { return };
    let mut arguments = operands(ast, call);
    let build = ast.build(ast[call].span);
    let uint = |build: &Builder<'_>, value: u32| build.number(Type::UINT, value.into());
    let replacement = match function {
        F::MemoryBarrierAtomicCounter => F::MemoryBarrierBuffer,
        F::AtomicCounterMin | F::AtomicCounterMinARB => F::AtomicMin,
        F::AtomicCounterMax | F::AtomicCounterMaxARB => F::AtomicMax,
        F::AtomicCounterAnd | F::AtomicCounterAndARB => F::AtomicAnd,
        F::AtomicCounterOr | F::AtomicCounterOrARB => F::AtomicOr,
        F::AtomicCounterXor | F::AtomicCounterXorARB => F::AtomicXor,
        F::AtomicCounterExchange | F::AtomicCounterExchangeARB => F::AtomicExchange,
        F::AtomicCounterCompSwap | F::AtomicCounterCompSwapARB => F::AtomicCompSwap,
        _ => F::AtomicAdd,
    };
    match function {
        F::AtomicCounter => arguments.push(uint(&build, 0)),
        F::AtomicCounterIncrement => arguments.push(uint(&build, 1)),
        F::AtomicCounterDecrement => arguments.push(uint(&build, u32::MAX)),
        F::AtomicCounterSubtract | F::AtomicCounterSubtractARB => {
            arguments[1] = build.binary(BinaryOp::Subtract, uint(&build, 0), arguments[1]);
        }
        _ => {}
    }
    let writes = u16::from(!arguments.is_empty());
    ast[call].kind =
        ExprKind::Builtin { function: replacement, writes, arguments: ast.expr_lists.add(arguments) };
    // Alone among these functions, the decrement gives the new value.
    if function == F::AtomicCounterDecrement {
        ast.replace_expr(call, |build, old| build.binary(BinaryOp::Subtract, old, uint(build, 1)));
    }
}
