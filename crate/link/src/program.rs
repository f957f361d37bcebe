//! Which stages and versions can form a program.

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Dialect, Stage};

use crate::stage::anchor;

/// Whether the shaders, in pipeline order, fit together well enough for their interfaces to be compared.
pub(crate) fn check(pipeline: &[&Ast], dialect: Dialect, diagnostics: &mut Diagnostics) -> bool {
    let errors = diagnostics.error_count();
    for pair in pipeline.windows(2) {
        check_neighbours(pair[0], pair[1], dialect, diagnostics);
    }
    if diagnostics.error_count() == errors {
        check_completeness(pipeline, dialect, diagnostics);
    }
    diagnostics.error_count() == errors
}

fn check_neighbours(first: &Ast, second: &Ast, dialect: Dialect, diagnostics: &mut Diagnostics) {
    let (stage, other_stage) = (second.language.stage.description(), first.language.stage.description());
    let (version, other_version) = (second.language.version, first.language.version);
    let (message, advice) = if stage == other_stage {
        (
            format!("a program can have only one {stage} shader"),
            "compile them one at a time, or join them with `#include`",
        )
    } else if second.language.stage == Stage::Compute {
        (format!("a compute shader cannot be linked with a {other_stage} shader"), "compile it by itself")
    } else if dialect == Dialect::Gl && version != other_version && (version.is_es() || other_version.is_es())
    {
        (
            format!(
                "the {other_stage} shader is `#version {other_version}`, but the {stage} shader is `#version {version}`"
            ),
            "a GLSL ES shader links only with shaders of its own version",
        )
    } else {
        return;
    };
    diagnostics
        .error(anchor(second), message)
        .note_at(anchor(first), "the other shader is here")
        .note(advice);
}

fn check_completeness(pipeline: &[&Ast], dialect: Dialect, diagnostics: &mut Diagnostics) {
    let find = |stage: Stage| pipeline.iter().find(|shader| shader.language.stage == stage);
    let (is_gl, is_es) = (dialect == Dialect::Gl, pipeline[0].language.version.is_es());
    let first = pipeline[0].language.stage;
    let needs = [
        (first, Stage::Vertex, is_gl),
        (first, Stage::Fragment, is_gl && is_es),
        (Stage::TessControl, Stage::TessEvaluation, true),
        (Stage::TessEvaluation, Stage::TessControl, !is_gl || is_es),
    ];
    for (present, needed, applies) in needs {
        if let Some(shader) = find(present).filter(|_| applies && find(needed).is_none()) {
            let (present, needed) = (present.description(), needed.description());
            let message = format!("this program has a {present} shader, so it needs a {needed} shader too");
            diagnostics
                .error(anchor(shader), message)
                .note("a file that is given alone needs no other stage");
        }
    }
}
