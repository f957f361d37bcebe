//! The state of one lifting.
//!
//! Methods give `None` when lifting must stop. If they leave no [`refusal`](Lifter::refusal), the instruction in hand
//! is malformed.

use shaderlens_ast::{Ast, Builder, ExprId, FunctionId, Qualifiers, StmtId, Variable, VariableId};
use shaderlens_base::{Arena, Dialect, Extension, Id as _, Language, Requirement, Span, Symbol};
use shaderlens_builtins as builtins;
use shaderlens_ir::{Id, Marks, Module};
use shaderlens_types::{Precision, Storage, Type};
use smallvec::SmallVec;

use crate::analysis::Analysis;
use crate::body::{Body, Effects, PendingId, Slot};
use crate::global::{Builtins, Origin, Types};
use crate::names::Names;

/// What an id stands for in the tree.
#[derive(Clone, Copy, Default)]
pub(crate) enum Binding {
    #[default]
    None,
    Type(Type),
    /// A function, and what a call does beyond its arguments.
    Function(FunctionId, Effects),
    /// A variable that holds the value, or that the pointer points to.
    Variable(VariableId),
    /// The two members of a struct that an operation returns.
    Pair(VariableId, VariableId),
    /// An expression, of so many nodes, that means the same everywhere. Each use gets a copy.
    Template(ExprId, u32),
    /// An expression that has a place among the statements, but may yet move to its use.
    Pending(PendingId),
    /// An array with one member of each element of `gl_in` or `gl_out`.
    PerVertex(builtins::Variable),
    /// A struct, or an array of them, whose members are built-in variables.
    Builtins,
}

pub(crate) struct Lifter<'a> {
    pub module: &'a Module,
    pub analysis: &'a Analysis<'a>,
    /// The declarations of the tree that the module was lowered from, which `ast` starts as a copy of.
    pub origin: Option<Origin>,
    pub ast: Ast,
    /// The instruction in hand, and the source that new nodes stand for.
    pub at: Id,
    pub span: Span,
    /// Why lifting stopped.
    pub refusal: Option<String>,
    pub bindings: Arena<Id, Binding>,
    /// What is known of each variable of the tree.
    slots: Vec<Slot>,
    pub names: Names,
    pub types: Types,
    pub builtins: Builtins,
    pub body: Body,
    /// The highest precision that there is, if the language has precisions.
    pub best_precision: Option<Precision>,
    /// The new top-level statements of each kind.
    pub extensions: Vec<Extension>,
    pub declarations: Vec<StmtId>,
    pub functions: SmallVec<[StmtId; 4]>,
    /// The global variables that `main` must start by setting, each with its value.
    pub starts: Vec<(Id, Id)>,
}

pub(crate) fn is_es100(ast: &Ast) -> bool {
    ast.language.version.number == 100
}

/// Makes room in `ast` for what `instructions` usually become. Growing by steps is much of a small shader's time.
fn reserve(ast: &mut Ast, instructions: usize) {
    let statements = instructions / 3 + 24;
    ast.exprs.reserve(instructions * 3 / 2);
    ast.expr_lists.reserve(instructions / 2);
    ast.values.reserve(instructions / 2);
    ast.stmts.reserve(statements);
    ast.stmt_lists.reserve(statements);
    ast.variables.reserve(statements / 2);
    ast.variable_lists.reserve(statements / 2);
    ast.layouts.reserve(32);
}

impl<'a> Lifter<'a> {
    pub fn new(analysis: &'a Analysis<'a>, mut ast: Ast, has_origin: bool) -> Self {
        let module = analysis.module;
        let has_precision = ast.language.version.is_es() || ast.language.dialect == Dialect::Vulkan;
        ast.is_as_written = false;
        reserve(&mut ast, analysis.size());
        Self {
            module,
            analysis,
            origin: has_origin.then(|| Origin::of(&ast)),
            at: shaderlens_ir::Section::Globals.id(),
            span: Span::NONE,
            refusal: None,
            bindings: Arena::filled(Binding::None, module.bound()),
            slots: Vec::new(),
            names: Names::new(&ast, has_origin),
            types: Types::default(),
            builtins: Builtins::of(&ast),
            body: Body::new(analysis),
            best_precision: has_precision.then(|| ast.best_precision()),
            extensions: Vec::new(),
            declarations: Vec::with_capacity(24),
            functions: SmallVec::new(),
            starts: Vec::new(),
            ast,
        }
    }

