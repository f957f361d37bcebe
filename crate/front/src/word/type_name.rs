//! The names of built-in types. They are regular, so they are taken apart rather than listed.

use shaderlens_base::{Extension::*, Requirement};
use shaderlens_types::{Dim, Image, ImageKind, Scalar, Type};

use super::{ALWAYS, Row, Word};

/// The row of the type that is spelt `name`.
pub fn row(name: &str) -> Option<Row> {
    let needs = Requirement::new;
    let of = |ty, needs| Row::new(Word::Type(ty), needs);
    Some(match name {
        "void" => of(Type::Void, ALWAYS),
        "atomic_uint" => of(Type::AtomicCounter, needs(310, 420, &[AtomicCounters])).reserved(300, 0),
        "sampler" => of(Type::Sampler { shadow: false }, ALWAYS).in_vulkan(),
        "samplerShadow" => of(Type::Sampler { shadow: true }, ALWAYS).in_vulkan(),
        "accelerationStructureEXT" => of(Type::AccelerationStructure, needs(0, 0, &[RayQuery])),
        "rayQueryEXT" => of(Type::RayQuery, needs(0, 0, &[RayQuery])),
        _ => return numeric(name).or_else(|| image(name)),
    })
}

/// The row of a scalar type, given its own name or the prefix of its vectors.
fn component(spelling: &str) -> Option<(Scalar, Requirement)> {
    let needs = Requirement::new;
    Some(match spelling {
        "" | "float" => (Scalar::Float, ALWAYS),
        "i" | "int" => (Scalar::Int, ALWAYS),
        "b" | "bool" => (Scalar::Bool, ALWAYS),
        "u" | "uint" => (Scalar::Uint, needs(300, 130, &[GpuShader4])),
        "d" | "double" => (Scalar::Double, needs(0, 400, &[Fp64, VertexAttrib64])),
        "i8" | "int8_t" => (Scalar::Int8, needs(0, 0, &[Int8, Storage8])),
        "u8" | "uint8_t" => (Scalar::Uint8, needs(0, 0, &[Int8, Storage8])),
        "i16" | "int16_t" => (Scalar::Int16, needs(0, 0, &[Int16, Storage16])),
        "u16" | "uint16_t" => (Scalar::Uint16, needs(0, 0, &[Int16, Storage16])),
        "i32" | "int32_t" => (Scalar::Int, needs(0, 0, &[Int32])),
        "u32" | "uint32_t" => (Scalar::Uint, needs(0, 0, &[Int32])),
        "i64" | "int64_t" => (Scalar::Int64, needs(0, 0, &[Int64, Int64Arb])),
        "u64" | "uint64_t" => (Scalar::Uint64, needs(0, 0, &[Int64, Int64Arb])),
        "f16" | "float16_t" => (Scalar::Half, needs(0, 0, &[Float16, Storage16])),
        "f32" | "float32_t" => (Scalar::Float, needs(0, 0, &[Float32])),
        "f64" | "float64_t" => (Scalar::Double, needs(0, 0, &[Float64])),
        _ => return None,
    })
}

fn numeric(name: &str) -> Option<Row> {
    let is_prefix = |text: &[u8]| matches!(text, [] | [_] | [_, .., b'0'..=b'9']);
    let (prefix, shape) = match name.as_bytes() {
        [prefix @ .., b'v', b'e', b'c', size @ b'2'..=b'4'] => {
            (prefix, Type::Vector(Scalar::Float, size - b'0'))
        }
        [prefix @ .., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            (prefix, Type::Matrix(Scalar::Float, columns - b'0', rows - b'0'))
        }
        [prefix @ .., b'm', b'a', b't', size @ b'2'..=b'4'] => {
            (prefix, Type::Matrix(Scalar::Float, size - b'0', size - b'0'))
        }
        whole => (whole, Type::FLOAT),
    };
    if is_prefix(prefix) == (shape == Type::FLOAT) {
        return None;
    }
    let (scalar, mut needs) = component(&name[..prefix.len()])?;
    let is_matrix = matches!(shape, Type::Matrix(..));
    if is_matrix && !scalar.is_float() {
        return None;
    }
    if is_matrix && prefix.is_empty() && name.contains('x') {
        needs = Requirement::new(300, 120, &[]);
    }
    let row = Row::new(Word::Type(shape.with_scalar(scalar)), needs);
    Some(if name.starts_with('d') && !is_matrix { row.reserved(100, 110) } else { row })
}

