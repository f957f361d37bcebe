//! `--trace`: each step that ran, with its remarks and its diff.

use std::fmt::Write;

use clap::builder::styling::{AnsiColor, Style};
use shaderlens_driver::{Compilation, Level, Request, Shader};

use crate::report::{Lines, shortened};
use crate::terminal::{self, printable};

pub fn show(request: &Request, compilation: &Compilation) {
    let mut lines = Lines::new(&compilation.sources);
    let has_colour = terminal::has_colour();
    let style = |style: Style| if has_colour { style } else { Style::new() };
    let bold = style(Style::new().bold());
    for shader in &compilation.shaders {
        let name = crate::stages::stage_name(request, shader);
        let name = shortened(&name);
        for (index, step) in shader.steps.iter().enumerate() {
            let mut text =
                format!("{bold}== {name}: {}{bold:#} ({})\n", step.kind.name(), outcome(shader, index));
            for remark in &step.remarks {
                let place = lines.place(remark.span).map(|place| place + ": ").unwrap_or_default();
                let _ = writeln!(text, "remark: {place}{}", shortened(&remark.message));
            }
            for line in compilation.step_diff(shader, index).unwrap_or_default().text.lines() {
                let colour = style(line_style(line));
                let _ = writeln!(text, "{colour}{}{colour:#}", printable(line));
            }
            terminal::say(&text);
        }
    }
}

fn outcome(shader: &Shader, index: usize) -> String {
    let step = &shader.steps[index];
    let unit = if step.kind.level() == Level::Ast { "nodes" } else { "instructions" };
    let size = match shader.steps[..index].last().filter(|_| step.kind.is_edit()) {
        Some(_) if !step.changed => "no change".to_owned(),
        Some(before) => format!("{} -> {} {unit}", before.size, step.size),
        None => format!("{} {unit}", step.size),
    };
    format!("{size}, {:.3} ms", step.time.as_secs_f64() * 1e3)
}

fn line_style(line: &str) -> Style {
    match line.as_bytes().first() {
        Some(b'-') => AnsiColor::Red.on_default(),
        Some(b'+') => AnsiColor::Green.on_default(),
        Some(b'@') => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
