//! The slow path: an instruction that the evaluator computes for one invocation at a time. It serves rare
//! operations, and types that do not have 32 bits.

use shaderlens_eval::{self as eval, Undefined};
use shaderlens_ir::Meaning;
use shaderlens_types::{Scalar, Type, Value};

use crate::word;

/// What an [`Evaluation`] computes.
#[derive(Clone, Copy)]
pub enum Formula {
    Meaning(Meaning),
    /// The fractions, and then the whole parts.
    Modf,
    /// The significands, and then the exponents.
    Frexp,
}

/// A formula with the types of its arguments, and of its result or the first of its two.
#[derive(Clone)]
pub struct Evaluation {
    pub formula: Formula,
    pub arguments: Vec<Type>,
    pub result: Type,
}

impl Evaluation {
    /// The words of the result for the words of the arguments, and why it is undefined if it is.
    pub fn apply(&self, mut words: &[u32]) -> (Vec<u32>, Option<Undefined>) {
        let mut read = |&ty: &Type| {
            let own = words.split_off(..word::size(ty)).unwrap_or_default();
            word::decode_all(own, ty).collect()
        };
        let arguments: Vec<Vec<Value>> = self.arguments.iter().map(&mut read).collect();
        let scalar = word::scalar(self.result);
        let split = |parts: fn(f64) -> (f64, f64), second: Scalar| {
            let parts = arguments.iter().flatten().map(|&value| parts(word::number(value)));
            let firsts = parts.clone().flat_map(|parts| word::encode(Value::Float(parts.0), scalar));
            (
                firsts.chain(parts.flat_map(|parts| word::encode(Value::Float(parts.1), second))).collect(),
                None,
            )
        };
        match self.formula {
            Formula::Modf => split(libm::modf, scalar),
            Formula::Frexp => split(|x| (libm::frexp(x).0, libm::frexp(x).1.into()), Scalar::Int),
            Formula::Meaning(meaning) => {
                let typed = self.arguments.iter().zip(&arguments);
                let operands: Vec<_> = typed.map(|(&ty, values)| eval::Operand { ty, values }).collect();
                let mut values = Vec::new();
                let undefined = meaning.apply(&operands, self.result, &mut values).unwrap_or_default();
                (values.into_iter().flat_map(|value| word::encode(value, scalar)).collect(), undefined)
            }
        }
    }
}
