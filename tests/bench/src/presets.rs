//! What each preset adds to a plain compile.

use shaderlens_driver::{Format, Options, PRESETS};
use shaderlens_judges::Shader;

use crate::workload::{Workloads, present};
use crate::{compilers, table, timing};

const RUNS: usize = 50;

fn time(shader: &Shader, format: Format, preset: Option<&str>) -> f64 {
    let options = || Options { format: Some(format), preset: preset.map(Into::into), ..Options::default() };
    timing::best_of(RUNS, || compilers::shaderlens_with(shader, options()).expect("an output"))
}

pub fn print(workloads: &Workloads) {
    for workload in present([&workloads.largest]) {
        table::heading(&format!("Presets on {}", workload.name), &["Preset", "To GLSL", "To SPIR-V"]);
        for preset in [None].into_iter().chain(PRESETS.iter().map(|preset| Some(preset.name))) {
            let cell = |format| table::time(time(&workload.shaders[0], format, preset));
            table::row(preset.unwrap_or("none"), &[Format::Glsl, Format::Spirv].map(cell));
        }
    }
}
