//! Replacing the user's names. It goes by what the language's words are and not by what is declared, so that it also
//! finds the names in macros, in skipped text and in a program with errors.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderlens_ast::{ControlHint, LayoutKey};
use shaderlens_driver::SourceLanguage;
use shaderlens_preprocess::Shape;
use shaderlens_types::ImageFormat;

use super::token::{Lexed, Token, range_of, word_of};
use super::vocabulary::is_language_word;
use super::{Edit, Splice, lex, to_edits};
use crate::strategy::Edits;
use crate::study::Study;

/// Whether `name` is a letter and perhaps a number, which gives nothing away.
fn is_neutral(name: &str) -> bool {
    name.bytes().skip(1).all(|byte| byte.is_ascii_digit())
}

/// Each use of a name of the user's, with the letter for its new name.
fn uses<'a>(lexed: &Lexed<'a>, language: SourceLanguage) -> Vec<(Token<'a>, char)> {
    let has_names = |word: &str| word.starts_with("if") || matches!(word, "elif" | "define" | "undef");
    let directives = lexed.directives.iter().filter(|directive| has_names(word_of(directive)));
    let mut all = Vec::new();
    for (tokens, is_directive) in
        directives.map(|tokens| (&tokens[2..], true)).chain([(&lexed.code[..], false)])
    {
        let mut is_in_layout = false;
        for (position, token) in tokens.iter().enumerate() {
            is_in_layout = token.text == "layout" || is_in_layout && token.text != ")";
            let is_qualifier = match position.checked_sub(1).map(|previous| tokens[previous].text) {
                Some("@") => language == SourceLanguage::Wgsl,
                Some("[") if ControlHint::from_name(token.text).is_some() => true,
                _ => {
                    is_in_layout
                        && (LayoutKey::from_name(token.text).is_some()
                            || ImageFormat::from_name(token.text).is_some())
                }
            };
            if token.shape == Shape::Name
                && !is_qualifier
                && !is_neutral(token.text)
                && !is_language_word(token.text, language)
            {
                let next = tokens.get(position + 1);
                all.push((
                    *token,
                    match next {
                        _ if is_directive && position == 0 => 'M',
                        Some(next) if next.text == "(" => 'f',
                        Some(next) if next.text == "{" => 'T',
                        _ => 'v',
                    },
                ));
            }
        }
    }
    all
}

/// An edit for each name, which gives it a new one in every file.
pub(crate) fn edits(study: &Study) -> Edits {
    let files = lex(study);
    let taken: FxHashSet<_> = files.iter().flat_map(Lexed::tokens).map(|token| token.text).collect();
    let (mut edits, mut renamed, mut counts) =
        (Vec::<Edit>::new(), FxHashMap::default(), FxHashMap::default());
    for (file, lexed) in files.iter().enumerate() {
        for (token, letter) in uses(lexed, study.language) {
            let (position, name) = renamed.entry(token.text).or_insert_with(|| {
                let numbers = counts.entry(letter).or_insert(1_u32..);
                let mut names = numbers.map(|number| format!("{letter}{number}"));
                edits.push(Vec::new());
                (edits.len() - 1, names.find(|name| !taken.contains(name.as_str())).unwrap_or_default())
            });
            edits[*position].push(Splice { file, range: token.range(), text: name.clone() });
        }
    }
    to_edits(edits)
}

/// The names, comments, strings and free-form directives that are left.
pub(crate) fn private_words(study: &Study) -> Vec<String> {
    let mut words = Vec::new();
    for lexed in lex(study) {
        let strings = lexed.tokens().filter(|token| token.shape == Shape::String);
        let tokens = uses(&lexed, study.language)
            .into_iter()
            .map(|(token, _)| token)
            .chain(strings)
            .chain(lexed.comments.clone());
        let free =
            lexed.directives.iter().filter(|directive| matches!(word_of(directive), "pragma" | "error"));
        let texts =
            tokens.map(|token| token.text).chain(free.map(|directive| &lexed.text()[range_of(directive)]));
        words.extend(texts.map(str::to_owned));
    }
    words
}
