//! Edits of the preprocessor's text.

use std::ops::Range;

use shaderlens_driver::File;
use shaderlens_preprocess::Shape;

use super::token::{Lexed, Token, range_of, word_of};
use super::{Edit, Source};
use crate::candidate::is_include;

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn has_version(text: &str) -> bool {
    text.starts_with("#version")
        || Lexed::new(text).directives.iter().any(|directive| word_of(directive) == "version")
}

/// The path that a directive includes, if it does. It is empty if a macro gives it.
fn included_path<'a>(lexed: &Lexed<'a>, directive: &[Token<'a>]) -> Option<&'a str> {
    let line = &lexed.text()[range_of(directive)];
    (word_of(directive) == "include").then(|| line.split(['"', '<', '>']).nth(1).unwrap_or(""))
}

/// `files` without the included ones that no `#include` could lead to.
pub fn without_orphans(mut files: Vec<File>) -> Vec<File> {
    while files.iter().any(is_include) {
        let mut names = Vec::new();
        for lexed in files.iter().map(|file| Lexed::new(&file.text)) {
            let paths = lexed.directives.iter().filter_map(|directive| included_path(&lexed, directive));
            names.extend(paths.map(|path| base_name(path).to_owned()));
        }
        let count = files.len();
        let is_named =
            |file: &File| names.iter().any(|name| name.is_empty() || name == base_name(&file.name));
        files.retain(|file| !is_include(file) || is_named(file));
        if files.len() == count {
            break;
        }
    }
    files
}

pub fn inline_includes(source: &Source<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for directive in &source.lexed.directives {
        let Some(path) = included_path(source.lexed, directive) else { continue };
        let files = source.study.candidate.request.files.iter();
        for file in files.filter(|file| is_include(file) && base_name(&file.name) == base_name(path)) {
            edits.push(vec![source.replacement(range_of(directive), file.text.trim_end())]);
        }
    }
    edits
}

/// Offers to remove each directive that is not part of a conditional. The version says what language this is.
pub fn remove(source: &Source<'_>) -> Vec<Edit> {
    let is_kept =
        |word: &str| word.starts_with("if") || matches!(word, "elif" | "else" | "endif" | "version");
    let lone = source.lexed.directives.iter().rev().filter(|directive| !is_kept(word_of(directive)));
    lone.map(|directive| vec![source.removal(range_of(directive))]).collect()
}

/// The directives of each conditional, from its `#if` to its `#endif`. Outer ones come first.
fn conditionals(source: &Source<'_>) -> Vec<Vec<Range<usize>>> {
    let (mut open, mut closed) = (Vec::<Vec<_>>::new(), Vec::new());
    for directive in &source.lexed.directives {
        let word = word_of(directive);
        if word.starts_with("if") {
            open.push(Vec::new());
        } else if !matches!(word, "elif" | "else" | "endif") {
            continue;
        }
        open.last_mut().into_iter().for_each(|conditional| conditional.push(range_of(directive)));
        closed.extend(open.pop_if(|_| word == "endif"));
    }
    closed.reverse();
    closed
}

/// Leaves of a conditional only the text after its directive at `branch`, or nothing.
fn keep_branch(source: &Source<'_>, directives: &[Range<usize>], branch: Option<usize>) -> Edit {
    let (start, end) = (directives[0].start, directives[directives.len() - 1].end);
    match branch {
        Some(branch) => {
            vec![
                source.removal(start..directives[branch].end),
                source.removal(directives[branch + 1].start..end),
            ]
        }
        None => vec![source.removal(start..end)],
    }
}

/// Offers to replace each conditional by the branch that our preprocessor takes.
pub fn decide_conditionals(source: &Source<'_>) -> Vec<Edit> {
    let Some(compilation) = &source.study.compilation else { return Vec::new() };
    let name = &source.study.candidate.request.files[source.file].name;
    let Some((_, file)) = compilation.sources.files().find(|(_, file)| file.name == *name) else {
        return Vec::new();
    };
    let is_inactive = |offset: usize| {
        let mut skipped = compilation.shaders.iter().flat_map(|shader| &shader.inactive);
        skipped.any(|span| (span.start + 1..=span.end).contains(&(file.start + offset as u32)))
    };
    let decide = |directives: Vec<Range<usize>>| {
        keep_branch(source, &directives, directives[1..].iter().position(|next| !is_inactive(next.start)))
    };
    conditionals(source).into_iter().map(decide).collect()
}

/// Offers each other choice, since another compiler may define other macros.
pub fn choose_branches(source: &Source<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for directives in conditionals(source) {
        let branches = (0..directives.len() - 1).map(Some);
        edits.extend(
            [None].into_iter().chain(branches).map(|branch| keep_branch(source, &directives, branch)),
        );
        let later = directives.windows(2).skip(1);
        edits.extend(later.map(|pair| vec![source.replacement(pair[0].start..pair[1].start, "")]));
    }
    edits
}

/// Offers to write out a macro wherever this file uses it, and to remove its definition.
pub fn expand_macros(source: &Source<'_>) -> Vec<Edit> {
    let Lexed { code, directives, .. } = source.lexed;
    let mut edits = Vec::new();
    for (position, directive) in directives.iter().enumerate().rev().filter(|(_, it)| word_of(it) == "define")
    {
        let [_, _, name, rest @ ..] = &directive[..] else { continue };
        let has_parameters = rest.first().is_some_and(|open| open.text == "(" && open.start == name.end());
        let (parameters, body) = if has_parameters { arguments(rest) } else { (Vec::new(), rest) };
        let mut edit = vec![source.removal(range_of(directive))];
        let others = directives.iter().enumerate().filter(|&(other, _)| other != position);
        for tokens in others.map(|(_, other)| &other[..]).chain([&code[..]]) {
            for at in (0..tokens.len()).filter(|&at| tokens[at].text == name.text) {
                let after = &tokens[at + 1..];
                let (values, rest) = if has_parameters { arguments(after) } else { (Vec::new(), after) };
                let text = expansion(source.text, body, &parameters, &values);
                edit.push(source.replacement(range_of(&tokens[at..tokens.len() - rest.len()]), &text));
            }
        }
        edits.push(edit);
    }
    edits
}

type Tokens<'a> = &'a [Token<'a>];

/// What stands between the commas of the parentheses that `tokens` start with, and what follows those.
fn arguments(tokens: Tokens<'_>) -> (Vec<Tokens<'_>>, Tokens<'_>) {
    let (mut all, mut start, mut depth) = (Vec::new(), 1, 0);
    for (position, token) in tokens.iter().enumerate() {
        match (token.text, depth) {
            ("(", _) => depth += 1,
            (_, 0) => break,
            ("," | ")", 1) => {
                all.push(&tokens[start..position]);
                start = position + 1;
                if token.text == ")" {
                    return (all, &tokens[start..]);
                }
            }
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    (Vec::new(), tokens)
}

fn expansion(text: &str, body: Tokens<'_>, parameters: &[Tokens<'_>], values: &[Tokens<'_>]) -> String {
    let mut expanded = String::new();
    for (position, token) in body.iter().enumerate() {
        if position > 0 && body[position - 1].end() < token.start {
            expanded.push(' ');
        }
        let is_it = |parameter: &Tokens<'_>| matches!(parameter, [name] if name.text == token.text);
        match parameters
            .iter()
            .position(is_it)
            .filter(|_| token.shape == Shape::Name)
            .and_then(|at| values.get(at))
        {
            Some([]) => {}
            Some(value) => expanded.push_str(&text[range_of(value)]),
            None => expanded.push_str(token.text),
        }
    }
    expanded
}
