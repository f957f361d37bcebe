//! naga as a module of its own, which the page loads when WGSL, MSL or HLSL is first chosen. Only the full module
//! calls it, and after any exception the caller must reset it.

use serde_wasm_bindgen::{Error, from_value, to_value};
use shaderlens_foreign::Translator;
use shaderlens_naga::Naga;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    // The trap that would follow has no words.
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(panic.payload_as_str().unwrap_or_default())
    }));
}

/// [`Translator::read_wgsl`].
#[wasm_bindgen(js_name = readWgsl)]
pub fn read_wgsl(
    #[wasm_bindgen(unchecked_param_type = "unknown")] request: JsValue,
) -> Result<JsValue, Error> {
    to_value(&Naga.read_wgsl(&from_value(request)?))
}

/// [`Translator::write`].
#[wasm_bindgen]
pub fn write(#[wasm_bindgen(unchecked_param_type = "unknown")] request: JsValue) -> Result<JsValue, Error> {
    to_value(&Naga.write(&from_value(request)?))
}
