//! Writes zero to the stage's outputs, `gl_Position` and `gl_FragColor` at the start of `main`.
//!
//! A tessellation control shader's invocations share their outputs, and a geometry shader's are undefined again
//! after each vertex, so those two stages are left alone.

use shaderlens_ast::{Ast, StmtId, VariableId};
use shaderlens_base::Stage;
use shaderlens_builtins::Variable as Builtin;
use shaderlens_types::{Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::elements_used;
use crate::support::items::globals;
use crate::support::stage::{mention, mentioned, prepend_to_main};
use crate::support::zero::clear;

pub(crate) fn initialize_outputs(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let stage = ast.language.stage;
    let Some(main) =
        ast.main.filter(|_| matches!(stage, Stage::Vertex | Stage::TessEvaluation | Stage::Fragment))
    else {
        return false;
    };
    // Later versions can redeclare `gl_PerVertex` without it.
    if stage == Stage::Vertex && !ast.language.version.at_least(310, 150) {
        mention(ast, Builtin::Position, ast[main].span);
    }
    let is_output = |&variable: &VariableId| {
        ast[variable].qualifiers.storage == Storage::Output && ast[variable].builtin.is_none()
    };
    let data = mentioned(ast, Builtin::FragData);
    // A shader may write only one of the two.
    let color = mentioned(ast, Builtin::FragColor).xor(data);
    let builtins = mentioned(ast, Builtin::Position).into_iter().chain(color);
    let outputs: Vec<_> = builtins.chain(globals(ast).filter(is_output)).collect();
    let mut stmts = Vec::new();
    for output in outputs {
        remark!(context, ast[output].span, "`{}` now starts at zero", ast.variable_name(output));
        match ast.element_of(ast[output].ty) {
            Some((element, Some(count)))
                if stage == Stage::Fragment && matches!(ast[output].ty, Type::Array(_)) =>
            {
                let count =
                    if Some(output) == data { elements_used(ast, output).unwrap_or(1) } else { count };
                stmts.extend(clear_elements(ast, output, element, count));
            }
            _ => clear(ast, context, output, &mut stmts),
        }
    }
    if !stmts.is_empty() {
        prepend_to_main(ast, &stmts);
    }
    !stmts.is_empty()
}

/// GLSL ES allows only constant indices on a fragment shader's outputs.
fn clear_elements(ast: &mut Ast, output: VariableId, element: Type, count: u32) -> Vec<StmtId> {
    let most = Builtin::MaxDrawBuffers.value()[0] as u32;
    let build = ast.build(ast[output].span);
    let clear =
        |index| build.set(build.index(build.variable(output), build.int(index)), build.number(element, 0.0));
    (0..count.min(most)).map(clear).collect()
}
