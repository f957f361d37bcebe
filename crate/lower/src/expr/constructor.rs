//! Constructors and initialiser lists.

use shaderlens_ast::ExprId;
use shaderlens_ir::Id;
use shaderlens_types::{Dim, Scalar, Type};
use smallvec::SmallVec;
use spirv::Op;

use super::Typed;
use crate::Lowerer;

const LANES: [u8; 4] = [0, 1, 2, 3];

type Parts = SmallVec<[Id; 4]>;

/// The components of a constructor's arguments that are not yet used.
struct Supply<'a> {
    arguments: &'a [Typed],
    /// How many components of the first argument are used.
    used: u8,
}

impl Lowerer<'_> {
    pub(super) fn constructor(&mut self, ty: Type, arguments: &[ExprId]) -> Id {
        let arguments: SmallVec<[Typed; 4]> =
            arguments.iter().map(|&argument| self.typed(argument)).collect();
        match (ty, &*arguments) {
            (_, &[(value, from)]) if from == ty => value,
            (Type::Reference(_) | Type::AccelerationStructure, &[only])
            | (_, &[only @ (_, Type::Reference(_))])
                if !matches!(ty, Type::Array(_) | Type::Struct(_)) =>
            {
                self.convert_reference(only, ty)
            }
            (Type::Image(image), &[(texture, _), (sampler, _)]) => {
                if image.dim == Dim::Buffer {
                    return texture;
                }
                self.pending.has_sampled_images = true;
                self.op(Op::SampledImage, ty, &[texture, sampler])
            }
            (Type::Scalar(scalar) | Type::Vector(scalar, _), &[(value, from @ Type::Scalar(_))]) => {
                let value = self.convert(value, from, scalar);
                self.splat(value, ty)
            }
            (Type::Scalar(scalar) | Type::Vector(scalar, _), _) => {
                self.take(&mut Supply { arguments: &arguments, used: 0 }, scalar, ty.components() as u8)
            }
            (Type::Matrix(scalar, columns, rows), _) => {
                let mut supply = Supply { arguments: &arguments, used: 0 };
                let arguments = match *arguments {
                    [(value, from @ Type::Scalar(_))] => {
                        &[(self.convert(value, from, scalar), Type::Scalar(scalar))][..]
                    }
                    _ => &arguments,
                };
                let column = |index| match *arguments {
                    [(value, Type::Scalar(_))] => {
                        self.diagonal_column(scalar, rows, index, Some(value), Parts::new())
                    }
                    [matrix @ (_, Type::Matrix(..))] => self.resized_column(matrix, scalar, rows, index),
                    _ => self.take(&mut supply, scalar, rows),
                };
                let columns: Parts = (0..columns).map(column).collect();
                self.construct(ty, &columns)
            }
            _ => self.construct(ty, &arguments.iter().map(|&(value, _)| value).collect::<Parts>()),
        }
    }

    /// The scalar or vector of the next `size` components of `supply`, each converted to `scalar`.
    fn take(&mut self, supply: &mut Supply<'_>, scalar: Scalar, size: u8) -> Id {
        let mut parts = Parts::new();
        let mut missing = size;
        while let (1.., Some(&(mut value, mut from))) = (missing, supply.arguments.first()) {
            let (mut first, total) = (supply.used, from.components() as u8);
            if let Type::Matrix(scalar, _, rows) = from {
                from = Type::Vector(scalar, rows);
                value = self.extract(from, value, &[(first / rows).into()]);
                first %= rows;
            }
            let mut count = missing.min(from.components() as u8 - first);
            // A constant is made of scalars, never of smaller vectors.
            if count < size && self.is_constant(value) {
                count = 1;
            }
            let piece = self.shuffle(value, from, &LANES[first.into()..(first + count).into()]);
            parts.push(self.convert(piece, Type::vector(from.scalar().unwrap_or(scalar), count), scalar));
            missing -= count;
            supply.used += count;
            if supply.used == total {
                *supply = Supply { arguments: &supply.arguments[1..], used: 0 };
            }
        }
        match *parts {
            [only] => only,
            _ => self.construct(Type::vector(scalar, size), &parts),
        }
    }

    /// Column `index` of a matrix that is made from `matrix`, with the identity where that has nothing.
    fn resized_column(&mut self, (matrix, from): Typed, scalar: Scalar, rows: u8, index: u8) -> Id {
        let mut known = Parts::new();
        if let Type::Matrix(from_scalar, from_columns, from_rows) = from
            && index < from_columns
        {
            if from_rows >= rows {
                let ty = Type::Vector(from_scalar, from_rows);
                let column = [(self.extract(ty, matrix, &[index.into()]), ty)];
                return self.take(&mut Supply { arguments: &column, used: 0 }, scalar, rows);
            }
            for row in 0..from_rows {
                let value = self.extract(Type::Scalar(from_scalar), matrix, &[index.into(), row.into()]);
                known.push(self.convert(value, Type::Scalar(from_scalar), scalar));
            }
        }
        self.diagonal_column(scalar, rows, index, None, known)
    }

    /// Fills up column `index` with zeros, and with `diagonal`, or else one, on the diagonal.
    fn diagonal_column(
        &mut self,
        scalar: Scalar,
        rows: u8,
        index: u8,
        diagonal: Option<Id>,
        mut parts: Parts,
    ) -> Id {
        for row in parts.len() as u8..rows {
            let given = diagonal.filter(|_| row == index);
            parts.push(given.unwrap_or_else(|| self.filled(Type::Scalar(scalar), (row == index).into())));
        }
        self.construct(Type::Vector(scalar, rows), &parts)
    }
}
