//! Operators, comparisons, selections, and the built-in functions that compute from their arguments alone.

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_base::Extension;
use shaderlens_builtins::Function;
use shaderlens_ir::{Action, Meaning};
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp, Value};
use smallvec::SmallVec;
use spirv::GlslStd450Op as Glsl;

use super::convert::with_sign;
use super::{Exprs, Operands};
use crate::body::Effects;
use crate::lifter::Lifter;

/// The operator that compares scalars as `function` compares vectors.
fn comparison(function: Function) -> Option<BinaryOp> {
    Some(match function {
        Function::Equal => BinaryOp::Equal,
        Function::NotEqual => BinaryOp::NotEqual,
        Function::LessThan => BinaryOp::Less,
        Function::LessThanEqual => BinaryOp::LessEqual,
        Function::GreaterThan => BinaryOp::Greater,
        Function::GreaterThanEqual => BinaryOp::GreaterEqual,
        _ => return None,
    })
}

/// Whether the result has the same bits for signed operands as for unsigned ones.
fn ignores_sign(action: Action) -> bool {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Multiply, ShiftLeft, Subtract};
    use Function::{BitCount, BitfieldInsert, BitfieldReverse, Equal, FindLSB, NotEqual};
    matches!(
        action,
        Action::Unary(_)
            | Action::Binary(Add | Subtract | Multiply | BitAnd | BitOr | BitXor | ShiftLeft)
            | Action::Call(Equal | NotEqual | BitCount | BitfieldInsert | BitfieldReverse | FindLSB)
    )
}

