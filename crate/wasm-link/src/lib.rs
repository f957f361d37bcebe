//! The link decoder as a module of its own. A visitor who brings a link need not wait for the full module, and no
//! other need download this.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Link } from "../src/generated/compiler";"#;

/// Opens a whole URL or its fragment. Throws an `Error` in plain words when that cannot be done.
#[wasm_bindgen(js_name = decodeLink, unchecked_return_type = "Link")]
pub fn decode_link(text: &str) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(&shaderlens_share::decode(text)?)?)
}
