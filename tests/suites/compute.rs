//! The project's own compute shaders in `tests/compute`, run on lavapipe. An expectation's place is `Block.field`,
//! or `Block@OFFSET` for the floats from a byte offset on.

use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, Suite, Verdict, glslang, tools, vulkan};

use crate::{compiler, script};

pub fn is_right(case: &Case, modules: &[Vec<u32>]) -> Verdict {
    holds(case, &vulkan::dispatch(&modules[0], &script::scene(case), script::groups(case))?)
}

/// Checks what the storage blocks hold after the case's dispatch.
pub fn holds(case: &Case, storage: &vulkan::Storage) -> Verdict {
    script::check(case, |place, count| {
        let Some((block, offset)) = place.split_once('@') else { return storage.values.get(place).cloned() };
        let bytes = storage.bytes.get(block)?.get(offset.parse().expect("an offset")..)?;
        Some(tools::words(bytes).into_iter().take(count).map(|bits| f32::from_bits(bits).into()).collect())
    })
}

fn glslang_suite() -> Suite<'static> {
    Suite::new(corpus::own("compute").into_iter().filter(script::suits_peers))
}

pub fn is_right_through_glslang(case: &Case, shaders: &[Shader]) -> Verdict {
    let has_counters = shaders[0].text.contains("atomic_uint");
    is_right(case, &if has_counters { glslang::compile_relaxed(shaders) } else { glslang::compile(shaders) }?)
}

/// Proves the cases themselves.
#[test]
fn source_through_glslang() {
    glslang_suite().run(|case| is_right_through_glslang(case, &case.shaders));
}

#[test]
fn through_spirv() {
    Suite::new(corpus::own("compute")).run(|case| {
        compiler::gives_valid_spirv(&case.shaders)?;
        is_right(case, &compiler::spirv(&case.shaders)?)
    });
}

#[test]
fn through_glsl_and_glslang() {
    glslang_suite()
        .run(|case| compiler::with_glsl(&case.shaders, |ours| is_right_through_glslang(case, ours)));
}
