//! Rewrite rules, and matching them.
//!
//! A rule is written `(FMul x 1.0) = x`. Its words are opcodes, or with `glsl` functions of `GLSL.std.450`. `x`,
//! `y` and `z` are any values, `a` and `b` any constants, and `p` a constant power of two. A number stands for a
//! constant with it in every component. The operands of a commutative opcode match in either order.
//!
//! The right side is a value or one instruction, so no rule adds any; what is nested there is computed at once.
//! A rule with `~` in place of `=` holds only up to rounding, the sign of zero, infinities and NaNs. Vulkan allows that,
//! unless the shader says `precise`.

use shaderlens_eval::convert;
use shaderlens_ir::{Id, Marks, Meaning, Module, Operand, Operation};
use shaderlens_types::Value;
use spirv::Op;

use super::fold::{self, components, has_float_controls};
use super::inspect::{Inspect, is_commutative};
use crate::editor::{Editor, Operands, change};

/// One side of a [`Rule`]. Variables are numbered.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Any(u8),
    Constant(u8),
    PowerOfTwo(u8),
    Filled(f32),
    Boolean(bool),
    Apply(Operation, &'static [Pattern]),
}

pub struct Rule {
    pub from: Pattern,
    pub to: Pattern,
    pub is_exact: bool,
    pub text: &'static str,
}

macro_rules! pattern {
    (x) => { Pattern::Any(0) };
    (y) => { Pattern::Any(1) };
    (z) => { Pattern::Any(2) };
    (a) => { Pattern::Constant(3) };
    (b) => { Pattern::Constant(4) };
    (p) => { Pattern::PowerOfTwo(5) };
    (true) => { Pattern::Boolean(true) };
    (false) => { Pattern::Boolean(false) };
    ((glsl $function:ident $($operand:tt)*)) => {
        Pattern::Apply(
            Operation::Glsl(spirv::GlslStd450Op::$function),
            &[$($crate::support::rule::pattern!($operand)),*],
        )
    };
    (($op:ident $($operand:tt)*)) => {
        Pattern::Apply(Operation::Core(spirv::Op::$op), &[$($crate::support::rule::pattern!($operand)),*])
    };
    ($number:tt) => { Pattern::Filled($number as f32) };
}

macro_rules! rules {
    ($($from:tt $(~ $inexact:tt)? $(= $exact:tt)?,)*) => {{
        use shaderlens_ir::Operation;
        use $crate::support::rule::Pattern;
        &[$(
            Rule {
                from: $crate::support::rule::pattern!($from),
                $(to: $crate::support::rule::pattern!($inexact), is_exact: false,)?
                $(to: $crate::support::rule::pattern!($exact), is_exact: true,)?
                text: stringify!($from $(~ $inexact)? $(= $exact)?),
            }
        ),*]
    }};
}

pub(crate) use {pattern, rules};

/// The values of a pattern's variables.
type Bindings = [Option<Id>; 6];

/// How often one instruction is rewritten in a row.
const MOST_STEPS: usize = 4;

/// Folds each instruction of the module that can be, and rewrites the others by `rules`.
pub fn apply(editor: &mut Editor<'_>, rules: &[Rule]) {
    let is_strict = has_float_controls(editor);
    for id in editor.code() {
        editor.update_uses(id);
        for _ in 0..MOST_STEPS {
            let operation = editor.operation(id).0;
            if editor.parent(id).is_none() || Meaning::of(operation).is_none() || editor.is_decorated(id) {
                break;
            }
            if let Some(constant) = fold::fold_instruction(editor, id, &|used| used) {
                change!(editor, id, "{} is a constant", editor.describe(id));
                editor.replace(id, constant);
                break;
            }
            let fits = |rule: &&Rule| {
                matches!(rule.from, Pattern::Apply(own, _) if own == operation)
                    && (rule.is_exact || !is_strict)
            };
            let Some(rule) = rules.iter().filter(fits).find(|rule| rule.apply(editor, id).is_some()) else {
                break;
            };
            // `stringify!` drops the space between a word and a parenthesis.
            change!(editor, id, "applied `{}`", rule.text.replace(" (", "(").replace('(', " (").trim_start());
        }
    }
}

