//! Corrects the module that naga read, where no form of SPIR-V would have it read what is meant.

use naga::{
    Arena, AtomicFunction, BinaryOperator, Block, Expression, Function, Handle, ImageDimension, ImageQuery,
    Literal, LocalVariable, MemoryDecorations, Module, Range, Scalar, Span, Statement, Type, TypeInner,
    UniqueArena,
};
use shaderlens_foreign::Language;

use crate::operands;

/// Writers recurse on expressions, and browsers refuse those that nest about a hundred deep.
const DEEPEST_EXPRESSION: u8 = 24;

pub fn mend(module: &mut Module, language: Language) {
    if language == Language::Wgsl {
        // These attributes are naga's own. In WebGPU, barriers and atomics make all storage coherent.
        for (_, variable) in module.global_variables.iter_mut() {
            variable.memory_decorations = MemoryDecorations::empty();
        }
    }
    let Module { functions, global_variables, types, .. } = module;
    let dimensions = |image: &Expression| match image {
        &Expression::GlobalVariable(image) => match types[global_variables[image].ty].inner {
            TypeInner::Image { dim: ImageDimension::D1, arrayed: true, .. } => Some(1),
            TypeInner::Image { arrayed: true, .. } => Some(2),
            _ => None,
        },
        _ => None,
    };
    for (_, function) in functions.iter_mut() {
        count_layers(&mut function.expressions, &dimensions);
        let mut body = std::mem::take(&mut function.body);
        mend_block(&mut body, function, types);
        function.body = body;
    }
    name_outputs(module);
}

/// In SPIR-V the size of an array texture ends with its layers, and in naga it does not. The legaliser asks a size of
/// its own for that component, which here becomes the question for layers.
fn count_layers(expressions: &mut Arena<Expression>, dimensions: &dyn Fn(&Expression) -> Option<u32>) {
    let is_layer_count = |(handle, expression): (Handle<Expression>, &Expression)| {
        let &Expression::AccessIndex { base, index } = expression else { return None };
        let (size, target) = match expressions[base] {
            Expression::As { expr, target } => (expr, target),
            _ => (base, Scalar::U32),
        };
        let Expression::ImageQuery { image, query: ImageQuery::Size { .. } } = expressions[size] else {
            return None;
        };
        (dimensions(&expressions[image]) == Some(index)).then_some((handle, size, image, target))
    };
    for (count, size, image, target) in expressions.iter().filter_map(is_layer_count).collect::<Vec<_>>() {
        expressions[size] = Expression::ImageQuery { image, query: ImageQuery::NumLayers };
        expressions[count] = Expression::As { expr: size, target };
    }
}

fn mend_block(block: &mut Block, function: &mut Function, types: &UniqueArena<Type>) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        let mut after = Block::new();
        match &mut statement {
            // `discard` does not end the function, as `OpKill` does.
            Statement::Kill => {
                let zero = function.result.as_ref().map(|result| Expression::ZeroValue(result.ty));
                let value = zero.map(|zero| function.expressions.append(zero, span));
                after.push(Statement::Return { value }, span);
            }
            Statement::If { accept, reject, .. } => {
                mend_block(accept, function, types);
                mend_block(reject, function, types);
                // naga puts all that follows a conditional `break` into the other arm.
                if matches!(reject[..], [Statement::Break]) {
                    after = std::mem::take(accept);
                } else if matches!(accept[..], [Statement::Break]) {
                    after = std::mem::take(reject);
                }
            }
            Statement::Loop { body, continuing, break_if } => {
                // WGSL refuses a loop that it can see to be endless.
                if break_if.is_none() && !has_break(body) {
                    *break_if =
                        Some(function.expressions.append(Expression::Literal(Literal::Bool(false)), span));
                }
                mend_block(body, function, types);
                mend_block(continuing, function, types);
            }
            // naga takes a case that ends in an `if` to fall through, and the legaliser has left none that does.
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| {
                case.fall_through &= case.body.is_empty();
                mend_block(&mut case.body, function, types);
            }),
            &mut Statement::Atomic {
                fun: AtomicFunction::Exchange { compare: Some(expected) },
                result: Some(result),
                ..
            } => {
                statement = until_decided(statement, expected, result, function, types, span);
            }
            _ => {}
        }
        block.push(statement, span);
        block.append(&mut after);
    }
}

