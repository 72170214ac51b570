//! The plugin host, with real guests.

mod bad_guests;
mod command;
mod example;
mod install;
mod install_go;
mod lookup;
mod official;
mod served_schema;
mod signer;
mod support;
