//! The shape of a row in the registry.

use shaderlens_ast::Ast;
use shaderlens_base::named_enum;

use crate::{Context, PASSES, Targets};

named_enum! {
    /// What a pass works on. All passes on the tree run before any on the IR.
    pub enum Level {
        Ast = "ast",
        Ir = "ir",
    }
}

/// A pass's function, which returns whether it changed anything.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    /// Edits one shader's tree, and is called for each.
    Shader(fn(&mut Ast, &mut Context<'_>) -> bool),
}

/// A pass, with all that users are told about it.
#[derive(Debug)]
pub struct Pass {
    /// The name that `--passes` takes.
    pub name: &'static str,
    /// What it does, in a sentence.
    pub summary: &'static str,
    /// Why anyone needs it.
    pub reason: &'static str,
    /// The passes that must run before it. They stand before it in the registry.
    pub needs: &'static [&'static str],
    /// The targets that it can be chosen for.
    pub targets: Targets,
    /// The targets that run it unless it is skipped.
    pub default_for: Targets,
    /// The targets that cannot express what it removes. They are among `default_for`.
    pub required_for: Targets,
    /// Whether it is meant to change what a shader with defined behaviour computes.
    pub changes_results: bool,
    /// Whether it is deliberately wrong, for lessons and for testing our tools.
    pub faulty: bool,
    pub(crate) run: Run,
}

impl Pass {
    /// The pass called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    /// What it works on.
    pub fn level(&self) -> Level {
        match self.run {
            Run::Shader(_) => Level::Ast,
        }
    }

    /// Runs the pass on the stages of one program, which are in pipeline order and free of errors.
    pub(crate) fn run(&self, shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
        match self.run {
            Run::Shader(run) => shaders.iter_mut().fold(false, |changed, ast| run(ast, context) | changed),
        }
    }
}
