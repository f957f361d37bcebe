//! Expressions. Operands are evaluated from left to right, and each is read before the next is evaluated.

mod choice;
mod composite;
mod constructor;
mod convert;
mod operator;
mod reference;

use shaderlens_ast::{ArraySize, Constness, Expr, ExprId, ExprKind};
use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_types::{BinaryOp, Precision, Scalar, Type, UnaryOp};
use spirv::Op;

pub(crate) use self::operator::opcode;
use crate::Lowerer;
use crate::lowerer::{Site, is_relaxed};

/// A value with its type.
pub(crate) type Typed = (Id, Type);

fn site_of(expr: &Expr) -> Site {
    Site {
        span: expr.span,
        relaxed: is_relaxed(expr.precision),
        specializing: expr.constness == Constness::Specialization,
    }
}

impl Lowerer<'_> {
    /// Evaluates `expr`. One of type `void` gives some id that must not be used.
    pub(crate) fn value(&mut self, expr: ExprId) -> Id {
        let node = &self.ast[expr];
        let outer = std::mem::replace(&mut self.site, site_of(node));
        let value = match node.constness {
            Constness::Constant => self.tree_constant(node.ty, &self.ast[node.value]),
            _ => self.compute(expr, node),
        };
        if self.is_watched {
            self.show(node, value);
        }
        self.site = outer;
        value
    }

    /// Emits a copy of the value of `node`, which nothing uses.
    #[cold]
    fn show(&mut self, node: &Expr, value: Id) {
        let is_in_code = self.frame.is_reachable && self.module[self.frame.block].op == Op::Label;
        let is_plain = node.ty.scalar().is_some() && !matches!(node.kind, ExprKind::Literal(Some(_)));
        if is_in_code && is_plain {
            self.append(Op::CopyObject, self.module[value].ty, &[value.into()]);
        }
    }

    pub(crate) fn typed(&mut self, expr: ExprId) -> Typed {
        (self.value(expr), self.ast[expr].ty)
    }

    /// Evaluates `expr` only for what it changes.
    pub(crate) fn evaluate(&mut self, expr: ExprId) {
        let ast = self.ast;
        match ast[expr].kind {
            ExprKind::Sequence(list) => ast[list].iter().for_each(|&operand| self.evaluate(operand)),
            ExprKind::Variable(_) => {}
            _ if ast[expr].constness != Constness::Runtime => {}
            ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => drop(self.place(expr)),
            _ => drop(self.value(expr)),
        }
    }

    fn compute(&mut self, expr: ExprId, node: &Expr) -> Id {
        let ast = self.ast;
        match node.kind {
            ExprKind::Variable(variable) => self.variable_value(expr, variable),
            ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) => {
                let place = self.place(expr);
                self.load(&place)
            }
            ExprKind::NonUniform(operand) => self.nonuniform_value(expr, operand),
            ExprKind::Literal(_) => self.tree_constant(node.ty, &ast[node.value]),
            ExprKind::String(text) => self.string(&ast[text]),
            ExprKind::Unary(op, operand) if op.writes() => self.increment(op, operand),
            ExprKind::Unary(op, operand) => {
                let operand = self.typed(operand);
                self.unary(op, operand)
            }
            ExprKind::Binary(..) => self.binary_chain(expr),
            ExprKind::Assign(op, target, value) => self.assign(op, target, value),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(node.ty, condition, [then, otherwise])
            }
            ExprKind::Sequence(list) => match ast[list].split_last() {
                Some((&last, others)) => {
                    others.iter().for_each(|&operand| self.evaluate(operand));
                    self.value(last)
                }
                None => self.int(0),
            },
            ExprKind::Length(array) => self.length(array),
            ExprKind::Call(function, arguments) => self.call(function, &ast[arguments]),
            ExprKind::Builtin { function, arguments, .. } => self.builtin(expr, function, &ast[arguments]),
            ExprKind::Construct(arguments) | ExprKind::InitializerList(arguments) => {
                self.constructor(node.ty, &ast[arguments])
            }
            ExprKind::Convert(operand) => self.constructor(node.ty, &[operand]),
            ExprKind::Error(_) => self.unsupported(node.span, "this expression has an error"),
        }
    }

    /// Goes along the left operands without recursion, since only they can be of any length.
    fn binary_chain(&mut self, expr: ExprId) -> Id {
        let ast = self.ast;
        let (first, operators) = ast.binary_chain(expr, |inner| ast[inner].constness != Constness::Constant);
        let mut left = self.typed(first);
        for operator in operators {
            let node = &ast[operator];
            let ExprKind::Binary(op, _, right) = node.kind else { continue };
            self.site = site_of(node);
            let result = if op.short_circuits() {
                self.short_circuit(op, left.0, right)
            } else {
                let right = self.typed(right);
                self.binary(op, node.ty, left, right)
            };
            if self.is_watched && operator != expr {
                self.show(node, result);
            }
            left = (result, node.ty);
        }
        left.0
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, source: ExprId) -> Id {
        let ty = self.ast[target].ty;
        let mut place = self.place(target);
        let value = match op {
            None => self.value(source),
            Some(op) => {
                place = self.settled(place);
                let old = self.load(&place);
                let operand = self.typed(source);
                // The operation has the precision of both operands, though the assignment has the target's.
                self.site.relaxed &= self.ast[source].precision != Some(Precision::High);
                self.binary(op, ty, (old, ty), operand)
            }
        };
        self.store(&place, value);
        value
    }

    fn increment(&mut self, op: UnaryOp, target: ExprId) -> Id {
        let ty = self.ast[target].ty;
        let place = self.place(target);
        let place = self.settled(place);
        let old = self.load(&place);
        let step_type =
            if let Type::Vector(..) = ty { ty } else { Type::Scalar(ty.scalar().unwrap_or(Scalar::Int)) };
        let step = (self.filled(step_type, 1), step_type);
        let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let new = self.binary(if rises { BinaryOp::Add } else { BinaryOp::Subtract }, ty, (old, ty), step);
        self.store(&place, new);
        if op.is_postfix() { old } else { new }
    }

    fn nonuniform_value(&mut self, expr: ExprId, operand: ExprId) -> Id {
        if self.ast.root_variable(operand).is_some() {
            let place = self.place(expr);
            return self.load(&place);
        }
        let value = self.value(operand);
        self.nonuniform(value)
    }

    fn length(&mut self, array: ExprId) -> Id {
        let ty = self.ast[array].ty;
        let size = self.ast.dimensions(ty).next();
        if size == Some(ArraySize::Unsized) {
            let place = self.place(array);
            return self.runtime_length(&place);
        }
        self.evaluate(array);
        match size {
            Some(ArraySize::Specialized(size, _)) => self.constructor(Type::INT, &[size]),
            _ => self.int(self.part_count(ty) as i32),
        }
    }

    /// A result can have less precision than the operands, as that of a `lowp` sampler has. The steps that lead
    /// to it must then keep theirs.
    fn builtin(&mut self, call: ExprId, function: Function, arguments: &[ExprId]) -> Id {
        let ast = self.ast;
        let is_relaxed = self.site.relaxed;
        self.site.relaxed &=
            arguments.iter().all(|&argument| ast[argument].precision != Some(Precision::High));
        let result = self.builtin_call(call, function, arguments);
        if is_relaxed && arguments.first().is_some_and(|&first| matches!(ast[first].ty, Type::Image(_))) {
            self.mark_relaxed(result, !self.is_constant(result));
        }
        result
    }

    /// The `OpString` of a string literal.
    fn string(&mut self, written: &str) -> Id {
        let mut text = String::with_capacity(written.len());
        // A string of SPIR-V ends at its first zero, as one of C does.
        let mut characters = written.chars().take_while(|&character| character != '\0');
        while let Some(character) = characters.next() {
            text.push(match character {
                '\\' => match characters.next().unwrap_or('\\') {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                },
                other => other,
            });
        }
        self.check_length(text.len() / 4 + 1);
        let text = self.module.add_text(&text);
        self.module.add(Section::Debug, Op::String, None, &[Operand::Text(text)])
    }
}
