//! Both sides of every rule are computed for every choice of awkward values.

use shaderlens_eval::{Operand, convert};
use shaderlens_ir::{Meaning, Operation};
use shaderlens_types::{Scalar, Type, Value};

use super::{Pattern, Rule, is_power_of_two, literal};
use crate::pass::{reduce_strength, simplify_algebra};

fn samples(scalar: Scalar) -> Vec<Value> {
    let floats = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        3.0,
        -7.25,
        1024.0,
        f32::MIN_POSITIVE,
        f32::MAX,
        f32::INFINITY,
        -f32::INFINITY,
        f32::NAN,
    ];
    let integers = [0, 1, -1, 2, 3, -8, 31, 32, 1 << 30, i32::MAX, i32::MIN];
    match scalar {
        Scalar::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Scalar::Float => floats.map(|float| Value::Float(float.into())).to_vec(),
        _ => integers.map(|integer| convert(Value::Int(integer.into()), scalar)).to_vec(),
    }
}

/// The types of the result and of operand `position` of `operation`, as its name tells them. Operations that take
/// any integer take `integer`, and a selection is between `chosen`.
fn signature(operation: Operation, position: usize, integer: Scalar, chosen: Scalar) -> (Scalar, Scalar) {
    let name = match operation {
        Operation::Core(op) => format!("{op:?}"),
        Operation::Glsl(function) => format!("{function:?}"),
    };
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let operand = match () {
        () if name == "Select" => return (chosen, if position == 0 { Scalar::Bool } else { chosen }),
        () if starts(&["Logical"]) => Scalar::Bool,
        () if starts(&["Sqrt", "InverseSqrt"]) => Scalar::Float,
        () if starts(&["I", "S", "U", "Bit", "Not", "Find"]) => integer,
        () => Scalar::Float,
    };
    (if name.contains("Equal") || name.contains("Than") { Scalar::Bool } else { operand }, operand)
}

struct Trial {
    integer: Scalar,
    chosen: Scalar,
    /// For each variable, the position of its value among the samples.
    picks: [usize; 6],
}

/// What is learnt while the left side is computed.
#[derive(Default)]
struct Seen {
    /// Whether any value is not finite.
    is_wild: bool,
    types: [Option<Scalar>; 6],
}

impl Trial {
    /// The value of `pattern`, unless it is undefined or does not match.
    fn value(&self, pattern: Pattern, scalar: Scalar, seen: &mut Seen) -> Option<Value> {
        let mut pick = |slot: u8| {
            let has_one_type = *seen.types[usize::from(slot)].get_or_insert(scalar) == scalar;
            samples(scalar).get(self.picks[usize::from(slot)]).copied().filter(|_| has_one_type)
        };
        let value = match pattern {
            Pattern::Any(slot) | Pattern::Constant(slot) => pick(slot)?,
            Pattern::PowerOfTwo(slot) => pick(slot).filter(|&value| is_power_of_two(value))?,
            Pattern::Filled(number) => convert(literal(number), scalar),
            Pattern::Boolean(truth) => (scalar == Scalar::Bool).then_some(Value::Bool(truth))?,
            Pattern::Apply(operation, parts) => {
                let types = |position| signature(operation, position, self.integer, self.chosen);
                let values =
                    (0..).zip(parts).map(|(position, &part)| self.value(part, types(position).1, seen));
                let values: Vec<_> = values.collect::<Option<_>>()?;
                let operand = |(position, values)| Operand { ty: Type::Scalar(types(position).1), values };
                let operands: Vec<_> = values.chunks(1).enumerate().map(operand).collect();
                let mut out = Vec::new();
                let undefined =
                    Meaning::of(operation).unwrap().apply(&operands, Type::Scalar(types(0).0), &mut out);
                undefined.unwrap().is_none().then_some(out[0])?
            }
        };
        seen.is_wild |= matches!(value, Value::Float(float) if !float.is_finite());
        Some(value)
    }

    /// Whether both sides agree, if the rule says anything about these values.
    fn holds(&self, rule: &Rule) -> Option<bool> {
        let Pattern::Apply(operation, _) = rule.from else {
            panic!("`{}` matches no instruction", rule.text)
        };
        let (scalar, mut seen) = (signature(operation, 0, self.integer, self.chosen).0, Seen::default());
        let left = self.value(rule.from, scalar, &mut seen)?;
        Some(match (left, self.value(rule.to, scalar, &mut Seen::default())) {
            (Value::Float(left), Some(Value::Float(right))) if rule.is_exact => {
                left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
            }
            _ if seen.is_wild && !rule.is_exact => return None,
            (Value::Float(left), Some(Value::Float(right))) => (left - right).abs() <= left.abs() * 1e-6,
            (left, right) => Some(left) == right,
        })
    }
}

fn slots(pattern: Pattern, found: &mut Vec<usize>) {
    match pattern {
        Pattern::Any(slot) | Pattern::Constant(slot) | Pattern::PowerOfTwo(slot)
            if !found.contains(&slot.into()) =>
        {
            found.push(slot.into())
        }
        Pattern::Apply(_, parts) => parts.iter().for_each(|&part| slots(part, found)),
        _ => {}
    }
}

fn holds_always(rule: &Rule) -> bool {
    let (mut used, count) = (Vec::new(), samples(Scalar::Float).len());
    slots(rule.from, &mut used);
    let mut verdicts = Vec::new();
    for (integer, chosen) in [(Scalar::Int, Scalar::Bool), (Scalar::Uint, Scalar::Float)] {
        for code in 0..count.pow(used.len() as u32) {
            let mut picks = [0; 6];
            (0..).zip(&used).for_each(|(digit, &slot)| picks[slot] = code / count.pow(digit) % count);
            verdicts.extend(Trial { integer, chosen, picks }.holds(rule));
        }
    }
    !verdicts.is_empty() && !verdicts.contains(&false)
}

#[test]
fn every_rule_holds() {
    let rules = simplify_algebra::RULES.iter().chain(reduce_strength::RULES);
    let wrong: Vec<_> = rules.filter(|rule| !holds_always(rule)).map(|rule| rule.text).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn wrong_rules_are_caught() {
    const WRONG: &[Rule] = super::rules! {
        (FAdd x 0) = x,
        (FSub x x) = 0,
        (FOrdEqual x x) = true,
        (SDiv x p) = (ShiftRightArithmetic x (glsl FindILsb p)),
        (SLessThan x (IAdd x 1)) = true,
        (FSub 1 x) ~ x,
    };
    WRONG.iter().for_each(|rule| assert!(!holds_always(rule), "`{}` is not caught", rule.text));
}
