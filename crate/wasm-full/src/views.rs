//! The questions about a [`Compiler`]'s last trace that the first screen does not ask.

use shaderlens_driver::Shader;
use shaderlens_wasm::{Compiler, flow, to_js};
use wasm_bindgen::prelude::*;

/// The shader after a step: GLSL for a tree step, SPIR-V for an IR step.
#[wasm_bindgen(js_name = stepText, unchecked_return_type = "Listing | undefined")]
pub fn step_text(compiler: &Compiler, shader: usize, step: usize) -> Result<JsValue, JsError> {
    compiler.listing(shader, |compilation, shader| compilation.step_text(shader, step))
}

/// How a pass changed that text. Each line starts with `@`, a space, `-` or `+`.
#[wasm_bindgen(js_name = stepDiff, unchecked_return_type = "Listing | undefined")]
pub fn step_diff(compiler: &Compiler, shader: usize, step: usize) -> Result<JsValue, JsError> {
    compiler.listing(shader, |compilation, shader| compilation.step_diff(shader, step))
}

/// What the output shows to the API.
#[wasm_bindgen(unchecked_return_type = "Reflection | undefined")]
pub fn reflection(compiler: &Compiler, shader: usize) -> Result<JsValue, JsError> {
    to_js(&compiler.shader(shader).and_then(Shader::reflection))
}

/// The control-flow graph of each function after a step on the IR.
#[wasm_bindgen(js_name = flowGraphs, unchecked_return_type = "FlowGraph[] | undefined")]
pub fn flow_graphs(compiler: &Compiler, shader: usize, step: usize) -> Result<JsValue, JsError> {
    let module = compiler.shader(shader).and_then(|shader| shader.module_at(step));
    to_js(&module.zip(compiler.last()).map(|(module, (_, offsets))| flow::graphs(module, offsets)))
}

/// For each step, the instructions in the shader's functions after it. A tree is lowered to count them.
#[wasm_bindgen(js_name = instructionCounts, unchecked_return_type = "(number | undefined)[] | undefined")]
pub fn instruction_counts(compiler: &Compiler, shader: usize) -> Result<JsValue, JsError> {
    let shader = compiler.last().zip(compiler.shader(shader));
    to_js(&shader.map(|((compilation, _), shader)| compilation.instruction_counts(shader)))
}

/// Where TGSI output expects each of its inputs, outputs, uniforms and samplers, as `docs/tgsi.md` lists them.
#[wasm_bindgen(js_name = tgsiBindings, unchecked_return_type = "Record<string, { name: string }[]> | undefined")]
pub fn tgsi_bindings(compiler: &Compiler, shader: usize) -> Result<JsValue, JsError> {
    to_js(&compiler.shader(shader).and_then(Shader::tgsi_bindings))
}
