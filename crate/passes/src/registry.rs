//! Every pass, in the order in which they run.

use crate::optimizer::IR_PASSES;
use crate::{Pass, Targets, coordinates, minify, normalize, safety, tidy, vulkan, workaround};

/// Every pass, in the order in which they run.
pub static PASSES: &[Pass] = &{
    let mut passes = [TREE_PASSES[0]; TREE_PASSES.len() + IR_PASSES.len()];
    let (tree, ir) = passes.split_at_mut(TREE_PASSES.len());
    tree.copy_from_slice(TREE_PASSES);
    ir.copy_from_slice(IR_PASSES);
    passes
};

const TREE_PASSES: &[Pass] = &[
    Pass::shader("prune-unused-functions", tidy::prune_unused_functions)
        .does("Removes the functions that `main` never reaches.")
        .because("A shader built from a library calls few of the functions that it holds.")
        .by_default(Targets::VULKAN),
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
    Pass::shader("defer-global-initializers", normalize::defer_global_initializers)
        .does("Moves the initialisers of globals that are not constant to the start of `main`.")
        .because("WebGL allows such initialisers, but SPIR-V and many ES drivers do not.")
        .required(Targets::VULKAN),
    Pass::shader("guard-loops", safety::guard_loops)
        .does("Ends every loop once the invocation has made about a million trips in all. Loops that count between small constants stay as they are.")
        .because("An endless loop hangs the GPU, and lets an optimiser assume that it is never reached.").changing_results(),
    Pass::shader("separate-declarations", normalize::separate_declarations)
        .does("Gives each variable a declaration of its own.")
        .because("Only then can a statement be put between two of them."),
    Pass::shader("simplify-loop-conditions", normalize::simplify_loop_conditions)
        .does("Moves a loop's test and step into its body, when they do more than compare and count.")
        .because("A loop's header has no room for statements, and some drivers mishandle side effects there."),
    Pass::shader("split-sequences", normalize::split_sequences)
        .does("Turns comma expressions into statements.")
        .because("Drivers differ on the order of side effects in them, and WebGL 2 forbids some.").after(&["defer-global-initializers"]),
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
        .because("Some drivers always evaluate the right side.").after(&["defer-global-initializers"]),
    Pass::shader("unfold-conditionals", workaround::unfold_conditionals)
        .does("Turns `?:` into `if` where an arm has a side effect or a variable index, or is an array or a struct.")
        .because("Some drivers evaluate both arms, and WebGL forbids choosing an array or a struct this way.").after(&["defer-global-initializers"]),
    Pass::shader("scalarize-constructors", workaround::scalarize_constructors)
        .does("Spells out the components in constructors that mix matrices and vectors.")
        .because("Some drivers put the components in the wrong places.").after(&["defer-global-initializers"]),
    Pass::shader("remove-dynamic-indexing", workaround::remove_dynamic_indexing)
        .does("Replaces a variable index into a vector or a matrix by a function that uses constant ones.")
        .because("Some drivers and languages cannot index these, above all through a swizzle.").after(&["defer-global-initializers"]),
    Pass::shader("split-swizzle-assignments", workaround::split_swizzle_assignments)
        .does("Splits `v.x = w = value` in two.")
        .because("Some drivers lose one of the assignments.").after(&["defer-global-initializers"]),
    Pass::shader("add-and-true-to-loops", workaround::add_and_true_to_loops)
        .does("Appends `&& true` to a loop's comparison.")
        .because("Some drivers miscount the trips of a loop that tests a bare comparison."),
    Pass::shader("rewrite-texel-fetch-offset", workaround::rewrite_texel_fetch_offset)
        .does("Turns `texelFetchOffset` into `texelFetch` with the offset added to the position.")
        .because("Some drivers test the bounds before they add the offset."),
    Pass::shader("emulate-builtins", workaround::emulate_builtins)
        .does("Replaces `abs` on integers, `isnan` and the two-argument `atan` by functions of simpler operations.")
        .because("Some drivers get these wrong, or optimise them away."),
    Pass::shader("record-constant-precision", workaround::record_constant_precision)
        .does("Makes a named, qualified constant of a folded one, where an operation would otherwise run at a lower precision.")
        .because("Folding turns a `highp` constant into a literal, which has no precision.").only(Targets::GLSL.union(Targets::TREE)).by_default(Targets::GLSL.difference(Targets::DESKTOP_GLSL)),
    Pass::program("replace-legacy-builtins", vulkan::replace_legacy_builtins)
        .does("Turns `gl_Vertex`, `gl_ModelViewMatrix`, `gl_DepthRange` and their like into ordinary variables.")
        .because("Vulkan has no fixed-function state, so the application must supply these values.")
        .for_vulkan(),
    Pass::shader("replace-frag-color", vulkan::replace_frag_color)
        .does("Turns `gl_FragColor` and `gl_FragData` into ordinary outputs.")
        .because("Vulkan has no built-in for a fragment's colour.")
        .for_vulkan(),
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
        .because("Vulkan matches inputs and outputs by location and never by name.")
        .for_vulkan(),
    Pass::program("assign-bindings", vulkan::assign_bindings)
        .does("Gives a binding to each block, sampler and image that has none, the same in every stage.")
        .because("Vulkan finds resources by binding, and has one range of numbers where OpenGL has one for each kind.")
        .for_vulkan(),
    // Version translation goes here.
    Pass::shader("shorten-statements", minify::shorten_statements)
        .does("Drops needless braces and precisions, joins declarations, and writes `x += y` for `x = x + y`.")
        .because("A shorter shader downloads and parses sooner."),
    Pass::shader("shorten-names", minify::shorten_names)
        .does("Gives the shortest names to whatever the application and the other stages cannot see.")
        .because("Names make up most of a shader's text."),
];
