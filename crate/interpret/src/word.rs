//! Scalars as the 32-bit words that registers and memory hold. A 64-bit scalar takes two, the low one first.

use shaderlens_eval as eval;
pub use shaderlens_eval::to_f64 as number;
use shaderlens_types::{Scalar, Type, Value};

/// The number of words in a scalar.
pub fn count(scalar: Scalar) -> usize {
    scalar.bits().div_ceil(32) as usize
}

/// The type of the components of a scalar, vector or matrix.
pub fn scalar(ty: Type) -> Scalar {
    ty.scalar().unwrap_or(Scalar::Uint)
}

/// The number of words in a scalar, vector or matrix.
pub fn size(ty: Type) -> usize {
    ty.components() * count(scalar(ty))
}

/// The components in `words`, which hold any number of values of type `ty`.
pub fn decode_all(words: &[u32], ty: Type) -> impl ExactSizeIterator<Item = Value> {
    words.chunks(count(scalar(ty))).map(move |words| decode(words, scalar(ty)))
}

/// The words of `numbers` as the components of values of type `ty`.
pub fn encode_all(numbers: &[f64], ty: Type) -> impl Iterator<Item = u32> {
    numbers.iter().flat_map(move |&number| encode(Value::Float(number), scalar(ty)))
}

/// The value that the start of `words` holds.
fn decode(words: &[u32], scalar: Scalar) -> Value {
    let bits = words.iter().take(count(scalar)).rfold(0, |bits, &word| bits << 32 | u64::from(word));
    eval::from_bits(bits, scalar)
}

/// The words of `value`, converted to `scalar`. True has all bits set, so that it can mask other words.
pub fn encode(value: Value, scalar: Scalar) -> impl Iterator<Item = u32> {
    let bits = match eval::convert(value, scalar) {
        Value::Bool(true) => u64::MAX,
        value => eval::to_bits(value, scalar),
    };
    [bits as u32, (bits >> 32) as u32].into_iter().take(count(scalar))
}
