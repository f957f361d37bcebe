//! The way that values and errors cross to JavaScript.

use std::time::Duration;

use js_sys::Reflect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Reads an argument.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// Writes a result.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// `performance.now()`, from whichever global object there is: a worker's, a window's or Node's.
pub fn clock() -> impl Fn() -> Duration {
    let performance = Reflect::get(&js_sys::global(), &"performance".into()).ok().filter(JsValue::is_object);
    let performance = performance.map(web_sys::Performance::unchecked_from_js);
    move || Duration::from_nanos((performance.as_ref().map_or(0.0, web_sys::Performance::now) * 1e6) as u64)
}

/// The error that asks the page to load `module`, and to call again.
pub fn lacks(module: &str) -> JsValue {
    let error = js_sys::Error::new(module);
    error.set_name("Lacks");
    error.into()
}
