//! naga's module as the rows of the tree pane.
//!
//! Its expressions form a graph. Each is shown under the statement that takes it, a `let` under its own row, and one
//! that is taken again is not spelt out again.

use std::fmt::{self, Debug, Display, Write};

use naga::common::DiagnosticDisplay;
use naga::common::wgsl::address_space_str;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Arena, Binding, Block, Expression, Function, Handle, Module, Span, Statement, SwitchValue, Type,
    TypeInner,
};
use shaderlens_foreign::{Outline, Range};

use crate::operands;
use crate::problem::range;

/// The rows of `module`. Expressions have types only if it is valid, and so has an `info`.
pub fn outline(module: &Module, info: Option<&ModuleInfo>) -> Outline {
    let mut rows = Rows { module, outline: Outline::default(), function: None, is_shown: Vec::new() };
    rows.add(0, "", "Module", "", "", Span::UNDEFINED);
    rows.declarations();
    for (handle, function) in module.functions.iter() {
        let span = module.functions.get_span(handle);
        rows.function("Function", "", function, info.map(|info| &info[handle]), span);
    }
    for (index, entry) in module.entry_points.iter().enumerate() {
        let stage = format!("@{:?} ", entry.stage).to_lowercase();
        let span = Span::total_span(entry.function.body.span_iter().map(|(_, &span)| span));
        rows.function(
            "EntryPoint",
            &stage,
            &entry.function,
            info.map(|info| info.get_entry_point(index)),
            span,
        );
    }
    rows.outline
}

struct Rows<'a> {
    module: &'a Module,
    outline: Outline,
    /// The function that is being shown.
    function: Option<(&'a Function, Option<&'a FunctionInfo>)>,
    /// Whether each of its expressions has had a row.
    is_shown: Vec<bool>,
}

impl<'a> Rows<'a> {
    fn add(&mut self, depth: u32, role: &str, kind: &str, label: &str, ty: &str, span: Span) {
        let text = &mut self.outline.text;
        let start = text.len() as u32;
        let _ = write!(text, "{depth}\t{role}\t{kind}\t{label}\t{ty}\t\t\t");
        self.outline.map.push((Range { start, end: text.len() as u32 }, range(span)));
        text.push('\n');
    }

    fn type_name(&self, ty: Handle<Type>) -> String {
        DiagnosticDisplay((ty, self.module.to_ctx())).to_string()
    }

    fn declarations(&mut self) {
        let module = self.module;
        for (handle, ty) in module.types.iter() {
            let (TypeInner::Struct { members, .. }, span) = (&ty.inner, module.types.get_span(handle)) else {
                continue;
            };
            self.add(1, "", "Struct", name(&ty.name), "", span);
            for member in members {
                let label = format!("{}{}", attribute(&member.binding), name(&member.name));
                self.add(2, "", "Member", &label, &self.type_name(member.ty), span);
            }
        }
        self.is_shown = vec![false; module.global_expressions.len()];
        for (handle, each) in module.constants.iter() {
            self.declare(
                1,
                "Const",
                name(&each.name),
                each.ty,
                Some(each.init),
                module.constants.get_span(handle),
            );
        }
        for (handle, each) in module.overrides.iter() {
            self.declare(
                1,
                "Override",
                name(&each.name),
                each.ty,
                each.init,
                module.overrides.get_span(handle),
            );
        }
        for (handle, each) in module.global_variables.iter() {
            let binding = each.binding.map(|at| format!("@group({}) @binding({})", at.group, at.binding));
            let (space, access) = address_space_str(each.space);
            let words: Vec<_> =
                [binding.as_deref(), space, access, each.name.as_deref()].into_iter().flatten().collect();
            self.declare(
                1,
                "Variable",
                &words.join(" "),
                each.ty,
                each.init,
                module.global_variables.get_span(handle),
            );
        }
    }

    fn declare(
        &mut self,
        depth: u32,
        kind: &str,
        label: &str,
        ty: Handle<Type>,
        value: Option<Handle<Expression>>,
        span: Span,
    ) {
        self.add(depth, "", kind, label, &self.type_name(ty), span);
        value.into_iter().for_each(|value| self.expression(depth + 1, "initialiser", value));
    }

    fn function(
        &mut self,
        kind: &str,
        stage: &str,
        function: &'a Function,
        info: Option<&'a FunctionInfo>,
        span: Span,
    ) {
        (self.function, self.is_shown) = (Some((function, info)), vec![false; function.expressions.len()]);
        let result = function.result.as_ref().map(|result| self.type_name(result.ty)).unwrap_or_default();
        self.add(1, "", kind, &format!("{stage}{}", name(&function.name)), &result, span);
        for (handle, expression) in function.expressions.iter() {
            let &Expression::FunctionArgument(position) = expression else { break };
            let argument = &function.arguments[position as usize];
            let label = format!("{}{}", attribute(&argument.binding), name(&argument.name));
            self.declare(2, "Parameter", &label, argument.ty, None, function.expressions.get_span(handle));
        }
        for (handle, local) in function.local_variables.iter() {
            let span = function.local_variables.get_span(handle);
            self.declare(2, "Variable", name(&local.name), local.ty, local.init, span);
        }
        self.statements(2, function, &function.body);
    }

