//! glslang as a second opinion: it proves the tests' own shaders and judges our Vulkan GLSL.

use std::fs;

use crate::corpus::USUAL_VULKAN;
use crate::{Shader, Verdict, tools};

/// Links `shaders` into one Vulkan 1.1 module each, assigning locations and bindings.
pub fn compile(shaders: &[Shader]) -> Verdict<Vec<Vec<u32>>> {
    compile_with(shaders, USUAL_VULKAN, &[])
}

/// Like [`compile`], for shaders with loose uniforms or atomic counters. These get sets of their own, since glslang
/// may otherwise give them bindings that are taken.
pub fn compile_relaxed(shaders: &[Shader]) -> Verdict<Vec<Vec<u32>>> {
    compile_with(shaders, USUAL_VULKAN, &["-R", "--sdub", "Uniforms", "1", "0", "--sacb", "Counters", "2"])
}

/// Like [`compile`], for the version `vulkan`, such as `1.3`, and with further `options`.
pub fn compile_with(shaders: &[Shader], vulkan: &str, options: &[&str]) -> Verdict<Vec<Vec<u32>>> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut command = tools::program("glslangValidator");
    command
        .current_dir(&folder)
        .args(["--target-env", &format!("vulkan{vulkan}"), "--quiet", "-l", "--aml", "--amb"])
        .args(options);
    for shader in shaders {
        let file = format!("shader.{}", shader.stage);
        fs::write(folder.path().join(&file), &shader.text).expect("a temporary file");
        command.arg(file);
    }
    tools::run(&mut command).map_err(|message| format!("glslang: {}", message.replacen('\n', " ", 1)))?;
    let module = |shader: &Shader| fs::read(folder.path().join(format!("{}.spv", shader.stage)));
    Ok(shaders.iter().map(|shader| tools::words(&module(shader).expect("glslang's output"))).collect())
}

/// Compiles HLSL whose entry point is `main`.
pub fn compile_hlsl(shader: &Shader) -> Verdict<Vec<u32>> {
    // glslang folds `asuint` of a constant as if that were a float. For an `int`, the conversion means the same.
    let shader = Shader::new(shader.stage, shader.text.replace("asuint(int(", "uint(int("));
    Ok(compile_with(&[shader], USUAL_VULKAN, &["-D", "-e", "main"])?.remove(0))
}

/// A three.js shader with the edits that glslang needs: it makes no SPIR-V from ES 3.00, it reserves `average` for
/// an extension that is not enabled, and `sampler` is a keyword in Vulkan.
pub fn edit_threejs(shader: &Shader) -> Shader {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let rename = |piece: &str| match piece.trim_end_matches(|character| !is_in_word(character)) {
        "average" | "sampler" => format!("my_{piece}"),
        _ => piece.to_owned(),
    };
    let text = shader.text.replacen("#version 300 es", "#version 310 es", 1);
    Shader::new(
        shader.stage,
        text.split_inclusive(|character| !is_in_word(character)).map(rename).collect::<String>(),
    )
}
