//! Edits that follow brackets, semicolons and lines, and so need no grammar.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderlens_preprocess::Shape;

use super::token::{LINE_ENDS, Lexed, Token, range_of, word_of};
use super::vocabulary::is_language_word;
use super::{Edit, Source};

/// The most neighbouring tokens that are removed together.
const WINDOW: usize = 4;

/// The spaces that are left for each level of braces.
const INDENT: usize = 4;

pub fn remove_comments(source: &Source<'_>) -> Vec<Edit> {
    source.lexed.comments.iter().rev().map(|comment| vec![source.removal(comment.range())]).collect()
}

pub fn remove_lines(source: &Source<'_>) -> Vec<Edit> {
    let is_free = |line: &Range<usize>| !source.text[line.clone()].starts_with("#version");
    lines(source.text)
        .into_iter()
        .rev()
        .filter(is_free)
        .map(|line| vec![source.replacement(line, "")])
        .collect()
}

fn lines(text: &str) -> Vec<Range<usize>> {
    let breaks = text.match_indices(LINE_ENDS).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    let mut start = 0;
    let lines =
        breaks.map(|(at, _)| at + 1).chain([text.len()]).map(|end| std::mem::replace(&mut start, end)..end);
    lines.filter(|line| !line.is_empty()).collect()
}

/// A declaration or a statement.
struct Unit<'a> {
    tokens: &'a [Token<'a>],
    /// The pairs of braces around it.
    depth: usize,
}

/// The units, from the end of the text to its start, each before those inside it.
fn units<'a>(code: &'a [Token<'a>]) -> Vec<Unit<'a>> {
    let (mut all, mut open, mut start, mut parentheses) = (Vec::new(), Vec::new(), 0, 0_usize);
    for (position, token) in code.iter().enumerate() {
        let next = code.get(position + 1).map_or("", |next| next.text);
        parentheses =
            (parentheses + usize::from(token.text == "(")).saturating_sub(usize::from(token.text == ")"));
        let ends = match token.text {
            ";" => parentheses == 0 && next != "else",
            "{" => {
                open.push((start, position));
                (start, parentheses) = (position + 1, 0);
                false
            }
            "}" => {
                let (outer, brace) = open.pop().unwrap_or((start, start));
                (start, parentheses) = (outer, 0);
                // The braces of a struct, of an initialiser and of `do` do not end what they are in.
                let is_code = brace == outer || matches!(code[brace - 1].text, ")" | "else" | ":");
                is_code && next != "else"
            }
            _ => false,
        };
        if ends {
            all.push(Unit { tokens: &code[start..=position], depth: open.len() });
            start = position + 1;
        }
    }
    all.reverse();
    all
}

/// Offers to remove the definitions of names that are written nowhere else.
pub fn remove_unmentioned(source: &Source<'_>) -> Vec<Edit> {
    let mut mentions = FxHashMap::<_, usize>::default();
    source.all.iter().flat_map(Lexed::tokens).for_each(|token| *mentions.entry(token.text).or_default() += 1);
    let is_unmentioned =
        |name: &Token<'_>| mentions[name.text] == 1 && !is_language_word(name.text, source.study.language);
    let definitions = units(&source.lexed.code).into_iter().map(|unit| unit.tokens);
    let definitions = definitions.filter(|tokens| declared_name(tokens).is_some_and(is_unmentioned));
    let macros = source.lexed.directives.iter().rev().map(Vec::as_slice);
    let macros =
        macros.filter(|tokens| word_of(tokens) == "define" && tokens.get(2).is_some_and(is_unmentioned));
    definitions.chain(macros).map(|tokens| vec![source.removal(range_of(tokens))]).collect()
}

/// The first name that follows another, as one does its type, and that no third follows.
fn declared_name<'a>(tokens: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let is_declared = |three: &&[Token<'_>]| {
        [0, 1, 2].map(|at| three[at].shape == Shape::Name) == [true, true, false] && three[0].text != "return"
    };
    tokens.windows(3).take_while(|three| three[0].text != "{").find(is_declared).map(|three| &three[1])
}

