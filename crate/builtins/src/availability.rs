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
        language.meets(scalar_requirement(scalar)) && (!self.subgroup_types || for_subgroups())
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
    let is_vulkans = matches!(
        ty,
        Type::Sampler { .. } | Type::Image(Image { kind: ImageKind::Texture | ImageKind::Subpass, .. })
    );
    language.meets(type_requirement(ty)) && (!is_vulkans || language.dialect == Dialect::Vulkan)
}

const ALWAYS: Requirement = Requirement::new(100, 110, &[]);

/// What a language needs to have the built-in type `ty` and arithmetic on it, apart from its dialect.
pub fn type_requirement(ty: Type) -> Requirement {
    match ty {
        Type::Matrix(Scalar::Float, columns, rows) if columns != rows => Requirement::new(300, 120, &[]),
        Type::Image(image) if image.kind == ImageKind::Storage => storage_requirement(image),
        Type::Image(image) if image.kind != ImageKind::Subpass => sampler_requirement(image),
        Type::AtomicCounter => Requirement::new(310, 420, &[Extension::AtomicCounters]),
        Type::AccelerationStructure | Type::RayQuery => Requirement::new(0, 0, &[Extension::RayQuery]),
        _ => ty.scalar().map_or(ALWAYS, scalar_requirement),
    }
}

#[inline]
fn scalar_requirement(scalar: Scalar) -> Requirement {
    use Extension::{Float16, Float64, Fp64, GpuShader4, Int8, Int16, Int64, Int64Arb, VertexAttrib64};
    match scalar {
        Scalar::Bool | Scalar::Int | Scalar::Float => ALWAYS,
        Scalar::Uint => Requirement::new(300, 130, &[GpuShader4]),
        Scalar::Double => Requirement::new(0, 400, &[Fp64, VertexAttrib64, Float64]),
        Scalar::Half => Requirement::new(0, 0, &[Float16]),
        Scalar::Int8 | Scalar::Uint8 => Requirement::new(0, 0, &[Int8]),
        Scalar::Int16 | Scalar::Uint16 => Requirement::new(0, 0, &[Int16]),
        Scalar::Int64 | Scalar::Uint64 => Requirement::new(0, 0, &[Int64, Int64Arb]),
    }
}

fn sampler_requirement(image: Image) -> Requirement {
    use Extension::*;
    let needs = Requirement::new;
    let es = if image.dim == Dim::D1 { 0 } else { 300 };
    match (image.dim, image.arrayed) {
        (Dim::External, _) => needs(0, 0, &[ImageExternal, ImageExternalEs3]),
        (Dim::Buffer, _) => needs(320, 140, &[TextureBuffer, GpuShader4]),
        (Dim::Rect, _) if image.scalar == Scalar::Float => needs(0, 140, &[TextureRectangle, GpuShader4]),
        (Dim::Rect, _) => needs(0, 140, &[GpuShader4]),
        (Dim::Cube, true) => needs(320, 400, &[CubeMapArray]),
        (_, false) if image.multisampled => needs(310, 150, &[TextureMultisample]),
        (_, true) if image.multisampled => needs(320, 150, &[Multisample2dArray, TextureMultisample]),
        _ if image.scalar != Scalar::Float => needs(es, 130, &[GpuShader4]),
        (_, true) => needs(es, 130, &[TextureArray, GpuShader4]),
        (Dim::D1, _) => needs(0, 110, &[]),
        (Dim::D3, _) => needs(300, 110, &[Texture3d]),
        (Dim::D2, _) if image.shadow => needs(300, 110, &[ShadowSamplers]),
        (Dim::Cube, _) if image.shadow => needs(300, 130, &[GpuShader4]),
        _ => ALWAYS,
    }
}

fn storage_requirement(image: Image) -> Requirement {
    use Extension::{CubeMapArray, ImageLoadStore, TextureBuffer};
    match image.dim {
        Dim::Buffer => Requirement::new(320, 420, &[TextureBuffer, ImageLoadStore]),
        Dim::Cube if image.arrayed => Requirement::new(320, 420, &[CubeMapArray, ImageLoadStore]),
        Dim::D2 | Dim::D3 | Dim::Cube if !image.multisampled => Requirement::new(310, 420, &[ImageLoadStore]),
        _ => Requirement::new(0, 420, &[ImageLoadStore]),
    }
}
