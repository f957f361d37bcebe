//! Texture lookups in all their variants, and the operands that they share with reads of images.

use std::slice::Iter;

use shaderlens_ast::{Constness, ExprId};
use shaderlens_base::Stage;
use shaderlens_builtins::Lookup;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Dim, Image, Type};
use smallvec::SmallVec;
use spirv::{Capability, ImageOperands, Op};

use super::{Call, Values};
use crate::lowerer::{Operands, with_ids};
use crate::{Lowerer, Place};

/// The operands of an instruction on an image.
#[derive(Default)]
pub(super) struct Access {
    /// Those that the instruction always has.
    pub required: Values,
    /// The others, each with its bit of the mask.
    pub optional: SmallVec<[(ImageOperands, Id); 4]>,
    /// Where a sparse instruction's texel goes.
    pub texel: Option<Place>,
}

impl Access {
    fn has(&self, any_of: ImageOperands) -> bool {
        self.optional.iter().any(|(bit, _)| any_of.contains(*bit))
    }

    pub fn operands(&self) -> Operands {
        let mut operands = with_ids(&[], &self.required);
        let mask: ImageOperands = self.optional.iter().map(|(bit, _)| *bit).collect();
        if !mask.is_empty() {
            operands.push(mask.into());
        }
        for wanted in mask {
            operands.extend(
                self.optional.iter().filter(|(bit, _)| *bit == wanted).map(|&(_, id)| Operand::Id(id)),
            );
        }
        operands
    }
}

