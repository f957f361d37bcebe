//! Derivatives, and the lookups and queries of textures.

use shaderlens_ir::Operand;
use shaderlens_types::{Dim, Image, ImageKind, Scalar, Type};
use spirv::{BuiltIn, GlslStd450Op, ImageOperands, Op};

use super::types::dimensions;
use super::{Call, Decoder, Slot, Slots, TRUE, ZERO};
use crate::code::{Action, Derivative};
use crate::kernel::{self, Accuracy};
use crate::texture::{Arguments, Lookup, Query};
use crate::{Error, word};

/// How many samples a multisampled texture claims. They are all the same.
const SAMPLES: u32 = 4;

/// What an opcode says of a lookup.
#[derive(Clone, Copy)]
struct Form {
    query: Query,
    is_implicit: bool,
    is_projective: bool,
    compares: bool,
}

fn form(op: Op) -> Option<Form> {
    use Op::*;
    let sample = |is_implicit, is_projective, compares| Form {
        query: Query::Sample,
        is_implicit,
        is_projective,
        compares,
    };
    Some(match op {
        ImageSampleImplicitLod | ImageSparseSampleImplicitLod => sample(true, false, false),
        ImageSampleExplicitLod | ImageSparseSampleExplicitLod => sample(false, false, false),
        ImageSampleDrefImplicitLod | ImageSparseSampleDrefImplicitLod => sample(true, false, true),
        ImageSampleDrefExplicitLod | ImageSparseSampleDrefExplicitLod => sample(false, false, true),
        ImageSampleProjImplicitLod => sample(true, true, false),
        ImageSampleProjExplicitLod => sample(false, true, false),
        ImageSampleProjDrefImplicitLod => sample(true, true, true),
        ImageSampleProjDrefExplicitLod => sample(false, true, true),
        ImageGather | ImageSparseGather => Form { query: Query::Gather(0), ..sample(false, false, false) },
        ImageDrefGather | ImageSparseDrefGather => {
            Form { query: Query::Gather(0), ..sample(false, false, true) }
        }
        ImageFetch | ImageSparseFetch => Form { query: Query::Fetch, ..sample(false, false, false) },
        ImageQueryLod => Form { query: Query::Level, ..sample(true, false, false) },
        _ => return None,
    })
}

