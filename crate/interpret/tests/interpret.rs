//! What only the interpreter does: findings, budgets, limits and kinds of arithmetic. `tests/suites` has the results
//! that drivers can judge.

use shaderlens_base::{Span, Stage};
use shaderlens_driver::{Compilation, File, Format, Options, Request, compile};
use shaderlens_interpret::{Arithmetic, Error, ErrorKind, Inputs, Invocation, Job, Outcome, Settings};
use shaderlens_types::Value;

const FRAGMENT: &str = "#version 310 es\nprecision highp float;\nprecision highp int;\nout vec4 color;\nuniform sampler2D map;\n";
const COMPUTE: &str = "#version 450\nlayout(local_size_x = 200) in;\nbuffer Data { uint data[200]; };\n";

struct Program(Compilation);

impl Program {
    fn new(stage: Stage, text: String) -> Self {
        let options = Options { format: Some(Format::Spirv), ..Options::default() };
        let compilation =
            compile(&Request { files: vec![File::shader("case", text.as_str(), stage)], options }).unwrap();
        assert!(!compilation.has_errors(), "{:?}", compilation.diagnostics);
        Self(compilation)
    }

    /// A fragment shader in which `x` is the pixel's column and `f` is that as a float.
    fn fragment(body: &str) -> Self {
        Self::new(
            Stage::Fragment,
            format!("{FRAGMENT}void main() {{ int x = int(gl_FragCoord.x); float f = float(x); {body} }}"),
        )
    }

    /// Runs on 4 by 2 pixels.
    fn run(&self, settings: Settings) -> Result<Outcome, Error> {
        let inputs = Inputs { size: [4, 2], ..Inputs::default() };
        Job::new(&[self.0.shaders[0].module().unwrap()], &inputs, &settings)?.run()
    }

    fn checked(&self) -> Outcome {
        self.run(Settings { checks: true, ..Settings::default() }).unwrap()
    }

    /// The red of the first row.
    fn reds(&self, arithmetic: Arithmetic) -> Vec<f32> {
        let outcome = self.run(Settings { arithmetic, ..Settings::default() }).unwrap();
        outcome.colours()[..4].iter().map(|colour| colour[0]).collect()
    }

    fn source(&self, span: Span) -> &str {
        self.0.sources.locate(span).map_or("", |(file, range)| &self.0.sources[file].text[range])
    }

    fn findings(&self) -> Vec<String> {
        let describe = |finding: &shaderlens_interpret::Finding| {
            format!(
                "{:?} in `{}`, {:?}",
                finding.cause,
                self.source(finding.span),
                finding.reached.map(|reached| reached.0)
            )
        };
        self.checked().findings.iter().map(describe).collect()
    }
}

#[test]
fn undefined_behaviour_is_reported_where_it_arises() {
    let cases = [
        ("float u; if (x > 0) u = 1.0; color = vec4(u * 2.0);", "Uninitialised in `u`, Some(Output)"),
        ("bool b; color = vec4(0); if (b) color.r = 1.0;", "Uninitialised in `b`, Some(Branch)"),
        (
            "float a[3] = float[](f, f, f); a[0] = 1.0; color = vec4(a[x]);",
            "IndexOutOfRange in `a[x]`, Some(Index)",
        ),
        ("color = vec4(12 / x);", "Domain(DivisionByZero) in `12 / x`, Some(Output)"),
        ("color = vec4(pow(f - 1.0, 2.0));", "Domain(NegativeBase) in `pow(f - 1.0, 2.0)`, Some(Output)"),
        (
            "color = vec4(bitfieldExtract(x, 30, x));",
            "Domain(FieldOutsideWord) in `bitfieldExtract(x, 30, x)`, Some(Output)",
        ),
        ("color = vec4(uint(f - 2.0));", "ConversionOutOfRange in `uint(f - 2.0)`, Some(Output)"),
        ("color = vec4(0); if (x > 0) color.r = dFdx(f);", "DivergentDerivative in `dFdx(f)`, Some(Output)"),
        (
            "color = texelFetch(map, ivec2(x - 1), 0);",
            "TexelOutOfRange in `texelFetch(map, ivec2(x - 1), 0)`, Some(Output)",
        ),
        ("if (x > 0) color = vec4(1);", "Unwritten in `color`, Some(Output)"),
        ("color = vec4(f / f + 1.0);", "NotANumber in `f / f`, None"),
    ];
    for (body, expected) in cases {
        assert_eq!(Program::fragment(body).findings(), [expected], "{body}");
    }
}

#[test]
fn an_out_parameter_is_undefined_until_it_is_written() {
    let findings = |function: &str| {
        let main = "void main() { vec2 v = vec2(1); set(v); color = v.xyxy; }";
        Program::new(Stage::Fragment, format!("{FRAGMENT}{function} {main}")).findings()
    };
    for function in ["void set(out vec2 a) { a.x = 2.0; }", "void set(out vec2 a) { a += 1.0; }"] {
        assert_eq!(findings(function), ["OutParameter in `a`, Some(Output)"], "{function}");
    }
    for function in
        ["void set(inout vec2 a) { a.x = 2.0; }", "void set(out vec2 a) { a.x = 2.0; a.y = a.x; }"]
    {
        assert_eq!(findings(function), [""; 0], "{function}");
    }
}

