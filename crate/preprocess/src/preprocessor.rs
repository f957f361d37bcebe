//! The state of one pass over a shader, and its main loop.

use shaderlens_base::{
    Comment, Diagnostic, Diagnostics, Dialect, Extension, FileId, Interner, Profile, Sources, Span, Stage,
    Version, limits,
};

use crate::conditional::Conditional;
use crate::define::Macros;
use crate::expand::Expander;
use crate::include::Includes;
use crate::lexer::{Kind, Lexeme, Lexer};
use crate::line::Lines;
use crate::{Directive, DirectiveKind, Includer, Options, Preprocessed, Punct, Record, Token, TokenKind};

/// What is settled before a pass starts.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub main: FileId,
    /// The caller's macros, as a file of `#define` lines.
    pub defines: Option<FileId>,
    /// The prelude and epilogue of Shadertoy code.
    pub shadertoy: Option<[FileId; 2]>,
    pub stage: Option<Stage>,
    pub dialect: Option<Dialect>,
    pub default_version: Version,
}

impl Setup {
    pub fn new(sources: &mut Sources, main: FileId, options: &Options<'_>) -> Self {
        let defines = (!options.defines.is_empty()).then(|| {
            let lines = options.defines.iter().map(|define| {
                let (name, body) = define.split_once('=').unwrap_or((define, "1"));
                format!("#define {name} {body}").replace(['\n', '\r'], " ") + " \n"
            });
            sources.add("<defines>", lines.collect::<String>())
        });
        let default_version =
            options.default_version.unwrap_or(Version { number: 100, profile: Profile::Es });
        Self {
            main,
            defines,
            shadertoy: None,
            stage: options.stage,
            dialect: options.dialect,
            default_version,
        }
    }
}

/// A file that is being read.
pub(crate) struct OpenFile {
    pub id: FileId,
    pub lexer: Lexer,
    pub lines: Lines,
    /// How many conditionals were open, and how many tokens had been produced, when the file was opened.
    pub outer_conditionals: usize,
    pub first_token: usize,
    /// How many of its directives have been started.
    pub directives_seen: usize,
}

impl OpenFile {
    fn new(sources: &Sources, id: FileId, outer_conditionals: usize, first_token: usize) -> Self {
        let lexer = Lexer::new(&sources[id]);
        Self { id, lexer, lines: Lines::default(), outer_conditionals, first_token, directives_seen: 0 }
    }
}

pub(crate) struct Preprocessor<'a, 'i> {
    pub sources: &'a mut Sources,
    pub includer: &'a mut Includer<'i>,
    pub setup: Setup,
    /// This pass's own messages, which are dropped if it has to run again.
    pub diagnostics: Diagnostics,

    pub file: OpenFile,
    /// The files that wait for the current one to end, the next one last.
    pub suspended: Vec<OpenFile>,
    pub includes: Includes,
    pub conditionals: Vec<Conditional>,
    pub macros: Macros,
    pub expander: Expander,
    /// Storage for the tokens of a directive.
    pub line: Vec<Lexeme>,

    pub version: Version,
    pub version_span: Option<Span>,
    pub dialect: Dialect,
    /// Whether something was read that Vulkan's dialect would have read differently.
    pub depends_on_dialect: bool,
    /// The `#extension` lines that follow code, each with the index of the next token.
    pub late_extensions: Vec<(Span, usize)>,
    /// The first `#extension` line that enables mesh or ray-tracing stages.
    pub foreign_stage_extension: Option<Span>,
    pub first_continuation: Option<Span>,
    /// Whether an error has made it pointless to go on.
    pub stopped: bool,

    pub names: Interner,
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    /// Until the pass ends, `before` holds the index of the next token.
    comments: Vec<Comment>,
    pub record: Record,
}

impl<'a, 'i> Preprocessor<'a, 'i> {
    pub fn new(sources: &'a mut Sources, includer: &'a mut Includer<'i>, setup: Setup) -> Self {
        let size = sources[setup.main].text.len().min(1 << 17);
        let symbols = 56 + size / 100;
        Self {
            file: OpenFile::new(sources, setup.main, 0, 0),
            sources,
            includer,
            setup,
            diagnostics: Diagnostics::default(),
            suspended: Vec::new(),
            includes: Includes::default(),
            conditionals: Vec::new(),
            macros: Macros::with_capacity(symbols),
            expander: Expander::default(),
            line: Vec::new(),
            version: setup.default_version,
            version_span: None,
            dialect: setup.dialect.unwrap_or(Dialect::Gl),
            depends_on_dialect: false,
            late_extensions: Vec::new(),
            foreign_stage_extension: None,
            first_continuation: None,
            stopped: false,
            names: Interner::with_capacity(symbols),
            tokens: Vec::with_capacity((size / 2).min(1024 + size / 10) + 1),
            directives: Vec::new(),
            comments: Vec::new(),
            record: Record::default(),
        }
    }

    pub fn run(&mut self) {
        let Setup { main, defines, shadertoy, .. } = self.setup;
        self.charge_file(main, Span::at(self.sources[main].start));
        for before in [defines, shadertoy.map(|[prelude, _]| prelude)].into_iter().flatten() {
            self.open(before);
            self.read_files(1);
        }
        self.file.first_token = self.tokens.len();
        self.read_files(0);
        if let Some([_, epilogue]) = shadertoy.filter(|_| !self.stopped) {
            self.record_epilogue(epilogue);
            self.open(epilogue);
            self.read_files(1);
        }
    }

