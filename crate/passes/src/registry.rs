//! Every pass, in the order in which they run.

use crate::legalising::LEGALISING_PASSES;
use crate::machine::{MACHINE_PASSES, PRUNE_VARYINGS};
use crate::optimizer::IR_PASSES;
use crate::{
    Pass, Targets, coordinates, faulty, minify, normalize, safety, tidy, translate, vulkan, workaround,
};

/// Every pass, in the order in which they run.
pub static PASSES: &[Pass] = &{
    let (mut passes, mut position) = (ROWS, 0);
    while position < passes.len() {
        (passes[position].position, passes[position].run) = (position, None);
        position += 1;
    }
    passes
};

/// The lists of rows, in order.
const PARTS: &[&[Pass]] = &[TREE_PASSES, FINISHING_PASSES, IR_PASSES, MACHINE_PASSES, LEGALISING_PASSES];

/// The position of the first pass on the tree that comes after lifting, when GLSL is made through the IR.
pub(crate) const FIRST_FINISHING: usize = TREE_PASSES.len();

pub(crate) const ROWS: [Pass; rows_before(PARTS.len())] = {
    let (mut rows, mut part) = ([TREE_PASSES[0]; rows_before(PARTS.len())], 0);
    while part < PARTS.len() {
        rows.split_at_mut(rows_before(part + 1))
            .0
            .split_at_mut(rows_before(part))
            .1
            .copy_from_slice(PARTS[part]);
        part += 1;
    }
    rows
};

const fn rows_before(part: usize) -> usize {
    if part == 0 { 0 } else { rows_before(part - 1) + PARTS[part - 1].len() }
}

