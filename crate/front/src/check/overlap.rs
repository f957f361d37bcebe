//! Explicit locations, offsets and ids that claim the same place twice within one shader.

use shaderlens_ast::{LayoutKey, Packing, Variable, VariableId};
use shaderlens_base::{Severity, Span, Stage, sort_by_key};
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
    /// The bytes of a vertex's record in this transform feedback buffer.
    Feedback(u32),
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
        let mut layouts = Layouts::default();
        for id in self.ast.variables.ids() {
            if self.ast.layout_has(self.ast[id].qualifiers.layout, LayoutKey::XfbBuffer) {
                self.claim_captures(id, &mut layouts, &mut claims);
            }
            match self.ast[id].qualifiers.storage {
                Storage::Input | Storage::Output => self.claim_locations(id, &mut claims),
                Storage::Uniform | Storage::Global => self.claim_numbers(id, &mut claims),
                _ => {}
            }
        }
        for id in self.ast.structs.ids() {
            self.claim_offsets(id, &mut layouts, &mut claims);
        }
        claims.sort_unstable();
        self.check_shared_locations();
        let mut clashes: Vec<_> = claims
            .array_windows()
            .filter(|[first, second]| first.space == second.space && second.start < first.end)
            .copied()
            .collect();
        sort_by_key(&mut clashes, |[first, second]| first.span.max(second.span).start.into());
        clashes.dedup_by_key(|[first, second]| first.span.max(second.span));
        // Desktop GL lets attributes share a location, as long as no path through the shader reads both.
        let may_alias = self.language.stage == Stage::Vertex && !self.is_es() && !self.is_vulkan();
        for [first, second] in clashes {
            let (what, number) = match first.space {
                Space::Interface { lane, .. } => ("location", 2 * second.start + u64::from(lane / 4)),
                Space::UniformLocations => ("location", second.start),
                Space::ConstantIds => ("`constant_id`", second.start),
                Space::Feedback(_) => ("`xfb_offset`", second.start),
                Space::Counters(_) | Space::Block(_) => ("offset", second.start),
            };
            let is_aliased = may_alias && matches!(first.space, Space::Interface { is_input: true, .. });
            let severity = if is_aliased { Severity::Warning } else { Severity::Error };
            self.sink()
                .report(severity, first.span.max(second.span), format!("{what} {number} is already taken"))
                .note_at(first.span.min(second.span), "this takes it");
        }
    }

    fn claim_locations(&self, id: VariableId, claims: &mut Claims) {
        let Variable { qualifiers, builtin: None, span, ty, .. } = self.ast[id] else { return };
        let is_input = qualifiers.storage == Storage::Input;
        let index = self.ast.layout_value(qualifiers.layout, LayoutKey::Index).unwrap_or(0);
        for run in slots(&self.ast, id) {
            let span = self.member_span(ty, run.member).unwrap_or(span);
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

    /// Variables that take different components of one location must agree on what a component holds.
    fn check_shared_locations(&mut self) {
        let has_component =
            |variable: &Variable| self.ast.layout_has(variable.qualifiers.layout, LayoutKey::Component);
        if !self.ast.variables.as_slice().iter().any(has_component) {
            return;
        }
        let mut runs = Vec::new();
        for (id, &Variable { ty, qualifiers, span, .. }) in self.ast.variables.iter() {
            if let (Storage::Input | Storage::Output, Some(scalar)) =
                (qualifiers.storage, self.ast.innermost(ty).scalar())
            {
                let index = self.ast.layout_value(qualifiers.layout, LayoutKey::Index).unwrap_or(0);
                let side = 2 * index + u32::from(qualifiers.storage == Storage::Input);
                let holds = (scalar.is_float(), scalar.bits());
                runs.extend(slots(&self.ast, id).into_iter().map(|run| (side, run, holds, span)));
            }
        }
        sort_by_key(&mut runs, |&(side, run, ..)| u64::from(side) << 32 | u64::from(run.first));
        for &[(side, run, holds, span), (next_side, next, next_holds, next_span)] in runs.array_windows() {
            if side == next_side && next.first < run.end() && holds != next_holds {
                let message = format!("location {} already holds components of another type", next.first);
                self.error(span.max(next_span), message)
                    .note_at(span.min(next_span), "they are declared here");
            }
        }
    }

    /// Checks what transform feedback records of the output `id`.
    fn claim_captures(&mut self, id: VariableId, layouts: &mut Layouts, claims: &mut Claims) {
        let Variable { qualifiers, ty, span, .. } = self.ast[id];
        let value = |key| self.ast.layout_value(qualifiers.layout, key);
        let space = Space::Feedback(value(LayoutKey::XfbBuffer).unwrap_or(0));
        let (start, stride) =
            (value(LayoutKey::XfbOffset).map(u64::from), value(LayoutKey::XfbStride).map(u64::from));
        for capture in layouts.captures(&self.ast, id) {
            let (span, align) = (self.member_span(ty, capture.member).unwrap_or(span), capture.extent.align);
            let numbers =
                [("xfb_offset", Some(capture.offset)), ("xfb_offset", start), ("xfb_stride", stride)];
            let odd =
                numbers.into_iter().find_map(|(key, number)| Some((key, number.filter(|n| n % align != 0)?)));
            if let Some((key, number)) = odd {
                self.error(
                    span,
                    format!("`{key} = {number}` is not a multiple of {align}, as this output needs"),
                );
            } else if let Some(stride) = stride.filter(|&stride| stride < capture.end()) {
                self.error(
                    span,
                    format!("this output ends at byte {}, past `xfb_stride = {stride}`", capture.end()),
                );
            } else {
                claims.push(Claim { space, start: capture.offset, end: capture.end(), span });
            }
        }
    }

    fn member_span(&self, block: Type, member: Option<u32>) -> Option<Span> {
        let Type::Struct(block) = self.ast.innermost(block) else { return None };
        Some(self.ast.fields_of(block)[member? as usize].span)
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