    /// Suspends the current file and goes on in another.
    pub fn open(&mut self, id: FileId) {
        let file = OpenFile::new(self.sources, id, self.conditionals.len(), self.tokens.len());
        self.suspended.push(std::mem::replace(&mut self.file, file));
    }

    /// Reads to the end of the file that has `depth` files waiting for it.
    fn read_files(&mut self, depth: usize) {
        while !self.stopped {
            self.file.lexer.copy_plain_tokens(&mut self.names, &mut self.macros, &mut self.tokens);
            let lexeme = self.file.lexer.next(&mut self.names);
            match lexeme.kind {
                Kind::Name(_) => self.expand_and_emit(lexeme),
                Kind::Comment => self.comment(lexeme.span),
                Kind::Punct(Punct::Hash) if self.file.lexer.hash_starts_line() => self.directive(lexeme.span),
                Kind::End => {
                    let was_last = self.suspended.len() == depth;
                    self.close_file();
                    if was_last {
                        return;
                    }
                }
                _ => self.emit(lexeme),
            }
        }
    }

    pub fn emit(&mut self, Lexeme { kind, span }: Lexeme) {
        let kind = match kind {
            Kind::Name(name) | Kind::Spent(name) => TokenKind::Name(name),
            Kind::Number(number) => TokenKind::Number(number),
            Kind::String(text) => TokenKind::String(text),
            Kind::Punct(Punct::Hash | Punct::HashHash) => {
                self.report_stray('#', span);
                TokenKind::Invalid
            }
            Kind::Punct(punct) => TokenKind::Punct(punct),
            Kind::Stray(character) => {
                self.report_stray(character, span);
                TokenKind::Invalid
            }
            Kind::Comment | Kind::End | Kind::Parameter(_) | Kind::EndOfMacro(_) => return,
        };
        self.tokens.push(Token { kind, span });
    }

    pub fn comment(&mut self, span: Span) {
        let previous = self.tokens.last().filter(|_| !self.file.lexer.comment_starts_line());
        let after = previous.map(|token| token.span.end);
        self.comments.push(Comment { span, after, before: self.tokens.len() as u32 });
    }

    fn close_file(&mut self) {
        if let Some(span) = self.file.lexer.unclosed_comment {
            self.diagnostics.error(span, "this comment is never closed with `*/`");
            self.conditionals.truncate(self.file.outer_conditionals);
        }
        self.report_open_conditionals();
        self.report_odd_spaces();
        self.first_continuation = self.first_continuation.or(self.file.lexer.first_continuation);
        if let Some(outer) = self.suspended.pop() {
            self.file = outer;
        }
    }

    /// Reports an error after which the rest of the shader would only give misleading ones.
    pub fn stop(&mut self, span: Span, message: String) -> &mut Diagnostic {
        self.stopped = true;
        self.diagnostics.error(span, message)
    }

    /// Whether an `#extension` line that was kept names `wanted`.
    pub fn names_extension(&self, wanted: Extension) -> bool {
        self.directives.iter().any(|directive| {
            matches!(directive.kind, DirectiveKind::Extension { extension, .. } if extension == Some(wanted))
        })
    }

    /// Settles the dialect, and returns the setup for another pass if this one read the shader wrongly.
    pub fn revised_setup(&mut self) -> Option<Setup> {
        if let Some(setup) = self.shadertoy_setup() {
            return Some(setup);
        }
        if self.setup.dialect.is_none() && (self.dialect == Dialect::Vulkan || self.uses_vulkan()) {
            self.dialect = Dialect::Vulkan;
            return self.depends_on_dialect.then_some(Setup { dialect: Some(Dialect::Vulkan), ..self.setup });
        }
        None
    }

    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Preprocessed {
        self.check_foreign_stage();
        self.check_extension_placement();
        self.check_continuations();
        let span = self.sources[self.setup.main].span();
        let stage = self.setup.stage.unwrap_or_else(|| self.detect_stage(Span::at(span.start)));
        if self.stopped {
            self.tokens.clear();
            self.comments.clear();
            self.directives.iter_mut().for_each(|directive| directive.before_token = 0);
        }
        self.tokens.push(Token { kind: TokenKind::End, span: Span::at(span.end) });
        for comment in &mut self.comments {
            comment.before = self.tokens[comment.before as usize].span.start;
        }
        for diagnostic in self.diagnostics.as_slice() {
            diagnostics.push(diagnostic.clone());
        }
        let Self { version, version_span, dialect, names, tokens, directives, comments, record, .. } = self;
        let shadertoy = self.setup.shadertoy;
        Preprocessed {
            version,
            version_span,
            stage,
            dialect,
            span,
            names,
            tokens,
            directives,
            comments,
            record,
            shadertoy,
        }
    }

    fn check_continuations(&mut self) {
        if let Some(span) = self.first_continuation
            && !self.version.at_least(300, 420)
            && !self.names_extension(Extension::Pack420)
        {
            let message = format!("`#version {}` has no line continuation with `\\`", self.version);
            self.diagnostics
                .warning(span, message)
                .note("the lines are joined here, as most drivers join them");
        }
    }

    /// Counts a file towards [`limits::SOURCE_BYTES`], on behalf of the text at `span`.
    pub fn charge_file(&mut self, id: FileId, span: Span) {
        self.includes.bytes += self.sources[id].text.len();
        if self.includes.bytes > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            self.stop(
                span,
                format!("the shader and the files it includes are larger than the limit of {limit} MiB"),
            );
        } else {
            self.check_not_utf16(id);
        }
    }
}
