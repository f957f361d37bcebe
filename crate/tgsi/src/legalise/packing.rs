//! The formulas that pack vectors into 32 bits. virglrenderer refuses TGSI's own `PK2H` and `UP2H`.

use shaderlens_ir::Value;
use shaderlens_opt::Kind;
use spirv::{GlslStd450Op as Glsl, Op};

use super::expand_builtins::reduce;
use super::term::Term;

/// The difference between the biases of the exponents of a float and a half, in a float's bits.
const REBIAS: u32 = (127 - 15) << 23;

/// The bits of a half whose exponent is all ones.
const HALF_INFINITY: u32 = 0x7c00;

/// For each of `count` equal fields of a word, the number `shift` of its position.
fn by_field<'a, 'b>(like: Term<'a, 'b>, count: u32, shift: impl Fn(u32) -> u32) -> Term<'a, 'b> {
    like.constants(&[0, 1, 2, 3].map(|field| Value::Uint(shift(field % count).into()))[..count as usize])
}

/// The word that has the components of `fields`, the first lowest.
pub fn join<'a, 'b>(fields: Term<'a, 'b>) -> Term<'a, 'b> {
    let count = fields.size();
    let placed = fields << by_field(fields, count, |field| field * 32 / count);
    reduce(placed, Op::BitwiseOr).convert_to(Op::Bitcast, fields.result_type())
}

/// The `count` fields of `word`, as unsigned or signed numbers.
pub fn fields<'a, 'b>(word: Term<'a, 'b>, count: u32, is_signed: bool) -> Term<'a, 'b> {
    let (words, bits) = (word.convert(Op::Bitcast, Kind::Uint).widened(count), 32 / count);
    let at_top = words << by_field(words, count, |field| 32 - bits * (field + 1));
    at_top.binary(if is_signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical }, 32 - bits)
}

/// The largest number in one of `count` fields.
fn largest(count: u32, is_signed: bool) -> u32 {
    (1 << (32 / count - u32::from(is_signed))) - 1
}

pub fn pack_normalized<'a, 'b>(vector: Term<'a, 'b>, is_signed: bool) -> Term<'a, 'b> {
    let count = vector.size();
    let scaled = vector.clamp(if is_signed { -1.0 } else { 0.0 }, 1.0) * f64::from(largest(count, is_signed));
    let whole =
        scaled.apply(Glsl::RoundEven).convert(Op::ConvertFToS, Kind::Int).convert(Op::Bitcast, Kind::Uint);
    join(if is_signed { whole & largest(count, false) } else { whole })
}

pub fn unpack_normalized<'a, 'b>(word: Term<'a, 'b>, count: u32, is_signed: bool) -> Term<'a, 'b> {
    let whole = fields(word, count, is_signed).convert(Op::ConvertSToF, Kind::Float);
    let scaled = whole / f64::from(largest(count, is_signed));
    if is_signed { scaled.apply_with(Glsl::FMax, -1.0) } else { scaled }
}

/// The bits of the nearest half to each component, with ties to even.
pub fn to_half<'a, 'b>(value: Term<'a, 'b>) -> Term<'a, 'b> {
    let bits = value.convert(Op::Bitcast, Kind::Uint);
    let size = bits & 0x7fff_ffff;
    let rounded = (size + (0xfff_u32.wrapping_sub(REBIAS)) + ((size >> 13) & 1)) >> 13;
    // The last bit of a number between 0.5 and 1 is worth the smallest half, so adding 0.5 does the rounding.
    let tiny = (value.apply(Glsl::FAbs) + 0.5).convert(Op::Bitcast, Kind::Uint) - 0.5_f32.to_bits();
    let finite = size
        .compare(Op::ULessThan, REBIAS + (1 << 23))
        .select(tiny, rounded.apply_with(Glsl::UMin, HALF_INFINITY));
    let half =
        size.compare(Op::ULessThanEqual, f32::INFINITY.to_bits()).select(finite, HALF_INFINITY | 0x200);
    half | ((bits >> 16) & 0x8000)
}

/// The floats for the bits of halves.
pub fn from_half<'a, 'b>(half: Term<'a, 'b>) -> Term<'a, 'b> {
    let size = half & 0x7fff;
    let tiny = size.convert(Op::ConvertUToF, Kind::Float) * (1.0 / f64::from(1 << 24));
    let rebias = size.compare(Op::ULessThan, HALF_INFINITY).select(size.like(REBIAS), 2 * REBIAS);
    let bits = size
        .compare(Op::ULessThan, 0x400)
        .select(tiny.convert(Op::Bitcast, Kind::Uint), (size << 13) + rebias);
    (bits | ((half & 0x8000) << 16)).convert(Op::Bitcast, Kind::Float)
}
