//! What the clients of both clouds share. It knows neither of them.

pub(crate) mod environment;
pub(crate) mod failure;
pub(crate) mod http;
pub(crate) mod memo;
pub(crate) mod provider;
mod retry;
pub mod tls;
