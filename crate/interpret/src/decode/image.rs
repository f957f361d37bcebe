//! Storage images, which lie in memory: their size, and then four words for each texel.

use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Dim, Image, ImageFormat, ImageKind, Scalar};
use spirv::Op;

use super::types::dimensions;
use super::{Call, Decoder, Slot, Slots, ZERO};
use crate::code::{Action, Space};
use crate::kernel;
use crate::resources::IMAGE_HEADER;

impl Decoder<'_> {
    /// Outside the image, a read gives zero and a write does nothing.
    pub(super) fn image(&mut self, call: Call, op: Op) -> Option<Slots> {
        let own = self.type_of(call.at(0));
        let ty = if op == Op::ImageTexelPointer { self.pointee(own) } else { own }?;
        let image = self.image_type(ty).filter(|image| image.kind == ImageKind::Storage)?;
        let start = if op == Op::ImageTexelPointer {
            *self.load(call.at(0))?.first()?
        } else {
            self.word(call.at(0))
        };
        let size = self.load_constant(start, IMAGE_HEADER);
        let texel = match op {
            Op::ImageQuerySize => self.size_in_glsl(image, &size),
            Op::ImageTexelPointer => return Some(vec![self.texel_address(call, image, start, &size)]),
            Op::ImageRead | Op::ImageSparseRead => {
                let address = self.texel_address(call, image, start, &size);
                let texel = self.step(Action::Load(Space::Resources), 4, &[address]);
                self.fit_format(ty, image, texel)
            }
            Op::ImageWrite => {
                let (address, texel) =
                    (self.texel_address(call, image, start, &size), self.value(call.at(2)));
                let texel = self.fit_format(ty, image, texel);
                self.store(Space::Resources, address, &texel);
                return Some(Slots::new());
            }
            _ => return None,
        };
        Some(self.texel_result(call, texel))
    }

    fn texel_address(&mut self, call: Call, image: Image, start: Slot, size: &[Slot]) -> Slot {
        let point = self.value(call.at(1));
        let axes: &[usize] = match (dimensions(image), image.arrayed) {
            (1, false) => &[0],
            (1, true) => &[0, 2],
            (2, false) if image.dim != Dim::Cube => &[0, 1],
            _ => &[0, 1, 2],
        };
        let mut strides = [Slot::Constant(4); 3];
        for axis in 1..3 {
            strides[axis] = self.apply(kernel::INTEGER_MULTIPLY, &[strides[axis - 1], size[axis - 1]]);
        }
        let first = self.advance(start, Slot::Constant(IMAGE_HEADER));
        axes.iter().zip(point).fold(first, |address, (&axis, index)| {
            let offset = self.apply(kernel::OFFSET, &[index, size[axis], strides[axis]]);
            self.advance(address, offset)
        })
    }

    /// `texel` as an image of type `ty` can hold it.
    fn fit_format(&mut self, ty: Id, image: Image, mut texel: Slots) -> Slots {
        texel.resize(4, ZERO);
        let Some(&Operand::ImageFormat(format)) = self.module.operands(ty).get(6) else { return texel };
        // `ImageFormat` lists the formats in SPIR-V's order, which has `Unknown` before them.
        let Some(&format) = ImageFormat::ALL.get((format as usize).wrapping_sub(1)) else { return texel };
        let one = if image.scalar.is_float() { Slot::float(1.0) } else { Slot::Constant(1) };
        let fit =
            |((word, bits), missing)| if bits == 0 { missing } else { self.fit_channel(format, bits, word) };
        texel.into_iter().zip(channel_bits(format)).zip([ZERO, ZERO, ZERO, one]).map(fit).collect()
    }

    fn fit_channel(&mut self, format: ImageFormat, bits: u32, word: Slot) -> Slot {
        if bits == 32 {
            return word;
        }
        let (largest, is_signed) = ((1 << bits) - 1, format.name().ends_with("snorm"));
        match format.scalar() {
            Scalar::Uint => self.apply(kernel::UINT_MIN, &[word, Slot::Constant(largest)]),
            Scalar::Int => self.apply(
                kernel::INT_CLAMP,
                &[word, Slot::Constant(!(largest / 2)), Slot::Constant(largest / 2)],
            ),
            _ if format == ImageFormat::R11fG11fB10f => {
                let positive = self.apply(kernel::MAX, &[word, ZERO]);
                self.apply(kernel::SHORTEN, &[positive, Slot::Constant(28 - bits)])
            }
            _ if format.name().ends_with('f') => self.apply(kernel::SHORTEN, &[word, super::emit::HALF]),
            _ => {
                self.apply(kernel::QUANTIZE, &[word, Slot::Constant(bits), Slot::Constant(is_signed.into())])
            }
        }
    }
}

/// The bits of red, green, blue and alpha.
fn channel_bits(format: ImageFormat) -> [u32; 4] {
    match format {
        ImageFormat::R11fG11fB10f => [11, 11, 10, 0],
        ImageFormat::Rgb10A2 | ImageFormat::Rgb10A2ui => [10, 10, 10, 2],
        _ => {
            let rest = format.name().trim_start_matches(char::is_alphabetic);
            let bits = rest.trim_end_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(32);
            [0, 1, 2, 3].map(|channel| if channel < format.name().len() - rest.len() { bits } else { 0 })
        }
    }
}
