//! Writes HLSL. A resource's register is its binding, and its space is its group.

use std::fmt::Write;

use naga::back::hlsl::{self, BindTarget, SamplerIndexBufferKey, ShaderModel};
use naga::valid::ModuleInfo;
use naga::{BuiltIn, Module};
use shaderlens_foreign::{Binding, Resource, Written};

use super::bindings::place;
use super::{Outcome, without_overrides};

pub fn write(module: Module, info: ModuleInfo, written: &mut Written) -> Outcome {
    let (module, info) = without_overrides(module, info)?;
    let mut arguments = module.entry_points.iter().flat_map(|entry| &entry.function.arguments);
    // HLSL has no such input, so naga reads it from a constant buffer.
    if arguments.any(|argument| argument.binding == Some(naga::Binding::BuiltIn(BuiltIn::NumWorkGroups))) {
        written.bindings.push(Binding::added("_NagaConstants", "vec3<u32>", &written.bindings));
    }
    let mut options = hlsl::Options {
        shader_model: ShaderModel::V6_2,
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..hlsl::Options::default()
    };
    written.bindings.iter_mut().try_for_each(|binding| assign_register(binding, &mut options))?;
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let reflection = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    written.text = bind_samplers_directly(&text);
    written.entry_point = reflection.entry_point_names.into_iter().next().transpose()?.unwrap_or_default();
    Ok(module)
}

fn assign_register(binding: &mut Binding, options: &mut hlsl::Options) -> Result<(), String> {
    let Binding { group, binding: register, .. } = *binding;
    let space = group.try_into().map_err(|_| format!("the set of `{}` is above 255", binding.name))?;
    let letter = match binding.resource {
        Resource::UniformBuffer | Resource::Added => 'b',
        Resource::Texture | Resource::ReadOnlyStorageBuffer => 't',
        Resource::StorageTexture | Resource::StorageBuffer => 'u',
        Resource::Sampler => 's',
    };
    binding.slot = Some(format!("register({letter}{register}, space{space})"));
    let target = BindTarget { space, register, ..BindTarget::default() };
    options.sampler_buffer_binding_map.insert(SamplerIndexBufferKey { group }, target);
    match binding.resource {
        Resource::Added => options.special_constants_binding = Some(target),
        _ => _ = options.binding_map.insert(place(binding), target),
    }
    Ok(())
}

/// naga takes samplers from a heap, through a buffer of indices, as only wgpu binds them. This gives each a register.
fn bind_samplers_directly(text: &str) -> String {
    let mut direct = String::with_capacity(text.len());
    for line in text.lines() {
        let is_heap = line.starts_with("Sampler") && line.contains("SamplerHeap[2048]");
        if let Some((declaration, group, register)) = sampler_from_heap(line) {
            let _ = writeln!(direct, "{declaration} : register(s{register}, space{group});");
        } else if !is_heap && !line.starts_with("StructuredBuffer<uint> nagaGroup") {
            direct.extend([line, "\n"]);
        }
    }
    direct
}

/// The parts of `static const SamplerState name = nagaSamplerHeap[nagaGroup0SamplerIndexArray[7]];`.
fn sampler_from_heap(line: &str) -> Option<(&str, &str, &str)> {
    let (declaration, element) = line.strip_prefix("static const ")?.split_once(" = naga")?;
    let (group, index) = element.split_once("SamplerHeap[nagaGroup")?.1.split_once("SamplerIndexArray")?;
    Some((declaration, group, index.split(['[', ']']).nth(1)?))
}
