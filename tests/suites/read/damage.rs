//! Seeded damage to good modules. Each is refused, or is safe for all that follows the reader.

use std::fs;

use proptest::prelude::Rng;
use shaderlens_base::Diagnostics;
use shaderlens_driver::{File, Format, Request};
use shaderlens_interpret::{Inputs, Job, Settings};
use shaderlens_judges::{Verdict, spirv_tools, tools};
use shaderlens_read as read;

use crate::{compiler, passes};

/// Judges `count` damaged copies of `module`, and as many of its text. One that fails stays in `target`.
pub fn is_harmless(name: &str, module: &[u32], count: usize) -> Verdict {
    let (mut random, text) = (passes::random(name), spirv_tools::friendly_text(module)?);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let file = tools::root().join(format!("target/damaged.{name}.spv"));
    for _ in 0..count {
        let words = (0..=below(2)).fold(module.to_vec(), |words, _| damaged(words, &mut below));
        fs::write(&file, tools::bytes(&words)).expect("a writable folder");
        goes_through(&words)?;
        let mut pieces: Vec<_> = text.split_inclusive([' ', '\n']).collect();
        let (to, from) = (below(pieces.len()), pieces[below(pieces.len())]);
        pieces[to] = &from[..from.floor_char_boundary(below(from.len() * 2))];
        read::text(&pieces.concat(), 1, &mut Diagnostics::default());
    }
    fs::remove_file(file).map_err(|error| error.to_string())
}

/// Most changes are small, so that many modules stay nearly right.
fn damaged(mut words: Vec<u32>, below: &mut dyn FnMut(usize) -> usize) -> Vec<u32> {
    let next = |&at: &usize| Some(at + (words[at] as usize >> 16).max(1)).filter(|&next| next < words.len());
    let starts: Vec<_> = std::iter::successors(Some(5), next).chain([words.len()]).collect();
    // Later instructions are chosen more often, since code comes last.
    let index = below(starts.len() - 1).max(below(starts.len() - 1));
    let (own, other) = (starts[index]..starts[index + 1], starts[below(starts.len() - 1)]);
    let at = own.start + below(own.len());
    let alike: Vec<_> = starts.iter().filter(|&&start| words.get(start) == Some(&words[own.start])).collect();
    match below(9) {
        0 => words[at] = words[at].wrapping_add(below(7) as u32).wrapping_sub(3),
        1 => words[at] = below(words[3] as usize) as u32,
        2 => words[at] = [0, 1, 4, 1 << 16, 1 << 31, u32::MAX][below(6)],
        3 => words[own.start] = words[own.start] & !0xffff | words[other] & 0xffff,
        4 => words[own.start] = words[own.start].wrapping_add(below(17) as u32).wrapping_sub(8),
        5 => drop(words.drain(own)),
        6 => words[other.min(own.start)..own.end].rotate_right(own.len()),
        _ => words[at] = words.get(alike[below(alike.len())] + at - own.start).copied().unwrap_or(0),
    }
    words
}

/// What is read must stay sound under `-O`, and valid if it was.
fn goes_through(words: &[u32]) -> Verdict {
    let bytes = tools::bytes(words);
    if let Ok(text) = read::disassemble(&bytes) {
        read::text(&text, 1, &mut Diagnostics::default());
    }
    let Ok(module) = read::binary(&bytes) else { return Ok(()) };
    let inputs = Inputs { size: [2, 2], ..Inputs::default() };
    let settings = Settings { checks: true, budget: 2_000, ..Settings::default() };
    let _ = Job::new(&[&module], &inputs, &settings).and_then(|job| job.run());
    for format in [Format::Glsl, Format::Reflection] {
        let request =
            Request { files: vec![File::spirv("case.spv", bytes.clone())], options: compiler::to(format) };
        shaderlens_driver::compile(&request).expect("a sensible request");
    }
    let optimized = super::optimized(words)?;
    match super::validate(&optimized.to_words()) {
        Err(fault) if super::validate(words).is_ok() => Err(format!("after -O: {fault}")),
        _ => Ok(()),
    }
}
