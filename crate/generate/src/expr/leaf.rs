//! Expressions with no operands: constants, and reads of old and new variables.

use shaderlens_base::Stage;
use shaderlens_types::{Scalar, Type};

use super::Want;
use crate::Feature;
use crate::code::{Expr, scalar_of};
use crate::fit::Fit;
use crate::generator::Generator;
use crate::place::Place;
use crate::range::Range;
use crate::scope::{Storage, Use};
use crate::shape::Shape;

/// The variables that are tried before a new one is made.
const ATTEMPTS: u32 = 4;

/// With fewer live cells than this, earlier statements would have too little to compute.
const FEW: usize = 3;

impl Generator {
    pub(super) fn leaf(&mut self, want: Want) -> Expr {
        let is_compared = want.scalar == Scalar::Bool && want.range.width() > 0.0 && self.random.chance(80);
        if let Some(expr) = is_compared.then(|| self.comparison(Want { depth: 1, ..want })).flatten() {
            return expr;
        }
        let preferred = self.frame.preferred.filter(|&cell| self.weight_of_read(cell, want) > 0);
        if let Some(expr) = preferred.and_then(|cell| self.read_as(cell, want)) {
            self.frame.preferred = None;
            return expr;
        }
        let is_live =
            |&&cell: &&usize| self.cells[cell].live != 0 && self.owner(cell).storage == Storage::Local;
        let is_short = self.frame.cells.iter().filter(is_live).count() < FEW;
        let storage = match self.random.below(100) {
            _ if want.range.width() == 0.0 => return self.literal(want.ty, want.range),
            0..6 => Some(Storage::Uniform),
            6..7 => Some(Storage::Constant),
            7..20 => Some(Storage::Input),
            20..30 => Some(Storage::Local),
            30..70 if is_short => Some(Storage::Local),
            _ => None,
        };
        let mut expr = self.read_roomy(want, storage);
        expr = expr.or_else(|| self.read_new(storage?, want));
        expr = expr.or_else(|| self.read_old(want));
        for storage in [Storage::Local, Storage::Input, Storage::Uniform] {
            expr = expr.or_else(|| self.read_new(storage, want));
        }
        expr.unwrap_or_else(|| self.literal(want.ty, want.range))
    }

    pub fn literal(&mut self, ty: Type, range: Range) -> Expr {
        let count =
            if matches!(ty, Type::Vector(..)) && self.random.chance(15) { 1 } else { ty.components() };
        let numbers: Vec<_> = (0..count).map(|_| self.number_in(range)).collect();
        Expr::constant(ty, &numbers)
    }

    /// A value that is the same in every invocation.
    pub fn uniform_value(&mut self, ty: Type, range: Range) -> Expr {
        let want = Want { ty, scalar: scalar_of(ty), range, depth: 0 };
        // No index may be computed.
        let was_in_index = std::mem::replace(&mut self.frame.is_in_index, true);
        let value = self.read_new(Storage::Uniform, want).unwrap_or_else(|| self.literal(ty, range));
        self.frame.is_in_index = was_in_index;
        value
    }

    fn weight_of_read(&self, cell: usize, want: Want) -> u32 {
        let (ty, owner) = (self.cells[cell].leaf.ty, self.owner(cell));
        let is_precise = owner.precision >= self.rules.precision;
        if !is_precise
            || want.is_matrix() && ty != want.ty
            || self.allowed(self.cells[cell].variable) == Use::None
        {
            return 0;
        }
        let by_storage = match owner.storage {
            Storage::Counter => 8,
            Storage::Input | Storage::Varying => 6,
            Storage::Local => 5,
            Storage::Global => 3,
            Storage::Output | Storage::Uniform | Storage::Constant => 1,
        };
        let by_type = match scalar_of(ty) {
            scalar if scalar == want.scalar => 4,
            _ if want.scalar == Scalar::Bool || self.cells[cell].range.is_none() => 0,
            Scalar::Bool => 1,
            _ => 2,
        };
        by_storage * by_type * if ty.components() < want.ty.components() { 1 } else { 3 }
    }

    fn read_old(&mut self, want: Want) -> Option<Expr> {
        let cells = self.frame.cells.iter().chain(&self.outer_cells);
        let mut choices: Vec<_> = cells.map(|&cell| (cell, self.weight_of_read(cell, want))).collect();
        for _ in 0..ATTEMPTS {
            let position = self.random.weighted(choices.len(), &|position| choices[position].1)?;
            if let Some(expr) = self.read_as(choices.swap_remove(position).0, want) {
                return Some(expr);
            }
        }
        None
    }

