//! The opcodes, and what each asks of its operands.

/// How an instruction's sources and destination go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Each component of the result comes from the same component of the sources.
    ByComponent,
    /// One result, from the `x` of each source, goes to every component.
    Scalar,
    /// One result, from this many components of each source, goes to every component.
    Dot(u8),
    /// It takes a sampler, and each channel has its own component.
    Lookup,
    /// It has no destination.
    Control,
}

/// How the 32 bits of a component are read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bits {
    Float,
    Integer,
    /// They are only moved.
    Untyped,
}

struct Row {
    name: &'static str,
    shape: Shape,
    sources: &'static [Bits],
    result: Bits,
}

macro_rules! opcodes {
    ($($variant:ident $name:literal $shape:expr, [$($source:ident)*] $result:ident $meaning:literal;)*) => {
        /// What an instruction does. Its sources are called `a`, `b` and `c`. A comparison that gives a *mask* gives
        /// all ones where it holds, and zero elsewhere.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $(#[doc = concat!("`", $name, "`: ", $meaning)] $variant,)*
        }

        const ROWS: &[Row] = {
            use Bits::{Float as F, Integer as I, Untyped as U};
            use Shape::*;
            &[$(Row { name: $name, shape: $shape, sources: &[$($source),*], result: $result },)*]
        };
    };
}

