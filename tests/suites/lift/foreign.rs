//! SPIR-V from glslang, with and without `spirv-opt -O`, lifts to GLSL that glslang accepts and that gives the same.

use shaderlens_driver::{Format, GlslVersion, Options};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{
    Scene, Shader, Stage, Suite, Verdict, gl, glslang, spirv_opt, spirv_tools, tools, vulkan,
};

use crate::compiler::judged;
use crate::glslang::{has_known_extensions, listed};
use crate::optimiser::{self, programs};
use crate::{compiler, compute, draw, khronos, script};

const BUILDS: [Build; 2] = [Build::Plain, Build::Optimized];

/// The GLSL for `modules`, in `version` or else in Vulkan's dialect.
fn glsl(modules: &[Vec<u32>], version: Option<GlslVersion>) -> Verdict<Vec<Shader>> {
    let options = Options { glsl_version: version, ..compiler::to(Format::Glsl) };
    compiler::texts(&compiler::build_spirv(modules, options)?)
}

/// The cases that fail with `build`, from lines of `NAME BUILD...: REASON`.
fn misses(build: Build) -> Vec<&'static str> {
    let fails = |entry: &'static str| {
        let mut words = entry.split(' ');
        words.next().filter(|_| words.any(|word| word == format!("{build:?}")))
    };
    listed(include_str!("misses.txt")).filter_map(fails).collect()
}

fn glslang_accepts(sample: usize) {
    for build in BUILDS {
        for names_extensions in [false, true] {
            let is_wanted =
                |case: &Case| has_known_extensions(case) && case.extensions.is_empty() != names_extensions;
            let cases = Suite::new(corpus::glslang().into_iter().filter(is_wanted)).sample(sample);
            cases.known_failures(&misses(build)).run(|case| {
                let ours = glsl(&foreign::modules(case, build)?, None)?;
                judged(&ours, |ours| glslang::compile_with(ours, &case.vulkan, &[]).map(drop))
            });
        }
    }
}

#[test]
fn glslang_accepts_some() {
    glslang_accepts(4);
}

#[test]
#[ignore = "runs glslang on every case"]
fn glslang_accepts_all() {
    glslang_accepts(usize::MAX);
}

#[test]
fn at_most_one_in_twenty_is_missed() {
    let plain: Vec<_> = corpus::glslang().into_iter().filter(|case| case.extensions.is_empty()).collect();
    for misses in BUILDS.map(misses) {
        let missed = plain.iter().filter(|case| misses.contains(&case.name.as_str())).count();
        assert!(missed * 20 <= plain.len(), "{missed} of {} are missed", plain.len());
    }
}

/// Whatever a module holds, lifting ends in a sound tree or in a message of its own.
#[test]
#[ignore = "lifts every module to four versions"]
fn all_modules_are_lifted_or_refused() {
    Suite::new(corpus::glslang()).run(|case| {
        let versions =
            [None, Some(GlslVersion::Es100), Some(GlslVersion::Es310), Some(GlslVersion::Desktop450)];
        for modules in Build::ALL.into_iter().filter_map(|build| foreign::modules(case, build).ok()) {
            let mut refusals = versions.into_iter().filter_map(|version| glsl(&modules, version).err());
            if let Some(fault) =
                refusals.find(|message| message.contains("not sound") || message.contains("these operands"))
            {
                return Err(fault);
            }
        }
        Ok(())
    });
}

/// glslang makes SPIR-V only from ES 3.10 and later, and not from all of that.
fn conformance_cases_stay_white(sample: usize) {
    Suite::new(khronos::drawn().filter(|case| !case.is_webgl())).sample(sample).run(|case| {
        BUILDS.into_iter().filter_map(|build| foreign::modules(case, build).ok()).try_for_each(|modules| {
            let ours = glsl(&modules, None)?;
            judged(&ours, |ours| {
                khronos::is_white(case, |scene| vulkan::draw(&compiler::spirv(ours)?, scene))
            })
        })
    });
}

#[test]
fn some_conformance_cases_stay_white() {
    conformance_cases_stay_white(4);
}

