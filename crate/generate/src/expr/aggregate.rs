//! Whole values of any type, structs and arrays among them.

use shaderlens_types::{Precision, Type};

use crate::Feature;
use crate::code::{Expr, scalar_of};
use crate::generator::Generator;
use crate::range::Range;
use crate::scope::{Storage, Use};
use crate::shape::{Demand, Element, Shape};

impl Generator {
    /// An expression that meets `demand`.
    pub fn value(&mut self, demand: &Demand, depth: u32) -> Expr {
        if let Some(ty) = demand.shape.as_basic() {
            return match demand.ranges[0] {
                Some(range) => self.root(ty, range, demand.precision, depth),
                None => self.literal(ty, Range::BOOL),
            };
        }
        let other = match self.random.below(10) {
            0..3 => self.copy_of_old(demand).or_else(|| self.copy_of_new(demand)),
            3 | 4 if depth > 0 && demand.shape.length.is_none() && self.rules.has(Feature::Functions) => {
                self.call_new(Some(demand.clone()), &[])
            }
            _ => None,
        };
        other.unwrap_or_else(|| self.construct(demand, depth))
    }

    /// What each element or member of `demand` has to be.
    pub fn parts(&self, demand: &Demand) -> Vec<Demand> {
        let mut ranges = demand.ranges.iter().copied();
        match demand.shape {
            Shape { element, length: Some(length) } => {
                vec![Demand { shape: Shape { element, length: None }, ..demand.clone() }; length as usize]
            }
            Shape { element: Element::Struct(position), .. } => {
                let member = |&shape: &Shape| {
                    let ranges = ranges.by_ref().take(self.leaves(shape).len()).collect();
                    Demand { shape, ranges, precision: Precision::High }
                };
                self.structs[position].iter().map(member).collect()
            }
            _ => Vec::new(),
        }
    }

    fn construct(&mut self, demand: &Demand, depth: u32) -> Expr {
        let parts = self.parts(demand);
        let value = |this: &mut Self, part| this.value(part, depth.saturating_sub(2));
        let values: Vec<_> =
            self.unordered(|this| parts.iter().rev().map(|part| value(this, part)).collect());
        Expr::call(demand.shape.name(), values.into_iter().rev())
    }

    fn copy_of_old(&mut self, demand: &Demand) -> Option<Expr> {
        let cells = self.frame.cells.iter().chain(&self.outer_cells);
        let mut variables = cells.map(|&cell| self.cells[cell].variable).filter(|&variable| {
            let own = &self.variables[variable];
            own.shape == demand.shape
                && own.precision == demand.precision
                && self.allowed(variable) > Use::None
        });
        let (variable, ranges) = variables.find_map(|it| Some((it, self.narrowed_whole(it, demand)?)))?;
        Some(self.read_whole(variable, &ranges))
    }

    fn copy_of_new(&mut self, demand: &Demand) -> Option<Expr> {
        self.has_room().then_some(())?;
        let name = self.name("v");
        let variable = self.add_variable(name, demand.shape, demand.precision, Storage::Local);
        Some(self.read_whole(variable, &demand.ranges))
    }

    fn narrowed_whole(&self, variable: usize, demand: &Demand) -> Option<Vec<Option<Range>>> {
        let narrowed = |(cell, wanted): (usize, &Option<Range>)| match *wanted {
            Some(wanted) => self.narrowed(cell, wanted).map(Some),
            None => Some(self.cells[cell].range),
        };
        self.variables[variable].cells.clone().zip(&demand.ranges).map(narrowed).collect()
    }

    /// Even a member that does not matter has to be defined, to be copied.
    fn read_whole(&mut self, variable: usize, ranges: &[Option<Range>]) -> Expr {
        for (cell, range) in self.variables[variable].cells.clone().zip(ranges) {
            let range = range.unwrap_or_else(|| self.any_range(scalar_of(self.cells[cell].leaf.ty)));
            self.require(self.whole(cell), range);
        }
        self.note_use(variable, Use::Read);
        Expr::atom(self.variables[variable].name.clone())
    }

    /// Compares two structs or arrays that hold a `ty`, and are the same apart from one leaf.
    pub(super) fn aggregate_equality(&mut self, ty: Type, operator: &str) -> Option<Expr> {
        let shape = (0..8).map(|_| self.shape_around(ty)).find(|shape| shape.as_basic().is_none())?;
        let range = |position| Some(if position == 0 { Range::BOOL } else { Range::whole(1.0, 1.0) });
        let ranges = (0..self.leaves(shape).len()).map(range).collect();
        let demand = Demand { shape, ranges, precision: Precision::High };
        let [right, left] = self.unordered(|this| [(); 2].map(|()| this.value(&demand, 0)));
        Some(left.binary(operator, right))
    }
}