impl Decoder<'_> {
    pub(super) fn derivative(&mut self, call: Call, op: Op) -> Option<Slots> {
        let is_coarse = matches!(op, Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse);
        let directions: &[bool] = match op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => &[false],
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => &[true],
            Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => &[false, true],
            _ => return None,
        };
        let value = self.value(call.at(0));
        let slope = |&is_vertical: &bool| {
            self.derive(&value, Derivative { is_vertical, is_coarse, is_everywhere: false })
        };
        let mut slopes: Vec<Slots> = directions.iter().map(slope).collect();
        let [across, up] = slopes.as_slice() else { return slopes.pop() };
        let sizes = [self.apply_each(kernel::ABS, &[across]), self.apply_each(kernel::ABS, &[up])];
        Some(self.apply_each(kernel::ADD, &[&sizes[0], &sizes[1]]))
    }

    fn derive(&mut self, value: &[Slot], derivative: Derivative) -> Slots {
        let derive = |&word: &Slot| match word {
            Slot::Constant(_) => ZERO,
            _ => self.step(Action::Derive(derivative), 1, &[word])[0],
        };
        value.iter().map(derive).collect()
    }

    /// A pixel has one sample, at its middle. An offset goes along the input's derivatives.
    pub(super) fn interpolate(&mut self, call: Call, function: GlslStd450Op) -> Result<Slots, Error> {
        let is_everywhere = self.word(call.at(0)).known().is_some();
        let mut value = self.load(call.at(0)).unwrap_or_default();
        if function == GlslStd450Op::InterpolateAtOffset {
            if [call.ty, self.type_of(call.at(1))].map(|ty| word::scalar(self.numeric(ty)))
                != [Scalar::Float; 2]
            {
                return Err(Error::unsupported("`interpolateAtOffset` with 16-bit numbers", self.span));
            }
            let middle = value.clone();
            for (distance, is_vertical) in self.value(call.at(1)).into_iter().zip([false, true]) {
                let slope = self.derive(&middle, Derivative { is_vertical, is_coarse: false, is_everywhere });
                value = self.apply_each(kernel::MULTIPLY_ADD, &[&slope, &[distance], &value]);
            }
        }
        Ok(value)
    }

    pub(super) fn texture(&mut self, call: Call, op: Op) -> Option<Slots> {
        if op == Op::ImageSparseTexelsResident {
            return Some(vec![TRUE]);
        }
        let image = self.image_type(self.type_of(call.at(0))?)?;
        let mut arguments = Arguments { texture: self.word(call.at(0)), ..Arguments::from_fn(|_| ZERO) };
        let size = Lookup { query: Query::Size, image, has_gradients: false };
        let texel = match op {
            Op::ImageQuerySamples => vec![Slot::Constant(SAMPLES)],
            Op::ImageQueryLevels => vec![self.look_up(size, arguments)[3]],
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                arguments.level = self.word(call.at(1));
                let size = self.look_up(size, arguments);
                self.size_in_glsl(image, &size)
            }
            // The attachment is stretched over the picture.
            Op::ImageRead if image.kind == ImageKind::Subpass => {
                let (pixel, size) = (
                    self.builtin(BuiltIn::FragCoord, Type::VEC4),
                    self.inputs.size.map(|side| Slot::float(side as f32)),
                );
                let place = self.apply_each(kernel::DIVIDE, &[&pixel[..2], &size]);
                arguments.coordinates[..2].copy_from_slice(&place);
                self.look_up(Lookup { query: Query::Sample, image, has_gradients: false }, arguments)
            }
            _ => self.sample(call, form(op)?, image, arguments),
        };
        Some(self.texel_result(call, texel))
    }

    /// As much of `texel` as the instruction gives, after a residency code if it is sparse.
    pub(super) fn texel_result(&mut self, call: Call, mut texel: Slots) -> Slots {
        let ty = self.numeric(call.ty);
        if ty == Type::Void {
            texel.insert(0, ZERO);
        }
        texel.resize(call.ty.map_or(0, |ty| self.sizes.words(ty)) as usize, ZERO);
        self.shorten(ty, texel)
    }

    /// The width, height and depth or layers of an image, as `textureSize` gives them.
    pub(super) fn size_in_glsl(&mut self, image: Image, size: &[Slot]) -> Slots {
        match (image.dim, dimensions(image)) {
            (Dim::Cube, _) => {
                vec![size[0], size[1], self.apply(kernel::UINT_DIVIDE, &[size[2], Slot::Constant(6)])]
            }
            (_, 1) => vec![size[0], size[2]],
            _ => size[..3].to_vec(),
        }
    }

    fn look_up(&mut self, lookup: Lookup, arguments: Arguments<Slot>) -> Slots {
        self.step(Action::Lookup(lookup), 4, &arguments.to_array())
    }

    fn sample(&mut self, call: Call, form: Form, image: Image, mut arguments: Arguments<Slot>) -> Slots {
        let (mut point, count) = (self.value(call.at(1)), dimensions(image));
        point.resize(4, ZERO);
        let mut lookup = Lookup {
            query: form.query,
            image: Image { shadow: form.compares, ..image },
            has_gradients: false,
        };
        if form.compares {
            arguments.reference = self.word(call.at(2));
        } else if let Query::Gather(channel) = &mut lookup.query {
            *channel = self.word(call.at(2)).known().unwrap_or(0) as u8;
        }
        if form.is_projective {
            arguments.reference = self.apply(kernel::DIVIDE, &[arguments.reference, point[count]]);
            point = self.apply_each(kernel::DIVIDE, &[&point[..count], &[point[count]]]);
        } else if image.arrayed {
            arguments.layer = point[count];
        }
        arguments.coordinates[..count].copy_from_slice(&point[..count]);
        if form.is_implicit {
            lookup.has_gradients = true;
            for (gradient, is_vertical) in arguments.gradients.iter_mut().zip([false, true]) {
                let derivative = Derivative { is_vertical, is_coarse: true, is_everywhere: false };
                gradient[..count].copy_from_slice(&self.derive(&point[..count], derivative));
            }
        }
        let offsets = self.options(call, &mut lookup, &mut arguments);
        let mut texel = match offsets.as_chunks::<2>().0 {
            [] => self.look_up(lookup, arguments),
            each => each
                .iter()
                .map(|&[x, y]| self.look_up(lookup, Arguments { offset: [x, y, ZERO], ..arguments })[3])
                .collect(),
        };
        if form.query == Query::Sample && image.scalar.is_float() {
            texel.iter_mut().for_each(|channel| *channel = self.disturb(*channel, Accuracy::Rounded));
        }
        texel
    }

    /// Reads the optional operands. Returns the four offsets of a gather that has them.
    fn options(&mut self, call: Call, lookup: &mut Lookup, arguments: &mut Arguments<Slot>) -> Slots {
        let mut rest = call.operands.iter().skip_while(|operand| operand.id().is_some());
        let Some(&Operand::ImageOperands(mask)) = rest.next() else { return Slots::new() };
        let mut next = || rest.next().map(|&operand| self.value(operand)).unwrap_or_default();
        let three = |value: Slots| [0, 1, 2].map(|axis| value.get(axis).copied().unwrap_or(ZERO));
        let mut offsets = Slots::new();
        for option in mask {
            match option {
                ImageOperands::BIAS | ImageOperands::LOD => arguments.level = three(next())[0],
                ImageOperands::GRAD => {
                    (arguments.gradients, lookup.has_gradients) = ([three(next()), three(next())], true)
                }
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => arguments.offset = three(next()),
                ImageOperands::CONST_OFFSETS => offsets = next(),
                ImageOperands::MIN_LOD => arguments.least_level = three(next())[0],
                ImageOperands::SAMPLE => drop(next()),
                _ => {}
            }
        }
        offsets
    }
}
