//! Expanding built-ins: each operation that TGSI has no opcode for becomes a formula of those that it has.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use shaderlens_ir::Operation;
use shaderlens_opt::{Editor, Kind, change};
use spirv::{GlslStd450Op as Glsl, Op};

use super::packing;
use super::term::{Term, replace_with};

type Formula = for<'a, 'b> fn(&[Term<'a, 'b>]) -> Term<'a, 'b>;

/// Replaces the built-in functions and the operators that TGSI lacks.
pub fn expand_builtins(editor: &mut Editor<'_>) {
    for id in editor.code() {
        editor.update_uses(id);
        if let Some(formula) = formula(editor.operation(id).0) {
            // Selection refuses numbers of other sizes, and the formulas are not for them.
            let types = editor
                .operand_ids(id)
                .chain([id])
                .filter_map(|value| editor.value_type(editor[value].ty?)?.scalar());
            if types.into_iter().all(|scalar| scalar.bits() == 32) {
                change!(editor, id, "expanded {}", editor.describe(id));
                replace_with(editor, id, formula);
            }
        }
    }
}

pub(crate) fn is_expanded(operation: Operation) -> bool {
    formula(operation).is_some()
}

fn formula(operation: Operation) -> Option<Formula> {
    match operation {
        Operation::Core(op) => core_formula(op),
        Operation::Glsl(function) => glsl_formula(function),
    }
}

fn core_formula(op: Op) -> Option<Formula> {
    use Op::*;
    Some(match op {
        FMod => |a| a[0] - a[1] * (a[0] / a[1]).apply(Glsl::Floor),
        FRem => |a| a[0] - a[1] * (a[0] / a[1]).apply(Glsl::Trunc),
        Any => |a| reduce(a[0], LogicalOr),
        All => |a| reduce(a[0], LogicalAnd),
        Fwidth | FwidthCoarse => |a| a[0].unary(DPdx).apply(Glsl::FAbs) + a[0].unary(DPdy).apply(Glsl::FAbs),
        FwidthFine => |a| a[0].unary(DPdxFine).apply(Glsl::FAbs) + a[0].unary(DPdyFine).apply(Glsl::FAbs),
        FOrdNotEqual => |a| is_less_or_greater(a[0], a[1]),
        FUnordEqual => |a| is_less_or_greater(a[0], a[1]).unary(LogicalNot),
        FUnordLessThan => |a| a[0].compare(FOrdGreaterThanEqual, a[1]).unary(LogicalNot),
        FUnordLessThanEqual => |a| a[0].compare(FOrdGreaterThan, a[1]).unary(LogicalNot),
        FUnordGreaterThan => |a| a[0].compare(FOrdLessThanEqual, a[1]).unary(LogicalNot),
        FUnordGreaterThanEqual => |a| a[0].compare(FOrdLessThan, a[1]).unary(LogicalNot),
        QuantizeToF16 => |a| packing::from_half(packing::to_half(a[0])),
        IAddCarry => |a| {
            let sum = a[0] + a[1];
            pair(sum, sum.compare(ULessThan, a[0]).select(sum.like(1), 0))
        },
        ISubBorrow => |a| pair(a[0] - a[1], a[0].compare(ULessThan, a[1]).select(a[0].like(1), 0)),
        UMulExtended => |a| pair(a[0] * a[1], high_product(a[0], a[1])),
        // A negative number is its unsigned bits less 2^32, which takes the other factor off the high half.
        SMulExtended => |a| {
            let [left, right] = [0, 1].map(|side| a[side].binary(ShiftRightArithmetic, 31) & a[1 - side]);
            pair(a[0] * a[1], high_product(a[0], a[1]) - left - right)
        },
        _ => return None,
    })
}

