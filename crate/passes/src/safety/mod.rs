//! Passes that give a meaning to what GLSL leaves undefined.

mod add_default_returns;
mod clamp_frag_depth;
mod clamp_indirect_indices;
mod clamp_point_size;
mod guard_loops;
mod initialize_outputs;
mod initialize_variables;

pub(crate) use add_default_returns::add_default_returns;
pub(crate) use clamp_frag_depth::clamp_frag_depth;
pub(crate) use clamp_indirect_indices::clamp_indirect_indices;
pub(crate) use clamp_point_size::clamp_point_size;
pub(crate) use guard_loops::guard_loops;
pub(crate) use initialize_outputs::initialize_outputs;
pub(crate) use initialize_variables::initialize_variables;
use shaderlens_ast::{Builder, StmtId, VariableId};
use shaderlens_builtins::Function;
use shaderlens_types::Type;

/// `variable = clamp(variable, least, greatest);`
fn clamp_in_place(build: &Builder<'_>, variable: VariableId, [least, greatest]: [f64; 2]) -> StmtId {
    let arguments = [build.variable(variable), build.float(least), build.float(greatest)];
    build.set(build.variable(variable), build.builtin(Function::Clamp, Type::FLOAT, &arguments))
}
