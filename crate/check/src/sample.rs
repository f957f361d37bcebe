//! The inputs that shaders are checked on. They depend only on the shader, so a check always gives the same marks.

use shaderlens_interpret::{Inputs, Job, Leaf, Role};
use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Module, Operand, Section, Value};
use shaderlens_types::{Scalar, Type};

/// One choice of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sample {
    /// What the preview starts with.
    Plain,
    /// Random values from a seed.
    Random(u8),
    /// Random values of which about half are negative.
    Signed,
    /// The numbers that the shader compares with, since random ones never fall on an edge.
    Edges(u8),
    /// The preview's inputs, drawn through the vertex shader, to see that the two stages still meet.
    Linked,
}

impl Sample {
    pub const ALL: [Self; 8] = [
        Self::Random(1),
        Self::Plain,
        Self::Signed,
        Self::Random(2),
        Self::Edges(0),
        Self::Edges(1),
        Self::Edges(2),
        Self::Linked,
    ];

    /// The inputs, before [`adjust`](Self::adjust). Pictures are not square, so that x cannot pass for y.
    pub fn inputs(self) -> Inputs {
        let small = Inputs { size: [8, 6], runtime_length: 256, time: 1.25, ..Inputs::default() };
        match self {
            Self::Plain | Self::Linked => Inputs { size: [16, 8], ..small },
            Self::Random(1) => Inputs { size: [16, 8], seed: Some(1), ..small },
            Self::Random(seed) => {
                Inputs { seed: Some(seed.into()), groups: [2, 1, 1], runtime_length: 2048, ..small }
            }
            Self::Signed => Inputs { seed: Some(100), ..small },
            Self::Edges(round) => Inputs { seed: Some(200 + u64::from(round)), ..small },
        }
    }

    /// Sets the values that take knowledge of the shader. `job` is `module` on those inputs. Returns whether any were.
    pub fn adjust(self, module: &Module, job: &Job, inputs: &mut Inputs) -> bool {
        let edges = match self {
            Self::Signed => Vec::new(),
            Self::Edges(_) => edges(module),
            _ => return false,
        };
        // A matrix of such numbers would only be singular.
        let is_wanted = |leaf: &&Leaf| matches!(leaf.ty, Type::Scalar(_) | Type::Vector(..));
        for leaf in job.interface().iter().filter(is_wanted) {
            let is_signed = leaf.ty.scalar().is_some_and(|scalar| scalar.is_signed() || scalar.is_float());
            let mut state = leaf.name.bytes().fold(0, |state, byte| mix(state ^ u64::from(byte)));
            let mut numbers = numbers(job, leaf);
            for number in &mut numbers {
                state = mix(state);
                *number = match self {
                    // In every other round all numbers are the same, so that inputs also equal each other.
                    Self::Edges(round) if round % 2 == 0 => edges[usize::from(round / 2) % edges.len()],
                    Self::Edges(_) => edges[(state % edges.len() as u64) as usize],
                    _ if state % 2 == 0 && is_signed => -*number,
                    _ => *number,
                };
                *number = fitted(*number, leaf.ty.scalar().unwrap_or(Scalar::Float));
            }
            inputs.values.insert(leaf.name.clone(), numbers);
        }
        !inputs.values.is_empty()
    }
}

/// The numbers that `job` has for `leaf`: for an attribute, those of every vertex.
pub(crate) fn numbers(job: &Job, leaf: &Leaf) -> Vec<f64> {
    if leaf.role == Role::Attribute { job.attribute(leaf) } else { leaf.values.clone() }
}

/// `number` as a `scalar` holds it. A `bool` may be a `uint` after a pass, and must then mean the same.
fn fitted(number: f64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::Bool => f64::from(number != 0.0),
        _ if scalar.is_float() => number,
        _ if scalar.is_signed() => number.trunc(),
        _ => number.trunc().abs(),
    }
}

fn mix(mut state: u64) -> u64 {
    shaderlens_base::split_mix(&mut state)
}

/// The constants in the comparisons and cases of `module`, and then 1 and 0.
fn edges(module: &Module) -> Vec<f64> {
    // Beyond this a number is more likely a sentinel than an edge, and as a loop's bound it would spend the budget.
    const LARGEST: f64 = 4096.0;
    const MOST: usize = 32;
    let number = |operand: &Operand| match (*operand, operand.id().and_then(|id| module.number(id))) {
        (Operand::Literal(word), _) => Some(f64::from(word as i32)),
        (_, Some(Value::Int(number))) => Some(number as f64),
        (_, Some(Value::Uint(number))) => Some(number as f64),
        (_, Some(Value::Float(number))) => Some(number),
        _ => None,
    };
    let comparisons = Op::IEqual as u32..=Op::FUnordGreaterThanEqual as u32;
    let tests = module
        .descendants(Section::Functions.id())
        .filter(|&id| module[id].op == Op::Switch || comparisons.contains(&(module[id].op as u32)));
    let mut edges = Vec::new();
    for edge in tests.flat_map(|id| module.operands(id)).filter_map(number).chain([1.0, 0.0]) {
        if edge.abs() <= LARGEST && edges.len() < MOST && !edges.contains(&edge) {
            edges.push(edge);
        }
    }
    edges
}
