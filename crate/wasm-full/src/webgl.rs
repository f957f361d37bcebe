//! The source and the output as programs that WebGL 2 takes.

use std::fmt::Write;

use shaderlens_base::{Dialect, Severity};
use shaderlens_driver::{Compilation, Format, GlslVersion, Options, Pass, Request, Shader, Target, compile};
use shaderlens_interpret::{Inputs, Job, Leaf, Role, Settings};
use shaderlens_wasm::SourceOffsets;

use crate::compiled::{Compiled, borrowed};
use crate::scene::leaves;
use crate::types::{Refusal, WebGlProgram};

const ES_300: Target = Target { format: Format::Glsl, glsl_version: Some(GlslVersion::Es300) };

/// The attribute with the mesh's positions, in a vertex shader that is made up.
pub const POSITION: &str = "mesh_position";

/// The attribute of that shader from which the fragment shader's input at `index` comes.
pub fn carrier(index: usize) -> String {
    format!("mesh_attribute{index}")
}

/// What WebGL calls `leaf`. Translation makes ordinary variables of the built-ins that it lacks.
pub fn name(leaf: &Leaf) -> &str {
    leaf.name.strip_prefix("gl_").unwrap_or(&leaf.name)
}

/// The program before its passes, or after them.
pub fn program(compiled: &Compiled, is_output: bool) -> Result<WebGlProgram, Refusal> {
    let shaders = compiled.drawing_shaders()?;
    if is_output && compiled.compilation.has_errors() {
        return Err(Refusal::new("there is no output, because of errors"));
    }
    let step = if is_output { compiled.step(None) } else { 0 };
    let as_it_is =
        |shader| own_text(compiled, shader, is_output).filter(|text| suits_webgl(shader, step, text));
    if let Some(texts) = shaders.iter().map(as_it_is).collect::<Option<Vec<_>>>() {
        let is_old = shaders[0].tree_at(step).is_some_and(|tree| tree.language.version.number == 100);
        return assemble(compiled, shaders, &texts, is_old, None);
    }
    let translated = translate(compiled, is_output)?;
    let texts: Vec<_> = translated.shaders.iter().filter_map(Shader::text).collect();
    let note = match is_output {
        true => {
            "This is GLSL ES 3.00 after the passes that suit it, since WebGL cannot run the output itself."
        }
        false => "This is the source as GLSL ES 3.00, since WebGL cannot run it as it is written.",
    };
    assemble(compiled, &translated.shaders, &texts, false, Some(note))
}

/// The output if it is GLSL, or the source if it needs no other file and no option.
fn own_text<'a>(compiled: &'a Compiled, shader: &'a Shader, is_output: bool) -> Option<&'a str> {
    let Compiled { request: Request { files, options }, compilation, .. } = compiled;
    if is_output {
        return shader.text().filter(|_| options.format == Some(Format::Glsl));
    }
    let stands_alone = compilation.sources.files().count() == compilation.shaders.len()
        && options.from_version.is_none()
        && options.defines.is_empty();
    stands_alone.then(|| &*files[shader.file].text)
}

/// WebGL 2 has ES 1.00 too, but without the extensions that became part of ES 3.00.
fn suits_webgl(shader: &Shader, step: usize, text: &str) -> bool {
    shader.tree_at(step).is_some_and(|tree| match tree.language.version.number {
        _ if tree.language.dialect != Dialect::Gl || text.starts_with('\u{feff}') => false,
        100 => !text.contains("extension"),
        number => number == 300,
    })
}

fn passes_that_ran(shaders: &[Shader]) -> impl Iterator<Item = &'static Pass> {
    shaders.iter().take(1).flat_map(|shader| &shader.steps).filter_map(|step| step.kind.pass())
}