fn glsl_formula(function: Glsl) -> Option<Formula> {
    use Glsl::*;
    Some(match function {
        Radians => |a| a[0] * (PI / 180.0),
        Degrees => |a| a[0] * (180.0 / PI),
        Tan => |a| a[0].apply(Sin) / a[0].apply(Cos),
        Asin => |a| quotient_angle(a[0], ((-a[0] + 1.0) * (a[0] + 1.0)).apply(Sqrt)) * a[0].apply(FSign),
        Acos => |a| arc_cosine(a[0]),
        Atan => |a| quotient_angle(a[0], a[0].like(1.0)) * a[0].apply(FSign),
        Atan2 => |a| {
            let acute = quotient_angle(a[0], a[1].apply(FAbs));
            let angle = is_negative(a[1]).select(-acute + PI, acute);
            is_negative(a[0]).select(-angle, angle)
        },
        Exp => |a| exp(a[0]),
        Log => |a| log(a[0]),
        Sinh => |a| (exp(a[0]) - exp(-a[0])) * 0.5,
        Cosh => |a| (exp(a[0]) + exp(-a[0])) * 0.5,
        // Beyond 10 the result is 1 to the last bit, and further out the quotient would be of infinities.
        Tanh => |a| {
            let square = (a[0].apply_with(FMin, 10.0) * (2.0 * LOG2_E)).apply(Exp2);
            (square - 1.0) / (square + 1.0)
        },
        Asinh => |a| log(a[0].apply(FAbs) + (a[0] * a[0] + 1.0).apply(Sqrt)) * a[0].apply(FSign),
        Acosh => |a| log(a[0] + (a[0] * a[0] - 1.0).apply(Sqrt)),
        Atanh => |a| ((a[0] + 1.0) / (-a[0] + 1.0)).apply(Log2) * (0.5 * LN_2),
        // TGSI's `MIN` and `MAX` give the operand that is a number.
        NMin => |a| a[0].apply_with(FMin, a[1]),
        NMax => |a| a[0].apply_with(FMax, a[1]),
        FClamp | NClamp => |a| a[0].clamp(a[1], a[2]),
        SClamp => {
            |a| a[0].apply_with(SMax, a[1]).apply_with(SMin, a[2]).convert_to(Op::Bitcast, a[0].result_type())
        }
        UClamp => {
            |a| a[0].apply_with(UMax, a[1]).apply_with(UMin, a[2]).convert_to(Op::Bitcast, a[0].result_type())
        }
        SmoothStep => |a| {
            let part = ((a[2] - a[0]) / (a[1] - a[0])).clamp(0.0, 1.0);
            part * part * (part * -2.0 + 3.0)
        },
        ModfStruct => |a| {
            let whole = a[0].apply(Trunc);
            pair(a[0] - whole, whole)
        },
        Modf => |a| {
            let whole = a[0].apply(Trunc);
            whole.write(Op::Store, None, &[a[1].id.into(), whole.id.into()]);
            a[0] - whole
        },
        Length => |a| length(a[0]),
        Distance => |a| length(a[0] - a[1]),
        Cross => |a| a[0].cross(a[1]),
        Normalize => {
            |a| if a[0].size() == 1 { a[0].apply(FSign) } else { a[0] * a[0].dot(a[0]).apply(InverseSqrt) }
        }
        FaceForward => |a| is_negative(a[2].dot(a[1])).select(a[0], -a[0]),
        Reflect => |a| a[1] * (a[1].dot(a[0]) * -2.0) + a[0],
        Refract => |a| refract(a[0], a[1], a[2]),
        PackUnorm2x16 | PackUnorm4x8 => |a| packing::pack_normalized(a[0], false),
        PackSnorm2x16 | PackSnorm4x8 => |a| packing::pack_normalized(a[0], true),
        PackHalf2x16 => |a| packing::join(packing::to_half(a[0])),
        UnpackUnorm2x16 => |a| packing::unpack_normalized(a[0], 2, false),
        UnpackUnorm4x8 => |a| packing::unpack_normalized(a[0], 4, false),
        UnpackSnorm2x16 => |a| packing::unpack_normalized(a[0], 2, true),
        UnpackSnorm4x8 => |a| packing::unpack_normalized(a[0], 4, true),
        UnpackHalf2x16 => |a| packing::from_half(packing::fields(a[0], 2, false)),
        _ => return None,
    })
}

/// The struct that the instruction gives.
fn pair<'a, 'b>(first: Term<'a, 'b>, second: Term<'a, 'b>) -> Term<'a, 'b> {
    Term::composite(first.result_type(), &[first, second])
}

fn is_negative<'a, 'b>(x: Term<'a, 'b>) -> Term<'a, 'b> {
    x.compare(Op::FOrdLessThan, 0.0)
}