const TREE_PASSES: &[Pass] = &[
    Pass::shader("prune-unused-functions", tidy::prune_unused_functions)
        .does("Removes the functions that `main` never reaches.")
        .because("A shader built from a library calls few of the functions that it holds.")
        .by_default(Targets::VULKAN.union(Targets::TGSI)),
    Pass::shader("fold-constants", tidy::fold_constants)
        .does("Replaces constant expressions by their values, and settles `?:`, `&&` and `||` that a constant decides.")
        .because("Drivers differ in what they can evaluate, and later passes have less to look at.")
        .by_default(Targets::VULKAN),
    Pass::shader("prune-no-ops", tidy::prune_no_ops)
        .does("Removes statements that do nothing or never run.")
        .because("Some drivers fail on code after a jump, and a bare `1.0;` has no precision in GLSL ES."),
    Pass::shader("prune-empty-cases", tidy::prune_empty_cases)
        .does("Removes the cases at the end of a `switch` that do nothing.")
        .because("Some drivers refuse them, and other pruning leaves them behind."),
    Pass::shader("prune-unused-variables", tidy::prune_unused_variables)
        .does("Removes unused variables and structs. Side effects and the shader's interface stay.")
        .because("What is not there need not be initialised or stored.")
        .by_default(Targets::VULKAN),
    Pass::shader("prune-inactive-uniforms", tidy::prune_inactive_uniforms)
        .does("Also removes the loose uniforms and samplers that are never read.")
        .because("GL ignores them anyway, and in Vulkan they would take room and bindings.").after(&["prune-unused-variables"]),
    Pass::program(PRUNE_VARYINGS, tidy::prune_unused_varyings)
        .does("Takes the varyings that the fragment shader never reads out of both stages' interfaces.")
        .because("OpenGL's linker does the same, and TGSI has no linker after it. Skip this to capture them by transform feedback.")
        .after(&["prune-unused-functions"]).only(Targets::TGSI).by_default(Targets::TGSI),
    Pass::shader("defer-global-initializers", normalize::defer_global_initializers)
        .does("Moves the initialisers of globals that are not constant to the start of `main`.")
        .because("WebGL allows such initialisers, but SPIR-V and many ES drivers do not.")
        .required(Targets::VULKAN.union(Targets::ES_GLSL)),
    Pass::shader("guard-loops", safety::guard_loops)
        .does("Ends every loop once the invocation has made about a million trips in all. Loops that count between small constants stay as they are.")
        .because("An endless loop hangs the GPU, and lets an optimiser assume that it is never reached.").changing_results(),
    Pass::shader("separate-declarations", normalize::separate_declarations)
        .does("Gives each variable a declaration of its own.")
        .because("Only then can a statement be put between two of them.").on_text(),
    Pass::shader("simplify-loop-conditions", normalize::simplify_loop_conditions)
        .does("Moves a loop's test and step into its body, when they do more than compare and count.")
        .because("A loop's header has no room for statements, and some drivers mishandle side effects there.").on_text(),
    Pass::shader("split-sequences", normalize::split_sequences)
        .does("Turns comma expressions into statements.")
        .because("Drivers differ on the order of side effects in them, and WebGL 2 forbids some.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("remove-array-length", normalize::remove_array_length)
        .does("Replaces `.length()` by a number wherever the size is known.")
        .because("Some drivers drop its operand's side effects, and older versions lack it.").after(&["defer-global-initializers"]),
    Pass::shader("initialize-variables", safety::initialize_variables)
        .does("Starts every local, global and `out` parameter at zero, unless it has an initialiser.")
        .because("What was never written may hold another program's data.").after(&["defer-global-initializers"]),
    Pass::shader("initialize-outputs", safety::initialize_outputs)
        .does("Writes zero to the stage's outputs at the start of `main`.")
        .because("An output that is never written can leak data, and makes some drivers fail to link.").after(&["defer-global-initializers"]),
    Pass::shader("add-default-returns", safety::add_default_returns)
        .does("Returns zero from a function that runs off its end.")
        .because("Otherwise its result is whatever a register held."),
    Pass::shader("clamp-indirect-indices", safety::clamp_indirect_indices)
        .does("Clamps each index that is not known to lie within its array, matrix or vector.")
        .because("An index out of range can read or write memory that is not the shader's.").after(&["defer-global-initializers"]),
    Pass::program("clamp-point-size", safety::clamp_point_size)
        .does("Clamps `gl_PointSize` to the range from 1 to 255.")
        .because("Some drivers do not clamp it to the GPU's range themselves.").changing_results(),
    Pass::shader("clamp-frag-depth", safety::clamp_frag_depth)
        .does("Clamps `gl_FragDepth` to the range from 0 to 1.")
        .because("Some drivers do not clamp it for a floating-point depth buffer.").changing_results(),
    Pass::program("flip-y", coordinates::flip_y)
        .does("Turns the picture upside down, and flips `gl_FragCoord`, `gl_PointCoord` and `dFdy` back. The application sets the new uniform `framebufferHeight` and swaps the winding of front faces.")
        .because("OpenGL shows a window's first row at the bottom, and other APIs at the top.").after(&["defer-global-initializers"]).changing_results(),
    Pass::program("remap-depth", coordinates::remap_depth)
        .does("Maps clip-space depth from OpenGL's range, -w to w, to the range from 0 to w.")
        .because("Vulkan, Metal, Direct3D and WebGPU clip away what lies below 0.").changing_results(),
    Pass::shader("unfold-short-circuits", workaround::unfold_short_circuits)
        .does("Turns `&&` and `||` into `if` where the right side has a side effect or a variable index.")
        .because("Some drivers always evaluate the right side.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("unfold-conditionals", workaround::unfold_conditionals)
        .does("Turns `?:` into `if` where an arm has a side effect or a variable index, or is an array or a struct.")
        .because("Some drivers evaluate both arms, and WebGL forbids choosing an array or a struct this way.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("scalarize-constructors", workaround::scalarize_constructors)
        .does("Spells out the components in constructors that mix matrices and vectors.")
        .because("Some drivers put the components in the wrong places.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("remove-dynamic-indexing", workaround::remove_dynamic_indexing)
        .does("Replaces a variable index into a vector or a matrix by a function that uses constant ones.")
        .because("Some drivers and languages cannot index these, above all through a swizzle.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("split-swizzle-assignments", workaround::split_swizzle_assignments)
        .does("Splits `v.x = w = value` in two.")
        .because("Some drivers lose one of the assignments.").after(&["defer-global-initializers"]).on_text(),
    Pass::shader("add-and-true-to-loops", workaround::add_and_true_to_loops)
        .does("Appends `&& true` to a loop's comparison.")
        .because("Some drivers miscount the trips of a loop that tests a bare comparison.").on_text(),
    Pass::shader("rewrite-texel-fetch-offset", workaround::rewrite_texel_fetch_offset)
        .does("Turns `texelFetchOffset` into `texelFetch` with the offset added to the position.")
        .because("Some drivers test the bounds before they add the offset.").on_text(),
    Pass::shader("emulate-builtins", workaround::emulate_builtins)
        .does("Replaces `abs` on integers, `isnan` and the two-argument `atan` by functions of simpler operations.")
        .because("Some drivers get these wrong, or optimise them away."),
    Pass::shader("share-out-temporaries", faulty::share_out_temporaries)
        .does("Passes each swizzled `out` operand through a temporary, of which it makes one for each type.")
        .because("It shows a fault: two operands of one call get the same value.").after(&["defer-global-initializers"]).wrong_on_purpose(),
    Pass::shader("evaluate-both-sides", faulty::evaluate_both_sides)
        .does("Turns `&&` and `||` into `all` and `any`, which need no branch.")
        .because("It shows a fault: the side effects on the right always happen.").wrong_on_purpose(),
    Pass::shader("expand-compound-assignments", faulty::expand_compound_assignments)
        .does("Writes `a += b` as `a = a + b`.")
        .because("It shows a fault: the side effect in `a[i++]` happens twice.").wrong_on_purpose(),
    Pass::shader("invert-comparisons", faulty::invert_comparisons)
        .does("Writes `!(a < b)` as `a > b`.")
        .because("It shows a fault that random inputs seldom meet: the two differ only where `a` equals `b`.").wrong_on_purpose(),
    Pass::shader("merge-swizzles", faulty::merge_swizzles)
        .does("Merges two swizzles that each keep a vector's size into one.")
        .because("It shows a fault: it takes them in the wrong order, which many pairs hide.").wrong_on_purpose(),
    Pass::shader("rotate-loops", faulty::rotate_loops)
        .does("Turns `while` into `do`, which needs one branch less.")
        .because("It shows a fault: a loop that should not run at all runs once.").wrong_on_purpose(),
    Pass::shader("close-cases", faulty::close_cases)
        .does("Ends each case of a `switch` with `break`.")
        .because("It shows a fault: a case no longer goes on into the next.").wrong_on_purpose(),
    Pass::shader("regroup-differences", faulty::regroup_differences)
        .does("Writes `a - (b + c)` as `a - b + c`.")
        .because("It shows a fault of printers: operators of one precedence still need their parentheses.").wrong_on_purpose(),
];

/// The passes that fit a tree to its target.
const FINISHING_PASSES: &[Pass] = &[
    Pass::program("replace-legacy-builtins", vulkan::replace_legacy_builtins)
        .does("Turns `gl_Vertex`, `gl_ModelViewMatrix`, `gl_DepthRange` and their like into ordinary variables.")
        .because("Vulkan, ES and core profiles have no fixed-function state, so the application must supply these values.")
        .for_modern().and_for_tgsi(),
    Pass::shader("replace-frag-color", vulkan::replace_frag_color)
        .does("Turns `gl_FragColor` and `gl_FragData` into ordinary outputs.")
        .because("Vulkan, ES 3 and core profiles have no built-in for a fragment's colour.")
        .for_modern(),
    Pass::shader("monomorphize-functions", vulkan::monomorphize_functions)
        .does("Copies a function for each image, atomic counter, or array or struct of samplers that is passed to it.")
        .because("These cannot be passed once they are taken apart for Vulkan, and some GL drivers mishandle them.")
        .after(&["defer-global-initializers"])
        .required(Targets::VULKAN),
    Pass::shader("lift-struct-samplers", vulkan::lift_struct_samplers)
        .does("Takes samplers out of structs, and makes a uniform of each.")
        .because("What is left of the struct must fit in a uniform block.")
        .after(&["monomorphize-functions"])
        .for_vulkan(),
    Pass::shader("replace-atomic-counters", vulkan::replace_atomic_counters)
        .does("Makes the atomic counters of each binding the members of a storage block.")
        .because("Vulkan has no atomic counters.")
        .after(&["monomorphize-functions"])
        .for_vulkan(),
    Pass::shader("flatten-opaque-arrays", vulkan::flatten_opaque_arrays)
        .does("Gives arrays of arrays of samplers, images and blocks one dimension.")
        .because("Vulkan's arrays of descriptors have one dimension.")
        .after(&["lift-struct-samplers"])
        .for_vulkan(),
    Pass::shader("replace-gl-samplers", vulkan::replace_gl_samplers)
        .does("Turns rectangle and external samplers into 2D ones, and scales a rectangle's coordinates.")
        .because("Vulkan has neither kind.")
        .after(&["lift-struct-samplers"])
        .for_vulkan(),
    Pass::program("gather-uniforms", vulkan::gather_uniforms)
        .does("Makes loose uniforms the members of one std140 block, `DefaultUniforms`, which is the same in every stage.")
        .because("Vulkan has no loose uniforms.")
        .after(&["lift-struct-samplers"])
        .for_vulkan(),
    Pass::program("assign-locations", vulkan::assign_locations)
        .does("Gives a location to each input and output that has none, the same on both sides of two stages.")
        .because("Vulkan and TGSI match inputs and outputs by location and never by name.")
        .for_vulkan().and_for_tgsi(),
    Pass::program("assign-bindings", vulkan::assign_bindings)
        .does("Gives a binding to each block, sampler and image that has none, the same in every stage.")
        .because("Vulkan finds resources by binding, and has one range of numbers where OpenGL has one for each kind.")
        .for_vulkan(),
    Pass::shader("freeze-specialization", translate::freeze_specialization)
        .does("Makes specialisation constants plain constants with their default values.")
        .because("OpenGL's GLSL has no specialisation.")
        .translates(Targets::CHOSEN_GL),
    Pass::shader("combine-samplers", translate::combine_samplers)
        .does("Turns separate textures into combined samplers, and removes separate samplers.")
        .because("OpenGL has only combined ones.")
        .translates(Targets::CHOSEN_GL),
    Pass::program("flatten-descriptor-sets", translate::flatten_descriptor_sets)
        .does("Turns sets and bindings into OpenGL's bindings, makes push constants a uniform block, and writes out each block's packing.")
        .because("OpenGL has neither sets nor push constants, and leaves the default packing to the driver.")
        .translates(Targets::CHOSEN_GL),
    Pass::shader("pad-blocks", translate::pad_blocks)
        .does("Replaces the `offset` and `align` of block members by members that fill the gaps.")
        .because("Only desktop 4.40 and later can place a member.")
        .translates(Targets::CHOSEN_GL),
    Pass::program("adapt-qualifiers", translate::adapt_qualifiers)
        .does("Removes the locations, bindings and redeclarations that the target lacks, and makes both ends of a varying agree.")
        .because("Older versions match stages by name, and demand the same interpolation and invariance on both sides.")
        .translates(Targets::TRANSLATED),
    Pass::shader("dissolve-blocks", translate::dissolve_blocks)
        .does("Turns blocks of inputs and outputs into plain variables, and for ES 1.00 uniform blocks too.")
        .because("ES 3.00 has only uniform blocks, and ES 1.00 has none.")
        .translates(Targets::ES_GLSL),
    Pass::shader("use-frag-color", translate::use_frag_color)
        .does("Turns fragment outputs into `gl_FragColor` or `gl_FragData`, for ES 1.00.")
        .because("ES 1.00 cannot declare an output.")
        .translates(Targets::ES_GLSL),
    Pass::shader("explicit-conversions", translate::explicit_conversions)
        .does("Writes out implicit conversions.")
        .because("ES has none, and desktop versions differ in theirs.")
        .translates(Targets::TRANSLATED),
    Pass::shader("fold-missing-constants", translate::fold_missing_constants)
        .does("Replaces a constant expression by its value where the target lacks something in it.")
        .because("An array size or a `const` must stay constant, which a call of an emulating function is not.")
        .translates(Targets::TRANSLATED),
    Pass::shader("respell-builtins", translate::respell_builtins)
        .does("Gives built-ins their names in the target, such as `texture` for `texture2D`.")
        .because("Versions, extensions and Vulkan name the same things differently.")
        .translates(Targets::TRANSLATED),
    Pass::shader("define-missing-builtins", translate::define_missing_builtins)
        .does("Defines functions for the built-ins and integer operators that the target lacks, such as `inverse` or `%`.")
        .because("Most can be computed from what every version has, without an extension.")
        .translates(Targets::TRANSLATED),
    Pass::shader("simplify-syntax", translate::simplify_syntax)
        .does("Rewrites initialiser lists, swizzles of scalars, `const` with a run-time value and other conveniences.")
        .because("They came late to desktop GLSL, and never to ES.")
        .translates(Targets::TRANSLATED),
    Pass::shader("wrap-inner-arrays", translate::wrap_inner_arrays)
        .does("Turns an array of arrays into an array of structs that each hold one array.")
        .because("ES 1.00 and 3.00 have no arrays of arrays.")
        .translates(Targets::ES_GLSL),
    Pass::shader("replace-switches", translate::replace_switches)
        .does("Turns `switch` into `if`, for ES 1.00.")
        .because("ES 1.00 has no `switch`.")
        .translates(Targets::ES_GLSL),
    Pass::shader("copy-arrays", translate::copy_arrays)
        .does("Initialises, assigns, compares and returns arrays element by element, for ES 1.00.")
        .because("In ES 1.00 an array can only be indexed or passed to a function.")
        .translates(Targets::ES_GLSL),
    Pass::shader("select-samplers", translate::select_samplers)
        .does("Replaces a variable index into an array of samplers by a choice among constant ones.")
        .because("ES 3.00, ES 3.10 and desktop 3.30 take only constants there.")
        .translates(Targets::CHOSEN_GL),
    Pass::shader("rename-reserved", translate::rename_reserved)
        .does("Renames what has the name of a keyword or a built-in function of the target.")
        .because("Each version takes names that were free before, such as `sample` and `texture`.")
        .translates(Targets::TRANSLATED),
    Pass::shader("adapt-precision", translate::adapt_precision)
        .does("Removes precisions for desktop OpenGL, and gives `highp` to what has none for ES.")
        .because("Desktop OpenGL ignores precisions, and ES demands them.")
        .translates(Targets::TRANSLATED),
    Pass::shader("record-constant-precision", workaround::record_constant_precision)
        .does("Makes a named, qualified constant of a folded one, where an operation would otherwise run at a lower precision.")
        .because("Folding turns a `highp` constant into a literal, which has no precision.").only(Targets::GLSL.union(Targets::TREE)).by_default(Targets::GLSL.difference(Targets::DESKTOP_GLSL)),
    Pass::program("set-version", translate::set_version)
        .does("Changes `#version`, removes and adds extensions, and reports what the target cannot express.")
        .because("The result is compiled again as the target, so that a driver is not the first to refuse it.")
        .translates(Targets::TRANSLATED),
    Pass::shader("shorten-statements", minify::shorten_statements)
        .does("Drops needless braces and precisions, joins declarations, and writes `x += y` for `x = x + y`.")
        .because("A shorter shader downloads and parses sooner."),
    Pass::shader("shorten-names", minify::shorten_names)
        .does("Gives the shortest names to whatever the application and the other stages cannot see.")
        .because("Names make up most of a shader's text."),
];
