//! SPIR-V to GLSL in this process, beside SPIRV-Cross.

use shaderlens_driver::{File, Format, Options, Request, compile};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{glslang, spirv_opt, tools};

use crate::timing::best_of;
use crate::workload::{Workload, Workloads};
use crate::{spirv_cross, table};

const RUNS: usize = 10;

pub fn print(workloads: &Workloads) {
    table::heading(
        "SPIR-V to GLSL in one process, beside SPIRV-Cross (geometric means)",
        &["glslang's modules", "Both lift", "Words", "shaderlens", "SPIRV-Cross", "Ratio", "Lowest ratio"],
    );
    let relaxed = |workload: &Workload| {
        workload
            .shaders
            .chunks(1)
            .filter_map(|shader| glslang::compile_relaxed(shader).ok())
            .flatten()
            .collect()
    };
    let plain_tests = corpus::glslang().into_iter().filter(|case| case.extensions.is_empty());
    let unseen = workloads.unseen.iter().map(|workload| (workload.name, relaxed(workload)));
    let known = [
        ("three.js", relaxed(&workloads.threejs)),
        ("Small Vulkan shaders", modules(corpus::own("bench/shaders"))),
        ("glslang's tests", modules(plain_tests)),
    ];
    let (mut all, mut total) = (Vec::new(), 0);
    for (name, modules) in known.into_iter().chain(unseen) {
        all.extend(compare(name, &modules));
        let optimized: Vec<_> =
            modules.iter().filter_map(|module| spirv_opt::optimize(module).ok()).collect();
        all.extend(compare(&format!("{name}, after spirv-opt"), &optimized));
        total += modules.len() + optimized.len();
    }
    table::beside_peer("All of them", total, &all);
}

fn modules(cases: impl IntoIterator<Item = Case>) -> Vec<Vec<u32>> {
    cases.into_iter().filter_map(|case| foreign::modules(&case, Build::Plain).ok()).flatten().collect()
}

/// The length of our GLSL for a module, which is checked as it is read.
fn lift(bytes: &[u8]) -> Option<usize> {
    let options = Options { format: Some(Format::Glsl), ..Options::default() };
    let compilation = compile(&Request { files: vec![File::spirv("module.spv", bytes)], options }).ok()?;
    compilation.shaders.first()?.text().map(str::len)
}

/// Prints a row for the modules that both take, and gives their figures. The two take turns, so that both meet the same noise.
fn compare(name: &str, modules: &[Vec<u32>]) -> Vec<[f64; 3]> {
    let measure = |words: &Vec<u32>| {
        let bytes = tools::bytes(words);
        let (ours, theirs) = (|| lift(&bytes), || spirv_cross::glsl(words));
        ours().and(theirs())?;
        Some([best_of(RUNS, ours), best_of(RUNS, theirs), words.len() as f64])
    };
    let figures: Vec<[f64; 3]> = modules.iter().filter_map(measure).collect();
    table::beside_peer(name, modules.len(), &figures);
    figures
}
