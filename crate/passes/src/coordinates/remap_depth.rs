//! Maps clip-space depth from OpenGL's range, -w to w, to that of Vulkan, Metal and Direct3D, 0 to w.

use shaderlens_ast::Ast;
use shaderlens_builtins::Variable as Builtin;
use shaderlens_types::BinaryOp;

use crate::Context;
use crate::context::remark;
use crate::support::stage::{finish_each_vertex, rasterized};

pub(crate) fn remap_depth(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let Some((ast, position)) = rasterized(shaders, Builtin::Position) else { return false };
    remark!(context, ast[position].span, "z is now halfway between z and w");
    finish_each_vertex(ast, ast[position].span, &|build| {
        let lane = |lane| build.swizzle(build.variable(position), &[lane]);
        let sum = build.binary(BinaryOp::Add, lane(2), lane(3));
        build.set(lane(2), build.binary(BinaryOp::Multiply, sum, build.float(0.5)))
    });
    true
}
