//! The evaluator against lavapipe: each operator, conversion and constant built-in function, in every overload, on
//! seeded operands for which the result is defined. The interpreter runs the same shaders.

use std::fmt::Write as _;

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use shaderlens_base::{Dialect, Extension, ExtensionSet, Language, Stage, Version};
use shaderlens_builtins::Function;
use shaderlens_eval::{self as eval, Operand};
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Scene, Shader, Suite, Verdict, vulkan};
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp, Value};

use crate::compiler;
use crate::interpreter::{self, Form};

const SAMPLES: usize = 2;

/// Appends a result, and tells whether it is defined.
type Evaluate<'a> = &'a dyn Fn(&[Operand], &mut Vec<Value>) -> bool;

/// A compute shader in the making, with what each of its 64-bit outputs must be.
struct Trial {
    random: TestRng,
    statements: String,
    expected: Vec<Expectation>,
}

struct Expectation {
    expression: String,
    scalar: Scalar,
    value: Value,
}

impl Trial {
    fn new() -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
        Self { random, statements: String::new(), expected: Vec::new() }
    }

    /// Floats are small and exact in every width. Integers are small, or else have any bits.
    fn draw(&mut self, scalar: Scalar) -> Value {
        let bits = self.random.next_u64();
        let value = match (scalar, self.random.next_u32() % 4) {
            (Scalar::Bool, _) => Value::Uint(bits % 2),
            (_, 0 | 1) if scalar.is_float() => Value::Float((bits % 63) as f64 / 32.0 - 31.0 / 32.0),
            _ if scalar.is_float() => Value::Float((bits % 57) as f64 / 8.0 - 2.5),
            (_, 0) => Value::Int((bits % 5) as i64 - 2),
            (_, 1) => Value::Uint(bits % 9),
            _ => Value::Uint(bits),
        };
        eval::convert(value, scalar)
    }

    /// Adds calls of an operation on operands of `types`, which `spell` puts into an expression.
    fn add(&mut self, types: &[Type], result: Type, spell: &dyn Fn(&[String]) -> String, evaluate: Evaluate) {
        let mut found = 0;
        for _ in 0..5000 {
            let mut draw =
                |ty: &Type| (0..ty.components()).filter_map(|_| Some(self.draw(ty.scalar()?))).collect();
            let values: Vec<Vec<Value>> = types.iter().map(&mut draw).collect();
            let operands: Vec<Operand> =
                types.iter().zip(&values).map(|(&ty, values)| Operand { ty, values }).collect();
            let mut results = Vec::new();
            let is_finite = |value: &Value| !matches!(value, Value::Float(number) if !number.is_finite());
            if evaluate(&operands, &mut results) && results.iter().all(is_finite) {
                self.record(&spell(&operands.iter().map(at_run_time).collect::<Vec<_>>()), result, &results);
                found += 1;
            }
            if found == SAMPLES {
                return;
            }
        }
        panic!("no defined operands for {}", spell(&types.iter().map(Type::to_string).collect::<Vec<_>>()));
    }

    fn record(&mut self, expression: &str, ty: Type, results: &[Value]) {
        assert_eq!(results.len(), ty.components(), "{expression}");
        write!(self.statements, "    {{ {ty} r = {expression};").ok();
        for (lane, &value) in results.iter().enumerate() {
            let component = match ty {
                Type::Matrix(.., rows) => {
                    format!("r[{}][{}]", lane / usize::from(rows), lane % usize::from(rows))
                }
                Type::Vector(..) => format!("r[{lane}]"),
                _ => "r".to_owned(),
            };
            let scalar = ty.scalar().expect("a numeric type");
            let bits = if scalar.is_float() { "doubleBitsToUint64(double" } else { "uint64_t(int64_t" };
            write!(self.statements, " results[{}] = {bits}({component}));", self.expected.len()).ok();
            self.expected.push(Expectation {
                expression: format!("{expression}, component {lane}"),
                scalar,
                value,
            });
        }
        self.statements += " }\n";
    }

    fn run(&self) -> Verdict {
        let text = format!(
            "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n\
             layout(local_size_x = 1) in;\nlayout(set = 0, binding = 0) buffer Inputs {{ uint zero; }};\n\
             layout(binding = 1) buffer Results {{ uint64_t results[{}]; }};\nvoid main() {{\n{}}}\n",
            self.expected.len(),
            self.statements
        );
        let shaders = [Shader::new(Stage::Compute, text)];
        self.is_exact_in_interpreter(&shaders)?;
        let modules = compiler::spirv(&shaders)?;
        let storage = vulkan::dispatch(&modules[0], &Scene::covering(1, 1).set("zero", &[0.0]), [1; 3])?;
        let outputs = storage.bytes["Results"].as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let faults: Vec<String> =
            self.expected.iter().zip(outputs).filter_map(|(wanted, bits)| wanted.fault(bits)).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }

    /// The interpreter has kernels of its own for speed, which must give the evaluator's very bits.
    fn is_exact_in_interpreter(&self, shaders: &[Shader]) -> Verdict {
        let outcome = interpreter::run(shaders, Form::Spirv, &Scene::covering(1, 1), [1; 3])?;
        let outputs = outcome.buffers.iter().filter(|output| output.name != "zero");
        let results = Vec::from_iter(outputs.flat_map(|output| output.values()));
        assert_eq!(results.len(), self.expected.len());
        let fault = |(wanted, found): (&Expectation, Value)| {
            let (found, Expectation { expression, value, .. }) =
                (wanted.read(eval::to_bits(found, Scalar::Uint64)), wanted);
            (found != *value)
                .then(|| format!("the interpreter gives {found:?}, not {value:?}, for {expression}"))
        };
        self.expected.iter().zip(results).find_map(fault).map_or(Ok(()), Err)
    }
}

