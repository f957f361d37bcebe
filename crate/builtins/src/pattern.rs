//! Generic types, and matching them against the types of arguments.

use shaderlens_types::{Image, Scalar, Type};

/// The scalar types that a row's `T` stands for.
#[derive(Clone, Copy)]
pub(crate) struct ScalarSet(u16);

impl ScalarSet {
    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        self.0 & (1 << scalar as u16) != 0
    }

    /// The members, the most usual first, which is the order in which messages list overloads.
    pub fn iter(self) -> impl Iterator<Item = Scalar> {
        use Scalar::*;
        const ORDER: &[Scalar] =
            &[Float, Int, Uint, Bool, Double, Half, Int64, Uint64, Int16, Uint16, Int8, Uint8];
        ORDER.iter().copied().filter(move |&scalar| self.contains(scalar))
    }
}

/// A type that may depend on a [`Binding`].
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Fixed(Type),
    /// A scalar, vector or matrix of the given scalar type, or else of `T`.
    Generic(Option<Scalar>, Shape),
    /// This image, with texels of type `T`.
    Image(Image),
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// This many components.
    Size(u8),
    /// A scalar or vector of the binding's size.
    Any,
    /// The same, but not a scalar.
    Vector,
    /// A vector with as many components as the binding has rows.
    Column,
    Square,
    Matrix,
    /// The matrix with its sides swapped, which only results are.
    Transposed,
}

/// What the variables of a row stand for in one overload.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub scalar: Scalar,
    /// The components of vectors, and the columns of matrices.
    pub size: u8,
    pub rows: u8,
}

/// A [`Binding`] that is being worked out from a call's arguments.
#[derive(Default)]
pub(crate) struct Unknowns {
    scalar: Option<Scalar>,
    size: Option<u8>,
    rows: Option<u8>,
}

impl Unknowns {
    /// The binding, in which a variable that no parameter mentions has its first value.
    #[inline]
    pub fn finish(self) -> Binding {
        let Self { scalar, size, rows } = self;
        Binding { scalar: scalar.unwrap_or(Scalar::Float), size: size.unwrap_or(1), rows: rows.unwrap_or(1) }
    }
}

/// Whether `variable` is `value`, which it becomes if it is still unknown.
#[inline]
fn agrees<T: Copy + PartialEq>(variable: &mut Option<T>, value: T) -> bool {
    *variable.get_or_insert(value) == value
}

impl Pattern {
    /// Whether `ty` fits this pattern and what is known so far, to which it adds.
    #[inline]
    pub fn matches(&self, ty: &Type, known: &mut Unknowns) -> bool {
        let (fixed, shape) = match (self, ty) {
            (Self::Generic(fixed, shape), _) => (fixed, shape),
            (Self::Image(wanted), Type::Image(image)) => {
                return Image { scalar: image.scalar, ..*wanted } == *image
                    && agrees(&mut known.scalar, image.scalar);
            }
            _ => return matches!(self, Self::Fixed(wanted) if wanted == ty),
        };
        let (scalar, has_shape) = match (*shape, *ty) {
            (Shape::Any, Type::Scalar(scalar)) => (scalar, agrees(&mut known.size, 1)),
            (Shape::Any | Shape::Vector, Type::Vector(scalar, size)) => {
                (scalar, agrees(&mut known.size, size))
            }
            (Shape::Size(1), Type::Scalar(scalar)) => (scalar, true),
            (Shape::Size(wanted), Type::Vector(scalar, size)) => (scalar, size == wanted),
            (Shape::Column, Type::Vector(scalar, size)) => (scalar, agrees(&mut known.rows, size)),
            (Shape::Square, Type::Matrix(scalar, size, rows)) => {
                (scalar, size == rows && agrees(&mut known.size, size))
            }
            (Shape::Matrix, Type::Matrix(scalar, size, rows)) => {
                (scalar, agrees(&mut known.size, size) && agrees(&mut known.rows, rows))
            }
            _ => return false,
        };
        has_shape && fixed.map_or_else(|| agrees(&mut known.scalar, scalar), |fixed| fixed == scalar)
    }

    /// The type under `binding`, unless that would be a vector or matrix with a side of 1.
    #[inline]
    pub fn instantiate(self, Binding { scalar, size, rows }: Binding) -> Option<Type> {
        let (scalar, shape) = match self {
            Self::Fixed(ty) => return Some(ty),
            Self::Image(image) => return Some(Type::Image(Image { scalar, ..image })),
            Self::Generic(fixed, shape) => (fixed.unwrap_or(scalar), shape),
        };
        match shape {
            Shape::Size(size) => Some(Type::vector(scalar, size)),
            Shape::Any => Some(Type::vector(scalar, size)),
            Shape::Vector => (size > 1).then_some(Type::Vector(scalar, size)),
            Shape::Column => (rows > 1).then_some(Type::Vector(scalar, rows)),
            Shape::Square => (size > 1).then_some(Type::Matrix(scalar, size, size)),
            Shape::Matrix => (size > 1 && rows > 1).then_some(Type::Matrix(scalar, size, rows)),
            Shape::Transposed => Some(Type::Matrix(scalar, rows, size)),
        }
    }

    /// The largest size and number of rows that make a difference to this pattern.
    pub fn extent(self) -> (u8, u8) {
        match self {
            Self::Fixed(_) | Self::Image(_) | Self::Generic(_, Shape::Size(_)) => (1, 1),
            Self::Generic(_, Shape::Any | Shape::Vector | Shape::Square) => (4, 1),
            Self::Generic(_, Shape::Column | Shape::Matrix | Shape::Transposed) => (4, 4),
        }
    }
}
