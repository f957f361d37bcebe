//! The GLSL that is lifted from each file in `cases`: after `-O` from GLSL, and as it is from SPIR-V.

use std::path::Path;

use shaderlens_driver::{Compilation, File, Format, Host, Options, Request, compile_with};

fn case(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name))
        .expect("a case")
}

fn compile(file: File, options: Options) -> Compilation {
    let request = Request { files: vec![file], options };
    compile_with(&request, Host { verify: true, ..Host::default() }).expect("a sensible request")
}

fn to_glsl(optimize: bool) -> Options {
    Options { format: Some(Format::Glsl), optimize, ..Options::default() }
}

fn text(compilation: &Compilation) -> &str {
    compilation.shaders[0].text().unwrap_or_else(|| panic!("{:?}", compilation.diagnostics))
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn optimised_glsl() {
    for name in ["shapes.frag", "webgl1.frag"] {
        assert_snapshot(name, text(&compile(File::new(name, case(name)), to_glsl(true))));
    }
}

#[test]
fn modules() {
    for name in ["aggregates.spvasm", "arithmetic.spvasm", "jumps.spvasm"] {
        assert_snapshot(name, text(&compile(File::new(name, case(name)), to_glsl(false))));
    }
    let options = Options { format: Some(Format::Spirv), ..Options::default() };
    let module = compile(File::new("shapes.frag", case("shapes.frag")), options).shaders[0].spirv_bytes();
    assert_snapshot(
        "shapes.spv",
        text(&compile(File::spirv("shapes.spv", module.expect("a module")), to_glsl(false))),
    );
}

#[test]
fn the_text_points_at_its_source() {
    let compilation = compile(File::new("shapes.frag", case("shapes.frag")), to_glsl(true));
    let listing = compilation.shaders[0].listing().expect("a text");
    let source_of = |piece: &str| {
        let mapping =
            listing.map.iter().find(|it| listing.text[it.start as usize..it.end as usize] == *piece);
        compilation.sources.text(mapping.expect("a piece of the text").source)
    };
    assert_eq!(source_of("texture(tex, uv * 2.0)"), "texture(tex, uv * 2.0)");
    assert_eq!(source_of("tan(x * a)"), "tan(b * a)");
}

#[test]
fn given_constants_size_arrays_and_the_workgroup() {
    let source = "#version 450\nlayout(local_size_x_id = 0) in;\nshared int tile[gl_WorkGroupSize.x];\n\
                  layout(binding = 0) buffer B { int n; };\nvoid main() { tile[n] = 1; n = tile[n + 1]; }";
    let constants = vec![shaderlens_driver::Specialization { id: 0, value: "48".into() }];
    let compilation = compile(File::new("a.comp", source), Options { constants, ..to_glsl(false) });
    assert!(
        ["local_size_x = 48)", "tile[48]"].iter().all(|part| text(&compilation).contains(part)),
        "{}",
        text(&compilation)
    );
}

#[test]
fn what_glsl_lacks_is_named_at_its_line() {
    let refusal = |text: String| {
        let compilation = compile(File::new("a.spvasm", text), to_glsl(false));
        let error = &compilation.diagnostics[0];
        format!("{} [{}]", error.message, compilation.sources.text(error.span))
    };
    let strided = case("arithmetic.spvasm").replace("ArrayStride 4", "ArrayStride 8");
    let swapped =
        case("arithmetic.spvasm").replace("OpSRem %int %scaled", "OpAtomicUMax %int %at_seed %int_1 %int_0");
    assert_snapshot("refusals", &[strided, swapped].map(refusal).join("\n"));
}

#[test]
fn what_vulkan_forbids_is_refused() {
    let refusal = |decoration: &str, class: &str, code: &str| {
        let text = format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\" %it\n\
             OpExecutionMode %main OriginUpperLeft\nOpDecorate %it {decoration}\n%void = OpTypeVoid\n\
             %int = OpTypeInt 32 1\n%one = OpConstant %int 1\n%pointer = OpTypePointer {class} %int\n\
             %it = OpVariable %pointer {class}\n%procedure = OpTypeFunction %void\n\
             %main = OpFunction %void None %procedure\n%entry = OpLabel\n{code}\nOpReturn\nOpFunctionEnd\n"
        );
        compile(File::new("a.spvasm", text), to_glsl(false)).diagnostics.swap_remove(0).message
    };
    let (load, store) = ("%x = OpLoad %int %it", "OpStore %it %one");
    assert_eq!(
        refusal("BuiltIn FragCoord", "Input", load),
        "GLSL cannot express `gl_FragCoord` with the type `int`"
    );
    assert_eq!(
        refusal("BuiltIn SampleId", "Output", store),
        "GLSL cannot express `gl_SampleID` as an output"
    );
    assert_eq!(refusal("Location 0", "Input", store), "GLSL cannot express a write to an input or a uniform");
}

#[test]
fn a_narrow_selector_is_widened_with_its_own_sign() {
    let lifted = compile(File::new("a.spvasm", case("narrow-switch.spvasm")), to_glsl(false));
    assert!(text(&lifted).contains("switch (int(int16_t("), "{}", text(&lifted));
}

#[test]
fn names_that_glslang_would_misread_are_changed() {
    let source = "#version 450\nlayout(binding = 0) uniform Block { float member; } it;\n\
                  layout(location = 0) out float o;\nvoid main() { o = sin(it.member); }";
    let options = Options { format: Some(Format::SpirvAsm), ..Options::default() };
    let assembly = compile(File::new("a.frag", source), options);
    let assembly = text(&assembly).replace("\"Block\"", "\"sin\"").replace("\"member\"", "\"length\"");
    let lifted = compile(File::new("a.spvasm", assembly), to_glsl(false));
    assert!(
        ["uniform sin_1 {", "sin(it.length_)"].iter().all(|part| text(&lifted).contains(part)),
        "{}",
        text(&lifted)
    );
}

#[test]
fn wgsls_sample_mask_is_the_first_of_an_array() {
    let source =
        "@fragment fn main(@builtin(sample_mask) m: u32) -> @builtin(sample_mask) u32 { return m & 3u; }";
    let lifted = compile(File::new("a.wgsl", source), to_glsl(false));
    let parts = ["gl_SampleMaskIn[0", "gl_SampleMask[0"];
    assert!(parts.iter().all(|part| text(&lifted).contains(part)), "{}", text(&lifted));
}