#[test]
fn an_undefined_value_that_is_not_used_is_no_fault() {
    for body in [
        "float u; if (x > 0) u = f; color = vec4(x > 0 && u > 1.0);",
        "vec2 v; v.x = f; vec2 w = v * 2.0; color = w.xxxx;",
        "vec2 v; v.x = f / 8.0; color = atanh(v).xxxx;",
        "ivec2 v; v.y = x; color = vec4(bitfieldInsert(bitfieldReverse(v), v, 1, x).y);",
        "int q = 12 / x; color = vec4(x == 0 ? 0 : q);",
        "color = vec4(0); if (x > 1) color = texture(map, vec2(f));",
    ] {
        assert_eq!(Program::fragment(body).findings(), [""; 0], "{body}");
    }
}

#[test]
fn outputs_say_which_components_are_undefined() {
    let outcome =
        Program::fragment("color = vec4(1); color.g = float(6 / x); if (x == 2) { bool b; if (b) discard; }")
            .checked();
    assert_eq!(
        Vec::from_iter((0..16).filter(|&index| outcome.pixels[0].is_undefined(index))),
        [1, 8, 9, 10, 11]
    );
}

#[test]
fn the_endless_loop_is_named_and_not_those_inside_or_around_it() {
    let body = "color = vec4(0); for (int i = 0; i < 2; i++) while (x == 3) for (int j = 0; j < 9; j++) color.r += 1.0;";
    let program = Program::fragment(body);
    let error = program.run(Settings { budget: 5000, ..Settings::default() }).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Endless);
    assert!(program.source(error.span).starts_with("while"), "{}", program.source(error.span));
}

#[test]
fn lanes_that_leave_a_loop_keep_their_values() {
    let program = Program::fragment("int i = 0; do { color = vec4(i * 10); } while (i++ < x);");
    assert_eq!(program.reds(Arithmetic::Exact), [0.0, 10.0, 20.0, 30.0]);
}

#[test]
fn mediump_has_16_bits_and_highp_keeps_32() {
    let reds = |body: &str| Program::fragment(body).reds(Arithmetic::Mediump);
    assert_eq!(
        reds("mediump float m = f + 0.0; m += 2048.0; color = vec4(m);"),
        [2048.0, 2048.0, 2050.0, 2052.0]
    );
    assert_eq!(reds("color = vec4(f + 2048.0);"), [2048.0, 2049.0, 2050.0, 2051.0]);
    assert_eq!(
        reds("mediump vec2 v = vec2(f * 100.0, 0); v.y = 0.0; color = vec4(length(v));"),
        [0.0, 100.0, 200.0, f32::INFINITY]
    );
    assert_eq!(reds("mediump int m = x; m *= 20000; color = vec4(m);"), [0.0, 20000.0, -25536.0, -5536.0]);
}

#[test]
fn jitter_moves_what_rounding_can_and_nothing_else() {
    let program = Program::fragment("color = vec4(sqrt(f + 2.0));");
    let (exact, moved) = (program.reds(Arithmetic::Exact), program.reds(Arithmetic::Jittered(1)));
    assert!(
        exact.iter().zip(&moved).all(|(exact, moved)| exact != moved && (exact - moved).abs() < 1e-6),
        "{moved:?}"
    );
    assert_ne!(moved, program.reds(Arithmetic::Jittered(2)));
    assert_eq!(
        Program::fragment("color = vec4(floor(f * 3.0 + 1.0));").reds(Arithmetic::Jittered(1)),
        [1.0, 4.0, 7.0, 10.0]
    );
}

#[test]
fn a_watch_sees_each_round_of_a_loop() {
    let program = Program::fragment("color = vec4(0); for (int i = 0; i < x; i++) color.r += float(i * i);");
    let outcome =
        program.run(Settings { watch: Some(Invocation::Pixel([3, 1])), ..Settings::default() }).unwrap();
    let squares = outcome.observations.iter().filter(|seen| program.source(seen.span) == "i * i");
    assert_eq!(Vec::from_iter(squares.map(|seen| seen.values[0])), [0, 1, 4].map(Value::Int));
}

#[test]
fn a_workgroup_of_several_batches_meets_at_barriers() {
    let text = "shared uint seen[201];\nvoid meet() { barrier(); }\nvoid main() { uint i = gl_LocalInvocationIndex; \
        seen[i] = i; meet(); data[i] = seen[200u - i]; }";
    let program = Program::new(Stage::Compute, format!("{COMPUTE}{text}"));
    let values = Vec::from_iter(program.checked().buffers.iter().flat_map(|output| output.values()));
    assert_eq!(values[1..], Vec::from_iter((1..200).rev().map(Value::Uint)));
    assert_eq!(program.findings(), ["Uninitialised in `seen[200u - i]`, Some(Memory)"]);
}

#[test]
fn a_store_of_different_values_to_one_place_is_a_race() {
    let text = "void main() { uint i = gl_LocalInvocationIndex; data[0] = i; data[1] = 7u; data[199u - i / 2u] = i / 2u; }";
    let outcome = Program::new(Stage::Compute, format!("{COMPUTE}{text}")).checked();
    assert_eq!(Vec::from_iter((0..200).filter(|&index| outcome.buffers[0].is_undefined(index))), [0]);
}

#[test]
fn what_cannot_run_is_refused() {
    let kind = |stage, text: String| Program::new(stage, text).run(Settings::default()).unwrap_err().kind;
    let geometry = "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}";
    assert_eq!(kind(Stage::Geometry, geometry.into()), ErrorKind::Unsupported);
    for body in [
        "void main() { uint a[5000000]; a[data[0]] = 1u; data[0] = a[1]; }",
        "void main() { uint a[400000]; a[data[0]] = 1u; data[0] = a[1]; }",
    ] {
        assert_eq!(kind(Stage::Compute, format!("{COMPUTE}{body}")), ErrorKind::TooLarge);
    }
}
