//! How long rlint waits for a plugin.

use std::env;
use std::num::NonZeroU32;
use std::time::Duration;

use crate::fault::{Fault, TIMEOUT_VARIABLE};

#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// For what needs no rule to run, such as the handshake.
    pub reply: Duration,
    /// For the next question or answer of a plugin that is alive.
    pub silence: Duration,
    /// For a whole call, however much the plugin asks.
    pub call: Duration,
}

impl Patience {
    pub(super) fn from_environment() -> Result<Self, Fault> {
        let (reply, silence) = match env::var_os(TIMEOUT_VARIABLE).filter(|it| !it.is_empty()) {
            None => (Duration::from_secs(10), Duration::from_mins(1)),
            Some(text) => {
                let seconds: NonZeroU32 = text.to_string_lossy().parse().map_err(|_| {
                    Fault::NotStarted(format!("{TIMEOUT_VARIABLE} must be a whole number from 1"))
                })?;
                let limit = Duration::from_secs(seconds.get().into());
                (limit, limit)
            }
        };
        Ok(Self { reply, silence, call: 10 * silence })
    }
}
