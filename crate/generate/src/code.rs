//! GLSL text: expressions that know when they need parentheses, and blocks.

use std::fmt;

use shaderlens_types::{Scalar, Type};

/// Binary operators from the loosest to the tightest. `?:` binds between the second row and the third.
const OPERATORS: &[&[&str]] = &[
    &[","],
    &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="],
    &["?"],
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNMENT: usize = 1;
const CHOICE: usize = 2;
const PREFIX: usize = OPERATORS.len();
const POSTFIX: usize = PREFIX + 1;

/// The text of an expression. It displays as an argument or an initialiser.
pub struct Expr {
    text: String,
    binding: usize,
}

impl Expr {
    /// A name, or anything else that binds as tightly.
    pub fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: POSTFIX }
    }

    pub fn number(scalar: Scalar, number: f64) -> Self {
        let text = match scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            Scalar::Float => format!("{:?}", number + 0.0),
            Scalar::Uint => format!("{}u", number as u32),
            _ => (number as i32).to_string(),
        };
        Self { text, binding: if number < 0.0 { PREFIX } else { POSTFIX } }
    }

    /// A scalar, vector or matrix with these components.
    pub fn constant(ty: Type, numbers: &[f64]) -> Self {
        let mut components = numbers.iter().map(|&number| Self::number(scalar_of(ty), number));
        match ty {
            Type::Scalar(_) if let Some(only) = components.next() => only,
            _ => Self::call(ty, components),
        }
    }

    /// A call of a function or a constructor.
    pub fn call(callee: impl fmt::Display, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut text = format!("{callee}(");
        for (position, argument) in arguments.into_iter().enumerate() {
            text += if position == 0 { "" } else { ", " };
            argument.push_to(&mut text, ASSIGNMENT);
        }
        Self::atom(text + ")")
    }

    pub fn binary(self, operator: &str, right: Self) -> Self {
        let binding = OPERATORS.iter().position(|row| row.contains(&operator)).unwrap_or_default();
        let mut text = self.binding_at_least(binding);
        text.extend([if operator == "," { "" } else { " " }, operator, " "]);
        right.push_to(&mut text, binding + usize::from(binding != ASSIGNMENT));
        Self { text, binding }
    }

    /// `self ? yes : no`
    pub fn choose(self, yes: Self, no: Self) -> Self {
        let mut text = self.binding_at_least(CHOICE + 1) + " ? ";
        yes.push_to(&mut text, CHOICE + 1);
        text += " : ";
        no.push_to(&mut text, CHOICE);
        Self { text, binding: CHOICE }
    }

    pub fn prefixed(self, operator: &str) -> Self {
        let mut text = operator.to_owned();
        self.push_to(&mut text, POSTFIX);
        Self { text, binding: PREFIX }
    }

    /// The same followed by a swizzle, a member, `++` or `--`.
    pub fn suffixed(self, suffix: &str) -> Self {
        Self::atom(self.binding_at_least(POSTFIX) + suffix)
    }

    pub fn indexed(self, index: Self) -> Self {
        self.suffixed(&format!("[{index}]"))
    }

    /// A line with nothing but this.
    pub fn statement(self) -> String {
        self.text + ";\n"
    }

    fn binding_at_least(self, binding: usize) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text }
    }

    fn push_to(&self, text: &mut String, binding: usize) {
        let [open, close] = if self.binding < binding { ["(", ")"] } else { [""; 2] };
        text.extend([open, &self.text, close]);
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.binding < ASSIGNMENT { write!(f, "({})", self.text) } else { f.write_str(&self.text) }
    }
}

/// The type of the components of a scalar, a vector or a matrix.
pub fn scalar_of(ty: Type) -> Scalar {
    ty.scalar().unwrap_or(Scalar::Float)
}

/// `lines`, each one level further in.
pub fn indented(lines: &str) -> String {
    lines.split_inclusive('\n').flat_map(|line| ["    ", line]).collect()
}

/// `lines` between braces, with no line break after the last.
pub fn braced(lines: &str) -> String {
    format!("{{\n{}}}", indented(lines))
}
