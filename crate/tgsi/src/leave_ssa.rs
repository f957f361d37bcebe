//! Leaving SSA: a phi becomes a copy from a new temporary, which is given its value on each way there.
//!
//! This is Sreedhar's first method. The new temporary lives only from those copies to the phi's place, so the copies
//! can neither overwrite each other's sources nor a value that is still needed, in whatever order they stand. Most
//! of them go again in coalescing.

use shaderlens_base::Arena;

use crate::machine::{Action, Instruction, Lane, Machine, Operand, Phi, Place};
use crate::phase::{Remarks, remark};

pub fn leave_ssa(machine: &mut Machine, remarks: &mut Remarks<'_>) {
    if machine.phis.is_empty() {
        return;
    }
    // For each phi that is needed, its new temporary and the components that are.
    let mut carriers = Arena::<Phi, _>::filled(None, machine.phis.len());
    for instruction in &mut machine.code {
        if let Action::Phi(phi) = instruction.action {
            let value = machine.temporaries[machine.phis[phi]];
            let carrier = Place::Temporary(machine.temporaries.push(value));
            let Instruction { destination, mask, span, .. } = *instruction;
            let source = Operand::new(&[0, 1, 2, 3].map(|pick| Lane::new(carrier, pick)), mask);
            *instruction = Instruction::copy(destination, source, span, "copy from a phi");
            carriers[phi] = Some((carrier, mask));
            remark!(remarks, span, "the phi for {} became copies", remarks.describe(value));
        }
    }
    let mut code = Vec::with_capacity(machine.code.len() + machine.arrivals.len());
    let mut arrivals = std::mem::take(&mut machine.arrivals).into_iter().peekable();
    for (position, instruction) in (0..).zip(machine.code.drain(..)) {
        while let Some(arrival) = arrivals.next_if(|arrival| arrival.before == position) {
            let Some((carrier, mask)) = carriers[arrival.phi] else { continue };
            let mut undefined = mask;
            for source in Operand::covering(arrival.lanes, mask) {
                undefined &= !source.reads;
                code.push(Instruction::copy(carrier, source, arrival.span, "copy to a phi"));
            }
            if undefined != 0 {
                code.push(Instruction::new(Action::Forget, carrier, undefined, arrival.span, ""));
            }
        }
        if instruction.action != Action::Removed {
            code.push(instruction);
        }
    }
    machine.code = code;
}
