//! Making a recipe of 200 mutations, and replaying it.

use shaderlens_ir::Module;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_mutate::{Options, Replay, mutate};

use crate::optimizer::lowered;
use crate::table;
use crate::timing::{best_of, geometric_mean};

const STEPS: usize = 200;
const RUNS: usize = 5;

pub fn print() {
    let columns = ["Modules", "Count", "Instructions", "In the variant", "Making the recipe", "Replaying it"];
    table::heading("A variant of 200 steps (geometric means)", &columns);
    let mut threejs = corpus::threejs();
    measure("three.js", &threejs);
    threejs.retain(|case| case.name == "threejs.standard-maps-shadows");
    threejs.iter_mut().for_each(|case| drop(case.shaders.drain(..1)));
    measure("standard-maps-shadows.frag", &threejs);
    measure("Small Vulkan shaders", &corpus::own("bench/shaders"));
}

fn measure(name: &str, cases: &[Case]) {
    let figures = |(seed, module): (u64, Module)| {
        let make = || mutate(&module, seed, STEPS, &Options::default());
        let recipe = make();
        let replay = || Replay::new(&recipe, module.clone()).expect("the recipe's module").finish().0;
        [module.code_size() as f64, replay().code_size() as f64, best_of(RUNS, make), best_of(RUNS, replay)]
    };
    let all = Vec::from_iter(
        (0..).zip(cases.iter().flat_map(|case| &case.shaders).filter_map(lowered)).map(figures),
    );
    if !all.is_empty() {
        let [before, after, making, replaying] =
            [0, 1, 2, 3].map(|column| geometric_mean(all.iter().map(|row| row[column])));
        table::row(
            name,
            &[
                all.len().to_string(),
                format!("{before:.0}"),
                format!("{after:.0}"),
                table::time(making),
                table::time(replaying),
            ],
        );
    }
}
