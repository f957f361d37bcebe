//! Keeps track of which parts of which variables have been written, and warns when others are read.
//!
//! A read is reported at once when no path to it has a write. In a loop, or for a global outside `main`, a write
//! further down may still come first, so there the read is only a *suspect* until the walk ends. A variable that
//! one branch of an `if` writes and another does not is *in doubt*, and a read is reported only if nothing could
//! steer around it, since a second condition may well repeat the first.

use shaderlens_ast::{Ast, VariableId};
use shaderlens_base::{Arena, Span, Stage};
use shaderlens_types::{Direction, Storage, Type};

use crate::Linter;
use crate::flow::{OpenLoop, Region};

/// Which of a variable's outermost components, columns, elements or members are meant.
#[derive(Clone, Copy)]
pub(crate) enum Parts {
    /// Those with a bit here.
    These(u32),
    /// Some or all of those. Code often fills only what it needs of an array or struct, so any written part will do.
    Among(u32),
}

impl Parts {
    pub const UNKNOWN: Self = Self::Among(u32::MAX);

    pub fn one(index: i128) -> Self {
        if (0..32).contains(&index) { Self::These(1 << index) } else { Self::UNKNOWN }
    }

    pub fn below(count: i128) -> Self {
        if (1..32).contains(&count) { Self::Among((1 << count) - 1) } else { Self::UNKNOWN }
    }

    pub fn lanes(lanes: &[u8]) -> Self {
        Self::These(lanes.iter().fold(0, |bits, lane| bits | 1 << lane))
    }

    fn are_within(self, written: u32) -> bool {
        match self {
            Self::These(bits) => bits & !written == 0,
            Self::Among(_) => written != 0,
        }
    }
}

/// A variable, or some of it.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub variable: VariableId,
    parts: Parts,
    is_whole: bool,
}

impl Access {
    pub fn whole(variable: VariableId, ty: Type) -> Self {
        let parts = match ty {
            Type::Scalar(_) | Type::Vector(..) => Parts::These((1 << ty.components()) - 1),
            _ => Parts::UNKNOWN,
        };
        Self { variable, parts, is_whole: true }
    }

    /// The access after one more index, member or swizzle. Only the first step is told apart.
    pub fn narrowed(self, parts: Parts) -> Self {
        if self.is_whole { Self { parts, is_whole: false, ..self } } else { self }
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// Whether it starts without a value and has not been reported.
    is_watched: bool,
    /// Whether it outlives the function that writes it.
    is_global: bool,
    /// For an `inout` parameter: whether its function reads the argument's value.
    needs_argument: bool,
    /// The parts written on some path to here, and anywhere so far.
    written: u32,
    ever_written: u32,
    /// How many loops are around its declaration.
    loop_depth: u32,
    /// How often it was read while a suspect.
    blind_reads: u32,
    /// While branches are joined: in how many of them it got its first value.
    branches: u32,
    suspect: Option<(Span, Option<OpenLoop>)>,
    /// The region after the `if` that put it in doubt, and that statement's condition.
    doubt: Option<(Region, Span)>,
}

pub(crate) struct Written {
    states: Arena<VariableId, State>,
    /// The variables that got their first value on the path to here, in order.
    first_writes: Vec<VariableId>,
    /// For the branches of the open `if` statements: the first writes, their parts, and whether the branch arrives.
    set_aside: Vec<(VariableId, u32, bool)>,
}

/// Where a branch of an `if` goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// After the `if`.
    Arrives,
    /// Perhaps somewhere else in the function.
    Jumps,
    LeavesFunction,
}

/// The branches of one `if` statement.
pub(crate) struct Fork {
    first_write: usize,
    first_set_aside: usize,
    /// How many of them reach the code after it.
    pub arrivals: u32,
}

impl Written {
    pub fn new(ast: &Ast) -> Self {
        let mut states = Arena::filled(State::default(), ast.variables.len());
        for (id, variable) in ast.variables.iter() {
            states[id].is_global = matches!(variable.qualifiers.storage, Storage::Global | Storage::Output);
            states[id].is_watched = match variable.qualifiers.storage {
                Storage::Local | Storage::Global => variable.init.is_none() && variable.builtin.is_none(),
                Storage::Parameter(direction) => direction != Direction::In,
                // A tessellation control shader reads what its other invocations wrote.
                Storage::Output => ast.language.stage != Stage::TessControl,
                _ => false,
            } && !ast.facts(variable.ty).has_opaque;
        }
        Self { states, first_writes: Vec::new(), set_aside: Vec::new() }
    }

    #[inline]
    pub fn is_watched(&self, variable: VariableId) -> bool {
        self.states[variable].is_watched
    }

    pub fn needs_argument(&self, parameter: VariableId) -> bool {
        self.states[parameter].needs_argument
    }

    pub fn blind_reads(&self, variable: VariableId) -> u32 {
        self.states[variable].blind_reads
    }

    pub fn fork(&self) -> Fork {
        Fork { first_write: 0, first_set_aside: self.set_aside.len(), arrivals: 0 }
    }

    pub fn start_branch(&self, fork: &mut Fork) {
        fork.first_write = self.first_writes.len();
    }