fn is_less_or_greater<'a, 'b>(left: Term<'a, 'b>, right: Term<'a, 'b>) -> Term<'a, 'b> {
    left.compare(Op::FOrdLessThan, right).binary(Op::LogicalOr, left.compare(Op::FOrdGreaterThan, right))
}

/// Combines the components of a vector, two at a time where it has four.
pub fn reduce<'a, 'b>(mut vector: Term<'a, 'b>, op: Op) -> Term<'a, 'b> {
    if vector.size() == 4 {
        vector = vector.swizzle(&[0, 1]).binary(op, vector.swizzle(&[2, 3]));
    }
    vector.parts().into_iter().reduce(|all, next| all.binary(op, next)).unwrap_or(vector)
}

fn exp<'a, 'b>(x: Term<'a, 'b>) -> Term<'a, 'b> {
    (x * LOG2_E).apply(Glsl::Exp2)
}

fn log<'a, 'b>(x: Term<'a, 'b>) -> Term<'a, 'b> {
    x.apply(Glsl::Log2) * LN_2
}

fn length<'a, 'b>(x: Term<'a, 'b>) -> Term<'a, 'b> {
    if x.size() == 1 { x.apply(Glsl::FAbs) } else { x.dot(x).apply(Glsl::Sqrt) }
}

fn refract<'a, 'b>(incident: Term<'a, 'b>, normal: Term<'a, 'b>, ratio: Term<'a, 'b>) -> Term<'a, 'b> {
    let cosine = normal.dot(incident);
    let square = ratio * ratio * (cosine * cosine - 1.0) + 1.0;
    // The root is taken in any case, so it must be defined in any case.
    let bent = incident * ratio - normal * (ratio * cosine + square.apply(Glsl::FAbs).apply(Glsl::Sqrt));
    is_negative(square).select(bent.like(0.0), bent)
}

/// By Horner's rule, with the coefficient of the highest power first.
fn polynomial<'a, 'b>(x: Term<'a, 'b>, coefficients: &[f64]) -> Term<'a, 'b> {
    coefficients[2..].iter().fold(x * coefficients[0] + coefficients[1], |sum, &next| sum * x + next)
}

/// `atan(|y| / x)` for an `x` that is not negative. Abramowitz and Stegun's 4.4.49 is within 2e-8 up to 1.
fn quotient_angle<'a, 'b>(y: Term<'a, 'b>, x: Term<'a, 'b>) -> Term<'a, 'b> {
    const SERIES: [f64; 9] = [
        0.0028662257,
        -0.0161657367,
        0.0429096138,
        -0.07528964,
        0.1065626393,
        -0.1420889944,
        0.1999355085,
        -0.3333314528,
        1.0,
    ];
    let y = y.apply(Glsl::FAbs);
    let slope = y.apply_with(Glsl::FMin, x) / y.apply_with(Glsl::FMax, x);
    let angle = polynomial(slope * slope, &SERIES) * slope;
    y.compare(Op::FOrdGreaterThan, x).select(-angle + FRAC_PI_2, angle)
}

/// Abramowitz and Stegun's 4.4.46, which is within 2e-8.
fn arc_cosine<'a, 'b>(x: Term<'a, 'b>) -> Term<'a, 'b> {
    const SERIES: [f64; 8] = [
        -0.0012624911,
        0.0066700901,
        -0.0170881256,
        0.030891881,
        -0.0501743046,
        0.0889789874,
        -0.2145988016,
        FRAC_PI_2,
    ];
    let size = x.apply(Glsl::FAbs);
    let acute = polynomial(size, &SERIES) * (-size + 1.0).apply(Glsl::Sqrt);
    is_negative(x).select(-acute + PI, acute)
}

/// The upper 32 bits of an unsigned product, from products of halves, none of whose sums can overflow.
fn high_product<'a, 'b>(left: Term<'a, 'b>, right: Term<'a, 'b>) -> Term<'a, 'b> {
    let halves = |factor: Term<'a, 'b>| {
        let bits = factor.convert(Op::Bitcast, Kind::Uint);
        (bits & 0xffff, bits >> 16)
    };
    let ((left_low, left_high), (right_low, right_high)) = (halves(left), halves(right));
    let first = left_high * right_low + ((left_low * right_low) >> 16);
    let second = left_low * right_high + (first & 0xffff);
    (left_high * right_high + (first >> 16) + (second >> 16)).convert_to(Op::Bitcast, left.ty())
}
