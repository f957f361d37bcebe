//! Runs the scripts that lie beside this crate.

use std::fs;
use std::process::Command;

use serde_json::Value;
use shaderlens_judges::tools;

use crate::process;

/// The JSON that `script` prints. Its argument is a file that holds `input`.
pub fn run(script: &str, input: &Value) -> Value {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    fs::write(&file, input.to_string()).expect("a temporary file");
    let script = tools::root().join("tests/bench").join(script);
    let printed = process::run(Command::new("node").arg(script).arg(file.path()));
    serde_json::from_slice(&printed).expect("JSON")
}

/// The items of a JSON list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().expect("a list")
}
