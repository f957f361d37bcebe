//! Parts of variables, as they are read and written.

use shaderlens_types::{Scalar, Type};

use crate::Feature;
use crate::code::{Expr, scalar_of};
use crate::expr::Want;
use crate::generator::Generator;
use crate::range::Range;
use crate::scope::{Storage, Use, all_parts};
use crate::shape::Access;

/// Some components of a vector, in some order.
#[derive(Clone, Copy)]
pub struct Swizzle {
    components: [u8; 4],
    size: u8,
}

/// A part of a scalar, a vector or a matrix.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    Swizzle(Swizzle),
    /// A component or a column that an expression chooses.
    Indexed,
    /// A column, or some components of one.
    Column(u8, Option<Swizzle>),
}

/// A part of a cell.
#[derive(Clone, Copy)]
pub struct Place {
    pub cell: usize,
    pub part: Part,
    pub ty: Type,
}

impl Swizzle {
    /// The first `size` of `components`.
    pub fn new(components: &[u8], size: u8) -> Self {
        Self { components: std::array::from_fn(|at| components[at % components.len()]), size }
    }

    fn mask(self) -> u8 {
        self.components[..self.size.into()].iter().fold(0, |mask, component| mask | 1 << component)
    }

    pub fn apply(self, vector: Expr) -> Expr {
        let letters =
            self.components[..self.size.into()].iter().map(|&at| ['x', 'y', 'z', 'w'][usize::from(at)]);
        vector.suffixed(&String::from_iter(['.'].into_iter().chain(letters)))
    }
}

impl Generator {
    pub fn whole(&self, cell: usize) -> Place {
        Place { cell, part: Part::Whole, ty: self.cells[cell].leaf.ty }
    }

    /// The components of a vector of `size` in a random order, with those of `first` before the others.
    pub fn shuffled(&mut self, size: u8, first: u8) -> Vec<u8> {
        let mut components = Vec::from_iter(0..size);
        self.random.shuffle(&mut components);
        components.sort_by_key(|component| first >> component & 1 == 0);
        components
    }

    /// Whether an index is to be computed rather than a number.
    fn wants_computed_index(&mut self, percent: u32) -> bool {
        self.rules.has(Feature::Arrays) && !self.frame.is_in_index && self.random.chance(percent)
    }

    /// `size` components of `cell`, those of `first` first. Some are repeated if it has fewer; a scalar is whole.
    pub fn part_of(&mut self, cell: usize, size: u8, first: u8) -> Place {
        let ty = self.cells[cell].leaf.ty;
        let part = match ty {
            Type::Vector(_, own) if own == size && self.random.chance(70) => Part::Whole,
            Type::Vector(..) if size == 1 && self.wants_computed_index(12) => Part::Indexed,
            Type::Vector(_, own) => Part::Swizzle(Swizzle::new(&self.shuffled(own, first), size)),
            Type::Matrix(.., rows) if rows == size && self.wants_computed_index(30) => Part::Indexed,
            Type::Matrix(_, columns, rows) => {
                let swizzle = (rows != size).then(|| Swizzle::new(&self.shuffled(rows, 0), size));
                Part::Column(self.shuffled(columns, first)[0], swizzle)
            }
            _ => return self.whole(cell),
        };
        Place { cell, part, ty: Type::vector(scalar_of(ty), size) }
    }

    /// The components or columns that `place` may be.
    fn reach(&self, place: Place) -> u8 {
        match place.part {
            Part::Whole | Part::Indexed => all_parts(self.cells[place.cell].leaf.ty),
            Part::Swizzle(swizzle) => swizzle.mask(),
            Part::Column(column, _) => 1 << column,
        }
    }

    /// Those that it is sure to be all of.
    pub fn cover(&self, place: Place) -> u8 {
        let is_partial = matches!(place.part, Part::Indexed | Part::Column(_, Some(_)));
        if is_partial || self.cells[place.cell].leaf.is_in_array() { 0 } else { self.reach(place) }
    }

