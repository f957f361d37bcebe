//! Rewrites the texture instructions that naga lacks or would read as something else, and refuses the rest.

use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Editor, Inspect, Kind, Operands, Query, change, constant_part};
use smallvec::SmallVec;
use spirv::{Capability, Dim, GlslStd450Op as Glsl, ImageOperands, Op};

use crate::support::builder::{Builder, Values};

/// The offsets that WGSL takes.
const OFFSETS: std::ops::RangeInclusive<f64> = -8.0..=7.0;

const ANY_OFFSET: ImageOperands = ImageOperands::CONST_OFFSET.union(ImageOperands::OFFSET);

/// Why a lookup cannot be written: what the language lacks.
type Refusal = &'static str;

/// Adapts each lookup and each question for a size.
pub fn adapt_lookups(editor: &mut Editor<'_>) {
    for id in editor.code() {
        let Some(mut lookup) = Lookup::new(editor, id) else { continue };
        let (before, mut code) = (editor.bound(), Builder::before(editor, id));
        match lookup.adapt(&mut code) {
            Ok(Some(value)) => editor.replace(id, value),
            Ok(None) if editor.bound() == before && *lookup.operands() == *editor.operands(id) => continue,
            Ok(None) => editor.set_operands(id, &lookup.operands()),
            Err(missing) => {
                let span = editor[id].span;
                editor.diagnostics.error(span, format!("this language has no {missing}"));
                continue;
            }
        }
        change!(editor, id, "adapted {}", editor.describe(id));
    }
}

/// An instruction on a texture.
#[derive(Clone)]
struct Lookup {
    op: Op,
    ty: Option<Id>,
    /// The texture, the coordinates, and the other operands that it always has.
    required: Values,
    /// The others, each with its bit of the mask.
    optional: SmallVec<[(ImageOperands, Id); 4]>,
    image: Id,
    dim: Dim,
    is_array: bool,
}

impl Lookup {
    fn new(module: &Module, id: Id) -> Option<Self> {
        let op = module[id].op;
        if !(Op::ImageSampleImplicitLod as u32..=Op::ImageQuerySize as u32).contains(&(op as u32))
            || op == Op::Image
        {
            return None;
        }
        let mut image = module.type_of(module.argument(id, 0)?);
        image =
            module.argument(image, 0).filter(|_| module[image].op == Op::TypeSampledImage).unwrap_or(image);
        let &[_, Operand::Dim(dim), _, arrayed, ..] = module.operands(image) else { return None };
        let required: Values = module.operands(id).iter().map_while(|operand| operand.id()).collect();
        let mask = module.operands(id).get(required.len()).and_then(|mask| mask.word()).unwrap_or(0);
        let bits = ImageOperands::from_bits_retain(mask).into_iter();
        let bits =
            bits.flat_map(|bit| std::iter::repeat_n(bit, if bit == ImageOperands::GRAD { 2 } else { 1 }));
        // The bits after these say how memory is ordered or extended, and have no counterpart.
        let optional = bits
            .take_while(|bit| bit.bits() <= ImageOperands::MIN_LOD.bits())
            .zip(module.operand_ids(id).skip(required.len()));
        let (optional, is_array) = (optional.collect(), arrayed == Operand::Literal(1));
        Some(Self { op, ty: module[id].ty, required, optional, image, dim, is_array })
    }

    fn operands(&self) -> Operands {
        let mask: ImageOperands = self.optional.iter().map(|&(bit, _)| bit).collect();
        let mut operands: Operands = self.required.iter().copied().map(Operand::Id).collect();
        operands.extend((!mask.is_empty()).then_some(mask.into()));
        operands.extend(mask.into_iter().flat_map(|bit| self.values(bit)).map(Operand::Id));
        operands
    }

    fn values(&self, any_of: ImageOperands) -> impl Iterator<Item = Id> {
        self.optional.iter().filter(move |(bit, _)| any_of.contains(*bit)).map(|&(_, value)| value)
    }

