//! Constants, and the instructions that only rearrange or choose words.

use shaderlens_ir::{Id, Operand};
use shaderlens_types::Type;
use spirv::Op;

use super::{Call, Decoder, Slot, Slots, TRUE, ZERO};
use crate::{Cause, kernel, word};

impl Decoder<'_> {
    pub(super) fn composite(&mut self, call: Call, op: Op) -> Option<Slots> {
        let words = self.sizes.words(call.ty?) as usize;
        let mut value = match op {
            Op::ConstantTrue | Op::SpecConstantTrue => vec![TRUE],
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull | Op::Undef => Slots::new(),
            Op::Constant
            | Op::SpecConstant
            | Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::CompositeConstruct => call.operands.iter().flat_map(|&part| self.value(part)).collect(),
            Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT
            | Op::CompositeConstructReplicateEXT => {
                self.value(call.at(0)).into_iter().cycle().take(words).collect()
            }
            // A texture comes with its own way of sampling.
            Op::CopyObject | Op::ExpectKHR | Op::CopyLogical | Op::SampledImage | Op::Image => {
                self.value(call.at(0))
            }
            Op::Bitcast
                if self.has_whole_words(call.ty) && self.has_whole_words(self.type_of(call.at(0))) =>
            {
                self.value(call.at(0))
            }
            Op::CompositeExtract => {
                let (whole, start) = (call.at(0).id()?, self.start_of_part(call.at(0), call.from(1))?);
                if self.module[whole].op == Op::Undef {
                    self.undefine(Cause::Uninitialised, TRUE, &vec![ZERO; words])
                } else {
                    self.slots[self.values[whole]].get(start..start + words)?.to_vec()
                }
            }
            Op::CompositeInsert => {
                let (part, mut whole) = (self.value(call.at(0)), self.value(call.at(1)));
                let start = self.start_of_part(call.at(1), call.from(2))?;
                whole.get_mut(start..start + part.len())?.copy_from_slice(&part);
                whole
            }
            Op::VectorShuffle => self.shuffle(call),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.index_vector(call, op)?,
            Op::Select => {
                let [choice, yes, no] = [0, 1, 2].map(|position| self.value(call.at(position)));
                let choices = choice.iter().flat_map(|choice| std::iter::repeat_n(*choice, words));
                let choices = choices.step_by(choice.len().max(1));
                choices.zip(yes).zip(no).map(|((choice, yes), no)| self.select(choice, yes, no)).collect()
            }
            _ => return None,
        };
        value.resize(words, ZERO);
        Some(value)
    }

    fn has_whole_words(&self, ty: Option<Id>) -> bool {
        word::scalar(self.numeric(ty)).bits() >= 32
    }

    /// The word of `whole` at which the part that the literals of `path` lead to starts.
    fn start_of_part(&self, whole: Operand, path: &[Operand]) -> Option<usize> {
        let step = |(ty, start): (Id, usize), index: &Operand| {
            let (part, offset) = self.sizes.part(self.module, ty, index.word()?);
            Some((part, start + offset as usize))
        };
        Some(path.iter().try_fold((self.type_of(whole)?, 0), step)?.1)
    }

    fn shuffle(&mut self, call: Call) -> Slots {
        let both = [self.value(call.at(0)), self.value(call.at(1))].concat();
        let size = word::count(word::scalar(self.numeric(call.ty)));
        let component = |index: &Operand| match both.chunks(size).nth(index.word().unwrap_or(0) as usize) {
            Some(words) => words.to_vec(),
            None => self.undefine(Cause::Uninitialised, TRUE, &vec![ZERO; size]),
        };
        call.from(2).iter().flat_map(component).collect()
    }

    fn index_vector(&mut self, call: Call, op: Op) -> Option<Slots> {
        let Type::Vector(scalar, count) = self.numeric(self.type_of(call.at(0))) else { return None };
        let (mut vector, index) = (self.value(call.at(0)), self.word(*call.operands.last()?));
        let is_insert = op == Op::VectorInsertDynamic;
        let mut single = if is_insert { self.value(call.at(1)) } else { vec![ZERO; word::count(scalar)] };
        for (position, component) in (0..).zip(vector.chunks_mut(word::count(scalar))) {
            let is_chosen = self.apply(kernel::INTEGER_EQUAL, &[index, Slot::Constant(position)]);
            let (to, from) = if is_insert { (component, &*single) } else { (&mut *single, &*component) };
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = self.select(is_chosen, from, *to));
        }
        let is_outside = self.apply(kernel::UINT_GREATER_EQUAL, &[index, Slot::Constant(count.into())]);
        Some(self.undefine(Cause::IndexOutOfRange, is_outside, if is_insert { &vector } else { &single }))
    }
}
