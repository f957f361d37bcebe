//! Opens a link, and gives the command that does the same.

use shaderlens_share::Program;
use wasm_bindgen::prelude::*;

use crate::{from_js, to_js};

/// Opens a whole URL or its fragment. Throws an `Error` in plain words when that cannot be done.
#[wasm_bindgen(js_name = decodeLink, unchecked_return_type = "Link")]
pub fn decode_link(text: &str) -> Result<JsValue, JsError> {
    to_js(&shaderlens_share::decode(text)?)
}

/// The command that compiles `program` in the same way, for a POSIX shell.
#[wasm_bindgen(js_name = commandLine)]
pub fn command_line(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
) -> Result<String, JsError> {
    Ok(from_js::<Program>(program)?.command_line()?)
}
