//! The 7,530 cases of the Khronos conformance suite.

use shaderlens_judges::corpus::{self, Case, Expect};
use shaderlens_judges::{Picture, Scene, Suite, Verdict, gl, vulkan};

use crate::compiler;

/// The cases that are drawn.
pub fn drawn() -> impl Iterator<Item = Case> {
    corpus::khronos().into_iter().filter(|case| matches!(case.expect, Expect::White { .. }))
}

/// Checks that `draw` gives white for a case's scene.
pub fn is_white(case: &Case, draw: impl FnOnce(&Scene) -> Verdict<Picture>) -> Verdict {
    let Expect::White { width } = case.expect else { panic!("{} is not drawn", case.name) };
    draw(&Scene::covering(width, 1))?.is_all(Picture::WHITE)
}

#[test]
fn verdicts() {
    Suite::new(corpus::khronos()).run(compiler::gives_verdict);
}

#[test]
fn spirv_is_valid() {
    let valid = corpus::khronos().into_iter().filter(Case::is_valid);
    Suite::new(valid).run(|case| compiler::gives_valid_spirv(&case.shaders));
}

#[test]
fn spirv_draws_white() {
    Suite::new(drawn())
        .run(|case| is_white(case, |scene| vulkan::draw(&compiler::spirv(&case.shaders)?, scene)));
}

#[test]
fn glsl_draws_white() {
    Suite::new(drawn())
        .run(|case| compiler::with_glsl(&case.shaders, |ours| is_white(case, |scene| gl::draw(ours, scene))));
}

#[test]
fn glsl_links() {
    let undrawn = corpus::khronos().into_iter().filter(|case| case.expect == Expect::Builds);
    Suite::new(undrawn).run(|case| compiler::with_glsl(&case.shaders, gl::link));
}
