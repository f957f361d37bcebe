//! The rules of statements: conditions, jumps and `switch`.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ControlHint, ExprId, FunctionId, StmtId, StmtKind};
use shaderlens_base::{Extension, List, Requirement, Span, Stage, limits};
use shaderlens_types::{Scalar, Type};

use super::{Checker, Name};

/// A statement that holds others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    Branch,
    Switch,
    Loop,
}

/// What is around the current statement.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    is_conditional: bool,
    can_break: bool,
    can_continue: bool,
}

/// The state of the function in hand.
#[derive(Default)]
pub struct Flow {
    pub function: Option<FunctionId>,
    pub has_returned: bool,
    around: Surroundings,
}

impl Checker<'_> {
    /// Enters the body of `construct`, and returns what [`leave`](Self::leave) needs.
    pub fn enter(&mut self, construct: Construct) -> Surroundings {
        let outer = self.flow.around;
        self.flow.around = Surroundings {
            is_conditional: true,
            can_break: outer.can_break || construct != Construct::Branch,
            can_continue: outer.can_continue || construct == Construct::Loop,
        };
        outer
    }

    pub fn leave(&mut self, outer: Surroundings) {
        self.flow.around = outer;
    }

    pub fn condition(&mut self, condition: ExprId) {
        self.check_value(condition);
        self.expect_bool(self.ty(condition), self.span(condition));
    }

    pub fn expect_bool(&mut self, ty: Type, span: Span) {
        if ty != Type::BOOL && ty != Type::Error {
            let error = self.error(span, format!("a condition must be a `bool`, not {}", self.quoted(ty)));
            match ty {
                Type::Vector(Scalar::Bool, _) => _ = error.note("reduce a vector with `any()` or `all()`"),
                Type::Scalar(_) => _ = error.note("a number is not true or false by itself; compare it"),
                _ => {}
            }
        }
    }

    /// One name inside `[[ ]]`.
    pub fn attribute(&mut self, name: Name) -> Option<ControlHint> {
        self.require(
            Requirement::new(0, 0, &[Extension::ControlFlowAttributes]),
            "an attribute in `[[ ]]`",
            name.span,
        );
        match &self.ast[name.symbol] {
            "branch" => Some(ControlHint::DontFlatten),
            "loop" => Some(ControlHint::DontUnroll),
            text => ControlHint::from_name(text).or_else(|| {
                self.warning(name.span, format!("the attribute `{}` is ignored", &self.ast[name.symbol]));
                None
            }),
        }
    }

    /// Checks `break`, `continue`, `discard` and their like.
    pub fn jump(&mut self, kind: StmtKind, span: Span) {
        let problem = match kind {
            StmtKind::Break if !self.flow.around.can_break => "`break` must be inside a loop or a `switch`",
            StmtKind::Continue if !self.flow.around.can_continue => "`continue` must be inside a loop",
            StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation
                if self.language.stage != Stage::Fragment =>
            {
                "only a fragment shader can discard"
            }
            _ => return,
        };
        self.error(span, problem);
    }

    pub fn return_value(&mut self, value: Option<ExprId>, keyword: Span) -> Option<ExprId> {
        self.flow.has_returned = true;
        let function = self.ast[self.flow.function?];
        match (value, function.result) {
            (_, Type::Error) | (None, Type::Void) => {}
            (None, result) => {
                self.error(
                    keyword,
                    format!("`{}` must return {}", &self.ast[function.name], self.quoted(result)),
                );
            }
            (Some(value), Type::Void) => {
                self.error(
                    self.span(value),
                    format!("`{}` is `void`, so its `return` takes no value", &self.ast[function.name]),
                );
            }
            (Some(value), result) => {
                if self.ty(value) != result
                    && !self.is_es()
                    && !self.language.meets(super::feature::PACK_420)
                    && self.conversion(self.ty(value), result).is_some()
                {
                    let message =
                        "converting a returned value needs `#version 420`, although some drivers accept it";
                    self.warning(self.span(value), message);
                }
                let value = self
                    .coerce(value, result, &|this| format!("the result of `{}`", &this.ast[function.name]));
                self.lend_precision(value, function.result_qualifiers.precision);
                return Some(value);
            }
        }
        value
    }

    /// In a tessellation control shader, every invocation must reach each `barrier()`.
    pub(super) fn check_patch_barrier(&mut self, span: Span) {
        let in_main = self.flow.function.is_some_and(|function| &self.ast[self.ast[function].name] == "main");
        if !in_main || self.flow.around.is_conditional || self.flow.has_returned {
            self.error(span, "here `barrier()` must stand directly in `main`, outside all control flow and before any `return`");
        }
    }

    /// Checks a whole `switch`, and returns its selector after any conversion.
    pub fn switch(&mut self, mut selector: ExprId, body: List<StmtId>) -> ExprId {
        self.check_value(selector);
        self.check_label_places(body);
        match self.ty(selector) {
            Type::Scalar(scalar) if scalar.is_integer() => {}
            Type::Error => return selector,
            other => {
                self.error(
                    self.span(selector),
                    format!("`switch` needs an integer, not {}", self.quoted(other)),
                );
                return selector;
            }
        }
        let labels: Vec<_> = self.ast[body]
            .iter()
            .filter_map(|&stmt| match self.ast[stmt].kind {
                StmtKind::Label(value) => Some((stmt, value)),
                _ => None,
            })
            .collect();
        if labels.len() > limits::SWITCH_CASES {
            self.error(
                self.span(selector),
                format!("this `switch` has more than {} labels, which is the limit", limits::SWITCH_CASES),
            );
        }
        if labels.iter().any(|&(_, value)| value.is_some_and(|value| self.ty(value) == Type::UINT))
            && self.conversion(self.ty(selector), Type::UINT).is_some()
        {
            selector = self.convert_components(selector, Scalar::Uint);
        }
        self.settle_precision(selector);
        let mut seen = FxHashMap::default();
        for (stmt, value) in labels {
            let Some(key) = self.label(stmt, value, self.ty(selector)) else { continue };
            let span = self.ast[stmt].span;
            if let Some(earlier) = seen.insert(key, span) {
                self.error(span, "this `switch` already has this label")
                    .note_at(earlier, "it is first used here");
            }
        }
        selector
    }

    /// The value of a valid label, or `Some(None)` for `default`.
    fn label(&mut self, stmt: StmtId, value: Option<ExprId>, ty: Type) -> Option<Option<i128>> {
        let Some(value) = value else { return Some(None) };
        self.expect_constant_integer(value, "a `case` label")?;
        let value = self.coerce(value, ty, &|_| "the selector of this `switch`".to_owned());
        self.ast[stmt].kind = StmtKind::Label(Some(value));
        self.ast.constant_integer(value).map(Some)
    }

    fn check_label_places(&mut self, body: List<StmtId>) {
        let is_label = |stmt: &&StmtId| matches!(self.ast[**stmt].kind, StmtKind::Label(_));
        let stray = self.ast[body].first().filter(|stmt| !is_label(stmt)).map(|&stmt| self.ast[stmt].span);
        let empty = self.ast[body].last().filter(is_label).map(|&stmt| self.ast[stmt].span);
        if let Some(span) = stray {
            self.error(span, "a `switch` cannot have statements before its first label");
        }
        if let Some(span) = empty {
            // These versions dropped the rule, and the next ones brought it back.
            let is_allowed = matches!(self.language.version.number, 310 | 440 | 450);
            let message = "the last label of a `switch` needs a statement after it";
            let diagnostic = if is_allowed { self.warning(span, message) } else { self.error(span, message) };
            diagnostic.fix("add `break;`", Span::at(span.end), " break;");
        }
    }
}
