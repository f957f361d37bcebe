//! Ten times the input, in each direction that a shader can grow, should take about ten times the time and memory.
//!
//! Each compile has a process of its own. In a loop, the allocator would keep the small input's memory and hand the
//! large one's back to the system, so that only the large one paid for fresh pages.

use std::process::Command;

use shaderlens_driver::{Format, Options};
use shaderlens_judges::{Shader, Stage};

use crate::timing::time;
use crate::{compilers, process, table};

/// Makes this program measure one compile.
pub const ONE_CASE_FLAG: &str = "--scaling-of";

/// Resident memory moves in steps that are too coarse for a ratio below this.
const LEAST_BYTES: f64 = 1e6;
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

/// What each shader is compiled to, and whether `-O` runs.
const OUTPUTS: [(&str, Format, bool); 3] =
    [("To SPIR-V", Format::Spirv, false), ("With -O", Format::Spirv, true), ("To GLSL", Format::Glsl, false)];

/// What a pipeline repeats: a pass on the tree, and in place of `-O` one on the IR.
const REPEATED: [&str; 2] = ["fold-constants", "remove-dead-code"];

/// The shader and options for a direction, where the one past the last is that of passes.
fn case(direction: usize, output: usize, count: usize) -> (Shader, Options) {
    let (_, format, optimize) = OUTPUTS[output];
    let options = Options { format: Some(format), optimize, ..Options::default() };
    match DIRECTIONS.get(direction) {
        Some(direction) => (direction.shader(count), options),
        None => {
            let pipeline = Some(vec![REPEATED[usize::from(optimize)].to_owned(); count]);
            (DIRECTIONS[0].shader(100), Options { pipeline, optimize: false, ..options })
        }
    }
}

/// Prints the time of one compile, and the bytes by which it raises the peak of resident memory.
pub fn measure_one(arguments: &[String]) {
    let number = |index: usize| arguments[index].parse().expect("a number");
    let compile = |(shader, options)| compilers::shaderlens_with(&shader, options).expect("an output");
    // This brings in the program's own pages.
    compile(case(number(0), number(1), 10));
    let (case, before) = (case(number(0), number(1), number(2)), peak_bytes());
    let seconds = time(|| compile(case));
    println!("{seconds} {}", peak_bytes() - before);
}

/// `getrusage` would start from the parent's peak.
fn peak_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    line.and_then(|kilobytes| kilobytes.trim().parse::<f64>().ok()).map_or(f64::NAN, |it| it * 1024.0)
}

/// The least time and memory of several processes.
fn measure(case: [usize; 3]) -> [f64; 2] {
    let run = |_| {
        let mut command = Command::new(process::own_path());
        let printed = process::run(command.arg(ONE_CASE_FLAG).args(case.map(|number| number.to_string())));
        let printed = String::from_utf8_lossy(&printed).into_owned();
        let mut numbers = printed.split_whitespace().map(|word| word.parse::<f64>().expect("a number"));
        [(); 2].map(|()| numbers.next().expect("a figure"))
    };
    (0..RUNS).map(run).fold([f64::INFINITY; 2], |best, next| [best[0].min(next[0]), best[1].min(next[1])])
}

pub fn print() {
    let title = format!("{} of something, and the ratios to {COUNT}", COUNT * 10);
    let columns = OUTPUTS.map(|(name, ..)| [name, "Time", "Memory"]);
    table::heading(&title, &[&["Direction"], columns.as_flattened()].concat());
    for (direction, name) in DIRECTIONS.iter().map(|direction| direction.name).chain(["Passes"]).enumerate() {
        let compare = |output| {
            let [few, many] = [COUNT, COUNT * 10].map(|count| measure([direction, output, count]));
            let memory =
                if many[1] < LEAST_BYTES { "under 1 MB".into() } else { table::ratio(many[1] / few[1]) };
            [table::time(many[0]), table::ratio(many[0] / few[0]), memory]
        };
        table::row(name, [0, 1, 2].map(compare).as_flattened());
    }
}
