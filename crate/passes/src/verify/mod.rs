//! Checks that a tree keeps its invariants, so that a faulty pass is caught where it runs:
//! - Every statement and expression has one parent, and nothing is an error node.
//! - Variables, functions and structs are declared before they are used, and used only inside their scopes.
//! - Every expression has the type that its operands give it, and a constant has as many values as its type.
//! - What is written to is a place, and what must be constant is.
//! - Conditions are `bool`, and initialisers, results and labels have the types that are asked of them.
//! - `break`, `continue` and labels stand where they can, and no `switch` starts without a label.

mod expr;

use shaderlens_ast::{Ast, Condition, Constness, ExprId, FunctionId, Loop, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, List, Span};
use shaderlens_types::{Flags, StructId, Type};

/// An invariant that a tree breaks, which is a fault in whatever made or last edited it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The source of the node at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

type Checked = Result<(), Violation>;

fn ensure(holds: bool, span: Span, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Violation { span, message: message.to_owned() }) }
}

/// Checks a tree that was made without errors, and returns the first invariant that it breaks.
pub fn verify(ast: &Ast) -> Result<(), Violation> {
    let mut verifier = Verifier {
        ast,
        seen_exprs: Arena::filled(false, ast.exprs.len()),
        seen_stmts: Arena::filled(false, ast.stmts.len()),
        visible: Arena::filled(false, ast.variables.len()),
        in_scope: Vec::new(),
        functions: Arena::filled(false, ast.functions.len()),
        structs: Arena::filled(false, ast.structs.len()),
    };
    ast.items.iter().try_for_each(|&item| verifier.stmt(item, Place::default()))
}

struct Verifier<'a> {
    ast: &'a Ast,
    seen_exprs: Arena<ExprId, bool>,
    seen_stmts: Arena<StmtId, bool>,
    visible: Arena<VariableId, bool>,
    /// The visible variables in the order of their declarations.
    in_scope: Vec<VariableId>,
    /// Which functions and structs have been declared so far.
    functions: Arena<FunctionId, bool>,
    structs: Arena<StructId, bool>,
}

/// What a statement stands in.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The result type of the function.
    result: Option<Type>,
    can_break: bool,
    can_continue: bool,
    /// The selector's type, directly inside a `switch`.
    selector: Option<Type>,
}

