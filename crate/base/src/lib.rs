//! What every stage of the compiler shares: arenas, interned names, source ranges, diagnostics, the language's
//! versions and extensions, and the limits on input.

mod arena;
mod diagnostic;
mod extension;
mod language;
pub mod limits;
mod listing;
mod mix;
mod named;
mod sort;
mod source;
mod symbol;

pub use arena::{Arena, Id, List, Pool};
pub use diagnostic::{Diagnostic, Diagnostics, Fix, Note, Remark, Severity, closest_name};
pub use extension::{Extension, ExtensionName, ExtensionSet};
pub use language::{Dialect, Language, Profile, Requirement, Stage, StageSet, Version, Versions};
pub use listing::{Listing, Mapping};
pub use mix::split_mix;
pub use sort::sort_by_key;
pub use source::{Comment, FileId, SourceFile, Sources, Span};
pub use symbol::{Interner, Symbol};
