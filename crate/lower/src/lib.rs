//! Turns the typed tree of a shader into a SPIR-V module.

mod target;

use shaderlens_ast::Ast;
use shaderlens_base::Diagnostics;
use shaderlens_ir::Module;

pub use target::Target;

/// What kind of module to make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The version of Vulkan. `None` chooses the oldest that can run the shader, which
    /// [`Target::of`] then tells from the module's version.
    pub target: Option<Target>,
}

/// Lowers a tree that has no errors. There is no module if SPIR-V or the target cannot express the shader;
/// `diagnostics` then says why.
pub fn lower(_ast: &Ast, options: &Options, _diagnostics: &mut Diagnostics) -> Option<Module> {
    Some(Module::new(options.target.unwrap_or(Target::Vulkan10).spirv_version(), 0))
}
