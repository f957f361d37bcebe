//! The registry's rows for the passes that make a module fit for WGSL, MSL and HLSL.

use shaderlens_legalise as legalise;

use crate::{Pass, Targets};

/// The passes that give a stage's inputs and outputs other shapes and names, while their bytes and locations stay.
pub const RESHAPING_PASSES: [&str; 3] = ["split-resource-arrays", "repack-blocks", "flatten-interface"];

/// These run last, once each and in this order, whatever else is chosen.
pub(crate) const LEGALISING_PASSES: &[Pass] = &[
    Pass::module("remove-unused-declarations", legalise::remove_unused_declarations)
        .does("Removes debug information, and the functions, inputs, resources and types that nothing uses.")
        .because("WebGPU wants every declared input supplied, and what is not used need not be expressible.")
        .translates(Targets::NAGA),
    Pass::module("freeze-expressions", legalise::freeze_expressions)
        .does("Freezes the specialisation constants that decide a size, and moves expressions of the others into the code.")
        .because("Only a scalar that code reads can become an `override`.")
        .translates(Targets::NAGA),
    Pass::module("specialize-functions", legalise::specialize_functions)
        .does("Copies a function for each set of textures, samplers and globals that it is called with.")
        .because("A combined sampler cannot be a parameter, and a texture's type depends on how it is used.")
        .translates(Targets::NAGA),
    Pass::module("split-resource-arrays", legalise::split_resource_arrays)
        .does("Gives each element of an array of samplers or blocks a binding, and chooses among them with a switch.")
        .because("WGSL has no arrays of resources.")
        .translates(Targets::NAGA),
    Pass::module("separate-bindings", legalise::separate_bindings)
        .does("Moves each resource that shares its binding with an earlier one to a free binding.")
        .because("Only Vulkan lets a shader declare one binding twice.")
        .translates(Targets::NAGA),
    Pass::module("split-samplers", legalise::split_samplers)
        .does("Makes a texture and a sampler of each combined sampler.")
        .because("WGSL, MSL and HLSL bind the two apart.")
        .translates(Targets::NAGA),
    Pass::module("declare-access", legalise::declare_access)
        .does("Says on each image and storage block whether it is read, written or both.")
        .because("That is part of its type in WGSL, which allows both only for a few formats.")
        .translates(Targets::NAGA),
    Pass::module("bind-push-constants", legalise::bind_push_constants)
        .does("Makes a uniform block of the push constants.")
        .because("WebGPU has none, and Metal and Direct3D give them to a shader as a buffer.")
        .translates(Targets::NAGA),
    Pass::module("repack-blocks", legalise::repack_blocks)
        .does("Pads blocks, and makes arrays of words of the members that padding cannot fit. No byte moves.")
        .because("WGSL has one layout, with no offsets, no strides and no matrices by rows.")
        .translates(Targets::NAGA),
    Pass::module("flatten-interface", legalise::flatten_interface)
        .does("Passes matrices, arrays, structs and blocks between stages as one vector at each location.")
        .because("Inputs and outputs can only be scalars and vectors, each with a location to itself.")
        .translates(Targets::NAGA),
    Pass::module("drop-point-size", legalise::drop_point_size)
        .does("Makes an ordinary variable of `gl_PointSize`, and fixes `gl_PointCoord` at the middle.")
        .because("Points are one pixel wide in WebGPU and Direct3D.")
        .translates(Targets::WGSL.union(Targets::HLSL)),
    Pass::module("adapt-entry-point", legalise::adapt_entry_point)
        .does("Adds a missing position, makes integer outputs flat, states the workgroup's size in numbers, and pairs dual-source outputs.")
        .because("These languages declare more on an entry point than SPIR-V does.")
        .translates(Targets::NAGA),
    Pass::module("adapt-lookups", legalise::adapt_lookups)
        .does("Moves offsets into coordinates, rounds layers, and asks for the layers of a texture apart from its size.")
        .because("naga would drop those offsets and cut off those layers.")
        .translates(Targets::NAGA),
    Pass::module("match-signedness", legalise::match_signedness)
        .does("Casts integers to the sign that each instruction takes them for.")
        .because("In SPIR-V the instruction says how to shift or divide, and elsewhere the type does.")
        .translates(Targets::NAGA),
    Pass::module("expand-instructions", legalise::expand_instructions)
        .does("Spells out `%`, `inverse`, `isnan`, `modf`, `frexp`, extended arithmetic and their like.")
        .because("WGSL lacks most of them, and naga computes the remainder of integers with floats.")
        .translates(Targets::NAGA),
    Pass::module("merge-barriers", legalise::merge_barriers)
        .does("Joins each run of barriers into one that waits for the workgroup and orders memory.")
        .because("That is the only kind that all three languages have.")
        .translates(Targets::NAGA),
    Pass::module("hide-constants", legalise::hide_constants)
        .does("Passes through a variable the constants that overflow, divide by zero or are not finite.")
        .because("WGSL refuses a shader for such a constant, even in code that never runs.")
        .translates(Targets::NAGA),
    Pass::module("leave-ssa", legalise::leave_ssa)
        .does("Makes variables of phis, and of the values that are used beyond their scope.")
        .because("naga would compute such a value again, from variables that have since changed.")
        .translates(Targets::NAGA),
    Pass::module("remove-fall-through", legalise::remove_fall_through)
        .does("Joins cases that fall into one another into one, with an `if` around each part.")
        .because("WGSL and HLSL have no fall-through, and naga moves `default` to the end.")
        .translates(Targets::NAGA),
    Pass::module("relay-breaks", legalise::relay_breaks)
        .does("Leaves a loop from inside a switch by way of a flag.")
        .because("`break` leaves only the switch.")
        .translates(Targets::NAGA),
    Pass::module("stop-after-discard", legalise::stop_after_discard)
        .does("Ends every loop once a function that was called has discarded.")
        .because("The invocation goes on as a helper, and could loop for ever on what that function gave back.")
        .translates(Targets::NAGA),
    Pass::module("complete-exits", legalise::complete_exits)
        .does("Removes unreachable blocks, returns where a function has no end, and leaves one kind of `discard`.")
        .because("A language with statements wants every path of a function to return.")
        .translates(Targets::NAGA),
    Pass::module("check-wgsl", legalise::check_wgsl)
        .does("Refuses the types and built-in variables that WGSL lacks. It changes nothing.")
        .because("naga would write them with extensions of its own, which browsers do not have.")
        .translates(Targets::WGSL),
];
