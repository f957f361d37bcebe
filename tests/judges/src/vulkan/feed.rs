//! Makes and binds a descriptor, holding the scene's values, for each resource that a program's modules declare.

use std::collections::BTreeMap;

use ash::vk;

use super::device::{Buffer, Job, checked};
use crate::interface::{Interface, Resource, ResourceKind};
use crate::{Field, Kind, Scene, Texture, TextureShape, Verdict, tools};

/// A resource, with its fields as each stage that declares it sees them.
struct Shared<'a> {
    resource: &'a Resource,
    fields: Vec<Field>,
}

impl Shared<'_> {
    fn contents(&self, scene: &Scene) -> Vec<u8> {
        let mut contents = vec![0; self.fields.iter().map(Field::end).max().unwrap_or(0).next_multiple_of(4)];
        scene.fill_block(&self.fields, &mut contents);
        contents
    }
}

/// The pipeline layout of a program, and the buffer of each storage block with its name and fields.
pub(super) struct Bound {
    pub layout: vk::PipelineLayout,
    pub storage: Vec<(String, Vec<Field>, Buffer)>,
}

/// The resources of all stages by set and binding, with the push constants under `None`.
fn merge(interfaces: &[Interface]) -> Verdict<BTreeMap<Option<(u32, u32)>, Shared<'_>>> {
    let mut merged = BTreeMap::new();
    for resource in interfaces.iter().flat_map(|interface| &interface.resources) {
        let place = descriptor_type(resource).map(|_| (resource.set, resource.binding));
        let shared = merged.entry(place).or_insert(Shared { resource, fields: Vec::new() });
        if shared.resource.name != resource.name {
            return Err(format!("`{}` and `{}` have the same binding", shared.resource.name, resource.name));
        }
        for field in resource.fields() {
            let clashes =
                |other: &&Field| *other != field && other.offset < field.end() && field.offset < other.end();
            if let Some(other) = shared.fields.iter().find(clashes) {
                return Err(format!("`{}` and `{}` overlap in one buffer", other.name, field.name));
            }
        }
        shared.fields.extend_from_slice(resource.fields());
    }
    Ok(merged)
}

fn descriptor_type(resource: &Resource) -> Option<vk::DescriptorType> {
    Some(match resource.kind {
        ResourceKind::Uniforms(_) => vk::DescriptorType::UNIFORM_BUFFER,
        ResourceKind::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
        ResourceKind::SampledTexture(_) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        ResourceKind::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        ResourceKind::Sampler => vk::DescriptorType::SAMPLER,
        ResourceKind::Image(_) => vk::DescriptorType::STORAGE_IMAGE,
        ResourceKind::PushConstants(_) => return None,
    })
}

/// The format of one or four 32-bit channels.
pub(super) fn format(kind: Kind, channels: usize) -> vk::Format {
    match (kind, channels) {
        (Kind::Float, 1) => vk::Format::R32_SFLOAT,
        (Kind::Int, 1) => vk::Format::R32_SINT,
        (Kind::Uint, 1) => vk::Format::R32_UINT,
        (Kind::Float, _) => vk::Format::R32G32B32A32_SFLOAT,
        (Kind::Int, _) => vk::Format::R32G32B32A32_SINT,
        (Kind::Uint, _) => vk::Format::R32G32B32A32_UINT,
    }
}

