//! What the clients of both clouds share. It knows neither of them.

pub mod environment;
pub mod failure;
pub mod http;
pub mod memo;
pub mod provider;
mod retry;
pub mod tls;
