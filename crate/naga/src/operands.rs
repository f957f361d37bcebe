//! The parts of naga's expressions and statements.

use naga::{AtomicFunction, Expression, Handle, ImageQuery, SampleLevel, Statement};

/// Is given each operand with what it is to its user.
pub type Visitor<'a> = dyn FnMut(&'static str, Handle<Expression>) + 'a;

fn visit_all(parts: &[(&'static str, Option<Handle<Expression>>)], visit: &mut Visitor<'_>) {
    parts.iter().filter_map(|&(role, part)| Some((role, part?))).for_each(|(role, part)| visit(role, part));
}

/// Visits the operands of `expression` in order.
pub fn of_expression(expression: &Expression, visit: &mut Visitor<'_>) {
    use Expression::*;
    let parts: &[_] = match *expression {
        Compose { ref components, .. } => return components.iter().for_each(|&part| visit("", part)),
        Access { base, index } => &[("", Some(base)), ("index", Some(index))],
        AccessIndex { base: only, .. }
        | Splat { value: only, .. }
        | Swizzle { vector: only, .. }
        | Load { pointer: only }
        | Unary { expr: only, .. }
        | Derivative { expr: only, .. }
        | Relational { argument: only, .. }
        | As { expr: only, .. }
        | Bitcast { expr: only, .. }
        | ArrayLength(only) => &[("", Some(only))],
        Binary { left, right, .. } => &[("", Some(left)), ("", Some(right))],
        Select { condition, accept, reject } => {
            &[("condition", Some(condition)), ("then", Some(accept)), ("else", Some(reject))]
        }
        Math { arg, arg1, arg2, arg3, .. } => &[("", Some(arg)), ("", arg1), ("", arg2), ("", arg3)],
        ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
            let [first, second] = match level {
                SampleLevel::Auto | SampleLevel::Zero => [("", None); 2],
                SampleLevel::Exact(level) => [("level", Some(level)), ("", None)],
                SampleLevel::Bias(bias) => [("bias", Some(bias)), ("", None)],
                SampleLevel::Gradient { x, y } => [("ddx", Some(x)), ("ddy", Some(y))],
            };
            let [image, sampler] = [("texture", Some(image)), ("sampler", Some(sampler))];
            let [point, layer] = [("coordinate", Some(coordinate)), ("layer", array_index)];
            &[image, sampler, point, layer, ("depth", depth_ref), first, second, ("offset", offset)]
        }
        ImageLoad { image, coordinate, array_index, sample, level } => &[
            ("texture", Some(image)),
            ("coordinate", Some(coordinate)),
            ("layer", array_index),
            ("sample", sample),
            ("level", level),
        ],
        ImageQuery { image, query: self::ImageQuery::Size { level } } => {
            &[("texture", Some(image)), ("level", level)]
        }
        ImageQuery { image, .. } => &[("texture", Some(image))],
        _ => &[],
    };
    visit_all(parts, visit);
}

/// Visits the expressions that `statement` takes before any of its blocks runs.
pub fn of_statement(statement: &Statement, visit: &mut Visitor<'_>) {
    use Statement::*;
    let parts: &[_] = match *statement {
        Call { ref arguments, .. } => return arguments.iter().for_each(|&argument| visit("", argument)),
        If { condition, .. } => &[("condition", Some(condition))],
        Switch { selector, .. } => &[("selector", Some(selector))],
        Return { value } | SubgroupBallot { predicate: value, .. } => &[("", value)],
        Store { pointer, value } => &[("target", Some(pointer)), ("value", Some(value))],
        Atomic { pointer, fun, value, .. } => {
            let compare = if let AtomicFunction::Exchange { compare } = fun { compare } else { None };
            &[("target", Some(pointer)), ("compare", compare), ("value", Some(value))]
        }
        ImageStore { image, coordinate, array_index, value }
        | ImageAtomic { image, coordinate, array_index, value, .. } => &[
            ("texture", Some(image)),
            ("coordinate", Some(coordinate)),
            ("layer", array_index),
            ("value", Some(value)),
        ],
        WorkGroupUniformLoad { pointer: only, .. }
        | SubgroupGather { argument: only, .. }
        | SubgroupCollectiveOperation { argument: only, .. } => &[("", Some(only))],
        _ => &[],
    };
    visit_all(parts, visit);
}
