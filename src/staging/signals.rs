//! Makes the signals that end a process wait while it has a hidden copy on the disk.
//!
//! The crates for signals keep their handlers for good, even where the parent asked to ignore one.

#![allow(unsafe_code, reason = "the standard library cannot handle signals")]

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::sync::{Mutex, PoisonError};

const SIGNALS: [c_int; 5] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXFSZ];

static STATE: Mutex<State> = Mutex::new(State { deferrals: 0, handlers: [libc::SIG_DFL; 5] });
static IS_DEFERRING: AtomicBool = AtomicBool::new(false);
/// The signal that is waiting, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

struct State {
    deferrals: usize,
    /// What [`SIGNALS`] did before the first deferral.
    handlers: [libc::sighandler_t; SIGNALS.len()],
}

/// A signal that arrives while there is one of these acts when the last is dropped.
#[derive(Debug)]
pub(super) struct Deferral(());

impl Deferral {
    pub(super) fn start() -> Self {
        let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
        if state.deferrals == 0 {
            IS_DEFERRING.store(true, SeqCst);
            let handler = remember as extern "C" fn(c_int) as libc::sighandler_t;
            // SAFETY: the handler uses only atomics and `raise`, which are async-signal-safe.
            state.handlers = SIGNALS.map(|signal| unsafe { libc::signal(signal, handler) });
        }
        state.deferrals += 1;
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
        state.deferrals -= 1;
        if state.deferrals == 0 {
            for (signal, handler) in SIGNALS.into_iter().zip(state.handlers) {
                // SAFETY: this is the handler that the signal had.
                unsafe { libc::signal(signal, handler) };
            }
            IS_DEFERRING.store(false, SeqCst);
            raise_pending();
        }
    }
}

extern "C" fn remember(signal: c_int) {
    PENDING.store(signal, SeqCst);
    // Another thread may have dropped the last deferral since the signal arrived.
    if !IS_DEFERRING.load(SeqCst) {
        raise_pending();
    }
}

fn raise_pending() {
    let signal = PENDING.swap(0, SeqCst);
    if signal != 0 {
        // SAFETY: `raise` has no preconditions.
        unsafe { libc::raise(signal) };
    }
}
