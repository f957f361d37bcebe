//! Literals.

use shaderlens_ast::{Constness, Expr, ExprId, ExprKind};
use shaderlens_base::{Extension::*, Requirement, Span, Symbol};
use shaderlens_types::{Scalar, Type, Value};

use super::{Checker, feature};

/// A number taken apart.
struct Number<'a> {
    /// The digits, with any point and exponent but without `0x`.
    digits: &'a str,
    /// `None` for a floating-point number.
    radix: Option<u32>,
    suffix: &'a str,
}

impl<'a> Number<'a> {
    fn split(text: &'a str) -> Self {
        let run = |from: usize, radix| {
            from + text.bytes().skip(from).take_while(|&byte| char::from(byte).is_digit(radix)).count()
        };
        if text.starts_with("0x") || text.starts_with("0X") {
            let end = run(2, 16);
            return Self { digits: &text[2..end], radix: Some(16), suffix: &text[end..] };
        }
        let whole = run(0, 10);
        let mut end = if text[whole..].starts_with('.') { run(whole + 1, 10) } else { whole };
        match text.as_bytes()[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] => end = run(end + 1, 10),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = run(end + 2, 10),
            _ => {}
        }
        let radix = (end == whole).then_some(if text.starts_with('0') { 8 } else { 10 });
        Self { digits: &text[..end], radix, suffix: &text[end..] }
    }

    /// The type that the suffix asks for, and what the suffix needs.
    fn scalar(&self) -> Option<(Scalar, Option<Requirement>)> {
        let int64 = Some(Requirement::new(0, 0, &[Int64, Int64Arb]));
        let int16 = Some(Requirement::new(0, 0, &[Int16]));
        Some(match (self.radix, self.suffix) {
            (None, "") => (Scalar::Float, None),
            (None, "f" | "F") => (Scalar::Float, Some(Requirement::new(300, 110, &[]))),
            (None, "lf" | "LF") => (Scalar::Double, Some(Requirement::new(0, 400, &[Fp64, Float64]))),
            (None, "hf" | "HF") => (Scalar::Half, Some(Requirement::new(0, 0, &[Float16]))),
            (Some(_), "") => (Scalar::Int, None),
            (Some(_), "u" | "U") => (Scalar::Uint, Some(feature::INTEGER_OPERATORS)),
            (Some(_), "l" | "L") => (Scalar::Int64, int64),
            (Some(_), "ul" | "UL" | "uL" | "Ul") => (Scalar::Uint64, int64),
            (Some(_), "s" | "S") => (Scalar::Int16, int16),
            (Some(_), "us" | "US" | "uS" | "Us") => (Scalar::Uint16, int16),
            _ => return None,
        })
    }

    /// The value, or what is wrong with the digits. A signed literal may set its sign bit.
    fn value(&self, scalar: Scalar) -> Result<Value, String> {
        let malformed = |_| "is not a valid number".to_owned();
        let exact = match self.radix {
            None if scalar == Scalar::Float => {
                Value::Float(self.digits.parse::<f32>().map_err(malformed)?.into())
            }
            None => Value::Float(self.digits.parse().map_err(malformed)?),
            Some(_) if self.digits.is_empty() => return Err("has no digits".to_owned()),
            Some(8) if self.digits.contains(['8', '9']) => {
                return Err("starts with 0, so it is octal, and cannot have the digit 8 or 9".to_owned());
            }
            Some(radix) => {
                let value = u64::from_str_radix(self.digits, radix)
                    .ok()
                    .filter(|&value| value <= u64::MAX >> (64 - scalar.bits()));
                Value::Uint(value.ok_or_else(|| format!("does not fit in {} bits", scalar.bits()))?)
            }
        };
        Ok(shaderlens_eval::convert(exact, scalar))
    }
}

impl Checker<'_> {
    pub fn number(&mut self, spelling: Symbol, span: Span) -> ExprId {
        let number = Number::split(&self.ast[spelling]);
        let Some((scalar, needs)) = number.scalar() else { return self.bad_suffix(spelling, span) };
        let value = match number.value(scalar) {
            Ok(value) => value,
            Err(problem) => {
                self.error(span, format!("`{}` {problem}", &self.ast[spelling]));
                return self.error_node(&[], span);
            }
        };
        if let Some(needs) =
            needs.filter(|&needs| !self.unwarned.meets(needs) || self.language.version.number == 110)
        {
            self.unusual_suffix(spelling, needs, span);
        }
        self.literal(Some(spelling), scalar, value, span)
    }

    #[cold]
    fn unusual_suffix(&mut self, spelling: Symbol, needs: Requirement, span: Span) {
        let Number { digits, suffix, radix } = Number::split(&self.ast[spelling]);
        let (what, digits) = (format!("the suffix `{suffix}`"), digits.to_owned());
        if radix.is_some() || suffix.len() > 1 {
            self.require(needs, &what, span);
        } else if self.is_es() {
            self.unavailable(&[needs], &what, span).fix("remove the suffix", span, digits);
        } else {
            self.warning(span, format!("{what} needs `#version 120`, although drivers accept it")).fix(
                "remove the suffix",
                span,
                digits,
            );
        }
    }

    #[cold]
    fn bad_suffix(&mut self, spelling: Symbol, span: Span) -> ExprId {
        let text = self.ast[spelling].to_owned();
        let Number { digits, suffix, radix } = Number::split(&text);
        let error = self.error(span, format!("`{text}` is not a valid number"));
        if radix.is_some_and(|radix| radix != 16) && suffix.eq_ignore_ascii_case("f") {
            error.note("a floating-point number needs a point or an exponent").fix(
                format!("write `{digits}.0`"),
                span,
                format!("{digits}.0"),
            );
        }
        self.error_node(&[], span)
    }

    pub fn boolean(&mut self, value: bool, span: Span) -> ExprId {
        self.literal(None, Scalar::Bool, Value::Bool(value), span)
    }

    pub fn string(&mut self, text: Symbol, span: Span) -> ExprId {
        if !self.require(Requirement::new(0, 0, &[DebugPrintf]), "a string", span) {
            return self.error_node(&[], span);
        }
        self.leaf(Expr::new(ExprKind::String(text), Type::String, span))
    }

    #[inline]
    fn literal(&mut self, spelling: Option<Symbol>, scalar: Scalar, value: Value, span: Span) -> ExprId {
        let value = self.ast.values.add([value]);
        let expr = Expr::new(ExprKind::Literal(spelling), Type::Scalar(scalar), span);
        self.leaf(Expr { value, constness: Constness::Constant, ..expr })
    }
}
