//! Numbers in listings, spelt so that an assembler gets the same bits back.

use std::fmt::Write;

use crate::{Id, Module, Operand, Value};

/// Writes the literal at the start of `words` as a number of the scalar type `ty`.
pub(super) fn write(text: &mut String, module: &Module, ty: Id, words: &[Operand]) {
    let word = |index: usize| u64::from(words.get(index).and_then(|word| word.word()).unwrap_or(0));
    let width = module.width(ty);
    let _ = match module.decode(ty, words) {
        Some(Value::Int(value)) => write!(text, "{value}"),
        Some(Value::Uint(value)) => write!(text, "{value}"),
        // Assemblers cut a decimal half short instead of rounding it, so a half is spelt as exactly as a double.
        Some(Value::Float(value)) if width != 32 && (value.is_normal() || value == 0.0) => {
            write!(text, "{}", format!("{value:?}").trim_end_matches(".0"))
        }
        Some(Value::Float(value)) if (value as f32).is_normal() || value == 0.0 => {
            write!(text, "{}", format!("{:?}", value as f32).trim_end_matches(".0"))
        }
        Some(Value::Float(_)) => write_extreme(text, word(1) << 32 | word(0), width),
        Some(Value::Bool(_)) | None => write!(text, "{}", word(0)),
    };
}

/// Writes an infinity, a NaN or a subnormal number as a hexadecimal float, since decimals cannot say those.
fn write_extreme(text: &mut String, bits: u64, width: u32) -> std::fmt::Result {
    let fraction_bits = match width {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let bias = (1 << (width - fraction_bits - 2)) - 1;
    let sign = if bits >> (width - 1) & 1 == 1 { "-" } else { "" };
    let fraction = bits << (64 - fraction_bits);
    let is_subnormal = bits >> fraction_bits & 1 == 0;
    let (fraction, exponent) = if is_subnormal {
        let zeros = fraction.leading_zeros();
        (fraction << (zeros + 1), -bias - zeros as i32)
    } else {
        (fraction, bias + 1)
    };
    let digits = format!(".{fraction:016x}");
    write!(text, "{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
}
