//! The back end for Mesa's TGSI, a register machine that virtual GPUs consume. `docs/tgsi.md` is its manual.
//!
//! - [`Builder`] writes TGSI, for this crate and for anyone else.
//! - The passes in [`legalise`] leave only what the machine has: one function, no matrices, no `switch`.
//! - [`compile`] takes a module from there through the [`PHASES`] to a [`Program`].
//! - [`bindings`] says where the program expects its inputs, uniforms and textures.

mod allocate;
mod binding;
mod builder;
mod chart;
mod coalesce;
mod emit;
mod group;
mod interface;
mod leave_ssa;
pub mod legalise;
mod liveness;
mod machine;
mod phase;
mod select;

use shaderlens_base::Diagnostics;
use shaderlens_ir::Module;

use crate::allocate::Allocation;
pub use crate::binding::{Bindings, SamplerBinding, UniformBinding, VaryingBinding, bindings};
pub use crate::builder::{
    Address, Builder, Channel, Component, Destination, Fault, Interpolation, Mask, Opcode, Program, Property,
    Sampler, Semantic, Source, Stage, TextureTarget,
};
use crate::group::Groups;
use crate::liveness::Ranges;
use crate::machine::Machine;
use crate::phase::Remarks;
pub use crate::phase::{Chart, ChartLine, LiveRange, PHASES, Phase, Snapshot};

/// Is shown the program after each [`Phase`].
pub type Observer<'a> = &'a mut dyn FnMut(&'static Phase, Snapshot);

/// Compiles a module that the passes for TGSI have run on. There is no program if TGSI cannot express the shader;
/// `diagnostics` then says why.
pub fn compile(
    module: &Module,
    diagnostics: &mut Diagnostics,
    observe: Option<Observer<'_>>,
) -> Option<Program> {
    let remarks = Remarks { module, list: observe.as_ref().map(|_| Vec::new()) };
    let result = Run { module, remarks, observe, phases: PHASES.iter() }.all_phases();
    result.map_err(|fault| _ = diagnostics.error(fault.span, fault.message)).ok()
}

struct Run<'a, 'b> {
    module: &'a Module,
    remarks: Remarks<'a>,
    observe: Option<Observer<'b>>,
    /// Those that have yet to end.
    phases: std::slice::Iter<'static, Phase>,
}

impl Run<'_, '_> {
    fn all_phases(mut self) -> Result<Program, Fault> {
        let mut machine = select::select_instructions(self.module, &mut self.remarks)?;
        self.end_phase(&machine, None, None);

        leave_ssa::leave_ssa(&mut machine, &mut self.remarks);
        self.end_phase(&machine, None, None);

        let ranges = liveness::find_live_ranges(&machine);
        let mut groups = Groups::new(&machine, &ranges);
        self.end_phase(&machine, Some((&ranges, &groups)), None);

        coalesce::coalesce_copies(&mut machine, &mut groups, &mut self.remarks);
        self.end_phase(&machine, Some((&ranges, &groups)), None);

        let allocation = allocate::allocate_registers(&machine, &groups, &mut self.remarks)?;
        coalesce::remove_idle_copies(&mut machine, &|temporary| allocation.homes[temporary]);
        self.end_phase(&machine, Some((&ranges, &groups)), Some(&allocation));

        emit::emit(&machine, &allocation).builder.finish()
    }

    /// Shows the observer the code, with as much as is known of it.
    fn end_phase(
        &mut self,
        machine: &Machine,
        liveness: Option<(&Ranges, &Groups)>,
        allocation: Option<&Allocation>,
    ) {
        let Some((observe, phase)) = self.observe.as_mut().zip(self.phases.next()) else { return };
        let allocation = match (allocation, liveness) {
            (Some(allocation), _) => allocation,
            (None, Some((_, groups))) => &Allocation::of_groups(machine, groups),
            (None, None) => &Allocation::of_temporaries(machine),
        };
        let remarks = self.remarks.list.replace(Vec::new()).unwrap_or_default();
        observe(phase, chart::snapshot(self.module, machine, allocation, liveness, remarks));
    }
}
