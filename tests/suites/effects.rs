//! Generated shaders that are thick with side effects inside expressions. Passes that take expressions apart must
//! leave their pictures as they are.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use shaderlens_driver::Format;
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Scene, Shader, Stage, Suite, vulkan};

use crate::{compiler, passes};

const PRELUDE: &str = "#version 300 es
precision highp float;
precision highp int;
out vec4 color;
int g, trail = 1;
int note(int x) { trail = (trail * 31 + x) & 0xffffff; g = (g + x) & 63; return x + 1; }
int swap(inout int x, int y) { int old = x; x = note(y) & 63; return old; }
int both(out int x, inout int y, int z) { y += z; x = y + 1; return note(z); }
int[4] four(int x) { return int[4](note(x), 1, g, 3); }
void main() {
    int a = 1, b = 2, r[4] = int[4](3, 4, 5, 6), fuel = 12;
    ivec4 v = ivec4(7, 8, 9, 10);
    g = int(gl_FragCoord.x);
";

const POSTLUDE: &str = "
    note(a); note(b); note(g);
    for (int i = 0; i < 4; i++) { note(r[i]); note(v[i]); }
    color = vec4(ivec4(trail, trail >> 8, trail >> 16, 255) & 255) / 255.0;
}
";

/// In these forms, `E` stands for an integer, `B` for a condition, `P` for a place and `S` for a statement. A form
/// never depends on the order in which `out` arguments are written, or on when `+=` reads its left side, which
/// GLSL leaves open.
const INTEGERS: &[&str] = &[
    "a",
    "b",
    "g",
    "3",
    "note(E)",
    "(E + E)",
    "(E - E)",
    "(P = E & 63)",
    "P++",
    "--P",
    "(B ? E : E)",
    "(E, E)",
    "swap(P, E)",
    "both(a, v[note(E) & 3], E)",
    "min(E, E)",
    "r[note(g) & 3]",
    "v[b & 3]",
    "ivec3(E, E, E).y",
    "(four(E).length() + E)",
    "int(mat2(vec2(E & 7, 1), float(E & 7), 2.0)[b & 1].x)",
    "(v.x = b = E & 63)",
    "(P += note(2))",
];
const CONDITIONS: &[&str] =
    &["a < b", "g > 20", "(E & 1) == 0", "E < E", "(B && B)", "(B || B)", "(B && B || B)", "(B ? B : B)"];
const PLACES: &[&str] = &["a", "b", "r[E & 3]", "v[E & 3]", "v.wzyx[E & 3]"];
const STATEMENTS: &[&str] = &[
    "note(E);",
    "P = E & 63;",
    "{ int c = E, d = c + E; note(c - d); }",
    "if (B) S else if (B) S else S",
    "if (B && B) note(1); else if (B || B) note(2); else if ((E, B)) note(3); else if ((E, B)) note(4); else if ((E, B)) note(5); else S",
    "for (int i = E & 1; fuel-- > 0 && B; i += (E, 1)) { if (B) continue; note(i); S }",
    "do { if (B) continue; S } while (fuel-- > 0 && B);",
    "while (bool more = fuel-- > 0 && B) { note(int(more)); S }",
    "switch (E & 3) { case 0: note(E); case 1: S break; default: note(E); }",
];

/// Appends `form` with its letters filled in. Once `depth` runs out, only the first forms of a kind are used.
fn expand(form: &str, depth: u32, random: &mut TestRng, text: &mut String) {
    for character in form.chars() {
        let (forms, leaves) = match character {
            'E' => (INTEGERS, 4),
            'B' => (CONDITIONS, 2),
            'P' => (PLACES, 2),
            'S' => (STATEMENTS, 2),
            other => {
                text.push(other);
                continue;
            }
        };
        let count = if depth == 0 { leaves } else { forms.len() };
        expand(forms[random.next_u32() as usize % count], depth.saturating_sub(1), random, text);
    }
}

pub fn case(seed: usize) -> Case {
    let (name, mut text) = (format!("effects.{seed}."), PRELUDE.to_owned());
    expand("    S\n    S\n", 4, &mut passes::random(&name), &mut text);
    Case::new(name, vec![Shader::new(Stage::Fragment, text + POSTLUDE)])
}

#[test]
fn passes_keep_the_order_in_a_few() {
    keep_their_order(16);
}

#[test]
#[ignore = "takes minutes"]
fn passes_keep_the_order_in_many() {
    keep_their_order(300);
}

fn keep_their_order(seeds: usize) {
    Suite::new((0..seeds).map(case)).run(|case| {
        let scene = Scene::covering(32, 1);
        let plain = vulkan::draw(&compiler::spirv(&case.shaders)?, &scene)?;
        let choices = passes::choices(Format::Spirv, &case.name);
        passes::judge_each(&case.shaders, choices, &|draw| draw(&scene)?.matches(&plain, 0.0, 0))
    });
}
