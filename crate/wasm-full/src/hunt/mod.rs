//! Finding and shrinking bugs as the page calls it. Work comes in slices, so that the page can show it and stop it.

mod campaign;
mod generate;
mod gpu;
mod mutate;
mod reduce;
mod report;
#[cfg(test)]
mod tests;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type {
  Campaign, Choices, Facts, Finding, Goal, HuntSlice, Mutation, Programs, ReductionSlice,
} from "../src/generated/hunt";
/** Gives the picture, or how the GPU failed, or nothing if WebGL is not to be asked. */
export type Draw = (link: Link) => Uint8Array | [symptom: "refusal" | "crash", log: string] | undefined;"#;

/// What `read` makes of `word`, which names a `what`.
fn named<T>(what: &str, word: &str, read: fn(&str) -> Option<T>) -> Result<T, JsError> {
    read(word).ok_or_else(|| JsError::new(&format!("this release has no {what} `{word}`")))
}
