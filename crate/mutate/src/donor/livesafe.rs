//! Making a donor's function end, and do nothing undefined, whatever its arguments are.

use shaderlens_ir::{Id, Role};
use shaderlens_opt::{Inspect, pointee};
use spirv::{Op, StorageClass};

use crate::mutation::require;
use crate::variant::Variant;

/// The iterations that all loops of one call may take together.
const MOST_ITERATIONS: u32 = 16;

/// The operation and the constant that bring the second operand of `op` into its domain.
pub fn guard_for(op: Op) -> Option<(Op, u64)> {
    match op {
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => Some((Op::BitwiseAnd, 31)),
        Op::UDiv | Op::UMod => Some((Op::BitwiseOr, 1)),
        _ => None,
    }
}

/// Keeps each index within bounds.
pub fn bound_indices(donor: &mut Variant, function: Id) -> Option<()> {
    for chain in Vec::from_iter(donor.descendants(function).filter(|&id| donor[id].op == Op::AccessChain)) {
        let mut ty = pointee(donor, donor.argument(chain, 0)?)?;
        for position in 1..donor.operands(chain).len() {
            let (index, count) = (donor.argument(chain, position)?, donor.part_count(ty)?);
            let fixed = donor.constant_index(index).filter(|&index| index < count);
            if fixed.is_none() {
                donor.operands_mut(chain)[position] = donor.keep_below(chain, index, count).into();
            }
            ty = donor.part_type(ty, fixed.unwrap_or(0))?;
        }
    }
    Some(())
}

pub fn make_livesafe(donor: &mut Variant, function: Id) -> Option<()> {
    let mut counter = None;
    for id in Vec::from_iter(donor.descendants(function)) {
        match (donor[id].op, guard_for(donor[id].op)) {
            (Op::Variable, _) if donor.argument(id, 1).is_none() => {
                let zero = donor.declare_zero(pointee(donor, id)?);
                donor.set_operands(id, &[StorageClass::Function.into(), zero.into()]);
            }
            (Op::LoopMerge, _) => {
                let counter = *counter.get_or_insert_with(|| add_counter(donor, function));
                limit_loop(donor, id, counter)?;
            }
            (_, Some((op, bits))) => {
                let value = donor.argument(id, 1)?;
                let ty = donor[value].ty?;
                let mask = donor.declare_splat(ty, bits);
                donor.operands_mut(id)[1] = donor.compute(id, op, ty, &[value, mask]).into();
            }
            _ => {}
        }
    }
    // The way out of a loop that a limit adds may pass by a definition, or lead where nothing was meant to.
    let flow = donor.flow(function);
    let is_trap = |block| donor[donor.terminator(flow[block].label)].op == Op::Unreachable;
    require(!flow.blocks().any(|block| flow[block].is_reachable && is_trap(block)))?;
    require(counter.is_none() || donor.verify_with(&flow).is_ok())
}

fn add_counter(donor: &mut Variant, function: Id) -> Id {
    let zero = donor.declare_uint(0);
    let ty = donor[zero].ty.unwrap_or(zero);
    let pointer = donor.declare_pointer(StorageClass::Function, ty);
    donor.add_local(function, pointer, Some(zero))
}

/// Has each iteration of the loop of `merge` start by counting, and by leaving if the count is at its limit.
fn limit_loop(donor: &mut Variant, merge: Id, counter: Id) -> Option<()> {
    let (header, end, ty) = (donor.home(merge), donor.argument(merge, 0)?, pointee(donor, counter)?);
    let branch = donor.next(merge).filter(|&branch| donor[branch].op == Op::Branch)?;
    let body = donor.argument(branch, 0)?;
    require(body != end && donor.argument(merge, 1)? != header)?;
    let test = donor.add_block(header, Role::LoopTest);
    let place = donor.branch(test, body);
    donor.hand_over_edges(header, test);
    donor.end_with(header, Op::Branch, &[test.into()]);
    let (one, limit, boolean) =
        (donor.declare_uint(1), donor.declare_uint(MOST_ITERATIONS), donor.declare_bool());
    let count = donor.compute(place, Op::Load, ty, &[counter]);
    let next = donor.compute(place, Op::IAdd, ty, &[count, one]);
    donor.store(place, counter, next);
    let goes_on = donor.compute(place, Op::ULessThan, boolean, &[count, limit]);
    donor.add_edge(test, end);
    donor.end_with_test(test, (goes_on, true), body, end);
    Some(())
}
