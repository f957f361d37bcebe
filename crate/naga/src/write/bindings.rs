//! What the application must bind.

use naga::common::DiagnosticDisplay;
use naga::{AddressSpace, GlobalVariable, ImageClass, Module, ResourceBinding, StorageAccess, TypeInner};
use shaderlens_foreign::{Binding, Resource};

/// The resources of `module` by group and binding, as yet without slots.
pub fn describe(module: &Module) -> Vec<Binding> {
    let variables = module.global_variables.iter();
    let mut bindings: Vec<_> = variables.filter_map(|(_, variable)| describe_one(module, variable)).collect();
    bindings.sort_by_key(|each| (each.group, each.binding));
    bindings
}

fn describe_one(module: &Module, variable: &GlobalVariable) -> Option<Binding> {
    let ResourceBinding { group, binding } = variable.binding?;
    let resource = match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => Resource::UniformBuffer,
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
            Resource::StorageBuffer
        }
        (AddressSpace::Storage { .. }, _) => Resource::ReadOnlyStorageBuffer,
        (_, TypeInner::Sampler { .. }) => Resource::Sampler,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Resource::StorageTexture,
        _ => Resource::Texture,
    };
    let ty = DiagnosticDisplay((variable.ty, module.to_ctx())).to_string();
    let mut name = variable.name.clone().unwrap_or_default();
    // The API knows a block by its own name, and not by its instance's.
    if let Some(block) =
        module.types[variable.ty].name.as_ref().filter(|_| variable.space != AddressSpace::Handle)
    {
        name.replace_range(..name.find('[').unwrap_or(name.len()), block);
    }
    Some(Binding { name, resource, ty, group, binding, slot: None })
}

/// Makes identifiers of names such as `maps[1].sampler`, and names the blocks that have no instance name.
pub fn respell_names(module: &mut Module) {
    for (_, variable) in module.global_variables.iter_mut() {
        let name = variable.name.as_deref().filter(|name| !name.is_empty());
        let block = || module.types[variable.ty].name.as_ref().map(|name| name.to_ascii_lowercase());
        variable.name = name.map(|name| name.replace(['[', '.'], "_").replace(']', "")).or_else(block);
    }
}

/// Where naga knows `binding` to be.
pub fn place(binding: &Binding) -> ResourceBinding {
    ResourceBinding { group: binding.group, binding: binding.binding }
}
