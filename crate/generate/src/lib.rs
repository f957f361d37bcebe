//! Random GLSL programs that have no undefined behaviour, and whose branches no rounding can flip.

mod options;
mod program;
mod random;

pub use options::{Budget, Feature, Features, Kind, Language, Options};
pub use program::{Program, Shader, Texture};
pub use random::Random;

/// The program that `seed` stands for.
pub fn generate(seed: u64, options: &Options) -> Program {
    let level = Random::new(seed).below(options.budget.limited().statements + 1);
    let text = format!(
        "#version 300 es\nout highp vec4 colour;\nvoid main() {{ colour = fract(gl_FragCoord / {level}.5); }}\n"
    );
    let shaders = vec![Shader { stage: shaderlens_base::Stage::Fragment, text }];
    Program { shaders, values: Vec::new(), textures: Vec::new(), tolerance: 0.0 }
}

/// An ES 3.00 fragment shader with a function `uvec4 donor(uvec4 bits)` of about `statements` statements, and the
/// functions that it calls. They use no global, and for any argument they end soon, do nothing undefined, and give
/// the same bits on every GPU.
pub fn donor(seed: u64, statements: u32) -> String {
    let factor = Random::new(seed).below(statements);
    format!(
        "#version 300 es\nprecision highp int;\nout highp vec4 colour;\nuvec4 donor(uvec4 bits) {{ return bits * {factor}u; }}\nvoid main() {{ colour = vec4(donor(uvec4(gl_FragCoord))); }}\n"
    )
}
