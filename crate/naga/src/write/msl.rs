//! Writes MSL. Metal has few slots and a table for each stage, so buffers, textures and samplers are each numbered
//! from 0, in the order of their groups and bindings.

use naga::back::msl::{self, BindSamplerTarget, BindTarget, EntryPointResources};
use naga::valid::ModuleInfo;
use naga::{BuiltIn, Module, TypeInner};
use shaderlens_foreign::{Binding, Resource, Written};

use super::bindings::place;
use super::{Outcome, without_overrides};

/// The first version with all that naga can write, apart from ray queries and 64-bit atomics.
const VERSION: (u8, u8) = (2, 3);

/// The attribute for each kind of slot, and how many a stage has.
const TABLES: [(&str, u8); 3] = [("buffer", 31), ("texture", 128), ("sampler", 16)];

pub fn write(module: Module, info: ModuleInfo, written: &mut Written) -> Outcome {
    let (module, info) = without_overrides(module, info)?;
    if module
        .global_variables
        .iter()
        .any(|(_, each)| module.types[each.ty].inner.is_dynamically_sized(&module.types))
    {
        written.bindings.push(Binding::added("_buffer_sizes", "_mslBufferSizes", &written.bindings));
    }
    let resources = assign_slots(&mut written.bindings)?;
    let options = msl::Options {
        lang_version: VERSION,
        per_entry_point_map: module
            .entry_points
            .iter()
            .map(|entry| (entry.name.clone(), resources.clone()))
            .collect(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..msl::Options::default()
    };
    let pipeline =
        msl::PipelineOptions { allow_and_force_point_size: has_point_size(&module), ..Default::default() };
    let (text, translation) = msl::write_string(&module, &info, &options, &pipeline)?;
    written.text = text;
    written.entry_point = translation.entry_point_names.into_iter().next().transpose()?.unwrap_or_default();
    Ok(module)
}

fn assign_slots(bindings: &mut [Binding]) -> Result<EntryPointResources, String> {
    let (mut resources, mut taken) = (EntryPointResources::default(), [0; TABLES.len()]);
    for binding in bindings {
        let table = match binding.resource {
            Resource::Texture | Resource::StorageTexture => 1,
            Resource::Sampler => 2,
            _ => 0,
        };
        let ((attribute, most), slot) = (TABLES[table], taken[table]);
        if slot == most {
            return Err(format!("a stage can have {most} {attribute}s, and `{}` is one more", binding.name));
        }
        taken[table] += 1;
        binding.slot = Some(format!("{attribute}({slot})"));
        let target = BindTarget {
            buffer: (table == 0).then_some(slot),
            texture: (table == 1).then_some(slot),
            sampler: (table == 2).then_some(BindSamplerTarget::Resource(slot)),
            mutable: matches!(binding.resource, Resource::StorageBuffer | Resource::StorageTexture),
            ..BindTarget::default()
        };
        match binding.resource {
            Resource::Added => resources.sizes_buffer = Some(slot),
            _ => _ = resources.resources.insert(place(binding), target),
        }
    }
    Ok(resources)
}

fn has_point_size(module: &Module) -> bool {
    module.types.iter().any(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, .. } => {
            members.iter().any(|member| member.binding == Some(naga::Binding::BuiltIn(BuiltIn::PointSize)))
        }
        _ => false,
    })
}
