//! Functions. One is generated where it is first called, to give what that call needs. The variables that are
//! still live at its start become its parameters, and so demands on the caller.

use std::mem;

use shaderlens_types::{Direction, Precision, Type};

use crate::Feature;
use crate::code::{Expr, braced, scalar_of};
use crate::expr::Want;
use crate::generator::Generator;
use crate::place::{Part, Place, Swizzle};
use crate::range::Range;
use crate::scope::{Frame, Storage, Use};
use crate::shape::Demand;
use crate::stmt::Lines;

/// The most calls on the way from `main` to a function.
const MOST_CALLS: u32 = 3;
/// The most `in` parameters.
const MOST_INPUTS: usize = 4;
/// The most statements that a function may run for one call of an earlier one, in all passes of its loops.
const MOST_WORK: u32 = 100;
/// The latest functions are those that are called again.
const RECENT: usize = 8;

#[derive(Clone)]
struct Parameter {
    direction: Direction,
    /// What it must be at the start.
    entry: Demand,
    /// The type and the range of what it gives back.
    exit: Option<(Type, Range)>,
}

pub struct Function {
    name: String,
    parameters: Vec<Parameter>,
    result: Option<Demand>,
    /// What it does with the globals.
    used: Use,
    /// The statements that a call may run.
    work: u32,
    pub text: String,
}

impl Generator {
    /// A call whose result is what is wanted.
    pub fn call(&mut self, want: Want) -> Option<Expr> {
        if let Some(expr) = self.random.chance(65).then(|| self.call_old(Some(want))).flatten() {
            return Some(expr);
        }
        let has_effects = self.rules.has(Feature::Effects) && self.random.chance(30);
        let places = if has_effects { self.output_places() } else { Vec::new() };
        self.call_new(Some(Demand::basic(want.ty, want.range, self.rules.precision)), &places)
    }

    pub fn call_statement(&mut self) -> Option<String> {
        let old = self.random.chance(40).then(|| self.call_old(None)).flatten();
        let call = old.or_else(|| {
            let places = self.output_places();
            (!places.is_empty()).then(|| self.call_new(None, &places))?
        });
        call.map(Expr::statement)
    }

    /// Places that a call can write, and that do not overlap.
    fn output_places(&mut self) -> Vec<Place> {
        let mut places: Vec<Place> = Vec::new();
        for _ in 0..self.random.between(1, 2) {
            let Some(cell) = self.live_cell(&|this, cell| this.may_pass_out(cell, &places)) else { break };
            match self.cells[cell].leaf.ty {
                Type::Vector(scalar, size)
                    if self.random.chance(50) && !self.cells[cell].leaf.is_in_array() =>
                {
                    let (components, half) = (
                        self.shuffled(size, self.cells[cell].live),
                        self.random.between(1, (size / 2).into()) as u8,
                    );
                    let place = |own| Place {
                        cell,
                        part: Part::Swizzle(Swizzle::new(own, half)),
                        ty: Type::vector(scalar, half),
                    };
                    places.extend(components.chunks(half.into()).take(2).map(place));
                }
                _ => places.push(self.live_part(cell)),
            }
        }
        places
    }

    /// A global is left out, since the function may read it while it holds a copy.
    fn may_pass_out(&self, cell: usize, others: &[Place]) -> bool {
        let is_other = |place: &Place| self.cells[place.cell].variable == self.cells[cell].variable;
        self.owner(cell).storage != Storage::Global && !others.iter().any(is_other)
    }

    fn globals(&self) -> Vec<usize> {
        let variables = self.outer_cells.iter().map(|&cell| self.cells[cell].variable);
        variables.filter(|&variable| self.variables[variable].storage == Storage::Global).collect()
    }

    /// What a function that is called here may do with the globals.
    fn allowed_in_call(&self) -> Use {
        let most = if self.rules.has(Feature::Effects) { Use::Write } else { Use::Read };
        self.globals().into_iter().map(|global| self.allowed(global)).fold(most, Use::min)
    }

