//! A fresh PGP key that signs releases.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;
use ring::signature::{Ed25519KeyPair, KeyPair};

const ED25519: u8 = 27;

pub(crate) struct Signer(Ed25519KeyPair);

impl Signer {
    pub(crate) fn new() -> Self {
        let secret = Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()).unwrap();
        Self(Ed25519KeyPair::from_pkcs8(secret.as_ref()).unwrap())
    }

    /// The line of a `plugin` block that has its public key.
    pub(crate) fn setting(&self) -> String {
        let key = packet(6, &[&[4, 0, 0, 0, 0, ED25519], self.0.public_key().as_ref()]);
        let kind = "PGP PUBLIC KEY BLOCK-----";
        let data = BASE64_STANDARD.encode(key);
        format!("signing_key = <<-KEY\n  -----BEGIN {kind}\n\n  {data}\n  -----END {kind}\n  KEY")
    }

    pub(crate) fn sign(&self, document: &[u8]) -> Vec<u8> {
        // Version 4, of a binary document, with SHA-256 and no subpackets.
        let head = [4, 0, ED25519, 8, 0, 0];
        let hash = digest(&SHA256, &[document, &head, &[4, 0xff, 0, 0, 0, 6]].concat());
        packet(2, &[&head, &[0, 0], &hash.as_ref()[..2], self.0.sign(hash.as_ref()).as_ref()])
    }
}

fn packet(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&[0xc0 | tag, body.len() as u8][..], &body].concat()
}
