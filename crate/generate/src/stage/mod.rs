//! The `main` of each stage: what it must give in the end, and where its first values come from.

mod interface;

use shaderlens_types::{Precision, Scalar, Type};

pub use self::interface::Varying;
use crate::Feature;
use crate::code::{Expr, braced, scalar_of};
use crate::expr::Want;
use crate::generator::Generator;
use crate::range::Range;
use crate::scope::Storage;
use crate::shape::Demand;
use crate::stmt::Lines;

/// The size of a workgroup.
const GROUP: [u32; 2] = [8, 4];
pub const INVOCATIONS: u32 = GROUP[0] * GROUP[1];

/// The number of values that each component of `pixel` takes.
const LEVELS: f64 = 32.0;

/// What one step in x and in y may add to a component of `pixel`. Each goes through its values in 8 by 8 pixels.
const SLOPES: [[f64; 2]; 8] =
    [[1.0, 4.0], [4.0, 1.0], [3.0, 2.0], [2.0, 3.0], [5.0, 0.0], [0.0, 5.0], [7.0, 1.0], [1.0, 3.0]];

impl Generator {
    /// A fragment shader whose colours lie between 0 and 1, and are right to within `tolerance`.
    pub fn fragment_main(&mut self, tolerance: f64) -> String {
        let colour =
            self.add_output("colour", Type::VEC4, Range::loose(0.0, 1.0, tolerance), Precision::High);
        let start = "vec2 xy = floor(gl_FragCoord.xy);\n".to_owned() + &self.add_pixel();
        let mut lines = Lines::default();
        // Without this, most vertex shaders would have nothing to compute.
        self.add_to(colour, &mut lines, &|this, want| this.read_new(Storage::Input, want));
        let body = self.main_body(&[colour], lines, start);
        if self.rules.is_modern() {
            self.declarations += "layout(location = 0) out vec4 colour;\n";
            return format!("void main() {body}\n");
        }
        // `gl_FragColor` is only `mediump`.
        self.declarations += "vec4 colour;\n";
        format!("void shade() {body}\n\nvoid main() {}\n", braced("shade();\ngl_FragColor = colour;\n"))
    }

    /// A vertex shader that gives what a fragment shader asks of `varyings`.
    pub fn vertex_main(&mut self, varyings: &[Varying]) -> String {
        let mut start = "gl_Position = position;\n".to_owned();
        let mut outputs = Vec::new();
        for &Varying { ref name, ty, range, precision, is_flat } in varyings {
            if is_flat {
                // OpenGL takes a flat value from a triangle's last vertex, and Vulkan from its first.
                let value = self.at_precision(precision, |this| this.uniform_value(ty, range));
                start += &Expr::atom(name).binary("=", value).statement();
            } else {
                outputs.push(self.add_output(name, ty, range, precision));
            }
        }
        format!("void main() {}\n", self.main_body(&outputs, Lines::default(), start))
    }

    /// A compute shader in which each invocation writes elements of its own.
    pub fn compute_main(&mut self, tolerance: f64) -> String {
        let scalar = if self.rules.has(Feature::Unsigned) { Scalar::Uint } else { Scalar::Int };
        let (words, range) = (Type::Vector(scalar, 2), self.any_range(scalar));
        let outputs = [
            self.add_output("words[gl_LocalInvocationIndex]", words, range, Precision::High),
            self.add_output(
                "colours[gl_LocalInvocationIndex]",
                Type::VEC4,
                Range::loose(0.0, 1.0, tolerance),
                Precision::High,
            ),
        ];
        let start = "vec2 xy = vec2(gl_LocalInvocationID.xy);\n".to_owned() + &self.add_pixel();
        let body = self.main_body(&outputs, Lines::default(), start);
        let total = if self.atomic.is_some() { "uint total;\n" } else { "" };
        let members = format!("vec4 colours[{INVOCATIONS}];\n{words} words[{INVOCATIONS}];\n{total}");
        self.declarations +=
            &format!("layout(local_size_x = {}, local_size_y = {}) in;\n", GROUP[0], GROUP[1]);
        self.declarations += &format!("layout(std430, binding = 0) buffer Results {};\n", braced(&members));
        format!("void main() {body}\n")
    }

