//! What arithmetic instructions compute, in terms of the one evaluator.

use shaderlens_builtins::Function as Builtin;
use shaderlens_eval::{self as eval, NotConstant, Undefined};
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp, Value};
use smallvec::SmallVec;
use spirv::{GlslStd450Op, Op};

use crate::{Id, Module, Operand};

/// An opcode, or a function of `GLSL.std.450`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Any opcode but `OpExtInst` of that set.
    Core(Op),
    /// `OpExtInst`, whose first two operands name the function.
    Glsl(GlslStd450Op),
}

impl Module {
    /// What the instruction `id` does, and the operands that it does it to.
    #[inline]
    pub fn operation(&self, id: Id) -> (Operation, &[Operand]) {
        match self.operands(id) {
            [_, Operand::GlslStd450Op(function), arguments @ ..] => (Operation::Glsl(*function), arguments),
            arguments => (Operation::Core(self[id].op), arguments),
        }
    }

    /// The scalar, vector or matrix type `ty` as the evaluator knows it.
    pub fn value_type(&self, ty: Id) -> Option<Type> {
        use Operand::Literal;
        Some(Type::Scalar(match (self[ty].op, self.operands(ty)) {
            (Op::TypeBool, _) => Scalar::Bool,
            (Op::TypeInt, &[Literal(width), Literal(signed)]) => Scalar::integer(width, signed != 0),
            (Op::TypeFloat, &[Literal(16)]) => Scalar::Half,
            (Op::TypeFloat, &[Literal(32)]) => Scalar::Float,
            (Op::TypeFloat, &[Literal(64)]) => Scalar::Double,
            (Op::TypeVector | Op::TypeMatrix, &[Operand::Id(part), Literal(count @ 2..=4)]) => {
                return match self.value_type(part)? {
                    Type::Vector(scalar, rows) => Some(Type::Matrix(scalar, count as u8, rows)),
                    part => Some(Type::Vector(part.scalar()?, count as u8)),
                };
            }
            _ => return None,
        }))
    }
}

/// What GLSL calls an [`Operation`].
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// An operator, on each component.
    Unary(UnaryOp),
    /// An operator. Those on bits also stand for the logical ones.
    Binary(BinaryOp),
    /// A built-in function. Comparisons are those of vectors, even for scalars.
    Call(Builtin),
    /// The opposite of a comparison, which is true for a NaN.
    Unless(Builtin),
    /// A constructor.
    Convert,
    /// `mix` with booleans, with the operands in reverse.
    Select,
}

/// How the evaluator computes an [`Operation`] on scalars, vectors and matrices.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    /// What is done.
    pub action: Action,
    /// How integers are read. In SPIR-V the opcode says so, and not the type.
    pub is_signed: bool,
}

impl Meaning {
    /// The meaning of `operation`, unless it only rearranges composites, gives a struct or is no arithmetic.
    pub fn of(operation: Operation) -> Option<Self> {
        use GlslStd450Op::{FindSMsb, SAbs, SClamp, SMax, SMin, SSign};
        use Op::*;
        Some(match operation {
            Operation::Core(op) => Self {
                action: core_action(op)?,
                is_signed: matches!(
                    op,
                    SDiv | SMod | SConvert | ConvertSToF | ConvertFToS | ShiftRightArithmetic
                ) || matches!(
                    op,
                    SGreaterThan | SGreaterThanEqual | SLessThan | SLessThanEqual | BitFieldSExtract
                ),
            },
            Operation::Glsl(function) => Self {
                action: Action::Call(glsl_function(function)?),
                is_signed: matches!(
                    function,
                    SAbs | SSign | SMin | SMax | SClamp | FindSMsb | GlslStd450Op::Ldexp
                ),
            },
        })
    }

    /// Appends the result, of type `result`, and tells if the specification leaves it undefined.
    pub fn apply(
        self,
        arguments: &[eval::Operand],
        result: Type,
        out: &mut Vec<Value>,
    ) -> Result<Option<Undefined>, NotConstant> {
        let (scalar, start) = (result.scalar().ok_or(NotConstant)?, out.len());
        let mut values = SmallVec::<[Value; 32]>::new();
        for argument in arguments {
            let scalar = self.read_as(argument.ty).scalar().ok_or(NotConstant)?;
            values.extend(argument.values.iter().map(|&value| eval::convert(value, scalar)));
        }
        let mut rest = values.as_slice();
        let mut read = SmallVec::<[eval::Operand; 4]>::new();
        for argument in arguments {
            let values = rest.split_off(..argument.values.len()).ok_or(NotConstant)?;
            read.push(eval::Operand { ty: self.read_as(argument.ty), values });
        }
        let undefined = self.action.apply(&read, self.read_as(result), out)?;
        out[start..].iter_mut().for_each(|value| *value = eval::convert(*value, scalar));
        Ok(undefined)
    }

    fn read_as(self, ty: Type) -> Type {
        let scalar = ty.scalar().filter(|scalar| scalar.is_integer());
        scalar.map_or(ty, |scalar| ty.with_scalar(Scalar::integer(scalar.bits(), self.is_signed)))
    }
}

