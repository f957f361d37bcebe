//! Prints constants so that they read back as exactly the same value.

use std::fmt::Write;

use shaderlens_ast::ExprId;
use shaderlens_base::{Extension, Requirement, Span, Symbol};
use shaderlens_types::{BinaryOp, Scalar, Type, Value};

use super::Printer;
use super::expr::Level;
use crate::number::{shorten_float, write_float, write_integer};

const BIT_CASTS: Requirement = Requirement::new(300, 330, &[Extension::BitEncoding, Extension::GpuShader5]);

/// How a scalar is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Digits and this suffix, after a sign if need be.
    Number(&'static str),
    /// The most negative integer, whose digits alone would overflow: `-2147483647 - 1`.
    Minimum(&'static str),
    /// A constructor around a value of this type, for a type without a suffix or a value without digits.
    Converted(Scalar),
    /// `uintBitsToFloat(...)`
    Bits,
    /// `1.0 / 0.0`, where there are no bit casts.
    Quotient,
}

impl Printer<'_> {
    pub(super) fn literal_level(&self, id: ExprId, spelling: Option<Symbol>) -> Level {
        let expr = &self.ast[id];
        let (Type::Scalar(scalar), &[value]) = (expr.ty, &self.ast[expr.value]) else {
            return Level::POSTFIX;
        };
        match self.form(value, scalar) {
            _ if scalar == Scalar::Bool => Level::POSTFIX,
            _ if spelling.is_some() => Level::NUMBER,
            Form::Number(_) if is_negative(value) => Level::PREFIX,
            Form::Number(_) => Level::NUMBER,
            Form::Minimum(_) => Level::of(BinaryOp::Subtract),
            Form::Quotient => Level::of(BinaryOp::Divide),
            Form::Converted(_) | Form::Bits => Level::POSTFIX,
        }
    }

    pub(super) fn literal(&mut self, id: ExprId, spelling: Option<Symbol>) {
        let (ast, expr) = (self.ast, &self.ast[id]);
        match spelling {
            Some(spelling) if self.out.compact && expr.ty == Type::FLOAT => {
                self.out.word(&shorten_float(&ast[spelling]))
            }
            Some(spelling) => {
                self.out.word(&ast[spelling]);
                // To a C preprocessor, `0xE+1` is one token.
                if self.out.compact && expr.ty != Type::BOOL && ast[spelling].ends_with(['e', 'E']) {
                    self.out.text(" ");
                }
            }
            None if expr.value.len() as u64 == ast.facts(expr.ty).scalars => {
                self.value(expr.ty, &ast[expr.value])
            }
            None => self.erroneous(expr.span),
        }
    }

    /// Prints a value of type `ty`, of which `values` has exactly the components.
    fn value(&mut self, ty: Type, values: &[Value]) {
        let ast = self.ast;
        if let (Type::Scalar(scalar), &[value]) = (ty, values) {
            return self.scalar(value, scalar);
        }
        self.type_name(ty);
        self.out.text("(");
        let (indent, mut rest) = (self.out.indent, shortest_arguments(ty, values));
        for index in 0.. {
            let part = match ty {
                Type::Struct(id) => ast.fields_of(id).get(index).map(|field| field.ty),
                Type::Array(id) => Some(ast[id].element),
                _ => ty.scalar().map(Type::Scalar),
            };
            let split = |part| Some((part, rest.split_at_checked(ast.facts(part).scalars as usize)?));
            let Some((part, (own, others))) = part.filter(|_| !rest.is_empty()).and_then(split) else {
                break;
            };
            self.before_item(index, 0, Span::NONE, indent);
            self.nesting += 1;
            self.value(part, own);
            self.nesting -= 1;
            rest = others;
        }
        self.out.indent = indent;
        self.out.text(")");
    }

    fn form(&self, value: Value, scalar: Scalar) -> Form {
        let language = &self.ast.language;
        let is_finite = !matches!(value, Value::Float(value) if !value.is_finite());
        match scalar {
            Scalar::Int if value == Value::Int(i32::MIN.into()) => Form::Minimum(""),
            Scalar::Int64 if value == Value::Int(i64::MIN) => Form::Minimum("l"),
            Scalar::Bool | Scalar::Int => Form::Number(""),
            Scalar::Uint => Form::Number("u"),
            Scalar::Int64 => Form::Number("l"),
            Scalar::Uint64 => Form::Number("ul"),
            Scalar::Int8 | Scalar::Int16 => Form::Converted(Scalar::Int),
            Scalar::Uint8 | Scalar::Uint16 => Form::Converted(Scalar::Uint),
            Scalar::Float if is_finite => Form::Number(""),
            Scalar::Float if language.meets(BIT_CASTS) => Form::Bits,
            Scalar::Float => Form::Quotient,
            Scalar::Double if is_finite => Form::Number("lf"),
            Scalar::Half if is_finite && language.enables(Extension::Float16) => Form::Number("hf"),
            Scalar::Half | Scalar::Double => Form::Converted(Scalar::Float),
        }
    }

    fn scalar(&mut self, value: Value, scalar: Scalar) {
        match (self.form(value, scalar), value) {
            (Form::Minimum(suffix), Value::Int(value)) => {
                self.number(Value::Int(value + 1), scalar, suffix);
                self.out.infix("-");
                self.number(Value::Int(1), scalar, suffix);
            }
            (Form::Converted(inner), _) => {
                self.out.word(scalar.name());
                self.out.text("(");
                self.scalar(value, inner);
                self.out.text(")");
            }
            (Form::Bits, Value::Float(value)) => {
                self.names.mention_builtin("uintBitsToFloat", &[]);
                let _ = write!(self.out.before_word(), "uintBitsToFloat({:#x}u)", non_finite_bits(value));
            }
            (Form::Quotient, Value::Float(value)) => {
                self.number(Value::Float(if value.is_nan() { 0.0 } else { value.signum() }), scalar, "");
                self.out.infix("/");
                self.number(Value::Float(0.0), scalar, "");
            }
            (Form::Number(suffix), _) => self.number(value, scalar, suffix),
            _ => self.number(value, scalar, ""),
        }
    }

    fn number(&mut self, value: Value, scalar: Scalar, suffix: &str) {
        if is_negative(value) {
            self.out.operator("-");
        }
        let compact = self.out.compact;
        let text = self.out.before_word();
        let start = text.len();
        match value {
            Value::Bool(value) => _ = write!(text, "{value}"),
            Value::Int(value) => write_integer(text, value.unsigned_abs()),
            Value::Uint(value) => write_integer(text, value),
            Value::Float(value) => {
                write_float(text, value.abs(), scalar);
                if compact {
                    let digits = text.split_off(start);
                    text.push_str(&shorten_float(&digits));
                }
            }
        }
        text.push_str(suffix);
    }
}