    /// Whether the text of `place` may hold expressions.
    pub fn has_index(&self, place: Place) -> bool {
        matches!(place.part, Part::Indexed) || self.cells[place.cell].leaf.is_in_array()
    }

    /// Asks that `place` be in `range` here.
    pub fn require(&mut self, place: Place, range: Range) {
        self.cells[place.cell].live |= self.reach(place);
        self.cells[place.cell].range = Some(range);
    }

    pub fn read(&mut self, place: Place, range: Range) -> Expr {
        self.require(place, range);
        self.unordered(|this| {
            this.note_use(this.cells[place.cell].variable, Use::Read);
            this.spell(place)
        })
    }

    /// The text of `place`, for which its indices are generated.
    pub fn spell(&mut self, place: Place) -> Expr {
        let mut text = Expr::atom(self.owner(place.cell).name.clone());
        let leaf = self.cells[place.cell].leaf.clone();
        for access in leaf.path {
            text = match access {
                Access::Member(member) => text.suffixed(&format!(".m{member}")),
                Access::Index(length) if self.wants_computed_index(75) => text.indexed(self.index(length)),
                Access::Index(length) => text.suffixed(&format!("[{}]", self.random.below(length))),
            };
        }
        match place.part {
            Part::Whole => text,
            Part::Swizzle(swizzle) => swizzle.apply(text),
            Part::Indexed => text.indexed(self.index(all_parts(leaf.ty).count_ones())),
            Part::Column(column, swizzle) => {
                swizzle.into_iter().fold(text.suffixed(&format!("[{column}]")), |text, it| it.apply(text))
            }
        }
    }

    /// An integer below `length`.
    pub fn index(&mut self, length: u32) -> Expr {
        let is_unsigned = self.rules.has(Feature::Unsigned) && self.random.chance(15);
        let ty = Type::Scalar(if is_unsigned { Scalar::Uint } else { Scalar::Int });
        let (range, depth) = (Range::whole(0.0, (length - 1).into()), self.random.below(2));
        let was_in_index = std::mem::replace(&mut self.frame.is_in_index, true);
        // Whoever copies an access must not evaluate its index twice.
        let is_stepped = self.rules.has(Feature::Effects) && self.random.chance(20);
        let want = Want { ty, scalar: scalar_of(ty), range, depth };
        let stepped = if is_stepped { self.increment(want) } else { None };
        let index = stepped.unwrap_or_else(|| self.root(ty, range, self.rules.precision, depth));
        self.frame.is_in_index = was_in_index;
        index
    }

    /// A cell that is live, that the code in hand may write, and that `suits`.
    pub fn live_cell(&mut self, suits: &dyn Fn(&Self, usize) -> bool) -> Option<usize> {
        let weigh = |&cell: &usize| {
            let (live, variable) = (self.cells[cell].live, self.cells[cell].variable);
            let is_wanted = live != 0 && self.allowed(variable) == Use::Write && suits(self, cell);
            let weight =
                if self.variables[variable].storage == Storage::Global { 1 } else { 2 + live.count_ones() };
            is_wanted.then_some((cell, weight))
        };
        let choices: Vec<_> = self.frame.cells.iter().chain(&self.outer_cells).filter_map(weigh).collect();
        Some(choices[self.random.weighted(choices.len(), &|position| choices[position].1)?].0)
    }

    /// A part of `cell` to write, which later code reads.
    pub fn live_part(&mut self, cell: usize) -> Place {
        let (ty, live) = (self.cells[cell].leaf.ty, self.cells[cell].live);
        match ty {
            _ if live == all_parts(ty) && self.random.chance(55) => self.whole(cell),
            Type::Matrix(.., rows) => {
                let size = self.random.pick(&[1, rows, rows]);
                self.part_of(cell, size, live)
            }
            _ => {
                let size = self.random.between(1, live.count_ones()) as u8;
                self.part_of(cell, size, live)
            }
        }
    }
}
