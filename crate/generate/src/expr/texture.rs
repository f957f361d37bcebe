//! Texture lookups. Each reads the first level only, since GPUs differ widely in how they choose among levels.

use shaderlens_base::Stage;
use shaderlens_types::{Precision, Scalar, Type};

use super::Want;
use super::inexact::spare;
use crate::Texture;
use crate::code::Expr;
use crate::generator::Generator;
use crate::place::Swizzle;
use crate::range::Range;

/// A filter may round its result to 8 bits, twice.
const FILTER_ERROR: f64 = 1.0 / 128.0;

/// Coordinates that give weights of a few bits, which any filter holds.
const COORDINATES: Range = Range::exact(-0.5, 1.5, 1.0 / 16.0);

/// Those of a cube's face that no filter takes across its edge.
const ON_FACE: Range = Range::exact(-0.5, 0.5, 1.0 / 8.0);

const VEC2: Type = Type::Vector(Scalar::Float, 2);

impl Generator {
    pub(super) fn lookup(&mut self, want: Want) -> Option<Expr> {
        let result = spare([0.0, 1.0], want).filter(|result| result.slack >= FILTER_ERROR)?;
        let fit = self.fit(Scalar::Float, Range { slack: FILTER_ERROR, ..result }, want)?;
        let frame = &self.frame;
        let is_reached_by_all =
            frame.calls == 0 && frame.depth == 0 && frame.loops == 0 && !frame.is_conditional;
        let may_derive = self.stage == Stage::Fragment && is_reached_by_all;
        (self.rules.precision > Precision::Low && (may_derive || self.rules.is_modern())).then_some(())?;
        let (sampler, is_cube) = self.sampler()?;
        let texel = match () {
            _ if !self.rules.is_modern() || may_derive && self.random.chance(50) => {
                self.magnified(sampler, is_cube)
            }
            _ if !is_cube && self.random.chance(35) => {
                let range = Range::whole(0.0, (Texture::SIDE - 1).into());
                let texel = self.operand(want, Type::Vector(Scalar::Int, 2), range);
                Expr::call("texelFetch", [sampler, texel, Expr::atom("0")])
            }
            _ => {
                let place = self.operand(want, VEC2, if is_cube { ON_FACE } else { COORDINATES });
                let place = if is_cube { self.direction(place) } else { place };
                Expr::call("textureLod", [sampler, place, Expr::atom("0.0")])
            }
        };
        let texel = if want.size() == 4 {
            texel
        } else {
            Swizzle::new(&self.shuffled(4, 0), want.size()).apply(texel)
        };
        Some(fit.apply(texel, want.size()))
    }

    /// A lookup with derivatives, whose coordinates move by less than a texel from one pixel to the next.
    fn magnified(&mut self, sampler: Expr, is_cube: bool) -> Expr {
        self.needs_every_invocation = true;
        let name = match (self.rules.is_modern(), is_cube) {
            (true, _) => "texture",
            (false, true) => "textureCube",
            (false, false) => "texture2D",
        };
        let start = self.uniform_value(VEC2, if is_cube { ON_FACE } else { COORDINATES });
        let place = match is_cube {
            true => self.direction(start),
            false => Expr::atom("xy").binary("*", Expr::atom("0.0625")).binary("+", start),
        };
        Expr::call(name, [sampler, place])
    }

    /// The direction of a place on some face of a cube.
    fn direction(&mut self, place: Expr) -> Expr {
        let axis = Expr::number(Scalar::Float, self.random.pick(&[-1.0, 1.0]));
        Swizzle::new(&self.shuffled(3, 0), 3).apply(Expr::call("vec3", [place, axis]))
    }

    /// An old or a new sampler, and whether it is a cube's.
    fn sampler(&mut self) -> Option<(Expr, bool)> {
        let count = self.textures.len() as u32;
        let position = self.random.below(self.budget.samplers.min(count + 1));
        if position == count && count < self.budget.samplers {
            let rgba = (0..Texture::SIDE * Texture::SIDE * 4).map(|_| self.random.below(256) as u8).collect();
            let texture = Texture { name: self.name("t"), is_cube: self.random.chance(25), rgba };
            self.textures.push(texture);
        }
        self.textures
            .get(position as usize)
            .map(|texture| (Expr::atom(texture.name.clone()), texture.is_cube))
    }
}
