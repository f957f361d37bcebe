//! The 620 shaders of glslang's tests that it turns into valid Vulkan SPIR-V.

use shaderlens_base::Extension;
use shaderlens_driver::Format;
use shaderlens_judges::Suite;
use shaderlens_judges::corpus::{self, Case};

use crate::compiler;

/// The names of the cases that we refuse though we have their extensions.
fn misses() -> Vec<&'static str> {
    listed(include_str!("glslang-misses.txt")).collect()
}

/// What stands before the reason on each line of a list of misses.
pub fn listed(misses: &str) -> impl Iterator<Item = &str> {
    let entries = misses.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    entries.map(|line| line.split_once(": ").expect("a case and a reason").0)
}

pub fn has_known_extensions(case: &Case) -> bool {
    case.extensions.iter().all(|name| Extension::from_name(name).is_some())
}

#[test]
fn spirv_is_valid() {
    let cases = corpus::glslang().into_iter().filter(has_known_extensions);
    Suite::new(cases).known_failures(&misses()).run(|case| compiler::gives_valid_spirv(&case.shaders));
}

#[test]
fn misses_are_at_most_one_in_twenty() {
    let (cases, misses) = (corpus::glslang(), misses());
    for names_extensions in [false, true] {
        let group = cases
            .iter()
            .filter(|case| has_known_extensions(case) && case.extensions.is_empty() != names_extensions);
        let missed = group.clone().filter(|case| misses.contains(&case.name.as_str())).count();
        assert!(missed * 20 <= group.clone().count(), "{missed} of {} are missed", group.count());
    }
}

#[test]
fn our_glsl_compiles_again() {
    let misses = misses();
    let cases = corpus::glslang()
        .into_iter()
        .filter(|case| has_known_extensions(case) && !misses.contains(&&*case.name));
    Suite::new(cases).run(|case| compiler::with_glsl(&case.shaders, compiler::gives_valid_spirv));
}

/// A shader may do without an extension that it only enables. Otherwise it gets an error, never a bad module.
#[test]
fn the_rest_is_refused_or_valid() {
    let misses = misses();
    let cases = corpus::glslang()
        .into_iter()
        .filter(|case| !has_known_extensions(case) || misses.contains(&&*case.name));
    Suite::new(cases).run(|case| {
        match compiler::compile(&case.shaders, compiler::to(Format::Spirv)).has_errors() {
            true => Ok(()),
            false => compiler::gives_valid_spirv(&case.shaders),
        }
    });
}
