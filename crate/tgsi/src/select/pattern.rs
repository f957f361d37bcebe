//! The patterns that choose instructions.
//!
//! A row has the words that users are shown, a tree of the IR, and what covers that tree. Letters are any values, and a
//! number is a constant with it in every component. The operands of a commutative opcode match in either order, and
//! `FMul` also stands for a vector times a scalar. The first row that matches wins, so larger trees come first.
//!
//! On the right, `(-a)` and `(abs a)` are source modifiers, and `[a b]` is one operand with the scalars `a` and `b`,
//! which must be in one register already. `Forward` takes no instruction at all.

use shaderlens_ir::Operation;

use crate::builder::Opcode;

#[derive(Clone, Copy, Debug)]
pub enum Tree {
    Any(u8),
    /// A constant with these bits.
    Filled(u32),
    Apply(Operation, &'static [Tree]),
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Value(u8),
    Negated(u8),
    Absolute(u8),
    /// The negative of an integer constant.
    Opposite(u8),
    Filled(u32),
    Joined(&'static [u8]),
}

#[derive(Clone, Copy, Debug)]
pub enum Cover {
    Forward,
    Saturate,
    /// `DP2`, `DP3` or `DP4`, by the size of the operands.
    Dot,
    With(Opcode),
}

pub struct Pattern {
    pub text: &'static str,
    pub tree: Tree,
    pub cover: Cover,
    pub arguments: &'static [Argument],
}

/// The number of letters.
pub const LETTERS: usize = 8;

macro_rules! letter {
    ($letter:ident) => {
        stringify!($letter).as_bytes()[0] - b'a'
    };
}

macro_rules! bits {
    (ONES) => {
        u32::MAX
    };
    (INFINITY) => {
        f32::INFINITY.to_bits()
    };
    ($number:literal) => {
        ($number as f32).to_bits()
    };
}

macro_rules! tree {
    ((glsl $function:ident $($operand:tt)*)) => {
        Tree::Apply(Operation::Glsl(spirv::GlslStd450Op::$function), &[$(tree!($operand)),*])
    };
    (($op:ident $($operand:tt)*)) => { Tree::Apply(Operation::Core(spirv::Op::$op), &[$(tree!($operand)),*]) };
    ($letter:ident) => { Tree::Any(letter!($letter)) };
    ($number:literal) => { Tree::Filled(bits!($number)) };
}

macro_rules! argument {
    ((- $letter:ident)) => { Argument::Negated(letter!($letter)) };
    ((abs $letter:ident)) => { Argument::Absolute(letter!($letter)) };
    ((opposite $letter:ident)) => { Argument::Opposite(letter!($letter)) };
    ((all $bits:tt)) => { Argument::Filled(bits!($bits)) };
    ([$($letter:ident)*]) => { Argument::Joined(&[$(letter!($letter)),*]) };
    ($letter:ident) => { Argument::Value(letter!($letter)) };
}

macro_rules! cover {
    (Forward) => {
        Cover::Forward
    };
    (Saturate) => {
        Cover::Saturate
    };
    (Dot) => {
        Cover::Dot
    };
    ($opcode:ident) => {
        Cover::With(Opcode::$opcode)
    };
}

macro_rules! patterns {
    ($($text:literal: $tree:tt => $cover:ident $($argument:tt)?$(, $more:tt)*;)*) => {
        &[$(Pattern {
            text: $text,
            tree: tree!($tree),
            cover: cover!($cover),
            arguments: &[$(argument!($argument))? $(, argument!($more))*],
        }),*]
    };
}

pub static PATTERNS: &[Pattern] = patterns! {
    "a * (1 - t) + b * t": (FAdd (FMul a (FSub 1 c)) (FMul b c)) => Lrp c, b, a;
    "a + (b - a) * t": (FAdd a (FMul (FSub b a) c)) => Lrp c, b, a;
    "a.x * b.x + ... + a.w * b.w": (FAdd (FAdd (FAdd (FMul a b) (FMul c d)) (FMul e f)) (FMul g h))
        => Dp4 [a c e g], [b d f h];
    "a.x * b.x + ... + a.z * b.z": (FAdd (FAdd (FMul a b) (FMul c d)) (FMul e f)) => Dp3 [a c e], [b d f];
    "a.x * b.x + a.y * b.y": (FAdd (FMul a b) (FMul c d)) => Dp2 [a c], [b d];
    "a.x + a.y + a.z + a.w": (FAdd (FAdd (FAdd a b) c) d) => Dp4 [a b c d], (all 1);
    "a.x + a.y + a.z": (FAdd (FAdd a b) c) => Dp3 [a b c], (all 1);
    "a * b + c": (FAdd (FMul a b) c) => Mad a, b, c;
    "a + b": (FAdd a b) => Add a, b;
    "a * b - c": (FSub (FMul a b) c) => Mad a, b, (-c);
    "c - a * b": (FSub c (FMul a b)) => Mad (-a), b, c;
    "a - b": (FSub a b) => Add a, (-b);
    "a * b": (FMul a b) => Mul a, b;
    "a / b": (FDiv a b) => Div a, b;
    "dot(a, b)": (Dot a b) => Dot a, b;
    "-a": (FNegate a) => Forward (-a);
    "abs(a)": (glsl FAbs a) => Forward (abs a);
    "the same bits": (Bitcast a) => Forward a;
    "clamp(a, 0, 1)": (glsl FMin (glsl FMax a 0) 1) => Saturate a;
    "clamp(a, 0, 1)": (glsl FMax (glsl FMin a 1) 0) => Saturate a;
    "min(a, b)": (glsl FMin a b) => Min a, b;
    "max(a, b)": (glsl FMax a b) => Max a, b;
    "mix(a, b, t)": (glsl FMix a b c) => Lrp c, b, a;
    "fma(a, b, c)": (glsl Fma a b c) => Mad a, b, c;
    "step(a, b)": (glsl Step a b) => Sge b, a;
    "sign(a)": (glsl FSign a) => Ssg a;
    "floor(a)": (glsl Floor a) => Flr a;
    "ceil(a)": (glsl Ceil a) => Ceil a;
    "trunc(a)": (glsl Trunc a) => Trunc a;
    "round(a)": (glsl Round a) => Round a;
    "roundEven(a)": (glsl RoundEven a) => Round a;
    "fract(a)": (glsl Fract a) => Frc a;
    "sqrt(a)": (glsl Sqrt a) => Sqrt a;
    "inversesqrt(a)": (glsl InverseSqrt a) => Rsq a;
    "exp2(a)": (glsl Exp2 a) => Ex2 a;
    "log2(a)": (glsl Log2 a) => Lg2 a;
    "pow(a, b)": (glsl Pow a b) => Pow a, b;
    "sin(a)": (glsl Sin a) => Sin a;
    "cos(a)": (glsl Cos a) => Cos a;
    "dFdx(a)": (DPdx a) => Ddx a;
    "dFdy(a)": (DPdy a) => Ddy a;
    "dFdx(a)": (DPdxCoarse a) => Ddx a;
    "dFdy(a)": (DPdyCoarse a) => Ddy a;
    "dFdxFine(a)": (DPdxFine a) => DdxFine a;
    "dFdyFine(a)": (DPdyFine a) => DdyFine a;

    "float(a < b)": (Select (FOrdLessThan a b) 1 0) => Slt a, b;
    "float(a > b)": (Select (FOrdGreaterThan a b) 1 0) => Slt b, a;
    "float(a <= b)": (Select (FOrdLessThanEqual a b) 1 0) => Sge b, a;
    "float(a >= b)": (Select (FOrdGreaterThanEqual a b) 1 0) => Sge a, b;
    "a < 0 ? b : c": (Select (FOrdLessThan a 0) b c) => Cmp a, b, c;
    "a > 0 ? b : c": (Select (FOrdGreaterThan a 0) b c) => Cmp (-a), b, c;
    "a != 0 ? b : c": (Select (INotEqual a 0) b c) => Ucmp a, b, c;
    "a == 0 ? b : c": (Select (IEqual a 0) b c) => Ucmp a, c, b;
    "a ? b : c": (Select a b c) => Ucmp a, b, c;
    "a == b": (FOrdEqual a b) => Fseq a, b;
    "a != b": (FUnordNotEqual a b) => Fsne a, b;
    "a < b": (FOrdLessThan a b) => Fslt a, b;
    "a > b": (FOrdGreaterThan a b) => Fslt b, a;
    "a <= b": (FOrdLessThanEqual a b) => Fsge b, a;
    "a >= b": (FOrdGreaterThanEqual a b) => Fsge a, b;
    "isnan(a)": (IsNan a) => Fsne a, a;
    "isinf(a)": (IsInf a) => Fseq (abs a), (all INFINITY);
    "a == b": (IEqual a b) => Useq a, b;
    "a != b": (INotEqual a b) => Usne a, b;
    "a < b": (SLessThan a b) => Islt a, b;
    "a > b": (SGreaterThan a b) => Islt b, a;
    "a <= b": (SLessThanEqual a b) => Isge b, a;
    "a >= b": (SGreaterThanEqual a b) => Isge a, b;
    "a < b": (ULessThan a b) => Uslt a, b;
    "a > b": (UGreaterThan a b) => Uslt b, a;
    "a <= b": (ULessThanEqual a b) => Usge b, a;
    "a >= b": (UGreaterThanEqual a b) => Usge a, b;
    "a && b": (LogicalAnd a b) => And a, b;
    "a || b": (LogicalOr a b) => Or a, b;
    "a == b": (LogicalEqual a b) => Useq a, b;
    "a != b": (LogicalNotEqual a b) => Xor a, b;
    // virglrenderer reads the wrong components for `NOT` and `INEG`, unless the mask starts at `x` and has no gap.
    "!a": (LogicalNot a) => Xor a, (all ONES);

    "int(a)": (ConvertFToS a) => F2i a;
    "uint(a)": (ConvertFToU a) => F2u a;
    "float(a)": (ConvertSToF a) => I2f a;
    "float(a)": (ConvertUToF a) => U2f a;
    "a * b + c": (IAdd (IMul a b) c) => Umad a, b, c;
    "a + b": (IAdd a b) => Uadd a, b;
    "a - constant": (ISub a b) => Uadd a, (opposite b);
    "a - b": (ISub a b) => Umad b, (all ONES), a;
    "a * b": (IMul a b) => Umul a, b;
    "a / b": (SDiv a b) => Idiv a, b;
    "a / b": (UDiv a b) => Udiv a, b;
    // The two differ only for negative operands, for which GLSL and Vulkan define neither.
    "a % b": (SMod a b) => Mod a, b;
    "a % b": (SRem a b) => Mod a, b;
    "a % b": (UMod a b) => Umod a, b;
    "-a": (SNegate a) => Umul a, (all ONES);
    "abs(a)": (glsl SAbs a) => Iabs a;
    "sign(a)": (glsl SSign a) => Issg a;
    "min(a, b)": (glsl SMin a b) => Imin a, b;
    "max(a, b)": (glsl SMax a b) => Imax a, b;
    "min(a, b)": (glsl UMin a b) => Umin a, b;
    "max(a, b)": (glsl UMax a b) => Umax a, b;
    "a & b": (BitwiseAnd a b) => And a, b;
    "a | b": (BitwiseOr a b) => Or a, b;
    "a ^ b": (BitwiseXor a b) => Xor a, b;
    "~a": (Not a) => Xor a, (all ONES);
    "a << b": (ShiftLeftLogical a b) => Shl a, b;
    "a >> b": (ShiftRightArithmetic a b) => Ishr a, b;
    "a >> b": (ShiftRightLogical a b) => Ushr a, b;
};