#[test]
#[ignore = "runs glslang on hundreds of cases"]
fn many_conformance_cases_stay_white() {
    conformance_cases_stay_white(300);
}

/// Our own SPIR-V is a module like any other, and can come from ES 1.00 and 3.00 too.
fn own_modules_go_back(sample: usize) {
    Suite::new(khronos::drawn().filter(Case::is_webgl)).sample(sample).run(|case| {
        let modules = compiler::spirv(&case.shaders)?;
        let version = if case.name.starts_with("es2.") { GlslVersion::Es100 } else { GlslVersion::Es300 };
        [version, GlslVersion::Desktop330].into_iter().try_for_each(|version| {
            judged(&glsl(&modules, Some(version))?, |ours| {
                khronos::is_white(case, |scene| gl::draw(ours, scene))
            })
        })
    });
}

#[test]
fn some_own_modules_go_back_to_opengl() {
    own_modules_go_back(20);
}

#[test]
#[ignore = "draws hundreds of cases twice"]
fn many_own_modules_go_back_to_opengl() {
    own_modules_go_back(400);
}

#[test]
#[ignore = "runs spirv-opt on every program"]
fn own_pictures_stay_right() {
    Suite::new(draw::cases().filter(Case::is_valid)).run(|case| {
        let plain = compiler::spirv(&case.shaders)?;
        let optimized = plain.iter().map(|module| spirv_opt::optimize(module)).collect::<Verdict<_>>()?;
        [plain, optimized].iter().try_for_each(|modules| {
            judged(&glsl(modules, None)?, |ours| {
                draw::is_right(case, |scene| vulkan::draw(&compiler::spirv(ours)?, scene))
            })
        })
    });
}

#[test]
#[ignore = "runs glslang on every program three times"]
fn own_results_stay_right() {
    let suits_glslang =
        |case: &Case| script::suits_peers(case) && !case.shaders[0].text.contains("atomic_uint");
    Suite::new(corpus::own("compute").into_iter().filter(suits_glslang)).run(|case| {
        BUILDS.into_iter().try_for_each(|build| {
            judged(&glsl(&foreign::modules(case, build)?, None)?, |ours| {
                compute::is_right_through_glslang(case, ours)
            })
        })
    });
}

fn random_programs_keep_their_results(seeds: std::ops::Range<usize>) {
    Suite::new(seeds.map(programs::program)).run(|case| {
        BUILDS.into_iter().try_for_each(|build| {
            let modules = foreign::modules(case, build)?;
            let expected = optimiser::results(&modules)?;
            judged(&glsl(&modules, None)?, |ours| optimiser::has_results(&compiler::spirv(ours)?, &expected))
        })
    });
}

#[test]
fn some_random_programs_keep_their_results() {
    random_programs_keep_their_results(0..2);
}

#[test]
#[ignore = "runs glslang and spirv-opt on a hundred programs"]
fn many_random_programs_keep_their_results() {
    random_programs_keep_their_results(2..100);
}

/// The modules in the lifter's own cases hold what no GLSL compiles to.
#[test]
fn handwritten_modules_keep_their_results() {
    let case = |name| {
        let path = tools::root().join(format!("crate/lift/tests/cases/{name}.spvasm"));
        Case::new(name, vec![Shader::new(Stage::Compute, std::fs::read_to_string(path).expect("a case"))])
    };
    Suite::new(["aggregates", "arithmetic", "jumps"].map(case)).run(|case| {
        let module = spirv_tools::assemble(&case.shaders[0].text, 0x1_0400)?;
        let bytes = |module: &[u32]| {
            vulkan::dispatch(module, &Scene::covering(1, 1).set("seed", &[-3.0]), [1; 3])
                .map(|it| it.bytes["Data"].clone())
        };
        judged(&glsl(std::slice::from_ref(&module), None)?, |ours| {
            let (expected, found) = (bytes(&module)?, bytes(&glslang::compile(ours)?[0])?);
            if found == expected {
                Ok(())
            } else {
                Err(format!("a result changed\n{expected:?}\nis now\n{found:?}"))
            }
        })
    });
}