impl Job {
    pub fn feed(
        &mut self,
        interfaces: &[Interface],
        scene: &Scene,
        point: vk::PipelineBindPoint,
    ) -> Verdict<Bound> {
        let (device, all) = (self.device, vk::ShaderStageFlags::ALL);
        let mut resources = merge(interfaces)?;
        let pushed = resources.remove(&None).map(|shared| shared.contents(scene));
        let mut sets: Vec<Vec<&Shared>> = Vec::new();
        for shared in resources.values() {
            sets.resize(shared.resource.set as usize + 1, Vec::new());
            sets[shared.resource.set as usize].push(shared);
        }

        let mut storage = Vec::new();
        let sets = sets
            .iter()
            .map(|set| self.descriptor_set(set, scene, &mut storage))
            .collect::<Verdict<Vec<_>>>()?;
        let (set_layouts, sets): (Vec<_>, Vec<_>) = sets.into_iter().unzip();
        let range =
            |bytes: &Vec<u8>| vk::PushConstantRange::default().stage_flags(all).size(bytes.len() as u32);
        let ranges: Vec<_> = pushed.iter().map(range).collect();
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
        unsafe {
            let layout =
                self.own(device.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout)?;
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]);
            }
            if let Some(bytes) = pushed {
                device.cmd_push_constants(self.commands, layout, all, 0, &bytes);
            }
            self.barrier(&[]);
            Ok(Bound { layout, storage })
        }
    }

    fn descriptor_set(
        &mut self,
        resources: &[&Shared],
        scene: &Scene,
        storage: &mut Vec<(String, Vec<Field>, Buffer)>,
    ) -> Verdict<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let binding = |shared: &&Shared| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(shared.resource.binding)
                .descriptor_type(descriptor_type(shared.resource).unwrap_or_default())
                .descriptor_count(shared.resource.length.unwrap_or(1))
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings: Vec<_> = resources.iter().map(binding).collect();
        let (layout, set) = self.allocate_set(&bindings)?;
        for (shared, binding) in resources.iter().zip(bindings) {
            for (name, element) in shared.resource.element_names().into_iter().zip(0..) {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(binding.binding)
                    .dst_array_element(element)
                    .descriptor_type(binding.descriptor_type);
                if shared.fields.is_empty() {
                    let image = [self.image_descriptor(&name, &shared.resource.kind, scene)?];
                    unsafe { self.device.update_descriptor_sets(&[write.image_info(&image)], &[]) };
                    continue;
                }
                let buffer = self.buffer(&shared.contents(scene))?;
                let whole = [vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE)];
                unsafe { self.device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]) };
                if binding.descriptor_type == vk::DescriptorType::STORAGE_BUFFER {
                    storage.push((name, shared.fields.clone(), buffer));
                }
            }
        }
        Ok((layout, set))
    }

    fn allocate_set(
        &mut self,
        bindings: &[vk::DescriptorSetLayoutBinding],
    ) -> Verdict<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let device = self.device;
        let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: binding.descriptor_type,
            descriptor_count: binding.descriptor_count,
        };
        let sizes: Vec<_> = bindings.iter().map(size).collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            let layouts = [self.own(
                device.create_descriptor_set_layout(&info, None),
                ash::Device::destroy_descriptor_set_layout,
            )?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool =
                self.own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            Ok((layouts[0], checked(device.allocate_descriptor_sets(&info))?[0]))
        }
    }

    fn image_descriptor(
        &mut self,
        name: &str,
        kind: &ResourceKind,
        scene: &Scene,
    ) -> Verdict<vk::DescriptorImageInfo> {
        let info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        Ok(match *kind {
            ResourceKind::SampledTexture(texture) => info
                .sampler(self.sampler(texture.kind, texture.is_depth)?)
                .image_view(self.texture(name, texture, scene, vk::ImageUsageFlags::SAMPLED)?),
            ResourceKind::Texture(texture) => {
                info.image_view(self.texture(name, texture, scene, vk::ImageUsageFlags::SAMPLED)?)
            }
            ResourceKind::Image(texture) => {
                info.image_view(self.texture(name, texture, scene, vk::ImageUsageFlags::STORAGE)?)
            }
            _ => info.sampler(self.sampler(Kind::Float, false)?),
        })
    }

    fn sampler(&mut self, kind: Kind, compares: bool) -> Verdict<vk::Sampler> {
        let (filter, between_levels) = match kind {
            Kind::Float => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
            Kind::Int | Kind::Uint => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_levels)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        self.own(unsafe { self.device.create_sampler(&info, None) }, ash::Device::destroy_sampler)
    }

    fn texture(
        &mut self,
        name: &str,
        texture: Texture,
        scene: &Scene,
        usage: vk::ImageUsageFlags,
    ) -> Verdict<vk::ImageView> {
        let is_volume = texture.shape == TextureShape::Volume;
        let extent_and_layers = |level| {
            let [width, height, third] = texture.size(level);
            let (depth, layers) = if is_volume { (third, 1) } else { (1, third) };
            (vk::Extent3D { width, height, depth }, layers)
        };
        let (view_type, flags) = match texture.shape {
            TextureShape::Flat => (vk::ImageViewType::TYPE_2D, vk::ImageCreateFlags::empty()),
            TextureShape::Array => (vk::ImageViewType::TYPE_2D_ARRAY, vk::ImageCreateFlags::empty()),
            TextureShape::Volume => (vk::ImageViewType::TYPE_3D, vk::ImageCreateFlags::empty()),
            TextureShape::Cube => (vk::ImageViewType::CUBE, vk::ImageCreateFlags::CUBE_COMPATIBLE),
        };
        let (format, aspect) = match texture.is_depth {
            true => (vk::Format::D32_SFLOAT, vk::ImageAspectFlags::DEPTH),
            false => (format(texture.kind, texture.channels), vk::ImageAspectFlags::COLOR),
        };
        let levels = if usage == vk::ImageUsageFlags::STORAGE { 1 } else { Texture::LEVELS };
        let (extent, layers) = extent_and_layers(0);
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(if is_volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(format)
            .extent(extent)
            .mip_levels(levels)
            .array_layers(layers)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_DST);
        let (image, view) = self.image(info, view_type, aspect)?;
        for level in 0..levels {
            let texels = self.buffer(&tools::bytes(&scene.texels(name, texture, level)))?;
            let part = vk::ImageSubresourceLayers::default()
                .aspect_mask(aspect)
                .mip_level(level)
                .layer_count(layers);
            let region = vk::BufferImageCopy::default()
                .image_subresource(part)
                .image_extent(extent_and_layers(level).0);
            unsafe {
                self.device.cmd_copy_buffer_to_image(
                    self.commands,
                    texels.handle,
                    image,
                    vk::ImageLayout::GENERAL,
                    &[region],
                )
            };
        }
        Ok(view)
    }
}
