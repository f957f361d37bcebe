//! Random GLSL programs that have no undefined behaviour, and whose branches no rounding can flip.
//!
//! A program is generated backwards, from the demand that its colour lie between 0 and 1. Each expression is made to
//! lie in a range, and asks ranges of its operands; each read of a variable becomes a demand on the code before it.
//! What is still demanded at the start is what the inputs must be, and a fragment shader's demands on its varyings
//! are where its vertex shader begins.
//!
//! | Module | Job |
//! |---|---|
//! | `range`, `rules`, `fit` | Ranges, what each precision holds of them, and the way from one to another. |
//! | `shape`, `scope`, `place` | Types, variables with their demands, and parts of those. |
//! | `expr`, `stmt`, `function`, `stage` | The rules that write code. |

mod code;
mod expr;
mod fit;
mod function;
mod generator;
mod options;
mod place;
mod program;
mod random;
mod range;
mod rules;
mod scope;
mod shape;
mod stage;
mod stmt;

use shaderlens_base::Stage;
use shaderlens_types::Precision;

use crate::generator::Generator;
pub use crate::options::{Budget, Feature, Features, Kind, Language, Options};
pub use crate::program::{Program, Shader, Texture};
pub use crate::random::Random;
use crate::rules::Rules;

/// The tolerance of a program that is all `highp` and reads nothing that is interpolated, and that of any other.
const FINE: f64 = 1.0 / 256.0;
const COARSE: f64 = 1.0 / 64.0;

/// How often a program leaves out each feature. It then has more of the others, and so of their combinations.
const LEFT_OUT_PERCENT: u32 = 12;

/// The program that `seed` stands for.
pub fn generate(seed: u64, options: &Options) -> Program {
    let (mut random, budget) = (Random::new(seed), options.budget.limited());
    let language =
        options.language.max(if options.kind == Kind::Compute { Language::Es310 } else { Language::Es100 });
    let rules = rules(&mut random, language, options.features, Feature::ALL);
    let is_coarse =
        options.kind == Kind::Pair || rules.has(Feature::Precision) || rules.has(Feature::Textures);
    let mut program = Program { tolerance: if is_coarse { COARSE } else { FINE }, ..Program::default() };
    let mut stage = |stage, budget| Generator::new(Random::new(random.bits()), rules, budget, stage);
    let (no_inputs, half) =
        (Budget { inputs: 0, ..budget }, Budget { statements: budget.statements.div_ceil(2), ..budget });
    if options.kind == Kind::Compute {
        let mut compute = stage(Stage::Compute, no_inputs);
        let main = compute.compute_main(program.tolerance);
        compute.finish(&main, &[], &mut program);
        return program;
    }
    let mut fragment = stage(Stage::Fragment, if options.kind == Kind::Pair { half } else { no_inputs });
    let main = fragment.fragment_main(program.tolerance);
    let varyings = fragment.varyings();
    fragment.finish(&main, &varyings, &mut program);
    if options.kind == Kind::Pair {
        let mut vertex = stage(Stage::Vertex, half);
        let main = vertex.vertex_main(&varyings);
        vertex.finish(&main, &varyings, &mut program);
    }
    program
}

/// An ES 3.00 fragment shader with a function `uvec4 donor(uvec4 bits)` of about `statements` statements, and the
/// functions that it calls. They use no global, and for any argument they end soon, do nothing undefined, and give
/// the same bits on every GPU.
pub fn donor(seed: u64, statements: u32) -> String {
    let mut random = Random::new(seed);
    let features = Options::self_contained().features.without(&[Feature::Globals, Feature::Discard]);
    let optional = Vec::from_iter(
        Feature::ALL.iter().copied().filter(|it| !matches!(it, Feature::Unsigned | Feature::Bits)),
    );
    let rules = rules(&mut random, Language::Es300, features, &optional);
    let budget = Budget { inputs: 0, ..Budget::of_size(statements).limited() };
    let (mut generator, mut program) =
        (Generator::new(random, rules, budget, Stage::Fragment), Program::default());
    let main = generator.donor_main();
    generator.finish(&main, &[], &mut program);
    program.shaders.into_iter().map(|shader| shader.text).collect()
}

/// The rules for one program, which does without some of the `optional` features.
fn rules(random: &mut Random, language: Language, features: Features, optional: &[Feature]) -> Rules {
    let left_out = Vec::from_iter(optional.iter().copied().filter(|_| random.chance(LEFT_OUT_PERCENT)));
    let missing: &[_] = match language {
        Language::Es100 => &[Feature::Switches, Feature::Arrays, Feature::Unsigned, Feature::Bits],
        _ => &[],
    };
    Rules { language, features: features.without(&left_out).without(missing), precision: Precision::High }
}