    fn take(&mut self, any_of: ImageOperands) -> Option<Id> {
        let value = self.values(any_of).next();
        self.optional.retain(|(bit, _)| !any_of.contains(*bit));
        value
    }

    fn emit(&self, code: &mut Builder<'_, '_>) -> Id {
        code.emit(self.op, self.ty, &self.operands())
    }

    /// The number of coordinates before the layer.
    fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// Changes the operands, or gives what replaces the instruction.
    fn adapt(&mut self, code: &mut Builder<'_, '_>) -> Result<Option<Id>, Refusal> {
        use Op::*;
        if self.take(ImageOperands::MIN_LOD).is_some() {
            return Err("lookup with a least level of detail");
        }
        match self.op {
            ImageQuerySize | ImageQuerySizeLod => {
                return Ok(self.is_array.then(|| self.size_with_layers(code)));
            }
            _ if self.required.len() < 2 => {}
            ImageFetch | ImageRead | ImageWrite => self.adapt_fetch(code),
            ImageGather | ImageDrefGather => return self.adapt_gather(code),
            _ => return self.adapt_sample(code),
        }
        Ok(None)
    }

    /// naga's size has no layers. The translator makes the second question here into one for them.
    fn size_with_layers(&self, code: &mut Builder<'_, '_>) -> Id {
        let (ty, axes) = (self.ty.unwrap_or(self.image), self.axes().min(2));
        let size = self.emit(code);
        let mut parts: Values = (0..axes).map(|axis| code.extract(size, axis)).collect();
        if axes == 1 {
            parts[0] = size;
        }
        let again = self.emit(code);
        parts.push(code.extract(again, axes));
        code.construct(ty, &parts)
    }

    fn adapt_fetch(&mut self, code: &mut Builder<'_, '_>) {
        if let Some(offset) = self.take(ANY_OFFSET) {
            self.move_point(code, &mut |code, point| code.binary(Op::IAdd, point, offset));
        }
        if self.op == Op::ImageFetch && self.optional.is_empty() {
            let int = code.number_type(Kind::Int, 1);
            self.optional.push((ImageOperands::LOD, code.filled(int, 0.0)));
        }
    }

    /// Changes the coordinates before the layer.
    fn move_point(
        &mut self,
        code: &mut Builder<'_, '_>,
        change: &mut dyn FnMut(&mut Builder<'_, '_>, Id) -> Id,
    ) {
        let (all, axes) = (self.required[1], self.axes());
        let point = code.slice(all, 0, axes);
        let mut parts = Values::from_slice(&[change(code, point)]);
        parts.extend((axes..code.lanes(code.type_of(all))).map(|lane| code.extract(all, lane)));
        self.required[1] = code.construct(code.type_of(all), &parts);
    }

    /// naga cuts off the fraction of a layer, where SPIR-V rounds it.
    fn round_layer(&mut self, code: &mut Builder<'_, '_>) {
        let all = self.required[1];
        if self.is_array {
            let layer = code.extract(all, self.axes());
            let layer = code.glsl(Glsl::RoundEven, code.type_of(layer), &[layer]);
            self.required[1] = code.emit(
                Op::CompositeInsert,
                code[all].ty,
                &[layer.into(), all.into(), Operand::Literal(self.axes())],
            );
        }
    }

    /// The size of the first level of a 2D texture, in floats.
    fn size(&self, code: &mut Builder<'_, '_>) -> Id {
        code.add_capability(Capability::ImageQuery);
        let [int, ints, floats] =
            [(Kind::Int, 1), (Kind::Int, 2 + u32::from(self.is_array)), (Kind::Float, 2)]
                .map(|(kind, lanes)| code.number_type(kind, lanes));
        let (image, level) = (code.op(Op::Image, self.image, &self.required[..1]), code.filled(int, 0.0));
        let size = code.op(Op::ImageQuerySizeLod, ints, &[image, level]);
        let size = code.slice(size, 0, 2);
        code.op(Op::ConvertSToF, floats, &[size])
    }

