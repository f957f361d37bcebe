//! Prints statements. Every body gets braces, so no `else` can dangle.

use std::fmt::Write;

use shaderlens_ast::{
    Arm, Condition, ControlHint, Directive, ExprId, Loop, LoopKind, Stmt, StmtId, StmtKind,
};
use shaderlens_base::{Extension, Span};

use super::Printer;
use super::expr::Level;

/// Top-level statements of one group stand together, with blank lines between groups.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Directives,
    Precisions,
    Declarations,
    /// Something with braces, which stands alone.
    Definition,
}

impl Printer<'_> {
    pub(super) fn shader(&mut self) {
        let ast = self.ast;
        _ = writeln!(self.out.before_word(), "#version {}", ast.language.version);
        self.scoped(|printer| {
            let mut previous = Group::Directives;
            for &item in &ast.items {
                let Some(group) = printer.group_of(item) else { continue };
                if group != previous || group == Group::Definition {
                    printer.out.blank_line();
                }
                if group != Group::Directives {
                    printer.heading_comments();
                }
                printer.statement(item);
                previous = group;
            }
        });
        self.heading_comments();
        self.leading_comments(ast.span.end..=ast.span.end);
    }

    /// `None` for what has no text at the top level.
    fn group_of(&self, item: StmtId) -> Option<Group> {
        let ast = self.ast;
        match ast[item].kind {
            StmtKind::Empty => None,
            StmtKind::Declare { defines: None, variables } => {
                ast[variables].iter().any(|&variable| !self.declared[variable]).then_some(Group::Declarations)
            }
            // These have done their work, and drivers do not know them.
            StmtKind::Directive(Directive::Extension { name, .. })
                if matches!(
                    Extension::from_name(&ast[name]),
                    Some((Extension::Include | Extension::CppStyleLine, _))
                ) =>
            {
                None
            }
            StmtKind::Directive(_) => Some(Group::Directives),
            StmtKind::Precision(..) => Some(Group::Precisions),
            StmtKind::Function(_) | StmtKind::Declare { .. } => Some(Group::Definition),
            _ => Some(Group::Declarations),
        }
    }

    /// Prints a statement on lines of its own, with its comments.
    fn statement(&mut self, id: StmtId) {
        let Stmt { kind, span } = self.ast[id];
        self.start_line(span.start);
        self.bare_statement(id);
        match kind {
            StmtKind::Block(_)
            | StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Loop(_)
            | StmtKind::Function(_)
            | StmtKind::Declare { defines: Some(_), .. } => self.trailing_comments(span.end..=span.end),
            StmtKind::Directive(_) => self.out.end_line(),
            _ => self.remaining_comments(span.start..=span.end),
        }
    }

    fn bare_statement(&mut self, id: StmtId) {
        let (ast, Stmt { kind, span }) = (self.ast, self.ast[id]);
        if let StmtKind::Directive(_) = kind {
            self.out.end_line();
        }
        let start = self.out.offset();
        match kind {
            StmtKind::Error => self.erroneous(span),
            StmtKind::Empty => self.out.text(";"),
            StmtKind::Expr(expr) => {
                self.expr(expr, Level::SEQUENCE);
                self.out.text(";");
            }
            StmtKind::Declare { defines, variables } => self.declaration(defines, &ast[variables], span),
            StmtKind::Block(body) => self.scoped(|printer| printer.braces(span.start, &ast[body], span)),
            StmtKind::If { arms, otherwise } => self.if_chain(span.start, &ast[arms], otherwise),
            StmtKind::Switch { selector, body, hint } => {
                self.header(hint, "switch");
                self.expr(selector, Level::SEQUENCE);
                self.close_header();
                self.scoped(|printer| printer.switch_body(&ast[body], span));
            }
            StmtKind::Label(value) => {
                self.out.word(if value.is_some() { "case" } else { "default" });
                self.operand_and(value, ":");
            }
            StmtKind::Loop(header) => self.scoped(|printer| printer.repetition(header, span)),
            StmtKind::Break => self.out.word("break;"),
            StmtKind::Continue => self.out.word("continue;"),
            StmtKind::Discard => self.out.word("discard;"),
            StmtKind::Demote => self.out.word("demote;"),
            StmtKind::TerminateInvocation => self.out.word("terminateInvocation;"),
            StmtKind::Return(value) => {
                self.out.word("return");
                self.operand_and(value, ";");
            }
            StmtKind::Function(function) => self.function(function, ast[function].body, span),
            StmtKind::Prototype(function) => self.function(function, None, span),
            StmtKind::Precision(precision, ty) => {
                self.precisions.set(ty, precision);
                self.out.word("precision");
                self.out.word(precision.name());
                self.type_name(ty);
                self.out.text(";");
            }
            StmtKind::Requalify(flags, variables) => self.requalification(flags, &ast[variables]),
            StmtKind::Defaults(storage, layout) => self.defaults(storage, layout),
            StmtKind::ForwardReference(block) => self.forward_reference(block),
            StmtKind::Directive(Directive::Extension { name, behavior }) => {
                self.out.text("#extension ");
                self.out.text(&ast[name]);
                self.out.infix(":");
                self.out.text(&ast[behavior]);
            }
            StmtKind::Directive(Directive::Pragma(text)) => {
                self.out.text(format!("#pragma {}", &ast[text]).trim_end())
            }
        }
        self.out.mark(start, span);
    }

    fn operand_and(&mut self, operand: Option<ExprId>, terminator: &str) {
        if let Some(operand) = operand {
            self.out.space();
            self.converted(operand, Level::SEQUENCE);
        }
        self.out.text(terminator);
    }

    fn hint(&mut self, hint: Option<ControlHint>) {
        if let Some(hint) = hint {
            ["[[", hint.name(), "]]"].into_iter().for_each(|text| self.out.text(text));
            self.out.space();
        }
    }

    /// Prints `keyword (`.
    fn header(&mut self, hint: Option<ControlHint>, keyword: &str) {
        self.hint(hint);
        self.out.keyword(keyword);
        self.out.text("(");
    }

    fn close_header(&mut self) {
        self.out.text(")");
        self.out.space();
    }

    fn if_chain(&mut self, mut header_start: u32, arms: &[Arm], otherwise: Option<StmtId>) {
        for (index, arm) in arms.iter().enumerate() {
            if index > 0 {
                self.out.space();
                self.out.keyword("else");
            }
            self.header(arm.hint, "if");
            self.expr(arm.condition, Level::SEQUENCE);
            self.close_header();
            self.scoped(|printer| printer.body(header_start, arm.body));
            header_start = self.ast[arm.body].span.end;
        }
        if let Some(body) = otherwise {
            self.out.space();
            self.out.keyword("else");
            self.scoped(|printer| printer.body(header_start, body));
        }
    }

    fn repetition(&mut self, Loop { kind, init, condition, step, body, hint }: Loop, span: Span) {
        if kind == LoopKind::DoWhile {
            self.hint(hint);
            self.out.keyword("do");
            self.scoped(|printer| printer.body(span.start, body));
            self.out.space();
            self.header(None, "while");
            self.condition(condition);
            self.out.text(");");
            let body = self.ast[body].span;
            return self.remaining_comments(if body.is_none() { span.end } else { body.end }..=span.end);
        }
        self.header(hint, kind.name());
        if kind == LoopKind::For {
            match init {
                Some(init) => self.bare_statement(init),
                None => self.out.text(";"),
            }
            if condition.is_some() {
                self.out.space();
            }
        }
        self.condition(condition);
        if kind == LoopKind::For {
            self.out.text(";");
        }
        self.operand_and(step, ")");
        self.out.space();
        self.body(span.start, body);
    }

    fn condition(&mut self, condition: Option<Condition>) {
        match condition {
            Some(Condition::Expr(expr)) => self.expr(expr, Level::SEQUENCE),
            Some(Condition::Declare(variable)) => self.lone_variable(variable),
            None => {}
        }
    }

    /// Prints the body of the statement that began at `header_start`, in the scope that is open.
    fn body(&mut self, header_start: u32, body: StmtId) {
        let (ast, Stmt { kind, span }) = (self.ast, self.ast[body]);
        let statements = match kind {
            StmtKind::Block(statements) => &ast[statements],
            StmtKind::Empty => &[],
            _ => std::slice::from_ref(&body),
        };
        match statements {
            &[only] if self.out.compact && needs_no_braces(ast[only].kind) => self.bare_statement(only),
            _ => self.body_in_braces(header_start, statements, body),
        }
        if matches!(kind, StmtKind::Empty) {
            self.out.mark(self.out.offset() - 1, span);
        }
    }

    /// Prints `statements`, which are `body` or what is in it, in braces.
    pub(super) fn body_in_braces(&mut self, header_start: u32, statements: &[StmtId], body: StmtId) {
        let (start, Stmt { kind, span }) = (self.out.offset(), self.ast[body]);
        if let StmtKind::Block(_) = kind {
            self.braces(header_start, statements, span);
            self.out.mark(start, span);
        } else {
            self.braces(header_start, statements, Span::at(span.start.saturating_sub(1)));
        }
    }

    fn braces(&mut self, header_start: u32, statements: &[StmtId], span: Span) {
        self.open_brace(header_start, span.start + 1);
        statements.iter().for_each(|&statement| self.statement(statement));
        self.close_brace(span);
    }

    /// Prints `{`, and the comments from `header_start` to `header_end` that had no place in the header.
    pub(super) fn open_brace(&mut self, header_start: u32, header_end: u32) {
        self.out.open_brace();
        let start = if header_start == 0 { header_end } else { header_start };
        self.trailing_comments(start..=header_end);
        self.leading_comments(start..=header_end.saturating_sub(1));
    }

    /// Prints the comments before the brace that ends `span`, and the brace.
    fn close_brace(&mut self, span: Span) {
        let brace = span.end.saturating_sub(1);
        self.leading_comments(brace..=brace);
        self.out.close_brace();
    }

    fn switch_body(&mut self, body: &[StmtId], span: Span) {
        let ast = self.ast;
        let is_label = |statement: StmtId| matches!(ast[statement].kind, StmtKind::Label(_));
        self.open_brace(
            span.start,
            body.first().map_or(span.end.saturating_sub(1), |&first| ast[first].span.start),
        );
        for &statement in body {
            let deeper = usize::from(!is_label(statement));
            self.out.indent += deeper;
            self.statement(statement);
            self.out.indent -= deeper;
        }
        // A label must have a statement after it, and a pass may have removed the last.
        if body.last().copied().is_some_and(is_label) {
            self.out.indent += 1;
            self.out.line();
            self.out.word("break;");
            self.out.indent -= 1;
        }
        self.close_brace(span);
    }
}

fn needs_no_braces(kind: StmtKind) -> bool {
    matches!(
        kind,
        StmtKind::Expr(_) | StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard
    )
}
