//! Shows errors and warnings on standard error, each with an excerpt of its line.

use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use shaderlens_base::{Arena, Diagnostic, FileId, Fix, Severity, Sources, Span};

use crate::terminal::{self, printable};

/// Bytes of a line that are shown on each side of a range. Minified shaders are all one line.
const MARGIN: usize = 80;

/// Bytes of a range that are shown.
const LONGEST_RANGE: usize = 80;

/// Bytes of a message that are shown. A message can quote a name of any length.
const LONGEST_MESSAGE: usize = 1000;

/// Shows an error that has no place in a shader.
pub fn error(message: &str) {
    terminal::say(&render(&[Group::with_title(Level::ERROR.primary_title(shortened(message)))]));
}

/// Shows a warning that has no place in a shader.
pub fn warning(message: &str) {
    terminal::say(&render(&[Group::with_title(Level::WARNING.primary_title(shortened(message)))]));
}

/// The system's words for `error`, without its number and fit to follow a colon.
pub fn describe(error: &io::Error) -> String {
    let mut words = error.to_string();
    words.truncate(words.find(" (os error").unwrap_or(words.len()));
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    words
}

/// Shows the diagnostics of a compile.
pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    let mut lines = Lines::new(sources);
    for diagnostic in diagnostics {
        terminal::say(&(render(&groups(diagnostic, &mut lines)) + "\n"));
    }
}

fn render(groups: &[Group<'_>]) -> String {
    let renderer = if terminal::has_colour() { Renderer::styled() } else { Renderer::plain() };
    // Excerpts are already short, so the renderer is never to cut them.
    renderer.term_width(usize::from(u16::MAX)).render(groups) + "\n"
}

fn groups(diagnostic: &Diagnostic, lines: &mut Lines<'_>) -> Vec<Group<'static>> {
    let Diagnostic { severity, span, message, notes, fix } = diagnostic;
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut main = match lines.excerpt(*span) {
        Some(excerpt) => excerpt.group(level, severity.name(), message, AnnotationKind::Primary),
        None => Group::with_title(level.primary_title(shortened(message))),
    };
    let mut others = Vec::new();
    for note in notes {
        match lines.excerpt(note.span) {
            Some(excerpt) => {
                others.push(excerpt.group(Level::NOTE, "note", &note.message, AnnotationKind::Context))
            }
            None => main = main.element(Level::NOTE.message(shortened(&note.message))),
        }
    }
    others.extend(fix.as_ref().map(|fix| fix_group(fix, lines)));
    others.insert(0, main);
    others
}

fn fix_group(fix: &Fix, lines: &mut Lines<'_>) -> Group<'static> {
    let group = Group::with_title(Level::HELP.secondary_title(shortened(&fix.title)));
    let is_short = |text: &str| text.len() <= LONGEST_RANGE && !text.contains(['\n', '\r']);
    let fits = is_short(&fix.replacement) && is_short(lines.sources.text(fix.span));
    match lines.excerpt(fix.span).filter(|_| fits) {
        Some(Excerpt { line, text, range, .. }) => group.element(
            Snippet::source(text).line_start(line).patch(Patch::new(range, printable(&fix.replacement))),
        ),
        None => group,
    }
}

/// The start and end of a long message, and all of any other.
pub fn shortened(message: &str) -> String {
    if message.len() <= LONGEST_MESSAGE {
        return printable(message);
    }
    let head = &message[..message.floor_char_boundary(LONGEST_MESSAGE / 4)];
    let tail = &message[message.ceil_char_boundary(message.len() - LONGEST_MESSAGE / 4)..];
    printable(&format!("{head}...{tail}"))
}

/// The part of a line around a range.
struct Excerpt {
    path: String,
    line: usize,
    column: usize,
    text: String,
    range: Range<usize>,
}

impl Excerpt {
    /// The excerpt under a line such as `a.frag:3:7: error: message`, which editors know how to follow.
    fn group(self, level: Level<'static>, word: &str, message: &str, kind: AnnotationKind) -> Group<'static> {
        let Self { path, line, column, text, range } = self;
        let title =
            level.with_name(format!("{path}:{line}:{column}: {word}")).primary_title(shortened(message));
        title.element(Snippet::source(text).line_start(line).annotation(kind.span(range)))
    }
}

/// Finds the lines of spans. A file is indexed when it is first asked about.
pub struct Lines<'a> {
    sources: &'a Sources,
    starts: Arena<FileId, Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, starts: Arena::filled(Vec::new(), sources.files().count()) }
    }

    /// The file's name and the line's number, as `name:line`.
    pub fn place(&mut self, span: Span) -> Option<String> {
        let (file, range) = self.sources.locate(span)?;
        Some(format!("{}:{}", shortened(&self.sources[file].name), self.line(file, range.start).0))
    }

    /// The number of the line that holds byte `offset`, and its range without the line break.
    fn line(&mut self, file: FileId, offset: usize) -> (usize, Range<usize>) {
        let (text, starts) = (&*self.sources[file].text, &mut self.starts[file]);
        if starts.is_empty() {
            let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
            starts.extend([0].into_iter().chain(breaks.map(|(at, _)| at + 1)));
        }
        let number = starts.partition_point(|&start| start <= offset);
        let (start, end) = (starts[number - 1], starts.get(number).copied().unwrap_or(text.len()));
        (number, start..start + text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    fn excerpt(&mut self, span: Span) -> Option<Excerpt> {
        let (file, range) = self.sources.locate(span)?;
        let (line, bounds) = self.line(file, range.start);
        let source = &self.sources[file];
        let whole = &source.text[bounds.clone()];
        let start = whole.floor_char_boundary(range.start - bounds.start);
        let end =
            whole.ceil_char_boundary((range.end - bounds.start).min(start + LONGEST_RANGE).min(whole.len()));
        let (first, last) = (
            whole.floor_char_boundary(start.saturating_sub(MARGIN)),
            whole.floor_char_boundary(end + MARGIN),
        );
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = ellipsis(first > 0).to_owned() + &printable(&whole[first..start]);
        let marked = printable(&whole[start..end]);
        let range = before.len()..before.len() + marked.len();
        let text = before + &marked + &printable(&whole[end..last]) + ellipsis(last < whole.len());
        Some(Excerpt {
            path: shortened(&source.name),
            line,
            column: whole[..start].chars().count() + 1,
            text,
            range,
        })
    }
}
