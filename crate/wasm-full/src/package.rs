//! What only the npm package asks for: a compile with no trace, and a whole run in one call.

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::{Uint8Array, Uint32Array};
use serde::{Deserialize, Serialize};
use shaderlens_base::{Diagnostic, Diagnostics};
use shaderlens_driver::{Compilation, Host, Reflection, Request, Shader, compile};
use shaderlens_run::{self as run, Arithmetic, ErrorKind, Inputs, Outcome, Runnable, Settings};
use shaderlens_share::Program;
use shaderlens_wasm::{Problem, SourceOffsets, from_js, to_js};
use wasm_bindgen::prelude::*;

use crate::translator;
use crate::types::Bytes;

#[derive(Serialize)]
struct Compiled<'a> {
    problems: Vec<Problem<'a>>,
    outputs: Vec<Output<'a>>,
}

#[derive(Serialize)]
struct Output<'a> {
    file: u32,
    stage: &'static str,
    entry: Option<&'a str>,
    text: Option<&'a str>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    spirv: JsValue,
    reflection: Option<Reflection>,
}

/// Compiles `program` without a trace.
#[wasm_bindgen(js_name = compileOnce, unchecked_return_type = "unknown")]
pub fn compile_once(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    wants_reflection: bool,
) -> Result<JsValue, JsValue> {
    let request = request(program)?;
    let compilation = compile(&request).map_err(JsError::from)?;
    let output = |shader| output(shader, wants_reflection);
    let outputs = compilation.shaders.iter().filter(|_| !compilation.has_errors()).map(output).collect();
    Ok(to_js(&Compiled { problems: problems(&request, &compilation, &compilation.diagnostics), outputs })?)
}

fn output(shader: &Shader, wants_reflection: bool) -> Output<'_> {
    Output {
        file: shader.file as u32,
        stage: shader.language.stage.name(),
        entry: shader.entry.as_deref(),
        text: shader.text(),
        spirv: shader.spirv().map(Uint32Array::from).into(),
        reflection: wants_reflection.then(|| shader.reflection()).flatten(),
    }
}

fn request(program: JsValue) -> Result<Request, JsValue> {
    let request = from_js::<Program>(program)?.to_request().map_err(JsError::from)?;
    translator::require(&request)?;
    Ok(request)
}

fn problems<'a>(request: &Request, compilation: &Compilation, found: &'a [Diagnostic]) -> Vec<Problem<'a>> {
    if found.is_empty() {
        return Vec::new();
    }
    let offsets = SourceOffsets::new(request, &compilation.sources);
    found.iter().map(|diagnostic| Problem::new(diagnostic, &offsets)).collect()
}

#[derive(Deserialize)]
struct Arguments {
    size: Option<[u32; 2]>,
    groups: Option<[u32; 3]>,
    length: Option<u32>,
    time: Option<f64>,
    mediump: Option<bool>,
    uniforms: BTreeMap<String, Vec<f64>>,
    textures: BTreeMap<String, Png>,
}

#[derive(Deserialize)]
struct Png(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array);

#[derive(Serialize)]
struct Ran<'a> {
    problems: Vec<Problem<'a>>,
    picture: Option<Picture>,
    /// The JSON that the command line writes, unless there is a picture.
    json: Option<String>,
}

#[derive(Serialize)]
struct Picture {
    width: u32,
    height: u32,
    rgba: Bytes,
}

/// Compiles and runs `program`. Throws an `Error` in plain words when an argument suits no input.
#[wasm_bindgen(js_name = runOnce, unchecked_return_type = "unknown")]
pub fn run_once(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    #[wasm_bindgen(unchecked_param_type = "unknown")] arguments: JsValue,
) -> Result<JsValue, JsValue> {
    let (request, arguments) = (request(program)?, from_js::<Arguments>(arguments)?);
    let program = Runnable::compile(request.clone(), Host::default()).map_err(JsError::from)?;
    let source = program.source();
    let mut ran =
        Ran { problems: problems(&request, source, &source.diagnostics), picture: None, json: None };
    if source.has_errors() {
        return Ok(to_js(&ran)?);
    }
    let found = match interpret(&program, &arguments) {
        Ok(([width, height], outcome)) => {
            let is_picture = !outcome.drawn.is_empty();
            ran.picture = is_picture.then(|| Picture { width, height, rgba: Bytes(outcome.rgba8()) });
            ran.json = (!is_picture).then(|| run::json::outcome(&outcome));
            run::warnings(&outcome)
        }
        Err(error) if error.kind == ErrorKind::Input => return Err(JsError::new(&error.message).into()),
        Err(error) => vec![Diagnostics::default().error(error.span, error.message).clone()],
    };
    ran.problems.extend(problems(&request, program.output(), &found));
    Ok(to_js(&ran)?)
}

fn interpret(program: &Runnable, arguments: &Arguments) -> Result<([u32; 2], Outcome), run::Error> {
    let usual = Inputs::default();
    let mut inputs = Inputs {
        size: arguments.size.unwrap_or(usual.size),
        groups: arguments.groups.unwrap_or(usual.groups),
        runtime_length: arguments.length.unwrap_or(usual.runtime_length),
        time: arguments.time.unwrap_or(usual.time),
        ..usual
    };
    let arithmetic = if arguments.mediump == Some(true) { Arithmetic::Mediump } else { Arithmetic::Exact };
    let settings = Settings { arithmetic, checks: true, ..Settings::default() };
    let job = program.as_written(&inputs, &settings)?;
    let unsuited = |message| run::Error { kind: ErrorKind::Input, message, span: Default::default() };
    for (name, numbers) in &arguments.uniforms {
        run::set_numbers(&mut inputs, &job, name, numbers).map_err(unsuited)?;
    }
    for (name, Png(file)) in &arguments.textures {
        let leaf = run::find_texture(&job, name).map_err(unsuited)?;
        let texture = run::texture_from_png(leaf, &file.to_vec())
            .map_err(|reason| unsuited(format!("the picture for `{name}` cannot be read: {reason}")))?;
        inputs.textures.insert(leaf.name.clone(), Arc::new(texture));
    }
    Ok((inputs.size, program.job(&inputs, &settings)?.run()?))
}
