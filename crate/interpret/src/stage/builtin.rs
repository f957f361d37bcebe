//! The built-in inputs that follow from which invocation a lane is. There is one instance, view and sample.

use spirv::BuiltIn;

use crate::code::Port;
use crate::lanes::{self, LANES, Lanes};
use crate::machine::{Batch, Place, local_id};
use crate::{Inputs, Invocation};

/// Writes `port`, which is `builtin`, for the invocations of `batch`.
pub fn fill(batch: &mut Batch, port: &Port, builtin: BuiltIn, inputs: &Inputs) {
    for (component, register) in port.registers.clone().enumerate() {
        let word = |lane| value(builtin, batch.place, lane, inputs).get(component).copied().unwrap_or(0);
        batch.registers[register] = Lanes(std::array::from_fn(word));
    }
}

fn value(builtin: BuiltIn, place: Place, lane: usize, inputs: &Inputs) -> [u32; 3] {
    let mask = |mask: u64| [mask as u32, (mask >> 32) as u32, 0];
    match (builtin, place, place.invocation(lane)) {
        (BuiltIn::VertexIndex | BuiltIn::VertexId, _, Invocation::Vertex(index)) => [index; 3],
        (BuiltIn::GlobalInvocationId, _, Invocation::Compute(id)) => id,
        (BuiltIn::WorkgroupId, Place::Workgroup { id, .. }, _) => id,
        (BuiltIn::LocalInvocationId, Place::Workgroup { size, first, .. }, _) => {
            local_id(first + lane as u32, size)
        }
        (BuiltIn::LocalInvocationIndex, Place::Workgroup { first, .. }, _) => [first + lane as u32; 3],
        (BuiltIn::SubgroupId, Place::Workgroup { first, .. }, _) => [first / LANES as u32; 3],
        (BuiltIn::NumSubgroups, Place::Workgroup { size, .. }, _) => {
            [size.iter().product::<u32>().div_ceil(LANES as u32); 3]
        }
        (BuiltIn::NumWorkgroups, ..) => inputs.groups,
        (BuiltIn::SubgroupSize, ..) => [LANES as u32; 3],
        (BuiltIn::SubgroupLocalInvocationId, ..) => [lane as u32; 3],
        (BuiltIn::SubgroupEqMask, ..) => mask(1 << lane),
        (BuiltIn::SubgroupLtMask, ..) => mask(lanes::first(lane)),
        (BuiltIn::SubgroupLeMask, ..) => mask(lanes::first(lane + 1)),
        (BuiltIn::SubgroupGeMask, ..) => mask(!lanes::first(lane)),
        (BuiltIn::SubgroupGtMask, ..) => mask(!lanes::first(lane + 1)),
        (BuiltIn::SampleMask, ..) => [1; 3],
        (BuiltIn::SamplePosition, ..) => [0.5f32.to_bits(); 3],
        _ => [0; 3],
    }
}
