//! Expressions.

use shaderlens_base::{List, Span, Symbol, id};
use shaderlens_builtins as builtins;
use shaderlens_types::{BinaryOp, Precision, Type, UnaryOp, Value};

use crate::{Ast, FunctionId, VariableId};

id! {
    /// An [`Expr`].
    pub struct ExprId;
}

/// An expression, with what the checker found out about it. Parentheses leave no node.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// The type of its result.
    pub ty: Type,
    /// Its source. A node that a pass makes has the range of what it stands for.
    pub span: Span,
    /// Its value, unless `constness` is [`Constness::Runtime`]; then the list is empty.
    pub value: List<Value>,
    /// When its value is known.
    pub constness: Constness,
    /// The precision of its result. `None` for types that have none, and in desktop GL, where it means nothing.
    pub precision: Option<Precision>,
    /// Why it has that precision.
    pub precision_source: PrecisionSource,
}

impl Expr {
    /// An expression that is computed at run time and has no precision.
    #[inline]
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self {
            kind,
            ty,
            span,
            value: List::EMPTY,
            constness: Constness::Runtime,
            precision: None,
            precision_source: PrecisionSource::Operands,
        }
    }
}

/// When an expression's value is known. An operation is as constant as its least constant operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constness {
    /// When the shader runs.
    Runtime,
    /// When specialisation constants are set; the recorded value is the default. Only operations that
    /// `OpSpecConstantOp` and `OpSpecConstantComposite` can express keep this; others give `Runtime`.
    Specialization,
    /// Now: it is a constant expression.
    Constant,
}

/// The rule that gave an expression its precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrecisionSource {
    /// The declaration of the variable, member or function.
    Declaration,
    /// The highest precision among its operands.
    Operands,
    /// No operand has one, so it takes that of what uses its result.
    Consumer,
    /// Nothing else applied, so it takes the default precision of its type.
    Default,
}

/// The kinds of expression. Operands are evaluated from left to right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    /// Something that could not be read or resolved, with the operands that could.
    Error(List<ExprId>),
    /// The value in [`Expr::value`], with its spelling if the user wrote it. Folding makes literals of any type.
    Literal(Option<Symbol>),
    /// The text of a string literal, as written between its quotes.
    String(Symbol),
    /// A variable.
    Variable(VariableId),
    /// An operator with one operand.
    Unary(UnaryOp, ExprId),
    /// An operator with two. They have the same component type, except in shifts and reference arithmetic.
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or with an operator `target op= value`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `condition ? then : otherwise`
    Conditional(ExprId, ExprId, ExprId),
    /// Two or more expressions joined by commas.
    Sequence(List<ExprId>),
    /// `base[index]`, on an array, matrix or vector.
    Index(ExprId, ExprId),
    /// A member, by position, of a struct, block or reference. A member of a block without an instance name has
    /// that block's nameless variable as its base.
    Member(ExprId, u32),
    /// Components of a vector or a scalar.
    Swizzle(ExprId, Swizzle),
    /// `base.length()`
    Length(ExprId),
    /// A call of the user's function. An `out` argument may have a type that the parameter's converts to.
    Call(FunctionId, List<ExprId>),
    /// A call of a built-in function.
    Builtin {
        /// The function.
        function: builtins::Function,
        /// Bit `n` is set when argument `n` is an `out` or `inout` operand.
        writes: u16,
        /// The arguments.
        arguments: List<ExprId>,
    },
    /// A constructor of [`Expr::ty`]. Scalars, vectors and matrices convert their arguments themselves.
    Construct(List<ExprId>),
    /// `{a, b}`, with exactly one operand for each element, column, component or member.
    InitializerList(List<ExprId>),
    /// An implicit conversion of the components to those of [`Expr::ty`].
    Convert(ExprId),
    /// `nonuniformEXT(operand)`
    NonUniform(ExprId),
}

/// One to four components, picked by letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    lanes: [u8; 4],
    len: u8,
    alphabet: u8,
}

impl Swizzle {
    const ALPHABETS: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

    /// The swizzle that picks `lanes`, of which there are one to four, each below 4.
    pub fn new(lanes: &[u8]) -> Self {
        let mut swizzle = Self { lanes: [0; 4], len: lanes.len() as u8, alphabet: 0 };
        swizzle.lanes[..lanes.len()].copy_from_slice(lanes);
        swizzle
    }

    /// Reads one to four letters of one alphabet.
    pub fn parse(letters: &str) -> Option<Self> {
        let letters = letters.as_bytes();
        let first = letters.first().filter(|_| letters.len() <= 4)?;
        let alphabet = Self::ALPHABETS.iter().position(|alphabet| alphabet.contains(first))?;
        let mut lanes = [0; 4];
        for (lane, letter) in lanes.iter_mut().zip(letters) {
            *lane = Self::ALPHABETS[alphabet].iter().position(|known| known == letter)? as u8;
        }
        Some(Self { lanes, len: letters.len() as u8, alphabet: alphabet as u8 })
    }

    /// The components that are picked, in order.
    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..self.len as usize]
    }

    /// The letters as the user wrote them.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.lanes().iter().map(|&lane| Self::ALPHABETS[self.alphabet as usize][lane as usize] as char)
    }
}

impl Ast {
    /// The value of `expr`, if it is a constant expression.
    pub fn constant(&self, expr: ExprId) -> Option<&[Value]> {
        (self[expr].constness == Constness::Constant).then(|| &self[self[expr].value])
    }

    /// The value of `expr`, if it is a constant integer scalar.
    pub fn constant_integer(&self, expr: ExprId) -> Option<i128> {
        self.constant(expr).filter(|_| matches!(self[expr].ty, Type::Scalar(_)))?.first()?.as_integer()
    }

    /// The variable that `expr` is, or is an element, member or swizzle of. An access through a buffer reference
    /// is not part of the variable that holds the reference.
    pub fn root_variable(&self, mut expr: ExprId) -> Option<VariableId> {
        loop {
            expr = match self[expr].kind {
                ExprKind::Variable(variable) => return Some(variable),
                ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _)
                    if !matches!(self[base].ty, Type::Reference(_)) =>
                {
                    base
                }
                ExprKind::NonUniform(operand) => operand,
                _ => return None,
            };
        }
    }
}