    fn statements(&mut self, depth: u32, function: &Function, block: &Block) {
        for (statement, &span) in block.span_iter() {
            let label = match statement {
                Statement::Emit(range) => {
                    range.clone().for_each(|handle| self.named(depth, function, handle));
                    continue;
                }
                Statement::Call { function, .. } => name(&self.module.functions[*function].name).into(),
                Statement::Atomic { fun, .. } | Statement::ImageAtomic { fun, .. } => variant(fun),
                _ => String::new(),
            };
            self.add(depth, "", &variant(statement), &label, "", span);
            operands::of_statement(statement, &mut |role, operand| self.expression(depth + 1, role, operand));
            self.inner_blocks(depth + 1, function, statement);
        }
    }

    fn inner_blocks(&mut self, depth: u32, function: &Function, statement: &Statement) {
        let mut show = |role, kind, label: &str, block: &Block| {
            if !block.is_empty() || !label.is_empty() {
                self.add(
                    depth,
                    role,
                    kind,
                    label,
                    "",
                    Span::total_span(block.span_iter().map(|(_, &span)| span)),
                );
                self.statements(depth + 1, function, block);
            }
        };
        match statement {
            Statement::Block(block) => self.statements(depth, function, block),
            Statement::If { accept, reject, .. } => {
                show("then", "Block", "", accept);
                show("else", "Block", "", reject);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| match case.value {
                SwitchValue::I32(value) => show("", "Case", &value.to_string(), &case.body),
                SwitchValue::U32(value) => show("", "Case", &value.to_string(), &case.body),
                SwitchValue::Default => show("", "Case", "default", &case.body),
            }),
            Statement::Loop { body, continuing, break_if } => {
                show("body", "Block", "", body);
                show("continuing", "Block", "", continuing);
                break_if.iter().for_each(|&condition| self.expression(depth, "break if", condition));
            }
            _ => {}
        }
    }

    fn named(&mut self, depth: u32, function: &Function, handle: Handle<Expression>) {
        if let Some(name) = function.named_expressions.get(&handle) {
            self.add(depth, "", "Let", name, "", function.expressions.get_span(handle));
            self.expression(depth + 1, "", handle);
        }
    }

    fn arena(&self) -> &'a Arena<Expression> {
        self.function.map_or(&self.module.global_expressions, |(function, _)| &function.expressions)
    }

    /// A long sum is deep, so this keeps its own stack.
    fn expression(&mut self, depth: u32, role: &'static str, root: Handle<Expression>) {
        let (arena, mut pending) = (self.arena(), vec![(depth, role, root)]);
        while let Some((depth, role, handle)) = pending.pop() {
            let info = self.function.and_then(|(_, info)| info);
            let ty = info.map(|info| DiagnosticDisplay((&info[handle].ty, self.module.to_ctx())).to_string());
            let (ty, span, first) = (ty.unwrap_or_default(), arena.get_span(handle), pending.len());
            operands::of_expression(&arena[handle], &mut |role, part| pending.push((depth + 1, role, part)));
            if std::mem::replace(&mut self.is_shown[handle.index()], true) && pending.len() > first {
                pending.truncate(first);
                let name = self.function.and_then(|(function, _)| function.named_expressions.get(&handle));
                self.add(depth, role, "Earlier", name.map_or("", String::as_str), &ty, span);
            } else {
                pending[first..].reverse();
                self.add(depth, role, &variant(&arena[handle]), &self.label(&arena[handle]), &ty, span);
            }
        }
    }

    fn label(&self, expression: &Expression) -> String {
        let (module, function) = (self.module, self.function.map(|(function, _)| function));
        match (expression, function) {
            (Expression::Literal(literal), _) => {
                format!("{literal:?}").split(['(', ')']).nth(1).unwrap_or_default().into()
            }
            (&Expression::Constant(handle), _) => name(&module.constants[handle].name).into(),
            (&Expression::Override(handle), _) => name(&module.overrides[handle].name).into(),
            (&Expression::GlobalVariable(handle), _) => name(&module.global_variables[handle].name).into(),
            (&Expression::CallResult(handle), _) => name(&module.functions[handle].name).into(),
            (&Expression::LocalVariable(handle), Some(function)) => {
                name(&function.local_variables[handle].name).into()
            }
            (&Expression::FunctionArgument(position), Some(function)) => {
                name(&function.arguments[position as usize].name).into()
            }
            (Expression::AccessIndex { index, .. }, _) => index.to_string(),
            (Expression::Swizzle { size, pattern, .. }, _) => pattern[..*size as usize]
                .iter()
                .map(|&component| ['x', 'y', 'z', 'w'][component as usize])
                .collect(),
            (&Expression::Binary { op, .. }, _) => naga::back::binary_operation_str(op).into(),
            (Expression::Unary { op, .. }, _) => variant(op),
            (Expression::Math { fun, .. }, _) => variant(fun),
            (Expression::Relational { fun, .. }, _) => variant(fun),
            (Expression::Derivative { axis, .. }, _) => variant(axis),
            (Expression::ImageQuery { query, .. }, _) => variant(query),
            _ => String::new(),
        }
    }
}

fn name(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}

fn attribute(binding: &Option<Binding>) -> impl Display {
    fmt::from_fn(move |f| match binding {
        Some(Binding::Location { location, .. }) => write!(f, "@location({location}) "),
        Some(Binding::BuiltIn(builtin)) => write!(f, "@builtin({}) ", variant(builtin)),
        None => Ok(()),
    })
}

/// The name of an enum's variant. Formatting stops there, since a statement's fields can hold a whole function.
fn variant(value: &dyn Debug) -> String {
    struct FirstPiece(String);
    impl Write for FirstPiece {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0.push_str(piece);
            Err(fmt::Error)
        }
    }
    let mut first = FirstPiece(String::new());
    let _ = write!(first, "{value:?}");
    first.0
}
