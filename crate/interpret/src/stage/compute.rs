//! Runs workgroups, one after another. The batches of a workgroup take turns from barrier to barrier.

use shaderlens_base::Span;

use super::builtin;
use crate::code::Program;
use crate::decode::check_registers;
use crate::lanes::{self, LANES};
use crate::machine::{Batch, Origin, Place, World};
use crate::{Cause, Error, Inputs};

/// Fails unless a workgroup's registers fit in memory.
pub fn check_workgroup(program: &Program) -> Result<(), Error> {
    let count = program.workgroup_size.iter().fold(1, |count: u32, &side| count.saturating_mul(side));
    if count == 0 {
        return Err(Error::unsupported("a workgroup without invocations", Span::NONE));
    }
    check_registers(program.registers + program.blocks.len() / 16 + 4, (count as usize).div_ceil(LANES))
}

pub fn dispatch(program: &Program, inputs: &Inputs, world: &mut World) -> Result<(), Error> {
    let size = program.workgroup_size;
    let count: u32 = size.iter().product();
    let firsts = (0..count).step_by(LANES);
    let mut batches: Vec<Batch> = firsts.clone().map(|_| Batch::new(program, world.settings)).collect();
    let [width, height, depth] = inputs.groups;
    for id in (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
        for (words, span) in &program.shared {
            let origin = Origin { cause: Cause::Unwritten, span: *span };
            words.clone().for_each(|address| world.write(address, 0, Some(origin)));
        }
        for (batch, first) in batches.iter_mut().zip(firsts.clone()) {
            let lanes = lanes::first((count - first) as usize);
            batch.start(Place::Workgroup { id, size, first }, lanes, 0, world.settings);
            for port in program.inputs.iter().filter(|port| port.is_used) {
                port.qualifiers
                    .builtin
                    .into_iter()
                    .for_each(|which| builtin::fill(batch, port, which, inputs));
            }
        }
        while !batches.iter_mut().try_fold(true, |all, batch| Ok(batch.run(world)? && all))? {}
    }
    Ok(())
}
