//! The armor around packets, their headers, and the fields in them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub(super) const SIGNATURE: u8 = 2;
pub(super) const PUBLIC_KEY: u8 = 6;
pub(super) const PUBLIC_SUBKEY: u8 = 14;

#[derive(Clone, Copy)]
pub(super) struct Packet<'p> {
    pub tag: u8,
    pub body: &'p [u8],
}

/// The bytes of all the blocks of one kind, if there are any.
pub(super) fn without_armor(text: &str, kind: &str) -> Option<Vec<u8>> {
    let (begin, end) = (format!("-----BEGIN PGP {kind}-----"), format!("-----END PGP {kind}-----"));
    let mut bytes = Vec::new();
    for rest in text.split(&begin).skip(1) {
        let lines = rest.split_once(&end)?.0.lines().map(str::trim);
        // The others are headers and the optional checksum.
        let data: String = lines.filter(|it| !it.contains(':') && !it.starts_with('=')).collect();
        BASE64_STANDARD.decode_vec(data, &mut bytes).ok()?;
    }
    (!bytes.is_empty()).then_some(bytes)
}

pub(super) fn split(bytes: &[u8]) -> Option<Vec<Packet<'_>>> {
    let (mut fields, mut packets) = (Fields(bytes), Vec::new());
    while let Some(first) = fields.byte() {
        let (tag, length) = match (first >> 6, first & 0b11) {
            (0b11, _) => (first & 0b11_1111, fields.length()?),
            (0b10, 3) => (first >> 2 & 0b1111, fields.0.len()),
            (0b10, size) => (first >> 2 & 0b1111, fields.number(1 << size)?),
            _ => return None,
        };
        packets.push(Packet { tag, body: fields.take(length)? });
    }
    Some(packets)
}

/// The bytes that are not read yet.
pub(super) struct Fields<'p>(pub &'p [u8]);

impl<'p> Fields<'p> {
    pub(super) fn take(&mut self, length: usize) -> Option<&'p [u8]> {
        self.0.split_off(..length)
    }

    pub(super) fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(super) fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Bytes that follow their count, which has `size` bytes.
    pub(super) fn counted(&mut self, size: usize) -> Option<&'p [u8]> {
        let length = self.number(size)?;
        self.take(length)
    }

    /// An integer that follows its count of bits.
    pub(super) fn integer(&mut self) -> Option<&'p [u8]> {
        let bits = self.number(2)?;
        self.take(bits.div_ceil(8))
    }

    /// The length of a packet or a subpacket. Keys and signatures never come in parts.
    pub(super) fn length(&mut self) -> Option<usize> {
        match self.number(1)? {
            short @ ..192 => Some(short),
            high @ 192..224 => Some(((high - 192) << 8) + self.number(1)? + 192),
            255 => self.number(4),
            _ => None,
        }
    }
}