fn is_negative(value: Value) -> bool {
    match value {
        Value::Int(value) => value < 0,
        Value::Float(value) => value.is_sign_negative(),
        Value::Bool(_) | Value::Uint(_) => false,
    }
}

/// Whether two components are the same, telling the zeros apart and a NaN from nothing but other NaNs.
fn is_same(first: Value, second: Value) -> bool {
    match (first, second) {
        (Value::Float(first), Value::Float(second)) => first.to_bits() == second.to_bits(),
        _ => first == second,
    }
}

/// The components that a constructor needs: one for a uniform vector or a multiple of the identity matrix.
fn shortest_arguments(ty: Type, values: &[Value]) -> &[Value] {
    let implied = |index: usize| match ty {
        // Mesa lets the diagonal of a `mat4x2` run on into its last column.
        Type::Matrix(_, columns, rows) if columns > rows => Value::Float(0.0),
        Type::Matrix(_, _, rows) if index / rows as usize != index % rows as usize => Value::Float(0.0),
        _ => values[0],
    };
    let is_implied = |(index, &value): (usize, &Value)| is_same(value, implied(index));
    if ty.scalar().is_some() && values.iter().enumerate().all(is_implied) { &values[..1] } else { values }
}

/// The bits of an infinity or NaN as a `float`. A cast would leave a NaN's payload to the platform.
fn non_finite_bits(value: f64) -> u32 {
    let bits = value.to_bits();
    let payload = (bits >> 29) as u32 & 0x007f_ffff;
    let payload = if value.is_nan() && payload == 0 { 0x0040_0000 } else { payload };
    (bits >> 32) as u32 & 0x8000_0000 | 0x7f80_0000 | payload
}
