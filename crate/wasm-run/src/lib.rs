//! The per-pass check and the interpreter as the page calls them, in a module that loads on demand.
//!
//! It has a compiler of its own, so it can run in another worker than the one that answers keystrokes.

#[allow(dead_code, reason = "the interpreter runs no stage yet")]
mod types;

use shaderlens_share::{Preview, Program};
use shaderlens_wasm_common::{from_js, to_js};
use wasm_bindgen::prelude::*;

use crate::types::{CheckSlice, Refusal};

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Preview, Program } from "../src/generated/compiler";
import type {
  CheckSlice, Inspection, Picture, Refusal, Scene, TextureData, WebGlProgram,
} from "../src/generated/runner";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// One compiled program, to check and to run. Files and steps have the positions that the core module gives them.
#[wasm_bindgen]
pub struct Runner {}

#[wasm_bindgen]
impl Runner {
    /// Compiles `program`. Throws an `Error` in plain words when its options make no sense.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue) -> Result<Self, JsError> {
        from_js::<Program>(program)?.to_request()?;
        Ok(Self {})
    }

    /// Goes on with the per-pass check for about `milliseconds`.
    #[wasm_bindgen(unchecked_return_type = "CheckSlice")]
    pub fn check(&mut self, _milliseconds: f64) -> Result<JsValue, JsError> {
        to_js(&CheckSlice { marks: Vec::new(), is_done: true })
    }

    /// Sets what the calls below run on, and gives all that the source's draw takes.
    #[wasm_bindgen(js_name = setPreview, unchecked_return_type = "Scene | Refusal")]
    pub fn set_preview(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Preview")] preview: JsValue,
    ) -> Result<JsValue, JsError> {
        from_js::<Preview>(preview)?;
        refuse()
    }

    /// The texels of one of the scene's textures.
    #[wasm_bindgen(unchecked_return_type = "TextureData | undefined")]
    pub fn texture(&self, _name: &str) -> Result<JsValue, JsError> {
        Ok(JsValue::UNDEFINED)
    }

    /// The program for WebGL 2, before its passes or after them. A stage that it lacks is made up.
    #[wasm_bindgen(js_name = webGl, unchecked_return_type = "WebGlProgram | Refusal")]
    pub fn web_gl(
        &self,
        #[wasm_bindgen(unchecked_param_type = r#""source" | "output""#)] _side: &str,
    ) -> Result<JsValue, JsError> {
        refuse()
    }

    /// Goes on for about `milliseconds` with the interpreter's picture of the program after `step`, or else after
    /// its last. Gives `undefined` until the picture is whole. Another step or preview starts it again.
    #[wasm_bindgen(unchecked_return_type = "Picture | Refusal | undefined")]
    pub fn draw(&mut self, _milliseconds: f64, _step: Option<usize>) -> Result<JsValue, JsError> {
        refuse()
    }

    /// The values at a pixel of that picture. Rows count from the bottom.
    #[wasm_bindgen(unchecked_return_type = "Inspection | Refusal")]
    pub fn inspect(&self, _x: u32, _y: u32, _step: Option<usize>) -> Result<JsValue, JsError> {
        refuse()
    }
}

fn refuse() -> Result<JsValue, JsError> {
    to_js(&Refusal { refusal: "the interpreter runs no stage yet".into(), range: None })
}
