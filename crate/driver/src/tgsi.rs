//! Writes a shader as TGSI. The back end's phases become steps of the trace.

use shaderlens_tgsi::{Bindings, Observer};

use crate::Shader;
use crate::compile::Driver;

impl Driver<'_> {
    pub(crate) fn write_tgsi(&mut self, index: usize) {
        let Some(module) = self.shaders[index].module.take() else { return };
        let (clock, mut start, mut phases) = (self.host.trace, self.now(), Vec::new());
        let observe: Observer<'_> = &mut |phase, snapshot| {
            let now = clock.map_or(start, |clock| clock());
            phases.push((phase, now.saturating_sub(std::mem::replace(&mut start, now)), snapshot));
        };
        let program = shaderlens_tgsi::compile(&module, &mut self.diagnostics, clock.map(|_| observe));
        let shader = &mut self.shaders[index];
        phases.into_iter().for_each(|(phase, time, snapshot)| shader.add_machine_step(phase, time, snapshot));
        (shader.module, shader.text) = (Some(module), program.as_ref().map(|program| program.listing()));
        shader.tgsi = program;
    }
}

impl Shader {
    /// The program, if the format is `tgsi`.
    pub fn tgsi(&self) -> Option<&shaderlens_tgsi::Program> {
        self.tgsi.as_ref()
    }

    /// Where that program expects its inputs, uniforms and textures.
    pub fn tgsi_bindings(&self) -> Option<Bindings> {
        self.tgsi.as_ref().and(self.module()).map(shaderlens_tgsi::bindings)
    }
}
