//! The language's rules. Each method takes parts that are already checked, and returns the node made of them.
//!
//! Whatever has been reported gets [`Type::Error`], which every rule lets through, so one mistake gives one error.

mod access;
mod array;
mod block;
mod builtin_call;
mod builtin_variable;
mod call;
mod constant;
mod constructor;
mod conversion;
mod feature;
mod finish;
mod function;
mod interface;
mod layout;
mod literal;
mod lvalue;
mod name;
mod operator;
mod overlap;
mod precision;
mod qualifier;
mod requalify;
mod scope;
mod stage;
mod statement;
mod structure;
mod subroutine;
mod variable;

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind};
use shaderlens_base::{Arena, Diagnostic, Diagnostics, Dialect, Language, Span, Symbol, limits};
use shaderlens_preprocess::Token;
use shaderlens_types::{StructId, Type, Value};

pub use qualifier::Specifiers;
pub use statement::Construct;
pub use structure::Container;

/// A name where the user wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// The tree so far, and what the rules need to remember.
pub struct Checker<'a> {
    pub ast: Ast,
    /// The language at the current token. That of `ast` gathers every extension ever enabled.
    language: Language,
    /// The same without the extensions that `#extension` set to `warn`.
    unwarned: Language,
    version_span: Option<Span>,
    is_shadertoy: bool,
    first_token: Span,
    diagnostics: &'a mut Diagnostics,
    /// Takes the diagnostics once the checker has given up.
    muted: Option<Diagnostics>,
    /// Whether precision qualifiers mean anything.
    has_precision: bool,
    /// How deep a recursive walk goes below each expression.
    heights: Arena<ExprId, u16>,
    /// The result of the constant operation in hand.
    values: Vec<Value>,
    /// What counts towards [`limits::CONSTANT_SCALARS`].
    constant_scalars: u64,
    scopes: scope::Scopes,
    /// The members of large structs, by name.
    member_positions: FxHashMap<(StructId, Symbol), u32>,
    functions: function::Functions,
    flow: statement::Flow,
    open_arrays: array::OpenArrays,
    defaults: stage::Defaults,
    access: lvalue::Accesses,
    mentions: requalify::Mentions,
    subroutines: subroutine::Subroutines,
}

impl<'a> Checker<'a> {
    pub fn new(
        mut ast: Ast,
        version_span: Option<Span>,
        is_shadertoy: bool,
        tokens: &[Token],
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let language = ast.language;
        let expected_exprs = tokens.len() / 2;
        let mut heights = Arena::default();
        heights.reserve(expected_exprs);
        ast.exprs.reserve(expected_exprs);
        ast.stmts.reserve(tokens.len() / 8);
        ast.stmt_lists.reserve(tokens.len() / 8);
        ast.expr_lists.reserve(tokens.len() / 8);
        ast.values.reserve(tokens.len() / 8);
        ast.variables.reserve(tokens.len() / 12);
        ast.variable_lists.reserve(tokens.len() / 12);
        Self {
            language,
            unwarned: language,
            version_span,
            is_shadertoy,
            first_token: tokens.first().map_or(Span::NONE, |token| token.span),
            diagnostics,
            muted: None,
            has_precision: language.version.is_es() || language.dialect == Dialect::Vulkan,
            heights,
            values: Vec::with_capacity(16),
            constant_scalars: 0,
            scopes: scope::Scopes::new(ast.names.len(), &language),
            member_positions: FxHashMap::default(),
            functions: Default::default(),
            flow: Default::default(),
            open_arrays: Default::default(),
            defaults: Default::default(),
            access: Default::default(),
            mentions: Default::default(),
            subroutines: Default::default(),
            ast,
        }
    }

    fn sink(&mut self) -> &mut Diagnostics {
        self.muted.as_mut().unwrap_or(self.diagnostics)
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.sink().error(span, message)
    }

    #[cold]
    fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.sink().warning(span, message)
    }

    /// Reports a passed limit as the shader's last error.
    #[cold]
    fn give_up(&mut self, span: Span, message: String) {
        self.error(span, message);
        self.muted.get_or_insert_default();
    }

    #[inline]
    pub fn has_given_up(&self) -> bool {
        self.muted.is_some()
    }

    #[cold]
    pub fn too_deep(&mut self, span: Span) {
        self.give_up(
            span,
            format!("this is nested more than {} levels deep, which is the limit", limits::NESTING),
        );
    }

    fn is_es(&self) -> bool {
        self.language.version.is_es()
    }

    fn is_vulkan(&self) -> bool {
        self.language.dialect == Dialect::Vulkan
    }

    /// Whether the version is at least `es` or `desktop`, where 0 means never.
    fn at_least(&self, es: u16, desktop: u16) -> bool {
        self.language.version.at_least(es, desktop)
    }

    #[inline]
    fn ty(&self, expr: ExprId) -> Type {
        self.ast[expr].ty
    }

    #[inline]
    fn span(&self, expr: ExprId) -> Span {
        self.ast[expr].span
    }

    /// The name of `ty`, in backquotes.
    fn quoted(&self, ty: Type) -> String {
        format!("`{}`", self.ast.type_name(ty))
    }

    fn any_failed(&self, exprs: &[ExprId]) -> bool {
        exprs.iter().any(|&expr| self.ty(expr) == Type::Error)
    }

    /// Adds an expression without operands.
    #[inline]
    fn leaf(&mut self, expr: Expr) -> ExprId {
        self.heights.push(0);
        self.ast.exprs.push(expr)
    }

    /// Adds an expression of type `ty`, and works out its value and precision from its operands.
    fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let id = self.leaf(Expr::new(kind, ty, span));
        let chained = match kind {
            ExprKind::Binary(_, left, _) if matches!(self.ast[left].kind, ExprKind::Binary(..)) => Some(left),
            _ => None,
        };
        let (mut height, mut constness, mut precision) = (0, Constness::Constant, None);
        self.ast.for_each_operand(id, |operand| {
            height = height.max(self.heights[operand] + u16::from(chained != Some(operand)));
            constness = constness.min(self.ast[operand].constness);
            precision = precision.max(self.ast[operand].precision);
        });
        if usize::from(height) > limits::NESTING {
            self.too_deep(span);
            self.ast[id] = Expr::new(ExprKind::Error(Default::default()), Type::Error, span);
            return id;
        }
        self.heights[id] = height;
        if ty != Type::Error {
            if constness != Constness::Runtime {
                self.evaluate(id, constness);
            }
            if self.has_precision {
                self.infer_precision(id, precision);
            }
        }
        id
    }

    /// Adds a node for something that has been reported, keeping the parts that could be read.
    #[cold]
    pub fn error_node(&mut self, operands: &[ExprId], span: Span) -> ExprId {
        let operands = self.ast.expr_lists.add(operands.iter().copied());
        self.node(ExprKind::Error(operands), Type::Error, span)
    }
}
