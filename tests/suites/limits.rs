//! Length is not depth: long chains compile on a small stack and compute the right values. True nesting compiles
//! up to its limit, and past it gets an error that names the limit. A shader that is cut off still has a tree.

use shaderlens_base::limits::NESTING;
use shaderlens_driver::Format;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, Stage, Suite, spirv_tools};

use crate::{compiler, compute, passes};

/// Far too small for a frame for each link of a chain.
const SMALL_STACK: usize = 512 << 10;

/// A compute shader in which `x` is 1 and `r` starts as 0, whose `body` must leave `result` in `r`.
pub fn case(name: &str, globals: &str, body: &str, result: usize) -> Case {
    let text = format!(
        "#version 450\n// set x = 1\n// expect Data.result = {result}\n\
         layout(binding = 0) buffer Data {{ int x, result; }};\n{globals}\n\
         void main() {{\nint r = 0;\n{body}\nresult = r;\n}}\n"
    );
    Case::new(format!("limits.{name}"), vec![Shader::new(Stage::Compute, text)])
}

pub fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

pub fn chains() -> Vec<Case> {
    let else_ifs = repeat(2000, |n| format!("else if (n == {n}) r = {};\n", n * 2));
    let calls = repeat(2000, |n| format!("int f{n}(int n) {{ return f{}(n) + 1; }}\n", n - 1));
    let constants = repeat(2000, |n| format!("const int c{n} = c{} + 1;\n", n - 1));
    let cases = repeat(1000, |n| format!("case {n}: r = {}; break;\n", n * 2));
    vec![
        case("sum", "", &format!("int n = x; r = n{};", " + n".repeat(9999)), 10_000),
        case("constant-sum", "", &format!("r = 1{};", " + 1".repeat(9999)), 10_000),
        case("commas", "", &format!("r++{};", ", r++".repeat(9999)), 10_000),
        case("conjunction", "", &format!("int n = x; r = int(n > 0{});", " && n > 0".repeat(9999)), 1),
        case(
            "effects",
            "",
            &format!(
                "int n = x; bool all = n > 0{}; n += 0{};",
                " && ++r > 0".repeat(1000),
                " + (r++, n)".repeat(1000)
            ),
            2000,
        ),
        case(
            "effects-in-else-if",
            "",
            &format!("if (x == 0) r = 1;\n{}", "else if ((r++, x == 0)) r = 1;\n".repeat(1000)),
            1000,
        ),
        case("statements", "", &"r += 3;\n".repeat(10_000), 30_000),
        case("else-if", "", &format!("int n = x + 1998;\nif (n == 0) r = 1;\n{else_ifs}else r = 2;"), 3998),
        case("switch", "", &format!("switch (x + 998) {{\n{cases}}}"), 1998),
        case("calls", &format!("int f0(int n) {{ return n; }}\n{calls}"), "r = f2000(x);", 2001),
        case("constants", &format!("const int c0 = 0;\n{constants}"), "r = c2000;", 2000),
    ]
}

/// A case of each kind of nesting, `depth` levels deep.
pub fn nests(depth: usize) -> Vec<Case> {
    let nest = |open: &str, middle: &str, close: &str| {
        format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
    };
    vec![
        case("parentheses", "", &format!("r = {};", nest("(", "x", ")")), 1),
        case("complements", "", &format!("r = {};", nest("~", "x", "")), 1),
        case("arguments", "", &format!("r = {};", nest("abs(", "x", ")")), 1),
        case("indices", "int same[2] = int[](0, 1);", &format!("r = {};", nest("same[", "x", "]")), 1),
        case("blocks", "", &nest("{", "r = x;", "}"), 1),
        case("ifs", "", &nest("if (x > 0) ", "r = x;", ""), 1),
    ]
}

pub fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(SMALL_STACK);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).expect("a thread").join().expect("no panic"))
}

#[test]
fn long_chains_need_little_stack() {
    Suite::new(chains()).run(|case| {
        on_small_stack(|| {
            // TGSI takes no compute shader, so its own suite has these.
            let choices = Format::ALL
                .iter()
                .filter(|&&format| format != Format::Tgsi)
                .map(|&format| compiler::to(format))
                .chain([passes::all(Format::Spirv)]);
            choices.into_iter().try_for_each(|options| compiler::build(&case.shaders, options).map(drop))
        })
    });
}

