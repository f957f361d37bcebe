//! The qualifiers that are single keywords.

use shaderlens_base::named_enum;

named_enum! {
    /// A precision qualifier, ordered from least to most precise.
    pub enum Precision {
        Low = "lowp",
        Medium = "mediump",
        High = "highp",
    }
}

named_enum! {
    /// Which way a value travels through a parameter.
    pub enum Direction {
        In = "in",
        Out = "out",
        InOut = "inout",
    }
}

/// Where a variable lives. `attribute` and `varying` are inputs and outputs; printers spell them by version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    /// In a function's body. Members of plain structs have this too.
    #[default]
    Local,
    /// Outside functions, with a copy for each invocation.
    Global,
    /// A function's parameter.
    Parameter(Direction),
    /// An input of the stage.
    Input,
    /// An output of the stage.
    Output,
    /// `uniform`, push constants included.
    Uniform,
    /// `buffer`
    Buffer,
    /// `shared`
    Shared,
}

bitflags::bitflags! {
    /// Qualifiers that are either there or not.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// `precise`
        const PRECISE = 1 << 0;
        /// `invariant`
        const INVARIANT = 1 << 1;
        /// `smooth`
        const SMOOTH = 1 << 2;
        /// `flat`
        const FLAT = 1 << 3;
        /// `noperspective`
        const NOPERSPECTIVE = 1 << 4;
        /// `pervertexEXT`
        const PER_VERTEX = 1 << 5;
        /// `centroid`
        const CENTROID = 1 << 6;
        /// `sample`
        const SAMPLE = 1 << 7;
        /// `patch`
        const PATCH = 1 << 8;
        /// `coherent`
        const COHERENT = 1 << 9;
        /// `volatile`
        const VOLATILE = 1 << 10;
        /// `restrict`
        const RESTRICT = 1 << 11;
        /// `readonly`
        const READONLY = 1 << 12;
        /// `writeonly`
        const WRITEONLY = 1 << 13;
        /// `nonuniformEXT`
        const NONUNIFORM = 1 << 14;
        /// `const`
        const CONST = 1 << 15;

        /// The interpolation qualifiers.
        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits() | Self::NOPERSPECTIVE.bits()
            | Self::PER_VERTEX.bits();
        /// The auxiliary storage qualifiers.
        const AUXILIARY = Self::CENTROID.bits() | Self::SAMPLE.bits() | Self::PATCH.bits();
        /// The memory qualifiers.
        const MEMORY = Self::COHERENT.bits() | Self::VOLATILE.bits() | Self::RESTRICT.bits()
            | Self::READONLY.bits() | Self::WRITEONLY.bits();
    }
}

impl Flags {
    /// The keyword of each flag that is set, in an order that every version accepts.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        const KEYWORDS: [&str; 16] = [
            "precise",
            "invariant",
            "smooth",
            "flat",
            "noperspective",
            "pervertexEXT",
            "centroid",
            "sample",
            "patch",
            "coherent",
            "volatile",
            "restrict",
            "readonly",
            "writeonly",
            "nonuniformEXT",
            "const",
        ];
        self.iter().map(|flag| KEYWORDS[flag.bits().trailing_zeros() as usize])
    }
}
