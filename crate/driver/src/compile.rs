//! The order of a compile.

use shaderlens_base::{Diagnostics, Sources, Span};
use shaderlens_preprocess::preprocess;

use crate::{Compilation, Host, Phase, Request, RequestError, Shader, files};

/// Compiles a request that holds all of its files, without tracing.
pub fn compile(request: &Request) -> Result<Compilation, RequestError> {
    compile_with(request, Host::default())
}

/// Compiles a request with what `host` lends.
pub fn compile_with(request: &Request, host: Host<'_>) -> Result<Compilation, RequestError> {
    request.plan()?;
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let mut shaders = Vec::new();
    for (index, stage) in files::shaders(&request.files) {
        let file = &request.files[index];
        let id = sources.add(file.name.clone(), file.text.clone());
        if let Some(reason) = files::refusal(&file.name) {
            diagnostics.error(Span::at(sources[id].start), reason);
            continue;
        }
        let options = shaderlens_preprocess::Options { stage, ..Default::default() };
        let tokens = preprocess(
            &mut sources,
            id,
            &options,
            &mut |include| files::include(request, host.read, include),
            &mut diagnostics,
        );
        let ast = shaderlens_front::parse(tokens, &mut diagnostics);
        shaders.push(Shader {
            file: index,
            language: ast.language,
            stage_is_guessed: stage.is_none(),
            is_shadertoy: false,
            inactive: Vec::new(),
            vulkan: None,
            steps: Vec::new(),
            ast: Some(ast),
            spirv: None,
            text: None,
        });
    }
    let failure = diagnostics.has_errors().then_some(Phase::Compile);
    Ok(Compilation { sources, diagnostics: diagnostics.into_sorted(), failure, shaders })
}
