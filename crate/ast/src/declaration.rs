//! Variables and functions.

use shaderlens_base::{List, Span, Stage, Symbol, id};
use shaderlens_builtins as builtins;
use shaderlens_types::{Flags, Precision, Storage, Type};

use crate::{Ast, Block, ExprId, Layout, StmtId};

id! {
    /// A [`Variable`].
    pub struct VariableId;
    /// A [`Function`].
    pub struct FunctionId;
}

/// The qualifiers of a variable or a member.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qualifiers {
    /// Where it lives. A block's members have the block's storage.
    pub storage: Storage,
    /// The keywords written on it. A member does not repeat those of its block.
    pub flags: Flags,
    /// The layout qualifiers written on it.
    pub layout: Layout,
    /// The precision in force, whether written or the default. Always `None` in desktop GL.
    pub precision: Option<Precision>,
    /// Whether that precision has to be written out, rather than coming from a `precision` statement.
    pub precision_is_written: bool,
}

impl Qualifiers {
    /// Whether a variable that a shader of `stage` declares with these has an element for each vertex.
    pub fn counts_vertices(self, stage: Stage) -> bool {
        match (stage, self.storage) {
            (Stage::TessControl | Stage::TessEvaluation | Stage::Geometry, Storage::Input)
            | (Stage::TessControl, Storage::Output) => !self.flags.contains(Flags::PATCH),
            (Stage::Fragment, Storage::Input) => self.flags.contains(Flags::PER_VERTEX),
            _ => false,
        }
    }
}

/// A variable, a parameter or a block instance.
///
/// A built-in variable or constant is added when the shader first mentions it, and has no declaration in the tree
/// unless the shader redeclares it.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// `None` for a block without an instance name, and for an unnamed parameter.
    pub name: Option<Symbol>,
    /// Its type. An array that was sized by use, or by the stage's layout, has that size.
    pub ty: Type,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// Its initialiser. That of a built-in constant is a literal.
    pub init: Option<ExprId>,
    /// Which built-in it is.
    pub builtin: Option<builtins::Variable>,
    /// Its name in the declaration; for a built-in, the first mention.
    pub span: Span,
}

/// One overload of a function that the user declared.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Its name.
    pub name: Symbol,
    /// The type that it returns.
    pub result: Type,
    /// The precision of what it returns, and `precise` or `nonuniformEXT`.
    pub result_qualifiers: Qualifiers,
    /// The definition's parameters, or the first prototype's while there is no definition.
    pub parameters: List<VariableId>,
    /// A block statement, if the function is defined.
    pub body: Option<StmtId>,
    /// Its name in the definition, or else in the first prototype.
    pub span: Span,
}

impl Ast {
    /// The interface block that `variable` is an instance, or an array of instances, of.
    pub fn block_of(&self, variable: VariableId) -> Option<&Block> {
        match self.innermost(self[variable].ty) {
            Type::Struct(id) => self[id].block.as_ref(),
            _ => None,
        }
    }

    /// The name that messages use for `variable`: its own, or else its block's.
    pub fn variable_name(&self, variable: VariableId) -> &str {
        let block_name = || match self[variable].ty {
            Type::Struct(id) if self[id].block.is_some() => self[id].name,
            _ => None,
        };
        self[variable].name.or_else(block_name).map_or("", |name| &self[name])
    }

    /// Whether the outermost array dimension of `variable` counts vertices, as for a geometry shader's inputs.
    pub fn is_per_vertex(&self, variable: VariableId) -> bool {
        let Variable { qualifiers, builtin, ty, .. } = self[variable];
        matches!(ty, Type::Array(_))
            && (builtin.is_none() || self.block_of(variable).is_some())
            && qualifiers.counts_vertices(self.language.stage)
    }

    /// The type of `variable`, less the dimension that counts vertices if it has one.
    pub fn type_per_vertex(&self, variable: VariableId) -> Type {
        match self[variable].ty {
            Type::Array(id) if self.is_per_vertex(variable) => self[id].element,
            ty => ty,
        }
    }
}
