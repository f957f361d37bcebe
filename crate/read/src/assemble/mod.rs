//! Assembly text to words, in the syntax of spirv-as.

mod number;
mod operands;
mod token;
mod version;

use rustc_hash::FxHashMap;
use shaderlens_base::{Diagnostics, Span, closest_name, limits};
use spirv::Op;

use self::number::Format;
use self::token::Token;
pub use self::version::choose_version;
use crate::decode::{HEADER_WORDS, NEWEST};
use crate::grammar::{self, Family, Member, Operands, Set};

/// A module's words, and where in the text they come from.
pub struct Assembly<'a> {
    pub words: Vec<u32>,
    /// Whether the text says its version.
    pub has_version: bool,
    /// For each word its token, or its whole instruction if it is the first. One more stands for the text's end.
    spans: Vec<Span>,
    /// The ids that have names, in the order of their numbers, and the first such number.
    labels: Vec<&'a str>,
    first_labelled: u32,
}

impl<'a> Assembly<'a> {
    pub fn span(&self, word: usize) -> Span {
        self.spans[word]
    }

    /// The name of the id `number`, unless the text gives it as a number.
    pub fn label(&self, number: u32) -> Option<&'a str> {
        self.labels.get(number.checked_sub(self.first_labelled)? as usize).copied()
    }
}

/// An error has been reported, and the rest of the instruction is skipped.
struct Reported;

/// What later instructions need to know of an id.
#[derive(Clone, Copy)]
enum Meaning {
    /// A type of numbers, or a value of one.
    Number(Format),
    Set(Set),
}

struct Assembler<'a, 'd> {
    out: Assembly<'a>,
    diagnostics: &'d mut Diagnostics,
    numbers: FxHashMap<&'a str, u32>,
    meanings: FxHashMap<u32, Meaning>,
    /// The instruction at hand: its opcode, its result, the tokens that are left, and its first word.
    opcode: Token<'a>,
    result: Option<Token<'a>>,
    rest: &'d [Token<'a>],
    start: usize,
    /// Whether it has had a `!`, after which the grammar no longer says what comes.
    is_raw: bool,
}

/// Assembles `text`, which lies at `start`, or reports each instruction that is misspelt.
pub fn assemble<'a>(text: &'a str, start: u32, diagnostics: &mut Diagnostics) -> Option<Assembly<'a>> {
    let errors = diagnostics.error_count();
    let tokens = token::tokens(text, start);
    let version = version::stated(text, start);
    let highest = tokens.iter().filter_map(|token| own_number(token.id()?)).max().unwrap_or(0);
    let (word, span) = version.unwrap_or((1 << 16 | u32::from(NEWEST.0) << 8, Span::at(start)));
    let out = Assembly {
        words: vec![spirv::MAGIC_NUMBER, word, 0, 0, 0],
        has_version: version.is_some(),
        spans: vec![span; HEADER_WORDS],
        labels: Vec::new(),
        first_labelled: highest + 1,
    };
    let (numbers, meanings) = Default::default();
    let opcode = Token { text: "", span, starts_line: true };
    let mut assembler = Assembler {
        out,
        diagnostics,
        numbers,
        meanings,
        opcode,
        result: None,
        rest: &[],
        start: 0,
        is_raw: false,
    };
    let mut rest = tokens.as_slice();
    while let Some(instruction) = rest.split_off(..instruction_length(rest)).filter(|it| !it.is_empty()) {
        if assembler.instruction(instruction).is_err() && assembler.diagnostics.is_full() {
            break;
        }
    }
    assembler.check_ids(&tokens, errors);
    let mut out = assembler.out;
    out.words[3] = out.first_labelled + out.labels.len() as u32;
    out.spans.push(tokens.last().map_or(Span::at(start), |last| last.span));
    (diagnostics.error_count() == errors).then_some(out)
}

/// The number that the id `name` keeps.
fn own_number(name: &str) -> Option<u32> {
    name.parse().ok().filter(|&number| number < limits::SPIRV_BOUND && !name.starts_with(['0', '+']))
}

