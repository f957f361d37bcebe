//! Walks expressions in the order of evaluation, and tells reads from writes.

use shaderlens_ast::{Condition, ExprId, ExprKind, FunctionId, Loop, StmtKind};
use shaderlens_builtins::Function;
use shaderlens_eval::{Operand, outside_domain};
use shaderlens_types::{BinaryOp, Direction, Storage, Type};
use smallvec::SmallVec;

use crate::Linter;
use crate::written::{Access, Parts};

impl Linter<'_> {
    /// Walks an expression whose value is used.
    #[inline]
    pub fn value(&mut self, expr: ExprId) {
        match self.ast[expr].kind {
            ExprKind::Literal(_) => {}
            ExprKind::Variable(variable) if !self.written.is_watched(variable) => {}
            _ => self.compound_value(expr),
        }
    }

    fn compound_value(&mut self, expr: ExprId) {
        let ast = self.ast;
        match ast[expr].kind {
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => {
                self.read_place(expr);
            }
            ExprKind::Binary(..) => self.binary(expr),
            ExprKind::Assign(None, target, value) => self.assign(target, value),
            ExprKind::Assign(Some(_), target, value) => {
                self.read_place(target);
                self.value(value);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.value(condition);
                for (operand, when) in [(then, true), (otherwise, false)] {
                    if self.known(condition).is_none_or(|known| known == when) {
                        self.conditionally(|this| this.value(operand));
                    }
                }
            }
            // The length of an array does not depend on what is in it.
            ExprKind::Length(array) => drop(self.place(array)),
            ExprKind::Call(function, arguments) => self.call(function, &ast[arguments]),
            ExprKind::Builtin { function, writes, arguments } => {
                let is_output = |index: usize| {
                    u32::from(writes).checked_shr(index as u32).is_some_and(|bits| bits & 1 != 0)
                };
                self.arguments(&ast[arguments], &|index| {
                    if is_output(index) { Direction::Out } else { Direction::In }
                });
                self.check_domain(expr, function, &ast[arguments]);
            }
            _ => ast.for_each_operand(expr, |operand| self.value(operand)),
        }
    }

    fn check_domain(&mut self, call: ExprId, function: Function, arguments: &[ExprId]) {
        let ast = self.ast;
        if arguments.iter().all(|&argument| ast.constant(argument).is_none()) {
            return;
        }
        let known =
            |&argument: &ExprId| Some(Operand { ty: ast[argument].ty, values: ast.constant(argument)? });
        let operands: SmallVec<[_; 4]> = arguments.iter().map(known).collect();
        if let Some(reason) = outside_domain(function, &operands) {
            let advice = format!("the result of this `{}` differs between GPUs", function.name());
            self.diagnostics.warning(ast[call].span, reason.name()).note(advice);
        }
    }

    fn binary(&mut self, expr: ExprId) {
        let (first, operators) = self.ast.binary_chain(expr, |_| true);
        self.value(first);
        for &operator in &operators {
            match self.ast[operator].kind {
                ExprKind::Binary(op, _, right) if op.short_circuits() => {
                    self.conditionally(|this| this.value(right))
                }
                ExprKind::Binary(_, _, right) => self.value(right),
                _ => {}
            }
        }
    }

    fn assign(&mut self, target: ExprId, value: ExprId) {
        let access = self.place(target);
        let blind_reads = access.map(|access| self.written.blind_reads(access.variable));
        self.value(value);
        // `sum = sum + x` is no better a start than `sum += x`.
        if let Some(access) =
            access.filter(|access| Some(self.written.blind_reads(access.variable)) == blind_reads)
        {
            self.write(access);
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[ExprId]) {
        let ast = self.ast;
        let parameters = &ast[ast[function].parameters];
        let directions: SmallVec<[Direction; 16]> = parameters
            .iter()
            .map(|&parameter| match ast[parameter].qualifiers.storage {
                Storage::Parameter(Direction::InOut) if !self.written.needs_argument(parameter) => {
                    Direction::Out
                }
                Storage::Parameter(direction) => direction,
                _ => Direction::In,
            })
            .collect();
        self.arguments(arguments, &|index| directions[index]);
    }

    fn arguments(&mut self, arguments: &[ExprId], direction: &dyn Fn(usize) -> Direction) {
        let mut outputs = SmallVec::<[Access; 4]>::new();
        for (index, &argument) in arguments.iter().enumerate() {
            match direction(index) {
                Direction::In => self.value(argument),
                Direction::Out => outputs.extend(self.place(argument)),
                Direction::InOut => outputs.extend(self.read_place(argument)),
            }
        }
        outputs.into_iter().for_each(|access| self.write(access));
    }

    fn read_place(&mut self, expr: ExprId) -> Option<Access> {
        let access = self.place(expr)?;
        self.read(access, self.ast[expr].span);
        Some(access)
    }

    /// Walks what has to be computed to find the place that `expr` names, and returns that place if it is watched.
    fn place(&mut self, expr: ExprId) -> Option<Access> {
        let ast = self.ast;
        let (base, picked) = match ast[expr].kind {
            ExprKind::Variable(variable) => {
                return self.written.is_watched(variable).then(|| Access::whole(variable, ast[expr].ty));
            }
            ExprKind::Member(base, _) | ExprKind::Index(base, _)
                if matches!(ast[base].ty, Type::Reference(_)) =>
            {
                ast.for_each_operand(expr, |operand| self.value(operand));
                return None;
            }
            ExprKind::Member(base, member) => (self.place(base)?, Parts::one(member.into())),
            ExprKind::Swizzle(base, swizzle) => (self.place(base)?, Parts::lanes(swizzle.lanes())),
            ExprKind::Index(base, index) => {
                let base = self.place(base);
                self.value(index);
                (base?, ast.constant_integer(index).map_or_else(|| self.parts_at(index), Parts::one))
            }
            _ => {
                self.value(expr);
                return None;
            }
        };
        Some(base.narrowed(picked))
    }

    /// What an index that is no constant can pick. A loop's counter stays below its bound.
    fn parts_at(&self, index: ExprId) -> Parts {
        let ast = self.ast;
        let bound = self.flow.loops.iter().find_map(|open| {
            let StmtKind::Loop(Loop { condition: Some(Condition::Expr(test)), step: Some(_), .. }) =
                ast[open.stmt].kind
            else {
                return None;
            };
            match ast[test].kind {
                ExprKind::Binary(BinaryOp::Less, counter, bound) if ast[counter].kind == ast[index].kind => {
                    ast.constant_integer(bound)
                }
                _ => None,
            }
        });
        bound.map_or(Parts::UNKNOWN, Parts::below)
    }
}
