//! Unary, binary, assignment, conditional and comma operators.

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_base::{Extension, Requirement, Span};
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp};

use super::{Checker, feature};

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
}

fn is_for_integers(op: BinaryOp) -> bool {
    is_shift(op) || matches!(op, BinaryOp::Modulo | BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr)
}

/// What to use where `op` does not apply to `left` and `right`.
fn advice(op: BinaryOp, left: Type, right: Type) -> Option<&'static str> {
    use BinaryOp::*;
    let vectors = matches!((left, right), (Type::Vector(..), _) | (_, Type::Vector(..)));
    match op {
        Modulo if left.scalar().is_some_and(Scalar::is_float) => Some("`%` is for integers; use `mod()`"),
        Less | Greater | LessEqual | GreaterEqual if vectors => {
            Some("compare vectors with `lessThan()` and its like")
        }
        And | Xor | Or if vectors => {
            Some("it takes only scalar `bool`s; reduce a vector with `any()` or `all()`")
        }
        BitAnd | BitOr if left == Type::BOOL => Some("for `bool`s, use `&&` and `||`"),
        _ => None,
    }
}

/// Two ways to make operands agree, starting with the one that loses nothing.
fn widest_first(first: (ExprId, Type), second: (ExprId, Type)) -> [(ExprId, Type); 2] {
    if first.1.scalar() >= second.1.scalar() { [first, second] } else { [second, first] }
}