impl Lowerer<'_> {
    pub(super) fn texture_call(&mut self, call: Call, image: Image, lookup: Lookup) -> Id {
        let mut rest = call.arguments[2..].iter();
        let mut access = self.location(call, image, lookup, &mut rest);
        self.add_options(&mut access, image, lookup, &mut rest);

        let is_gather = lookup.contains(Lookup::GATHER);
        let is_explicit = access.has(ImageOperands::LOD | ImageOperands::GRAD);
        let ops = match (image.shadow, is_explicit, lookup.contains(Lookup::PROJ)) {
            _ if lookup.contains(Lookup::FETCH) => [Op::ImageFetch, Op::ImageSparseFetch],
            (false, ..) if is_gather => [Op::ImageGather, Op::ImageSparseGather],
            (true, ..) if is_gather => [Op::ImageDrefGather, Op::ImageSparseDrefGather],
            (false, false, false) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
            (false, true, false) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
            (true, false, false) => [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod],
            (true, true, false) => [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod],
            // No sparse lookup is projective.
            (false, false, true) => [Op::ImageSampleProjImplicitLod; 2],
            (false, true, true) => [Op::ImageSampleProjExplicitLod; 2],
            (true, false, true) => [Op::ImageSampleProjDrefImplicitLod; 2],
            (true, true, true) => [Op::ImageSampleProjDrefExplicitLod; 2],
        };
        let texel_type = if image.shadow && !is_gather { Type::FLOAT } else { Type::Vector(image.scalar, 4) };
        let result = self.read_texel(ops, texel_type, &access);
        if (texel_type, call.result) != (Type::FLOAT, Type::VEC4) {
            return result;
        }
        // `shadow2D` and its kin give the comparison as a luminance, which is OpenGL's default for depth textures.
        let alpha = self.float(1.0);
        self.construct(Type::VEC4, &[result, result, result, alpha])
    }

    /// Reads with the plain or the sparse instruction, and gives the texel or the residency code.
    pub(super) fn read_texel(&mut self, [plain, sparse]: [Op; 2], texel_type: Type, access: &Access) -> Id {
        let Some(place) = &access.texel else {
            let ty = self.ty(texel_type);
            return self.emit(plain, ty, &access.operands());
        };
        self.require(Capability::SparseResidency);
        let pair_type = self.pair_type(Type::INT, texel_type);
        let pair = self.emit(sparse, pair_type, &access.operands());
        let texel = self.extract(texel_type, pair, &[1]);
        self.write_back(place, texel, texel_type);
        self.extract(Type::INT, pair, &[0])
    }

    /// Evaluates the sampler, the coordinates and the depth to compare with.
    fn location(&mut self, call: Call, image: Image, lookup: Lookup, rest: &mut Iter<ExprId>) -> Access {
        let mut handle = self.value(call.arguments[0]);
        if lookup.contains(Lookup::FETCH) {
            handle = self.without_sampler(handle);
        }
        let (point, point_type) = (self.value(call.arguments[1]), self.ast[call.arguments[1]].ty);
        let last = point_type.components() as u8 - 1;
        let is_projective = lookup.contains(Lookup::PROJ);
        // SPIR-V wants the divisor straight after the coordinates. It ignores any components beyond those it needs.
        let coordinates = match image.dim {
            Dim::D1 if is_projective && last == 3 => self.shuffle(point, point_type, &[0, 3]),
            Dim::D2 | Dim::Rect | Dim::External if is_projective && last == 3 => {
                self.shuffle(point, point_type, &[0, 1, 3])
            }
            _ => point,
        };
        let mut access = Access::default();
        access.required.extend([handle, coordinates]);
        if image.shadow && (lookup.contains(Lookup::GATHER) || image.dim == Dim::Cube && image.arrayed) {
            access.required.extend(rest.next().map(|&depth| self.value(depth)));
        } else if image.shadow {
            access.required.push(self.shuffle(point, point_type, &[if is_projective { 2 } else { last }]));
        }
        access
    }

    /// Evaluates the arguments that follow the location, in the order that [`Lookup`] gives.
    fn add_options(&mut self, access: &mut Access, image: Image, lookup: Lookup, rest: &mut Iter<ExprId>) {
        let mut take = |this: &mut Self, access: &mut Access, bit| {
            access.optional.extend(rest.next().map(|&argument| this.option(bit, argument)));
        };
        let has_levels = !matches!(image.dim, Dim::Rect | Dim::Buffer);
        if image.multisampled {
            take(self, access, ImageOperands::SAMPLE);
        } else if lookup.intersects(Lookup::LOD | Lookup::FETCH) && has_levels {
            take(self, access, ImageOperands::LOD);
        } else if lookup.contains(Lookup::GRAD) {
            take(self, access, ImageOperands::GRAD);
            take(self, access, ImageOperands::GRAD);
        }
        if lookup.contains(Lookup::OFFSETS) {
            take(self, access, ImageOperands::CONST_OFFSETS);
        } else if lookup.contains(Lookup::OFFSET) {
            take(self, access, ImageOperands::CONST_OFFSET);
        }
        // Only fragments have the derivatives that choose a level. Elsewhere it is the base level, or the least allowed.
        let lacks_level = self.stage() != Stage::Fragment
            && !lookup.intersects(Lookup::LOD | Lookup::GRAD | Lookup::FETCH | Lookup::GATHER);
        if lookup.contains(Lookup::CLAMP) {
            take(self, access, if lacks_level { ImageOperands::LOD } else { ImageOperands::MIN_LOD });
        } else if lacks_level {
            access.optional.push((ImageOperands::LOD, self.float(0.0)));
        }
        if lookup.contains(Lookup::SPARSE) {
            access.texel = rest.next().map(|&texel| self.place(texel));
        }
        match rest.next() {
            Some(&component) if lookup.contains(Lookup::GATHER) => {
                access.required.push(self.value(component))
            }
            None if lookup.contains(Lookup::GATHER) && !image.shadow => access.required.push(self.int(0)),
            Some(&bias) => access.optional.push(self.option(ImageOperands::BIAS, bias)),
            None => {}
        }
    }

    fn option(&mut self, mut bit: ImageOperands, argument: ExprId) -> (ImageOperands, Id) {
        if bit == ImageOperands::CONST_OFFSET && self.ast[argument].constness == Constness::Runtime {
            bit = ImageOperands::OFFSET;
        }
        match bit {
            ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS => {
                self.require(Capability::ImageGatherExtended)
            }
            ImageOperands::MIN_LOD => self.require(Capability::MinLod),
            _ => {}
        }
        (bit, self.value(argument))
    }
}