#[test]
fn long_chains_compute_their_values() {
    Suite::new(chains())
        .run(|case| compute::is_right(case, &compiler::spirv(&compiler::glsl(&case.shaders, None)?)?));
}

#[test]
fn long_chains_keep_their_values_through_passes() {
    Suite::new(chains()).run(|case| {
        let texts = compiler::texts(&compiler::build(&case.shaders, passes::all(Format::Glsl))?)?;
        compute::is_right(case, &compiler::spirv(&texts)?)
    });
}

#[test]
fn nesting_near_the_limit_compiles() {
    // The function's body and its statement are levels too.
    Suite::new(nests(NESTING - 8))
        .run(|case| compute::is_right(case, &compiler::spirv(&compiler::glsl(&case.shaders, None)?)?));
}

#[test]
fn nesting_past_the_limit_is_one_clear_error() {
    Suite::new([NESTING + 1, 100_000].into_iter().flat_map(nests)).run(|case| {
        match compiler::compile(&case.shaders, compiler::to(Format::Spirv)).diagnostics.as_slice() {
            [only] if only.message.contains(&NESTING.to_string()) => Ok(()),
            all => Err(format!(
                "{} diagnostics, starting with {:?}",
                all.len(),
                all.first().map(|first| &first.message)
            )),
        }
    });
}

#[test]
#[ignore = "compiles 5 MB to every format"]
fn five_megabytes_compile_to_every_format() {
    const FUNCTIONS: usize = 6000;
    let function = |n| {
        let steps = repeat(10, |step| {
            format!(
                "    position_so_far = position_so_far * direction_of_travel + vec4({step}.0, {n}.0, 0.5, 1.0);\n"
            )
        });
        format!(
            "vec4 f{n}(vec4 position_so_far, vec4 direction_of_travel) {{\n{steps}    return position_so_far;\n}}\n"
        )
    };
    let (functions, calls) =
        (repeat(FUNCTIONS, function), repeat(FUNCTIONS, |n| format!("color = f{n}(color, v);\n")));
    let text = format!(
        "#version 300 es\nprecision highp float;\nin vec4 v;\nout vec4 color;\n{functions}void main() {{\ncolor = v;\n{calls}}}\n"
    );
    assert!(text.len() > 5 << 20);
    Suite::new([Case::new("limits.five-megabytes", vec![Shader::new(Stage::Fragment, text)])]).run(|case| {
        on_small_stack(|| {
            // TGSI has fewer registers for literals than this needs, and says so.
            let mut formats = Format::ALL.iter().filter(|&&format| format != Format::Tgsi);
            formats.try_for_each(|&format| compiler::build(&case.shaders, compiler::to(format)).map(drop))
        })?;
        spirv_tools::validate(&compiler::spirv(&case.shaders)?[0])
    });
}

/// Compiles what has been typed of each shader after every `stride` bytes.
fn prefixes_give_trees(suite: Suite<'_>, stride: usize) {
    suite.run(|case| {
        let mut shaders = case.shaders.iter();
        shaders.try_for_each(|shader| {
            shader.text.char_indices().step_by(stride).try_for_each(|(end, _)| {
                let typed = &shader.text[..end];
                let compilation =
                    compiler::compile(&[Shader::new(shader.stage, typed)], compiler::to(Format::Spirv));
                match (compilation.shaders[0].ast(), compilation.shaders[0].spirv()) {
                    (None, _) => Err(format!("there is no tree after {end} bytes")),
                    (Some(tree), Some(module)) if tree.main.is_some() => spirv_tools::validate(module),
                    _ if compilation.has_errors() && !compilation.diagnostics.is_empty() => Ok(()),
                    _ => Err(format!("there is neither a program nor an error after {end} bytes")),
                }
            })
        })
    });
}

#[test]
fn some_prefixes_of_real_shaders_give_a_tree_and_errors() {
    prefixes_give_trees(Suite::new(corpus::threejs()).sample(4), 1009);
    prefixes_give_trees(Suite::new(corpus::own("draw")).sample(12), 13);
}

#[test]
#[ignore = "compiles a shader for each byte of the corpora"]
fn all_prefixes_of_real_shaders_give_a_tree_and_errors() {
    prefixes_give_trees(Suite::new([corpus::own("draw"), corpus::own("compute")].concat()), 1);
    // They share most of their text, and all prefixes of all of them would take an hour.
    prefixes_give_trees(Suite::new(corpus::threejs()).sample(2), 1);
    prefixes_give_trees(Suite::new(corpus::threejs()), 61);
}
