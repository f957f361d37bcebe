//! Seeded compute shaders that are full of control flow, calls and aggregates, and are steered by run-time values.
//!
//! They compute with integers, initialise everything, mask each index and bound each loop, so they have one result.

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Shader, Stage};

use crate::passes::random;

const HEADER: &str = "#version 450
layout(local_size_x = 16) in;
struct Pair { int n; ivec2 v; int list[2]; };
struct Result { ivec4 vector; int cells[4]; int sum; };
layout(std430, binding = 0) buffer Data { int seed; Result results[16]; };
#define OUT results[gl_LocalInvocationIndex]
int g = 3;
int table[4] = int[](5, 1, 8, 2);
";

/// What every function has besides `x`, `y` and `w`.
const LOCALS: &str = "int a = x + 1, b = 2; bool flag = false; ivec4 v = ivec4(x, y, 1, 2);
int list[4] = int[](x, 1, y, 3); Pair pair = Pair(y, w.xy, int[](4, x));\n";

const TOTAL: &str =
    "a + 3 * b + int(flag) + v.x + 5 * v.w + list[1] + 7 * list[2] + pair.n + pair.v.y + pair.list[0]";

const FUNCTIONS: usize = 3;

/// In a template, `$I`, `$B`, `$V` and `$K` stand for an integer, a boolean, a vector and a small constant, `$P`
/// for a place, `$C` for a counter, `$F` for a call and `$S` for statements.
const INTEGERS: &str = "x|y|a|b|g|$K|$K|$K|$C|$C|$P|v.y|w.z|seed|($I + $I)|($I - $I)|($I * $K)|($I ^ $I)|($I & $I)|($I >> 1)|(-$I)|($B ? $I : $I)|\
    int($B)|$V.x|$V.w|$V[$I & 3]|min($I, $I)|int(uint($I) / 4u)|int(uint($I) % 3u)|$F";
const BOOLEANS: &str = "flag|true|false|($I < $I)|($I == $K)|(($I & 1) == 0)|((x & 2) != 0)|(($I & 3) > 0)|($C > 1)|($B && $B)|($B or $B)|!$B|all(lessThan($V, $V))";
const VECTORS: &str = "v|w|v|OUT.vector|ivec4($I)|ivec4($I, $K, $I, b)|ivec4($V.zx, pair.v)|ivec4($V.xyz, $I)|$V.wzyx|$V.xxzw|($V + $V)|($V * $K)|($B ? $V : $V)";
const PLACES: &str = "a|a|b|b|y|g|v.x|v.z|w.y|list[1]|list[$C & 3]|list[$I & 3]|pair.n|pair.v.y|pair.list[0]|pair.list[$C & 1]|\
    table[$I & 3]|OUT.cells[$I & 3]|OUT.cells[2]|OUT.vector.y";
const SIMPLE: &str = "$P = $I;|$P = $I;|$P += $I;|$P ^= $I;|$P++;|flag = $B;|v = $V;|w += $V;|v.zx = $V.xy;|w.xyz = $V.wzy;|OUT.vector = $V;|$F;|\
    pair = Pair($I, $V.yw, pair.list);|if ($B) pair = Pair($K, pair.v.yx, int[]($I, b));|list = table;|{ int t = a; a = b; b = t; }";
const COMPOUND: &str =
    "if ($B) { $S }|if ($B) { $S }|if ($B) { $S } else { $S }|if ($B) { $S } else if ($B) { $S } else { $S }";
const SWITCHES: &str = "switch ($I & 3) { case 0: $S case 1: $S break; default: $S break; case 3: $S }|switch ($K) { case 1: $S break; case 2: $S }|\
    switch ($I) { default: $S }";
/// `#` is the loop's own counter.
const LOOPS: &str = "for (int # = 0; # < $K; #++) { $S }|for (int # = 3; # > 0; # -= 2) { $S }|for (int # = 0; # < (x & 3); #++) { $S }|\
    for (int # = 0; # < 3 && $B; #++, b += $I) { $S }|{ int # = 0; do { #++; $S } while (# < $K); }|{ int # = 0; do { $S } while (false); }|\
    { int # = 0; while (true) { if (#++ >= 2) break; $S } }|{ int # = 1; while (true) { $S break; } }";

#[derive(Clone, Copy)]
struct Scope {
    /// How many functions can be called. It is [`FUNCTIONS`] in `main`.
    callees: usize,
    depth: usize,
    loops: usize,
    can_break: bool,
}

