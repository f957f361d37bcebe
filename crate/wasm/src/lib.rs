//! The compiler as the page calls it.
//!
//! Every offset that crosses to JavaScript counts UTF-16 code units. Tables cross as one string and one typed array,
//! since an object for each row would cost more than the compile. The TypeScript types in `www/src/generated/` are
//! written from the Rust ones by the test below.

mod catalog;
mod flow;
mod summary;

use js_sys::Uint32Array;
use serde::Serialize;
use shaderlens_driver::{Compilation, Host, Shader};
use shaderlens_share::{Link, Program};
use shaderlens_wasm_common::{SourceOffsets, clock, from_js, to_js};
use wasm_bindgen::prelude::*;

use crate::catalog::Catalog;
use crate::summary::Summary;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"import type { Catalog, FlowGraph, Link, Listing, Program, Reflection, Summary } from "../src/generated/compiler";"#;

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
        self.listing(file, |_, shader| {
            shader.listing().cloned().or_else(|| Some(shader.module()?.to_listing()))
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

    /// The control-flow graph of each function after a step on the IR.
    #[wasm_bindgen(unchecked_return_type = "FlowGraph[] | undefined")]
    pub fn flow(&self, file: usize, step: usize) -> Result<JsValue, JsError> {
        let module = self.shader(file).and_then(|shader| shader.module_at(step));
        to_js(&module.zip(self.last.as_ref()).map(|(module, (_, offsets))| flow::graphs(module, offsets)))
    }

    /// For each step, the instructions in the shader's functions after it. A tree is lowered to count them.
    #[wasm_bindgen(js_name = instructionCounts, unchecked_return_type = "(number | undefined)[] | undefined")]
    pub fn instruction_counts(&self, file: usize) -> Result<JsValue, JsError> {
        let compilation = self.last.as_ref().map(|(compilation, _)| compilation);
        to_js(&compilation.zip(self.shader(file)).map(|(all, shader)| all.instruction_counts(shader)))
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

#[test]
fn the_pages_types_are_current() {
    shaderlens_wasm_common::Declarations::default()
        .with::<Catalog>()
        .with::<flow::FlowGraph>()
        .with::<Link>()
        .with::<Listing<'_>>()
        .with::<shaderlens_driver::Reflection>()
        .with::<Summary<'_>>()
        .assert_current("compiler.ts", env!("CARGO_PKG_NAME"));
}
