//! Turns a user's command into a script for the shell.
//!
//! The script never holds a file's name. Each `{}` becomes a reference to an environment variable, quoted to suit its
//! place, so the shell takes the name as data.

use std::path::{Path, PathBuf};

pub struct Script {
    pieces: Vec<Piece>,
    /// Whether a `{}` is in quoted text that another program may read as a script. Quoting cannot reach in there,
    /// so the files get names that mean nothing in any language.
    pub is_nested: bool,
}

enum Piece {
    Text(char),
    Shaders(Quoting),
    Output(Quoting),
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Single,
    Double,
}

impl Script {
    pub fn new(text: &str) -> Self {
        let (pieces, is_nested) = parse(text);
        Self { pieces, is_nested }
    }

    /// Whether it has a `{}`.
    pub fn has_shaders(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Shaders(_)))
    }

    /// Whether it has an `{out}`.
    pub fn has_output(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Output(_)))
    }

    /// What the shell is given for so many shaders.
    pub fn text(&self, shaders: usize) -> String {
        let mut script = String::new();
        for piece in &self.pieces {
            let (quoting, names) = match *piece {
                Piece::Text(character) => {
                    script.push(character);
                    continue;
                }
                Piece::Shaders(quoting) => (quoting, (0..shaders).map(variable).collect()),
                Piece::Output(quoting) => (quoting, vec![OUTPUT_VARIABLE.to_owned()]),
            };
            let references: Vec<_> = names.iter().map(|name| format!("${{{name}}}")).collect();
            let joined =
                references.join(if self.is_nested && quoting != Quoting::Bare { " " } else { "\" \"" });
            script += &match quoting {
                Quoting::Bare => format!("\"{joined}\""),
                Quoting::Single => format!("'\"{joined}\"'"),
                Quoting::Double => joined,
            };
        }
        script
    }
}

/// The variable that holds the path of `{out}`.
pub const OUTPUT_VARIABLE: &str = "SHADERLENS_OUT";

/// The variable that holds the path of the shader at `index`.
pub fn variable(index: usize) -> String {
    format!("SHADERLENS_FILE_{}", index + 1)
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '_' | '-' | '/' | '=')
}

pub fn plain(path: &Path) -> PathBuf {
    path.to_string_lossy().replace(|character| !is_plain(character), "_").into()
}

/// Follows the shell's quotes through `text`, and tells whether a `{}` shares its quotes with more than a path.
fn parse(text: &str) -> (Vec<Piece>, bool) {
    // What has been opened: the character that closes it, and where it starts.
    let mut open: Vec<(char, usize)> = Vec::new();
    let (mut pieces, mut is_nested) = (Vec::new(), false);
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        let (closer, start) = open.last().copied().unwrap_or(('\0', 0));
        let quoting = match closer {
            '\'' => Quoting::Single,
            '"' => Quoting::Double,
            _ => Quoting::Bare,
        };
        if let Some(after) = text[at..].strip_prefix("{}") {
            let beside = text[start..at].chars().chain(after.chars().take_while(|&next| next != closer));
            is_nested |= quoting != Quoting::Bare && !beside.into_iter().all(is_plain);
            pieces.push(Piece::Shaders(quoting));
            characters.next();
            continue;
        } else if text[at..].starts_with("{out}") {
            pieces.push(Piece::Output(quoting));
            characters.nth(3);
            continue;
        }
        pieces.push(Piece::Text(character));
        match (character, quoting) {
            _ if character == closer => _ = open.pop(),
            (_, Quoting::Single) => {}
            ('\\', _) => pieces.extend(characters.next().map(|(_, escaped)| Piece::Text(escaped))),
            ('\'' | '"', Quoting::Bare) | ('`', _) => open.push((character, at + 1)),
            ('(', _) if quoting == Quoting::Bare || text[..at].ends_with('$') => open.push((')', at + 1)),
            _ => {}
        }
    }
    (pieces, is_nested)
}