fn image(name: &str) -> Option<Row> {
    let (scalar, kind, mut rest) =
        [Scalar::Float, Scalar::Int, Scalar::Uint].into_iter().find_map(|scalar| {
            let stem = name.strip_prefix(scalar.prefix())?;
            ImageKind::ALL.iter().find_map(|&kind| Some((scalar, kind, stem.strip_prefix(kind.name())?)))
        })?;
    let mut take_suffix = |suffix| rest.strip_suffix(suffix).map(|shorter| rest = shorter).is_some();
    let (shadow, arrayed, multisampled) = (take_suffix("Shadow"), take_suffix("Array"), take_suffix("MS"));
    let dim = match kind {
        ImageKind::Subpass => (rest.is_empty() && !arrayed).then_some(Dim::D2)?,
        _ => Dim::from_name(rest)?,
    };
    let image = Image { kind, scalar, dim, arrayed, multisampled, shadow };
    exists(image).then(|| match kind {
        ImageKind::Combined => sampler_row(image),
        ImageKind::Texture => Row::new(Word::Type(Type::Image(image)), sampler_row(image).needs).in_vulkan(),
        ImageKind::Subpass => Row::new(Word::Type(Type::Image(image)), ALWAYS).in_vulkan(),
        ImageKind::Storage => storage_row(image),
    })
}

fn exists(Image { kind, scalar, dim, arrayed, multisampled, shadow }: Image) -> bool {
    let float_sampler = kind == ImageKind::Combined && scalar == Scalar::Float;
    (!arrayed || matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube))
        && (!multisampled || dim == Dim::D2)
        && (!shadow
            || float_sampler && !multisampled && matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube | Dim::Rect))
        && (dim != Dim::External || float_sampler)
}

fn sampler_row(image: Image) -> Row {
    let needs = Requirement::new;
    let row = |needs| Row::new(Word::Type(Type::Image(image)), needs);
    let es = if image.dim == Dim::D1 { 0 } else { 300 };
    let float = image.scalar == Scalar::Float;
    match (image.dim, image.arrayed) {
        (Dim::External, _) => row(needs(0, 0, &[ImageExternal, ImageExternalEs3])),
        (Dim::Buffer, _) => row(needs(320, 140, &[TextureBuffer, GpuShader4])).reserved(300, 130),
        (Dim::Rect, _) if float => row(needs(0, 140, &[TextureRectangle])).reserved(100, 110),
        (Dim::Rect, _) => row(needs(0, 140, &[GpuShader4])).reserved(300, 0),
        (Dim::Cube, true) => row(needs(320, 400, &[CubeMapArray])).reserved(310, 0),
        (_, false) if image.multisampled => row(needs(310, 150, &[TextureMultisample])).reserved(300, 0),
        (_, true) if image.multisampled => {
            row(needs(320, 150, &[Multisample2dArray, TextureMultisample])).reserved(300, 0)
        }
        (_, true) if float => row(needs(es, 130, &[TextureArray, GpuShader4])).reserved(300, 0),
        _ if !float => row(needs(es, 130, &[GpuShader4])).reserved(300, 0),
        (Dim::D1, _) => row(needs(0, 110, &[])).reserved(100, 0),
        (Dim::D3, _) => row(needs(300, 110, &[Texture3d])).reserved(100, 0),
        (Dim::D2, _) if image.shadow => row(needs(300, 110, &[ShadowSamplers])).reserved(100, 0),
        (Dim::Cube, _) if image.shadow => row(needs(300, 130, &[GpuShader4])),
        _ => row(ALWAYS),
    }
}

fn storage_row(image: Image) -> Row {
    let needs = Requirement::new;
    let row = |needs| Row::new(Word::Type(Type::Image(image)), needs);
    match image.dim {
        _ if image.multisampled => row(needs(0, 420, &[ImageLoadStore])).reserved(310, 150),
        Dim::Rect => row(needs(0, 420, &[ImageLoadStore])).reserved(310, 0),
        Dim::D1 => row(needs(0, 420, &[ImageLoadStore])).reserved(300, 130),
        Dim::Buffer => row(needs(320, 420, &[TextureBuffer, ImageLoadStore])).reserved(300, 130),
        Dim::Cube if image.arrayed => row(needs(320, 420, &[CubeMapArray, ImageLoadStore])).reserved(310, 0),
        _ => row(needs(310, 420, &[ImageLoadStore])).reserved(300, 130),
    }
}
