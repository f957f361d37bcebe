//! Sizes, alignments, offsets and strides under the `std140`, `std430` and `scalar` rules.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Array, Ast, LayoutKey, Packing};
use shaderlens_base::{List, Pool};
use shaderlens_types::{ArrayId, Scalar, StructId, Type};

/// The alignment of a `vec4`, to which `std140` rounds that of arrays, matrices and structs.
const VEC4_BYTES: u64 = 16;
const REFERENCE_BYTES: u64 = 8;

/// What decides where the parts of a type lie. A member hands its rules down to everything inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The enclosing block's packing.
    pub packing: Packing,
    /// Whether matrices are stored by rows.
    pub row_major: bool,
}

impl Rules {
    /// These rules with matrices stored by columns.
    pub const fn new(packing: Packing) -> Self {
        Self { packing, row_major: false }
    }

    /// The rules for the block `id` itself; `std430` for a plain struct.
    pub fn of_block(ast: &Ast, id: StructId) -> Self {
        Self::new(ast[id].block.map_or(Packing::Std430, |block| block.packing))
    }

    fn aggregate_align(self, align: u64) -> u64 {
        if self.packing == Packing::Std140 { align.max(VEC4_BYTES) } else { align }
    }
}

/// The room that a type takes, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Its size. A runtime array counts as empty.
    pub size: u64,
    /// Its base alignment, before any `align` qualifier.
    pub align: u64,
}

impl Extent {
    fn stride(self, rules: Rules) -> u64 {
        round_up(self.size, rules.aggregate_align(self.align))
    }

    fn repeated(self, count: u64, rules: Rules) -> Self {
        let stride = self.stride(rules);
        let size = match (rules.packing, count.checked_sub(1)) {
            // Only scalar packing lets the next member use the padding after the last element.
            (Packing::Scalar, Some(others)) => stride.saturating_mul(others).saturating_add(self.size),
            _ => stride.saturating_mul(count),
        };
        Self { size, align: rules.aggregate_align(self.align) }
    }
}

/// Where one member of a struct or block lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Bytes from the start of the struct. A written `offset` is taken as given, even if members then overlap.
    pub offset: u64,
    /// The room that the member takes.
    pub extent: Extent,
    /// The rules inside the member, for its strides and its own members.
    pub rules: Rules,
}

impl Placement {
    /// The offset of the first byte after the member.
    pub fn end(&self) -> u64 {
        self.offset.saturating_add(self.extent.size)
    }
}

/// Measures the types of one tree, and remembers its structs. Make a new one after changing a struct's members.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    structs: FxHashMap<(StructId, Rules), (Extent, List<Placement>)>,
    placements: Pool<Placement>,
}

impl Layouts {
    /// The room that `ty` takes.
    pub fn extent(&mut self, ast: &Ast, ty: Type, rules: Rules) -> Extent {
        match ty {
            Type::Scalar(scalar) => vector_extent(scalar, 1, rules),
            Type::Vector(scalar, size) => vector_extent(scalar, size, rules),
            Type::Matrix(scalar, columns, rows) => {
                let (count, size) = if rules.row_major { (rows, columns) } else { (columns, rows) };
                vector_extent(scalar, size, rules).repeated(count.into(), rules)
            }
            Type::Array(id) => {
                let Array { element, size } = ast[id];
                self.extent(ast, element, rules).repeated(size.count().unwrap_or(0).into(), rules)
            }
            Type::Struct(id) => self.measure(ast, id, rules).0,
            Type::Reference(_) => Extent { size: REFERENCE_BYTES, align: REFERENCE_BYTES },
            // An atomic counter is a `uint`; no other type can be in memory.
            _ => vector_extent(Scalar::Uint, 1, rules),
        }
    }

    /// The bytes from one element of the array to the next.
    pub fn array_stride(&mut self, ast: &Ast, id: ArrayId, rules: Rules) -> u64 {
        self.extent(ast, ast[id].element, rules).stride(rules)
    }

    /// Where each member of the struct lies. A block follows its own rules, whatever `rules` says.
    pub fn members(&mut self, ast: &Ast, id: StructId, rules: Rules) -> &[Placement] {
        let (_, placements) = self.measure(ast, id, rules);
        &self.placements[placements]
    }

    /// Where each member of the block lies.
    pub fn block_members(&mut self, ast: &Ast, id: StructId) -> &[Placement] {
        self.members(ast, id, Rules::of_block(ast, id))
    }

    /// The bytes up to the end of the block's last member, without padding after it.
    pub fn block_end(&mut self, ast: &Ast, id: StructId) -> u64 {
        self.block_members(ast, id).iter().map(Placement::end).max().unwrap_or(0)
    }

    /// The bytes that adding 1 to a reference to this `buffer_reference` block moves it by.
    pub fn reference_stride(&mut self, ast: &Ast, id: StructId) -> u64 {
        let written = |block: shaderlens_ast::Block| {
            ast.layout_value(block.qualifiers.layout, LayoutKey::BufferReferenceAlign)
        };
        round_up(self.block_end(ast, id), ast[id].block.and_then(written).map_or(VEC4_BYTES, u64::from))
    }

    fn measure(&mut self, ast: &Ast, id: StructId, rules: Rules) -> (Extent, List<Placement>) {
        let block = ast[id].block;
        let outer = if block.is_some() { Rules::of_block(ast, id) } else { rules };
        if let Some(&known) = self.structs.get(&(id, outer)) {
            return known;
        }
        let block_align = block.and_then(|block| ast.layout_value(block.qualifiers.layout, LayoutKey::Align));
        let mut placements = smallvec::SmallVec::<[Placement; 16]>::new();
        let (mut next, mut size, mut align) = (0, 0, outer.aggregate_align(1));
        for field in ast.fields_of(id) {
            let rules = if block.is_some() { Rules { row_major: field.row_major, ..outer } } else { outer };
            let extent = self.extent(ast, field.ty, rules);
            let written = |key| ast.layout_value(field.qualifiers.layout, key);
            let member_align =
                extent.align.max(written(LayoutKey::Align).or(block_align).unwrap_or(0).into());
            let offset = round_up(written(LayoutKey::Offset).map_or(next, u64::from), member_align);
            let placement = Placement { offset, extent, rules };
            placements.push(placement);
            next = placement.end();
            size = size.max(next);
            align = align.max(extent.align);
        }
        let size = if outer.packing == Packing::Scalar { size } else { round_up(size, align) };
        let measured = (Extent { size, align }, self.placements.add(placements));
        self.structs.insert((id, outer), measured);
        measured
    }
}

/// The bytes from one column of a matrix to the next, or from one row under `row_major`. `ty` may be an array of
/// matrices.
pub fn matrix_stride(ast: &Ast, ty: Type, rules: Rules) -> Option<u64> {
    let Type::Matrix(scalar, columns, rows) = ast.innermost(ty) else { return None };
    Some(vector_extent(scalar, if rules.row_major { columns } else { rows }, rules).stride(rules))
}

fn vector_extent(scalar: Scalar, size: u8, rules: Rules) -> Extent {
    let bytes = u64::from(scalar.bits() / 8);
    let aligned_lanes = if rules.packing == Packing::Scalar { 1 } else { size.next_power_of_two() };
    Extent { size: bytes * u64::from(size), align: bytes * u64::from(aligned_lanes) }
}

fn round_up(value: u64, multiple: u64) -> u64 {
    value.checked_next_multiple_of(multiple.max(1)).unwrap_or(u64::MAX)
}
