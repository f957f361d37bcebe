//! What must be known about each value's uses before its definition is decoded.

use shaderlens_base::Arena;
use shaderlens_ir::{BlockId, Flow, Id, Module, Section};
use spirv::Op;

use super::memory::space_of;
use super::types::innermost;
use crate::code::Space;

#[derive(Clone, Copy, Default)]
struct Use {
    leaves_loop: bool,
    /// For a pointer, its variable.
    root: Option<Id>,
    is_used: bool,
    is_written: bool,
    /// For a variable, the block of a store to all of it that comes before each other use.
    first_store: Option<BlockId>,
    /// For a type, how many uniforms and buffers are of it or of arrays of it.
    holders: u8,
}

pub struct Uses(Arena<Id, Use>);

impl Uses {
    pub fn new(module: &Module, flow: &Flow) -> Self {
        let mut uses = Self(Arena::filled(Use::default(), module.bound()));
        for block in flow.blocks().filter(|&block| flow[block].is_reachable) {
            for id in module.children(flow[block].label).filter(|&id| !module.is_debug_info(id)) {
                for (position, operand) in module.operand_ids(id).enumerate() {
                    // A phi takes its operand at the end of the block that it names next.
                    let from = module.operands(id).get(position + 1).filter(|_| module[id].op == Op::Phi);
                    let place = from.and_then(|label| flow.block(label.id()?)).unwrap_or(block);
                    let around = flow.block_of(module, operand).and_then(|home| flow.loop_of(home));
                    uses.0[operand].leaves_loop |=
                        around.is_some_and(|header| flow[header].merge <= Some(place));
                    uses.note_pointer(module, flow, block, id, operand);
                }
            }
        }
        for (class, ty) in module
            .section(Section::Globals)
            .filter(|&id| module[id].op == Op::Variable)
            .filter_map(|id| module.pointee(module[id].ty?))
        {
            let holders = &mut uses.0[innermost(module, ty)].holders;
            *holders = holders.saturating_add((space_of(class) == Space::Resources).into());
        }
        uses
    }

    /// Whether several uniforms or buffers have the type `ty`. GLSL's never do, but those of HLSL and WGSL may.
    pub fn is_shared_type(&self, ty: Id) -> bool {
        self.0[ty].holders > 1
    }

    fn note_pointer(&mut self, module: &Module, flow: &Flow, block: BlockId, user: Id, pointer: Id) {
        let Some(variable) = self.root(module, pointer) else { return };
        let op = module[user].op;
        let derives = matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject);
        if derives {
            self.0[user].root = Some(variable);
        }
        let known = &mut self.0[variable];
        known.first_store = match known.is_used {
            false => (op == Op::Store && pointer == variable).then_some(block),
            true => known.first_store.filter(|&store| flow.dominates(store, block)),
        };
        known.is_used = true;
        known.is_written |= !derives && op != Op::Load;
    }

    /// The variable that `pointer` points into, unless it came as a parameter.
    pub fn root(&self, module: &Module, pointer: Id) -> Option<Id> {
        if module[pointer].op == Op::Variable { Some(pointer) } else { self.0[pointer].root }
    }

    /// Whether `value` is made in a loop and used after it.
    pub fn leaves_loop(&self, value: Id) -> bool {
        self.0[value].leaves_loop
    }

    pub fn is_used(&self, variable: Id) -> bool {
        self.0[variable].is_used
    }

    /// Whether anything but loads touches `variable`.
    pub fn is_written(&self, variable: Id) -> bool {
        self.0[variable].is_written
    }

    /// Whether the local `variable` is surely written before it is read.
    pub fn is_stored_first(&self, variable: Id) -> bool {
        self.0[variable].first_store.is_some()
    }
}