impl Lifter<'_> {
    pub(super) fn arithmetic(&mut self, it: Operands, meaning: Meaning) -> Option<ExprId> {
        match meaning.action {
            Action::Select => return self.select(it),
            Action::Binary(op @ (BinaryOp::BitAnd | BinaryOp::BitOr))
                if it.ty.scalar() == Some(Scalar::Bool) =>
            {
                return self.logic(it, if op == BinaryOp::BitAnd { BinaryOp::And } else { BinaryOp::Or });
            }
            _ => {}
        }
        let mut operands = self.typed_operands(it, meaning)?;
        match (meaning.action, &mut operands[..]) {
            (Action::Unary(UnaryOp::Not), &mut [operand]) => self.not(operand),
            (Action::Unary(op), operands @ [_]) => {
                let is_float = it.ty.scalar()?.is_float();
                if !is_float {
                    self.raise(operands);
                }
                Some(self.build().unary(op, operands[0]))
            }
            (Action::Binary(op), &mut [left, right]) => self.operator(op, left, right),
            (Action::Convert, operands @ [_]) => {
                let (from, to) = (self.ty_of(operands[0]).scalar()?, it.ty.scalar()?);
                self.raise(operands);
                let to = if from.is_float() {
                    with_sign(Type::Scalar(to), meaning.is_signed).scalar()?
                } else {
                    to
                };
                Some(self.cast(operands[0], to))
            }
            (Action::Call(function), &mut [left, right]) if comparison(function).is_some() => {
                self.compare(function, left, right)
            }
            (Action::Unless(function), &mut [left, right]) => {
                let opposite = self.compare(function, left, right)?;
                self.not(opposite)
            }
            (Action::Call(function), arguments) => self.math(function, arguments),
            _ => None,
        }
    }

    /// The operands, whose integers all have the sign that the operation reads them with.
    fn typed_operands(&mut self, it: Operands, Meaning { action, mut is_signed }: Meaning) -> Option<Exprs> {
        let mut operands = Exprs::new();
        for id in it.ids() {
            operands.push(self.value(id)?);
        }
        // Counts of bits have types of their own.
        let alike = match action {
            Action::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            | Action::Call(Function::BitfieldExtract) => 1,
            Action::Call(Function::BitfieldInsert) => 2,
            _ => operands.len(),
        };
        if ignores_sign(action) {
            let variable =
                operands.iter().take(alike).filter(|&&operand| self.literal_values(operand).is_none());
            let signs: SmallVec<[bool; 4]> =
                variable.filter_map(|&it| Some(self.ty_of(it).scalar()?.is_signed())).collect();
            let own = it.ty.scalar()?.is_signed();
            is_signed = if signs.contains(&own) { own } else { signs.first().copied().unwrap_or(own) };
        }
        for (position, (operand, id)) in operands.iter_mut().zip(it.ids()).enumerate() {
            let (own, ty) = (self.ty_of(*operand), self.type_of(id)?);
            let ty = match action {
                _ if position < alike => with_sign(ty, is_signed),
                Action::Call(_) => Type::INT,
                _ if own.scalar()?.is_integer() => own,
                _ => ty,
            };
            *operand = self.convert(*operand, ty)?;
        }
        Some(operands)
    }

    fn operator(&mut self, mut op: BinaryOp, mut left: ExprId, mut right: ExprId) -> Option<ExprId> {
        let scalar = self.ty_of(left).scalar()?;
        if op == BinaryOp::Modulo && scalar.is_float() {
            return self.math(Function::Mod, &mut [left, right]);
        }
        if let (Type::Vector(..), Type::Vector(..)) = (self.ty_of(left), self.ty_of(right)) {
            match self.spread_scalar(right) {
                Some(only) => right = only,
                None if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => {}
                None => left = self.spread_scalar(left).unwrap_or(left),
            }
        }
        let language = &self.ast.language;
        let has_shifts = language.version.at_least(300, 130) || language.enables(Extension::GpuShader4);
        if op == BinaryOp::ShiftLeft && !has_shifts {
            let factor = |count: &Value| {
                Some(Value::Int(1i32.checked_shl(count.as_integer()?.try_into().ok()?)?.into()))
            };
            let factors: SmallVec<[Value; 4]> =
                self.literal_values(right)?.iter().map(factor).collect::<Option<_>>()?;
            (op, right) = (BinaryOp::Multiply, self.literal(with_sign(self.ty_of(right), true), factors));
        }
        match self.ast[left].kind {
            // As `gl_InstanceID` is lowered.
            ExprKind::Binary(BinaryOp::Add, first, added)
                if op == BinaryOp::Subtract
                    && scalar.is_integer()
                    && self.are_same(added, right)
                    && self.ty_of(first) == self.ty_of(left) =>
            {
                Some(first)
            }
            _ => Some(self.binary(op, left, right)),
        }
    }

    fn math(&mut self, function: Function, arguments: &mut [ExprId]) -> Option<ExprId> {
        use Function::{All, Any, Clamp, Equal, Max, Min, Mix, Mod, NotEqual, Smoothstep, Step};
        let can_be_scalars = match function {
            Min | Max | Mod => 1..2,
            Clamp => 1..3,
            Mix => 2..3,
            Step => 0..1,
            Smoothstep => 0..2,
            _ => 0..0,
        };
        let spread = arguments.get_mut(can_be_scalars)?;
        if let Some(scalars) =
            spread.iter().map(|&vector| self.spread_scalar(vector)).collect::<Option<Exprs>>()
        {
            spread.copy_from_slice(&scalars);
        }
        match (function, self.ast[*arguments.first()?].kind) {
            (All, ExprKind::Builtin { function: inner @ Equal, arguments, .. })
            | (Any, ExprKind::Builtin { function: inner @ NotEqual, arguments, .. }) => {
                let [left, right] = self.ast[arguments] else { return None };
                Some(self.build().binary(comparison(inner)?, left, right))
            }
            _ => self.call(function, arguments),
        }
    }

    /// A comparison of two scalars, or of two vectors by component.
    fn compare(&mut self, function: Function, left: ExprId, right: ExprId) -> Option<ExprId> {
        let ty = Some(self.ty_of(left)).filter(|&ty| ty == self.ty_of(right))?;
        if function == Function::NotEqual && self.is_number(right, 0.0) {
            // That is how a conversion to `bool` is lowered, and how a `bool` is read from a block.
            let truth = self.cast(left, Scalar::Bool);
            let is_conversion =
                matches!(self.ast[truth].kind, ExprKind::Construct(list) if self.ast[list] == [left]);
            if !is_conversion || matches!(ty, Type::Vector(..)) {
                return Some(truth);
            }
        }
        match ty {
            Type::Scalar(_) => Some(self.binary(comparison(function)?, left, right)),
            _ => self.call(function, &[left, right]),
        }
    }

    fn not(&mut self, operand: ExprId) -> Option<ExprId> {
        if self.ty_of(operand) == Type::BOOL {
            Some(self.negate(operand))
        } else {
            self.call(Function::Not, &[operand])
        }
    }

    /// The value of type `ty` whose each component `make` computes from those of `operands`.
    pub(super) fn by_components(
        &mut self,
        ty: Type,
        operands: &[ExprId],
        make: &dyn Fn(&mut Self, &[ExprId]) -> Option<ExprId>,
    ) -> Option<ExprId> {
        let Type::Vector(scalar, size) = ty else { return make(self, operands) };
        let operands: Exprs = operands.iter().map(|&operand| self.stable(operand)).collect();
        let mut components = Exprs::new();
        for lane in 0..size.into() {
            let parts: Exprs =
                operands.iter().map(|&whole| self.part_of_copy(whole, lane)).collect::<Option<_>>()?;
            components.push(make(self, &parts)?);
        }
        self.body.tally.size += u32::from(size) * operands.len() as u32;
        self.vector(scalar, &components)
    }

    fn logic(&mut self, it: Operands, op: BinaryOp) -> Option<ExprId> {
        let left = self.value_as(it.id(0)?, it.ty)?;
        self.body.barred = Effects::UNCONDITIONAL;
        let right = self.value_as(it.id(1)?, it.ty)?;
        self.by_components(it.ty, &[left, right], &|this, parts| Some(this.binary(op, parts[0], parts[1])))
    }

    fn select(&mut self, it: Operands) -> Option<ExprId> {
        let condition = self.value_in(it.id(0)?, Scalar::Bool)?;
        self.body.barred = Effects::UNCONDITIONAL;
        let (yes, no) = (self.value_as(it.id(1)?, it.ty)?, self.value_as(it.id(2)?, it.ty)?);
        if self.ast.facts(it.ty).has_opaque {
            return self.refuse("a choice between textures or samplers");
        }
        self.choose(condition, yes, no)
    }

    /// `yes` where `condition` holds and else `no`, as a whole or by component.
    fn choose(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> Option<ExprId> {
        let (condition, ty) = (self.spread_scalar(condition).unwrap_or(condition), self.ty_of(yes));
        let whole = |this: &mut Self, parts: &[ExprId]| {
            let mut arms = [parts[1], parts[2]];
            this.protect_literals(&mut arms);
            Some(this.conditional(parts[0], arms[0], arms[1]))
        };
        if self.ty_of(condition) == Type::BOOL {
            whole(self, &[condition, yes, no])
        } else if self.is_number(yes, 1.0) && self.is_number(no, 0.0) {
            self.convert(condition, ty)
        } else if self.overload(Function::Mix, &[no, yes, condition]).is_some() {
            self.call(Function::Mix, &[no, yes, condition])
        } else {
            self.by_components(ty, &[condition, yes, no], &whole)
        }
    }

    /// The operands of `it` in forms that can be copied, with integers signed.
    fn stable_operands(&mut self, it: Operands) -> Option<Exprs> {
        it.ids().map(|id| self.signed_value(id, true).map(|value| self.stable(value))).collect()
    }

    fn copies<const COUNT: usize>(&mut self, exprs: [ExprId; COUNT]) -> [ExprId; COUNT] {
        self.body.tally.size += 2 * COUNT as u32;
        exprs.map(|expr| self.ast.copy_expr(expr))
    }

    /// The remainder that has the sign of the dividend. GLSL's `%` is undefined for negative numbers.
    pub(super) fn remainder(&mut self, it: Operands) -> Option<ExprId> {
        let [dividend, divisor] = self.stable_operands(it)?[..] else { return None };
        let [left, right] = self.copies([dividend, divisor]);
        let mut quotient = self.operator(BinaryOp::Divide, left, right)?;
        if it.ty.scalar()?.is_float() {
            quotient = self.call(Function::Trunc, &[quotient])?;
        }
        let multiple = self.operator(BinaryOp::Multiply, divisor, quotient)?;
        self.operator(BinaryOp::Subtract, dividend, multiple)
    }

    /// Whether one operand is less than the other, which unlike `!=` is false for a NaN; or the opposite.
    pub(super) fn ordered_inequality(&mut self, it: Operands, is_negated: bool) -> Option<ExprId> {
        let [left, right] = self.stable_operands(it)?[..] else { return None };
        let [other_left, other_right] = self.copies([left, right]);
        let less = self.compare(Function::LessThan, left, right)?;
        let greater = self.compare(Function::GreaterThan, other_left, other_right)?;
        let differs = match it.ty {
            Type::BOOL => self.binary(BinaryOp::Or, less, greater),
            _ => self.call(Function::NotEqual, &[less, greater])?,
        };
        if is_negated { self.not(differs) } else { Some(differs) }
    }

    /// `min`, `max` or `clamp` that passes over a NaN, for which those of GLSL are undefined.
    pub(super) fn ignoring_nan(&mut self, it: Operands, function: Glsl) -> Option<ExprId> {
        let steps: &[Function] = match function {
            Glsl::NMin => &[Function::Min],
            Glsl::NMax => &[Function::Max],
            _ => &[Function::Max, Function::Min],
        };
        let operands = self.stable_operands(it)?;
        let mut result = *operands.first()?;
        for (&function, &second) in steps.iter().zip(&operands[1..]) {
            let first = self.stable(result);
            let mut both = self.copies([first, second]);
            result = self.math(function, &mut both)?;
            for (tested, other) in [(first, second), (second, first)] {
                let is_number = |value: &Value| !matches!(value, Value::Float(value) if value.is_nan());
                if !self.literal_values(tested).is_some_and(|values| values.iter().all(is_number)) {
                    let [tested, other] = self.copies([tested, other]);
                    let is_nan = self.call(Function::Isnan, &[tested])?;
                    result = self.choose(is_nan, other, result)?;
                }
            }
        }
        Some(result)
    }

    pub(super) fn quantize(&mut self, it: Operands) -> Option<ExprId> {
        let value = self.value_as(it.id(0)?, it.ty)?;
        self.by_components(it.ty, &[value], &|this, parts| {
            let pair = this.swizzle(parts[0], &[0, 0])?;
            let packed = this.call(Function::PackHalf2x16, &[pair])?;
            let halves = this.call(Function::UnpackHalf2x16, &[packed])?;
            this.swizzle(halves, &[0])
        })
    }
}
