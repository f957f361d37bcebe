//! Passes that translate a shader to the version that `--glsl-version` names.
//!
//! Each rewrites one kind of construct that the target lacks, and leaves alone what it cannot rewrite. The tree
//! keeps its own language until [`set_version`], which has the front end judge the result. So no pass here
//! repeats the rules of a version in order to report errors.

mod adapt_precision;
mod adapt_qualifiers;
mod combine_samplers;
mod copy_arrays;
mod define_missing_builtins;
mod dissolve_blocks;
mod emulation;
mod explicit_conversions;
mod flatten_descriptor_sets;
mod fold_missing_constants;
mod freeze_specialization;
mod import;
mod language;
mod layout;
mod pad_blocks;
mod rename_reserved;
mod replace_switches;
mod respell_builtins;
mod select_samplers;
mod set_version;
mod simplify_syntax;
mod use_frag_color;
mod wrap_inner_arrays;

pub(crate) use adapt_precision::adapt_precision;
pub(crate) use adapt_qualifiers::adapt_qualifiers;
pub(crate) use combine_samplers::combine_samplers;
pub(crate) use copy_arrays::copy_arrays;
pub(crate) use define_missing_builtins::define_missing_builtins;
pub(crate) use dissolve_blocks::dissolve_blocks;
pub(crate) use explicit_conversions::explicit_conversions;
pub(crate) use flatten_descriptor_sets::flatten_descriptor_sets;
pub(crate) use fold_missing_constants::fold_missing_constants;
pub(crate) use freeze_specialization::freeze_specialization;
pub(crate) use language::target_keeps;
pub(crate) use pad_blocks::pad_blocks;
pub(crate) use rename_reserved::rename_reserved;
pub(crate) use replace_switches::replace_switches;
pub(crate) use respell_builtins::respell_builtins;
pub(crate) use select_samplers::select_samplers;
pub(crate) use set_version::set_version;
pub(crate) use simplify_syntax::simplify_syntax;
pub(crate) use use_frag_color::use_frag_color;
pub(crate) use wrap_inner_arrays::wrap_inner_arrays;
