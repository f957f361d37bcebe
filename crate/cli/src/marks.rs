//! `--check`: the mark of each pass that changed a shader.

use std::fmt::Write;

use shaderlens_check::{Checker, Reason, Verdict};
use shaderlens_driver::{Compilation, Request};

use crate::failure::Failure;
use crate::report::{Lines, shortened};
use crate::terminal;

/// The inputs that are listed under a difference.
const MOST_INPUTS: usize = 24;

/// Shows the marks on standard error, and fails if a pass differs.
pub fn show(request: &Request, compilation: &Compilation) -> Result<(), Failure> {
    let (mut lines, mut text) = (Lines::new(&compilation.sources), String::new());
    let mut culprits = Vec::new();
    for mark in Checker::new(&request.options).finish(compilation) {
        let shader = &compilation.shaders[mark.shader];
        let (file, pass) = (shortened(&request.files[shader.file].name), shader.steps[mark.step].kind.name());
        let place = match &mark.verdict {
            Verdict::Unchanged => continue,
            Verdict::Unchecked(Reason::Refused(error)) => lines.place(error.span),
            _ => None,
        };
        let place = place.map(|place| format!(" ({place})")).unwrap_or_default();
        let _ = writeln!(text, "{file}: {pass}: {}{place}", shortened(&mark.verdict.to_string()));
        if let Verdict::Differs(difference) = &mark.verdict {
            list_inputs(&mut text, &difference.inputs);
            culprits.push(format!("`{pass}` changes what {file} computes"));
        }
    }
    terminal::say(if text.is_empty() {
        "no pass changed anything, so there is nothing to check\n"
    } else {
        &text
    });
    culprits.into_iter().next().map_or(Ok(()), |first| Err(Failure::Input(first)))
}

fn list_inputs(text: &mut String, inputs: &[(String, String)]) {
    for (name, value) in inputs.iter().take(MOST_INPUTS) {
        let _ = writeln!(text, "    with {} = {value}", shortened(name));
    }
    if inputs.len() > MOST_INPUTS {
        text.push_str("    and further inputs\n");
    }
}