pub fn remove_statements(source: &Source<'_>) -> Vec<Edit> {
    let inner = units(&source.lexed.code).into_iter().filter(|unit| unit.depth > 0);
    inner.map(|unit| vec![source.removal(range_of(unit.tokens))]).collect()
}

pub fn remove_declarations(source: &Source<'_>) -> Vec<Edit> {
    let outer = units(&source.lexed.code).into_iter().filter(|unit| unit.depth == 0);
    outer.map(|unit| vec![source.removal(range_of(unit.tokens))]).collect()
}

/// The code, and what each directive holds after its word.
fn runs<'a>(lexed: &'a Lexed<'a>) -> impl Iterator<Item = &'a [Token<'a>]> {
    let directives = lexed
        .directives
        .iter()
        .rev()
        .filter(|directive| word_of(directive) != "version")
        .filter_map(|directive| directive.get(2..));
    [&lexed.code[..]].into_iter().chain(directives)
}

/// For each pair of brackets, the positions of the first, of the commas directly in it, and of the second. Outer
/// ones come first.
fn groups(tokens: &[Token<'_>]) -> Vec<Vec<usize>> {
    let (mut open, mut closed) = (Vec::<Vec<_>>::new(), Vec::new());
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => open.push(vec![position]),
            "," | ")" | "]" | "}" => {
                open.last_mut().into_iter().for_each(|group| group.push(position));
                closed.extend(open.pop_if(|_| token.text != ","));
            }
            _ => {}
        }
    }
    closed.reverse();
    closed
}

pub fn simplify_groups(source: &Source<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for Unit { tokens, .. } in units(&source.lexed.code) {
        let at = |text| tokens.iter().position(|token| token.text == text);
        if let (Some(brace), [.., last]) = (at("{"), tokens)
            && last.text == "}"
        {
            edits.push(unwrap(source, tokens, brace));
            edits.extend(
                at("(")
                    .filter(|open| (2..brace).contains(open))
                    .map(|open| make_void(source, tokens, open - 1)),
            );
        } else if let Some(equal) = at("=").filter(|equal| equal + 2 < tokens.len() && at("{").is_none()) {
            let value = range_of(&tokens[equal + 1..tokens.len() - 1]);
            let typed = format!("{}(1)", tokens[equal.saturating_sub(2)].text);
            edits.extend([&typed, "vec4(1)"].map(|text| vec![source.replacement(value.clone(), text)]));
            edits.push(vec![source.removal(range_of(&tokens[..=equal]))]);
        }
    }
    for tokens in runs(source.lexed) {
        groups(tokens).iter().for_each(|marks| simplify_group(source, tokens, marks, &mut edits));
    }
    edits
}

/// Leaves of a unit what is in the braces that open at `brace`, without labels and jumps, which may have no meaning
/// outside them.
fn unwrap(source: &Source<'_>, tokens: &[Token<'_>], brace: usize) -> Edit {
    let mut edit =
        vec![source.removal(range_of(&tokens[..=brace])), source.removal(tokens[tokens.len() - 1].range())];
    for (start, token) in tokens.iter().enumerate().filter(|_| tokens[0].text != "if") {
        if let "case" | "default" | "break" | "continue" = token.text
            && let Some(length) = tokens[start..].iter().position(|end| matches!(end.text, ":" | ";"))
        {
            edit.push(source.removal(range_of(&tokens[start..=start + length])));
        }
    }
    edit
}

/// Has the function whose name is at `name` compute what it returned, and return nothing.
fn make_void(source: &Source<'_>, tokens: &[Token<'_>], name: usize) -> Edit {
    let returns =
        tokens.iter().filter(|token| token.text == "return").map(|token| source.removal(token.range()));
    returns.chain([source.replacement(range_of(&tokens[..name]), "void")]).collect()
}

