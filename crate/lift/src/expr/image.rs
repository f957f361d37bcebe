//! Storage images and subpass inputs, and queries about any kind of image.

use shaderlens_ast::ExprId;
use shaderlens_base::Extension;
use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::{Image, ImageKind, Scalar, Storage, Type};
use spirv::Op;

use super::lookup::{Options, axes};
use super::{Exprs, Operands};
use crate::body::Effects;
use crate::lifter::Lifter;

impl Lifter<'_> {
    /// A read, a write or a query. A sparse read writes its texel to `texel`.
    pub(super) fn image_operation(&mut self, it: Operands, op: Op, texel: Option<ExprId>) -> Option<ExprId> {
        let (handle, image) = self.handle(it.id(0)?, false)?;
        let (mut arguments, is_storage) = (Exprs::from_slice(&[handle]), image.kind == ImageKind::Storage);
        let function = match op {
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                return self.texel_access(it, op, arguments, texel);
            }
            Op::ImageQuerySize | Op::ImageQuerySizeLod if is_storage => Function::ImageSize,
            Op::ImageQuerySize => Function::TextureSize,
            Op::ImageQuerySizeLod => {
                arguments.push(self.value_as(it.id(1)?, Type::INT)?);
                Function::TextureSize
            }
            Op::ImageQueryLod => {
                arguments.push(self.coordinates(it.id(1)?, Scalar::Float, axes(image))?);
                self.note(Effects::reading(Effects::CONTROL));
                // Not every driver lets the extension bring the later name.
                if self.ast.language.version.at_least(0, 400) {
                    Function::TextureQueryLod
                } else {
                    Function::TextureQueryLOD
                }
            }
            Op::ImageQueryLevels => Function::TextureQueryLevels,
            Op::ImageQuerySamples if is_storage => Function::ImageSamples,
            Op::ImageQuerySamples => Function::TextureSamples,
            _ => return self.refuse_instruction(),
        };
        self.call(function, &arguments)
    }

    fn texel_access(
        &mut self,
        it: Operands,
        op: Op,
        mut arguments: Exprs,
        texel: Option<ExprId>,
    ) -> Option<ExprId> {
        let (Type::Image(image), options) = (self.ty_of(arguments[0]), Options::of(it.operands)) else {
            return None;
        };
        if options.lod.is_some() {
            return self.refuse("an image's access to a level of detail");
        }
        let position = Some(it.id(1)?).filter(|_| image.kind != ImageKind::Subpass);
        self.add_position(image, position, options.sample, &mut arguments)?;
        if op == Op::ImageWrite {
            let value = self.value_in(it.id(2)?, image.scalar)?;
            let last = self.ty_of(value).components().checked_sub(1)? as u8;
            arguments.push(self.swizzle(value, &[0, 1, 2, 3].map(|lane| last.min(lane)))?);
            self.note(Effects::writing(Effects::MEMORY));
            return self.call(Function::ImageStore, &arguments);
        }
        let has_no_format = self.ast.root_variable(arguments[0]).is_some_and(|root| {
            let qualifiers = self.ast[root].qualifiers;
            qualifiers.storage == Storage::Uniform && self.ast.layout_format(qualifiers.layout).is_none()
        });
        if has_no_format && image.kind == ImageKind::Storage && self.origin.is_none() {
            self.require(Extension::ImageLoadFormatted);
        }
        self.note(Effects::reading(Effects::MEMORY));
        if let Some(texel) = texel {
            arguments.push(texel);
            return self.call(Function::SparseImageLoadARB, &arguments);
        }
        let read = self
            .call(if position.is_some() { Function::ImageLoad } else { Function::SubpassLoad }, &arguments)?;
        self.swizzle(read, [0, 1, 2, 3].get(..it.ty.components())?)
    }

    /// Adds the arguments that say which texel of `image` is meant.
    pub(super) fn add_position(
        &mut self,
        image: Image,
        position: Option<Id>,
        sample: Option<Id>,
        arguments: &mut Exprs,
    ) -> Option<()> {
        if let Some(position) = position {
            arguments.push(self.coordinates(
                position,
                Scalar::Int,
                (axes(image) + u8::from(image.arrayed)).min(3),
            )?);
        }
        if image.multisampled {
            arguments.push(self.value_as(sample?, Type::INT)?);
        }
        Some(())
    }
}
