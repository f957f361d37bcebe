//! What went wrong, and which faults are alike.

use std::collections::BTreeSet;
use std::fmt;

use shaderlens_base::named_enum;
use shaderlens_reduce::Stop;
use shaderlens_share::Link;

use crate::Programs;
use crate::case::words;

named_enum! {
    /// The kind of a [`Fault`].
    pub enum Symptom {
        /// : the program computes something else than it did.
        WrongResult = "wrong result",
        /// : what came out is no valid program.
        InvalidOutput = "invalid output",
        /// : a valid program was refused.
        Refusal = "refusal",
        /// : the compiler panicked, or was ended by a signal.
        Crash = "crash",
        /// : it did not end in time.
        Hang = "hang",
        /// : the generator broke its promise.
        Undefined = "undefined behaviour",
    }
}

/// What went wrong with one program. It displays as a phrase, with code in backquotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its kind.
    pub symptom: Symptom,
    /// Whether it is this compiler's, and not that of the other compiler or the GPU.
    pub is_ours: bool,
    /// The first of our steps that is at fault, if that is known.
    pub pass: Option<String>,
    /// What differs, or what the compiler said.
    pub message: String,
}

/// A fault with the program that shows it.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The seed.
    pub seed: u64,
    /// What the generator made of it.
    pub programs: Programs,
    /// What goes wrong.
    pub fault: Fault,
    /// The program, its options and its inputs. It opens at the step that is at fault.
    pub link: Link,
    /// Why the reduction ended, if there was one.
    pub stop: Option<Stop>,
}

/// What nearly every shader says, and so tells nothing about a fault.
const COMMONPLACE: &str = "version es precision highp layout location set binding std140 std430 in out uniform buffer \
    void main float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 true false \
    colour colours words pixel position xy local_size_x local_size_y attribute varying shade";

impl Fault {
    /// What faults of one cause have in common. A wrong result that no pass is blamed for has nothing to go by.
    pub fn signature(&self) -> Option<String> {
        let whose = if self.is_ours { "" } else { " elsewhere" };
        let pass = self.pass.as_ref().map(|pass| format!(" after {pass}")).unwrap_or_default();
        match self.symptom {
            Symptom::WrongResult if self.pass.is_none() => None,
            Symptom::WrongResult | Symptom::Hang => Some(format!("{}{whose}{pass}", self.symptom)),
            _ => Some(format!("{}{whose}{pass}: {}", self.symptom, gist(&self.message))),
        }
    }
}

/// The line of `message` that says what is wrong, without what differs from program to program: numbers, paths, the
/// generator's names, and whatever is quoted.
fn gist(message: &str) -> String {
    /// Tools that print a whole structure would otherwise never say the same twice.
    const MOST_WORDS: usize = 16;
    let is_telling =
        |line: &&str| ["error", "panic", "assert"].iter().any(|word| line.to_lowercase().contains(word));
    let line = message.lines().find(is_telling).or(message.lines().next()).unwrap_or_default();
    let unquoted = line.split(['`', '\'', '"']).step_by(2).flat_map(str::split_whitespace);
    let general = unquoted.filter(|word| !word.contains('/')).flat_map(words);
    Vec::from_iter(general.filter(|word| !word.contains(|it: char| it.is_ascii_digit())).take(MOST_WORDS))
        .join(" ")
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.symptom)?;
        self.pass.iter().try_for_each(|pass| write!(f, " after `{pass}`"))?;
        write!(f, ": {}", self.message)
    }
}

impl Finding {
    /// A phrase that is the same for findings that are alike. Where the fault has no signature, those are alike
    /// whose programs use the same keywords and built-in functions, which says much only once they are reduced.
    pub fn group(&self) -> String {
        self.fault.signature().unwrap_or_else(|| {
            let is_swizzle = |word: &str| word.chars().all(|letter| "xyzw".contains(letter));
            let is_telling = |word: &&str| {
                let is_named =
                    word.starts_with(|it: char| it.is_ascii_lowercase()) && !word.starts_with("gl_");
                // The generator numbers its own names after at most two letters.
                let is_numbered = word.find(|it: char| it.is_ascii_digit()).is_some_and(|at| at <= 2);
                is_named
                    && !is_numbered
                    && !is_swizzle(word)
                    && !words(COMMONPLACE).any(|common| common == *word)
            };
            let all = self.link.program.files.iter().flat_map(|file| words(&file.text));
            let telling = Vec::from_iter(BTreeSet::from_iter(all.filter(is_telling))).join(", ");
            format!(
                "{} with {}",
                self.fault.symptom,
                if telling.is_empty() { "plain operators" } else { &telling }
            )
        })
    }

    /// The lines of its shaders.
    pub fn lines(&self) -> usize {
        self.link.program.files.iter().map(|file| file.text.lines().count()).sum()
    }
}

#[test]
fn messages_about_different_programs_have_one_gist() {
    let first = "/tmp/a1/generated.frag\nERROR: /tmp/a1/generated.frag:12: 'v7' : undeclared identifier\n";
    assert_eq!(gist(first), "ERROR undeclared identifier");
    assert_eq!(
        gist("error: line 40: ID '12[%v3]' has not been defined"),
        "error line ID has not been defined"
    );
}
