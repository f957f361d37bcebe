//! What can be written, and what can be read.

use shaderlens_ast::{ExprId, ExprKind, VariableId};
use shaderlens_base::{Span, Stage};
use shaderlens_builtins as builtins;
use shaderlens_types::{Flags, Storage, Type};

use super::Checker;

/// What the shader has declared or written that later accesses must respect.
#[derive(Default)]
pub struct Accesses {
    /// Whether any buffer memory is `writeonly`, so that reads are worth checking.
    pub has_write_only: bool,
    /// The first write to `gl_FragColor`.
    pub frag_color: Option<Span>,
    /// The first write to `gl_FragData`.
    pub frag_data: Option<Span>,
    /// The first write to an output that the shader declares.
    pub own_output: Option<Span>,
}

impl Checker<'_> {
    /// The memory qualifiers on the way to `expr`: those of its members, and of their block or variable.
    pub(super) fn memory_qualifiers(&self, mut expr: ExprId) -> Flags {
        let mut flags = Flags::empty();
        loop {
            match self.ast[expr].kind {
                ExprKind::Variable(variable) => flags |= self.ast[variable].qualifiers.flags,
                ExprKind::Member(base, index) => {
                    if let Type::Struct(id) | Type::Reference(id) = self.ty(base) {
                        flags |= self.ast.fields_of(id)[index as usize].qualifiers.flags;
                        flags |= self.ast[id].block.map_or(Flags::empty(), |block| block.qualifiers.flags);
                    }
                    if !matches!(self.ty(base), Type::Reference(_)) {
                        expr = base;
                        continue;
                    }
                }
                ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) | ExprKind::NonUniform(base) => {
                    expr = base;
                    continue;
                }
                _ => {}
            }
            return flags & Flags::MEMORY;
        }
    }

    /// Checks an expression whose value is used.
    #[inline]
    pub(super) fn check_value(&mut self, expr: ExprId) {
        if matches!(self.ty(expr), Type::Struct(_) | Type::Array(_)) {
            self.check_not_block(expr);
        }
        if self.access.has_write_only {
            self.check_readable(expr);
        }
    }

    fn check_readable(&mut self, expr: ExprId) {
        let is_handle = matches!(self.ast.innermost(self.ty(expr)), Type::Image(_) | Type::Reference(_));
        if !is_handle && self.memory_qualifiers(expr).contains(Flags::WRITEONLY) {
            self.error(self.span(expr), "this is `writeonly`, so it cannot be read");
        }
    }

    pub(super) fn check_not_block(&mut self, expr: ExprId) {
        if matches!(self.ast.innermost(self.ty(expr)), Type::Struct(id) if self.ast[id].block.is_some()) {
            self.error(self.span(expr), "a block cannot be used as a whole; use its members");
        }
    }

    /// Checks an expression that is evaluated only for its effects.
    #[inline]
    pub fn discarded(&mut self, expr: ExprId) {
        self.check_value(expr);
        if self.ty(expr) == Type::String {
            self.error(self.span(expr), "a string can only be the first argument of `debugPrintfEXT`");
        }
    }

    /// Checks the target of an assignment, an increment or an `out` argument.
    pub(super) fn check_writable(&mut self, target: ExprId) {
        let span = self.span(target);
        let (mut expr, mut outermost_index) = (target, None);
        while self.ty(expr) != Type::Error {
            expr = match self.ast[expr].kind {
                ExprKind::Variable(variable) => {
                    return self.check_writable_variable(variable, target, outermost_index);
                }
                ExprKind::Member(base, _) if matches!(self.ty(base), Type::Reference(_)) => {
                    return self.check_not_read_only(target);
                }
                ExprKind::Swizzle(base, swizzle) => {
                    let lanes = swizzle.lanes();
                    if (1..lanes.len()).any(|lane| lanes[..lane].contains(&lanes[lane])) {
                        self.error(span, "a swizzle that repeats a component cannot be written");
                    }
                    base
                }
                ExprKind::Index(base, index) if !matches!(self.ty(base), Type::Reference(_)) => {
                    outermost_index = Some(index);
                    base
                }
                ExprKind::Member(base, _) | ExprKind::NonUniform(base) => base,
                _ => {
                    self.error(
                        span,
                        "this cannot be written: it is a value, not a variable or a part of one",
                    );
                    return;
                }
            };
        }
    }

    #[inline]
    fn check_writable_variable(&mut self, id: VariableId, target: ExprId, outermost_index: Option<ExprId>) {
        let (variable, span) = (&self.ast[id], self.span(target));
        let what = match variable.qualifiers.storage {
            _ if variable.qualifiers.flags.contains(Flags::CONST) => "a constant",
            Storage::Input => "an input",
            Storage::Uniform => "a uniform",
            Storage::Buffer => return self.check_not_read_only(target),
            Storage::Output => return self.check_output_write(id, span, outermost_index),
            _ => return,
        };
        let declared = if variable.builtin.is_some() { Span::NONE } else { variable.span };
        let error =
            self.error(span, format!("`{}` is {what}, so it cannot be written", self.ast.variable_name(id)));
        if !declared.is_none() {
            error.note_at(declared, "it is declared here");
        }
    }

    fn check_not_read_only(&mut self, target: ExprId) {
        if self.memory_qualifiers(target).contains(Flags::READONLY) {
            self.error(self.span(target), "this is `readonly`, so it cannot be written");
        }
    }

    fn check_output_write(&mut self, id: VariableId, span: Span, outermost_index: Option<ExprId>) {
        match self.ast[id].builtin {
            Some(builtins::Variable::FragColor) => {
                self.access.frag_color = self.access.frag_color.or(Some(span))
            }
            Some(builtins::Variable::FragData) => {
                self.access.frag_data = self.access.frag_data.or(Some(span))
            }
            None => self.access.own_output = self.access.own_output.or(Some(span)),
            Some(_) => {}
        }
        let is_own_vertex = |index: ExprId| matches!(self.ast[index].kind, ExprKind::Variable(found) if self.ast[found].builtin == Some(builtins::Variable::InvocationID));
        if self.language.stage == Stage::TessControl
            && self.ast.is_per_vertex(id)
            && !outermost_index.is_some_and(is_own_vertex)
        {
            self.error(
                span,
                "a tessellation control shader can only write the outputs at index `gl_InvocationID`",
            );
        }
    }
}