/// Whether `block` can leave the loop whose body it is part of.
fn has_break(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::If { accept, reject, .. } => has_break(accept) || has_break(reject),
        other => matches!(other, Statement::Break),
    })
}

/// Repeats a compare-and-exchange until it either exchanges or finds another value. naga's may fail for no reason.
fn until_decided(
    mut exchange: Statement,
    expected: Handle<Expression>,
    result: Handle<Expression>,
    function: &mut Function,
    types: &UniqueArena<Type>,
    span: Span,
) -> Statement {
    let expressions = &mut function.expressions;
    let Expression::AtomicResult { ty, .. } = expressions[result] else { return exchange };
    let TypeInner::Struct { members, .. } = &types[ty].inner else { return exchange };
    // naga's reader takes the old value out of the result at once. It now loads that from a variable.
    let Some((old, _)) = expressions.iter().nth(result.index() + 1) else { return exchange };
    let variable = function
        .local_variables
        .append(LocalVariable { name: Some("found".into()), ty: members[0].ty, init: None }, span);
    let attempt = std::mem::replace(&mut expressions[result], Expression::LocalVariable(variable));
    let attempt = expressions.append(attempt, span);
    expressions[old] = Expression::Load { pointer: result };
    if let Statement::Atomic { result, .. } = &mut exchange {
        *result = Some(attempt);
    }
    let [found, exchanged] =
        [0, 1].map(|index| expressions.append(Expression::AccessIndex { base: attempt, index }, span));
    let differs = expressions
        .append(Expression::Binary { op: BinaryOperator::NotEqual, left: found, right: expected }, span);
    let is_decided = expressions
        .append(Expression::Binary { op: BinaryOperator::LogicalOr, left: exchanged, right: differs }, span);
    let body = Block::from_vec(vec![
        exchange,
        Statement::Emit(Range::new_from_bounds(found, is_decided)),
        Statement::Store { pointer: result, value: found },
        Statement::If {
            condition: is_decided,
            accept: Block::from_vec(vec![Statement::Break]),
            reject: Block::new(),
        },
    ]);
    Statement::Loop { body, continuing: Block::new(), break_if: None }
}

/// Names the members of the entry point's result after the variables that they are loaded from.
fn name_outputs(module: &mut Module) {
    let Some(Function { expressions, .. }) = module.entry_points.first().map(|entry| &entry.function) else {
        return;
    };
    let Some((_, Expression::Compose { ty, components })) = expressions.iter().next_back() else { return };
    let mut named = module.types[*ty].clone();
    let TypeInner::Struct { members, .. } = &mut named.inner else { return };
    for (member, &component) in members.iter_mut().zip(components) {
        if let Expression::Load { pointer } = expressions[component]
            && let Expression::GlobalVariable(variable) = expressions[pointer]
        {
            member.name = module.global_variables[variable].name.clone();
        }
    }
    module.types.replace(*ty, named);
}

/// Cuts long chains of operations into statements.
pub fn name_deep_expressions(module: &mut Module) {
    let mut depths = Vec::new();
    for (_, function) in module.functions.iter_mut() {
        depths.clear();
        for (handle, expression) in function.expressions.iter() {
            let mut depth = 0;
            operands::of_expression(expression, &mut |_, part| depth = depth.max(depths[part.index()] + 1));
            let is_value = !matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
            if depth >= DEEPEST_EXPRESSION && is_value {
                function.named_expressions.insert(handle, "part".into());
            }
            let is_cut =
                depth >= DEEPEST_EXPRESSION && is_value || matches!(expression, Expression::Load { .. });
            depths.push(if is_cut { 0 } else { depth.min(DEEPEST_EXPRESSION) });
        }
    }
}
