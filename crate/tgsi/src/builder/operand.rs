//! Operands: small values that are copied freely, and whose methods give changed copies.

use std::ops::Neg;

use shaderlens_base::named_enum;

use super::{Channel, TextureTarget};

named_enum! {
    /// A kind of register.
    pub(crate) enum File {
        Input = "IN",
        SystemValue = "SV",
        Output = "OUT",
        Sampler = "SAMP",
        Constant = "CONST",
        Temporary = "TEMP",
        Address = "ADDR",
        Immediate = "IMM",
    }
}

named_enum! {
    /// One of the four components of a register.
    pub enum Component {
        X = "x",
        Y = "y",
        Z = "z",
        W = "w",
    }
}

bitflags::bitflags! {
    /// The components that an instruction writes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Mask: u8 {
        /// `.x`
        const X = 1;
        /// `.y`
        const Y = 2;
        /// `.z`
        const Z = 4;
        /// `.w`
        const W = 8;
    }
}

impl From<Component> for Mask {
    fn from(component: Component) -> Self {
        Self::from_bits_retain(1 << component as u8)
    }
}

/// One of the three address registers, through which others are indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub(crate) u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    pub file: File,
    /// The buffer of a constant, or the array that a temporary belongs to, counted from 1.
    pub group: u32,
    pub index: u32,
    pub address: Option<Address>,
}

impl Register {
    pub fn new(file: File, index: u32) -> Self {
        Self { file, group: 0, index, address: None }
    }

    pub fn offset(self, registers: u32) -> Self {
        Self { index: self.index.saturating_add(registers), ..self }
    }
}

/// What an instruction reads: a register, with a swizzle and modifiers. `-source` negates it.
///
/// ```
/// use shaderlens_tgsi::{Builder, Component::*, Stage};
///
/// let normal = Builder::new(Stage::Vertex).attribute(1);
/// assert_eq!((-normal.swizzle([Z, Y, X, W]).abs()).to_string(), "-|IN[1].zyxw|");
/// assert_eq!(normal.swizzle([Z, Y, X, W]).splat(X).to_string(), "IN[1].zzzz");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) register: Register,
    pub(crate) swizzle: [Component; 4],
    pub(crate) is_negated: bool,
    pub(crate) is_absolute: bool,
}

impl Source {
    pub(crate) const IDENTITY: [Component; 4] = [Component::X, Component::Y, Component::Z, Component::W];

    pub(crate) fn new(register: Register) -> Self {
        Self { register, swizzle: Self::IDENTITY, is_negated: false, is_absolute: false }
    }

    /// These components of what it gives now.
    #[must_use]
    pub fn swizzle(self, components: [Component; 4]) -> Self {
        Self { swizzle: components.map(|component| self.swizzle[component as usize]), ..self }
    }

    /// One component, four times.
    #[must_use]
    pub fn splat(self, component: Component) -> Self {
        self.swizzle([component; 4])
    }

    /// Its absolute value. Like negation, this is for floats only.
    #[must_use]
    pub fn abs(self) -> Self {
        Self { is_negated: false, is_absolute: true, ..self }
    }

    /// The register that is `registers` further on, in a constant buffer or an array of temporaries.
    #[must_use]
    pub fn offset(self, registers: u32) -> Self {
        Self { register: self.register.offset(registers), ..self }
    }

    /// The register that is as much further on as `address` holds when the instruction runs.
    #[must_use]
    pub fn indexed(self, address: Address) -> Self {
        Self { register: Register { address: Some(address), ..self.register }, ..self }
    }
}

impl Neg for Source {
    type Output = Self;

    fn neg(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// What an instruction writes: a register, with a mask.
///
/// ```
/// use shaderlens_tgsi::{Builder, Mask, Stage};
///
/// let sum = Builder::new(Stage::Vertex).temporary();
/// assert_eq!(sum.mask(Mask::X | Mask::W).to_string(), "TEMP[0].xw");
/// assert_eq!((-sum.source()).to_string(), "-TEMP[0]");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    pub(crate) register: Register,
    pub(crate) mask: Mask,
    pub(crate) is_saturated: bool,
    pub(crate) is_precise: bool,
}

impl Destination {
    pub(crate) fn new(register: Register) -> Self {
        Self { register, mask: Mask::all(), is_saturated: false, is_precise: false }
    }

    /// Only those of its components that are in `mask`.
    #[must_use]
    pub fn mask(self, mask: impl Into<Mask>) -> Self {
        Self { mask: self.mask & mask.into(), ..self }
    }

    /// Clamps the result to the range from 0 to 1.
    #[must_use]
    pub fn saturate(self) -> Self {
        Self { is_saturated: true, ..self }
    }

    /// Forbids the driver to fuse or regroup the operation.
    #[must_use]
    pub fn precise(self) -> Self {
        Self { is_precise: true, ..self }
    }

    /// The register that is `registers` further on, in an array of temporaries.
    #[must_use]
    pub fn offset(self, registers: u32) -> Self {
        Self { register: self.register.offset(registers), ..self }
    }

    /// The register that is as much further on as `address` holds when the instruction runs.
    #[must_use]
    pub fn indexed(self, address: Address) -> Self {
        Self { register: Register { address: Some(address), ..self.register }, ..self }
    }

    /// The whole register, for reading.
    pub fn source(self) -> Source {
        Source::new(self.register)
    }
}

impl From<Address> for Destination {
    fn from(address: Address) -> Self {
        Self::new(Register::new(File::Address, address.0.into())).mask(Mask::X)
    }
}

/// A texture with its sampler, as a lookup takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub(crate) register: Register,
    pub(crate) target: TextureTarget,
    pub(crate) channel: Channel,
    pub(crate) texel_offset: Option<Source>,
}

impl Sampler {
    /// Shifts the lookup by the first three components of `texels`, which is an immediate of integers.
    #[must_use]
    pub fn shifted(self, texels: Source) -> Self {
        Self { texel_offset: Some(texels), ..self }
    }

    /// The sampler that is as many units further on as `address` holds. All those must be of one kind.
    #[must_use]
    pub fn indexed(self, address: Address) -> Self {
        Self { register: Register { address: Some(address), ..self.register }, ..self }
    }
}
