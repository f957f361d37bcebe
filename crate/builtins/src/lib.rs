//! Static tables of GLSL's built-in functions, variables and constants.
//!
//! The tables are the text files in `tables/`, which the build script turns into enums and statics. A row of
//! functions is generic, as in the specifications, and is instantiated only when a call is checked. A name that a
//! [`Language`](shaderlens_base::Language) does not make available does not exist in it.

mod availability;
mod function;
mod hash;
mod names;
mod pattern;
mod signature;
mod variable;
mod variant;

pub use availability::{has_type, type_requirement};
pub use function::Function;
pub use signature::{ArgumentRule, Parameter, ResultPrecision, Signature};
pub use variable::{BuiltinStruct, BuiltinType, Declaration, Variable, per_vertex_members};
pub use variant::{Lookup, Reduction, Scan};
