//! The 8x8 inverse DCT of a video decoder, written on the builder: `cargo run -p shaderlens-tgsi --example idct`.
//!
//! The transform of a block `C` is `Bᵀ C B`, where `B` is the matrix of cosines. The shader computes `(C B)ᵀ`, so drawing
//! it twice, the second time on the result of the first, gives the pixels. Numbers are packed four to a texel, which
//! makes a block 2 x 8 texels, and a sum of eight products two `DP4` and an `ADD`.
//! `public/examples/idct.frag` is the same in GLSL.

use std::f64::consts::PI;

use shaderlens_tgsi::Component::{self, X, Y};
use shaderlens_tgsi::{
    Builder, Channel, Destination, Fault, Interpolation, Mask, Opcode, Program, Semantic, Source, Stage,
    TextureTarget,
};

/// The contents of constant buffer 0: for each position, what each of the eight frequencies adds to it.
pub fn basis() -> [[f32; 8]; 8] {
    let weight = |position: usize, frequency: usize| match frequency {
        0 => 0.125_f64.sqrt(),
        _ => 0.5 * ((2 * position + 1) as f64 * frequency as f64 * PI / 16.0).cos(),
    };
    std::array::from_fn(|position| std::array::from_fn(|frequency| weight(position, frequency) as f32))
}

/// The fragment shader for one pass. It reads the blocks from sampler 0, and [`basis`] from its constants.
pub fn pass() -> Result<Program, Fault> {
    let mut builder = Builder::new(Stage::Fragment);
    let (row, weights) = locate(&mut builder);
    let result = builder.output(Semantic::Color(0));
    for (index, &column) in (0..).zip(Component::ALL) {
        let halves = [0, 1].map(|half| product(&mut builder, row, [half, index], weights.offset(half)));
        builder.emit(Opcode::Add, result.mask(column), &halves.map(|half| half.source().splat(X)));
        halves.into_iter().for_each(|half| builder.release(half));
    }
    builder.finish()
}

/// The first of the four rows that this fragment's four columns are made from, and the weights for its position.
fn locate(builder: &mut Builder) -> (Source, Source) {
    let position = builder.input(Semantic::Position, Interpolation::Linear);
    let (row, inside, address) = (builder.temporary(), builder.temporary(), builder.address(0));
    let [block, minus_one, two, four] =
        [&[1, 7][..], &[u32::MAX], &[2], &[4]].map(|values| builder.integers(values));
    let both = Mask::X | Mask::Y;
    builder.emit(Opcode::F2u, row.mask(both), &[position]);
    builder.emit(Opcode::And, inside.mask(both), &[row.source(), block]);
    builder.emit(Opcode::Umad, row.mask(both), &[inside.source(), minus_one, row.source()]);
    builder.emit(Opcode::Umad, row.mask(Y), &[inside.source().splat(X), four, row.source()]);
    builder.emit(Opcode::Umul, inside.mask(Y), &[inside.source(), two]);
    builder.emit(Opcode::Uarl, address.into(), &[inside.source().splat(Y)]);
    // `TXF` takes the level in `w`.
    let zero = builder.integers(&[0]);
    builder.emit(Opcode::Mov, row.mask(Mask::Z | Mask::W), &[zero]);
    builder.release(inside);
    (row.source(), builder.constants(0, 16).indexed(address))
}

/// A temporary whose `x` is the product of `weights` and the texel that is `[right, down]` from `row`.
fn product(builder: &mut Builder, row: Source, [right, down]: [u32; 2], weights: Source) -> Destination {
    let (texel, shift) = (builder.temporary(), builder.integers(&[right, down, 0]));
    let blocks = builder.sampler(0, TextureTarget::Flat, Channel::Float);
    builder.lookup(Opcode::Txf, texel, &[row], blocks.shifted(shift));
    builder.emit(Opcode::Dp4, texel.mask(X), &[texel.source(), weights]);
    texel
}

fn main() -> Result<(), Fault> {
    print!("{}", pass()?);
    eprintln!("CONST[0][0..15] = {:?}", basis());
    Ok(())
}
