//! The project's own programs in `tests/draw` and `tests/regressions`. Each draws opaque green, except where it
//! says `// expect X,Y = R G B A`.

use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Scene, Suite, Verdict, gl, vulkan};

use crate::{compiler, script};

pub fn cases() -> impl Iterator<Item = Case> {
    ["draw", "regressions"].into_iter().flat_map(corpus::own)
}

fn mesa_suite() -> Suite<'static> {
    Suite::new(cases().filter(Case::is_valid).filter(script::suits_peers))
}

pub fn is_right(case: &Case, draw: impl FnOnce(&Scene) -> Verdict<Picture>) -> Verdict {
    let picture = draw(&script::scene(case))?;
    let mut expected = Picture { pixels: vec![Picture::GREEN; picture.pixels.len()], ..picture };
    for (place, colour) in script::expectations(case) {
        let (x, y) = place.split_once(',').expect("a pixel as X,Y");
        let index = y.parse::<usize>().expect("a row") * picture.width as usize
            + x.parse::<usize>().expect("a column");
        expected.pixels[index] = std::array::from_fn(|channel| colour[channel] as f32);
    }
    picture.matches(&expected, 0.0, 0)
}

/// Proves the cases themselves.
#[test]
fn source_on_mesa() {
    mesa_suite().run(|case| is_right(case, |scene| gl::draw(&case.shaders, scene)));
}

#[test]
fn verdicts() {
    Suite::new(cases()).run(compiler::gives_verdict);
}

#[test]
fn through_spirv() {
    Suite::new(cases().filter(Case::is_valid)).run(|case| {
        compiler::gives_valid_spirv(&case.shaders)?;
        is_right(case, |scene| vulkan::draw(&compiler::spirv(&case.shaders)?, scene))
    });
}

#[test]
fn through_glsl() {
    mesa_suite()
        .run(|case| compiler::with_glsl(&case.shaders, |ours| is_right(case, |scene| gl::draw(ours, scene))));
}
