//! The extensions that shaderlens implements. Vendor spellings of the same feature share one [`Extension`].

use crate::{Version, Versions};

/// One name that `#extension` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExtensionName {
    /// The name, which is also a predefined macro.
    pub name: &'static str,
    /// The versions in which it can be enabled.
    pub versions: Versions,
    /// Whether it exists only in Vulkan's dialect, so that naming it chooses that dialect.
    pub vulkan_only: bool,
}

const fn any(name: &'static str, es: u16, desktop: u16) -> ExtensionName {
    ExtensionName { name, versions: Versions::since(es, desktop), vulkan_only: false }
}

const fn vulkan(name: &'static str, es: u16, desktop: u16) -> ExtensionName {
    ExtensionName { vulkan_only: true, ..any(name, es, desktop) }
}

const fn es100(name: &'static str) -> ExtensionName {
    ExtensionName { versions: Versions { es: (100, 100), desktop: (0, 0) }, ..any(name, 0, 0) }
}

macro_rules! extensions {
    ($($variant:ident: $($name:expr),+;)*) => {
        /// A feature that `#extension` switches on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Extension {
            $(#[doc = concat!("`", stringify!($($name),+), "`")] $variant,)*
        }

        impl Extension {
            /// Every extension.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The names that enable this extension, the most usual first.
            pub fn names(self) -> &'static [ExtensionName] {
                static NAMES: &[&[ExtensionName]] = &[$(&[$($name),+],)*];
                NAMES[self as usize]
            }
        }
    };
}

