//! Precision: the defaults, and how operations get theirs (GLSL ES 3.00, section 4.5.2).
//!
//! An operation runs at the highest precision of its operands. What has none of its own, such as a literal, borrows
//! that of whatever uses it.

use shaderlens_ast::{ExprId, ExprKind, PrecisionSource, Qualifiers, StmtKind};
use shaderlens_base::Span;
use shaderlens_types::{BinaryOp, Dim, Image, ImageKind, Precision, Scalar, Type};
use smallvec::SmallVec;

use super::{Checker, Specifiers};

impl Checker<'_> {
    pub fn default_precision_statement(&mut self, precision: Precision, ty: Type, span: Span) -> StmtKind {
        match ty {
            Type::FLOAT => self.scopes.precisions.float = Some(precision),
            Type::INT => self.scopes.precisions.int = precision,
            Type::Error => {}
            _ if ty.is_opaque() && ty.takes_precision() => {
                self.check_counter_precision(ty, precision, span);
                self.scopes.set_opaque_precision(ty, precision);
            }
            _ => {
                let message = format!(
                    "a default precision is for `float`, `int` or an opaque type, not {}",
                    self.quoted(ty)
                );
                self.error(span, message);
            }
        }
        StmtKind::Precision(precision, ty)
    }

    fn check_counter_precision(&mut self, ty: Type, precision: Precision, span: Span) {
        if ty == Type::AtomicCounter && precision != Precision::High {
            self.error(span, "an atomic counter is always `highp`");
        }
    }

    /// The default precision of `ty`, which is not an array.
    fn default_precision(&self, ty: Type) -> Option<Precision> {
        match ty.scalar() {
            Some(Scalar::Float) => self.scopes.precisions.float,
            Some(Scalar::Int | Scalar::Uint) => Some(self.scopes.precisions.int),
            _ if !ty.takes_precision() => None,
            _ => self.scopes.opaque_precision(ty).or(match ty {
                Type::Image(image) if self.is_es() => {
                    let is_plain =
                        |dim| image == Image::new(image.kind, dim) && image.kind <= ImageKind::Texture;
                    [Dim::D2, Dim::Cube, Dim::External].into_iter().any(is_plain).then_some(Precision::Low)
                }
                _ => Some(Precision::High),
            }),
        }
    }

    /// Sets the precision of something of type `ty` that is declared with `specifiers`.
    #[inline]
    pub(super) fn declare_precision(
        &mut self,
        qualifiers: &mut Qualifiers,
        specifiers: &Specifiers,
        ty: Type,
        span: Span,
    ) {
        let element = self.ast.innermost(ty);
        if let Some(precision) = specifiers.precision {
            if !element.takes_precision() && element != Type::Error {
                self.error(
                    specifiers.span,
                    format!("{} cannot have a precision qualifier", self.quoted(element)),
                );
                return;
            }
            self.check_counter_precision(element, precision, span);
        }
        if self.has_precision && element.takes_precision() {
            qualifiers.precision_is_written = specifiers.precision.is_some();
            qualifiers.precision = specifiers
                .precision
                .or_else(|| self.default_precision(element))
                .or_else(|| self.no_default(element, span));
        }
    }

    /// Reports a type that has no default precision, and gives it one so that it is reported only once.
    #[cold]
    fn no_default(&mut self, ty: Type, span: Span) -> Option<Precision> {
        let ty = if ty.is_opaque() { ty } else { Type::FLOAT };
        let (statement, at) = (format!("precision highp {ty};"), Span::at(self.first_token.start));
        let lacks_version = self.version_span.is_none();
        let error =
            self.error(span, format!("this needs a precision, because `{ty}` has no default one here"));
        error.fix(format!("add `{statement}`"), at, format!("{statement}\n"));
        if lacks_version {
            error.note("without `#version` this is GLSL ES; if it is for desktop OpenGL, start it with `#version 120`");
        }
        self.default_precision_statement(Precision::High, ty, span);
        Some(Precision::High)
    }

    /// Gives the new node `id` its precision. `highest` is the highest among its operands.
    #[inline]
    pub(super) fn infer_precision(&mut self, id: ExprId, highest: Option<Precision>) {
        let precision_of = |expr: ExprId| self.ast[expr].precision;
        let precision = match self.ast[id].kind {
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, first, second)
            | ExprKind::Assign(Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight), first, second)
            | ExprKind::Index(first, second) => {
                let precision = precision_of(first);
                self.settle_precision(second);
                precision
            }
            ExprKind::Assign(_, target, value) => {
                let precision = precision_of(target);
                self.lend_precision(value, precision);
                precision
            }
            ExprKind::Sequence(list) => self.ast[list].last().copied().and_then(precision_of),
            // These have rules of their own, which their builders apply.
            ExprKind::Member(..) | ExprKind::Call(..) | ExprKind::Builtin { .. } | ExprKind::Length(_) => {
                return;
            }
            ExprKind::Construct(_) | ExprKind::InitializerList(_)
                if matches!(self.ty(id), Type::Struct(_)) =>
            {
                return;
            }
            _ => {
                self.share_precision(id, highest);
                highest
            }
        };
        self.set_precision(id, precision, PrecisionSource::Operands);
    }

    #[inline]
    fn takes_precision(&self, expr: ExprId) -> bool {
        self.ast.innermost(self.ty(expr)).takes_precision()
    }

    #[inline]
    pub(super) fn set_precision(
        &mut self,
        expr: ExprId,
        precision: Option<Precision>,
        source: PrecisionSource,
    ) {
        if self.has_precision && self.takes_precision(expr) {
            (self.ast[expr].precision, self.ast[expr].precision_source) = (precision, source);
        }
    }

    /// Lends the precision of the operation `id` to those of its operands that have none.
    #[inline]
    pub(super) fn share_precision(&mut self, id: ExprId, precision: Option<Precision>) {
        if precision.is_none() && self.takes_precision(id) {
            return;
        }
        let mut borrowers: SmallVec<[ExprId; 4]> = SmallVec::new();
        self.ast.for_each_operand(id, |operand| {
            if self.ast[operand].precision.is_none() && self.takes_precision(operand) {
                borrowers.push(operand);
            }
        });
        for operand in borrowers {
            match precision {
                Some(_) => self.lend_precision(operand, precision),
                None => self.settle_precision(operand),
            }
        }
    }

    /// Gives `precision` to `expr` and the operations inside it, as far as they have none.
    #[inline]
    pub(super) fn lend_precision(&mut self, expr: ExprId, precision: Option<Precision>) {
        if precision.is_some() && self.ast[expr].precision.is_none() {
            self.spread_precision(expr, precision, PrecisionSource::Consumer);
        }
    }

    /// Falls back on the default precision for an expression whose consumer has none to lend.
    #[inline]
    pub(super) fn settle_precision(&mut self, expr: ExprId) {
        if self.has_precision && self.ast[expr].precision.is_none() {
            let default =
                self.default_precision(self.ast.innermost(self.ty(expr))).unwrap_or(Precision::High);
            self.spread_precision(expr, Some(default), PrecisionSource::Default);
        }
    }

    fn spread_precision(&mut self, root: ExprId, precision: Option<Precision>, source: PrecisionSource) {
        let mut pending: SmallVec<[ExprId; 8]> = smallvec::smallvec![root];
        while let Some(expr) = pending.pop() {
            if self.ast[expr].precision.is_none() && self.takes_precision(expr) {
                (self.ast[expr].precision, self.ast[expr].precision_source) = (precision, source);
                self.ast.for_each_operand(expr, |operand| pending.push(operand));
            }
        }
    }
}