impl Expectation {
    fn read(&self, bits: u64) -> Value {
        let wide =
            if self.scalar.is_float() { Value::Float(f64::from_bits(bits)) } else { Value::Uint(bits) };
        eval::convert(wide, self.scalar)
    }

    fn fault(&self, bits: u64) -> Option<String> {
        let Self { expression, scalar, value } = self;
        let found = self.read(bits);
        let tolerance = match scalar {
            Scalar::Half => 3e-2,
            Scalar::Float => 5e-4,
            _ => 1e-10,
        };
        let agrees = match (found, *value) {
            (Value::Float(found), Value::Float(ours)) => {
                (found - ours).abs() <= tolerance * ours.abs().max(1.0)
            }
            (found, ours) => found == ours,
        };
        (!agrees).then(|| format!("lavapipe gives {found:?}, and we {value:?}, for {expression}"))
    }
}

/// An expression with the operand's value that no compiler can fold.
fn at_run_time(operand: &Operand) -> String {
    let scalar = operand.ty.scalar().expect("a numeric type");
    let component = |value: &Value| match eval::convert(
        *value,
        if scalar.is_float() { scalar } else { Scalar::Uint64 },
    ) {
        Value::Uint(bits) => format!("{scalar}({bits}ul + zero)"),
        Value::Float(number) => format!("{scalar}({number:?} + zero)"),
        other => unreachable!("{other:?}"),
    };
    format!("{}({})", operand.ty, operand.values.iter().map(component).collect::<Vec<_>>().join(", "))
}

/// Runs one trial for each name.
fn judge<T: Copy + std::fmt::Debug>(subjects: &[T], fill: impl Fn(T, &mut Trial)) {
    let name = |subject: &T| format!("{subject:?}");
    Suite::new(subjects.iter().map(|subject| Case::new(name(subject), Vec::new()))).run(|case| {
        let mut trial = Trial::new();
        subjects
            .iter()
            .filter(|subject| name(subject) == case.name)
            .for_each(|&subject| fill(subject, &mut trial));
        trial.run()
    });
}

#[test]
fn functions() {
    let mut extensions = ExtensionSet::default();
    extensions.enable(Extension::ExplicitTypes);
    let version = Version::from_number(460).expect("a version");
    let language = Language { version, stage: Stage::Compute, dialect: Dialect::Vulkan, extensions };
    let overloads = |function: Function| {
        let mut signatures = Vec::new();
        function.overloads(&language, &mut signatures);
        signatures
            .into_iter()
            .map(|found| (found.parameters.iter().map(|it| it.ty).collect::<Vec<_>>(), found.result))
    };
    let is_pure = |function: &Function| {
        let is_numeric =
            |(types, _): (Vec<Type>, Type)| types.first().is_some_and(|ty| ty.scalar().is_some());
        !function.has_side_effects()
            && !function.name().contains("Invocation")
            && overloads(*function).any(is_numeric)
    };
    judge(&Function::ALL.iter().copied().filter(is_pure).collect::<Vec<_>>(), |function, trial| {
        // lavapipe crashes on transcendental functions of 16-bit floats, whoever compiled them.
        let is_transcendental = overloads(function)
            .all(|(types, _)| types[0].scalar() != Some(Scalar::Double))
            && overloads(function).any(|(_, result)| result == Type::FLOAT);
        let can_run = |(_, result): &(_, Type)| !is_transcendental || result.scalar() != Some(Scalar::Half);
        for (types, result) in overloads(function).filter(can_run) {
            let spell = |arguments: &[String]| format!("{function}({})", arguments.join(", "));
            trial.add(&types, result, &spell, &|operands, out| {
                eval::call(function, operands, result, out) == Ok(None)
            });
        }
    });
}