fn simplify_group(source: &Source<'_>, tokens: &[Token<'_>], marks: &[usize], edits: &mut Vec<Edit>) {
    let (open, close) = (marks[0], marks[marks.len() - 1]);
    let is_call = open > 0 && tokens[open].text == "(" && tokens[open - 1].shape == Shape::Name;
    let whole = range_of(&tokens[open - usize::from(is_call)..=close]);
    edits.push(vec![source.removal(whole.clone())]);
    if tokens[open].text == "{" {
        return;
    }
    edits.extend(CONSTANTS.map(|text| vec![source.replacement(whole.clone(), text)]));
    for pair in marks.windows(2).filter(|pair| pair[0] + 1 < pair[1]) {
        let item = range_of(&tokens[pair[0] + 1..pair[1]]);
        edits.push(vec![source.removal(whole.start..item.start), source.removal(item.end..whole.end)]);
        let (first, last) =
            if pair[1] < close { (pair[0] + 1, pair[1]) } else { (pair[0].max(open + 1), close - 1) };
        edits.push(vec![source.removal(range_of(&tokens[first..=last]))]);
        edits.push(vec![source.replacement(item, CONSTANTS[0])]);
    }
}

/// What is tried in the place of an expression whose type is not known.
const CONSTANTS: [&str; 6] = ["1.0", "1", "true", "vec2(1)", "vec3(1)", "vec4(1)"];

pub fn remove_tokens(source: &Source<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for tokens in runs(source.lexed) {
        for (last, token) in tokens.iter().enumerate().rev() {
            // Halves of two statements make one that nobody can read.
            let is_in_unit =
                |first: &usize| *first == last || !matches!(tokens[*first].text, ";" | "{" | "}");
            let firsts =
                (0..=last).rev().take(if token.text == ";" { 1 } else { WINDOW }).take_while(is_in_unit);
            edits.extend(firsts.map(|first| vec![source.removal(range_of(&tokens[first..=last]))]));
            if token.shape == Shape::Number
                || token.shape == Shape::Name && !is_language_word(token.text, source.study.language)
            {
                edits.extend(CONSTANTS.map(|text| vec![source.replacement(token.range(), text)]));
            }
        }
    }
    edits
}

/// Offers to remove the white space that other edits have left where none belongs, and to end the last line.
pub fn tidy(source: &Source<'_>) -> Vec<Edit> {
    let (mut code, mut depth, mut edits) = (source.lexed.code.iter().peekable(), 0_usize, Vec::new());
    for line in lines(source.text) {
        let text = source.text[line.clone()].trim_end_matches(LINE_ENDS);
        let indentation = text.len() - text.trim_start().len();
        while let Some(token) = code.next_if(|token| token.start < line.start) {
            depth = (depth + usize::from(token.text == "{")).saturating_sub(usize::from(token.text == "}"));
        }
        let level = depth.saturating_sub(usize::from(text.trim_start().starts_with('}')));
        let wanted = if text.starts_with('\t') { "\t".repeat(level) } else { " ".repeat(level * INDENT) };
        if indentation > wanted.len() {
            edits.push(vec![source.replacement(line.start..line.start + indentation, &wanted)]);
        }
        if text.ends_with([' ', '\t']) {
            edits.push(vec![
                source.replacement(line.start + text.trim_end().len()..line.start + text.len(), ""),
            ]);
        }
    }
    for pair in source.lexed.code.windows(2) {
        let gap = pair[0].end()..pair[1].start;
        let is_tight = matches!(pair[0].text, "(" | "[") || matches!(pair[1].text, ";" | "," | ")" | "]");
        if is_tight && !gap.is_empty() && source.text[gap.clone()].trim().is_empty() {
            edits.push(vec![source.replacement(gap, "")]);
        }
    }
    if !source.text.is_empty() && !source.text.ends_with(LINE_ENDS) {
        edits.push(vec![source.replacement(source.text.len()..source.text.len(), "\n")]);
    }
    edits
}
