//! What can be settled only when the whole module is there. Each step runs only for shaders that need it.

mod limit;
mod narrow;
mod nonuniform;
mod precise;

use shaderlens_ir::{Id, Operand, Section};
use spirv::{Capability, Op};

use crate::Lowerer;

/// What lowering leaves for the end.
#[derive(Default)]
pub(crate) struct Pending {
    /// The values that are stored to something `precise`, or returned as such.
    pub precise: Vec<Id>,
    pub has_narrow_types: bool,
    pub has_sampled_images: bool,
    has_nonuniform: bool,
    /// The arrays of descriptors that are indexed at run time, with what a nonuniform index would need.
    indexed_descriptors: Vec<(Id, Capability)>,
}

impl Lowerer<'_> {
    pub(crate) fn finish(&mut self) {
        if self.error.is_some() {
            return;
        }
        if self.pending.has_sampled_images {
            self.move_sampled_images();
        }
        if self.pending.has_nonuniform {
            self.spread_nonuniform();
        }
        if !self.pending.precise.is_empty() {
            self.spread_precise();
        }
        if self.pending.has_narrow_types {
            self.require_narrow_arithmetic();
        }
        self.check_size();
    }

    /// The instructions in functions, in order.
    fn code(&self) -> Vec<Id> {
        self.module.descendants(Section::Functions.id()).collect()
    }

    /// A texture must be combined with its sampler in the block that uses the two, but the arguments that follow
    /// the constructor can hold control flow.
    fn move_sampled_images(&mut self) {
        for user in self.code() {
            let module = &mut self.module;
            if let (Some(&Operand::Id(sampled)), Some(block)) =
                (module.operands(user).first(), module.parent(user))
                && module[sampled].op == Op::SampledImage
                && module.parent(sampled) != Some(block)
            {
                module.remove(sampled);
                module.insert(block, module.previous(user), sampled);
            }
        }
    }
}
