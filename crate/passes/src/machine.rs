//! The registry's rows for the passes that legalise the IR for TGSI, and the order of all that runs for that target.

use shaderlens_tgsi::legalise;

use crate::{Pass, Targets};

/// The pass that takes outputs from a vertex shader, and leaves the picture of the two stages as it is.
pub const PRUNE_VARYINGS: &str = "prune-unused-varyings";

/// In an order in which they are enough by themselves.
pub(crate) const MACHINE_PASSES: &[Pass] = &[
    Pass::module("freeze-remaining-constants", legalise::freeze_remaining_constants)
        .does("Makes ordinary constants of all specialisation constants, at their defaults unless `--constant` names them.")
        .because("TGSI cannot be specialised.")
        .translates(Targets::TGSI),
    Pass::module("inline-everything", legalise::inline_everything)
        .does("Replaces every call by a copy of the function's body.")
        .because("The machine has no stack, and virglrenderer has no calls.")
        .after(&["merge-returns"])
        .translates(Targets::TGSI),
    Pass::module("select-components", legalise::select_components)
        .does("Replaces a variable index into a vector by comparisons and selections.")
        .because("An address register chooses a register, and never a component.")
        .translates(Targets::TGSI),
    Pass::module("split-matrices", legalise::split_matrices)
        .does("Turns products, transposes, determinants and inverses of matrices into arithmetic on their columns.")
        .because("A register holds four numbers, so the machine knows vectors but no matrices.")
        .translates(Targets::TGSI),
    Pass::module("expand-builtins", legalise::expand_builtins)
        .does("Replaces built-in functions such as `normalize`, `atan`, `packHalf2x16` and `umulExtended` by their formulas.")
        .because("The machine has opcodes for only the simplest.")
        .translates(Targets::TGSI),
    Pass::module("copy-interface", legalise::copy_interface)
        .does("Makes local copies of the outputs that are read, and of the inputs and outputs that have a variable index.")
        .because("An output register can only be written, and only temporaries and constants can be indexed.")
        .translates(Targets::TGSI),
    Pass::module("split-wide-values", legalise::split_wide_values)
        .does("Splits each load, store, phi and selection of a matrix, an array or a struct into one for each vector, at its offset.")
        .because("An instruction moves one register.")
        .translates(Targets::TGSI),
    Pass::module("lower-switches", legalise::lower_switches)
        .does("Turns the cases of a `switch` into a row of `if`s, inside a block that `break` can leave.")
        .because("virglrenderer has no `SWITCH`.")
        .translates(Targets::TGSI),
];

/// Whether a pass of [`MACHINE_SCHEDULE`] runs only with `-O`.
const FOR_O: bool = true;
const ALWAYS: bool = false;

/// What runs on the IR for TGSI. Even without `-O` there is cleaning up, since a variable that stays in memory takes
/// a whole register for the whole shader. `-O` adds what trades size or registers for time.
pub(crate) const MACHINE_SCHEDULE: &[(&str, bool)] = &[
    // Into one function, and out of memory.
    ("freeze-remaining-constants", ALWAYS),
    ("merge-returns", ALWAYS),
    ("inline-everything", ALWAYS),
    ("split-aggregates", ALWAYS),
    ("promote-variables", ALWAYS),
    // What constants decide need not be legalised.
    ("simplify-composites", ALWAYS),
    ("propagate-constants", ALWAYS),
    ("remove-dead-code", ALWAYS),
    ("simplify-control-flow", ALWAYS),
    ("unroll-loops", FOR_O),
    ("propagate-constants", FOR_O),
    ("reduce-strength", ALWAYS),
    ("select-components", ALWAYS),
    ("split-matrices", ALWAYS),
    ("expand-builtins", ALWAYS),
    ("copy-interface", ALWAYS),
    ("split-wide-values", ALWAYS),
    // More variables can now leave memory, and some of those are matrices.
    ("split-aggregates", ALWAYS),
    ("promote-variables", ALWAYS),
    ("split-wide-values", ALWAYS),
    ("simplify-composites", ALWAYS),
    ("simplify-algebra", ALWAYS),
    ("number-values", ALWAYS),
    ("forward-stores", ALWAYS),
    ("remove-dead-code", ALWAYS),
    ("simplify-control-flow", ALWAYS),
    ("convert-ifs", ALWAYS),
    ("hoist-invariants", FOR_O),
    ("simplify-composites", ALWAYS),
    ("simplify-algebra", ALWAYS),
    ("reduce-strength", ALWAYS),
    ("simplify-control-flow", ALWAYS),
    ("number-values", ALWAYS),
    ("lower-switches", ALWAYS),
    ("remove-dead-code", ALWAYS),
];
