//! Messages for characters that GLSL does not have, most of which come from copying code out of a document.

use shaderlens_base::{Diagnostic, FileId, Severity, Sources, Span};

use crate::preprocessor::Preprocessor;

/// Whether `character` looks like a space, or like nothing, but is not GLSL's white space.
pub(crate) fn is_odd_space(character: char) -> bool {
    !character.is_ascii() && (character.is_whitespace() || is_invisible(character))
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// What to call a character, and the one that it stands in for.
fn lookalike(character: char) -> Option<(&'static str, char)> {
    Some(match character {
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", '"'),
        '‐'..='―' => ("a dash", '-'),
        '−' => ("a typographic minus", '-'),
        '×' | '∗' | '·' => ("a multiplication sign", '*'),
        '÷' => ("a division sign", '/'),
        '\u{37e}' => ("a Greek question mark", ';'),
        '！'..='～' => ("a full-width character", char::from_u32(character as u32 - 0xfee0)?),
        _ => return None,
    })
}

impl Preprocessor<'_, '_> {
    /// UTF-16 without its mark would otherwise get an error for each of its characters.
    pub fn check_not_utf16(&mut self, id: FileId) {
        let file = &self.sources[id];
        if file.text.bytes().take(2).any(|byte| byte == 0) {
            self.stop(
                Span::at(file.start),
                "this file starts with a zero byte, which no GLSL has".to_owned(),
            )
            .note("if it is UTF-16, save it as UTF-8 or with a byte-order mark");
        }
    }

    pub fn report_stray(&mut self, character: char, span: Span) {
        let code = format!("U+{:04X}", character as u32);
        let message = match (character, lookalike(character)) {
            (_, Some(meaning)) => {
                return name_lookalike(self.diagnostics.error(span, ""), character, meaning, self.sources);
            }
            ('"', _) => "this string has no closing `\"` on its line".to_owned(),
            ('\\', _) => "`\\` joins lines only when it is the very last character of its line".to_owned(),
            ('#', _) if self.sources.text(span).starts_with('#') => {
                "`#` can stand only at the start of a line, as part of a directive".to_owned()
            }
            ('#', _) => "GLSL has no `#` operator to make a string of a macro's argument".to_owned(),
            ('`', _) => "a backquote is not part of GLSL".to_owned(),
            _ if character.is_control() => format!("the control character {code} is not part of GLSL"),
            _ if character.is_ascii() => format!("`{character}` is not part of GLSL"),
            _ => format!("`{character}` ({code}) is not ASCII, so it can stand only in a comment"),
        };
        self.diagnostics.error(span, message);
    }

    pub fn report_odd_spaces(&mut self) {
        let spaces = std::mem::take(&mut self.file.lexer.odd_spaces);
        if let Some(&first) = spaces.first() {
            name_odd_spaces(self.diagnostics.error(first, ""), &spaces, self.sources);
        }
    }
}

/// For a language whose reader does not know such characters: makes the first error that is about one name it.
pub fn explain_pasted(diagnostics: &mut [Diagnostic], sources: &Sources) {
    const LONGEST_WORD: usize = 64;
    let characters = |span: Span| {
        let place = move |(at, found): (usize, char)| {
            let start = span.start + at as u32;
            (Span::new(start, start + found.len_utf8() as u32), found)
        };
        sources.text(span).char_indices().map(place)
    };
    for error in diagnostics.iter_mut().filter(|found| found.severity == Severity::Error) {
        let mut word =
            characters(error.span).take(LONGEST_WORD).take_while(|&(_, found)| !matches!(found, ' ' | '"'));
        let Some((span, character)) =
            word.find(|&(_, found)| is_odd_space(found) || lookalike(found).is_some())
        else {
            continue;
        };
        (error.span, error.notes) = (span, Vec::new());
        if let Some(meaning) = lookalike(character) {
            return name_lookalike(error, character, meaning, sources);
        }
        let spaces = characters(Span::new(span.start, u32::MAX)).filter(|&(_, found)| is_odd_space(found));
        return name_odd_spaces(error, &Vec::from_iter(spaces.map(|(span, _)| span)), sources);
    }
}

fn name_lookalike(error: &mut Diagnostic, character: char, (name, meant): (&str, char), sources: &Sources) {
    error.message = format!("`{character}` is {name} (U+{:04X}), not `{meant}`", character as u32);
    // A character from a macro's body has the range of the invocation, which a fix must not replace.
    if sources.text(error.span).starts_with(character) {
        let (replaced, mended) = with_partner(error.span, meant, sources);
        error.fix(format!("write `{meant}`"), replaced, mended);
    }
}

/// What to replace so that `meant` stands at `span`. A quote takes its partner along, since a string that is
/// mended at one end only has no other.
fn with_partner(span: Span, meant: char, sources: &Sources) -> (Span, String) {
    const LONGEST_STRING: usize = 256;
    let after = sources.text(Span::new(span.end, u32::MAX));
    let mut line =
        after.char_indices().take(LONGEST_STRING).take_while(|&(_, next)| meant == '"' && next != '\n');
    match line.find(|&(_, next)| lookalike(next).is_some_and(|(_, plain)| plain == '"')) {
        Some((at, partner)) => {
            let end = span.end + (at + partner.len_utf8()) as u32;
            (Span::new(span.start, end), format!("\"{}\"", &after[..at]))
        }
        None => (span, meant.into()),
    }
}

/// One message and one fix serve for all of a file's odd spaces, since a pasted shader has hundreds.
fn name_odd_spaces(error: &mut Diagnostic, spaces: &[Span], sources: &Sources) {
    let character = sources.text(error.span).chars().next().unwrap_or_default();
    let name = match character {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        _ if is_invisible(character) => "an invisible character",
        _ => "a typographic space",
    };
    let (mut mended, mut copied) = (String::new(), error.span.start);
    for space in spaces {
        mended.push_str(sources.text(Span::new(copied, space.start)));
        mended.extend(sources.text(*space).chars().filter(|&odd| !is_invisible(odd)).map(|_| ' '));
        copied = space.end;
    }
    error.message = format!("this is {name} (U+{:04X}), which code cannot hold", character as u32);
    error.fix("use ordinary spaces", Span::new(error.span.start, copied), mended);
    if spaces.len() > 1 {
        error.note(format!("this file has {} more", spaces.len() - 1));
    }
}
