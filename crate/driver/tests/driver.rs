//! The driver from the outside: roles, phases and traces.

use std::cell::Cell;
use std::time::Duration;

use shaderlens_base::Stage;
use shaderlens_driver::{
    Compilation, File, Format, Host, Options, Phase, Request, compile, compile_with, included_path,
};

const VERTEX: &str = "varying vec2 uv;\nvoid main() { uv = vec2(0.0); gl_Position = vec4(uv, uv); }\n";
const FRAGMENT: &str = "precision mediump float;
varying vec2 uv;
uniform float gain;
float unused() { return 1.0; }
void main() { gl_FragColor = vec4(uv, gain, 1.0 + 2.0); }
";

fn request(format: Format, files: &[(&str, &str)]) -> Request {
    let files = files.iter().map(|&(name, text)| File::new(name, text));
    Request { files: files.collect(), options: Options { format: Some(format), ..Options::default() } }
}

/// Traces with a clock that gains a millisecond each time that it is read.
fn trace(request: &Request) -> Compilation {
    let ticks = Cell::new(0);
    let clock = || Duration::from_millis(ticks.replace(ticks.get() + 1));
    compile_with(request, Host { trace: Some(&clock), ..Host::default() }).unwrap()
}

#[test]
fn files_without_a_stage_are_shaders_only_if_they_stand_alone() {
    let shaders = |files: &[(&str, &str)]| request(Format::Glsl, files).shaders();
    assert_eq!(shaders(&[("a.glsl", "")]), [(0, None)]);
    assert_eq!(shaders(&[("new.glsl", ""), ("a.vert", "")]), [(1, Some(Stage::Vertex))]);
    assert_eq!(shaders(&[("v.glsl", VERTEX), ("f.glsl", FRAGMENT)]), [(0, None), (1, None)]);
    assert_eq!(shaders(&[("lib/body.glsl", VERTEX), ("a.glsl", " # include <body.glsl>")]), [(1, None)]);
}

#[test]
fn an_included_file_has_one_name() {
    for (folder, path, name) in [
        ("", "./a.h", "a.h"),
        ("src/", "../lib//a.h", "lib/a.h"),
        ("src", r"..\..\a.h", "../a.h"),
        ("src", "/usr/a.h", "/usr/a.h"),
    ] {
        assert_eq!(included_path(folder, path), name);
    }
}

#[test]
fn each_phase_stops_the_next() {
    let failure = |files: &[(&str, &str)], skip: &[&str]| {
        let mut request = request(Format::Spirv, files);
        request.options.skip = skip.iter().map(|&name| name.into()).collect();
        let compilation = compile(&request).unwrap();
        assert!(compilation.shaders.iter().all(|shader| shader.ast().is_some()));
        assert!(
            compilation.shaders.iter().all(|shader| shader.spirv().is_none() == compilation.has_errors())
        );
        assert_eq!(compilation.output_hash().is_none(), compilation.has_errors());
        compilation.failure
    };
    assert_eq!(failure(&[("a.frag", FRAGMENT), ("a.vert", VERTEX)], &[]), None);
    assert_eq!(failure(&[("a.frag", "oops"), ("a.vert", VERTEX)], &[]), Some(Phase::Compile));
    assert_eq!(failure(&[("a.frag", FRAGMENT), ("a.vert", "void main() {}")], &[]), Some(Phase::Link));
    assert_eq!(failure(&[("a.frag", FRAGMENT)], &["gather-uniforms"]), Some(Phase::Output));
}

#[test]
fn errors_of_all_stages_come_at_once_and_a_shared_one_only_once() {
    let files = [
        ("a.frag", "#include \"common.h\"\nvoid main() { in_fragment; }"),
        ("a.vert", "#include \"common.h\"\nvoid main() { in_vertex; }"),
        ("common.h", "void f() { in_both; }"),
    ];
    let compilation = trace(&request(Format::Spirv, &files));
    let faults: Vec<_> =
        compilation.diagnostics.iter().map(|error| compilation.sources.text(error.span)).collect();
    assert_eq!(faults, ["in_fragment", "in_both", "in_vertex"]);
    for shader in &compilation.shaders {
        assert!(compilation.tree_rows(shader, 0).unwrap().text.contains("main"));
        assert!(compilation.step_text(shader, 0).is_none() && shader.steps.len() == 1);
    }
}

#[test]
fn tracing_changes_no_output() {
    for &format in Format::ALL {
        let request = request(format, &[("a.frag", FRAGMENT), ("a.vert", VERTEX)]);
        let plain = compile(&request).unwrap();
        assert!(plain.shaders.iter().all(|shader| shader.steps.is_empty()) && !plain.has_errors());
        assert_eq!(trace(&request).output_hash(), plain.output_hash(), "{format}");
    }
}

