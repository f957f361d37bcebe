//! `#version`. A faulty one still sets the version that was most likely meant, so that it is the only error.

use shaderlens_base::{Profile, Span, Version};

use crate::directive::Line;
use crate::lexer::Kind;
use crate::preprocessor::Preprocessor;

impl Preprocessor<'_, '_> {
    pub fn version(&mut self, line: Line<'_>) {
        if let Some(first) = self.version_span {
            let error = self.diagnostics.error(line.span, "a shader can have only one `#version`");
            error.note_at(first, "the first is here").fix("remove this one", line.span, "");
            return;
        }
        self.version_span = Some(line.span);
        if let Some(version) = self.version_number(line) {
            self.version = self.with_profile(version, line);
            self.check_version_placement(line.span);
        }
    }

    fn version_number(&mut self, line: Line<'_>) -> Option<Version> {
        let spelling = match line.operands.first().map(|operand| operand.kind) {
            Some(Kind::Number(number)) => &self.names[number],
            _ => "",
        };
        let parse =
            |digits: &str| digits.parse().ok().filter(|_| digits.len() == 3).and_then(Version::from_number);
        if let Some(version) = parse(spelling) {
            return Some(version);
        }
        // `300es`, `3.30` and `4.5` are near enough.
        let digits: String = spelling.chars().filter(char::is_ascii_digit).collect();
        let meant = parse(&format!("{digits:0<3}"));
        let message = match spelling {
            "" => "`#version` needs a number, as in `#version 300 es` or `#version 450`".to_owned(),
            _ => format!("there is no GLSL version `{spelling}`"),
        };
        let list = |numbers: &[u16]| numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(", ");
        let (es, desktop) = (list(Version::ES_NUMBERS), list(Version::DESKTOP_NUMBERS));
        let error = self.stop(line.place(0), message);
        error.note(format!("GLSL ES has the versions {es}; desktop GLSL has {desktop}"));
        if let Some(meant) = meant {
            error.fix(format!("write `#version {meant}`"), line.span, format!("#version {meant}"));
        }
        None
    }

    fn with_profile(&mut self, version: Version, line: Line<'_>) -> Version {
        let number = version.number;
        let written = line.name(1).map(|name| &self.names[name]);
        let message = match (written, written.and_then(Profile::from_name)) {
            (None, _) if version.at_least(300, 0) => {
                format!("version {number} is GLSL ES, so it needs `es` after it")
            }
            (None, _) => {
                self.expect_end(line, 1);
                return version;
            }
            (_, Some(profile))
                if version.at_least(300, 150) && version.is_es() == (profile == Profile::Es) =>
            {
                self.expect_end(line, 2);
                return Version { number, profile };
            }
            (Some(word), _) if version.at_least(300, 150) => {
                format!("version {number} has no profile `{word}`")
            }
            (Some(_), _) => format!("version {number} takes no profile"),
        };
        let mended = format!("#version {version}");
        self.diagnostics.error(line.span, message).fix(format!("write `{mended}`"), line.span, mended);
        version
    }

    fn check_version_placement(&mut self, span: Span) {
        if self.file.id != self.setup.main {
            self.diagnostics
                .error(span, "`#version` must be in the shader itself, not in a file that it includes");
            return;
        }
        let directive = format!("#version {}", self.version);
        let file = &self.sources[self.file.id];
        let before = file.text[..(span.start - file.start) as usize].trim_start_matches('\u{feff}');
        let message = if self.file.directives_seen > 1 || self.tokens.len() > self.file.first_token {
            "`#version` must come before everything but comments".to_owned()
        } else if self.version.at_least(300, 0) && before.contains(['\n', '\r']) {
            let what = if before.trim().is_empty() { "a blank line" } else { "a comment" };
            format!("`{directive}` must be on the very first line, but {what} comes before it")
        } else {
            return;
        };
        let moved = format!("{directive}\n{}", before.trim());
        let replaced = Span::new(span.start - before.len() as u32, span.end);
        self.diagnostics.error(span, message).fix("move it to the first line", replaced, moved.trim_end());
    }
}
