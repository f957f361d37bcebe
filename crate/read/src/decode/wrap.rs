//! What the IR does not model. It is wrapped, and brings its names along for the listing.

use rustc_hash::FxHashMap;
use shaderlens_ir::{Module, Operand, Spelling, StandIn};
use spirv::{Capability, Op};

use super::Decoder;
use crate::Error;
use crate::grammar::{self, Family};

/// The names that the module has been given.
#[derive(Default)]
pub struct Spellings(FxHashMap<(Family, u32), Spelling>);

impl Spellings {
    fn get(&mut self, module: &mut Module, family: Family, word: u32) -> Option<Spelling> {
        if let Some(&known) = self.0.get(&(family, word)) {
            return Some(known);
        }
        let spelling = module.add_spelling(&family.spell(word)?)?;
        self.0.insert((family, word), spelling);
        Some(spelling)
    }

    /// The operand for `word`, if the grammar knows it.
    pub fn named(&mut self, module: &mut Module, family: Family, word: u32) -> Option<Operand> {
        Some(Operand::Named(word, self.get(module, family, word)?))
    }

    /// The first operand of a wrapped instruction.
    pub fn opcode(&mut self, module: &mut Module, opcode: u32) -> Operand {
        Operand::Opcode(opcode as u16, self.get(module, Family::Op, opcode))
    }
}

impl Decoder<'_> {
    /// The opcode that the IR has for the instruction at hand, which is wrapped if need be.
    #[inline]
    pub(super) fn modelled_op(&mut self, opcode: u32) -> Result<Op, Error> {
        let stand_in = match grammar::op(opcode) {
            Some(op @ (Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix)) => {
                if self.is_modelled_type(op)? {
                    return Ok(op);
                }
                StandIn::Type
            }
            Some(Op::Constant | Op::SpecConstant)
                if matches!(self.current.operands[..], [Operand::Raw(_)]) =>
            {
                StandIn::Constant
            }
            Some(op) => return Ok(op),
            None => self.guess_kind(opcode),
        };
        let opcode = self.out.spellings.opcode(&mut self.out.module, opcode);
        self.current.operands.insert(0, opcode);
        Ok(stand_in.op())
    }

    /// Whether this is a scalar, vector or matrix that GLSL without extensions for machine learning could have.
    fn is_modelled_type(&self, op: Op) -> Result<bool, Error> {
        use Operand::Literal;
        let module = &self.out.module;
        let has_long_vectors = || {
            [Capability::LongVectorEXT, Capability::Vector16].into_iter().any(|it| module.has_capability(it))
        };
        let fault = match (op, &self.current.operands[..]) {
            (Op::TypeInt, [Literal(8 | 16 | 32 | 64), Literal(0 | 1)]) => return Ok(true),
            (Op::TypeInt, _) => "needs a width of 8, 16, 32 or 64, and a signedness of 0 or 1",
            (Op::TypeFloat, [Literal(16 | 32 | 64)]) => return Ok(true),
            (Op::TypeFloat, [Literal(1..=32), _]) => return Ok(false),
            (Op::TypeFloat, _) => "needs a width of 16, 32 or 64",
            (_, &[Operand::Id(part), Literal(2..=4)]) => return Ok(module[part].op != StandIn::Type.op()),
            (Op::TypeVector, [_, Literal(1..)]) if has_long_vectors() => return Ok(false),
            _ => "needs a size of 2, 3 or 4",
        };
        Err(self.fault(self.current.start, fault))
    }

    /// What an instruction that the `spirv` crate lacks must be, from where it stands.
    fn guess_kind(&self, opcode: u32) -> StandIn {
        let next = self.words.get(self.current.end).and_then(|word| Op::from_u32(word & 0xffff));
        let ends_block = match grammar::instruction(opcode) {
            Some(syntax) => syntax.name == "AbortKHR",
            None => matches!(next, Some(Op::Label | Op::FunctionEnd)),
        };
        match (self.current.ty, self.current.result) {
            (None, 1..) => StandIn::Type,
            (None, 0) if ends_block => StandIn::Terminator,
            (Some(_), _) if !self.layout.is_in_function() => StandIn::Constant,
            _ => StandIn::Other,
        }
    }
}
