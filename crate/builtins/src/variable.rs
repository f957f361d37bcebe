//! Built-in variables and constants: finding one by name, and how a language declares it.

use std::fmt;

use shaderlens_base::{Dialect, Extension, Language, Requirement, Stage, StageSet, Versions};
use shaderlens_types::{Flags, Precision, Scalar, Storage, Type};

use crate::availability::{self, Gate};
use crate::names::Names;

include!(concat!(env!("OUT_DIR"), "/variables.rs"));

/// How a built-in variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// Its type; for an array, that of the elements.
    pub ty: BuiltinType,
    /// Its length if it is an array; 0 when use, a redeclaration or the stage's layout decides that.
    pub array: Option<u32>,
    /// Where it lives. Constants are global.
    pub storage: Storage,
    /// `const`, `flat` or `patch`.
    pub flags: Flags,
    /// Its precision, or that of its fields. Always `None` in desktop GL.
    pub precision: Option<Precision>,
    /// A constant's components. Those of `gl_WorkGroupSize` stand until the shader's layout gives others.
    pub value: &'static [i32],
}

/// The type of a built-in variable, apart from any array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinType {
    /// A scalar, vector or matrix.
    Plain(Type),
    /// One of OpenGL's structs of state.
    Struct(&'static BuiltinStruct),
    /// The block of [`per_vertex_members`].
    PerVertex,
}

/// A built-in struct, such as `gl_DepthRangeParameters`.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltinStruct {
    /// Its name.
    pub name: &'static str,
    /// The name and type of each field.
    pub fields: &'static [(&'static str, Type)],
}

impl BuiltinStruct {
    /// The struct that is spelt `name`, if `language` has a variable of that type.
    pub fn from_name(name: &str, language: &Language) -> Option<&'static Self> {
        let rows = if name.starts_with("gl_") { &ROWS[..] } else { &[] };
        rows.iter().find_map(|row| match row.declaration.ty {
            BuiltinType::Struct(found) if found.name == name && row.gate().is_open(language) => Some(found),
            _ => None,
        })
    }
}

/// What holds for all declarations of a variable.
struct Facts {
    /// Where its rows start and end in `ROWS`.
    rows: (u16, u16),
    canonical: Variable,
    is_legacy: bool,
}

struct Row {
    /// An index into `GATES`.
    gate: u8,
    /// Whether it declares a member of `gl_PerVertex`.
    is_member: bool,
    declaration: Declaration,
}

impl Variable {
    /// How it is spelt.
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize)
    }

    /// The variable that is spelt `name`, in any language.
    pub fn from_name(name: &str) -> Option<Self> {
        name.starts_with("gl_").then(|| NAMES.find(name))?.map(|index| Self::ALL[index])
    }

    /// The variable that this one is an extension's spelling of, or else itself: `gl_FragDepth` for
    /// `gl_FragDepthEXT`. Both have the same type.
    pub fn canonical(self) -> Self {
        FACTS[self as usize].canonical
    }

    /// Whether SPIR-V has no built-in for it, so that an ordinary variable must take its place.
    pub fn is_legacy(self) -> bool {
        FACTS[self as usize].is_legacy
    }

    /// Whether it is a member of `gl_PerVertex` in the stages that have that block.
    pub fn is_per_vertex_member(self) -> bool {
        self.rows()[0].is_member
    }

    /// A constant's components in the newest languages, whether or not the shader's has it. Empty for a variable.
    pub fn value(self) -> &'static [i32] {
        self.rows()[0].declaration.value
    }

    /// The ways to get it: each is a requirement, and the stages in which meeting that is enough.
    pub fn requirements(self) -> impl Iterator<Item = (Requirement, StageSet)> {
        availability::requirements(self.rows().iter().map(Row::gate))
    }

    /// The dialect that has this variable, when the other does not.
    pub fn dialect(self) -> Option<Dialect> {
        availability::common_dialect(self.rows().iter().map(Row::gate))
    }

    /// How `language` declares it, if it does.
    pub fn declaration(self, language: &Language) -> Option<Declaration> {
        // A tessellation control shader reaches the members only through `gl_in` and `gl_out`.
        let row = self.row(language).filter(|row| !row.is_member || language.stage != Stage::TessControl)?;
        Some(row.declare(language))
    }

    fn row(self, language: &Language) -> Option<&'static Row> {
        self.rows().iter().find(|row| row.gate().is_open(language))
    }

    fn rows(self) -> &'static [Row] {
        let (start, end) = FACTS[self as usize].rows;
        &ROWS[start.into()..end.into()]
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Row {
    fn gate(&self) -> &'static Gate {
        &GATES[usize::from(self.gate)]
    }

    fn declare(&self, language: &Language) -> Declaration {
        let mut declaration = self.declaration;
        declaration.precision = match declaration.ty {
            BuiltinType::PerVertex => None,
            BuiltinType::Plain(ty) if !ty.takes_precision() => None,
            _ if language.version.is_es() => declaration.precision,
            _ => (language.dialect == Dialect::Vulkan).then_some(Precision::High),
        };
        if language.stage != Stage::Fragment {
            declaration.flags -= Flags::FLAT;
        }
        declaration
    }
}

/// The members of the stage's `gl_PerVertex` block of inputs or of outputs, in order. There are none where the
/// stage has no such block.
pub fn per_vertex_members(
    language: &Language,
    storage: Storage,
) -> impl Iterator<Item = (Variable, Declaration)> {
    let exists = storage == Storage::Output || storage == Storage::Input && language.stage != Stage::Vertex;
    let members = Variable::ALL.iter().take_while(move |variable| exists && variable.is_per_vertex_member());
    members.filter_map(move |&variable| {
        let row = variable.row(language).filter(|row| row.is_member)?;
        Some((variable, Declaration { storage, ..row.declare(language) }))
    })
}
