//! Transform feedback and vertex streams.

use shaderlens_ast::{Layout, LayoutKey, VariableId};
use shaderlens_interface::Extent;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::Type;
use spirv::{Capability, Decoration, ExecutionMode};

use crate::Lowerer;

struct Buffer {
    number: u32,
    /// How much of each vertex's record the outputs take.
    used: Extent,
}

fn cover(one: Extent, other: Extent) -> Extent {
    Extent { size: one.size.max(other.size), align: one.align.max(other.align) }
}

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
        // A captured built-in takes its room in the buffer even if the shader never writes it.
        for (variable, declared) in self.ast.variables.iter() {
            if declared.builtin.is_some()
                && self.ast.layout_has(declared.qualifiers.layout, LayoutKey::XfbOffset)
            {
                self.bound_place(variable);
            }
        }
        let captured = std::mem::take(&mut self.variables.captured);
        if captured.is_empty() {
            return;
        }
        self.require(Capability::TransformFeedback);
        self.execution_mode(ExecutionMode::Xfb, &[]);
        let buffer_of = |this: &Self, variable| this.written(variable, LayoutKey::XfbBuffer).unwrap_or(0);
        let mut buffers: Vec<Buffer> = Vec::new();
        for &(variable, id) in &captured {
            let (number, used) = (buffer_of(self, variable), self.decorate_offsets(variable, id));
            match buffers.iter_mut().find(|buffer| buffer.number == number) {
                Some(buffer) => buffer.used = cover(buffer.used, used),
                None => buffers.push(Buffer { number, used }),
            }
        }
        for Buffer { number, used } in buffers {
            let written = (self.ast.variables.ids())
                .filter(|&variable| buffer_of(self, variable) == number)
                .find_map(|variable| self.written(variable, LayoutKey::XfbStride));
            let stride = written.map_or(used.size.next_multiple_of(used.align), u64::from);
            for &(variable, id) in &captured {
                if buffer_of(self, variable) == number {
                    self.module.decorate(id, None, Decoration::XfbBuffer, Some(Operand::Literal(number)));
                    self.decorate_bytes(id, None, Decoration::XfbStride, stride);
                }
            }
        }
    }

    fn written(&self, variable: VariableId, key: LayoutKey) -> Option<u32> {
        self.layouts_of(variable).find_map(|layout| self.ast.layout_value(layout, key))
    }

    /// Gives `id` or its members their offsets, and returns how much of each vertex's record that takes.
    fn decorate_offsets(&mut self, variable: VariableId, id: Id) -> Extent {
        let ast = self.ast;
        let mut used = Extent { size: 0, align: 4 };
        for capture in self.types.layouts.captures(ast, variable) {
            let target = if capture.member.is_some() { self.ty(ast.innermost(ast[variable].ty)) } else { id };
            self.decorate_bytes(target, capture.member, Decoration::Offset, capture.offset);
            used = cover(used, Extent { size: capture.end(), ..capture.extent });
        }
        used
    }
}
