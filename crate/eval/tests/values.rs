//! Results at the edges, which a comparison with a driver cannot judge: widths, undefined operands and refusals.

use shaderlens_builtins::Function;
use shaderlens_eval::{
    NotConstant, Operand, Undefined, binary, call, construct, convert, outside_domain, unary,
};
use shaderlens_types::Value::{Bool, Float, Int, Uint};
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp, Value};

fn vector(scalar: Scalar, values: &[Value]) -> Operand<'_> {
    Operand { ty: Type::vector(scalar, values.len() as u8), values }
}

fn floats<const N: usize>(numbers: [f64; N]) -> [Value; N] {
    numbers.map(Float)
}

fn operate(scalar: Scalar, left: Value, operator: BinaryOp, right: Value) -> (Value, Option<Undefined>) {
    let mut out = Vec::new();
    let undefined = binary(operator, vector(scalar, &[left]), vector(scalar, &[right]), &mut out);
    (out[0], undefined)
}

fn evaluate(function: Function, arguments: &[Operand], result: Type) -> Vec<Value> {
    let mut out = Vec::new();
    assert_eq!(call(function, arguments, result, &mut out), Ok(None));
    out
}

#[test]
fn every_step_keeps_to_the_width_of_its_type() {
    assert_eq!(operate(Scalar::Float, Float(16_777_216.0), BinaryOp::Add, Float(1.0)).0, Float(16_777_216.0));
    assert_eq!(
        operate(Scalar::Double, Float(16_777_216.0), BinaryOp::Add, Float(1.0)).0,
        Float(16_777_217.0)
    );
    assert_eq!(
        operate(Scalar::Half, Float(65_504.0), BinaryOp::Multiply, Float(2.0)).0,
        Float(f64::INFINITY)
    );
    assert_eq!(operate(Scalar::Int8, Int(127), BinaryOp::Add, Int(1)).0, Int(-128));
    assert_eq!(operate(Scalar::Uint16, Uint(0), BinaryOp::Subtract, Uint(1)).0, Uint(65_535));
    assert_eq!(operate(Scalar::Int64, Int(i64::MIN), BinaryOp::Divide, Int(-1)).0, Int(i64::MIN));
    let mut out = Vec::new();
    unary(UnaryOp::Negate, vector(Scalar::Int, &[Int(i32::MIN.into()), Int(3)]), &mut out);
    unary(UnaryOp::Complement, vector(Scalar::Uint, &[Uint(1)]), &mut out);
    assert_eq!(out, [Int(i32::MIN.into()), Int(-3), Uint(0xffff_fffe)]);
}

#[test]
fn conversions_wrap_integers_and_truncate_floats() {
    assert_eq!(convert(Int(-1), Scalar::Uint), Uint(0xffff_ffff));
    assert_eq!(convert(Uint(0xffff_ffff), Scalar::Int64), Int(0xffff_ffff));
    assert_eq!(convert(Float(-2.9), Scalar::Int), Int(-2));
    assert_eq!(convert(Float(1e20), Scalar::Int), Int(i32::MAX.into()));
    assert_eq!(convert(Float(-0.0), Scalar::Bool), Bool(false));
    assert_eq!(convert(Bool(true), Scalar::Half), Float(1.0));
    // Just above the midpoint of two floats, by less than a double can hold.
    assert_eq!(
        convert(Uint((1 << 60) + (1 << 36) + 1), Scalar::Float),
        Float(((1u64 << 60) + (1 << 37)) as f64)
    );
}

