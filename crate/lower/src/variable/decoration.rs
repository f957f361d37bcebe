//! The decorations that qualifiers stand for.

use shaderlens_ast::{Layout, LayoutKey, Variable, VariableId};
use shaderlens_base::Stage;
use shaderlens_interface::location_count;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Flags, Scalar, Storage, StructId, Type};
use spirv::{Capability, Decoration};

use crate::Lowerer;

const MEMORY: [(Flags, Decoration); 5] = [
    (Flags::COHERENT.union(Flags::VOLATILE), Decoration::Coherent),
    (Flags::VOLATILE, Decoration::Volatile),
    (Flags::RESTRICT, Decoration::Restrict),
    (Flags::READONLY, Decoration::NonWritable),
    (Flags::WRITEONLY, Decoration::NonReadable),
];

const VARYING: [(Flags, Decoration); 7] = [
    (Flags::INVARIANT, Decoration::Invariant),
    (Flags::FLAT, Decoration::Flat),
    (Flags::NOPERSPECTIVE, Decoration::NoPerspective),
    (Flags::PER_VERTEX, Decoration::PerVertexKHR),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PATCH, Decoration::Patch),
];

impl Lowerer<'_> {
    fn decorate_flags(&mut self, id: Id, member: Option<u32>, flags: Flags, table: &[(Flags, Decoration)]) {
        for &(_, decoration) in table.iter().filter(|(any_of, _)| flags.intersects(*any_of)) {
            self.module.decorate(id, member, decoration, None);
        }
    }

    fn decorate_layout(
        &mut self,
        id: Id,
        member: Option<u32>,
        layout: Layout,
        table: &[(LayoutKey, Decoration)],
    ) {
        for entry in &self.ast[layout] {
            if let Some(&(_, decoration)) = table.iter().find(|(key, _)| *key == entry.key) {
                self.module.decorate(id, member, decoration, Some(Operand::Literal(entry.value)));
            }
        }
    }

    pub(crate) fn decorate_memory(&mut self, id: Id, member: Option<u32>, flags: Flags) {
        if flags.intersects(Flags::MEMORY) {
            self.decorate_flags(id, member, flags, &MEMORY);
        }
    }

    /// SPIR-V wants to be told of each variable or parameter that holds references whether they may alias.
    pub(super) fn decorate_aliasing(&mut self, id: Id, ty: Type, flags: Flags, is_pointer: bool) {
        if let Type::Reference(_) = self.ast.innermost(ty) {
            let decoration = match (is_pointer, flags.contains(Flags::RESTRICT)) {
                (true, true) => Decoration::RestrictPointer,
                (true, false) => Decoration::AliasedPointer,
                (false, true) => Decoration::Restrict,
                (false, false) => Decoration::Aliased,
            };
            self.module.decorate(id, None, decoration, None);
        }
    }

    /// Decorates a uniform, a buffer or push constants.
    pub(super) fn decorate_resource(&mut self, id: Id, variable: VariableId) {
        let ast = self.ast;
        let Variable { ty, qualifiers, .. } = ast[variable];
        let layout = qualifiers.layout;
        if ast.layout_has(layout, LayoutKey::Binding) {
            let set = ast.layout_value(layout, LayoutKey::Set).unwrap_or(0);
            self.module.decorate(id, None, Decoration::DescriptorSet, Some(Operand::Literal(set)));
        }
        let table = [
            (LayoutKey::Binding, Decoration::Binding),
            (LayoutKey::InputAttachmentIndex, Decoration::InputAttachmentIndex),
        ];
        self.decorate_layout(id, None, layout, &table);
        match ast.innermost(ty) {
            Type::AtomicCounter => {
                self.decorate_layout(id, None, layout, &[(LayoutKey::Offset, Decoration::Offset)])
            }
            Type::Image(_) => self.decorate_memory(id, None, qualifiers.flags),
            _ => {}
        }
    }

    /// Decorates an input or output, and the members of its block if it is one.
    pub(super) fn decorate_varying(&mut self, id: Id, variable: VariableId) {
        let ast = self.ast;
        let Variable { ty, qualifiers, builtin, .. } = ast[variable];
        let layout = qualifiers.layout;
        if ast.facts(ty).has_reference {
            let message =
                "in Vulkan an input or output cannot hold a reference; pass it as a `uvec2` or `uint64_t`";
            self.unsupported(self.site.span, message);
        }
        let mut has_own_location = true;
        match ast.innermost(ty) {
            Type::Struct(block) if ast[block].block.is_some() => {
                has_own_location = !self.decorate_members(block, variable);
                self.decorate_flags(
                    id,
                    None,
                    qualifiers.flags & (Flags::PATCH | Flags::PER_VERTEX),
                    &VARYING,
                );
            }
            _ if builtin.is_some() => {}
            _ => self.decorate_interpolation(id, None, ty, qualifiers.storage, qualifiers.flags),
        }
        let table = [
            (LayoutKey::Location, Decoration::Location),
            (LayoutKey::Component, Decoration::Component),
            (LayoutKey::Index, Decoration::Index),
        ];
        if has_own_location {
            self.decorate_layout(id, None, layout, &table);
        }
        if qualifiers.storage == Storage::Output {
            self.decorate_stream(id, variable);
        }
    }

    /// Returns whether the members have locations. Vulkan wants one on each member or else one on the variable.
    fn decorate_members(&mut self, block: StructId, variable: VariableId) -> bool {
        let ast = self.ast;
        let qualifiers = ast[variable].qualifiers;
        let (id, fields) = (self.ty(Type::Struct(block)), ast.fields_of(block));
        let location_of = |layout| ast.layout_value(layout, LayoutKey::Location);
        let is_placed =
            |layout| location_of(layout).is_some() || ast.layout_has(layout, LayoutKey::Component);
        let have_locations = fields.iter().any(|field| is_placed(field.qualifiers.layout));
        let mut next = location_of(qualifiers.layout).filter(|_| have_locations);
        for (member, field) in (0..).zip(fields) {
            let layout = field.qualifiers.layout;
            if let Some(location) = location_of(layout).or(next) {
                self.module.decorate(
                    id,
                    Some(member),
                    Decoration::Location,
                    Some(Operand::Literal(location)),
                );
                self.decorate_layout(
                    id,
                    Some(member),
                    layout,
                    &[(LayoutKey::Component, Decoration::Component)],
                );
                next = Some(location.saturating_add(location_count(ast, field.ty)));
            }
            let flags = field.qualifiers.flags | qualifiers.flags;
            self.decorate_interpolation(id, Some(member), field.ty, qualifiers.storage, flags);
        }
        have_locations
    }

    pub(super) fn decorate_interpolation(
        &mut self,
        id: Id,
        member: Option<u32>,
        ty: Type,
        storage: Storage,
        mut flags: Flags,
    ) {
        let is_input = storage == Storage::Input;
        match (self.stage(), is_input) {
            (Stage::Vertex | Stage::Compute, true) | (Stage::Fragment, false) => flags &= Flags::INVARIANT,
            (Stage::Fragment, true) if !flags.contains(Flags::PER_VERTEX) => {
                // Only these can be interpolated, and Vulkan wants that said of built-ins and old shaders too.
                let is_smooth = |scalar| matches!(scalar, Scalar::Half | Scalar::Float | Scalar::Bool);
                if self.ast.facts(ty).has_scalar(|scalar| !is_smooth(scalar)) {
                    flags = flags.difference(Flags::INTERPOLATION) | Flags::FLAT;
                }
            }
            _ => {}
        }
        if is_input || self.ast.invariant_all {
            flags.set(Flags::INVARIANT, !is_input);
        }
        if flags.contains(Flags::SAMPLE) {
            self.require(Capability::SampleRateShading);
        }
        if flags.contains(Flags::PER_VERTEX) {
            self.require(Capability::FragmentBarycentricKHR);
            flags.set(Flags::PER_VERTEX, member.is_none());
        }
        self.decorate_flags(id, member, flags, &VARYING);
    }
}
