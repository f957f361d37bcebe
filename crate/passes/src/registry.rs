//! Every pass, in the order in which they run.

use crate::optimizer::IR_PASSES;
use crate::{Pass, Targets, normalize, tidy, vulkan};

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
    Pass::shader("prune-unused-variables", tidy::prune_unused_variables)
        .does("Removes unused variables and structs. Side effects and the shader's interface stay.")
        .because("What is not there need not be initialised or stored.")
        .by_default(Targets::VULKAN),
    Pass::shader("defer-global-initializers", normalize::defer_global_initializers)
        .does("Moves the initialisers of globals that are not constant to the start of `main`.")
        .because("WebGL allows such initialisers, but SPIR-V and many ES drivers do not.")
        .required(Targets::VULKAN),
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
];
