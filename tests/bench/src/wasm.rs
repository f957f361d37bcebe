//! The page's wasm module under Node. `wasm.mjs` takes the times.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use shaderlens_judges::{Shader, tools};

use crate::table;
use crate::timing::geometric_mean;
use crate::workload::{Workloads, present};

pub fn print(workloads: &Workloads) {
    // The first shader of all pays for starting up, so it is a small one.
    let workloads: Vec<_> = present([&workloads.ordinary, &workloads.threejs, &workloads.largest]).collect();
    let file = |shader: &Shader| json!({ "name": format!("shader.{}", shader.stage), "text": shader.text });
    let files: Value =
        workloads.iter().map(|workload| workload.shaders.iter().map(file).collect::<Value>()).collect();
    let input = tempfile::NamedTempFile::new().expect("a temporary file");
    fs::write(&input, files.to_string()).expect("a temporary file");

    let script = tools::root().join("tests/bench/wasm.mjs");
    let printed = tools::run(Command::new("node").arg(script).arg(input.path()))
        .unwrap_or_else(|message| panic!("{message}"));
    let figures: Value = serde_json::from_slice(&printed).expect("JSON");
    let number = |value: &Value| value.as_f64().expect("a number");

    table::heading("wasm under Node, with the trace that the page shows", &["Work", "shaderlens"]);
    table::row("The module, gzipped", &[format!("{:.0} KB", number(&figures["gzipped"]) / 1e3)]);
    table::row("Load it and compile the first shader", &[table::time(number(&figures["first"]))]);
    for (index, workload) in workloads.iter().enumerate() {
        let times = figures["times"][index].as_array().expect("a list").iter().map(number);
        table::row(workload.name, &[table::time(geometric_mean(times))]);
    }
}
