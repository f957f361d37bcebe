//! How many words each type takes, and where its parts lie.

use shaderlens_base::{Arena, List, Pool};
use shaderlens_ir::{Id, Module, Operand};
use shaderlens_types::{Dim, Image, ImageKind};
use spirv::Op;

use super::Decoder;
use crate::{Error, word};

#[derive(Clone, Copy, Default)]
struct Size {
    words: u32,
    /// The number of components, columns, elements or members.
    parts: u32,
    /// For a struct, where each member starts.
    offsets: List<u32>,
}

/// Sizes saturate, and one that does is past every limit.
pub struct Sizes {
    sizes: Arena<Id, Size>,
    offsets: Pool<u32>,
}

impl Sizes {
    pub fn new(module: &Module) -> Self {
        Self { sizes: Arena::filled(Size::default(), module.bound()), offsets: Pool::default() }
    }

    pub fn words(&self, ty: Id) -> u32 {
        self.sizes[ty].words
    }

    pub fn parts(&self, ty: Id) -> u32 {
        self.sizes[ty].parts
    }

    /// The type of part `index` of `ty`, and the word at which it starts.
    pub fn part(&self, module: &Module, ty: Id, index: u32) -> (Id, u32) {
        let part = module.part_type(ty, index).unwrap_or(ty);
        let member = self.offsets[self.sizes[ty].offsets].get(index as usize).copied();
        (part, member.unwrap_or(index.saturating_mul(self.words(part))))
    }
}

impl Decoder<'_> {
    pub(super) fn declare_type(&mut self, id: Id) -> Result<(), Error> {
        let (module, mut size) = (self.module, Size { words: 1, ..Size::default() });
        match (module[id].op, module.operands(id)) {
            (Op::TypeVoid | Op::TypeFunction, _) => size.words = 0,
            (Op::TypeInt | Op::TypeFloat, _) => size.words = module.width(id).div_ceil(32),
            (Op::TypeStruct, members) => {
                let Sizes { sizes, offsets } = &mut self.sizes;
                (size.words, size.parts) = (0, members.len() as u32);
                size.offsets = offsets.add(module.operand_ids(id).map(|member| {
                    let start = size.words;
                    size.words = start.saturating_add(sizes[member].words);
                    start
                }));
            }
            (
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray,
                &[Operand::Id(part), ref count @ ..],
            ) => {
                let count =
                    count.first().map_or(Some(self.inputs.runtime_length), |&count| self.word(count).known());
                size.parts =
                    count.ok_or_else(|| Error::unsupported("an array of undefined size", self.span))?;
                size.words = size.parts.saturating_mul(self.sizes.words(part));
            }
            _ => {}
        }
        self.sizes.sizes[id] = size;
        Ok(())
    }

    /// What `ty` points to.
    pub(super) fn pointee(&self, ty: Option<Id>) -> Option<Id> {
        Some(self.module.pointee(ty?)?.1)
    }

    /// `ty` as GLSL has it, if it is an image with or without a sampler.
    pub(super) fn image_type(&self, ty: Id) -> Option<Image> {
        use Operand::Literal;
        match (self.module[ty].op, self.module.operands(ty)) {
            (Op::TypeSampledImage, &[Operand::Id(image)]) => {
                Some(Image { kind: ImageKind::Combined, ..self.image_type(image)? })
            }
            (
                Op::TypeImage,
                &[Operand::Id(scalar), Operand::Dim(dim), depth, arrayed, multisampled, Literal(sampled), ..],
            ) => Some(Image {
                kind: match (dim, sampled) {
                    (spirv::Dim::DimSubpassData, _) => ImageKind::Subpass,
                    (_, 2) => ImageKind::Storage,
                    _ => ImageKind::Texture,
                },
                scalar: word::scalar(self.numeric(Some(scalar))),
                dim: match dim {
                    spirv::Dim::Dim1D => Dim::D1,
                    spirv::Dim::Dim3D => Dim::D3,
                    spirv::Dim::DimCube => Dim::Cube,
                    spirv::Dim::DimRect => Dim::Rect,
                    spirv::Dim::DimBuffer => Dim::Buffer,
                    _ => Dim::D2,
                },
                arrayed: arrayed == Literal(1),
                multisampled: multisampled == Literal(1),
                shadow: depth == Literal(1),
            }),
            _ => None,
        }
    }
}

/// The number of coordinates of a place in one layer of an image.
pub fn dimensions(image: Image) -> usize {
    match image.dim {
        Dim::D1 | Dim::Buffer => 1,
        Dim::D3 | Dim::Cube => 3,
        _ => 2,
    }
}

/// `ty` without the arrays around it.
pub fn innermost(module: &Module, ty: Id) -> Id {
    let is_array = |ty: Id| matches!(module[ty].op, Op::TypeArray | Op::TypeRuntimeArray);
    std::iter::successors(Some(ty), |&ty| module.part_type(ty, 0).filter(|_| is_array(ty)))
        .last()
        .unwrap_or(ty)
}
