//! The state of the generation of one stage.

use shaderlens_base::Stage;
use shaderlens_types::{Precision, Scalar};

use crate::function::Function;
use crate::range::Range;
use crate::rules::Rules;
use crate::scope::{Cell, Frame, Use, Variable};
use crate::shape::Shape;
use crate::{Budget, Feature, Random, Texture};

/// How often any statement may run in one invocation.
const MOST_REPEATS: u32 = 32;

pub struct Generator {
    pub random: Random,
    pub rules: Rules,
    pub budget: Budget,
    pub stage: Stage,
    pub variables: Vec<Variable>,
    pub cells: Vec<Cell>,
    /// The cells that every function sees.
    pub outer_cells: Vec<usize>,
    pub frame: Frame,
    /// The members of each struct.
    pub structs: Vec<Vec<Shape>>,
    /// Each comes after those that it calls.
    pub functions: Vec<Function>,
    pub textures: Vec<Texture>,
    /// Lines that declare what is no [`Variable`].
    pub declarations: String,
    /// What is left of the budget.
    pub statements_left: u32,
    pub uniform_scalars_left: u32,
    pub inputs_left: u32,
    /// Counts up, to tell which expressions were generated since when.
    pub clock: u32,
    /// Whether later code takes a derivative or meets a barrier, so that no invocation may leave before it.
    pub needs_every_invocation: bool,
    /// The atomic function of the stage. Two different ones would not commute.
    pub atomic: Option<&'static str>,
    names: u32,
}

impl Generator {
    pub fn new(random: Random, rules: Rules, budget: Budget, stage: Stage) -> Self {
        Self {
            random,
            rules,
            budget,
            stage,
            variables: Vec::new(),
            cells: Vec::new(),
            outer_cells: Vec::new(),
            frame: Frame { repeats: 1, most_repeats: MOST_REPEATS, allowed: Use::Write, ..Frame::default() },
            structs: Vec::new(),
            functions: Vec::new(),
            textures: Vec::new(),
            declarations: String::new(),
            statements_left: budget.statements,
            uniform_scalars_left: budget.uniform_scalars,
            inputs_left: budget.inputs,
            clock: 0,
            needs_every_invocation: false,
            atomic: None,
            names: 0,
        }
    }

    /// A new name. Those of a vertex shader differ from those of its fragment shader.
    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        let stage = if self.stage == Stage::Vertex { "v" } else { "" };
        format!("{stem}{stage}{}", self.names)
    }

    /// Runs `generate` for code that is computed with `precision`.
    pub fn at_precision<T>(&mut self, precision: Precision, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.rules.precision, precision);
        let result = generate(self);
        self.rules.precision = outer;
        result
    }

    /// A precision for a new variable that the expression in hand reads.
    pub fn precision_for_read(&mut self) -> Precision {
        if self.random.chance(40) { Precision::High } else { self.rules.precision }
    }

    /// An exact range with room for many values, for an operand of which nothing else is asked.
    pub fn any_range(&mut self, scalar: Scalar) -> Range {
        if scalar == Scalar::Bool {
            return Range::BOOL;
        }
        let may_wrap = self.rules.has(Feature::Bits) && self.rules.precision == Precision::High;
        if scalar != Scalar::Float && may_wrap && self.random.chance(30) {
            return Range::full(scalar);
        }
        let steps = self.random.pick(&[15.0, 31.0, 63.0, 64.0, 127.0, 255.0]);
        let is_signed = scalar != Scalar::Uint && self.random.chance(45);
        let low = if is_signed { -(steps / 2.0_f64).floor() } else { 0.0 };
        let step = if scalar == Scalar::Float {
            self.random.pick(&[1.0, 0.25, 0.125, 0.0625, 0.015625])
        } else {
            1.0
        };
        let range = Range::exact(low * step, (low + steps) * step, step);
        self.rules.admit(scalar, range).unwrap_or(Range::exact(-1.0, 1.0, 1.0 / 16.0))
    }

    /// A number in `range`.
    pub fn number_in(&mut self, range: Range) -> f64 {
        let share = self.random.fraction();
        if range.is_exact() {
            // Optimisers have their rules, and their faults, for the simplest numbers.
            let simple = Range::point(self.random.pick(&[0.0, 1.0, -1.0, 2.0, range.low, range.high]));
            let is_simple = range.contains(simple) && self.random.chance(8);
            return if is_simple {
                simple.low
            } else {
                range.low + (share * (range.steps() + 1.0)).floor() * range.step
            };
        }
        let number = range.low + share * range.width();
        let decimal = (number * 1000.0).round() / 1000.0;
        if range.low <= decimal && decimal <= range.high { decimal } else { range.low }
    }
}
