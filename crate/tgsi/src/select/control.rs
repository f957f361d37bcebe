//! The instructions for the [layout](super::layout)'s control flow, and for phis.

use shaderlens_ir::{Id, Operation};
use spirv::Op;

use super::layout::Item;
use super::{Selected, Selector};
use crate::builder::{Bits, Fault, Opcode};
use crate::machine::{Action, Arrival, Instruction, Lane, Lanes, Operand, Phi, Place, first};

/// The comparisons of which one holds just when the other does not. NaN spoils that for `<` on floats.
const OPPOSITES: [[Op; 2]; 7] = [
    [Op::IEqual, Op::INotEqual],
    [Op::SLessThan, Op::SGreaterThanEqual],
    [Op::SGreaterThan, Op::SLessThanEqual],
    [Op::ULessThan, Op::UGreaterThanEqual],
    [Op::UGreaterThan, Op::ULessThanEqual],
    [Op::FOrdEqual, Op::FUnordNotEqual],
    [Op::LogicalEqual, Op::LogicalNotEqual],
];

const FLAG: &str = "a jump out of several loops";

impl Selector<'_, '_> {
    pub(super) fn item(&mut self, item: Item) -> Result<(), Fault> {
        match item {
            Item::Code(label) => self.block(label)?,
            Item::Edge { from, to } => self.edge(from, to)?,
            Item::If { condition, when } => {
                let cause = self.current;
                let (lanes, when) = self.test(condition, when)?;
                self.current = cause;
                self.control(Opcode::Uif, Some(lanes), "if");
                if !when {
                    self.control(Opcode::Else, None, "if not");
                }
            }
            Item::Plain(opcode) => {
                let pattern = match opcode {
                    Opcode::Else | Opcode::EndIf => "if",
                    Opcode::Break => "a jump",
                    Opcode::Kill => "discard",
                    Opcode::Return => "return",
                    _ => "a loop, or a block to jump out of",
                };
                self.control(opcode, None, pattern);
            }
            Item::SetFlag(end, value) => {
                let source = Operand::new(&[Lane::immediate(if value { u32::MAX } else { 0 }); 4], 1);
                let copy = Instruction::copy(self.flag(end), source, self.module[self.current].span, FLAG);
                self.machine.code.push(copy);
            }
            Item::BreakIfFlag(end) => {
                let flag = Lane::new(self.flag(end), 0);
                self.control(Opcode::Uif, Some([flag; 4]), FLAG);
                self.control(Opcode::Break, None, FLAG);
                self.control(Opcode::EndIf, None, FLAG);
            }
        }
        Ok(())
    }

    fn control(&mut self, opcode: Opcode, condition: Option<Lanes>, pattern: &'static str) {
        self.pattern = pattern;
        let mut instruction = self.instruction(Action::Run(opcode), Place::Undefined, 0);
        instruction.sources.extend(condition.map(|lanes| self.operand(Bits::Integer, lanes, 1)));
        self.machine.code.push(instruction);
        self.recent.clear();
    }

    fn flag(&mut self, end: Id) -> Place {
        let flag = match self.selected.get(end) {
            Selected::Flag(flag) => flag,
            _ => self.machine.temporaries.push(end),
        };
        self.selected.set(end, Selected::Flag(flag));
        Place::Temporary(flag)
    }

    /// What to test for `condition` being `when`, and whether it is then not zero. That is best, as it saves an `ELSE`.
    fn test(&mut self, condition: Id, when: bool) -> Result<(Lanes, bool), Fault> {
        let (module, op) = (self.module, self.module[condition].op);
        self.current = condition;
        let is_with_zero = || self.argument(1).is_ok_and(|lanes| lanes[0] == Lane::immediate(0));
        let opposite =
            OPPOSITES.iter().find_map(|pair| pair.iter().position(|&own| own == op).map(|at| pair[1 - at]));
        let is_last_use = self.uses.get(condition).all == 1
            && module.parent(condition).is_some_and(|it| module[it].op == Op::Label);
        if op == (if when { Op::INotEqual } else { Op::IEqual }) && is_with_zero() {
            Ok((self.argument(0)?, true))
        } else if let Some(opposite) = opposite.filter(|_| !when && is_last_use) {
            Ok((
                self.cover(condition, Operation::Core(opposite))?.ok_or_else(|| self.refusal(condition))?,
                true,
            ))
        } else {
            Ok((self.uniform_bool(condition).map_or_else(|| self.lanes(condition), Ok)?, when))
        }
    }

    /// The phi for `id`, which a branch to it meets before its own block does.
    fn phi_for(&mut self, id: Id) -> Phi {
        if let Selected::Phi(phi) = self.selected.get(id) {
            return phi;
        }
        let phi = self.machine.phis.push(self.machine.temporaries.push(id));
        self.selected.set(id, Selected::Phi(phi));
        phi
    }

    pub(super) fn phi(&mut self, id: Id) -> Result<(), Fault> {
        let (phi, mask) = (self.phi_for(id), first(self.width(id)?));
        self.pattern = "phi";
        let instruction = self.instruction(Action::Phi(phi), Place::Temporary(self.machine.phis[phi]), mask);
        self.machine.code.push(instruction);
        Ok(())
    }

    fn edge(&mut self, from: Id, to: Id) -> Result<(), Fault> {
        let module = self.module;
        for id in module.children(to).take_while(|&id| module[id].op == Op::Phi) {
            let lanes =
                self.phi_values.get(id, from).map_or(Ok(Lanes::default()), |value| self.lanes(value))?;
            let (phi, before) = (self.phi_for(id), self.machine.code.len() as u32);
            self.machine.arrivals.push(Arrival { phi, before, lanes, span: module[id].span });
        }
        Ok(())
    }
}
