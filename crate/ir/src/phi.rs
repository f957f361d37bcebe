//! The value that a phi takes on one edge.

use shaderlens_base::{Id as _, sort_by_key};
use spirv::Op;

use crate::{Id, Module, Operand};

/// For who goes edge by edge. Searching the phi for each would be quadratic after thousands of `break`s.
#[derive(Clone, Debug, Default)]
pub struct PhiValues(Vec<(u64, Id)>);

fn key(phi: Id, from: Id) -> u64 {
    (phi.index() as u64) << 32 | from.index() as u64
}

impl PhiValues {
    /// Those of the phis that `root`, a function or a section, holds now.
    pub fn new(module: &Module, root: Id) -> Self {
        let mut values = Vec::new();
        for phi in module.descendants(root).filter(|&id| module[id].op == Op::Phi) {
            for pair in module.operands(phi).as_chunks().0 {
                if let &[Operand::Id(value), Operand::Id(from)] = pair {
                    values.push((key(phi, from), value));
                }
            }
        }
        sort_by_key(&mut values, |entry| entry.0);
        Self(values)
    }

    /// The value of `phi` when its block is entered from the block `from`.
    pub fn get(&self, phi: Id, from: Id) -> Option<Id> {
        Some(self.0[self.0.binary_search_by_key(&key(phi, from), |entry| entry.0).ok()?].1)
    }
}
