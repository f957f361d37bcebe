//! Clamps `gl_PointSize` as each vertex is complete.

use shaderlens_ast::Ast;
use shaderlens_builtins::Variable as Builtin;

use super::clamp_in_place;
use crate::Context;
use crate::context::remark;
use crate::support::stage::{finish_each_vertex, rasterized};

/// The widest range that common GPUs share.
const SIZES: [f64; 2] = [1.0, 255.0];

pub(crate) fn clamp_point_size(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let Some((ast, size)) = rasterized(shaders, Builtin::PointSize) else { return false };
    remark!(context, ast[size].span, "`gl_PointSize` now stays between 1 and 255");
    finish_each_vertex(ast, ast[size].span, &|build| clamp_in_place(build, size, SIZES));
    true
}
