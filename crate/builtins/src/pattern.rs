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

impl Binding {
    /// The binding of a row that has no variables.
    pub const PLAIN: Self = Self { scalar: Scalar::Float, size: 1, rows: 1 };
}

impl Pattern {
    /// Sets the variables that this pattern mentions from `ty`, which need not match it.
    #[inline]
    pub fn bind(self, ty: Type, binding: &mut Binding) {
        let (scalar, size, rows) = match ty {
            Type::Scalar(scalar) | Type::Image(Image { scalar, .. }) => (scalar, 1, 1),
            Type::Vector(scalar, size) => (scalar, size, size),
            Type::Matrix(scalar, columns, rows) => (scalar, columns, rows),
            _ => return,
        };
        if let Self::Generic(None, _) | Self::Image(_) = self {
            binding.scalar = scalar;
        }
        match self {
            Self::Generic(_, Shape::Any | Shape::Vector | Shape::Square) => binding.size = size,
            Self::Generic(_, Shape::Column) => binding.rows = size,
            Self::Generic(_, Shape::Matrix) => (binding.size, binding.rows) = (size, rows),
            _ => {}
        }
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