    /// Reads `cell` as it is if its range can be narrowed to the wanted one, or else brings it there.
    pub fn read_as(&mut self, cell: usize, want: Want) -> Option<Expr> {
        let scalar = scalar_of(self.cells[cell].leaf.ty);
        let narrow = self.narrowed(cell, want.range).filter(|_| scalar == want.scalar);
        let own = self.cells[cell].range;
        let is_ample = narrow.is_some_and(|narrow| narrow.width() * 4.0 >= want.range.width());
        let rules = self.rules.at(self.owner(cell).precision.max(self.rules.precision));
        let rules = if scalar == Scalar::Bool { self.rules } else { rules };
        let fit = own.filter(|_| !is_ample && !want.is_matrix()).and_then(|own| {
            Some((Fit::plan(rules, &mut self.random, (scalar, own), (want.scalar, want.range))?, own))
        });
        let range = fit.as_ref().map(|&(_, own)| own).or(narrow)?;
        let place = self.place_for(cell, want);
        let mut value = self.read(place, range);
        if let Some((fit, _)) = fit {
            value = fit.apply(value, place.ty.components() as u8);
        }
        Some(if place.ty.components() < want.ty.components() { Expr::call(want.ty, [value]) } else { value })
    }

    fn place_for(&mut self, cell: usize, want: Want) -> Place {
        if want.is_matrix() { self.whole(cell) } else { self.part_of(cell, want.size(), 0) }
    }

    /// Reads a new local with a range of its own, where the wanted one would leave little of the work on it to see.
    fn read_roomy(&mut self, want: Want, storage: Option<Storage>) -> Option<Expr> {
        let is_cramped =
            if want.range.is_exact() { want.range.steps() < 8.0 } else { want.range.width() < 1.0 };
        (storage == Some(Storage::Local) && is_cramped && !want.is_matrix() && self.random.chance(60))
            .then_some(())?;
        let scalar = if self.random.chance(50) { want.scalar } else { self.any_scalar() };
        let range = self.any_range(scalar);
        let fit = self.fit(scalar, range, want)?;
        let own = Want { ty: want.ty.with_scalar(scalar), scalar, range, depth: 0 };
        Some(fit.apply(self.read_new(Storage::Local, own)?, want.size()))
    }

    /// Reads a new variable, if the budget has room for one.
    pub fn read_new(&mut self, storage: Storage, want: Want) -> Option<Expr> {
        let (stem, shape, storage) = match storage {
            Storage::Local => ("v", self.local_shape(want)?, storage),
            Storage::Uniform if self.rules.has(Feature::Uniforms) => {
                ("u", self.uniform_shape(want)?, storage)
            }
            Storage::Constant if self.rules.has(Feature::Globals) => {
                ("c", self.uniform_shape(want)?, storage)
            }
            Storage::Input => {
                let storage = self.input_storage(want)?;
                self.inputs_left -= 1;
                let size = self.random.between(want.size().into(), 4) as u8;
                ("a", Shape::basic(Type::vector(want.scalar, size)), storage)
            }
            _ => return None,
        };
        let name = self.name(stem);
        let precision =
            if storage == Storage::Varying { self.rules.precision } else { self.precision_for_read() };
        let variable = self.add_variable(name, shape, precision, storage);
        let suits = |&cell: &usize| match self.cells[cell].leaf.ty {
            ty if want.is_matrix() => ty == want.ty,
            ty => scalar_of(ty) == want.scalar && ty.components() >= want.ty.components(),
        };
        let cell = self.variables[variable].cells.clone().find(suits)?;
        let place = self.place_for(cell, want);
        Some(self.read(place, want.range))
    }

    /// Whether the function has room for more variables.
    pub fn has_room(&self) -> bool {
        let scalars: usize = self.frame.cells.iter().map(|&cell| self.cells[cell].leaf.ty.components()).sum();
        !self.frame.is_closed && scalars < self.budget.scalars as usize
    }

    fn local_shape(&mut self, want: Want) -> Option<Shape> {
        self.has_room().then(|| self.shape_around(want.ty))
    }

    fn uniform_shape(&mut self, want: Want) -> Option<Shape> {
        self.uniform_scalars_left.checked_sub(want.size().into())?;
        let shape = self.shape_around(want.ty);
        let shape =
            if self.scalars_in(shape) > self.uniform_scalars_left { Shape::basic(want.ty) } else { shape };
        self.uniform_scalars_left -= self.scalars_in(shape);
        Some(shape)
    }

    /// The kind of input of the stage that can be what is wanted.
    fn input_storage(&mut self, want: Want) -> Option<Storage> {
        let is_float = want.scalar == Scalar::Float;
        let can_interpolate =
            is_float && self.before_interpolation(want.range, self.rules.precision).is_some();
        match self.stage {
            _ if self.inputs_left == 0 || want.is_matrix() || want.scalar == Scalar::Bool => None,
            Stage::Vertex => is_float.then_some(Storage::Input),
            _ if can_interpolate => Some(Storage::Varying),
            _ => (self.rules.is_modern() && self.random.chance(10)).then_some(Storage::Input),
        }
    }
}
