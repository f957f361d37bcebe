//! The passes' functions, apart from their rows.
//!
//! The page's first module lists every pass but holds the code of only a few. A linker drops a function only when
//! nothing points at it, so [`PASSES`](crate::PASSES) points at none.

use shaderlens_ast::Ast;
use shaderlens_opt::Editor;

use crate::pass::Run;
use crate::registry::ROWS;
use crate::{Context, Pass, Targets};

/// The function of each pass, or of some.
#[derive(Debug)]
pub struct Code([Option<Run>; ROWS.len()]);

/// Every pass.
pub static ALL_CODE: Code = Code::of(None);

/// The passes that run unasked for SPIR-V.
pub static PLAIN_CODE: Code = Code::of(Some(Targets::VULKAN_SPIRV));

impl Code {
    /// All passes, or only the own passes of some targets.
    const fn of(only: Option<Targets>) -> Self {
        let (mut runs, mut index) = ([None; ROWS.len()], 0);
        while index < ROWS.len() {
            if !matches!(only, Some(targets) if !ROWS[index].default_for.intersects(targets)) {
                runs[index] = ROWS[index].run;
            }
            index += 1;
        }
        Self(runs)
    }

    /// Whether it has the function of `pass`.
    pub fn has(&self, pass: &Pass) -> bool {
        self.0[pass.position].is_some()
    }

    /// For a pass on the IR, the function that [`Editor::run`] takes.
    pub fn on_module(&self, pass: &Pass) -> Option<fn(&mut Editor<'_>)> {
        match self.0[pass.position]? {
            Run::Module(run) => Some(run),
            Run::Shader(_) | Run::Program(_) => None,
        }
    }

    /// Runs a pass on the trees of one program, which are in pipeline order and free of errors.
    #[inline]
    pub(crate) fn run(&self, pass: &Pass, shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
        match self.0[pass.position] {
            Some(Run::Shader(run)) => {
                shaders.iter_mut().fold(false, |changed, ast| run(ast, context) | changed)
            }
            Some(Run::Program(run)) => run(shaders, context),
            Some(Run::Module(_)) | None => false,
        }
    }
}
