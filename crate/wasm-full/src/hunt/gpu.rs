//! Asks WebGL for a picture, through a function of the page's.

use js_sys::{Function, Uint8Array};
use shaderlens_hunt::{Answer, Symptom};
use shaderlens_share::Link;
use shaderlens_wasm::{from_js, to_js};
use wasm_bindgen::prelude::*;

use super::named;

/// What the page's `Draw` does with `link`: it draws the output if there is a format, and otherwise the source.
pub fn ask(draw: &Function, link: &Link) -> Result<Answer, JsValue> {
    let answer = draw.call1(&JsValue::UNDEFINED, &to_js(link)?)?;
    if let Some(picture) = answer.dyn_ref::<Uint8Array>() {
        return Ok(Answer::Drawn(picture.to_vec()));
    }
    let Some((symptom, log)) = from_js::<Option<(String, String)>>(answer)? else {
        return Ok(Answer::Accepted);
    };
    Ok(Answer::Failed(named("symptom", &symptom, Symptom::from_name)?, log))
}
