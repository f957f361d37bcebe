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
pub fn extract_bits(x: u32, offset: u32, count: u32, signed: bool) -> u32 {
    let spare = 32u32.saturating_sub(count);
    let at_top = x.unbounded_shr(offset).unbounded_shl(spare);
    if signed { (at_top as i32).unbounded_shr(spare) as u32 } else { at_top.unbounded_shr(spare) }
}

/// `bitfieldInsert(base, field, offset, count)`
#[inline]
pub fn insert_bits(base: u32, field: u32, offset: u32, count: u32) -> u32 {
    let mask = (!u32::MAX.unbounded_shl(count)).unbounded_shl(offset);
    base & !mask | field.unbounded_shl(offset) & mask
}

/// `findLSB(x)`
#[inline]
pub fn lowest_bit(x: u32) -> i32 {
    if x == 0 { -1 } else { x.trailing_zeros() as i32 }
}

/// `findMSB(x)`: the highest bit that differs from the sign.
#[inline]
pub fn highest_bit(x: u32, signed: bool) -> i32 {
    let magnitude = if signed && (x as i32) < 0 { !x } else { x };
    31 - magnitude.leading_zeros() as i32
}
