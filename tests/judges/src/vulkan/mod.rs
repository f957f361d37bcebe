//! Runs SPIR-V on lavapipe. The pipeline follows GL's conventions for depth, facing and patches, so that a program
//! fills the same buffer here as in [`gl`](crate::gl).

#![allow(unsafe_code, reason = "calls Vulkan")]

// SAFETY, throughout this module: a device is used by one thread only, every object lives as long as its `Job`,
// which waits for its commands, and spirv-val sees each module before the driver does.

mod device;
mod feed;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ash::vk;

use self::device::{Job, checked};
use crate::interface::Interface;
use crate::{Kind, Picture, Primitive, Scene, Stage, Verdict, spirv_tools, tools};

static VERTEX_SHADER: LazyLock<Vec<u32>> = LazyLock::new(|| {
    spirv_tools::assemble(include_str!("pass_positions.spvasm"), 0x1_0000).expect("valid text")
});

/// What the storage blocks hold after a dispatch.
#[derive(Debug, Default, PartialEq)]
pub struct Storage {
    /// The scalars of each field, under a name such as `Block.lights[1].color`.
    pub values: BTreeMap<String, Vec<f64>>,
    /// The bytes of each block.
    pub bytes: BTreeMap<String, Vec<u8>>,
}

/// Runs a compute shader in `groups` work groups.
pub fn dispatch(module: &[u32], scene: &Scene, groups: [u32; 3]) -> Verdict<Storage> {
    let mut job = Job::new()?;
    let (interface, stage) = job.stage(module)?;
    let point = vk::PipelineBindPoint::COMPUTE;
    let bound = job.feed(&[interface], scene, point)?;
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(bound.layout);
    job.bind_pipeline(point, unsafe {
        job.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
    })?;
    unsafe { job.device.cmd_dispatch(job.commands, groups[0], groups[1], groups[2]) };
    job.finish()?;

    let mut storage = Storage::default();
    for (block, fields, buffer) in bound.storage {
        let bytes = job.read(buffer);
        storage
            .values
            .extend(fields.iter().map(|field| (format!("{block}.{}", field.name), field.read(&bytes))));
        storage.bytes.insert(block, bytes);
    }
    Ok(storage)
}

/// Draws a scene with one module for each stage, and gives what the program wrote to location 0. A lone fragment
/// shader gets a vertex shader that passes positions on.
pub fn draw(modules: &[Vec<u32>], scene: &Scene) -> Verdict<Picture> {
    let mut job = Job::new()?;
    let mut stages = modules.iter().map(|module| job.stage(module)).collect::<Verdict<Vec<_>>>()?;
    if stages[0].0.stage == Stage::Fragment {
        stages.insert(0, job.stage(&VERTEX_SHADER)?);
    }
    let (interfaces, stages): (Vec<_>, Vec<_>) = stages.into_iter().unzip();
    let bound = job.feed(&interfaces, scene, vk::PipelineBindPoint::GRAPHICS)?;
    let attributes = job.feed_attributes(&interfaces[0], scene)?;
    job.bind_graphics_pipeline(&stages, bound.layout, &attributes, scene)?;
    let pixels = job.render(scene)?;
    job.finish()?;
    let channels = tools::words(&job.read(pixels));
    Ok(Picture {
        width: scene.width,
        pixels: channels.as_chunks().0.iter().map(|pixel| pixel.map(f32::from_bits)).collect(),
    })
}

fn area(scene: &Scene) -> vk::Extent2D {
    vk::Extent2D { width: scene.width, height: scene.height }
}

