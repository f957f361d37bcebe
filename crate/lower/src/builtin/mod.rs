//! Calls of built-in functions. Each family of functions has a file, whose entry point gives `None` for a function
//! of another family.
//!
//! Arguments are evaluated from left to right. An `out` operand is never passed as a pointer: the instruction gives
//! a struct, whose members are then written back in order, so any number of them can be swizzles.

mod bits;
mod group;
mod image;
mod math;
mod memory;
mod ray_query;
mod stage;
mod texture;

use shaderlens_ast::ExprId;
use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::Type;
use smallvec::SmallVec;

use crate::Lowerer;

/// A call whose arguments are not yet evaluated.
#[derive(Clone, Copy)]
struct Call<'a> {
    /// The function, by its usual name.
    function: Function,
    arguments: &'a [ExprId],
    /// The type of the first argument, or `void`.
    first: Type,
    result: Type,
}

impl Call<'_> {
    /// Of the forms of an instruction for floats, signed integers and unsigned integers, the one that suits the
    /// first argument. With two forms, the second is for all integers.
    fn choose<T: Copy>(self, forms: &[T]) -> T {
        let index = match self.first.scalar() {
            Some(scalar) if scalar.is_float() => 0,
            Some(scalar) if scalar.is_signed() => 1,
            _ => 2,
        };
        forms[index.min(forms.len() - 1)]
    }
}

type Values = SmallVec<[Id; 4]>;

impl Lowerer<'_> {
    /// The result of `expr`, which calls `function`; for `void`, an id that means nothing.
    pub(crate) fn builtin_call(&mut self, expr: ExprId, function: Function, arguments: &[ExprId]) -> Id {
        let first = arguments.first().map_or(Type::Void, |&first| self.ast[first].ty);
        let call = Call { function: function.canonical(), arguments, first, result: self.ast[expr].ty };
        let lowered = match first {
            Type::Image(image) => match function.lookup() {
                Some(lookup) => Some(self.texture_call(call, image, lookup)),
                None => self.image_call(call, image),
            },
            Type::RayQuery => self.ray_query_call(call),
            _ => (self.math_call(call))
                .or_else(|| self.bits_call(call))
                .or_else(|| self.stage_call(call))
                .or_else(|| self.memory_call(call))
                .or_else(|| self.group_call(call)),
        };
        lowered.unwrap_or_else(|| {
            self.unsupported(self.ast[expr].span, format!("`{function}` has no form in SPIR-V"))
        })
    }

    fn values(&mut self, arguments: &[ExprId]) -> Values {
        let mut values = Values::new();
        arguments.iter().for_each(|&argument| values.push(self.value(argument)));
        values
    }
}
