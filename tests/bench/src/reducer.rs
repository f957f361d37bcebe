//! `shaderlens reduce` beside spirv-reduce: whole processes, on glslang's modules, with one script as the test.

use std::fs;
use std::path::Path;
use std::process::Command;

use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{corpus, glslang, tools};

use crate::{process, table};

/// A shader of `tests/bench/shaders`, how it is built, and the opcodes that must stay. With `-O` before them, they
/// must be in what spirv-opt makes of the candidate.
const TASKS: [(&str, Build, &str); 10] = [
    ("phong", Build::Plain, "Reflect"),
    ("blur", Build::Plain, "OpLoopMerge OpImageSample"),
    ("skinning", Build::Plain, "OpMatrixTimesVector"),
    ("particles", Build::Plain, "OpBranchConditional OpFAdd"),
    ("tonemap", Build::Lines, "OpFunctionCall OpFDiv"),
    ("edges", Build::Optimized, "OpImageWrite"),
    ("lights", Build::Optimized, "OpPhi OpDot"),
    ("lights", Build::Plain, "-O OpFDiv"),
    ("particles", Build::Plain, "-O OpFAdd"),
    // No instructions give this on their own, so the general search must find it.
    ("lights", Build::Plain, "-O OpLoopMerge OpDot"),
];

/// A three.js program, whose fragment shader is taken, and the opcodes that must stay.
const LARGE_TASKS: [(&str, &str); 3] = [
    ("standard-maps-shadows", "Exp2"),
    ("standard-maps-shadows", "OpDPdx OpImageSampleDref"),
    ("standard-maps-shadows", "-O Reflect"),
];

/// What one reducer did.
struct Reduction {
    bytes: u64,
    tests: u64,
    /// The processor's time in seconds, with that of the tests.
    time: f64,
}

pub fn print() {
    let columns = ["Module and test", "Bytes", "Ours", "spirv-reduce's", "Our tests", "Its tests"];
    let columns = [&columns[..], &["shaderlens", "spirv-reduce", "Ratio"]].concat();
    table::heading("Reducing SPIR-V (the processor's time, with the tests')", &columns);
    let cases = corpus::own("bench/shaders");
    for (name, build, test) in TASKS {
        let case = cases.iter().find(|case| case.name.ends_with(name)).expect("a shader of that name");
        let module = &foreign::modules(case, build).expect("glslang's module")[0];
        compare(&format!("{name}, {build:?}"), &tools::bytes(module), test);
    }
    let programs = corpus::threejs();
    for (name, test) in LARGE_TASKS {
        if let Some(shader) =
            programs.iter().find(|case| case.name.ends_with(name)).and_then(|case| case.shaders.last())
        {
            let module =
                &glslang::compile_relaxed(&[glslang::edit_threejs(shader)]).expect("glslang's module")[0];
            compare(name, &tools::bytes(module), test);
        }
    }
}

fn compare(name: &str, module: &[u8], test: &str) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    fs::write(folder.path().join("in.spv"), module).expect("a temporary file");
    fs::write(folder.path().join("test.sh"), script(test)).expect("a temporary file");
    let ours = measure(
        process::shaderlens().args(["reduce", "in.spv", "-o", "out.spv", "--test", "sh test.sh {}"]),
        folder.path(),
    );
    let theirs = measure(
        tools::program("spirv-reduce").args(["in.spv", "-o", "out.spv", "--", "/bin/sh", "test.sh"]),
        folder.path(),
    );
    let counts = [module.len() as u64, ours.bytes, theirs.bytes, ours.tests, theirs.tests];
    let cells = [&counts.map(|count| count.to_string())[..], &table::comparison(ours.time, theirs.time)];
    table::row(&format!("{name}: {test}"), &cells.concat());
}

/// The test, which also adds a byte to the file `calls`.
fn script(test: &str) -> String {
    let path = |name| format!("'{}'", tools::program(name).get_program().display());
    let (listing, opcodes) = match test.strip_prefix("-O ") {
        Some(opcodes) => (format!("{} -O \"$1\" -o - | {}", path("spirv-opt"), path("spirv-dis")), opcodes),
        None => (format!("{} \"$1\"", path("spirv-dis")), test),
    };
    let checks: String =
        opcodes.split(' ').map(|it| format!("case $text in *\\ {it}*) ;; *) exit 1 ;; esac\n")).collect();
    format!("echo >> calls\ntext=$({listing})\n{checks}")
}

fn measure(command: &mut Command, folder: &Path) -> Reduction {
    let before = process::time_of_children();
    process::run(command.current_dir(folder));
    let time = process::time_of_children() - before;
    process::run(tools::program("spirv-val").arg(folder.join("out.spv")));
    let take = |name: &str| {
        let length = fs::metadata(folder.join(name)).expect("a file that the run wrote").len();
        fs::remove_file(folder.join(name)).expect("a temporary file");
        length
    };
    Reduction { bytes: take("out.spv"), tests: take("calls"), time }
}