    pub fn shader(&mut self) -> Option<()> {
        self.globals()?;
        for (function, blocks) in &self.analysis.functions {
            self.function(*function, blocks.start)?;
        }
        self.assemble();
        Some(())
    }

    /// Makes `id` the instruction in hand.
    #[inline]
    pub fn visit(&mut self, id: Id) {
        self.at = id;
        let span = self.module[id].span;
        if !span.is_none() {
            self.span = span;
        }
    }

    #[inline]
    pub fn build(&mut self) -> Builder<'_> {
        self.ast.build(self.span)
    }

    /// Stops, because GLSL has no form for `what`.
    #[cold]
    pub fn refuse<T>(&mut self, what: impl AsRef<str>) -> Option<T> {
        self.fail(format!("GLSL cannot express {}", what.as_ref()))
    }

    /// Stops, because GLSL has no form for the instruction in hand.
    #[cold]
    pub fn refuse_instruction<T>(&mut self) -> Option<T> {
        self.refuse(format!("`{}`", self.module.op_name(self.at)))
    }

    #[cold]
    pub fn fail<T>(&mut self, message: String) -> Option<T> {
        self.refusal.get_or_insert(message);
        None
    }

    #[inline]
    pub fn ty_of(&self, expr: ExprId) -> Type {
        self.ast[expr].ty
    }

    pub fn is_relaxed(&self, id: Id) -> bool {
        self.module[id].marks.contains(Marks::RELAXED)
    }

    #[inline]
    pub fn slot(&mut self, variable: VariableId) -> &mut Slot {
        if variable.index() >= self.slots.len() {
            self.slots.resize(self.ast.variables.len() * 2 + 16, Slot::default());
        }
        &mut self.slots[variable.index()]
    }

    /// The qualifiers of something new of type `ty`.
    pub fn qualifiers(&self, storage: Storage, ty: Type, is_relaxed: bool) -> Qualifiers {
        let best = self.best_precision.filter(|_| self.ast.innermost(ty).takes_precision());
        let precision = best.map(|best| if is_relaxed { Precision::Medium } else { best });
        Qualifiers { storage, precision, ..Qualifiers::default() }
    }

    /// A variable that is not yet declared.
    pub fn add_variable(&mut self, name: Option<Symbol>, ty: Type, qualifiers: Qualifiers) -> VariableId {
        self.ast.variables.push(Variable { name, ty, qualifiers, init: None, builtin: None, span: self.span })
    }

    pub fn require(&mut self, extension: Extension) {
        if !self.ast.language.enables(extension) {
            self.ast.language.extensions.enable(extension);
            self.extensions.push(extension);
        }
    }

    /// What `find` gives in the language, with one extension from `requirements` if it needs that.
    pub fn find_with<T>(
        &mut self,
        requirements: impl Iterator<Item = Requirement>,
        find: impl Fn(&Language) -> Option<T>,
    ) -> Option<T> {
        let language = self.ast.language;
        find(&language).or_else(|| {
            let mut offered = requirements.flat_map(|requirement| requirement.extensions.iter().copied());
            let (extension, found) = offered.find_map(|extension| {
                let mut wider = language;
                wider.extensions.enable(extension);
                // These two bring back what core profiles refuse.
                let is_old = matches!(extension, Extension::Compatibility | Extension::GpuShader4);
                extension
                    .name_in(language.version)
                    .filter(|_| !is_old)
                    .and_then(|_| Some((extension, find(&wider)?)))
            })?;
            self.require(extension);
            Some(found)
        })
    }
}
