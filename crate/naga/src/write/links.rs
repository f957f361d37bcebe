//! Links written text to the SPIR-V that it came from.
//!
//! naga's writers keep no map. But they write functions in order, and call a value `_e12` after its handle, which
//! has a span. So each such name is linked, and each line to the first on it. Globals are linked by their names.

use naga::{Function, Handle, Module, Span};
use shaderlens_foreign::Range;

use super::offsets::Offsets;

pub fn find(module: &Module, text: &str, offsets: &Offsets) -> Vec<(Range, u32)> {
    let variables = &module.global_variables;
    let globals = variables.iter().filter_map(|(handle, each)| Some((stem(each.name.as_ref()?), handle)));
    let globals: naga::FastHashMap<_, _> = globals.collect();
    let mut functions = module.functions.iter().peekable();
    let (mut links, mut spans, mut start) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let span = if line.starts_with([' ', '\n', '{']) {
            link_values(line, start, &spans, offsets, &mut links)
        } else if let Some((handle, function)) = functions.next_if(|&(_, next)| is_header(line, next)) {
            spans =
                function.expressions.iter().map(|(each, _)| function.expressions.get_span(each)).collect();
            Some(module.functions.get_span(handle))
        } else {
            // MSL's lists of parameters end at the start of a line.
            if !line.starts_with(')') {
                spans.clear();
            }
            let declared = words(line).find_map(|(_, word)| globals.get(stem(word)));
            declared
                .filter(|_| line.trim_end().ends_with([';', '}']))
                .map(|&each: &Handle<_>| variables.get_span(each))
        };
        let (indent, end) = (line.len() - line.trim_start().len(), line.trim_end().len());
        links.extend(
            span.and_then(|span| offsets.word(span)).map(|word| (range(start + indent, start + end), word)),
        );
        start += line.len();
    }
    links
}

/// Links the values on `line`, and returns the span of the first.
fn link_values(
    line: &str,
    start: usize,
    spans: &[Span],
    offsets: &Offsets,
    links: &mut Vec<(Range, u32)>,
) -> Option<Span> {
    let mut first = None;
    for (at, word) in words(line) {
        let span = word.strip_prefix("_e").and_then(|number| spans.get(number.parse::<usize>().ok()?));
        if let Some((&span, instruction)) = span.and_then(|span| Some((span, offsets.word(*span)?))) {
            links.push((range(start + at, start + at + word.len()), instruction));
            first.get_or_insert(span);
        }
    }
    first
}

fn range(start: usize, end: usize) -> Range {
    Range { start: start as u32, end: end as u32 }
}

/// The identifiers and numbers on `line`, each with its offset.
fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = line.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    pieces.filter(|word| !word.is_empty()).map(|word| (word.as_ptr().addr() - line.as_ptr().addr(), word))
}

/// A name without what naga adds to make it unique.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '_')
}

fn is_header(line: &str, function: &Function) -> bool {
    let written = line.split_once('(').and_then(|(before, _)| words(before).last());
    // naga leaves out of a name what an identifier cannot hold, such as the signature that glslang adds.
    let name =
        function.name.as_deref().and_then(|name| words(name).next()).map_or("function", |(_, word)| word);
    written.is_some_and(|(_, written)| written.starts_with(stem(name))) && !line.trim_end().ends_with(';')
}