opcodes! {
    Mov "MOV" ByComponent, [U] U "`a`";
    Add "ADD" ByComponent, [F F] F "`a + b`";
    Mul "MUL" ByComponent, [F F] F "`a * b`";
    Mad "MAD" ByComponent, [F F F] F "`a * b + c`";
    Div "DIV" ByComponent, [F F] F "`a / b`";
    Min "MIN" ByComponent, [F F] F "`min(a, b)`";
    Max "MAX" ByComponent, [F F] F "`max(a, b)`";
    Lrp "LRP" ByComponent, [F F F] F "`a * b + (1 - a) * c`";
    Flr "FLR" ByComponent, [F] F "`floor(a)`";
    Ceil "CEIL" ByComponent, [F] F "`ceil(a)`";
    Trunc "TRUNC" ByComponent, [F] F "`trunc(a)`";
    Round "ROUND" ByComponent, [F] F "`roundEven(a)`";
    Frc "FRC" ByComponent, [F] F "`fract(a)`";
    Ssg "SSG" ByComponent, [F] F "`sign(a)`";
    Ddx "DDX" ByComponent, [F] F "`dFdx(a)`";
    Ddy "DDY" ByComponent, [F] F "`dFdy(a)`";
    DdxFine "DDX_FINE" ByComponent, [F] F "`dFdxFine(a)`";
    DdyFine "DDY_FINE" ByComponent, [F] F "`dFdyFine(a)`";
    Dp2 "DP2" Dot(2), [F F] F "`dot(a.xy, b.xy)`";
    Dp3 "DP3" Dot(3), [F F] F "`dot(a.xyz, b.xyz)`";
    Dp4 "DP4" Dot(4), [F F] F "`dot(a, b)`";
    Rcp "RCP" Scalar, [F] F "`1 / a.x`";
    Rsq "RSQ" Scalar, [F] F "`inversesqrt(a.x)`";
    Sqrt "SQRT" Scalar, [F] F "`sqrt(a.x)`";
    Ex2 "EX2" Scalar, [F] F "`exp2(a.x)`";
    Lg2 "LG2" Scalar, [F] F "`log2(a.x)`";
    Pow "POW" Scalar, [F F] F "`pow(a.x, b.x)`";
    Sin "SIN" Scalar, [F] F "`sin(a.x)`";
    Cos "COS" Scalar, [F] F "`cos(a.x)`";
    F2i "F2I" ByComponent, [F] I "`int(a)`";
    F2u "F2U" ByComponent, [F] I "`uint(a)`";
    I2f "I2F" ByComponent, [I] F "`float(a)`, of a signed integer";
    U2f "U2F" ByComponent, [I] F "`float(a)`, of an unsigned integer";
    Slt "SLT" ByComponent, [F F] F "`a < b ? 1.0 : 0.0`";
    Sge "SGE" ByComponent, [F F] F "`a >= b ? 1.0 : 0.0`";
    Cmp "CMP" ByComponent, [F F F] F "`a < 0.0 ? b : c`";
    Ucmp "UCMP" ByComponent, [I U U] U "`a != 0 ? b : c`";
    Fseq "FSEQ" ByComponent, [F F] I "the mask of `a == b`";
    Fsne "FSNE" ByComponent, [F F] I "the mask of `a != b`";
    Fslt "FSLT" ByComponent, [F F] I "the mask of `a < b`";
    Fsge "FSGE" ByComponent, [F F] I "the mask of `a >= b`";
    Useq "USEQ" ByComponent, [I I] I "the mask of `a == b`, for integers";
    Usne "USNE" ByComponent, [I I] I "the mask of `a != b`, for integers";
    Islt "ISLT" ByComponent, [I I] I "the mask of `a < b`, signed";
    Isge "ISGE" ByComponent, [I I] I "the mask of `a >= b`, signed";
    Uslt "USLT" ByComponent, [I I] I "the mask of `a < b`, unsigned";
    Usge "USGE" ByComponent, [I I] I "the mask of `a >= b`, unsigned";
    Uadd "UADD" ByComponent, [I I] I "`a + b`, for integers";
    Umul "UMUL" ByComponent, [I I] I "`a * b`, for integers";
    Umad "UMAD" ByComponent, [I I I] I "`a * b + c`, for integers";
    Ineg "INEG" ByComponent, [I] I "`-a`, for integers. For virglrenderer, the mask must start at `x` and have no gap.";
    Iabs "IABS" ByComponent, [I] I "`abs(a)`, for integers";
    Issg "ISSG" ByComponent, [I] I "`sign(a)`, for integers";
    Idiv "IDIV" ByComponent, [I I] I "`a / b`, signed";
    Udiv "UDIV" ByComponent, [I I] I "`a / b`, unsigned";
    Mod "MOD" ByComponent, [I I] I "`a % b`, signed";
    Umod "UMOD" ByComponent, [I I] I "`a % b`, unsigned";
    Imin "IMIN" ByComponent, [I I] I "`min(a, b)`, signed";
    Imax "IMAX" ByComponent, [I I] I "`max(a, b)`, signed";
    Umin "UMIN" ByComponent, [I I] I "`min(a, b)`, unsigned";
    Umax "UMAX" ByComponent, [I I] I "`max(a, b)`, unsigned";
    And "AND" ByComponent, [I I] I "`a & b`";
    Or "OR" ByComponent, [I I] I "`a | b`";
    Xor "XOR" ByComponent, [I I] I "`a ^ b`";
    Not "NOT" ByComponent, [I] I "`~a`. For virglrenderer, the mask must start at `x` and have no gap.";
    Shl "SHL" ByComponent, [I I] I "`a << b`";
    Ishr "ISHR" ByComponent, [I I] I "`a >> b`, signed";
    Ushr "USHR" ByComponent, [I I] I "`a >> b`, unsigned";
    Uarl "UARL" Scalar, [I] I "loads an address register with the integer `a.x`";
    Tex "TEX" Lookup, [F] U "the texture at `a`";
    Txp "TXP" Lookup, [F] U "the texture at `a / a.w`";
    Txb "TXB" Lookup, [F] U "the texture at `a`, with the bias `a.w`";
    Txb2 "TXB2" Lookup, [F F] U "the texture at `a`, with the bias `b.x`";
    Txl "TXL" Lookup, [F] U "the texture at `a`, in the level `a.w`";
    Txd "TXD" Lookup, [F F F] U "the texture at `a`, with the gradients `b` and `c`";
    Txf "TXF" Lookup, [I] U "the texel at the integers `a`, in the level `a.w`";
    Txq "TXQ" Lookup, [I] I "the size of the level `a.x`";
    Uif "UIF" Control, [I] U "runs what follows if `a.x` is not zero";
    Else "ELSE" Control, [] U "starts the other arm";
    EndIf "ENDIF" Control, [] U "ends a `UIF`";
    BeginLoop "BGNLOOP" Control, [] U "starts a loop, which only `BRK` ends";
    EndLoop "ENDLOOP" Control, [] U "goes back to its `BGNLOOP`";
    Break "BRK" Control, [] U "leaves the innermost loop";
    Continue "CONT" Control, [] U "goes back to the start of the innermost loop";
    Kill "KILL" Control, [] U "discards the fragment";
    KillIf "KILL_IF" Control, [F] U "discards the fragment if any component of `a` is negative";
    Return "RET" Control, [] U "ends the shader";
}

impl Opcode {
    /// How it is spelt.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub(crate) fn shape(self) -> Shape {
        ROWS[self as usize].shape
    }

    pub(crate) fn sources(self) -> &'static [Bits] {
        ROWS[self as usize].sources
    }

    pub(crate) fn result(self) -> Bits {
        ROWS[self as usize].result
    }
}
