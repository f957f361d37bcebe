//! Turns the typed tree of a shader into a SPIR-V module.
//!
//! Any tree without errors can be lowered. The module is valid for Vulkan once the tree passes that Vulkan needs
//! have run. Before that it holds GL's resources as they were written: loose uniforms are `UniformConstant`
//! variables, and built-ins that SPIR-V lacks are ordinary variables under their own names.
//!
//! Only what `main` reaches is lowered. Constant expressions become constants, and a variable that is set once
//! and never changed becomes a plain value.

mod builtin;
mod capability;
mod constant;
mod entry;
mod expr;
mod finish;
mod function;
mod lowerer;
mod memory;
mod stmt;
mod target;
mod types;
mod variable;

use shaderlens_ast::Ast;
use shaderlens_base::Diagnostics;
use shaderlens_ir::Module;

use crate::lowerer::Lowerer;
use crate::memory::Place;
pub use crate::target::Target;

/// What kind of module to make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The version of Vulkan. `None` chooses the oldest that can run the shader, which
    /// [`Target::of`] then tells from the module's version.
    pub target: Option<Target>,
}

/// Lowers a tree that has no errors. There is no module if SPIR-V or the target cannot express the shader;
/// `diagnostics` then says why.
pub fn lower(ast: &Ast, options: &Options, diagnostics: &mut Diagnostics) -> Option<Module> {
    lower_as(ast, options, false, diagnostics)
}

/// Lowers a tree for the interpreter to watch: each expression with a scalar, vector or matrix value, other than a
/// literal, also gets an `OpCopyObject` of that value with the expression's range.
pub fn lower_for_watching(ast: &Ast, diagnostics: &mut Diagnostics) -> Option<Module> {
    lower_as(ast, &Options::default(), true, diagnostics)
}

fn lower_as(ast: &Ast, options: &Options, is_watched: bool, diagnostics: &mut Diagnostics) -> Option<Module> {
    let Some(main) = ast.main else {
        diagnostics.error(ast.span, "SPIR-V needs an entry point, but the shader does not define `main`");
        return None;
    };
    let mut target = options.target.unwrap_or(Target::Vulkan10);
    loop {
        let mut lowerer = Lowerer::new(ast, target);
        lowerer.is_watched = is_watched;
        lowerer.shader(main);
        let (span, message) = match (lowerer.error, lowerer.newer_target) {
            (Some(error), _) => error,
            (None, None) => return Some(lowerer.module),
            // The target decides how buffers and much else are declared, so a newer one means starting again.
            (None, Some((needed, _))) if options.target.is_none() => {
                target = needed;
                continue;
            }
            (None, Some((needed, span))) => {
                (span, format!("this needs the target `{needed}` or later, but the target is `{target}`"))
            }
        };
        diagnostics.error(span, message);
        return None;
    }
}
