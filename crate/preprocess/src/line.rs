//! `#line`, and the numbers behind `__LINE__` and `__FILE__`. Messages always name the real place.

use memchr::memchr2_iter;

use crate::directive::Line;
use crate::lexer::Kind;
use crate::preprocessor::Preprocessor;
use crate::scan::line_break_length;

/// One file's numbering. Lines are counted only when asked for, from the place that was last asked about.
#[derive(Default)]
pub(crate) struct Lines {
    counted_to: usize,
    /// The line breaks before `counted_to`, plus what `#line` has added.
    breaks: i64,
    pub source_string: i64,
}

impl Preprocessor<'_, '_> {
    /// The number of the line of the current file that holds `offset`.
    pub fn line_number(&mut self, offset: u32) -> i64 {
        let (file, lines) = (&self.sources[self.file.id], &mut self.file.lines);
        let bytes = file.text.as_bytes();
        let at = (offset.saturating_sub(file.start) as usize).min(bytes.len());
        let (start, end) = (at.min(lines.counted_to), at.max(lines.counted_to));
        let ends_line = |index: &usize| line_break_length(bytes, start + index) == 1;
        let breaks = memchr2_iter(b'\n', b'\r', &bytes[start..end]).filter(ends_line).count() as i64;
        lines.breaks += if at < lines.counted_to { -breaks } else { breaks };
        lines.counted_to = at;
        self.expander.work += if at == start { (end - start) / 64 } else { 0 };
        lines.breaks + 1
    }

    pub fn renumber(&mut self, line: Line<'_>) {
        let Some((number, source_string)) = self.with_expanded(line, false, Self::line_operands) else {
            return;
        };
        // Before desktop 3.30 the number is that of the directive's own line.
        let next_line = number + i64::from(!self.version.at_least(100, 330));
        self.line_number(self.file.lexer.offset());
        self.file.lines.breaks = next_line - 2;
        self.file.lines.source_string = source_string;
    }

    fn line_operands(&mut self, line: Line<'_>) -> Option<(i64, i64)> {
        let (number, at) = self.evaluate(line, 0)?;
        let unchanged = self.file.lines.source_string;
        let (source_string, end) = match line.operands.get(at).map(|operand| operand.kind) {
            None | Some(Kind::String(_)) => (unchanged, at + 1),
            Some(_) => self.evaluate(line, at)?,
        };
        self.expect_end(line, end);
        if [number, source_string].iter().any(|value| !(0..=i32::MAX.into()).contains(value)) {
            self.diagnostics
                .error(line.span, format!("the numbers of `#line` must be from 0 to {}", i32::MAX));
            return None;
        }
        Some((number, source_string))
    }
}
