//! Samplers, textures, images and subpass inputs, and the formats of images.

use std::fmt;

use shaderlens_base::named_enum;

use crate::Scalar;

named_enum! {
    /// How an [`Image`] is used; the name is the stem of the type's keyword.
    pub enum ImageKind {
        /// : a texture combined with its sampler.
        Combined = "sampler",
        /// : a texture without a sampler.
        Texture = "texture",
        /// : texels that are loaded and stored one by one.
        Storage = "image",
        /// : an attachment, read at the fragment's own position. Its dimension is 2D.
        Subpass = "subpassInput",
    }
}

named_enum! {
    /// The shape of an [`Image`].
    pub enum Dim {
        D1 = "1D",
        D2 = "2D",
        D3 = "3D",
        Cube = "Cube",
        Rect = "2DRect",
        Buffer = "Buffer",
        External = "ExternalOES",
    }
}

/// An opaque type that holds texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// How it is used.
    pub kind: ImageKind,
    /// The type of a texel's components.
    pub scalar: Scalar,
    /// Its shape.
    pub dim: Dim,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// Whether a lookup compares depths.
    pub shadow: bool,
}

impl Image {
    /// The plain type of this kind and shape: float texels, no layers, one sample, no comparison.
    pub const fn new(kind: ImageKind, dim: Dim) -> Self {
        Self { kind, scalar: Scalar::Float, dim, arrayed: false, multisampled: false, shadow: false }
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.scalar.prefix(), self.kind)?;
        let suffixes = [
            (self.kind != ImageKind::Subpass, self.dim.name()),
            (self.multisampled, "MS"),
            (self.arrayed, "Array"),
            (self.shadow, "Shadow"),
        ];
        suffixes.iter().filter(|(present, _)| *present).try_for_each(|(_, suffix)| f.write_str(suffix))
    }
}

named_enum! {
    /// The layout qualifier that gives a storage image's texel format.
    pub enum ImageFormat {
        Rgba32f = "rgba32f",
        Rgba16f = "rgba16f",
        R32f = "r32f",
        Rgba8 = "rgba8",
        Rgba8Snorm = "rgba8_snorm",
        Rg32f = "rg32f",
        Rg16f = "rg16f",
        R11fG11fB10f = "r11f_g11f_b10f",
        R16f = "r16f",
        Rgba16 = "rgba16",
        Rgb10A2 = "rgb10_a2",
        Rg16 = "rg16",
        Rg8 = "rg8",
        R16 = "r16",
        R8 = "r8",
        Rgba16Snorm = "rgba16_snorm",
        Rg16Snorm = "rg16_snorm",
        Rg8Snorm = "rg8_snorm",
        R16Snorm = "r16_snorm",
        R8Snorm = "r8_snorm",
        Rgba32i = "rgba32i",
        Rgba16i = "rgba16i",
        Rgba8i = "rgba8i",
        R32i = "r32i",
        Rg32i = "rg32i",
        Rg16i = "rg16i",
        Rg8i = "rg8i",
        R16i = "r16i",
        R8i = "r8i",
        Rgba32ui = "rgba32ui",
        Rgba16ui = "rgba16ui",
        Rgba8ui = "rgba8ui",
        R32ui = "r32ui",
        Rgb10A2ui = "rgb10_a2ui",
        Rg32ui = "rg32ui",
        Rg16ui = "rg16ui",
        Rg8ui = "rg8ui",
        R16ui = "r16ui",
        R8ui = "r8ui",
    }
}

impl ImageFormat {
    /// The component type of the images that can have this format.
    pub fn scalar(self) -> Scalar {
        match self.name().as_bytes() {
            [.., b'u', b'i'] => Scalar::Uint,
            [.., b'i'] => Scalar::Int,
            _ => Scalar::Float,
        }
    }

    /// Whether GLSL ES has this format. The same ones need no extra capability in Vulkan.
    pub fn is_basic(self) -> bool {
        let name = self.name();
        name.starts_with("r32")
            || name.starts_with("rgba") && !matches!(self, Self::Rgba16 | Self::Rgba16Snorm)
    }
}
