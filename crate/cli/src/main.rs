//! The `shaderlens` command. `docs/cli.md` is its manual.

mod arguments;
mod command;
mod compile;
mod destination;
mod failure;
mod fuzz;
mod generate;
mod input;
mod interrupt;
mod marks;
mod mutate;
mod output;
mod passes;
mod reduce;
mod report;
mod run;
mod share;
mod stages;
mod terminal;
mod trace;

use std::process::ExitCode;
use std::thread;

use clap::{CommandFactory, Parser};

use crate::arguments::Command;

/// Enough for input nested to the limit, even with the large frames of an unoptimised build.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    // An optimised build fits the 8 MB that Unix gives a process, and saves the time that a thread takes to start.
    if cfg!(all(unix, not(debug_assertions))) {
        return run();
    }
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => run(),
    }
}

fn run() -> ExitCode {
    let result = match Command::parse() {
        Command::Check(arguments) => compile::check(&arguments),
        Command::Compile(arguments) => compile::compile(&arguments),
        Command::Completions { shell } => completions(shell),
        Command::Passes { json } => passes::list(json),
        Command::Run(arguments) => run::run(&arguments),
        Command::Mutate(arguments) => mutate::mutate(&arguments),
        Command::Replay(arguments) => mutate::replay(*arguments),
        Command::Reduce(arguments) => reduce::reduce(&arguments),
        Command::Gen(arguments) => generate::run(&arguments),
        Command::Fuzz(arguments) => fuzz::fuzz(&arguments),
        Command::Share(arguments) => share::share(&arguments),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<(), failure::Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "shaderlens", &mut script);
    output::print(&script)
}
