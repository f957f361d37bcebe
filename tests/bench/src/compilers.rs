//! shaderlens and naga, each from text to its output. Each gives the output's length, or `None` if it refuses.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderlens_driver::{Compilation, File, Format, Options, Request};
use shaderlens_judges::{Shader, Stage};

pub fn shaderlens(shader: &Shader, format: Format) -> Option<usize> {
    shaderlens_with(shader, Options { format: Some(format), ..Options::default() })
}

pub fn compile(shader: &Shader, options: Options) -> Compilation {
    let files = vec![File::shader("shader", shader.text.as_str(), shader.stage)];
    shaderlens_driver::compile(&Request { files, options }).expect("options that make sense")
}

pub fn shaderlens_with(shader: &Shader, options: Options) -> Option<usize> {
    let compilation = compile(shader, options);
    let output = compilation.shaders.first()?;
    output.spirv().map(<[u32]>::len).or(output.text().map(str::len))
}

pub fn naga_parse(shader: &Shader) -> Option<naga::Module> {
    let stage = match shader.stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        Stage::Compute => naga::ShaderStage::Compute,
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => return None,
    };
    naga::front::glsl::Frontend::default().parse(&stage.into(), &shader.text).ok()
}

pub fn naga(shader: &Shader) -> Option<usize> {
    let module = naga_parse(shader)?;
    // The writer needs the validator's analysis, but none of its checks.
    let analysis = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module).ok()?;
    let options = naga::back::spv::Options {
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: naga::back::spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    Some(naga::back::spv::write_vec(&module, &analysis, &options, None).ok()?.len())
}

/// Whether naga compiles a shader. With its checks off, it panics on some.
pub fn naga_takes(shader: &Shader) -> bool {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(|| naga(shader));
    std::panic::set_hook(usual);
    matches!(outcome, Ok(Some(_)))
}
