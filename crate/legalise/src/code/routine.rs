//! Functions that stand in for instructions. Each is added once for the types that it is called with.

use rustc_hash::FxHashMap;
use shaderlens_ir::{Id, Module, Operation, Role};
use shaderlens_opt::{Inspect, Kind, Query};
use spirv::{GlslStd450Op as Glsl, Op, SelectionControl};

use crate::support::builder::{Builder, Values, add_block, add_function, return_value};

/// A function's name, and what writes its body from the type of its result and its parameters.
#[derive(Clone, Copy)]
pub struct Routine(&'static str, fn(&mut Builder<'_, '_>, Id, &[Id]) -> Id);

/// The routine for `operation`, if it needs one.
pub fn find(module: &Module, operation: Operation, ty: Id, values: &[Id]) -> Option<Routine> {
    use Operation::{Core, Glsl as Function};
    let has_words = || module.width(module.component_type(module.type_of(values[0]))) == 32;
    Some(match (operation, values.len()) {
        (Core(Op::SMod), 2) => Routine("modulo", modulo),
        (Core(Op::IAddCarry), 2) => {
            Routine("add_with_carry", |code, ty, values| carry(code, Op::IAdd, ty, values))
        }
        (Core(Op::ISubBorrow), 2) => {
            Routine("subtract_with_borrow", |code, ty, values| carry(code, Op::ISub, ty, values))
        }
        (Core(Op::UMulExtended), 2) if has_words() => {
            Routine("multiply_unsigned", |code, ty, values| multiply(code, false, ty, values))
        }
        (Core(Op::SMulExtended), 2) if has_words() => {
            Routine("multiply_signed", |code, ty, values| multiply(code, true, ty, values))
        }
        (Core(Op::Select), 3) if matches!(module[ty].op, Op::TypeMatrix | Op::TypeArray | Op::TypeStruct) => {
            Routine("choose", choose)
        }
        (Function(Glsl::MatrixInverse), 1) => Routine("invert", invert),
        (Function(Glsl::FrexpStruct), 1) if has_words() => Routine("split_exponent", |code, ty, values| {
            let [fraction, exponent] = frexp(code, values[0]).unwrap_or([values[0]; 2]);
            let exponent = code.bitcast(code.part_type(ty, 1).unwrap_or(ty), exponent);
            code.construct(ty, &[fraction, exponent])
        }),
        _ => return None,
    })
}

#[derive(Default)]
pub struct Routines(FxHashMap<(&'static str, Id, Values), Id>);

impl Routines {
    pub fn call(
        &mut self,
        code: &mut Builder<'_, '_>,
        Routine(name, write): Routine,
        ty: Id,
        values: &[Id],
    ) -> Id {
        let (types, span) =
            (values.iter().map(|&value| code.type_of(value)).collect(), code[code.place].span);
        let function = *self.0.entry((name, ty, types)).or_insert_with_key(|(_, _, types)| {
            let (function, parameters) = add_function(code, ty, types, span);
            code.set_name(function, name);
            parameters
                .iter()
                .zip(["a", "b", "c"])
                .for_each(|(&parameter, name)| code.set_name(parameter, name));
            let (_, end) = add_block(code, function, Role::Entry);
            let mut body = Builder::before(code, end);
            let value = write(&mut body, ty, &parameters);
            let end = body.place;
            return_value(code, end, value);
            function
        });
        code.call(function, values)
    }
}

/// The remainder with the divisor's sign. naga computes it with floats, which lose the low bits of large numbers.
fn modulo(code: &mut Builder<'_, '_>, _: Id, values: &[Id]) -> Id {
    let remainder = code.binary(Op::SRem, values[0], values[1]);
    let signs = code.binary(Op::BitwiseXor, remainder, values[1]);
    let (differ, is_exact) =
        (code.compare_with(Op::SLessThan, signs, 0), code.compare_with(Op::IEqual, remainder, 0));
    let moved = code.binary(Op::IAdd, remainder, values[1]);
    let inexact = code.select(differ, moved, remainder);
    code.select(is_exact, remainder, inexact)
}

fn carry(code: &mut Builder<'_, '_>, op: Op, ty: Id, values: &[Id]) -> Id {
    let result = code.binary(op, values[0], values[1]);
    let wrapped =
        code.compare(if op == Op::IAdd { Op::ULessThan } else { Op::UGreaterThan }, result, values[0]);
    let [one, zero] = [1.0, 0.0].map(|value| code.filled(code.type_of(result), value));
    let carry = code.select(wrapped, one, zero);
    code.construct(ty, &[result, carry])
}

/// Long multiplication in halves of 16 bits.
fn multiply(code: &mut Builder<'_, '_>, is_signed: bool, ty: Id, values: &[Id]) -> Id {
    let halves = |code: &mut Builder<'_, '_>, word| {
        [code.with(Op::BitwiseAnd, word, 0xffff), code.with(Op::ShiftRightLogical, word, 16)]
    };
    let [left, right] = [values[0], values[1]].map(|value| code.bits_as(Kind::Uint, value));
    let ([left_low, left_high], [right_low, right_high]) = (halves(code, left), halves(code, right));
    let mut multiply_add = |left, right, addend| {
        let product = code.binary(Op::IMul, left, right);
        let sum = Option::map_or(addend, product, |addend| code.binary(Op::IAdd, product, addend));
        (sum, halves(code, sum))
    };
    let (_, [_, carried]) = multiply_add(left_low, right_low, None);
    let (_, [middle, first_carry]) = multiply_add(left_high, right_low, Some(carried));
    let (_, [_, second_carry]) = multiply_add(left_low, right_high, Some(middle));
    let (top, _) = multiply_add(left_high, right_high, Some(first_carry));
    let mut high = code.binary(Op::IAdd, top, second_carry);
    // Read as unsigned, a negative factor is too large by 2^32.
    for (factor, other) in [(left, right), (right, left)].into_iter().filter(|_| is_signed) {
        let is_negative = code.with(Op::ShiftRightLogical, factor, 31);
        let excess = code.binary(Op::IMul, is_negative, other);
        high = code.binary(Op::ISub, high, excess);
    }
    let parts =
        [code.binary(Op::IMul, left, right), high].map(|part| code.bitcast(code.type_of(values[0]), part));
    code.construct(ty, &parts)
}

/// A selection between values that `select` does not take.
fn choose(code: &mut Builder<'_, '_>, _: Id, values: &[Id]) -> Id {
    let branch = code.place;
    let function = code.parent(values[0]).unwrap_or(branch);
    let [(then, early), (merge, late)] =
        [Role::Then, Role::IfEnd].map(|role| add_block(code, function, role));
    code.emit(Op::SelectionMerge, None, &[merge.into(), SelectionControl::NONE.into()]);
    code.rewrite(branch, Op::BranchConditional, &[values[0].into(), then.into(), merge.into()]);
    return_value(code, early, values[1]);
    code.place = late;
    values[2]
}

/// The fraction and the whole part. An infinity has the fraction zero.
pub fn modf(code: &mut Builder<'_, '_>, value: Id) -> [Id; 2] {
    let ty = code.type_of(value);
    let (whole, zero) = (code.glsl(Glsl::Trunc, ty, &[value]), code.filled(ty, 0.0));
    let (is_whole, fraction) =
        (code.compare(Op::FOrdEqual, value, whole), code.binary(Op::FSub, value, whole));
    [code.select(is_whole, zero, fraction), whole]
}

/// The significand and the exponent of 32-bit numbers. Subnormal ones count as zero, as they may.
pub fn frexp(code: &mut Builder<'_, '_>, value: Id) -> Option<[Id; 2]> {
    let ty = Some(code.type_of(value)).filter(|&ty| code.width(code.component_type(ty)) == 32)?;
    let bits = code.bits_as(Kind::Uint, value);
    let shifted = code.with(Op::ShiftRightLogical, bits, 23);
    let biased = code.with(Op::BitwiseAnd, shifted, 0xff);
    let (is_zero, sign) =
        (code.compare_with(Op::IEqual, biased, 0), code.with(Op::BitwiseAnd, bits, 0x8000_0000));
    let (digits, exponent) = (code.with(Op::BitwiseAnd, bits, 0x807f_ffff), code.with(Op::ISub, biased, 126));
    let halved = code.with(Op::BitwiseOr, digits, 0x3f00_0000);
    let (significand, exponent) =
        (code.select(is_zero, sign, halved), code.select(is_zero, biased, exponent));
    Some([code.bitcast(ty, significand), exponent])
}

/// The adjugate over the determinant. Each cofactor is the determinant of a smaller matrix.
fn invert(code: &mut Builder<'_, '_>, ty: Id, values: &[Id]) -> Id {
    let (size, column_type) = (code.part_count(ty).unwrap_or(0), code.part_type(ty, 0).unwrap_or(ty));
    let scalar = code.component_type(column_type);
    let columns: Values = (0..size).map(|index| code.extract(values[0], index)).collect();
    let mut inverse = Values::new();
    for row in 0..size {
        let shorten = |&column: &Id| {
            let parts: Values =
                (0..size).filter(|&other| other != row).map(|other| code.extract(column, other)).collect();
            let ty = code.vector_type(scalar, size - 1);
            code.construct(ty, &parts)
        };
        let shortened: Values = columns.iter().map(shorten).collect();
        let cofactor = |column: u32| {
            let mut others = shortened.clone();
            others.remove(column as usize);
            let minor = determinant(code, scalar, &others);
            if (row + column).is_multiple_of(2) { minor } else { code.op(Op::FNegate, scalar, &[minor]) }
        };
        let cofactors: Values = (0..size).map(cofactor).collect();
        inverse.push(code.construct(column_type, &cofactors));
    }
    let (adjugate, one) = (code.construct(ty, &inverse), code.filled(scalar, 1.0));
    let determinant = code.glsl(Glsl::Determinant, scalar, values);
    let factor = code.binary(Op::FDiv, one, determinant);
    code.binary(Op::MatrixTimesScalar, adjugate, factor)
}

fn determinant(code: &mut Builder<'_, '_>, scalar: Id, columns: &[Id]) -> Id {
    if let [only] = *columns {
        return only;
    }
    let shape = [code.type_of(columns[0]).into(), shaderlens_ir::Operand::Literal(columns.len() as u32)];
    let ty = code.intern(Op::TypeMatrix, None, &shape);
    let matrix = code.construct(ty, columns);
    code.glsl(Glsl::Determinant, scalar, &[matrix])
}
