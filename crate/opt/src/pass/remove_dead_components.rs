//! Dead vector components: what is put into a component that nothing reads is no longer put there.
//!
//! The components that are read are followed backwards as a mask for each vector. The instructions that fed only
//! the others are then unused, and `remove-dead-code` takes them.

use shaderlens_ir::{Id, Meaning, Module, Operand, Operation};
use shaderlens_types::Value;
use spirv::{GlslStd450Op, Op};

use crate::editor::{Editor, Operands, change};
use crate::support::fold::filled;
use crate::support::inspect::Inspect;
use crate::support::table::Table;

const ALL: u32 = u32::MAX;

/// Cuts unread components off from what computes them.
pub fn remove_dead_components(editor: &mut Editor<'_>) {
    let code = editor.code();
    let (mut read, mut work, mut is_done) = (Table::<u32>::default(), code.clone(), Table::default());
    while let Some(id) = work.pop() {
        is_done.set(id, true);
        for (position, used) in
            editor.operands(id).iter().enumerate().filter_map(|(at, used)| Some((at, used.id()?)))
        {
            let Some(size) = editor.vector_size(used) else { continue };
            let mask = read.get(used) | demand(editor, id, read.get(id), position) & first_lanes(size);
            if read.set(used, mask) != mask && is_done.set(used, false) {
                work.push(used);
            }
        }
    }
    for id in code {
        if matches!(editor[id].op, Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle)
            && editor.vector_size(id).is_some()
            && read.get(id) != 0
        {
            editor.update_uses(id);
            trim(editor, id, read.get(id));
        }
    }
}

fn first_lanes(count: u32) -> u32 {
    (1 << count) - 1
}

fn lanes(mask: u32) -> impl Iterator<Item = u32> {
    (0..16).filter(move |lane| mask >> lane & 1 != 0)
}

/// The components of operand `position` that `id` needs to give the components `read`. For a scalar that is bit 0.
fn demand(module: &Module, id: Id, read: u32, position: usize) -> u32 {
    let size = |operand: &Operand| operand.id().and_then(|used| module.vector_size(used)).unwrap_or(1);
    let operands = module.operands(id);
    match (module[id].op, operands) {
        (Op::CompositeExtract, &[_, Operand::Literal(lane)]) => 1 << lane,
        _ if module.vector_size(id).is_none() => ALL,
        (Op::CompositeInsert, &[_, _, Operand::Literal(lane)]) if position == 0 => read >> lane & 1,
        (Op::CompositeInsert, &[_, _, Operand::Literal(lane)]) => read & !(1 << lane),
        (Op::CompositeConstruct, _) => {
            read >> operands[..position].iter().map(size).sum::<u32>()
                & first_lanes(size(&operands[position]))
        }
        (Op::VectorShuffle, [left, _, picks @ ..]) => {
            let picked = lanes(read).filter_map(|lane| 1_u32.checked_shl(picks.get(lane as usize)?.word()?));
            let both = picked.fold(0, |mask, bit| mask | bit);
            if position == 0 { both & first_lanes(size(left)) } else { both >> size(left) }
        }
        _ if is_by_component(module, id) && Some(size(&operands[position])) == module.vector_size(id) => read,
        _ => ALL,
    }
}

/// Whether each component of the result comes from the same component of the vector operands.
fn is_by_component(module: &Module, id: Id) -> bool {
    use GlslStd450Op::{Cross, FaceForward, Normalize, Reflect, Refract};
    match module.operation(id).0 {
        Operation::Core(Op::Phi | Op::CopyObject) => true,
        // A zero in an unread component of a divisor would be undefined behaviour.
        Operation::Core(Op::UDiv | Op::SDiv | Op::UMod | Op::SMod) => false,
        Operation::Core(Op::VectorTimesMatrix | Op::MatrixTimesVector) => false,
        Operation::Glsl(Cross | Normalize | FaceForward | Reflect | Refract) => false,
        operation => Meaning::of(operation).is_some(),
    }
}

fn trim(editor: &mut Editor<'_>, id: Id, read: u32) {
    if let Some(value) = passed_through(editor, id, read) {
        change!(editor, id, "{} changes only components that nothing reads", editor.describe(id));
        return editor.forward(id, value);
    }
    let mut operands = Operands::from_slice(editor.operands(id));
    for position in 0..operands.len() {
        let computed =
            operands[position].id().filter(|&used| !editor.is_known(used) && editor[used].op != Op::Undef);
        let is_unread = |&used: &Id| {
            (0..operands.len()).all(|at| operands[at] != used.into() || demand(editor, id, read, at) == 0)
        };
        let ty = computed.filter(is_unread).and_then(|used| editor[used].ty);
        if let Some(zero) = ty.and_then(|ty| filled(editor, ty, Value::Int(0))) {
            operands[position] = zero.into();
        }
    }
    if *operands != *editor.operands(id) {
        change!(editor, id, "{} now has zero in components that nothing reads", editor.describe(id));
        editor.set_operands(id, &operands);
    }
}

/// The operand of `id` that has the same as `id` in the components `read`.
fn passed_through(module: &Module, id: Id, read: u32) -> Option<Id> {
    match (module[id].op, module.operands(id)) {
        (Op::CompositeInsert, _) if demand(module, id, read, 0) == 0 => module.argument(id, 1),
        (Op::VectorShuffle, &[Operand::Id(left), Operand::Id(right), ref picks @ ..]) => {
            let is_same = |&(vector, start): &(Id, u32)| {
                module[vector].ty == module[id].ty
                    && lanes(read).all(|lane| picks[lane as usize] == Operand::Literal(start + lane))
            };
            [(left, 0), (right, module.vector_size(left)?)]
                .into_iter()
                .find(is_same)
                .map(|(vector, _)| vector)
        }
        _ => None,
    }
}
