//! Carries messages to a guest's code and back.

mod config;
mod embedded;
mod engines;
mod native;
mod wasm;

use std::time::Duration;

use rlint_sdk::Host;
use rlint_sdk::protocol::VERSION;

use super::Fault;
pub(super) use engines::Engines;
pub(super) use native::Library;

/// What a WASM guest may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For one request, such as checking one module.
    pub time: Duration,
    pub memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory_bytes: 256 << 20 }
    }
}

/// A guest's code, ready to run.
pub(super) trait Program: Send + Sync {
    fn instantiate(&self) -> Result<Box<dyn Instance>, Fault>;
}

/// A guest with its own state. It is not used again after a fault.
pub(super) trait Instance: Send {
    /// Returns the guest's reply to `request`, and lets `host` answer its questions meanwhile.
    fn call(&mut self, request: Vec<u8>, host: &mut dyn Host) -> Result<Vec<u8>, Fault>;
}

/// The state of one call.
struct Exchange<'a> {
    host: &'a mut dyn Host,
    /// The message that the guest reads next.
    waiting: Vec<u8>,
    reply: Option<Vec<u8>>,
}

impl<'a> Exchange<'a> {
    fn new(request: Vec<u8>, host: &'a mut dyn Host) -> Self {
        Self { host, waiting: request, reply: None }
    }

    /// Returns the length of the answer.
    fn ask(&mut self, question: &[u8]) -> usize {
        self.waiting = self.host.ask(question);
        self.waiting.len()
    }

    fn finish(self) -> Result<Vec<u8>, Fault> {
        (self.reply).ok_or_else(|| Fault::Malformed("it sent no reply".into()))
    }
}

fn check_version(version: u32) -> Result<(), Fault> {
    match version {
        0 => Err(Fault::NotAPlugin("there is no protocol version 0".into())),
        1..=VERSION => Ok(()),
        newer => Err(Fault::NewerProtocol(newer)),
    }
}
