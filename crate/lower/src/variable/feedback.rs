//! Transform feedback and vertex streams.

use std::collections::BTreeMap;

use shaderlens_ast::{Layout, LayoutKey, Packing, VariableId};
use shaderlens_interface::{Extent, Rules};
use shaderlens_ir::{Id, Operand};
use shaderlens_types::Type;
use spirv::{Capability, Decoration, ExecutionMode};

use crate::Lowerer;

impl Lowerer<'_> {
    /// Says which stream the output `id` goes to, and notes whether it is captured.
    pub(super) fn decorate_stream(&mut self, id: Id, variable: VariableId) {
        let ast = self.ast;
        let layout = ast[variable].qualifiers.layout;
        if let Some(stream @ 1..) = ast.layout_value(layout, LayoutKey::Stream) {
            self.require(Capability::GeometryStreams);
            self.module.decorate(id, None, Decoration::Stream, Some(Operand::Literal(stream)));
        }
        if self.layouts_of(variable).any(|layout| ast.layout_has(layout, LayoutKey::XfbOffset)) {
            self.variables.captured.push((variable, id));
        }
    }

    /// The layout qualifiers of `variable`, and those of its members if it is a block.
    fn layouts_of(&self, variable: VariableId) -> impl Iterator<Item = Layout> {
        let fields = match self.ast.innermost(self.ast[variable].ty) {
            Type::Struct(id) => self.ast.fields_of(id),
            _ => &[],
        };
        std::iter::once(self.ast[variable].qualifiers.layout)
            .chain(fields.iter().map(|field| field.qualifiers.layout))
    }

    /// Decorates all captured outputs. A buffer without a written stride gets the smallest that holds them.
    pub(crate) fn transform_feedback(&mut self) {
        let captured = std::mem::take(&mut self.variables.captured);
        if captured.is_empty() {
            return;
        }
        self.require(Capability::TransformFeedback);
        self.execution_mode(ExecutionMode::Xfb, &[]);
        let mut needed = BTreeMap::new();
        for &(variable, id) in &captured {
            let used = self.decorate_offsets(variable, id);
            let all = needed.entry(self.written(variable, LayoutKey::XfbBuffer).unwrap_or(0)).or_insert(used);
            *all = Extent { size: all.size.max(used.size), align: all.align.max(used.align) };
        }
        let mut strides = BTreeMap::new();
        for variable in self.ast.variables.ids() {
            if let Some(stride) = self.written(variable, LayoutKey::XfbStride) {
                strides.insert(self.written(variable, LayoutKey::XfbBuffer).unwrap_or(0), u64::from(stride));
            }
        }
        for (variable, id) in captured {
            let buffer = self.written(variable, LayoutKey::XfbBuffer).unwrap_or(0);
            let Extent { size, align } = needed[&buffer];
            self.module.decorate(id, None, Decoration::XfbBuffer, Some(Operand::Literal(buffer)));
            let stride = strides.get(&buffer).copied().unwrap_or(size.next_multiple_of(align));
            self.decorate_bytes(id, None, Decoration::XfbStride, stride);
        }
    }

    fn written(&self, variable: VariableId, key: LayoutKey) -> Option<u32> {
        self.layouts_of(variable).find_map(|layout| self.ast.layout_value(layout, key))
    }

    /// Gives `id` or its members their offsets, and returns how much of each vertex's record that takes.
    fn decorate_offsets(&mut self, variable: VariableId, id: Id) -> Extent {
        let ast = self.ast;
        let offset_in = |layout| ast.layout_value(layout, LayoutKey::XfbOffset).map(u64::from);
        let mut next = offset_in(ast[variable].qualifiers.layout);
        let mut used = Extent { size: 0, align: 4 };
        let mut capture = |this: &mut Self, id: Id, member: Option<u32>, ty: Type, offset: u64| {
            let extent = this.types.layouts.extent(ast, ty, Rules::new(Packing::Scalar));
            let offset = offset.next_multiple_of(extent.align);
            this.decorate_bytes(id, member, Decoration::Offset, offset);
            let end = offset + extent.size.next_multiple_of(extent.align);
            used = Extent { size: used.size.max(end), align: used.align.max(extent.align) };
            end
        };
        match ast.innermost(ast[variable].ty) {
            Type::Struct(block) if ast[block].block.is_some() => {
                let block_type = self.ty(Type::Struct(block));
                for (member, field) in (0..).zip(ast.fields_of(block)) {
                    if let Some(offset) = offset_in(field.qualifiers.layout).or(next) {
                        next = next.and(Some(capture(self, block_type, Some(member), field.ty, offset)));
                    }
                }
            }
            _ => drop(capture(self, id, None, ast[variable].ty, next.unwrap_or(0))),
        }
        used
    }
}
