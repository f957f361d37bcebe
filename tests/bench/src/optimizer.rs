//! `-O` beside `spirv-opt -O`, in this process and on the same modules.

use shaderlens_base::Diagnostics;
use shaderlens_driver::{Format, Options};
use shaderlens_ir::Module;
use shaderlens_judges::corpus;
use shaderlens_judges::{Shader, spirv_opt};
use shaderlens_opt::Editor;
use shaderlens_passes::{Plan, Selection, Target};

use crate::timing::{best_of, geometric_mean};
use crate::workload::{Workloads, shaders};
use crate::{compilers, table};

const RUNS: usize = 5;

/// spirv-opt takes seconds on a module of more words, so both sides get one run.
const LARGE: usize = 20_000;

pub fn print(workloads: &Workloads) {
    assert!(
        spirv_opt::is_in_process(),
        "this table needs SPIRV-Tools' shared libraries: run `cargo xtask judges`"
    );
    let columns = [
        "Modules",
        "Count",
        "Instructions",
        "After -O",
        "After spirv-opt",
        "shaderlens",
        "spirv-opt",
        "Ratio",
        "Lowest ratio",
    ];
    table::heading("Optimising (instructions in functions, in total; times as geometric means)", &columns);
    let target = Target { format: Format::Spirv, glsl_version: None };
    let plan = shaderlens_passes::plan(target, &Selection { optimize: true, ..Selection::default() })
        .expect("a plan");
    let known = [
        ("three.js", corpus::threejs()),
        ("glslang's tests", corpus::glslang()),
        ("Small Vulkan shaders", corpus::own("bench/shaders")),
    ];
    known.into_iter().for_each(|(name, cases)| compare(name, &shaders(cases).collect::<Vec<_>>(), &plan));
    workloads.unseen.iter().for_each(|workload| compare(workload.name, &workload.shaders, &plan));
}

pub fn lowered(shader: &Shader) -> Option<Module> {
    let options = Options { format: Some(Format::Spirv), ..Options::default() };
    compilers::compile(shader, options).shaders.first()?.module().cloned()
}

/// From words to words, as for spirv-opt. Only ours validates what it reads.
fn optimize(words: &[u32], plan: &Plan) -> Vec<u32> {
    let mut module = shaderlens_read::words(words).expect("a valid module");
    for pass in plan.steps.iter().filter_map(|step| shaderlens_passes::ALL_CODE.on_module(step.pass)) {
        Editor::new(&mut module, &[], &mut Diagnostics::default(), None).run(pass);
    }
    module.to_words()
}

fn compare(name: &str, shaders: &[Shader], plan: &Plan) {
    let measure = |module: Module| {
        let words = module.to_words();
        let runs = if words.len() > LARGE { 1 } else { RUNS };
        let peer = spirv_opt::optimize(&words).ok()?;
        let sizes =
            [&words, &optimize(&words, plan), &peer].map(|words| spirv_opt::count_instructions(words)[0]);
        Some((
            sizes,
            [best_of(runs, || optimize(&words, plan)), best_of(runs, || spirv_opt::optimize(&words))],
        ))
    };
    let figures: Vec<_> = shaders.iter().filter_map(lowered).filter_map(measure).collect();
    if figures.is_empty() {
        return;
    }
    let sizes =
        [0, 1, 2].map(|column| figures.iter().map(|(sizes, _)| sizes[column]).sum::<usize>().to_string());
    let [ours, theirs] = [0, 1].map(|column| geometric_mean(figures.iter().map(|(_, times)| times[column])));
    let lowest = figures.iter().map(|(_, [ours, theirs])| theirs / ours).fold(f64::INFINITY, f64::min);
    let cells =
        [&[figures.len().to_string()][..], &sizes, &table::comparison(ours, theirs), &[table::ratio(lowest)]];
    table::row(name, &cells.concat());
}
