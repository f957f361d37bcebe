//! Implicit conversions, and the message for a value of the wrong type.

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_base::{Diagnostic, Extension::*, Span};
use shaderlens_types::{Scalar, Type, UnaryOp};

use super::Checker;

/// How good a conversion is for choosing among overloads; lower is better, and 0 is none at all.
pub fn rank(from: Scalar, to: Scalar) -> u32 {
    let is_promotion = from.is_float() || to == Scalar::Int;
    match (from == to, is_promotion) {
        (true, _) => 0,
        (_, true) => to.bits(),
        _ => 100 + to.bits() + u32::from(to == Scalar::Double),
    }
}

impl Checker<'_> {
    /// Whether this language turns `from` into a different `to` without being asked.
    pub(super) fn converts_scalar(&self, from: Scalar, to: Scalar) -> bool {
        let language = &self.language;
        let widens = from != Scalar::Bool && from < to && from.bits() <= to.bits();
        let has_sized_types = || {
            [Int8, Int16, Int32, Int64, Float16, Float32, Float64]
                .into_iter()
                .any(|found| language.enables(found))
        };
        widens
            && match (from, to) {
                _ if from.bits() < 32 => self.has_arithmetic(from),
                _ if language.enables(ImplicitConversions) || has_sized_types() => true,
                (Scalar::Int, Scalar::Uint) => self.at_least(0, 400) || language.enables(GpuShader5),
                _ => self.at_least(0, 120),
            }
    }

    /// Whether values of `scalar` can be computed with, rather than only stored and converted.
    pub(super) fn has_arithmetic(&self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::Int8 | Scalar::Uint8 => self.language.enables(Int8),
            Scalar::Int16 | Scalar::Uint16 => self.language.enables(Int16),
            Scalar::Half => self.language.enables(Float16),
            _ => true,
        }
    }

    /// The [`rank`] of the implicit conversion from `from` to `to`, if there is one.
    pub(super) fn conversion(&self, from: Type, to: Type) -> Option<u32> {
        if from == to {
            return Some(0);
        }
        let (source, target) = (from.scalar()?, to.scalar()?);
        (from.with_scalar(target) == to && self.converts_scalar(source, target)).then(|| rank(source, target))
    }

    /// `expr` with components of type `scalar`, which they are known to convert to.
    #[inline]
    pub(super) fn convert_components(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        let ty = self.ty(expr).with_scalar(scalar);
        if ty == self.ty(expr) { expr } else { self.node(ExprKind::Convert(expr), ty, self.span(expr)) }
    }

    /// Converts two operands to the same component type, if one's converts to the other's.
    #[inline]
    pub(super) fn unify(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
        match (self.ty(left).scalar(), self.ty(right).scalar()) {
            (Some(first), Some(second))
                if first != second && self.converts_scalar(first.min(second), first.max(second)) =>
            {
                (
                    self.convert_components(left, first.max(second)),
                    self.convert_components(right, first.max(second)),
                )
            }
            _ => (left, right),
        }
    }

    /// `expr` as a value of type `ty`. `place` says where that type is wanted, for the error if it is not one.
    #[inline]
    pub(super) fn coerce(&mut self, expr: ExprId, ty: Type, place: &dyn Fn(&Self) -> String) -> ExprId {
        self.check_value(expr);
        if self.ty(expr) == ty { expr } else { self.coerce_slowly(expr, ty, place) }
    }

    fn coerce_slowly(&mut self, expr: ExprId, ty: Type, place: &dyn Fn(&Self) -> String) -> ExprId {
        let found = self.ty(expr);
        if let Some(scalar) = ty.scalar().filter(|_| self.conversion(found, ty).is_some()) {
            return self.convert_components(expr, scalar);
        }
        if found == Type::Error || ty == Type::Error {
            return expr;
        }
        let message =
            format!("{} is {}, but this value is {}", place(self), self.quoted(ty), self.quoted(found));
        self.type_error(self.span(expr), message, &[(expr, ty)]);
        self.error_node(&[expr], self.span(expr))
    }

    /// Reports an error about types. If one of `wishes` pairs a plain literal or name with a type that it could have
    /// been written in or converted to, offers that spelling.
    #[cold]
    pub(super) fn type_error(
        &mut self,
        span: Span,
        message: String,
        wishes: &[(ExprId, Type)],
    ) -> &mut Diagnostic {
        let respelt = wishes.iter().find_map(|&(expr, ty)| self.respell(expr, ty));
        let differs_in_components = |&(expr, ty): &(ExprId, Type)| {
            self.ty(expr) != ty && ty.scalar().is_some_and(|scalar| self.ty(expr).with_scalar(scalar) == ty)
        };
        let wanted = wishes.iter().copied().find(differs_in_components).map(|(_, ty)| ty);
        let respelt =
            respelt.or_else(|| self.converted_name(*wishes.iter().find(|wish| differs_in_components(wish))?));
        let error = self.error(span, message);
        match (respelt, wanted) {
            (Some((span, text)), _) => error.fix(format!("write `{text}`"), span, text),
            (None, Some(ty)) => {
                error.note(format!("there is no implicit conversion here; convert with `{ty}(...)`"))
            }
            (None, None) => error,
        }
    }

    /// A variable's name in a constructor of `ty`. The checker has no other expression's text.
    fn converted_name(&self, (expr, ty): (ExprId, Type)) -> Option<(Span, String)> {
        let ExprKind::Variable(variable) = self.ast[expr].kind else { return None };
        let (name, span) = (self.ast.variable_name(variable), self.span(expr));
        ((span.end - span.start) as usize == name.len()).then(|| (span, format!("{ty}({name})")))
    }

    fn respell(&self, expr: ExprId, ty: Type) -> Option<(Span, String)> {
        let spelling = match self.ast[expr].kind {
            ExprKind::Unary(UnaryOp::Negate, operand) if ty == Type::FLOAT => {
                return self.respell(operand, ty);
            }
            ExprKind::Literal(Some(spelling)) => &self.ast[spelling],
            _ => return None,
        };
        let span = self.span(expr);
        // A literal from a macro has the range of the macro's name, and its text is elsewhere.
        if (span.end - span.start) as usize != spelling.len() {
            return None;
        }
        let whole = || {
            spelling.trim_end_matches('0').strip_suffix('.').filter(|digits| digits.parse::<i32>().is_ok())
        };
        let text = match (self.ty(expr), ty) {
            (Type::INT | Type::UINT, Type::FLOAT) => format!("{}.0", self.ast.constant_integer(expr)?),
            (Type::INT, Type::UINT) => format!("{spelling}u"),
            (Type::UINT, Type::INT) => spelling.trim_end_matches(['u', 'U']).to_owned(),
            (Type::FLOAT, Type::INT) => whole()?.to_owned(),
            _ => return None,
        };
        Some((span, text))
    }
}
