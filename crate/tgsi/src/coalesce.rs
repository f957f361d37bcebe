//! Copy coalescing: the two sides of a `MOV` get one place, unless they are ever live together with different values.

use arrayvec::ArrayVec;
use shaderlens_base::sort_by_key;

use crate::builder::Opcode;
use crate::group::{Groups, Permutation};
use crate::machine::{Action, Machine, Temporary, mask_of, positions};
use crate::phase::{Remarks, remark};

pub fn coalesce_copies(machine: &mut Machine, groups: &mut Groups, remarks: &mut Remarks<'_>) {
    for position in copies(machine) {
        let copy = &machine.code[position];
        let Some((to, from)) = copy.copied() else { continue };
        let ((to_root, to_slots), (from_root, from_slots)) = (groups.find(to), groups.find(from));
        let pair = |at: usize| [to_slots[at], from_slots[copy.sources[0].picks[at] as usize]];
        let pairs: ArrayVec<_, 4> = positions(copy.mask).map(pair).collect();
        if to_root != from_root && groups.unite([to_root, from_root], &pairs) {
            let what = remarks.describe(machine.temporaries[from]);
            remark!(remarks, copy.span, "{what} is now computed where it was copied to");
        }
    }
    remove_idle_copies(machine, &|temporary| {
        let (root, slots) = groups.find(temporary);
        (shaderlens_base::Id::index(root), slots)
    });
}

/// The positions of the copies between temporaries, with those that run most often first.
fn copies(machine: &Machine) -> Vec<usize> {
    let (mut copies, mut depth) = (Vec::new(), 0_u32);
    for (position, instruction) in machine.code.iter().enumerate() {
        match instruction.opcode() {
            Some(Opcode::BeginLoop) => depth += 1,
            Some(Opcode::EndLoop) => depth -= 1,
            _ => copies.extend(instruction.copied().map(|_| (depth, position))),
        }
    }
    sort_by_key(&mut copies, |&(depth, _)| (!depth).into());
    copies.into_iter().map(|(_, position)| position).collect()
}

/// Removes what is copied onto itself, given the `home` of each temporary, and the arms that this leaves empty.
pub fn remove_idle_copies(machine: &mut Machine, home: &dyn Fn(Temporary) -> (usize, Permutation)) {
    let mut kept: Vec<usize> = Vec::with_capacity(machine.code.len());
    for position in 0..machine.code.len() {
        let instruction = &mut machine.code[position];
        if let Some((to, from)) = instruction.copied().map(|(to, from)| (home(to), home(from)))
            && to.0 == from.0
        {
            let picks = instruction.sources[0].picks;
            let moves = |&at: &usize| to.1[at] != from.1[picks[at] as usize];
            instruction.restrict(mask_of(positions(instruction.mask).filter(moves)));
        }
        if instruction.action == Action::Run(Opcode::EndIf) {
            let mut remove_last = |opcode| {
                let last = kept.pop_if(|last| machine.code[*last].action == Action::Run(opcode));
                last.map(|last| machine.code[last].remove()).is_some()
            };
            remove_last(Opcode::Else);
            if remove_last(Opcode::Uif) {
                machine.code[position].remove();
            }
        }
        kept.extend(machine.code[position].opcode().map(|_| position));
    }
}
