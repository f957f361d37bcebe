//! The registry's rows for the passes on the IR, and the order in which `-O` runs them.

use shaderlens_opt as opt;

use crate::{Pass, Targets};

/// The passes on the IR, in the order in which `--passes` runs them.
pub(crate) const IR_PASSES: &[Pass] = &[
    Pass::module(FREEZE, opt::freeze_constants)
        .does("Makes ordinary constants of the specialisation constants that `--constant` names, or else of all.")
        .because("Other passes can use a constant's value only when the application cannot change it."),
    Pass::module(REMOVE_DEBUG_INFO, opt::remove_debug_info)
        .does("Removes what another compiler wrote into a module for debuggers. Names and lines stay.")
        .because("The other passes leave it alone, so they cannot inline or promote what it describes."),
    Pass::module("merge-returns", opt::merge_returns)
        .does("Gives each function that is called one `return`, at its end.")
        .because("Structured control flow cannot jump out of an inlined body, so only such a function can be inlined.")
        .by_default(Targets::TGSI),
    Pass::module("inline-functions", opt::inline_functions)
        .does("Replaces calls by copies of the functions' bodies, within a budget.")
        .because("The other passes see one function at a time, and each copy can be fitted to its arguments.")
        .after(&["merge-returns"]),
    Pass::module("split-aggregates", opt::split_aggregates)
        .does("Splits a local struct or array that is indexed by constants into a variable for each part.")
        .because("The parts can then be promoted, and those that are unused removed.")
        .by_default(Targets::TGSI),
    Pass::module("promote-variables", opt::promote_variables)
        .does("Turns local variables into SSA values, with phis where paths join.")
        .because("A value has one definition, so the other passes can see what it is.")
        .by_default(Targets::TGSI),
    Pass::module("propagate-constants", opt::propagate_constants)
        .does("Finds the values that are constant, leaving out branches that are never taken.")
        .because("Inlining and unrolling give code constant operands that the source did not show.")
        .by_default(Targets::TGSI),
    Pass::module("unroll-loops", opt::unroll_loops)
        .does("Replaces a short loop that runs a known number of times by copies of its body.")
        .because("Each copy has a constant counter, so its arithmetic folds and its arrays can be split.")
        .after(&["promote-variables"]),
    Pass::module("simplify-composites", opt::simplify_composites)
        .does("Takes the parts of vectors, matrices and structs from where they were made.")
        .because("Swizzles and constructors often take apart what was just put together.")
        .by_default(Targets::TGSI),
    Pass::module("simplify-algebra", opt::simplify_algebra)
        .does("Applies identities such as `x * 1 = x`. Those that are inexact leave `precise` alone.")
        .because("General code is often given neutral values, such as a factor of one.")
        .by_default(Targets::TGSI),
    Pass::module("reduce-strength", opt::reduce_strength)
        .does("Turns multiplying and dividing by powers of two, and small powers, into cheaper operations.")
        .because("A shift or a multiplication is faster than a division or `pow`.")
        .by_default(Targets::TGSI),
    Pass::module("number-values", opt::number_values)
        .does("Replaces an instruction by an equal one that is sure to have run before it.")
        .because("Shaders repeat expressions, and read the same uniforms and inputs again and again.")
        .by_default(Targets::TGSI),
    Pass::module("forward-stores", opt::forward_stores)
        .does("Gives a load the value that was last stored there, and removes stores that are overwritten unread.")
        .because("Outputs, buffers and indexed arrays stay in memory, where promotion cannot help.")
        .by_default(Targets::TGSI),
    Pass::module("convert-ifs", opt::convert_ifs)
        .does("Runs both arms of a short `if`, and selects the results.")
        .because("Invocations run in groups, so a branch on which they disagree costs both arms and more.")
        .by_default(Targets::TGSI),
    Pass::module("hoist-invariants", opt::hoist_invariants)
        .does("Moves what does not change in a loop to before the loop.")
        .because("It is then computed once."),
    Pass::module("remove-dead-components", opt::remove_dead_components)
        .does("Stops putting values into the components of vectors that nothing reads.")
        .because("Shaders often compute a whole vector and use a part of it."),
    Pass::module("remove-dead-code", opt::remove_dead_code)
        .does("Removes the instructions, selections, loops and functions on which no result depends.")
        .because("Shaders compute more than they use, and other passes leave what they replace behind.")
        .by_default(Targets::TGSI),
    Pass::module("simplify-control-flow", opt::simplify_control_flow)
        .does("Removes decided branches and unreachable or empty blocks, and joins blocks that follow one another.")
        .because("Longer blocks have fewer jumps, and give the other passes more to see at once.")
        .by_default(Targets::TGSI),
    Pass::module("remove-repeated-names", opt::remove_repeated_names)
        .does("Writes an `OpName` only for the first value that has a name. Listings still show it for the others.")
        .because("After promotion and inlining, one variable's name is on many values."),
    Pass::module("reuse-loads", opt::reuse_loads)
        .does("Reuses the load of a variable until its block ends or stores to it.")
        .because("It shows a fault: a call can store to the variable too.").wrong_on_purpose(),
    Pass::module("shift-signed-division", opt::shift_signed_division)
        .does("Turns the division of a signed integer by a power of two into a shift.")
        .because("It shows a fault: a shift rounds negative numbers the other way.").wrong_on_purpose(),
    Pass::module("shorten-constants", opt::shorten_constants)
        .does("Cuts the constants in sums and products to the digits of a 16-bit float.")
        .because("It shows a fault that is too small to see, and too large for rounding to explain.").wrong_on_purpose(),
    Pass::module("compare-as-signed", opt::compare_as_signed)
        .does("Compares unsigned integers as signed ones.")
        .because("It shows a fault that small numbers hide: those from 2³¹ on count as negative.").wrong_on_purpose(),
    Pass::module("put-matrices-first", opt::put_matrices_first)
        .does("Turns a vector times a square matrix into that matrix times the vector.")
        .because("It shows a fault that the identity hides: the matrix would have to be transposed.").wrong_on_purpose(),
];

/// What `-O` runs. One pass makes work for another, so some come more than once.
pub(crate) const SCHEDULE: &[&str] = &[
    // Into one function, and out of memory.
    "merge-returns",
    "inline-functions",
    "split-aggregates",
    "promote-variables",
    // Enough cleaning up to tell how long each loop is and how often it runs.
    "simplify-composites",
    "propagate-constants",
    "remove-dead-code",
    "simplify-control-flow",
    "unroll-loops",
    // Unrolling has made indices constant.
    "propagate-constants",
    "split-aggregates",
    "promote-variables",
    "number-values",
    "forward-stores",
    "simplify-composites",
    "simplify-algebra",
    "remove-dead-code",
    "simplify-control-flow",
    // Arms and loops now hold only what they need.
    "convert-ifs",
    "hoist-invariants",
    "remove-dead-components",
    "simplify-composites",
    "simplify-algebra",
    "reduce-strength",
    "simplify-control-flow",
    "number-values",
    "forward-stores",
    "remove-dead-code",
    "simplify-control-flow",
    "remove-repeated-names",
];

/// The pass that gives specialisation constants the values of `--constant`.
pub const FREEZE: &str = "freeze-constants";

/// The pass that a module with debug information goes through first, unless it stays SPIR-V.
pub const REMOVE_DEBUG_INFO: &str = "remove-debug-info";
