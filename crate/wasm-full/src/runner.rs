//! The per-pass check and the interpreter as the page calls them.

use std::time::Duration;

use serde::Serialize;
use shaderlens_check::Checker;
use shaderlens_wasm::{clock, from_js, to_js};
use wasm_bindgen::prelude::*;

use crate::compiled::{Compiled, request_of};
use crate::picture::Drawing;
use crate::scene::Setup;
use crate::texture::Pictures;
use crate::types::Refusal;
use crate::{inspect, marks, texture, webgl};

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Preview } from "../src/generated/compiler";
import type {
  Chart, CheckSlice, Inspection, Picture, Refusal, Scene, TextureData, WebGlProgram,
} from "../src/generated/runner";"#;

/// One compiled program, to check and to run. Files and steps have the positions that a `Compiler` gives them.
#[wasm_bindgen]
pub struct Runner {
    compiled: Compiled,
    checker: Checker,
    pictures: Pictures,
    setup: Result<Setup, Refusal>,
    drawing: Option<Drawing>,
}

#[wasm_bindgen]
impl Runner {
    /// Compiles `program`. Throws an `Error` in plain words when its options make no sense.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue) -> Result<Self, JsValue> {
        let compiled = Compiled::new(request_of(&from_js(program)?)?).map_err(JsError::from)?;
        Ok(Self {
            checker: Checker::new(&compiled.request.options),
            compiled,
            pictures: Pictures::default(),
            setup: Err(Refusal::new("no preview is set")),
            drawing: None,
        })
    }

    /// Goes on with the per-pass check for about `milliseconds`.
    #[wasm_bindgen(unchecked_return_type = "CheckSlice")]
    pub fn check(&mut self, milliseconds: f64) -> Result<JsValue, JsError> {
        to_js(&marks::slice(&self.compiled, &mut self.checker, &deadline(milliseconds)))
    }

    /// Sets what the calls below run on, and gives all that the source's draw takes.
    #[wasm_bindgen(js_name = setPreview, unchecked_return_type = "Scene | Refusal")]
    pub fn set_preview(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Preview")] preview: JsValue,
    ) -> Result<JsValue, JsError> {
        self.drawing = None;
        self.setup = Setup::new(&self.compiled, &from_js(preview)?, &mut self.pictures);
        answer(self.setup.as_ref().map(|setup| &setup.scene))
    }

    /// The texels of one of the scene's textures.
    #[wasm_bindgen(unchecked_return_type = "TextureData | undefined")]
    pub fn texture(&self, name: &str) -> Result<JsValue, JsError> {
        to_js(&self.setup.as_ref().ok().and_then(|setup| texture::data(&setup.job, name)))
    }

    /// The program for WebGL 2, before its passes or after them. A fragment shader alone gets a vertex shader.
    #[wasm_bindgen(js_name = webGl, unchecked_return_type = "WebGlProgram | Refusal")]
    pub fn web_gl(
        &self,
        #[wasm_bindgen(unchecked_param_type = r#""source" | "output""#)] side: &str,
    ) -> Result<JsValue, JsError> {
        answer(webgl::program(&self.compiled, side == "output").as_ref())
    }

    /// Goes on for about `milliseconds` with the interpreter's picture of the program after `step`, or else after
    /// its last. Gives `undefined` until the picture is whole. Another step or preview starts it again.
    #[wasm_bindgen(unchecked_return_type = "Picture | Refusal | undefined")]
    pub fn draw(&mut self, milliseconds: f64, step: Option<usize>) -> Result<JsValue, JsError> {
        let (compiled, is_late) = (&self.compiled, deadline(milliseconds));
        let step = compiled.step(step);
        let picture = self.setup.as_ref().map_err(Refusal::clone).and_then(|setup| {
            let begun = self.drawing.take().filter(|drawing| drawing.step == step);
            let mut drawing = begun.map_or_else(|| Drawing::new(compiled, setup, step), Ok)?;
            let picture = drawing.advance(compiled, &is_late)?;
            self.drawing = Some(drawing);
            Ok(picture)
        });
        answer(picture.as_ref())
    }

    /// The values at a pixel of that picture. Rows count from the bottom.
    #[wasm_bindgen(unchecked_return_type = "Inspection | Refusal")]
    pub fn inspect(&self, x: u32, y: u32, step: Option<usize>) -> Result<JsValue, JsError> {
        let (compiled, setup) = (&self.compiled, self.setup.as_ref().map_err(Refusal::clone));
        answer(setup.and_then(|setup| inspect::pixel(compiled, setup, [x, y], compiled.step(step))).as_ref())
    }
}

fn answer(result: Result<&impl Serialize, &Refusal>) -> Result<JsValue, JsError> {
    result.map_or_else(to_js, to_js)
}

/// Tells whether `milliseconds` have passed since now.
pub fn deadline(milliseconds: f64) -> impl Fn() -> bool {
    let (now, allowed) = (clock(), Duration::from_micros((milliseconds * 1e3) as u64));
    let start = now();
    move || now().saturating_sub(start) >= allowed
}
