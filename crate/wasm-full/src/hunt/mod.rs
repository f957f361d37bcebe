//! Finding and shrinking bugs as the page calls it. Work comes in slices, so that the page can show it and stop it.

mod campaign;
mod generate;
mod gpu;
mod mutate;
mod reduce;
mod report;
#[cfg(test)]
mod tests;

use shaderlens_driver::Request;
use shaderlens_share::Program;
use wasm_bindgen::prelude::*;

use crate::translator;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type {
  Campaign, Choices, Facts, Finding, Goal, HuntSlice, Mutation, Programs, ReductionSlice,
} from "../src/generated/hunt";
/** Gives the picture, or how the GPU failed, or nothing if WebGL is not to be asked. */
export type Draw = (link: Link) => Uint8Array | [symptom: "refusal" | "crash", log: string] | undefined;"#;

/// The request that the page's compiler makes of `program`. Asks for naga if that needs it.
fn request_of(program: &Program) -> Result<Request, JsValue> {
    let mut request = program.to_request().map_err(JsError::from)?;
    request.options.picks_entries = true;
    translator::require(&request)?;
    Ok(request)
}

/// What `read` makes of `word`, which names a `what`.
fn named<T>(what: &str, word: &str, read: fn(&str) -> Option<T>) -> Result<T, JsError> {
    read(word).ok_or_else(|| JsError::new(&format!("this release has no {what} `{word}`")))
}
