//! Messages to the user: errors, warnings, and the remarks that passes make.

use crate::{Span, limits, named_enum};

named_enum! {
    /// How bad a [`Diagnostic`] is.
    pub enum Severity {
        Warning = "warning",
        Error = "error",
    }
}

/// More about a [`Diagnostic`]: a second place, or advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The place that the note speaks of, or [`Span::NONE`].
    pub span: Span,
    /// The words.
    pub message: String,
}

/// An edit that probably mends a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What the edit does, as an imperative in lower case.
    pub title: String,
    /// The text to replace; empty for an insertion.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
}

/// An error or a warning. Messages start in lower case, have no full stop, and put code in backquotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the compile.
    pub severity: Severity,
    /// The text at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// Related places and advice.
    pub notes: Vec<Note>,
    /// The likely fix, where one is evident.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// Adds a note about another place.
    pub fn note_at(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    /// Adds a note that has no place of its own.
    pub fn note(&mut self, message: impl Into<String>) -> &mut Self {
        self.note_at(Span::NONE, message)
    }

    /// Offers to replace the text under `span`.
    pub fn fix(&mut self, title: impl Into<String>, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fix = Some(Fix { title: title.into(), span, replacement: replacement.into() });
        self
    }
}

/// The diagnostics of one compile. Past [`limits::DIAGNOSTICS`] of a severity, one message stands for the rest.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    counts: [usize; 2],
    dropped: Option<Diagnostic>,
}

impl Diagnostics {
    /// Reports an error.
    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Severity::Error, span, message.into())
    }

    /// Reports a warning.
    #[cold]
    pub fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report(Severity::Warning, span, message.into())
    }

    /// Reports an error or a warning.
    #[cold]
    pub fn report(&mut self, severity: Severity, span: Span, message: String) -> &mut Diagnostic {
        self.push(Diagnostic { severity, span, message, notes: Vec::new(), fix: None })
    }

    /// Adds a diagnostic that was made elsewhere.
    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let count = &mut self.counts[diagnostic.severity as usize];
        *count += 1;
        if *count <= limits::DIAGNOSTICS {
            return self.kept.push_mut(diagnostic);
        }
        if *count == limits::DIAGNOSTICS + 1 {
            let Diagnostic { severity, span, .. } = diagnostic;
            let message = format!("more than {} {severity}s; the rest are not shown", limits::DIAGNOSTICS);
            self.kept.push(Diagnostic { severity, span, message, notes: Vec::new(), fix: None });
        }
        self.dropped.insert(diagnostic)
    }

    /// How many errors were reported.
    pub fn error_count(&self) -> usize {
        self.counts[Severity::Error as usize]
    }

    /// Whether any error was reported.
    pub fn has_errors(&self) -> bool {
        self.error_count() > 0
    }

    /// Whether further errors are dropped, so that work on notes and fixes would be wasted.
    pub fn is_full(&self) -> bool {
        self.error_count() >= limits::DIAGNOSTICS
    }

    /// The diagnostics in the order that they were reported.
    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.kept
    }

    /// The diagnostics in source order.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        crate::sort_by_key(&mut self.kept, |diagnostic| diagnostic.span.start.into());
        self.kept
    }
}

/// One change that a pass made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The source of what was changed.
    pub span: Span,
    /// What was done.
    pub message: String,
}

/// The candidate that `name` is most likely a misspelling of, if any is near enough.
pub fn closest_name<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let allowed = (name.len() / 3).min(3);
    candidates
        .filter(|known| *known != name && known.len().abs_diff(name.len()) <= allowed)
        .filter(|known| known.len() <= LONGEST_COMPARED)
        .map(|known| {
            (if known.eq_ignore_ascii_case(name) { 0 } else { strsim::osa_distance(name, known) }, known)
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, known)| known)
}