#[test]
fn undefined_operations_still_have_a_result() {
    assert_eq!(operate(Scalar::Int, Int(-7), BinaryOp::Divide, Int(2)), (Int(-3), None));
    assert_eq!(
        operate(Scalar::Int, Int(-7), BinaryOp::Modulo, Int(3)),
        (Int(2), Some(Undefined::NegativeRemainder))
    );
    assert_eq!(
        operate(Scalar::Int, Int(1), BinaryOp::Modulo, Int(0)),
        (Int(-1), Some(Undefined::DivisionByZero))
    );
    assert_eq!(
        operate(Scalar::Int, Int(1), BinaryOp::ShiftLeft, Int(32)),
        (Int(1), Some(Undefined::ShiftTooFar))
    );
    assert_eq!(
        operate(Scalar::Int, Int(-8), BinaryOp::ShiftRight, Int(-1)),
        (Int(-1), Some(Undefined::NegativeShift))
    );
    assert_eq!(
        operate(Scalar::Float, Float(1.0), BinaryOp::Divide, Float(0.0)),
        (Float(f64::INFINITY), None)
    );
    assert_eq!(operate(Scalar::Float, Float(f64::NAN), BinaryOp::NotEqual, Float(f64::NAN)).0, Bool(true));
}

#[test]
fn domains_are_judged_by_the_known_arguments() {
    let (low, high) = (floats([0.0]), floats([1.0, -1.0]));
    let [low, high] = [&low[..], &high[..]].map(|values| Some(vector(Scalar::Float, values)));
    assert_eq!(outside_domain(Function::Pow, &[high, None]), Some(Undefined::NegativeBase));
    assert_eq!(outside_domain(Function::Pow, &[low, None]), None);
    assert_eq!(outside_domain(Function::Clamp, &[None, low, high]), Some(Undefined::ReversedBounds));
    assert_eq!(outside_domain(Function::Smoothstep, &[low, None, high]), None);
    assert_eq!(outside_domain(Function::Atan, &[low]), None);
    assert_eq!(outside_domain(Function::Atan, &[low, low]), Some(Undefined::AngleOfOrigin));
}

#[test]
fn matrices_are_stored_by_column() {
    let values = floats([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let matrix = Operand { ty: Type::Matrix(Scalar::Float, 2, 3), values: &values };
    let mut out = Vec::new();
    binary(BinaryOp::Multiply, matrix, vector(Scalar::Float, &floats([1.0, 10.0])), &mut out);
    binary(BinaryOp::Multiply, vector(Scalar::Float, &floats([1.0, 10.0, 100.0])), matrix, &mut out);
    assert_eq!(out, floats([41.0, 52.0, 63.0, 321.0, 654.0]));
    out.clear();
    construct(Type::Matrix(Scalar::Float, 3, 3), &[matrix], &mut out);
    assert_eq!(out, floats([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 0.0, 0.0, 1.0]));
    let transposed = evaluate(Function::Transpose, &[matrix], Type::Matrix(Scalar::Float, 3, 2));
    assert_eq!(transposed, floats([1.0, 4.0, 2.0, 5.0, 3.0, 6.0]));
}

#[test]
fn the_first_component_packs_into_the_lowest_bits() {
    let pair = floats([-1.0, 0.5]);
    let packed = |function| evaluate(function, &[vector(Scalar::Float, &pair)], Type::UINT);
    assert_eq!(packed(Function::PackSnorm2x16), [Uint(0x4000_8001)]);
    assert_eq!(packed(Function::PackUnorm2x16), [Uint(0x8000_0000)]);
    assert_eq!(packed(Function::PackHalf2x16), [Uint(0x3800_bc00)]);
    let bytes =
        evaluate(Function::Unpack8, &[vector(Scalar::Int, &[Int(-255)])], Type::Vector(Scalar::Int8, 4));
    assert_eq!(bytes, [Int(1), Int(-1), Int(-1), Int(-1)]);
}

#[test]
fn only_pure_functions_are_constant() {
    let one = [Float(1.0)];
    let arguments = [vector(Scalar::Float, &one)];
    assert_eq!(evaluate(Function::Fwidth, &arguments, Type::FLOAT), [Float(0.0)]);
    for function in [Function::Noise1, Function::SubgroupAdd, Function::InterpolateAtCentroid] {
        let mut out = Vec::new();
        assert_eq!(call(function, &arguments, Type::FLOAT, &mut out), Err(NotConstant));
        assert_eq!(out, []);
    }
}
