//! The per-pass check, a slice at a time.

use shaderlens_check::{self as check, Checker, Progress, Reason, Verdict};

use crate::compiled::Compiled;
use crate::types::{CheckSlice, Difference, Mark, NamedValue};

/// Works until `is_late`, but always does something.
pub fn slice(compiled: &Compiled, checker: &mut Checker, is_late: &dyn Fn() -> bool) -> CheckSlice {
    let mut marks = Vec::new();
    loop {
        match checker.advance(&compiled.compilation) {
            Progress::Done => return CheckSlice { marks, is_done: true },
            Progress::Marked(found) => marks.push(mark(compiled, &found)),
            Progress::Working => {}
        }
        if is_late() {
            return CheckSlice { marks, is_done: false };
        }
    }
}

fn mark(compiled: &Compiled, mark: &check::Mark) -> Mark {
    Mark {
        shader: mark.shader as u32,
        step: mark.step as u32,
        verdict: mark.verdict.name(),
        message: mark.verdict.to_string(),
        range: match &mark.verdict {
            Verdict::Unchecked(Reason::Refused(error)) => compiled.offsets.range(error.span),
            _ => None,
        },
        difference: mark.verdict.difference().cloned().map(difference),
    }
}

fn difference(check::Difference { place, before, after, inputs }: check::Difference) -> Difference {
    let inputs = inputs.into_iter().map(|(name, value)| NamedValue { name, value }).collect();
    Difference { place, before, after, inputs }
}
