//! Capabilities, and the extensions and targets that they need.

use spirv::Capability;

use crate::{Lowerer, Target};

/// The extension that brings `capability`, and the first target that has it without the extension.
fn extension(capability: Capability) -> Option<(&'static str, Option<Target>)> {
    use Capability::*;
    use Target::{Vulkan11, Vulkan12, Vulkan13};
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(Vulkan11)),
        MultiView => ("SPV_KHR_multiview", Some(Vulkan11)),
        DeviceGroup => ("SPV_KHR_device_group", Some(Vulkan11)),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(Vulkan11)),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", Some(Vulkan12))
        }
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(Vulkan12)),
        // The others of this extension come only together with one of these.
        ShaderNonUniform
        | RuntimeDescriptorArray
        | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing
        | StorageTexelBufferArrayDynamicIndexing => ("SPV_EXT_descriptor_indexing", Some(Vulkan12)),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", Some(Vulkan13)),
        SubgroupBallotKHR => ("SPV_KHR_shader_ballot", None),
        SubgroupVoteKHR => ("SPV_KHR_subgroup_vote", None),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        RayQueryKHR | RayTraversalPrimitiveCullingKHR => ("SPV_KHR_ray_query", None),
        _ => return None,
    })
}

fn oldest_target(capability: Capability) -> Target {
    let subgroups = Capability::GroupNonUniform..=Capability::GroupNonUniformQuad;
    if subgroups.contains(&capability) || capability == Capability::RayQueryKHR {
        Target::Vulkan11
    } else {
        Target::Vulkan10
    }
}

impl Lowerer<'_> {
    /// Declares `capability`, with all that it needs.
    pub(crate) fn require(&mut self, capability: Capability) {
        if self.module.has_capability(capability) {
            return;
        }
        self.module.add_capability(capability);
        if let Some((name, core)) = extension(capability) {
            self.require_extension(name, core);
        }
        self.require_target(oldest_target(capability));
    }

    /// Notes that what is being lowered needs `needed` or a later target.
    pub(crate) fn require_target(&mut self, needed: Target) {
        if needed > self.newer_target.map_or(self.target, |(target, _)| target) {
            self.newer_target = Some((needed, self.site.span));
        }
    }

    /// Declares the extension `name`, unless the target is `core` or later.
    pub(crate) fn require_extension(&mut self, name: &str, core: Option<Target>) {
        if core.is_none_or(|core| self.target < core) {
            self.module.add_extension(name);
        }
    }
}