    /// A function from any bits to others, and a `main` that calls it.
    pub fn donor_main(&mut self) -> String {
        let (ty, full) = (Type::Vector(Scalar::Uint, 4), Range::full(Scalar::Uint));
        self.frame.source = Some(self.add_live("bits".into(), ty, full, Precision::High, Storage::Counter));
        (self.frame.result, self.frame.calls) = (Some(Demand::basic(ty, full, Precision::High)), 1);
        let mut lines = self.function_body(u32::MAX);
        self.declare_locals(&mut lines);
        self.declarations += "layout(location = 0) out vec4 colour;\n";
        let main = braced("colour = vec4(donor(uvec4(gl_FragCoord.xyxy)) & 255u) / 255.0;\n");
        format!("uvec4 donor(uvec4 bits) {}\n\nvoid main() {main}\n", braced(&lines.into_text()))
    }

    fn add_output(&mut self, name: &str, ty: Type, range: Range, precision: Precision) -> usize {
        self.add_live(name.into(), ty, range, precision, Storage::Output)
    }

    /// The variable that makes one invocation differ from the next. It is bounded at any size of picture.
    fn add_pixel(&mut self) -> String {
        let mut slopes = SLOPES;
        self.random.shuffle(&mut slopes);
        let is_whole = self.rules.has(Feature::Bits) && self.random.chance(65);
        let ty = if is_whole { Type::Vector(Scalar::Int, 4) } else { Type::VEC4 };
        let [x, y] =
            [0, 1].map(|axis| Expr::constant(ty, &[0, 1, 2, 3].map(|component| slopes[component][axis])));
        let (range, value) = match is_whole {
            true => (
                Range::whole(0.0, LEVELS - 1.0),
                format!("(int(xy.x) * {x} + int(xy.y) * {y}) & {}", LEVELS - 1.0),
            ),
            false => (
                Range::exact(0.0, 1.0 - 1.0 / LEVELS, 1.0 / LEVELS),
                format!("fract((xy.x * {x} + xy.y * {y}) * {})", 1.0 / LEVELS),
            ),
        };
        self.frame.source = Some(self.add_live("pixel".into(), ty, range, Precision::High, Storage::Counter));
        format!("{ty} pixel = {value};\n")
    }

    /// Puts a statement before `lines` that adds what `term` gives to an output.
    fn add_to(
        &mut self,
        output: usize,
        lines: &mut Lines,
        term: &dyn Fn(&mut Self, Want) -> Option<Expr>,
    ) -> Option<()> {
        let (place, precision) = (self.whole(output), self.owner(output).precision);
        let scalar = scalar_of(place.ty);
        let (update, term) = self.at_precision(precision, |this| {
            let update = this.plan_sum(scalar, this.cells[output].range?, 1)?;
            let range = this.before_rounding(update.operand, 1.0)?;
            Some((update, term(this, Want { ty: place.ty, scalar, range, depth: 0 })?))
        })?;
        let (target, ()) = self.write(place, Some(update.before), false, |_| ());
        lines.prepend(target.binary(update.operator, term).statement());
        Some(())
    }

    /// The block of `main`, from `start` to `lines`.
    fn main_body(&mut self, outputs: &[usize], mut lines: Lines, start: String) -> String {
        if let Some(&output) = outputs.first() {
            let global =
                (self.rules.has(Feature::Globals) && self.random.chance(50)).then(|| self.add_global());
            if let Some(global) = global {
                self.add_to(output, &mut lines, &|this, want| this.read_as(global, want));
            }
            self.add_statements(&mut lines, u32::MAX, true);
            // Nothing may read an output before its first value.
            let outputs = self.visible(Storage::Output);
            outputs.iter().for_each(|&output| self.hide(output));
            self.write_outputs(&outputs, &mut lines);
            self.declare_locals(&mut lines);
            // A global that is the same in all invocations would make much else so too.
            if let Some((global, range)) = global.and_then(|global| Some((global, self.cells[global].range?)))
            {
                self.frame.preferred = self.frame.source;
                lines.prepend(self.assign(self.whole(global), range, true, 1).statement());
            }
        }
        lines.prepend(start);
        braced(&lines.into_text())
    }

    fn add_global(&mut self) -> usize {
        let (name, scalar) = (self.name("g"), self.any_scalar());
        let (ty, range) = (Type::vector(scalar, self.random.pick(&[1, 1, 1, 2])), self.any_range(scalar));
        self.add_live(name, ty, range, Precision::High, Storage::Global)
    }

    /// Declares what is still in sight at the start of a function that has no parameters to make of it.
    fn declare_locals(&mut self, lines: &mut Lines) {
        self.frame.is_closed = true;
        while let Some(&local) = self.visible(Storage::Local).first() {
            self.frame.preferred = self.frame.source.filter(|_| self.random.chance(70));
            lines.prepend(self.declaration(local));
        }
    }
}
