//! The published wasm under Node. `wasm.mjs` takes the times.

use serde_json::{Value, json};
use shaderlens_driver::Format;
use shaderlens_judges::Shader;

use crate::timing::{best_of, geometric_mean, geometric_means, lowest_ratio};
use crate::workload::{Workload, Workloads, for_vulkan, present};
use crate::{compilers, node, table};

const RUNS: usize = 20;

/// A job for the script. `by` is one of its compilers.
pub fn job(by: &str, name: &str, text: &str, options: Value) -> Value {
    json!({ "by": by, "name": name, "text": text, "options": options })
}

fn to_spirv(by: &str, shader: &Shader) -> Value {
    job(by, &format!("shader.{}", shader.stage), &shader.text, json!({ "to": "spirv" }))
}

/// The time of each job, unless it fails.
pub fn times(jobs: impl Iterator<Item = Value>) -> Vec<Option<f64>> {
    node::items(&node::run("wasm.mjs", &jobs.collect())["times"]).iter().map(Value::as_f64).collect()
}

/// The npm package beside `@webgpu/glslang`, and beside our own native time.
pub fn print_package(workloads: &Workloads) {
    let columns =
        ["Shaders", "Both compile", "shaderlens", "glslang", "Ratio", "Lowest ratio", "Natively", "Ratio"];
    table::heading("GLSL to SPIR-V in wasm, beside @webgpu/glslang (geometric means)", &columns);
    let shaders = workloads.threejs.shaders.iter().map(for_vulkan).collect();
    let threejs = Workload { name: "three.js, translated for Vulkan", shaders, is_gl: false };
    present([&threejs]).chain(workloads.all().filter(|workload| !workload.is_gl)).for_each(compare);
}

fn compare(workload: &Workload) {
    let jobs =
        workload.shaders.iter().flat_map(|shader| ["package", "glslang"].map(|by| to_spirv(by, shader)));
    let measure = |(times, shader): (&[Option<f64>], &Shader)| {
        Some([times[0]?, times[1]?, best_of(RUNS, || compilers::shaderlens(shader, Format::Spirv))])
    };
    let figures: Vec<_> = times(jobs).chunks(2).zip(&workload.shaders).filter_map(measure).collect();
    let [ours, theirs, native] = geometric_means(&figures);
    let count = format!("{} of {}", figures.len(), workload.shaders.len());
    let rest = [table::ratio(lowest_ratio(&figures)), table::time(native), table::ratio(ours / native)];
    table::row(workload.name, &[&[count][..], &table::comparison(ours, theirs), &rest].concat());
}

/// The page's first module, with the trace that the page shows.
pub fn print_first_module(workloads: &Workloads) {
    // The first shader of all pays for starting up, so it is a small one.
    let workloads: Vec<_> = present([&workloads.ordinary, &workloads.threejs, &workloads.largest]).collect();
    let shaders = workloads.iter().flat_map(|workload| &workload.shaders);
    let figures = node::run("wasm.mjs", &shaders.map(|shader| to_spirv("page", shader)).collect());
    let number = |value: &Value| value.as_f64().expect("a number");

    table::heading("The page's first module", &["Work", "shaderlens"]);
    table::row("The module, gzipped", &[format!("{:.0} KB", number(&figures["gzipped"]) / 1e3)]);
    table::row("Load it and compile the first shader", &[table::time(number(&figures["first"]))]);
    let mut times = node::items(&figures["times"]).iter().map(number);
    for workload in workloads {
        table::row(
            workload.name,
            &[table::time(geometric_mean(times.by_ref().take(workload.shaders.len())))],
        );
    }
}
