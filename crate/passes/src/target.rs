//! What a compile is for: the output format, and for GLSL its version.

use shaderlens_base::named_enum;

named_enum! {
    /// What `--to` takes.
    pub enum Format {
        Spirv = "spirv",
        SpirvAsm = "spirv-asm",
        Glsl = "glsl",
        Wgsl = "wgsl",
        Msl = "msl",
        Hlsl = "hlsl",
        Tgsi = "tgsi",
        Preprocessed = "preprocessed",
        Ast = "ast",
        AstJson = "ast-json",
        Reflection = "reflection",
    }
}

impl Format {
    /// What the name of a file in this format ends with, after a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Spirv => "spv",
            Self::SpirvAsm => "spvasm",
            Self::Preprocessed => "i",
            Self::AstJson => "ast.json",
            Self::Reflection => "json",
            Self::Msl => "metal",
            other => other.name(),
        }
    }
}

named_enum! {
    /// What `--glsl-version` takes.
    pub enum GlslVersion {
        Es100 = "100",
        Es300 = "300es",
        Es310 = "310es",
        Es320 = "320es",
        Desktop330 = "330",
        Desktop450 = "450",
        Desktop460 = "460",
        Vulkan = "vulkan",
    }
}

/// What a compile is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The output format.
    pub format: Format,
    /// The version to write, or `None` for the source's. Only [`Format::Glsl`] heeds it.
    pub glsl_version: Option<GlslVersion>,
}

bitflags::bitflags! {
    /// A set of targets, in the groups that passes tell apart.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Targets: u16 {
        /// SPIR-V itself, and the reflection that describes it.
        const VULKAN_SPIRV = 1 << 0;
        /// GLSL for Vulkan.
        const VULKAN_GLSL = 1 << 1;
        /// GLSL ES in a version that the user chose.
        const ES_GLSL = 1 << 2;
        /// Desktop GLSL in a version that the user chose.
        const DESKTOP_GLSL = 1 << 3;
        /// GLSL in the source's version.
        const SAME_GLSL = 1 << 4;
        /// TGSI.
        const TGSI = 1 << 5;
        /// The tree itself.
        const TREE = 1 << 6;
        /// WGSL.
        const WGSL = 1 << 7;
        /// MSL.
        const MSL = 1 << 8;
        /// HLSL.
        const HLSL = 1 << 9;

        /// The languages that naga makes from SPIR-V.
        const NAGA = Self::WGSL.bits() | Self::MSL.bits() | Self::HLSL.bits();
        /// SPIR-V, and all that is made from it.
        const SPIRV = Self::VULKAN_SPIRV.bits() | Self::NAGA.bits();
        /// Whatever can be made from the IR.
        const THROUGH_IR = Self::SPIRV.bits() | Self::GLSL.bits() | Self::TGSI.bits();
        /// Whatever takes its resources as Vulkan does.
        const VULKAN = Self::SPIRV.bits() | Self::VULKAN_GLSL.bits();
        /// OpenGL's GLSL in a version that the user chose.
        const CHOSEN_GL = Self::ES_GLSL.bits() | Self::DESKTOP_GLSL.bits();
        /// GLSL in a version that the user chose.
        const TRANSLATED = Self::VULKAN_GLSL.bits() | Self::CHOSEN_GL.bits();
        /// GLSL of any kind.
        const GLSL = Self::VULKAN_GLSL.bits() | Self::ES_GLSL.bits() | Self::DESKTOP_GLSL.bits()
            | Self::SAME_GLSL.bits();
    }
}

impl Targets {
    /// Whether `target` is in the set.
    #[inline]
    pub fn includes(self, target: Target) -> bool {
        self.intersects(Self::of(target))
    }

    /// The group that `target` is in.
    #[inline]
    pub(crate) fn of(target: Target) -> Self {
        use GlslVersion::{Desktop330, Desktop450, Desktop460, Es100, Es300, Es310, Es320, Vulkan};
        match (target.format, target.glsl_version) {
            (Format::Preprocessed, _) => Self::empty(),
            (Format::Ast | Format::AstJson, _) => Self::TREE,
            (Format::Tgsi, _) => Self::TGSI,
            (Format::Glsl, None) => Self::SAME_GLSL,
            (Format::Glsl, Some(Vulkan)) => Self::VULKAN_GLSL,
            (Format::Glsl, Some(Es100 | Es300 | Es310 | Es320)) => Self::ES_GLSL,
            (Format::Glsl, Some(Desktop330 | Desktop450 | Desktop460)) => Self::DESKTOP_GLSL,
            (Format::Wgsl, _) => Self::WGSL,
            (Format::Msl, _) => Self::MSL,
            (Format::Hlsl, _) => Self::HLSL,
            (Format::Spirv | Format::SpirvAsm | Format::Reflection, _) => Self::VULKAN_SPIRV,
        }
    }

    /// The formats that are in the set when no GLSL version is chosen.
    pub fn formats(self) -> impl Iterator<Item = Format> {
        Format::ALL
            .iter()
            .copied()
            .filter(move |&format| self.includes(Target { format, glsl_version: None }))
    }
}
