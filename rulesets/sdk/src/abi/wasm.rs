//! A WASM guest imports three functions and nothing else.

use std::cell::RefCell;

use crate::guest::failure;
use crate::{Guest, Host, Ruleset};

#[link(wasm_import_module = "rlint")]
unsafe extern "C" {
    fn read(buffer: *mut u8);
    fn ask(question: *const u8, length: usize) -> usize;
    fn reply(message: *const u8, length: usize);
}

thread_local! {
    static GUEST: RefCell<Option<Guest>> = const { RefCell::new(None) };
}

struct Imports;

impl Host for Imports {
    fn ask(&mut self, question: &[u8]) -> Vec<u8> {
        // SAFETY: the host reads only the bytes of `question`.
        receive(unsafe { ask(question.as_ptr(), question.len()) })
    }
}

fn receive(length: usize) -> Vec<u8> {
    let mut message = vec![0; length];
    // SAFETY: the host writes exactly the length that it announced.
    unsafe { read(message.as_mut_ptr()) };
    message
}

fn send(message: &[u8]) {
    // SAFETY: the host reads only the bytes of `message`.
    unsafe { reply(message.as_ptr(), message.len()) }
}

/// Handles the waiting request, which is `length` bytes long.
pub fn call(ruleset: &'static Ruleset, length: usize) {
    GUEST.with_borrow_mut(|guest| {
        let guest = guest.get_or_insert_with(|| {
            // A panic ends in a trap, which has no message of its own.
            std::panic::set_hook(Box::new(|panic| send(&failure(panic.to_string()))));
            Guest::new(ruleset)
        });
        send(&guest.handle(&receive(length), &mut Imports));
    });
}