    /// Calls a recent function again: for its result if one is wanted, or else for what it writes.
    fn call_old(&mut self, want: Option<Want>) -> Option<Expr> {
        let count = self.functions.len();
        let position = count.checked_sub(1 + self.random.below(count.min(RECENT) as u32) as usize)?;
        let function = &self.functions[position];
        let exits: Vec<_> = function.parameters.iter().filter(|it| it.exit.is_some()).cloned().collect();
        let has_effects = !exits.is_empty() || function.used == Use::Write;
        let is_apt =
            if want.is_some() { !has_effects || self.rules.has(Feature::Effects) } else { has_effects };
        (is_apt
            && function.used <= self.allowed_in_call()
            && function.work * self.frame.repeats <= MOST_WORK)
            .then_some(())?;
        let fit = match (want, function.result.clone()) {
            (None, _) => None,
            (Some(want), result) => {
                let result = result.filter(|result| result.precision >= self.rules.precision)?;
                let ty = result.shape.as_basic().filter(|&ty| ty == want.ty.with_scalar(scalar_of(ty)))?;
                let fit = self.fit(scalar_of(ty), result.ranges[0]?, want)?;
                Some((Some(fit).filter(|fit| fit.is_empty() || !want.is_matrix())?, want.size()))
            }
        };
        (exits.is_empty() || !self.frame.is_closed).then_some(())?;
        let mut places = Vec::new();
        for parameter in &exits {
            places.push(self.place_for_old(parameter, &places)?);
        }
        let call = self.call_with(position, &places, want.is_none() || self.is_certain());
        Some(fit.into_iter().fold(call, |call, (fit, size)| fit.apply(call, size)))
    }

    /// A live place that takes what `parameter` gives back, or else a new variable that nothing reads.
    fn place_for_old(&mut self, parameter: &Parameter, others: &[Place]) -> Option<Place> {
        let ((ty, exit), entry) = (parameter.exit?, parameter.entry.ranges[0]?);
        let suits = |this: &Self, cell: usize| {
            let may_enter = |range| entry.contains(range) || this.may_narrow_before_write(cell);
            let takes = this.cells[cell].range.is_some_and(|range| range.contains(exit) && may_enter(range));
            let is_precise = this.owner(cell).precision >= parameter.entry.precision;
            this.cells[cell].leaf.ty == ty && takes && is_precise && this.may_pass_out(cell, others)
        };
        let cell = self.live_cell(&suits).or_else(|| {
            (self.frame.loops == 0 || entry == exit).then_some(())?;
            let name = self.name("v");
            let cell = self.add_live(name, ty, exit, parameter.entry.precision, Storage::Local);
            self.cells[cell].live = 0;
            Some(cell)
        })?;
        Some(self.whole(cell))
    }

    /// Generates a function that gives `result` and writes `places`, and calls it.
    pub fn call_new(&mut self, result: Option<Demand>, places: &[Place]) -> Option<Expr> {
        (self.statements_left > 0 && self.frame.calls < MOST_CALLS && !self.frame.is_closed).then_some(())?;
        self.statements_left -= 1;
        let output = |place: &Place| {
            let (range, precision) = (self.cells[place.cell].range?, self.owner(place.cell).precision);
            // Two parts of one cell could be asked for ranges that do not meet.
            let is_alone = places.iter().filter(|other| other.cell == place.cell).count() == 1;
            Some((place.ty, range, precision, is_alone && self.may_narrow_before_write(place.cell)))
        };
        let outputs: Vec<_> = places.iter().map(output).collect::<Option<_>>()?;
        let is_certain = result.is_none() || self.is_certain();
        let frame = Frame {
            result,
            calls: self.frame.calls + 1,
            repeats: 1,
            most_repeats: self.frame.most_repeats / self.frame.repeats,
            allowed: self.allowed_in_call(),
            ..Frame::default()
        };
        let caller = mem::replace(&mut self.frame, frame);
        let mut exits = Vec::new();
        for (ty, range, precision, may_narrow) in outputs {
            let name = self.name("p");
            let cell = self.add_live(name, ty, range, precision, Storage::Output);
            if !may_narrow {
                self.settle(cell);
            }
            exits.push((self.cells[cell].variable, Some((ty, range))));
        }
        let function = self.at_precision(Precision::High, |this| this.define(exits));
        self.frame = caller;
        self.functions.push(function);
        Some(self.call_with(self.functions.len() - 1, places, is_certain))
    }

