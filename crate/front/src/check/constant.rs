//! The values of constant expressions. The arithmetic itself is the evaluator's.

use shaderlens_ast::{ArraySize, Ast, Constness, ExprId, ExprKind, LayoutKey, VariableId};
use shaderlens_base::{List, Span, limits};
use shaderlens_eval::{self as eval, Operand};
use shaderlens_types::{BinaryOp, Scalar, Type, Value};
use smallvec::SmallVec;

use super::Checker;

fn operand(ast: &Ast, expr: ExprId) -> Operand<'_> {
    Operand { ty: ast[expr].ty, values: &ast[ast[expr].value] }
}

fn operands(ast: &Ast, list: List<ExprId>) -> SmallVec<[Operand<'_>; 4]> {
    ast[list].iter().map(|&expr| operand(ast, expr)).collect()
}

impl Checker<'_> {
    /// Gives `id` its value, if it has one. None of its operands is less constant than `constness`.
    pub(super) fn evaluate(&mut self, id: ExprId, constness: Constness) {
        if constness == Constness::Specialization && !self.can_specialize(id) {
            return;
        }
        if let Some(value) = self.part_of_operand(id).or_else(|| self.compute(id)) {
            (self.ast[id].value, self.ast[id].constness) = (value, constness);
        }
    }

    /// The value of an expression that only picks among its operands, which needs no copy.
    fn part_of_operand(&self, id: ExprId) -> Option<List<Value>> {
        let ast = &self.ast;
        let size = |ty| ast.facts(ty).scalars as usize;
        match ast[id].kind {
            ExprKind::Conditional(condition, then, otherwise) => Some(
                ast[if ast[ast[condition].value] == [Value::Bool(true)] { then } else { otherwise }].value,
            ),
            ExprKind::Sequence(list) if !self.at_least(300, 120) => Some(ast[*ast[list].last()?].value),
            ExprKind::Index(base, index) => {
                let size = size(ast[id].ty);
                Some(ast[base].value.slice(ast.constant_integer(index)? as usize * size, size))
            }
            ExprKind::Member(base, index) => {
                let Type::Struct(container) = ast[base].ty else { return None };
                let offset =
                    ast.fields_of(container)[..index as usize].iter().map(|field| size(field.ty)).sum();
                Some(ast[base].value.slice(offset, size(ast[id].ty)))
            }
            _ => None,
        }
    }

    fn compute(&mut self, id: ExprId) -> Option<List<Value>> {
        if let ExprKind::Binary(_, left, _) = self.ast[id].kind
            && matches!(self.ty(left), Type::Array(_) | Type::Struct(_))
        {
            self.charge_constant(self.ty(left), self.span(id))?;
        }
        let (ast, out) = (&self.ast, &mut self.values);
        let (ty, span) = (ast[id].ty, ast[id].span);
        let mut undefined = None;
        out.clear();
        match ast[id].kind {
            ExprKind::Unary(op, value) if !op.writes() => eval::unary(op, operand(ast, value), out),
            ExprKind::Binary(op, left, right) => {
                undefined = eval::binary(op, operand(ast, left), operand(ast, right), out)
            }
            ExprKind::Swizzle(base, swizzle) => {
                out.extend(swizzle.lanes().iter().map(|&lane| ast[ast[base].value][usize::from(lane)]));
            }
            ExprKind::Convert(value) => eval::construct(ty, &[operand(ast, value)], out),
            ExprKind::Construct(list) | ExprKind::InitializerList(list) => match ty {
                Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => {
                    eval::construct(ty, &operands(ast, list), out)
                }
                Type::Array(_) | Type::Struct(_) => return self.concatenate(list, ty, span),
                _ => return None,
            },
            ExprKind::Builtin { function, arguments, writes: 0 } if !arguments.is_empty() => {
                eval::call(function, &operands(ast, arguments), ty, out).ok()?;
            }
            _ => return None,
        }
        if let Some(undefined) = undefined {
            self.warning(span, format!("this has no defined result: {undefined}"));
        }
        Some(self.ast.values.add(self.values.iter().copied()))
    }

    /// The value of an array or struct that is made of `parts`.
    fn concatenate(&mut self, parts: List<ExprId>, ty: Type, span: Span) -> Option<List<Value>> {
        self.charge_constant(ty, span)?;
        self.values.extend(self.ast[parts].iter().flat_map(|&part| &self.ast[self.ast[part].value]));
        Some(self.ast.values.add(self.values.iter().copied()))
    }

    /// Counts a constant array or struct that is made or compared, since either reads all of it.
    fn charge_constant(&mut self, ty: Type, span: Span) -> Option<()> {
        let limit = limits::CONSTANT_SCALARS;
        self.constant_scalars = self.constant_scalars.saturating_add(self.ast.facts(ty).scalars);
        if self.constant_scalars > limit as u64 {
            self.give_up(
                span,
                format!("the shader's constants hold more than {limit} numbers, which is the limit"),
            );
            return None;
        }
        Some(())
    }

    /// Whether SPIR-V can compute `id` from specialisation constants. It has no floating-point arithmetic for that.
    fn can_specialize(&self, id: ExprId) -> bool {
        let ty = self.ty(id);
        let is_float = |ty: Type| ty.scalar().is_some_and(Scalar::is_float);
        let is_integral = |expr| self.ty(expr).scalar().is_some_and(|scalar| !scalar.is_float());
        let converts =
            |from| is_float(self.ty(from)) == is_float(ty) && !matches!(self.ty(from), Type::Matrix(..));
        match self.ast[id].kind {
            ExprKind::Unary(_, operand) => is_integral(operand),
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                is_integral(left) && matches!(self.ty(left), Type::Scalar(_))
            }
            ExprKind::Binary(_, left, _) => is_integral(left),
            ExprKind::Conditional(..) => matches!(ty, Type::Scalar(_) | Type::Vector(..)),
            ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
            ExprKind::Convert(operand) => converts(operand),
            ExprKind::Construct(list) | ExprKind::InitializerList(list) => {
                ty.scalar().is_none()
                    || self.ast[list].iter().all(|&part| self.ast.constant(part).is_some() || converts(part))
            }
            _ => false,
        }
    }

    /// Gives `.length()` its value, which does not depend on that of `base`.
    pub(super) fn evaluate_length(&mut self, id: ExprId, base: ExprId) {
        let (count, constness) = match self.ty(base) {
            Type::Array(array) => match self.ast[array].size {
                ArraySize::Fixed(count) => (count, Constness::Constant),
                ArraySize::Specialized(_, count) => (count, Constness::Specialization),
                ArraySize::Unsized => return,
            },
            Type::Vector(_, count) | Type::Matrix(_, count, _) => (count.into(), Constness::Constant),
            _ => return,
        };
        if !self.ast.has_side_effects(base) {
            let value = self.ast.values.add([Value::Int(count.into())]);
            (self.ast[id].value, self.ast[id].constness) = (value, constness);
        }
    }

    /// Gives the address `id` a value if `reference` was made from a constant of its type. References themselves have no
    /// constant form.
    pub(super) fn evaluate_address(&mut self, id: ExprId, mut reference: ExprId) {
        while matches!(self.ty(reference), Type::Reference(_)) {
            reference = match self.ast[reference].kind {
                ExprKind::Construct(list) => self.ast[list][0],
                ExprKind::Conditional(condition, then, otherwise) => match self.ast.constant(condition) {
                    Some([Value::Bool(holds)]) => {
                        if *holds {
                            then
                        } else {
                            otherwise
                        }
                    }
                    _ => return,
                },
                _ => return,
            };
        }
        if self.ast.constant(reference).is_some() && self.ty(reference) == self.ty(id) {
            (self.ast[id].value, self.ast[id].constness) = (self.ast[reference].value, Constness::Constant);
        }
    }

    pub(super) fn is_specialization_constant(&self, variable: VariableId) -> bool {
        self.ast.layout_has(self.ast[variable].qualifiers.layout, LayoutKey::ConstantId)
    }

    /// The value of `expr`, which `what` says must be a constant integer. Reports it if it is not.
    pub(super) fn expect_constant_integer(&mut self, expr: ExprId, what: &str) -> Option<i128> {
        let value = self.ast.constant_integer(expr);
        if value.is_none() {
            self.not_constant_integer(expr, what);
        }
        value
    }

    #[cold]
    pub(super) fn not_constant_integer(&mut self, expr: ExprId, what: &str) {
        match self.ty(expr) {
            Type::Error => {}
            Type::Scalar(scalar) if scalar.is_integer() => self.not_constant(expr, what),
            other => {
                _ = self
                    .error(self.span(expr), format!("{what} must be an integer, not {}", self.quoted(other)))
            }
        }
    }

    /// Reports that `what` must be a constant expression, and points at the part of `expr` that is not one.
    #[cold]
    pub(super) fn not_constant(&mut self, expr: ExprId, what: &str) {
        let mut culprit = None;
        self.ast.walk_expr(expr, |part| {
            let is_suspect = culprit.is_none() && self.ast[part].constness != Constness::Constant;
            let name = match self.ast[part].kind {
                ExprKind::Variable(variable) if self.is_specialization_constant(variable) => {
                    format!("`{}` is a specialisation constant", self.ast.variable_name(variable))
                }
                ExprKind::Variable(variable) => {
                    format!("`{}` is not a constant", self.ast.variable_name(variable))
                }
                ExprKind::Call(function, _) => {
                    format!("a call of `{}` is never constant", &self.ast[self.ast[function].name])
                }
                _ => return is_suspect,
            };
            culprit = culprit.take().or(is_suspect.then_some((self.ast[part].span, name)));
            false
        });
        let error = self.error(self.span(expr), format!("{what} must be a constant expression"));
        if let Some((span, reason)) = culprit {
            error.note_at(span, reason);
        }
    }
}
