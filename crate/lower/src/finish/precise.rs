//! `precise`, which holds for all arithmetic that leads to a precise result, through variables too, but not for
//! that in the functions that are called on the way.

use shaderlens_base::Arena;
use shaderlens_ir::{Id, Marks, Module, Operand};
use spirv::{GlslStd450Op, Op};

use crate::Lowerer;

/// The variable or parameter that `pointer` points into.
fn root(module: &Module, mut pointer: Id) -> Id {
    while let (Op::AccessChain, Some(base)) = (module[pointer].op, module.operand_ids(pointer).next()) {
        pointer = base;
    }
    pointer
}

fn can_contract(module: &Module, id: Id) -> bool {
    use Op::*;
    match module[id].op {
        FNegate | FAdd | FSub | FMul | FDiv | FMod => true,
        ExtInst => module.operands(id).get(1) == Some(&GlslStd450Op::Fma.into()),
        op => (VectorTimesScalar..=Dot).contains(&op),
    }
}

impl Lowerer<'_> {
    pub(super) fn spread_precise(&mut self) {
        let code = self.code();
        let module = &mut self.module;
        // The stores to each variable, as a list that runs from the variable through them.
        let mut next_store = Arena::<Id, Option<Id>>::filled(None, module.bound());
        for store in code {
            if let (Op::Store, Some(pointer)) = (module[store].op, module.operand_ids(store).next()) {
                next_store[store] = next_store[root(module, pointer)].replace(store);
            }
        }
        let mut seen = Arena::<Id, bool>::filled(false, module.bound());
        let mut work = std::mem::take(&mut self.pending.precise);
        while let Some(id) = work.pop() {
            if std::mem::replace(&mut seen[id], true) {
                continue;
            }
            if can_contract(module, id) {
                module[id].marks |= Marks::NO_CONTRACTION;
            }
            work.extend(next_store[id]);
            match (module[id].op, module.operands(id)) {
                (Op::Store, &[_, Operand::Id(value), ..]) => work.push(value),
                (Op::Load, &[Operand::Id(pointer), ..]) => work.push(root(module, pointer)),
                _ => work.extend(module.operand_ids(id)),
            }
        }
    }
}
