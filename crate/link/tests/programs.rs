//! Shaders in; the messages of linking them out.

use shaderlens_ast::Ast;
use shaderlens_base::Stage::{self, Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use shaderlens_base::{Diagnostics, Sources};
use shaderlens_front::parse_text;
use shaderlens_link::link;

/// Compiles each text, after adding a `main` that evaluates what follows `=>`.
fn compile(version: &str, shaders: &[(Stage, &str)]) -> Vec<Ast> {
    let mut sources = Sources::default();
    let mut compile = |&(stage, text): &(Stage, &str)| {
        let (declarations, used) = text.split_once("=>").unwrap_or((text, ""));
        let precision =
            if version == "100" || version.ends_with("es") { "precision highp float;" } else { "" };
        let text = format!("#version {version}\n{precision}{declarations} void main() {{ {used}; }}");
        compile_whole(&mut sources, &text, stage)
    };
    shaders.iter().map(&mut compile).collect()
}

fn compile_whole(sources: &mut Sources, text: &str, stage: Stage) -> Ast {
    let mut diagnostics = Diagnostics::default();
    let ast = parse_text(sources, text, stage, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{text}: {:?}", diagnostics.as_slice());
    ast
}

/// Linking gives one message, which holds `expected`; or none if that is empty.
#[track_caller]
fn expect(shaders: &[Ast], expected: &str) {
    let mut diagnostics = Diagnostics::default();
    link(shaders, &mut diagnostics);
    let messages: Vec<_> =
        diagnostics.as_slice().iter().map(|found| format!("{}: {}", found.severity, found.message)).collect();
    let fits = match &messages[..] {
        [] => expected.is_empty(),
        [only] => {
            !expected.is_empty()
                && only.contains(expected)
                && only.starts_with("warning") == expected.starts_with("warning")
        }
        _ => false,
    };
    assert!(fits, "{messages:#?}");
}

#[track_caller]
fn pair(version: &str, vertex: &str, fragment: &str, expected: &str) {
    expect(&compile(version, &[(Fragment, fragment), (Vertex, vertex)]), expected);
}

#[track_caller]
fn alone(stage: Stage, text: &str, expected: &str) {
    expect(&[compile_whole(&mut Sources::default(), text, stage)], expected);
}

#[test]
fn a_stage_needs_main_and_bodies() {
    alone(Vertex, "void Main() {}", "the vertex shader has no function `main`");
    alone(Vertex, "void f(); void main() { f(); f(); }", "`f` is called, but it has no body");
    alone(Vertex, "void f(); void main() {}", "");
    let through_g = "void f(); void g() { f(); } void main()";
    alone(Vertex, &format!("{through_g} {{}}"), "`f` is called");
    alone(Vertex, &format!("#version 330\n{through_g} {{}}"), "warning: `f` is called");
    alone(Vertex, &format!("#version 330\n{through_g} {{ g(); }}"), "`f` is called");
}

#[test]
fn a_stage_needs_its_layout() {
    let lone = |version, stage, text, expected| expect(&compile(version, &[(stage, text)]), expected);
    lone("450", TessControl, "", "does not declare the size of its patches");
    lone("450", TessEvaluation, "layout(cw) in;", "does not declare its kind of primitive");
    lone("450", Geometry, "layout(points) in; layout(points) out;", "how many vertices");
    lone(
        "450",
        Geometry,
        "layout(points) in; layout(points, max_vertices = 1) out; in float a[]; => a[0]",
        "",
    );
    lone("310 es", Compute, "", "does not declare its workgroup size");
}

#[test]
fn stages_and_versions_must_fit() {
    let (control, evaluation) =
        ((TessControl, "layout(vertices = 3) out;"), (TessEvaluation, "layout(quads) in;"));
    expect(&compile("450", &[(Vertex, ""), (Vertex, "")]), "only one vertex shader");
    expect(
        &compile("450", &[(Compute, "layout(local_size_x = 1) in;"), (Vertex, "")]),
        "cannot be linked with a vertex",
    );
    expect(&compile("450", &[evaluation, (Fragment, "")]), "needs a vertex shader");
    expect(
        &compile("450", &[(Vertex, ""), control, (Fragment, "")]),
        "needs a tessellation evaluation shader",
    );
    expect(&compile("450", &[(Vertex, ""), evaluation]), "");
    expect(
        &compile("320 es", &[(Vertex, ""), evaluation, (Fragment, "")]),
        "needs a tessellation control shader",
    );
    let mixed =
        |vertex, fragment| [compile(vertex, &[(Vertex, "")]), compile(fragment, &[(Fragment, "")])].concat();
    expect(
        &mixed("100", "300 es"),
        "the vertex shader is `#version 100`, but the fragment shader is `#version 300 es`",
    );
    expect(&mixed("120", "450"), "");
}

#[test]
fn inputs_need_outputs_of_their_type() {
    pair("300 es", "", "in vec2 uv;", "");
    pair(
        "300 es",
        "out vec2 vUV;",
        "in vec2 vUv; => vUv",
        "reads `vUv`, but the vertex shader has no output of that name",
    );
    pair("300 es", "out lowp vec2 a;", "centroid in vec2 a;", "");
    let expected = "the input `a` has the type `vec3` in the fragment shader, but has the type `vec2` in the vertex shader";
    pair("300 es", "out vec2 a;", "in vec3 a;", expected);
    pair("330", "out float a[2];", "in float a[3];", "`float[3]`");
    pair("330", "out B { float a; } x;", "in B { float a; };", "");
    pair("330", "out B { float a, b; };", "in B { float b, a; };", "has the member `b` in this place");
    pair(
        "330",
        "struct S { int i; }; out B { S s; };",
        "struct S { uint i; }; in B { flat S s; };",
        "`B.s.i` has the type `uint`",
    );
}

#[test]
fn qualifiers_must_agree_where_the_version_says() {
    pair("330", "flat out float a;", "in float a;", "is not `flat` in the fragment shader, but is `flat`");
    pair("440", "flat out float a;", "in float a;", "");
    pair("330", "out B { flat float a; };", "in B { float a; };", "`B.a` is not `flat`");
    pair("330", "centroid out float a;", "in float a;", "warning: the input `a` is not `centroid`");
    pair("100", "invariant varying float a;", "varying float a;", "is not `invariant`");
    pair("300 es", "invariant out float a;", "in float a;", "");
    pair("100", "", "invariant gl_FragCoord;", "only if the vertex shader's `gl_Position` is");
    pair("100", "invariant gl_Position;", "invariant gl_FragCoord;", "");
}

#[test]
fn the_dimension_that_counts_vertices_is_left_out() {
    let program = |control: &str, evaluation: &str| {
        let control = format!("layout(vertices = 3) out; in vec2 a[]; {control}");
        compile(
            "450",
            &[
                (Vertex, "out vec2 a;"),
                (TessControl, &control),
                (TessEvaluation, &format!("layout(quads) in; {evaluation}")),
            ],
        )
    };
    expect(&program("out float b[][2];", "in float b[][2];"), "");
    expect(&program("patch out float b[32];", "in float b[];"), "is not `patch`");
    let output = "out gl_PerVertex { vec4 gl_Position; } gl_out[];";
    expect(&program(output, "in gl_PerVertex { vec4 gl_Position; } gl_in[];"), "");
    expect(&program(output, "in gl_PerVertex { float gl_PointSize; } gl_in[];"), "with different members");
}

#[test]
fn locations_come_before_names() {
    pair("450", "layout(location = 1) out vec2 a;", "layout(location = 1) in vec2 b; => b", "");
    pair(
        "450",
        "layout(location = 1) out vec2 a;",
        "layout(location = 2) in vec2 a; => a",
        "no output at location 2",
    );
    pair("450", "layout(location = 1) out vec4 a;", "layout(location = 1) in vec2 b;", "has the type `vec2`");
    pair("310 es", "layout(location = 1) out vec2 a;", "in vec2 a;", "has no `location`");
    pair("450", "layout(location = 1) out vec2 a;", "in vec2 a;", "warning: the input `a` has no `location`");
}

#[test]
fn vulkan_matches_only_locations_and_types() {
    let vertex = "layout(location = 0) out B { vec4 a; vec2 b; }; => gl_VertexIndex";
    pair("450", vertex, "layout(location = 0) in vec3 x; layout(location = 1) flat in vec2 y; => x, y", "");
    pair("450", vertex, "layout(location = 1) in vec3 y;", "has the type `vec3`");
    pair("450", vertex, "layout(location = 1) in C { vec2 y; vec2 z; }; => z", "no output at location 2");
}

#[test]
fn uniforms_must_agree() {
    pair("100", "uniform vec2 u;", "uniform vec3 u;", "the uniform `u` has the type `vec3`");
    pair("100", "struct A { int i; }; uniform A u;", "struct B { int i; }; uniform B u;", "has the type `B`");
    pair("300 es", "uniform int u;", "uniform int u;", "is `mediump` in the fragment shader, but is `highp`");
    pair("100", "uniform int u; => u", "uniform int u;", "warning: the uniform `u` is `mediump`");
    pair("100", "uniform int u; => u", "uniform int u; => u", "is `mediump`");
    pair("330", "uniform highp int u;", "uniform lowp int u;", "");
    pair(
        "330",
        "uniform int u = 1;",
        "uniform int u = 2;",
        "has one initial value in the fragment shader, but another",
    );
    pair("330", "uniform int u = 1;", "uniform int u;", "");
    pair("450", "layout(binding = 1) uniform sampler2D u;", "uniform sampler2D u;", "");
    pair(
        "450",
        "layout(binding = 1) uniform sampler2D u;",
        "layout(binding = 2) uniform sampler2D u;",
        "has `binding = 2`",
    );
    pair("450", "layout(r32f) uniform image2D u;", "layout(rgba8) uniform image2D u;", "has `rgba8`");
}

#[test]
fn blocks_must_agree() {
    let block = "uniform B { mat2 m; };";
    pair("330", "uniform B { mat2 m; } a;", "uniform B { mat2 m; } b;", "");
    pair("330", "uniform B { mat2 m; } a;", block, "has no instance name");
    pair(
        "330",
        &format!("layout(std140) {block}"),
        block,
        "is `shared` in the fragment shader, but is `std140`",
    );
    pair("330", &format!("layout(std140) {block}"), &format!("layout(std140) uniform; {block}"), "");
    pair("330", "uniform B { layout(row_major) mat2 m; };", block, "`B.m` is `column_major`");
    pair(
        "330",
        "uniform mat2 m;",
        block,
        "`m` is a member of `B` in the fragment shader, but outside any block",
    );
    pair("310 es", "readonly buffer B { float f; };", "buffer B { float f; };", "is not `readonly`");
    pair("310 es", "readonly buffer B { float f; };", "buffer B { readonly float f; };", "");
}

#[test]
fn resources_must_not_clash() {
    let array = "layout(location = 0) uniform float a[4];";
    pair("450", array, "layout(location = 3) uniform float b;", "both take location 3");
    pair("450", array, &format!("{array} layout(location = 4) uniform float b;"), "");
    let counters = "layout(binding = 0) uniform atomic_uint a[2];";
    pair(
        "450",
        counters,
        "layout(binding = 0, offset = 4) uniform atomic_uint b;",
        "both take offset 4 of binding 0",
    );
    pair("450", counters, "layout(binding = 1) uniform atomic_uint b;", "");
    let texture = "layout(binding = 0) uniform sampler2D t; => textureSize(t, 0)";
    pair("450", "layout(binding = 0) uniform B { float f; }; => f", texture, "");
    pair(
        "450",
        "layout(set = 0, binding = 0) uniform B { float f; }; => f",
        texture,
        "both take binding 0 of set 0",
    );
    pair("450", "layout(set = 1, binding = 0) uniform B { float f; }; => f", texture, "");
}

#[test]
fn vulkan_stages_may_declare_their_own_resources() {
    pair(
        "450",
        "layout(push_constant) uniform P { mat4 m; };",
        "layout(push_constant) uniform P { layout(offset = 64) vec4 c; };",
        "",
    );
    pair(
        "450",
        "layout(set = 0, binding = 0) uniform U { mat4 m; };",
        "layout(set = 1, binding = 0) uniform U { vec4 c; };",
        "",
    );
    pair("450", "layout(set = 0) uniform U { mat4 m; };", "uniform U { vec4 c; };", "has the member `c`");
}

#[test]
fn nested_structs_are_compared_once() {
    let levels: String = (0..24).map(|n| format!("struct S{} {{ S{n} a, b; }};", n + 1)).collect();
    let text = format!("struct S0 {{ float f; }}; {levels} uniform S24 u;");
    pair("330", &text, &text, "");
}

#[test]
fn old_desktop_varyings_must_be_written() {
    pair("120", "varying float v;", "varying float v; => v", "the vertex shader never writes it");
    pair("120", "varying float v; => v = 1.0", "varying float v; => v", "");
    pair("120", "varying float v;", "varying float v;", "");
    pair("130", "out float v;", "in float v; => v", "");
}