impl Verifier<'_> {
    fn stmt(&mut self, stmt: StmtId, place: Place) -> Checked {
        let (ast, span) = (self.ast, self.ast[stmt].span);
        ensure(!std::mem::replace(&mut self.seen_stmts[stmt], true), span, "a statement has two parents")?;
        let inner = Place { selector: None, ..place };
        match ast[stmt].kind {
            StmtKind::Error => ensure(false, span, "a statement is an error"),
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare { defines, variables } => self.declaration(defines, variables, span),
            StmtKind::Block(body) => self.scope(&ast[body], inner),
            StmtKind::If { arms, otherwise } => {
                ensure(!arms.is_empty(), span, "an `if` has no arms")?;
                ast[arms].iter().try_for_each(|arm| {
                    self.typed(arm.condition, Type::BOOL).and(self.scope(&[arm.body], inner))
                })?;
                self.scope(otherwise.as_slice(), inner)
            }
            StmtKind::Switch { selector, body, .. } => {
                self.expr(selector)?;
                let starts_well =
                    ast[body].first().is_none_or(|&first| matches!(ast[first].kind, StmtKind::Label(_)));
                ensure(starts_well, span, "a `switch` does not start with a label")?;
                self.scope(&ast[body], Place { can_break: true, selector: Some(ast[selector].ty), ..place })
            }
            StmtKind::Label(value) => {
                ensure(place.selector.is_some(), span, "a label is not directly inside a `switch`")?;
                value.zip(place.selector).map_or(Ok(()), |(value, ty)| {
                    self.typed(value, ty).and(ensure(
                        ast[value].constness != Constness::Runtime,
                        span,
                        "a label is not constant",
                    ))
                })
            }
            StmtKind::Loop(header) => self.repeat(header, inner),
            StmtKind::Break => ensure(place.can_break, span, "a `break` has nothing to leave"),
            StmtKind::Continue => ensure(place.can_continue, span, "a `continue` is outside any loop"),
            StmtKind::Return(None) => {
                ensure(place.result == Some(Type::Void), span, "a `return` lacks its value")
            }
            StmtKind::Return(Some(value)) => self.typed(value, place.result.unwrap_or(Type::Error)),
            StmtKind::Function(function) => self.function(function),
            StmtKind::Prototype(function) => {
                self.functions[function] = true;
                Ok(())
            }
            StmtKind::Requalify(_, variables) => {
                ast[variables].iter().try_for_each(|&variable| self.use_variable(variable, span))
            }
            _ => Ok(()),
        }
    }

    fn scope(&mut self, stmts: &[StmtId], place: Place) -> Checked {
        let depth = self.in_scope.len();
        stmts.iter().try_for_each(|&stmt| self.stmt(stmt, place))?;
        self.leave(depth);
        Ok(())
    }

    fn leave(&mut self, depth: usize) {
        self.in_scope.drain(depth..).for_each(|variable| self.visible[variable] = false);
    }

    fn function(&mut self, function: FunctionId) -> Checked {
        let (ast, depth) = (self.ast, self.in_scope.len());
        let shaderlens_ast::Function { result, parameters, body, span, .. } = ast[function];
        self.functions[function] = true;
        self.use_type(result, span)?;
        ast[parameters].iter().try_for_each(|&parameter| self.declare(parameter))?;
        ensure(
            body.is_some_and(|body| matches!(ast[body].kind, StmtKind::Block(_))),
            span,
            "a function's body is no block",
        )?;
        self.scope(body.as_slice(), Place { result: Some(result), ..Place::default() })?;
        self.leave(depth);
        Ok(())
    }

    fn repeat(&mut self, header: Loop, place: Place) -> Checked {
        let depth = self.in_scope.len();
        header.init.map_or(Ok(()), |init| self.stmt(init, place))?;
        match header.condition {
            Some(Condition::Expr(test)) => self.typed(test, Type::BOOL)?,
            Some(Condition::Declare(variable)) => self.declare(variable)?,
            None => {}
        }
        header.step.map_or(Ok(()), |step| self.expr(step))?;
        self.scope(&[header.body], Place { can_break: true, can_continue: true, ..place })?;
        self.leave(depth);
        Ok(())
    }

    fn declaration(&mut self, defines: Option<StructId>, variables: List<VariableId>, span: Span) -> Checked {
        if let Some(id) = defines {
            ensure(!self.ast[id].fields.is_empty(), span, "a struct has no members")?;
            self.define(id);
        }
        self.ast[variables].iter().try_for_each(|&variable| self.declare(variable))
    }

    /// ES 1.00 can define a struct inside another.
    fn define(&mut self, id: StructId) {
        if !std::mem::replace(&mut self.structs[id], true) {
            for field in self.ast.fields_of(id) {
                if let Type::Struct(inner) = self.ast.innermost(field.ty) {
                    self.define(inner);
                }
            }
        }
    }

    fn declare(&mut self, variable: VariableId) -> Checked {
        let shaderlens_ast::Variable { ty, init, span, qualifiers, builtin, .. } = self.ast[variable];
        if builtin.is_none() {
            self.use_type(ty, span)?;
            let is_global_constant = qualifiers.flags.contains(Flags::CONST)
                && qualifiers.storage == shaderlens_types::Storage::Global;
            ensure(init.is_some() || !is_global_constant, span, "a constant has no initialiser")?;
            init.map_or(Ok(()), |init| self.typed(init, ty))?;
        }
        if !std::mem::replace(&mut self.visible[variable], true) {
            self.in_scope.push(variable);
        }
        Ok(())
    }

    fn use_variable(&self, variable: VariableId, span: Span) -> Checked {
        ensure(
            self.visible[variable] || self.ast[variable].builtin.is_some(),
            span,
            "a variable is used outside its scope",
        )
    }

    fn use_type(&self, ty: Type, span: Span) -> Checked {
        let is_known = match self.ast.innermost(ty) {
            Type::Struct(id) => self.structs[id] || self.ast[id].span.is_none(),
            other => other != Type::Error,
        };
        ensure(is_known, span, "a type is used before it is defined")
    }

    fn typed(&mut self, expr: ExprId, ty: Type) -> Checked {
        self.expr(expr)?;
        self.same_type(self.ast[expr].ty, ty, self.ast[expr].span)
    }

    fn same_type(&self, found: Type, expected: Type, span: Span) -> Checked {
        if expr::are_same(self.ast, found, expected) {
            return Ok(());
        }
        let (found, expected) = (self.ast.type_name(found), self.ast.type_name(expected));
        Err(Violation {
            span,
            message: format!("an expression has type `{found}` where `{expected}` is due"),
        })
    }
}
