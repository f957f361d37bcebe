//! Gives a value the type that its use asks for.
//!
//! An expression keeps the type that it comes with until then, so that there are no more casts than are needed.

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_base::limits;
use shaderlens_eval as eval;
use shaderlens_ir::Id;
use shaderlens_types::{Scalar, Type, Value};
use smallvec::SmallVec;

use crate::lifter::{Binding, Lifter};

/// `ty` with integers of the same width that are signed, or that are not. Other types stay as they are.
pub(crate) fn with_sign(ty: Type, is_signed: bool) -> Type {
    let scalar = ty.scalar().filter(|scalar| scalar.is_integer());
    scalar.map_or(ty, |scalar| ty.with_scalar(Scalar::integer(scalar.bits(), is_signed)))
}

impl Lifter<'_> {
    pub(crate) fn value_as(&mut self, id: Id, ty: Type) -> Option<ExprId> {
        let is_unbound = matches!(self.bindings[id], Binding::None) && self.module[id].op.is_constant();
        let value = if is_unbound { self.constant_as(id, ty)? } else { self.value(id)? };
        self.convert(value, ty)
    }

    /// The value of `id`, with the type that the IR gives it.
    pub(crate) fn exact_value(&mut self, id: Id) -> Option<ExprId> {
        let ty = self.type_of(id)?;
        self.value_as(id, ty)
    }

    /// The value of `id`, with any integers read as signed or as unsigned.
    pub(crate) fn signed_value(&mut self, id: Id, is_signed: bool) -> Option<ExprId> {
        let ty = self.type_of(id)?;
        self.value_as(id, with_sign(ty, is_signed))
    }

    /// The value of the scalar or vector `id`, with components of type `scalar`.
    pub(crate) fn value_in(&mut self, id: Id, scalar: Scalar) -> Option<ExprId> {
        let ty = self.type_of(id)?;
        self.value_as(id, ty.with_scalar(scalar))
    }

    /// `expr` as a `to`, which has the same shape.
    #[inline]
    pub(crate) fn convert(&mut self, expr: ExprId, to: Type) -> Option<ExprId> {
        if self.ty_of(expr) == to { Some(expr) } else { self.convert_other(expr, to) }
    }

    fn convert_other(&mut self, expr: ExprId, to: Type) -> Option<ExprId> {
        let (ast, from) = (&self.ast, self.ty_of(expr));
        if let Some(scalar) = to.scalar() {
            return (from.with_scalar(scalar) == to).then(|| self.cast(expr, scalar));
        }
        // Arrays that specialisation constants size can differ in nothing but their ids.
        let counts = |ty| ast.dimensions(ty).map(|size| size.count());
        if ast.innermost(from) == ast.innermost(to) && counts(from).eq(counts(to)) {
            return Some(expr);
        }
        if ast.facts(to).has_opaque {
            return self.refuse(format!(
                "a `{}` that is used as a `{}`",
                ast.type_name(from),
                ast.type_name(to)
            ));
        }
        let count = self
            .part_count(to)
            .filter(|&count| self.part_count(from) == Some(count) && !matches!(to, Type::Reference(_)))?;
        self.spend_parts(count)?;
        let parts: Vec<ExprId> = match self.ast[expr].kind {
            ExprKind::Construct(list)
                if list.len() == count as usize && !matches!(from, Type::Reference(_)) =>
            {
                self.ast[list].to_vec()
            }
            _ => {
                let whole = if self.is_path(expr) { expr } else { self.stable(expr) };
                (0..count).map(|index| self.part_of_copy(whole, index)).collect::<Option<_>>()?
            }
        };
        self.body.tally.size += count;
        self.aggregate(to, &parts)
    }

    /// Counts the parts that whole structs and arrays are spelt out into.
    pub(crate) fn spend_parts(&mut self, count: u32) -> Option<()> {
        self.types.parts += u64::from(count);
        let limit = limits::EXPANDED_PARTS;
        if self.types.parts > limit as u64 {
            return self.fail(format!(
                "copying structs this large takes more than {limit} steps, which is the limit"
            ));
        }
        Some(())
    }

    /// A scalar, vector or matrix with its components converted to `to`.
    pub(crate) fn cast(&mut self, expr: ExprId, to: Scalar) -> ExprId {
        let (from, ty) = (self.ty_of(expr), self.ty_of(expr).with_scalar(to));
        if from == ty {
            return expr;
        }
        if let Some(values) = self.literal_values(expr) {
            let converted: SmallVec<[Value; 4]> =
                values.iter().map(|&value| eval::convert(value, to)).collect();
            return self.literal(ty, converted);
        }
        if let ExprKind::Construct(list) = self.ast[expr].kind
            && let [inner] = self.ast[list]
            && let Some(first) =
                self.ty_of(inner).scalar().filter(|&first| from.with_scalar(first) == self.ty_of(inner))
            && from.scalar().is_some_and(|between| is_needless(first, between, to))
        {
            return self.cast(inner, to);
        }
        self.build().construct(ty, &[expr])
    }
}

/// Whether converting from `first` to `last` gives the same without the step to `between`.
fn is_needless(first: Scalar, between: Scalar, last: Scalar) -> bool {
    let is_like = |other: Scalar| other.is_integer() && other.bits() == between.bits();
    first == Scalar::Bool || between.is_integer() && is_like(first) && (is_like(last) || last == Scalar::Bool)
}
