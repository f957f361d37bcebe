//! The constant values and precisions that the checker records.

use shaderlens_ast::{Expr, ExprId, LayoutKey, PrecisionSource, StmtKind, Variable};
use shaderlens_base::Stage;
use shaderlens_types::{Precision, Value};

use crate::{Parsed, es3, parse};

fn checked(declarations: &str, body: &str) -> Parsed {
    let parsed = parse(&es3(declarations, body), Stage::Fragment);
    assert!(parsed.errors.is_empty(), "{:#?}", parsed.errors);
    parsed
}

/// The outermost expression in `main` that is spelt `text`.
fn find(parsed: &Parsed, text: &str) -> ExprId {
    let ast = &parsed.ast;
    let main = ast.items.iter().rfind(|&&item| matches!(ast[item].kind, StmtKind::Function(_))).unwrap();
    let mut found = None;
    ast.walk_exprs_in(*main, |expr| {
        found = found.or((parsed.sources.text(ast[expr].span) == text).then_some(expr));
        true
    });
    found.unwrap()
}

#[test]
fn constant_expressions_have_their_values() {
    use Value::{Bool, Float, Int, Uint};
    let declarations = "struct S { vec2 a; int b[2]; }; const S s[2] = S[](S(vec2(1, 2), int[](3, 4)), S(vec2(5, 6), int[](7, 8)));
        int count; int[2] make() { return int[](1, 2); }";
    let cases: &[(&str, Option<&[Value]>)] = &[
        ("1 + 2 * 3 - 8 / 2 / 2", Some(&[Int(5)])),
        ("1 << 2 + 1 | 1 & 3 ^ 2", Some(&[Int(11)])),
        ("2147483647 + 1", Some(&[Int(-2147483648)])),
        ("0x10u + 010u", Some(&[Uint(24)])),
        ("0.1", Some(&[Float(0.1f32 as f64)])),
        ("s[1].b[0]", Some(&[Int(7)])),
        ("s[0].a.yxy", Some(&[Float(2.0), Float(1.0), Float(2.0)])),
        ("mat2(1, 2, 3, 4)[1]", Some(&[Float(3.0), Float(4.0)])),
        ("s[0] == s[1] ? 1 : s[1].b.length()", Some(&[Int(2)])),
        ("true || false ^^ true && false", Some(&[Bool(true)])),
        ("max(ivec2(1, 5), 3)", Some(&[Int(3), Int(5)])),
        ("true ? 1 : count", None),
        ("make().length()", None),
    ];
    for &(text, expected) in cases {
        let parsed = checked(declarations, &format!("{text};"));
        assert_eq!(parsed.ast.constant(find(&parsed, text)), expected, "{text}");
    }
}

#[test]
fn operations_get_the_precision_that_the_specification_gives() {
    use Precision::{High, Low, Medium};
    use PrecisionSource::{Consumer, Declaration, Default, Operands};
    let declarations =
        "lowp float l; highp float h; highp int i; lowp int k; bool b; uniform lowp sampler2D s;
        struct S { highp float x; }; lowp float f(highp float p) { return p; }";
    for (statement, part, precision, source) in [
        ("l * h;", "l * h", High, Operands),
        ("h = l * l;", "l * l", Low, Operands),
        ("l * (1.0 + 2.0);", "1.0 + 2.0", Low, Consumer),
        ("h = float(b) * 2.0;", "float(b)", High, Consumer),
        ("f(float(b));", "float(b)", High, Consumer),
        ("f(h);", "f(h)", Low, Declaration),
        ("S(float(b));", "float(b)", High, Consumer),
        ("S(l).x;", "S(l).x", High, Declaration),
        ("float(b) < 0.5;", "float(b)", Medium, Default),
        ("float(b) < h;", "float(b)", High, Consumer),
        ("k << i;", "k << i", Low, Operands),
        ("vec2(l)[i];", "vec2(l)[i]", Low, Operands),
        ("texture(s, vec2(h));", "texture(s, vec2(h))", Low, Operands),
        ("textureSize(s, k);", "textureSize(s, k)", High, Declaration),
        ("{ precision highp float; float inner; inner; }", "inner", High, Declaration),
        ("{ precision highp float; } float outer; outer;", "outer", Medium, Declaration),
    ] {
        let parsed = checked(declarations, statement);
        let Expr { precision: found, precision_source, .. } = parsed.ast[find(&parsed, part)];
        assert_eq!((found, precision_source), (Some(precision), source), "{part} in {statement}");
    }
}

#[test]
fn built_in_outputs_inherit_their_place_in_transform_feedback() {
    let text = "#version 450
        layout(xfb_buffer = 1, xfb_stride = 64) out;
        layout(xfb_offset = 8) out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };";
    let ast = parse(text, Stage::Vertex).ast;
    let place = |(_, variable): (_, &Variable)| {
        [LayoutKey::XfbBuffer, LayoutKey::XfbStride, LayoutKey::XfbOffset]
            .map(|key| ast.layout_value(variable.qualifiers.layout, key).unwrap())
    };
    assert_eq!(ast.variables.iter().map(place).collect::<Vec<_>>(), [[1, 64, 8], [1, 64, 24]]);
}
