//! Reads a WGSL file, through the translator, as the stages of a program.

use shaderlens_base::{Listing, Mapping, Span, Stage};
use shaderlens_foreign::{self as foreign, OverrideValue, Problem, Range, ReadRequest};
use shaderlens_read::EntryPoint;

use crate::compile::Driver;
use crate::mend::{lines_to_spans, respell_inequality, wrap_sample_masks};
use crate::translator::translator;
use crate::{Shader, SourceLanguage};

impl Driver<'_> {
    pub(crate) fn read_wgsl(&mut self, file: usize, stage: Option<Stage>) {
        let Some(translator) = translator() else { return };
        let (start, source, options) = (self.now(), &self.request.files[file], &self.request.options);
        let id = self.sources.add(source.name.as_str(), source.text.clone());
        // WGSL has no byte-order mark.
        let text = source.text.trim_start_matches('\u{feff}');
        let base = self.sources[id].start + (source.text.len() - text.len()) as u32;
        let by_id =
            options.constants.iter().map(|constant| (constant.id.to_string(), constant.value.clone()));
        let overrides = by_id.chain(options.overrides.iter().cloned());
        let is_alone = self.task.shaders.len() == 1;
        let read = translator.read_wgsl(&ReadRequest {
            text: text.into(),
            entry: options.entries.first().filter(|_| is_alone && options.entries.len() == 1).cloned(),
            overrides: overrides.map(|(key, value)| OverrideValue { key, value }).collect(),
            outline: self.host.trace.is_some(),
        });

        let mut shader = Shader::of_module(file, SourceLanguage::Wgsl, stage);
        shader.entry_points = read.entry_points.iter().map(entry_point).collect();
        shader.overrides = read.overrides;
        let piece = |&(row, source): &(Range, Range)| Mapping {
            start: row.start,
            end: row.end,
            source: span(base, source),
        };
        let map = read.outline.map.iter().map(piece).filter(|piece| !piece.source.is_none()).collect();
        shader.outline = Some(Listing { text: read.outline.text, map });
        read.problems.iter().for_each(|problem| self.report_problem(problem, base));
        let is_only_checked = options.format.is_none() && !options.picks_entries;
        let chosen = read
            .problems
            .is_empty()
            .then(|| self.choose_entries(&shader.entry_points, stage, is_only_checked, Span::at(base)));
        let Some(chosen) = chosen.flatten() else { return self.shaders.push(shader) };
        for entry in chosen.into_iter().map(|index| &shader.entry_points[index]) {
            let made = read.modules.iter().find(|module| module.entry_point.name == entry.name);
            match shaderlens_read::words(made.map_or(&[], |made| &made.words)) {
                Ok(mut module) => {
                    lines_to_spans(&mut module, text, base);
                    respell_inequality(&mut module);
                    wrap_sample_masks(&mut module);
                    self.add_module(shader.for_entry(entry), module, start);
                }
                Err(error) => {
                    let message =
                        format!("naga's SPIR-V for `{}` is not valid: {}", entry.name, error.message);
                    self.diagnostics.error(Span::at(base), message);
                }
            }
        }
    }

    fn report_problem(&mut self, problem: &Problem, base: u32) {
        let place = problem.labels.first().map_or(Span::NONE, |label| span(base, label.range));
        let place = if place.is_none() { Span::at(base) } else { place };
        let error = self.diagnostics.error(place, problem.message.as_str());
        for (index, label) in problem.labels.iter().enumerate() {
            if !label.message.is_empty() && label.message != problem.message {
                let place = if index == 0 { Span::NONE } else { span(base, label.range) };
                error.note_at(place, label.message.as_str());
            }
        }
        for note in &problem.notes {
            error.note(note.as_str());
        }
    }
}

fn entry_point(entry: &foreign::EntryPoint) -> EntryPoint {
    let stage = match entry.stage {
        foreign::Stage::Vertex => Stage::Vertex,
        foreign::Stage::Fragment => Stage::Fragment,
        foreign::Stage::Compute => Stage::Compute,
    };
    EntryPoint { name: entry.name.clone(), stage: Some(stage) }
}

fn span(base: u32, range: Range) -> Span {
    if range.end == 0 { Span::NONE } else { Span::new(base + range.start, base + range.end) }
}
