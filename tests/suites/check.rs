//! The per-pass check raises no alarm on correct passes, and gets to compare most of them.
//!
//! A usual run takes a sample of each corpus. The ignored test takes everything.

use std::cell::Cell;

use shaderlens_check::{Checker, Verdict as Found};
use shaderlens_driver::{Format, GlslVersion, Host, Options};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Suite, Verdict};

use crate::{compiler, draw, passes};

/// Less than usual, since many of glslang's shaders never end.
const BUDGET: u64 = 200_000;

/// `-O` alone and after every tree pass, every tree pass for GLSL, and a translation that the case's name chooses.
fn choices(case: &Case) -> [Options; 4] {
    [
        compiler::optimized(Format::Spirv),
        Options { optimize: true, ..passes::all(Format::Spirv) },
        passes::all(Format::Glsl),
        Options { glsl_version: case.pick(GlslVersion::ALL), ..compiler::to(Format::Glsl) },
    ]
}

/// The marks that say "same", and those that say "not checked".
#[derive(Default)]
pub struct Counts(Cell<usize>, Cell<usize>);

pub fn raises_no_alarm(case: &Case, options: Options, counts: &Counts) -> Verdict {
    // A compile that the target refuses still has the steps before that.
    let compilation = compiler::compile_with(&case.shaders, options.clone(), Host::untimed());
    for mark in Checker::new(&options).with_budget(BUDGET).finish(&compilation) {
        let shader = &compilation.shaders[mark.shader];
        match &mark.verdict {
            Found::Same(_) => counts.0.update(|count| count + 1),
            Found::Unchecked(_) => counts.1.update(|count| count + 1),
            Found::Differs(difference) => {
                let (pass, stage) = (shader.steps[mark.step].kind.name(), shader.language.stage);
                let Options { format, glsl_version, passes, .. } = &options;
                return Err(format!(
                    "an alarm about {pass}\n{stage}: {difference}\nfor {format:?} {glsl_version:?} with {} passes\n{:?}",
                    passes.len(),
                    difference.inputs
                ));
            }
            Found::Unchanged | Found::Meant(_) => {}
        }
    }
    Ok(())
}

/// Checks `sample` of `cases`, and that at least `percent` of the passes that changed something were compared.
fn is_quiet(cases: Vec<Case>, sample: usize, percent: usize) {
    let counts = Counts::default();
    Suite::new(cases.into_iter().filter(Case::is_valid)).sample(sample).run(|case| {
        choices(case).into_iter().try_for_each(|options| raises_no_alarm(case, options, &counts))
    });
    let (same, unchecked) = (counts.0.get(), counts.1.get());
    println!("{same} same, {unchecked} not checked");
    assert!(
        same * 100 >= (same + unchecked) * percent || Suite::is_narrowed(),
        "only {same} passes were compared, and {unchecked} not"
    );
}

fn own() -> Vec<Case> {
    draw::cases().chain(corpus::own("compute")).collect()
}

#[test]
fn some_own_shaders_raise_no_alarm() {
    is_quiet(own(), 6, 70);
}

#[test]
fn some_shared_shaders_raise_no_alarm() {
    is_quiet(corpus::khronos(), 24, 80);
    is_quiet(corpus::glslang(), 8, 20);
    is_quiet(corpus::threejs(), 1, 90);
}

#[test]
#[ignore = "runs every shader after every pass"]
fn all_own_shaders_raise_no_alarm() {
    is_quiet(own(), usize::MAX, 70);
}

#[test]
#[ignore = "runs every shader after every pass"]
fn all_khronos_shaders_raise_no_alarm() {
    is_quiet(corpus::khronos(), usize::MAX, 80);
}

#[test]
#[ignore = "runs every shader after every pass"]
fn all_glslang_shaders_raise_no_alarm() {
    is_quiet(corpus::glslang(), usize::MAX, 20);
}

#[test]
#[ignore = "runs every shader after every pass"]
fn all_threejs_shaders_raise_no_alarm() {
    is_quiet(corpus::threejs(), usize::MAX, 90);
}
