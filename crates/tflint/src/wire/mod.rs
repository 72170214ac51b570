//! The protocol of tflint-plugin-sdk and go-plugin. It is public for the plugin of rlint's tests.

mod declare;
pub mod grpc;
pub mod messages;
pub mod socket;

/// The SDK's protocol version.
pub const VERSION: &str = "11";

/// Tells a plugin that its parent speaks the protocol. It is public, and the same for all.
pub const COOKIE: (&str, &str) =
    ("TFLINT_RULESET_PLUGIN", "5adSn1bX8nrDfgBqiAqqEkC6OE1h3iD8SqbMc5UUONx8x3xCF0KlPDsBRNDjoYDP");
