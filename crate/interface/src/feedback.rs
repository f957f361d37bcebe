//! Where transform feedback puts outputs in each vertex's record.

use shaderlens_ast::{Ast, LayoutKey, Packing, VariableId};
use shaderlens_types::Type;

use crate::{Extent, Layouts, Rules};

/// An output, or a member of an output block, that transform feedback records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    /// The position of the block's member, or `None` for the whole variable.
    pub member: Option<u32>,
    /// Bytes from the start of the record. A written `xfb_offset` is taken as given.
    pub offset: u64,
    /// The room that it takes, with its padding.
    pub extent: Extent,
}

impl Capture {
    /// The offset of the first byte after it.
    pub fn end(&self) -> u64 {
        self.offset.saturating_add(self.extent.size)
    }
}

impl Layouts {
    /// What is recorded of the output `variable`. An offset on a block records all its members.
    pub fn captures(&mut self, ast: &Ast, variable: VariableId) -> Vec<Capture> {
        let written = |layout| ast.layout_value(layout, LayoutKey::XfbOffset).map(u64::from);
        let mut extent_of = |ty| {
            let Extent { size, align } = self.extent(ast, ty, Rules::new(Packing::Scalar));
            Extent { size: size.next_multiple_of(align), align }
        };
        let (ty, mut next) = (ast[variable].ty, written(ast[variable].qualifiers.layout));
        let mut captures = Vec::new();
        match ast.innermost(ty) {
            Type::Struct(block) if ast[block].block.is_some() => {
                for (member, field) in (0..).zip(ast.fields_of(block)) {
                    let extent = extent_of(field.ty);
                    let following = next.map(|next| next.next_multiple_of(extent.align));
                    if let Some(offset) = written(field.qualifiers.layout).or(following) {
                        let capture = Capture { member: Some(member), offset, extent };
                        next = next.and(Some(capture.end()));
                        captures.push(capture);
                    }
                }
            }
            _ => captures.extend(next.map(|offset| Capture { member: None, offset, extent: extent_of(ty) })),
        }
        captures
    }
}
