//! GLSL from trees as the front end makes them.

use insta::assert_snapshot;
use shaderlens_print::Options;

use crate::Parsed;

pub const COMMENTED: &str = r"#version 300 es
// Licence: é

precision mediump float; // for speed
/** A light.
 *  It shines. */
struct Light { // after the brace
  // before a member
  vec3 colour; // after a member

  float power, range;
  // at the end
};
uniform Light light; out vec4 result;
const mat2 turn = mat2(
   0., 1., // first column
   // between columns
   -1., 0.);
float scale(float x, // how much
            float y /* unused */) { return x /* inside */ * 2.; }

// The entry point.
void main() {
  float a = 1.; // one

  if (a > 0.) a++; // braceless
  // before else
  else { /* empty */ }
  for (int i = 0; i < 2; i++) // after the header
  {
     a += scale(a, a)
        + 1.; // continued \
     still the comment
  } // after the loop
  switch (int(a)) { // cases
    // zero
    case 0: break;
    default: /* other */ discard;
  }
  do a--; /* between */ while (a > 0.); // done
  result = vec4(light.colour, a);
  // last words
}
// the end
";

fn body(statements: &str) -> String {
    let text =
        format!("#version 450\nint a, b, c; float x; vec2 v; bool p, q;\nvoid main() {{ {statements} }}");
    let printed = Parsed::valid(&text).stable_glsl();
    let lines = printed.lines().skip_while(|line| !line.starts_with("void main")).skip(1);
    lines.filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>().join("\n")
}

#[test]
fn comments_stay_where_they_were() {
    assert_snapshot!(Parsed::valid(COMMENTED).stable_glsl());
}

#[test]
fn compact_text() {
    assert_snapshot!(Parsed::valid(COMMENTED).compact());
}

#[test]
fn only_needed_parentheses() {
    let source = "a = ((a + b) * (c)) - (b - c) - (a * b); a = (a, b); x = (1.).x + (-v).y + -(-x) - (--x);
        a = (p ? (a = 1) : (q ? b : c)); p = (p ? q : p) ? !(a < b) : (a == b); a = (a++) + (+b); (a = b), c;";
    assert_snapshot!(body(source), @r"
    a = (a + b) * c - (b - c) - a * b;
    a = (a, b);
    x = (1.).x + (-v).y + - -x - --x;
    a = p ? a = 1 : q ? b : c;
    p = (p ? q : p) ? !(a < b) : a == b;
    a = a++ + +b;
    a = b, c;
    ");
}

#[test]
fn spellings_and_implicit_conversions_stay() {
    assert_snapshot!(body("x = 1 + 0x1F * 1e0f + .5 + 017; v = pow(v, ivec2(2));"), @r"
    x = 1 + 0x1F * 1e0f + .5 + 017;
    v = pow(v, ivec2(2));
    ");
}

#[test]
fn else_cannot_dangle() {
    assert_snapshot!(body("if (p) { if (q) a = 1; } else a = 2; while (p);"), @r"
    if (p) {
        if (q) {
            a = 1;
        }
    } else {
        a = 2;
    }
    while (p) {}
    ");
}

#[test]
fn declarations() {
    let source = "#version 460
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_control_flow_attributes : enable
        #pragma optimize(off)
        layout(row_major) uniform;
        layout(constant_id = 3) const int N = 2;
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430) readonly buffer Node { Node next; float values[]; };
        layout(set = 1, binding = 2) uniform Data { mat3 a; layout(column_major, offset = 64) mat2 b[N + 1]; Node head; };
        layout(location = 0) centroid flat in ivec2 cell; layout(location = 0) out vec4 colour; invariant colour;
        struct { int a; } anonymous; float late[]; float late[3];
        float[2] pair(const in float, inout mediump vec2 v[2]);
        void main() { float list[2][2] = {{1, 2}, {3, 4}}; [[unroll]] for (; bool go = head.next.values[1] > 0.0;) break; }";
    assert_snapshot!(Parsed::valid(source).stable_glsl());
}

#[test]
fn long_chains_wrap() {
    let sum = vec!["x"; 10_000].join(" + ");
    let arms = vec!["if (p) a++;"; 2_000].join(" else ");
    let printed = body(&format!("x = {sum}; {arms}"));
    assert_eq!(printed.matches('x').count(), 10_001);
    assert!(printed.lines().all(|line| line.len() < 110 && !line.starts_with("     ")));
}

#[test]
fn statements_and_expressions_map_to_their_source() {
    let Parsed { ast, sources, .. } = Parsed::valid("void main() { gl_FragColor.x=(1.+2.)*3.; }");
    let listing = shaderlens_print::glsl(&ast, &sources, &Options::default());
    let pairs = listing.map.iter().map(|mapping| {
        (&listing.text[mapping.start as usize..mapping.end as usize], sources.text(mapping.source))
    });
    let rows: Vec<_> =
        pairs.filter(|(text, _)| !text.contains('\n')).map(|(a, b)| format!("{a}  <-  {b}")).collect();
    assert_snapshot!(rows.join("\n"));
}
