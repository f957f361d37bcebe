//! GLSL to SPIR-V in this process, beside glslang and naga.

use std::ffi::CString;

use shaderlens_driver::Format;
use shaderlens_judges::Shader;

use crate::timing::best_of;
use crate::workload::{Workload, Workloads};
use crate::{compilers, glslang, table};

const RUNS: usize = 10;

pub fn print(workloads: &Workloads) {
    heading("glslang");
    for workload in workloads.all() {
        compare(workload, |shader| {
            let text = CString::new(shader.text.as_str()).ok()?;
            let run = || glslang::compile(&text, shader.stage, workload.is_gl);
            run().map(|_| best_of(RUNS, run))
        });
    }
    heading("naga");
    for workload in workloads.all() {
        compare(workload, |shader| {
            compilers::naga_takes(shader).then(|| best_of(RUNS, || compilers::naga(shader)))
        });
    }
}

fn heading(peer: &str) {
    let title = format!("GLSL to SPIR-V in one process, beside {peer} (geometric means)");
    table::heading(
        &title,
        &["Shaders", "Both compile", "Bytes", "shaderlens", peer, "Ratio", "Lowest ratio"],
    );
}

/// Prints a row for the shaders that both compile. The two take turns, so that both meet the same noise.
fn compare(workload: &Workload, time_peer: impl Fn(&Shader) -> Option<f64>) {
    let measure = |shader: &Shader| {
        let ours = || compilers::shaderlens(shader, Format::Spirv);
        ours()?;
        let theirs = time_peer(shader)?;
        Some([best_of(RUNS, ours), theirs, shader.text.len() as f64])
    };
    let figures: Vec<[f64; 3]> = workload.shaders.iter().filter_map(measure).collect();
    table::beside_peer(workload.name, workload.shaders.len(), &figures);
}