fn scalars(is_wanted: fn(Scalar) -> bool) -> impl Iterator<Item = Scalar> {
    Scalar::ALL.iter().copied().filter(move |&scalar| is_wanted(scalar))
}

/// The types of the operands and the result in each form of `operator`.
fn binary_forms(operator: BinaryOp) -> Vec<[Type; 3]> {
    use BinaryOp::*;
    let mixed = |scalar| {
        let (one, many) = (Type::Scalar(scalar), Type::Vector(scalar, 3));
        [[one, one, one], [many, many, many], [many, one, many], [one, many, many]]
    };
    let matrix = |columns, rows| Type::Matrix(Scalar::Float, columns, rows);
    let (wide, vector) = (matrix(3, 2), |size| Type::Vector(Scalar::Float, size));
    let numbers = scalars(|scalar| scalar != Scalar::Bool);
    let matrices = match operator {
        Multiply => vec![
            [wide, matrix(4, 3), matrix(4, 2)],
            [wide, vector(3), vector(2)],
            [vector(2), wide, vector(3)],
        ],
        _ => vec![[wide, wide, wide]],
    };
    match operator {
        Add | Subtract | Multiply | Divide => numbers
            .flat_map(mixed)
            .chain(matrices)
            .chain([[wide, Type::FLOAT, wide], [Type::FLOAT, wide, wide]])
            .collect(),
        Modulo | BitAnd | BitXor | BitOr => scalars(Scalar::is_integer).flat_map(mixed).collect(),
        ShiftLeft | ShiftRight => {
            let forms = |scalar| {
                [Type::INT, Type::UINT].map(|count| [Type::Vector(scalar, 2), count, Type::Vector(scalar, 2)])
            };
            scalars(Scalar::is_integer).flat_map(forms).collect()
        }
        And | Xor | Or => vec![[Type::BOOL; 3]; 4],
        _ => numbers.map(|scalar| [Type::Scalar(scalar), Type::Scalar(scalar), Type::BOOL]).collect(),
    }
}

#[test]
fn binary_operators() {
    judge(BinaryOp::ALL, |operator, trial| {
        for [left, right, result] in binary_forms(operator) {
            let spell = |operands: &[String]| operands.join(&format!(" {operator} "));
            trial.add(&[left, right], result, &spell, &|both, out| {
                eval::binary(operator, both[0], both[1], out).is_none()
            });
        }
    });
}

#[test]
fn unary_operators() {
    judge(&[UnaryOp::Negate, UnaryOp::Complement], |operator, trial| {
        for scalar in scalars(|scalar| scalar != Scalar::Bool)
            .filter(|it| operator == UnaryOp::Negate || it.is_integer())
        {
            let ty = Type::Vector(scalar, 2);
            trial.add(&[ty], ty, &|operands| format!("{operator}{}", operands[0]), &|operands, out| {
                eval::unary(operator, operands[0], out);
                true
            });
        }
    });
}

#[test]
fn constructors() {
    judge(Scalar::ALL, |to, trial| {
        let mut forms: Vec<_> =
            scalars(|_| true).map(|from| (vec![Type::Vector(from, 4)], Type::Vector(to, 3))).collect();
        if to.is_float() {
            let (from, square) = (Type::Matrix(Scalar::Float, 2, 4), Type::Matrix(to, 3, 3));
            forms.extend([
                (vec![from], square),
                (vec![Type::FLOAT], square),
                (vec![Type::BOOL, from.with_scalar(to)], Type::Vector(to, 4)),
            ]);
            forms.push((vec![Type::VEC4, Type::BOOL, Type::VEC4], square));
        }
        for (types, result) in forms {
            let spell = |arguments: &[String]| format!("{result}({})", arguments.join(", "));
            trial.add(&types, result, &spell, &|operands, out| {
                eval::construct(result, operands, out);
                // A negative float has no defined unsigned value.
                !to.is_unsigned()
                    || operands[0].values.iter().all(|value| !matches!(value, Value::Float(..0.0)))
            });
        }
    });
}
