//! Keeps naga's panics and its recursion from ending the process.

use shaderlens_foreign::Problem;

/// In wasm a panic is a trap, which the page catches.
#[cfg(target_family = "wasm")]
pub fn run<T>(_size: usize, work: impl FnOnce() -> T) -> Result<T, Problem> {
    Ok(work())
}

/// Runs `work`, whose input has `size` bytes of text or words of SPIR-V. A panic prints nothing.
#[cfg(not(target_family = "wasm"))]
pub fn run<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    use std::cell::Cell;
    use std::{panic, thread};

    /// naga recurses once for each term of a sum and each level of control flow, in frames of some kilobytes. Up to
    /// this size any thread's stack will do, and a thread would cost as much as the work.
    const SMALL: usize = if cfg!(debug_assertions) { 128 } else { 2048 };
    /// Only the pages that are touched cost anything.
    const STACK_BYTES: usize = 1 << 30;

    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info);
            }
        }));
    });
    let guarded = || {
        IS_GUARDED.set(true);
        let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
        IS_GUARDED.set(false);
        result
    };
    let result = if size <= SMALL {
        guarded()
    } else {
        thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, guarded);
            thread.map(|thread| thread.join().flatten())
        })
        .map_err(|error| Problem::new(format!("there is no room to run naga: {error}")))?
    };
    result.map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Problem::crash(owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default())
    })
}
