//! A traced compile, and the modules that a picture is drawn with.

use std::borrow::Cow;

use shaderlens_base::Stage;
use shaderlens_driver::{Compilation, Host, Phase, Request, RequestError, Shader, compile_with};
use shaderlens_interpret::Error;
use shaderlens_ir::Module;
use shaderlens_share::Program;
use shaderlens_wasm::SourceOffsets;
use wasm_bindgen::{JsError, JsValue};

use crate::translator;
use crate::types::Refusal;

/// The request that the page's compiler makes of `program`. Asks for naga if that needs it.
pub fn request_of(program: &Program) -> Result<Request, JsValue> {
    let mut request = program.to_request().map_err(JsError::from)?;
    request.options.picks_entries = true;
    translator::require(&request)?;
    Ok(request)
}

pub struct Compiled {
    pub request: Request,
    pub compilation: Compilation,
    pub offsets: SourceOffsets,
}

impl Compiled {
    pub fn new(request: Request) -> Result<Self, RequestError> {
        let compilation = compile_with(&request, Host::untimed())?;
        Ok(Self { offsets: SourceOffsets::new(&request, &compilation.sources), request, compilation })
    }

    /// `wanted`, or else the last step that all shaders reached.
    pub fn step(&self, wanted: Option<usize>) -> usize {
        let count = self.compilation.shaders.iter().map(|shader| shader.steps.len()).min();
        count.unwrap_or(0).saturating_sub(1).min(wanted.unwrap_or(usize::MAX))
    }

    /// The shaders, if they can draw a picture. The fragment shader is the last.
    pub fn drawing_shaders(&self) -> Result<&[Shader], Refusal> {
        let shaders = &self.compilation.shaders;
        let stages: Vec<_> = shaders.iter().map(|shader| shader.language.stage).collect();
        Err(Refusal::new(match stages[..] {
            _ if matches!(self.compilation.failure, Some(Phase::Compile | Phase::Link)) => {
                "the program has errors"
            }
            _ if shaders.iter().any(|shader| shader.steps.is_empty()) => "the program is only preprocessed",
            [Stage::Fragment] | [Stage::Vertex, Stage::Fragment] => return Ok(shaders),
            [.., Stage::Fragment] => "the preview runs no geometry or tessellation shader",
            _ => "there is no fragment shader, and so no picture",
        }))
    }

    /// Their modules after `step`.
    pub fn modules(&self, step: usize) -> Result<Vec<Cow<'_, Module>>, Refusal> {
        let module = |shader| shaderlens_check::lowered(&self.compilation, shader, step);
        self.drawing_shaders()?.iter().map(|shader| module(shader).map_err(self.refusal())).collect()
    }

    /// Turns the interpreter's errors into the page's.
    pub fn refusal(&self) -> impl Fn(Error) -> Refusal {
        |error| Refusal { refusal: error.message, range: self.offsets.range(error.span) }
    }
}

/// `modules` as the interpreter takes them.
pub fn borrowed<'a>(modules: &'a [Cow<'_, Module>]) -> Vec<&'a Module> {
    modules.iter().map(|module| &**module).collect()
}
