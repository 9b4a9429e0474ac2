//! Two jobs at once, with no pool to start: a one-shot search lives for milliseconds.

use std::{panic, thread};

/// Runs `here` on this thread and `beside` on another, or afterwards if the system has none to give.
pub(super) fn both<A, B: Send>(here: impl FnOnce() -> A, beside: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, &beside);
        let first = here();
        match other {
            Ok(other) => (first, other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))),
            Err(_) => (first, beside()),
        }
    })
}