struct Generator(TestRng);

impl Generator {
    fn pick(&mut self, choices: &'static str, count: usize) -> &'static str {
        let choices: Vec<_> = choices.split('|').take(count).collect();
        choices[self.0.random_range(0..choices.len())]
    }

    /// One of `choices`. Deep in an expression that is one of the first `leaves`, which do not nest.
    fn expression(&mut self, choices: &'static str, leaves: usize, scope: Scope, nesting: usize) -> String {
        let template = self.pick(choices, if nesting < 3 { usize::MAX } else { leaves });
        self.fill(template, scope, nesting + 1)
    }

    fn fill(&mut self, template: &str, scope: Scope, nesting: usize) -> String {
        let template =
            template.replace('#', &format!("i{}", scope.loops.saturating_sub(1))).replace(" or ", " || ");
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &match &piece[..1] {
                "I" => self.expression(INTEGERS, 10, scope, nesting),
                "B" => self.expression(BOOLEANS, 3, scope, nesting),
                "V" => self.expression(VECTORS, 4, scope, nesting),
                "P" => self.expression(PLACES, 10, scope, nesting),
                "K" => self.0.random_range(0..5).to_string(),
                "C" if scope.loops > 0 => format!("i{}", self.0.random_range(0..scope.loops)),
                "F" if scope.callees > 0 => {
                    let (callee, place) =
                        (self.0.random_range(0..scope.callees), self.pick("a|b|g|list[$I & 3]", 4));
                    self.fill(&format!("f{callee}($I, {place}, v)"), scope, nesting + 1)
                }
                "S" => self.statements(scope, 2),
                _ => "x".into(),
            };
            text += &piece[1..];
        }
        text
    }

    fn statements(&mut self, scope: Scope, most: usize) -> String {
        (0..self.0.random_range(1..=most)).map(|_| self.statement(scope) + "\n").collect()
    }

    fn statement(&mut self, scope: Scope) -> String {
        let inner = Scope { depth: scope.depth + 1, ..scope };
        let (choices, scope) = match self.0.random_range(0..if scope.depth < 3 { 12 } else { 7 }) {
            0 if scope.can_break => ("if ($B) break;|if ($B) { $P = $I; break; }|break;", scope),
            // The one loop that only its last statement ends has a counter that stays 1.
            1 if scope.loops > 0 => ("if (# != 1 && $B) continue;", scope),
            2 if scope.callees == FUNCTIONS && scope.depth > 1 => {
                ("if ($B) { OUT.sum = $I; return; }", scope)
            }
            2 if scope.callees < FUNCTIONS && scope.depth > 0 => ("if ($B) return $I;|return $I;", scope),
            7 | 8 => (COMPOUND, inner),
            9 => (SWITCHES, Scope { can_break: true, ..inner }),
            10 | 11 => (LOOPS, Scope { can_break: true, loops: scope.loops + 1, ..inner }),
            _ => (SIMPLE, scope),
        };
        let template = self.pick(choices, usize::MAX);
        self.fill(template, scope, 0)
    }

    fn shader(&mut self) -> String {
        let mut text = HEADER.to_owned();
        let scope = |callees| Scope { callees, depth: 0, loops: 0, can_break: false };
        for index in 0..FUNCTIONS {
            let body = self.statements(scope(index), 3);
            let result = self
                .pick("return $I;|if ($B) return $I; return a + b;|if ($B) return $I; else return $I;", 3);
            let result = self.fill(result, scope(0), 0);
            text += &format!(
                "int f{index}(int x, inout int y, inout ivec4 w) {{\n{LOCALS}{body}y += {TOTAL};\n{result}\n}}\n"
            );
        }
        let start = "int x = int(gl_LocalInvocationIndex) + seed, y = x * x; ivec4 w = ivec4(7, x, y, 0);\n";
        let body = self.statements(scope(FUNCTIONS), 5);
        text + &format!(
            "void main() {{\n{start}{LOCALS}b = f2(x, a, w);\n{body}OUT.sum = {TOTAL} + y + g + table[x & 3];\nOUT.vector += w;\n}}\n"
        )
    }
}

/// The program for `seed`.
pub fn program(seed: usize) -> Case {
    let name = format!("optimiser.random-{seed}");
    let text = Generator(random(&name)).shader();
    Case::new(name, vec![Shader::new(Stage::Compute, text)])
}
