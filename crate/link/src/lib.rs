//! The errors that only linking finds, and the matching of outputs to inputs.
//!
//! GL matches stages by name and has rules for a program as a whole. Vulkan matches by location and binding and
//! has few. A program follows Vulkan's rules when any of its shaders is in that dialect.

mod compare;
mod declared;
mod program;
mod resource;
mod stage;
mod uniform;
mod varying;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Dialect};

pub use varying::{Varying, match_varyings};

/// Checks `shaders`, which are in any order and have no errors, as one program. A lone shader is a separable stage.
pub fn link(shaders: &[Ast], diagnostics: &mut Diagnostics) {
    for shader in shaders {
        stage::check(shader, diagnostics);
    }
    if shaders.len() < 2 {
        return;
    }
    let dialect = dialect(shaders);
    let mut pipeline: Vec<&Ast> = shaders.iter().collect();
    pipeline.sort_by_key(|shader| shader.language.stage);
    if !program::check(&pipeline, dialect, diagnostics) {
        return;
    }
    for pair in pipeline.windows(2) {
        varying::check(pair[0], pair[1], dialect, diagnostics);
    }
    uniform::check(&pipeline, dialect, diagnostics);
    resource::check(&pipeline, dialect, diagnostics);
}

fn dialect(shaders: &[Ast]) -> Dialect {
    let is_vulkan = shaders.iter().any(|shader| shader.language.dialect == Dialect::Vulkan);
    if is_vulkan { Dialect::Vulkan } else { Dialect::Gl }
}
