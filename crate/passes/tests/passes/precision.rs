//! After folding and record-constant-precision, every operation of the printed shader has the precision that it had
//! in the source.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shaderlens_ast::{Ast, Constness, ExprKind};
use shaderlens_passes::{Format, GlslVersion, Selection, Target, plan};
use shaderlens_types::{Precision, Type};

use crate::Program;

const PRELUDE: &str = "#version 300 es
precision mediump float;
uniform lowp float l; uniform mediump float m; uniform highp float h;
uniform lowp int i; uniform bool b; uniform sampler2D map;
const lowp float L = 0.25; const mediump float M = 0.5; const highp float H = 0.75;
const highp int I = 1; const highp vec2 V = vec2(0.5, 1.5);
out lowp float result;
lowp float call(mediump float x) { return x; }
void main() {
";

const LEAVES: &[&str] =
    &["l", "m", "h", "L", "M", "H", "1.5", "float(b)", "V.y", "V[i]", "float(i + I)", "float(i << I)"];

/// `@` and `#` stand for the operands.
const FORMS: &[&str] = &[
    "(@ + #)",
    "(@ * #)",
    "(-@)",
    "fract(@)",
    "max(@, #)",
    "mix(@, #, H)",
    "(b ? @ : #)",
    "(@ < # + l ? l : M)",
    "vec2(@, #).y",
    "vec2(@, #)[i]",
    "float[2](@, #)[i]",
    "float(lessThan(vec2(@), vec2(#, l)).x)",
    "call(@)",
    "(@, #)",
    "(result = @)",
    "(result += @)",
    "texture(map, vec2(@, #)).x",
    "intBitsToFloat(int(@))",
];

fn expression() -> impl Strategy<Value = String> {
    prop::sample::select(LEAVES).prop_map(str::to_owned).prop_recursive(4, 24, 2, |operand| {
        (prop::sample::select(FORMS), operand.clone(), operand)
            .prop_map(|(form, a, b)| form.replace('@', &a).replace('#', &b))
    })
}

/// The precision of each run-time operation, in order. One that compares or updates runs at that of its operands.
fn precisions(ast: &Ast) -> Vec<Option<Precision>> {
    let mut found = Vec::new();
    ast.walk_exprs_in(ast[ast.main.unwrap()].body.unwrap(), |expr| {
        let mut highest = None;
        ast.for_each_operand(expr, |operand| highest = highest.max(ast[operand].precision));
        let gives_bool = ast[expr].ty.with_scalar(shaderlens_types::Scalar::Bool) == ast[expr].ty
            && !matches!(ast[expr].ty, Type::Array(_));
        let is_runtime = ast[expr].constness == Constness::Runtime;
        match ast[expr].kind {
            _ if !is_runtime => {}
            ExprKind::Assign(Some(_), ..) => found.push(highest),
            ExprKind::Binary(..) | ExprKind::Builtin { .. } if gives_bool => found.push(highest),
            _ => found.push(ast[expr].precision),
        }
        is_runtime
    });
    found
}

fn precisions_of(text: &str) -> Vec<Option<Precision>> {
    precisions(&Program::fragment(text).shaders[0])
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_operation_keeps_its_precision(expression in expression()) {
        let mut program = Program::fragment(&format!("{PRELUDE}result = {expression};\n}}"));
        let expected = precisions(&program.shaders[0]);
        program.run("fold-constants");
        program.run("record-constant-precision");
        let output = program.texts().concat();
        prop_assert_eq!(precisions_of(&output), expected, "{}", output);
    }
}

#[test]
fn folding_alone_loses_precision() {
    let mut program = Program::fragment(&format!("{PRELUDE}result = fract(m + H);\n}}"));
    let expected = precisions(&program.shaders[0]);
    program.run("fold-constants");
    assert_ne!(precisions_of(&program.texts().concat()), expected);
}

#[test]
fn constants_that_translation_folds_keep_their_precision() {
    let mut program = Program::fragment(
        "#version 300 es
        precision mediump float;
        const highp float H = 0.75;
        uniform float m;
        out vec4 color;
        void main() { color = vec4(m * sinh(H)); }",
    );
    let target = Target { format: Format::Glsl, glsl_version: Some(GlslVersion::Es100) };
    for step in plan(target, &Selection::default()).unwrap().steps {
        program.step(step, target);
    }
    let text = &program.texts()[0];
    assert!(
        text.contains("const highp float highpConstant = 0.82") && text.contains("m * highpConstant"),
        "{text}"
    );
}
