//! The compiler as the page calls it.
//!
//! Every offset that crosses to JavaScript counts UTF-16 code units. Tables cross as one string and one typed array,
//! since an object for each row would cost more than the compile. The TypeScript types in `www/src/generated/` are
//! written from the Rust ones by the test in `typescript.rs`.

mod catalog;
mod offsets;
mod summary;
#[cfg(test)]
mod typescript;

use std::time::Duration;

use js_sys::{Reflect, Uint32Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderlens_driver::{Compilation, Host, Shader};
use shaderlens_share::{Link, Program};
use wasm_bindgen::prelude::*;

use crate::catalog::Catalog;
use crate::offsets::SourceOffsets;
use crate::summary::Summary;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Catalog, Link, Listing, Program, Reflection, Summary } from "../src/generated/compiler";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Text, and where in the source its pieces came from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Listing<'a> {
    /// The text.
    text: &'a str,
    /// Five numbers for each piece: its start and end in `text`, then the source's file, from and to. Pieces may
    /// nest, and an inner one comes before the one around it.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[cfg_attr(test, ts(type = "Uint32Array"))]
    map: Uint32Array,
}

/// Compiles programs, and keeps the last one's trace for questions about it. A `file` is a position in that
/// program's files, and a `step` is one in that shader's steps. What does not exist is `undefined`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Compiler {
    last: Option<(Compilation, SourceOffsets)>,
}

#[wasm_bindgen]
impl Compiler {
    /// A compiler that has compiled nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles and traces `program`. Throws an `Error` in plain words when its options make no sense.
    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn compile(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    ) -> Result<JsValue, JsError> {
        // Memory never goes back to the browser, so the old trace is dropped before the new one is made.
        self.last = None;
        let request = from_js::<Program>(program)?.to_request()?;
        let host = Host { trace: Some(&clock()), ..Host::default() };
        let compilation = shaderlens_driver::compile_with(&request, host)?;
        let offsets = SourceOffsets::new(&request, &compilation.sources);
        let summary = to_js(&Summary::new(&request, &compilation, &offsets));
        self.last = Some((compilation, offsets));
        summary
    }

    /// The tree after a step, a line for each node, even when there are errors. An IR step has the last tree.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn tree(&self, file: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(file, |compilation, shader| compilation.tree_rows(shader, step))
    }

    /// The shader after a step: GLSL for a tree step, SPIR-V for an IR step.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn text(&self, file: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(file, |compilation, shader| compilation.step_text(shader, step))
    }

    /// How a pass changed that text. Each line starts with `@`, a space, `-` or `+`.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn diff(&self, file: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(file, |compilation, shader| compilation.step_diff(shader, step))
    }

    /// A step's remarks, a line for each. One that has a place in the source has a piece in the map.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn remarks(&self, file: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(file, |_, shader| Some(summary::remark_lines(&shader.steps.get(step)?.remarks)))
    }

    /// The output in the program's format. For `spirv` it is the binary's text.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn result(&self, file: usize) -> Result<JsValue, JsError> {
        self.listing(file, |compilation, shader| {
            let last_step = || compilation.step_text(shader, shader.steps.len().checked_sub(1)?);
            shader.listing().cloned().or_else(|| shader.spirv().and_then(|_| last_step()))
        })
    }

    /// The bytes of the `.spv` file, when the format is `spirv` or `spirv-asm`.
    pub fn binary(&self, file: usize) -> Option<Vec<u8>> {
        self.shader(file)?.spirv_bytes()
    }

    /// What the output shows to the API.
    #[wasm_bindgen(unchecked_return_type = "Reflection | undefined")]
    pub fn reflection(&self, file: usize) -> Result<JsValue, JsError> {
        to_js(&self.shader(file).and_then(Shader::reflection))
    }

    fn shader(&self, file: usize) -> Option<&Shader> {
        self.last.as_ref()?.0.shaders.iter().find(|shader| shader.file == file)
    }

    fn listing(
        &self,
        file: usize,
        print: impl FnOnce(&Compilation, &Shader) -> Option<shaderlens_base::Listing>,
    ) -> Result<JsValue, JsError> {
        let (Some((compilation, offsets)), Some(shader)) = (&self.last, self.shader(file)) else {
            return Ok(JsValue::UNDEFINED);
        };
        let Some(listing) = print(compilation, shader) else { return Ok(JsValue::UNDEFINED) };
        to_js(&Listing { text: &listing.text, map: offsets.map(&listing).as_slice().into() })
    }
}

/// The compiler's release, passes and presets, and the words that each option takes.
#[wasm_bindgen(unchecked_return_type = "Catalog")]
pub fn catalog() -> Result<JsValue, JsError> {
    to_js(&Catalog::new())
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

/// The command that compiles `program` in the same way, for a POSIX shell.
#[wasm_bindgen(js_name = commandLine)]
pub fn command_line(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
) -> Result<String, JsError> {
    Ok(from_js::<Program>(program)?.command_line()?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// `performance.now()`, from whichever global object there is: a worker's, a window's or Node's.
fn clock() -> impl Fn() -> Duration {
    let performance = Reflect::get(&js_sys::global(), &"performance".into()).ok().filter(JsValue::is_object);
    let performance = performance.map(web_sys::Performance::unchecked_from_js);
    move || Duration::from_nanos((performance.as_ref().map_or(0.0, web_sys::Performance::now) * 1e6) as u64)
}
