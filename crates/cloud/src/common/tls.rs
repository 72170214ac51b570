//! The cryptography behind HTTPS.

/// Must precede the first HTTP client. Further calls do nothing.
pub fn install_provider() {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is the one provider built in"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
