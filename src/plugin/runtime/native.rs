//! Runs a native library. It has no sandbox and no limits, so only a flag can name one.

#![expect(unsafe_code, reason = "it calls a library through a C interface")]

use std::ffi::c_void;
use std::path::Path;
use std::{ptr, slice};

use rlint_sdk::Host;
use rlint_sdk::abi::native::{Callbacks, Exports};

use super::{Exchange, Instance, Program, check_version};
use crate::plugin::Fault;

/// A loaded library, which stays until the process ends.
pub(crate) struct Library(Exports);

impl Library {
    pub(crate) fn open(path: &Path) -> Result<Box<dyn Program>, Fault> {
        // The system would look for a bare name in its own folders.
        let path = files::canonical(path).map_err(Fault::unreadable(path))?;
        let refused = |error| Fault::NotAPlugin(format!("{:#}", anyhow::Error::new(error)));
        // SAFETY: the user vouches for the library by naming it. The protocol gives these symbols
        // their types; the second is used only once the first has shown a version that we speak.
        unsafe {
            let library = libloading::Library::new(path).map_err(refused)?;
            let protocol = library.get::<extern "C" fn() -> u32>("rlint_protocol");
            check_version(protocol.map_err(refused)?())?;
            let exports = library.get::<extern "C" fn() -> Exports>("rlint_native");
            let exports = exports.map_err(refused)?();
            // Its thread-local destructors could outlive an unloading.
            std::mem::forget(library);
            Ok(Box::new(Self(exports)))
        }
    }
}

impl Program for Library {
    fn instantiate(&self) -> Result<Box<dyn Instance>, Fault> {
        let (exports, handle) = (self.0, (self.0.open)());
        Ok(Box::new(Session { exports, handle }))
    }
}

struct Session {
    exports: Exports,
    handle: *mut c_void,
}

// SAFETY: the protocol lets a session move between threads.
unsafe impl Send for Session {}

impl Instance for Session {
    fn call(&mut self, request: Vec<u8>, host: &mut dyn Host) -> Result<Vec<u8>, Fault> {
        let length = request.len();
        let mut exchange = Exchange::new(request, host);
        let callbacks = Callbacks { state: ptr::from_mut(&mut exchange).cast(), read, ask, reply };
        // SAFETY: the handle is open, and `state` is the exchange that the callbacks expect.
        unsafe { (self.exports.call)(self.handle, &callbacks, length) };
        exchange.finish()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.exports.close)(self.handle) }
    }
}

unsafe extern "C" fn read(state: *mut c_void, buffer: *mut u8) {
    // SAFETY: the guest passes back `state`, and a buffer of the length that it was told.
    unsafe {
        let message = std::mem::take(&mut (*state.cast::<Exchange>()).waiting);
        ptr::copy_nonoverlapping(message.as_ptr(), buffer, message.len());
    }
}

unsafe extern "C" fn ask(state: *mut c_void, question: *const u8, length: usize) -> usize {
    // SAFETY: the guest passes back `state`, and `length` readable bytes.
    unsafe { (*state.cast::<Exchange>()).ask(slice::from_raw_parts(question, length)) }
}

unsafe extern "C" fn reply(state: *mut c_void, message: *const u8, length: usize) {
    // SAFETY: the guest passes back `state`, and `length` readable bytes.
    unsafe {
        (*state.cast::<Exchange>()).reply = Some(slice::from_raw_parts(message, length).into());
    }
}