impl Job {
    fn stage(&mut self, module: &[u32]) -> Verdict<(Interface, vk::PipelineShaderStageCreateInfo<'static>)> {
        spirv_tools::validate_with_scalar_layout(module)?;
        let interface = Interface::of(module)?;
        let created = unsafe {
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)
        };
        let module = self.own(created, ash::Device::destroy_shader_module)?;
        // Vulkan's stage bits are in pipeline order too.
        let stage = vk::ShaderStageFlags::from_raw(1 << interface.stage as u32);
        Ok((
            interface,
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"),
        ))
    }

    fn bind_pipeline(
        &mut self,
        point: vk::PipelineBindPoint,
        created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Verdict {
        let pipelines = checked(created.map_err(|(_, error)| error))?;
        let pipeline = self.own(Ok(pipelines[0]), ash::Device::destroy_pipeline)?;
        unsafe { self.device.cmd_bind_pipeline(self.commands, point, pipeline) };
        Ok(())
    }

    /// Binds one buffer for each location.
    fn feed_attributes(
        &mut self,
        vertex: &Interface,
        scene: &Scene,
    ) -> Verdict<Vec<vk::VertexInputAttributeDescription>> {
        let mut descriptions = Vec::new();
        for attribute in &vertex.attributes {
            for (column, location) in
                scene.attribute(&attribute.name, attribute.shape).iter().zip(attribute.location..)
            {
                let (buffer, binding) = (self.buffer(&tools::bytes(column))?, descriptions.len() as u32);
                unsafe {
                    self.device.cmd_bind_vertex_buffers(self.commands, binding, &[buffer.handle], &[0])
                };
                let format = feed::format(attribute.shape.kind, 4);
                descriptions.push(vk::VertexInputAttributeDescription {
                    location,
                    binding,
                    format,
                    offset: 0,
                });
            }
        }
        Ok(descriptions)
    }

    fn bind_graphics_pipeline(
        &mut self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        attributes: &[vk::VertexInputAttributeDescription],
        scene: &Scene,
    ) -> Verdict {
        let binding = |binding| vk::VertexInputBindingDescription::default().binding(binding).stride(16);
        let bindings: Vec<_> = (0..attributes.len() as u32).map(binding).collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(attributes);
        let has_patches =
            stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::TESSELLATION_EVALUATION);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match scene.primitive {
            _ if has_patches => vk::PrimitiveTopology::PATCH_LIST,
            Primitive::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Primitive::Points => vk::PrimitiveTopology::POINT_LIST,
        });
        let mut origin = vk::PipelineTessellationDomainOriginStateCreateInfo::default()
            .domain_origin(vk::TessellationDomainOrigin::LOWER_LEFT);
        let tessellation =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3).push_next(&mut origin);

        let viewports =
            [vk::Viewport::default().width(scene.width as f32).height(scene.height as f32).max_depth(1.0)];
        let scissors = [area(scene).into()];
        let mut depth =
            vk::PipelineViewportDepthClipControlCreateInfoEXT::default().negative_one_to_one(true);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors)
            .push_next(&mut depth);
        // GL's counter-clockwise, with the first row at the top instead of the bottom.
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let formats = [feed::format(Kind::Float, 4)];
        let mut target = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut target);
        let created =
            unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        self.bind_pipeline(vk::PipelineBindPoint::GRAPHICS, created)
    }

    /// Records the draw, and gives the buffer that its pixels will be in.
    fn render(&mut self, scene: &Scene) -> Verdict<device::Buffer> {
        let (colour, general) = (vk::ImageAspectFlags::COLOR, vk::ImageLayout::GENERAL);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(feed::format(Kind::Float, 4))
            .extent(area(scene).into())
            .mip_levels(1)
            .array_layers(1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        let (image, view) = self.image(info, vk::ImageViewType::TYPE_2D, colour)?;
        let pixels = self.buffer(&vec![0; (scene.width * scene.height * 16) as usize])?;
        let targets = [vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(general)
            .load_op(vk::AttachmentLoadOp::CLEAR)];
        let rendering = vk::RenderingInfo::default()
            .render_area(area(scene).into())
            .layer_count(1)
            .color_attachments(&targets);
        let part = vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(part).image_extent(area(scene).into());
        unsafe {
            self.device.cmd_begin_rendering(self.commands, &rendering);
            self.device.cmd_draw(self.commands, scene.vertices.len() as u32, 1, 0, 0);
            self.device.cmd_end_rendering(self.commands);
            self.barrier(&[]);
            self.device.cmd_copy_image_to_buffer(self.commands, image, general, pixels.handle, &[region]);
        }
        Ok(pixels)
    }
}
