//! Explicit locations, offsets and ids that claim the same place twice within one shader.

use shaderlens_ast::{LayoutKey, Packing, Variable, VariableId};
use shaderlens_base::{Span, sort_by_key};
use shaderlens_interface::{Layouts, slots, uniform_location_count};
use shaderlens_types::{Flags, Storage, StructId, Type};
use smallvec::SmallVec;

use super::Checker;

/// A range of numbers in which two claims must not meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    /// The locations of inputs or outputs, for one component, parity of location and blend index.
    Interface {
        is_input: bool,
        lane: u8,
        index: u32,
    },
    UniformLocations,
    ConstantIds,
    /// The bytes of the atomic counter buffer at this binding.
    Counters(u32),
    /// The bytes of one block.
    Block(StructId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    space: Space,
    start: u64,
    end: u64,
    span: Span,
}

type Claims = SmallVec<[Claim; 32]>;

impl Checker<'_> {
    pub(super) fn check_overlaps(&mut self) {
        if self.ast.layouts.total_len() == 0 {
            return;
        }
        let mut claims = Claims::new();
        for id in self.ast.variables.ids() {
            match self.ast[id].qualifiers.storage {
                Storage::Input | Storage::Output => self.claim_locations(id, &mut claims),
                Storage::Uniform | Storage::Global => self.claim_numbers(id, &mut claims),
                _ => {}
            }
        }
        let mut layouts = Layouts::default();
        for id in self.ast.structs.ids() {
            self.claim_offsets(id, &mut layouts, &mut claims);
        }
        claims.sort_unstable();
        let mut clashes: Vec<_> = claims
            .array_windows()
            .filter(|[first, second]| first.space == second.space && second.start < first.end)
            .copied()
            .collect();
        sort_by_key(&mut clashes, |[first, second]| first.span.max(second.span).start.into());
        clashes.dedup_by_key(|[first, second]| first.span.max(second.span));
        for [first, second] in clashes {
            let (what, number) = match first.space {
                Space::Interface { lane, .. } => ("location", 2 * second.start + u64::from(lane / 4)),
                Space::UniformLocations => ("location", second.start),
                Space::ConstantIds => ("`constant_id`", second.start),
                Space::Counters(_) | Space::Block(_) => ("offset", second.start),
            };
            self.error(first.span.max(second.span), format!("{what} {number} is already taken"))
                .note_at(first.span.min(second.span), "this takes it");
        }
    }

    fn claim_locations(&self, id: VariableId, claims: &mut Claims) {
        let Variable { qualifiers, builtin: None, span, ty, .. } = self.ast[id] else { return };
        let is_input = qualifiers.storage == Storage::Input;
        let index = self.ast.layout_value(qualifiers.layout, LayoutKey::Index).unwrap_or(0);
        for run in slots(&self.ast, id) {
            let span = match (run.member, self.ast.innermost(ty)) {
                (Some(member), Type::Struct(block)) => self.ast.fields_of(block)[member as usize].span,
                _ => span,
            };
            // A `dvec3` takes different components of alternate locations, so the two parities are spaces apart.
            for first in (run.first..run.end()).take(2) {
                let (start, count) = (u64::from(first / 2), u64::from((run.end() - first).div_ceil(2)));
                let lanes = (0..4).filter(|component| run.components_at(first) >> component & 1 != 0);
                claims.extend(lanes.map(|component| {
                    let lane = component + 4 * (first % 2) as u8;
                    Claim {
                        space: Space::Interface { is_input, lane, index },
                        start,
                        end: start + count,
                        span,
                    }
                }));
            }
        }
    }

    fn claim_numbers(&self, id: VariableId, claims: &mut Claims) {
        let Variable { qualifiers, ty, span, .. } = self.ast[id];
        let value = |key| self.ast.layout_value(qualifiers.layout, key);
        let (space, start, count) =
            match (value(LayoutKey::Location), value(LayoutKey::ConstantId), value(LayoutKey::Offset)) {
                (Some(location), ..) => {
                    (Space::UniformLocations, location, uniform_location_count(&self.ast, ty).into())
                }
                (_, Some(constant), _) if qualifiers.flags.contains(Flags::CONST) => {
                    (Space::ConstantIds, constant, 1)
                }
                (_, _, Some(offset)) => (
                    Space::Counters(value(LayoutKey::Binding).unwrap_or(0)),
                    offset,
                    4 * self.ast.facts(ty).scalars,
                ),
                _ => return,
            };
        claims.push(Claim { space, start: start.into(), end: u64::from(start) + count, span });
    }

    /// Checks the `offset` qualifiers in the block `id`, if it has any.
    fn claim_offsets(&mut self, id: StructId, layouts: &mut Layouts, claims: &mut Claims) {
        let written = |this: &Self, index: usize| {
            this.ast.layout_value(this.ast.fields_of(id)[index].qualifiers.layout, LayoutKey::Offset)
        };
        let Some(block) = self.ast[id]
            .block
            .filter(|_| (0..self.ast[id].fields.len()).any(|index| written(self, index).is_some()))
        else {
            return;
        };
        let mut previous = 0;
        for (index, placement) in layouts.block_members(&self.ast, id).iter().enumerate() {
            let (span, align) = (self.ast.fields_of(id)[index].span, placement.extent.align);
            if let Some(offset) = written(self, index).filter(|&offset| u64::from(offset) % align != 0) {
                let rules: Packing = block.packing;
                self.error(span, format!("offset {offset} is not a multiple of {align}, this member's alignment under `{rules}`"));
            } else if placement.offset < previous && !self.is_vulkan() {
                self.error(span, "in GL, each member's offset must come after that of the member before it");
            } else {
                let end = if self.is_unsized(self.ast.fields_of(id)[index].ty) {
                    u64::MAX
                } else {
                    placement.end()
                };
                claims.push(Claim { space: Space::Block(id), start: placement.offset, end, span });
            }
            previous = placement.offset;
        }
    }
}
