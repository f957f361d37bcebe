//! The intermediate representation: a SPIR-V module in flat arenas, with writers for its binary and its text.
//!
//! Every instruction has an [`Id`], whether or not it has a result, and that id is its index: `module[id]` is the
//! definition. Ids are never reused or renumbered, so they name the same thing before and after a pass, and can
//! index dense side tables of [`Module::bound`] entries.
//!
//! Instructions form a shallow tree of doubly linked lists, in which anything is added, moved or removed in
//! constant time. A [`Section`] holds instructions, an `OpFunction` holds its parameters and then its labels, and
//! an `OpLabel` holds its block. `OpFunctionEnd` is implied.
//!
//! Names, decorations and source ranges belong to the instruction that they describe, and leave the module with it.

mod annotation;
mod binary;
mod constant;
mod copy;
mod debug;
mod flow;
mod foreign;
mod instruction;
mod meaning;
mod module;
mod operand;
mod order;
mod phi;
mod spelling;
mod text;
mod verify;

pub use annotation::Annotation;
pub use flow::{Block, BlockId, Flow};
pub use foreign::{Origin, Spelling, StandIn};
pub use instruction::{Id, Instruction, Marks, Role};
pub use meaning::{Action, Meaning, Operation};
pub use module::{Module, Section, Version};
pub use operand::{Operand, Text};
pub use phi::PhiValues;
pub use shaderlens_types::Value;
pub use spirv;
pub use text::Outline;
pub use verify::Violation;
