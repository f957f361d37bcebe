//! The families of functions whose members differ in a few regular ways.

use shaderlens_base::named_enum;

use crate::Function;

bitflags::bitflags! {
    /// How a texture lookup differs from plain `texture`.
    ///
    /// The arguments come in this order: the sampler; the coordinates; the depth to compare with, for gathers and
    /// `samplerCubeArrayShadow`; the level, the sample or the two gradients; the offset; the least level; the sparse
    /// texel; and last, optionally, the bias or the component to gather.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Lookup: u16 {
        /// The coordinates are divided by their last component.
        const PROJ = 1 << 0;
        /// The level of detail is given.
        const LOD = 1 << 1;
        /// The gradients are given.
        const GRAD = 1 << 2;
        /// An offset in texels is given.
        const OFFSET = 1 << 3;
        /// That offset is an array of four.
        const OFFSETS = 1 << 4;
        /// One texel is read by its whole coordinates.
        const FETCH = 1 << 5;
        /// One component is read from each of four texels.
        const GATHER = 1 << 6;
        /// The result is a residency code, and the texel goes to an `out` argument.
        const SPARSE = 1 << 7;
        /// The least level of detail is given.
        const CLAMP = 1 << 8;
    }
}

named_enum! {
    /// How a subgroup combines its invocations' values.
    pub enum Reduction {
        Add = "Add",
        Mul = "Mul",
        Min = "Min",
        Max = "Max",
        And = "And",
        Or = "Or",
        Xor = "Xor",
    }
}

named_enum! {
    /// Whose values a [`Reduction`] combines; the name is what stands before the reduction's.
    pub enum Scan {
        /// : all active invocations.
        Whole = "subgroup",
        /// : those up to this one.
        Inclusive = "subgroupInclusive",
        /// : those before this one.
        Exclusive = "subgroupExclusive",
        /// : those of this one's cluster.
        Clustered = "subgroupClustered",
    }
}

impl Function {
    /// Whether the result is the argument's bits, unchanged, as another type.
    pub fn reinterprets_bits(self) -> bool {
        // The table keeps these functions together, and variants are in the table's order.
        (Self::FloatBitsToInt..=Self::Unpack8).contains(&self)
    }

    /// What this function computes, if it is `subgroupAdd` or one of its kin.
    pub fn subgroup_arithmetic(self) -> Option<(Reduction, Scan)> {
        let split =
            |&scan: &Scan| Some((Reduction::from_name(self.name().strip_prefix(scan.name())?)?, scan));
        Scan::ALL.iter().find_map(split)
    }
}
