//! Input past each kind of limit is refused in plain words, by a process that has little memory and time.

use std::process::Command;

use crate::{Folder, Outcome};

/// Kilobytes of address space and seconds of the processor. They are many times what an unoptimised build needs,
/// and a small part of what these inputs would take without the limits.
const CAPS: &str = "ulimit -v 1000000; ulimit -t 30";

impl Folder {
    fn run_capped(&self, line: &str) -> Outcome {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{CAPS}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_shaderlens")]);
        let output = command.args(line.split(' ')).current_dir(self.path("")).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
        Outcome { status, stdout: output.stdout, stderr }
    }
}

#[track_caller]
fn refuses(globals: &str, body: &str, words: &str) {
    let text = format!("#version 450\n{globals}\nvoid main() {{ {body} }}\n");
    Folder::new().write("b.frag", text).run_capped("compile b.frag --to spirv").fails(1, words);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn the_size_of_a_source() {
    let folder = Folder::new();
    for (name, bytes, words) in
        [("huge.frag", 8 << 30, "at most 16 MB"), ("large.frag", 17 << 20, "limit of 16 MiB")]
    {
        std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
        folder.run_capped(&format!("check {name}")).fails(1, words);
    }
    refuses(&format!("float {};", "a".repeat(2000)), "", "longer than 1024 characters");
}

#[test]
fn nesting_in_every_construct() {
    const DEPTH: usize = 5000;
    let statements =
        ["{", "if (x > 0) ", "if (x > 0) ; else {", "do ", "for (;;) ", "switch (x) { default: "];
    let operands = ["(", "-~", "abs(", "int(", "a[", "int[", "x = ", "x > 0 ? ", "x > 0 ? 1 : ", "x + ("];
    for open in statements.into_iter().chain(operands) {
        refuses("int x, a[2];", &open.repeat(DEPTH), "nested more than 256 levels");
    }
    refuses("vec2 v;", &format!("v{};", ".xy".repeat(DEPTH)), "nested more than 256 levels");
    refuses(&format!("int a[] = {}", "{".repeat(DEPTH)), "", "nested more than 256 levels");
    refuses(&"struct S {".repeat(DEPTH), "", "nested more than 256 levels");
    refuses(&format!("int a{};", "[1]".repeat(DEPTH)), "", "more than 64 levels of arrays");
    refuses(
        "#define F(x) x",
        &format!("{}{}", "F(".repeat(300), ")".repeat(300)),
        "nested more than 256 levels",
    );
}

#[test]
fn macro_bombs() {
    const TOKENS: &str = "more than the limit of 2097152 tokens";
    let wide = lines(9, |n| format!("#define M{n} {}", format!("M{} ", n - 1).repeat(100)));
    refuses(&format!("#define M0 {}\n{wide}", "; ".repeat(1000)), "M9", TOKENS);
    refuses(&format!("#define M0 {}\n{wide}", "a".repeat(100_000)), "M9", TOKENS);
    let glued = "#define GLUE(a) a ## a\n#define TWICE(a) GLUE(a)";
    refuses(glued, &format!("{}x{}", "TWICE(".repeat(60), ")".repeat(60)), TOKENS);
}

#[test]
fn includes() {
    refuses("#include \"b.frag\"", "", "includes itself without end");
    let folder = Folder::new();
    for level in 0..40 {
        folder.write(&format!("{level}.h"), format!("#include \"{}.h\"\n", level + 1).repeat(2));
    }
    folder.write("40.h", "").run_capped("check 0.h --stage frag").fails(1, "at most 10000 `#include` lines");
}

#[test]
fn arrays_constants_and_modules() {
    refuses("mat4 a[2147483647][2147483647];", "", "more than 67108864 numbers");
    let structs = |count| {
        "struct S0 { int a; };\n".to_owned()
            + &lines(count, |n| format!("struct S{n} {{ S{} a, b; }};", n - 1))
    };
    refuses(&structs(60), "", "more than 67108864 numbers");
    refuses(&structs(24), "S24 a, b; a == b;", "more than 262144 steps");
    let constants = lines(16, |n| format!("const S{n} c{n} = S{n}(c{0}, c{0});", n - 1));
    let globals = format!("{}const S0 c0 = S0(1);\n{constants}", structs(16));
    refuses(&globals, &"c16 == c16;".repeat(20_000), "more than 8388608 numbers");

    let header = [0x0723_0203, 0x1_0000, 0, u32::MAX, 0].map(u32::to_le_bytes);
    Folder::new().write("a.spv", header.as_flattened()).run_capped("check a.spv").fails(1, "4194303");
}

#[test]
fn what_a_link_inflates_to() {
    // After this start, each `A` stands for some 770 spaces.
    let link = format!("#1.eNrtwYEAAAAAwyCV-VMe5FUB{}", "A".repeat(2_000_000));
    Folder::new().write("link.txt", link).run_capped("check link.txt").fails(1, "at most 16 MB");
}

#[test]
fn errors_without_end() {
    refuses("", &"int[{}".repeat(30_000), "more than 500 errors");
}
