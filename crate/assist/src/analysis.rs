//! Reads the shader that a file is part of, and keeps what the compiler would throw away.

use std::ops::Range;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, FileId, Sources, Span};
use shaderlens_driver::{Request, SourceLanguage};
use shaderlens_preprocess::{IncludeRequest, Options, Preprocessed, Record, Token, TokenKind, preprocess};

/// One shader, read for questions about one of its files.
pub struct Analysis {
    /// The files that were read. The ranges in answers lie in these.
    pub sources: Sources,
    /// The range of the file in question.
    pub(crate) file: Span,
    /// The tokens, with their ranges in the source.
    pub(crate) tokens: Vec<Token>,
    pub(crate) record: Record,
    pub(crate) inclusions: Vec<Inclusion>,
    /// The files that were put around Shadertoy code.
    pub(crate) shadertoy: Option<[FileId; 2]>,
    /// Its ranges count tokens and not bytes: see [`position`].
    pub(crate) ast: Ast,
}

/// An `#include` that found its file.
pub(crate) struct Inclusion {
    /// The text between its quotes.
    pub path: String,
    /// The name of the file that it led to.
    pub name: String,
}

/// The range that the tree has for the token at `index`. Bytes would not do: all of a macro's expansion has one
/// range of them, and they do not tell whether an included declaration comes before a use.
pub(crate) fn position(index: usize) -> Span {
    Span::new(index as u32 + 1, index as u32 + 2)
}

impl Analysis {
    /// Reads the first shader that is or includes `file`. A file that none includes is read as if it were one.
    /// Other languages than GLSL have no analysis.
    pub fn new(request: &Request, file: usize) -> Option<Self> {
        Some(Reading::new(request, file)?.parse())
    }

    /// The tokens that a range in the tree stands for.
    pub(crate) fn tokens_of(&self, span: Span) -> Range<usize> {
        span.start.saturating_sub(1) as usize..span.end.saturating_sub(1) as usize
    }

    /// The source that a range in the tree stands for.
    pub(crate) fn source_of(&self, span: Span) -> Span {
        let tokens = self.tokens.get(self.tokens_of(span)).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or(Span::NONE, |(first, last)| first.span.to(last.span))
    }

    /// The spelling of the token at `index`, if it is a word.
    pub(crate) fn word(&self, index: usize) -> Option<&str> {
        match self.tokens.get(index)?.kind {
            TokenKind::Name(name) => Some(&self.ast[name]),
            _ => None,
        }
    }

    /// The text of the file in question.
    pub(crate) fn text(&self) -> &str {
        self.sources.text(self.file)
    }

    /// Where bytes of that text lie among the sources.
    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.file.start + bytes.start as u32, self.file.start + bytes.end as u32)
    }
}

/// A shader between the preprocessor and the parser.
pub(crate) struct Reading {
    pub sources: Sources,
    pub file: Span,
    pub shader: Preprocessed,
    inclusions: Vec<Inclusion>,
}

impl Reading {
    pub fn new(request: &Request, file: usize) -> Option<Self> {
        let name = &request.files.get(file).filter(|_| request.language() == Ok(SourceLanguage::Glsl))?.name;
        let shaders = request.shaders();
        let own = shaders.iter().copied().find(|&(shader, _)| shader == file);
        let mut candidates = own.into_iter().chain(shaders).chain([(file, None)]);
        candidates.find_map(|(shader, stage)| {
            let options = Options {
                stage,
                dialect: request.options.dialect,
                default_version: request.options.from_version,
                defines: &request.options.defines,
            };
            Self::of_shader(request, shader, &options, name)
        })
    }

    /// Preprocesses one shader, unless that does not read the file called `wanted`.
    fn of_shader(request: &Request, shader: usize, options: &Options<'_>, wanted: &str) -> Option<Self> {
        let (mut sources, mut inclusions) = (Sources::default(), Vec::new());
        let main = sources.add(request.files[shader].name.as_str(), request.files[shader].text.clone());
        let mut includer = |include: IncludeRequest<'_>| {
            // A missing file would end the reading, although the rest of the shader is still worth knowing.
            let Some((name, text)) = request.included(include) else {
                return Ok((format!("<{}>", include.path), "".into()));
            };
            inclusions.push(Inclusion { path: include.path.to_owned(), name: name.clone() });
            Ok((name, text))
        };
        let shader = preprocess(&mut sources, main, options, &mut includer, &mut Diagnostics::default());
        let file = sources.files().find(|(_, source)| source.name == wanted)?.1.span();
        Some(Self { sources, file, shader, inclusions })
    }

    pub fn parse(self) -> Analysis {
        let Self { sources, file, mut shader, inclusions } = self;
        let (tokens, record) = (shader.tokens.clone(), std::mem::take(&mut shader.record));
        shader.tokens.iter_mut().enumerate().for_each(|(index, token)| token.span = position(index));
        shader.directives.iter_mut().for_each(|directive| directive.span = Span::NONE);
        let shadertoy = shader.shadertoy;
        let ast = shaderlens_front::parse(shader, &mut Diagnostics::default());
        Analysis { sources, file, tokens, record, inclusions, shadertoy, ast }
    }
}

/// The run of letters, digits and underscores that `offset` is in or touches.
pub(crate) fn word_around(text: &str, offset: usize) -> Range<usize> {
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (before, after) = text.as_bytes().split_at(text.floor_char_boundary(offset));
    before.len() - before.iter().rev().take_while(is_letter).count()
        ..before.len() + after.iter().take_while(is_letter).count()
}

/// Where the line starts that `offset` is on.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)
}