extensions! {
    StandardDerivatives: es100("GL_OES_standard_derivatives");
    DrawBuffers: es100("GL_EXT_draw_buffers");
    FragDepth: es100("GL_EXT_frag_depth");
    TextureLod: es100("GL_EXT_shader_texture_lod");
    Texture3d: es100("GL_OES_texture_3D");
    ShadowSamplers: es100("GL_EXT_shadow_samplers");
    MultiDraw: any("GL_ANGLE_multi_draw", 100, 0);
    BaseVertexBaseInstance: any("GL_ANGLE_base_vertex_base_instance_shader_builtin", 300, 0);
    ImageExternal: any("GL_OES_EGL_image_external", 100, 0);
    ImageExternalEs3: any("GL_OES_EGL_image_external_essl3", 300, 0);
    NonConstantGlobalInitializers: any("GL_EXT_shader_non_constant_global_initializers", 100, 0);
    MultiviewOvr: any("GL_OVR_multiview", 300, 330), any("GL_OVR_multiview2", 300, 330);
    ClipCullDistance: any("GL_EXT_clip_cull_distance", 300, 0), any("GL_ANGLE_clip_cull_distance", 300, 0);
    BlendFuncExtended: any("GL_EXT_blend_func_extended", 300, 0);
    NoPerspective: any("GL_NV_shader_noperspective_interpolation", 300, 0);
    ConservativeDepth: any("GL_EXT_conservative_depth", 300, 0), any("GL_ARB_conservative_depth", 0, 110);
    SeparateShaderObjects:
        any("GL_EXT_separate_shader_objects", 100, 0),
        any("GL_ARB_separate_shader_objects", 0, 110);
    TextureShadowLod: any("GL_EXT_texture_shadow_lod", 300, 130);
    IntegerMix: any("GL_EXT_shader_integer_mix", 300, 130);
    ImplicitConversions: any("GL_EXT_shader_implicit_conversions", 310, 0);
    AndroidExtensionPack: any("GL_ANDROID_extension_pack_es31a", 310, 0);
    BlendEquationAdvanced: any("GL_KHR_blend_equation_advanced", 300, 150);
    SampleVariables: any("GL_OES_sample_variables", 300, 0);
    ImageAtomic: any("GL_OES_shader_image_atomic", 310, 0);
    MultisampleInterpolation: any("GL_OES_shader_multisample_interpolation", 300, 0);
    Multisample2dArray: any("GL_OES_texture_storage_multisample_2d_array", 310, 0);
    GeometryShader: any("GL_EXT_geometry_shader", 310, 0), any("GL_OES_geometry_shader", 310, 0);
    GeometryPointSize: any("GL_EXT_geometry_point_size", 310, 0), any("GL_OES_geometry_point_size", 310, 0);
    GpuShader5Es: any("GL_EXT_gpu_shader5", 310, 0), any("GL_OES_gpu_shader5", 310, 0);
    PrimitiveBoundingBox:
        any("GL_EXT_primitive_bounding_box", 310, 0),
        any("GL_OES_primitive_bounding_box", 310, 0);
    IoBlocks: any("GL_EXT_shader_io_blocks", 310, 0), any("GL_OES_shader_io_blocks", 310, 0);
    TessellationShader:
        any("GL_EXT_tessellation_shader", 310, 0),
        any("GL_OES_tessellation_shader", 310, 0),
        any("GL_ARB_tessellation_shader", 0, 150);
    TessellationPointSize:
        any("GL_EXT_tessellation_point_size", 310, 0),
        any("GL_OES_tessellation_point_size", 310, 0);
    TextureBuffer: any("GL_EXT_texture_buffer", 310, 0), any("GL_OES_texture_buffer", 310, 0);
    CubeMapArray:
        any("GL_EXT_texture_cube_map_array", 310, 0),
        any("GL_OES_texture_cube_map_array", 310, 0),
        any("GL_ARB_texture_cube_map_array", 0, 130);
    Compatibility: any("GL_ARB_compatibility", 0, 140);
    DrawBuffersArb: any("GL_ARB_draw_buffers", 0, 110);
    TextureRectangle: any("GL_ARB_texture_rectangle", 0, 110);
    TextureArray: any("GL_EXT_texture_array", 0, 110);
    TextureLodArb: any("GL_ARB_shader_texture_lod", 0, 110);
    GpuShader4: any("GL_EXT_gpu_shader4", 0, 110);
    DrawInstanced: any("GL_ARB_draw_instanced", 0, 110);
    UniformBufferObject: any("GL_ARB_uniform_buffer_object", 0, 110);
    FragmentCoordConventions: any("GL_ARB_fragment_coord_conventions", 0, 110);
    TextureMultisample: any("GL_ARB_texture_multisample", 0, 130);
    ExplicitAttribLocation: any("GL_ARB_explicit_attrib_location", 0, 110);
    BitEncoding: any("GL_ARB_shader_bit_encoding", 0, 130);
    GpuShader5: any("GL_ARB_gpu_shader5", 0, 150);
    Fp64: any("GL_ARB_gpu_shader_fp64", 0, 150);
    SampleShading: any("GL_ARB_sample_shading", 0, 130);
    Subroutine: any("GL_ARB_shader_subroutine", 0, 150);
    TextureGather: any("GL_ARB_texture_gather", 0, 130);
    TextureQueryLod: any("GL_ARB_texture_query_lod", 0, 130);
    VertexAttrib64: any("GL_ARB_vertex_attrib_64bit", 0, 150);
    ViewportArray: any("GL_ARB_viewport_array", 0, 150);
    Pack420: any("GL_ARB_shading_language_420pack", 0, 130);
    Packing: any("GL_ARB_shading_language_packing", 0, 130);
    AtomicCounters: any("GL_ARB_shader_atomic_counters", 0, 140);
    ImageLoadStore: any("GL_ARB_shader_image_load_store", 0, 130);
    ArraysOfArrays: any("GL_ARB_arrays_of_arrays", 0, 120);
    ComputeShader: any("GL_ARB_compute_shader", 0, 140);
    ExplicitUniformLocation: any("GL_ARB_explicit_uniform_location", 0, 130);
    FragmentLayerViewport: any("GL_ARB_fragment_layer_viewport", 0, 150);
    ImageSize: any("GL_ARB_shader_image_size", 0, 130);
    StorageBufferObject: any("GL_ARB_shader_storage_buffer_object", 0, 140);
    TextureQueryLevels: any("GL_ARB_texture_query_levels", 0, 130);
    EnhancedLayouts: any("GL_ARB_enhanced_layouts", 0, 140);
    CullDistance: any("GL_ARB_cull_distance", 0, 130);
    DerivativeControl: any("GL_ARB_derivative_control", 0, 150);
    Es31Compatibility: any("GL_ARB_ES3_1_compatibility", 0, 440);
    TextureImageSamples: any("GL_ARB_shader_texture_image_samples", 0, 150);
    AtomicCounterOps: any("GL_ARB_shader_atomic_counter_ops", 0, 140);
    DrawParameters: any("GL_ARB_shader_draw_parameters", 0, 140);
    GroupVote: any("GL_ARB_shader_group_vote", 0, 140);
    BallotArb: any("GL_ARB_shader_ballot", 0, 140);
    ViewportLayerArray: any("GL_ARB_shader_viewport_layer_array", 0, 410);
    StencilExport: any("GL_ARB_shader_stencil_export", 0, 140);
    Int64Arb: any("GL_ARB_gpu_shader_int64", 0, 140);
    SparseTexture: any("GL_ARB_sparse_texture2", 0, 130);
    SparseTextureClamp: any("GL_ARB_sparse_texture_clamp", 0, 130);
    Include: any("GL_GOOGLE_include_directive", 100, 110), any("GL_ARB_shading_language_include", 0, 110);
    CppStyleLine: any("GL_GOOGLE_cpp_style_line_directive", 100, 110);
    VulkanGlsl: vulkan("GL_KHR_vulkan_glsl", 310, 140);
    SubgroupBasic: any("GL_KHR_shader_subgroup_basic", 310, 140);
    SubgroupVote: any("GL_KHR_shader_subgroup_vote", 310, 140);
    SubgroupArithmetic: any("GL_KHR_shader_subgroup_arithmetic", 310, 140);
    SubgroupBallot: any("GL_KHR_shader_subgroup_ballot", 310, 140);
    SubgroupShuffle: any("GL_KHR_shader_subgroup_shuffle", 310, 140);
    SubgroupShuffleRelative: any("GL_KHR_shader_subgroup_shuffle_relative", 310, 140);
    SubgroupClustered: any("GL_KHR_shader_subgroup_clustered", 310, 140);
    SubgroupQuad: any("GL_KHR_shader_subgroup_quad", 310, 140);
    SubgroupInt8: any("GL_EXT_shader_subgroup_extended_types_int8", 310, 140);
    SubgroupInt16: any("GL_EXT_shader_subgroup_extended_types_int16", 310, 140);
    SubgroupInt64: any("GL_EXT_shader_subgroup_extended_types_int64", 310, 140);
    SubgroupFloat16: any("GL_EXT_shader_subgroup_extended_types_float16", 310, 140);
    ExplicitTypes: any("GL_EXT_shader_explicit_arithmetic_types", 310, 140);
    Int8: any("GL_EXT_shader_explicit_arithmetic_types_int8", 310, 140);
    Int16:
        any("GL_EXT_shader_explicit_arithmetic_types_int16", 310, 140),
        any("GL_AMD_gpu_shader_int16", 0, 400);
    Int32: any("GL_EXT_shader_explicit_arithmetic_types_int32", 310, 140);
    Int64: any("GL_EXT_shader_explicit_arithmetic_types_int64", 310, 140);
    Float16:
        any("GL_EXT_shader_explicit_arithmetic_types_float16", 310, 140),
        any("GL_AMD_gpu_shader_half_float", 0, 400);
    Float32: any("GL_EXT_shader_explicit_arithmetic_types_float32", 310, 140);
    Float64: any("GL_EXT_shader_explicit_arithmetic_types_float64", 310, 140);
    Storage8: vulkan("GL_EXT_shader_8bit_storage", 310, 140);
    Storage16: vulkan("GL_EXT_shader_16bit_storage", 310, 140);
    AtomicInt64: any("GL_EXT_shader_atomic_int64", 310, 140);
    ScalarBlockLayout: vulkan("GL_EXT_scalar_block_layout", 310, 140);
    NonUniformQualifier: vulkan("GL_EXT_nonuniform_qualifier", 310, 140);
    BufferReference: vulkan("GL_EXT_buffer_reference", 310, 140);
    BufferReference2: vulkan("GL_EXT_buffer_reference2", 310, 140);
    BufferReferenceUvec2: vulkan("GL_EXT_buffer_reference_uvec2", 310, 140);
    Multiview: vulkan("GL_EXT_multiview", 310, 140);
    DeviceGroup: vulkan("GL_EXT_device_group", 310, 140);
    ControlFlowAttributes: any("GL_EXT_control_flow_attributes", 100, 110);
    SamplerlessTextureFunctions: vulkan("GL_EXT_samplerless_texture_functions", 310, 140);
    ImageLoadFormatted: any("GL_EXT_shader_image_load_formatted", 310, 130);
    Demote: any("GL_EXT_demote_to_helper_invocation", 310, 140);
    TerminateInvocation: any("GL_EXT_terminate_invocation", 310, 140);
    DebugPrintf: vulkan("GL_EXT_debug_printf", 310, 140);
    Barycentric: any("GL_EXT_fragment_shader_barycentric", 320, 450);
    ShadingRate: vulkan("GL_EXT_fragment_shading_rate", 310, 450);
    RayQuery: vulkan("GL_EXT_ray_query", 0, 460);
    RayFlagsPrimitiveCulling: vulkan("GL_EXT_ray_flags_primitive_culling", 0, 460);
}