    /// The statements of the function in hand, but for the declarations at its start.
    pub fn function_body(&mut self, count: u32) -> Lines {
        let mut lines = Lines::default();
        if let Some(result) = self.frame.result.clone() {
            let depth = self.any_depth();
            lines.prepend(format!("return {};\n", self.value(&result, depth)));
        }
        self.add_statements(&mut lines, count, true);
        self.frame.is_closed = true;
        lines
    }

    /// Generates the function in hand. `parameters` are the variables of its outputs, with their types and ranges.
    fn define(&mut self, mut parameters: Vec<(usize, Option<(Type, Range)>)>) -> Function {
        let count = self.random.between(parameters.len() as u32, 4);
        let mut lines = self.function_body(count);
        // A local that is declared first can be computed from the parameters.
        while let locals = self.visible(Storage::Local)
            && let dead = locals.iter().find(|&&local| !self.is_live(local))
            && let Some(&local) = dead.or(locals.get(MOST_INPUTS))
        {
            lines.prepend(self.declaration(local));
        }
        let inputs = self.visible(Storage::Local);
        for &input in &inputs {
            let position = self.random.below(parameters.len() as u32 + 1);
            parameters.insert(position as usize, (input, None));
        }
        let mut spelt = Vec::new();
        let mut parameter = |(variable, exit): (usize, Option<_>)| {
            let direction = match exit {
                None => Direction::In,
                Some(_) if self.is_live(variable) => Direction::InOut,
                Some(_) => Direction::Out,
            };
            let entry = self.demand_of(variable);
            let qualifier = if exit.is_some() { format!("{direction} ") } else { String::new() };
            spelt.push(qualifier + &entry.shape.declare(entry.precision, &self.variables[variable].name));
            Parameter { direction, entry, exit }
        };
        let parameters = parameters.into_iter().map(&mut parameter).collect();
        let (name, result) = (self.name("f"), self.frame.result.take());
        let returned = |result: &Demand| {
            let precision = if result.shape.takes_precision() { result.precision } else { Precision::High };
            result.shape.declare(precision, "")
        };
        let returned = result.as_ref().map_or("void".to_owned(), returned);
        let text = format!("{returned} {name}({}) {}\n", spelt.join(", "), braced(&lines.into_text()));
        Function { name, parameters, result, used: self.frame.used, work: self.frame.work + 1, text }
    }

    /// The call of a function, whose outputs go to `places`. Arguments are evaluated in their order.
    fn call_with(&mut self, position: usize, places: &[Place], is_certain: bool) -> Expr {
        let function = &self.functions[position];
        let (name, parameters, used) = (function.name.clone(), function.parameters.clone(), function.used);
        self.frame.work += function.work * self.frame.repeats;
        self.globals()
            .into_iter()
            .filter(|_| used > Use::None)
            .for_each(|global| self.note_use(global, used));
        // All outputs are written after all arguments are read.
        for &place in places {
            self.note_write(place.cell, if is_certain { self.cover(place) } else { 0 });
        }
        for (parameter, &place) in parameters.iter().filter(|it| it.exit.is_some()).zip(places) {
            let held = self.cells[place.cell].range;
            let entry = parameter.entry.ranges[0].filter(|_| parameter.direction == Direction::InOut);
            if let Some(range) =
                entry.and_then(|entry| held.map_or(Some(entry), |held| held.intersect(entry)))
            {
                self.require(place, range);
            }
        }
        let locked = self.frame.locked.len();
        self.frame.locked.extend(places.iter().map(|place| self.cells[place.cell].variable));
        let (mut places, mut arguments) = (places.iter().rev(), Vec::new());
        for parameter in parameters.iter().rev() {
            let depth = self.random.below(2);
            arguments.push(match parameter.exit.and_then(|_| places.next()) {
                Some(&place) => self.unordered(|this| this.spell(place)),
                None => self.value(&parameter.entry, depth),
            });
        }
        self.frame.locked.truncate(locked);
        Expr::call(name, arguments.into_iter().rev())
    }
}
