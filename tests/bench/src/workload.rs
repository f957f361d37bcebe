//! The shaders that are timed. Each is compiled alone, and every compiler gets the same text.

use serde_json::Value;
use shaderlens_driver::{Format, GlslVersion, Options};
use shaderlens_generate::{self as generate, Budget, Kind};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, Stage, glslang};

use crate::{compilers, node};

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
    /// Those that nothing was tuned to.
    pub unseen: [Workload; 4],
}

pub fn shaders(cases: impl IntoIterator<Item = Case>) -> impl Iterator<Item = Shader> {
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
        let published = node::run("corpora.mjs", &Value::Null);
        Self {
            threejs: Workload { name: "three.js", shaders: threejs, is_gl: true },
            largest: Workload { name: "three.js, the largest", shaders: largest, is_gl: true },
            ordinary: Workload { name: "Small Vulkan shaders", shaders: ordinary, is_gl: false },
            glslang_tests: Workload { name: "glslang's small tests", shaders: small_tests, is_gl: false },
            unseen: [
                Workload { name: "Babylon.js", shaders: listed(&published["babylon"]), is_gl: true },
                Workload { name: "gl-transitions", shaders: listed(&published["transitions"]), is_gl: false },
                Workload { name: "Generated", shaders: generated(50, Budget::USUAL_SIZE), is_gl: false },
                Workload { name: "Generated, large", shaders: generated(10, 400), is_gl: false },
            ],
        }
    }

    /// Those that have shaders.
    pub fn all(&self) -> impl Iterator<Item = &Workload> {
        present([&self.threejs, &self.largest, &self.ordinary, &self.glslang_tests]).chain(&self.unseen)
    }
}

/// Those of `workloads` that have shaders.
pub fn present<const N: usize>(workloads: [&Workload; N]) -> impl Iterator<Item = &Workload> {
    workloads.into_iter().filter(|workload| !workload.shaders.is_empty())
}

fn listed(list: &Value) -> Vec<Shader> {
    let shader = |item: &Value| {
        let stage = if item["stage"] == "vert" { Stage::Vertex } else { Stage::Fragment };
        Shader::new(stage, item["text"].as_str().expect("a text"))
    };
    node::items(list).iter().map(shader).collect()
}

fn generated(count: u64, statements: u32) -> Vec<Shader> {
    let usual = generate::Options::new(Kind::Fragment);
    let options = generate::Options { budget: Budget::of_size(statements), ..usual };
    let texts = (0..count).map(|seed| generate::generate(seed, &options).shaders.swap_remove(0).text);
    texts.map(|text| for_vulkan(&Shader::new(Stage::Fragment, text))).collect()
}

/// `shader` in Vulkan's GLSL, for the peers that read nothing else.
pub fn for_vulkan(shader: &Shader) -> Shader {
    let glsl_version = Some(GlslVersion::Vulkan);
    let options = Options { format: Some(Format::Glsl), glsl_version, ..Options::default() };
    let compilation = compilers::compile(shader, options);
    Shader::new(shader.stage, compilation.shaders[0].text().expect("a translation"))
}