impl Rule {
    fn apply(&self, editor: &mut Editor<'_>, id: Id) -> Option<()> {
        let bindings = self.bind(editor, self.from, id, Bindings::default())?;
        let ty = editor[id].ty?;
        let Pattern::Apply(operation, parts) = self.to else {
            let value = build(editor, self.to, ty, &bindings)?;
            return (editor[value].ty == Some(ty) && !editor.needs_copy(id, value))
                .then(|| editor.replace(id, value));
        };
        let mut operands = build_all(editor, parts, ty, &bindings)?;
        // A selection of vectors can have a scalar condition, which logic on vectors cannot.
        let has_result_type =
            |operand: &Operand| operand.id().is_some_and(|used| editor[used].ty == Some(ty));
        if editor[id].op == Op::Select
            && !operands
                .iter()
                .skip(usize::from(operation == Operation::Core(Op::Select)))
                .all(has_result_type)
        {
            return None;
        }
        let op = match operation {
            Operation::Core(op) => op,
            Operation::Glsl(function) => {
                operands.insert_from_slice(0, &[editor.import("GLSL.std.450").into(), function.into()]);
                Op::ExtInst
            }
        };
        // The instruction now also does the work of those that it looked through, so it needs their precision.
        let is_absorbed = |&used: &Id| {
            !operands.contains(&used.into()) && !editor.is_known(used) && editor[used].ty.is_some()
        };
        if editor.operand_ids(id).filter(is_absorbed).any(|used| !editor[used].marks.contains(Marks::RELAXED))
        {
            editor[id].marks -= Marks::RELAXED;
        }
        editor.rewrite(id, op, &operands);
        Some(())
    }

    /// `bindings` with what it takes for `pattern` to match `value`.
    fn bind(&self, module: &Module, pattern: Pattern, value: Id, mut bindings: Bindings) -> Option<Bindings> {
        let all = |test: &dyn Fn(Value) -> bool| {
            module.is_known(value)
                && components(module, &[value.into()]).is_some_and(|all| all.into_iter().all(test))
        };
        let slot = match pattern {
            Pattern::Any(slot) => slot,
            Pattern::Constant(slot) => module.is_known(value).then_some(slot)?,
            Pattern::PowerOfTwo(slot) => all(&is_power_of_two).then_some(slot)?,
            Pattern::Filled(number) => return is_filled(module, value, number).then_some(bindings),
            Pattern::Boolean(truth) => return all(&|own| own == Value::Bool(truth)).then_some(bindings),
            Pattern::Apply(operation, parts) => {
                let (own, arguments) = module.operation(value);
                let is_precise = module[value].marks.contains(Marks::NO_CONTRACTION);
                if own != operation || is_precise && !self.is_exact || module.is_decorated(value) {
                    return None;
                }
                let in_order = |arguments: &[Operand]| {
                    let mut pairs = parts.iter().zip(arguments);
                    pairs.try_fold(bindings, |bindings, (&part, argument)| {
                        self.bind(module, part, argument.id()?, bindings)
                    })
                };
                return in_order(arguments).or_else(|| match *arguments {
                    [left, right] if is_commutative(module[value].op) => in_order(&[right, left]),
                    _ => None,
                });
            }
        };
        (*bindings[usize::from(slot)].get_or_insert(value) == value).then_some(bindings)
    }
}

/// A pattern's number as a value that converts to any type. Among integers, -1 has every bit set.
pub fn literal(number: f32) -> Value {
    if number.fract() == 0.0 { Value::Int(number as i64) } else { Value::Float(number.into()) }
}

fn is_filled(module: &Module, value: Id, number: f32) -> bool {
    let scalar =
        module[value].ty.filter(|_| module.is_known(value)).and_then(|ty| module.value_type(ty)?.scalar());
    scalar.is_some_and(|scalar| {
        let wanted = convert(literal(number), scalar);
        let is_wanted = |own: &Value| {
            *own == wanted && !matches!(*own, Value::Float(zero) if zero == 0.0 && zero.is_sign_negative())
        };
        components(module, &[value.into()]).is_some_and(|all| all.iter().all(is_wanted))
    })
}

/// For a float, one whose reciprocal even 16 bits hold.
pub fn is_power_of_two(value: Value) -> bool {
    match value {
        Value::Float(value) => value.to_bits() << 12 == 0 && (1.0 / 16384.0..=16384.0).contains(&value.abs()),
        _ => value.as_integer().is_some_and(|value| value > 0 && value.count_ones() == 1),
    }
}

/// The value that `pattern` stands for. New constants have the type `ty`.
fn build(module: &mut Module, pattern: Pattern, ty: Id, bindings: &Bindings) -> Option<Id> {
    match pattern {
        Pattern::Any(slot) | Pattern::Constant(slot) | Pattern::PowerOfTwo(slot) => {
            bindings[usize::from(slot)]
        }
        Pattern::Filled(number) => fold::filled(module, ty, literal(number)),
        Pattern::Boolean(truth) => fold::filled(module, ty, Value::Bool(truth)),
        Pattern::Apply(operation, parts) => {
            let operands = build_all(module, parts, ty, bindings)?;
            fold::fold(module, operation, ty, &operands)
        }
    }
}

fn build_all(module: &mut Module, parts: &[Pattern], ty: Id, bindings: &Bindings) -> Option<Operands> {
    parts.iter().map(|&part| build(module, part, ty, bindings).map(Operand::Id)).collect()
}

#[cfg(test)]
mod tests;
