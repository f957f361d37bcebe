//! Makes a recipe of mutations for the program in the editor.

use serde::Deserialize;
use shaderlens_base::{Severity, Stage};
use shaderlens_driver::{Level, Mutating, Request, compile};
use shaderlens_mutate::KnownUniform;
use shaderlens_share::{PreviewValue, Program};
use shaderlens_wasm::from_js;
use wasm_bindgen::prelude::*;

use crate::compiled::{Compiled, request_of};

/// How a recipe is made.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mutation {
    pub(super) seed: u64,
    pub(super) steps: usize,
    /// The stage that is mutated, as in `Catalog.stages`.
    pub(super) stage: String,
    /// The values that the mutations may rely on. Those that are no uniform of the stage are passed over.
    #[cfg_attr(test, ts(type = r#"import("./compiler").PreviewValue[]"#))]
    pub(super) values: Vec<PreviewValue>,
}

/// The JSON for `Options.recipe`. Throws an `Error` in plain words if the program cannot be mutated.
#[wasm_bindgen]
pub fn mutate(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Mutation")] mutation: JsValue,
) -> Result<String, JsValue> {
    let request = request_of(&from_js::<Program>(program)?)?;
    Ok(recipe(request, &from_js(mutation)?).map_err(|message| JsError::new(&message))?)
}

pub fn recipe(mut request: Request, mutation: &Mutation) -> Result<String, String> {
    let stage = Stage::from_name(&mutation.stage);
    let mut mutating = Mutating { seed: mutation.seed, stage, ..Mutating::default() };
    // With no steps, the compile shows the module that the steps will meet.
    request.options.mutating = Some(mutating.clone());
    let Compiled { mut request, compilation, .. } = Compiled::new(request).map_err(|error| error.0)?;
    let module = compilation.shaders.iter().find(|shader| shader.replayed.is_some()).and_then(|shader| {
        let first = shader.steps.iter().position(|step| step.kind.level() == Level::Ir)?;
        shaderlens_check::lowered(&compilation, shader, first).ok()
    });
    let known = |PreviewValue { name, numbers }: &PreviewValue| {
        KnownUniform { name: name.clone(), values: numbers.clone() }.checked(module.as_ref()?).ok()
    };
    mutating.options.uniforms = mutation.values.iter().filter_map(known).collect();
    request.options.mutating = Some(Mutating { steps: mutation.steps, ..mutating });
    let compilation = compile(&request).map_err(|error| error.0)?;
    // An error after the mutations is theirs to show.
    let made = compilation.shaders.iter().find_map(|shader| shader.replayed.as_ref());
    made.map(|replayed| replayed.recipe.to_string()).ok_or_else(|| {
        let error = compilation.diagnostics.iter().find(|problem| problem.severity == Severity::Error);
        error.map_or("this output format comes before any mutation".into(), |error| error.message.clone())
    })
}
