//! Verifies a detached `OpenPGP` signature of version 4 (RFC 9580), as `gpg --detach-sign` makes.
//!
//! ring does the cryptography. The crates that read the whole standard bring over a hundred others.

mod key;
mod packet;
mod signature;

use key::Key;
use packet::{PUBLIC_KEY, PUBLIC_SUBKEY, Packet, SIGNATURE};
use signature::{Purpose, Signature};

/// Each message continues a sentence about the key or the signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("is not a PGP public key block")]
    NotAKey,
    #[error("holds no RSA, Ed25519, P-256 or P-384 key of version 4 that is not revoked")]
    NoUsableKey,
    #[error("is not a PGP signature of version 4 with SHA-256, SHA-384 or SHA-512")]
    NotASignature,
    #[error("was not made for this file by the `signing_key`")]
    Mismatch,
}

/// The keys whose signatures count.
pub(super) struct Keyring(Vec<Key>);

impl Keyring {
    pub(super) fn parse(text: &str) -> Result<Self, Problem> {
        let bytes = packet::without_armor(text, "PUBLIC KEY BLOCK").ok_or(Problem::NotAKey)?;
        let packets = packet::split(&bytes).ok_or(Problem::NotAKey)?;
        let certificates = packets.chunk_by(|_, next| next.tag != PUBLIC_KEY);
        let keys: Vec<_> = certificates.filter_map(usable_keys).flatten().collect();
        if keys.is_empty() { Err(Problem::NoUsableKey) } else { Ok(Self(keys)) }
    }

    pub(super) fn verify(&self, document: &[u8], signature: &[u8]) -> Result<(), Problem> {
        let armored = packet::without_armor(&String::from_utf8_lossy(signature), "SIGNATURE");
        let packets = packet::split(armored.as_deref().unwrap_or(signature)).unwrap_or_default();
        let mut problem = Problem::NotASignature;
        for signature in signatures(&packets) {
            let signed = match signature.purpose {
                Purpose::Document => document.to_vec(),
                Purpose::Text => with_crlf(document),
                Purpose::Subkey => continue,
            };
            if self.0.iter().any(|key| key.has_made(&signature, &signed)) {
                return Ok(());
            }
            problem = Problem::Mismatch;
        }
        Err(problem)
    }
}

/// A primary key and the subkeys that it vouches for, unless they are revoked. A revocation counts
/// unchecked, since whoever could add one could as well remove the key.
fn usable_keys(certificate: &[Packet]) -> Option<Vec<Key>> {
    let mut parts = certificate.chunk_by(|_, next| next.tag != PUBLIC_SUBKEY);
    let (head, own) = parts.next()?.split_first()?;
    let is_revoked = |packets: &[Packet]| packets.iter().any(signature::is_revocation);
    if head.tag != PUBLIC_KEY || is_revoked(own) {
        return None;
    }
    let primary = Key::parse(head.body)?;
    let subkey = |part: &[Packet]| {
        let (subkey, own) = part.split_first()?;
        let both = [key::as_signed(head.body), key::as_signed(subkey.body)].concat();
        let binds = |it: Signature| it.purpose == Purpose::Subkey && primary.has_made(&it, &both);
        if is_revoked(own) || !signatures(own).any(binds) {
            return None;
        }
        Key::parse(subkey.body)
    };
    let mut keys: Vec<_> = parts.filter_map(subkey).collect();
    keys.push(primary);
    Some(keys)
}

fn signatures<'p>(packets: &[Packet<'p>]) -> impl Iterator<Item = Signature<'p>> {
    packets.iter().filter(|it| it.tag == SIGNATURE).filter_map(|it| Signature::parse(it.body))
}

fn with_crlf(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| byte == b'\n').map(|it| it.strip_suffix(b"\r").unwrap_or(it));
    lines.collect::<Vec<_>>().join(&b"\r\n"[..])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `GnuPG` 2.2 made each sample: a public key, and its signature of this text.
    const DOCUMENT: &[u8] = b"checksums\n";
    const GOOD: [&str; 6] = [
        include_str!("samples/rsa.asc"),
        include_str!("samples/rsa_text.asc"),
        include_str!("samples/ed25519.asc"),
        include_str!("samples/p256.asc"),
        include_str!("samples/p384.asc"),
        SUBKEY,
    ];
    const SUBKEY: &str = include_str!("samples/subkey.asc");

    fn verify(key: &str, document: &[u8], signature: &str) -> Result<(), Problem> {
        Keyring::parse(key)?.verify(document, signature.as_bytes())
    }

    #[test]
    fn a_signature_holds_only_for_its_key_and_its_document() {
        for (index, sample) in GOOD.iter().enumerate() {
            assert_eq!(verify(sample, DOCUMENT, sample), Ok(()), "{index}");
            assert_eq!(verify(sample, b"checksums \n", sample), Err(Problem::Mismatch), "{index}");
            let others = GOOD.iter().filter(|other| *other != sample);
            let others: String = others.copied().collect();
            assert_eq!(verify(&others, DOCUMENT, sample), Err(Problem::Mismatch), "{index}");
            assert_eq!(verify(&(others + sample), DOCUMENT, sample), Ok(()), "{index}");
        }
    }

    #[test]
    fn a_key_may_be_indented_and_have_crlf() {
        assert_eq!(verify(&GOOD[0].replace('\n', "\r\n    "), DOCUMENT, GOOD[0]), Ok(()));
    }

    #[test]
    fn a_revoked_key_and_a_weak_hash_are_refused() {
        let (revoked, weak) =
            (include_str!("samples/revoked.asc"), include_str!("samples/sha1.asc"));
        assert_eq!(verify(revoked, DOCUMENT, revoked), Err(Problem::NoUsableKey));
        assert_eq!(verify(weak, DOCUMENT, weak), Err(Problem::NotASignature));
        assert_eq!(verify("key", DOCUMENT, GOOD[0]), Err(Problem::NotAKey));
    }

    #[test]
    fn a_subkey_counts_only_under_the_key_that_vouches_for_it() {
        let bytes = |text| packet::without_armor(text, "PUBLIC KEY BLOCK").unwrap();
        let (own, stranger) = (bytes(SUBKEY), bytes(GOOD[2]));
        let mut packets = packet::split(&own).unwrap();
        assert_eq!(usable_keys(&packets).unwrap().len(), 2);
        packets[0] = packet::split(&stranger).unwrap()[0];
        assert_eq!(usable_keys(&packets).unwrap().len(), 1);
    }

    #[test]
    fn a_signature_that_is_cut_short_is_refused() {
        let keyring = Keyring::parse(GOOD[2]).unwrap();
        let binary = packet::without_armor(GOOD[2], "SIGNATURE").unwrap();
        assert_eq!(keyring.verify(DOCUMENT, &binary), Ok(()));
        for length in 0..binary.len() {
            assert!(keyring.verify(DOCUMENT, &binary[..length]).is_err(), "{length}");
        }
    }
}
