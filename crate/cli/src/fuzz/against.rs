//! Puts a hunt's questions to another compiler's command.

use shaderlens_hunt::{Answer, Symptom};
use shaderlens_share::is_binary;

use crate::command::{End, Ran, UserCommand};
use crate::failure::Failure;

/// The shell's statuses for a command that it cannot start, and the first of those for one that a signal ended.
const NOT_STARTED: [i32; 2] = [126, 127];
const SIGNALLED: i32 = 129;
/// The status of a Rust program that panics.
const PANICKED: i32 = 101;

/// The characters of a command's messages that are kept.
const MOST_CHARACTERS: usize = 2000;

/// Runs the command on each file. There is no answer if it was interrupted.
pub fn ask(command: &UserCommand, files: &[(String, Vec<u8>)]) -> Result<Option<Answer>, Failure> {
    let mut products = Vec::new();
    for (name, contents) in files {
        let Ran { end, output, product } = command.run(&[(name, contents)], &[])?;
        let said = String::from_iter(output.trim().chars().take(MOST_CHARACTERS));
        let symptom = match end {
            End::Interrupted => return Ok(None),
            End::Status(status) if NOT_STARTED.contains(&status) => {
                return Err(Failure::Call(format!("the command cannot be started: {said}")));
            }
            End::Status(0) if command.has_output() && product.as_ref().is_none_or(Vec::is_empty) => {
                return Ok(Some(Answer::Failed(
                    Symptom::InvalidOutput,
                    "the command wrote nothing to `{out}`".into(),
                )));
            }
            End::Status(0) => {
                products.push(product.filter(|product| command.has_output() || is_program(product)));
                continue;
            }
            End::TimedOut => Symptom::Hang,
            End::Signal(_) | End::Status(PANICKED | SIGNALLED..255) => Symptom::Crash,
            End::Status(_) => Symptom::Refusal,
        };
        return Ok(Some(Answer::Failed(symptom, format!("the command {end}\n{said}").trim_end().into())));
    }
    Ok(Some(products.into_iter().collect::<Option<_>>().map_or(Answer::Accepted, Answer::Compiled)))
}

/// Whether standard output holds a shader, and not only messages.
fn is_program(bytes: &[u8]) -> bool {
    let starts = [b"#version".as_slice(), b"; SPIR-V"];
    is_binary("", bytes) || starts.iter().any(|start| bytes.trim_ascii_start().starts_with(start))
}
