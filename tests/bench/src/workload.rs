//! The shaders that are timed. Each is compiled alone, and every compiler gets the same text.

use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, glslang};

/// The longest of glslang's test shaders that counts as small.
const SMALL_BYTES: usize = 2000;

/// Shaders under one heading.
pub struct Workload {
    pub name: &'static str,
    pub shaders: Vec<Shader>,
    /// Whether they have loose uniforms, for which glslang needs its relaxed rules.
    pub is_gl: bool,
}

/// Every workload. Those from `../shared` are empty without it.
pub struct Workloads {
    pub threejs: Workload,
    pub largest: Workload,
    pub ordinary: Workload,
    pub glslang_tests: Workload,
}

fn shaders(cases: impl IntoIterator<Item = Case>) -> impl Iterator<Item = Shader> {
    cases.into_iter().flat_map(|case| case.shaders)
}

impl Workloads {
    pub fn load() -> Self {
        let threejs: Vec<_> =
            shaders(corpus::threejs()).map(|shader| glslang::edit_threejs(&shader)).collect();
        let largest = threejs.iter().max_by_key(|shader| shader.text.len()).cloned().into_iter().collect();
        let plain_tests = shaders(corpus::glslang().into_iter().filter(|case| case.extensions.is_empty()));
        let small_tests = plain_tests.filter(|shader| shader.text.len() <= SMALL_BYTES).collect();
        let ordinary = shaders(corpus::own("bench/shaders")).collect();
        Self {
            threejs: Workload { name: "three.js", shaders: threejs, is_gl: true },
            largest: Workload { name: "three.js, the largest", shaders: largest, is_gl: true },
            ordinary: Workload { name: "Small Vulkan shaders", shaders: ordinary, is_gl: false },
            glslang_tests: Workload { name: "glslang's small tests", shaders: small_tests, is_gl: false },
        }
    }

    /// Those that have shaders.
    pub fn all(&self) -> impl Iterator<Item = &Workload> {
        present([&self.threejs, &self.largest, &self.ordinary, &self.glslang_tests])
    }
}

/// Those of `workloads` that have shaders.
pub fn present<const N: usize>(workloads: [&Workload; N]) -> impl Iterator<Item = &Workload> {
    workloads.into_iter().filter(|workload| !workload.shaders.is_empty())
}
