//! `passes`: the registry, for people or as JSON.

use serde_json::{Value, json};
use shaderlens_driver::{Format, PASSES, PRESETS, Pass, Target};

use crate::failure::Failure;
use crate::output;

pub fn list(as_json: bool) -> Result<(), Failure> {
    let text =
        if as_json { format!("{:#}\n", PASSES.iter().map(describe).collect::<Value>()) } else { table() };
    output::print(text.as_bytes())
}

fn describe(pass: &Pass) -> Value {
    let is_default = |&format: &Format| pass.default_for.includes(Target { format, glsl_version: None });
    json!({
        "name": pass.name,
        "level": pass.level().name(),
        "summary": pass.summary,
        "reason": pass.reason,
        "needs": pass.needs,
        "targets": pass.targets.formats().map(Format::name).collect::<Value>(),
        "default_for": pass.targets.formats().filter(is_default).map(Format::name).collect::<Value>(),
        "changes_results": pass.changes_results,
        "faulty": pass.faulty,
    })
}

fn table() -> String {
    let width = PASSES.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let passes = PASSES.iter().map(|pass| {
        let caution = match (pass.faulty, pass.changes_results) {
            (true, _) => " Wrong on purpose.",
            (_, true) => " Changes results.",
            _ => "",
        };
        format!("  {:width$}  {:3}  {}{caution}\n", pass.name, pass.level().name(), pass.summary)
    });
    let presets = PRESETS.iter().map(|preset| format!("  {:width$}       {}\n", preset.name, preset.summary));
    let (passes, presets): (String, String) = (passes.collect(), presets.collect());
    format!("Passes, in the order in which they run:\n{passes}\nPresets:\n{presets}")
}
