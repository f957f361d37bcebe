//! Literal numbers, read to the bits that spirv-as gives them.

use crate::grammar::Family;

/// The type of a literal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Integer {
        width: u32,
        is_signed: bool,
    },
    /// As IEEE 754 lays them out.
    Float {
        exponent_bits: u32,
        fraction_bits: u32,
    },
    /// Eight bits of exponent, and nothing else.
    PowerOfTwo,
    /// Eight bits, six of them after the point.
    Fixed,
}

impl Format {
    pub const WORD: Self = Self::Integer { width: 32, is_signed: false };
    pub const FLOAT: Self = Self::Float { exponent_bits: 8, fraction_bits: 23 };
    const DOUBLE: Self = Self::Float { exponent_bits: 11, fraction_bits: 52 };

    /// The format of `OpTypeFloat` with these operands.
    pub fn of_float(width: u32, encoding: Option<u32>) -> Option<Self> {
        let encoding = encoding.map_or(Some(""), |number| Some(Family::FPEncoding.member(number)?.name))?;
        let (exponent_bits, fraction_bits) = match (encoding, width) {
            ("", 16) => (5, 10),
            ("", 32) => return Some(Self::FLOAT),
            ("", 64) => return Some(Self::DOUBLE),
            ("BFloat16KHR", _) => (8, 7),
            ("Float8E4M3EXT", _) => (4, 3),
            ("Float8E5M2EXT", _) => (5, 2),
            ("Float6E2M3EXT", _) => (2, 3),
            ("Float6E3M2EXT", _) => (3, 2),
            ("Float4E2M1EXT", _) => (2, 1),
            ("Float8UnsignedE8M0EXT", _) => return Some(Self::PowerOfTwo),
            ("MXInt8EXT", _) => return Some(Self::Fixed),
            _ => return None,
        };
        Some(Self::Float { exponent_bits, fraction_bits })
    }

    pub fn words(self) -> usize {
        1 + usize::from(self == Self::DOUBLE || matches!(self, Self::Integer { width: 33.., .. }))
    }

    /// The bits of `text`, unless it is no number of this format.
    pub fn parse(self, text: &str) -> Option<u64> {
        let (is_negative, digits) = split_sign(text);
        match self {
            Self::Integer { width, is_signed } => integer(is_negative, digits, width, is_signed),
            Self::Float { exponent_bits, fraction_bits } => {
                let magnitude = self.magnitude(digits)?.encode(exponent_bits, fraction_bits)?;
                Some(u64::from(is_negative) << (exponent_bits + fraction_bits) | magnitude)
            }
            Self::PowerOfTwo => {
                let Magnitude { digits, exponent } = self.magnitude(digits)?;
                let bits = u8::try_from(exponent + 63 + 127).ok();
                bits.filter(|_| digits == 1 << 63 && !is_negative).map(u64::from)
            }
            Self::Fixed => {
                let Magnitude { digits, exponent } = self.magnitude(digits)?;
                let steps =
                    digits.unbounded_shr(u32::try_from(-exponent - 6).ok().or((digits == 0).then_some(0))?);
                let steps = i8::try_from(if is_negative { -i128::from(steps) } else { steps.into() }).ok()?;
                Some((steps as u8).into())
            }
        }
    }

    fn magnitude(self, text: &str) -> Option<Magnitude> {
        if let Some(digits) = strip_hexadecimal(text) {
            return hexadecimal_float(digits);
        }
        text.starts_with(|first: char| first == '.' || first.is_ascii_digit()).then_some(())?;
        let value =
            if self == Self::DOUBLE { text.parse().ok()? } else { f64::from(text.parse::<f32>().ok()?) };
        let (exponent, fraction) = (value.to_bits() >> 52, value.to_bits() & ((1 << 52) - 1));
        let magnitude =
            Magnitude::new(u64::from(exponent != 0) << 52 | fraction, exponent.max(1) as i64 - 1075);
        // Only a hexadecimal number can say what has the highest exponent: an infinity or a NaN.
        let is_finite = value.is_finite()
            && (self != Self::Float { exponent_bits: 5, fraction_bits: 10 } || value < 65536.0);
        is_finite.then_some(magnitude)
    }
}

/// `digits` times two to the power of `exponent`. Unless it is zero, the highest digit is set.
struct Magnitude {
    digits: u64,
    exponent: i64,
}

impl Magnitude {
    fn new(digits: u64, exponent: i64) -> Self {
        let spare = digits.leading_zeros();
        Self { digits: digits.unbounded_shl(spare), exponent: exponent - i64::from(spare) }
    }

    /// Digits that do not fit are cut off.
    fn encode(self, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
        let biased = self.exponent + 63 + (1 << (exponent_bits - 1)) - 1;
        let significand = self.digits >> (63 - fraction_bits);
        match biased {
            _ if self.digits == 0 => Some(0),
            ..=0 => Some(significand >> (1 - biased).min(63)),
            _ => (biased < 1 << exponent_bits).then(|| ((biased as u64 - 1) << fraction_bits) + significand),
        }
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn strip_hexadecimal(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn hexadecimal_float(text: &str) -> Option<Magnitude> {
    let (number, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let (mut digits, mut exponent) =
        (0_u64, i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(16)?;
        if digits >> 60 == 0 {
            digits = digits << 4 | u64::from(digit);
        } else {
            exponent += 4;
        }
    }
    Some(Magnitude::new(digits, exponent))
}

/// A signed integer has its sign in all spare bits. A hexadecimal one may give its bits rather than its value.
fn integer(is_negative: bool, text: &str, width: u32, is_signed: bool) -> Option<u64> {
    let (digits, radix) = match (strip_hexadecimal(text), text.strip_prefix('0')) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) if !digits.is_empty() => (digits, 8),
        _ => (text, 10),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let spare = 64_u32.checked_sub(width).filter(|&spare| spare < 64)?;
    let highest = match (is_negative, is_signed) {
        (true, true) => 1 << (width - 1),
        (true, false) => return None,
        (false, true) if radix != 16 => u64::MAX >> spare >> 1,
        (false, _) => u64::MAX >> spare,
    };
    let bits = if is_negative { magnitude.wrapping_neg() } else { magnitude };
    (magnitude <= highest).then_some(if is_signed { ((bits << spare) as i64 >> spare) as u64 } else { bits })
}
