//! Names and decorations, which go to the instruction that they describe. Decoration groups are spelt out.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Marks, Operand};
use spirv::Op;

use super::Decoder;
use crate::Error;

impl Decoder<'_> {
    /// Stores the annotation at hand.
    pub(super) fn annotate(&mut self, op: Op) -> Result<(), Error> {
        let operands = std::mem::take(&mut self.current.operands);
        let outcome = match (op, &operands[..]) {
            (Op::GroupDecorate | Op::GroupMemberDecorate, &[Operand::Id(group), ref targets @ ..]) => {
                self.apply_group(group, targets, op == Op::GroupMemberDecorate)
            }
            (_, &[Operand::Id(target), ref rest @ ..]) => {
                self.attach(target, op, rest);
                Ok(())
            }
            _ => Ok(()),
        };
        self.current.operands = operands;
        outcome
    }

    fn attach(&mut self, target: Id, op: Op, operands: &[Operand]) {
        let module = &mut self.out.module;
        match (op, operands) {
            (Op::Name, &[Operand::Text(name)]) => return module.set_stored_name(target, name),
            (Op::Decorate, &[Operand::Decoration(decoration)]) => {
                if let Some(mark) = Marks::of(decoration) {
                    return module[target].marks |= mark;
                }
            }
            _ => {}
        }
        let is_mention = |&(position, operand): &(usize, &Operand)| match operand {
            Operand::Literal(_) => position == 0,
            other => other.id().is_some(),
        };
        let mentions = operands.iter().enumerate().filter(is_mention);
        self.out.mentions.extend(mentions.map(|(_, &operand)| (self.current.start, target, operand)));
        module.annotate(target, op, operands);
    }

    fn apply_group(&mut self, group: Id, targets: &[Operand], has_members: bool) -> Result<(), Error> {
        let module = &self.out.module;
        if module[group].op != Op::DecorationGroup {
            return Err(
                self.fault(self.current.start, "needs an `OpDecorationGroup` that is defined before it")
            );
        }
        let marks =
            module[group].marks.decorations().map(|decoration| (Op::Decorate, vec![decoration.into()]));
        let decorations: Vec<_> =
            marks.chain(module.annotations(group).map(|it| (it.op, it.operands.to_vec()))).collect();
        let size = decorations.iter().map(|(_, operands)| operands.len()).sum::<usize>();
        let Some(left) = self.group_budget.checked_sub(size.saturating_mul(targets.len().max(1))) else {
            let message = format!("goes past the limit of {} operands from groups", limits::GROUP_OPERANDS);
            return Err(self.fault(self.current.start, message));
        };
        self.group_budget = left;
        for place in targets.chunks(1 + usize::from(has_members)) {
            let [Operand::Id(target), member @ ..] = place else { continue };
            for (op, operands) in &decorations {
                let op = match (*op, has_members) {
                    (op, false) => op,
                    (Op::Decorate, true) => Op::MemberDecorate,
                    (Op::DecorateString, true) => Op::MemberDecorateString,
                    _ => {
                        return Err(
                            self.fault(self.current.start, "has a decoration that members cannot have")
                        );
                    }
                };
                self.attach(*target, op, &[member, operands].concat());
            }
        }
        Ok(())
    }
}