impl Action {
    fn apply(
        self,
        arguments: &[eval::Operand],
        result: Type,
        out: &mut Vec<Value>,
    ) -> Result<Option<Undefined>, NotConstant> {
        match (self, arguments) {
            (Self::Unary(operator), &[operand]) => eval::unary(operator, operand, out),
            (Self::Binary(operator), &[left, right]) => return Ok(eval::binary(operator, left, right, out)),
            (Self::Call(function), _) => return eval::call(function, arguments, result, out),
            (Self::Unless(function), _) => {
                let start = out.len();
                eval::call(function, arguments, result, out)?;
                out[start..].iter_mut().for_each(|value| *value = Value::Bool(*value == Value::Bool(false)));
            }
            (Self::Convert, &[_]) => eval::construct(result, arguments, out),
            (Self::Select, &[choice, yes, no]) => {
                return eval::call(Builtin::Mix, &[no, yes, choice], result, out);
            }
            _ => return Err(NotConstant),
        }
        Ok(None)
    }
}

fn core_action(op: Op) -> Option<Action> {
    use Action::{Binary, Call, Unary, Unless};
    use Op::*;
    Some(match op {
        SNegate | FNegate => Unary(UnaryOp::Negate),
        LogicalNot => Unary(UnaryOp::Not),
        Not => Unary(UnaryOp::Complement),
        IAdd | FAdd => Binary(BinaryOp::Add),
        ISub | FSub => Binary(BinaryOp::Subtract),
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar => Binary(BinaryOp::Multiply),
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => Binary(BinaryOp::Multiply),
        UDiv | SDiv | FDiv => Binary(BinaryOp::Divide),
        UMod | SMod | FMod => Binary(BinaryOp::Modulo),
        ShiftLeftLogical => Binary(BinaryOp::ShiftLeft),
        ShiftRightLogical | ShiftRightArithmetic => Binary(BinaryOp::ShiftRight),
        BitwiseAnd | LogicalAnd => Binary(BinaryOp::BitAnd),
        BitwiseOr | LogicalOr => Binary(BinaryOp::BitOr),
        BitwiseXor => Binary(BinaryOp::BitXor),
        LogicalEqual | IEqual | FOrdEqual => Call(Builtin::Equal),
        LogicalNotEqual | INotEqual | FUnordNotEqual => Call(Builtin::NotEqual),
        ULessThan | SLessThan | FOrdLessThan => Call(Builtin::LessThan),
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual => Call(Builtin::LessThanEqual),
        UGreaterThan | SGreaterThan | FOrdGreaterThan => Call(Builtin::GreaterThan),
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual => Call(Builtin::GreaterThanEqual),
        FUnordLessThan => Unless(Builtin::GreaterThanEqual),
        FUnordLessThanEqual => Unless(Builtin::GreaterThan),
        FUnordGreaterThan => Unless(Builtin::LessThanEqual),
        FUnordGreaterThanEqual => Unless(Builtin::LessThan),
        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert => {
            Action::Convert
        }
        Select => Action::Select,
        // The evaluator goes by the types, so any of the functions that reinterpret bits will do.
        Bitcast => Call(Builtin::FloatBitsToUint),
        Transpose => Call(Builtin::Transpose),
        OuterProduct => Call(Builtin::OuterProduct),
        Dot => Call(Builtin::Dot),
        Any => Call(Builtin::Any),
        All => Call(Builtin::All),
        IsNan => Call(Builtin::Isnan),
        IsInf => Call(Builtin::Isinf),
        BitFieldInsert => Call(Builtin::BitfieldInsert),
        BitFieldSExtract | BitFieldUExtract => Call(Builtin::BitfieldExtract),
        BitReverse => Call(Builtin::BitfieldReverse),
        BitCount => Call(Builtin::BitCount),
        _ => return None,
    })
}

fn glsl_function(function: GlslStd450Op) -> Option<Builtin> {
    use GlslStd450Op::*;
    macro_rules! by_name {
        ($($name:ident)*; $($own:pat => $glsl:ident,)*) => {
            match function {
                $($name => Builtin::$name,)*
                $($own => Builtin::$glsl,)*
                _ => return None,
            }
        };
    }
    Some(by_name! {
        Round RoundEven Trunc Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Sinh Cosh Tanh Asinh Acosh Atanh
        Pow Exp Log Exp2 Log2 Sqrt Determinant Step Fma Ldexp Length Distance Cross Normalize Reflect Refract
        PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16 PackDouble2x32
        UnpackSnorm4x8 UnpackUnorm4x8 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackDouble2x32;
        FAbs | SAbs => Abs,
        FSign | SSign => Sign,
        Atan | Atan2 => Atan,
        InverseSqrt => Inversesqrt,
        MatrixInverse => Inverse,
        FMin | UMin | SMin => Min,
        FMax | UMax | SMax => Max,
        FClamp | UClamp | SClamp => Clamp,
        FMix => Mix,
        SmoothStep => Smoothstep,
        FaceForward => Faceforward,
        FindILsb => FindLSB,
        FindSMsb | FindUMsb => FindMSB,
    })
}
