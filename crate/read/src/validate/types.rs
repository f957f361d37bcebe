//! Type declarations, and what the other checks need to know of a type.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Module, Operand, Section, Value};
use spirv::{Op, StorageClass};

use super::{Validator, Verdict, require};
use crate::Error;
use crate::decode::Decoded;

/// What a scalar, vector or matrix is made of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Class {
    Bool,
    Int,
    Float,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub class: Class,
    /// The bits in a component.
    pub width: u8,
    /// The components of a vector or a column, and 1 for a scalar.
    pub rows: u8,
    /// 1 for a scalar or a vector.
    pub columns: u8,
    /// The type of a component.
    pub scalar: Option<Id>,
    /// Whether this is, holds or points to a type that the IR does not model.
    pub is_exotic: bool,
    /// Whether it is no type, but the function of an entry point.
    pub is_entry: bool,
    /// Whether an `OpTypeForwardPointer` has announced it.
    is_announced: bool,
    /// The levels of structs and arrays.
    depth: u8,
    /// The scalars in it; and the same with one element for each array, which is what a walk of the type meets.
    pub scalars: u32,
    leaves: u32,
}

impl Validator<'_> {
    pub(super) fn declare_type(&mut self, id: Id) -> Verdict {
        let module = self.module;
        let (op, first) = (module[id].op, module.operand_ids(id).next());
        if op == Op::TypeForwardPointer {
            return first.map_or(Ok(()), |pointer| self.announce(id, pointer));
        }
        let mut shape = Shape { scalars: 1, leaves: 1, ..Shape::default() };
        for used in module.operand_ids(id) {
            if !(self.is_global(used) && used < id && module[used].has_result()
                || self.shapes[used].is_announced)
            {
                return Err(format!("uses {} before it is defined", self.show(used)));
            }
            shape.is_exotic |= self.shapes[used].is_exotic;
        }
        let part = first.map_or_else(Shape::default, |part| self.shapes[part]);
        let count = module.operands(id).get(1).and_then(|count| count.word()).unwrap_or(0) as u8;
        let scalar = |class| Shape {
            class,
            width: module.width(id) as u8,
            rows: 1,
            columns: 1,
            scalar: Some(id),
            ..shape
        };
        match op {
            Op::TypeBool => shape = scalar(Class::Bool),
            Op::TypeInt => shape = scalar(Class::Int),
            Op::TypeFloat => shape = scalar(Class::Float),
            Op::TypeVector => {
                require(part.rows == 1, "needs a scalar type for its components")?;
                shape = Shape { rows: count, scalars: count.into(), ..part };
            }
            Op::TypeMatrix => {
                require(
                    part.class == Class::Float && part.rows > 1 && part.columns == 1,
                    "needs float vectors",
                )?;
                shape = Shape { columns: count, scalars: part.scalars * u32::from(count), ..part };
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => shape = self.aggregate(id, shape)?,
            Op::TypeImage => {
                let is_void = first.is_some_and(|texel| module[texel].op == Op::TypeVoid);
                let is_number = part.rows == 1 && part.class != Class::Bool || part.is_exotic;
                require(is_number || is_void, "needs a numeric scalar type for its texels")?;
                let in_range = matches!(
                    module.operands(id)[2..6],
                    [
                        Operand::Literal(0..=2),
                        Operand::Literal(0..=1),
                        Operand::Literal(0..=1),
                        Operand::Literal(0..=2)
                    ]
                );
                require(
                    in_range,
                    "has a depth, arrayed, multisampled or sampled operand that is out of range",
                )?;
            }
            Op::TypeSampledImage => {
                require(first.is_some_and(|it| module[it].op == Op::TypeImage), "needs an image type")?
            }
            Op::TypePointer => {
                require(first.is_some_and(|it| self.is_data_type(it)), "needs a type of data to point to")?
            }
            Op::TypeFunction => self.function_type(id)?,
            Op::TypeVoid | Op::TypeSampler => {}
            _ => shape.is_exotic = true,
        }
        self.shapes[id] = shape;
        Ok(())
    }

    /// Whether values can have the type `ty`.
    #[inline]
    pub(super) fn is_data_type(&self, ty: Id) -> bool {
        let op = self.module[ty].op;
        op.is_type() && !matches!(op, Op::TypeVoid | Op::TypeFunction)
    }

    /// Only these pointers can be used before they are defined, so no other type can contain itself.
    fn announce(&mut self, id: Id, pointer: Id) -> Verdict {
        let module = self.module;
        let is_fit = match (module[pointer].op, module.pointee(pointer)) {
            (Op::TypePointer, Some((class, pointee))) => {
                class == StorageClass::PhysicalStorageBuffer
                    && module.operands(id)[1] == class.into()
                    && module[pointee].op == Op::TypeStruct
            }
            (op, _) => op == Op::TypeUntypedPointerKHR,
        };
        self.shapes[pointer].is_announced = true;
        require(is_fit, "needs a `PhysicalStorageBuffer` pointer to a struct")
    }

    fn aggregate(&self, id: Id, mut shape: Shape) -> Result<Shape, String> {
        let module = self.module;
        let members = if module[id].op == Op::TypeStruct { module.operands(id).len() } else { 1 };
        require(members <= limits::STRUCT_MEMBERS, "has more members than SPIR-V allows")?;
        (shape.scalars, shape.leaves) = (0, 1);
        for part in module.operand_ids(id).take(members) {
            if !self.is_data_type(part) {
                return Err(format!("holds {}, which is no type of data", self.show(part)));
            }
            let part = self.shapes[part];
            shape.depth = shape.depth.max(part.depth + 1);
            shape.scalars = shape.scalars.saturating_add(part.scalars.max(1));
            shape.leaves = shape.leaves.saturating_add(part.leaves);
        }
        if let (Op::TypeArray, &[_, Operand::Id(length)]) = (module[id].op, module.operands(id)) {
            let is_integer = self.shape_of(length).class == Class::Int && self.shape_of(length).rows == 1;
            require(
                module[length].op.is_constant() && is_integer,
                "needs an integer constant as its length",
            )?;
            let is_empty = matches!(module.number(length), Some(Value::Int(..=0) | Value::Uint(0)));
            require(!is_empty, "needs a length of at least 1")?;
            let count =
                module.number(length).map_or(1, |_| module.constant_index(length).unwrap_or(u32::MAX));
            shape.scalars = shape.scalars.saturating_mul(count);
        }
        if shape.depth > limits::SPIRV_TYPE_NESTING {
            return Err(format!("nests types deeper than the limit of {}", limits::SPIRV_TYPE_NESTING));
        }
        if shape.leaves > limits::SPIRV_TYPE_PARTS {
            return Err(format!(
                "has more than the limit of {} members at all depths",
                limits::SPIRV_TYPE_PARTS
            ));
        }
        Ok(shape)
    }

    fn function_type(&self, id: Id) -> Verdict {
        let mut parts = self.module.operand_ids(id);
        let is_result = |ty: Id| self.is_data_type(ty) || self.module[ty].op == Op::TypeVoid;
        require(parts.next().is_some_and(is_result), "needs a type for its result")?;
        require(parts.all(|ty| self.is_data_type(ty)), "needs types of data for its parameters")?;
        require(
            self.module.operands(id).len() <= 1 + limits::PARAMETERS,
            "has more parameters than SPIR-V allows",
        )
    }

    /// The shape of the type of `value`.
    #[inline]
    pub(super) fn shape_of(&self, value: Id) -> Shape {
        self.module[value].ty.map_or_else(Shape::default, |ty| self.shapes[ty])
    }
}