    fn adapt_gather(&mut self, code: &mut Builder<'_, '_>) -> Result<Option<Id>, Refusal> {
        if self.values(ImageOperands::BIAS | ImageOperands::LOD).next().is_some() {
            return Err("gather from other than the first level");
        }
        self.round_layer(code);
        let Some(offsets) = self.take(ImageOperands::CONST_OFFSETS) else {
            self.move_by_offset(code);
            return Ok(None);
        };
        // Each component is the last of a gather at its own offset.
        let gather = |index| {
            let mut single = self.clone();
            single.optional.push((ImageOperands::CONST_OFFSET, constant_part(code, offsets, index)?));
            single.move_by_offset(code);
            let texels = single.emit(code);
            Some(code.extract(texels, 3))
        };
        let parts: Values = (0..4).map(gather).collect::<Option<_>>().ok_or("gather with these offsets")?;
        Ok(self.ty.map(|ty| code.construct(ty, &parts)))
    }

    /// A gather is from the first level, so an offset that cannot be written can go into its coordinates.
    fn move_by_offset(&mut self, code: &mut Builder<'_, '_>) {
        let Some(offset) = self.take(ANY_OFFSET) else { return };
        if is_small_constant(code, offset) {
            return self.optional.push((ImageOperands::CONST_OFFSET, offset));
        }
        let size = self.size(code);
        let texels = code.op(Op::ConvertSToF, code.type_of(size), &[offset]);
        let distance = code.binary(Op::FDiv, texels, size);
        self.move_point(code, &mut |code, point| code.binary(Op::FAdd, point, distance));
    }

    fn adapt_sample(&mut self, code: &mut Builder<'_, '_>) -> Result<Option<Id>, Refusal> {
        if let Some(offset) = self.take(ANY_OFFSET) {
            if !is_small_constant(code, offset) || self.axes() == 1 {
                return Err(
                    "lookup with this offset: it must be constant, from -8 to 7, and not in a 1D texture",
                );
            }
            self.optional.push((ImageOperands::CONST_OFFSET, offset));
        }
        let is_zero = |value| code.numbers(value).all(|number| number == Some(0.0));
        let is_first_level = self
            .values(ImageOperands::LOD | ImageOperands::GRAD)
            .map(is_zero)
            .reduce(|left, right| left && right);
        if self.required.len() > 2
            && (is_first_level == Some(false) || self.values(ImageOperands::BIAS).next().is_some())
        {
            return Err("shadow lookup with a bias, gradients or a level other than 0");
        }
        self.round_layer(code);
        if self.ty.and_then(|ty| code.kind(ty)) == Some(Kind::Float) {
            return Ok(None);
        }
        if is_first_level != Some(true) || self.dim != Dim::Dim2D || self.op != Op::ImageSampleExplicitLod {
            return Err(
                "lookup in a texture of integers, other than `texelFetch`, a gather, and `textureLod` at level 0 in 2D",
            );
        }
        Ok(self.sample_by_gathers(code))
    }

    /// Integers are never filtered, so the result is the texel under the point. A gather from a little past that
    /// texel's middle has it last, and wraps as the sampler says.
    fn sample_by_gathers(&mut self, code: &mut Builder<'_, '_>) -> Option<Id> {
        let size = self.size(code);
        self.move_point(code, &mut |code, point| {
            let (ty, texels) = (code.type_of(point), code.binary(Op::FMul, point, size));
            let (corner, inside) = (code.glsl(Glsl::Floor, ty, &[texels]), code.filled(ty, 0.75));
            let snapped = code.binary(Op::FAdd, corner, inside);
            code.binary(Op::FDiv, snapped, size)
        });
        self.take(ImageOperands::LOD | ImageOperands::GRAD);
        let parts = [0, 1, 2, 3].map(|component| {
            let mut gather = Self { op: Op::ImageGather, ..self.clone() };
            gather.required.push(code.uint(component));
            let texels = gather.emit(code);
            code.extract(texels, 3)
        });
        self.ty.map(|ty| code.construct(ty, &parts))
    }
}

fn is_small_constant(module: &Module, offset: Id) -> bool {
    module.numbers(offset).all(|number| number.is_some_and(|number| OFFSETS.contains(&number)))
}