/// Compiles to ES 3.00, and for the output with the passes that ran and can run there.
fn translate(compiled: &Compiled, is_output: bool) -> Result<Compilation, Refusal> {
    let chosen = &compiled.request.options;
    let is_optional = |pass: &&Pass| pass.targets.includes(ES_300) && !pass.required_for.includes(ES_300);
    let ran = passes_that_ran(&compiled.compilation.shaders).filter(|pass| is_output && is_optional(pass));
    let names: Vec<_> = ran.map(|pass| pass.name.to_owned()).collect();
    // A pipeline leaves out the target's own passes, of which one keeps the precision that folding loses.
    let optimize = is_output && chosen.optimize;
    let is_exact = !optimize && (chosen.format == Some(Format::Glsl) || chosen.pipeline.is_some());
    let options = Options {
        format: Some(ES_300.format),
        glsl_version: ES_300.glsl_version,
        from_version: chosen.from_version,
        dialect: chosen.dialect,
        defines: chosen.defines.clone(),
        include_dirs: chosen.include_dirs.clone(),
        optimize,
        skip: if optimize { chosen.skip.clone() } else { Vec::new() },
        pipeline: is_exact.then(|| names.clone()),
        passes: if is_exact { Vec::new() } else { names },
        ..Options::default()
    };
    let request = Request { files: compiled.request.files.clone(), options };
    let translated = compile(&request).map_err(|error| Refusal::new(error.0))?;
    match translated.diagnostics.iter().find(|problem| problem.severity == Severity::Error) {
        None => Ok(translated),
        Some(error) => Err(Refusal {
            refusal: format!("WebGL 2 cannot run this: {}", error.message),
            range: SourceOffsets::new(&request, &translated.sources).range(error.span),
        }),
    }
}

fn assemble(
    compiled: &Compiled,
    shaders: &[Shader],
    texts: &[&str],
    is_old: bool,
    note: Option<&str>,
) -> Result<WebGlProgram, Refusal> {
    let (vertex, fragment) = match (shaders, texts) {
        ([shader], [fragment]) => (made_up_vertex(compiled, shader, is_old)?, fragment),
        (_, [vertex, fragment]) => ((*vertex).to_owned(), fragment),
        _ => return Err(Refusal::new("there is no output")),
    };
    Ok(WebGlProgram { vertex, fragment: (*fragment).into(), note: note.map(str::to_owned) })
}

/// A vertex shader that hands each input of `fragment` the values that the interpreter does. With `is_old` it is
/// ES 1.00.
fn made_up_vertex(compiled: &Compiled, fragment: &Shader, is_old: bool) -> Result<String, Refusal> {
    let job = Job::new(&borrowed(&compiled.modules(0)?), &Inputs::default(), &Settings::default());
    let job = job.map_err(compiled.refusal())?;
    let (version, input, output) =
        if is_old { ("", "attribute", "varying") } else { ("#version 300 es\n", "in", "out") };
    let mut head = format!("{version}{input} vec3 {POSITION};\n");
    let mut body = format!("    gl_Position = vec4({POSITION}, 1.0);\n    gl_PointSize = 1.0;\n");
    for varying in fragment.reflection().unwrap_or_default().inputs {
        if varying.members.is_some() {
            let name = varying.name;
            return Err(Refusal::new(format!("`{name}` is a struct, so the preview needs a vertex shader")));
        }
        let is_shared = |word: &&String| matches!(word.as_str(), "invariant" | "flat" | "centroid");
        let words: String =
            varying.qualifiers.iter().filter(is_shared).map(|word| format!("{word} ")).collect();
        let sizes: String = varying.array.iter().map(|size| format!("[{size}]")).collect();
        let _ = writeln!(head, "{words}{output} {} {}{sizes};", varying.ty, varying.name);
        for (index, leaf) in leaves(&job, Role::Attribute).enumerate() {
            let (stem, element) = name(leaf).split_at(name(leaf).find('[').unwrap_or(name(leaf).len()));
            // Translation puts `_` after a name that the new version reserves.
            if stem == varying.name || Some(stem) == varying.name.strip_suffix('_') {
                let _ = writeln!(head, "{input} {} {};", leaf.ty, carrier(index));
                let _ = writeln!(body, "    {}{element} = {};", varying.name, carrier(index));
            }
        }
    }
    Ok(format!("{head}void main() {{\n{body}}}\n"))
}
