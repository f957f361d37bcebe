//! A lavapipe device for each thread, and a job on it: one command buffer and the objects that it uses.

use std::ffi::c_void;

use ash::vk;

use crate::{Verdict, tools};

struct Gpu {
    device: ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
}

thread_local! {
    static GPU: &'static Gpu = Box::leak(Box::new(Gpu::new().expect("cannot start lavapipe")));
}

impl Gpu {
    /// A device with every core feature that lavapipe has.
    fn new() -> Result<Self, vk::Result> {
        // The driver is called without Vulkan's loader, which might choose another.
        let library = tools::library(libloading::library_filename("vulkan_lvp"));
        let address = tools::address(library, c"vk_icdGetInstanceProcAddr");
        assert!(!address.is_null(), "lavapipe has no entry point");
        unsafe {
            let get_instance_proc_addr =
                std::mem::transmute::<*const c_void, vk::PFN_vkGetInstanceProcAddr>(address);
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = instance.enumerate_physical_devices()?[0];

            let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut depth_clip = vk::PhysicalDeviceDepthClipControlFeaturesEXT::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features_1_1)
                .push_next(&mut features_1_2)
                .push_next(&mut features_1_3)
                .push_next(&mut depth_clip);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [ash::ext::depth_clip_control::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = instance.create_device(physical, &info.push_next(&mut features), None)?;
            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            Ok(Self { queue: device.get_device_queue(0, 0), pool, device })
        }
    }
}

/// Turns the driver's refusal into a verdict.
pub(super) fn checked<T>(result: Result<T, vk::Result>) -> Verdict<T> {
    result.map_err(|error| format!("lavapipe: {error:?}"))
}

/// A buffer whose memory stays mapped for as long as its job lives.
#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub handle: vk::Buffer,
    start: *const u8,
    size: usize,
}

/// Commands being recorded. What is made for them is destroyed with the job.
pub(super) struct Job {
    gpu: &'static Gpu,
    pub device: &'static ash::Device,
    pub commands: vk::CommandBuffer,
    clean_up: Vec<Box<dyn FnOnce()>>,
}

impl Job {
    pub fn new() -> Verdict<Self> {
        let gpu = GPU.with(|gpu| *gpu);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(gpu.pool).command_buffer_count(1);
        let commands = checked(unsafe { gpu.device.allocate_command_buffers(&info) })?[0];
        checked(unsafe {
            gpu.device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())
        })?;
        Ok(Self { gpu, device: &gpu.device, commands, clean_up: Vec::new() })
    }

    /// Takes ownership of an object that was just created.
    pub fn own<T: Copy + 'static>(
        &mut self,
        created: Result<T, vk::Result>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> Verdict<T> {
        let (object, device) = (checked(created)?, self.device);
        self.clean_up.push(Box::new(move || unsafe { destroy(device, object, None) }));
        Ok(object)
    }

    /// lavapipe has one type of memory, which the host can map.
    fn memory(&mut self, size: u64) -> Verdict<vk::DeviceMemory> {
        let info = vk::MemoryAllocateInfo::default().allocation_size(size);
        self.own(unsafe { self.device.allocate_memory(&info, None) }, ash::Device::free_memory)
    }

    pub fn buffer(&mut self, contents: &[u8]) -> Verdict<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::VERTEX_BUFFER;
        let (device, size) = (self.device, contents.len());
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
            let handle = self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory = self.memory(device.get_buffer_memory_requirements(handle).size)?;
            checked(device.bind_buffer_memory(handle, memory, 0))?;
            let start = checked(device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()))?
                .cast::<u8>();
            start.copy_from(contents.as_ptr(), size);
            Ok(Buffer { handle, start, size })
        }
    }

    /// What one of this job's buffers holds.
    pub fn read(&self, buffer: Buffer) -> Vec<u8> {
        unsafe { std::slice::from_raw_parts(buffer.start, buffer.size) }.to_vec()
    }

    /// An image in the general layout, and a view of all of it.
    pub fn image(
        &mut self,
        info: vk::ImageCreateInfo,
        view_type: vk::ImageViewType,
        aspect: vk::ImageAspectFlags,
    ) -> Verdict<(vk::Image, vk::ImageView)> {
        let device = self.device;
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(info.mip_levels)
            .layer_count(info.array_layers);
        unsafe {
            let created = device.create_image(&info.samples(vk::SampleCountFlags::TYPE_1), None);
            let image = self.own(created, ash::Device::destroy_image)?;
            let memory = self.memory(device.get_image_memory_requirements(image).size)?;
            checked(device.bind_image_memory(image, memory, 0))?;
            self.barrier(&[vk::ImageMemoryBarrier::default()
                .image(image)
                .new_layout(vk::ImageLayout::GENERAL)
                .subresource_range(range)]);
            let view = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(view_type)
                .format(info.format)
                .subresource_range(range);
            Ok((image, self.own(device.create_image_view(&view, None), ash::Device::destroy_image_view)?))
        }
    }

    /// Makes later commands wait for all earlier ones, and changes the layouts of `images`.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                all,
                all,
                vk::DependencyFlags::empty(),
                &memory,
                &[],
                images,
            )
        };
    }

    /// Runs the commands to their end.
    pub fn finish(&self) -> Verdict {
        let commands = [self.commands];
        unsafe {
            checked(self.device.end_command_buffer(self.commands))?;
            checked(self.device.queue_submit(
                self.gpu.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            ))?;
            checked(self.device.queue_wait_idle(self.gpu.queue))
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        unsafe { self.device.free_command_buffers(self.gpu.pool, &[self.commands]) };
        self.clean_up.drain(..).rev().for_each(|destroy| destroy());
    }
}
