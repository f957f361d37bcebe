//! Makes expressions in their simplest forms. Each takes over the nodes that it is given.

use shaderlens_ast::{Constness, Expr, ExprId, ExprKind, PrecisionSource, Swizzle};
use shaderlens_builtins::{Function, ResultPrecision, Signature};
use shaderlens_eval as eval;
use shaderlens_types::{BinaryOp, Direction, Scalar, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::Exprs;
use crate::lifter::Lifter;

type Values = SmallVec<[Value; 4]>;

/// Whether two components are the same, with the zeros told apart.
fn is_same(first: Value, second: Value) -> bool {
    match (first, second) {
        (Value::Float(first), Value::Float(second)) => first.to_bits() == second.to_bits(),
        _ => first == second,
    }
}

impl Lifter<'_> {
    pub(crate) fn literal(&mut self, ty: Type, values: impl IntoIterator<Item = Value>) -> ExprId {
        let (value, constness) = (self.ast.values.add(values), Constness::Constant);
        let plain = Expr::new(ExprKind::Literal(None), ty, self.span);
        self.ast.exprs.push(Expr { value, constness, precision_source: PrecisionSource::Consumer, ..plain })
    }

    /// The components of `expr`, if it is a literal.
    pub(crate) fn literal_values(&self, expr: ExprId) -> Option<&[Value]> {
        self.ast.constant(expr).filter(|_| self.ast[expr].kind == ExprKind::Literal(None))
    }

    /// Whether `expr` is a literal with `number` in each component.
    pub(crate) fn is_number(&self, expr: ExprId, number: f64) -> bool {
        let is_it = |&value: &Value| eval::to_f64(value).to_bits() == number.to_bits();
        self.literal_values(expr).is_some_and(|values| values.iter().all(is_it))
    }

    /// Whether `expr` is a literal, or a part of a variable that such expressions pick.
    pub(crate) fn is_path(&self, expr: ExprId) -> bool {
        match self.ast[expr].kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) => true,
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) | ExprKind::NonUniform(base) => {
                self.is_path(base)
            }
            ExprKind::Index(base, index) => self.is_path(base) && self.is_plain(index),
            _ => false,
        }
    }

    /// Whether `expr` is such a path, or one that is converted or spread over a vector.
    pub(crate) fn is_plain(&self, expr: ExprId) -> bool {
        match self.ast[expr].kind {
            ExprKind::Construct(list) => matches!(self.ast[list], [only] if self.is_plain(only)),
            _ => self.is_path(expr),
        }
    }

    /// Whether both are the same plain expression.
    pub(crate) fn are_same(&self, first: ExprId, second: ExprId) -> bool {
        use ExprKind::{Construct, Index, Literal, Member, NonUniform, Swizzle, Variable};
        let ast = &self.ast;
        ast[first].ty == ast[second].ty
            && match (ast[first].kind, ast[second].kind) {
                (Variable(one), Variable(other)) => one == other,
                (Literal(_), Literal(_)) => {
                    ast[ast[first].value].iter().zip(&ast[ast[second].value]).all(|(&a, &b)| is_same(a, b))
                }
                (Member(one, a), Member(other, b)) => a == b && self.are_same(one, other),
                (Swizzle(one, a), Swizzle(other, b)) => a == b && self.are_same(one, other),
                (Index(one, a), Index(other, b)) => self.are_same(one, other) && self.are_same(a, b),
                (NonUniform(one), NonUniform(other)) => self.are_same(one, other),
                (Construct(one), Construct(other)) => {
                    matches!((&ast[one], &ast[other]), (&[a], &[b]) if self.are_same(a, b))
                }
                _ => false,
            }
    }

    /// `lanes` of a vector, or copies of a scalar.
    pub(crate) fn swizzle(&mut self, base: ExprId, lanes: &[u8]) -> Option<ExprId> {
        let (Type::Scalar(scalar) | Type::Vector(scalar, _)) = self.ty_of(base) else { return None };
        let size = self.ty_of(base).components() as u8;
        if !(1..=4).contains(&lanes.len()) || lanes.iter().any(|&lane| lane >= size) {
            return None;
        }
        if lanes.iter().copied().eq(0..size) {
            return Some(base);
        }
        let ty = Type::vector(scalar, lanes.len() as u8);
        if let Some(values) = self.literal_values(base) {
            let picked: Values = lanes.iter().map(|&lane| values[usize::from(lane)]).collect();
            return Some(self.literal(ty, picked));
        }
        let kind = self.ast[base].kind;
        match kind {
            _ if size == 1 => Some(self.build().construct(ty, &[base])),
            ExprKind::Swizzle(inner, first) => {
                let through: SmallVec<[u8; 4]> =
                    lanes.iter().map(|&lane| first.lanes()[usize::from(lane)]).collect();
                self.swizzle(inner, &through)
            }
            _ if let Some(only) = self.spread_scalar(base) => self.swizzle(only, &[0; 4][..lanes.len()]),
            _ => Some(self.build().swizzle(base, lanes)),
        }
    }

    /// The scalar that `vector` has in each component, if it is written so.
    pub(crate) fn spread_scalar(&mut self, vector: ExprId) -> Option<ExprId> {
        let Type::Vector(scalar, _) = self.ty_of(vector) else { return None };
        let ty = Type::Scalar(scalar);
        match self.ast[vector].kind {
            ExprKind::Construct(list) => match self.ast[list] {
                [only] if self.ty_of(only) == ty => Some(only),
                _ => None,
            },
            ExprKind::Swizzle(base, swizzle) => {
                let (first, others) = swizzle.lanes().split_first()?;
                others.iter().all(|lane| lane == first).then(|| self.build().swizzle(base, &[*first]))
            }
            _ => {
                let (&first, others) = self.literal_values(vector)?.split_first()?;
                others.iter().all(|&other| is_same(other, first)).then(|| self.literal(ty, [first]))
            }
        }
    }

    /// The vector, or the scalar, with the components of `parts`, which have the type `scalar`.
    pub(crate) fn vector(&mut self, scalar: Scalar, parts: &[ExprId]) -> Option<ExprId> {
        let mut joined = Exprs::new();
        for &part in parts {
            match joined.last().and_then(|&last| self.joined_swizzles(last, part)) {
                Some((base, lanes)) => *joined.last_mut()? = self.swizzle(base, &lanes)?,
                None => joined.push(part),
            }
        }
        let size = joined.iter().map(|&part| self.ty_of(part).components()).sum::<usize>();
        let ty = Type::vector(scalar, u8::try_from(size).ok().filter(|size| (1..=4).contains(size))?);
        let values: Option<SmallVec<[&[Value]; 4]>> =
            joined.iter().map(|&part| self.literal_values(part)).collect();
        let values: Option<Values> = values.map(|values| values.into_iter().flatten().copied().collect());
        Some(match (values, &mut joined[..]) {
            (_, &mut [only]) => only,
            (Some(values), _) => self.literal(ty, values),
            (None, parts) => {
                self.protect_literals(parts);
                self.build().construct(ty, parts)
            }
        })
    }

    fn joined_swizzles(&self, first: ExprId, second: ExprId) -> Option<(ExprId, SmallVec<[u8; 4]>)> {
        let parts = |expr: ExprId| -> Option<(ExprId, Swizzle)> {
            if let ExprKind::Swizzle(base, swizzle) = self.ast[expr].kind {
                Some((base, swizzle))
            } else {
                None
            }
        };
        let ((base, one), (other_base, other)) = (parts(first)?, parts(second)?);
        self.are_same(base, other_base)
            .then(|| (base, one.lanes().iter().chain(other.lanes()).copied().collect()))
    }

    /// `left op right`, at the precision of the instruction in hand.
    pub(crate) fn binary(&mut self, mut op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        use BinaryOp::{
            Add, And, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Or, ShiftLeft, ShiftRight,
            Subtract, Xor,
        };
        let mut operands = [left, right];
        match op {
            And | Or | Xor => {}
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual => self.protect_range(&mut operands),
            ShiftLeft | ShiftRight => self.raise(&mut operands[..1]),
            _ => self.raise(&mut operands),
        }
        let opposite = match (op, self.literal_values(right)) {
            (Add, Some(&[Value::Int(value @ -127..0)])) => Some(Value::Int(-value)),
            (Add, Some(&[Value::Float(value)])) if value < 0.0 => Some(Value::Float(-value)),
            _ => None,
        };
        if let Some(opposite) = opposite {
            (op, operands[1]) = (Subtract, self.literal(self.ty_of(right), [opposite]));
        }
        let expr = self.build().binary(op, operands[0], operands[1]);
        if let ShiftLeft | ShiftRight = op {
            self.ast[expr].precision = self.ast.own_precision(operands[0]);
        }
        expr
    }

    /// The opposite of a `bool`.
    pub(crate) fn negate(&mut self, condition: ExprId) -> ExprId {
        use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        if let Some(&[Value::Bool(holds)]) = self.literal_values(condition) {
            return self.build().bool(!holds);
        }
        let opposite = match self.ast[condition].kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return operand,
            ExprKind::Binary(op, left, right) => {
                // A NaN is neither less nor greater.
                let is_ordered = !self.ty_of(left).scalar().is_some_and(Scalar::is_float);
                let pairs = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual)];
                let pairs = pairs
                    .into_iter()
                    .take(if is_ordered { 3 } else { 1 })
                    .flat_map(|(a, b)| [(a, b), (b, a)]);
                pairs
                    .into_iter()
                    .find(|pair| pair.0 == op)
                    .map(|(_, opposite)| ExprKind::Binary(opposite, left, right))
            }
            _ => None,
        };
        match opposite {
            Some(kind) => self.ast.exprs.push(Expr::new(kind, Type::BOOL, self.ast[condition].span)),
            None => self.ast.build(self.ast[condition].span).unary(UnaryOp::Not, condition),
        }
    }

    /// `condition ? yes : no`, or the operator or conversion that means the same.
    pub(crate) fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> ExprId {
        let truth = |expr: ExprId| match self.literal_values(expr) {
            Some(&[Value::Bool(holds)]) if self.ty_of(expr) == Type::BOOL => Some(holds),
            _ => None,
        };
        let (op, is_negated, other) = match (truth(yes), truth(no)) {
            (Some(true), Some(false)) => return condition,
            (Some(false), Some(true)) => return self.negate(condition),
            (_, Some(false)) => (BinaryOp::And, false, yes),
            (_, Some(true)) => (BinaryOp::Or, true, yes),
            (Some(true), _) => (BinaryOp::Or, false, no),
            (Some(false), _) => (BinaryOp::And, true, no),
            _ if matches!(self.ty_of(yes), Type::Scalar(_))
                && self.is_number(yes, 1.0)
                && self.is_number(no, 0.0) =>
            {
                let ty = self.ty_of(yes);
                return self.build().construct(ty, &[condition]);
            }
            _ => {
                return match self.ast[condition].kind {
                    ExprKind::Unary(UnaryOp::Not, opposite) => self.build().conditional(opposite, no, yes),
                    _ => self.build().conditional(condition, yes, no),
                };
            }
        };
        let condition = if is_negated { self.negate(condition) } else { condition };
        self.build().binary(op, condition, other)
    }

    fn types_of(&self, arguments: &[ExprId]) -> SmallVec<[Type; 8]> {
        arguments.iter().map(|&argument| self.ast.innermost(self.ty_of(argument))).collect()
    }

    /// The spelling and the overload of `function` that the language has without a further extension.
    pub(crate) fn overload(&self, function: Function, arguments: &[ExprId]) -> Option<(Function, Signature)> {
        let (language, types) = (&self.ast.language, self.types_of(arguments));
        let spelt = |spelling: Function| Some((spelling, spelling.exact(language, &types)?));
        spelt(function).or_else(|| spelt(function.spelling_in(language, &types)?))
    }

    /// A call of a built-in function, at the precision of the instruction in hand.
    pub(crate) fn call(&mut self, function: Function, arguments: &[ExprId]) -> Option<ExprId> {
        let found = self.overload(function, arguments).or_else(|| {
            let (types, requirements) =
                (self.types_of(arguments), function.requirements().map(|(needs, _)| needs));
            Some((function, self.find_with(requirements, |language| function.exact(language, &types))?))
        });
        let Some((function, signature)) = found else {
            let types: Vec<_> =
                arguments.iter().map(|&argument| self.ast.type_name(self.ty_of(argument))).collect();
            let stage = self.ast.language.stage.description();
            return self.refuse(format!("`{function}({})` in a {stage} shader", types.join(", ")));
        };
        let mut arguments = SmallVec::<[ExprId; 8]>::from_slice(arguments);
        let (precision, precision_source) = match signature.precision {
            ResultPrecision::Fixed(precision) => {
                (self.best_precision.and(Some(precision)), PrecisionSource::Declaration)
            }
            ResultPrecision::Arguments(mask) => {
                (self.raise_arguments(&mut arguments, mask, &signature), PrecisionSource::Operands)
            }
        };
        let written =
            (0..).zip(&signature.parameters).filter(|(_, parameter)| parameter.direction != Direction::In);
        let writes = written.fold(0, |writes, (position, _): (u16, _)| writes | 1 << position);
        let kind = ExprKind::Builtin { function, writes, arguments: self.ast.expr_lists.add(arguments) };
        let precision = precision.filter(|_| signature.result.takes_precision());
        Some(self.ast.exprs.push(Expr {
            precision,
            precision_source,
            ..Expr::new(kind, signature.result, self.span)
        }))
    }
}
