//! All of shaderlens but naga, as the page calls it, in a module that loads on demand.

mod assist;
mod chart;
mod compiled;
mod hunt;
mod inspect;
mod marks;
mod package;
mod picture;
mod runner;
mod scene;
#[cfg(test)]
mod tests;
mod texture;
mod translator;
mod types;
mod views;
mod webgl;

use shaderlens_driver::compile_with;
use shaderlens_share::{File, Link};
use shaderlens_wasm::{Compiler, from_js, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str =
    r#"import type { File, FlowGraph, Link, Reflection } from "../src/generated/compiler";"#;

/// A compiler that has compiled nothing yet. While it needs naga and has none, it throws an error named `Lacks`.
#[wasm_bindgen(js_name = newCompiler)]
pub fn new_compiler() -> Compiler {
    Compiler::new(|request, host| {
        translator::require(request)?;
        Ok(compile_with(request, host).map_err(JsError::from)?)
    })
}

/// The file that holds `bytes`, a SPIR-V binary as assembly. Throws an `Error` in plain words if that is damaged.
#[wasm_bindgen(js_name = readFile, unchecked_return_type = "File")]
pub fn read_file(name: &str, bytes: &[u8]) -> Result<JsValue, JsError> {
    to_js(&File::from_bytes(name, bytes).map_err(|message| JsError::new(&message))?)
}

/// Whether a file's text is a link, and not a shader.
#[wasm_bindgen(js_name = holdsLink)]
pub fn holds_link(text: &str) -> bool {
    shaderlens_share::holds_link(text)
}

/// The fragment for `link`, without the `#`. Throws an `Error` in plain words when it is too large.
#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(#[wasm_bindgen(unchecked_param_type = "Link")] link: JsValue) -> Result<String, JsError> {
    Ok(shaderlens_share::encode(&from_js::<Link>(link)?)?)
}

/// Opens a whole URL or its fragment. Throws an `Error` in plain words when that cannot be done.
#[wasm_bindgen(js_name = decodeLink, unchecked_return_type = "Link")]
pub fn decode_link(text: &str) -> Result<JsValue, JsError> {
    to_js(&shaderlens_share::decode(text)?)
}
