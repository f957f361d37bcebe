//! The compiler's speed and memory beside its peers, as Markdown tables. `cargo xtask bench` builds what this
//! needs, and `docs/testing.md` says what each table measures.

mod campaign;
mod compilers;
mod glslang;
mod in_process;
mod interfaces;
mod interpreter;
mod lift;
mod mutations;
mod node;
mod optimizer;
mod presets;
mod process;
mod reducer;
mod scaling;
mod spirv_cross;
mod stages;
mod table;
mod tgsi;
mod timing;
mod wasm;
mod wgsl;
mod workload;

use std::process::ExitCode;

use crate::workload::Workloads;

type Measure = fn(&Workloads);

const TABLES: [(&str, Measure); 18] = [
    ("compile", in_process::print),
    ("optimiser", optimizer::print),
    ("lift", lift::print),
    ("presets", presets::print),
    ("process", process::print_times),
    ("memory", process::print_memory),
    ("wasm", wasm::print_package),
    ("first-module", wasm::print_first_module),
    ("interfaces", interfaces::print),
    ("interpreter", |_| interpreter::print()),
    ("preview", |_| interpreter::print_wasm()),
    ("reducer", |_| reducer::print()),
    ("campaign", |_| campaign::print()),
    ("tgsi", |_| tgsi::print()),
    ("mutations", |_| mutations::print()),
    ("wgsl", wgsl::print),
    ("stages", stages::print),
    ("scaling", |_| scaling::print()),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, command @ ..] = chosen.as_slice()
        && flag == process::PEAK_MEMORY_FLAG
    {
        process::report_peak_memory(command);
        return ExitCode::SUCCESS;
    }
    if let [flag, case @ ..] = chosen.as_slice()
        && flag == scaling::ONE_CASE_FLAG
    {
        scaling::measure_one(case);
        return ExitCode::SUCCESS;
    }
    if chosen == [tgsi::DUMP_FLAG] {
        tgsi::link_all();
        return ExitCode::SUCCESS;
    }
    let names = TABLES.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no table `{unknown}`; the tables are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let workloads = Workloads::load();
    for (name, measure) in TABLES {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            measure(&workloads);
        }
    }
    ExitCode::SUCCESS
}
