//! Scalars as the 32-bit words that registers and memory hold. A 64-bit scalar takes two, the low one first.

use shaderlens_eval as eval;
pub use shaderlens_eval::to_f64 as number;
use shaderlens_types::{Scalar, Value};

/// The number of words in a scalar.
pub fn count(scalar: Scalar) -> usize {
    scalar.bits().div_ceil(32) as usize
}

/// The value that the start of `words` holds.
pub fn decode(words: &[u32], scalar: Scalar) -> Value {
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
