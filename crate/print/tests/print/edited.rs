//! GLSL from trees that have been edited as passes edit them.

use insta::assert_snapshot;
use shaderlens_ast::{Ast, Constness, ExprKind, VariableId};
use shaderlens_types::Precision;

use crate::Parsed;

fn variable(ast: &Ast, name: &str) -> VariableId {
    ast.variables.ids().find(|&id| ast.variable_name(id) == name).expect("a variable of that name")
}

fn rename(ast: &mut Ast, from: &str, to: &str) {
    let (id, name) = (variable(ast, from), ast.names.intern(to));
    ast[id].name = Some(name);
}

/// Replaces every constant expression by a literal without a spelling.
fn fold(ast: &mut Ast) {
    for id in ast.exprs.ids() {
        if ast[id].constness == Constness::Constant {
            ast[id].kind = ExprKind::Literal(None);
        }
    }
}

fn initial_values(ast: &Ast) -> String {
    let values = ast.variables.as_slice().iter().filter_map(|variable| ast.constant(variable.init?));
    format!("{:?}", values.collect::<Vec<_>>())
}

#[test]
fn values_read_back_exactly() {
    let mut parsed = Parsed::valid(
        "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : enable
        struct S { ivec2 a; float b[2]; }; int n;
        void main() {
            int a = 1 << 31, b = n - (-2), c = n * (1 << 31), d = -(-3).x; uint e = ~0u;
            float f = 1. / 3., g = -0., h = 1. / 0., i = -1. / 0., j = uintBitsToFloat(0x7fc00000u), k = 1e-40, l = 1e30;
            double m = 1.lf / 3.lf, o = 1.lf / 0.lf; float16_t p = float16_t(.1); int8_t q = int8_t(128);
            int64_t r = 1l << 63; uint16_t s = uint16_t(7); bvec2 t = bvec2(1);
            vec3 u = vec3(2); vec2 v = vec2(0., -0.); mat2 w = mat2(3), x = mat2(3, 3, 3, 3);
            S y[1] = S[](S(ivec2(1, 2), float[](3., 4.)));
        }",
    );
    fold(&mut parsed.ast);
    for text in [parsed.glsl(), parsed.compact()] {
        assert_eq!(initial_values(&Parsed::valid(&text).ast), initial_values(&parsed.ast));
    }
    assert_snapshot!(parsed.glsl());
}

#[test]
fn infinity_without_bit_casts() {
    let mut parsed = Parsed::valid("void main() { gl_FragColor.x = gl_FragCoord.x * (-2. / 0.); }");
    fold(&mut parsed.ast);
    assert!(parsed.stable_glsl().contains("gl_FragCoord.x * (-1.0 / 0.0);"));
}

#[test]
fn what_would_hide_a_name_is_renamed() {
    let mut parsed = Parsed::valid(
        "#version 330
        float a; uniform float u; struct S { float m; }; float f() { return 1.; }
        void main() {
            float b = u, c = sin(a), d = 1., e = 2., harmless = 3.;
            { float inner = 1.; a = inner + u + sin(b); a = f() + S(c + d + e).m; }
            { float unused = 1.; }
        }",
    );
    let renames = [("a", "u"), ("b", "sin"), ("c", "f"), ("d", "S"), ("inner", "e"), ("unused", "harmless")];
    renames.into_iter().for_each(|(from, to)| rename(&mut parsed.ast, from, to));
    assert_snapshot!(parsed.stable_glsl());
}

#[test]
fn names_for_the_api_become_names_of_glsl() {
    let mut parsed = Parsed::valid("#version 330\nuniform int a, b, c, x_y; void main() {}");
    for (from, to) in [("a", "light.shadow"), ("b", "gl_Fog"), ("c", "x.y")] {
        rename(&mut parsed.ast, from, to);
    }
    assert!(parsed.stable_glsl().contains("uniform int light_shadow, Fog, x_y_1, x_y;"));
}

#[test]
fn an_anonymous_struct_gets_a_name_when_it_needs_one() {
    let mut parsed = Parsed::valid("#version 330\nstruct { int m; } a; int b;\nvoid main() {}");
    let (a, b) = (variable(&parsed.ast, "a"), variable(&parsed.ast, "b"));
    parsed.ast[b].ty = parsed.ast[a].ty;
    let text = parsed.stable_glsl();
    assert!(text.contains("struct Anonymous {") && text.contains("Anonymous b;"), "{text}");
}

#[test]
fn a_precision_other_than_the_default_splits_a_declaration() {
    let mut parsed = Parsed::valid("precision mediump float; float a, b, c; void main() {}");
    let b = variable(&parsed.ast, "b");
    parsed.ast[b].qualifiers.precision = Some(Precision::High);
    assert!(parsed.stable_glsl().contains("float a;\nhighp float b;\nfloat c;"));
}

#[test]
fn comments_go_with_what_is_removed() {
    let mut parsed = Parsed::valid(
        "// Licence\n\n// About f\nvoid f() { /* in f */ } // after f\n// About main\nvoid main() {}",
    );
    parsed.ast.items.remove(0);
    assert_eq!(parsed.stable_glsl(), "#version 100\n\n// Licence\n// About main\nvoid main() {}\n");
}
