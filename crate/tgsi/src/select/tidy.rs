//! The end of selection: what nothing reads goes, and a `MOV` that only clamps or outputs joins the instruction before.

use shaderlens_base::Arena;
use smallvec::SmallVec;

use crate::builder::{Bits, File, Opcode, Shape};
use crate::machine::{Action, Instruction, Machine, Phi, Place, Variable, first, mask_of, positions};
use crate::phase::{Remarks, remark};

/// The position of the instruction that writes each variable.
fn definitions(machine: &Machine) -> Arena<Variable, usize> {
    let mut definitions = machine.variable_table(0);
    for (position, instruction) in machine.code.iter().enumerate() {
        instruction.written().for_each(|variable| definitions[variable] = position);
    }
    definitions
}

/// Cuts each instruction down to the components on which an output or a branch depends.
pub fn prune(machine: &mut Machine) {
    let (definitions, mut is_needed, mut work) =
        (definitions(machine), machine.variable_table(false), Vec::new());
    let mut arrivals = Arena::<Phi, SmallVec<[usize; 2]>>::filled(SmallVec::new(), machine.phis.len());
    machine.arrivals.iter().enumerate().for_each(|(position, arrival)| arrivals[arrival.phi].push(position));
    let is_prunable = |instruction: &Instruction| matches!(instruction.destination, Place::Temporary(_));
    for root in machine.code.iter().filter(|instruction| !is_prunable(instruction)) {
        machine.for_each_read(root, root.mask, |variable| work.push(variable));
    }
    while let Some(variable) = work.pop() {
        if std::mem::replace(&mut is_needed[variable], true) {
            continue;
        }
        let (instruction, component) = (&machine.code[definitions[variable]], variable.component());
        machine.for_each_read(instruction, 1 << component, |variable| work.push(variable));
        if let Action::Phi(phi) = instruction.action {
            let lanes = arrivals[phi].iter().map(|&position| machine.arrivals[position].lanes[component]);
            work.extend(lanes.filter_map(|lane| machine.variable_behind(lane)));
        }
    }
    for instruction in machine.code.iter_mut().filter(|instruction| is_prunable(instruction)) {
        let needed =
            mask_of(instruction.written().filter(|&variable| is_needed[variable]).map(Variable::component));
        // virglrenderer takes `TXQ` only with all the components of the size.
        let is_whole = needed != 0 && instruction.opcode() == Some(Opcode::Txq);
        instruction.restrict(if is_whole { first(4) } else { needed });
    }
}

/// Has an instruction write where a `MOV_SAT` or a `MOV` to an output would put its result, if that is the only use.
pub fn fold_moves(machine: &mut Machine, remarks: &mut Remarks<'_>) {
    let (mut definitions, reads) = (definitions(machine), count_reads(machine));
    // No store to an output can move before these: the start of the block, and the last to each of its components.
    let (mut block_start, mut last_stores) = (0, Vec::<[usize; 4]>::new());
    for position in 0..machine.code.len() {
        let (earlier, [copy, ..]) = machine.code.split_at_mut(position) else { continue };
        let output = match copy.destination {
            Place::Fixed(register, _) if register.file == File::Output => Some(register.index as usize),
            _ => None,
        };
        if copy.shape() == Some(Shape::Control) {
            block_start = position;
        } else if output.is_none() && !copy.is_saturated {
            continue;
        }
        last_stores.resize(last_stores.len().max(output.map_or(0, |output| output + 1)), [0; 4]);
        let written = copy.mask;
        for at in positions(written) {
            let source =
                copy.sources.first().filter(|it| it.reads >> at & 1 != 0 && !it.origin.is_modified());
            let Some(variable) = source.and_then(|source| source.lane(at).variable()) else { continue };
            let (maker, start) = (&mut earlier[definitions[variable]], definitions[variable]);
            let Some(targets) = targets(maker, copy, &reads) else { continue };
            let moved = mask_of(positions(maker.mask).map(|own| targets[own]));
            if output.is_some_and(|it| {
                start < block_start || positions(moved).any(|to| start < last_stores[it][to])
            }) {
                continue;
            }
            maker.permute(|own| targets[own]);
            (maker.destination, maker.is_saturated) =
                (copy.destination, maker.is_saturated || copy.is_saturated);
            maker.written().for_each(|variable| definitions[variable] = start);
            if copy.is_saturated {
                remark!(remarks, copy.span, "the clamp is a `_SAT` on the instruction before it");
            }
            copy.restrict(!moved);
        }
        output
            .into_iter()
            .for_each(|output| positions(written).for_each(|at| last_stores[output][at] = position));
    }
}

/// For each component that `maker` writes, where `copy` puts it, if `maker` could do that itself.
fn targets(maker: &Instruction, copy: &Instruction, reads: &Arena<Variable, u32>) -> Option<[usize; 4]> {
    let opcode = maker.opcode().filter(|&opcode| opcode != Opcode::Txq && !copy.is_fixed)?;
    if copy.is_saturated && opcode.result() != Bits::Float && opcode != Opcode::Mov {
        return None;
    }
    let mut targets = [0; 4];
    for variable in maker.written() {
        let target =
            positions(copy.mask).find(|&at| copy.sources[0].lane(at).variable() == Some(variable))?;
        let can_move = target == variable.component() || opcode.shape() != Shape::Lookup;
        targets[variable.component()] = (reads[variable] == 1 && can_move).then_some(target)?;
    }
    Some(targets)
}

fn count_reads(machine: &Machine) -> Arena<Variable, u32> {
    let mut reads = machine.variable_table(0);
    for instruction in &machine.code {
        machine.for_each_read(instruction, instruction.mask, |variable| reads[variable] += 1);
    }
    let arriving = machine.arrivals.iter().flat_map(|arrival| arrival.lanes);
    arriving.filter_map(|lane| machine.variable_behind(lane)).for_each(|variable| reads[variable] += 1);
    reads
}
