//! A native guest gets the WASM imports as callbacks, and has a session for each WASM instance.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::guest::failure;
use crate::{Guest, Host, Ruleset};

/// The host's functions, valid for one call. Each takes `state` first.
#[repr(C)]
pub struct Callbacks {
    pub state: *mut c_void,
    pub read: unsafe extern "C" fn(*mut c_void, buffer: *mut u8),
    pub ask: unsafe extern "C" fn(*mut c_void, question: *const u8, length: usize) -> usize,
    pub reply: unsafe extern "C" fn(*mut c_void, message: *const u8, length: usize),
}

/// What `rlint_native` returns. A session is used by one thread at a time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Exports {
    pub open: extern "C" fn() -> *mut c_void,
    pub call: unsafe extern "C" fn(session: *mut c_void, host: &Callbacks, length: usize),
    pub close: unsafe extern "C" fn(session: *mut c_void),
}

impl Exports {
    pub fn new(open: extern "C" fn() -> *mut c_void) -> Self {
        Self { open, call, close }
    }
}

/// Starts a session.
pub fn open(ruleset: &'static Ruleset) -> *mut c_void {
    Box::into_raw(Box::new(Guest::new(ruleset))).cast()
}

unsafe extern "C" fn close(session: *mut c_void) {
    // SAFETY: the host passes what `open` returned, once.
    drop(unsafe { Box::from_raw(session.cast::<Guest>()) });
}

unsafe extern "C" fn call(session: *mut c_void, callbacks: &Callbacks, length: usize) {
    // SAFETY: the host passes what `open` returned, and does not share it during a call.
    let guest = unsafe { &mut *session.cast::<Guest>() };
    let mut host = Caller(callbacks);
    let request = host.receive(length);
    let reply = catch_unwind(AssertUnwindSafe(|| guest.handle(&request, &mut host)))
        .unwrap_or_else(|_| failure("panicked".into()));
    // SAFETY: the host reads only the bytes of `reply`.
    unsafe { (callbacks.reply)(callbacks.state, reply.as_ptr(), reply.len()) }
}

struct Caller<'a>(&'a Callbacks);

impl Caller<'_> {
    fn receive(&self, length: usize) -> Vec<u8> {
        let mut message = vec![0; length];
        // SAFETY: the host writes exactly the length that it announced.
        unsafe { (self.0.read)(self.0.state, message.as_mut_ptr()) };
        message
    }
}

impl Host for Caller<'_> {
    fn ask(&mut self, question: &[u8]) -> Vec<u8> {
        // SAFETY: the host reads only the bytes of `question`.
        self.receive(unsafe { (self.0.ask)(self.0.state, question.as_ptr(), question.len()) })
    }
}
