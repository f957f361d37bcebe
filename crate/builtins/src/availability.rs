//! Whether a language has a row of the tables, and the types that the row mentions.

use shaderlens_base::{Dialect, Extension, Language, Requirement, StageSet, Versions};
use shaderlens_types::{Dim, Image, ImageKind, Scalar, Type};

/// Where a row exists.
pub(crate) struct Gate {
    pub requirement: Requirement,
    /// The versions outside which not even an extension helps.
    pub within: Versions,
    pub stages: StageSet,
    pub dialect: Option<Dialect>,
    /// Whether types of unusual width need their subgroup extension.
    pub subgroup_types: bool,
}

impl Gate {
    #[inline]
    pub fn is_open(&self, language: &Language) -> bool {
        let by_profile = || {
            self.requirement.extensions.contains(&Extension::Compatibility) && language.has_compatibility()
        };
        self.stages.contains(language.stage)
            && (language.meets(self.requirement) || by_profile())
            && self.dialect.is_none_or(|dialect| dialect == language.dialect)
            && self.within.contains(language.version)
    }

    /// Whether a generic row behind this gate has overloads for `scalar`.
    #[inline]
    pub fn admits(&self, language: &Language, scalar: Scalar) -> bool {
        let for_subgroups = || match scalar {
            Scalar::Int8 | Scalar::Uint8 => language.enables(Extension::SubgroupInt8),
            Scalar::Int16 | Scalar::Uint16 => language.enables(Extension::SubgroupInt16),
            Scalar::Int64 | Scalar::Uint64 => language.enables(Extension::SubgroupInt64),
            Scalar::Half => language.enables(Extension::SubgroupFloat16),
            _ => true,
        };
        has_scalar(language, scalar) && (!self.subgroup_types || for_subgroups())
    }
}

/// The different requirements and stages among `gates`.
pub(crate) fn requirements(
    gates: impl Iterator<Item = &'static Gate> + Clone,
) -> impl Iterator<Item = (Requirement, StageSet)> {
    let all = gates.map(|gate| (gate.requirement, gate.stages));
    let earlier = all.clone();
    all.enumerate()
        .filter(move |(index, needs)| !earlier.clone().take(*index).any(|other| other == *needs))
        .map(|(_, needs)| needs)
}

/// The dialect that all of `gates` insist on.
pub(crate) fn common_dialect(gates: impl Iterator<Item = &'static Gate>) -> Option<Dialect> {
    gates.map(|gate| gate.dialect).reduce(|a, b| a.filter(|_| a == b))?
}

/// Whether `language` has the built-in type `ty`, with arithmetic on it rather than storage alone.
pub fn has_type(language: &Language, ty: Type) -> bool {
    match ty {
        Type::Scalar(scalar) | Type::Vector(scalar, _) => has_scalar(language, scalar),
        Type::Matrix(scalar, columns, rows) => {
            has_scalar(language, scalar) && (columns == rows || language.version.at_least(300, 120))
        }
        Type::Image(image) => has_image(language, image),
        Type::Sampler { .. } => language.dialect == Dialect::Vulkan,
        Type::AtomicCounter => language.meets(Requirement::new(310, 420, &[Extension::AtomicCounters])),
        Type::AccelerationStructure | Type::RayQuery => language.enables(Extension::RayQuery),
        _ => true,
    }
}

#[inline]
fn has_scalar(language: &Language, scalar: Scalar) -> bool {
    use Extension::{Float16, Float64, Fp64, GpuShader4, Int8, Int16, Int64, Int64Arb};
    language.meets(match scalar {
        Scalar::Bool | Scalar::Int | Scalar::Float => return true,
        Scalar::Uint => Requirement::new(300, 130, &[GpuShader4]),
        Scalar::Double => Requirement::new(0, 400, &[Fp64, Float64]),
        Scalar::Half => Requirement::new(0, 0, &[Float16]),
        Scalar::Int8 | Scalar::Uint8 => Requirement::new(0, 0, &[Int8]),
        Scalar::Int16 | Scalar::Uint16 => Requirement::new(0, 0, &[Int16]),
        Scalar::Int64 | Scalar::Uint64 => Requirement::new(0, 0, &[Int64, Int64Arb]),
    })
}

fn has_image(language: &Language, image: Image) -> bool {
    use Extension::*;
    let meets = |es, desktop, extensions| language.meets(Requirement::new(es, desktop, extensions));
    let has_kind = match image.kind {
        ImageKind::Combined => true,
        ImageKind::Texture => language.dialect == Dialect::Vulkan,
        ImageKind::Subpass => return language.dialect == Dialect::Vulkan,
        // The desktop extension brings images of every shape at once.
        ImageKind::Storage if !language.version.is_es() => return meets(0, 420, &[ImageLoadStore]),
        ImageKind::Storage => meets(310, 0, &[]) && !image.multisampled,
    };
    let has_shape = match (image.dim, image.arrayed) {
        (Dim::D2, false) if image.multisampled => meets(310, 150, &[TextureMultisample]),
        (Dim::D2, true) if image.multisampled => meets(320, 150, &[TextureMultisample, Multisample2dArray]),
        (Dim::D2, false) => !image.shadow || meets(300, 110, &[ShadowSamplers]),
        (Dim::D2, true) => meets(300, 130, &[TextureArray, GpuShader4]),
        (Dim::D1, false) => meets(0, 110, &[]),
        (Dim::D1, true) => meets(0, 130, &[TextureArray, GpuShader4]),
        (Dim::D3, _) => meets(300, 110, &[Texture3d]),
        (Dim::Cube, false) => !image.shadow || meets(300, 130, &[GpuShader4]),
        (Dim::Cube, true) => meets(320, 400, &[CubeMapArray]),
        (Dim::Rect, _) if image.scalar == Scalar::Float => meets(0, 140, &[TextureRectangle, GpuShader4]),
        (Dim::Rect, _) => meets(0, 140, &[GpuShader4]),
        (Dim::Buffer, _) => meets(320, 140, &[TextureBuffer, GpuShader4]),
        (Dim::External, _) => meets(0, 0, &[ImageExternal, ImageExternalEs3]),
    };
    has_kind && has_shape && (image.scalar == Scalar::Float || meets(300, 130, &[GpuShader4]))
}
