//! The shortest digits that read back as a floating-point value.

use std::fmt::Write;

use shaderlens_types::Scalar;

/// Appends `value`. Most are one digit, for which formatting takes far longer than it need.
pub fn write_integer(text: &mut String, value: u64) {
    match u8::try_from(value) {
        Ok(digit @ ..10) => text.push(char::from(b'0' + digit)),
        _ => _ = write!(text, "{value}"),
    }
}

/// Appends `value`, which has type `scalar`, with a point or an exponent and no suffix.
pub fn write_float(text: &mut String, value: f64, scalar: Scalar) {
    // Most are small whole numbers, which need no search for digits.
    if value.to_bits() == f64::from(value as u16).to_bits() {
        write_integer(text, value as u64);
        return text.push_str(".0");
    }
    let start = text.len();
    if scalar != Scalar::Double {
        let _ = write!(text, "{:?}", value as f32);
        // Many compilers read a double and round it, which for a few values gives the neighbouring float.
        if text[start..].parse::<f64>().is_ok_and(|read| read as f32 == value as f32) {
            return;
        }
        text.truncate(start);
    }
    let _ = write!(text, "{value:?}");
}

/// The shortest way to write the same decimal number as the `float` literal `spelling`.
pub fn shorten_float(spelling: &str) -> String {
    let digits = spelling.trim_end_matches(['f', 'F']);
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (Ok(exponent), true) = (exponent.parse::<i8>(), mantissa.is_ascii()) else {
        return spelling.to_owned();
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let significant = all.trim_matches('0');
    if significant.is_empty() {
        return "0.".to_owned();
    }
    let trailing_zeros = all.len() - all.trim_end_matches('0').len();
    let exponent = isize::from(exponent) + trailing_zeros as isize - fraction.len() as isize;
    let zeros = |count: isize| "0".repeat(count as usize);
    let positional = match significant.len() as isize + exponent {
        _ if exponent >= 0 => format!("{significant}{}.", zeros(exponent)),
        point @ ..0 => format!(".{}{significant}", zeros(-point)),
        point => format!("{}.{}", &significant[..point as usize], &significant[point as usize..]),
    };
    let scientific = format!("{significant}e{exponent}");
    if scientific.len() < positional.len() { scientific } else { positional }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_back_exactly() {
        let double_rounded = 7.038_531e-26_f32.to_bits();
        for bits in (0..0x7f80_0000).step_by(99_991).chain([1, 0x7f7f_ffff, double_rounded]) {
            let value = f32::from_bits(bits);
            let mut digits = String::new();
            write_float(&mut digits, value.into(), Scalar::Float);
            for text in [shorten_float(&digits), digits] {
                assert!(text.contains(['.', 'e']), "{text}");
                assert_eq!(text.parse::<f32>(), Ok(value));
                assert_eq!(text.parse::<f64>().map(|read| read as f32), Ok(value));
            }
        }
    }

    #[test]
    fn short_forms() {
        let shortened =
            ["0.0", "0.5", "1.0", "10.0", "1000.0", "12.25", "0.0001", "1.5E-7f", "1e999"].map(shorten_float);
        assert_eq!(shortened, ["0.", ".5", "1.", "10.", "1e3", "12.25", "1e-4", "15e-8", "1e999"]);
    }
}