/// Lets passes find the types and constants that the module has, so that they do not add them again.
pub fn share(Decoded { module, starts, .. }: &mut Decoded) -> Result<(), Vec<Error>> {
    let mut next = module.first(Section::Globals.id());
    while let Some(id) = next {
        next = module.next(id);
        let is_unique = is_unique(module[id].op);
        let is_repeated = (is_unique || is_shareable(module, id)) && module.share(id) != id;
        if is_unique && is_repeated {
            let message = format!("`{}` declares a type that is already declared", module.op_name(id));
            return Err(vec![Error::at_word(starts[id] as usize, message)]);
        }
    }
    Ok(())
}

/// Whether SPIR-V allows only one type of each form with this opcode.
fn is_unique(op: Op) -> bool {
    use Op::*;
    matches!(op, TypeVoid | TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeFunction)
        || matches!(op, TypeImage | TypeSampler | TypeSampledImage)
}

fn is_shareable(module: &Module, id: Id) -> bool {
    use Op::*;
    let op = module[id].op;
    (matches!(op, TypePointer | TypeArray | Undef)
        || matches!(op, ConstantTrue | ConstantFalse | Constant | ConstantComposite | ConstantNull))
        && module[id].marks.is_empty()
        && module.annotations(id).next().is_none()
}
