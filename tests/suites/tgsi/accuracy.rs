//! The formulas for built-in functions against the library's own, over their domains.

use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite};

const STEPS: u32 = 256;

/// An expression of `x`, the range of `x`, and what it must give.
type Row = (&'static str, [f64; 2], fn(f64) -> f64);

const ROWS: &[Row] = &[
    ("asin(x)", [-1.0, 1.0], f64::asin),
    ("asin(x) / x", [1e-6, 1e-3], |x| x.asin() / x),
    ("acos(x)", [-1.0, 1.0], f64::acos),
    ("atan(x)", [-8.0, 8.0], f64::atan),
    ("atan(x * 1e30)", [-1.0, 1.0], |x| (x * 1e30).atan()),
    ("atan(x, 0.5)", [-4.0, 4.0], |x| x.atan2(0.5)),
    ("atan(x, -0.5)", [-4.0, 4.0], |x| x.atan2(-0.5)),
    ("atan(-0.25, x)", [-4.0, 4.0], |x| (-0.25_f64).atan2(x)),
    ("tan(x)", [-1.25, 1.25], f64::tan),
    ("exp(x)", [-8.0, 8.0], f64::exp),
    ("log(x)", [0.125, 64.125], f64::ln),
    ("sinh(x)", [-8.0, 8.0], f64::sinh),
    ("cosh(x)", [-8.0, 8.0], f64::cosh),
    ("tanh(x)", [-4.0, 4.0], f64::tanh),
    ("tanh(x) + 0.0", [-512.0, 512.0], f64::tanh),
    ("asinh(x)", [-64.0, 64.0], f64::asinh),
    ("acosh(x)", [1.0, 65.0], f64::acosh),
    ("atanh(x)", [-0.96875, 0.96875], f64::atanh),
    ("mod(x, -0.75)", [-4.0, 4.0], |x| x + 0.75 * (x / -0.75).floor()),
    ("degrees(x)", [-4.0, 4.0], f64::to_degrees),
    ("radians(x)", [-256.0, 256.0], f64::to_radians),
];

#[test]
fn formulas_are_close() {
    let case = |&(expression, [from, to], _): &Row| {
        let text = format!(
            "#version 330\nout vec4 color;\nvoid main() {{\n    \
             float x = {from:?} + {:?} * floor(gl_FragCoord.x);\n    color = vec4({expression});\n}}",
            (to - from) / f64::from(STEPS)
        );
        Case::new(expression, vec![Shader::new(Stage::Fragment, text)])
    };
    Suite::new(ROWS.iter().map(case)).run(|case| {
        let &(_, [from, to], function) = ROWS.iter().find(|row| row.0 == case.name).expect("a row");
        let value = |step| [function(from + (to - from) * f64::from(step) / f64::from(STEPS)) as f32; 4];
        let expected = Picture { width: STEPS + 1, pixels: (0..=STEPS).map(value).collect() };
        super::picture(&case.shaders, super::plain(), &Scene::covering(STEPS + 1, 1))?
            .matches(&expected, 2e-6, 0)
    });
}
