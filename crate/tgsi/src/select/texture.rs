//! Texture lookups. TGSI wants the depth to compare with, the bias, the level or the divisor beside the coordinates.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::Inspect;
use spirv::{ImageOperands, Op};

use super::Selector;
use crate::builder::{Fault, Opcode, Stage, TextureTarget};
use crate::machine::{Action, Lane, Lanes, Place, Texture, first};

pub fn is_lookup(op: Op) -> bool {
    (Op::ImageSampleImplicitLod as u32..=Op::ImageFetch as u32).contains(&(op as u32))
        || op == Op::ImageQuerySizeLod
}

/// The optional operands of a lookup.
#[derive(Default)]
struct Options {
    bias: Option<Lane>,
    level: Option<Lane>,
    gradients: Option<[Lanes; 2]>,
    texel_offset: Option<[u32; 4]>,
}

/// How many coordinates a texture has, and how many of those are not a layer.
fn dimensions(target: TextureTarget) -> (usize, usize) {
    match target {
        TextureTarget::Flat | TextureTarget::ShadowFlat => (2, 2),
        TextureTarget::Array | TextureTarget::ShadowArray => (3, 2),
        TextureTarget::Volume | TextureTarget::Cube | TextureTarget::ShadowCube => (3, 3),
    }
}