    /// Undoes the branch's first writes, which the next branch must not see.
    pub fn end_branch(&mut self, fork: &mut Fork, ending: Ending) {
        let arrives = ending == Ending::Arrives;
        fork.arrivals += u32::from(arrives);
        for variable in self.first_writes.drain(fork.first_write..) {
            let state = &mut self.states[variable];
            let parts = std::mem::take(&mut state.written);
            if ending != Ending::LeavesFunction || state.is_global {
                self.set_aside.push((variable, parts, arrives));
            }
        }
    }
}

impl Linter<'_> {
    pub fn declare(&mut self, variable: VariableId) {
        match self.ast[variable].init {
            Some(init) => self.value(init),
            None => self.written.states[variable].loop_depth = self.flow.loops.len() as u32,
        }
    }

    /// Brings together what the branches of the `if` with this `condition` wrote.
    pub fn join(&mut self, fork: Fork, condition: Span) {
        let Written { states, first_writes, set_aside } = &mut self.written;
        for &(variable, _, arrives) in &set_aside[fork.first_set_aside..] {
            states[variable].branches += u32::from(arrives);
        }
        for (variable, parts, _) in set_aside.drain(fork.first_set_aside..) {
            let state = &mut states[variable];
            let branches = std::mem::take(&mut state.branches);
            if state.written == 0 {
                first_writes.push(variable);
                // An earlier trip of a loop, or another function, may have taken the other branch.
                let is_alone = state.loop_depth as usize == self.flow.loops.len() && !state.is_global;
                let is_doubtful = is_alone && (1..fork.arrivals).contains(&branches);
                state.doubt = is_doubtful.then_some((self.flow.region, condition));
            }
            state.written |= parts;
        }
    }

    pub fn write(&mut self, Access { variable, parts, .. }: Access) {
        let state = &mut self.written.states[variable];
        if state.written == 0 {
            self.written.first_writes.push(variable);
        }
        let (Parts::These(bits) | Parts::Among(bits)) = parts;
        state.written |= bits;
        state.ever_written |= state.written;
        state.doubt = None;
        let around = self.flow.loops.get(state.loop_depth as usize).copied();
        state.suspect.take_if(|&mut (_, within)| within.is_none() || within == around);
    }

    pub fn read(&mut self, access @ Access { variable, parts, .. }: Access, span: Span) {
        let state = &mut self.written.states[variable];
        if parts.are_within(state.written) {
            if let Some((_, condition)) = state.doubt.filter(|&(region, _)| region == self.flow.region) {
                self.report_doubt(variable, span, condition);
            }
            return;
        }
        let is_shared = state.is_global && !self.flow.in_main;
        let around = self.flow.loops.get(state.loop_depth as usize).copied();
        if !is_shared && around.is_none_or(|around| around.entry == self.flow.region) {
            let is_partial = state.written != 0 && access.is_whole;
            self.report(variable, span, is_partial);
        } else if !parts.are_within(state.ever_written) {
            state.suspect.get_or_insert((span, around.filter(|_| !is_shared)));
            state.blind_reads += 1;
        }
    }

    pub fn report_suspects(&mut self) {
        for variable in self.written.states.ids() {
            if let State { is_watched: true, suspect: Some((span, _)), .. } = self.written.states[variable] {
                self.report(variable, span, false);
            }
        }
    }

    fn report_doubt(&mut self, variable: VariableId, span: Span, condition: Span) {
        self.written.states[variable].doubt = None;
        if self.ast[variable].qualifiers.storage != Storage::Parameter(Direction::InOut) {
            let message = format!("`{}` may be read before it is written", self.ast.variable_name(variable));
            self.diagnostics
                .warning(span, message)
                .note_at(condition, "only some branches of this `if` write it");
            self.written.states[variable].is_watched = false;
        }
    }

    fn report(&mut self, id: VariableId, span: Span, is_partial: bool) {
        let (ast, state) = (self.ast, &mut self.written.states[id]);
        let variable = ast[id];
        state.is_watched = false;
        let (subject, advice) = match variable.qualifiers.storage {
            Storage::Parameter(Direction::InOut) => {
                state.needs_argument = true;
                return;
            }
            Storage::Parameter(_) => {
                ("the `out` parameter ", "it does not get the caller's value, as `inout` would")
            }
            Storage::Output => ("the output ", "it starts with whatever the GPU leaves there"),
            _ => ("", "it has no initial value, so it starts with whatever the GPU leaves there"),
        };
        let extent = if is_partial { "all of it" } else { "it" };
        let name = ast.variable_name(id);
        let warning =
            self.diagnostics.warning(span, format!("{subject}`{name}` is read before {extent} is written"));
        warning.note_at(if variable.builtin.is_some() { Span::NONE } else { variable.span }, advice);
        // A name from a macro's body has the range of the invocation, where an initialiser does not belong.
        let is_in_place = (variable.span.end - variable.span.start) as usize == name.len();
        if subject.is_empty() && is_in_place && variable.ty.scalar().is_some() {
            let zero = format!(" = {}(0)", variable.ty);
            warning.fix("start it at zero", Span::at(variable.span.end), zero);
        }
    }
}
