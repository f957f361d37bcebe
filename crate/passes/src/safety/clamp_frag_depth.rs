//! Clamps `gl_FragDepth` to the range from 0 to 1 at the end of the shader.

use shaderlens_ast::Ast;
use shaderlens_builtins::Variable as Builtin;

use super::clamp_in_place;
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::effects::for_each_target;
use crate::support::stage::{append_to_main, mentioned};

pub(crate) fn clamp_frag_depth(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(depth) = mentioned(ast, Builtin::FragDepth).filter(|_| ast.main.is_some()) else { return false };
    // A shader that writes the depth anywhere loses the rasteriser's, so a mere redeclaration must stay one.
    let writes = find_exprs(ast, &mut |expr| {
        let mut is_written = false;
        for_each_target(ast, expr, |target| is_written |= ast.root_variable(target) == Some(depth));
        is_written
    });
    let Some(&first) = writes.first() else { return false };
    remark!(context, ast[first].span, "the depth now stays between 0 and 1");
    let clamp = clamp_in_place(&ast.build(ast[first].span), depth, [0.0, 1.0]);
    append_to_main(ast, &[clamp]);
    true
}
