//! Layouts, locations and reflection of small shaders. `tests/suites/layouts.rs` compares many more with glslang.

use shaderlens_ast::{Ast, VariableId};
use shaderlens_base::{Diagnostics, Sources, Stage};
use shaderlens_interface::{reflect, slots, variable_locations};

fn parse(stage: Stage, text: &str) -> Ast {
    let mut diagnostics = Diagnostics::default();
    let ast = shaderlens_front::parse_text(&mut Sources::default(), text, stage, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{:?}", diagnostics.as_slice());
    ast
}

fn variable(ast: &Ast, name: &str) -> VariableId {
    ast.variables.ids().find(|&id| ast.variable_name(id) == name).expect("a variable of that name")
}

fn offsets(packing: &str) -> Vec<u32> {
    let text = format!(
        "#version 450\n#extension GL_EXT_scalar_block_layout : require
        struct S {{ vec2 a; float b; }};
        layout({packing}) buffer B {{ float a; vec3 b; float c[2]; S d; layout(row_major) mat2x3 e; double f; int g[]; }};"
    );
    reflect(&parse(Stage::Vertex, &text)).structs[0]
        .members
        .iter()
        .filter_map(|member| member.offset)
        .collect()
}

#[test]
fn three_packings() {
    assert_eq!(offsets("std140"), [0, 16, 32, 64, 80, 128, 144]);
    assert_eq!(offsets("std430"), [0, 16, 28, 40, 56, 80, 88]);
    assert_eq!(offsets("scalar"), [0, 4, 16, 24, 36, 64, 72]);
}

#[test]
fn a_struct_that_doubles_at_each_level_is_listed_once() {
    let levels: String =
        (1..=25).map(|level| format!("struct S{level} {{ S{} a, b; }};", level - 1)).collect();
    let text = format!(
        "#version 450\nstruct S0 {{ float a; }}; {levels} buffer B {{ S25 big; }}; uniform S25 loose;"
    );
    let reflection = reflect(&parse(Stage::Vertex, &text));
    assert_eq!(reflection.storage_blocks[0].size, Some(4 << 25));
    assert_eq!(reflection.uniforms[0].locations, Some(1 << 25));
    assert_eq!(reflection.structs.len(), 1 + 2 * 26);
}

#[test]
fn locations() {
    let ast = parse(
        Stage::Vertex,
        "#version 450\nin dvec4 wide; out dmat2x3 columns[3]; out B { mat3 a; float b; };",
    );
    assert_eq!(
        ["wide", "columns", "B"].map(|name| variable_locations(&ast, variable(&ast, name))),
        [1, 12, 4]
    );
    let ast = parse(Stage::Geometry, "#version 450\nlayout(triangles) in; in mat2 corners[];");
    assert_eq!(variable_locations(&ast, variable(&ast, "corners")), 2);
}

#[test]
fn a_dvec3_leaves_half_of_its_second_location() {
    let ast = parse(
        Stage::Vertex,
        "#version 450\nlayout(location = 1) out dvec3 a; layout(location = 2, component = 2) out double b;",
    );
    let [a, b] = ["a", "b"].map(|name| slots(&ast, variable(&ast, name))[0]);
    assert_eq!(
        (a.first, a.count, a.components_at(2), a.overlap(&b), b.overlap(&b)),
        (1, 2, 0b11, None, Some(2))
    );
}

#[test]
fn reflection() {
    let ast = parse(
        Stage::Compute,
        "#version 450
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 8, local_size_y_id = 1) in;
        layout(constant_id = 3) const float GAIN = 1.0 / 0.0;
        layout(set = 1, binding = 2) uniform Scene { float time; mat3 turns[2]; } scene;
        layout(buffer_reference) buffer Node { Node next; int values[]; };
        layout(push_constant) uniform Pushed { Node head; };
        layout(binding = 0, rgba8) uniform writeonly image2D pictures[2];
        uniform ivec2 size = ivec2(4, -1);
        void main() { imageStore(pictures[0], ivec2(gl_GlobalInvocationID), vec4(gl_WorkGroupSize.x)); }",
    );
    insta::assert_snapshot!(serde_json::to_string_pretty(&reflect(&ast)).unwrap());
}
