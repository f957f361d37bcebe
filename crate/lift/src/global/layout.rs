//! Keeps a block's members where the module has them.
//!
//! Each packing is tried, as it is and with written offsets. Inside a struct GLSL cannot write an offset, so that
//! gets members that fill its gaps.

use rustc_hash::FxHashSet;
use shaderlens_ast::{ArraySize, Field, LayoutEntry, LayoutKey, Packing};
use shaderlens_base::{Extension, List, Span};
use shaderlens_interface::{Layouts, Rules, matrix_stride};
use shaderlens_ir::Id;
use shaderlens_opt::Inspect;
use shaderlens_types::{Storage, StructId, Type};
use spirv::{Decoration, Op};

use super::Decorations;
use crate::lifter::Lifter;

/// Where the module has a member.
#[derive(Clone, Copy)]
struct Member {
    ty: Id,
    offset: u64,
    matrix_stride: Option<u32>,
    is_row_major: bool,
}

/// A block, and where the module has its members.
#[derive(Clone)]
pub(super) struct Laid {
    block: StructId,
    members: Vec<Member>,
    span: Span,
}

fn members(types: impl Iterator<Item = Id>, decorations: &[Decorations]) -> Vec<Member> {
    let member = |(ty, own): (Id, &Decorations)| Member {
        ty,
        offset: own.offset.unwrap_or(0).into(),
        matrix_stride: own.matrix_stride,
        is_row_major: own.is_row_major,
    };
    types.zip(decorations).map(member).collect()
}

impl Laid {
    pub fn new(block: StructId, types: &[Id], decorations: &[Decorations], span: Span) -> Self {
        Self { block, members: members(types.iter().copied(), decorations), span }
    }
}

/// The state of one comparison of layouts.
#[derive(Default)]
struct Trial {
    layouts: Layouts,
    seen: FxHashSet<(Id, Rules)>,
}

