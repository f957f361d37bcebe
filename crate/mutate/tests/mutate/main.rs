//! Recipes as text, and what their records do to a small module. The `mutations` suite judges random variants.

mod preconditions;
mod recipes;

use shaderlens_base::Diagnostics;
use shaderlens_ir::Module;
use shaderlens_mutate::{Options, Recipe, Replay, mutate};

fn base() -> Module {
    let mut diagnostics = Diagnostics::default();
    shaderlens_read::text(include_str!("base.spvasm"), 1, &mut diagnostics)
        .unwrap_or_else(|| panic!("{diagnostics:?}"))
}

/// A recipe for [`base`] that knows `gain` to be 2. Each record is given without its braces.
fn recipe(records: &[&str]) -> Recipe {
    let records = Vec::from_iter(records.iter().map(|record| format!("{{{record}}}"))).join(",");
    let empty = mutate(&base(), 0, 0, &Options::default()).to_json();
    let text = empty
        .replace(r#""records": []"#, &format!(r#""records": [{records}]"#))
        .replace(r#""uniforms": []"#, r#""uniforms": [{"name": "gain", "values": [2]}]"#);
    Recipe::from_json(&text).unwrap()
}

/// Which records apply, and the text of the function afterwards.
fn replay(records: &[&str]) -> (Vec<bool>, String) {
    let recipe = recipe(records);
    let mut replay = Replay::new(&recipe, base()).unwrap();
    let applied = replay.by_ref().map(|step| step.is_applied).collect();
    replay.module().verify().unwrap();
    let text = replay.module().to_listing().text;
    (applied, text.split_once("\n\n").unwrap().1.to_owned())
}
