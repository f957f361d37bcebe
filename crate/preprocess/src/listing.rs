//! Prints a preprocessed shader as text that compiles again, keeping the user's lines and indentation.

use shaderlens_base::{Listing, Sources, Span};

use crate::scan::first_token;
use crate::{Directive, DirectiveKind, Preprocessed, Punct, Token, TokenKind};

/// The most bytes of indentation or of invalid text that are copied, which keeps the listing linear in the tokens.
const LONGEST_COPY: usize = 128;

impl Preprocessed {
    /// The text after preprocessing, with each token mapped to its source.
    pub fn listing(&self, sources: &Sources) -> Listing {
        let mut printer =
            Printer { shader: self, sources, listing: Listing::default(), previous: None, read_to: 0 };
        printer.directive_line(&format!("#version {}", self.version), self.version_span.unwrap_or_default());
        // An `#extension` of Shadertoy code stands after the prelude, where it would not compile.
        let hoisted = self.shadertoy.is_some();
        let mut directives = self.directives.iter().peekable();
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some(&directive) =
                directives.next_if(|next| hoisted || next.before_token as usize <= index)
            {
                printer.directive(directive);
            }
            printer.token(token);
        }
        printer.listing
    }
}

struct Printer<'p> {
    shader: &'p Preprocessed,
    sources: &'p Sources,
    listing: Listing,
    /// The last token on the current line, and where its text starts.
    previous: Option<(Token, usize)>,
    /// The end of the source that the tokens so far came from.
    read_to: u32,
}

impl Printer<'_> {
    fn directive(&mut self, directive: Directive) {
        let names = &self.shader.names;
        let text = match directive.kind {
            DirectiveKind::Extension { name, behavior, .. } => {
                format!("#extension {} : {behavior}", &names[name])
            }
            DirectiveKind::Pragma(text) => format!("#pragma {}", &names[text]),
        };
        self.directive_line(text.trim_end_matches([' ', '\\']), directive.span);
    }

    fn directive_line(&mut self, text: &str, source: Span) {
        self.end_line();
        let start = self.listing.offset();
        self.listing.text.push_str(text);
        self.listing.mark(start, source);
        self.listing.text.push('\n');
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.listing.text.push('\n');
        }
    }

    fn token(&mut self, token: Token) {
        let names = &self.shader.names;
        let (quote, spelling) = match token.kind {
            TokenKind::Name(symbol) | TokenKind::Number(symbol) => ("", &names[symbol]),
            TokenKind::String(symbol) => ("\"", &names[symbol]),
            TokenKind::Punct(punct) => ("", punct.name()),
            TokenKind::Invalid => {
                let text = self.sources.text(token.span);
                ("", &text[..text.floor_char_boundary(LONGEST_COPY)])
            }
            TokenKind::End => return self.end_line(),
        };
        self.space_before(token);
        let mut start = self.listing.text.len();
        self.listing.text.extend([quote, spelling, quote]);
        if let Some((_, left)) = self.previous
            && left + first_token(&self.listing.text[left..]).1 > start
        {
            self.listing.text.insert(start, ' ');
            start += 1;
        }
        self.listing.mark(start as u32, token.span);
        self.previous = Some((token, start));
    }

    fn space_before(&mut self, token: Token) {
        let Some((file, range)) = self.sources.locate(token.span) else { return };
        let file = &self.sources[file];
        let same_file = file.span().contains(Span::at(self.read_to));
        let read_to = if same_file { (self.read_to - file.start) as usize } else { 0 };
        self.read_to = if same_file { self.read_to.max(token.span.end) } else { token.span.end };
        match file.text.get(read_to..range.start) {
            Some(gap) if !same_file || gap.contains(['\n', '\r']) => self.start_line(gap, same_file),
            Some("") => {}
            Some(_) => self.listing.text.push(' '),
            None if self.previous.is_some_and(|(left, _)| reads_better_apart(left, token)) => {
                self.listing.text.push(' ')
            }
            None => {}
        }
    }

    /// Starts a line as the source does at the end of `gap`. One blank line stands for any number.
    fn start_line(&mut self, gap: &str, keep_blank_lines: bool) {
        let (earlier, line) = gap.rsplit_once(['\n', '\r']).unwrap_or(("", gap));
        let has_blank_line = || earlier.split('\n').skip(1).any(|line| line.trim().is_empty());
        if keep_blank_lines && self.previous.is_some() && has_blank_line() {
            self.listing.text.push('\n');
        }
        self.end_line();
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        self.listing.text.push_str(&line[..indent.min(LONGEST_COPY)]);
    }
}

/// The spacing inside a macro's expansion, where the source does not tell.
fn reads_better_apart(left: Token, right: Token) -> bool {
    use Punct::*;
    let opens = right.is(LeftParen) || right.is(LeftBracket);
    let clings = [RightParen, RightBracket, Comma, Semicolon, Dot].into_iter().any(|punct| right.is(punct));
    !(clings
        || left.is(LeftParen)
        || left.is(LeftBracket)
        || left.is(Dot)
        || (opens && left.name().is_some()))
}
