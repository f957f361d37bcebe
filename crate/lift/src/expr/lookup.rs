//! Texture lookups in all their variants.

use shaderlens_ast::{Constness, ExprId};
use shaderlens_base::{Extension, Stage};
use shaderlens_builtins::{Function, Lookup};
use shaderlens_ir::{Id, Marks, Operand};
use shaderlens_opt::Inspect;
use shaderlens_types::{BinaryOp, Dim, Image, ImageKind, Scalar, Type};
use smallvec::SmallVec;
use spirv::{ImageOperands, Op};

use super::Operands;
use crate::body::Effects;
use crate::lifter::Lifter;

type Arguments = SmallVec<[ExprId; 8]>;

pub(super) fn is_sparse(op: Op) -> bool {
    (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&op)
}

pub(super) fn is_lookup(op: Op) -> bool {
    (Op::ImageSampleImplicitLod..=Op::ImageDrefGather).contains(&op)
}

/// How `op` differs from plain `texture` before its optional operands, and whether it compares depths.
fn variant(op: Op) -> (Lookup, bool) {
    use Op::*;
    match op {
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => (Lookup::empty(), true),
        ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod => (Lookup::empty(), true),
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => (Lookup::PROJ, false),
        ImageSparseSampleProjImplicitLod | ImageSparseSampleProjExplicitLod => (Lookup::PROJ, false),
        ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => (Lookup::PROJ, true),
        ImageSparseSampleProjDrefImplicitLod | ImageSparseSampleProjDrefExplicitLod => (Lookup::PROJ, true),
        ImageFetch | ImageSparseFetch => (Lookup::FETCH, false),
        ImageGather | ImageSparseGather => (Lookup::GATHER, false),
        ImageDrefGather | ImageSparseDrefGather => (Lookup::GATHER, true),
        _ => (Lookup::empty(), false),
    }
}

/// The number of coordinates, without a layer.
pub(super) fn axes(image: Image) -> u8 {
    match image.dim {
        Dim::D1 | Dim::Buffer => 1,
        Dim::D3 | Dim::Cube => 3,
        _ => 2,
    }
}

/// The optional operands of an instruction on an image.
#[derive(Default)]
pub(super) struct Options {
    bias: Option<Id>,
    pub lod: Option<Id>,
    gradients: [Option<Id>; 2],
    offset: Option<Id>,
    offsets: Option<Id>,
    pub sample: Option<Id>,
    least_lod: Option<Id>,
}

impl Options {
    pub fn of(operands: &[Operand]) -> Self {
        let mut rest = operands.iter().skip_while(|operand| !matches!(operand, Operand::ImageOperands(_)));
        let Some(&Operand::ImageOperands(mask)) = rest.next() else { return Self::default() };
        let mut take = |bits: ImageOperands| mask.intersects(bits).then(|| rest.next()?.id()).flatten();
        Self {
            bias: take(ImageOperands::BIAS),
            lod: take(ImageOperands::LOD),
            gradients: [take(ImageOperands::GRAD), take(ImageOperands::GRAD)],
            offset: take(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET),
            offsets: take(ImageOperands::CONST_OFFSETS),
            sample: take(ImageOperands::SAMPLE),
            least_lod: take(ImageOperands::MIN_LOD),
        }
    }
}

