//! The names of built-in types. They are regular, so they are taken apart rather than listed.

use shaderlens_base::{Extension, Extension::*, Requirement};
use shaderlens_builtins::type_requirement;
use shaderlens_types::{Dim, Image, ImageKind, Scalar, Type};

use super::{Row, Word};

fn of(ty: Type) -> Row {
    Row::new(Word::Type(ty), type_requirement(ty))
}

/// The row of the type that is spelt `name`.
pub fn row(name: &str) -> Option<Row> {
    Some(match name {
        "void" => of(Type::Void),
        "atomic_uint" => of(Type::AtomicCounter).reserved(300, 0),
        "sampler" => of(Type::Sampler { shadow: false }).in_vulkan(),
        "samplerShadow" => of(Type::Sampler { shadow: true }).in_vulkan(),
        "accelerationStructureEXT" => of(Type::AccelerationStructure),
        "rayQueryEXT" => of(Type::RayQuery),
        _ => return numeric(name).or_else(|| image(name)),
    })
}

/// A scalar type from its own name or the prefix of its vectors. A spelling with a width in it has its own
/// extensions, which follow.
fn component(spelling: &str) -> Option<(Scalar, &'static [Extension])> {
    Some(match spelling {
        "" | "float" => (Scalar::Float, &[]),
        "i" | "int" => (Scalar::Int, &[]),
        "b" | "bool" => (Scalar::Bool, &[]),
        "u" | "uint" => (Scalar::Uint, &[]),
        "d" | "double" => (Scalar::Double, &[]),
        "i8" | "int8_t" => (Scalar::Int8, &[Int8, Storage8]),
        "u8" | "uint8_t" => (Scalar::Uint8, &[Int8, Storage8]),
        "i16" | "int16_t" => (Scalar::Int16, &[Int16, Storage16]),
        "u16" | "uint16_t" => (Scalar::Uint16, &[Int16, Storage16]),
        "i32" | "int32_t" => (Scalar::Int, &[Int32]),
        "u32" | "uint32_t" => (Scalar::Uint, &[Int32]),
        "i64" | "int64_t" => (Scalar::Int64, &[]),
        "u64" | "uint64_t" => (Scalar::Uint64, &[]),
        "f16" | "float16_t" => (Scalar::Half, &[Float16, Storage16]),
        "f32" | "float32_t" => (Scalar::Float, &[Float32]),
        "f64" | "float64_t" => (Scalar::Double, &[Float64]),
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
    let (scalar, extensions) = component(&name[..prefix.len()])?;
    let is_matrix = matches!(shape, Type::Matrix(..));
    if is_matrix && !scalar.is_float() {
        return None;
    }
    let mut row = of(shape.with_scalar(scalar));
    if !extensions.is_empty() {
        row.needs = Requirement::new(0, 0, extensions);
    } else if prefix.is_empty() && name.contains('x') {
        // `mat2x2` came with the matrices that are not square.
        row.needs = type_requirement(Type::Matrix(scalar, 2, 3));
    }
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
    let (es, desktop) = reserved_since(image);
    let row = of(Type::Image(image)).reserved(es, desktop);
    exists(image).then_some(if matches!(kind, ImageKind::Texture | ImageKind::Subpass) {
        row.in_vulkan()
    } else {
        row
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

/// The first ES and desktop versions that reserve the name of `image` without having the type.
fn reserved_since(image: Image) -> (u16, u16) {
    let is_plain = image.scalar == Scalar::Float && !image.arrayed && !image.multisampled;
    match (image.kind, image.dim) {
        (ImageKind::Texture | ImageKind::Subpass, _) | (_, Dim::External) => (0, 0),
        (_, Dim::Cube) if image.arrayed => (310, 0),
        (ImageKind::Storage, _) if image.multisampled => (310, 150),
        (ImageKind::Storage, Dim::Rect) => (310, 0),
        (ImageKind::Storage, _) | (_, Dim::Buffer) => (300, 130),
        (_, Dim::D1 | Dim::D2 | Dim::D3 | Dim::Rect) if is_plain => (100, 110),
        _ => (300, 0),
    }
}