impl Checker<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        let mut ty = self.ty(operand);
        self.check_value(operand);
        let applies = match (op, ty.scalar()) {
            (UnaryOp::Not, _) => ty == Type::BOOL,
            (UnaryOp::Complement, scalar) => {
                self.require(feature::INTEGER_OPERATORS, "the operator `~`", span);
                scalar.is_some_and(Scalar::is_integer)
            }
            (_, scalar) => scalar.is_some_and(|scalar| scalar != Scalar::Bool),
        };
        if !applies && ty != Type::Error {
            let error = self.error(span, format!("`{op}` does not apply to {}", self.quoted(ty)));
            if op == UnaryOp::Not && ty.scalar() == Some(Scalar::Bool) {
                error.note("for vectors, use `not()`");
            }
            ty = Type::Error;
        } else if op.writes() {
            self.check_writable(operand);
        }
        self.check_arithmetic(ty, span);
        self.node(ExprKind::Unary(op, operand), ty, span)
    }

    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        self.check_value(left);
        self.check_value(right);
        let (left, right) = if is_shift(op) { (left, right) } else { self.unify(left, right) };
        let ty = self.binary_result(op, [left, right], false, span);
        self.node(ExprKind::Binary(op, left, right), ty, span)
    }

    #[inline]
    fn binary_result(&mut self, op: BinaryOp, [left, right]: [ExprId; 2], assigns: bool, span: Span) -> Type {
        if is_for_integers(op) && !self.unwarned.meets(feature::INTEGER_OPERATORS) {
            self.require(feature::INTEGER_OPERATORS, &format!("the operator `{op}`"), span);
        }
        self.check_arithmetic(self.ty(left), span);
        op.numeric_result(self.ty(left), self.ty(right))
            .unwrap_or_else(|| self.other_result(op, [left, right], assigns, span))
    }

    /// The result of an operator on arrays, structs or references, or else an error.
    fn other_result(&mut self, op: BinaryOp, [left, right]: [ExprId; 2], assigns: bool, span: Span) -> Type {
        let (first, second) = (self.ty(left), self.ty(right));
        let is_offset = |ty| matches!(ty, Type::Scalar(scalar) if scalar.is_integer());
        let reference = match (op, first, second) {
            (_, Type::Error, _) | (_, _, Type::Error) => return Type::Error,
            (BinaryOp::Equal | BinaryOp::NotEqual, Type::Array(_) | Type::Struct(_), _)
                if first == second =>
            {
                let is_comparable = self.check_whole_value(first, "compared", span);
                if self.ast.facts(first).has_reference {
                    self.error(span, "references cannot be compared; convert them to `uint64_t` first");
                }
                return if is_comparable { Type::BOOL } else { Type::Error };
            }
            (BinaryOp::Add | BinaryOp::Subtract, Type::Reference(_), _) if is_offset(second) => first,
            (BinaryOp::Add, _, Type::Reference(_)) if is_offset(first) => second,
            (BinaryOp::Subtract, Type::Reference(_), _) if first == second => first,
            _ => {
                let message =
                    format!("`{op}` does not apply to {} and {}", self.quoted(first), self.quoted(second));
                let like = |ty: Type, other: Type| other.scalar().map_or(ty, |scalar| ty.with_scalar(scalar));
                let (on_left, on_right) = ((left, like(first, second)), (right, like(second, first)));
                // What is assigned to cannot be converted.
                let wishes = if assigns { [on_right; 2] } else { widest_first(on_right, on_left) };
                let advice = advice(op, first, second);
                let error = self.type_error(span, message, if advice.is_some() { &[] } else { &wishes });
                if let Some(advice) = advice {
                    error.note(advice);
                }
                return Type::Error;
            }
        };
        self.check_reference_arithmetic(reference, span);
        op.result(first, second)
    }

    pub(super) fn check_reference_arithmetic(&mut self, reference: Type, span: Span) {
        self.require(
            Requirement::new(0, 0, &[Extension::BufferReference2]),
            "arithmetic on a reference",
            span,
        );
        if matches!(reference, Type::Reference(id) if self.ast[id].facts.has_open_size) {
            self.error(
                span,
                format!(
                    "{} has no fixed size, so there is no stepping from one to the next",
                    self.quoted(reference)
                ),
            );
        }
    }

    /// Refuses to compute with a type that only a storage extension provides.
    #[inline]
    fn check_arithmetic(&mut self, ty: Type, span: Span) {
        if let Some(scalar) = ty.scalar().filter(|scalar| scalar.bits() < 32) {
            self.require_arithmetic(scalar, "computing with", span);
        }
    }

    #[cold]
    pub(super) fn require_arithmetic(&mut self, scalar: Scalar, doing: &str, span: Span) {
        let extension: &[_] = match scalar {
            Scalar::Half => &[Extension::Float16],
            _ if scalar.bits() == 16 => &[Extension::Int16],
            _ => &[Extension::Int8],
        };
        self.require(Requirement::new(0, 0, extension), &format!("{doing} `{scalar}`"), span);
    }

    /// Checks that a value of type `ty` can be handled as a whole: `done` is "assigned", "compared" or the like.
    #[inline]
    pub(super) fn check_whole_value(&mut self, ty: Type, done: &str, span: Span) -> bool {
        ty.scalar().is_some() || self.check_whole_aggregate(ty, done, span)
    }

    fn check_whole_aggregate(&mut self, ty: Type, done: &str, span: Span) -> bool {
        let facts = self.ast.facts(ty);
        let reason = match ty {
            Type::Void | Type::String => "it is not a value",
            _ if facts.has_opaque => "it is opaque, or holds something opaque",
            _ if facts.has_open_size => "its size is not fixed",
            _ if facts.has_array && !self.language.meets(feature::ARRAY_VALUES) => {
                let what = format!("an array, or a struct with one, that is {done} as a whole");
                return self.require(feature::ARRAY_VALUES, &what, span);
            }
            _ => return true,
        };
        self.error(span, format!("{} cannot be {done}: {reason}", self.quoted(ty)));
        false
    }

    pub fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, mut value: ExprId, span: Span) -> ExprId {
        let ty = self.ty(target);
        self.check_writable(target);
        if let Some(op) = op {
            self.check_value(target);
            self.check_value(value);
            if let (Some(from), Some(to)) = (self.ty(value).scalar(), ty.scalar())
                && from != to
                && !is_shift(op)
                && self.converts_scalar(from, to)
            {
                value = self.convert_components(value, to);
            }
            let result = self.binary_result(op, [target, value], true, span);
            if result != ty && result != Type::Error {
                let message = format!(
                    "`{op}=` gives {} here, but its target is {}",
                    self.quoted(result),
                    self.quoted(ty)
                );
                self.error(span, message);
            }
        } else if ty != Type::Error && self.check_whole_value(ty, "assigned", span) {
            self.check_not_block(target);
            value = self.coerce(value, ty, &|_| "the target of this assignment".to_owned());
        }
        self.node(ExprKind::Assign(op, target, value), ty, span)
    }

    pub fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        self.condition(condition);
        self.check_value(then);
        self.check_value(otherwise);
        let (then, otherwise) = self.unify(then, otherwise);
        let (first, second) = (self.ty(then), self.ty(otherwise));
        let is_valid = if self.ty(condition) != Type::BOOL || self.any_failed(&[then, otherwise]) {
            false
        } else if first != second {
            let message = format!(
                "the two results of `?:` must have one type, but are {} and {}",
                self.quoted(first),
                self.quoted(second)
            );
            self.type_error(span, message, &widest_first((then, second), (otherwise, first)));
            false
        } else {
            first == Type::Void || self.check_whole_value(first, "chosen by `?:`", span)
        };
        self.node(
            ExprKind::Conditional(condition, then, otherwise),
            if is_valid { first } else { Type::Error },
            span,
        )
    }

    pub fn sequence(&mut self, operands: &[ExprId], span: Span) -> ExprId {
        let [discarded @ .., last] = operands else { return self.error_node(&[], span) };
        discarded.iter().for_each(|&operand| self.discarded(operand));
        self.check_value(*last);
        let mut ty = self.ty(*last);
        if ty != Type::Void && ty != Type::Error && !self.check_whole_value(ty, "passed on by a comma", span)
        {
            ty = Type::Error;
        }
        let operands = self.ast.expr_lists.add(operands.iter().copied());
        self.node(ExprKind::Sequence(operands), ty, span)
    }
}