impl Lifter<'_> {
    /// The constructor for the `OpSampledImage` `id`.
    pub(super) fn combined(&mut self, id: Id, shadow: bool) -> Option<ExprId> {
        let (texture, sampler) =
            (self.value(self.module.argument(id, 0)?)?, self.value(self.module.argument(id, 1)?)?);
        let Type::Image(image @ Image { kind: ImageKind::Texture, .. }) = self.ty_of(texture) else {
            return self.refuse("a texture that is taken from one sampler and given another");
        };
        let ty = Type::Image(Image { kind: ImageKind::Combined, shadow, ..image });
        let combined = self.build().construct(ty, &[texture, sampler]);
        self.ast[combined].precision = self.ast[texture].precision;
        if !self.module[id].marks.contains(Marks::NON_UNIFORM) {
            return Some(combined);
        }
        self.require(Extension::NonUniformQualifier);
        Some(self.build().non_uniform(combined))
    }

    /// The image or sampler `id`, and its type.
    pub(super) fn handle(&mut self, mut id: Id, compares: bool) -> Option<(ExprId, Image)> {
        while self.module[id].op == Op::CopyObject {
            id = self.module.argument(id, 0)?;
        }
        let handle = if self.module[id].op == Op::SampledImage {
            self.combined(id, compares)?
        } else {
            self.value(id)?
        };
        if let Type::Image(image) = self.ty_of(handle) { Some((handle, image)) } else { None }
    }

    /// The first `count` components of `id`, as `scalar`s.
    pub(super) fn coordinates(&mut self, id: Id, scalar: Scalar, count: u8) -> Option<ExprId> {
        let all = self.value(id)?;
        let some = self.swizzle(all, [0, 1, 2, 3].get(..count.into())?)?;
        Some(self.cast(some, scalar))
    }

    /// A lookup. A sparse one writes its texel to `texel`.
    pub(super) fn lookup(&mut self, it: Operands, op: Op, texel: Option<ExprId>) -> Option<ExprId> {
        let ((mut lookup, compares), options) = (variant(op), Options::of(it.operands));
        let (handle, image) = self.handle(it.id(0)?, compares)?;
        let mut arguments = Arguments::from_slice(&[handle]);
        self.add_location(it, image, lookup, compares, &mut arguments)?;
        let level = arguments.len();
        lookup |= self.add_level(&options, image, lookup, &mut arguments)?;
        lookup |= self.add_offset(&options, image, lookup, &mut arguments)?;
        lookup.set(Lookup::CLAMP, options.least_lod.is_some());
        lookup.set(Lookup::SPARSE, texel.is_some());
        if let Some(least) = options.least_lod {
            arguments.push(self.value_in(least, Scalar::Float)?);
        }
        arguments.extend(texel);
        if lookup.contains(Lookup::GATHER) && !compares {
            let component = self.value_as(it.id(2)?, Type::INT)?;
            arguments
                .extend((!self.is_number(component, 0.0) || options.bias.is_some()).then_some(component));
        }
        if let Some(bias) = options.bias {
            arguments.push(self.value_in(bias, Scalar::Float)?);
        }
        if !lookup.intersects(Lookup::LOD | Lookup::GRAD | Lookup::FETCH) {
            self.note(Effects::reading(Effects::CONTROL));
        }
        if lookup.contains(Lookup::LOD) && self.is_number(arguments[level], 0.0) {
            lookup = self.base_level(lookup, image, level, &mut arguments)?;
        }
        let Some(function) = function_for(lookup) else {
            return self.refuse("a texture lookup with these options together");
        };
        let result = self.call(function, &arguments)?;
        // `shadow2D` and its kin give a vector.
        if texel.is_none() && it.ty == Type::FLOAT { self.swizzle(result, &[0]) } else { Some(result) }
    }

    /// Adds the coordinates and the depth to compare with, which GLSL mostly packs into one vector.
    fn add_location(
        &mut self,
        it: Operands,
        image: Image,
        lookup: Lookup,
        compares: bool,
        arguments: &mut Arguments,
    ) -> Option<()> {
        let is_projective = lookup.contains(Lookup::PROJ);
        let count = axes(image) + u8::from(image.arrayed || is_projective);
        let scalar = if lookup.contains(Lookup::FETCH) { Scalar::Int } else { Scalar::Float };
        if !compares {
            arguments.push(self.coordinates(it.id(1)?, scalar, count)?);
            return Some(());
        }
        if let Some(lane) = self.analysis.depth_lane(self.at) {
            let point = self.value_in(it.id(1)?, scalar)?;
            if count < 4 {
                let lanes: SmallVec<[u8; 4]> = (0..count.max(2)).chain([lane]).collect();
                arguments.push(self.swizzle(point, &lanes)?);
            } else {
                let point = self.stable(point);
                arguments.extend([point, self.part_of_copy(point, lane.into())?]);
            }
            return Some(());
        }
        let (point, depth) = (self.coordinates(it.id(1)?, scalar, count)?, self.value_in(it.id(2)?, scalar)?);
        if lookup.contains(Lookup::GATHER) || count == 4 {
            arguments.extend([point, depth]);
            return Some(());
        }
        let mut parts = Arguments::from_slice(&[point]);
        if is_projective {
            let point = self.stable(point);
            let (copy, divisor) =
                (self.ast.copy_expr(point), self.part_of_copy(point, u32::from(count) - 1)?);
            parts =
                Arguments::from_slice(&[self.swizzle(copy, [0, 1].get(..usize::from(count) - 1)?)?, divisor]);
        }
        parts.insert(1, depth);
        if self.ty_of(parts[0]) == Type::FLOAT {
            parts.insert(1, self.build().float(0.0));
        }
        arguments.push(self.vector(scalar, &parts)?);
        Some(())
    }

    fn add_level(
        &mut self,
        options: &Options,
        image: Image,
        lookup: Lookup,
        arguments: &mut Arguments,
    ) -> Option<Lookup> {
        if lookup.contains(Lookup::FETCH) {
            match options.sample.or(options.lod) {
                _ if matches!(image.dim, Dim::Rect | Dim::Buffer) => {}
                Some(level) => arguments.push(self.value_as(level, Type::INT)?),
                None => arguments.push(self.build().int(0)),
            }
            return Some(Lookup::empty());
        }
        for id in options.lod.into_iter().chain(options.gradients.into_iter().flatten()) {
            arguments.push(self.value_in(id, Scalar::Float)?);
        }
        Some(match (options.lod, options.gradients) {
            (Some(_), _) => Lookup::LOD,
            (_, [Some(_), _]) => Lookup::GRAD,
            _ => Lookup::empty(),
        })
    }

    fn add_offset(
        &mut self,
        options: &Options,
        image: Image,
        lookup: Lookup,
        arguments: &mut Arguments,
    ) -> Option<Lookup> {
        if let Some(offsets) = options.offsets {
            let four =
                self.ast.arrays.intern(Type::Vector(Scalar::Int, 2), shaderlens_ast::ArraySize::Fixed(4));
            arguments.push(self.value_as(offsets, four)?);
            return Some(Lookup::OFFSET | Lookup::OFFSETS);
        }
        let Some(offset) = options.offset else { return Some(Lookup::empty()) };
        let offset = self.coordinates(offset, Scalar::Int, axes(image))?;
        if lookup.contains(Lookup::GATHER)
            || self.module[options.offset?].op.is_constant()
            || self.ast[offset].constness != Constness::Runtime
        {
            arguments.push(offset);
            return Some(Lookup::OFFSET);
        }
        if !lookup.contains(Lookup::FETCH) {
            return self.refuse("a texture lookup with an offset that is not constant");
        }
        let layer = image.arrayed.then(|| self.build().int(0));
        let offset = self.vector(Scalar::Int, &[offset].into_iter().chain(layer).collect::<Arguments>())?;
        arguments[1] = self.binary(BinaryOp::Add, arguments[1], offset);
        Some(Lookup::empty())
    }

    /// The variant for a lookup at level zero. Outside fragment shaders that is the plain one, and some samplers
    /// have it only through gradients of zero.
    fn base_level(
        &mut self,
        lookup: Lookup,
        image: Image,
        level: usize,
        arguments: &mut Arguments,
    ) -> Option<Lookup> {
        let has_level =
            function_for(lookup).is_some_and(|function| self.overload(function, arguments).is_some());
        if self.ast.language.stage != Stage::Fragment && (self.origin.is_some() || !has_level) {
            arguments.remove(level);
            return Some(lookup - Lookup::LOD);
        }
        if has_level || image.dim == Dim::Cube && image.arrayed {
            return Some(lookup);
        }
        let ty = Type::vector(Scalar::Float, axes(image));
        arguments[level] = self.zero(ty)?;
        arguments.insert(level, self.zero(ty)?);
        Some((lookup - Lookup::LOD) | Lookup::GRAD)
    }
}

fn function_for(lookup: Lookup) -> Option<Function> {
    Function::ALL.iter().copied().find(|function| function.lookup() == Some(lookup))
}
