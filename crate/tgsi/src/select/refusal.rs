//! The errors for what cannot be selected, in the words of GLSL where there are any.

use std::fmt::Display;

use shaderlens_base::Span;
use shaderlens_ir::{Id, Operand, Operation};
use shaderlens_opt::Inspect;
use spirv::{GlslStd450Op as Glsl, Op, StorageClass};

use super::Selector;
use crate::builder::Fault;
use crate::interface::Location;
use crate::legalise;

impl Selector<'_, '_> {
    fn span(&self) -> Span {
        let span = self.module[self.current].span;
        if span.is_none() { self.module[self.interface.function].span } else { span }
    }

    /// The error for a construct that the current instruction uses.
    #[cold]
    pub(super) fn lacks(&self, what: impl Display) -> Fault {
        Fault::new(
            self.span(),
            format!("TGSI output keeps to what ES 3.00 can do, and cannot express {what}"),
        )
    }

    /// The error for something that a legalising pass would have removed.
    #[cold]
    pub(super) fn needs_pass(&self, what: impl Display, pass: &str) -> Fault {
        Fault::new(self.span(), format!("TGSI cannot express {what}, and `{pass}` has not removed it"))
    }

    #[cold]
    pub(super) fn type_refusal(&self, ty: Id) -> Fault {
        let module = self.module;
        match (module.value_type(ty), module[ty].op) {
            (Some(ty), _) if ty.scalar().is_some_and(|scalar| scalar.bits() != 32) => {
                self.lacks(format_args!("the type `{ty}`"))
            }
            (_, Op::TypeMatrix | Op::TypeArray | Op::TypeStruct) => {
                self.needs_pass("a value that is wider than a register", "split-wide-values")
            }
            (_, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage) => {
                self.lacks("a choice among textures")
            }
            _ => self.lacks(format_args!("the type `{}`", module.op_name(ty))),
        }
    }

    #[cold]
    pub(super) fn variable_refusal(&self, location: &Location) -> Fault {
        match (self.module.name(location.variable).filter(|name| name.starts_with("gl_")), location.builtin) {
            (Some(name), _) => self.lacks(format_args!("`{name}`")),
            (_, Some(builtin)) => self.lacks(format_args!("the built-in `{builtin:?}`")),
            _ => self.needs_pass("an input or output without a location", "assign-locations"),
        }
    }

    /// The error for the instruction `id`.
    #[cold]
    pub(super) fn refusal(&self, id: Id) -> Fault {
        let module = self.module;
        let operation = module.operation(id).0;
        let construct = match (operation, module.operands(id).first()) {
            (Operation::Core(Op::Variable), Some(Operand::StorageClass(class))) => match class {
                StorageClass::Uniform | StorageClass::StorageBuffer => "a storage block",
                StorageClass::AtomicCounter => "an atomic counter",
                _ => return self.lacks(format_args!("a variable of the class `{class:?}`")),
            },
            (Operation::Core(Op::FunctionCall), _) => {
                return self.needs_pass("this call", "inline-everything");
            }
            (Operation::Core(Op::Switch), _) => return self.needs_pass("`switch`", "lower-switches"),
            (Operation::Core(Op::VectorExtractDynamic | Op::VectorInsertDynamic), _) => {
                return self.needs_pass("a variable index into a vector", "select-components");
            }
            (Operation::Core(op), _) if op.is_constant() => {
                return self.needs_pass("a specialisation constant", "freeze-remaining-constants");
            }
            _ if legalise::is_on_matrices(operation) => return self.needs_pass("a matrix", "split-matrices"),
            _ if legalise::is_expanded(operation) => {
                return self.needs_pass("this built-in function", "expand-builtins");
            }
            _ => match construct(operation) {
                Some(construct) => construct,
                None => {
                    let odd_type =
                        module[id].ty.into_iter().chain(module.argument(id, 0).and_then(|it| module[it].ty));
                    let mut numbers = odd_type.filter(|&ty| module.value_type(ty).is_some());
                    let fault = numbers.find_map(|ty| self.width_of_type(ty).err());
                    return fault.unwrap_or_else(|| match operation {
                        Operation::Glsl(function) => self.lacks(format_args!("`{function:?}`")),
                        Operation::Core(_) => self.lacks(format_args!("`{}`", module.op_name(id))),
                    });
                }
            },
        };
        self.lacks(construct)
    }
}

fn construct(operation: Operation) -> Option<&'static str> {
    use Op::*;
    let within = |op: Op, first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    Some(match operation {
        Operation::Core(ImageGather | ImageDrefGather) => "`textureGather`",
        Operation::Core(ImageQueryLod) => "`textureQueryLod`",
        Operation::Core(ImageQueryLevels) => "`textureQueryLevels`",
        Operation::Core(ImageQuerySize | ImageQuerySamples) => "this kind of texture",
        Operation::Core(ImageRead | ImageWrite | ImageTexelPointer) => "an image or a subpass input",
        Operation::Core(BitFieldInsert) => "`bitfieldInsert`",
        Operation::Core(BitFieldSExtract | BitFieldUExtract) => "`bitfieldExtract`",
        Operation::Core(BitReverse) => "`bitfieldReverse`",
        Operation::Core(BitCount) => "`bitCount`",
        Operation::Core(DemoteToHelperInvocation) => "`demote`",
        Operation::Core(ArrayLength) => "a storage block",
        Operation::Core(ControlBarrier | MemoryBarrier) => "a barrier",
        Operation::Core(op) if within(op, AtomicLoad, AtomicXor) => "an atomic operation",
        Operation::Core(op) if within(op, GroupNonUniformElect, GroupNonUniformQuadSwap) => {
            "a subgroup operation"
        }
        Operation::Glsl(Glsl::FindILsb) => "`findLSB`",
        Operation::Glsl(Glsl::FindSMsb | Glsl::FindUMsb) => "`findMSB`",
        Operation::Glsl(Glsl::Frexp | Glsl::FrexpStruct) => "`frexp`",
        Operation::Glsl(Glsl::Ldexp) => "`ldexp`",
        Operation::Glsl(
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset,
        ) => "interpolating an input anew",
        _ => return None,
    })
}
