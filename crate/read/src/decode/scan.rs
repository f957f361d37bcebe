//! The first pass: finds the instructions and gives each its id, so that any can refer to any other.

use rustc_hash::FxHashMap;
use shaderlens_base::limits;
use shaderlens_ir::Id;
use spirv::Op;

use super::{Decoder, HEADER_WORDS, describe};
use crate::Error;
use crate::grammar::{self, Family, Member};

/// The id for each number in the module. The header's bound can be huge, so it is not the size of anything.
pub struct Numbers {
    pub bound: u32,
    low: Vec<Option<Id>>,
    high: FxHashMap<u32, Id>,
}

impl Numbers {
    pub fn new(words: &[u32], is_assembled: bool) -> Result<Self, Error> {
        let bound = words[3];
        if bound > limits::SPIRV_BOUND && !is_assembled {
            let message =
                format!("the bound on ids is {bound}, which is past the limit of {}", limits::SPIRV_BOUND);
            return Err(Error::at_word(3, message));
        }
        Ok(Self { bound, low: vec![None; words.len().min(bound as usize)], high: FxHashMap::default() })
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Id> {
        self.low.get(number as usize).copied().unwrap_or_else(|| self.high.get(&number).copied())
    }

    /// Returns the id that had the number before.
    #[inline]
    pub fn set(&mut self, number: u32, id: Id) -> Option<Id> {
        match self.low.get_mut(number as usize) {
            Some(low) => low.replace(id),
            None => self.high.insert(number, id),
        }
    }

    /// Whether `number` could be an id, and no instruction that we know defines it.
    pub fn is_free(&self, number: u32) -> bool {
        (1..self.bound).contains(&number) && self.get(number).is_none()
    }
}

/// Whether the instruction only says something about another, which is where the IR keeps it.
#[inline]
pub fn is_annotation(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Name | MemberName | Decorate | DecorateId | DecorateString | GroupDecorate | GroupMemberDecorate
    ) || matches!(op, MemberDecorate | MemberDecorateString | MemberDecorateIdEXT)
}

impl Decoder<'_> {
    /// Every instruction gets an id but the annotations and `OpFunctionEnd`.
    pub(super) fn scan(&mut self) -> Result<(), Error> {
        let (mut start, mut owed) = (HEADER_WORDS, None);
        let (mut has_new_capability, mut has_extension) = (false, false);
        while start < self.words.len() {
            let (opcode, operands) = self.split(start)?;
            let op = grammar::op(opcode);
            match (op, operands) {
                (Some(Op::EntryPoint), _) => owed = Some("before its functions"),
                (Some(Op::Function), _) => owed = Some("inside a function, before its `OpFunctionEnd`"),
                (Some(Op::FunctionEnd), _) => owed = None,
                (Some(Op::Capability), &[number]) => {
                    has_new_capability |= Family::Capability.member(number).is_none()
                }
                (Some(Op::Extension), _) => has_extension = true,
                _ => {}
            }
            let id = (!op.is_some_and(|op| op == Op::FunctionEnd || is_annotation(op))).then(|| {
                self.out.starts.push(start as u32);
                self.out.module.reserve()
            });
            if let Some(id) = id
                && let Some(position) = grammar::instruction(opcode).and_then(Member::result_position)
                && let Some(&number) = operands.get(position)
            {
                self.number(start, number, id)?;
            }
            start += 1 + operands.len();
        }
        self.is_newer = has_new_capability && has_extension;
        owed.map_or(Ok(()), |place| Err(Error::at_word(start, format!("the module is cut off {place}"))))
    }

    #[inline]
    fn number(&mut self, start: usize, number: u32, id: Id) -> Result<(), Error> {
        let is_new = (1..self.numbers.bound).contains(&number) && self.numbers.set(number, id).is_none();
        if is_new { Ok(()) } else { Err(self.bad_number(start, number)) }
    }

    #[cold]
    fn bad_number(&self, start: usize, number: u32) -> Error {
        let bound = self.numbers.bound;
        Error::at_word(
            start,
            match (1..bound).contains(&number) {
                true => format!("{} is defined twice", self.show(number)),
                false => format!("the id {number} is not above 0 and below the module's bound of {bound}"),
            },
        )
    }
}

impl<'a> Decoder<'a> {
    /// The opcode and the other words of the instruction at `start`.
    #[inline]
    fn split(&self, start: usize) -> Result<(u32, &'a [u32]), Error> {
        let (length, opcode) = (self.words[start] as usize >> 16, self.words[start] & 0xffff);
        match self.words.get(start + 1..start + length) {
            Some(operands) => Ok((opcode, operands)),
            None if length == 0 => Err(Error::at_word(start, "an instruction has a length of 0 words")),
            None => {
                let (name, left) = (describe(opcode), self.words.len() - start);
                Err(Error::at_word(
                    start,
                    format!("the module is cut off in {name}, after {left} of its {length} words"),
                ))
            }
        }
    }
}
