//! Where a plain compile's time goes. This calls the stages as the driver does, because the driver's own trace
//! also pays for remarks and snapshots.

use std::time::Instant;

use shaderlens_base::{Diagnostics, Sources};
use shaderlens_judges::Shader;
use shaderlens_passes::{Context, Format, Selection, Target};

use crate::table;
use crate::workload::{Workloads, present};

const RUNS: usize = 20;

/// The name and time of each stage of one compile.
fn laps(shader: &Shader) -> Vec<(&'static str, f64)> {
    let (mut laps, mut start) = (Vec::with_capacity(64), Instant::now());
    let mut lap =
        |name| laps.push((name, std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64()));

    let target = Target { format: Format::Spirv, glsl_version: None };
    let plan = shaderlens_passes::plan(target, &Selection::default()).expect("the default plan");
    let (mut sources, diagnostics) = (Sources::default(), &mut Diagnostics::default());
    let file = sources.add("shader", shader.text.as_str());
    lap("set up");
    let options = shaderlens_preprocess::Options { stage: Some(shader.stage), ..Default::default() };
    let tokens = shaderlens_preprocess::preprocess(
        &mut sources,
        file,
        &options,
        &mut |_| unreachable!("no #include"),
        diagnostics,
    );
    lap("preprocess");
    let mut trees = [shaderlens_front::parse(tokens, diagnostics)];
    lap("parse and check");
    shaderlens_lint::lint(&trees[0], diagnostics);
    lap("lint");
    shaderlens_link::link(&trees, diagnostics);
    lap("link");
    for step in &plan.steps {
        step.run(
            &shaderlens_passes::ALL_CODE,
            &mut trees,
            &mut Context { target, diagnostics, remarks: None },
        );
        lap(step.pass.name);
    }
    let module = shaderlens_lower::lower(&trees[0], &Default::default(), diagnostics).expect("a module");
    lap("lower");
    let words = std::hint::black_box(module.to_words());
    lap("write");
    drop((sources, trees, module, words));
    lap("free");
    laps
}

/// The mean over `shaders` of each stage's best time.
fn mean_laps(shaders: &[Shader]) -> Vec<(&'static str, f64)> {
    let combine = |how: fn(f64, f64) -> f64| {
        move |a: Vec<(&'static str, f64)>, b: Vec<(&str, f64)>| {
            a.iter().zip(b).map(|(a, b)| (a.0, how(a.1, b.1))).collect()
        }
    };
    let best = |shader| (0..RUNS).map(|_| laps(shader)).reduce(combine(f64::min));
    let sums = shaders.iter().filter_map(best).reduce(combine(|a, b| a + b)).unwrap_or_default();
    sums.into_iter().map(|(name, sum)| (name, sum / shaders.len() as f64)).collect()
}

pub fn print(workloads: &Workloads) {
    let workloads: Vec<_> = present([&workloads.largest, &workloads.ordinary]).collect();
    let columns: Vec<_> =
        ["Stage"].into_iter().chain(workloads.iter().map(|workload| workload.name)).collect();
    table::heading("Time for each stage (means)", &columns);
    let laps: Vec<_> = workloads.iter().map(|workload| mean_laps(&workload.shaders)).collect();
    for (index, (name, _)) in laps[0].iter().enumerate() {
        table::row(name, &laps.iter().map(|laps| table::time(laps[index].1)).collect::<Vec<_>>());
    }
    table::row(
        "all",
        &laps.iter().map(|laps| table::time(laps.iter().map(|lap| lap.1).sum())).collect::<Vec<_>>(),
    );
}
