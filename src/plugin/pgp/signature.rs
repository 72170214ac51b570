//! A signature packet.

use super::packet::{Fields, Packet, SIGNATURE};

const VERSION: u8 = 4;
const REVOCATIONS: [u8; 2] = [0x20, 0x28];
const CRITICAL: u8 = 0x80;
/// The time of creation, the key's expiry and flags, the issuer, and a subkey's own consent.
const UNDERSTOOD_SUBPACKETS: [u8; 6] = [2, 9, 16, 27, 32, 33];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Document,
    /// A document whatever its line ends.
    Text,
    /// A primary key vouches for a subkey.
    Subkey,
}

#[derive(Clone, Copy)]
pub(super) enum Hash {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

pub(super) struct Signature<'p> {
    pub purpose: Purpose,
    pub algorithm: u8,
    pub hash: Hash,
    /// The part of the packet that is signed too.
    signed_part: &'p [u8],
    /// The algorithm's own fields.
    pub value: &'p [u8],
}

impl<'p> Signature<'p> {
    /// Nothing for one that rlint does not accept.
    pub(super) fn parse(body: &'p [u8]) -> Option<Self> {
        let mut fields = Fields(body);
        let &[VERSION, purpose, algorithm, hash] = fields.take(4)? else {
            return None;
        };
        let purpose = match purpose {
            0x00 => Purpose::Document,
            0x01 => Purpose::Text,
            0x18 => Purpose::Subkey,
            _ => return None,
        };
        let hash = match hash {
            // Old keys have such bindings, whose content no stranger chooses.
            2 if purpose == Purpose::Subkey => Hash::Sha1,
            8 => Hash::Sha256,
            9 => Hash::Sha384,
            10 => Hash::Sha512,
            _ => return None,
        };
        let mut subpackets = Fields(fields.counted(2)?);
        while !subpackets.0.is_empty() {
            let length = subpackets.length()?;
            let kind = *subpackets.take(length)?.first()?;
            if kind & CRITICAL != 0 && !UNDERSTOOD_SUBPACKETS.contains(&(kind & !CRITICAL)) {
                return None;
            }
        }
        let signed_part = &body[..body.len() - fields.0.len()];
        let (_unsigned_subpackets, _start_of_hash) = (fields.counted(2)?, fields.take(2)?);
        Some(Self { purpose, algorithm, hash, signed_part, value: fields.0 })
    }

    /// All that is hashed for a signature of `content`.
    pub(super) fn message(&self, content: &[u8]) -> Vec<u8> {
        let length = (self.signed_part.len() as u32).to_be_bytes();
        [content, self.signed_part, &[VERSION, 0xff], &length].concat()
    }
}

pub(super) fn is_revocation(packet: &Packet) -> bool {
    packet.tag == SIGNATURE
        && matches!(packet.body, [VERSION, kind, ..] if REVOCATIONS.contains(kind))
}
