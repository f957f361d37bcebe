//! The integer operations that are more than one machine instruction. Operands are extended to 64 bits by their
//! sign or by zeros, and the caller keeps as many bits of a result as its type has.

/// `x / y`, rounded towards zero. Division by zero gives all ones, as on most GPUs.
#[inline]
pub fn divide(x: u64, y: u64, signed: bool) -> u64 {
    match y {
        0 => u64::MAX,
        _ if signed => (x as i64).wrapping_div(y as i64) as u64,
        _ => x / y,
    }
}

/// `x % y` with the sign of `y`, as `OpSMod` has it. Division by zero gives all ones.
#[inline]
pub fn modulo(x: u64, y: u64, signed: bool) -> u64 {
    match y {
        0 => u64::MAX,
        _ if signed => {
            let (remainder, y) = ((x as i64).wrapping_rem(y as i64), y as i64);
            (if remainder != 0 && (remainder < 0) != (y < 0) { remainder + y } else { remainder }) as u64
        }
        _ => x % y,
    }
}

/// `x << count`, where `x` has `bits` bits. As on GPUs, only the low bits of the count matter.
#[inline]
pub fn shift_left(x: u64, count: u64, bits: u32) -> u64 {
    x << (count % u64::from(bits))
}

/// `x >> count`, likewise.
#[inline]
pub fn shift_right(x: u64, count: u64, bits: u32, signed: bool) -> u64 {
    let count = count % u64::from(bits);
    if signed { (x as i64 >> count) as u64 } else { x >> count }
}

/// `bitfieldExtract(x, offset, count)`
#[inline]
pub fn extract_bits(x: u64, offset: u32, count: u32, signed: bool) -> u64 {
    let field = x.unbounded_shr(offset) & low_bits(count);
    let sign = if signed { low_bits(count) ^ low_bits(count) >> 1 } else { 0 };
    (field ^ sign).wrapping_sub(sign)
}

/// `bitfieldInsert(base, field, offset, count)`
#[inline]
pub fn insert_bits(base: u64, field: u64, offset: u32, count: u32) -> u64 {
    let mask = low_bits(count).unbounded_shl(offset);
    base & !mask | field.unbounded_shl(offset) & mask
}

/// `bitfieldReverse(x)`, where `x` has `bits` bits.
#[inline]
pub fn reverse_bits(x: u64, bits: u32) -> u64 {
    x.reverse_bits() >> (64 - bits)
}

/// `bitCount(x)`, likewise.
#[inline]
pub fn count_bits(x: u64, bits: u32) -> u64 {
    (x & low_bits(bits)).count_ones().into()
}

/// `findLSB(x)`
#[inline]
pub fn lowest_bit(x: u64) -> i64 {
    if x == 0 { -1 } else { x.trailing_zeros().into() }
}

/// `findMSB(x)`: the highest bit that differs from the sign.
#[inline]
pub fn highest_bit(x: u64, signed: bool) -> i64 {
    let magnitude = if signed && (x as i64) < 0 { !x } else { x };
    63 - i64::from(magnitude.leading_zeros())
}

/// A mask of the lowest `count` bits.
#[inline]
pub fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}
