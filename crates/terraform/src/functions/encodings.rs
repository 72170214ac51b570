//! Base64, gzip and URL encoding.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("base64decode", &[STRING], Kind::String, base64decode),
    Function::new("base64encode", &[STRING], Kind::String, |call| Ok(to_base64(call.str(0)))),
    Function::new("base64gzip", &[STRING], Kind::String, base64gzip),
    Function::new("urlencode", &[STRING], Kind::String, urlencode),
];

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub(super) fn to_base64(bytes: impl AsRef<[u8]>) -> Value {
    BASE64.encode(bytes).into()
}

/// Decodes the first argument, skipping line breaks.
pub(super) fn from_base64(call: &Call) -> Outcome<Vec<u8>> {
    let text = call.str(0).replace(['\r', '\n'], "");
    BASE64.decode(text).map_err(|_| call.needs(0, "Base64, with padding"))
}

fn base64decode(call: &Call) -> Outcome {
    let text = String::from_utf8(from_base64(call)?);
    Ok(text.map_err(|_| invalid("the decoded bytes are not UTF-8"))?.into())
}

/// Compressors are free in their choices, and no crate makes Go's. Only for a few bytes of ASCII
/// in which nothing repeats is there no choice: they become one block of fixed codes.
fn base64gzip(call: &Call) -> Outcome {
    const LONGEST: usize = 12;
    const SHORTEST_REPEAT: usize = 3;
    const HEADER: &[u8] = &[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
    const EMPTY_LAST_BLOCK: &[u8] = &[1, 0, 0, 0xff, 0xff];

    let bytes = call.str(0).as_bytes();
    let runs = || bytes.windows(SHORTEST_REPEAT);
    let repeats = |run| runs().filter(|other| *other == run).count() > 1;
    if bytes.len() > LONGEST || !bytes.is_ascii() || runs().any(repeats) {
        return Err(Inexact);
    }
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.flush()).map_err(|_| Inexact)?;
    let mut checksum = Crc::new();
    checksum.update(bytes);
    let trailer = [checksum.sum(), checksum.amount()].map(u32::to_le_bytes).concat();
    Ok(to_base64([HEADER, encoder.get_ref(), EMPTY_LAST_BLOCK, &trailer].concat()))
}

fn urlencode(call: &Call) -> Outcome {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');
    call.charge(3 * call.str(0).len())?;
    Ok(utf8_percent_encode(call.str(0), ESCAPED).to_string().replace(' ', "+").into())
}
