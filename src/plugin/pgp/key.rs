//! A public key packet, and whether that key made a signature.

use ring::digest;
use ring::signature::{self as ring_signature, RsaPublicKeyComponents, UnparsedPublicKey};

use super::packet::Fields;
use super::signature::{Hash, Signature};

const RSA: u8 = 1;
const RSA_FOR_SIGNING: u8 = 3;
const ECDSA: u8 = 19;
/// The older of the two numbers for Ed25519, which names its curve as ECDSA does.
const EDDSA: u8 = 22;
const ED25519: u8 = 27;

const P256_ID: &[u8] = &[0x2a, 0x86, 0x48, 0xce, 0x3d, 0x03, 0x01, 0x07];
const P384_ID: &[u8] = &[0x2b, 0x81, 0x04, 0x00, 0x22];
const ED25519_ID: &[u8] = &[0x2b, 0x06, 0x01, 0x04, 0x01, 0xda, 0x47, 0x0f, 0x01];

pub(super) struct Key {
    algorithm: u8,
    material: Material,
}

enum Material {
    Rsa(RsaPublicKeyComponents<Vec<u8>>),
    P256(Vec<u8>),
    P384(Vec<u8>),
    Ed25519(Vec<u8>),
}

impl Key {
    /// Nothing for one of another version or algorithm.
    pub(super) fn parse(body: &[u8]) -> Option<Self> {
        let mut fields = Fields(body);
        let &[4, _, _, _, _, algorithm] = fields.take(6)? else {
            return None;
        };
        let material = match algorithm {
            RSA | RSA_FOR_SIGNING => {
                let (n, e) = (fields.integer()?.into(), fields.integer()?.into());
                Material::Rsa(RsaPublicKeyComponents { n, e })
            }
            ED25519 => Material::Ed25519(fields.0.into()),
            _ => match (algorithm, fields.counted(1)?, fields.integer()?) {
                (ECDSA, P256_ID, point) => Material::P256(point.into()),
                (ECDSA, P384_ID, point) => Material::P384(point.into()),
                (EDDSA, ED25519_ID, [0x40, point @ ..]) => Material::Ed25519(point.into()),
                _ => return None,
            },
        };
        Some(Self { algorithm, material })
    }

    pub(super) fn has_made(&self, signature: &Signature, content: &[u8]) -> bool {
        signature.algorithm == self.algorithm && self.verify(signature, content).is_some()
    }

    fn verify(&self, signature: &Signature, content: &[u8]) -> Option<()> {
        let message = signature.message(content);
        let (hash, rsa) = match signature.hash {
            Hash::Sha1 => (
                &digest::SHA1_FOR_LEGACY_USE_ONLY,
                &ring_signature::RSA_PKCS1_2048_8192_SHA1_FOR_LEGACY_USE_ONLY,
            ),
            Hash::Sha256 => (&digest::SHA256, &ring_signature::RSA_PKCS1_2048_8192_SHA256),
            Hash::Sha384 => (&digest::SHA384, &ring_signature::RSA_PKCS1_2048_8192_SHA384),
            Hash::Sha512 => (&digest::SHA512, &ring_signature::RSA_PKCS1_2048_8192_SHA512),
        };
        let mut fields = Fields(signature.value);
        let verified = match (&self.material, signature.hash) {
            (Material::Rsa(key), _) => {
                key.verify(rsa, &message, &padded(&mut fields, key.n.len())?)
            }
            (Material::P256(point), Hash::Sha256) => {
                UnparsedPublicKey::new(&ring_signature::ECDSA_P256_SHA256_FIXED, point)
                    .verify(&message, &pair(&mut fields, 32)?)
            }
            (Material::P384(point), Hash::Sha384) => {
                UnparsedPublicKey::new(&ring_signature::ECDSA_P384_SHA384_FIXED, point)
                    .verify(&message, &pair(&mut fields, 48)?)
            }
            (Material::P256(_) | Material::P384(_), _) => return None,
            (Material::Ed25519(point), _) => {
                let value =
                    if self.algorithm == EDDSA { pair(&mut fields, 32)? } else { fields.0.into() };
                // Here the digest is signed as if it were the message.
                UnparsedPublicKey::new(&ring_signature::ED25519, point)
                    .verify(digest::digest(hash, &message).as_ref(), &value)
            }
        };
        verified.ok()
    }
}

/// A key packet's `body` as a signature over that key covers it.
pub(super) fn as_signed(body: &[u8]) -> Vec<u8> {
    [&[0x99][..], &(body.len() as u16).to_be_bytes(), body].concat()
}

/// The next integer, with the leading zeros that the packet leaves out.
fn padded(fields: &mut Fields, length: usize) -> Option<Vec<u8>> {
    let digits = fields.integer()?;
    Some([&vec![0; length.checked_sub(digits.len())?][..], digits].concat())
}

fn pair(fields: &mut Fields, length: usize) -> Option<Vec<u8>> {
    Some([padded(fields, length)?, padded(fields, length)?].concat())
}
