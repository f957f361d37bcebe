//! The operands of one instruction.

use shaderlens_ir::{Id, Operand};
use smallvec::SmallVec;
use spirv::Op;

use super::Decoder;
use crate::Error;
use crate::grammar::{self, Count, Family, Kind, Operands, Set, Slot};

impl Operands for Decoder<'_> {
    type Fault = Error;

    #[inline]
    fn is_at_end(&self) -> bool {
        self.current.next == self.current.end
    }

    #[inline(always)]
    fn operand(&mut self, kind: Kind) -> Result<(), Error> {
        let word = self.word(kind)?;
        match kind {
            Kind::ResultType => self.current.ty = Some(self.id(word)?),
            Kind::Result => self.current.result = word,
            Kind::Id => self.push(self.id(word)?.into()),
            Kind::Integer => self.push(Operand::Literal(word)),
            _ => return self.rare_operand(kind, word),
        }
        Ok(())
    }
}

impl Decoder<'_> {
    /// Reads all of the instruction at hand, which has the id `id`.
    #[inline]
    pub(super) fn read_operands(&mut self, opcode: u32, id: Option<Id>) -> Result<(), Error> {
        match (grammar::instruction(opcode), id) {
            (Some(syntax), _) => match self.plain_operands(syntax.slots) {
                [] => {}
                rest => self.fill(rest)?,
            },
            (None, Some(id)) if self.is_newer => self.unknown_instruction(id),
            _ => return Err(Error::at_word(self.current.start, format!("there is no opcode {opcode}"))),
        }
        if self.is_at_end() { Ok(()) } else { Err(self.fault(self.current.next, "has too many operands")) }
    }

    /// Fills the leading `slots` that take one id or number each, which are all of most instructions. Returns the
    /// others, from the first at which anything is amiss.
    #[inline]
    fn plain_operands(&mut self, slots: &'static [Slot]) -> &'static [Slot] {
        let (current, mut filled) = (&mut self.current, 0);
        for (slot, &word) in slots.iter().zip(&self.words[current.next..current.end]) {
            let id = || self.numbers.get(word);
            match slot.kind {
                _ if slot.count != Count::One => break,
                Kind::Id if let Some(id) = id() => current.operands.push(id.into()),
                Kind::ResultType if let Some(ty) = id() => current.ty = Some(ty),
                Kind::Result => current.result = word,
                Kind::Integer => current.operands.push(Operand::Literal(word)),
                _ => break,
            }
            filled += 1;
        }
        current.next += filled;
        &slots[filled..]
    }

    #[inline]
    fn push(&mut self, operand: Operand) {
        self.current.operands.push(operand);
    }

    #[inline]
    fn word(&mut self, kind: Kind) -> Result<u32, Error> {
        if self.is_at_end() {
            return Err(self.missing(kind));
        }
        self.current.next += 1;
        Ok(self.words[self.current.next - 1])
    }

    #[cold]
    #[inline(never)]
    fn missing(&self, kind: Kind) -> Error {
        self.fault(self.current.start, format_args!("ends where it needs {kind}"))
    }

    /// A fault in the word that was read last.
    #[cold]
    fn bad_word(&self, message: impl std::fmt::Display) -> Error {
        self.fault(self.current.next - 1, message)
    }

    #[inline]
    fn id(&self, number: u32) -> Result<Id, Error> {
        self.numbers.get(number).ok_or_else(|| self.undefined(number))
    }

    #[cold]
    #[inline(never)]
    fn undefined(&self, number: u32) -> Error {
        let hint =
            if self.assembly.is_none() && number < self.numbers.bound { "; it may be cut off" } else { "" };
        self.bad_word(format_args!("uses {}, which the module does not define{hint}", self.show(number)))
    }

    /// The operand that starts with `word`.
    #[inline(never)]
    fn rare_operand(&mut self, kind: Kind, word: u32) -> Result<(), Error> {
        match kind {
            Kind::String => self.string(),
            Kind::Number => self.number_of(self.current.ty, word),
            Kind::Named(family) => self.named(family, word),
            Kind::Extended => self.extended(word),
            Kind::Operation => self.operation(word),
            Kind::Case => {
                let module = &self.out.module;
                let ty = self.current.operands[0].id().and_then(|selector| module[selector].ty);
                if ty.is_none_or(|ty| module[ty].op != Op::TypeInt) {
                    return Err(self.fault(self.current.start, "needs an integer to choose by"));
                }
                self.number_of(ty, word)?;
                self.operand(Kind::Id)
            }
            Kind::TwoIds | Kind::IdAndInteger => {
                self.push(self.id(word)?.into());
                self.operand(if kind == Kind::TwoIds { Kind::Id } else { Kind::Integer })
            }
            _ => {
                self.push(Operand::Raw(word));
                Ok(())
            }
        }
    }

    fn string(&mut self) -> Result<(), Error> {
        let words = &self.words[self.current.next - 1..self.current.end];
        let Some(last) = words.iter().position(|word| word.to_le_bytes().contains(&0)) else {
            return Err(self.fault(self.current.end - 1, "has a string without an end"));
        };
        self.current.next += last;
        let chunks: SmallVec<[_; 16]> = words[..=last].iter().map(|word| word.to_le_bytes()).collect();
        let length = 4 * last + chunks[last].iter().take_while(|&&byte| byte != 0).count();
        let bytes = &chunks.as_flattened()[..length];
        let text = match str::from_utf8(bytes) {
            Ok(text) => self.out.module.add_text(text),
            // Producers embed source files as they are. Each stray byte stays one byte, so the string still fits.
            Err(_) => {
                let pieces =
                    bytes.utf8_chunks().map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len()));
                self.out.module.add_text(&pieces.collect::<String>())
            }
        };
        self.push(Operand::Text(text));
        Ok(())
    }

    fn number_of(&mut self, ty: Option<Id>, word: u32) -> Result<(), Error> {
        let module = &self.out.module;
        let (width, is_signed) = match ty.map(|ty| (module[ty].op, module.operands(ty))) {
            Some((Op::TypeInt, &[Operand::Literal(width), sign])) => (width, sign != Operand::Literal(0)),
            Some((Op::TypeFloat, &[Operand::Literal(width)])) => (width, false),
            Some((_, [Operand::Opcode(opcode, _), ..])) if *opcode == Op::TypeFloat as u16 => {
                self.push(Operand::Raw(word));
                return Ok(());
            }
            _ => {
                return Err(self.fault(
                    self.current.start,
                    "needs an integer or floating-point type, defined before it",
                ));
            }
        };
        let spare = 32_u32.saturating_sub(width);
        let extended =
            if is_signed { ((word << spare) as i32 >> spare) as u32 } else { word << spare >> spare };
        if extended != word {
            return Err(self.bad_word(format_args!("has a number that does not fit into {width} bits")));
        }
        self.push(Operand::Literal(word));
        if width > 32 {
            let high = self.word(Kind::Number)?;
            self.push(Operand::High(high));
        }
        Ok(())
    }

    fn named(&mut self, family: Family, word: u32) -> Result<(), Error> {
        let operand =
            family.operand(word).or_else(|| self.out.spellings.named(&mut self.out.module, family, word));
        let Some(operand) = operand else { return self.unknown_name(family, word) };
        self.push(operand);
        let slots = |part| family.member(part).map(|member| member.slots).filter(|slots| !slots.is_empty());
        match family.is_mask() {
            false => slots(word).map_or(Ok(()), |slots| self.fill(slots)),
            true if word == 0 => Ok(()),
            true => family.parts(word).filter_map(slots).try_for_each(|slots| self.fill(slots)),
        }
    }

    /// Any language may be new. Anything else is new only under a new capability, and otherwise a fault.
    fn unknown_name(&mut self, family: Family, word: u32) -> Result<(), Error> {
        if family != Family::SourceLanguage && (!self.is_newer || family == Family::StorageClass) {
            return Err(self.bad_word(format_args!("has {word}, which is no value of `{family:?}`")));
        }
        self.push(Operand::Raw(word));
        if family.is_mask() || matches!(family, Family::Decoration | Family::ExecutionMode) {
            match Op::from_u32(self.words[self.current.start] & 0xffff) {
                Some(Op::Decorate | Op::MemberDecorate | Op::ExecutionMode) => self.take_raw_words(),
                _ if self.is_at_end() => {}
                _ => {
                    self.take_raw_words();
                    self.out.module.make_opaque(self.numbers.bound);
                }
            }
        }
        Ok(())
    }

    fn take_raw_words(&mut self) {
        let current = &mut self.current;
        current.operands.extend(self.words[current.next..current.end].iter().copied().map(Operand::Raw));
        current.next = current.end;
    }

    /// Its result is told by being an id that nothing else defines. Ids keep their numbers, so a wrong guess does
    /// no harm.
    fn unknown_instruction(&mut self, id: Id) {
        let module = &self.out.module;
        let is_type = |number: u32| self.numbers.get(number).filter(|&ty| module[ty].op.is_type());
        let (ty, result) = match self.words[self.current.next..self.current.end] {
            [ty, result, ..] if is_type(ty).is_some() && self.numbers.is_free(result) => {
                (is_type(ty), result)
            }
            [result, ..] if !self.layout.is_in_function() && self.numbers.is_free(result) => (None, result),
            _ => (None, 0),
        };
        if result != 0 {
            self.numbers.set(result, id);
            (self.current.ty, self.current.result) = (ty, result);
            self.current.next += 1 + usize::from(ty.is_some());
        }
        self.take_raw_words();
        self.out.module.make_opaque(self.numbers.bound);
    }

    fn extended(&mut self, number: u32) -> Result<(), Error> {
        let module = &self.out.module;
        let import = self.current.operands[0].id().map(|id| (id, module[id].op, module.operands(id)));
        let Some((import, Op::ExtInstImport, &[Operand::Text(name)])) = import else {
            return Err(self.fault(self.current.next - 2, "needs an `OpExtInstImport` as its set"));
        };
        let known = self.last_set.filter(|&(last, _)| last == import);
        let set = known.map_or_else(|| Set::named(&module[name]), |(_, set)| set);
        self.last_set = Some((import, set));
        let Some(slots) = set.slots(number) else {
            return Err(
                self.bad_word(format_args!("names instruction {number}, which `{}` lacks", &module[name]))
            );
        };
        let operand = set.family.and_then(|family| {
            family.operand(number).or_else(|| self.out.spellings.named(&mut self.out.module, family, number))
        });
        self.push(operand.unwrap_or(Operand::Literal(number)));
        self.fill(slots)
    }

    fn operation(&mut self, opcode: u32) -> Result<(), Error> {
        let slots = grammar::instruction(opcode).and_then(|syntax| syntax.spec_arguments());
        let Some((op, slots)) = Op::from_u32(opcode).zip(slots) else {
            return Err(self.bad_word(format_args!("cannot compute {}", super::describe(opcode))));
        };
        self.push(op.into());
        self.fill(slots)
    }
}
