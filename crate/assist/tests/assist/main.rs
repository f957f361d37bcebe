//! Questions are asked at the `|` in a shader's text.

mod complete;
mod definition;
mod fixes;
mod glossary;
mod hover;

use shaderlens_assist::Analysis;
use shaderlens_driver::{File, Request};

const HEAD: &str = "#version 300 es\nprecision mediump float;\n";

/// The request for `files` without their `|`, and the file and offset at which that stood.
fn caret_in(files: &[(&str, &str)]) -> (Request, usize, usize) {
    let mut places = files.iter().enumerate().filter_map(|(file, (_, text))| Some((file, text.find('|')?)));
    let (file, offset) = places.next().unwrap_or_default();
    let plain = |(name, text): &(&str, &str)| File::new(*name, text.replacen('|', "", 1));
    (Request { files: files.iter().map(plain).collect(), ..Request::default() }, file, offset)
}

#[test]
fn every_offset_of_a_text_and_of_each_of_its_beginnings_can_be_asked_about() {
    let text = "#version 310 es\n#define F(a) (a * a) // é\n#include \"gone\"\nstruct S { highp vec2 p[2]; };\n\
        uniform B { S s; };\nvoid main() { for (int i; i < 2;) if (F(s.p[i].x) > 1.) {} else switch (i) { case 0: é } }";
    for length in (0..=text.len()).filter(|&length| text.is_char_boundary(length)) {
        let (request, ..) = caret_in(&[("a.frag", &text[..length])]);
        let analysis = Analysis::new(&request, 0).unwrap();
        for offset in 0..length + 2 {
            let hover = analysis.hover(offset);
            assert!(
                hover.is_none_or(|hover| !hover.code.is_empty() && hover.span.end as usize <= length + 1)
            );
            assert!(analysis.definition(offset).is_none_or(|name| name.end as usize <= length + 1));
        }
        let suggestions = shaderlens_assist::complete(&request, 0, length).suggestions;
        assert!(suggestions.iter().all(|suggestion| !suggestion.label.contains("caret")));
    }
}
