//! A compiler that keeps its last trace, and the questions that it answers about that.

use js_sys::Uint32Array;
use serde::Serialize;
use shaderlens_driver::{Compilation, Host, Request, Shader};
use shaderlens_share::Program;
use wasm_bindgen::prelude::*;

use crate::summary::{self, Summary};
use crate::{SourceOffsets, clock, from_js, to_js};

/// Text, and where in the source its pieces came from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing<'a> {
    /// The text.
    text: &'a str,
    /// Five numbers for each piece: its start and end in `text`, then the source's file, from and to. Pieces may
    /// nest, and an inner one comes before the one around it.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[cfg_attr(test, ts(type = "Uint32Array"))]
    map: Uint32Array,
}

/// Compiles programs, and keeps the last one's trace for questions about it. A `shader` is a position among
/// that program's shaders, and a `step` is one in that shader's steps. What does not exist is `undefined`.
#[wasm_bindgen]
pub struct Compiler {
    compile: Compile,
    last: Option<(Compilation, SourceOffsets)>,
}

/// As much of the driver as a module holds.
type Compile = fn(&Request, Host<'_>) -> Result<Compilation, JsValue>;

impl Compiler {
    /// A compiler that has compiled nothing yet.
    pub fn new(compile: Compile) -> Self {
        Self { compile, last: None }
    }

    /// The last compile, and the offsets of its files.
    pub fn last(&self) -> Option<&(Compilation, SourceOffsets)> {
        self.last.as_ref()
    }

    /// One of its shaders.
    pub fn shader(&self, shader: usize) -> Option<&Shader> {
        self.last.as_ref()?.0.shaders.get(shader)
    }

    /// What `print` makes of that shader, for JavaScript.
    pub fn listing(
        &self,
        shader: usize,
        print: impl FnOnce(&Compilation, &Shader) -> Option<shaderlens_base::Listing>,
    ) -> Result<JsValue, JsError> {
        let (Some((compilation, offsets)), Some(shader)) = (&self.last, self.shader(shader)) else {
            return Ok(JsValue::UNDEFINED);
        };
        let Some(listing) = print(compilation, shader) else { return Ok(JsValue::UNDEFINED) };
        to_js(&Listing { text: &listing.text, map: offsets.map(&listing).as_slice().into() })
    }
}

#[wasm_bindgen]
impl Compiler {
    /// Compiles and traces `program`. Throws an `Error` in plain words when its options make no sense.
    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn compile(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    ) -> Result<JsValue, JsValue> {
        // Memory never goes back to the browser, so the old trace is dropped before the new one is made.
        self.last = None;
        let mut request = from_js::<Program>(program)?.to_request().map_err(JsError::from)?;
        request.options.picks_entries = true;
        let host = Host { trace: Some(&clock()), ..Host::default() };
        let compilation = (self.compile)(&request, host)?;
        let offsets = SourceOffsets::new(&request, &compilation.sources);
        let summary = to_js(&Summary::new(&request, &compilation, &offsets));
        self.last = Some((compilation, offsets));
        Ok(summary?)
    }

    /// The tree after a step, a line for each node, even when there are errors. An IR step has the last tree.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn tree(&self, shader: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(shader, |compilation, shader| compilation.tree_rows(shader, step))
    }

    /// A step's remarks, a line for each. One that has a place in the source has a piece in the map.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn remarks(&self, shader: usize, step: usize) -> Result<JsValue, JsError> {
        self.listing(shader, |_, shader| Some(summary::remark_lines(&shader.steps.get(step)?.remarks)))
    }

    /// The output in the program's format. For `spirv` it is the binary's text.
    #[wasm_bindgen(unchecked_return_type = "Listing | undefined")]
    pub fn result(&self, shader: usize) -> Result<JsValue, JsError> {
        self.listing(shader, |_, shader| {
            shader.listing().cloned().or_else(|| Some(shader.module()?.to_listing()))
        })
    }

    /// The bytes of the `.spv` file, when the format is `spirv` or `spirv-asm`.
    pub fn binary(&self, shader: usize) -> Option<Vec<u8>> {
        self.shader(shader)?.spirv_bytes()
    }
}
