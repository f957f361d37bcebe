//! Storage images and subpass inputs, and queries about any kind of image.

use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Image, Scalar, Type};
use spirv::{Capability, ImageFormat, ImageOperands, Op, Scope, StorageClass};

use super::Call;
use super::memory::atomic_instruction;
use super::texture::Access;
use crate::Lowerer;
use crate::types::Form;

impl Lowerer<'_> {
    pub(super) fn image_call(&mut self, call: Call, image: Image) -> Option<Id> {
        Some(match call.function {
            Function::TextureSize if call.arguments.len() == 2 => self.query(call, Op::ImageQuerySizeLod),
            Function::TextureSize | Function::ImageSize => self.query(call, Op::ImageQuerySize),
            Function::TextureSamples | Function::ImageSamples => self.query(call, Op::ImageQuerySamples),
            Function::TextureQueryLevels => self.query(call, Op::ImageQueryLevels),
            Function::TextureQueryLod => self.query(call, Op::ImageQueryLod),
            Function::ImageLoad | Function::SparseImageLoadARB => {
                let mut access = self.texel_access(call, image, Capability::StorageImageReadWithoutFormat);
                if call.function == Function::SparseImageLoadARB {
                    access.texel = call.arguments.last().map(|&texel| self.place(texel));
                }
                self.read_texel([Op::ImageRead, Op::ImageSparseRead], Type::Vector(image.scalar, 4), &access)
            }
            Function::ImageStore => {
                let mut access = self.texel_access(call, image, Capability::StorageImageWriteWithoutFormat);
                access.required.extend(call.arguments.last().map(|&texel| self.value(texel)));
                self.effect(Op::ImageWrite, &access.operands())
            }
            Function::SubpassLoad => {
                let values = self.values(call.arguments);
                let mut access = Access::default();
                access.required.extend([values[0], self.filled(Type::Vector(Scalar::Int, 2), 0)]);
                access.optional.extend(values.get(1).map(|&sample| (ImageOperands::SAMPLE, sample)));
                self.read_texel([Op::ImageRead, Op::ImageSparseRead], call.result, &access)
            }
            _ => self.image_atomic(call, image, atomic_instruction(call)?),
        })
    }

    /// The image in `handle`, which may also hold a sampler.
    pub(super) fn without_sampler(&mut self, handle: Id) -> Id {
        let combined = self.module[handle].ty.filter(|&ty| self.module[ty].op == Op::TypeSampledImage);
        match combined.and_then(|ty| self.module.operand_ids(ty).next()) {
            Some(image_type) => self.emit(Op::Image, image_type, &[handle.into()]),
            None => handle,
        }
    }

    fn query(&mut self, call: Call, op: Op) -> Id {
        self.require(Capability::ImageQuery);
        let mut values = self.values(call.arguments);
        if op != Op::ImageQueryLod {
            values[0] = self.without_sampler(values[0]);
        }
        self.op(op, call.result, &values)
    }

    /// Evaluates the image, the position and the sample. An image without a format needs `without_format`.
    fn texel_access(&mut self, call: Call, image: Image, without_format: Capability) -> Access {
        let mut access = Access::default();
        access.required.extend(self.values(&call.arguments[..2]));
        if image.multisampled {
            access.optional.push((ImageOperands::SAMPLE, self.value(call.arguments[2])));
        }
        let unknown = Operand::ImageFormat(ImageFormat::Unknown);
        if self.module[access.required[0]].ty.is_some_and(|ty| self.module.operands(ty).contains(&unknown)) {
            self.require(without_format);
        }
        access
    }

    fn image_atomic(&mut self, call: Call, image: Image, op: Op) -> Id {
        let place = self.place(call.arguments[0]);
        // The front end cannot know the format of a parameter.
        if !matches!(place.form, Form::Format(format) if format.name().starts_with("r32")) {
            self.unsupported(
                self.site.span,
                "an atomic operation needs an image whose format is `r32i` or `r32ui`",
            );
        }
        let mut values = self.values(&call.arguments[1..]);
        if !image.multisampled {
            values.insert(1, self.int(0));
        }
        let variable = self.pointer(&place);
        let texel_type = self.ty(call.result);
        let pointer_type = self.module.pointer_type(StorageClass::Image, texel_type);
        let texel = self.emit(
            Op::ImageTexelPointer,
            pointer_type,
            &[variable, values[0], values[1]].map(Operand::Id),
        );
        self.atomic(op, call.result, texel, Scope::Device, &values[2..])
    }
}
