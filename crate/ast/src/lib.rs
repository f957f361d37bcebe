//! The typed tree of one shader.
//!
//! Nodes live in arenas and name each other by id; index an [`Ast`] with any id or list to get the node or the
//! slice. Passes edit nodes in place and add new ones, so the arenas also hold nodes that are no longer in the
//! tree: what counts is what can be reached from [`Ast::items`].
//!
//! Invariants of a tree without errors:
//! - A node has one parent. To use an expression twice, copy it.
//! - Every name is resolved, every implicit conversion of an operand is a node, and every constant expression has
//!   its value, although the expression itself stays as it was written.
//! - Only the left operands of [`ExprKind::Binary`] can nest deeper than
//!   [`limits::NESTING`](shaderlens_base::limits::NESTING). Use the walks here, or [`Ast::binary_chain`] in a
//!   recursive function.

mod build;
mod copy;
mod declaration;
mod expr;
mod layout;
mod purity;
mod reach;
mod stmt;
mod types;
mod walk;

use std::ops::{Index, IndexMut};

use shaderlens_base::{Arena, Comment, Interner, Language, List, Pool, Span, Symbol};
use shaderlens_types::{ArrayId, StructId, Value};

pub use build::Builder;
pub use copy::Substitutions;
pub use declaration::{Function, FunctionId, Qualifiers, Variable, VariableId};
pub use expr::{Constness, Expr, ExprId, ExprKind, PrecisionSource, Swizzle};
pub use layout::{Layout, LayoutEntry, LayoutKey, Packing};
pub use stmt::{Arm, Condition, ControlHint, Directive, Loop, LoopKind, Stmt, StmtId, StmtKind};
pub use types::{Array, ArraySize, ArrayTypes, Block, Field, Struct, TypeFacts};

/// One shader.
#[derive(Clone, Debug)]
pub struct Ast {
    /// The language, with every extension that was enabled anywhere in the shader.
    pub language: Language,
    /// The range of the shader's main file.
    pub span: Span,
    /// The top-level statements in order.
    pub items: Vec<StmtId>,
    /// The function `main`, if it is defined.
    pub main: Option<FunctionId>,
    /// What the shader's `layout(...) in;` declarations say, merged.
    pub input_layout: Layout,
    /// What the shader's `layout(...) out;` declarations say, merged.
    pub output_layout: Layout,
    /// Whether `#pragma STDGL invariant(all)` makes every output invariant.
    pub invariant_all: bool,
    /// The user's comments, in the order of the tokens around them.
    pub comments: Vec<Comment>,
    /// Whether the code is in the order in which it was written, so that its line breaks are worth keeping.
    pub is_as_written: bool,
    /// The text of names and literals.
    pub names: Interner,
    /// Expressions.
    pub exprs: Arena<ExprId, Expr>,
    /// Statements.
    pub stmts: Arena<StmtId, Stmt>,
    /// Variables, parameters, block instances, and the built-in variables that the shader mentions.
    pub variables: Arena<VariableId, Variable>,
    /// The user's functions.
    pub functions: Arena<FunctionId, Function>,
    /// Structs and blocks.
    pub structs: Arena<StructId, Struct>,
    /// Array types.
    pub arrays: ArrayTypes,
    /// Arguments and other lists of expressions.
    pub expr_lists: Pool<ExprId>,
    /// Bodies.
    pub stmt_lists: Pool<StmtId>,
    /// Declarators and parameters.
    pub variable_lists: Pool<VariableId>,
    /// The arms of `if` chains.
    pub arms: Pool<Arm>,
    /// The members of structs and blocks.
    pub fields: Pool<Field>,
    /// Layout qualifiers.
    pub layouts: Pool<LayoutEntry>,
    /// The components of constants. Lists here may overlap, so they are never edited.
    pub values: Pool<Value>,
}

impl Ast {
    /// A shader with nothing in it.
    pub fn new(language: Language, span: Span, names: Interner) -> Self {
        Self {
            language,
            span,
            items: Vec::new(),
            main: None,
            input_layout: List::EMPTY,
            output_layout: List::EMPTY,
            invariant_all: false,
            comments: Vec::new(),
            is_as_written: true,
            names,
            exprs: Arena::default(),
            stmts: Arena::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            structs: Arena::default(),
            arrays: ArrayTypes::default(),
            expr_lists: Pool::default(),
            stmt_lists: Pool::default(),
            variable_lists: Pool::default(),
            arms: Pool::default(),
            fields: Pool::default(),
            layouts: Pool::default(),
            values: Pool::default(),
        }
    }
}

macro_rules! index_tables {
    ($($table:ident[$key:ty] -> $output:ty;)*) => {$(
        impl Index<$key> for Ast {
            type Output = $output;

            #[inline]
            fn index(&self, key: $key) -> &$output {
                &self.$table[key]
            }
        }
    )*};
}

macro_rules! index_tables_mut {
    ($($table:ident[$key:ty] -> $output:ty;)*) => {$(
        index_tables!($table[$key] -> $output;);

        impl IndexMut<$key> for Ast {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $output {
                &mut self.$table[key]
            }
        }
    )*};
}

index_tables! {
    names[Symbol] -> str;
    arrays[ArrayId] -> Array;
    values[List<Value>] -> [Value];
    layouts[Layout] -> [LayoutEntry];
}

index_tables_mut! {
    exprs[ExprId] -> Expr;
    stmts[StmtId] -> Stmt;
    variables[VariableId] -> Variable;
    functions[FunctionId] -> Function;
    structs[StructId] -> Struct;
    expr_lists[List<ExprId>] -> [ExprId];
    stmt_lists[List<StmtId>] -> [StmtId];
    variable_lists[List<VariableId>] -> [VariableId];
    arms[List<Arm>] -> [Arm];
    fields[List<Field>] -> [Field];
}
