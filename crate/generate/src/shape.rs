//! The types of variables, and what is demanded of a whole value.

use shaderlens_types::{Precision, Scalar, Type};

use crate::Feature;
use crate::generator::Generator;
use crate::range::Range;

/// A type that is no array.
#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    /// A scalar, a vector or a matrix.
    Basic(Type),
    /// The struct at this position in the stage's list. Its members are named after their positions.
    Struct(usize),
}

/// Any type.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub element: Element,
    pub length: Option<u32>,
}

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
pub enum Access {
    /// Any element of an array of this length.
    Index(u32),
    Member(usize),
}

/// A scalar, vector or matrix inside a value. All elements of an array count as one.
#[derive(Clone)]
pub struct Leaf {
    pub ty: Type,
    pub path: Vec<Access>,
}

/// A value that has to be computed.
#[derive(Clone)]
pub struct Demand {
    pub shape: Shape,
    /// For each leaf its range, unless its value does not matter.
    pub ranges: Vec<Option<Range>>,
    /// That of the place where it goes.
    pub precision: Precision,
}

impl Shape {
    pub fn basic(ty: Type) -> Self {
        Self { element: Element::Basic(ty), length: None }
    }

    pub fn as_basic(self) -> Option<Type> {
        match self {
            Self { element: Element::Basic(ty), length: None } => Some(ty),
            _ => None,
        }
    }

    /// Whether a variable of this type can have a precision qualifier.
    pub fn takes_precision(self) -> bool {
        matches!(self.element, Element::Basic(ty) if ty.takes_precision())
    }

    /// The type as a constructor spells it.
    pub fn name(self) -> String {
        self.declare(Precision::High, "")
    }

    /// The type with `name`, which may be empty. `highp` is the default.
    pub fn declare(self, precision: Precision, name: &str) -> String {
        let mut text = if precision == Precision::High { String::new() } else { format!("{precision} ") };
        text += &match self.element {
            Element::Basic(ty) => ty.to_string(),
            Element::Struct(position) => format!("S{position}"),
        };
        text.extend([if name.is_empty() { "" } else { " " }, name]);
        text.extend(self.length.map(|length| format!("[{length}]")));
        text
    }
}

impl Leaf {
    pub fn is_in_array(&self) -> bool {
        self.path.iter().any(|access| matches!(access, Access::Index(_)))
    }
}

impl Demand {
    pub fn basic(ty: Type, range: Range, precision: Precision) -> Self {
        Self { shape: Shape::basic(ty), ranges: vec![Some(range)], precision }
    }
}

impl Generator {
    pub fn leaves(&self, shape: Shape) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.collect_leaves(shape, Vec::new(), &mut leaves);
        leaves
    }

    fn collect_leaves(&self, shape: Shape, mut path: Vec<Access>, leaves: &mut Vec<Leaf>) {
        path.extend(shape.length.map(Access::Index));
        match shape.element {
            Element::Basic(ty) => leaves.push(Leaf { ty, path }),
            Element::Struct(position) => {
                for (member, &shape) in self.structs[position].iter().enumerate() {
                    self.collect_leaves(shape, [&path[..], &[Access::Member(member)]].concat(), leaves);
                }
            }
        }
    }

    pub fn scalars_in(&self, shape: Shape) -> u32 {
        shape.length.unwrap_or(1)
            * match shape.element {
                Element::Basic(ty) => ty.components() as u32,
                Element::Struct(position) => {
                    self.structs[position].iter().map(|&it| self.scalars_in(it)).sum()
                }
            }
    }

    /// `float`, `int` or `uint`.
    pub fn any_scalar(&mut self) -> Scalar {
        let choices = [Scalar::Float, Scalar::Float, Scalar::Int, Scalar::Int, Scalar::Uint];
        self.random.pick(&choices[..choices.len() - usize::from(!self.rules.has(Feature::Unsigned))])
    }

    /// The columns or the rows of a matrix whose other side is `side`.
    pub fn other_side(&mut self, side: u8) -> u8 {
        if self.rules.is_modern() { self.random.pick(&[2, 2, 3, side]) } else { side }
    }

    /// A type that has a leaf from which a `ty` can be read.
    pub fn shape_around(&mut self, ty: Type) -> Shape {
        let holder = self.type_around(ty);
        let is_matrix = matches!(holder, Type::Matrix(..));
        let element = match self.rules.has(Feature::Structs) && self.random.chance(12) {
            true => Element::Struct(self.struct_with(holder)),
            false => Element::Basic(holder),
        };
        let is_array = self.rules.has(Feature::Arrays) && !is_matrix && self.random.chance(12);
        Shape { element, length: is_array.then(|| self.random.pick(&[2, 2, 3, 4])) }
    }

    /// `ty`, a longer vector, or a matrix.
    fn type_around(&mut self, ty: Type) -> Type {
        let (Type::Scalar(scalar) | Type::Vector(scalar, _)) = ty else { return ty };
        let size = self.random.between(ty.components().max(2) as u32, 4) as u8;
        match self.random.below(20) {
            0 if scalar == Scalar::Float && self.rules.has(Feature::Matrices) => {
                Type::Matrix(scalar, self.other_side(size), size)
            }
            1..=6 => Type::Vector(scalar, size),
            _ => ty,
        }
    }

    /// A struct that has a leaf of type `ty`.
    fn struct_with(&mut self, ty: Type) -> usize {
        /// The structs that are looked through for one that will do.
        const RECENT: usize = 8;
        let shape = |position| Shape { element: Element::Struct(position), length: None };
        let mut recent = (0..self.structs.len()).rev().take(RECENT);
        let known = recent.find(|&position| self.leaves(shape(position)).iter().any(|leaf| leaf.ty == ty));
        let first = match known {
            Some(position) if self.random.chance(75) || self.scalars_in(shape(position)) > 8 => {
                return position;
            }
            Some(position) => shape(position),
            None => {
                let is_array =
                    self.rules.has(Feature::Arrays) && ty.components() < 4 && self.random.chance(20);
                Shape { length: is_array.then_some(2), ..Shape::basic(ty) }
            }
        };
        let mut members = vec![first];
        for _ in 0..self.random.between(1, 2) {
            members.push(Shape::basic(Type::vector(self.any_scalar(), self.random.pick(&[1, 1, 2, 3]))));
        }
        self.random.shuffle(&mut members);
        self.structs.push(members);
        self.structs.len() - 1
    }
}
