//! Lets a long command finish its step and keep its work when it is asked to stop.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

/// The signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on an interrupt only sets a flag. A second Ctrl-C ends the process at once.
pub fn watch() {
    // Where a handler cannot be set, the signal keeps its usual effect.
    let is_repeated = Arc::new(AtomicBool::new(false));
    let _ = flag::register_conditional_default(SIGINT, is_repeated.clone());
    let _ = flag::register(SIGINT, is_repeated);
    for &signal in SIGNALS {
        let _ = flag::register_usize(signal, RECEIVED.clone(), signal as usize);
    }
}

pub fn is_requested() -> bool {
    RECEIVED.load(Ordering::Relaxed) != 0
}

/// Ends the process by the signal that came, if one did, so that a script around it stops too.
pub fn pass_on() {
    if is_requested() {
        let _ = signal_hook::low_level::emulate_default_handler(RECEIVED.load(Ordering::Relaxed) as i32);
    }
}
