//! Copying instructions and their names.

use smallvec::SmallVec;

use crate::{Id, Instruction, Module, Operand, Origin};

impl Module {
    /// A copy of `id`, with its source, name and decorations, that has no place yet and holds nothing.
    pub fn duplicate(&mut self, id: Id) -> Id {
        let Instruction { op, ty, span, marks, role, name, is_name_written, .. } = self[id];
        let operands = SmallVec::<[Operand; 8]>::from_slice(self.operands(id));
        let copy = self.create(op, ty, &operands, span);
        (self[copy].marks, self[copy].role, self[copy].name) = (marks, role, name);
        self[copy].is_name_written = is_name_written;
        let annotations: Vec<_> =
            self.annotations(id).map(|each| (each.op, each.operands.to_vec())).collect();
        annotations.iter().for_each(|(op, operands)| self.annotate(copy, *op, operands));
        if let line @ Some(_) = self.origin(id).line {
            self.set_origin(copy, Origin { line, ..Origin::default() });
        }
        copy
    }

    /// Gives `id` the name of `source`, unless it has one.
    pub fn inherit_name(&mut self, id: Id, source: Id) {
        if self[id].name.is_none() && self[source].name.is_some() {
            (self[id].name, self[id].is_name_written) = (self[source].name, self[source].is_name_written);
        }
    }
}
