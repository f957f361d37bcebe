//! With `--cfg fuzzing`, the program that libFuzzer drives. Without it, a way to try one input again:
//! `cargo run -p shaderlens-fuzz TARGET FILE...`.

#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
mod driven {
    use std::sync::LazyLock;

    use shaderlens_fuzz::Session;

    static SESSION: LazyLock<Session> = LazyLock::new(Session::start);

    libfuzzer_sys::fuzz_target!(init: LazyLock::force(&SESSION), |input: &[u8]| SESSION.run(input));

    libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
        match SESSION.edit(&buffer[..length], seed).filter(|edited| edited.len() <= most) {
            Some(edited) => {
                buffer[..edited.len()].copy_from_slice(&edited);
                edited.len()
            }
            None => libfuzzer_sys::fuzzer_mutate(buffer, length, most),
        }
    });
}

#[cfg(not(fuzzing))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let target = arguments.next().and_then(|name| shaderlens_fuzz::Target::from_name(&name));
    let target = target.ok_or("usage: shaderlens-fuzz TARGET FILE...")?;
    arguments.try_for_each(|path| Ok(target.check(&std::fs::read(path)?)?))
}
