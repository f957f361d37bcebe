//! Ten times the input, in each direction that a shader can grow, should take about ten times as long.

use shaderlens_driver::{Format, Options};
use shaderlens_judges::{Shader, Stage};

use crate::timing::best_of;
use crate::{compilers, table};

const COUNT: usize = 1000;
const RUNS: usize = 5;

/// One way to grow. In `each`, `@` stands for the item's number and `$` for the one before. `around` has a `…` for
/// each of `each`, where that is repeated.
struct Direction {
    name: &'static str,
    around: &'static str,
    each: &'static [&'static str],
}

const fn direction(name: &'static str, around: &'static str, each: &'static [&'static str]) -> Direction {
    Direction { name, around, each }
}

const DIRECTIONS: &[Direction] = &[
    direction("Statements", "void main() { … }", &["r = r * x + @.5;\n"]),
    direction("Terms of a sum", "void main() { r = x …; }", &["+ x * @.5"]),
    direction("`else if`", "void main() { if (x < 0.0) r = x; … }", &["else if (x < @.5) r = @.0;\n"]),
    direction("Cases of a switch", "void main() { switch (int(x)) { … } }", &["case @: r = @.0; break;\n"]),
    direction(
        "Early returns",
        "float f() { … return x; } void main() { r = f(); }",
        &["if (x < @.5) return @.0;\n"],
    ),
    direction("Loops", "void main() { … }", &["for (int i = 0; i < @; i++) r += x;\n"]),
    direction(
        "Local variables",
        "void main() { float v0 = x; … }",
        &["float v@ = v$ * x; if (v@ > 1.0) r = v@;\n"],
    ),
    direction(
        "Global variables",
        "float g0 = x; … void main() { … }",
        &["float g@ = g$ + x;\n", "r += g@;\n"],
    ),
    direction("Uniforms", "… void main() { … }", &["uniform vec2 u@;\n", "r += u@.x;\n"]),
    direction(
        "Functions, in a chain of calls",
        "float f0(float a) { return a; } … void main() { … }",
        &["float f@(float a) { return f$(a) + 1.0; }\n", "r += f@(x);\n"],
    ),
    direction(
        "Structs, each with an overload",
        "… void main() { … }",
        &["struct S@ { float a; }; float f(S@ s) { return s.a; }\n", "r += f(S@(x));\n"],
    ),
    direction("Members of a struct", "struct S { … } s; void main() { … }", &["float m@;\n", "s.m@ = x;\n"]),
    direction(
        "Elements of a constant array",
        "const float T[] = float[](0.0 …); void main() { r = T[int(x)]; }",
        &[", @.5"],
    ),
    direction("Macros", "\n… void main() { … }", &["#define M@(a) (a + @.0)\n", "r += M@(x);\n"]),
    direction("Comments", "void main() { … }", &["// Step @.\nr += x; /* after $ */\n"]),
];

impl Direction {
    fn shader(&self, count: usize) -> Shader {
        let repeat = |piece: &str| -> String {
            (1..=count)
                .map(|index| piece.replace('@', &index.to_string()).replace('$', &(index - 1).to_string()))
                .collect()
        };
        let body = self
            .each
            .iter()
            .fold(self.around.to_owned(), |text, piece| text.replacen('…', &repeat(piece), 1));
        Shader::new(Stage::Fragment, format!("#version 450\nin float x;\nout float r;\n{body}\n"))
    }
}

pub fn print() {
    let title = format!("From {COUNT} of something to {}", COUNT * 10);
    let columns = ["To SPIR-V", "With -O", "To GLSL"].map(|output| [output, "Ten times as many", "Ratio"]);
    table::heading(&title, &[&["Direction"], columns.as_flattened()].concat());
    for direction in DIRECTIONS {
        let shaders = [COUNT, COUNT * 10].map(|count| direction.shader(count));
        let compare = |(format, optimize)| {
            let options = || Options { format: Some(format), optimize, ..Options::default() };
            let time = |shader| {
                best_of(RUNS, || compilers::shaderlens_with(shader, options()).expect(direction.name))
            };
            table::comparison(time(&shaders[0]), time(&shaders[1]))
        };
        let outputs = [(Format::Spirv, false), (Format::Spirv, true), (Format::Glsl, false)];
        table::row(direction.name, outputs.map(compare).as_flattened());
    }
}
