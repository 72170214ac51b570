//! The language server, as an editor drives it.

mod actions;
mod baseline;
mod clients;
mod configs;
mod deep_check;
mod diagnostics;
mod editor;
#[path = "../isolated/mod.rs"]
mod isolated;
mod modules;
mod protocol;
