//! The words of assembly text.

use shaderlens_base::Span;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// For a string, with its quotes and escapes.
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

impl Token<'_> {
    /// The name after `%`.
    pub fn id(&self) -> Option<&str> {
        self.text.strip_prefix('%')
    }

    pub fn is_opcode(&self) -> bool {
        // `OpenCL` is an enumerant.
        self.text
            .strip_prefix("Op")
            .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_uppercase()))
    }

    /// The bytes between the quotes, if this is a whole string.
    pub fn string(&self) -> Option<Vec<u8>> {
        let (mut rest, mut bytes) = (self.text.strip_prefix('"')?.bytes(), Vec::new());
        loop {
            match rest.next()? {
                b'"' => return Some(bytes),
                b'\\' => bytes.push(rest.next()?),
                byte => bytes.push(byte),
            }
        }
    }
}

/// Splits `text`, which lies at `start`, and leaves out its comments.
pub fn tokens(text: &str, start: u32) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(bytes.len() / 8);
    let (mut at, mut starts_line) = (text.len() - text.trim_start_matches('\u{feff}').len(), true);
    let run = |from: usize, goes_on: &dyn Fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&it| goes_on(it)).count()
    };
    while let Some(&first) = bytes.get(at) {
        let end = match first {
            b'"' => string_end(bytes, at),
            b';' => run(at, &|byte| !matches!(byte, b'\n' | b'\r')),
            _ if first == b'=' || first.is_ascii_whitespace() => at + 1,
            _ => run(at, &|byte| !byte.is_ascii_whitespace() && !matches!(byte, b';' | b'=' | b'"')),
        };
        if first != b';' && !first.is_ascii_whitespace() {
            let span = Span::new(start + at as u32, start + end as u32);
            tokens.push(Token { text: &text[at..end], span, starts_line: std::mem::take(&mut starts_line) });
        }
        (at, starts_line) = (end, starts_line || matches!(first, b'\n' | b'\r'));
    }
    tokens
}

fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    at.min(bytes.len())
}
