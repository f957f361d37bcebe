//! Negative constant indices, which SPIR-V forbids even in code that never runs.
//!
//! Any pass that makes a value constant can make one, as unrolling does of `if (i > start) sum += a[i - 1]`. The
//! same bits as an unsigned number are allowed, and are just as far out of bounds.

use shaderlens_ir::{Id, Module, Operand, Section, Value};
use spirv::Op;

use super::memory::is_chain;

/// Makes the negative constants in access chains unsigned.
pub fn make_indices_unsigned(module: &mut Module) {
    let negative = |module: &Module, id: Id| match module.number(id) {
        Some(Value::Int(value)) if value < 0 => module[id].ty.map(|ty| (value, module.width(ty))),
        _ => None,
    };
    if !module.section(Section::Globals).any(|id| negative(module, id).is_some()) {
        return;
    }
    let chains: Vec<_> =
        module.descendants(Section::Functions.id()).filter(|&id| is_chain(module[id].op)).collect();
    for chain in chains {
        for position in 1..module.operands(chain).len() {
            if let Some((value, width)) =
                module.operands(chain)[position].id().and_then(|index| negative(module, index))
            {
                let ty = module.intern(Op::TypeInt, None, &[Operand::Literal(width), Operand::Literal(0)]);
                let bits = value as u64 & u64::MAX >> (64 - width);
                module.operands_mut(chain)[position] = module.constant(ty, Value::Uint(bits)).into();
            }
        }
    }
}
