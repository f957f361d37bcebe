//! What a module holds, apart from its ids and its order.

use std::hash::{DefaultHasher, Hasher};

use shaderlens_ir::spirv::{Decoration, Op};
use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::Table;

use super::all;

/// A hash for each instruction, which covers all that the instruction is made from. They are sorted.
pub struct Contents(Vec<u64>);

impl Contents {
    pub fn of(module: &Module) -> Self {
        let (mut hashes, mut contents) = (Table::default(), Vec::new());
        // These only hold the others together.
        for id in all(module).filter(|&id| !matches!(module[id].op, Op::EntryPoint | Op::Label | Op::Branch))
        {
            let hash = hash(module, id, &hashes);
            hashes.set(id, hash);
            contents.push(hash);
        }
        contents.sort_unstable();
        Self(contents)
    }

    pub fn includes(&self, other: &Self) -> bool {
        let mut own = self.0.iter();
        other.0.iter().all(|wanted| own.any(|hash| hash == wanted))
    }
}

fn hash(module: &Module, id: Id, earlier: &Table<u64>) -> u64 {
    let annotations = module.annotations(id).map(|annotation| annotation.operands);
    // Specimens get their slots in turn.
    let slots = [Decoration::Location, Decoration::Binding].map(Operand::from);
    let decorations = annotations.filter(|operands| !slots.iter().any(|it| operands.contains(it))).flatten();
    let mut hasher = DefaultHasher::new();
    hasher.write_u32(module[id].op as u32);
    for operand in module[id].ty.map(Operand::Id).iter().chain(module.operands(id)).chain(decorations) {
        hasher.write_u64(operand.id().map_or(operand.word().unwrap_or(0).into(), |used| earlier.get(used)));
    }
    hasher.finish()
}
