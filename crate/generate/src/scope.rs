//! Variables, and what the code that comes later needs of them.
//!
//! Code is generated from its end, so a variable is born at its last read and is *live* from there back to a
//! write. Each read may narrow the range that it must be in, and each write meets the range of that moment. Once it
//! is *declared*, earlier code cannot see it.

use std::ops;

use shaderlens_types::{Precision, Scalar, Type};

use crate::code::scalar_of;
use crate::generator::Generator;
use crate::range::Range;
use crate::shape::{Demand, Leaf, Shape};

/// Where a variable lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// A function's own, until it is declared or becomes a parameter.
    Local,
    /// What must be in its range wherever the function returns: a stage's output or an `out` parameter.
    Output,
    /// A global that keeps one range at all times.
    Global,
    /// What is only read, and whose range is settled: a loop's counter, or the place of the pixel.
    Counter,
    Uniform,
    Constant,
    /// An attribute, or a flat varying.
    Input,
    /// A varying that is interpolated, and so is never exact.
    Varying,
}

pub struct Variable {
    pub name: String,
    pub shape: Shape,
    pub precision: Precision,
    pub storage: Storage,
    pub cells: ops::Range<usize>,
    /// Whether its range is settled for good.
    pub keeps_range: bool,
    /// The depth of the innermost block that holds all its uses so far.
    pub depth: u32,
    /// When its latest read or write, and its latest write, were generated.
    pub used_at: u32,
    pub written_at: u32,
}

/// One leaf of a variable.
pub struct Cell {
    pub variable: usize,
    pub leaf: Leaf,
    /// What it must hold here, unless nothing is asked of it.
    pub range: Option<Range>,
    /// A bit for each component, or column, that later code may read before it writes it.
    pub live: u8,
    /// Whether a write has been generated that may run before code that is yet to be, as one in a loop does. The
    /// range then stays as it is.
    pub is_frozen: bool,
}

/// What code may do with the globals, or does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    #[default]
    None,
    Read,
    Write,
}

/// The function that is being generated.
#[derive(Default)]
pub struct Frame {
    /// Those of its variables that the code in hand can see.
    pub cells: Vec<usize>,
    /// What it returns.
    pub result: Option<Demand>,
    /// The cell that differs from pixel to pixel.
    pub source: Option<usize>,
    /// The calls that lead to it from `main`.
    pub calls: u32,
    /// The blocks, the loops, and the loops and switches, around the code in hand.
    pub depth: u32,
    pub loops: u32,
    pub breakables: u32,
    /// How often the code in hand may run in one call, and the most that is allowed.
    pub repeats: u32,
    pub most_repeats: u32,
    /// The statements that one call may run.
    pub work: u32,
    pub allowed: Use,
    pub used: Use,
    /// Whether the function's start has been reached, so that there must be no new variables.
    pub is_closed: bool,
    /// Since when expressions have been generated whose order with the one in hand is open.
    pub unordered_since: Option<u32>,
    /// The variables that an enclosing expression or loop writes, and nothing else may.
    pub locked: Vec<usize>,
    /// A cell that the next read should take.
    pub preferred: Option<usize>,
    /// Whether the expression in hand may not be evaluated at all.
    pub is_conditional: bool,
    pub is_in_index: bool,
}

/// A bit for each component or column of `ty`.
pub fn all_parts(ty: Type) -> u8 {
    let parts = if let Type::Matrix(_, columns, _) = ty { columns } else { ty.components() as u8 };
    (1 << parts) - 1
}

impl Generator {
    /// Makes a variable of which nothing is asked yet.
    pub fn add_variable(
        &mut self,
        name: String,
        shape: Shape,
        precision: Precision,
        storage: Storage,
    ) -> usize {
        let (variable, first) = (self.variables.len(), self.cells.len());
        let cell = |leaf| Cell { variable, leaf, range: None, live: 0, is_frozen: false };
        self.cells.extend(self.leaves(shape).into_iter().map(cell));
        let (cells, depth) = (first..self.cells.len(), self.frame.depth);
        match storage {
            Storage::Local | Storage::Output | Storage::Counter => self.frame.cells.extend(cells.clone()),
            _ => self.outer_cells.extend(cells.clone()),
        }
        let precision = if shape.takes_precision() { precision } else { Precision::High };
        self.variables.push(Variable {
            name,
            shape,
            precision,
            storage,
            cells,
            keeps_range: false,
            depth,
            used_at: 0,
            written_at: 0,
        });
        variable
    }

    /// Makes a scalar, vector or matrix that is live in `range`, and gives its cell.
    pub fn add_live(
        &mut self,
        name: String,
        ty: Type,
        range: Range,
        precision: Precision,
        storage: Storage,
    ) -> usize {
        let variable = self.add_variable(name, Shape::basic(ty), precision, storage);
        let position = self.variables[variable].cells.start;
        let cell = &mut self.cells[position];
        (cell.range, cell.live) = (Some(range), all_parts(ty));
        if matches!(storage, Storage::Global | Storage::Counter) {
            self.settle(position);
        }
        position
    }

    /// Keeps the range of `cell`, which is a whole variable, as it is for good.
    pub fn settle(&mut self, cell: usize) {
        self.cells[cell].is_frozen = true;
        self.variables[self.cells[cell].variable].keeps_range = true;
    }

    pub fn owner(&self, cell: usize) -> &Variable {
        &self.variables[self.cells[cell].variable]
    }

