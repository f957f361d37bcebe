//! Operands. Each knows its own kind, so nothing that reads a module needs SPIR-V's grammar.

use shaderlens_base::id;

use crate::spelling::Spelt;
use crate::{Id, Spelling};

id! {
    /// A string in a module. Equal strings need not have equal ids.
    pub struct Text;
}

macro_rules! operands {
    (enums: $($name:ident),*; masks: $($mask:ident),*;) => {
        /// What follows an instruction's opcode, result type and result.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operand {
            /// Another instruction's result.
            Id(Id),
            /// A number, or the low word of one.
            Literal(u32),
            /// The high word of the literal before it.
            High(u32),
            /// A string.
            Text(Text),
            /// An enumerant, a mask or an extended instruction that has no variant here, with its name.
            Named(u32, Spelling),
            /// A word whose meaning is not known.
            Raw(u32),
            /// The true opcode of a wrapped instruction, with its name if that is known. See [`StandIn`](crate::StandIn).
            Opcode(u16, Option<Spelling>),
            $(#[doc = concat!("A value of `", stringify!($name), "`.")] $name(spirv::$name),)*
            $(#[doc = concat!("A mask of `", stringify!($mask), "`.")] $mask(spirv::$mask),)*
        }

        impl Operand {
            /// The word that encodes this operand, unless it is an id or a string.
            #[inline]
            pub fn word(self) -> Option<u32> {
                match self {
                    Self::Id(_) | Self::Text(_) => None,
                    Self::Literal(word) | Self::High(word) | Self::Named(word, _) | Self::Raw(word) => Some(word),
                    Self::Opcode(opcode, _) => Some(opcode.into()),
                    $(Self::$name(value) => Some(value as u32),)*
                    $(Self::$mask(mask) => Some(mask.bits()),)*
                }
            }

            /// The name of an enumerant.
            pub(crate) fn enumerant(self) -> Option<&'static str> {
                match self {
                    $(Self::$name(value) => Some(spirv::$name::NAMES.of(value as u32)),)*
                    _ => None,
                }
            }

            /// Calls `visit` with the name of each bit of a mask, as the `spirv` crate spells it.
            pub(crate) fn for_each_bit(self, visit: &mut dyn FnMut(&str)) {
                match self {
                    $(Self::$mask(mask) => mask.iter_names().for_each(|(name, _)| visit(name)),)*
                    _ => {}
                }
            }
        }

        $(impl From<spirv::$name> for Operand {
            #[inline]
            fn from(value: spirv::$name) -> Self {
                Self::$name(value)
            }
        })*

        $(impl From<spirv::$mask> for Operand {
            #[inline]
            fn from(mask: spirv::$mask) -> Self {
                Self::$mask(mask)
            }
        })*
    };
}

operands! {
    enums: AddressingModel, BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, GlslStd450Op,
        GroupOperation, ImageFormat, MemoryModel, Op, SourceLanguage, StorageClass;
    masks: FunctionControl, ImageOperands, LoopControl, MemoryAccess, SelectionControl;
}

const _: () = assert!(size_of::<Operand>() == 8);

impl Operand {
    /// The id, if this is one.
    #[inline]
    pub fn id(self) -> Option<Id> {
        match self {
            Self::Id(id) => Some(id),
            _ => None,
        }
    }
}

impl From<Id> for Operand {
    #[inline]
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}
