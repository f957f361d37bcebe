//! Long shaders are accepted, and deep or huge ones are refused with one error.

use shaderlens_base::limits::{DIAGNOSTICS, NESTING, TYPE_NESTING};

use crate::{es3, messages};

fn around(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn length_is_not_depth() {
    let sum = format!("x = x{};", " + x * 2.0".repeat(10_000));
    let literals = format!("x = 1.0{} + x;", " + 1.0".repeat(10_000));
    let chain = format!("{} x = 0.0;", "if (x < 1.0) x = 2.0; else ".repeat(2_000));
    let commas = format!("x++{};", ", x++".repeat(10_000));
    assert_eq!(messages(&es3("float x;", &[sum, literals, chain, commas].concat())), [""; 0]);

    let prototypes: String = (0..10_000).map(|index| format!("void f{index}();")).collect();
    let calls: String = (1..10_000).map(|index| format!("void f{}() {{ f{index}(); }}", index - 1)).collect();
    assert_eq!(messages(&es3(&(prototypes + &calls), "f0();")), [""; 0]);
}

#[test]
fn nesting_is_limited() {
    let shapes: [fn(usize) -> String; 9] = [
        |depth| around("(", "x", ")", depth) + ";",
        |depth| around("sin(", "x", ")", depth) + ";",
        |depth| around("- ", "x;", "", depth),
        |depth| around("x = ", "x;", "", depth),
        |depth| around("true ? x : ", "x;", "", depth),
        |depth| around("", "vec2(x)", ".xy", depth) + ";",
        |depth| around("{", "", "}", depth),
        |depth| around("if (true) {", "", "}", depth),
        |depth| around("while (false) ", ";", "", depth),
    ];
    for shape in shapes {
        assert_eq!(messages(&es3("float x;", &shape(NESTING - 4))), [""; 0], "{}", shape(2));
        for depth in [NESTING + 1, 20_000] {
            let found = messages(&es3("float x;", &shape(depth)));
            assert_eq!(
                found,
                ["this is nested more than 256 levels deep, which is the limit"],
                "{}",
                shape(2)
            );
        }
    }
}

#[test]
fn types_and_constants_are_limited() {
    let only = |declarations: String| messages(&es3(&declarations, "")).join("\n");
    let structs = |members: &str, count: usize| {
        let nested = (1..count).map(|index| format!("struct S{index} {{ S{} {members}; }};", index - 1));
        format!("struct S0 {{ float a; }}; {}", nested.collect::<String>())
    };
    assert_eq!(only(structs("a", TYPE_NESTING)), "");
    assert_eq!(
        only(structs("a", 1_000)),
        "this type has more than 64 levels of arrays and structs, which is the limit"
    );
    assert_eq!(only(structs("a, b", 60)), "this type holds more than 67108864 numbers, which is the limit");
    assert_eq!(
        only("mat4 a[2147483647];".into()),
        "this type holds more than 67108864 numbers, which is the limit"
    );
    let doubling: String = (1..26).map(|n| format!("const S{n} c{n} = S{n}(c{0}, c{0});", n - 1)).collect();
    let constants = format!("{} const S0 c0 = S0(1.0); {doubling}", structs("a, b", 26));
    assert_eq!(only(constants), "the shader's constants hold more than 8388608 numbers, which is the limit");
}

#[test]
fn errors_are_limited() {
    let found = messages(&es3("", &"unknown;".repeat(5_000)));
    assert_eq!(found.len(), DIAGNOSTICS + 1);
    assert_eq!(found[DIAGNOSTICS], "more than 500 errors; the rest are not shown");
}

#[test]
fn many_members_and_overloads_are_all_found() {
    let each = |line: fn(usize) -> String| (0..200).map(line).collect::<String>();
    let overloads = each(|n| format!("struct S{n} {{ float a; }}; S{n} f(S{n} s) {{ return s; }}"));
    let members = each(|n| format!("S{n} m{n};"));
    let uses = each(|n| format!("all.m{n} = f(all.m{n});"));
    assert_eq!(
        messages(&es3(&format!("{overloads} struct All {{ {members} }};"), &format!("All all; {uses}"))),
        [""; 0]
    );
    let repeated = format!("{overloads} struct All {{ {members} int m7; }};");
    assert_eq!(messages(&es3(&repeated, "")), ["there is already a member called `m7`"]);
}