impl Selector<'_, '_> {
    pub(super) fn is_handle(&self, value: Id) -> bool {
        let ty = self.module[value].ty;
        ty.is_some_and(|ty| {
            matches!(self.module[ty].op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
        })
    }

    pub(super) fn lookup(&mut self, id: Id) -> Result<Lanes, Fault> {
        use Op::*;
        let (op, texture) = (self.module[id].op, self.texture(id)?);
        if op == ImageQuerySizeLod {
            self.pattern = "textureSize";
            return self.sample(Opcode::Txq, &[(self.argument(1)?, 1)], texture);
        }
        let compares = matches!(op, ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod)
            || matches!(op, ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod);
        let is_projective = (ImageSampleProjImplicitLod as u32..ImageFetch as u32).contains(&(op as u32));
        let mut options = self.options(id, 2 + usize::from(compares))?;
        let (count, spatial) = dimensions(texture.sampler.target);
        let (mut point, mut reads) = (self.argument(1)?, first(count));
        let divisor = point[count];
        if compares {
            (point[count], reads) = (self.argument(2)?[0], first(count + 1));
        }
        if op != ImageFetch && options.level == Some(Lane::immediate(0)) {
            if self.interface.stage == Stage::Vertex {
                options.level = None;
            } else if reads == first(4) {
                (options.level, options.gradients) = (None, Some([[Lane::immediate(0); 4]; 2]));
            }
        }
        let (opcode, last, pattern) = match (options.bias, options.level, options.gradients) {
            (_, level, _) if op == ImageFetch => {
                (Opcode::Txf, level.or(Some(Lane::immediate(0))), "texelFetch")
            }
            (Some(_), ..) if reads == first(4) => (Opcode::Txb2, None, "texture with a bias"),
            (Some(bias), ..) => (Opcode::Txb, Some(bias), "texture with a bias"),
            (_, Some(_), _) if reads == first(4) => {
                return Err(self.lacks("a level for this kind of shadow lookup"));
            }
            (_, Some(level), _) => (Opcode::Txl, Some(level), "textureLod"),
            (.., Some(_)) => (Opcode::Txd, None, "textureGrad"),
            _ if is_projective => (Opcode::Txp, Some(divisor), "textureProj"),
            _ => (Opcode::Tex, None, "texture"),
        };
        if is_projective && opcode != Opcode::Txp {
            self.pattern = "the division of a projective lookup";
            point = self.compute(Opcode::Div, &[point, [divisor; 4]]);
        }
        if let Some(last) = last {
            (point[3], reads) = (last, reads | 1 << 3);
        }
        let mut sources = arrayvec::ArrayVec::<_, 3>::from_iter([(point, reads)]);
        match (opcode, options.bias, options.gradients) {
            (Opcode::Txb2, Some(bias), _) => sources.push(([bias; 4], 1)),
            (Opcode::Txd, _, Some(gradients)) => {
                sources.extend(gradients.map(|lanes| (lanes, first(spatial))))
            }
            _ => {}
        }
        self.pattern = pattern;
        self.sample(opcode, &sources, Texture { texel_offset: options.texel_offset, ..texture })
    }

    fn sample(&mut self, opcode: Opcode, sources: &[(Lanes, u8)], texture: Texture) -> Result<Lanes, Fault> {
        let (destination, mask) = (self.temporary(), first(self.width(self.current)?));
        let mut instruction = self.instruction(Action::Run(opcode), destination, mask);
        let mut index = None;
        for (&(lanes, reads), &bits) in sources.iter().zip(opcode.sources()) {
            let lanes = self.sharing(&mut index, lanes, reads);
            instruction.sources.push(self.operand(bits, lanes, reads));
        }
        instruction.texture = Some(texture);
        self.machine.code.push(instruction);
        self.whole(destination, self.current)
    }

    /// The operands of `id` from `position` on.
    fn options(&self, id: Id, mut position: usize) -> Result<Options, Fault> {
        let mut options = Options::default();
        let Some(&Operand::ImageOperands(mask)) = self.module.operands(id).get(position) else {
            return Ok(options);
        };
        let mut next = || {
            position += 1;
            self.argument(position)
        };
        for option in mask {
            match option {
                ImageOperands::BIAS => options.bias = Some(next()?[0]),
                ImageOperands::LOD => options.level = Some(next()?[0]),
                ImageOperands::GRAD => options.gradients = Some([next()?, next()?]),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => match next()? {
                    lanes if lanes.iter().all(|lane| lane.origin.place == Place::Immediate) => {
                        options.texel_offset = Some(lanes.map(|lane| lane.pick));
                    }
                    _ => return Err(self.lacks("a texel offset that is not constant")),
                },
                ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND | ImageOperands::NONTEMPORAL => {}
                _ => return Err(self.lacks("this variant of a texture lookup")),
            }
        }
        Ok(options)
    }

    /// Declares the texture that the lookup `id` reads.
    fn texture(&mut self, id: Id) -> Result<Texture, Fault> {
        let (module, mut handle) = (self.module, id);
        while module[handle].op != Op::Load {
            let passes_on =
                handle == id || matches!(module[handle].op, Op::Image | Op::SampledImage | Op::CopyObject);
            handle = module
                .argument(handle, 0)
                .filter(|_| passes_on)
                .ok_or_else(|| self.lacks("a choice among textures"))?;
        }
        let pointer = self.pointer(handle)?;
        let location = pointer.location;
        let (target, channel) =
            self.interface.texture(&location).ok_or_else(|| self.lacks("this kind of texture"))?;
        let builder = &mut self.machine.interface;
        builder.set_source(module[location.variable].span);
        let sampler = builder.sampler(location.unit, target, channel);
        let Some(index) = pointer.unit_index else {
            return Ok(Texture { sampler, index: None, texel_offset: None });
        };
        if !self.has_only(
            self.interface.locate(location.variable).map_or(location.ty, |whole| whole.ty),
            location.ty,
        ) {
            return Err(self.lacks("a variable index into structs that hold several kinds of sampler"));
        }
        let (start, count) = pointer.units;
        for unit in (start..=u32::MAX).take(count.min(limits::TGSI_SLOTS + 1) as usize) {
            self.machine.interface.sampler(unit, target, channel);
        }
        Ok(Texture { sampler, index: Some(self.index(index)), texel_offset: None })
    }

    /// Whether all the samplers in `ty` are of the type `kind`.
    fn has_only(&self, ty: Id, kind: Id) -> bool {
        let is_whole = matches!(self.module[ty].op, Op::TypeArray | Op::TypeStruct);
        ty == kind
            || self.interface.extent(ty).units == 0
            || is_whole && self.module.operand_ids(ty).all(|part| self.has_only(part, kind))
    }
}
