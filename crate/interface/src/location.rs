//! The locations and components that inputs, outputs and loose uniforms take.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Layout, LayoutKey, VariableId};
use shaderlens_base::{Dialect, Stage};
use shaderlens_types::{Storage, StructId, Type};
use smallvec::SmallVec;

/// The 32-bit components of a scalar or vector, or of one column or element of a matrix or array. A 64-bit
/// scalar takes two, and a struct all four.
pub fn component_count(ast: &Ast, ty: Type) -> u32 {
    let (scalar, size) = match ast.innermost(ty) {
        Type::Scalar(scalar) => (scalar, 1),
        Type::Vector(scalar, size) | Type::Matrix(scalar, _, size) => (scalar, size),
        Type::Reference(_) => return 2,
        _ => return 4,
    };
    u32::from(size) * scalar.bits().div_ceil(32)
}

/// The locations that an input or output of type `ty` takes.
pub fn location_count(ast: &Ast, ty: Type) -> u32 {
    count_leaves(
        ast,
        ty,
        &|leaf| columns(leaf) * component_count(ast, leaf).div_ceil(4),
        &mut Counts::default(),
    )
}

/// The locations that a loose uniform of type `ty` takes in GL, where a whole matrix takes one.
pub fn uniform_location_count(ast: &Ast, ty: Type) -> u32 {
    count_leaves(ast, ty, &|_| 1, &mut Counts::default())
}

/// The locations that an input or output variable takes. The dimension that counts vertices adds none.
pub fn variable_locations(ast: &Ast, variable: VariableId) -> u32 {
    let ty = ast.type_per_vertex(variable);
    if is_gl_attribute(ast, variable) {
        return count_leaves(ast, ty, &columns, &mut Counts::default());
    }
    location_count(ast, ty)
}

/// A run of locations, and the components in them, that one variable or block member takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    /// The position of the block's member, or `None` for the whole variable.
    pub member: Option<u32>,
    /// The first location.
    pub first: u32,
    /// The number of locations.
    pub count: u32,
    /// A bit for each component of the even and of the odd locations of the run; they differ only for `dvec3`.
    components: [u8; 2],
}

impl Slots {
    fn new(ast: &Ast, member: Option<u32>, first: u32, count: u32, ty: Type, layout: Layout) -> Self {
        let start = ast.layout_value(layout, LayoutKey::Component).unwrap_or(0).min(3);
        let width = component_count(ast, ty);
        let bits = ((1u32 << width) - 1) << start;
        let odd = if width > 4 { bits >> 4 } else { bits };
        Self { member, first, count, components: [bits as u8 & 0xf, odd as u8 & 0xf] }
    }

    /// The location after the last.
    pub fn end(&self) -> u32 {
        self.first.saturating_add(self.count)
    }

    /// A bit for each component that the run takes of `location`, which is one of its own.
    pub fn components_at(&self, location: u32) -> u8 {
        self.components[(location - self.first) as usize % 2]
    }

    /// The first location in which both take the same component.
    pub fn overlap(&self, other: &Self) -> Option<u32> {
        (self.first.max(other.first)..self.end().min(other.end()))
            .take(2)
            .find(|&location| self.components_at(location) & other.components_at(location) != 0)
    }
}

/// What an input or output takes by its `location` qualifiers: one run for each member of a block that is no
/// array, and otherwise one in all. Whatever has no location yet is left out.
pub fn slots(ast: &Ast, variable: VariableId) -> SmallVec<[Slots; 4]> {
    let layout = ast[variable].qualifiers.layout;
    let mut next = ast.layout_value(layout, LayoutKey::Location);
    match ast.type_per_vertex(variable) {
        Type::Struct(id) if ast[id].block.is_some() => (0..)
            .zip(ast.fields_of(id))
            .filter(|(_, field)| field.builtin.is_none())
            .filter_map(|(index, field)| {
                let layout = field.qualifiers.layout;
                let first = ast.layout_value(layout, LayoutKey::Location).or(next)?;
                let run =
                    Slots::new(ast, Some(index), first, location_count(ast, field.ty), field.ty, layout);
                next = Some(run.end());
                Some(run)
            })
            .collect(),
        ty => next
            .map(|first| Slots::new(ast, None, first, variable_locations(ast, variable), ty, layout))
            .into_iter()
            .collect(),
    }
}

type Counts = FxHashMap<StructId, u32>;

/// Sums `weigh` over everything in `ty` that is neither an array nor a struct.
fn count_leaves(ast: &Ast, ty: Type, weigh: &dyn Fn(Type) -> u32, known: &mut Counts) -> u32 {
    match ty {
        Type::Array(id) => {
            count_leaves(ast, ast[id].element, weigh, known).saturating_mul(ast[id].size.count().unwrap_or(1))
        }
        Type::Struct(id) => known.get(&id).copied().unwrap_or_else(|| {
            let members = ast.fields_of(id).iter().filter(|field| field.builtin.is_none());
            let count = members
                .fold(0u32, |sum, field| sum.saturating_add(count_leaves(ast, field.ty, weigh, known)));
            known.insert(id, count);
            count
        }),
        leaf => weigh(leaf),
    }
}

fn columns(ty: Type) -> u32 {
    if let Type::Matrix(_, columns, _) = ty { columns.into() } else { 1 }
}

/// GL gives a vertex attribute one location for each vector, even a `dvec4`; Vulkan does not.
fn is_gl_attribute(ast: &Ast, variable: VariableId) -> bool {
    (ast.language.dialect, ast.language.stage, ast[variable].qualifiers.storage)
        == (Dialect::Gl, Stage::Vertex, Storage::Input)
}
