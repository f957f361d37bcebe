//! The types that a shader makes itself: arrays, structs and blocks.

use std::fmt::Write;
use std::ops::Index;

use rustc_hash::FxHashMap;
use shaderlens_base::{Arena, List, Span, Symbol};
use shaderlens_builtins as builtins;
use shaderlens_types::{ArrayId, Scalar, StructId, Type};

use crate::{Ast, ExprId, Packing, Qualifiers};

/// The length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArraySize {
    /// A constant.
    Fixed(u32),
    /// Known only at run time: the last member of a storage block, or an array of descriptors.
    Unsized,
    /// A specialisation constant expression, which is not otherwise in the tree, and its default value.
    Specialized(ExprId, u32),
}

impl ArraySize {
    /// The number of elements, taking specialisation constants at their defaults.
    pub fn count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized(_, count) => Some(count),
            Self::Unsized => None,
        }
    }
}

/// An array type. `float a[2][3]` is an array of 2 arrays of 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of an element.
    pub element: Type,
    /// The length.
    pub size: ArraySize,
}

/// The interned array types of one shader.
#[derive(Clone, Debug, Default)]
pub struct ArrayTypes {
    arrays: Arena<ArrayId, Array>,
    ids: FxHashMap<Array, ArrayId>,
}

impl ArrayTypes {
    /// The type of `size` elements of type `element`.
    pub fn intern(&mut self, element: Type, size: ArraySize) -> Type {
        let array = Array { element, size };
        Type::Array(*self.ids.entry(array).or_insert_with(|| self.arrays.push(array)))
    }

    /// Every array type that was made.
    pub fn iter(&self) -> impl Iterator<Item = (ArrayId, &Array)> {
        self.arrays.iter()
    }
}

impl Index<ArrayId> for ArrayTypes {
    type Output = Array;

    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays[id]
    }
}

/// A member of a struct or block.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name.
    pub name: Symbol,
    /// Its type.
    pub ty: Type,
    /// Its qualifiers.
    pub qualifiers: Qualifiers,
    /// Whether its matrices are stored by rows, after the block's and the shader's defaults are applied.
    pub row_major: bool,
    /// Which built-in it is, in `gl_PerVertex`.
    pub builtin: Option<builtins::Variable>,
    /// Its name in the declaration.
    pub span: Span,
}

/// What an interface block has that a struct lacks.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The qualifiers written before the block, which its variable has too. Passes edit those of the variable;
    /// these serve a `buffer_reference` block, which has none.
    pub qualifiers: Qualifiers,
    /// The rules that place its members, after the shader's defaults are applied.
    pub packing: Packing,
}

/// A struct or an interface block. Make one with [`Ast::add_struct`].
#[derive(Clone, Copy, Debug)]
pub struct Struct {
    /// `None` for `struct { ... } name;`.
    pub name: Option<Symbol>,
    /// Its members. Change them with [`Ast::set_fields`], which keeps `facts` true.
    pub fields: List<Field>,
    /// Present if it is a block.
    pub block: Option<Block>,
    /// What it holds at any depth.
    pub facts: TypeFacts,
    /// Its name in the definition; [`Span::NONE`] for a built-in one that the shader does not declare.
    pub span: Span,
}

/// What a type holds at any depth. Structs store theirs, because nesting can make a type exponentially larger
/// than its source.
#[derive(Clone, Copy, Debug, Default)]
pub struct TypeFacts {
    /// The number of scalars and opaque handles, saturating; an unsized array counts as one element.
    pub scalars: u64,
    /// The levels of arrays and structs.
    pub depth: u16,
    /// Whether it is or holds an opaque type.
    pub has_opaque: bool,
    /// Whether it is or holds an array.
    pub has_array: bool,
    /// Whether it is or holds an array whose size is not [`ArraySize::Fixed`].
    pub has_open_size: bool,
    /// Whether it is or holds a matrix.
    pub has_matrix: bool,
    /// Whether it is or holds a buffer reference.
    pub has_reference: bool,
    scalar_kinds: u16,
}

