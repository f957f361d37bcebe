//! Copying blocks, for inlining and unrolling.

use shaderlens_ir::{Id, Module, Operand};

use super::table::Table;

/// Makes copies, and knows what stands for each original in the latest.
#[derive(Default)]
pub struct Copier {
    copies: Table<Option<Id>>,
    originals: Vec<Id>,
}

impl Copier {
    /// Copies the blocks `labels`, with `substitutes` in place of the ids that they are paired with. The new blocks
    /// have no place yet.
    pub fn copy(&mut self, module: &mut Module, labels: &[Id], substitutes: &[(Id, Id)]) {
        self.originals.drain(..).for_each(|original| _ = self.copies.set(original, None));
        for &label in labels {
            let block = self.duplicate(module, label);
            let mut next = module.first(label);
            while let Some(id) = next {
                next = module.next(id);
                let copy = self.duplicate(module, id);
                module.append(block, copy);
            }
        }
        substitutes.iter().for_each(|&(original, substitute)| self.pair(original, substitute));
        for &original in &self.originals[..self.originals.len() - substitutes.len()] {
            for operand in module.operands_mut(self.of(original)) {
                if let Operand::Id(used) = operand {
                    *used = self.of(*used);
                }
            }
        }
    }

    /// What stands for `id` in the latest copy: itself, if it is from outside.
    #[inline]
    pub fn of(&self, id: Id) -> Id {
        self.copies.get(id).unwrap_or(id)
    }

    fn duplicate(&mut self, module: &mut Module, id: Id) -> Id {
        let copy = module.duplicate(id);
        self.pair(id, copy);
        copy
    }

    fn pair(&mut self, original: Id, copy: Id) {
        self.copies.set(original, Some(copy));
        self.originals.push(original);
    }
}