    /// Hides a variable from the code that is yet to be generated.
    pub fn hide(&mut self, variable: usize) {
        let cells = self.variables[variable].cells.clone();
        self.frame.cells.retain(|cell| !cells.contains(cell));
    }

    /// The function's variables of one kind that are in sight.
    pub fn visible(&self, storage: Storage) -> Vec<usize> {
        let firsts = self.frame.cells.iter().filter(|&&cell| self.owner(cell).cells.start == cell);
        firsts
            .map(|&cell| self.cells[cell].variable)
            .filter(|&it| self.variables[it].storage == storage)
            .collect()
    }

    pub fn is_live(&self, variable: usize) -> bool {
        self.cells[self.variables[variable].cells.clone()].iter().any(|cell| cell.live != 0)
    }

    /// What a value for the whole of `variable` has to be.
    pub fn demand_of(&self, variable: usize) -> Demand {
        let Variable { shape, precision, ref cells, .. } = self.variables[variable];
        Demand { shape, precision, ranges: self.cells[cells.clone()].iter().map(|cell| cell.range).collect() }
    }

    /// Runs `generate` for operands whose order of evaluation is open: what one writes, no other may touch.
    pub fn unordered<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        self.clock += 1;
        let outer = self.frame.unordered_since;
        self.frame.unordered_since.get_or_insert(self.clock);
        let result = generate(self);
        self.frame.unordered_since = outer;
        result
    }

    /// What the expression in hand may do with `variable`.
    pub fn allowed(&self, variable: usize) -> Use {
        let Variable { storage, used_at, written_at, .. } = self.variables[variable];
        let since = self.frame.unordered_since.unwrap_or(u32::MAX);
        let most = match storage {
            Storage::Local | Storage::Output => Use::Write,
            Storage::Global => self.frame.allowed,
            _ => Use::Read,
        };
        most.min(match () {
            _ if written_at >= since => Use::None,
            _ if used_at >= since || self.frame.locked.contains(&variable) => Use::Read,
            _ => Use::Write,
        })
    }

    pub fn note_use(&mut self, variable: usize, kind: Use) {
        let variable = &mut self.variables[variable];
        variable.used_at = self.clock;
        if kind == Use::Write {
            variable.written_at = self.clock;
        }
        if variable.storage == Storage::Global {
            self.frame.used = self.frame.used.max(kind);
        }
    }

    /// The range that `cell` would have if it also had to be in `wanted`, unless that leaves it too little room.
    pub fn narrowed(&self, cell: usize, wanted: Range) -> Option<Range> {
        let (&Cell { range, is_frozen, ref leaf, .. }, owner) = (&self.cells[cell], self.owner(cell));
        let range = range.unwrap_or(wanted);
        let narrow =
            if is_frozen { wanted.contains(range).then_some(range) } else { range.intersect(wanted) }?;
        let is_roomy =
            narrow.width() * 2.0 >= range.width() && narrow.steps() * 2.0 >= range.steps().min(32.0);
        let holds = self.rules.at(owner.precision).holds(scalar_of(leaf.ty), narrow);
        let can_arrive =
            owner.storage != Storage::Varying || self.before_interpolation(narrow, owner.precision).is_some();
        (is_roomy && holds && can_arrive).then_some(narrow)
    }

    /// What a varying must be at the vertices to be in `range` at the pixels.
    pub fn before_interpolation(&self, range: Range, precision: Precision) -> Option<Range> {
        // Vertices are snapped to a 256th of a pixel, and triangles may be only two pixels wide.
        let rules = self.rules.at(precision);
        let slack = range.slack - range.width() / 512.0 - 3.0 * rules.rounding(range);
        (slack > 0.0).then(|| rules.admit(Scalar::Float, Range { slack, ..range }))?
    }

    /// Whether a write to `cell` that is about to be generated may ask for less before it than it leaves.
    pub fn may_narrow_before_write(&self, cell: usize) -> bool {
        !self.cells[cell].is_frozen && self.frame.loops == 0
    }

    /// Whether the expression in hand is evaluated whenever the code that has been generated is reached.
    pub fn is_certain(&self) -> bool {
        !self.frame.is_conditional && self.frame.loops == 0
    }

    /// Takes note of a write to `cell`. `covered` are the parts that it is sure to replace.
    pub fn note_write(&mut self, cell: usize, covered: u8) {
        let variable = self.cells[cell].variable;
        self.note_use(variable, Use::Write);
        let (owner, frame, cell) = (&self.variables[variable], &self.frame, &mut self.cells[cell]);
        let is_own = owner.storage == Storage::Local && owner.depth == frame.depth;
        cell.is_frozen |= frame.loops > 0;
        if owner.storage != Storage::Global {
            cell.live &= !covered;
        }
        // Where a branch may not be taken, the demand also holds on the other path.
        if cell.live == 0 && is_own && !cell.is_frozen {
            cell.range = None;
        }
    }

    /// Which parts of the cells in sight are live.
    pub fn liveness(&self) -> Vec<(usize, u8)> {
        self.frame.cells.iter().map(|&cell| (cell, self.cells[cell].live)).collect()
    }

    /// Makes live what is also live on another path.
    pub fn merge_liveness(&mut self, other: &[(usize, u8)]) {
        other.iter().for_each(|&(cell, live)| self.cells[cell].live |= live);
    }

    /// Goes back to where `saved` was taken, to generate another path to there.
    pub fn restore_liveness(&mut self, saved: &[(usize, u8)]) {
        self.frame.cells.iter().for_each(|&cell| self.cells[cell].live = 0);
        self.merge_liveness(saved);
    }
}