impl TypeFacts {
    /// Whether any component has a type for which `test` holds.
    pub fn has_scalar(self, test: impl Fn(Scalar) -> bool) -> bool {
        Scalar::ALL.iter().any(|&scalar| self.scalar_kinds >> scalar as u16 & 1 != 0 && test(scalar))
    }
}

impl Ast {
    /// Adds a struct or block.
    pub fn add_struct(
        &mut self,
        name: Option<Symbol>,
        fields: &[Field],
        block: Option<Block>,
        span: Span,
    ) -> StructId {
        let id =
            self.structs.push(Struct { name, fields: List::EMPTY, block, facts: TypeFacts::default(), span });
        self.set_fields(id, fields);
        id
    }

    /// Replaces the members of a struct. Structs that hold it must have theirs set afterwards.
    pub fn set_fields(&mut self, id: StructId, fields: &[Field]) {
        let mut all = TypeFacts::default();
        for field in fields {
            let facts = self.facts(field.ty);
            all.scalars = all.scalars.saturating_add(facts.scalars);
            all.depth = all.depth.max(facts.depth.saturating_add(1));
            all.has_opaque |= facts.has_opaque;
            all.has_array |= facts.has_array;
            all.has_open_size |= facts.has_open_size;
            all.has_matrix |= facts.has_matrix;
            all.has_reference |= facts.has_reference;
            all.scalar_kinds |= facts.scalar_kinds;
        }
        self[id].facts = all;
        self[id].fields = self.fields.add(fields.iter().copied());
    }

    /// The members of a struct or block.
    pub fn fields_of(&self, id: StructId) -> &[Field] {
        &self[self[id].fields]
    }

    /// What `ty` holds at any depth.
    pub fn facts(&self, ty: Type) -> TypeFacts {
        match ty {
            Type::Struct(id) => self[id].facts,
            Type::Array(id) => {
                let Array { element, size } = self[id];
                let facts = self.facts(element);
                TypeFacts {
                    scalars: facts.scalars.saturating_mul(size.count().unwrap_or(1).into()),
                    depth: facts.depth.saturating_add(1),
                    has_array: true,
                    has_open_size: facts.has_open_size || !matches!(size, ArraySize::Fixed(_)),
                    ..facts
                }
            }
            _ => TypeFacts {
                scalars: ty.components().max(1) as u64,
                has_opaque: ty.is_opaque(),
                has_matrix: matches!(ty, Type::Matrix(..)),
                has_reference: matches!(ty, Type::Reference(_)),
                scalar_kinds: ty.scalar().map_or(0, |scalar| 1 << scalar as u16),
                ..TypeFacts::default()
            },
        }
    }

    /// `ty` without any of its array dimensions.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// The array dimensions of `ty`, outermost first.
    pub fn dimensions(&self, mut ty: Type) -> impl Iterator<Item = ArraySize> {
        std::iter::from_fn(move || {
            let Type::Array(id) = ty else { return None };
            ty = self[id].element;
            Some(self[id].size)
        })
    }

    /// The type that indexing `ty` gives, and how many there are if that is known.
    pub fn element_of(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match ty {
            Type::Vector(scalar, size) => Some((Type::Scalar(scalar), Some(size.into()))),
            Type::Matrix(scalar, columns, rows) => Some((Type::Vector(scalar, rows), Some(columns.into()))),
            Type::Array(id) => Some((self[id].element, self[id].size.count())),
            _ => None,
        }
    }

    /// `ty` as messages and the tree's dump spell it, such as `Light[4]`.
    pub fn type_name(&self, ty: Type) -> String {
        let mut text = match self.innermost(ty) {
            Type::Struct(id) | Type::Reference(id) => {
                self[id].name.map_or("struct", |name| &self[name]).to_owned()
            }
            other => other.to_string(),
        };
        for size in self.dimensions(ty) {
            let _ = match size.count() {
                Some(count) => write!(text, "[{count}]"),
                None => write!(text, "[]"),
            };
        }
        text
    }
}
