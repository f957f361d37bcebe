//! The operands of one instruction, from its tokens.

use shaderlens_base::Span;

use super::number::Format;
use super::token::Token;
use super::{Assembler, Meaning, Reported, own_number};
use crate::grammar::{self, ANY_IDS, Family, Kind, Operands};

impl Operands for Assembler<'_, '_> {
    type Fault = Reported;

    fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    fn operand(&mut self, kind: Kind) -> Result<(), Reported> {
        if let (Kind::Result, Some(result)) = (kind, self.result) {
            return self.id(result);
        }
        let Some(&token) = self.rest.split_off_first() else {
            let message = format!("`{}` ends where it needs {kind}", self.opcode.text);
            return if self.is_raw { Ok(()) } else { Err(self.error(self.opcode, message)) };
        };
        if token.text.starts_with('!') || self.is_raw && !token.text.starts_with(char::is_alphabetic) {
            return self.raw_operand(token);
        }
        match kind {
            Kind::ResultType | Kind::Result | Kind::Id => self.id(token),
            Kind::Integer => self.number(token, Format::WORD),
            Kind::Float => self.number(token, Format::FLOAT),
            Kind::String => self.string(token),
            Kind::Number => self.typed_number(token),
            Kind::Case => self.typed_number(token).and_then(|()| self.operand(Kind::Id)),
            Kind::IdAndInteger => self.id(token).and_then(|()| self.operand(Kind::Integer)),
            Kind::TwoIds => self.id(token).and_then(|()| self.operand(Kind::Id)),
            Kind::Extended => self.extended(token),
            Kind::Operation => {
                let syntax = grammar::instruction(self.name(token, Family::Op)?);
                match syntax.and_then(|syntax| syntax.spec_arguments()) {
                    Some(slots) => self.fill(slots),
                    None => {
                        Err(self
                            .error(token, format!("`OpSpecConstantOp` cannot compute `Op{}`", token.text)))
                    }
                }
            }
            Kind::Named(family) => {
                let word = self.name(token, family)?;
                family
                    .parts(word)
                    .filter_map(|part| family.member(part))
                    .try_for_each(|it| self.fill(it.slots))
            }
        }
    }
}

impl<'a> Assembler<'a, '_> {
    pub(super) fn raw_operands(&mut self) -> Result<(), Reported> {
        std::mem::take(&mut self.rest).iter().try_for_each(|&token| self.raw_operand(token))
    }

    /// A token whose kind is told by its look.
    pub(super) fn raw_operand(&mut self, token: Token<'a>) -> Result<(), Reported> {
        self.is_raw = true;
        match token.text.as_bytes()[0] {
            b'%' => self.id(token),
            b'"' => self.string(token),
            b'!' => self.number(Token { text: &token.text[1..], ..token }, Format::WORD),
            _ if token.text.contains('.') => self.number(token, Format::FLOAT),
            first => self.number(token, Format::Integer { width: 32, is_signed: first == b'-' }),
        }
    }

    fn id(&mut self, token: Token<'a>) -> Result<(), Reported> {
        let Some(name) = token.text.strip_prefix('%').filter(|name| !name.is_empty()) else {
            return Err(self.unexpected(token, "an id such as `%name`"));
        };
        let number = own_number(name).unwrap_or_else(|| {
            *self.numbers.entry(name).or_insert_with(|| {
                self.out.labels.push(name);
                self.out.first_labelled + self.out.labels.len() as u32 - 1
            })
        });
        self.push(number, token.span);
        Ok(())
    }

    fn string(&mut self, token: Token<'_>) -> Result<(), Reported> {
        let mut bytes = match token.string() {
            Some(bytes) if bytes.contains(&0) => {
                return Err(self.error(token, "a string cannot hold a zero byte".into()));
            }
            Some(bytes) => bytes,
            None if token.text.starts_with('"') => {
                let quote = Token { span: Span::new(token.span.start, token.span.start + 1), ..token };
                return Err(self.error(quote, "this string has no closing quote".into()));
            }
            None => return Err(self.unexpected(token, "a string in quotes")),
        };
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        bytes.as_chunks().0.iter().for_each(|&word| self.push(u32::from_le_bytes(word), token.span));
        Ok(())
    }

    fn number(&mut self, token: Token<'_>, format: Format) -> Result<(), Reported> {
        let Some(bits) = format.parse(token.text) else {
            return Err(match format {
                Format::Integer { width, is_signed: true } => {
                    self.unexpected(token, format_args!("a signed integer of {width} bits"))
                }
                Format::Integer { width, .. } => {
                    self.unexpected(token, format_args!("an unsigned integer of {width} bits"))
                }
                _ => self.unexpected(token, "a number that its floating-point type can hold"),
            });
        };
        [bits as u32, (bits >> 32) as u32][..format.words()]
            .iter()
            .for_each(|&word| self.push(word, token.span));
        Ok(())
    }

    /// A constant's type and a switch's selector are both the word after the opcode.
    fn typed_number(&mut self, token: Token<'_>) -> Result<(), Reported> {
        match self.meanings.get(&self.out.words[self.start + 1]) {
            Some(&Meaning::Number(format)) => self.number(token, format),
            _ => Err(self.error(
                token,
                "this number needs an integer or floating-point type, defined before it".into(),
            )),
        }
    }

    /// An enumerant, or the names of a mask with `|` between them.
    fn name(&mut self, token: Token<'_>, family: Family) -> Result<u32, Reported> {
        let (mut word, mut start) = (0, token.span.start);
        for name in token.text.splitn(if family.is_mask() { usize::MAX } else { 1 }, '|') {
            let span = Span::new(start, start + name.len() as u32);
            word |= family.number(name).ok_or_else(|| self.unknown(span, "", name, family))?;
            start = span.end + 1;
        }
        self.push(word, token.span);
        Ok(word)
    }

    fn extended(&mut self, token: Token<'_>) -> Result<(), Reported> {
        let Some(&Meaning::Set(set)) = self.out.words.last().and_then(|import| self.meanings.get(import))
        else {
            return Err(self.error(token, "the id before this must be an earlier `OpExtInstImport`".into()));
        };
        match set.family.filter(|_| !token.text.starts_with(|first: char| first.is_ascii_digit())) {
            Some(family) => _ = self.name(token, family)?,
            None => self.number(token, Format::WORD)?,
        }
        self.fill(self.out.words.last().and_then(|&number| set.slots(number)).unwrap_or(ANY_IDS))
    }
}