/// An instruction runs up to the next, over any number of lines.
fn instruction_length(tokens: &[Token<'_>]) -> usize {
    let has_result = |at: usize| tokens.get(at + 1).is_some_and(|next| next.text == "=");
    let is_start = |&at: &usize| {
        has_result(at) || tokens[at].is_opcode() || tokens[at].starts_line && tokens[at].text.starts_with('!')
    };
    (if has_result(0) { 3 } else { 1 }..tokens.len()).find(is_start).unwrap_or(tokens.len())
}

impl<'a, 'd> Assembler<'a, 'd> {
    fn instruction(&mut self, tokens: &'d [Token<'a>]) -> Result<(), Reported> {
        (self.result, self.opcode, self.rest) = match *tokens {
            [_, equals] if equals.text == "=" => {
                return Err(self.error(equals, "an opcode must follow `=`".into()));
            }
            [result, equals, opcode, ref rest @ ..] if equals.text == "=" => (Some(result), opcode, rest),
            _ => (None, tokens[0], &tokens[1..]),
        };
        let whole = tokens[0].span.to(tokens[tokens.len() - 1].span);
        (self.start, self.is_raw) = (self.out.words.len(), false);
        if self.opcode.text.starts_with('!') && self.result.is_none() {
            self.raw_operand(self.opcode)?;
            self.out.spans[self.start] = whole;
            return self.raw_operands();
        }
        let syntax = self.syntax()?;
        self.push(syntax.number, whole);
        self.fill(syntax.slots)?;
        match self.rest.first() {
            Some(_) if self.is_raw => self.raw_operands()?,
            Some(&extra) => {
                let expected = if extra.starts_line { "an opcode" } else { "the end of the instruction" };
                return Err(self.unexpected(extra, expected));
            }
            None => {}
        }
        let Ok(length) = u16::try_from(self.out.words.len() - self.start) else {
            return Err(
                self.error(self.opcode, "this instruction is longer than the limit of 65535 words".into())
            );
        };
        self.out.words[self.start] |= u32::from(length) << 16;
        self.learn(syntax, tokens);
        Ok(())
    }

    fn syntax(&mut self) -> Result<&'static Member, Reported> {
        let opcode = self.opcode;
        let Some(name) = opcode.text.strip_prefix("Op") else {
            return Err(self.unexpected(opcode, "an opcode"));
        };
        let Some(syntax) = Family::Op.number(name).and_then(grammar::instruction) else {
            return Err(self.unknown(opcode.span, "Op", name, Family::Op));
        };
        match (self.result, syntax.result_position().is_some()) {
            (None, true) => {
                Err(self.error(opcode, format!("`Op{name}` has a result, so it needs `%name =` before it")))
            }
            (Some(result), false) => Err(self.error(result, format!("`Op{name}` has no result"))),
            _ => Ok(syntax),
        }
    }

    /// Notes what the instruction that was just assembled says about numbers and instruction sets.
    fn learn(&mut self, syntax: &Member, tokens: &[Token<'_>]) {
        let learnt = match (Op::from_u32(syntax.number), &self.out.words[self.start + 1..]) {
            (Some(Op::TypeInt), &[id, width, sign]) => {
                Some((id, Meaning::Number(Format::Integer { width, is_signed: sign != 0 })))
            }
            (Some(Op::TypeFloat), &[id, width, ref encoding @ ..]) => {
                Format::of_float(width, encoding.first().copied()).map(|format| (id, Meaning::Number(format)))
            }
            (Some(Op::ExtInstImport), &[id, ..]) => {
                tokens.last().map(|name| (id, Meaning::Set(Set::named(name.text.trim_matches('"')))))
            }
            (_, &[ty, id, ..]) if syntax.arguments().is_some() => self.meanings.get(&ty).map(|&it| (id, it)),
            _ => None,
        };
        self.meanings.extend(learnt);
    }

    /// Reports every id that is not defined, where the decoder would stop at the first.
    fn check_ids(&mut self, tokens: &[Token<'a>], errors_before: usize) {
        let has_raw_instruction = tokens.iter().any(|token| token.starts_line && token.text.starts_with('!'));
        if has_raw_instruction || self.diagnostics.error_count() != errors_before {
            return;
        }
        let definitions = tokens.windows(2).filter(|pair| pair[1].text == "=").map(|pair| pair[0].text);
        let mut known: rustc_hash::FxHashSet<_> = definitions.collect();
        for &token in tokens.iter().filter(|token| token.id().is_some()) {
            if known.insert(token.text) {
                self.error(token, format!("`{}` is not defined", token.text));
            }
        }
    }

    fn push(&mut self, word: u32, span: Span) {
        self.out.words.push(word);
        self.out.spans.push(span);
    }

    fn error(&mut self, token: Token<'_>, message: String) -> Reported {
        self.diagnostics.error(token.span, message);
        Reported
    }

    fn unexpected(&mut self, token: Token<'_>, expected: impl std::fmt::Display) -> Reported {
        let found = token.text.lines().next().unwrap_or_default();
        let found = &found[..found.floor_char_boundary(40)];
        self.error(token, format!("expected {expected}, found `{found}`"))
    }

    /// `family` has no `name`, which the text at `span` has after `prefix`.
    fn unknown(&mut self, span: Span, prefix: &str, name: &str, family: Family) -> Reported {
        let message = match family {
            Family::Op => format!("there is no instruction `Op{name}`"),
            _ => format!("`{name}` is no value of `{family:?}`"),
        };
        let error = self.diagnostics.error(span, message);
        if let Some(near) = closest_name(name, &mut family.names()) {
            error.fix(format!("write `{prefix}{near}`"), span, format!("{prefix}{near}"));
        }
        Reported
    }
}
