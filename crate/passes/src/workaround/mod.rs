//! Passes that avoid what some drivers get wrong.

mod add_and_true_to_loops;
mod emulate_builtins;
mod record_constant_precision;
mod remove_dynamic_indexing;
mod rewrite_texel_fetch_offset;
mod scalarize_constructors;
mod split_swizzle_assignments;
mod unfold_conditionals;
mod unfold_short_circuits;

pub(crate) use add_and_true_to_loops::add_and_true_to_loops;
pub(crate) use emulate_builtins::emulate_builtins;
pub(crate) use record_constant_precision::record_constant_precision;
pub use record_constant_precision::with_printed_precision;
pub(crate) use remove_dynamic_indexing::remove_dynamic_indexing;
pub(crate) use rewrite_texel_fetch_offset::rewrite_texel_fetch_offset;
pub(crate) use scalarize_constructors::scalarize_constructors;
use shaderlens_ast::{Ast, Constness, ExprId, ExprKind};
pub(crate) use split_swizzle_assignments::split_swizzle_assignments;
pub(crate) use unfold_conditionals::unfold_conditionals;
pub(crate) use unfold_short_circuits::unfold_short_circuits;

/// Whether evaluating `root` needlessly can do harm: it has a side effect, or an index that may be out of range.
fn is_risky(ast: &Ast, root: ExprId) -> bool {
    let mut found = false;
    ast.walk_expr(root, |expr| {
        found |= ast.is_effect(expr) || matches!(ast[expr].kind, ExprKind::Index(_, index) if ast[index].constness == Constness::Runtime);
        !found
    });
    found
}
