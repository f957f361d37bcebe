//! The shape of a row in the registry.

use shaderlens_ast::Ast;
use shaderlens_base::named_enum;
use shaderlens_opt::Editor;

use crate::{Context, PASSES, Targets};

named_enum! {
    /// What a pass works on.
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
    /// Edits the trees of all stages together.
    Program(fn(&mut [Ast], &mut Context<'_>) -> bool),
    /// Edits one shader's module, through an editor that knows whether it did.
    Module(fn(&mut Editor<'_>)),
}

/// A pass, with all that users are told about it.
#[derive(Clone, Copy, Debug)]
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
    level: Level,
    is_program_wide: bool,
    /// Whether it only changes how code is written, which a trip through the IR would undo.
    pub(crate) is_on_text: bool,
    /// Its place in the registry.
    pub(crate) position: usize,
    /// Only the registry's own rows have this. Others find it in a [`Code`](crate::Code).
    pub(crate) run: Option<Run>,
}

impl Pass {
    /// The pass called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    /// What it works on.
    pub const fn level(&self) -> Level {
        self.level
    }

    /// Whether it must see all stages of a program together.
    pub fn is_program_wide(&self) -> bool {
        self.is_program_wide
    }
}

/// The words in which the registry's rows are written.
impl Pass {
    pub(crate) const fn shader(name: &'static str, run: fn(&mut Ast, &mut Context<'_>) -> bool) -> Self {
        Self::new(name, Run::Shader(run))
    }

    pub(crate) const fn program(name: &'static str, run: fn(&mut [Ast], &mut Context<'_>) -> bool) -> Self {
        Self::new(name, Run::Program(run))
    }

    pub(crate) const fn module(name: &'static str, run: fn(&mut Editor<'_>)) -> Self {
        Self::new(name, Run::Module(run)).only(Targets::THROUGH_IR)
    }

    /// A pass that keeps results, and can be chosen for any target but runs only then.
    const fn new(name: &'static str, run: Run) -> Self {
        Self {
            name,
            summary: "",
            reason: "",
            needs: &[],
            targets: Targets::all(),
            default_for: Targets::empty(),
            required_for: Targets::empty(),
            changes_results: false,
            faulty: false,
            level: if matches!(run, Run::Module(_)) { Level::Ir } else { Level::Ast },
            is_program_wide: matches!(run, Run::Program(_)),
            is_on_text: false,
            position: 0,
            run: Some(run),
        }
    }

    pub(crate) const fn does(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub(crate) const fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    pub(crate) const fn after(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    pub(crate) const fn only(self, targets: Targets) -> Self {
        Self { targets, ..self }
    }

    pub(crate) const fn by_default(self, default_for: Targets) -> Self {
        Self { default_for, ..self }
    }

    pub(crate) const fn required(self, required_for: Targets) -> Self {
        Self { required_for, ..self.by_default(required_for) }
    }

    pub(crate) const fn changing_results(self) -> Self {
        Self { changes_results: true, ..self }
    }

    /// Removes something that Vulkan lacks, as do the later versions of OpenGL's GLSL.
    pub(crate) const fn for_modern(self) -> Self {
        let targets = Targets::VULKAN.union(Targets::CHOSEN_GL);
        self.required(targets).only(targets.union(Targets::TREE))
    }

    /// Is a step of translating to a version among `targets`, and means nothing otherwise.
    pub(crate) const fn translates(self, targets: Targets) -> Self {
        self.required(targets).only(targets)
    }

    /// Is needed for TGSI as well.
    pub(crate) const fn and_for_tgsi(self) -> Self {
        self.required(self.required_for.union(Targets::TGSI)).only(self.targets.union(Targets::TGSI))
    }

    pub(crate) const fn on_text(self) -> Self {
        Self { is_on_text: true, ..self }
    }

    pub(crate) const fn wrong_on_purpose(self) -> Self {
        Self { faulty: true, ..self }
    }

    /// Changes the shader's interface to Vulkan's, so it would break a shader that is written for OpenGL again.
    pub(crate) const fn for_vulkan(self) -> Self {
        self.required(Targets::VULKAN).only(Targets::VULKAN.union(Targets::TREE))
    }
}
