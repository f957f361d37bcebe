//! Statements whose results travel by other ways than an operator's: built-in functions with `out` operands,
//! shared memory and atomics.

use std::fmt::Write;

use shaderlens_base::Stage;
use shaderlens_types::{Precision, Scalar, Type};

use crate::code::{Expr, scalar_of};
use crate::expr::Want;
use crate::generator::Generator;
use crate::range::Range;
use crate::stage::INVOCATIONS;
use crate::{Feature, Language};

impl Generator {
    /// A function that gives two results, which go to the two halves of a new vector. Both then reach a live place.
    pub(super) fn split_statement(&mut self) -> Option<String> {
        let has_integers = self.rules.language >= Language::Es310
            && self.rules.has(Feature::Bits)
            && self.rules.has(Feature::Unsigned);
        let names = ["modf", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"];
        let name = self.random.pick(&names[..if has_integers { names.len() } else { 1 }]);
        let (scalar, operand) = match name {
            "modf" => (Scalar::Float, Range::exact(-8.0, 8.0, 0.125)),
            "imulExtended" => (Scalar::Int, Range::full(Scalar::Int)),
            _ => (Scalar::Uint, Range::full(Scalar::Uint)),
        };
        let suits =
            |this: &Self, cell: usize| matches!(this.cells[cell].leaf.ty, Type::Scalar(_) | Type::Vector(..));
        let cell = self.live_cell(&suits).filter(|_| self.rules.is_modern())?;
        let size = self.random.between(1, self.cells[cell].live.count_ones().min(2)) as u8;
        let (place, range) = (self.part_of(cell, size, self.cells[cell].live), self.cells[cell].range?);
        let difference = if operand.is_full() { operand } else { operand.plus(operand) };
        let range =
            self.rules.at(self.owner(cell).precision).admit(scalar_of(place.ty), range.tightened(0.5))?;
        let fit = self.fit(
            scalar,
            difference,
            Want { ty: place.ty, scalar: scalar_of(place.ty), range, depth: 0 },
        )?;

        let (both, ty) = (self.name("v"), Type::vector(scalar, size));
        let [first, second] =
            if size == 1 { [".x", ".y"] } else { [".wx", ".yz"] }.map(|half| format!("{both}{half}"));
        let (target, ()) = self.write(place, None, true, |_| ());
        let result = fit.apply(Expr::atom(&first).binary("-", Expr::atom(&second)), size);
        let count = if name == "modf" { 1 } else { 2 };
        let operands: Vec<_> = self.unordered(|this| (0..count).map(|_| this.expr(ty, operand, 1)).collect());
        let call = match name.ends_with("Extended") {
            true => Expr::call(name, operands.into_iter().chain([first, second].map(Expr::atom))),
            false => Expr::atom(first)
                .binary("=", Expr::call(name, operands.into_iter().chain([Expr::atom(second)]))),
        };
        let declared = Type::Vector(scalar, 2 * size);
        Some(format!("{declared} {both};\n{}{}", call.statement(), target.binary("=", result).statement()))
    }

    /// Each invocation leaves a value in shared memory, and after a barrier takes that of any other.
    pub(super) fn exchange(&mut self) -> Option<String> {
        (self.stage == Stage::Compute && self.frame.calls == 0 && self.frame.depth == 0).then_some(())?;
        // Each array is written once, and the least shared memory that a GPU has holds this many.
        const MOST: usize = 6;
        (self.declarations.lines().count() < MOST).then_some(())?;
        let cell = self.live_cell(&|_, _| true)?;
        let (place, range, precision) =
            (self.live_part(cell), self.cells[cell].range?, self.owner(cell).precision);
        let (name, depth) = (self.name("s"), self.any_depth());
        writeln!(self.declarations, "shared {} {name}[{INVOCATIONS}];", place.ty).ok();
        self.needs_every_invocation = true;
        let (target, index) = self.write(place, None, true, |this| this.index(INVOCATIONS));
        let own = self.root(place.ty, range, precision, depth);
        Some(format!(
            "{name}[gl_LocalInvocationIndex] = {own};\nmemoryBarrierShared();\nbarrier();\n{target} = {name}[{index}];\n"
        ))
    }

    /// Its result depends on the order of the invocations, and is not used.
    pub(super) fn atomic_statement(&mut self) -> Option<String> {
        (self.stage == Stage::Compute && self.rules.has(Feature::Unsigned)).then_some(())?;
        let any = self.random.pick(&["atomicAdd", "atomicAdd", "atomicXor", "atomicMax"]);
        let (name, depth) = (*self.atomic.get_or_insert(any), self.any_depth());
        Some(format!(
            "{name}(total, {});\n",
            self.root(Type::UINT, Range::whole(0.0, 4095.0), Precision::High, depth)
        ))
    }
}