impl Extension {
    /// The extension that `name` stands for, with that name's row.
    pub fn from_name(name: &str) -> Option<(Self, &'static ExtensionName)> {
        Self::ALL.iter().find_map(|&found| Some((found, found.names().iter().find(|row| row.name == name)?)))
    }

    /// The usual name for this extension in `version`, if it can be enabled there.
    pub fn name_in(self, version: Version) -> Option<&'static str> {
        self.names().iter().find(|row| row.versions.contains(version)).map(|row| row.name)
    }

    /// The other extensions that enabling this one enables.
    pub fn implies(self) -> &'static [Self] {
        use Extension::*;
        match self {
            AndroidExtensionPack => &[
                BlendEquationAdvanced,
                SampleVariables,
                ImageAtomic,
                MultisampleInterpolation,
                Multisample2dArray,
                GeometryShader,
                GpuShader5Es,
                PrimitiveBoundingBox,
                IoBlocks,
                TessellationShader,
                TextureBuffer,
                CubeMapArray,
            ],
            GeometryShader | TessellationShader => &[IoBlocks],
            SubgroupVote
            | SubgroupArithmetic
            | SubgroupBallot
            | SubgroupShuffle
            | SubgroupShuffleRelative
            | SubgroupClustered
            | SubgroupQuad => &[SubgroupBasic],
            SubgroupInt8 => &[Int8],
            SubgroupInt16 => &[Int16],
            SubgroupInt64 => &[Int64],
            SubgroupFloat16 => &[Float16],
            ExplicitTypes => &[Int8, Int16, Int32, Int64, Float16, Float32, Float64],
            BufferReference2 | BufferReferenceUvec2 => &[BufferReference],
            Include => &[CppStyleLine],
            _ => &[],
        }
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtensionSet([u64; Extension::ALL.len().div_ceil(64)]);

impl ExtensionSet {
    /// Whether `extension` is in the set.
    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 != 0
    }

    /// Adds `extension` and those that it implies.
    pub fn enable(&mut self, extension: Extension) {
        self.0[extension as usize / 64] |= 1 << (extension as usize % 64);
        extension.implies().iter().for_each(|&implied| self.enable(implied));
    }

    /// Removes `extension` and those that it implies.
    pub fn disable(&mut self, extension: Extension) {
        self.0[extension as usize / 64] &= !(1 << (extension as usize % 64));
        extension.implies().iter().for_each(|&implied| self.disable(implied));
    }

    /// The extensions in the set.
    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(|&extension| self.contains(extension))
    }
}