impl Lifter<'_> {
    fn members_of(&self, id: Id) -> Vec<Member> {
        members(self.module.operand_ids(id), &Decorations::of_members(self.module, id))
    }

    fn stride_of(&self, array: Id) -> Option<u64> {
        Some(self.module.decoration(array, None, Decoration::ArrayStride)?.first()?.word()?.into())
    }

    /// Whether the first matrix inside the structs of `ty` is stored by rows. GLSL says that on the block's member.
    pub(super) fn holds_row_major(&mut self, mut ty: Id) -> bool {
        while self.module[self.innermost(ty)].op == Op::TypeStruct {
            let members = self.members_of(self.innermost(ty));
            match members
                .into_iter()
                .find(|member| self.ty(member.ty).is_some_and(|it| self.ast.facts(it).has_matrix))
            {
                Some(member) if member.is_row_major => return true,
                Some(member) => ty = member.ty,
                None => break,
            }
        }
        false
    }

    pub(super) fn lay_out(&mut self, laid: Laid) -> Option<()> {
        let qualifiers = self.ast[laid.block].block?.qualifiers;
        let is_uniform = qualifiers.storage == Storage::Uniform
            && !self.ast.layout_has(qualifiers.layout, LayoutKey::PushConstant);
        let packings = match is_uniform {
            true => [Packing::Std140, Packing::Std430, Packing::Scalar],
            false => [Packing::Std430, Packing::Std140, Packing::Scalar],
        };
        // Only the last needs an extension in a storage block, and only the first needs none in a uniform block.
        let order = if is_uniform {
            [(0, false), (0, true), (1, false), (1, true)]
        } else {
            [(0, false), (1, false), (0, true), (1, true)]
        };
        let mut order = order
            .into_iter()
            .chain([(2, false), (2, true)])
            .map(|(index, has_offsets)| (packings[index], has_offsets));
        let found = order
            .find(|&(packing, has_offsets)| self.fits(&laid, packing, has_offsets))
            .map(|(packing, _)| packing);
        let packing = found.or_else(|| {
            packings.into_iter().find(|&packing| {
                let mut seen = FxHashSet::default();
                for (member, field) in laid.members.iter().zip(self.ast.fields_of(laid.block).to_vec()) {
                    self.pad_inside(
                        member.ty,
                        field.ty,
                        None,
                        Rules { packing, row_major: field.row_major },
                        &mut seen,
                    );
                }
                self.fits(&laid, packing, false) || self.fits(&laid, packing, true)
            })
        });
        let Some(packing) = packing else { return self.refuse_layout(&laid) };
        if packing == Packing::Scalar || is_uniform && packing == Packing::Std430 {
            self.require(Extension::ScalarBlockLayout);
        }
        let layout = self.ast.layout_with(qualifiers.layout, LayoutKey::from_name(packing.name())?, Some(0));
        self.ast[laid.block].block.as_mut()?.qualifiers.layout = layout;
        self.types.laid.push(laid);
        Some(())
    }

    fn refuse_layout(&mut self, laid: &Laid) -> Option<()> {
        self.span = laid.span;
        let name = self.ast.type_name(Type::Struct(laid.block));
        self.refuse(format!(
            "the offsets and strides of `{name}`, which follow none of `std140`, `std430` and `scalar`"
        ))
    }

    /// Padding for one block must have left the others as they were.
    pub(super) fn check_padded_blocks(&mut self) -> Option<()> {
        if self.types.positions.is_empty() {
            return Some(());
        }
        let mut trial = Trial::default();
        match self.types.laid.iter().find(|laid| !self.block_agrees(laid, &mut trial)) {
            Some(laid) => self.refuse_layout(&laid.clone()),
            None => Some(()),
        }
    }

    /// Gives the block `packing`, with or without written offsets, and tells whether that is right.
    fn fits(&mut self, laid: &Laid, packing: Packing, has_offsets: bool) -> bool {
        self.ast[laid.block].block.iter_mut().for_each(|block| block.packing = packing);
        let fields = self.ast[laid.block].fields;
        for (position, member) in laid.members.iter().enumerate() {
            let offset = LayoutEntry { key: LayoutKey::Offset, value: member.offset as u32 };
            self.ast[fields][position].qualifiers.layout =
                if has_offsets { self.ast.layouts.add([offset]) } else { List::EMPTY };
        }
        self.block_agrees(laid, &mut Trial::default())
    }

    fn block_agrees(&self, laid: &Laid, trial: &mut Trial) -> bool {
        let mut placements = trial.layouts.block_members(&self.ast, laid.block).to_vec();
        shaderlens_base::sort_by_key(&mut placements, |placement| placement.offset);
        placements.windows(2).all(|pair| pair[0].end() <= pair[1].offset)
            && self.members_agree(&laid.members, laid.block, Rules::of_block(&self.ast, laid.block), trial)
    }

    fn members_agree(&self, members: &[Member], id: StructId, rules: Rules, trial: &mut Trial) -> bool {
        let placements = trial.layouts.members(&self.ast, id, rules).to_vec();
        (0..).zip(members).all(|(index, member)| {
            self.position(id, index).is_some_and(|position| {
                let (placement, ty) =
                    (placements[position as usize], self.ast.fields_of(id)[position as usize].ty);
                let matrices_agree = member
                    .matrix_stride
                    .zip(matrix_stride(&self.ast, ty, placement.rules))
                    .is_none_or(|(theirs, ours)| {
                        (u64::from(theirs), member.is_row_major) == (ours, placement.rules.row_major)
                    });
                placement.offset == member.offset
                    && matrices_agree
                    && self.agrees(member.ty, ty, placement.rules, trial)
            })
        })
    }

    /// Whether `ty` under `rules` has the offsets and strides of the module's type `id`.
    fn agrees(&self, id: Id, ty: Type, rules: Rules, trial: &mut Trial) -> bool {
        match (ty, self.module.argument(id, 0)) {
            (Type::Array(array), Some(element)) => {
                self.stride_of(id)
                    .is_none_or(|stride| stride == trial.layouts.array_stride(&self.ast, array, rules))
                    && self.agrees(element, self.ast[array].element, rules, trial)
            }
            (Type::Struct(own), _) => {
                !trial.seen.insert((id, rules)) || self.members_agree(&self.members_of(id), own, rules, trial)
            }
            _ => true,
        }
    }

    /// Pads the structs in `ty`, which is the module's type `id` and should take `size` bytes if that is given.
    fn pad_inside(
        &mut self,
        id: Id,
        ty: Type,
        size: Option<u64>,
        rules: Rules,
        seen: &mut FxHashSet<Id>,
    ) -> Option<()> {
        let own = match ty {
            Type::Array(array) => {
                return self.pad_inside(
                    self.module.argument(id, 0)?,
                    self.ast[array].element,
                    self.stride_of(id),
                    rules,
                    seen,
                );
            }
            Type::Struct(own) if seen.insert(id) => own,
            _ => return Some(()),
        };
        let members = self.members_of(id);
        let bare: Vec<Field> = (0..members.len() as u32)
            .map(|index| Some(self.ast.fields_of(own)[self.position(own, index)? as usize]))
            .collect::<Option<_>>()?;
        for (member, field) in members.iter().zip(&bare) {
            self.pad_inside(member.ty, field.ty, None, rules, seen);
        }
        let (mut layouts, mut fields, mut positions) = (Layouts::default(), Vec::new(), Vec::new());
        let (mut end, mut align) = (0, if rules.packing == Packing::Std140 { 16 } else { 1 });
        for (member, field) in members.iter().zip(bare) {
            let extent = layouts.extent(&self.ast, field.ty, rules);
            self.fill_gap(end..member.offset, extent.align, &mut fields);
            positions.push(fields.len() as u32);
            fields.push(field);
            (end, align) = (member.offset + extent.size, extent.align.max(align));
        }
        self.fill_gap(end..size.unwrap_or(0), align, &mut fields);
        if !fields.is_empty() {
            self.ast.set_fields(own, &fields);
            self.types.positions.insert(own, positions);
        }
        Some(())
    }

    /// Adds members from the start of `gap` until what has the alignment `align` would come at its end.
    fn fill_gap(&mut self, gap: std::ops::Range<u64>, align: u64, fields: &mut Vec<Field>) {
        let mut end = gap.start;
        while end.next_multiple_of(align) < gap.end && gap.end < 1 << 24 {
            end = end.next_multiple_of(4);
            // A `vec4` would raise the alignment of what holds it, which matters little for a large gap.
            let vectors = if end.is_multiple_of(16) && (align >= 16 || gap.end - end > 64) {
                (gap.end - end) / 16
            } else {
                0
            };
            let ty = if vectors == 0 {
                Type::FLOAT
            } else {
                self.ast.arrays.intern(Type::VEC4, ArraySize::Fixed(vectors as u32))
            };
            let name = self.ast.fresh_name(&format!("padding{end}"));
            fields.push(self.field(name, ty, Storage::Local, false));
            end += (vectors * 16).max(4);
        }
    }
}
