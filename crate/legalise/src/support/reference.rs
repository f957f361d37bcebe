//! References: the instructions that make a pointer, a texture or a sampler out of a variable.
//!
//! The three languages cannot keep one in a variable, so where one cannot be used as it is, it is made again.

use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Inspect, Query, is_chain, root};
use smallvec::SmallVec;
use spirv::Op;

use super::builder::{Builder, Values};

/// Whether `ty` is that of a texture, a sampler, or an array of them.
pub fn is_handle_type(module: &Module, ty: Id) -> bool {
    match module[ty].op {
        Op::TypeArray | Op::TypeRuntimeArray => {
            module.argument(ty, 0).is_some_and(|part| is_handle_type(module, part))
        }
        op => matches!(op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage),
    }
}

pub fn is_reference(module: &Module, id: Id) -> bool {
    match module[id].op {
        Op::Load => is_handle_type(module, module.type_of(id)),
        op => is_chain(op) || matches!(op, Op::SampledImage | Op::Image),
    }
}

/// Calls `visit` with `value` and, if it is a reference, first with all that it is made from.
pub fn walk(module: &Module, value: Id, visit: &mut dyn FnMut(Id)) {
    if is_reference(module, value) {
        module.operand_ids(value).for_each(|part| walk(module, part, visit));
    }
    visit(value);
}

/// Whether `id` is an ordinary value of a function, which another function could only be given.
pub fn is_computed(module: &Module, id: Id) -> bool {
    let is_in_function =
        module.parent(id).is_some_and(|parent| matches!(module[parent].op, Op::Label | Op::Function));
    is_in_function && !is_reference(module, id)
}

/// Makes the reference `value` again, from what `substitute` gives for each of its other ingredients.
pub fn remake(builder: &mut Builder<'_, '_>, value: Id, substitute: &mut dyn FnMut(Id) -> Id) -> Id {
    if is_reference(builder, value) { copy(builder, value, substitute) } else { substitute(value) }
}

/// Copies the instruction `id`, with each operand [made again](remake).
pub fn copy(builder: &mut Builder<'_, '_>, id: Id, substitute: &mut dyn FnMut(Id) -> Id) -> Id {
    let copy = builder.duplicate(id);
    for position in 0..builder.operands(id).len() {
        if let Operand::Id(part) = builder.operands(id)[position] {
            builder.operands_mut(copy)[position] = remake(builder, part, substitute).into();
        }
    }
    let place = builder.place;
    builder.move_before(place, copy);
    copy
}

/// The indices that lead from its variable to `pointer`.
pub fn indices(module: &Module, pointer: Id) -> Values {
    let chains = std::iter::successors(Some(pointer), |&chain| module.argument(chain, 0));
    let chains: SmallVec<[Id; 4]> = chains.take_while(|&chain| is_chain(module[chain].op)).collect();
    chains.iter().rev().flat_map(|&chain| module.operand_ids(chain).skip(1)).collect()
}

/// The variable that the pointer, texture or combined sampler `value` comes from.
pub fn origin(module: &Module, mut value: Id) -> Id {
    while let Some(inner) = module.argument(value, 0).filter(|_| is_reference(module, value)) {
        value = root(module, inner);
    }
    value
}