#[test]
fn a_trace_tells_what_each_step_did_to_each_stage() {
    let compilation = trace(&request(Format::SpirvAsm, &[("a.frag", FRAGMENT), ("a.vert", VERTEX)]));
    let [vertex, fragment] = &compilation.shaders[..] else { panic!("there are two stages") };
    assert_eq!((vertex.file, fragment.file), (1, 0));

    let prune = fragment.steps.iter().position(|step| step.kind.name() == "prune-unused-functions").unwrap();
    assert!(fragment.steps[prune].changed && !vertex.steps[prune].changed);
    assert!(fragment.steps[prune].size < fragment.steps[prune - 1].size);
    assert_eq!(fragment.steps[prune].time, Duration::from_millis(1));
    assert!(compilation.sources.text(fragment.steps[prune].remarks[0].span).contains("unused"));
    assert!(compilation.step_diff(fragment, prune).unwrap().text.contains("\n-float unused()"));

    for shader in [vertex, fragment] {
        let last = shader.steps.len() - 1;
        assert_eq!([shader.steps[0].kind.name(), shader.steps[last].kind.name()], ["parse", "lower"]);
        assert_eq!(compilation.step_text(shader, last).unwrap().text, shader.text().unwrap());
        assert!(
            compilation.step_diff(shader, 0).is_none() && compilation.step_text(shader, last + 1).is_none()
        );
        for (index, step) in shader.steps.iter().enumerate().take(last).skip(1) {
            let is_shown = !compilation.step_diff(shader, index).unwrap().text.is_empty();
            assert_eq!(is_shown, step.changed, "{}", step.kind.name());
        }
    }
}

#[test]
fn shadertoy_variables_start_at_zero_outside_webgl() {
    let code = "float t = iTime; void mainImage(out vec4 c, vec2 p) { float sum; sum += t; c += sum; }";
    let zeroes = |format, skip: &[&str]| {
        let mut request = request(format, &[("toy.glsl", code)]);
        request.options.skip = skip.iter().map(|&name| name.into()).collect();
        let compilation = trace(&request);
        assert_eq!(compilation.failure, None);
        compilation.shaders[0].steps.iter().any(|step| step.kind.name() == "initialize-variables")
    };
    assert!(zeroes(Format::Spirv, &[]));
    assert!(!zeroes(Format::Spirv, &["initialize-variables"]));
    assert!(!zeroes(Format::Glsl, &[]));
}

#[test]
fn wide_attributes_get_the_room_that_vulkan_needs() {
    let text = |second: &str| {
        let code = format!(
            "#version 410\nlayout(location = 0) in dvec3 a; {second} in vec4 b;
            void main() {{ gl_Position = vec4(a, 1) + b; }}"
        );
        compile(&request(Format::SpirvAsm, &[("a.vert", &code)])).unwrap()
    };
    assert!(text("").shaders[0].text().unwrap().contains("OpDecorate %b Location 2"));
    assert!(text("layout(location = 1)").diagnostics[0].message.contains("`a` takes location 1 too"));
}

#[test]
fn a_link_error_says_when_vulkan_would_not_mind() {
    let suggests_vulkan = |fragment: &str| {
        let vertex =
            "#version 450\nlayout(binding = 0) uniform U { vec4 a; }; void main() { gl_Position = a; }";
        let fragment = format!("#version 450\n{fragment} out vec4 c; void main() {{ c = b; }}");
        let compilation =
            compile(&request(Format::Spirv, &[("a.vert", vertex), ("a.frag", &fragment)])).unwrap();
        compilation.diagnostics[0].notes.iter().any(|note| note.message.contains("the dialect `vulkan`"))
    };
    assert!(suggests_vulkan("layout(binding = 1) uniform U { vec4 b; };"));
    assert!(!suggests_vulkan("in vec4 b;"));
}

/// The text of `format` for SPIR-V assembly.
fn from_spirv(assembly: &str, format: Format) -> String {
    let options = Options { format: Some(format), ..Options::default() };
    let compilation = compile(&Request { files: vec![File::new("a.spvasm", assembly)], options }).unwrap();
    assert_eq!(compilation.diagnostics, []);
    compilation.shaders[0].text().unwrap().to_owned()
}

#[test]
fn a_lifted_specialisation_constant_is_not_folded_to_its_default() {
    let text = "#version 450\nlayout(constant_id = 2) const float G = 0.5; layout(constant_id = 3) const int N = 2;
        layout(location = 0) out vec4 o; void main() { for (int i = 0; i < N + 1; i++) o += gl_FragCoord.x * G; }";
    let options = Options { format: Some(Format::SpirvAsm), ..Options::default() };
    let lowered = compile(&Request { files: vec![File::new("a.frag", text)], options }).unwrap();
    let glsl = from_spirv(lowered.shaders[0].text().unwrap(), Format::Glsl);
    assert!(glsl.contains("gl_FragCoord.x * G") && glsl.contains("N + 1"), "{glsl}");
}

#[test]
fn a_case_may_stand_before_the_one_that_falls_into_it() {
    let assembly = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %int = OpTypeInt 32 1
        %zero = OpConstant %int 0
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %entry = OpLabel
        OpSelectionMerge %end None
        OpSwitch %zero %end 0 %first 1 %second
        %second = OpLabel
        OpBranch %end
        %first = OpLabel
        OpBranch %second
        %end = OpLabel
        OpReturn
        OpFunctionEnd"#;
    assert!(from_spirv(assembly, Format::Wgsl).contains("case 1, 0"));
}
