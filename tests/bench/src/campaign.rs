//! The loop of a campaign on one thread: generate, compile, optimise, run and compare.

use std::hint::black_box;

use cpu_time::ProcessTime;
use shaderlens_generate::{Kind, generate};
use shaderlens_hunt::{Answer, Campaign, Conclusion, Hunt, Programs};

use crate::table;

const SEEDS: u64 = 2000;

/// The processor's time for one seed.
fn time(work: impl FnMut(u64)) -> f64 {
    let start = ProcessTime::now();
    (0..SEEDS).for_each(work);
    start.elapsed().as_secs_f64() / SEEDS as f64
}

pub fn print() {
    table::heading(
        "A campaign with -O",
        &["Programs", "Bytes", "Generating", "The whole loop", "Programs a second"],
    );
    for kind in [None].into_iter().chain(Kind::ALL.iter().copied().map(Some)) {
        let mut campaign =
            Campaign { programs: Programs { kind, ..Programs::default() }, ..Campaign::default() };
        campaign.options.optimize = true;
        let mut bytes = 0;
        let generating = time(|seed| {
            let program = black_box(generate(seed, &campaign.programs_of(seed).options()));
            bytes += program.shaders.iter().map(|shader| shader.text.len() as u64).sum::<u64>();
        });
        let whole = time(|seed| {
            let conclusion = Hunt::new(&campaign, seed).run(&mut |_| Answer::Accepted);
            assert!(matches!(conclusion, Conclusion::Agreed), "seed {seed}: {conclusion:?}");
        });
        let cells = [
            (bytes / SEEDS).to_string(),
            table::time(generating),
            table::time(whole),
            format!("{:.0}", 1.0 / whole),
        ];
        table::row(kind.map_or("the usual mix", Kind::name), &cells);
    }
}
