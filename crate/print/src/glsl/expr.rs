//! Prints expressions, with only the parentheses that the grammar needs.

use shaderlens_ast::{Expr, ExprId, ExprKind};
use shaderlens_base::{Extension, List, Span};
use shaderlens_types::{BinaryOp, Type};
use smallvec::SmallVec;

use super::Printer;
use super::names::Entity;

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Level(u8);

impl Level {
    pub const SEQUENCE: Self = Self(0);
    pub const ASSIGNMENT: Self = Self(1);
    pub const CONDITIONAL: Self = Self(2);
    pub const PREFIX: Self = Self(14);
    /// A bare number, which a `.` after it would join.
    pub const NUMBER: Self = Self(15);
    pub const POSTFIX: Self = Self(16);

    pub fn of(op: BinaryOp) -> Self {
        Self(Self::CONDITIONAL.0 + op.precedence())
    }

    fn tighter(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Printer<'_> {
    /// Prints `id` where the grammar takes only what binds at least as tightly as `least`.
    pub(super) fn expr(&mut self, id: ExprId, least: Level) {
        let needs_parentheses = self.level(id) < least;
        if needs_parentheses {
            self.out.text("(");
        }
        let (start, indent) = (self.out.offset(), self.out.indent);
        self.nesting += 1;
        self.bare_expr(id);
        self.nesting -= 1;
        self.out.indent = indent;
        self.out.mark(start, self.ast[id].span);
        if needs_parentheses {
            self.out.text(")");
        }
    }

    /// Prints `id` where the language converts it to the type that is wanted, so a conversion needs no text.
    pub(super) fn converted(&mut self, id: ExprId, least: Level) {
        let language = &self.ast.language;
        match self.ast[id].kind {
            ExprKind::Convert(operand)
                if language.version.at_least(0, 120) || language.enables(Extension::ImplicitConversions) =>
            {
                let start = self.out.offset();
                self.expr(operand, least);
                self.out.mark(start, self.ast[id].span);
            }
            _ => self.expr(id, least),
        }
    }

    /// Prints one of two operands that take a common type. Only `other` can imply the conversion of `id`.
    fn paired(&mut self, id: ExprId, other: ExprId, least: Level) {
        match self.ast[other].kind {
            ExprKind::Convert(_) => self.expr(id, least),
            _ => self.converted(id, least),
        }
    }

    fn level(&self, id: ExprId) -> Level {
        match self.ast[id].kind {
            ExprKind::Sequence(_) => Level::SEQUENCE,
            ExprKind::Assign(..) => Level::ASSIGNMENT,
            ExprKind::Conditional(..) => Level::CONDITIONAL,
            ExprKind::Binary(op, ..) => Level::of(op),
            ExprKind::Unary(op, _) if !op.is_postfix() => Level::PREFIX,
            ExprKind::Literal(spelling) => self.literal_level(id, spelling),
            _ => Level::POSTFIX,
        }
    }

    fn bare_expr(&mut self, id: ExprId) {
        let (ast, Expr { kind, ty, span, .. }) = (self.ast, self.ast[id]);
        match kind {
            ExprKind::Error(_) => self.erroneous(span),
            ExprKind::Literal(spelling) => self.literal(id, spelling),
            ExprKind::String(text) => {
                ["\"", &ast[text], "\""].into_iter().for_each(|part| self.out.text(part))
            }
            ExprKind::Variable(variable) => self.out.word(self.names.mention(Entity::Variable(variable))),
            ExprKind::Unary(op, operand) if op.is_postfix() => {
                self.expr(operand, Level::POSTFIX);
                self.out.text(op.name());
            }
            ExprKind::Unary(op, operand) => {
                self.out.operator(op.name());
                self.expr(operand, Level::PREFIX);
            }
            ExprKind::Binary(..) => self.chain(id),
            ExprKind::Assign(op, target, value) => {
                self.expr(target, Level::PREFIX);
                self.out.space();
                self.out.operator(op.map_or("", BinaryOp::name));
                self.out.text("=");
                self.out.space();
                // What is assigned wraps as a whole statement would.
                self.nesting -= 1;
                self.converted(value, Level::ASSIGNMENT);
                self.nesting += 1;
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let indent = self.out.indent;
                self.expr(condition, Level::CONDITIONAL.tighter());
                self.operator_between(condition, "?", then, indent);
                self.paired(then, otherwise, Level::ASSIGNMENT);
                self.operator_between(then, ":", otherwise, indent);
                self.paired(otherwise, then, Level::ASSIGNMENT);
            }
            ExprKind::Sequence(operands) => self.list(&ast[operands], 0, Self::expr),
            ExprKind::Index(base, index) => {
                self.expr(base, Level::POSTFIX);
                self.out.text("[");
                self.expr(index, Level::SEQUENCE);
                self.out.text("]");
            }
            ExprKind::Member(base, index) => self.member_access(base, index),
            ExprKind::Swizzle(base, swizzle) => {
                self.expr(base, Level::POSTFIX);
                self.out.text(".");
                self.out.before_word().extend(swizzle.letters());
            }
            ExprKind::Length(base) => {
                self.expr(base, Level::POSTFIX);
                self.out.text(".length()");
            }
            ExprKind::Call(function, arguments) => {
                self.out.word(self.names.mention(Entity::Function(function)));
                self.arguments(arguments, span, Self::converted);
            }
            ExprKind::Builtin { function, arguments, .. } => {
                self.names.mention_builtin(function.name(), &ast[arguments]);
                self.out.word(function.name());
                self.arguments(arguments, span, Self::converted);
            }
            ExprKind::Construct(arguments) => {
                self.type_name(ty);
                // These constructors convert straight to their own type, which can differ from converting twice.
                self.arguments(
                    arguments,
                    span,
                    if ty.scalar().is_some() { Self::expr } else { Self::converted },
                );
            }
            ExprKind::InitializerList(operands) => {
                self.out.text("{");
                self.list(&ast[operands], span.start, Self::converted);
                self.out.text("}");
            }
            ExprKind::Convert(operand) => {
                self.type_name(ty);
                self.sole_argument(operand);
            }
            ExprKind::NonUniform(operand) => {
                self.out.word("nonuniformEXT");
                self.sole_argument(operand);
            }
        }
    }

    /// Prints a run of binary operators of one level, whatever its length. A looser run in its first operand is
    /// part of the same loop, since parentheses can alternate with operators without limit.
    fn chain(&mut self, root: ExprId) {
        let ast = self.ast;
        let (first, operators) = ast.binary_chain(root, |_| true);
        let parts = |id: ExprId| match ast[id].kind {
            ExprKind::Binary(op, left, right) => (op, left, right),
            _ => unreachable!("a chain holds only binary operators"),
        };
        let is_enclosed = |index: usize| {
            operators.get(index + 1).is_some_and(|&outer| self.level(operators[index]) < self.level(outer))
        };
        let enclosed: SmallVec<[bool; 8]> = (0..operators.len()).map(is_enclosed).collect();
        enclosed.iter().filter(|&&enclosed| enclosed).for_each(|_| self.out.text("("));
        let (mut start, indent) = (self.out.offset(), self.out.indent);
        for (&id, enclosed) in operators.iter().zip(enclosed) {
            let (op, left, right) = parts(id);
            if left == first {
                self.paired(left, right, Level::of(op));
            }
            // Products in a sum stay whole, as those among its right operands do.
            let inner = usize::from(self.level(id) != self.level(root));
            self.nesting += inner;
            self.operator_between(left, op.name(), right, indent);
            self.paired(right, left, Level::of(op).tighter());
            self.nesting -= inner;
            if id != root {
                self.out.mark(start, ast[id].span);
            }
            if enclosed {
                self.out.text(")");
                start -= 1;
            }
        }
    }

    fn operator_between(&mut self, left: ExprId, operator: &str, right: ExprId, indent: usize) {
        if !self.break_between(self.ast[left].span.end, self.ast[right].span, indent, true) {
            self.out.space();
        }
        self.out.operator(operator);
        self.out.space();
    }

    fn member_access(&mut self, base: ExprId, index: u32) {
        let ast = self.ast;
        let (Type::Struct(id) | Type::Reference(id)) = ast[base].ty else {
            return self.erroneous(ast[base].span);
        };
        match ast[base].kind {
            ExprKind::Variable(block) if ast[block].name.is_none() => {
                self.out.word(self.names.mention(Entity::Member(id, index)));
            }
            _ => {
                self.expr(base, Level::POSTFIX);
                self.out.text(".");
                self.out.text(self.names.text(Entity::Member(id, index)));
            }
        }
    }

    fn arguments(&mut self, arguments: List<ExprId>, call: Span, print: fn(&mut Self, ExprId, Level)) {
        self.out.text("(");
        self.list(&self.ast[arguments], call.start, print);
        self.out.text(")");
    }

    fn sole_argument(&mut self, argument: ExprId) {
        self.out.text("(");
        self.expr(argument, Level::ASSIGNMENT);
        self.out.text(")");
    }

    /// Prints operands with commas between. Their list began at `start`, or at 0 if it has no opening token.
    fn list(&mut self, operands: &[ExprId], start: u32, print: fn(&mut Self, ExprId, Level)) {
        let (indent, mut end) = (self.out.indent, start);
        for (index, &operand) in operands.iter().enumerate() {
            let span = self.ast[operand].span;
            self.before_item(index, end, span, indent);
            print(self, operand, Level::ASSIGNMENT);
            end = span.end;
        }
    }

    /// Prints what goes before item `index` of a list. The source has the last one up to `end`, and this at `span`.
    pub(super) fn before_item(&mut self, index: usize, end: u32, span: Span, indent: usize) {
        if index > 0 {
            self.out.text(",");
        }
        if !self.break_between(end, span, indent, index > 0) && index > 0 {
            self.out.space();
        }
    }

    /// Stands in for what could not be read, with the start of its text.
    pub(super) fn erroneous(&mut self, span: Span) {
        const LONGEST: usize = 80;
        let text = self.sources.text(span);
        let text = &text[..text.floor_char_boundary(LONGEST)];
        self.out.word(text.split(['\n', '\r']).next().filter(|line| !line.is_empty()).unwrap_or("?"));
    }
}
