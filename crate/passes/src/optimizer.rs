//! The registry's rows for the passes on the IR, and the order in which `-O` runs them.

use shaderlens_opt as opt;

use crate::Pass;

/// The passes on the IR, in the order in which `--passes` runs them.
pub(crate) const IR_PASSES: &[Pass] = &[
    Pass::module(FREEZE, opt::freeze_constants)
        .does("Makes ordinary constants of the specialisation constants that `--constant` names, or else of all.")
        .because("Other passes can use a constant's value only when the application cannot change it."),
    Pass::module("number-values", opt::number_values)
        .does("Replaces an instruction by an equal one that is sure to have run before it.")
        .because("Shaders repeat expressions, and read the same uniforms and inputs again and again."),
    Pass::module("remove-dead-code", opt::remove_dead_code)
        .does("Removes the instructions, selections, loops and functions on which no result depends.")
        .because("Shaders compute more than they use, and other passes leave what they replace behind."),
    Pass::module("reuse-loads", opt::reuse_loads)
        .does("Reuses the load of a variable until its block ends or stores to it.")
        .because("It shows a fault: a call can store to the variable too.").wrong_on_purpose(),
    Pass::module("shift-signed-division", opt::shift_signed_division)
        .does("Turns the division of a signed integer by a power of two into a shift.")
        .because("It shows a fault: a shift rounds negative numbers the other way.").wrong_on_purpose(),
    Pass::module("shorten-constants", opt::shorten_constants)
        .does("Cuts the constants in sums and products to the digits of a 16-bit float.")
        .because("It shows a fault that is too small to see, and too large for rounding to explain.").wrong_on_purpose(),
];

/// What `-O` runs. One pass makes work for another, so some come more than once.
pub(crate) const SCHEDULE: &[&str] = &["number-values", "remove-dead-code"];

/// The pass that gives specialisation constants the values of `--constant`.
pub const FREEZE: &str = "freeze-constants";
