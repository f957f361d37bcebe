//! Corrects the module that naga read, where no form of SPIR-V would have it read what is meant.

use naga::{
    Arena, Block, Expression, Function, Handle, ImageDimension, ImageQuery, MemoryDecorations, Module,
    Scalar, Span, Statement, Type, TypeInner,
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
        let result = function.result.as_ref().map(|result| result.ty);
        mend_block(&mut function.body, &mut function.expressions, result);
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

fn mend_block(block: &mut Block, expressions: &mut Arena<Expression>, result: Option<Handle<Type>>) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        let mut after = Block::new();
        match &mut statement {
            // `discard` does not end the function, as `OpKill` does.
            Statement::Kill => {
                let value = result.map(|ty| expressions.append(Expression::ZeroValue(ty), Span::UNDEFINED));
                after.push(Statement::Return { value }, span);
            }
            Statement::If { accept, reject, .. } => {
                mend_block(accept, expressions, result);
                mend_block(reject, expressions, result);
                // naga puts all that follows a conditional `break` into the other arm.
                if matches!(reject[..], [Statement::Break]) {
                    after = std::mem::take(accept);
                } else if matches!(accept[..], [Statement::Break]) {
                    after = std::mem::take(reject);
                }
            }
            Statement::Loop { body, continuing, .. } => {
                mend_block(body, expressions, result);
                mend_block(continuing, expressions, result);
            }
            // naga takes a case that ends in an `if` to fall through, and the legaliser has left none that does.
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| {
                case.fall_through &= case.body.is_empty();
                mend_block(&mut case.body, expressions, result);
            }),
            _ => {}
        }
        block.push(statement, span);
        block.append(&mut after);
    }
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
